"""From a zone's triangles to convex pieces and outlines, and from an outline to triangles.

Triangles and pieces wind positively (from +x toward +y), as do outer outlines; holes wind the other way.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import atan2, cos, hypot, sin, tau

from ..errors import HitboxError
from ..numeric import Vec, aabb_of
from .bvh import BVH

Ring = tuple[Vec, ...]

MAX_CORNERS = 8
"""Corners of one convex piece: what physics engines take, and short enough to test edge by edge."""

CIRCLE_CORNERS = 64
"""Corners of the polygon that approximates a circle. It lies inside, by at most 0.13% of the radius."""

_STRAIGHT = 1e-12
"""Radians. A smaller bend is rounding noise on a straight line."""

_LONGEST_RING = 64
"""Points of a growing piece, straight ones included. It keeps merging linear in time."""


def cross(a: Vec, b: Vec, c: Vec) -> float:
    """Twice the signed area of a triangle."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def area(ring: Sequence[Vec]) -> float:
    """The signed area of a ring."""
    return sum(cross(ring[0], b, c) for b, c in pairwise(ring)) / 2


def wound(triangles: Iterable[Sequence[Vec]]) -> tuple[Ring, ...]:
    """The triangles wound positively, without those that have no area."""
    result: list[Ring] = []
    for a, b, c in triangles:
        left, right = (b[0] - a[0]) * (c[1] - a[1]), (b[1] - a[1]) * (c[0] - a[0])
        if abs(left - right) > _STRAIGHT * abs(left):
            result.append((a, b, c) if left > right else (a, c, b))
    return tuple(result)


def ellipse(x: float, y: float, rx: float, ry: float) -> Ring:
    """The polygon that approximates a circle or an ellipse."""
    step = tau / CIRCLE_CORNERS
    return tuple((x + rx * cos(i * step), y + ry * sin(i * step)) for i in range(CIRCLE_CORNERS))


def fan(ring: Ring) -> list[Ring]:
    """The triangles of a convex ring."""
    return [(ring[0], b, c) for b, c in pairwise(ring[1:])]


def _bend(a: Vec, b: Vec, c: Vec) -> int:
    """1 for a convex corner at b, 0 for a straight line, -1 for a reflex corner or a reversal."""
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - b[0], c[1] - b[1]
    sine = ux * vy - uy * vx
    if abs(sine) <= _STRAIGHT * (ux * vx + uy * vy):
        return 0
    return 1 if sine > 0 else -1


def _corners(ring: Sequence[Vec]) -> Ring:
    return tuple(b for i, b in enumerate(ring) if _bend(ring[i - 1], b, ring[i + 1 - len(ring)]))


def convex_pieces(triangles: Sequence[Ring]) -> tuple[Ring, ...]:
    """Merge triangles across their shared edges, longest first, into convex rings, largest first."""
    rings = dict(enumerate(triangles))
    counts = [3] * len(triangles)
    owner = {}
    for index, (a, b, c) in rings.items():
        owner[a, b] = owner[b, c] = owner[c, a] = index
    shared = [(a, b) for a, b in owner if a < b and (b, a) in owner]
    shared.sort(key=lambda edge: -hypot(edge[0][0] - edge[1][0], edge[0][1] - edge[1][1]))
    parent = list(range(len(triangles)))

    def root(index: int) -> int:
        while parent[index] != index:
            index = parent[index]
        return index

    for _ in range(2):  # a merge that would leave a reflex corner at an interior point may be possible later
        for a, b in shared:
            i, j = root(owner[a, b]), root(owner[b, a])
            if i != j and (joined := _join(rings[i], rings[j], a, b)):
                count = counts[i] + counts[j] - joined[1]
                if count <= MAX_CORNERS and len(joined[0]) <= _LONGEST_RING:
                    rings[i], counts[i], parent[j] = joined[0], count, i
                    del rings[j]
        if len(shared) < len(triangles):
            break
    pieces = (ring if len(ring) == 3 else _corners(ring) for ring in rings.values())
    return tuple(sorted(pieces, key=area, reverse=True))


def _join(first: Ring, second: Ring, a: Vec, b: Vec) -> tuple[Ring, int] | None:
    """Join two convex rings along a-b. Returns the ring and the corners lost, or None if concave."""
    if b not in first or a not in second:
        return None
    i, j = first.index(b), second.index(a)
    first, second = first[i:] + first[:i], second[j:] + second[:j]  # b ... a, and a ... b
    if first[-1] != a or second[-1] != b:
        return None
    while len(first) > 3 and len(second) > 3 and first[-2] == second[1]:
        first, second = first[:-1], second[1:]
    while len(first) > 3 and len(second) > 3 and first[1] == second[-2]:
        first, second = first[1:], second[:-1]
    at_a = _bend(first[-2], second[0], second[1])
    if at_a < 0 or (at_b := _bend(second[-2], first[0], first[1])) < 0:
        return None
    return first[:-1] + second[:-1], 4 - at_a - at_b


def outlines(triangles: Sequence[Ring]) -> tuple[Ring, ...]:
    """The boundary of the triangles as rings. A ring's last point joins its first."""
    edges = _unpaired(edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))
    onward: dict[Vec, list[Vec]] = {}
    for a, b in _unpaired(_split_at_junctions(edges)):
        onward.setdefault(a, []).append(b)
    rings = []
    for start in onward:
        path, seen = [start], {start: 0}
        while ways := onward.get(path[-1]):
            if len(ways) > 1 and len(path) > 1:  # islands meet at this point: stay on the same one
                ways.sort(key=lambda way: _exterior_angle(path[-2], path[-1], way))
            point = ways.pop()
            if point in seen:
                at = seen[point]
                rings.append(_corners(path[at:]))
                for passed in path[at + 1 :]:
                    del seen[passed]
                del path[at + 1 :]
            else:
                seen[point] = len(path)
                path.append(point)
    return tuple(ring for ring in rings if len(ring) > 2)


def _exterior_angle(a: Vec, b: Vec, c: Vec) -> float:
    return atan2(cross(a, b, c), (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]))


def _unpaired(edges: Iterable[tuple[Vec, Vec]]) -> list[tuple[Vec, Vec]]:
    left: dict[tuple[Vec, Vec], None] = {}
    for a, b in edges:
        if (b, a) in left:
            del left[b, a]
        else:
            left[a, b] = None
    return list(left)


def _split_at_junctions(edges: list[tuple[Vec, Vec]]) -> list[tuple[Vec, Vec]]:
    """Split collinear edges at each other's ends (T-junctions), so that opposite ones pair up."""
    lines: dict[Vec, list[tuple[Vec, Vec]]] = {}
    for a, b in edges:
        (x0, y0), (x1, y1) = (a, b) if a < b else (b, a)
        angle = atan2(y1 - y0, x1 - x0)
        key = round(angle * 1e9), round((x0 * sin(angle) - y0 * cos(angle)) * 1e7)
        lines.setdefault(key, []).append((a, b))
    result = []
    for line in lines.values():
        if len(line) == 1:
            result += line
            continue
        stops = sorted({point for edge in line for point in edge})
        rank = {point: index for index, point in enumerate(stops)}
        for a, b in line:
            i, j = rank[a], rank[b]
            result += pairwise(stops[i : j + 1] if i < j else stops[j : i + 1][::-1])
    return result


def triangulate(points: Sequence[Vec]) -> list[Ring]:
    """Triangulate an outline of either winding by ear clipping. Raises HitboxError if it is not simple."""
    ring = list(_corners([point for i, point in enumerate(points) if point != points[i - 1]]))
    if len(ring) < 3:
        raise HitboxError("a polygon needs at least three points that are not on one line")
    _check_simple(ring)
    if area(ring) < 0:
        ring.reverse()
    reflex = [b for i, b in enumerate(ring) if _bend(ring[i - 1], b, ring[i + 1 - len(ring)]) < 0]
    tree = BVH([(*point, *point, point) for point in reflex])
    triangles: list[Ring] = []
    at = misses = 0
    while len(ring) > 3:
        at %= len(ring)
        a, b, c = ring[at - 2], ring[at - 1], ring[at]
        bend = _bend(a, b, c)
        if bend == 0 or (bend > 0 and not any(_blocks(a, b, c, p) for p in tree.near(*aabb_of((a, b, c))))):
            triangles.append((a, b, c))
            del ring[at - 1]
            misses = 0
        elif (misses := misses + 1) > len(ring):
            raise HitboxError("the polygon's outline touches itself")
        at += 1
    return [*triangles, tuple(ring)]


def _blocks(a: Vec, b: Vec, c: Vec, p: Vec) -> bool:
    return p not in (a, b, c) and cross(a, b, p) >= 0 and cross(b, c, p) >= 0 and cross(c, a, p) >= 0


def _check_simple(ring: list[Vec]) -> None:
    boxes = [aabb_of((ring[i - 1], ring[i])) for i in range(len(ring))]
    tree = BVH([(*box, i) for i, box in enumerate(boxes)])
    for i, box in enumerate(boxes):
        for j in tree.near(*box):
            if 1 < j - i < len(ring) - 1:
                a, b, c, d = ring[i - 1], ring[i], ring[j - 1], ring[j]
                if cross(a, b, c) * cross(a, b, d) <= 0 and cross(c, d, a) * cross(c, d, b) <= 0:
                    raise HitboxError(f"the polygon's outline crosses or touches itself between {a} and {b}")
