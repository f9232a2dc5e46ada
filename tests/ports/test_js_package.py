"""Getting the JavaScript runtime into a game: by the command line, and by npm."""

import shutil
import subprocess

import pytest

from hitbox_editor.cli.runtime import PORTS, _stamped
from tests.cli.test_main import run
from tests.exporters.engines import program
from tests.inputs import SAMPLES

from .javascript import PORT, node, tool

GAME = """
import { readFileSync } from "node:fs";
import { Body, load } from "%s";
console.log(new Body(load(readFileSync("ship.hitbox.json"))).raycast(0, 99, 0, 0).zone.name);
"""


@pytest.fixture
def game(tmp_path):
    shutil.copy(SAMPLES / "ship.hitbox.json", tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    return tmp_path


def test_the_copy_runs_and_has_types(game):
    assert run("runtime", game / "lib", "--language", "js").returncode == 0
    assert sorted(path.name for path in (game / "lib").iterdir()) == ["hitbox.d.ts", "hitbox.js"]
    (game / "game.js").write_text(GAME % "./lib/hitbox.js")
    assert node("game.js", cwd=game) == "nose\n"
    (game / "typed.ts").write_text(
        'import { Body, Hitbox, World } from "./lib/hitbox.js";\n'
        'const body = new World().add(new Body(Hitbox.circle(2), { frame: "shape" }));\n'
        "const kind: string | undefined = body.sweep(body, 1, 2, { turn: 3 })?.zoneB.kind;\n"
        "// @ts-expect-error\nbody.raycast(0, 0, 1, 1).zone;\n"
    )
    options = ["--strict", "--noEmit", "--skipDefaultLibCheck", "--lib", "es2022", "--module", "nodenext"]
    node(tool("typescript") / "bin" / "tsc", *options, "typed.ts", cwd=game)


def test_npm_installs_it_from_its_folder(game):
    options = ["--offline", "--install-links", "--no-audit", "--no-fund"]
    subprocess.run([program("npm"), "install", *options, PORT], cwd=game, check=True, capture_output=True)
    (game / "game.js").write_text(GAME % "hitbox-runtime")
    assert node("game.js", cwd=game) == "nose\n"


def test_an_older_copy_is_updated_whatever_its_line_ends(tmp_path):
    (tmp_path / "hitbox.js").write_bytes(_stamped(b"old();\n", PORTS["js"]).replace(b"\n", b"\r\n"))
    shutil.copy(PORT / "hitbox.d.ts", tmp_path)
    assert run("runtime", tmp_path, "--language", "js").returncode == 0
    assert (tmp_path / "hitbox.js").read_bytes().startswith((PORT / "hitbox.js").read_bytes())


@pytest.mark.parametrize("text", [b"mine();\n", b"mine();\n" + _stamped(b"old();\n", PORTS["js"])])
def test_the_games_own_or_an_edited_file_needs_force(tmp_path, text):
    (tmp_path / "hitbox.d.ts").write_bytes(text)
    done = run("runtime", tmp_path, "--language", "js")
    assert done.returncode == 1 and "hitbox.d.ts" in done.stderr and "--force" in done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [text]
    assert run("runtime", tmp_path, "--language", "js", "--force").returncode == 0
    assert b"class World" in (tmp_path / "hitbox.d.ts").read_bytes()


def test_an_engine_needs_its_language(tmp_path):
    done = run("runtime", tmp_path, "--engine", "phaser")
    assert done.returncode == 2 and "--language js" in done.stderr and not list(tmp_path.iterdir())
