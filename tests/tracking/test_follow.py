import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from hitbox_editor.art.frames import art_hash, frame_image
from hitbox_editor.edits.frames import cleared
from hitbox_editor.geometry.mesh import is_upright_box, to_hull, to_image, with_area, zone_shape
from hitbox_editor.geometry.repair import is_sound
from hitbox_editor.importers import import_path
from hitbox_editor.model import Document, Frame, Point, Zone, blank_frame
from hitbox_editor.runtime import HitboxError
from hitbox_editor.storage.hitbox_file import open_document, save_document
from hitbox_editor.tracking.follow import follow_art
from tests.inputs import SAMPLES, SHARED, needs_shared
from tests.tracking.puppet import Piece, animate, dance, moved, robot, worst_error
from tests.tracking.scenes import BLUE, SCENES, YELLOW, disc

STILL = (0, 0, 0)
NEAREST, BICUBIC = Image.Resampling.NEAREST, Image.Resampling.BICUBIC


def follow(document, source=0):
    return follow_art(document, source, range(len(document.frames)))


def flagged(document):
    return [index for index, frame in enumerate(document.frames) if frame.review]


def marked(document, edit):
    return document.with_frame(0, edit(document.frames[0]))


def with_shape(frame, zone, shape):
    return with_area(frame, zone, to_hull(frame, shape))


def bounds(frame, name):
    return to_image(frame, zone_shape(frame, frame.zone(name))).bounds


def overlap(one, other, name):
    a, b = (zone_shape(frame, frame.zone(name)) for frame in (one, other))
    return (a & b).area / (a | b).area


@pytest.mark.parametrize("textured", [True, False])
@pytest.mark.parametrize(("scale", "resample"), [(0.5, NEAREST), (1, NEAREST), (1, BICUBIC), (5, BICUBIC)])
def test_parts_that_move_and_turn_are_followed_within_a_pixel(tmp_path, scale, resample, textured):
    pieces, script = robot(scale, textured), dance(7, scale)
    if resample == NEAREST:  # Unfiltered art cannot show a move by part of a pixel.
        script = [[(round(dx), round(dy), turn) for dx, dy, turn in poses] for poses in script]
    result = follow(animate(tmp_path, pieces, script, (int(96 * scale),) * 2, resample))
    assert worst_error(result, pieces, script) < 1
    assert flagged(result) == []


@pytest.mark.parametrize("textured", [True, False])
def test_a_small_unfiltered_head_shows_its_slight_turn(tmp_path, textured):
    pieces = robot(0.5, textured)
    script = [[(round(dx), round(dy), turn) for dx, dy, turn in dance(28, 0.5)[i]] for i in (0, 11, 12, 27)]
    assert worst_error(follow(animate(tmp_path, pieces, script, (48, 48))), pieces, script) < 1


@pytest.mark.parametrize("name", SCENES)
def test_flat_shapes_are_followed_within_a_pixel(tmp_path, name):
    pieces, script, options = SCENES[name]
    result = follow(animate(tmp_path, pieces, script, **options))
    assert worst_error(result, pieces, script) < 1
    assert flagged(result) == []


def test_a_wheel_turns_by_its_one_spot(tmp_path):
    pieces = [disc("wheel", 48 + 48j, 20, BLUE), replace(disc("spot", 60 + 48j, 2.5, YELLOW), pivot=48 + 48j)]
    script = [[(i, 0, 20 * i)] * 2 for i in range(6)]
    wheel = shapely.Polygon(pieces[0].corners)
    document = marked(
        animate(tmp_path, pieces, script), lambda f: with_shape(cleared(f), Zone("wheel"), wheel)
    )
    assert worst_error(follow(document), pieces[:1], [poses[:1] for poses in script]) < 1


def test_parts_of_one_colour_are_told_apart_by_shape(tmp_path):
    pieces, script = [replace(p, colour=(20, 20, 20)) for p in robot(textured=False)], dance(7)
    assert worst_error(follow(animate(tmp_path, pieces, script, resample=BICUBIC)), pieces, script) < 1


def test_a_long_spin_does_not_drift(tmp_path):
    blade = [
        Piece("blade", [(20, 44), (76, 44), (76, 52), (20, 52)], (200, 200, 90), 48 + 48j, textured=False)
    ]
    script = [[(5 * math.sin(i), 0, 23 * i)] for i in range(60)]
    result = follow(animate(tmp_path, blade, script, resample=BICUBIC))
    assert worst_error(result, blade, script) < 0.5


def test_parts_that_fly_apart_are_each_found(tmp_path):
    pieces = robot()
    script = [[STILL] * 4, [(-22, 3, 80), (3, 9, -20), (-25, -4, 170), (10, -20, 45)]]
    assert worst_error(follow(animate(tmp_path, pieces, script)), pieces, script) < 1


def test_a_small_part_is_found_far_across_a_large_frame(tmp_path):
    pieces = [
        replace(robot()[2], name="spark"),
        Piece("wall", [(0, 250), (300, 250), (300, 300), (0, 300)], (9, 9, 9)),
    ]
    script = [[STILL, STILL], [(200, 150, 40), STILL]]
    assert worst_error(follow(animate(tmp_path, pieces, script, (300, 300))), pieces, script) < 1


def test_twins_keep_their_names(tmp_path):
    squares = [shapely.box(u, 40, u + 12, 52).exterior.coords[:4] for u in (20, 60)]
    twins = [
        Piece(name, corners, (250, 90, 0), textured=False)
        for name, corners in zip("ab", squares, strict=True)
    ]
    script = [[(2 * i, 5 * i, 0), (-2 * i, -5 * i, 0)] for i in range(7)]
    assert worst_error(follow(animate(tmp_path, twins, script)), twins, script) == 0


@pytest.mark.parametrize("zones", [["leg", "body", "head", "arm"], ["body"], []])
def test_a_muzzle_goes_with_its_pixels_whether_or_not_a_zone_holds_them(tmp_path, zones):
    pieces, script = robot(), dance(6)
    document = animate(tmp_path, pieces, script, resample=BICUBIC)
    first = document.frames[0]
    first = replace(
        first, zones=tuple(map(first.zone, zones)), points=(Point("gun", first.to_hull(80, 40.5), 10),)
    )
    first = replace(first, vertices={vertex: first.vertices[vertex] for vertex in first.used_ids()})
    for frame, poses in zip(follow(document.with_frame(0, first)).frames, script, strict=True):
        gun = frame.point("gun")
        assert abs(complex(*frame.to_image(*gun.position)) - moved(pieces[3], poses[3], 80 + 40.5j)) < 1
        assert gun.angle == pytest.approx(10 - poses[3][2], abs=3)


def test_shared_vertices_stay_shared_and_meshes_sound(tmp_path):
    pieces = [
        Piece("body", [(30, 30), (50, 30), (50, 40), (50, 46), (50, 66), (30, 66)], (60, 100, 210), 50 + 43j),
        Piece("arm", [(50, 40), (80, 39), (80, 47), (50, 46)], (220, 60, 60), 50 + 43j),
    ]
    script = [[(i, 0, 0), (i, 0, 14 * i)] for i in range(6)]
    result = follow(animate(tmp_path, pieces, script))
    for frame in result.frames:
        assert len(frame.zone("body").vertex_ids() & frame.zone("arm").vertex_ids()) == 2
        assert all(is_sound(frame.vertices, zone.triangles) for zone in frame.zones)
    tip = moved(pieces[1], script[-1][1], 80 + 39j)
    assert min(abs(complex(*frame.to_image(*at)) - tip) for at in frame.vertices.values()) < 1


def test_boxes_stay_upright_and_circles_round(tmp_path):
    def mark(frame):
        frame = with_shape(frame, Zone("arm", is_box=True), shapely.box(59, 36, 81, 45))
        frame = with_shape(frame, Zone("push", "push", is_box=True), shapely.box(36, 17, 58, 84))
        return frame.with_zone(Zone("head", circles=((*frame.to_hull(48, 25), 9),)))

    script = [[STILL] * 4, [(4, -2, 0), (4, -2, 0), (7, -9, 0), (6, -2, -90)]]
    frame = follow(marked(animate(tmp_path, robot(), script), mark)).frames[1]
    assert all(
        frame.zone(name).is_box and is_upright_box(frame, frame.zone(name)) for name in ("arm", "push")
    )
    assert bounds(frame, "arm") == pytest.approx((61, 16, 70, 38), abs=1.01)
    assert bounds(frame, "push") == (36, 17, 58, 84)
    assert frame.zone("head").circles == ((*frame.to_hull(55, 16), 9),)


def test_a_box_around_both_legs_closes_with_them(tmp_path):
    pieces = [
        Piece("left", [(44, 50), (48, 54), (26, 76), (22, 72)], (200, 60, 60), 46 + 52j),
        Piece("right", [(50, 50), (72, 72), (68, 76), (46, 54)], (60, 200, 60), 48 + 52j),
        Piece("body", [(38, 15), (56, 15), (56, 54), (38, 54)], (60, 100, 210)),
    ]
    document = animate(tmp_path, pieces, [[STILL] * 3, [(3, -2, -45), (3, -2, 45), (3, -2, 0)]])
    first = with_shape(cleared(document.frames[0]), Zone("body", is_box=True), shapely.box(38, 15, 56, 54))
    first = with_shape(first, Zone("legs", is_box=True), shapely.box(22, 54, 72, 76))
    frame = follow(document.with_frame(0, first)).frames[1]
    assert bounds(frame, "legs") == pytest.approx((46, 52, 54, 81), abs=1.01)
    assert not frame.review


def test_boxes_that_share_corners_stay_boxes(tmp_path):
    squares = (shapely.box(30, v, 50, v + 20).exterior.coords[:4] for v in (20, 40))
    pieces = [
        Piece(name, corners, name_colour)
        for name, corners, name_colour in zip("ab", squares, ["red", "blue"], strict=True)
    ]
    document = animate(tmp_path, pieces, [[STILL] * 2, [(2, -2, 0), (4, 0, 0)]])
    document = marked(document, lambda f: replace(f, zones=tuple(replace(z, is_box=True) for z in f.zones)))
    frame = follow(document).frames[1]
    assert (bounds(frame, "a"), bounds(frame, "b")) == ((33, 18, 53, 39), (33, 39, 53, 60))


def test_a_ball_does_not_spin_and_marks_off_the_art_go_with_it(tmp_path):
    frames = []
    for index in range(5):
        image = Image.new("RGBA", (64, 64))
        ImageDraw.Draw(image).ellipse((5 + 6 * index, 20, 30 + 6 * index, 45), "teal")
        image.save(tmp_path / f"{index}.png")
        frames.append(blank_frame(str(index), image.size, tmp_path / f"{index}.png"))
    frames[0] = with_shape(frames[0], Zone("core"), shapely.box(16, 30, 20, 34))
    frames[0] = with_shape(frames[0], Zone("aura", "hit"), shapely.box(10, 2, 20, 8))
    frames[0] = replace(frames[0], vertices={**frames[0].vertices, 99: (0.125, 0)})
    last = follow(Document(tuple(frames))).frames[-1]
    assert last.vertices == {vertex: (x + 24, y) for vertex, (x, y) in frames[0].vertices.items()}


def test_origins_sizes_and_trimming_may_differ(tmp_path):
    document = animate(tmp_path, robot(), [[STILL] * 4])
    Image.open(tmp_path / "0.png").crop((36, 17, 80, 84)).transpose(Image.Transpose.ROTATE_270).save(
        tmp_path / "t.png"
    )
    packed = Frame("packed", (300, 200), (7.5, 190), tmp_path / "t.png", (0, 0, 67, 44), True, (236, 117))
    first, second = follow(replace(document, frames=(*document.frames, packed))).frames
    assert second.origin == packed.origin
    for vertex, at in first.vertices.items():
        assert np.subtract(second.to_image(*second.vertices[vertex]), first.to_image(*at)).tolist() == [
            200,
            100,
        ]


def test_a_missing_part_or_a_blank_frame_is_flagged_and_a_good_match_is_cleared(tmp_path):
    pieces = robot()
    script = [[STILL] * 4, [STILL, STILL, STILL, None], [None] * 4, dance(3)[2]]
    document = animate(tmp_path, pieces, script)
    document = document.with_frame(3, replace(document.frames[3], review=True, editor={"note": 1}))
    result = follow(document)
    assert [frame.review for frame in result.frames[1:3]] == [("arm",), tuple(p.name for p in pieces)]
    assert result.frames[3].editor == {"note": 1} and not result.frames[3].review
    assert worst_error(Document(result.frames[::3]), pieces, script[::3]) < 1
    assert all(frame.art_hash == art_hash(frame_image(frame)) for frame in result.frames)


def test_only_what_is_replaced_gains_or_loses_a_flag(tmp_path):
    document = animate(tmp_path, robot(), [[STILL] * 4, [STILL, STILL, STILL, None]])
    own = with_shape(document.frames[1], Zone("fist", "hit"), shapely.box(1, 1, 5, 5))
    own = with_shape(own, Zone("arm", locked=True), shapely.box(8, 8, 9, 9))
    own = replace(with_shape(own, Zone("head"), shapely.box(20, 1, 25, 5)), review=("fist", "head"))
    assert follow(document.with_frame(1, own)).frames[1].review == ("fist",)


def test_a_box_whose_art_has_gone_is_flagged(tmp_path):
    document = animate(tmp_path, robot(), [[STILL] * 4, [None, STILL, STILL, STILL]], margin=1)
    document = marked(document, lambda f: replace(f, zones=tuple(replace(z, is_box=True) for z in f.zones)))
    assert follow(document).frames[1].review == ("leg",)


def test_a_frames_other_work_stays(tmp_path):
    document = animate(tmp_path, robot(), dance(3))
    own = with_shape(document.frames[1], Zone("fist", "hit"), shapely.box(1, 1, 5, 5))
    own = with_shape(own, Zone("head", locked=True), shapely.box(8, 8, 9, 9))
    own = with_shape(own, Zone("arm"), shapely.box(20, 1, 25, 5))
    result = follow_art(document.with_frame(1, own), 0, [1])
    frame = result.frames[1]
    assert (bounds(frame, "fist"), bounds(frame, "head")) == ((1, 1, 5, 5), (8, 8, 9, 9))
    assert bounds(frame, "arm")[0] > 50
    assert not frame.loose_ids()
    assert result.frames[2] is document.frames[2]


def test_progress_is_told_and_can_cancel(tmp_path):
    document, calls = animate(tmp_path, robot(), dance(3)), []
    follow_art(document, 0, [0, 2, 1, 1], lambda *call: calls.append(call))
    assert calls == [(0, 2), (1, 2), (2, 2)]
    with pytest.raises(ZeroDivisionError):
        follow_art(document, 0, [1, 2], lambda done, _: 1 / (1 - done))


def test_what_cannot_be_followed_is_named(tmp_path):
    document = animate(tmp_path, robot(), dance(3))
    with pytest.raises(HitboxError, match="“1” has no zones or points"):
        follow(document, 1)
    with pytest.raises(HitboxError, match="no frame -1"):
        follow_art(document, 0, [-1])
    (tmp_path / "2.png").unlink()
    with pytest.raises(HitboxError, match=r"2\.png: no such file"):
        follow(document)
    Image.new("RGBA", (96, 96)).save(tmp_path / "0.png")
    with pytest.raises(HitboxError, match="fully transparent"):
        follow(document)


@pytest.mark.parametrize("seed", range(12))
def test_any_marks_on_any_pixels_give_a_sound_file(tmp_path, seed):
    random, frames = np.random.default_rng(seed), []
    for index in range(3):
        size = random.choice([1, 2, 9, 40], 2).tolist()
        pixels = random.integers(0, 256, (size[1], size[0], 4), np.uint8)
        pixels[0, 0, 3] = 255
        Image.fromarray(pixels // random.choice([1, 100]).astype(np.uint8)).save(tmp_path / f"{index}.png")
        frames.append(blank_frame(str(index), tuple(size), tmp_path / f"{index}.png"))
    for name in "abc":
        shape = shapely.LineString(random.integers(-9, 40, (3, 2))).buffer(
            3, cap_style="flat", join_style="mitre"
        )
        frames[0] = with_shape(frames[0], Zone(name), shape)
    frames[0] = frames[0].with_zone(Zone("empty")).with_point(Point("far", (500, 0)))
    result = follow(Document(tuple(frames)))
    save_document(result, tmp_path / "a.hitbox.json")
    for frame in result.frames:
        assert [zone.name for zone in frame.zones if zone.triangles] == ["a", "b", "c"]
        assert all(is_sound(frame.vertices, zone.triangles) for zone in frame.zones)


def test_the_fighters_limbs_are_followed_and_what_goes_wrong_is_flagged():
    truth = open_document(SAMPLES / "fighter.hitbox.json")
    document = replace(truth, frames=(truth.frames[0], *map(cleared, truth.frames[1:])))
    targets = [1, 2, 3, *range(4, 12), 14, 19]
    result = follow_art(document, 0, targets)
    names = [zone.name for zone in truth.frames[0].zones if zone.kind == "hurt"]
    fits = {i: [overlap(result.frames[i], truth.frames[i], name) for name in names] for i in targets}
    assert np.mean([fits[index] for index in range(4, 12)]) > 0.85
    assert {index for index in targets if min(fits[index]) < 0.7} <= set(flagged(result))
    assert not any("head" in frame.flagged_names() for frame in result.frames)
    assert not {1, 2, 3} & set(flagged(result))


def walker(**shapes):
    """A public walk cycle, followed from a circle on its head and these boxes and outlines."""
    document = import_path(SHARED / "sheets" / "xml-sparrow-trimmed" / "atlas.xml").document
    first = document.frames[0]
    first = first.with_zone(Zone("head", circles=((*first.to_hull(40.5, 27.5), 19.5),)))
    for name, shape in shapes.items():
        first = with_shape(first, Zone(name, is_box=shape.equals(shape.envelope)), shape)
    return follow(document.with_frame(0, first))


@needs_shared
def test_a_public_walk_cycle_keeps_its_head_and_its_boxes_unflagged():
    result = walker(body=shapely.box(28, 47, 54, 104), legs=shapely.box(2, 104, 77, 150))
    assert flagged(result) == []
    for frame in result.frames:
        _, top, _, bottom = frame_image(frame).getbbox()
        assert bounds(frame, "head")[1] == pytest.approx(top + 1, abs=1.5)
        assert bounds(frame, "legs")[3] == pytest.approx(bottom, abs=3)


@needs_shared
@pytest.mark.parametrize("top", [50, 55, 60])
def test_a_rough_torso_stays_under_its_head(top):
    torso = shapely.Polygon([(33, top), (47, top), (55, 80), (48, 104), (27, 104), (31, 80)])
    arm = shapely.Polygon([(52, 80), (58, 73), (58, 66), (61, 60), (68, 57), (76, 71), (66, 76), (58, 86)])
    for frame in walker(torso=torso, arm=arm).frames:
        assert bounds(frame, "torso")[1] - bounds(frame, "head")[3] == pytest.approx(top - 47, abs=5)
        assert set(frame.flagged_names()) <= {"arm"}
