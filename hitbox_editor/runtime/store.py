"""A world's bodies and their poses, in flat arrays, and a record of what has changed."""

from __future__ import annotations

from array import array
from itertools import pairwise
from typing import Any

from .body import Body
from .errors import HitboxError
from .placement import MIXED_AXES
from .spatial_index import SpatialIndex

TRAITS = 5
"""Numbers per body that the compiled back end keeps: shape, scale, layer, mask and static."""

_STILL_FROM = 150
"""Bodies per moving one at which both back ends take about as long over `collisions` among tiles."""


class Store:
    """Bodies and their arrays. Removal leaves holes: call `bodies`, which closes them, before indexing."""

    def __init__(self) -> None:
        self.poses = array("d")
        self.traits = array("d")
        self.version = 0
        """Goes up at every change, by at least the number of bodies changed."""
        self.style_version = 0
        """Goes up at every change other than of a pose."""
        self.dirty: set[Body] = set()
        """Bodies whose row of `traits` is out of date."""
        self.moving: dict[Body, None] = {}
        """The bodies that are not static."""
        self.is_mostly_still = False
        """Whether so few bodies move that plain Python, which skips the rest, beats a compiled pass."""
        self.indexes: dict[tuple[bool, int], SpatialIndex] = {}
        """By `static` and lowest layer, so that a query skips the layers that it does not look in."""
        self._index_of: dict[Body, SpatialIndex] = {}
        self._slots: list[Any] = []
        self._holes: list[int] = []
        self._bodies: tuple[Body, ...] | None = ()
        self._axes = {None: 0, "up": 0, "down": 0}
        self._static_runs: list[slice] | None = None
        """The parts of `poses` that belong to static bodies."""

    def __len__(self) -> int:
        return len(self._slots) - len(self._holes)

    def bodies(self) -> tuple[Body, ...]:
        """The bodies in the order added. Body i has `poses[3 * i : 3 * i + 3]`."""
        if self._bodies is None:
            if self._holes:
                self._close_holes()
            self._bodies = tuple(self._slots)
        return self._bodies

    def _close_holes(self) -> None:
        holes, self._holes = sorted(self._holes), []
        runs = [(low + 1, high) for low, high in pairwise([*holes, len(self._slots)])]
        for column, width in ((self._slots, 1), (self.poses, 3), (self.traits, TRAITS)):
            kept: Any = column[:0]
            for low, high in runs:
                kept += column[low * width : high * width]
            column[holes[0] * width :] = kept
        for at, body in enumerate(self._slots[holes[0] :], holes[0]):
            body._at = 3 * at

    def add(self, body: Body) -> None:
        if body._store is not None:
            raise HitboxError(f"{body!r} is already in {'this' if body._store is self else 'another'} world")
        self.check_axis(body.hitbox.y_axis)
        self._axes[body.hitbox.y_axis] += 1
        self.poses.extend(body.pose)
        self.traits.extend((0.0,) * TRAITS)
        body._store, body._pose, body._at = self, self.poses, 3 * len(self._slots)
        self._slots.append(body)
        self._bodies = None
        self.changed(body)

    def remove(self, body: Body) -> None:
        if body._store is not self:
            raise HitboxError(f"{body!r} is not in this world")
        self.version += 1
        self.style_version += 1
        self._set_index(body, None)
        self.dirty.discard(body)
        self._axes[body.hitbox.y_axis] -= 1
        self._holes.append(body._at // 3)
        self._slots[body._at // 3] = None
        self._bodies = None
        body._store, body._pose, body._at = None, list(body.pose), 0
        if len(self._holes) > 64 + len(self):
            self._close_holes()

    def check_axis(self, y_axis: str | None, leaving: str | None = None) -> None:
        """Raise HitboxError if a hitbox with this y axis conflicts with the bodies here."""
        opposite = "up" if y_axis == "down" else "down"
        if y_axis is not None and self._axes[opposite] > (leaving == opposite):
            raise HitboxError(MIXED_AXES)

    def swap_axis(self, old: str | None, new: str | None) -> None:
        self.check_axis(new, old)
        self._axes[old] -= 1
        self._axes[new] += 1

    def moved(self, body: Any) -> None:
        self.version += 1
        self._index_of[body].dirty.add(body)

    def changed(self, body: Any) -> None:
        self.version += 1
        self.style_version += 1
        self.dirty.add(body)
        key = (body._static, body._layer & -body._layer)
        index = self.indexes.get(key) or self.indexes.setdefault(key, SpatialIndex(body._static))
        index.layers |= body._layer
        if body in index.members:
            index.dirty.add(body)
        else:
            self._set_index(body, index)

    def _set_index(self, body: Body, index: SpatialIndex | None) -> None:
        if body in self._index_of:
            self._index_of.pop(body).remove(body)
            self.moving.pop(body, None)
        if index is not None:
            self._index_of[body] = index
            index.add(body)
            if not index.static:
                self.moving[body] = None
        self.is_mostly_still = len(self._index_of) > _STILL_FROM * len(self.moving)
        self._static_runs = None

    def set_poses(self, poses: memoryview) -> None:
        """Overwrite all poses with as many checked doubles."""
        for index in self.indexes.values():
            if not index.static or (index.is_built() and self._statics_differ(poses)):
                index.invalidate()
        memoryview(self.poses)[:] = poses
        self.version += 1 + len(poses)

    def _statics_differ(self, new: memoryview) -> bool:
        old = self.poses
        if self._static_runs is None:
            cuts = [-3, *sorted([body._at for body in self.moving]), len(old)]
            self._static_runs = [slice(low + 3, high) for low, high in pairwise(cuts) if high > low + 3]
        return any(new[run].tobytes() != old[run].tobytes() for run in self._static_runs)
