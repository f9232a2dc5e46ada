"""Many copies of a hull drifting through one another in a `World`."""

import math
import time
from collections import deque
from dataclasses import dataclass

import numpy as np

from hitbox_editor.lab.methods import Pose
from hitbox_editor.lab.rays import bounding_circle
from hitbox_editor.runtime import Body, Hitbox, Stages, World

_ASPECT = 1.45
"""The field's width over its height."""
_DRIFT_PER_S = 0.7
"""The usual speed, in lengths of the hull."""
_SPIN_DEGREES_PER_S = 50
_TIMED_TICKS = 15


@dataclass(frozen=True)
class Tick:
    field: tuple[float, float]
    """Width and height; a corner is at (0, 0)."""
    poses: list[Pose]
    touching: dict[int, set[str]]
    """The zones that touch something, by the index of their body."""
    cells: list[tuple[float, float, float, float]]
    stages: Stages
    cost_ms: float
    """The time to set the poses and find the hits: the minimum of a few ticks, as other threads add noise."""


class Swarm:
    """A deterministic swarm: the same arguments give the same motion. Not thread-safe."""

    def __init__(self, hitbox: Hitbox, count: int, spacing: float) -> None:
        """`spacing` is the side of the square that each body has to itself, in lengths of the hull."""
        length = math.sqrt(2) * bounding_circle(Body(hitbox))[2]
        height = spacing * length * math.sqrt(count / _ASPECT)
        self._field = np.array([height * _ASPECT, height])
        rng = np.random.default_rng(1)
        drift, spin = _DRIFT_PER_S * length, _SPIN_DEGREES_PER_S
        self._start = rng.uniform(0, [*self._field, 360], (count, 3))
        self._speed = rng.uniform(-1, 1, (count, 3)) * [drift, drift, spin]
        self._costs: deque[float] = deque(maxlen=_TIMED_TICKS)
        self._world = World(backend="python", broad_phase="quadtree")
        for index in range(count):
            self._world.add(Body(hitbox, data=index))

    def at(self, seconds: float) -> Tick:
        rows = self._start + self._speed * seconds
        # Bounce off the walls.
        rows[:, :2] = self._field - abs(rows[:, :2] % (2 * self._field) - self._field)
        poses = [(x, y, angle) for x, y, angle in rows.tolist()]
        start = time.perf_counter()
        self._world.set_poses(poses)
        hits = self._world.collisions()
        self._costs.append((time.perf_counter() - start) * 1000)
        touching: dict[int, set[str]] = {}
        for hit in hits:
            touching.setdefault(hit.a.data, set()).add(hit.zone_a.name)
            touching.setdefault(hit.b.data, set()).add(hit.zone_b.name)
        width, height = self._field.tolist()
        cells, stages = self._world.quadtree_cells(), self._world.stages()
        return Tick((width, height), poses, touching, cells, stages, min(self._costs))
