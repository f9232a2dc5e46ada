"""The lab's figures, against shapes whose answers are known."""

import math
from dataclasses import replace

import pytest
import shapely
from PIL import Image

from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.lab import methods, shooting
from hitbox_editor.lab.damage import damage_map
from hitbox_editor.lab.swarm import Swarm
from hitbox_editor.lab.trial import random_poses, run_trial
from hitbox_editor.model import Document, Zone, blank_frame
from hitbox_editor.runtime import Body, Hitbox, load
from hitbox_editor.storage.hitbox_file import as_hitbox
from tests.inputs import SAMPLES


def go_on():
    """Never stops a job."""


def boxes(**zones):
    frame = blank_frame("boxes", (40, 40))
    for name, box in zones.items():
        frame = with_area(frame.with_zone(Zone(name)), Zone(name), shapely.box(*box))
    return frame


def hitbox(frame):
    return as_hitbox(Document((frame,)))


def subject(frame, fit="balanced"):
    return methods.make_subject(frame, hitbox(frame), 4, fit)


def test_only_the_vertex_test_misses_bars_that_cross():
    bar = subject(boxes(bar=(-20, -1, 20, 1)))
    assert methods.truly_touch(bar, bar, (0, 0, 90))
    said = {
        m: methods.collision_test(m, bar, bar)((0, 0, 90))
        for m in (methods.BOX, methods.VERTICES, methods.EXACT)
    }
    assert said == {methods.BOX: True, methods.VERTICES: False, methods.EXACT: True}
    assert methods.collision_test(methods.VERTICES, bar, bar)((0, 20, 90))


def test_a_hull_larger_than_its_art_is_wrong_by_the_area_between(tmp_path):
    art = Image.new("RGBA", (40, 40))
    art.paste("red", (24, 2, 34, 12))
    art.save(tmp_path / "art.png")
    body = subject(replace(boxes(hull=(2, 6, 16, 20)), image=tmp_path / "art.png"))
    assert body.from_pixels
    assert body.truth.bounds == (4, 8, 14, 18)
    trial = run_trial(body, body, random_poses(body, body, 2000, rotating=False), go_on)
    # Unrotated squares of side s touch over an area of (2s)²; poses fill a disc of twice the half diagonal.
    disc = math.pi * 2 * 14**2
    exact, box = trial.scores[methods.EXACT], trial.scores[methods.BOX]
    assert trial.touching == pytest.approx(20**2 / disc, abs=0.03)
    assert (exact.false_hits, exact.misses) == (pytest.approx((28**2 - 20**2) / disc, abs=0.03), 0)
    assert 4 < exact.worst_false_hits[0].size <= 4 * math.sqrt(2)
    assert box.wrong == 0
    assert trial.recommended() == methods.BOX


def test_without_art_the_hull_is_the_truth_and_covering_circles_never_miss():
    body = subject(boxes(up=(5, 5, 9, 30), along=(9, 5, 25, 9)), "cover")
    trial = run_trial(body, body, random_poses(body, body, 400, rotating=True), go_on)
    one, four, exact = (trial.scores[m] for m in (methods.CIRCLE, methods.CIRCLES, methods.EXACT))
    assert not body.from_pixels
    assert (one.misses, four.misses, exact.wrong) == (0, 0, 0)
    assert one.false_hits > four.false_hits > 0
    assert all(score.cost_us > 0 for score in trial.scores)


def test_a_thin_wall_is_jumped_by_ticks_and_long_steps_but_never_by_bisection():
    wall = Body(Hitbox.box(1, 40))

    def shot(mode, step=1):
        return shooting.fire_bullet(wall, 1, (-25, 0), 50, mode, step)

    assert (shot("ticks").zone, len(shot("ticks").probes)) == (None, 2)
    assert shot("step", 10).zone is None
    assert (shot("step").end, len(shot("step").probes)) == (pytest.approx((-1, 0)), 24)
    assert [shot(mode).end[0] for mode in ("halve", "auto")] == pytest.approx([-1.5, -1.5], abs=1e-4)
    assert [probe.radius for probe in shot("halve").probes[:2]] == [26, 13.5]


def test_ticks_lose_the_fraction_that_the_mean_chord_predicts():
    # A circle's mean chord is pi r / 2, and a tick falls on a chord shorter than the stride in proportion.
    slow, fast = shooting.tunnelling(Hitbox.circle(8), 2, [0.5, 40], go_on)
    assert slow < 0.005
    assert fast == pytest.approx(1 - math.pi * 10 / 2 / 40, abs=0.03)


def test_zones_of_a_convex_hull_share_the_hits_by_their_outer_edges():
    target = hitbox(boxes(left=(0, 0, 10, 10), right=(10, 0, 40, 10), core=(20, 4, 22, 6)))
    damage = damage_map(target, 0, 360, go_on, 4000)
    assert [damage.fraction(name) for name in damage.hits] == pytest.approx([0.3, 0.7, 0], abs=0.01)
    assert damage.never == ("core",)


def test_a_sheltered_zone_is_safe_only_from_the_sheltered_side():
    target = hitbox(boxes(roof=(-20, 0, 20, 2), cellar=(-2, -2, 2, 0)))
    assert damage_map(target, 90, 90, go_on, 500).never == ("cellar",)
    assert damage_map(target, 270, 90, go_on, 500).never == ()


def test_a_tiny_exposed_zone_is_not_called_safe_but_an_empty_one_is():
    frame = boxes(hull=(0, 0, 400, 400), aerial=(400, 100, 400.02, 100.02)).with_zone(Zone("empty"))
    damage = damage_map(hitbox(frame), 0, 360, go_on, 200)
    assert (damage.hits["aerial"], damage.never) == (0, ("empty",))


def test_a_large_zone_behind_a_narrow_slit_is_not_called_safe():
    walls = {"a": (-9, -9, 409, 0), "b": (-9, 400, 409, 409), "c": (-9, 0, 0, 400), "d": (400, 0, 409, 77)}
    frame = boxes(**walls, e=(400, 77.3, 409, 400), hold=(0, 0, 400, 400))
    damage = damage_map(hitbox(frame), 0, 360, go_on, 200)
    assert (damage.hits["hold"], damage.never) == (0, ())


def test_the_swarm_counts_what_testing_every_pair_finds():
    ship = load(SAMPLES / "ship.hitbox.json")
    tick = Swarm(ship, 80, 1.4).at(100)
    bodies = [Body(ship, *pose) for pose in tick.poses]
    pairs = [(i, j) for j in range(80) for i in range(j) if bodies[i].overlaps(bodies[j])]
    assert (tick.stages.pairs, tick.stages.exact) == (80 * 79 // 2, len(pairs))
    assert set(tick.touching) == {index for pair in pairs for index in pair} != set()
    assert list(tick.stages) == sorted(tick.stages, reverse=True)
    assert len(tick.cells) > 4
    assert all(0 <= x <= tick.field[0] and 0 <= y <= tick.field[1] for x, y, _ in tick.poses)
