"""The snippets in docs/engines/ run in their engines, on the sample ship or on a walker."""

import re
import shutil

import pytest

from hitbox_editor.exporters import EXPORTERS, export_document
from hitbox_editor.storage.hitbox_file import open_document
from tests.exporters.engines import HARNESS, has_header, node_module, program, require, run
from tests.exporters.playing.walker import prepare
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
    (tmp_path / "game.js").write_text(snippet("box2d", "js", "new World"))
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
    (tmp_path / "main.lua").write_text(snippet("love", "lua", "love.load") + "love.event.quit(0)\n")
    name, x, y, _ = run(tmp_path, engine, ".").split()[:4]
    assert (name, round(float(x)), round(float(y))) == ("nose", 182, 94)


def test_a_character_in_phaser(tmp_path):
    libraries = (node_module("phaser3") / "dist" / "phaser.js", node_module("jsdom"))
    prepare(tmp_path, "phaser", "walker.json")
    level = """
        export class Level extends Phaser.Scene {
          preload() { this.load.image("fighter"); this.load.json("shapes", "walker.json"); }
          create() {
            const fighter = addFighter(this, this.cache.json.get("shapes"));
            fighter.preUpdate(0, 100);
            fighter.preUpdate(0, 50);
            const [{ min, max }, inertia] = [fighter.body.parts[1].bounds, fighter.body.inertia];
            console.log(fighter.body.label, Math.round(min.x), Math.round(max.y), inertia);
          }
        }"""
    (tmp_path / "level.js").write_text(snippet("phaser", "js", "addFighter") + level)
    output = run(tmp_path, "node", HARNESS / "phaser_level.cjs", *libraries)
    assert output.startswith("left\nright\nwalk2 191 100 Infinity\n")


def test_a_character_in_planck(tmp_path):
    library = node_module("planck")
    prepare(tmp_path, "box2d", "walker.json")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / "planck").symlink_to(library, target_is_directory=True)
    game = """
        import fs from "node:fs";
        import { World } from "planck";
        animate(JSON.parse(fs.readFileSync("walker.json")), new World().createBody(), 0, 200);"""
    (tmp_path / "game.js").write_text(snippet("box2d", "js", "animate") + game)
    assert run(tmp_path, "node", "game.js") == "left\nright\n"


def test_a_character_in_love(tmp_path):
    engine = program("love")
    prepare(tmp_path, "love", "walker.lua", "conf.lua")
    game = """
        local fighter = { body = love.physics.newBody(love.physics.newWorld()), ms = 0, facesLeft = true }
        animate(hitbox.load("walker.lua"), fighter, 0.2)
        print(math.floor(hitbox.point(fighter.body, fighter.frame, "gun") + 0.5))
        love.event.quit(0)"""
    start = 'local hitbox = require("hitbox_love")\n'
    (tmp_path / "main.lua").write_text(start + snippet("love", "lua", "animate") + game)
    assert run(tmp_path, engine, ".").split()[:3] == ["left", "right", "-12"]


def test_unity_s_compiles(tmp_path):
    compiler = program("mcs")
    prepare(tmp_path, "unity", "walker.json", "UnityStandIn.cs")
    (tmp_path / "Fighter.cs").write_text(snippet("unity", "csharp"))
    flags = ("-warnaserror", "-r:System.Runtime.Serialization", "-target:library", "-out:game.dll")
    run(tmp_path, compiler, *flags, *tmp_path.glob("*.cs"))
    assert (tmp_path / "game.dll").exists()


def test_godot(export, tmp_path):
    engine = program("godot3-server")
    (tmp_path / "project.godot").write_text("config_version=4\n")
    export("godot3")
    script = snippet("godot", "gdscript", "area_entered")
    (tmp_path / "bullet.gd").write_text(re.sub(r"func _ready.*\n.*\n", "", script))  # shoot.gd connects it
    shutil.copy(HARNESS / "shoot.gd", tmp_path)
    assert "nose takes 2" in run(tmp_path, engine, "--path", ".", "-s", "shoot.gd")
