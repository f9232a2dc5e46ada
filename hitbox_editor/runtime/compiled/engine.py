"""The back end on numba. Importing this module compiles the kernels, or loads them from numba's cache."""

import struct
from array import array
from collections.abc import Callable, Sequence
from math import inf, nan
from typing import Any

import numpy as np

from ..body import Body, Hit
from ..broad_phase.pairs import quadtree_pairs
from ..broad_phase.plain import KindSet, PlainEngine
from ..collision.shapes import Bounded, Shape
from ..collision.zone import Zone
from ..numeric import AABB, EPSILON
from ..results import Hits
from ..store import TRAITS, Store
from . import broad_phase, narrow_phase
from .narrow_phase import BOX, CIRCLE, NODE, NODE_FORMAT, POLYGON, TRANSFORM_NUMBERS
from .simd import WIDTH

_SPARE_SHAPES = 1024
"""Unused shapes may pile up to this many, plus two a body, before the table is rebuilt."""

_UPDATE_COST, _SCAN_OVERHEAD = 600, 2000
"""The time to update one body in a BVH, and to start a scan, in units of the time to scan one body."""


class ShapeTable:
    """Shapes flattened for the kernels. It only grows, so the hits that point into it stay valid."""

    def __init__(self) -> None:
        self.indices: dict[Shape, int] = {}
        self.kinds: dict[str, int] = {}
        self.zones: list[Zone | None] = []
        """For each node, its zone if it is one."""
        self.nodes = bytearray()
        self.numbers = array("d")

    def index_of(self, shape: Shape) -> int:
        """The index of a shape's node, adding the shape if it is new."""
        if shape in self.indices:
            return self.indices[shape]
        node = self.indices[shape] = len(self.zones)
        first = node + 1 + len(shape.parts)
        self._add(shape, None, shape.radius, node + 1, first, self._add_boxes(shape.parts), shape.slender)
        for part in shape.parts:
            kind = self.kinds.setdefault(part.zone.kind, len(self.kinds))
            last = first + len(part.pieces)
            self._add(part, part.zone, 0.0, first, last, self._add_boxes(part.pieces), 0, kind=kind)
            first = last
        for part in shape.parts:
            for piece in part.pieces:
                at = self._add_lanes(piece.points, piece.points[-1])
                self._add_lanes(piece.oblique, (0.0, 0.0, inf))
                form = CIRCLE if piece.is_circle else POLYGON if piece.oblique else BOX
                self._add(piece, None, piece.radius, len(piece.oblique), len(piece.points), at, form)
        return node

    def _add(self, box: Bounded | Shape, zone: Zone | None, *fields: float, kind: int = 0) -> None:
        """Append a node. `fields` are NODE's from `radius` to `form`."""
        self.nodes += struct.pack(NODE_FORMAT, *_centred(box), *fields, kind, 0)
        self.zones.append(zone)

    def _add_boxes(self, children: Sequence[Bounded]) -> int:
        return self._add_lanes([_centred(child) for child in children], (nan, nan, nan, nan))

    def _add_lanes(self, rows: Sequence[tuple[float, ...]], filler: tuple[float, ...]) -> int:
        """Append rows in blocks of WIDTH, each block column by column. Returns where they start."""
        at = len(self.numbers)
        for start in range(0, len(rows) or 1, WIDTH):
            for column in zip(*[*rows[start : start + WIDTH], *[filler] * WIDTH][:WIDTH], strict=True):
                self.numbers.extend(column)
        return at


def _centred(box: Bounded | Shape) -> AABB:
    return (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2, (box.x1 - box.x0) / 2, (box.y1 - box.y0) / 2


class _LazyHits(Hits):
    """Hits kept as rows of numbers until one is read."""

    __slots__ = ("_bodies", "_rows", "_zones")

    def __init__(self, rows: Any, bodies: tuple[Body, ...], zones: list[Zone | None]) -> None:
        self._hits, self._rows, self._bodies, self._zones = [], rows, bodies, zones

    def __len__(self) -> int:
        return len(self._rows)

    def _all(self) -> list[Hit]:
        if len(self._hits) < len(self._rows):
            bodies, zones = self._bodies, self._zones
            new: Callable[..., Hit] = tuple.__new__
            rows = zip(*self._rows.T.tolist(), strict=True)
            self._hits = [new(Hit, (bodies[i], bodies[j], zones[za], zones[zb])) for i, j, za, zb in rows]
        return self._hits


class CompiledEngine:
    """Finds the hits among a store's bodies, and the bodies near an AABB.

    Views of the store's arrays last for one call, since an array cannot grow while one exists.
    """

    name = "numba"

    def __init__(self, store: Store, quadtree: bool) -> None:
        self._store, self._quadtree = store, quadtree
        self._plain = PlainEngine(store, quadtree)
        self._table = ShapeTable()
        self._boxes_version = self._scanned_version = -1
        self._scans = 0
        self._reserve(64)
        self._reserve_pairs(64)
        self._reserve_hits(64)
        self._roles: tuple[object, Any] = (None, None)

    def _reserve_pairs(self, count: int) -> None:
        self._pairs, self._spare = np.empty((2, count, 2), np.int32)
        self._cosines, self._sines = np.empty((2, 2 * count))
        self._transforms = np.empty((count, TRANSFORM_NUMBERS))

    def _reserve_hits(self, count: int) -> None:
        self._unsure, self._hits = np.empty(count, np.int32), np.empty((count, 4), np.int32)

    def _reserve(self, count: int) -> None:
        self._boxes = np.empty((count, 4))
        self._waiting, self._homes, self._ids = np.zeros((3, count + WIDTH), np.int32)
        self._held = np.zeros(4 * (count + WIDTH))
        self._starts = np.empty(2 * count + broad_phase.FEWEST_BUCKETS + 1, np.int32)

    def all_finite(self, values: memoryview) -> bool:
        return bool(broad_phase.all_finite(np.frombuffer(values.toreadonly())))

    def _update_traits(self, bodies: tuple[Body, ...]) -> None:
        store = self._store
        if len(self._table.indices) > _SPARE_SHAPES + 2 * len(bodies):
            self._table = ShapeTable()
            store.dirty.update(bodies)
        for body in store.dirty:
            at, shape = body._at // 3 * TRAITS, body._shape
            layer = body._layer if shape.parts else 0
            row = (self._table.index_of(shape), body._scale, layer, body._mask, body._static)
            store.traits[at : at + TRAITS] = array("d", row)
        store.dirty = set()

    def _refresh(self) -> tuple[tuple[Body, ...], Any, Any, Any]:
        """Update the traits and AABBs. Returns the bodies, and views of the poses, traits and nodes."""
        store = self._store
        bodies = store.bodies()
        if store.dirty:
            self._update_traits(bodies)
        poses = np.ndarray((len(bodies), 3), np.float64, store.poses)
        traits = np.ndarray((len(bodies), TRAITS), np.float64, store.traits)
        nodes = np.frombuffer(self._table.nodes, NODE)
        if self._boxes_version != store.version:
            if len(bodies) > len(self._boxes):
                self._reserve(len(bodies) * 5 // 4)
            narrow_phase.fill_boxes(poses, traits, nodes, EPSILON, self._boxes)
            self._boxes_version = store.version
        return bodies, poses, traits, nodes

    def near(self, box: AABB, dx: float, dy: float, mask: int) -> list[Body]:
        """As `PlainEngine.near`, by a scan of all bodies until scans have cost as much as a BVH's update."""
        store = self._store
        backlog = 0
        for index in store.indexes.values():
            if index.layers & mask:
                backlog += index.backlog()
        if store.version - self._scanned_version > backlog / 2:  # they have all moved again
            self._scans = 0
        self._scans, self._scanned_version = self._scans + 1, store.version
        if backlog * _UPDATE_COST <= self._scans * (len(store) + _SCAN_OVERHEAD):
            self._scans = 0
            return self._plain.near(box, dx, dy, mask)
        if self._boxes_version != store.version:
            self._refresh()
        bodies = self._store.bodies()
        count = broad_phase.scan(self._boxes[: len(bodies)], *box, dx, dy, self._waiting)
        return [bodies[index] for index in self._waiting[:count].tolist()]

    def _broad_pairs(self, traits: Any) -> Any:
        boxes = self._boxes[: len(traits)]
        if self._quadtree:
            found = quadtree_pairs([(x0, y0, x1, y1, i) for i, (x0, y0, x1, y1) in enumerate(boxes.tolist())])
            if (count := len(found)) > len(self._pairs):
                self._reserve_pairs(count * 3 // 2)
            self._pairs[:count] = np.reshape(found, (-1, 2))
        else:
            scratch = (self._waiting, self._homes, self._starts, self._held, self._ids)
            while (count := broad_phase.grid_pairs(boxes, traits, *scratch, self._pairs)) >= len(self._pairs):
                self._reserve_pairs(count * 3 // 2)
        count = broad_phase.filter_and_sort(self._pairs[:count], traits, self._starts, self._spare)
        return self._pairs[:count]

    def collisions(self, kinds: KindSet, other_kinds: KindSet) -> Hits:
        if self._store.is_mostly_still():
            return self._plain.collisions(kinds, other_kinds)
        bodies, poses, traits, nodes = self._refresh()
        table, pairs = self._table, self._broad_pairs(traits)
        if self._roles[0] != (key := (table, len(table.kinds), kinds, other_kinds)):
            roles = [
                (kinds is None or k in kinds) + 2 * (other_kinds is None or k in other_kinds)
                for k in table.kinds
            ]
            self._roles = (key, np.array(roles, np.uint8))
        count = narrow_phase.relative_transforms(
            pairs, poses, traits, nodes, EPSILON, self._cosines, self._sines, self._transforms
        )
        numbers = np.frombuffer(table.numbers)
        inputs = (pairs[:count], self._transforms, traits, nodes, numbers, self._roles[1])
        while (count := narrow_phase.find_hits(*inputs, self._unsure, self._hits)) >= len(self._hits):
            self._reserve_hits(count * 3 // 2)
        return _LazyHits(self._hits[:count].copy(), bodies, table.zones)
