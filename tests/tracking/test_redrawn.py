"""Following art that is redrawn on each frame, and what must not move."""

from dataclasses import replace

import pytest
import shapely
from PIL import Image, ImageDraw

from hitbox_editor.geometry.gaps import find_gaps
from hitbox_editor.geometry.mesh import is_upright_box, zone_shape
from hitbox_editor.model import Document, Zone, blank_frame
from hitbox_editor.runtime import HitboxError
from hitbox_editor.tracking.follow import follow_art
from tests.benchmarks.characters import CHARACTERS, Judge, load
from tests.inputs import needs_shared
from tests.tracking.puppet import Piece, animate
from tests.tracking.test_follow import STILL, bounds, follow, with_shape

BOXES = {"head": (42, 20, 54, 32), "torso": (40, 32, 56, 54), "legs": (41, 54, 55, 80)}


def runner(folder, poses, boxes=BOXES):
    """A figure for each (shift, stride, neck, smear), with hurt boxes on the first, which stands still."""
    frames = []
    for index, (shift, stride, neck, smear) in enumerate([(0, 0, 0, False), *poses]):
        image = Image.new("RGBA", (96, 96))
        draw, x = ImageDraw.Draw(image), 48 + shift
        for side in (-1, 1):
            hip, foot = x + 4 * side, x + (4 + stride) * side
            draw.polygon([(hip - 3, 54), (hip + 2, 54), (foot + 2, 79), (foot - 3, 79)], "#305020")
        draw.rectangle((x - 2, 26, x + 1, 40), "#e0b080")
        draw.rectangle((x - 8, 32, x + 7, 53), "#3050c0")
        draw.rectangle((x - 6, 20 - neck, x + 5, 31 - neck), "#e0b080")
        draw.rectangle((x + 1, 23 - neck, x + 3, 25 - neck), "#202020")
        if smear:
            draw.pieslice((x - 10, 20, x + 44, 70), -50, 50, "#ffffff")
        image.save(folder / f"{index}.png")
        frames.append(blank_frame(str(index), image.size, folder / f"{index}.png"))
    for name, box in boxes.items():
        zone = Zone(name, name if name == "push" else "hurt", is_box=True)
        frames[0] = with_shape(frames[0], zone, shapely.box(*box))
    return Document(tuple(frames))


def test_the_legs_box_opens_with_a_stride_and_leaves_a_smear_out(tmp_path):
    for frame in follow(runner(tmp_path, [(3, 14, 0, False), (3, 14, 0, True)])).frames[1:]:
        assert bounds(frame, "head") == (45, 20, 57, 32)
        assert bounds(frame, "torso") == pytest.approx((43, 32, 59, 54), abs=2)
        assert bounds(frame, "legs") == pytest.approx((30, 54, 72, 80), abs=3)
        assert all(value % 1 == 0 for at in frame.vertices.values() for value in at)
        assert not frame.review


def test_boxes_that_touched_still_touch(tmp_path):
    for frame in follow(runner(tmp_path, [(0, 0, 1, False), (2, 9, 3, False)])).frames:
        head, torso, legs = (zone_shape(frame, zone) for zone in frame.zones)
        assert head.intersects(torso) and torso.intersects(legs) and not find_gaps(frame)
        assert all(is_upright_box(frame, zone) for zone in frame.zones)


def test_a_push_box_stays_about_the_origin_even_if_it_shares_a_corner(tmp_path):
    document = runner(tmp_path, [(9, 12, 0, False)], {"push": (41, 30, 55, 80), **BOXES})
    first, second = follow(document.with_frame(1, replace(document.frames[1], origin=(40, 80)))).frames
    assert first.zone("push").vertex_ids() & first.zone("legs").vertex_ids()
    assert zone_shape(second, second.zone("push")).equals(zone_shape(first, first.zone("push")))
    assert second.item_names() == first.item_names() and bounds(second, "head")[0] == 51


def test_a_locked_zone_stays_though_the_source_locks_it_too(tmp_path):
    document = follow(runner(tmp_path, [(6, 0, 0, False)]))
    frames = [frame.with_zone(replace(frame.zone("head"), locked=True)) for frame in document.frames]
    frames[1] = with_shape(frames[1], frames[1].zone("head"), shapely.box(50, 10, 58, 28))
    frame = follow(Document(tuple(frames))).frames[1]
    assert bounds(frame, "head") == (50, 10, 58, 28) and bounds(frame, "torso") == (46, 28, 62, 54)


def test_following_again_keeps_a_frames_held_zone_and_its_own_properties(tmp_path):
    first, second = follow(runner(tmp_path, [(6, 0, 0, False)], {"push": (41, 30, 55, 80), **BOXES})).frames
    first = first.with_zone(replace(first.zone("head"), properties={"armour": 1, "soft": True}, held=2))
    second = second.with_zone(replace(second.zone("head"), properties={"armour": 9}))
    second = with_shape(second, replace(second.zone("push"), held=1), shapely.box(41, 60, 55, 80))
    frame = follow(Document((first, second))).frames[1]
    assert bounds(frame, "push") == (41, 60, 55, 80) and frame.zone("push").held == 1
    assert frame.zone("head").properties == {"armour": 9, "soft": True} and frame.zone("head").held is None


def test_only_the_named_zones_are_replaced(tmp_path):
    document = runner(tmp_path, [(3, 14, 0, False)])
    frame = follow_art(document, 0, [1], names=["legs"]).frames[1]
    assert frame.item_names() == ["legs"] and not frame.loose_ids()
    assert bounds(frame, "legs") == bounds(follow(document).frames[1], "legs")
    with pytest.raises(HitboxError, match="no zone or point “tail”"):
        follow_art(document, 0, [1], names=["tail"])


def test_an_outline_keeps_its_seam_with_a_zone_that_stays(tmp_path):
    pieces = [
        Piece("body", [(30, 30), (50, 30), (50, 40), (50, 46), (50, 66), (30, 66)], (60, 100, 210)),
        Piece("arm", [(50, 40), (80, 39), (80, 47), (50, 46)], (220, 60, 60), 50 + 43j),
    ]
    document = follow(animate(tmp_path, pieces, [[STILL] * 2, [(2, 0, 0), (2, 0, 20)]]))
    before = document.frames[1]
    before = replace(before, vertices={v: (x - 2, y) for v, (x, y) in before.vertices.items()})
    frame = follow_art(document.with_frame(1, before), 0, [1], names=["arm"]).frames[1]
    assert bounds(frame, "body") == bounds(before, "body")
    assert bounds(frame, "arm")[2] == bounds(document.frames[1], "arm")[2]
    assert len(frame.zone("body").vertex_ids() & frame.zone("arm").vertex_ids()) == 2


@needs_shared
@pytest.mark.parametrize(
    ("name", "targets"), [("robot", [0, 4, 5, 15, 24, 48]), ("pirate", [1, 3, 7, 17, 19])]
)
def test_public_characters_stay_covered_and_keep_their_heads(name, targets):
    document, source = load(next(each for each in CHARACTERS if each.name == name))
    judge, result = Judge(document.frames[source]), follow_art(document, source, targets)
    for frame in map(result.frames.__getitem__, targets):
        assert not judge.faults(frame) and not frame.review
        assert judge.keeps_head_size(frame) and judge.growth(frame) < 1.6
        assert bounds(frame, "head")[1] < bounds(frame, "torso")[1] < bounds(frame, "legs")[1]
