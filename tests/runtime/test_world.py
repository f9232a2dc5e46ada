import copy
import gc
import math
import random
from array import array

import numpy as np
import pytest
import shapely

from hitbox_editor.runtime import Body, Hitbox, HitboxError, World, from_dict

from . import properties
from .oracle import check_set, document, everything, gap, hitboxes, placed, random_body, star

BALL, TILE = Hitbox.circle(5), Hitbox.box(16, 16)


@pytest.fixture(params=[(b, p) for b in ("python", "numba") for p in ("auto", "quadtree")], ids="-".join)
def world(request):
    if request.param[0] == "numba":
        pytest.importorskip("numba")
    return World(*request.param)


def populate(world, rng, count, spread, static=0.2):
    for _ in range(count):
        filters = {"layer": rng.choice((1, 1, 2, 1 << 31)), "mask": rng.choice((-1, -1, -1, 1, ~1))}
        world.add(random_body(rng, spread, static=rng.random() < static, **filters))


def pair_by_pair(world):
    return [
        hit
        for i, a in enumerate(world.bodies)
        for b in world.bodies[i + 1 :]
        if a.layer & b.mask and b.layer & a.mask and not (a.static and b.static)
        for hit in a.hits(b)
    ]


@pytest.mark.parametrize("static", [0.1, 0.85])
def test_collisions_agree_with_shapely(world, static):
    populate(world, random.Random(1), 250, 170, static)
    assert properties.check_collisions(world) > 50


def test_queries_agree_with_shapely(world):
    rng = random.Random(2)
    populate(world, rng, 25, 60)
    zones = {(body, name): parts for body in world.bodies for name, parts in placed(body).items()}

    def check(found, shape, radius=0):
        gaps = {key: gap(parts, [(shape, radius)]) for key, parts in zones.items()}
        check_set([(each.body, each.zone.name) for each in found], gaps)

    for _ in range(40):
        x, y, w, h = rng.randint(-70, 70), rng.randint(-70, 70), rng.randint(1, 25), rng.randint(1, 25)
        check(world.zones_at(x, y), shapely.Point(x, y))
        check(world.zones_in_circle(x, y, w), shapely.Point(x, y), w)
        check(world.zones_in_box(x + w, y, x, y + h), shapely.box(x, y, x + w, y + h))
        start, end = properties.random_ray(rng, 110)
        properties.check_ray_hit(world.raycast(start, end), start, end, everything(zones))


def test_sweeps_find_the_first_of_all_bodies(world):
    rng = random.Random(3)
    populate(world, rng, 15, 110)
    for case in range(25):
        body = random_body(rng, 150)
        move = -body.x * 2, rng.uniform(-99, 99), case % 2 * 50
        times = [hit.t for other in world.bodies if other.mask & 1 and (hit := body.sweep(other, *move))]
        hit = world.sweep(body, *move)
        assert (hit.t if hit else None) == (pytest.approx(min(times), abs=1e-7) if times else None)
        if hit:
            properties.check_sweep_hit(hit, body, *move, hit.body)


@pytest.mark.parametrize("static", [0.1, 0.9])
def test_any_run_of_changes_keeps_the_world_right(world, static):
    rng = random.Random(4)
    populate(world, rng, 40, 90, static)
    for _ in range(120):
        for _ in range(rng.choice((1, 1, 3, 20))):
            body, fresh = rng.choice(world.bodies), random_body(rng, 90)
            match rng.randrange(9):
                case 0:
                    pose = body.pose
                    world.remove(body)
                    assert body.pose == pose and body not in world
                    world.add(rng.choice((body, fresh)))
                case 1:
                    world.set_poses([fresh.pose if each is body else each.pose for each in world.bodies])
                case 2:
                    body.static = rng.random() < static
                case _:
                    name = rng.choice(
                        ("x", "y", "angle", "pose", "scale", "flip_x", "flip_y", "hitbox", "layer")
                    )
                    setattr(body, name, getattr(fresh, name))
        found = [(body, zone) for body in world.bodies for zone in body.zones_at(*fresh.pose[:2])]
        assert world.zones_at(*fresh.pose[:2]) == found
        assert world.collisions() == pair_by_pair(world)


@pytest.mark.parametrize(
    "pose",
    [
        lambda rng, i: (0, 0, 1),
        lambda rng, i: (0, 9 * i, 1),
        lambda rng, i: (9 * i, 0, 1),
        lambda rng, i: (i // 2 * 1e12 + i % 2, -(i // 2) * 1e9, 1),
        lambda rng, i: ((-1) ** (i // 2) * 2.0 ** (i // 2 * 17), 2.0 ** (i // 2 * 17), 1),
        lambda rng, i: (rng.choice((-1.7e308, 0, 1.7e308)), rng.choice((-1.7e308, 0, 1.7e308)), 1),
        lambda rng, i: (rng.uniform(-900, 900), rng.uniform(-900, 900), 10 ** rng.uniform(-6, 6)),
    ],
    ids=["one spot", "column", "row", "far apart", "ever further", "ends of the floats", "all sizes"],
)
def test_awkward_layouts(world, pose):
    rng = random.Random(5)
    for i in range(120):
        x, y, scale = pose(rng, i)
        world.add(Body(rng.choice((BALL, TILE, Hitbox.box(40, 1))), x, y, rng.uniform(0, 360), scale))
    assert len(world.collisions()) > 30
    assert world.collisions() == pair_by_pair(world)


def test_frames_of_many_zones_and_many_pieces(world):
    rng = random.Random(8)
    zones = {
        f"z{i}": star(rng, 12 * (i % 5) - 24, 12 * (i // 5) - 18, 9, 5 if i % 7 else 90) for i in range(19)
    }
    pool = [
        (from_dict(document(zones)), {name: [(area, 0)] for name, area in zones.items()}),
        *hitboxes()[:3],
    ]
    for _ in range(16):
        world.add(random_body(rng, 40, pool))
    assert properties.check_collisions(world) > 100


def test_kinds_pick_and_orient_hits(world):
    populate(world, random.Random(6), 60, 70)
    for kinds, others in (({"hit"}, {"hurt"}), ({"hit"}, None), ({"hit", "solid"}, {"hurt", "solid"})):
        expected = []
        for a, b, za, zb in world.collisions():
            if za.kind in kinds and (not others or zb.kind in others):
                expected.append((a, b, za, zb))
            elif zb.kind in kinds and (not others or za.kind in others):
                expected.append((b, a, zb, za))
        assert expected and world.collisions(kinds=kinds, other_kinds=others) == expected


def test_an_empty_world_and_an_empty_frame(world):
    world.set_poses([])
    world.set_poses(np.empty((0, 3)))
    world.restore(world.snapshot())
    assert (world.collisions(), world.zones_at(0, 0), world.raycast((0, 0), (1, 1))) == ([], [], None)
    ghost, ball = world.add(Body(from_dict(document({})))), world.add(Body(BALL))
    assert world.collisions() == world.hits(ball) == []
    assert world.sweep(ghost, 9, 0, 9) is ghost.contact(ball) is ghost.raycast((-1, 0), (1, 0)) is None


def test_hits_outlive_later_changes(world):
    a, b = world.add(Body(BALL)), world.add(Body(TILE, 3))
    hits = world.collisions()
    world.remove(a)
    for size in range(1, 1200):  # also more shapes than the compiled table keeps
        b.hitbox = Hitbox.circle(size)
        assert not world.collisions()
    assert list(hits) == [(a, b, BALL.frames[0].zones[0], TILE.frames[0].zones[0])]
    assert hits[-1] is hits[0] and hits[:1] == list(hits)
    world.add(a)
    assert world.collisions()[0].zone_a is b.hitbox.frames[0].zones[0]


def test_began_and_ended(world):
    halves = from_dict(document({"left": shapely.box(-20, -5, 0, 5), "right": shapely.box(0, -5, 20, 5)}))
    wall, ball = world.add(Body(halves)), world.add(Body(BALL, -40))

    def tick(x):
        ball.x = x
        return [[hit.zone_a.name for hit in hits] for mode in (0, 1) for hits in world.changes(per_zone=mode)]

    assert tick(-30) == [[], [], [], []]
    assert tick(-20) == [["left"], [], ["left"], []]
    assert tick(10) == [[], [], ["right"], ["left"]]
    world.remove(wall)
    assert tick(10) == [[], ["right"], [], ["right"]]


def test_ignore_and_mask(world):
    ship, near, far = (world.add(Body(TILE, x, layer=layer)) for x, layer in ((0, 1), (30, 2), (60, 1)))
    assert world.raycast((0, 0), (99, 0)).body is ship
    assert world.raycast((0, 0), (99, 0), ignore=ship).body is near
    assert world.raycast((0, 0), (99, 0), ignore=[ship, near]).body is far
    assert world.raycast((0, 0), (99, 0), ignore=ship, mask=1).body is far
    assert world.raycast((0, 0), (99, 0), kinds="hurt") is None
    assert world.sweep(ship, 99, 0).body is near
    assert world.sweep(ship, 99, 0, ignore=near).body is far
    assert [hit.b for hit in world.hits(Body(Hitbox.box(99, 1), 30, mask=1), ignore=far)] == [ship]
    assert [found.body for found in world.zones_in_box(-1e12, 0, 1e12, 0, mask=2)] == [near]


@pytest.mark.parametrize("shape", [BALL, Hitbox.box(10, 10), Hitbox.segment(0, -5, 0, 5)])
@pytest.mark.parametrize("method", ["auto", "halve"])
def test_a_body_slides_over_tiles_up_to_a_wall(world, shape, method):
    for column in range(10):
        world.add(Body(TILE, 16 * column, -8, static=True))
    wall = world.add(Body(Hitbox.segment(0, 0, 0, 40), 120))
    body = world.add(Body(shape, 3, 30))
    landing = world.sweep(body, 0, -100, method=method)
    assert landing.normal == pytest.approx((0, 1))
    body.y -= 100 * landing.t
    assert world.sweep(body, 100, 0, method=method) is None
    hit = world.sweep(body, 200, 0, method=method)
    assert (hit.body, hit.normal) == (wall, pytest.approx((-1, 0)))
    body.x += 200 * hit.t
    assert world.sweep(body, 5, 0, method=method).t == pytest.approx(0, abs=1e-7)
    assert world.sweep(body, -5, 0, method=method) is None


ROWS = [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        np.array(ROWS),
        np.array(ROWS, "f4"),
        np.array(ROWS, ">f8"),
        np.asfortranarray(ROWS, float),
        array("d", [1, 2, 3, 4, 5, 6]),
        list(np.array(ROWS)),
    ],
)
def test_poses_come_in_any_usual_form(world, rows):
    bodies = world.add(Body(BALL)), world.add(Body(BALL))
    world.set_poses(rows)
    assert [body.pose for body in bodies] == [(1, 2, 3), (4, 5, 6)]


@pytest.mark.parametrize(
    "rows",
    [
        [(1, 2, 3), (4, math.nan, 6)],
        np.array([(1, 2, 3), (4, 5, -math.inf)]),
        [(1, 2, 3)],
        [(1, 2), (3, 4, 5, 6)],
        [(1, 2, 3), (4, 5, "6")],
        np.zeros((3, 2)),
        np.zeros((2, 3), complex),
        None,
    ],
)
def test_bad_poses_leave_the_world_as_it_was(world, rows):
    world.add(Body(BALL))
    world.add(Body(BALL, 7))
    before = world.snapshot()
    with pytest.raises(HitboxError) as error:
        world.set_poses(rows)
    assert world.snapshot() == before and len(world.collisions()) == 1
    assert world.add(Body(BALL)) and error.value  # a kept traceback must not pin the world's arrays


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[
            (name, value)
            for name in ("x", "y", "angle", "scale")
            for value in (math.nan, math.inf, None, "1")
        ],
        *[("scale", 0), ("scale", -1), ("frame", 1), ("frame", -1), ("frame", "run"), ("frame", 0.5)],
        *[
            ("pose", (1, 2, math.nan)),
            ("pose", (1, 2)),
            ("layer", 1 << 32),
            ("mask", "all"),
            ("hitbox", None),
        ],
    ],
)
def test_a_bad_value_changes_nothing(name, value):
    world = World()
    body = world.add(Body(BALL, 7, 8, 9))
    before = world.snapshot()
    with pytest.raises(HitboxError):
        setattr(body, name, value)
    assert world.snapshot() is before and body.pose == (7, 8, 9)
    if name != "pose":
        with pytest.raises(HitboxError):
            Body(**{"hitbox": BALL, name: value})


def test_membership_and_mixed_axes():
    up, down = (from_dict(document({"z": shapely.box(0, 0, 1, 1)}), y_axis=axis) for axis in ("up", "down"))
    world = World()
    body, ball = world.add(Body(up)), world.add(Body(BALL))
    for call in (
        lambda: world.add(Body(down)),
        lambda: setattr(ball, "hitbox", down),
        lambda: world.sweep(Body(down), 1, 0),
        lambda: body.overlaps(Body(down, 99)),
        lambda: body.sweep(Body(down), 1, 0),
    ):
        with pytest.raises(HitboxError, match="y up"):
            call()
    for call in (lambda: world.add(body), lambda: World().add(body), lambda: world.remove(copy.copy(body))):
        with pytest.raises(HitboxError, match="world"):
            call()
    assert world.bodies == (body, ball)
    world.clear()
    assert World().add(body) and world.add(Body(down))


def test_removed_bodies_are_let_go(world):
    world.add(Body(TILE))
    for _ in range(300):
        world.remove(world.add(Body(BALL, data="gone")))
        world.zones_at(0, 0)
    gc.collect()
    assert sum(type(each) is Body and each.data == "gone" for each in gc.get_objects()) < 20


def test_snapshots(world):
    data = document({"z": shapely.box(0, 0, 9, 4)})
    data["frames"].append({**document({"z": shapely.box(0, 0, 30, 30)})["frames"][0], "name": "big"})
    bodies = [world.add(Body(from_dict(data), i * 7.1, 0.1, i / 3)) for i in range(10)]
    plain = world.snapshot()
    assert world.snapshot() is plain
    assert (len(plain), len(world.snapshot(single=True))) == (9 + 240, 9 + 120)
    hits = world.collisions()
    bodies[1].frame, bodies[2].flip_y, bodies[3].scale, bodies[4].x = "big", True, 2.5, 1e3
    styled, other_hits = world.snapshot(), world.collisions()
    world.restore(plain)
    assert world.collisions() == hits != other_hits and bodies[4].x == 4 * 7.1
    wrong_frame = styled[:249] + b"\x02" + styled[250:]
    not_finite = styled[:9] + b"\xff" * 8 + styled[17:]
    for bad in (b"", "text", styled[:-1], styled + b"x", World().snapshot(), wrong_frame, not_finite):
        with pytest.raises(HitboxError):
            world.restore(bad)
        assert world.snapshot() == plain
    world.restore(styled)
    assert (bodies[1].frame, bodies[2].flip_y, bodies[3].scale) == (1, True, 2.5)
    assert world.collisions() == other_hits
    world.restore(world.snapshot(single=True))
    assert bodies[3].x == pytest.approx(21.3)


def test_debug_views(world):
    populate(world, random.Random(7), 150, 200)
    stages = world.stages()
    assert stages.pairs == 150 * 149 // 2 and sorted(set(stages), reverse=True) == list(stages)
    assert stages.exact == len({(hit.a, hit.b) for hit in world.collisions()})
    root, *cells = (shapely.box(*cell) for cell in world.quadtree_cells())
    assert len(cells) > 8 and all(root.covers(cell) for cell in cells)
    assert all(root.covers(shapely.box(*body.bounds())) for body in world.bodies)
