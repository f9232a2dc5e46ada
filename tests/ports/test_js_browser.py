"""The manual's JavaScript, the glue and the example page, in Chromium with the real engines."""

import json
import re
import shutil

import pytest
import shapely
from PIL import Image

from hitbox_editor.cli.runtime import command
from tests.exporters.engines import node_module
from tests.inputs import ROOT, SAMPLES
from tests.runtime.oracle import document
from tests.test_docs import blocks

from .javascript import PORT, SCRIPTS, browse, node, tool

PHASERS = ("phaser3", "phaser4")
PAGE = """<!doctype html><link rel="icon" href="data:,"><body>
<script type="importmap">{"imports": {"pixi.js": "./pixi.mjs"}}</script>
%s<script type="module" src="%s"></script>"""


def write_page(folder, name, script, phaser=None):
    shutil.copy(tool("pixi.js") / "dist" / "pixi.min.mjs", folder / "pixi.mjs")
    if phaser:
        shutil.copy(node_module(phaser) / "dist" / "phaser.min.js", folder / f"{phaser}.js")
    (folder / name).write_text(PAGE % (f'<script src="{phaser}.js"></script>' if phaser else "", script))


def test_the_manuals_code_logs_what_it_says(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    for engine in ("phaser", "pixi"):
        command.main([str(tmp_path), "--language", "js", "--engine", engine], standalone_mode=False)
    visits, expected = [], []
    for code in blocks(ROOT / "README.md", "js") + blocks(ROOT / "docs" / "javascript.md", "js"):
        for phaser in PHASERS if "Phaser" in code else [None]:
            name = f"page{len(visits)}"
            (tmp_path / f"{name}.js").write_text(code, encoding="utf-8")
            write_page(tmp_path, f"{name}.html", f"{name}.js", phaser)
            expected.append(re.findall(r"console\.log\(.*// (.*)", code))
            visits.append([["open", f"{name}.html"], ["log", len(expected[-1])]])
    assert len(visits) >= 5 and all(expected) and browse(tmp_path, *visits) == expected


def test_the_readmes_code_also_runs_in_node(tmp_path):
    shutil.copy(SAMPLES / "ship.hitbox.json", tmp_path)
    command.main([str(tmp_path), "--language", "js"], standalone_mode=False)
    (tmp_path / "try.mjs").write_text(blocks(ROOT / "README.md", "js")[0], encoding="utf-8")
    assert node("try.mjs", cwd=tmp_path) == "nose\n"


def write_sheet(folder):
    """One picture of three coloured zones, stored in every way that a packer might, under awkward names."""
    zones = {"red": (6, 4, 14, 26), "lime": (14, 4, 32, 12), "blue": (14, 18, 22, 26)}
    whole = Image.new("RGBA", (40, 30))
    for colour, box in zones.items():
        whole.paste(colour, box)
    cut, turn = whole.crop((6, 4, 32, 26)), Image.Transpose
    keyed = Image.alpha_composite(Image.new("RGBA", cut.size, "magenta"), cut)
    stored = {
        "__proto__": (cut, {}),
        "rotated": (cut.transpose(turn.ROTATE_270), {"rotated": True}),
        "counter": (cut.transpose(turn.ROTATE_90), {"rotated": True, "flipped_x": True, "flipped_y": True}),
        "mirrored": (cut.transpose(turn.TRANSVERSE), {"rotated": True, "flipped_x": True}),
        "keyed": (keyed, {"editor": {"transparent": "#ff00ff"}}),
        "constructor": (whole, {"image": "one #1@2x.png", "trim_offset": [0, 0]}),
    }
    sheet, frames = Image.new("RGBA", (256, 64)), []
    for index, (name, (picture, fields)) in enumerate(stored.items()):
        u, v = 9 + index, 24 - index
        areas = {key: shapely.box(x0 - u, v - y1, x1 - u, v - y0) for key, (x0, y0, x1, y1) in zones.items()}
        frame = document({key: (area, [], "solid") for key, area in areas.items()}, name=name)["frames"][0]
        for zone, colour in zip(frame["zones"], ("255,0,0", "0,255,0", "0,0,255"), strict=True):
            zone["properties"] = {"colour": colour}
        if "image" not in fields:
            sheet.paste(picture, (40 * index + 2, 3))
            frame |= {
                "image": "sheet.png",
                "region": [40 * index + 2, 3, *picture.size],
                "trim_offset": [6, 4],
            }
        frames.append(frame | {"size": [40, 30], "origin": [u, v]} | fields)
    folder.mkdir()
    sheet.save(folder / "sheet.png")
    whole.save(folder / "one #1@2x.png")
    animation = {"name": "all", "frames": [0, 1, 2], "durations_ms": [50, 20, 60]}
    data = {"format": "hitbox", "version": 1, "frames": frames, "animations": [animation]}
    (folder / "sheet.hitbox.json").write_text(json.dumps(data))


@pytest.mark.parametrize("engine", [*PHASERS, "pixi"])
def test_the_art_lies_on_its_zones(tmp_path, engine):
    write_sheet(tmp_path / "art")
    for folder in (PORT, SCRIPTS):
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT))
    write_page(tmp_path, "index.html", "tests/ports/js/poses.js", engine if engine in PHASERS else None)
    renderers = ["canvas", "webgl"] if engine in PHASERS else ["pixi"]
    for (line,) in browse(tmp_path, *[[["open", f"index.html?{each}"], ["log", 1]] for each in renderers]):
        pictures, facts = json.loads(line).values()
        assert len(pictures) >= 24 and all(each["inside"] > 30 for each in pictures)
        assert [each for each in pictures if each["wrong"]] == []
        assert facts == dict.fromkeys(facts, True)


def test_the_example_page_names_the_zone_that_was_hit():
    steps = [["open", "examples/web/index.html"], ["text", "output", "Shoot"], ["press", "Space"]]
    steps += [
        ["text", "output", "Hit"],
        ["down", "ArrowLeft"],
        ["down", "Space"],
        ["text", "output", "scout"],
    ]
    ((_, first, second),) = browse(ROOT, steps)
    assert re.fullmatch("Hit the ship's (left_wing|right_wing|engine|nose|body)", first)
    assert second.startswith("Hit the scout's ")
