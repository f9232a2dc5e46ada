"""Compiled broad phase: a hashed grid, made again with larger cells for the bodies too large for the last.

Rows of `boxes` are x0, y0, x1, y1; rows of `traits` are shape, scale, layer, mask and static. A kernel that
fills an array returns how many rows it needed, so the caller can try again with a longer one.
"""

from math import floor, sqrt
from typing import Any

import numpy as np
from numba import float64, int32, int64, types

from .jit import helper, kernel

_FURTHEST_CELL = 2.0**61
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
        size = _size(boxes, waiting[a])
        largest = max(largest, size if size <= 2 * typical else 0.0)
    return largest


@kernel(
    float64[:, ::1],
    float64[:, ::1],
    int32[::1],
    int32[::1],
    int32[::1],
    float64[:, ::1],
    int64[:, ::1],
    int32[:, ::1],
)
def grid_pairs(
    boxes: Any, traits: Any, waiting: Any, homes: Any, starts: Any, held: Any, tags: Any, pairs: Any
) -> int:
    """Fill `pairs` with the bodies whose boxes meet. The arrays between are scratch space.

    Each box lies in the cell of its lowest corner. `held` has the boxes sorted by cell, so that a row of
    neighbouring cells is one run of it, and `tags` has the body and the row of each.
    """
    count = 0
    for i in range(len(boxes)):
        waiting[count] = i
        count += (traits[i, 2] != 0.0) & (traits[i, 3] != 0.0)
    found, last = 0, len(pairs) - 1
    while count:
        limit = _cell_size(boxes, waiting, count)
        size = max(limit * (1 + 1e-9), 1e-9)
        per_unit = 1 / size
        buckets = 4
        while buckets < 2 * count:
            buckets *= 2
        wrap, stride = buckets - 1, int(sqrt(buckets) * 1.618) | 1
        for bucket in range(buckets + 1):
            starts[bucket] = 0
        small = 0
        for a in range(count):
            i = waiting[a]
            homes[a] = -1
            if _size(boxes, i) <= limit:
                bucket = (
                    (_cell(boxes[i, 1], per_unit) & wrap) * stride + _cell(boxes[i, 0], per_unit)
                ) & wrap
                homes[a] = bucket
                starts[bucket] += 1
                small += 1
        total = 0
        for bucket in range(buckets + 1):
            total += starts[bucket]
            starts[bucket] = total
        large = 0
        for a in range(count):
            i, bucket = waiting[a], homes[a]
            if bucket < 0:
                waiting[large] = i
                at = small + large
                large += 1
            else:
                starts[bucket] -= 1
                at = starts[bucket]
            for side in range(4):
                held[at, side] = boxes[i, side]
            tags[at, 0], tags[at, 1] = i, _cell(boxes[i, 1], per_unit)
        for a in range(count):
            i, x0, y0, x1, y1 = tags[a, 0], held[a, 0], held[a, 1], held[a, 2], held[a, 3]
            # Of two small boxes, the one in the lower row, or else the earlier, reports the pair.
            own_row = tags[a, 1] if a < small else -(2**62)
            low, high = own_row if a < small else _cell(y0 - size, per_unit), _cell(y1, per_unit)
            left = _cell(x0 - size, per_unit)
            columns = _cell(x1, per_unit) - left + 1
            if columns >= buckets or (high - low + 1.0) * (1.0 + columns / 2) > small + 16:
                for b in range(small):
                    meets = (held[b, 0] <= x1) & (held[b, 2] >= x0) & (held[b, 1] <= y1) & (held[b, 3] >= y0)
                    if meets & ((tags[b, 1] > own_row) | ((tags[b, 1] == own_row) & (b > a))):
                        pairs[min(found, last), 0], pairs[min(found, last), 1] = i, tags[b, 0]
                        found += 1
                continue
            for row in range(low, high + 1):
                first = ((row & wrap) * stride + left) & wrap
                end = first + columns
                begin = starts[first]
                stop = starts[end] if end <= buckets else small + starts[end - buckets]
                after = a if row == own_row else -1
                for run in range(begin, stop):
                    b = np.uint64(run if run < small else run - small)
                    meets = (held[b, 0] <= x1) & (held[b, 2] >= x0) & (held[b, 1] <= y1) & (held[b, 3] >= y0)
                    at = min(found, last)
                    pairs[at, 0], pairs[at, 1] = i, tags[b, 0]
                    found += meets & (tags[b, 1] == row) & (np.int64(b) > after)
        count = large
    return found


@kernel(int32[:, ::1], float64[:, ::1], int32[::1], int32[:, ::1])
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


@kernel(float64[:, ::1], float64, float64, float64, float64, float64, float64, int32[::1])
def scan(boxes: Any, x0: float, y0: float, x1: float, y1: float, dx: float, dy: float, found: Any) -> int:
    """Fill `found` with the bodies whose boxes a box meets while it moves by (dx, dy)."""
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
