"""A built bundle does a day's work from a folder with spaces and Cyrillic in its name. See `.ci/smoke`."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from shapely import Polygon

from hitbox_editor import __version__
from hitbox_editor.cli.runtime import PORTS
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.runtime import load
from tests.bundle.programs import PATIENCE, Bundle, focus, screenshot, wait_for, xdotool
from tests.inputs import SAMPLES
from tests.ports.javascript import node
from tests.ports.lua_runner import lua

ARCHIVE = os.environ.get("HITBOX_TEST_BUNDLE")
pytestmark = pytest.mark.skipif(
    not ARCHIVE, reason="HITBOX_TEST_BUNDLE names no archive; .ci/smoke builds them"
)
on_x11 = pytest.mark.skipif(sys.platform != "linux", reason="xdotool presses the keys")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return Bundle(Path(ARCHIVE).resolve(), tmp_path_factory.mktemp("bundle") / "Мои программы")


@pytest.fixture(autouse=True)
def game(bundle, tmp_path, monkeypatch):
    folder = tmp_path / "Моя игра"
    folder.mkdir()
    for name in ("ship.png", "ship.hitbox.json", "fighter.png", "fighter.hitbox.json"):
        shutil.copy(SAMPLES / name, folder)
    shutil.copy(SAMPLES / "asteroid_large.png", folder / "большой камень.png")
    monkeypatch.chdir(folder)
    return folder


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def areas(path):
    return sorted(
        round(sum(Polygon(piece).area for piece in zone.pieces)) for zone in load(path).frames[0].zones
    )


def from_source(*arguments):
    subprocess.run([sys.executable, "-m", "hitbox_editor", *arguments], check=True, capture_output=True)


def test_a_dropped_file_opens(bundle, game, own_settings):
    settings = own_settings / "settings.ini"
    with bundle.editor(game / "ship.hitbox.json") as editor:
        wait_for(lambda: settings.exists() and b"ship.hitbox.json" in settings.read_bytes(), "a recent file")
        with pytest.raises(subprocess.TimeoutExpired):
            editor.wait(3)


@on_x11
def test_the_window_fits_saves_and_exports_a_sample(bundle, game):
    saved, sample = game / "station.hitbox.json", bundle.samples / "station.hitbox.json"
    with bundle.editor(game / "большой камень.png", sample) as editor:
        focus("^station.*Hitbox Editor")
        xdotool("key", "a")
        focus(r"^station.*\*.*Hitbox Editor")
        screenshot("auto-fit")
        xdotool("key", "ctrl+s")
        focus("^Save as")
        screenshot("save")
        xdotool("key", "Return")
        wait_for(saved.exists, "the saved file")
        focus("^station[^*]*Hitbox Editor")
        before = set(game.iterdir())
        xdotool("key", "ctrl+shift+e")
        focus("^Export")
        screenshot("export")
        xdotool("key", "Return")
        exported = wait_for(lambda: set(game.glob("station*")) - before, "the export")
        focus("^station.*Hitbox Editor")
        xdotool("key", "ctrl+s", "sleep", "2", "key", "ctrl+q")
        assert "Traceback" not in editor.communicate(timeout=PATIENCE)[0] and editor.returncode == 0

    assert areas(saved) != areas(sample) and areas(saved) == areas(*exported)
    assert (game / "station.png").read_bytes() == (SAMPLES / "station.png").read_bytes()


@on_x11
def test_a_failure_to_start_is_shown(bundle):
    (module,) = bundle.data.glob("PySide6/QtWidgets.*")
    hidden = module.rename(module.with_name("quarantined"))
    try:
        with bundle.editor() as editor:
            focus("^Hitbox Editor cannot start")
            screenshot("failure")
            xdotool("key", "Return")
            assert "QtWidgets" in editor.communicate(timeout=PATIENCE)[0] and editor.returncode == 1
    finally:
        hidden.rename(module)


def test_trace_on_two_processes(bundle, game):
    inputs = ("большой камень.png", "ship.png")
    assert "wrote 2 files" in bundle.run("trace", *inputs, "--jobs", "2", "-o", "контуры")
    bundle.run("check", "контуры")
    (hull,) = areas(game / "контуры" / "большой камень.hitbox.json")
    assert hull == pytest.approx(sum(areas(SAMPLES / "asteroid_large.hitbox.json")), rel=0.1)


@on_x11
def test_trace_shows_progress_in_a_terminal(bundle):
    if bundle.is_for_windows:
        pytest.skip("Wine draws a console of its own")
    command = shlex.join(
        [str(bundle.file("hitbox-editor")), "trace", "большой камень.png", "ship.png", "-o", "out"]
    )
    terminal = ["env", "TERM=xterm", "script", "--quiet", "--return", "--command", command, os.devnull]
    assert b"Tracing" in subprocess.check_output(terminal, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("target", EXPORTERS)
def test_export_writes_what_the_source_does(bundle, target):
    command = ("export", "fighter.hitbox.json", "--to", target, "-o")
    bundle.run(*command, "ours/")
    from_source(*command, "expected/")
    assert contents("ours") == contents("expected") != {}


def test_render(bundle, game):
    bundle.run("render", "fighter.hitbox.json", "--animation", "kick", "-o", "удар.gif")
    assert (game / "удар.gif").read_bytes().startswith(b"GIF89a")


def test_the_version_and_a_bad_file(bundle, game):
    assert __version__ in bundle.run("--version")
    (game / "bad.hitbox.json").write_text('{"format": 7}')
    said = bundle.run("check", "bad.hitbox.json", status=1)
    assert "bad.hitbox.json" in said and "Traceback" not in said


GAMES = {
    "python": """from hitbox_runtime import Body, load
print(Body(load("ship.hitbox.json"), angle=90).raycast((-60, 0), (0, 0)).zone.name)""",
    "js": """import { readFileSync } from "node:fs";
import { Body, load } from "./hitbox.js";
const ship = new Body(load(readFileSync("ship.hitbox.json")), { angle: 90 });
console.log(ship.raycast(-60, 0, 0, 0).zone.name);""",
    "lua": """local hitbox = require("hitbox")
local ship = hitbox.body(hitbox.load(io.open("ship.hitbox.json"):read("*a")), { angle = 90 })
print(ship:raycast(-60, 0, 0, 0).zone.name)""",
}


@pytest.mark.parametrize("language", ["python", *PORTS])
def test_the_copied_runtime_is_whole_and_works(bundle, game, language):
    engines = [("--engine", engine) for engine in PORTS[language].glue] if language in PORTS else [()]
    for engine in engines:
        bundle.run("runtime", "код игры", "--language", language, *engine)
        from_source("runtime", "expected", "--language", language, *engine)
    copy = game / "код игры"
    assert contents(copy) == contents("expected")

    shutil.copy("ship.hitbox.json", copy)
    (copy / "package.json").write_text(json.dumps({"type": "module"}))
    code = GAMES[language]
    play = {
        "python": lambda: subprocess.check_output([sys.executable, "-S", "-c", code], cwd=copy, text=True),
        "js": lambda: node("--input-type=module", "-e", code, cwd=copy),
        "lua": lambda: lua("lua5.4", "-e", code, cwd=copy),
    }
    assert play[language]() == "nose\n"


def test_the_samples_the_schema_and_the_licences_are_there(bundle):
    assert contents(bundle.samples) == contents(SAMPLES)
    assert contents(bundle.samples.with_name("schemas")) == contents(SAMPLES.with_name("schemas"))
    texts = {name.lower(): text for name, text in contents(bundle.licences).items()}
    assert b"LESSER GENERAL PUBLIC" in texts["qt/lgpl-3.0.txt"] and b"The Qt Company" in texts["notice.txt"]
    parts = {name.partition("/")[0] for name in texts}
    assert {"hitbox-editor", "python", "numpy", "pillow", "shapely", "click", "pyinstaller"} <= parts
    assert not {"pytest", "numba", "pygame-ce", "spdx"} & parts


def test_on_windows_only_the_command_line_has_a_console(bundle):
    if not bundle.is_for_windows:
        pytest.skip("not a Windows bundle")

    def subsystem(name):
        header = int.from_bytes((data := bundle.file(name).read_bytes())[0x3C:0x40], "little")
        return {2: "window", 3: "console"}[data[header + 0x5C]]

    assert (subsystem("Hitbox Editor"), subsystem("hitbox-editor")) == ("window", "console")
    wines = [dll.name for dll in bundle.data.rglob("*.dll") if b"Wine " in dll.read_bytes()[:128]]
    assert not wines
