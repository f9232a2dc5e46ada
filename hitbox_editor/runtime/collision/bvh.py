"""Bounding volume hierarchies (BVH), fixed and dynamic, queried by AABB or by segment."""

from math import ceil, inf, sqrt
from operator import itemgetter
from typing import Any, Generic, TypeVar

from ..numeric import AABB

T = TypeVar("T")
Entry = tuple[float, float, float, float, T]

_FAN_OUT = 8


class BVH(Generic[T]):
    """Holds entries (x0, y0, x1, y1, item), packed by sort-tile-recursive, so it is always balanced."""

    __slots__ = ("_depth", "_top")

    def __init__(self, entries: list[Entry[T]]) -> None:
        level: list[Any] = entries
        self._depth = 0
        while len(level) > 2 * _FAN_OUT:
            level = sorted(level, key=itemgetter(0))
            run = _FAN_OUT * ceil(sqrt(len(level) / _FAN_OUT))
            parents = []
            for start in range(0, len(level), run):
                column = sorted(level[start : start + run], key=itemgetter(1))
                parents += [_group(column[at : at + _FAN_OUT]) for at in range(0, len(column), _FAN_OUT)]
            level = parents
            self._depth += 1
        self._top = level

    def near(self, x0: float, y0: float, x1: float, y1: float) -> list[T]:
        """The items whose AABBs overlap this one, in no fixed order."""
        found: list[Any] = [self._top]
        for _ in range(self._depth + 1):
            found = [
                e[4] for g in found for e in g if e[0] <= x1 and e[2] >= x0 and e[1] <= y1 and e[3] >= y0
            ]
        return found

    def along(self, x: float, y: float, dx: float, dy: float, margin: float) -> list[T]:
        """The items whose AABBs, grown by `margin`, meet the segment from (x, y) to (x + dx, y + dy)."""
        x0, x1 = min(x, x + dx) - margin, max(x, x + dx) + margin
        y0, y1 = min(y, y + dy) - margin, max(y, y + dy) + margin
        # The corners of a box that lie furthest to the left and to the right of the line.
        left_x, right_x = (0, 2) if dy > 0 else (2, 0)
        left_y, right_y = (3, 1) if dx > 0 else (1, 3)
        slack = margin * (abs(dx) + abs(dy)) + 1e-15 * abs(dx * dy)
        found: list[Any] = [self._top]
        for _ in range(self._depth + 1):
            found = [
                e[4]
                for g in found
                for e in g
                if e[0] <= x1
                and e[2] >= x0
                and e[1] <= y1
                and e[3] >= y0
                and (e[left_y] - y) * dx - (e[left_x] - x) * dy >= -slack
                and (e[right_y] - y) * dx - (e[right_x] - x) * dy <= slack
            ]
        return found


class DynamicBVH(BVH[T]):
    """A BVH whose items can be added, moved and removed, each in logarithmic time: an R-tree.

    Every entry is a list [x0, y0, x1, y1, item or children]. Boxes grow more readily than they shrink, so
    build a new tree once `is_worn`.
    """

    __slots__ = ("_insertions", "_leaves", "_parents")

    def __init__(self, boxes: dict[T, AABB]) -> None:
        self._leaves: dict[T, Any] = {item: [*box, item] for item, box in boxes.items()}
        super().__init__(list(self._leaves.values()))
        self._parents: dict[int, Any] | None = None
        """By an entry's id, the entry that holds it. A tree that is never changed does without."""
        self._insertions = 0

    def is_worn(self) -> bool:
        """Whether so many items have changed their group that a new tree would pay for itself."""
        return self._insertions > 2 * (len(self._leaves) + _FAN_OUT)

    def update(self, item: T, box: AABB) -> None:
        """Add an item, or give it a new AABB."""
        parents = self._parents or self._link()
        if (leaf := self._leaves.get(item)) is not None:
            x0, y0, x1, y1, _ = parents[id(leaf)]
            if x0 <= box[0] and y0 <= box[1] and x1 >= box[2] and y1 >= box[3]:
                leaf[:4] = box
                return
            self.discard(item)
        self._insertions += 1
        self._leaves[item] = entry = [*box, item]
        node = parents[0]
        for _ in range(self._depth):
            node = _least_grown(node[4], box)
            node[:4] = min(node[0], box[0]), min(node[1], box[1]), max(node[2], box[2]), max(node[3], box[3])
        node[4].append(entry)
        parents[id(entry)] = node
        while len(node[4]) > 2 * _FAN_OUT:
            node = self._split(node, parents)

    def discard(self, item: T) -> None:
        """Remove an item if it is here, and any group that this leaves empty."""
        entry = self._leaves.get(item)
        if entry is None:
            return
        parents = self._parents or self._link()
        del self._leaves[item]
        while entry is not parents[0]:
            node = parents.pop(id(entry))
            node[4][:] = [each for each in node[4] if each is not entry]
            if node[4]:
                if node is not parents[0]:
                    node[:] = _group(node[4])
                return
            entry = node
        self._depth = 0

    def _link(self) -> dict[int, Any]:
        level: list[Any] = [[-inf, -inf, inf, inf, self._top]]
        self._parents = parents = {0: level[0]}  # the root
        for _ in range(self._depth + 1):
            parents.update({id(entry): node for node in level for entry in node[4]})
            level = [entry for node in level for entry in node[4]]
        return parents

    def _split(self, node: Any, parents: dict[int, Any]) -> Any:
        """Cut an overfull group in two across its longer side, and return the entry that holds both."""
        x0, y0, x1, y1, entries = _group(node[4])
        entries = sorted(entries, key=itemgetter(0 if x1 - x0 > y1 - y0 else 1))
        halves = [_group(entries[:_FAN_OUT]), _group(entries[_FAN_OUT:])]
        if node is parents[0]:
            parent, self._depth = node, self._depth + 1
            parent[4][:] = halves
        else:
            parent = parents.pop(id(node))
            parent[4][:] = [each for each in parent[4] if each is not node] + halves
        for half in halves:
            parents[id(half)] = parent
            parents.update({id(entry): half for entry in half[4]})
        return parent


def _group(entries: list[Any]) -> list[Any]:
    """The entry that holds these."""
    x0, y0, x1, y1, _ = zip(*entries, strict=True)
    return [min(x0), min(y0), max(x1), max(y1), entries]


def _least_grown(entries: list[Any], box: AABB) -> Any:
    """The entry whose AABB needs to grow least to hold `box`; a small one is preferred."""
    x0, y0, x1, y1 = box
    best, least = entries[0], inf
    for entry in entries:
        a, b, c, d, _ = entry
        cost = (a - x0 if a > x0 else 0.0) + (x1 - c if x1 > c else 0.0)
        cost += (b - y0 if b > y0 else 0.0) + (y1 - d if y1 > d else 0.0) + (c - a + d - b) / 16
        if cost < least:
            best, least = entry, cost
    return best
