"""The snippets in docs/engines/ run in their engines, on the sample ship."""

import re
import shutil

import pytest

from hitbox_editor.exporters import EXPORTERS, export_document
from hitbox_editor.storage.hitbox_file import open_document
from tests.exporters.engines import HARNESS, has_header, node_module, program, require, run
from tests.inputs import ROOT, SAMPLES

PAGES = ROOT / "docs" / "engines"


def snippet(page, language, containing=""):
    blocks = re.findall(rf"(?s)```{language}\n(.*?)```", (PAGES / f"{page}.md").read_text(encoding="utf-8"))
    (found,) = (code for code in blocks if containing in code)
    return found


@pytest.fixture
def export(tmp_path):
    def export(target, **options):
        ship = open_document(SAMPLES / "ship.hitbox.json")
        export_document(ship, target, tmp_path / f"ship{EXPORTERS[target].suffix}", options)
        (tmp_path / "package.json").write_text('{"type": "module"}')

    return export


def test_every_format_is_in_the_index_and_every_option_on_a_page():
    index = PAGES.with_suffix(".md").read_text(encoding="utf-8")
    text = index + "".join(page.read_text(encoding="utf-8") for page in PAGES.glob("*.md"))
    for exporter in EXPORTERS.values():
        assert f"`{exporter.key}`" in index
        assert all(
            re.search(rf"--(no-)?{option.name.replace('_', '-')}", text) for option in exporter.options
        )


def test_phaser(export, tmp_path):
    libraries = (node_module("phaser3") / "dist" / "phaser.js", node_module("jsdom"))
    export("phaser")
    (tmp_path / "level.js").write_text(snippet("phaser", "js", "Phaser.Scene"))
    output = run(tmp_path, "node", HARNESS / "phaser_level.cjs", *libraries)
    assert "nose hit shot" in output
    assert [round(float(n)) for n in re.search(r"x: (\S+), y: (\S+), angle: (\S+)", output).groups()] == [
        182,
        94,
        -90,
    ]


def test_planck(export, tmp_path):
    library = node_module("planck")
    export("box2d")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / "planck").symlink_to(library, target_is_directory=True)
    (tmp_path / "game.js").write_text(snippet("box2d", "js", "planck"))
    output = run(tmp_path, "node", "game.js")
    assert output.startswith("nose\n")
    assert "x: -0.5625, y: 0.1875" in output


def test_box2d(export, tmp_path):
    require(has_header("box2d/box2d.h") and has_header("nlohmann/json.hpp"), "Box2D with nlohmann/json")
    export("box2d", language="cpp")
    (tmp_path / "game.cpp").write_text(snippet("box2d", "cpp"))
    run(tmp_path, "g++", "game.cpp", "-o", "game", "-lbox2d")
    assert run(tmp_path, tmp_path / "game") == '"nose"\n'


def test_love(export, tmp_path):
    engine = program("love")
    export("love")
    shutil.copy(HARNESS / "conf.lua", tmp_path)
    (tmp_path / "main.lua").write_text(snippet("love", "lua") + "love.event.quit(0)\n")
    name, x, y, _ = run(tmp_path, engine, ".").split()[:4]
    assert (name, round(float(x)), round(float(y))) == ("nose", 182, 94)


def test_godot(export, tmp_path):
    engine = program("godot3-server")
    (tmp_path / "project.godot").write_text("config_version=4\n")
    export("godot3")
    script = snippet("godot", "gdscript", "area_entered")
    (tmp_path / "bullet.gd").write_text(re.sub(r"func _ready.*\n.*\n", "", script))  # shoot.gd connects it
    shutil.copy(HARNESS / "shoot.gd", tmp_path)
    assert "nose takes 2" in run(tmp_path, engine, "--path", ".", "-s", "shoot.gd")
