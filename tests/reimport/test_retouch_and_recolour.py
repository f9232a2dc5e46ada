"""Retouches beside an insertion, palette swaps, the origins of new frames, and files behind their source."""

from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor import authoring
from hitbox_editor.art.frames import art_hash, is_stale, with_art_hash
from hitbox_editor.checks.fixes import apply_fix
from hitbox_editor.importers import import_path
from hitbox_editor.model import Animation
from tests.importers import samples
from tests.importers.samples import grid_sheet, padded, sprite
from tests.reimport.test_merge import again, annotated, hulls


def walker(step):
    """Frames that share a corner and differ in their stride."""
    image = Image.new("RGBA", (24, 20))
    image.paste((200, 40 * step % 256, 90, 255), (4, 2, 10, 18))
    image.paste((20, 60, 200, 255), (4, 14 - step % 2, 11 + 2 * step, 18))
    return image


def retouched(image, at=(10, 3)):
    image = image.copy()
    image.putpixel(at, (1, 2, 3, 255))
    return image


def swapped(image):
    red, green, blue, alpha = image.split()
    return Image.merge("RGBA", (blue, red, green.point(lambda value: 255 - value), alpha))


def sheet(folder, images):
    grid_sheet(images, 8).save(folder / "a.png")
    return folder / "a.png"


def hashed(document):
    return replace(document, frames=tuple(map(with_art_hash, document.frames)))


@pytest.mark.parametrize("file", ["current", "no shape hash", "no source"])
@pytest.mark.parametrize("at", [0, 2, 3])
@pytest.mark.parametrize("pixel", [(10, 3), (5, 5), (3, 5)], ids=["added", "recoloured", "outside"])
def test_a_hull_stays_with_its_retouched_art_when_a_frame_is_inserted(tmp_path, file, at, pixel):
    images = [walker(step) for step in range(4)]
    document = annotated(import_path(sheet(tmp_path, images), (24, 20)).document)
    document = replace(document, animations=(Animation("mine", (0, 1, 2, 3), (1, 1, 1, 1)),))
    document = document if file == "no shape hash" else hashed(document)
    document = replace(document, editor={}) if file == "no source" else document
    sheet(tmp_path, [*images[:at], walker(6), retouched(images[at], pixel), *images[at + 1 :]])
    after, _ = again(document)
    assert hulls(after) == [*range(at), None, *range(at, 4)]
    assert [hulls(after)[index] for index in after.animations[0].frames] == [0, 1, 2, 3]


@pytest.mark.parametrize("stray", [(0, 0), (23, 9)])
@pytest.mark.parametrize("is_erased", [True, False])
def test_a_stray_pixel_far_from_the_art_is_a_retouch(tmp_path, stray, is_erased):
    clean = [walker(step) for step in range(4)]
    specked = [*clean[:2], retouched(clean[2], stray), clean[3]]
    before, after = (specked, clean) if is_erased else (clean, specked)
    document = hashed(annotated(import_path(sheet(tmp_path, before), (24, 20)).document))
    sheet(tmp_path, [*after[:2], walker(6), *after[2:]])
    assert hulls(again(document)[0]) == [0, 1, None, 2, 3]


def test_a_hull_stays_with_its_retouched_art_when_the_frame_before_is_deleted(tmp_path):
    images = [walker(step) for step in range(4)]
    document = hashed(annotated(import_path(sheet(tmp_path, images), (24, 20)).document))
    sheet(tmp_path, [images[0], retouched(images[2]), images[3]])
    assert hulls(again(document)[0]) == [0, 2, 3, 1]


def test_a_palette_swap_leaves_nothing_stale_or_behind(tmp_path):
    images, path = [walker(step) for step in range(4)], tmp_path / "a.hitbox.json"
    authoring.trace(sheet(tmp_path, images), path, (24, 20), shape="box")
    sheet(tmp_path, [swapped(image) for image in images])
    document, problems = authoring.check_file(path)
    after, notes = again(document)
    assert (problems, notes) == ([], "")
    assert [frame.art_hash for frame in after.frames] == [art_hash(swapped(image)) for image in images]
    sheet(tmp_path, [retouched(images[0]), padded(images[1], left=1, right=-1), *images[2:]])
    assert [is_stale(frame) for frame in document.frames] == [True, True, False, False]


def test_hulls_follow_art_that_is_recoloured_and_shifted_by_an_insertion(tmp_path):
    images = [walker(step) for step in range(4)]
    document = hashed(annotated(import_path(sheet(tmp_path, images), (24, 20)).document))
    sheet(tmp_path, [swapped(image) for image in (images[0], walker(6), *images[1:])])
    after, _ = again(document)
    assert hulls(after) == [0, None, 1, 2, 3] and not any(map(is_stale, after.frames))


def test_an_opaque_tile_is_stale_when_redrawn_but_not_when_recoloured(tmp_path):
    def tile(step):
        return Image.alpha_composite(Image.new("RGBA", (24, 20), "tan"), walker(step))

    tile(0).save(tmp_path / "a.png")
    (frame,) = authoring.add_box(authoring.import_art(tmp_path / "a.png"), "top", (0, 0, 4, 4)).frames
    for image, stale in ((swapped(tile(0)), False), (tile(1), True)):
        image.save(tmp_path / "a.png")
        assert is_stale(frame) is stale


def test_the_hash_of_an_apng_frame_as_pillow_blends_it_is_not_stale(tmp_path):
    path = tmp_path / "a.png"
    sprite(0).save(path, save_all=True, append_images=[sprite(1)], blend=1, disposal=1)
    with Image.open(path) as image:
        image.seek(1)
        recorded = art_hash(image)
    frame = annotated(import_path(path).document).frames[1]
    assert frame.art_hash != recorded and not is_stale(replace(frame, art_hash=recorded))
    assert is_stale(replace(frame, art_hash=art_hash(sprite(2))))


def test_new_frames_and_strips_take_their_neighbours_origin(tmp_path):
    for number in range(3):
        sprite(number).save(tmp_path / f"walk{number}.png")
    document = authoring.set_origin(authoring.import_art(tmp_path), (10, 17))
    sprite(3).save(tmp_path / "walk3.png")
    for number in range(2):
        sprite(number, (40, 30)).save(tmp_path / f"jump{number}.png")
    origins = {frame.name: frame.origin for frame in again(document)[0].frames}
    assert (origins["walk3"], origins["jump0"], origins["jump1"]) == ((10, 17), (18, 27), (18, 27))


def test_one_placed_origin_among_unrelated_sprites_is_not_passed_on(tmp_path):
    for number, name in enumerate("abc"):
        sprite(number).save(tmp_path / f"{name}.png")
    document = authoring.set_origin(authoring.import_art(tmp_path), (10, 17), frames="c")
    sprite(3).save(tmp_path / "d.png")
    assert again(document)[0].frames[3].origin == (12, 10)


@pytest.mark.parametrize(("code", "left"), [("stale", "review"), ("review", "stale")])
def test_a_repaint_and_a_flag_are_accepted_one_by_one(tmp_path, code, left):
    walker(0).save(tmp_path / "a.png")
    document = authoring.fit(authoring.import_art(tmp_path / "a.png"))
    document = document.with_frame(0, replace(document.frames[0], review=("hull",)))
    walker(1).save(tmp_path / "a.png")
    problem = next(problem for problem in authoring.check(document) if problem.code == code)
    assert [problem.code for problem in authoring.check(apply_fix(document, problem))] == [left]


@pytest.mark.parametrize(
    ("count", "last", "what"),
    [(3, 1, "the frames differ"), (2, 0, "the animations differ"), (3, 2, "frames and animations")],
)
def test_check_says_that_a_file_is_behind_its_source(tmp_path, count, last, what):
    def export(count, last):
        tags = [{"name": "go", "from": 0, "to": last}]
        return samples.aseprite_json(tmp_path / "a.json", [sprite(n) for n in range(count)], tags)

    path = tmp_path / "a.hitbox.json"
    authoring.trace(export(2, 1), path, shape="box")
    assert authoring.check_file(path)[1] == []
    export(count, last)
    (problem,) = authoring.check_file(path)[1]
    assert (problem.severity, problem.code) == ("warning", "behind-source") and what in problem.message
    authoring.import_into(path, path)
    assert "behind-source" not in [problem.code for problem in authoring.check_file(path)[1]]
