"""The bodies of a world that are near a place, from a BVH that follows them as they move."""

from .body import Body
from .collision.bvh import DynamicBVH
from .numeric import AABB, EPSILON

_REBUILD_FROM = 0.5
"""The fraction of the bodies that is dirty, above which a new BVH is cheaper than updating the old one."""


class SpatialIndex:
    """A group of bodies. Nothing is done for one that moves until the next query of its group."""

    __slots__ = ("_all_dirty", "_tree", "dirty", "layers", "members", "static")

    def __init__(self, static: bool) -> None:
        self.static = static
        self.layers = 0
        """Every layer that a member has been on."""
        self.members: dict[Body, None] = {}
        self.dirty: set[Body] = set()
        """The members whose AABBs in the BVH are out of date."""
        self._all_dirty = False
        self._tree: DynamicBVH[Body] | None = None

    def add(self, body: Body) -> None:
        self.members[body] = None
        if self._tree is not None:
            self.dirty.add(body)

    def remove(self, body: Body) -> None:
        del self.members[body]
        self.dirty.discard(body)
        if self._tree is not None:
            self._tree.discard(body)

    def invalidate(self) -> None:
        """Mark every member dirty."""
        self._tree, self._all_dirty = None, True

    def is_built(self) -> bool:
        """Whether there is a BVH, which moving a member would outdate."""
        return self._tree is not None

    def backlog(self) -> int:
        """How many members have moved since the last query."""
        return len(self.members if self._all_dirty else self.dirty)

    def near(self, box: AABB, dx: float, dy: float) -> list[Body]:
        """The members, in no fixed order, whose AABBs `box` may touch while it moves by (dx, dy)."""
        tree = self._tree
        if tree is None or self.dirty:
            tree = self._update()
        x0, y0, x1, y1 = box
        if abs(dx) > x1 - x0 and abs(dy) > y1 - y0:
            return tree.along(x0 / 2 + x1 / 2, y0 / 2 + y1 / 2, dx, dy, max(x1 - x0, y1 - y0) / 2 + EPSILON)
        x0, x1 = (x0 + dx, x1) if dx < 0.0 else (x0, x1 + dx)
        y0, y1 = (y0 + dy, y1) if dy < 0.0 else (y0, y1 + dy)
        return tree.near(x0, y0, x1, y1)

    def _update(self) -> DynamicBVH[Body]:
        tree = self._tree
        if tree is None or tree.is_worn() or len(self.dirty) > 1 + _REBUILD_FROM * len(self.members):
            tree = self._tree = DynamicBVH({body: body._loose_aabb() for body in self.members})
        else:
            for body in self.dirty:
                tree.update(body, body._loose_aabb())
        self.dirty, self._all_dirty = set(), False
        return tree
