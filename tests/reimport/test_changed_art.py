"""Sheets with no record of their source, art at another scale, and art that is something else."""

import random
import shutil
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from hitbox_editor.art.frames import frame_image, is_stale
from hitbox_editor.importers import import_path
from hitbox_editor.model import Animation
from hitbox_editor.reimport import merge_import
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers import samples
from tests.importers.samples import grid_sheet, padded, slice_of, sprite
from tests.inputs import SAMPLES
from tests.reimport.test_merge import again, annotated, bounds, fits, hulls, opened, write

NEAREST, SMOOTH = Image.Resampling.NEAREST, Image.Resampling.BILINEAR


def unrecorded(folder, seeds, only=None):
    return replace(opened("grid", folder, seeds, only), editor={})


def sample(folder, name):
    for suffix in (".png", ".hitbox.json"):
        shutil.copy(SAMPLES / f"{name}{suffix}", folder)
    return open_document(folder / f"{name}.hitbox.json"), folder / f"{name}.png"


def resize(path, factor, method=NEAREST):
    with Image.open(path) as image:
        resized = image.convert("RGBA").resize([int(side * factor) for side in image.size], method)
    resized.save(path)


def test_two_cells_of_the_fighter_are_swapped(tmp_path):
    before, path = sample(tmp_path, "fighter")
    sheet = Image.open(path).convert("RGBA")
    a, b = before.frames[1], before.frames[9]
    sheet.paste(frame_image(a), b.region[:2])
    sheet.paste(frame_image(b), a.region[:2])
    sheet.save(path)
    after, notes = again(before)
    swapped = list(before.frames)
    swapped[1], swapped[9] = replace(b, region=a.region), replace(a, region=b.region)
    assert list(after.frames) == swapped and "elsewhere on the sheet" in notes
    for old, new in zip(before.animations, after.animations, strict=True):
        assert [before.frames[i].name for i in old.frames] == [after.frames[i].name for i in new.frames]


@pytest.mark.parametrize(
    ("seeds", "only", "expected"),
    [
        ([0, 1, 9, 2, 3], None, [0, 1, None, 2, 3]),
        ([0, 2, 3], None, [0, 2, 3, 1]),
        ([0, 9, 2, 3], None, [0, 1, 2, 3]),
        ([3, 1, 2, 0], [0], [None, None, None, 0]),
    ],
    ids=["inserted", "deleted", "repainted", "swapped-with-bare"],
)
def test_cells_change_with_no_record(tmp_path, seeds, only, expected):
    before = replace(unrecorded(tmp_path, range(4), only), animations=(Animation("a", (0, 3), (1, 2)),))
    write("grid", tmp_path, seeds)
    after, _ = again(before)
    assert hulls(after) == expected
    assert after.frames[after.animations[0].frames[0]].name == "a_0"
    assert len({frame.name for frame in after.frames}) == len(expected)


def test_with_no_record_no_hull_is_lost_or_left_unreported_on_other_art(tmp_path):
    rng = random.Random(5)
    for _ in range(25):
        seeds = [rng.randrange(8) for _ in range(rng.randint(2, 7))]
        document = unrecorded(tmp_path, seeds)
        for _ in range(3):
            write("grid", tmp_path, [rng.randrange(10) for _ in range(rng.randint(1, 8))])
            document, _ = again(document)
            assert sorted(hull for hull in hulls(document) if hull is not None) == list(range(len(seeds)))
            assert all(fits(f) for f in document.frames if f.zones and f.image and not is_stale(f))
        save_document(document, tmp_path / "a.hitbox.json")


@pytest.mark.parametrize("name", ["ship", "fighter"])
@pytest.mark.parametrize("factor", [2, 3, 4])
def test_pixel_art_enlarged_and_shrunk_again(tmp_path, name, factor):
    before, path = sample(tmp_path, name)
    resize(path, factor)
    after, notes = again(before)
    assert notes.startswith("The art was scaled") and not any(map(is_stale, after.frames))
    for old, new in zip(before.frames, after.frames, strict=True):
        assert new.origin == (old.origin[0] * factor, old.origin[1] * factor)
        assert new.vertices == {
            i: pytest.approx((x * factor, y * factor)) for i, (x, y) in old.vertices.items()
        }
        assert [p.position[0] for p in new.points] == pytest.approx(
            [p.position[0] * factor for p in old.points]
        )
        for was, now in zip(old.zones, new.zones, strict=True):
            assert [c[2] for c in now.circles] == pytest.approx([c[2] * factor for c in was.circles])
    resize(path, 1 / factor)
    assert again(after)[0] == before


@pytest.mark.parametrize("kind", ["grid", "unrecorded", "folder"])
@pytest.mark.parametrize(("factor", "method"), [(2, NEAREST), (3, SMOOTH), (0.5, SMOOTH)])
def test_a_sheet_at_another_scale(tmp_path, kind, factor, method):
    before = unrecorded(tmp_path, range(6)) if kind == "unrecorded" else opened(kind, tmp_path, range(6))
    for path in before.images():
        resize(path, factor, method)
    after, _ = again(before)
    assert hulls(after) == list(range(6))
    for old, new in zip(before.frames, after.frames, strict=True):
        assert bounds(new) == tuple(edge * factor for edge in bounds(old))
    assert any(map(is_stale, after.frames)) == (method == SMOOTH)


def test_slices_exported_at_twice_the_size_are_not_scaled_twice(tmp_path):
    path = samples.aseprite_json(tmp_path / "a.json", [sprite(0)], slices=[slice_of("box", (0, 4, 3, 8, 14))])
    before = annotated(import_path(path).document)
    samples.aseprite_json(
        path, [sprite(0).resize((48, 40), NEAREST)], slices=[slice_of("box", (0, 8, 6, 16, 28))]
    )
    (frame,) = again(before)[0].frames
    assert fits(frame) and bounds(frame, "box") == (8, 6, 24, 34)


@pytest.mark.parametrize("repainted", [False, True])
@pytest.mark.parametrize(("left", "top"), [(0, 0), (12, 10), (24, 20)])
def test_a_canvas_that_doubles_around_its_art_scales_nothing(tmp_path, left, top, repainted):
    sprite(0).save(tmp_path / "a.png")
    before = annotated(import_path(tmp_path / "a.png").document)
    canvas = padded(sprite(0), left=left, top=top, right=24 - left, bottom=20 - top)
    if repainted:
        canvas.putpixel((left + 10, top + 10), (1, 2, 3, 255))
    canvas.save(tmp_path / "a.png")
    assert bounds(again(before)[0].frames[0]) == canvas.getbbox()


@pytest.mark.parametrize("repainted", [False, True])
def test_a_sheet_that_doubles_by_gaining_frames_scales_nothing(tmp_path, repainted):
    before = opened("grid", tmp_path, range(4))
    grid_sheet([sprite(seed + 50 * repainted) for seed in range(16)], 8).save(tmp_path / "a.png")
    assert {frame.size for frame in again(before)[0].frames} == {(24, 20)}


@pytest.mark.parametrize("deleted", [False, True])
def test_another_file_keeps_the_hull_only_if_it_is_a_version_of_the_art(tmp_path, deleted):
    before, path = sample(tmp_path, "ship")
    version = Image.open(path).convert("RGBA")
    ImageDraw.Draw(version).line((2, 20, 45, 20), "red", 2)
    version.save(tmp_path / "v2.png")
    Image.open(SAMPLES / "face.png").resize(version.size).save(tmp_path / "other.png")
    if deleted:
        path.unlink()
    (frame,) = merge_import(before, import_path(tmp_path / "v2.png").document)[0].frames
    assert frame.zones == before.frames[0].zones and is_stale(frame)
    new, old = merge_import(before, import_path(tmp_path / "other.png").document)[0].frames
    assert (new.name, new.zones) == ("other", ()) and old.gone and old.zones == frame.zones
