"""Strips, sheets and folders on the command line: how they are cut, and the warnings about that."""

import json
import os
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

from hitbox_editor import authoring
from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.images import forget_images
from hitbox_editor.cli.group import cli
from hitbox_editor.importers.source import is_tiles
from hitbox_editor.reimport import refresh
from hitbox_editor.runtime import load
from hitbox_editor.storage.hitbox_file import open_document
from tests.importers.samples import grid_sheet, pixels, sprite, texturepacker
from tests.inputs import SAMPLES


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        forget_images()
        result = CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def write(name, seeds, cell=(32, 32), columns=None):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    grid_sheet([sprite(seed, cell) for seed in seeds], columns or len(seeds)).save(name)


def hand_packed(name, spots=((1, 2), (36, 5), (7, 40))):
    sheet = Image.new("RGBA", (83, 71))
    for index, (x, y) in enumerate(spots):
        ImageDraw.Draw(sheet).ellipse((x, y, x + 20 + 7 * index, y + 27 - 4 * index), (200, 60 * index, 0))
    sheet.putpixel((spots[0][0] + 23, spots[0][1] + 2), (255, 255, 0, 255))
    sheet.save(name)


def animations(name="out.json"):
    return {each.name: len(each.frames) for each in open_document(Path(name)).animations}


def frames(name="out.json"):
    return open_document(Path(name)).frames


def test_a_subfolder_of_one_frame_is_an_animation(run):
    for seed, name in enumerate(["jump/0", "run/0", "run/1", "wall/cling"]):
        write(f"hero/{name}.png", [seed])
    assert not run("import hero -o out.json").stderr
    assert animations() == {"jump": 1, "run": 2, "wall": 1}
    assert load("out.json").frame_at("jump", 0) == 0


def test_folders_are_read_to_any_depth_with_their_loose_images(run):
    names = ["chain", "a/spin/0", "a/spin/1", "b/spin/0", "b/spin/1"]
    for seed, name in enumerate(names):
        write(f"saw/{name}.png", [seed])
    if os.name == "posix":
        os.symlink("..", "saw/a/loop")
    run("import saw -o out.json")
    assert [frame.name for frame in frames()] == names and animations() == {"a/spin": 2, "b/spin": 2}


def test_a_folder_recorded_as_shallow_stays_so_until_it_is_imported_again(run):
    write("saw/chain.png", [0]), write("saw/hook.png", [1])
    run("trace saw -o out.json")
    data = json.loads(Path("out.json").read_text())
    del data["editor"]["source"]["deep"]
    Path("out.json").write_text(json.dumps(data))
    write("saw/spin/0.png", [2])
    document = open_document(Path("out.json"))
    assert refresh(document) == (document, [])
    run("import saw -o out.json")
    assert [(f.name, bool(f.zones)) for f in frames()] == [("chain", True), ("hook", True), ("spin/0", False)]


def test_emoji_names_invent_no_animation(run):
    names = [
        "1f600",
        "1f601",
        "emoji_u1f602",
        "emoji_u1f603",
        "26a0",
        "26a1",
        "1f468-200d-1f469",
        "face1",
        "face2",
    ]
    for seed, name in enumerate(names):
        write(f"icons/{name}.png", [seed])
    run("import icons -o out.json")
    assert animations() == {"face": 2}


def test_margin_and_spacing_are_given_per_axis(run):
    images = [sprite(seed, (21, 20)) for seed in range(6)]
    sheet = Image.new("RGBA", (69, 40))
    for index, image in enumerate(images):
        sheet.paste(image, (1 + 23 * (index % 3), 20 * (index // 3)))
    sheet.save("s.png")
    assert not run("import s.png --grid 21x20 --margin 1x0 --spacing 2x0 -o out.json").stderr
    assert [pixels(frame_image(frame)) for frame in frames()] == [pixels(image) for image in images]
    assert "such as 2" in run("import s.png --grid 21x20 --margin 1x -o out.json", 2).stderr
    assert "need --grid" in run("import s.png --grid auto --margin 0x1 -o out.json", 2).stderr


def test_each_strip_gets_its_own_grid_and_keeps_it_when_the_art_changes(run):
    write("hero/idle.png", range(4)), write("hero/Kick (48x32).png", range(4, 7), (48, 32))
    write("hero/jump.png", [9])
    said = run("trace hero --grid auto -o out.json")
    assert "idle.png: cut as --grid 32x32" in said.stdout and "cut as --grid 48x32" in said.stdout
    assert "jump.png: taken as a single sprite" in said.stdout and not said.stderr
    assert animations() == {"idle": 4, "jump": 1, "Kick": 3}
    hulls = {pixels(frame_image(frame)): frame.vertices for frame in frames()}

    write("hero/idle.png", [20, *range(4)]), write("hero/jump.png", [9, 10, 11])
    write("hero/run.png", range(12, 18), (64, 64))
    run("import hero -o out.json")
    assert animations() == {"idle": 5, "jump": 3, "Kick": 3, "run": 6}
    assert {pixels(frame_image(frame)): frame.vertices for frame in frames() if frame.zones} == hulls
    before = Path("out.json").read_bytes()
    run("import hero -o out.json"), run("import hero --grid auto -o out.json")
    assert Path("out.json").read_bytes() == before
    assert len(authoring.import_art("hero", grid="auto").frames) == 17


def test_a_strip_that_is_exported_larger_is_cut_anew(run):
    write("hero/idle.png", range(4)), write("hero/run.png", range(4, 8))
    run("trace hero --grid auto -o out.json")
    Image.open("hero/run.png").resize((256, 64), Image.Resampling.NEAREST).save("hero/run.png")
    run("import hero -o out.json")
    assert [(f.size[0], bool(f.zones)) for f in frames()] == [(32, True)] * 4 + [(64, True)] * 4


def test_the_rows_of_tiles_are_no_animations_and_the_file_remembers(run):
    write("ground.png", range(6), columns=3)
    run("import ground.png --grid 32x32 -o out.json")
    assert animations() == {"row_0": 3, "row_1": 3} and not is_tiles(open_document(Path("out.json")))
    run("trace ground.png --tiles -o out.json")
    write("ground.png", range(9), columns=3)
    run("import ground.png -o out.json")
    assert len(frames()) == 9 and not animations() and is_tiles(open_document(Path("out.json")))


def test_a_hand_packed_sheet_is_offered_its_islands_and_can_be_repacked(run):
    hand_packed("s.png")
    assert "--grid islands gives 3 frames" in run("trace s.png -o whole.json").stderr
    assert len(frames("whole.json")) == 1
    assert not run("trace s.png --grid islands -o out.json").stderr
    assert [frame.region for frame in frames()] == [(1, 2, 24, 28), (36, 5, 28, 24), (7, 40, 35, 20)]
    hulls = {frame.size: frame.vertices for frame in frames()}
    hand_packed("s.png", ((50, 40), (2, 41), (9, 3)))
    run("import s.png -o out.json")
    assert [frame.size for frame in frames()] == [(35, 20), (28, 24), (24, 28)]
    assert {frame.size: frame.vertices for frame in frames()} == hulls


def test_a_data_file_beside_the_image_is_named(run):
    texturepacker(Path("s.json"), {"a": sprite(0), "b": sprite(1)})
    assert "s.json beside it says where its 2 frames are" in run("trace s.png -o out.json").stderr
    assert len(frames()) == 1 and not run("trace s.json -o other.json").stderr


def test_a_strip_that_is_traced_whole_is_offered_its_grid(run):
    write("run (32x32).png", range(4))
    assert "--grid 32x32 cuts it" in run("trace 'run (32x32).png' -o out.json").stderr
    assert len(frames()) == 1
    with pytest.warns(UserWarning, match="looks like a sheet"):
        authoring.import_art("run (32x32).png")
    assert not run(f"import {shlex.quote(str(SAMPLES / 'ship.png'))} -o ship.json").stderr


def test_grid_none_says_that_an_image_is_whole(run):
    write("logos/a.png", range(4))
    write("logos/b.png", range(4, 8))
    assert "--grid none keeps it whole" in run("import logos/a.png -o one.json").stderr
    assert not run("trace logos/a.png --grid none -o one.json").stderr
    assert "--grid auto gives each image its own grid" in run("import logos -o out.json").stderr
    assert not run("import logos --grid none -o out.json").stderr and len(frames()) == 2
    assert not run("import logos -o out.json").stderr
    assert refresh(open_document("out.json")) == (open_document("out.json"), [])


def test_cuts_through_the_art_are_named(run):
    write("s.png", range(6))
    assert "cross the art; it looks like --grid 32x32" in run("trace s.png --grid 24x32 -o out.json").stderr
    assert len(frames()) == 8 and not run("trace s.png --grid 32x32 -o right.json").stderr
