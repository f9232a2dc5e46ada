"""Compiled broad phase: a spatial hash, rebuilt with larger cells for the bodies too large for the last.

Rows of `boxes` are AABBs; rows of `traits` are shape, scale, layer, mask and static. A kernel that
fills an array returns how many rows it needed, so the caller can try again with a longer one.
"""

from math import floor, sqrt
from typing import Any

import numpy as np
from numba import float64, types

from .jit import FLOAT_ROWS, FLOATS, INT_ROWS, INTS, helper, index, kernel
from .simd import WIDTH, load, lowest_bit

Grid = tuple[float, int, int]
"""Cells per world unit, the number of buckets (a power of two), and the buckets from one row to the next."""

FEWEST_BUCKETS = 64

_CELL_MARGIN = 1.01
"""A cell's size over that of its largest box, so that boxes which meet are neighbours despite rounding."""

_FURTHEST_CELL = 2.0**44
"""Cells from the origin up to which that margin is enough. Whatever lies beyond shares the last cell."""

_SMALLEST_CELL = 1e-3
"""World units. It keeps that last cell far away when all bodies are points."""

_SAMPLE = 15


@kernel(types.Array(float64, 1, "C", readonly=True))
def all_finite(values: Any) -> bool:
    good = True
    for at in range(len(values)):
        good &= values[at] - values[at] == 0.0
    return good


@helper
def _cell(value: float, per_unit: float) -> int:
    return int(floor(min(max(value * per_unit, -_FURTHEST_CELL), _FURTHEST_CELL)))  # noqa: RUF046


@helper
def _size(boxes: Any, i: int) -> Any:
    return max(boxes[i, 2] - boxes[i, 0], boxes[i, 3] - boxes[i, 1])


@helper
def _cell_size(boxes: Any, waiting: Any, count: int) -> Any:
    """The size of the largest box that is at most twice that of the upper quartile of a sample."""
    taken = min(count, _SAMPLE)
    typical = np.inf
    for a in range(taken):
        size = _size(boxes, waiting[a * count // taken])
        below = 0
        for b in range(taken):
            below += _size(boxes, waiting[b * count // taken]) <= size
        if 4 * below >= 3 * taken:
            typical = min(typical, size)
    largest = 0.0
    for a in range(count):
        size = _size(boxes, index(waiting[a]))
        largest = max(largest, size if size <= 2 * typical else 0.0)
    return largest


@helper
def _pair_with_run(a: int, begin: int, end: int, held: Any, ids: Any, pairs: Any, found: int) -> int:
    """Pair the box at index `a` of `held` with those from `begin` to `end` that it meets."""
    side, last = len(ids), len(pairs) - 1
    x0, y0 = held[index(a)], held[index(a + side)]
    x1, y1 = held[index(a + 2 * side)], held[index(a + 3 * side)]
    while True:
        bits = (1 << min(end - begin, WIDTH)) - 1
        bits &= (load(held, begin) <= x1) & (x0 <= load(held, begin + 2 * side))
        bits &= (load(held, begin + side) <= y1) & (y0 <= load(held, begin + 3 * side))
        while True:  # the first round writes a row whether or not it counts, which saves a branch
            at = index(min(found, last))
            pairs[at, 0], pairs[at, 1] = ids[index(a)], ids[index(begin + lowest_bit(bits | 1 << WIDTH - 1))]
            found += bits != 0
            bits &= bits - 1
            if not bits:
                break
        begin += WIDTH
        if begin >= end:
            return found


@helper
def _fill_grid(boxes: Any, waiting: Any, count: int, limit: float, grid: Grid, scratch: Any) -> Any:
    """Sort the boxes up to `limit` in size into `held` by bucket, with the larger ones after them.

    Returns how many are larger; they are left in `waiting`.
    """
    per_unit, buckets, stride = grid
    homes, starts, held, ids = scratch
    for bucket in range(buckets + 1):
        starts[bucket] = 0
    for a in range(count):
        i = index(waiting[a])
        bucket = (_cell(boxes[i, 1], per_unit) * stride + _cell(boxes[i, 0], per_unit)) & (buckets - 1)
        homes[a] = bucket = bucket if _size(boxes, i) <= limit else buckets
        starts[index(bucket)] += 1
    large, total = starts[buckets], 0
    for bucket in range(buckets + 1):
        total += starts[bucket]
        starts[bucket] = total
    for a in range(count):
        i, home = index(waiting[a]), index(homes[a])
        starts[home] = at = starts[home] - 1
        for side in range(4):
            held[index(at + side * len(ids))] = boxes[i, side]
        ids[index(at)] = i
    for a in range(large):
        waiting[a] = ids[count - large + a]
    return large


@kernel(FLOAT_ROWS, FLOAT_ROWS, INTS, INTS, INTS, FLOATS, INTS, INT_ROWS)
def grid_pairs(
    boxes: Any, traits: Any, waiting: Any, homes: Any, starts: Any, held: Any, ids: Any, pairs: Any
) -> int:
    """Fill `pairs` with the bodies whose AABBs overlap. The arrays between are scratch space.

    Each box lies in the cell of its lowest corner, and a row of cells maps to consecutive buckets. `held` has
    the boxes in bucket order, as four columns as long as `ids`, which is WIDTH longer than there are bodies.
    """
    count = found = 0
    for i in range(len(boxes)):
        waiting[index(count)] = i
        count += (traits[i, 2] != 0.0) & (traits[i, 3] != 0.0)
    while count:
        limit = _cell_size(boxes, waiting, count)
        size = max(limit * _CELL_MARGIN, _SMALLEST_CELL)
        per_unit, buckets = 1 / size, FEWEST_BUCKETS
        while buckets < count:
            buckets *= 2
        wrap, stride = buckets - 1, int(sqrt(buckets) * 1.618) | 1
        large = _fill_grid(
            boxes, waiting, count, limit, (per_unit, buckets, stride), (homes, starts, held, ids)
        )
        small, side = count - large, len(ids)
        # A small box looks at the rest of its own cell, the next cell, and the three cells above.
        for a in range(small):
            home = (_cell(held[a + side], per_unit) * stride + _cell(held[a], per_unit)) & wrap
            above = (home + stride - 1) & wrap
            found = _pair_with_run(a, a + 1, starts[index(min(home + 2, buckets))], held, ids, pairs, found)
            begin, end = starts[index(above)], starts[index(min(above + 3, buckets))]
            found = _pair_with_run(a, begin, end, held, ids, pairs, found)
            beyond = max(home + 2, above + 3) - buckets
            if beyond > 0:
                found = _pair_with_run(a, 0, starts[beyond], held, ids, pairs, found)
        # A large box looks at all the cells it covers, or at every small box if the cells would wrap around.
        for a in range(small, count):
            left, low = _cell(held[a], per_unit) - 1, _cell(held[a + side], per_unit) - 1
            columns = _cell(held[a + 2 * side], per_unit) + 1 - left
            rows = _cell(held[a + 3 * side], per_unit) + 1 - low
            if columns > stride or rows > buckets // stride:
                found = _pair_with_run(a, 0, small, held, ids, pairs, found)
                continue
            for row in range(low, low + rows):
                first = (row * stride + left) & wrap
                begin, end = starts[first], starts[min(first + columns, buckets)]
                found = _pair_with_run(a, begin, end, held, ids, pairs, found)
                if first + columns > buckets:
                    found = _pair_with_run(a, 0, starts[first + columns - buckets], held, ids, pairs, found)
        count = large
    return found


@kernel(INT_ROWS, FLOAT_ROWS, INTS, INT_ROWS)
def filter_and_sort(pairs: Any, traits: Any, starts: Any, spare: Any) -> int:
    """Keep the pairs whose layers agree and that are not both static, lower body first, in order."""
    count = 0
    for at in range(len(pairs)):
        i, j = min(pairs[at, 0], pairs[at, 1]), max(pairs[at, 0], pairs[at, 1])
        pairs[count, 0], pairs[count, 1] = i, j
        count += (
            (int(traits[i, 2]) & int(traits[j, 3]) != 0)
            & (int(traits[j, 2]) & int(traits[i, 3]) != 0)
            & (traits[i, 4] * traits[j, 4] == 0.0)
        )
    for column in range(1, -1, -1):
        for i in range(len(traits) + 1):
            starts[i] = 0
        for at in range(count):
            starts[pairs[at, column] + 1] += 1
        total = 0
        for i in range(len(traits) + 1):
            total += starts[i]
            starts[i] = total
        for at in range(count):
            to = starts[pairs[at, column]]
            starts[pairs[at, column]] = to + 1
            spare[to, 0], spare[to, 1] = pairs[at, 0], pairs[at, 1]
        pairs, spare = spare, pairs
    return count


@kernel(FLOAT_ROWS, float64, float64, float64, float64, float64, float64, INTS)
def scan(boxes: Any, x0: float, y0: float, x1: float, y1: float, dx: float, dy: float, found: Any) -> int:
    """Fill `found` with the bodies whose AABBs a box touches while it moves by (dx, dy)."""
    left, right, low, high = x0 + min(dx, 0.0), x1 + max(dx, 0.0), y0 + min(dy, 0.0), y1 + max(dy, 0.0)
    wide, tall = abs(dx), abs(dy)
    count = 0
    for i in range(len(boxes)):
        a, b, c, d = boxes[i, 0] - x1, boxes[i, 1] - y1, boxes[i, 2] - x0, boxes[i, 3] - y0
        beside = abs((a + c) * dy - (b + d) * dx) > (c - a) * tall + (d - b) * wide + 2e-15 * wide * tall
        meets = (boxes[i, 0] <= right) & (boxes[i, 2] >= left) & (boxes[i, 1] <= high) & (boxes[i, 3] >= low)
        found[count] = i
        count += meets & (not beside)
    return count
