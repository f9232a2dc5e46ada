"""Sweeping many bodies in one call gives what sweeping them one by one does."""

import math
import random

import numpy as np
import pytest

from hitbox_editor.runtime import Body, Hitbox, HitboxError, World, load
from tests.inputs import SAMPLES

from . import properties
from .oracle import random_body

SHOTS = [
    Hitbox.circle(2),
    Hitbox.box(6, 2),
    Hitbox.segment(-4, 0, 4, 0),
    Hitbox.segment(0, 0, 0, 0),
    Hitbox.polygon([(0, 0), (5, 1), (0, 3)]),
]


@pytest.fixture(params=["python", "numba"])
def world(request):
    if request.param == "numba":
        pytest.importorskip("numba")
    return World(request.param)


def check(world, bodies, moves, **filters):
    """Compare both ways of sweeping, and return the hits."""
    hits = world.sweep_many(bodies, moves, **filters)
    for hit, body, (dx, dy) in zip(hits, bodies, moves, strict=True):
        single = world.sweep(body, dx, dy, **filters)
        assert (hit is None) == (single is None), (body, dx, dy)
        if hit:
            assert (hit[1:3], hit[5:]) == (single[1:3], single[5:])
            assert abs(hit.t - single.t) * math.hypot(dx, dy) < 1e-8
            assert (*hit.point, *hit.normal) == pytest.approx(
                (*single.point, *single.normal), abs=1e-7, rel=0
            )
    return hits


def crowd(world, seed, count):
    """Random hulls, and as many shots of which some are in the world. Returns the shots and their moves."""
    rng = random.Random(seed)
    for _ in range(25):
        world.add(random_body(rng, 150, layer=rng.choice((1, 1, 2, 1 << 31)), enabled=rng.random() < 0.9))
    bodies, moves = [], []
    for _ in range(count):
        body = random_body(rng, 150, layer=4, mask=rng.choice((-1, ~4, 1)))
        if rng.random() < 0.8:
            body.hitbox, body.data = rng.choice(SHOTS), None
        bodies.append(world.add(body) if seed % 2 or rng.random() < 0.3 else body)
        draw, speed = rng.choice((rng.uniform, rng.randint)), rng.choice((0, 1, 1, 1, 1, 100))
        moves.append((draw(-60, 60) * speed, draw(-60, 60) * speed * (rng.random() < 0.7)))
    return bodies, moves


@pytest.mark.parametrize("seed", range(4))
def test_any_shapes_give_what_they_do_one_by_one(world, seed):
    bodies, moves = crowd(world, seed, 200)
    filters = (
        {"other_kinds": ("solid", "hurt"), "kinds": "solid", "ignore": world.bodies[:5]} if seed > 1 else {}
    )
    hits = check(world, bodies, moves, **filters)
    assert sum(hit is not None and hit.t > 0 for hit in hits) > 20
    for hit, body, move in zip(hits, bodies, moves, strict=True):
        if hit and body.data and hit.body.data:
            properties.check_sweep_hit(hit, body, *move, 0, hit.body)


@pytest.mark.parametrize("far", [0, 1e6])
def test_seams_corners_and_exact_touches_give_what_they_do_one_by_one(world, far):
    rng = random.Random(0)
    for column in range(-4, 5):
        world.add(Body(Hitbox.box(8, 8), far + 8 * column, rng.choice((0, 0, 8)), static=True))
    world.add(Body(Hitbox.segment(0, 0, 0, 30), far + 12, 4))
    bodies = [
        Body(rng.choice(SHOTS), far + rng.randrange(-30, 30, 2), rng.randrange(4, 24, 2)) for _ in range(500)
    ]
    assert (
        sum(
            map(
                bool, check(world, bodies, [(rng.randint(-4, 4) * 4, rng.randint(-4, 1) * 4) for _ in bodies])
            )
        )
        > 99
    )


@pytest.mark.parametrize("shot", SHOTS)
def test_the_compiled_back_end_settles_nearly_all_ordinary_shots(shot, monkeypatch):
    pytest.importorskip("numba")
    world, rng, one_by_one = World("numba"), random.Random(0), []
    world.add(Body(load(SAMPLES / "ship.hitbox.json"), angle=30))
    bodies = [Body(shot, rng.uniform(-60, 0), rng.uniform(-30, 30), rng.uniform(0, 360)) for _ in range(100)]
    monkeypatch.setattr(world, "sweep", lambda body, *_, **__: one_by_one.append(body))
    assert sum(map(bool, world.sweep_many(bodies, np.tile((200.0, 1.0), (100, 1))))) > 50
    assert len(one_by_one) < 5


def test_nothing_to_sweep_and_nothing_to_hit(world):
    assert world.sweep_many([], []) == []
    assert world.sweep_many((Body(SHOTS[0]) for _ in range(20)), np.ones((20, 2), int)) == [None] * 20


def test_bad_arguments_are_refused_and_leave_the_world_usable(world):
    world.add(Body(load(SAMPLES / "ship.hitbox.json", y_axis="up")))
    shots, moves = [world.add(Body(SHOTS[0], 99 * i)) for i in range(1, 21)], [(1, 2)] * 20
    upside_down = Body(load(SAMPLES / "ship.hitbox.json", y_axis="down"))
    for arguments in (
        (shots, moves[1:]),
        (shots, (1, 2)),
        (shots, [(1, 2, 3)] * 20),
        (shots, [*moves[1:], (math.nan, 0)]),
        (shots, [*moves[1:], (0, 1e300)]),
        ([*shots[1:], None], moves),
        ([*shots[1:], upside_down], moves),
        (shots[0], moves),
    ):
        with pytest.raises(HitboxError) as error:
            world.sweep_many(*arguments)
        assert (
            world.add(Body(Hitbox.circle(1), 0, 999)) and error.value and not world.raycast((0, 99), (9, 99))
        )
        world.collisions()
