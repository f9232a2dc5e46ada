"""The back end in plain Python."""

from operator import attrgetter

from ..body import Body, Hit
from ..collision.bvh import BVH
from ..collision.overlap import find_hits, zone_aabbs_overlap
from ..numeric import AABB, EPSILON, all_finite
from ..results import Hits, Stages
from ..store import Store
from .pairs import Item, quadtree_pairs, strip_pairs

KindSet = frozenset[str] | None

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
        self._moving: list[int] = []

    def near(self, box: AABB, dx: float, dy: float) -> list[Body]:
        """The bodies, in the order added, whose AABBs `box` may touch while it moves by (dx, dy)."""
        x0, y0, x1, y1 = box

        def query(tree: BVH[Body]) -> list[Body]:
            if dx or dy:
                margin = max(x1 - x0, y1 - y0) / 2 + EPSILON
                return tree.along(x0 / 2 + x1 / 2, y0 / 2 + y1 / 2, dx, dy, margin)
            return tree.near(x0, y0, x1, y1)

        moving, static = self._store.indexes
        return sorted(moving.find(query) + static.find(query), key=attrgetter("_at"))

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
            self._moving = [index for index, body in enumerate(bodies) if not body._static]
        return bodies

    def boxes(self) -> list[Item]:
        """Every body's loose AABB."""
        bodies, poses = self._refresh(), self._store.poses
        rows = zip(poses[0::3], poses[1::3], self._radii, range(len(bodies)), strict=True)
        items = [(x - radius, y - radius, x + radius, y + radius, index) for x, y, radius, index in rows]
        for index in self._slender:
            items[index] = (*bodies[index]._loose_aabb(), index)
        return items

    def _broad_pairs(self) -> list[tuple[int, int]]:
        """The pairs of bodies whose loose AABBs overlap and whose filters agree, in order."""
        bodies = self._refresh()
        if self._quadtree:
            pairs = quadtree_pairs(self.boxes())
        elif len(bodies) - len(self._moving) <= _MOSTLY_STATIC * len(self._moving):
            pairs = strip_pairs(self.boxes())
        else:
            items = [(*bodies[index]._loose_aabb(), index) for index in self._moving]
            pairs = strip_pairs(items)
            for item in items:
                found = self._store.indexes[True].find(lambda tree, box=item[:4]: tree.near(*box))  # type: ignore[misc]
                pairs += [(item[4], wall._at // 3) for wall in found]
        return sorted(
            [
                (i, j) if i < j else (j, i)
                for i, j in pairs
                if (a := bodies[i])._layer & (b := bodies[j])._mask
                and b._layer & a._mask
                and not (a._static and b._static)
            ]
        )

    def collisions(self, kinds: KindSet, other_kinds: KindSet) -> Hits:
        pairs = self._broad_pairs()
        bodies, poses, radii = self._store.bodies(), self._store.poses, self._radii
        hits: list[Hit] = []
        unfiltered = kinds is None and other_kinds is None
        for i, j in pairs:
            a, b = bodies[i], bodies[j]
            u, v = a._at, b._at
            dx, dy = poses[u] - poses[v], poses[u + 1] - poses[v + 1]
            radius = radii[i] + radii[j]
            if dx * dx + dy * dy <= radius * radius:
                if unfiltered:
                    find_hits(a, b, a._shape, b._shape, dx, dy, poses[u + 2], poses[v + 2], Hit, hits, False)
                else:
                    hits += _filtered(a, b, kinds, other_kinds)
        return Hits(hits)

    def stages(self) -> Stages:
        pairs = self._broad_pairs()
        bodies, radius = self._store.bodies(), self._radii
        near = []
        for i, j in pairs:
            a, b = bodies[i], bodies[j]
            dx, dy = a.x - b.x, a.y - b.y
            if dx * dx + dy * dy <= (radius[i] + radius[j]) ** 2:
                near.append((a, b))
        close = [(a, b) for a, b in near if zone_aabbs_overlap(a, b)]
        exact = sum(a.overlaps(b) for a, b in close)
        return Stages(len(bodies) * (len(bodies) - 1) // 2, len(pairs), len(near), len(close), exact)


def _filtered(a: Body, b: Body, kinds: KindSet, other_kinds: KindSet) -> list[Hit]:
    """The hits that fit the kinds either way round, each ordered so that its `a` has `kinds`."""
    forward = a._hits(b, kinds, other_kinds, False)
    if kinds == other_kinds or not (backward := a._hits(b, other_kinds, kinds, False)):
        return forward
    found = {(za.index, zb.index): Hit(b, a, zb, za) for _, _, za, zb in backward}
    found.update({(hit.zone_a.index, hit.zone_b.index): hit for hit in forward})
    return [found[key] for key in sorted(found)]
