"""The back end on numba. Importing this module compiles the kernels, or loads them from numba's cache."""

import struct
from array import array
from collections.abc import Callable, Iterable, Sequence
from math import inf, nan
from typing import Any

import numpy as np

from ..body import Body, Hit, SweepHit, checked_body
from ..broad_phase.pairs import quadtree_pairs
from ..broad_phase.plain import KindSet, PlainEngine
from ..collision.shapes import Bounded, Shape
from ..collision.zone import Zone
from ..numeric import AABB, EPSILON
from ..results import Hits
from ..store import TRAITS, Store
from . import broad_phase, narrow_phase, sweeps
from .narrow_phase import BOX, CIRCLE, NODE, NODE_FORMAT, POLYGON, TRANSFORM_NUMBERS
from .simd import WIDTH

_SPARE_SHAPES = 1024
"""Unused shapes may pile up to this many, plus two a body, before the table is rebuilt."""

_UPDATE_COST, _SCAN_OVERHEAD = 600, 2000
"""The time to update one body in a BVH, and to start a scan, in units of the time to scan one body."""

_SWEEP_COST, _BATCH_OVERHEAD = 100, 600
"""The time of one plain sweep, and to start a compiled batch, in units of the batch's time for each body."""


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

    def _roles_of(self, kinds: KindSet, other_kinds: KindSet) -> Any:
        """For each kind in the table: 1 if it is among `kinds`, plus 2 if among `other_kinds`."""
        table = self._table
        if self._roles[0] != (key := (table, len(table.kinds), kinds, other_kinds)):
            roles = [
                (kinds is None or k in kinds) + 2 * (other_kinds is None or k in other_kinds)
                for k in table.kinds
            ]
            self._roles = (key, np.array(roles, np.uint8))
        return self._roles[1]

    def collisions(self, kinds: KindSet, other_kinds: KindSet) -> Hits:
        if self._store.is_mostly_still:
            return self._plain.collisions(kinds, other_kinds)
        bodies, poses, traits, nodes = self._refresh()
        table, pairs = self._table, self._broad_pairs(traits)
        count = narrow_phase.relative_transforms(
            pairs, poses, traits, nodes, EPSILON, self._cosines, self._sines, self._transforms
        )
        numbers = np.frombuffer(table.numbers)
        inputs = (pairs[:count], self._transforms, traits, nodes, numbers, self._roles_of(kinds, other_kinds))
        while (count := narrow_phase.find_hits(*inputs, self._unsure, self._hits)) >= len(self._hits):
            self._reserve_hits(count * 3 // 2)
        return _LazyHits(self._hits[:count].copy(), bodies, table.zones)

    def sweep_many(
        self, bodies: list[Body], moves: memoryview, kinds: KindSet, other_kinds: KindSet, ignored: set[Body]
    ) -> tuple[list[SweepHit | None], Iterable[int]]:
        """The sweeps' results, and the indices of those left for `World.sweep`."""
        if len(bodies) * _SWEEP_COST < len(self._store) + _BATCH_OVERHEAD:
            return self._plain.sweep_many(bodies, moves, kinds, other_kinds, ignored)
        movers = self._movers(bodies)
        everyone, poses, traits, nodes = self._refresh()
        wanted = traits[:, 2].astype(np.int64) & np.bitwise_or.reduce(movers[:, 6].astype(np.int64))
        wanted[[body._at // 3 for body in ignored if body._store is self._store]] = 0
        # Sort-tile-recursive order, in columns that are each a subtree.
        targets = np.flatnonzero(wanted).astype(np.int32)
        targets, depth = targets[self._boxes[targets, 0].argsort()], len(targets).bit_length()
        targets = targets[np.lexsort((self._boxes[targets, 1], np.arange(len(targets)) >> depth // 2))]
        tree, rows = np.empty((2 << depth, 4)), np.zeros((len(bodies), sweeps.COLUMNS))
        sweeps.fill_tree(self._boxes, targets, tree)
        shapes = nodes, np.frombuffer(self._table.numbers), self._roles_of(kinds, other_kinds)
        sweeps.sweep_all(movers, np.array(moves).reshape(-1, 2), tree, targets, poses, traits, *shapes, rows)
        doubtful = rows[:, sweeps.DOUBT] <= rows[:, sweeps.T]
        found = np.flatnonzero(rows[:, sweeps.BODY] >= 0)
        hits: list[SweepHit | None] = [None] * len(bodies)
        zones, new = self._table.zones, tuple.__new__
        for i, (t, nx, ny, x, y, body, a, b, _, _, _) in zip(
            found.tolist(), rows[found].tolist(), strict=True
        ):
            hits[i] = new(
                SweepHit, (t, zones[int(a)], zones[int(b)], (x, y), (nx, ny), everyone[int(body)], 1)
            )
        return hits, np.flatnonzero(doubtful).tolist()

    def _movers(self, bodies: list[Body]) -> Any:
        """A row for each body, as `sweeps.sweep_all` takes them."""
        store = self._store
        self._refresh()
        inside = [body._at for body in bodies if isinstance(body, Body) and body._store is store]
        if len(inside) == len(bodies):
            _, poses, traits, _ = self._refresh()
            at = np.fromiter(inside, np.intp, len(inside)) // 3
            return np.column_stack((poses.take(at, 0), traits.take(at, 0)[:, :4], at))
        for y_axis in {checked_body(body)._hitbox.y_axis for body in bodies}:
            store.check_axis(y_axis)
        index_of, numbers = self._table.index_of, array("d")
        for body in bodies:
            own = body._at // 3 if body._store is store else -1
            numbers.fromlist([*body.pose, index_of(body._shape), body._scale, body._layer, body._mask, own])
        return np.frombuffer(numbers).reshape(-1, 8)
