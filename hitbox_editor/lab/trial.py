"""How often each method is wrong over many random poses, and what it costs."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import shapely

from hitbox_editor.lab.methods import (
    METHODS,
    VERTICES,
    Pose,
    Subject,
    collision_test,
    posed_truth,
    transformed,
    truly_touch,
)

POSES = 2000
_SIZING_CORNERS, _MIN_SIZED = 150_000, 5
"""Measuring a gap or an overlap is slow, so the more corners, the fewer mistakes are measured."""
_TIMING_S = 0.3
"""A method that takes longer than this for one round is not given another."""
_TIMED_POSES, _BATCH, _ROUNDS = 400, 20, 3
"""Batches are short and the best round of each counts, so that other threads hardly show in a cost."""
CLOSE_ENOUGH = 0.01
"""A fraction of the poses. Error rates that differ by less are within the sampling noise."""


class Mistake(NamedTuple):
    size: float
    """For a false hit the gap in pixels; for a miss the overlap in square pixels (pixels, for a segment)."""
    pose: Pose


@dataclass(frozen=True)
class Score:
    false_hits: float
    """A fraction of all poses, as is `misses`."""
    misses: float
    cost_us: float
    worst_false_hits: tuple[Mistake, ...]
    worst_misses: tuple[Mistake, ...]

    @property
    def wrong(self) -> float:
        return self.false_hits + self.misses


@dataclass(frozen=True)
class Trial:
    poses: int
    touching: float
    """The fraction of poses in which the bodies truly touch."""
    scores: tuple[Score, ...]
    """By method."""

    def recommended(self) -> int:
        """Returns the cheapest of the most accurate methods, leaving out the unreliable vertex test."""
        sound = [method for method in METHODS if method != VERTICES]
        least = min(self.scores[method].wrong for method in sound)
        good = (method for method in sound if self.scores[method].wrong <= least + CLOSE_ENOUGH)
        return min(good, key=lambda method: self.scores[method].cost_us)


def random_poses(first: Subject, second: Subject, count: int, *, rotating: bool) -> list[Pose]:
    """Returns seeded random poses, uniform over those in which the bounding circles overlap."""
    rng = random.Random(1)
    poses = []
    for _ in range(count):
        distance = (first.bounding_circle[2] + second.bounding_circle[2]) * math.sqrt(rng.random())
        bearing, angle = rng.uniform(0, math.tau), rng.uniform(0, 360) if rotating else 0.0
        ((x, y),) = transformed([second.bounding_circle[:2]], (0, 0, angle))
        dx, dy = distance * math.cos(bearing), distance * math.sin(bearing)
        poses.append((first.bounding_circle[0] + dx - x, first.bounding_circle[1] + dy - y, angle))
    return poses


def run_trial(first: Subject, second: Subject, poses: Sequence[Pose], check: Callable[[], None]) -> Trial:
    """Scores every method on the poses. `check` is called often, and stops the work by raising."""

    def verdicts(test: Callable[[Pose], bool]) -> list[bool]:
        found = []
        for pose in poses:
            check()
            found.append(test(pose))
        return found

    @cache
    def gap(pose: Pose) -> Mistake:
        check()
        return Mistake(shapely.shortest_line(first.truth, posed_truth(second, pose)).length, pose)

    @cache
    def overlap(pose: Pose) -> Mistake:
        check()
        # On a grid, since rotation can leave pixels that met at a corner crossing by a rounding error.
        shared = shapely.intersection(first.truth, posed_truth(second, pose), grid_size=1e-6)
        return Mistake(shared.area if second.truth.area else shared.length, pose)

    truths = verdicts(lambda pose: truly_touch(first, second, pose))
    corners = int(shapely.get_num_coordinates([first.truth, second.truth]).sum())
    sized = max(_SIZING_CORNERS // corners, _MIN_SIZED)
    scores = []
    for method in METHODS:
        test = collision_test(method, first, second)
        judged = list(zip(poses, verdicts(test), truths, strict=True))
        false_hits = [pose for pose, result, truth in judged if result and not truth]
        misses = [pose for pose, result, truth in judged if truth and not result]
        scores.append(
            Score(
                len(false_hits) / len(poses),
                len(misses) / len(poses),
                _cost_us(test, poses[:_TIMED_POSES], check),
                tuple(sorted(map(gap, false_hits[:sized]), reverse=True)),
                tuple(sorted(map(overlap, misses[:sized]), reverse=True)),
            )
        )
    return Trial(len(poses), sum(truths) / len(poses), tuple(scores))


def _cost_us(test: Callable[[Pose], bool], poses: Sequence[Pose], check: Callable[[], None]) -> float:
    def seconds(batch: Sequence[Pose]) -> float:
        check()
        # Not the thread's CPU time, which on Windows moves in steps of 16 ms.
        start = time.perf_counter()
        for pose in batch:
            test(pose)
        return time.perf_counter() - start

    batches = [poses[at : at + _BATCH] for at in range(0, len(poses), _BATCH)]
    rounds = [[seconds(batch) for batch in batches]]
    while len(rounds) < _ROUNDS and sum(rounds[0]) < _TIMING_S:
        rounds.append([seconds(batch) for batch in batches])
    return sum(min(times) for times in zip(*rounds, strict=True)) / len(poses) * 1e6
