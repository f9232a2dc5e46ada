import math

import pymunk
import pytest
import shapely

from hitbox_editor.adapters.pymunk_adapter import make_shapes, one_way, pose_of, zone_of
from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.model import Document, Frame, Zone
from hitbox_editor.runtime import Body, Hitbox, HitboxError, load
from hitbox_editor.storage.hitbox_file import save_document
from tests.exporters.playing.walker import walker
from tests.inputs import SAMPLES

PROBES = {
    (-3, 20): {"keel"},
    (15, -2): {"keel"},
    (31, 3): {"ring"},
    (0, 30): {"lamp"},
    (7, 7): set(),
    (36, 3): set(),
}
"""With y up. The last two are in the keel's notch and in the ring's hole."""


@pytest.fixture
def boat(tmp_path):
    frame = Frame("boat", (64, 64), (10, 50), region=(0, 0, 50, 40), trim_offset=(4, 16))
    frame = with_area(
        frame, Zone("keel"), shapely.Polygon([(-5, -4), (30, -4), (30, 1), (0, 1), (0, 24), (-5, 24)])
    )
    frame = with_area(frame, Zone("ring"), shapely.box(30, -4, 43, 10) - shapely.box(33, -1, 40, 7))
    frame = frame.with_zone(Zone("lamp", "sensor", circles=((-1, 29, 4),)))
    save_document(Document((frame,)), tmp_path / "boat.hitbox.json")
    return tmp_path / "boat.hitbox.json"


def in_space(hitbox, angle=0, **options):
    space, body = pymunk.Space(), pymunk.Body()
    body.position, body.angle = (100, -40), math.radians(angle)
    space.add(body, *make_shapes(body, hitbox, **options))
    return space, body


def zones_at(space, point):
    return {zone_of(shape).name for shape in space.shapes if shape.point_query(point).distance <= 0}


def disagreements(space, runtime):
    points = [(x + 0.37, y + 0.41) for x in range(10, 190, 3) for y in range(-130, 50, 3)]
    return sum(zones_at(space, p) != {zone.name for zone in runtime.zones_at(*p)} for p in points)


@pytest.mark.parametrize("angle", [0, 90])
@pytest.mark.parametrize("y_axis", ["up", "down"])
def test_probes_find_each_zone_and_miss_the_notch_and_the_hole(boat, y_axis, angle):
    hitbox = load(boat, y_axis=y_axis)
    space, body = in_space(hitbox, angle)
    runtime = Body(hitbox, *pose_of(body))
    for (x, y), names in PROBES.items():
        y = y if y_axis == "up" else -y
        point = (100 + x, -40 + y) if angle == 0 else (100 - y, -40 + x)
        assert zones_at(space, point) == {zone.name for zone in runtime.zones_at(*point)} == names


@pytest.mark.parametrize("options", [{}, {"flip_x": True, "scale": 2}, {"flip_y": True}])
def test_pymunk_agrees_with_the_runtime_everywhere(boat, options):
    space, body = in_space(load(boat), 33, **options)
    assert disagreements(space, Body(load(boat), *pose_of(body), **options)) == 0


def test_the_proof_fails_on_a_flipped_axis(boat):
    space, body = in_space(load(boat, y_axis="down"), 90)
    assert disagreements(space, Body(load(boat), *pose_of(body))) > 20


def test_a_falling_ship_lands_on_its_engine():
    space, body = in_space(load(SAMPLES / "ship.hitbox.json"))
    space.gravity = (0, -200)
    space.add(pymunk.Segment(space.static_body, (0, -100), (200, -100), 1))
    touched = set()
    space.on_collision(begin=lambda arbiter, *_: touched.update(map(zone_of, arbiter.shapes)))
    for _ in range(400):
        space.step(1 / 200)
    assert {zone.name for zone in touched if zone} == {"engine"}
    assert body.position.y == pytest.approx(-99 + 23, abs=0.5)


def test_kinds_choose_the_shapes_and_sensors_weigh_nothing():
    fighter = load(SAMPLES / "fighter.hitbox.json")
    space, body = in_space(fighter, frame="punch_2", kinds=("push", "hit"), density=2)
    assert {zone_of(shape).name: shape.sensor for shape in space.shapes} == {"fist": True, "push": False}
    assert body.mass == pytest.approx(2 * 18 * 43)
    space, body = in_space(fighter, kinds="hurt")
    assert body.mass > 0


def test_plain_shapes_and_mistakes():
    assert [type(shape) for shape in make_shapes(pymunk.Body(), Hitbox.segment(0, 0, 5, 5))] == [
        pymunk.Segment
    ]
    for options in ({"frame": 3}, {"scale": 0}, {"density": -1}):
        with pytest.raises(HitboxError, match=next(iter(options))):
            make_shapes(pymunk.Body(), Hitbox.circle(2), **options)


@pytest.fixture
def walker_file(tmp_path):
    save_document(walker(), tmp_path / "walker.hitbox.json")
    return tmp_path / "walker.hitbox.json"


def test_a_zone_s_material_goes_to_its_shapes(walker_file):
    space, body = pymunk.Space(), pymunk.Body()
    feet, torso = make_shapes(body, load(walker_file), density=5)
    space.add(body, feet, torso)
    assert (feet.friction, feet.elasticity, torso.friction, torso.elasticity) == (0.9, 0.25, 0, 0)
    assert body.mass == pytest.approx(2 * 15 * 10)


@pytest.mark.parametrize(("y_axis", "up"), [("up", 1), ("down", -1)])
@pytest.mark.parametrize(("flip_y", "angle"), [(False, 0), (True, 0), (False, math.pi)])
def test_a_one_way_zone_blocks_only_from_its_top(walker_file, y_axis, up, flip_y, angle):
    space, platform, ball = pymunk.Space(), pymunk.Body(body_type=pymunk.Body.STATIC), pymunk.Body(1, 1)
    space.gravity, platform.angle = (0, -300 * up), angle
    space.on_collision(begin=one_way)
    space.add(platform, *make_shapes(platform, load(walker_file, y_axis=y_axis), frame=3, flip_y=flip_y))
    is_upright = not (flip_y or angle)
    ball.position, ball.velocity = ((0, -30 * up), (0, 180 * up)) if is_upright else ((0, 30 * up), (0, 0))
    space.add(ball, pymunk.Circle(ball, 5))
    for _ in range(120):
        space.step(1 / 60)
    height = ball.position.y * up
    assert height == pytest.approx(5, abs=0.5) if is_upright else height < -100
