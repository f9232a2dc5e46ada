"""The back end in plain Python."""

from collections.abc import Iterable
from math import hypot
from operator import attrgetter
from typing import Any

from ..body import Body, Hit, SweepHit
from ..collision.overlap import find_hits, zone_aabbs_overlap
from ..numeric import AABB, EPSILON, SKIN, all_finite
from ..results import Hits, Stages
from ..store import Store
from .pairs import Item, quadtree_pairs, strip_pairs

KindSet = frozenset[str] | None

_ORDER = attrgetter("_at")

_MOSTLY_STATIC = 2
"""Static bodies per moving one from which it is quicker to look them up in a cached BVH."""


class PlainEngine:
    """Finds the hits among a store's bodies, and the bodies near an AABB."""

    name = "python"
    all_finite = staticmethod(all_finite)

    def __init__(self, store: Store, quadtree: bool) -> None:
        self._store, self._quadtree = store, quadtree
        self._style_version = -1
        self._radii: list[float] = []
        self._slender: list[int] = []

    def near(self, box: AABB, dx: float, dy: float, mask: int) -> list[Body]:
        """The bodies, in the order added, whose AABBs `box` may touch while it moves by (dx, dy).

        Some of those outside `mask` are left out.
        """
        found: list[Body] = []
        for index in self._store.indexes.values():
            if index.layers & mask:
                found += index.near(box, dx, dy)
        found.sort(key=_ORDER)
        return found

    def sweep_many(
        self, bodies: list[Body], moves: memoryview, kinds: KindSet, other_kinds: KindSet, ignored: set[Body]
    ) -> tuple[list[SweepHit | None], Iterable[int]]:
        """The sweeps' results, and the indices of those left for `World.sweep`: in plain Python, all."""
        return [None] * len(bodies), range(len(bodies))

    def _refresh(self) -> tuple[Body, ...]:
        bodies = self._store.bodies()
        if self._style_version != self._store.style_version:
            self._style_version = self._store.style_version
            self._radii = [body._shape.radius * body._scale + EPSILON for body in bodies]
            # A rotated AABB costs more than a bounding circle, so only large, slender bodies get one.
            least = sum(self._radii) / (2 * len(bodies) or 1)
            self._slender = [
                i for i, body in enumerate(bodies) if body._shape.slender and self._radii[i] > least
            ]
        return bodies

    def boxes(self) -> list[Item]:
        """Every body's loose AABB."""
        bodies, poses = self._refresh(), self._store.poses
        rows = zip(poses[0::3], poses[1::3], self._radii, range(len(bodies)), strict=True)
        items = [(x - radius, y - radius, x + radius, y + radius, index) for x, y, radius, index in rows]
        for index in self._slender:
            items[index] = (*bodies[index]._loose_aabb(), index)
        return items

    def _broad_pairs(self) -> tuple[Any, list[tuple[int, int]]]:
        """The bodies by a key, and in order the pairs of keys whose AABBs overlap and whose filters agree."""
        store = self._store
        bodies: Any
        if self._quadtree or len(store) <= (1 + _MOSTLY_STATIC) * len(store.moving):
            bodies, pairs = store.bodies(), (quadtree_pairs if self._quadtree else strip_pairs)(self.boxes())
        else:  # nothing here may take time in proportion to the static bodies
            bodies = {body._at: body for body in store.moving if body._layer}
            items = [(*body._loose_aabb(), at) for at, body in bodies.items()]
            pairs = strip_pairs(items) if len(items) > 1 else []
            for index in store.indexes.values():
                for item in items if index.static else ():
                    for wall in (
                        index.near(item[:4], 0.0, 0.0) if index.layers & bodies[item[4]]._mask else ()
                    ):
                        bodies[wall._at] = wall
                        pairs.append((item[4], wall._at))
        pairs = [
            (i, j) if i < j else (j, i)
            for i, j in pairs
            if (a := bodies[i])._layer & (b := bodies[j])._mask
            and b._layer & a._mask
            and not (a._static and b._static)
        ]
        pairs.sort()
        return bodies, pairs

    def collisions(self, kinds: KindSet, other_kinds: KindSet) -> Hits:
        (bodies, pairs), poses = self._broad_pairs(), self._store.poses
        hits: list[Hit] = []
        unfiltered = kinds is None and other_kinds is None
        for i, j in pairs:
            a, b = bodies[i], bodies[j]
            u, v, shape_a, shape_b = a._at, b._at, a._shape, b._shape
            dx, dy = poses[u] - poses[v], poses[u + 1] - poses[v + 1]
            radius = shape_a.radius * a._scale + shape_b.radius * b._scale + SKIN
            if dx * dx + dy * dy <= radius * radius:
                if unfiltered:
                    find_hits(a, b, shape_a, shape_b, dx, dy, poses[u + 2], poses[v + 2], Hit, hits, False)
                else:
                    hits += _filtered(a, b, kinds, other_kinds)
        return Hits(hits)

    def stages(self) -> Stages:
        bodies, keys = self._broad_pairs()
        pairs, count = [(bodies[i], bodies[j]) for i, j in keys], len(self._store)
        near = [
            (a, b)
            for a, b in pairs
            if hypot(a.x - b.x, a.y - b.y) <= a._shape.radius * a._scale + b._shape.radius * b._scale + SKIN
        ]
        close = [(a, b) for a, b in near if zone_aabbs_overlap(a, b)]
        exact = sum(a.overlaps(b) for a, b in close)
        return Stages(count * (count - 1) // 2, len(pairs), len(near), len(close), exact)


def _filtered(a: Body, b: Body, kinds: KindSet, other_kinds: KindSet) -> list[Hit]:
    """The hits that fit the kinds either way round, each ordered so that its `a` has `kinds`."""
    forward = a._hits(b, kinds, other_kinds, False)
    if kinds == other_kinds or not (backward := a._hits(b, other_kinds, kinds, False)):
        return forward
    found = {(za.index, zb.index): Hit(b, a, zb, za) for _, _, za, zb in backward}
    found.update({(hit.zone_a.index, hit.zone_b.index): hit for hit in forward})
    return [found[key] for key in sorted(found)]
