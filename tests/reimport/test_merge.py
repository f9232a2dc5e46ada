import random
import shutil
from dataclasses import replace

import pytest
import shapely
from PIL import Image, ImageDraw

from hitbox_editor.art.frames import frame_hash, frame_image, is_stale
from hitbox_editor.art.images import forget_images
from hitbox_editor.geometry.mesh import to_hull, to_image, with_area, zone_area
from hitbox_editor.importers import import_files, import_path, numbered_siblings
from hitbox_editor.model import Animation, Point, Zone
from hitbox_editor.reimport import merge_import, refresh, watched_files
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers import samples
from tests.importers.samples import grid_sheet, padded, slice_of, sprite


def annotated(document, only=None):
    """Each frame gets a box around its art, named for the frame's index, and a point at its corner."""
    for index, frame in enumerate(document.frames):
        if only is None or index in only:
            box = frame_image(frame).getbbox()
            frame = with_area(frame, Zone(f"z{index}"), to_hull(frame, shapely.box(*box)))
            frame = replace(
                frame.with_point(Point("gun", frame.to_hull(*box[:2]))), art_hash=frame_hash(frame)
            )
            document = document.with_frame(index, frame)
    return document


def again(document):
    forget_images()  # Two writes in a row can fall within one tick of the file system's clock.
    refreshed, notes = refresh(document)
    assert refresh(refreshed) == (refreshed, [])
    return refreshed, "\n".join(note.message for note in notes)


def hulls(document):
    return [int(frame.zones[-1].name[1:]) if frame.zones else None for frame in document.frames]


def bounds(frame, name=None):
    return to_image(frame, zone_area(frame, frame.zone(name) or frame.zones[-1])).bounds


def fits(frame):
    box = frame_image(frame).getbbox()
    return (
        bounds(frame) == box
        and frame.to_image(*frame.point("gun").position) == box[:2]
        and not is_stale(frame)
    )


def write(kind, folder, seeds):
    """A source whose frames are merely numbered, and the grid that it needs."""
    images = [sprite(seed) for seed in seeds]
    if kind == "grid":
        grid_sheet(images, 4).save(folder / "a.png")
        return folder / "a.png", (24, 20)
    if kind == "binary":
        frames = [[samples.layer()] * (not n) + [samples.cel(image)] for n, image in enumerate(images)]
        return samples.aseprite(folder / "a.ase", frames), None
    if kind == "export":
        return samples.aseprite_json(folder / "a.json", images), None
    shutil.rmtree(folder / "a", ignore_errors=True)
    (folder / "a").mkdir()
    for number, image in enumerate(images):
        image.save(folder / "a" / f"walk{number}.png")
    return folder / "a", None


def opened(kind, folder, seeds, only=None):
    return annotated(import_path(*write(kind, folder, seeds)).document, only)


@pytest.mark.parametrize("kind", ["grid", "binary", "export", "folder"])
def test_a_frame_inserted_at_5_leaves_later_hulls_with_their_art(tmp_path, kind):
    document = opened(kind, tmp_path, range(8))
    document = replace(document, animations=(*document.animations, Animation("mine", (7, 4, 5), (1, 2, 3))))
    assert again(document) == (document, "")
    fresh = import_path(*write(kind, tmp_path, [0, 1, 2, 3, 4, 99, 5, 6, 7])).document
    document, notes = again(document)
    assert hulls(document) == [0, 1, 2, 3, 4, None, 5, 6, 7]
    assert all(fits(frame) for frame in document.frames if frame.zones)
    assert [frame.name for frame in document.frames] == [frame.name for frame in fresh.frames]
    assert {a.name: a for a in document.animations} == {a.name: a for a in fresh.animations} | {
        "mine": Animation("mine", (8, 4, 6), (1, 2, 3))
    }
    assert notes == f"New in the source: {fresh.frames[5].name!r}"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([0, 1, 2, 3], [9, 0, 1, 8, 3], [None, 0, 1, 2, 3]),
        ([0, 1, 2, 3], [9, 0, 1, 2, 8], [None, 0, 1, 2, 3]),
        ([0, 1, 1, 2], [9, 0, 1, 1, 2], [None, 0, 1, 2, 3]),
        ([0, 1, 1, 2], [0, 9, 1, 1, 2], [0, None, 1, 2, 3]),
        ([0, 1, 0, 2], [9, 1, 0, 2], [0, 1, 2, 3]),
        ([0, 1, 2], [0, 0, 2], [0, 1, 2]),
        ([0, 1, 2], [0, 1, 1, 2], [0, 1, None, 2]),
        ([0, 1, 2], [2, 1, 0], [2, 1, 0]),
        ([0, 1, 2], [7, 8, 9], [0, 1, 2]),
        ([0, 1, 2, 3], [0, 2, 3], [0, 2, 3, 1]),
    ],
    ids=[
        *(
            "insert-and-repaint",
            "insert-and-repaint-last",
            "held-pose",
            "before-held-pose",
            "one-twin-repainted",
        ),
        *("painted-like-another", "duplicated", "reversed", "all-repainted", "deleted"),
    ],
)
def test_numbered_frames_are_told_apart(tmp_path, before, after, expected):
    document = opened("grid", tmp_path, before)
    write("grid", tmp_path, after)
    assert hulls(again(document)[0]) == expected


def test_no_hull_is_ever_lost_or_left_unreported_on_other_art(tmp_path):
    rng = random.Random(3)
    for _ in range(25):
        seeds = [rng.randrange(8) for _ in range(rng.randint(2, 7))]
        document = opened("grid", tmp_path, seeds)
        for _ in range(3):
            write("grid", tmp_path, [rng.randrange(12) for _ in range(rng.randint(1, 7))])
            document, _ = again(document)
            assert sorted(hull for hull in hulls(document) if hull is not None) == list(range(len(seeds)))
            for frame, hull in zip(document.frames, hulls(document), strict=True):
                if hull is not None and frame.image and not is_stale(frame):
                    assert fits(frame) and samples.pixels(frame_image(frame)) == samples.pixels(
                        sprite(seeds[hull])
                    )
        save_document(document, tmp_path / "a.hitbox.json")


def test_hulls_stay_through_repacking_reordering_and_renaming(tmp_path):
    path = samples.texturepacker(
        tmp_path / "a.json", {name: sprite(n) for n, name in enumerate("abc")}, trim=False
    )
    before = annotated(import_path(path).document)
    samples.texturepacker(path, {"c": sprite(2), "x": sprite(0), "b": sprite(1)}, rotate=True)
    after, _ = again(before)
    assert ([frame.name for frame in after.frames], hulls(after)) == (["c", "x", "b"], [2, 0, 1])
    assert all(map(fits, after.frames))
    assert after.frames[1].vertices == before.frames[0].vertices


@pytest.mark.parametrize(("origin", "expected"), [((12, 10), (13.5, 10)), ((8, 17), (11, 17))])
def test_3_px_of_left_padding_moves_the_hull(tmp_path, origin, expected):
    sprite(0).save(tmp_path / "a.png")
    document = import_path(tmp_path / "a.png").document
    document = annotated(document.with_frame(0, replace(document.frames[0], origin=origin)))
    padded(sprite(0), left=3).save(tmp_path / "a.png")
    document, notes = again(document)
    (frame,) = document.frames
    assert fits(frame) and (frame.size, frame.origin) == ((27, 20), expected)
    assert "The art moved" in notes


@pytest.mark.parametrize("change", ["cells", "margin", "spacing"])
def test_a_grid_sheet_that_gains_padding(tmp_path, change):
    document = opened("grid", tmp_path, range(8))
    images = [sprite(seed) for seed in range(8)]
    sheets = {
        "cells": grid_sheet([padded(image, left=3) for image in images], 4),
        "margin": padded(grid_sheet(images, 4), left=3),
        "spacing": grid_sheet(images, 4, 1, 2),
    }
    sheets[change].save(tmp_path / "a.png")
    document, _ = again(document)
    assert hulls(document) == list(range(8)) and all(map(fits, document.frames))


@pytest.mark.parametrize(("left", "right"), [(0, 0), (0, 8), (8, 0), (4, 4)])
def test_a_longer_wing_leaves_the_hull_on_the_body_and_stale(tmp_path, left, right):
    sprite(0).save(tmp_path / "a.png")
    before = annotated(import_path(tmp_path / "a.png").document)
    longer = padded(sprite(0), left=left, right=right)
    ImageDraw.Draw(longer).line((1, 12, longer.width - 2, 12), "red")
    longer.save(tmp_path / "a.png")
    after, _ = again(before)
    assert is_stale(after.frames[0]) and bounds(after.frames[0]) == (4 + left, 3, 21 + left, 17)
    sprite(0).save(tmp_path / "a.png")
    assert again(after)[0] == before


def test_a_stale_hull_still_follows_its_frame(tmp_path):
    document = opened("grid", tmp_path, range(4))
    write("grid", tmp_path, [0, 9, 2, 3])
    document, notes = again(document)
    assert notes == "Repainted, so the hull may no longer fit: 'a_1'"
    write("grid", tmp_path, [3, 2, 0, 9])
    document, _ = again(document)
    assert hulls(document) == [3, 2, 0, 1]
    assert [is_stale(frame) for frame in document.frames] == [False, False, False, True]


def test_a_hull_whose_frame_has_gone_waits_for_it(tmp_path):
    art = {name: sprite(n) for n, name in enumerate("abc")}
    path = samples.texturepacker(tmp_path / "a.json", art)
    before = annotated(import_path(path).document, only=(0, 2))
    samples.texturepacker(path, {"c": art["c"]})
    after, notes = again(before)
    assert [(f.name, f.gone, f.image is None) for f in after.frames] == [
        ("c", False, False),
        ("a", True, True),
    ]
    assert "kept until you drop it: 'a'" in notes and "Removed, as the source no longer has it: 'b'" in notes
    samples.texturepacker(path, art)
    assert again(after)[0] == before


def test_slices_follow_the_source_until_the_user_changes_them(tmp_path):
    def export(x, *names):
        slices = [slice_of(name, (0, x, 3, 8, 14)) for name in names]
        return samples.aseprite_json(tmp_path / "a.json", [sprite(0)], slices=slices)

    document = import_path(export(4, "theirs", "edited", "deleted", "withdrawn")).document
    frame = document.frames[0]
    frame = with_area(frame, frame.zone("edited"), to_hull(frame, shapely.box(1, 1, 3, 3)))
    frame = replace(frame, zones=tuple(zone for zone in frame.zones if zone.name != "deleted"))
    document = replace(annotated(document.with_frame(0, frame)), scale=(1 / 3, 1 / 3), y_axis="down")
    save_document(document, tmp_path / "a.hitbox.json")
    export(6, "theirs", "edited", "deleted", "new")
    document, notes = again(open_document(tmp_path / "a.hitbox.json"))
    (frame,) = document.frames
    assert {zone.name: bounds(frame, zone.name)[0] for zone in frame.zones} == {
        "theirs": 6,
        "edited": 1,
        "z0": 4,
        "new": 6,
    }
    assert "yours is kept: 'zone edited" in notes and not frame.loose_ids()


def test_animations_follow_the_source_until_the_user_changes_them(tmp_path):
    def export(last, *names):
        tags = [{"name": name, "from": 0, "to": last} for name in names]
        return samples.aseprite_json(tmp_path / "a.json", [sprite(n) for n in range(3)], tags)

    document = import_path(export(1, "theirs", "edited", "deleted", "withdrawn")).document
    theirs, edited, _, withdrawn = document.animations
    document = replace(document, animations=(theirs, replace(edited, loop=False), withdrawn))
    export(2, "theirs", "edited", "deleted", "new")
    assert {a.name: len(a.frames) for a in again(document)[0].animations} == {
        "theirs": 3,
        "edited": 2,
        "new": 3,
    }


def test_frames_renamed_dropped_or_added_by_the_user_stay_so(tmp_path):
    document = opened("grid", tmp_path, range(4))
    sprite(50).save(tmp_path / "other.png")
    other = import_path(tmp_path / "other.png").document.frames
    first, _, third, last = document.frames
    document = replace(document, frames=(replace(first, name="idle"), third, last, *other), animations=())
    write("grid", tmp_path, [0, 1, 2, 9])
    document, _ = again(document)
    assert [(frame.name, frame.gone) for frame in document.frames] == [
        (n, False) for n in ("idle", "a_2", "a_3", "other")
    ]


def test_the_source_survives_save_as_and_a_moved_project(tmp_path):
    (tmp_path / "game/art").mkdir(parents=True)
    save_document(opened("export", tmp_path / "game/art", range(2)), tmp_path / "game/a.hitbox.json")
    save_document(open_document(tmp_path / "game/a.hitbox.json"), tmp_path / "game/data/deep/b.hitbox.json")
    moved = (tmp_path / "game").rename(tmp_path / "moved")
    write("export", moved / "art", [1, 0])
    document = open_document(moved / "data/deep/b.hitbox.json")
    assert watched_files(document) == [moved / "art/a.json", moved / "art/a.png"]
    assert hulls(again(document)[0]) == [1, 0]


def test_a_sequence_takes_in_new_files_and_outlives_its_first(tmp_path):
    folder, _ = write("folder", tmp_path, range(2))
    document = annotated(import_files(numbered_siblings(folder / "walk1.png")).document)
    assert folder in watched_files(document)
    (folder / "walk0.png").rename(folder / "walk7.png")
    sprite(9).save(folder / "walk3.png")
    Image.new("RGBA", (4, 4)).save(folder / "unrelated.png")
    assert hulls(again(document)[0]) == [1, None, 0]


def test_templates_are_watched(tmp_path):
    assert tmp_path / "block.tx" in watched_files(import_path(samples.tileset(tmp_path / "a.tsx")).document)


@pytest.mark.parametrize("name", ["a.json", "a.png"])
def test_a_source_that_is_half_written_or_missing_changes_nothing(tmp_path, name):
    document = opened("export", tmp_path, range(2))
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:60])
    for _ in range(2):
        refreshed, (note,) = refresh(document)
        assert refreshed == document and note.message.startswith("Not reloaded") and name in note.message
        (tmp_path / name).unlink(missing_ok=True)


@pytest.mark.parametrize(
    "record",
    [
        5,
        {},
        {"paths": [7, "\0"]},
        {"paths": ["a.png"], "grid": {"cell": [0, -1]}, "sheet_size": [1, 1], "art": 3},
    ],
)
def test_a_record_that_makes_no_sense_loses_nothing(tmp_path, record):
    document = replace(opened("grid", tmp_path, range(3)), editor={"source": record})
    assert hulls(refresh(document)[0]) == [0, 1, 2]


def test_work_on_single_images_moves_onto_the_atlas_made_of_them(tmp_path):
    document = opened("folder", tmp_path, range(3))
    atlas = samples.starling(tmp_path / "b.xml", {f"f{n}": sprite(n) for n in (2, 0, 1)}, rotate=True)
    merged, _ = merge_import(document, import_path(atlas).document)
    assert hulls(merged) == [2, 0, 1] and all(map(fits, merged.frames))
    assert atlas in watched_files(merged)
