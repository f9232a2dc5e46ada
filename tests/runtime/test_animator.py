"""The Animator: frames, events, and one strike per target and swing."""

import copy
import pickle
import random

import pytest
import shapely

from hitbox_editor.runtime import Animator, Body, Hit, HitboxError, World, from_dict

from .oracle import UNSURE, document, gap, placed, random_body

TICK = 1000 / 60


def frame(name, **zones):
    """A frame with a torso, a head and more zones, each given as (x0, y0, x1, y1, kind, properties)."""
    zones = {"torso": (-5, 0, 5, 20, "hurt", {}), "head": (-4, 20, 4, 28, "hurt", {"priority": 1}), **zones}
    data = document({key: (shapely.box(*zone[:4]), [], zone[4]) for key, zone in zones.items()}, name=name)
    for row in data["frames"][0]["zones"]:
        row["properties"] = zones[row["name"]][5]
    return data["frames"][0]


def fighter_data():
    def animation(name, frames, durations, loop, *events):
        events = [{"step": step, "name": event, "properties": {"n": step}} for step, event in events]
        return {"name": name, "frames": frames, "durations_ms": durations, "loop": loop, "events": events}

    frames = [
        frame("idle"),
        frame("jab", fist=(10, 16, 22, 22, "hit", {})),
        frame("hook", fist=(10, 10, 22, 14, "hit", {"hit_group": 2})),
        frame("slash", hilt=(5, 5, 20, 8, "hit", {}), tip=(20, 5, 30, 8, "hit", {"priority": 5})),
    ]
    animations = [
        animation("idle", [0], [100], True),
        animation(
            "punch", [0, 1, 1, 0], [50, TICK, TICK, 50], False, (3, "done"), (0, "shout"), (1, "whoosh")
        ),
        animation("combo", [0, 1, 2, 1], [50, 50, 0, 50], False),
        animation("spin", [0, 1], [50, 50], True, (0, "left"), (1, "right")),
        animation("slash", [3], [50], False),
        animation("instant", [0, 1], [0, 0], True, (1, "now")),
    ]
    return {"format": "hitbox", "version": 1, "frames": frames, "animations": animations}


FIGHTER = from_dict(fighter_data())


def duel(animation, distance=20):
    world = World()
    a, b = world.add(Body(FIGHTER)), world.add(Body(FIGHTER, distance, flip_x=True))
    animator = Animator(a)
    animator.play(animation)
    return world, animator, b


def names(events):
    return [event.name for event in events]


def test_it_plays_at_real_durations_and_knows_when_it_has_finished():
    _, animator, _ = duel("punch")
    shown = []
    while not animator.finished:
        shown.append(animator.body.frame)
        animator.advance(TICK)
    assert shown == [0, 0, 0, 1, 1, 0, 0, 0]
    animator.play("punch")
    assert animator.finished and animator.advance(1000) == [] and animator.step == 3
    animator.play("punch", restart=True)
    assert (animator.finished, animator.step, animator.animation) == (False, 0, "punch")


def test_speed_scales_time_and_frames_agree_with_frame_at():
    _, animator, _ = duel("spin")
    rng, ms = random.Random(0), 0
    for _ in range(300):
        animator.speed, step = rng.choice((0, 0.5, 1, 2)), rng.randint(0, 130)
        animator.advance(step)
        ms += step * animator.speed
        assert animator.body.frame == FIGHTER.frame_at("spin", ms) and not animator.finished


@pytest.mark.parametrize("step", [1, 7, 35, 420])
def test_every_event_comes_once_and_in_order_however_long_the_step(step):
    for animation, expected in (
        ("punch", ["shout", "whoosh", "done"]),
        ("spin", ["left", "right"] * 4 + ["left"]),
    ):
        _, animator, _ = duel(animation)
        assert [name for _ in range(420 // step) for name in names(animator.advance(step))] == expected


def test_a_loop_that_takes_no_time_plays_once():
    _, animator, _ = duel("instant")
    assert animator.advance(5) == [("now", 1, {"n": 1})] and animator.finished and animator.advance(5) == []


@pytest.mark.parametrize("step", [1, TICK, 70, 210, 420])
@pytest.mark.parametrize(("animation", "count"), [("punch", 1), ("combo", 2), ("spin", 4), ("idle", 0)])
def test_each_target_is_struck_once_per_swing_and_hit_group(step, animation, count):
    world, animator, b = duel(animation)
    c = world.add(Body(FIGHTER, 24))
    targets = []
    for _ in range(round(420 / step)):
        animator.advance(step)
        targets += [hit.b for hit in animator.strikes(world)]
        assert animator.strikes(world) == []
    assert targets == [b, c] * count


def test_a_strike_is_a_hit_with_the_zones_of_highest_priority_and_a_point():
    world, animator, b = duel("punch")
    animator.advance(500)
    (hit,) = animator.strikes(world)
    assert isinstance(hit, Hit) and (hit.a, hit.b, hit.frame, animator.body.frame) == (animator.body, b, 1, 0)
    assert (hit.zone_a.name, hit.zone_b.name) == ("fist", "head")
    assert hit.point == pytest.approx((19, 21), abs=1e-5)
    assert pickle.loads(pickle.dumps(hit)).point == hit.point
    animator.play("slash")
    assert [hit.zone_a.name for hit in animator.strikes(world)] == ["tip"]


def test_a_hit_zone_is_active_for_exactly_its_ticks():
    for arrival in range(1, 8):
        world, animator, b = duel("punch", 100)
        for _ in range(arrival):
            assert animator.strikes(world) == []
            animator.advance(TICK)
        b.x = 20
        assert bool(animator.strikes(world)) is (arrival in (3, 4))


def test_both_fighters_hit_on_one_tick_even_if_the_first_hit_changes_the_animation():
    world, left, b = duel("punch")
    right = Animator(b)
    right.play("punch")
    for animator in (left, right):
        animator.advance(60)
    assert [hit.b for hit in left.strikes(world)] == [b]
    right.play("idle")
    assert [hit.b for hit in right.strikes(world)] == [left.body]


def test_a_replay_from_a_snapshot_gives_the_same_ticks():
    def run(world, animator):
        return [
            (names(animator.advance(30)), [world.bodies.index(hit.b) for hit in animator.strikes(world)])
            for _ in range(8)
        ]

    world, animator, _ = duel("spin")
    animator.advance(55)
    assert animator.strikes(world)
    saved, copied = (world.snapshot(), animator.snapshot(world)), copy.deepcopy((world, animator))
    first = run(world, animator)
    assert first[0] == ([], []) and sum(len(targets) for _, targets in first) == 2
    assert run(*copied) == first
    for other_world, other in ((world, animator), duel("idle", 90)[:2]):
        other_world.restore(saved[0])
        other.restore(saved[1], other_world)
        assert run(other_world, other) == first


def test_the_point_lies_in_both_zones():
    rng, struck = random.Random(3), 0
    for _ in range(250):
        world, a = World(), random_body(rng, 10)
        b = world.add(random_body(rng, 10))
        a.hitbox = copy.copy(a.hitbox)
        a.hitbox.animations = FIGHTER.animations
        animator = Animator(a)
        animator.play("idle")
        for hit in animator.strikes(world, kinds=None, other_kinds=None):
            struck += 1
            for body, zone in ((a, hit.zone_a), (b, hit.zone_b)):
                assert gap(placed(body)[zone.name], [(shapely.Point(hit.point), 0)]) < 100 * UNSURE
    assert struck > 100


def test_bad_calls_are_refused_and_change_nothing():
    world, animator, _ = duel("spin")
    before = animator.snapshot(world)
    for call in (
        lambda: animator.play("pnuch"),
        lambda: animator.advance(-1),
        lambda: animator.advance(float("nan")),
        lambda: animator.advance(1e15),
        lambda: animator.strikes(None),
        lambda: animator.restore(b"[]", world),
        lambda: animator.restore(before.replace(b"spin", b"gone"), world),
        lambda: setattr(animator, "speed", -1),
    ):
        with pytest.raises(HitboxError):
            call()
    assert animator.snapshot(world) == before


@pytest.mark.parametrize(
    "own", [{"3": "step"}, ["step"], "none", [{"step": 9, "name": "late"}], [{"step": 0}]]
)
def test_a_file_with_its_own_field_named_events_still_loads(own):
    data = fighter_data()
    data["animations"][0]["events"] = own
    name, *_, properties = animation = from_dict(data).animations["idle"]
    assert (name, properties, animation.events, animation.duration_ms) == ("idle", {}, (), 100)
