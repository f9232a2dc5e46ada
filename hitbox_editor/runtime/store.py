"""A world's bodies and their poses, in flat arrays, and a record of what has changed."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from itertools import pairwise
from math import sqrt
from operator import itemgetter
from typing import Any

from .body import Body
from .collision.bvh import BVH
from .errors import HitboxError
from .numeric import AABB
from .placement import MIXED_AXES

TRAITS = 5
"""Numbers per body that the compiled back end keeps: shape, scale, layer, mask and static."""


class SpatialIndex:
    """A BVH of a store's static or of its moving bodies. A few dirty ones go in a second, small BVH."""

    def __init__(self, store: Store, static: bool) -> None:
        self._store, self._static = store, static
        self._tree: BVH[Body] | None = None
        self._dirty: set[Body] = set()
        self._patch: BVH[Body] | None = None
        self._boxes: dict[Body, AABB] = {}
        self._max_dirty = 0.0

    def changed(self, body: Body) -> None:
        """Mark a body dirty: it moved, or was added or removed."""
        if self._tree is not None:
            self._dirty.add(body)
            self._boxes.pop(body, None)
            self._patch = None
            if len(self._dirty) > self._max_dirty:
                self.invalidate()

    def invalidate(self) -> None:
        """Discard the BVH, so that the next query rebuilds it."""
        self._tree = self._patch = None
        self._dirty.clear()
        self._boxes.clear()

    def find(self, query: Callable[[BVH[Body]], list[Body]]) -> list[Body]:
        """The bodies that `query` finds in the BVH."""
        if self._tree is None:
            bodies = [body for body in self._store.bodies() if body._static is self._static]
            self._tree = BVH([(*body._loose_aabb(), body) for body in bodies])
            self._max_dirty = 8 + sqrt(len(bodies))
        found = query(self._tree)
        if not self._dirty:
            return found
        if self._patch is None:
            for body in self._dirty:
                if body not in self._boxes and body._store is self._store and body._static is self._static:
                    self._boxes[body] = body._loose_aabb()
            self._patch = BVH([(*box, body) for body, box in self._boxes.items()])
        return [body for body in found if body not in self._dirty] + query(self._patch)


class Store:
    """Bodies and their arrays. Removal leaves holes: call `bodies`, which closes them, before indexing."""

    def __init__(self) -> None:
        self.poses = array("d")
        self.traits = array("d")
        self.version = 0
        """Goes up at every change."""
        self.style_version = 0
        """Goes up at every change other than of a pose."""
        self.dirty: set[Body] = set()
        """Bodies whose row of `traits` is out of date."""
        self.indexes = (SpatialIndex(self, False), SpatialIndex(self, True))
        self._slots: list[Any] = []
        self._holes: list[int] = []
        self._bodies: tuple[Body, ...] | None = ()
        self._axes = {None: 0, "up": 0, "down": 0}
        self._static_poses: tuple[int, Callable[[Any], Any] | None] = (-1, None)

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
        self.changed(body)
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
        index = self.indexes[body._static]
        if index._tree is not None:
            index.changed(body)

    def changed(self, body: Any) -> None:
        self.style_version += 1
        self.dirty.add(body)
        self.moved(body)

    def set_poses(self, poses: memoryview) -> None:
        """Overwrite all poses with as many checked doubles."""
        if self.indexes[True]._tree is not None and self._statics_differ(poses):
            self.indexes[True].invalidate()
        self.indexes[False].invalidate()
        with memoryview(self.poses) as mine:
            mine[:] = poses
        self.version += 1

    def _statics_differ(self, poses: memoryview) -> bool:
        if self._static_poses[0] != self.style_version:
            indices = [body._at + i for body in self.bodies() if body._static for i in (0, 1, 2)]
            self._static_poses = (self.style_version, itemgetter(*indices) if indices else None)
        pick = self._static_poses[1]
        return pick is not None and pick(poses) != pick(self.poses)
