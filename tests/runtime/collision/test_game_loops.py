"""The loops that games write, run for many ticks, where small errors would add up."""

import math
import random

import pytest
import shapely
from shapely import affinity

from hitbox_editor.runtime import Body, Hitbox, World

SQUARE = [(0, 0), (16, 0), (16, 16), (0, 16)]
TILES = {
    "#": SQUARE,
    "/": [(0, 0), (16, 0), (16, 16)],
    "`": [(0, 0), (16, 0), (0, 16)],
    "a": [(0, 0), (16, 0), (16, 16 / 3)],
    "b": [(0, 0), (16, 0), (16, 32 / 3), (0, 16 / 3)],
    "c": [(0, 0), (16, 0), (16, 16), (0, 32 / 3)],
}
LEVEL = """\
#                    #
#                    #
#                    #
#    /#`             #
#   /###`  abc#`/`   #
######################"""
WIDTH = 16 * 20
WALKERS = {
    "box": [(-5, -7), (5, -7), (5, 7), (-5, 7)],
    "concave": [(-3, -7), (3, -7), (5, -5), (5, 7), (0, 3), (-5, 7), (-5, -5)],
    "ball": 6,
    "line": [(0, -7), (0, 7)],
    "point": [(0, 0), (0, 0)],
}
UNITS = pytest.mark.parametrize(("unit", "far"), [(1, 0), (0.01, 0), (1, 1e7)], ids=["px", "metres", "far"])


def level(unit=1, far=0):
    """The world, y up with the floor at 0, and its solid area in pixels less a hair."""
    world, areas = World("python"), []
    for j, row in enumerate(reversed(LEVEL.splitlines()), -1):
        for i, tile in enumerate(row, -1):
            if tile in TILES:
                hitbox = Hitbox.polygon([(x * unit, y * unit) for x, y in TILES[tile]])
                world.add(Body(hitbox, far + 16 * i * unit, far + 16 * j * unit, static=True))
                areas.append(affinity.translate(shapely.Polygon(TILES[tile]), 16 * i, 16 * j))
    return world, shapely.union_all(areas).buffer(-1e-4, join_style="mitre")


def walker(name, unit=1):
    shape = WALKERS[name]
    if name == "ball":
        return Hitbox.circle(shape * unit), shapely.Point(0, 0).buffer(shape)
    points = [(x * unit, y * unit) for x, y in shape]
    if len(points) == 2:
        return Hitbox.segment(*points[0], *points[1]), shapely.MultiPoint(shape).convex_hull
    return Hitbox.polygon(points), shapely.Polygon(shape)


def slide(world, body, dx, dy):
    for _ in range(4):
        touch = world.sweep(body, dx, dy)
        t = touch.t if touch else 1
        body.x, body.y = body.x + dx * t, body.y + dy * t
        if touch is None:
            return
        nx, ny = touch.normal
        into = dx * nx + dy * ny
        dx, dy = (dx - into * nx) * (1 - t), (dy - into * ny) * (1 - t)


def slide_then_drop(world, body, dx, dy):
    slide(world, body, dx, 0)
    touch = world.sweep(body, 0, 30 * dy)
    body.y += 30 * dy * (touch.t if touch else 1)


def push_out(world, body, dx, dy):
    body.x, body.y = body.x + dx, body.y + dy
    for _ in range(30):
        contacts = [body.contact(hit.b) for hit in world.hits(body)]
        if not contacts:
            return
        (nx, ny), depth, *_ = max(contacts, key=lambda contact: contact.depth)
        body.x, body.y = body.x + nx * depth, body.y + ny * depth


def walk(name, move, unit, far, ticks, seed=0):
    """Walk from wall to wall, never sinking or sticking. Returns how many walls were reached."""
    rng, (world, solid), (hitbox, outline) = random.Random(seed), level(unit, far), walker(name, unit)
    body = world.add(Body(hitbox, far + 20 * unit, far + 8 * unit))
    way, walls, half = 1, 0, outline.bounds[2]
    for _ in range(ticks):
        before = body.x
        move(world, body, way * rng.uniform(1, 4) * unit, -rng.uniform(0.2, 0.3) * unit)
        x, y = (body.x - far) / unit, (body.y - far) / unit
        assert not solid.intersects(affinity.translate(outline, x, y)), (x, y)
        if (body.x - before) * way < 1e-3 * unit:
            assert x == pytest.approx(WIDTH - half if way > 0 else half, abs=1e-4), y
            way, walls = -way, walls + 1
    return walls


@UNITS
@pytest.mark.parametrize("move", [slide, slide_then_drop])
@pytest.mark.parametrize("name", WALKERS)
def test_a_sweeping_walker_neither_sinks_nor_sticks(name, move, unit, far):
    assert walk(name, move, unit, far, 420) >= 2


@UNITS
@pytest.mark.parametrize("name", ["box", "concave", "ball"])
def test_a_walker_that_is_pushed_out_neither_sinks_nor_sticks(name, unit, far):
    assert walk(name, push_out, unit, far, 420) >= 2


@pytest.mark.parametrize("move", [slide, push_out])
@pytest.mark.parametrize("name", ["box", "concave", "ball"])
@pytest.mark.parametrize("place", [(16, 9), (256, 22)], ids=["on a seam", "in a valley"])
def test_a_body_at_rest_does_not_jitter(name, move, place):
    world, body = level()[0], Body(walker(name)[0], *place)
    poses = []
    for _ in range(150):
        move(world, body, 0, -0.4)
        poses.append(body.pose)
    assert max(math.dist(pose, poses[-1]) for pose in poses[100:]) < 1e-5


@pytest.mark.parametrize("method", ["auto", "halve", "step"])
@pytest.mark.parametrize("hitbox", [Hitbox.segment(0, 0, 0, 9), Hitbox.segment(0, 0, 0, 0)])
def test_a_line_or_point_at_the_mouth_of_a_seam_can_leave_but_not_enter(hitbox, method):
    world, body = level()[0], Body(hitbox, 16, 0)
    touch = world.sweep(body, 0, -50, method=method)
    assert (touch.t, touch.normal) == (0, (0, 1))
    assert world.sweep(body, 0, 5, method=method) is None
    assert world.sweep(body, 5, 0, method=method) is None
    body.y = -12
    assert world.sweep(body, 0, 0, method=method).t == 0


@pytest.mark.parametrize("method", ["auto", "halve"])
@pytest.mark.parametrize("length", [0, 3])
def test_a_line_or_point_that_slides_into_a_corner_is_stopped_and_can_go_back(length, method):
    world, body = World(), Body(Hitbox.segment(-length, 0, 0, 0))
    for x, y, w in ((-20, -5, 50), (30, -5, 50), (15, 5, 10)):
        world.add(Body(Hitbox.box(w, 10), x, y))
    touch = world.sweep(body, 20, 0, method=method)
    assert (touch.t, touch.normal) == (pytest.approx(0.5), (-1, 0))
    body.x = 20 * touch.t
    assert world.sweep(body, 20, 0, method=method).normal == (-1, 0)
    assert world.sweep(body, -20, 0, method=method) is None


def ricochet(hitbox, seed, bounces, unit=1, far=0):
    rng, world = random.Random(seed), World("python")
    corners = [(200 * math.cos(i * math.tau / 7), 150 * math.sin(i * math.tau / 7)) for i in range(7)]
    corners[3] = (-30, 20)
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        world.add(Body(Hitbox.segment(*[value * unit for value in (*a, *b)]), far, far, static=True))
    room = shapely.Polygon(corners).buffer(1e-4)
    bullet = Body(hitbox, far + 50 * unit, far, rng.uniform(0, 360), unit)
    dx, dy = rng.choice([*corners, (rng.uniform(-1, 1), rng.uniform(-1, 1))])
    dx -= 50
    dx, dy = (value * 1e6 * unit / math.hypot(dx, dy) for value in (dx, dy))
    travelled = 0
    for _ in range(bounces):
        touch = world.sweep(bullet, dx, dy)
        bullet.x, bullet.y = bullet.x + dx * touch.t, bullet.y + dy * touch.t
        assert room.contains(shapely.Point((bullet.x - far) / unit, (bullet.y - far) / unit))
        into = dx * touch.normal[0] + dy * touch.normal[1]
        dx, dy = dx - 2 * into * touch.normal[0], dy - 2 * into * touch.normal[1]
        travelled += touch.t * 1e6
    assert travelled > 20 * bounces


@UNITS
@pytest.mark.parametrize("name", WALKERS)
def test_a_bullet_at_a_million_pixels_a_tick_stays_within_walls_of_no_thickness(name, unit, far):
    for seed in range(8):
        ricochet(walker(name)[0], seed, 25, unit, far)


@pytest.mark.parametrize(
    "blade", [Hitbox.segment(10, 0, 60, 0), Hitbox.polygon([(10, 0), (10, -3), (60, 0)])]
)
@pytest.mark.parametrize("post", [Hitbox.segment(0, 0, 30, 30), Hitbox.polygon([(0, 0), (30, 30), (29, 30)])])
def test_a_sword_stops_on_a_post_and_can_swing_back(blade, post):
    sword, target = Body(blade, angle=-50), Body(post, 40, 25)
    for _ in range(20):
        touch = sword.sweep(target, 0, 0, 170)
        sword.angle += 170 * touch.t
        assert sword.angle == pytest.approx(math.degrees(math.atan2(25, 40)), abs=1e-5)
        assert touch.point == pytest.approx((40, 25), abs=1e-4)
        assert sword.sweep(target, 0, 0, 20).t < 1e-6
        assert sword.sweep(target, 0, 0, -77) is None
        sword.angle -= 77
