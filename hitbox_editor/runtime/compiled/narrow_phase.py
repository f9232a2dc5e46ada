"""Compiled AABBs and exact tests. They decide by the same rule as `overlap`, so they find the same hits."""

from math import factorial, pi
from typing import Any

import numpy as np
from numba import float64, from_dtype, uint8

from .jit import FLOAT_ROWS, FLOATS, INT_ROWS, INTS, helper, index, kernel
from .simd import ALL, SHIFT, WIDTH, load, lowest_bit

NODE = np.dtype(
    [(name, "f8") for name in ("x", "y", "w", "h", "radius")]
    + [(name, "i4") for name in ("first", "last", "at", "form", "kind", "unused")]
)
"""A shape, a zone or a piece, with the centre and the half extents of its AABB.

The children of a shape or zone are the nodes from `first` to `last`; their AABBs are also in the table of
numbers from `at`, in blocks of WIDTH. A shape's `radius` bounds it, and its `form` is 1 if slender. A piece
has `last` points and `first` oblique planes, and from `at` five blocks: their x, y, nx, ny and d.
"""
NODE_FORMAT = "=5d6i"
TRANSFORM_NUMBERS = 11
POLYGON, BOX, CIRCLE = 0, 1, 2

Transform = tuple[float, float, float, float, float]
"""From one body's space to another's: scaled cosine and sine, the offset, and the slack for touching."""

NODES = from_dtype(NODE)[::1]
_COSINE = tuple((-1) ** n / factorial(2 * n) for n in range(8, -1, -1))
_SINE = tuple((-1) ** n / factorial(2 * n + 1) for n in range(8, -1, -1))


@helper
def reduced(degrees: float) -> Any:
    return degrees if abs(degrees) < 1e4 else np.fmod(degrees, 360.0)


@helper
def cos_sin(degrees: float) -> tuple[float, float]:
    """To full precision and exact at right angles, by series: the C library's branches cost far more."""
    quarters = np.floor(degrees * (1 / 90) + 0.5)
    halves = np.floor(quarters / 2)
    x = (degrees - 90.0 * quarters) * (pi / 180)
    c = s = 0.0
    for term in range(len(_SINE)):
        c, s = c * (x * x) + _COSINE[term], s * (x * x) + _SINE[term]
    odd, sign = quarters - 2 * halves, 1 - 2 * (halves - 2 * np.floor(halves / 2))
    return sign * (c * (1 - odd) - s * x * odd), sign * (s * x * (1 - odd) + c * odd)


@helper
def aabb_in(node: Any, transform: Transform) -> tuple[float, float, float, float]:
    """The centre and the half extents of a node's AABB in the other body's coordinates."""
    c, s, tx, ty, slack = transform
    x, y = c * node.x - s * node.y + tx, s * node.x + c * node.y + ty
    return x, y, abs(c) * node.w + abs(s) * node.h + slack, abs(s) * node.w + abs(c) * node.h + slack


@kernel(FLOAT_ROWS, FLOAT_ROWS, NODES, float64, FLOAT_ROWS)
def fill_boxes(poses: Any, traits: Any, nodes: Any, epsilon: float, boxes: Any) -> None:
    """Every body's loose AABB."""
    for i in range(len(poses)):
        shape, scale = nodes[np.uint32(traits[i, 0])], traits[i, 1]
        x = y = 0.0
        w = h = shape.radius * scale + epsilon
        if shape.form:
            c, s = cos_sin(reduced(poses[i, 2]))
            x, y, w, h = aabb_in(shape, (c * scale, s * scale, 0.0, 0.0, epsilon))
        boxes[i, 0], boxes[i, 1] = poses[i, 0] + (x - w), poses[i, 1] + (y - h)
        boxes[i, 2], boxes[i, 3] = poses[i, 0] + (x + w), poses[i, 1] + (y + h)


@helper
def _aabbs_overlap(
    a: Any, row: int, rows: int, at: int, nodes: Any, numbers: Any, to_b: Transform, to_a: Transform
) -> Any:
    """Some children of `a` against the block of boxes at `at`: WIDTH bits for each, set where they meet."""
    x, y = load(numbers, at), load(numbers, at + WIDTH)
    w, h = load(numbers, at + 2 * WIDTH), load(numbers, at + 3 * WIDTH)
    c, s, tx, ty, slack = to_a
    u, v = c * x - s * y + tx, s * x + c * y + ty
    wide, tall = abs(c) * w + abs(s) * h + slack, abs(s) * w + abs(c) * h + slack
    x0, x1, y0, y1, u0, u1, v0, v1 = x - w, x + w, y - h, y + h, u - wide, u + wide, v - tall, v + tall
    bits = 0
    for step in range(min(rows, a.last - row)):
        node = nodes[index(row + step)]
        nx, ny, nw, nh = aabb_in(node, to_b)
        meet = (x0 <= nx + nw) & (nx - nw <= x1) & (y0 <= ny + nh) & (ny - nh <= y1)
        meet &= (u0 <= node.x + node.w) & (node.x - node.w <= u1)
        meet &= (v0 <= node.y + node.h) & (node.y - node.h <= v1)
        bits |= meet << (WIDTH * step)
    return bits


@helper
def _separates(piece: Any, other: Any, numbers: Any, transform: Transform) -> Any:
    """Whether a side of the piece's AABB, or one of its oblique edges, is a separating axis."""
    c, s, tx, ty, slack = transform
    xs, ys = load(numbers, other.at), load(numbers, other.at + WIDTH)
    x, y = c * xs - s * ys + tx, s * xs + c * ys + ty
    w, h = piece.w + slack, piece.h + slack
    apart = ((x > piece.x + w) == ALL) | ((piece.x - w > x) == ALL)
    apart |= ((y > piece.y + h) == ALL) | ((piece.y - h > y) == ALL)
    at = piece.at + 2 * WIDTH
    while True:  # two planes a round, so that most pieces take the same number of rounds
        for plane in (at, at + 1):
            nx, ny = numbers[index(plane)], numbers[index(plane + WIDTH)]
            d = numbers[index(plane + 2 * WIDTH)]
            apart |= (nx * x + ny * y > d + slack) == ALL
        at += 2
        if at >= piece.at + 2 * WIDTH + piece.first:
            return apart


@helper
def _within(piece: Any, numbers: Any, x: float, y: float, radius: float) -> Any:
    """Whether a piece comes within `radius` of a point."""
    px, py = abs(x - piece.x), abs(y - piece.y)
    if piece.form == CIRCLE:
        return px * px + py * py <= (radius + piece.radius) * (radius + piece.radius)
    px, py = max(px - piece.w, 0.0), max(py - piece.h, 0.0)
    if piece.form == BOX:
        return px * px + py * py <= radius * radius
    levels = load(numbers, piece.at + 2 * WIDTH) * x + load(numbers, piece.at + 3 * WIDTH) * y
    inside = (px + py == 0.0) & ((levels <= load(numbers, piece.at + 4 * WIDTH)) == ALL)
    x0, y0 = numbers[piece.at + WIDTH - 1], numbers[piece.at + 2 * WIDTH - 1]
    for at in range(piece.at, piece.at + piece.last):
        ex, ey, px, py = numbers[at] - x0, numbers[at + WIDTH] - y0, x - x0, y - y0
        along = min(max((px * ex + py * ey) / (ex * ex + ey * ey), 0.0), 1.0)
        px, py = px - along * ex, py - along * ey
        inside |= px * px + py * py <= radius * radius
        x0, y0 = numbers[at], numbers[at + WIDTH]
    return inside


@helper
def _pieces_touch(p: Any, q: Any, numbers: Any, to_b: Transform, to_a: Transform, ratio: float) -> Any:
    if (p.form | q.form) & CIRCLE:
        if p.form != CIRCLE:
            p, q, to_b, ratio = q, p, to_a, 1 / ratio
        x, y, _, _ = aabb_in(p, to_b)
        return _within(q, numbers, x, y, p.radius * ratio + to_b[4])
    return not (_separates(q, p, numbers, to_b) | _separates(p, q, numbers, to_a))


@helper
def _zones_touch(
    a: Any, b: Any, nodes: Any, numbers: Any, to_b: Transform, to_a: Transform, ratio: float
) -> bool:
    """Whether any two pieces touch, apart from the first of each."""
    rows, row, tried = WIDTH if b.last - b.first <= WIDTH else 1, a.first, 1
    while row < a.last:
        column, at = b.first, b.at
        if rows == 1:  # b has many pieces, so first see whether this one is near it at all
            x, y, w, h = aabb_in(nodes[index(row)], to_b)
            column = b.last if abs(x - b.x) > w + b.w or abs(y - b.y) > h + b.h else column
        while column < b.last:
            bits = _aabbs_overlap(a, row, rows, at, nodes, numbers, to_b, to_a) & ~tried
            while bits:
                bit = lowest_bit(bits)
                p, q = nodes[index(row + (bit >> SHIFT))], nodes[index(column + (bit & WIDTH - 1))]
                if _pieces_touch(p, q, numbers, to_b, to_a, ratio):
                    return True
                bits &= bits - 1
            column, at, tried = column + WIDTH, at + 4 * WIDTH, 0
        row, tried = row + rows, 0
    return False


@kernel(INT_ROWS, FLOAT_ROWS, FLOAT_ROWS, NODES, float64, FLOATS, FLOATS, FLOAT_ROWS)
def relative_transforms(
    pairs: Any, poses: Any, traits: Any, nodes: Any, epsilon: float, cosines: Any, sines: Any, transforms: Any
) -> int:
    """Keep the pairs whose bounding circles meet, and return how many that is.

    Each gets a row of `transforms`: a to b, b to a, and a's scale over b's. `cosines` and
    `sines` are scratch space, two for each pair.
    """
    count = 0
    for pair in range(len(pairs)):
        i, j = index(pairs[pair, 0]), index(pairs[pair, 1])
        radius = nodes[np.uint32(traits[i, 0])].radius * traits[i, 1] + 2 * epsilon
        radius += nodes[np.uint32(traits[j, 0])].radius * traits[j, 1]
        dx, dy, angle = poses[i, 0] - poses[j, 0], poses[i, 1] - poses[j, 1], reduced(poses[j, 2])
        pairs[index(count), 0], pairs[index(count), 1] = i, j
        cosines[index(2 * count)], cosines[index(2 * count + 1)] = angle, reduced(poses[i, 2]) - angle
        count += dx * dx + dy * dy <= radius * radius
    for at in range(2 * count):
        cosines[at], sines[at] = cos_sin(cosines[at])
    for pair in range(count):
        i, j, row = index(pairs[pair, 0]), index(pairs[pair, 1]), transforms[pair]
        dx, dy = poses[i, 0] - poses[j, 0], poses[i, 1] - poses[j, 1]
        c, s = cosines[2 * pair], sines[2 * pair]
        x, y, c, s = c * dx + s * dy, c * dy - s * dx, cosines[2 * pair + 1], sines[2 * pair + 1]
        per_a, per_b = 1 / traits[i, 1], 1 / traits[j, 1]
        ratio, back = traits[i, 1] * per_b, traits[j, 1] * per_a
        row[0], row[1], row[2], row[3], row[4] = c * ratio, s * ratio, x * per_b, y * per_b, epsilon * per_b
        row[5], row[6] = c * back, -s * back
        row[7], row[8] = -(c * x + s * y) * per_a, (s * x - c * y) * per_a
        row[9], row[10] = epsilon * per_a, ratio
    return count


@helper
def _transforms(transforms: Any, pair: int) -> tuple[Transform, Transform, float]:
    row = transforms[index(pair)]
    return (row[0], row[1], row[2], row[3], row[4]), (row[5], row[6], row[7], row[8], row[9]), row[10]


@helper
def _near_zones(
    pairs: Any, transforms: Any, traits: Any, nodes: Any, numbers: Any, roles: Any, rows: Any
) -> int:
    """Fill `rows` with the zones whose AABBs overlap and whose kinds fit: the pair, and the two nodes."""
    found = 0
    for pair in range(len(pairs)):
        a = nodes[np.uint32(traits[index(pairs[pair, 0]), 0])]
        b = nodes[np.uint32(traits[index(pairs[pair, 1]), 0])]
        to_b, to_a, _ = _transforms(transforms, pair)
        # Up to WIDTH of a's zones share one word of bits, unless that would spoil the order of the hits.
        together, first = WIDTH if b.last - b.first <= WIDTH else 1, a.first
        while first < a.last:
            column, at = b.first, b.at
            while column < b.last:
                bits = _aabbs_overlap(a, first, together, at, nodes, numbers, to_b, to_a)
                while bits:
                    bit = lowest_bit(bits)
                    bits &= bits - 1
                    za, zb = first + (bit >> SHIFT), column + (bit & WIDTH - 1)
                    out = index(min(found, len(rows) - 1))
                    rows[out, 0], rows[out, 2], rows[out, 3] = pair, za, zb
                    role_a, role_b = roles[index(nodes[index(za)].kind)], roles[index(nodes[index(zb)].kind)]
                    found += (role_a & (role_b >> 1)) | (role_b & (role_a >> 1))
                column, at = column + WIDTH, at + 4 * WIDTH
            first += together
    return found


@kernel(INT_ROWS, FLOAT_ROWS, FLOAT_ROWS, NODES, FLOATS, uint8[::1], INTS, INT_ROWS)
def find_hits(
    pairs: Any, transforms: Any, traits: Any, nodes: Any, numbers: Any, roles: Any, unsure: Any, hits: Any
) -> Any:
    """Fill `hits` with rows of two bodies and the nodes of two zones, and return how many.

    A result of `len(hits)` or more means that it needs more rows than that. `unsure` is scratch space as long
    as `hits`. `roles` has for each kind: 1 if it may be a hit's first zone, plus 2 if it may be the second.
    Each stage runs over all candidates before the next begins, which leaves few branches to mispredict.
    """
    count = _near_zones(pairs, transforms, traits, nodes, numbers, roles, hits)
    if count >= len(hits):
        return count
    # The first pieces are the largest, and most often settle it. Column 1 holds the verdict for now.
    left = 0
    for at in range(count):
        a, b = nodes[index(hits[at, 2])], nodes[index(hits[at, 3])]
        to_b, to_a, ratio = _transforms(transforms, hits[at, 0])
        touch = _pieces_touch(nodes[index(a.first)], nodes[index(b.first)], numbers, to_b, to_a, ratio)
        hits[at, 1], unsure[index(left)] = touch, at
        left += (not touch) & (a.last - a.first + b.last - b.first > 2)
    for each in range(left):
        row = hits[index(unsure[each])]
        to_b, to_a, ratio = _transforms(transforms, row[0])
        row[1] = _zones_touch(nodes[index(row[2])], nodes[index(row[3])], nodes, numbers, to_b, to_a, ratio)
    found = 0
    for at in range(count):
        pair, touch, za, zb = index(hits[at, 0]), hits[at, 1], hits[at, 2], hits[at, 3]
        out = hits[index(found)]
        forward = roles[index(nodes[index(za)].kind)] & (roles[index(nodes[index(zb)].kind)] >> 1)
        out[index(1 - forward)], out[index(forward)] = pairs[pair, 0], pairs[pair, 1]
        out[index(3 - forward)], out[index(2 + forward)] = za, zb
        found += touch
    return found
