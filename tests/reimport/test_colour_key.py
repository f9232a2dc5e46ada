"""A detected colour key is saved, shown, exported, and kept when the art changes."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor import authoring
from hitbox_editor.art.frames import frame_image, is_stale
from hitbox_editor.runtime import load
from tests.importers.samples import grid_sheet, padded, pixels
from tests.reimport.test_merge import again
from tests.reimport.test_retouch_and_recolour import swapped, walker


def keyed(path, images, colour="magenta"):
    sheet = grid_sheet(images, len(images))
    Image.alpha_composite(Image.new("RGBA", sheet.size, colour), sheet).convert("RGB").save(path)
    return path


def shown(document):
    return [pixels(frame_image(frame)) for frame in document.frames]


@pytest.fixture
def walk():
    return [walker(step) for step in range(3)]


@pytest.mark.parametrize("colour", ["#ff00ff", "#008080", "#fafafa"])
def test_trace_saves_the_key(tmp_path, walk, colour):
    out = tmp_path / "a.hitbox.json"
    authoring.trace(keyed(tmp_path / "a.png", walk, colour), out, (24, 20), shape="box")
    document, problems = authoring.check_file(out)
    assert [frame.transparent for frame in load(out).frames] == [colour] * 3 and problems == []
    assert shown(document) == list(map(pixels, walk)) and again(document) == (document, "")
    assert authoring.trace(tmp_path / "a.png", out).written == []
    report = authoring.trace(out, out, force=True, shape="box", background=None)
    assert [frame.transparent for frame in load(out).frames] == [None] * 3 and report.fits[0][1] == 1


def test_magenta_is_found_in_cells_that_the_art_fills_to_the_edge(tmp_path, walk):
    tight = [image.crop((4, 2, 11, 18)) for image in walk]
    document = authoring.fit(authoring.import_art(keyed(tmp_path / "a.png", tight), (7, 16), tiles=True))
    assert shown(document) == list(map(pixels, tight))


def test_fitting_one_frame_keys_its_sheet_and_leaves_no_hull_stale(tmp_path, walk):
    document = authoring.import_art(keyed(tmp_path / "a.png", walk), (24, 20))
    document = authoring.fit(authoring.add_box(document, "mine", (0, 0, 2, 2), frames=2), frames=0)
    assert shown(document) == list(map(pixels, walk)) and not any(map(is_stale, document.frames))


@pytest.mark.parametrize("name", ["speckled.png", "outlined.png", "noisy.jpg"])
def test_a_tile_or_a_jpeg_is_drawn_whole(tmp_path, name):
    image = Image.new("RGB", (32, 32), (150, 90, 50))
    box, colour = ((1, 1, 31, 31), "white") if name == "outlined.png" else ((9, 9, 14, 14), (120, 70, 40))
    image.paste("white" if name == "noisy.jpg" else colour, box)
    image.save(tmp_path / name)
    assert authoring.fit(authoring.import_art(tmp_path / name), shape="box").frames[0].transparent is None


@pytest.mark.parametrize("ground", [(105, 63, 85), (0, 0, 0), (89, 125, 206)])
def test_a_crate_with_a_plain_ground_is_drawn_whole_unless_that_is_named(tmp_path, ground):
    image = Image.new("RGB", (16, 16), ground)
    for top in (2, 6, 10):
        image.paste((230, 170, 90), (2, top, 14, top + 3))
    image.save(tmp_path / "crate.png")
    document = authoring.import_art(tmp_path / "crate.png")
    assert authoring.fit(document, shape="box").frames[0].transparent is None
    named = f"#{bytes(ground).hex()}"
    assert authoring.fit(document, shape="box", background=named).frames[0].transparent == named


@pytest.mark.parametrize("recorded", [True, False])
def test_the_key_outlasts_changes_of_the_art(tmp_path, walk, recorded):
    path = keyed(tmp_path / "a.png", walk)
    document = authoring.fit(authoring.import_art(path, (24, 20)), shape="box")
    document = document if recorded else replace(document, editor={})
    changed = [walker(6), walk[0], swapped(walk[1]), padded(walk[2], left=2, right=-2)]
    keyed(path, changed)
    after, _ = again(document)
    assert shown(after) == list(map(pixels, changed)) and not any(map(is_stale, after.frames))
    assert [bool(frame.zones) for frame in after.frames] == [False, True, True, True]
    grid_sheet(changed, 4).save(path)
    after, _ = again(after)
    assert not any(frame.transparent or frame.background or is_stale(frame) for frame in after.frames)


@pytest.mark.parametrize("target", ["godot4", "love", "box2d", "unity", "libgdx"])
def test_exports_point_at_a_copy_without_the_key(tmp_path, walk, target):
    document = authoring.fit(authoring.import_art(keyed(tmp_path / "a.png", walk[:1])), shape="box")
    authoring.export_document(document, target, tmp_path / "out" / "x.txt")
    (copy,) = (tmp_path / "out").rglob("*.png")
    assert pixels(Image.open(copy).copy()) == pixels(walk[0])
    assert f"{copy.parent.name}/{copy.name}" in (tmp_path / "out" / "x.txt").read_text()


def test_tiled_is_told_the_key(tmp_path, walk):
    document = authoring.fit(authoring.import_art(keyed(tmp_path / "a.png", walk), (24, 20)), shape="box")
    authoring.export_document(document, "tiled", tmp_path / "a.tsj")
    assert json.loads((tmp_path / "a.tsj").read_text())["transparentcolor"] == "#ff00ff"


@pytest.mark.parametrize("shape", ["outline", "tile"])
def test_a_trimmed_frame_has_the_key_of_its_sheet(tmp_path, walk, shape):
    keyed(tmp_path / "a.png", walk)
    (tmp_path / "a.atlas").write_text("a.png\nsize:72,20\nstep\nbounds:24,0,24,20\noffsets:2,3,30,26\n")
    (frame,) = authoring.fit(authoring.import_art(tmp_path / "a.atlas"), shape=shape).frames
    assert frame.transparent == "#ff00ff"
    assert pixels(frame_image(frame).crop((2, 3, 26, 23))) == pixels(walk[1])
