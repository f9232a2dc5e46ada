import math
import random
from itertools import pairwise

import pytest
from shapely import box

from hitbox_editor.runtime import Body, Hitbox, SweepStats, World, from_dict
from tests.runtime.oracle import document, random_body

BULLET, CRATE, FLOOR = Hitbox.circle(1), Hitbox.box(10, 10), Hitbox.box(1000, 10)
exact_methods = pytest.mark.parametrize("method", ["auto", "halve"])
any_rotation = pytest.mark.parametrize("turn", [0, 40])


@exact_methods
@any_rotation
def test_the_second_half_is_searched_when_the_first_only_passes_near(method, turn):
    walls = Body(from_dict(document({"near": box(10, 2, 40, 9), "across": box(80, -9, 81, 9)})))
    hit = Body(Hitbox.box(2, 2)).sweep(walls, 100, 0, turn, method=method)
    assert (hit.zone_b.name, hit.t) == ("across", pytest.approx(0.79, abs=0.005))


@exact_methods
@any_rotation
def test_the_first_of_two_walls_is_reported(method, turn):
    walls = Body(from_dict(document({"second": box(50, -9, 51, 9), "first": box(20, -9, 21, 9)})))
    assert Body(CRATE).sweep(walls, 100, 0, turn, method=method).zone_b.name == "first"


@exact_methods
@pytest.mark.parametrize("speed", [1e2, 1e6, 1e12])
@pytest.mark.parametrize("shot", [BULLET, Hitbox.segment(1, -1, 1, 1), Hitbox.segment(1, 0, 1, 0)])
def test_nothing_tunnels_through_a_wall_of_no_thickness(method, speed, shot):
    hit = Body(shot).sweep(Body(Hitbox.segment(0, -9, 0, 9), 51), speed, 0, method=method)
    assert hit.t * speed == pytest.approx(50, abs=1e-3) and hit.normal == pytest.approx((-1, 0))


def test_a_rotation_alone_can_hit():
    hit = Body(Hitbox.segment(0, 0, 20, 0)).sweep(Body(BULLET, 0, 10), 0, 0, 360)
    assert hit.t * 360 == pytest.approx(90 - math.degrees(math.asin(0.1)))


@exact_methods
def test_both_bodies_move(method):
    hit = Body(BULLET).sweep(Body(BULLET, 102), 100, 0, other_dx=-100, method=method)
    assert (hit.t, hit.point) == (pytest.approx(0.5), pytest.approx((51, 0)))
    assert Body(BULLET).sweep(Body(BULLET, 5), 100, 0, other_dx=100, method=method) is None


@pytest.mark.parametrize("method", ["auto", "halve", "step"])
@pytest.mark.parametrize("slope", [0, 30])
def test_starts_that_overlap_or_merely_touch(method, slope):
    c, s = math.cos(math.radians(slope)), math.sin(math.radians(slope))
    floor, crate = Body(FLOOR, angle=slope), Body(CRATE, -10 * s, 10 * c, slope)
    assert crate.sweep(floor, 50 * c, 50 * s, method=method) is None
    assert crate.sweep(floor, 0, 5, method=method) is None
    assert crate.sweep(floor, -50 * s, 50 * c, 20, method=method) is None
    assert crate.sweep(floor, 0, -50, method=method).t == (0.02 if method == "step" else 0)
    assert crate.sweep(floor, 0, 0, 90, method=method).t <= (0.1 if method == "step" else 0)
    crate.y -= 0.001
    assert crate.sweep(floor, 0, 50, method=method).t == 0


def test_a_ball_rolls_along_a_floor_in_few_tests():
    stats = SweepStats()
    ball = Body(from_dict(document({"tyre": (None, [[0, 0, 5]], "solid"), "hub": box(-1, -1, 1, 1)})), 0, 10)
    assert ball.sweep(Body(FLOOR), 300, 0, -720, stats=stats) is None and stats.tests < 40


@pytest.mark.parametrize("other_turn", [90, -90])
def test_two_touching_wheels_rotate_in_few_tests(other_turn):
    wheel = from_dict(document({"tyre": (None, [[0, 0, 20]], "solid"), "hub": box(-2, -2, 2, 2)}))
    stats = SweepStats()
    assert Body(wheel).sweep(Body(wheel, 40), 0, 0, 90, other_turn=other_turn, stats=stats) is None
    assert stats.tests < 10


def test_a_line_that_starts_in_a_seam_is_inside():
    halves = Body(from_dict(document({"left": box(-9, -9, 0, 9), "right": box(0, -9, 9, 9)})))
    assert Body(Hitbox.segment(0, -1, 0, 1)).sweep(halves, 0, 5).t == 0


def test_sweeping_and_sliding_never_ends_inside():
    """A game's loop: go to the touch, then use what is left along the surface."""
    rng = random.Random(0)
    touches = 0
    for case in range(25):
        world = World()
        for _ in range(6):
            world.add(random_body(rng, 30))
        body = random_body(rng, 20)
        body.x += 150
        for _ in range(6):
            dx, dy, turn = rng.uniform(-20, 20) - body.x, rng.uniform(-20, 20) - body.y, case % 2 * 30
            for _ in range(3):
                hit = world.sweep(body, dx, dy, turn)
                t = hit.t if hit else 1
                body.pose = body.x + dx * t, body.y + dy * t, body.angle + turn * t
                assert world.sweep(body, 0, 0) is None  # touching at most
                if hit is None:
                    break
                touches += 1
                into = dx * hit.normal[0] + dy * hit.normal[1]
                dx, dy, turn = (dx - into * hit.normal[0]) * (1 - t), (dy - into * hit.normal[1]) * (1 - t), 0
    assert touches > 100


def test_stats_show_the_search_on_a_hit_and_on_a_miss():
    wall, stats = Body(Hitbox.box(0.1, 20), 33), SweepStats()
    hit = Body(BULLET).sweep(wall, 100, 0, method="halve", stats=stats)
    assert hit.tests == stats.tests == len(stats.probes) > 10
    blocked = [probe for probe in stats.probes if not probe.clear]
    assert blocked[0] == (0, 1, 50, 0, 51, False) and all(a.radius > b.radius for a, b in pairwise(blocked))
    assert Body(BULLET).sweep(wall, 100, 0, method="step", stats=stats).t == 0.32 and stats.tests == 32
    assert Body(BULLET).sweep(wall, 100, 0, method="step", step=10, stats=stats) is None
    assert [probe.x for probe in stats.probes] == pytest.approx(list(range(10, 101, 10)))
    assert Body(BULLET).sweep(wall, 0, 100, stats=stats) is None and stats.tests == 1
