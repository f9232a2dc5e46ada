"""Compiled straight sweeps of many bodies, for `World.sweep_many`.

Two convex pieces first touch where a vertex of one meets an edge of the other or, if one is a circle, a
vertex. The kernel settles a sweep only if one such event is clearly the first, or there is clearly none.
It also settles a start that clearly overlaps. Whatever is within a margin of touching at the start, of
grazing or of a tie is left to `collision.sweep`, so the rules for those cases exist once.
"""

from math import inf, sqrt
from typing import Any

import numpy as np
from numba import uint8

from ..numeric import EPSILON, FLUSH, MAX_COORDINATE, STOP_GAP
from .jit import FLOAT_ROWS, FLOATS, INTS, helper, index, kernel
from .narrow_phase import NODES, aabb_in, cos_sin, reduced
from .simd import WIDTH

T, NX, NY, PX, PY, BODY, ZONE_A, ZONE_B, EARLIEST, DOUBT, GAP, COLUMNS = range(12)
"""A row of results. BODY is -1 for a miss. EARLIEST is when the hit came within the margin, and DOUBT when
anything else did: the row holds only if DOUBT is after T. GAP is minus the depth of a start that overlaps."""

_MARGIN = 100 * EPSILON
"""World units. Well above every tolerance of `collision.sweep`."""

_GLANCING = 1e-3
"""The sine of the angle to a surface below which a hit is too ill-conditioned to settle."""

_SAME = (1.0, 0.0, 0.0, 0.0, 0.0)
"""The transform that changes nothing."""


@helper
def _to_edge(x: float, y: float, edge: Any, dx: float, dy: float, radius: float, margin: float) -> Any:
    """When a moving circle comes within `margin` of an edge, when it hits (2 if unclear), and the normal."""
    x0, y0, x1, y1 = edge
    length = sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
    nx, ny = (y1 - y0) / length, (x0 - x1) / length
    gap, rate = nx * (x - x0) + ny * (y - y0) - radius, -(nx * dx + ny * dy)
    if not (gap > 0.0 and rate > 0.0):
        return 2.0, 2.0, nx, ny
    t, slack = gap / rate, margin + _GLANCING * radius
    along = nx * (y + dy * min(t, 1.0) - y0) - ny * (x + dx * min(t, 1.0) - x0)
    if not -slack <= along <= length + slack:
        return 2.0, 2.0, nx, ny
    clear = slack < along < length - slack and rate * rate > _GLANCING**2 * (dx * dx + dy * dy)
    return (gap - margin) / rate, t if clear and gap + margin < rate else 2.0, nx, ny


@helper
def _to_vertex(x: float, y: float, dx: float, dy: float, radius: float, margin: float) -> Any:
    """As `_to_edge`, for a vertex at (0, 0)."""
    length = sqrt(dx * dx + dy * dy)
    ahead, aside = -(x * dx + y * dy) / length, abs(x * dy - y * dx) / length
    if not (ahead > 0.0 and aside <= radius + margin):
        return 2.0, 2.0, 0.0, 0.0
    earliest = (ahead - sqrt((radius + margin - aside) * (radius + margin + aside))) / length
    if aside >= radius * (1 - _GLANCING) - margin:
        return earliest, 2.0, 0.0, 0.0
    t = (ahead - sqrt((radius - aside) * (radius + aside))) / length
    return earliest, t if 2 * t - earliest < 1.0 else 2.0, (x + dx * t) / radius, (y + dy * t) / radius


@helper
def _vertex(piece: Any, at: int, numbers: Any, transform: Any) -> Any:
    c, s, tx, ty, _ = transform
    x, y = numbers[index(piece.at + at)], numbers[index(piece.at + WIDTH + at)]
    return c * x - s * y + tx, s * x + c * y + ty


@helper
def _record(row: Any, earliest: float, hit: Any, margin: float) -> None:
    """Keep the earlier of the row's hit and this one, and the other as a doubt unless they are the same."""
    same = row[BODY] == hit[BODY]
    for column in range(BODY):
        same &= abs(row[column] - hit[column]) <= margin / 1e4
    if same:  # pieces that share a vertex, or zones that share an edge: the earlier zone came first
        return
    if hit[T] < row[T]:
        earliest, row[EARLIEST] = row[EARLIEST], earliest
        for column in range(EARLIEST):
            row[column] = hit[column]
    row[DOUBT] = min(row[DOUBT], earliest)


@helper
def _sweep_pieces(p: Any, q: Any, numbers: Any, to_b: Any, move: Any, names: Any, row: Any) -> None:
    """Record every event of two pieces. All is in b's local space; `names` are the body and the zones."""
    dx, dy, ratio, scale = move
    margin = to_b[4]
    radius = p.radius * ratio + q.radius
    stop = STOP_GAP / scale if radius == 0.0 and p.last < 3 and q.last < 3 else 0.0
    px0, py0 = _vertex(p, p.last - 1, numbers, to_b)
    for i in range(p.last):
        px, py = _vertex(p, i, numbers, to_b)
        qx0, qy0 = _vertex(q, q.last - 1, numbers, _SAME)
        for j in range(q.last):
            qx, qy = _vertex(q, j, numbers, _SAME)
            for event in range(3):
                earliest = t = 2.0
                x, y, nx, ny = qx, qy, 0.0, 0.0
                if event == 0:
                    earliest, t, nx, ny = _to_vertex(px - qx, py - qy, dx, dy, radius, margin)
                elif event == 1 and q.last > 1:
                    earliest, t, nx, ny = _to_edge(px, py, (qx0, qy0, qx, qy), dx, dy, radius + stop, margin)
                    x, y = px + dx * t - nx * (radius + stop), py + dy * t - ny * (radius + stop)
                elif event == 2 and p.last > 1:
                    earliest, t, nx, ny = _to_edge(
                        qx, qy, (px0, py0, px, py), -dx, -dy, radius + stop, margin
                    )
                    nx, ny = -nx, -ny
                if earliest <= row[T]:
                    hit = (t, nx, ny, x + nx * q.radius, y + ny * q.radius, names[0], names[1], names[2])
                    _record(row, earliest, hit, margin)
            qx0, qy0 = qx, qy
        px0, py0 = px, py


@helper
def _support(piece: Any, numbers: Any, transform: Any, nx: float, ny: float) -> Any:
    """How far a piece's vertices reach in a direction."""
    most = -inf
    for at in range(piece.last):
        x, y = _vertex(piece, at, numbers, transform)
        most = max(most, nx * x + ny * y)
    return most


@helper
def _face(piece: Any, numbers: Any, transform: Any, nx: float, ny: float, least: float) -> Any:
    """The span along (-ny, nx) of the vertices that reach at least that far along (nx, ny)."""
    low, high = inf, -inf
    for at in range(piece.last):
        x, y = _vertex(piece, at, numbers, transform)
        if nx * x + ny * y >= least:
            low, high = min(low, nx * y - ny * x), max(high, nx * y - ny * x)
    return low, high


@helper
def _axis(p: Any, q: Any, numbers: Any, to_b: Any, at: int) -> Any:
    """A candidate axis, of any length: the normals of q, those of p, and from each vertex to each vertex."""
    if at < q.last:
        x0, y0 = _vertex(q, at, numbers, _SAME)
        x, y = _vertex(q, (at + 1) % q.last, numbers, _SAME)
        return y - y0, x0 - x
    x0, y0 = _vertex(p, at % p.last, numbers, to_b)
    if at < q.last + p.last:
        x, y = _vertex(p, (at + 1) % p.last, numbers, to_b)
        return y0 - y, x - x0
    x, y = _vertex(q, (at - q.last - p.last) // p.last, numbers, _SAME)
    return x0 - x, y0 - y


@helper
def _separation(p: Any, q: Any, numbers: Any, to_b: Any, radius: float) -> Any:
    """As `convex.separation`, and the gap along the next best axis."""
    gap, second, best_x, best_y = -inf, -inf, 0.0, 0.0
    for at in range(q.last + p.last + p.last * q.last * (radius > 0.0)):
        x, y = _axis(p, q, numbers, to_b, at)
        length = sqrt(x * x + y * y)
        if length > 0.0:
            nx, ny = x / length, y / length
            along = -_support(p, numbers, to_b, -nx, -ny) - _support(q, numbers, _SAME, nx, ny) - radius
            second = max(second, min(gap, along))
            if along > gap:
                gap, best_x, best_y = along, nx, ny
    return gap, second, best_x, best_y


@helper
def _starts_touching(p: Any, q: Any, numbers: Any, to_b: Any, move: Any, names: Any, row: Any) -> bool:
    """Whether two pieces start within the margin. The deepest overlap of the earliest zones is recorded."""
    margin, scale = to_b[4], move[3]
    gap, second, nx, ny = _separation(p, q, numbers, to_b, p.radius * move[2] + q.radius)
    if gap > margin:
        return False
    held = (row[BODY], row[ZONE_A], row[ZONE_B])
    is_rival = row[T] == 0.0 and names == held
    if gap >= -margin or gap == -inf:
        row[DOUBT] = 0.0
    elif row[T] > 0.0 or names < held or (is_rival and gap < row[GAP] + margin):
        level = _support(q, numbers, _SAME, nx, ny)
        low, high = _face(q, numbers, _SAME, nx, ny, level - FLUSH / scale)
        right, left = _face(p, numbers, to_b, -nx, -ny, _support(p, numbers, to_b, -nx, -ny) - FLUSH / scale)
        along = min(max((max(-left, low) + min(-right, high)) / 2, low), high)
        x, y = nx * (level + q.radius) - ny * along, ny * (level + q.radius) + nx * along
        differs = abs(nx - row[NX]) + abs(ny - row[NY]) + abs(x - row[PX]) + abs(y - row[PY]) > margin / 1e4
        if second > gap - margin or (is_rival and gap > row[GAP] - margin and differs):
            row[DOUBT] = 0.0
        row[T], row[NX], row[NY], row[PX], row[PY], row[GAP] = 0.0, nx, ny, x, y, gap
        row[BODY], row[ZONE_A], row[ZONE_B] = names
    return True


@helper
def _misses(x: float, y: float, w: float, h: float, dx: float, dy: float) -> Any:
    """Whether the move from (x, y) by (dx, dy) misses the box of half extents w and h about (0, 0)."""
    wide, tall = abs(dx), abs(dy)
    beside = abs(x * dy - y * dx) > w * tall + h * wide
    return (abs(x + dx / 2) > w + wide / 2) | (abs(y + dy / 2) > h + tall / 2) | beside


@helper
def _sweep_bodies(
    mover: Any, target: Any, motion: Any, nodes: Any, numbers: Any, roles: Any, row: Any
) -> None:
    """Record every event of two bodies, each given as its x, y, angle, shape node, scale and index."""
    dx, dy, margin = motion
    a, b, scale, ratio = nodes[index(mover[3])], nodes[index(target[3])], target[4], mover[4] / target[4]
    c, s = cos_sin(reduced(target[2]))
    x, y = (mover[0] - target[0]) / scale, (mover[1] - target[1]) / scale
    x, y, dx, dy = c * x + s * y, c * y - s * x, (c * dx + s * dy) / scale, (c * dy - s * dx) / scale
    c, s = cos_sin(reduced(mover[2]) - reduced(target[2]))
    to_b = (c * ratio, s * ratio, x, y, margin / scale)
    for za in range(a.first, a.last):
        for zb in range(b.first, b.last):
            zone_a, zone_b = nodes[index(za)], nodes[index(zb)]
            if not roles[index(zone_a.kind)] & (roles[index(zone_b.kind)] >> 1):
                continue
            for i in range(zone_a.first, zone_a.last):
                p = nodes[index(i)]
                x, y, w, h = aabb_in(p, to_b)
                if _misses(x - zone_b.x, y - zone_b.y, w + zone_b.w, h + zone_b.h, dx, dy):
                    continue
                for j in range(zone_b.first, zone_b.last):
                    q = nodes[index(j)]
                    if _misses(x - q.x, y - q.y, w + q.w, h + q.h, dx * row[T], dy * row[T]):
                        continue
                    names, move = (target[5], float(za), float(zb)), (dx, dy, ratio, scale)
                    near = abs(x - q.x) <= w + q.w and abs(y - q.y) <= h + q.h
                    if not (near and _starts_touching(p, q, numbers, to_b, move, names, row)):
                        _sweep_pieces(p, q, numbers, to_b, move, names, row)


@kernel(FLOAT_ROWS, INTS, FLOAT_ROWS)
def fill_tree(boxes: Any, targets: Any, tree: Any) -> None:
    """Build a binary BVH: node i has the children 2i and 2i + 1, and the second half is the targets."""
    leaves = len(tree) // 2
    for node in range(len(tree) - 1, 0, -1):
        for side in range(4):
            sign = 1.0 if side < 2 else -1.0
            if node < leaves:
                tree[node, side] = sign * min(sign * tree[2 * node, side], sign * tree[2 * node + 1, side])
            else:
                at = node - leaves
                tree[node, side] = boxes[targets[at], side] if at < len(targets) else sign * np.inf


@kernel(
    FLOAT_ROWS, FLOAT_ROWS, FLOAT_ROWS, INTS, FLOAT_ROWS, FLOAT_ROWS, NODES, FLOATS, uint8[::1], FLOAT_ROWS
)
def sweep_all(
    movers: Any,
    moves: Any,
    tree: Any,
    targets: Any,
    poses: Any,
    traits: Any,
    nodes: Any,
    numbers: Any,
    roles: Any,
    results: Any,
) -> None:
    """Fill a row of `results` for each of `movers`: x, y, angle, shape, scale, layer, mask and own index."""
    leaves = len(tree) // 2
    for at in range(len(movers)):
        mover, row, dx, dy = movers[at], results[at], moves[at, 0], moves[at, 1]
        x, y = mover[0], mover[1]
        size = abs(x) + abs(y) + abs(dx) + abs(dy)
        row[T], row[BODY], row[EARLIEST], row[DOUBT] = 1.0, -1.0, 2.0, 2.0 if size < MAX_COORDINATE else 0.0
        margin = _MARGIN + 1e-13 * size
        radius = nodes[np.uint32(mover[3])].radius * mover[4] + margin
        x0, x1 = x + min(dx, 0.0) - radius, x + max(dx, 0.0) + radius
        y0, y1 = y + min(dy, 0.0) - radius, y + max(dy, 0.0) + radius
        node = 1
        while node and row[DOUBT] > 0.0:
            box = tree[index(node)]
            meets = (box[0] <= x1) & (box[2] >= x0) & (box[1] <= y1) & (box[3] >= y0)
            if meets:
                w, h = (box[2] - box[0]) / 2, (box[3] - box[1]) / 2
                meets = not _misses(x - box[0] - w, y - box[1] - h, w + radius, h + radius, dx, dy)
            if meets and node < leaves:
                node *= 2
                continue
            if meets:
                i = index(targets[node - leaves])
                allowed = int(mover[5]) & int(traits[i, 3]) and int(mover[6]) & int(traits[i, 2])
                if allowed and i != mover[7]:
                    target = (poses[i, 0], poses[i, 1], poses[i, 2], traits[i, 0], traits[i, 1], float(i))
                    _sweep_bodies(mover, target, (dx, dy, margin), nodes, numbers, roles, row)
            while node & 1:
                node >>= 1
            node += node > 0
        if row[BODY] >= 0.0:
            i = index(row[BODY])
            (c, s), scale = cos_sin(reduced(poses[i, 2])), traits[i, 1]
            row[NX], row[NY] = c * row[NX] - s * row[NY] + 0.0, s * row[NX] + c * row[NY] + 0.0
            x, y = row[PX] * scale, row[PY] * scale
            row[PX], row[PY] = poses[i, 0] + (c * x - s * y), poses[i, 1] + (s * x + c * y)
