"""World.move, as a platformer and a top-down game call it. Levels have y down, and their floor at 0."""

import math
import random

import pytest
import shapely
from shapely import affinity

from hitbox_editor.runtime import Body, Hitbox, HitboxError, World, from_dict

from .oracle import document

UP = (0, -1)
TILES = {
    "#": [(0, 0), (16, 0), (16, -16), (0, -16)],
    "/": [(0, 0), (16, 0), (16, -16)],
    "`": [(0, 0), (16, 0), (0, -16)],
    "a": [(0, 0), (16, 0), (16, -8)],
    "b": [(0, 0), (16, 0), (16, -16), (0, -8)],
    "S": [(10, 0), (16, 0), (16, -16)],
    "Z": [(0, 0), (6, 0), (0, -16)],
    "7": [(0, -16), (16, 0), (16, -16)],
    "|": [(7, 0), (7.5, 0), (7.5, -16), (7, -16)],
    "-": [(0, -13), (16, -13), (16, -16), (0, -16)],
}
WALKERS = {
    "box": [(-5, 0), (5, 0), (5, -14), (-5, -14)],
    "concave": [(-5, 0), (0, -4), (5, 0), (5, -12), (3, -14), (-3, -14), (-5, -12)],
    "ball": None,
}


def shape(area, kind="solid", y_axis="down", **properties):
    data = document({"hull": (area, [], kind)}) | {"y_axis": y_axis}
    data["frames"][0]["zones"][0]["properties"] = properties
    return from_dict(data)


HITBOXES = {key: shape(shapely.Polygon(ring), one_way=key == "-") for key, ring in TILES.items()}


def level(*rows, backend="python"):
    """The world, with the top of the last row at y = 0, and its solid area."""
    world, areas = World(backend), []
    for j, row in enumerate(reversed(rows)):
        for i, tile in enumerate(row):
            if tile in TILES:
                world.add(Body(HITBOXES[tile], 16 * i, 16 - 16 * j, static=True))
                if tile != "-":
                    areas.append(affinity.translate(shapely.Polygon(TILES[tile]), 16 * i, 16 - 16 * j))
    return world, shapely.union_all(areas)


def walker(x, y, name="box"):
    """A body whose position is at its feet, with its area as `data`."""
    if name == "ball":
        hitbox = from_dict(document({"hull": (None, [[0, -6, 6]], "solid")}) | {"y_axis": "down"})
        return Body(hitbox, x, y, data=shapely.Point(0, -6).buffer(6))
    return Body(Hitbox.polygon(WALKERS[name]), x, y, data=shapely.Polygon(WALKERS[name]))


def at(body):
    return pytest.approx((body.x, body.y), abs=1e-5)


def test_without_up_it_only_slides():
    world, _ = level("    #", "    #", "#####")
    body = walker(10, -10)
    moved = world.move(body, 20, 25)
    assert at(body) == (30, 0) and (moved.dx, moved.dy) == pytest.approx((20, 10))
    assert (moved.on_floor, moved.on_wall, moved.on_ceiling) == (False, True, False)
    moved = world.move(body, 1e6, 5)
    assert at(body) == (59, 0)
    assert [touch.normal for touch in moved.touches] == [(0, -1), (-1, 0)]


def test_it_reports_floor_wall_and_ceiling():
    world, _ = level("#####", "    #", "    #", "#####")
    body = walker(20, -5)
    assert world.move(body, 0, 1, up=UP)[2:] == (False, False, False, [])
    assert world.move(body, 0, 9, up=UP)[:5] == (0, 4, True, False, False)
    assert world.move(body, 0, 0, up=UP)[:5] == (0, 0, True, False, False)
    assert world.move(body, 50, 1, up=UP)[:5] == (39, 0, True, True, False)
    assert world.move(body, 3, -4, up=UP)[:5] == (0, -4, False, True, False)
    moved = world.move(body, -3, -40, up=UP)
    assert moved[:5] == (pytest.approx(-3), pytest.approx(-14), False, False, True)
    assert moved.touches[0].point[1] == pytest.approx(-32) and moved.touches[0].zone_b.name == "hull"


@pytest.mark.parametrize("name", WALKERS)
def test_it_stands_still_on_a_slope(name):
    world, _ = level("  /#", " /##", "####")
    body = walker(28, -60, name)
    assert world.move(body, 0, 100, up=UP).on_floor and body.x == 28
    rest = body.pose
    assert all(world.move(body, 0, 3, up=UP).on_floor for _ in range(100))
    assert body.pose == rest


@pytest.mark.parametrize("name", WALKERS)
@pytest.mark.parametrize(("speed", "snap"), [(0.7, None), (4, 4), (11, None), (-2, 4)])
def test_it_keeps_its_speed_and_the_ground_over_hills_and_seams(name, speed, snap):
    world, _ = level("    /#`            ", "   /###`  ab#`/`   ", "###################")
    body = walker(10 if speed > 0 else 294, 0, name)
    for _ in range(int(280 / abs(speed))):
        moved = world.move(body, speed, 0.3, up=UP, snap=snap)
        assert (moved.dx, moved.on_floor, moved.on_wall) == (pytest.approx(speed, abs=1e-5), True, False)
    assert body.y == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("foot", [[(-1, 0), (1, 0)], [(5, 0)], [(0, 0)], [(-5, 0)]])
@pytest.mark.parametrize("gravity", [0, 1])
def test_a_foot_that_stops_exactly_on_a_corner_walks_on(foot, gravity):
    world, _ = level("   /#`     ", "  /###` ab`", "###########")
    body = Body(Hitbox.polygon([*foot, (5, -12), (-5, -12)]), 10, 0)
    for dx in [1] * 150 + [-1] * 150:
        moved = world.move(body, dx, gravity, up=UP)
        assert (moved.dx, moved.on_floor, moved.on_wall) == (pytest.approx(dx, abs=1e-5), True, False)


def test_snap_is_for_a_body_that_starts_on_the_floor_and_is_not_rising():
    world, _ = level("#`  ", "####")
    for start, dy, snap, on_floor in (
        (-16, 0, 4, True),
        (-16, 0, 1, False),
        (-16, -1, 9, False),
        (-17, 0, 9, False),
    ):
        assert world.move(walker(21, start), 3, dy, up=UP, snap=snap).on_floor is on_floor


def test_a_steep_slope_is_a_wall_that_it_slides_down_and_cannot_climb():
    world, _ = level("  S#", "####")
    body = walker(20, 0)
    for dx in (30, 3, 3, 0, 3):
        moved = world.move(body, dx, 0.5, up=UP)
        assert at(body) == (37, 0) and moved.on_floor
    assert moved.on_wall
    assert world.move(body, 3, 0.5, up=UP, max_slope=70).dy == pytest.approx(-8)
    moved = world.move(body, 3, 2, up=UP)
    assert moved.dy > 1 and moved.dx < 0 and not moved.on_floor


def test_wedged_between_steep_slopes_it_can_jump():
    world, _ = level("#Z##", "####")
    body = walker(27, -30, "ball")
    for _ in range(20):
        moved = world.move(body, 0, 3, up=UP)
    assert moved.on_floor and moved.on_wall and body.y < -0.4


@pytest.mark.parametrize("dy", [1, 2, 16, -1, -2])
def test_the_seams_of_a_wall_are_no_ledges(dy):
    world, _ = level(*[" #"] * 12)
    body = walker(11, -160 if dy > 0 else -16)
    for _ in range(9 if dy == 16 else 60):
        assert world.move(body, 2, dy, up=UP)[:5] == (0, pytest.approx(dy), False, True, False)


def test_it_jumps_up_through_a_one_way_platform_and_drops_on_request():
    world, _ = level(" --- ", "     ", "#####")
    body = walker(32, 0)
    assert world.move(body, 0, -25, up=UP).touches == []
    assert world.move(body, 0, 100, up=UP).dy == pytest.approx(25)  # its feet never got above it
    world.move(body, 0, -40, up=UP)
    assert world.move(body, 0, 1000, up=UP).on_floor and at(body) == (32, -32)
    assert all(world.move(body, 1, 1, up=UP)[:4] == (1, 0, True, False) for _ in range(25))
    assert not world.move(body, 0, 1, up=UP, drop_through=True).on_floor
    assert world.move(body, 0, 100, up=UP).on_floor and at(body) == (57, 0)
    assert world.move(walker(0, -25), 80, 0, up=UP).dx == 80


@pytest.mark.parametrize("y_axis", ["up", "down"])
@pytest.mark.parametrize(("angle", "flip_y"), [(0, False), (90, False), (180, False), (0, True), (-30, True)])
def test_the_top_of_a_one_way_zone_rotates_with_its_body(y_axis, angle, flip_y):
    world = World()
    hitbox = shape(shapely.box(-50, -1, 50, 1), y_axis=y_axis, one_way=True)
    world.add(Body(hitbox, angle=angle, flip_y=flip_y))
    sign = 1 if (y_axis == "up") != flip_y else -1
    x, y = -math.sin(math.radians(angle)) * sign * 10, math.cos(math.radians(angle)) * sign * 10
    assert world.move(Body(Hitbox.circle(2), x, y), -2 * x, -2 * y).touches
    assert not world.move(Body(Hitbox.circle(2), -x, -y), 2 * x, 2 * y).touches


def test_with_its_head_in_one_platform_it_stands_on_another_of_the_same_zone():
    world = World()
    world.add(Body(shape(shapely.box(-20, 0, 20, 2) | shapely.box(-20, -12, 20, -10), one_way=True)))
    assert world.move(walker(0, -1), 0, 9, up=UP)[:3] == (0, 1, True)


def test_it_is_freed_from_a_wall_of_tiles_by_the_shortest_way():
    world, _ = level("##  ", "##  ", "##  ", "####")
    for x, y, free in ((30, -9, (37, -9)), (20, -3, (37, -3)), (50, 3, (50, 0)), (35, 2, (37, 0))):
        body = walker(x, y)
        moved = world.move(body, 0, 0)
        assert at(body) == free and (moved.dx, moved.dy) == pytest.approx(
            (free[0] - x, free[1] - y), abs=1e-5
        )


@pytest.mark.parametrize(("wall", "face"), [("#", 16), ("|", 7.5)])
def test_a_fighter_that_backs_into_a_wall_and_flips_stays_on_its_side(wall, face):
    world, _ = level(*[wall] * 4, "#####")
    body = Body(shape(shapely.box(-4, -40, 14, 0)), 50, 0)
    assert world.move(body, -100, 1, up=UP).on_wall and at(body) == (face + 4, 0)
    body.flip_x = True
    assert world.move(body, 2, 1, up=UP).on_floor and at(body) == (face + 16, 0)


def fighters(*positions):
    world, _ = level(*["#"] * 6, "##########")
    push = shape(shapely.box(-15, -12, 15, 0), "push")
    return world, *[world.add(Body(push, *position)) for position in positions]


def test_push_boxes_block_and_part_sideways_however_shallow_the_way_up_is():
    world, a, b = fighters((60, 0), (100, 0))
    moved = world.move(a, 100, 1, up=UP)
    assert at(a) == (70, 0) and moved.on_wall and b in [touch.body for touch in moved.touches]
    a.x = 97
    assert world.move(a, 5, 1, up=UP).on_floor and at(a) == (70, 0) and at(b) == (100, 0)
    a.pose = 104, -30, 0
    assert world.move(a, 0, 20, up=UP)[:3] == (pytest.approx(26), 20, False)
    a.pose = 104, -30, 0
    assert world.move(a, 0, 20, up=UP, sideways=())[:3] == (0, 18, True)


def test_fighters_part_in_a_corner():
    world, a, b = fighters((31, 0), (31, 0))
    for body in (a, b):
        world.move(body, 0, 1, up=UP)
    assert sorted((a.x, b.x)) == pytest.approx([31, 61])


def test_kinds_layers_and_ignore_choose_what_blocks():
    world = World()
    wall = world.add(Body(Hitbox.segment(20, -50, 20, 50, kind="sensor"), layer=2))
    assert world.move(walker(0, 0), 50, 0).dx == pytest.approx(15)
    for options in ({"other_kinds": "solid"}, {"kinds": "push"}, {"ignore": iter([wall])}):
        assert world.move(walker(0, 0), 50, 0, up=UP, **options).dx == 50
    assert world.move(Body(Hitbox.circle(1), mask=1), 50, 0).dx == 50


@pytest.mark.parametrize(
    "bad", [{"dx": math.nan}, {"up": (0, 0)}, {"up": 1}, {"max_slope": 90}, {"snap": -1}, {"kinds": 3}]
)
def test_a_bad_argument_moves_nothing(bad):
    world, _ = level("##")
    body = walker(8, 3)
    with pytest.raises(HitboxError):
        world.move(body, **{"dx": 1, "dy": 1, "up": UP, **bad})
    assert body.pose == (8, 3, 0)


@pytest.mark.parametrize("seed", range(12))
def test_random_walks_never_tunnel_end_in_a_wall_or_stick(seed, ticks=250):
    rng = random.Random(seed)
    rows = ["#" + "".join(rng.choices([" ", *TILES], [30, *[1] * len(TILES)], k=10)) + "#" for _ in range(7)]
    world, solid = level("#" * 12, "#" + " " * 10 + "#", *rows, "#" * 12)
    body = walker(rng.uniform(30, 160), -112.5, list(WALKERS)[seed % 3])
    core, centre = body.data.buffer(-1e-4), shapely.Point(0, -7)
    # Where the body's middle can get to, without passing through anything.
    room = shapely.box(-99, -999, 999, 99).difference(solid.buffer(2.5))
    room = next(each for each in shapely.get_parts(room) if each.contains(shapely.Point(body.x, body.y - 7)))
    up = UP if seed % 6 < 4 else None
    vx = vy = 0
    for _ in range(ticks):
        if rng.random() < 0.1:
            vx = rng.choice((0, 1, -1, 2.5, -2.5, 16, -16, 500, -500))
        vy = rng.choice((-7, -7, -300, 300)) if rng.random() < 0.06 else vy + 0.5
        moved = world.move(body, vx, vy, up=up, drop_through=rng.random() < 0.05)
        if moved.on_floor or moved.on_ceiling:
            vy = 0
        assert not solid.intersects(affinity.translate(core, body.x, body.y))
        assert room.contains(affinity.translate(centre, body.x, body.y))
        # Whichever way is plainly open, it can go.
        dx, dy = rng.choice(((0.1, 0), (-0.1, 0), (0, -0.1), (0.1, -0.1), (-0.1, -0.1)))
        if solid.distance(affinity.translate(body.data, body.x + dx, body.y + dy)) > 0.02:
            step = world.move(body, dx, dy, up=up, snap=0, drop_through=True)
            assert step.dx * dx + step.dy * dy > 0.005


@pytest.mark.parametrize("sign", [1, -1])
def test_a_plain_shape_takes_properties_and_its_top_from_up(sign):
    one_way = {"properties": {"one_way": True}}
    for hitbox in (
        Hitbox.box(40, 2, **one_way),
        Hitbox.circle(1, **one_way),
        Hitbox.segment(-20, sign, 20, sign, **one_way),
        Hitbox.polygon([(-20, sign), (20, sign), (0, 0)], **one_way),
    ):
        world, body = World(), Body(Hitbox.box(4, 4), 0, -10 * sign)
        world.add(Body(hitbox))
        assert world.move(body, 0, 20 * sign, up=(0, sign)).touches == []
        assert world.move(body, 0, -20 * sign, up=(0, sign)).on_floor and at(body) == (0, 3 * sign)
    with pytest.raises(HitboxError, match="properties must be a dict"):
        Hitbox.box(1, 1, properties="one_way")
