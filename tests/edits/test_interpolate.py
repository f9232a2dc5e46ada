from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import affinity

from hitbox_editor.art.frames import with_art_hash
from hitbox_editor.edits.frames import cleared
from hitbox_editor.edits.interpolate import interpolate
from hitbox_editor.geometry.mesh import is_upright_box, with_area, zone_shape
from hitbox_editor.geometry.repair import is_sound
from hitbox_editor.model import Document, Point, Zone, blank_frame
from hitbox_editor.runtime import HitboxError
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.inputs import SAMPLES

ARM = shapely.Polygon([(0, -2), (20, -3), (24, 0), (20, 5), (0, 2)])


def key(**shapes):
    frame = blank_frame("key", (64, 64))
    for name, shape in shapes.items():
        frame = with_area(frame, Zone(name), shape)
    return frame


def keys(first, last, between=1):
    frames = [first, *[blank_frame("", (64, 64))] * between, last]
    return Document(tuple(replace(frame, name=str(index)) for index, frame in enumerate(frames)))


def middle(first, last):
    return interpolate(keys(first, last), 0, 2).frames[1]


def rotated(shape, degrees):
    return affinity.rotate(shape, degrees, origin=(0, 0))


def gap(frame, name, shape):
    return zone_shape(frame, frame.zone(name)).hausdorff_distance(shape)


def rotated_copy(frame, degrees):
    vertices = {v: rotated(shapely.Point(at), degrees).coords[0] for v, at in frame.vertices.items()}
    return replace(frame, vertices=vertices)


@pytest.mark.parametrize("degrees", [90, -160])
@pytest.mark.parametrize("is_copy", [True, False])
def test_an_arm_swings_about_its_shoulder_with_its_muzzle(degrees, is_copy):
    first = key(arm=ARM).with_point(Point("gun", (24, 0), 170))
    last = rotated_copy(first, degrees) if is_copy else key(arm=rotated(ARM, degrees))
    last = last.with_point(Point("gun", rotated(shapely.Point(24, 0), degrees).coords[0], 170 + degrees))
    for step, frame in enumerate(interpolate(keys(first, last, 3), 4, 0).frames):
        angle, gun = degrees * step / 4, frame.point("gun")
        assert gap(frame, "arm", rotated(ARM, angle)) < 0.01
        assert shapely.Point(gun.position).distance(rotated(shapely.Point(24, 0), angle)) < 0.01
        assert (gun.angle - 170 - angle + 180) % 360 == pytest.approx(180, abs=0.01)


def test_a_rotated_copy_of_a_bar_goes_the_way_it_was_rotated_after_reopening(tmp_path):
    bar = shapely.box(-10, -2, 10, 2)
    save_document(keys(key(bar=bar), rotated_copy(key(bar=bar), 140)), tmp_path / "a.hitbox.json")
    frame = interpolate(open_document(tmp_path / "a.hitbox.json"), 0, 2).frames[1]
    assert gap(frame, "bar", rotated(bar, 70)) < 0.01


def test_a_rolling_part_goes_straight():
    wheel = affinity.translate(ARM, -12.8, -0.4)
    frame = middle(key(a=wheel), key(a=affinity.translate(rotated(wheel, -90), 100)))
    assert gap(frame, "a", affinity.translate(rotated(wheel, -45), 50)) < 0.01


def test_boxes_stay_boxes_and_circles_grow():
    first = with_area(key(), Zone("box", is_box=True), shapely.box(0, 0, 20, 4))
    last = with_area(key(), Zone("box", is_box=True), shapely.box(0, 0, 4, 20))
    first, last = (
        first.with_zone(Zone("c", circles=((0, 0, 2),))),
        last.with_zone(Zone("c", circles=((8, 2, 4), (9, 6, 2)))),
    )
    frame = middle(first, last)
    assert frame.zone("box").is_box and is_upright_box(frame, frame.zone("box"))
    assert gap(frame, "box", shapely.box(0, 0, 12, 12)) == 0
    assert frame.zone("c").circles == ((4, 1, 3), (4.5, 3, 2))


def test_a_seam_stays_closed():
    body = shapely.Polygon([(-9, -9), (0, -9), (0, -2), (0, 2), (0, 9), (-9, 9)])
    frame = middle(key(body=body, arm=ARM), key(body=body, arm=affinity.skew(ARM, ys=30, origin=(0, 0))))
    assert len(frame.zone("body").vertex_ids() & frame.zone("arm").vertex_ids()) == 2
    assert gap(frame, "body", body) < 0.3


def test_meshes_that_differ_blend_by_their_outlines():
    detailed = rotated(
        shapely.Polygon([(0, -2), (9, -2.45), *ARM.exterior.coords[1:4], (7, 3.05), (0, 2)]), 80
    )
    assert gap(middle(key(a=ARM), key(a=detailed)), "a", rotated(ARM, 40)) < 0.2
    ring = shapely.box(-9, -9, 9, 9) - shapely.box(-4, -4, 4, 4)
    assert (
        gap(middle(key(a=ring), key(a=ring.envelope)), "a", ring.envelope - shapely.box(-2, -2, 2, 2)) < 0.01
    )
    frame = middle(key(a=ring.envelope), key().with_zone(Zone("a", circles=((20, 0, 9),))))
    shape = zone_shape(frame, frame.zone("a"))
    assert shape.centroid.distance(shapely.Point(10, 0)) < 0.5
    assert 254 < shape.area < 324


@pytest.mark.parametrize("seed", range(40))
def test_any_two_shapes_give_sound_meshes(seed):
    random = np.random.default_rng(seed)

    def shape():
        return shapely.make_valid(shapely.Polygon(random.uniform(-20, 20, (random.integers(4, 9), 2))))

    for frame in interpolate(keys(key(a=shape(), b=shape()), key(a=shape(), b=shape()), 3), 0, 4).frames:
        assert all(zone.triangles and is_sound(frame.vertices, zone.triangles) for zone in frame.zones)
        assert not frame.loose_ids()


def test_the_fighters_other_zones_stay_and_the_art_is_recorded():
    truth = open_document(SAMPLES / "fighter.hitbox.json")
    assert interpolate(truth, 13, 16).frames[14].zone("fist") == truth.frames[14].zone("fist")
    frame = interpolate(truth.with_frame(5, cleared(truth.frames[5])), 4, 6, with_art_hash).frames[5]
    assert frame.art_hash == truth.frames[5].art_hash
    assert gap(frame, "far_leg", zone_shape(truth.frames[5], truth.frames[5].zone("far_leg"))) < 2.5


def test_what_cannot_be_interpolated_is_named():
    document = keys(key(a=ARM), key(b=ARM))
    for first, last, cause in [
        (0, 2, "no zone or point of the same name"),
        (0, 1, "no frame between"),
        (0, 3, "no frame 3"),
    ]:
        with pytest.raises(HitboxError, match=cause):
            interpolate(document, first, last)
