"""A static bounding volume hierarchy (BVH), queried by AABB or by segment."""

from math import ceil, sqrt
from operator import itemgetter
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Entry = tuple[float, float, float, float, T]

_FAN_OUT = 8


class BVH(Generic[T]):
    """Holds entries (x0, y0, x1, y1, item), packed by sort-tile-recursive, so it is always balanced."""

    __slots__ = ("_depth", "_top")

    def __init__(self, entries: list[Entry[T]]) -> None:
        level: list[Entry[Any]] = entries
        self._depth = 0
        while len(level) > 2 * _FAN_OUT:
            level = sorted(level, key=itemgetter(0))
            run = _FAN_OUT * ceil(sqrt(len(level) / _FAN_OUT))
            parents = []
            for start in range(0, len(level), run):
                column = sorted(level[start : start + run], key=itemgetter(1))
                for at in range(0, len(column), _FAN_OUT):
                    group = column[at : at + _FAN_OUT]
                    x0, y0, x1, y1, _ = zip(*group, strict=True)
                    parents.append((min(x0), y0[0], max(x1), max(y1), group))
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
