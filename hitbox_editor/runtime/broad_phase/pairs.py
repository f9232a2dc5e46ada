"""Broad phases in plain Python: which pairs of AABBs overlap. Each returns every pair once, in any order."""

from bisect import bisect
from math import isqrt
from operator import itemgetter

from ..numeric import AABB

Item = tuple[float, float, float, float, int]
"""x0, y0, x1, y1 and an index."""

_LEAF = 8
"""Boxes in a quadtree cell above which it splits."""

_LEFT = itemgetter(0)


def strip_pairs(items: list[Item]) -> list[tuple[int, int]]:
    """The overlapping pairs, by sweep and prune along x within rows of about equally many AABBs.

    Rows are cut at quantiles of y, so no distribution of positions or sizes makes the rows many or crowded.
    """
    rows = isqrt(len(items)) // 2
    stride = max(1, len(items) // (6 * rows + 1))
    sample = sorted([item[1] for item in items[::stride]])
    cuts = sorted({sample[len(sample) * row // rows] for row in range(1, rows)})
    tops = [*cuts, float("inf")]
    # For each row: the boxes that the sweep line still crosses, and the greatest x1 among them.
    active: list[list[Item]] = [[] for _ in tops]
    right = [-float("inf")] * len(tops)
    pairs = []
    for item in sorted(items, key=_LEFT):
        x0, y0, x1, y1, index = item
        row = home = bisect(cuts, y0)
        while True:
            if x0 > right[row]:
                active[row] = [item]
                right[row] = x1
            else:
                still = active[row]
                active[row] = kept = [item]
                for other in still:
                    if other[2] >= x0:
                        kept.append(other)
                        # A pair that shares several rows counts in the lowest of them.
                        if other[1] <= y1 and other[3] >= y0 and (row == home or other[1] >= cuts[row - 1]):
                            pairs.append((other[4], index))
                if x1 > right[row]:
                    right[row] = x1
            if y1 < tops[row] or row == len(cuts):
                break
            row += 1
    return pairs


def quadtree_pairs(items: list[Item], cells: list[AABB] | None = None) -> list[tuple[int, int]]:
    """The overlapping pairs, by a quadtree. An AABB that straddles a split stays in the parent cell.

    Every cell is appended to `cells`, if given.
    """
    pairs: list[tuple[int, int]] = []
    work: list[tuple[AABB, list[Item], list[Item]]] = []
    if items:
        work.append((_extent(items), sorted(items, key=_LEFT), []))
    while work:
        cell, inside, above = work.pop()
        if cells is not None:
            cells.append(cell)
        own = inside
        quarters: list[tuple[AABB, list[Item]]] = []
        if len(inside) > _LEAF:
            own, quarters = _split(cell, inside)
            if any(len(held) == len(inside) for _, held in quarters):
                # Shrink the cell to fit them, which also ends the splitting if they coincide.
                tight = _extent(inside)
                own, quarters = ([], [(tight, inside)]) if tight != cell else (inside, [])
        _sweep(own, above, pairs)
        above = above + own
        for quarter, held in quarters:
            x0, y0, x1, y1 = quarter
            near = held and [o for o in above if o[0] <= x1 and o[2] >= x0 and o[1] <= y1 and o[3] >= y0]
            work.append((quarter, held, near))
    return pairs


def _extent(items: list[Item]) -> AABB:
    x0, y0, x1, y1, _ = zip(*items, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _split(cell: AABB, items: list[Item]) -> tuple[list[Item], list[tuple[AABB, list[Item]]]]:
    x0, y0, x1, y1 = cell
    x, y = x0 / 2 + x1 / 2, y0 / 2 + y1 / 2
    across: list[Item] = []
    held: list[list[Item]] = [[], [], [], []]
    for item in items:
        if item[0] <= x <= item[2] or item[1] <= y <= item[3]:
            across.append(item)
        else:
            held[(item[0] > x) + 2 * (item[1] > y)].append(item)
    quarters = (x0, y0, x, y), (x, y0, x1, y), (x0, y, x, y1), (x, y, x1, y1)
    return across, list(zip(quarters, held, strict=True))


def _sweep(own: list[Item], above: list[Item], pairs: list[tuple[int, int]]) -> None:
    """Pair a cell's boxes, which are sorted by x0, with each other and with those of its ancestors."""
    for at, (x0, y0, x1, y1, index) in enumerate(own, 1):
        for later in range(at, len(own)):
            other = own[later]
            if other[0] > x1:
                break
            if other[1] <= y1 and other[3] >= y0:
                pairs.append((index, other[4]))
        for other in above:
            if other[0] <= x1 and other[2] >= x0 and other[1] <= y1 and other[3] >= y0:
                pairs.append((index, other[4]))
