"""hitbox_draw.lua puts the art on the hull, judged by the pixels that LÖVE draws."""

import itertools
import json
import re
import shutil

import numpy as np
import pytest
import shapely
from PIL import Image, ImageOps

from hitbox_editor.runtime import Body, from_dict, load
from tests.cli.test_main import run as hitbox_editor
from tests.exporters.engines import program, run
from tests.inputs import ROOT, SAMPLES
from tests.test_docs import blocks

from .lua_runner import SCRIPTS, literal

COLOURS = {"red": (255, 0, 0, 255), "blue": (0, 0, 255, 255)}
BOXES = {"red": (0, 0, 14, 4), "blue": (0, 4, 5, 10)}
"""An L, in pixels of the trimmed art."""
TRIM, ORIGIN, KEY = (3, 5), (7, 12), (255, 0, 254, 255)
LINES = np.array([(77, 255, 102), (255, 204, 51), (255, 102, 255)])
"""The colours of hurt zones, push boxes and points."""


def play(folder, main):
    """What a main.lua prints, and what it draws."""
    command = program("xvfb-run"), "-a", "env", "SDL_VIDEODRIVER=x11", program("love"), "."
    assert hitbox_editor("runtime", folder, "--language", "lua", "--engine", "love").returncode == 0
    shutil.copytree(SCRIPTS / "love", folder, dirs_exist_ok=True)
    (folder / "main.lua").write_text(main + '\nrequire("screenshot")\n', encoding="utf-8")
    output = run(folder, *command)
    return output, np.array(Image.open(folder / "screenshot.png").convert("RGBA"))


def packed_sheet(folder):
    """A hitbox file of the L stored in all eight ways, on a colour key, in another folder than its sheet."""
    art, sheet = Image.new("RGBA", (14, 10), KEY), Image.new("RGBA", (8 * 16, 16), KEY)
    vertices, zones, frames = [], [], []
    for name, (x0, y0, x1, y1) in BOXES.items():
        art.paste(COLOURS[name], (x0, y0, x1, y1))
        n, corners = len(vertices), ((x0, y0), (x1, y0), (x1, y1), (x0, y1))
        vertices += [[x + TRIM[0] - ORIGIN[0], ORIGIN[1] - y - TRIM[1]] for x, y in corners]
        zones.append({"name": name, "triangles": [[n, n + 1, n + 2], [n, n + 2, n + 3]]})
    for i, (rotated, flipped_x, flipped_y) in enumerate(itertools.product((False, True), repeat=3)):
        stored = ImageOps.mirror(art) if flipped_x else art
        stored = ImageOps.flip(stored) if flipped_y else stored
        stored = stored.rotate(-90, expand=True) if rotated else stored
        sheet.paste(stored, (16 * i + 1, 1))
        frames.append(
            {"name": str(i), "size": [24, 20], "origin": ORIGIN, "trim_offset": TRIM}
            | {"image": "../art/sheet.png", "region": [16 * i + 1, 1, *stored.size]}
            | {"rotated": rotated, "flipped_x": flipped_x, "flipped_y": flipped_y}
            | {"vertices": vertices, "zones": zones, "editor": {"transparent": "#FF00FE"}}
        )
    data = {"format": "hitbox", "version": 1, "frames": frames}
    for name in ("art", "hulls"):
        (folder / name).mkdir()
    sheet.save(folder / "art" / "sheet.png")
    (folder / "hulls" / "l.hitbox.json").write_text(json.dumps(data))
    return data


def test_the_art_lies_on_the_hull_in_any_frame_and_pose(tmp_path):
    data = packed_sheet(tmp_path)
    rows = [
        ({"y_axis": "down"}, {"scale": 2}),
        ({"y_axis": "down"}, {"scale": 2, "flip_x": True, "angle": 37}),
        ({"y_axis": "down"}, {"scale": 2.5, "flip_y": True, "angle": -90}),
        ({"y_axis": "up"}, {"scale": 2, "flip_x": True, "flip_y": True, "angle": 200}),
        ({"y_axis": "up", "scale": [3, 1.5]}, {"flip_x": True, "angle": 15}),
    ]
    bodies = [
        (options, fields | {"x": 40 + 80 * i, "y": 40 + 80 * j, "frame": str(i)})
        for j, (options, fields) in enumerate(rows)
        for i in range(8)
    ]
    _, pixels = play(
        tmp_path,
        f"""
        local hitbox, draw = require("hitbox"), require("hitbox_draw")
        love.graphics.setDefaultFilter("nearest")
        function love.draw()
          for _, each in ipairs({literal(bodies)}) do
            local shape = hitbox.load(love.filesystem.read("hulls/l.hitbox.json"), each[1])
            draw.sprites(shape, {{ folder = "hulls" }}):draw(hitbox.body(shape, each[2]))
          end
        end""",
    )
    expected, unsure = np.zeros_like(pixels), np.zeros(pixels.shape[:2], bool)
    y, x = np.indices(unsure.shape) + 0.5
    for name, colour in COLOURS.items():
        rings = [Body(from_dict(data, **load), **fields).polygons()[name][0] for load, fields in bodies]
        area = shapely.MultiPolygon(map(shapely.Polygon, rings))
        expected[shapely.contains_xy(area, x, y)] = colour
        unsure |= shapely.contains_xy(area.boundary.buffer(0.05), x, y)
    assert unsure.sum() < 0.1 * expected[..., 3].astype(bool).sum()
    assert np.array_equal(pixels[~unsure], expected[~unsure])


def test_the_manuals_game(tmp_path):
    (game,) = (block for block in blocks(ROOT / "docs" / "lua.md", "lua") if "love.draw" in block)
    for name in ("fighter.hitbox.json", "fighter.png"):
        shutil.copy(SAMPLES / name, tmp_path)
    output, pixels = play(tmp_path, game)
    assert re.findall(r"(?m)^(?:true|false).*", output.replace("\t", " ")) == re.findall("--> (.*)", game)

    # The rival's art is the sheet's, mirrored about its origin, wherever no outline covers it.
    fighter = load(SAMPLES / "fighter.hitbox.json", y_axis="down")
    frame, rival = fighter.frames[0], Body(fighter, 400, 400, scale=4, flip_x=True)
    left, top, width, height = frame.region
    art = np.array(Image.open(SAMPLES / "fighter.png").convert("RGBA"))[top:, left:][:height, :width]
    v, u = np.nonzero(art[..., 3])
    x = 400 - 4 * (u + 0.5 + frame.trim_offset[0] - frame.origin[0])
    y = 400 + 4 * (v + 0.5 + frame.trim_offset[1] - frame.origin[1])
    shown = pixels[y.astype(int), x.astype(int)]
    covered = (abs(shown[:, None, :3] - LINES).max(2) <= 1).any(1)
    assert covered.mean() < 0.25 and np.array_equal(shown[~covered], art[v, u][~covered])

    # Its hurt zones are outlined in green.
    y, x = np.nonzero(abs(pixels[..., :3] - LINES[0]).max(2) <= 1)
    green = shapely.multipoints(np.stack([x, y], 1) + 0.5)
    for (ring,) in rival.polygons(kinds="hurt").values():
        assert max(shapely.distance(shapely.points(ring), green)) == pytest.approx(0, abs=3)
