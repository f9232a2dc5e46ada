"""Repairing a convex piece: changing it as little as possible, so that an engine accepts it."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import shapely

from hitbox_editor.geometry.plane import distance_to_segment, rounded, signed_area
from hitbox_editor.model import Vec

Ring = tuple[Vec, ...]
"""A polygon's corners, counter-clockwise, in hull coordinates."""

NEGLIGIBLE = 0.02
"""Pixels. A change this small is rounding, and is not reported."""

_SHRINK_COST = 1.25
"""The cost of shrinking, relative to growing. A piece that shrinks can open a crack beside its neighbour."""

_MAX_TRIES = 150
"""Candidate repairs that are tried for one piece."""

_ROUNDING_MARGIN = 0.002
"""Pixels. Rounding the two ends of a length shortens it by less."""


@dataclass(frozen=True, slots=True)
class Limits:
    """The smallest dimensions that an engine accepts, in pixels."""

    spacing: float
    """Between any two corners of a piece."""
    height: float
    """From a corner to the line through its neighbours."""
    area_fraction: float = 0.0
    """A piece's area, as a fraction of its squared distance from the origin."""


def fits(ring: Ring, limits: Limits) -> bool:
    return (
        len(ring) >= 3
        and min(_heights(ring)) >= limits.height
        and all(math.dist(a, b) >= limits.spacing for a, b in combinations(ring, 2))
        and ring_area(ring) >= _min_area(ring, limits)
    )


def repair(ring: Ring, limits: Limits) -> tuple[list[Ring], float]:
    """Return valid pieces that replace a convex ring, and how many pixels its outline moved.

    Small changes are tried in order of cost. A bounding box of the ring always fits, so one is found.
    """
    start = tuple(rounded(corner) for corner in ring)
    if fits(start, limits):
        return [start], 0.0
    queue: list[tuple[float, float, Ring]] = []
    seen: set[Ring] = set()

    def offer(others: Iterable[Ring]) -> None:
        for other in others:
            if len(other) >= 3 and other not in seen:
                seen.add(other)
                grown, shrunk = _overhang(other, ring), _overhang(ring, other)
                heapq.heappush(queue, (max(grown, _SHRINK_COST * shrunk), max(grown, shrunk), other))

    offer(_box(ring, a, b, limits) for a, b in _sides(ring))
    offer(map(_convex, (start, *_changes(start, limits))))
    exact_split = _split(start, limits)
    while True:
        _, distance, best = heapq.heappop(queue)
        if exact_split and distance > NEGLIGIBLE:
            return exact_split, 0.0
        if fits(best, limits):
            return [best], distance
        if distance > NEGLIGIBLE and (parts := _split(best, limits)):
            return parts, distance
        if len(seen) < _MAX_TRIES:
            offer(map(_convex, _changes(best, limits)))


def ring_area(ring: Ring) -> float:
    return sum(signed_area(ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1))


def _min_area(ring: Ring, limits: Limits) -> float:
    return limits.area_fraction * max(x * x + y * y for x, y in ring)


def _heights(ring: Ring) -> Iterator[float]:
    """Yield each corner's distance from the line through its neighbours, negative if it is concave."""
    for index, corner in enumerate(ring):
        before, after = ring[index - 1], ring[(index + 1) % len(ring)]
        base = math.dist(before, after)
        yield 2 * signed_area(before, corner, after) / base if base else 0.0


def _split(ring: Ring, limits: Limits) -> list[Ring]:
    """Cut the ring through its flat corners into parts that fit. Returns an empty list if it cannot."""
    if fits(ring, limits):
        return [ring]
    if any(math.dist(a, b) < limits.spacing for a, b in combinations(ring, 2)):
        return []
    _, start = min((height, index) for index, height in enumerate(_heights(ring)))
    ring = ring[start:] + ring[:start]
    for end in sorted(range(2, len(ring) - 1), key=lambda end: abs(2 * end - len(ring))):
        if (one := _split(ring[: end + 1], limits)) and (other := _split((*ring[end:], ring[0]), limits)):
            return one + other
    return []


def _changes(ring: Ring, limits: Limits) -> Iterator[Iterable[Vec]]:
    """Yield candidate repairs of the ring's worst fault, each as corners in any order."""
    gap, i, j = min((math.dist(ring[i], ring[j]), i, j) for i, j in combinations(range(len(ring)), 2))
    height, flat = min((height, index) for index, height in enumerate(_heights(ring)))
    if 0 < gap < limits.spacing:
        faults = [i, j]
        (ax, ay), (bx, by) = ring[i], ring[j]
        rest = [corner for index, corner in enumerate(ring) if index not in faults]
        yield [*rest, ((ax + bx) / 2, (ay + by) / 2)]
        more = (limits.spacing + _ROUNDING_MARGIN) / gap - 1
        for fraction in (0, 0.5, 1):
            back, on = more * fraction, more * (1 - fraction)
            yield [
                *rest,
                (ax - (bx - ax) * back, ay - (by - ay) * back),
                (bx + (bx - ax) * on, by + (by - ay) * on),
            ]
    elif height < limits.height:
        faults = [flat]
        (ax, ay), (x, y), (bx, by) = ring[flat - 1], ring[flat], ring[(flat + 1) % len(ring)]
        out = (limits.height + _ROUNDING_MARGIN - height) / (math.hypot(bx - ax, by - ay) or 1)
        yield [*ring[:flat], (x + (by - ay) * out, y - (bx - ax) * out), *ring[flat + 1 :]]
    else:
        return
    for index in faults:
        yield ring[:index] + ring[index + 1 :]
        for side in (index - 1, index) if len(ring) > 3 else ():
            yield _without_side(ring, side % len(ring)) or ()


def _convex(corners: Iterable[Vec]) -> Ring:
    """Return the convex hull of the rounded corners, or an empty ring if it has no area."""
    hull = shapely.MultiPoint([rounded(corner) for corner in corners]).convex_hull
    ring = shapely.get_coordinates(shapely.normalize(hull)).tolist()
    return tuple((x, y) for x, y in ring[:0:-1]) if hull.area else ()


def _without_side(ring: Ring, side: int) -> Ring | None:
    """Remove a side by extending its two neighbours until they meet. Returns None if they diverge."""
    a, b, *rest = ring[side:] + ring[:side]
    before, after = rest[-1], rest[0]
    ux, uy, vx, vy = a[0] - before[0], a[1] - before[1], after[0] - b[0], after[1] - b[1]
    cross = ux * vy - uy * vx
    if cross <= 1e-9:
        return None
    t = ((b[0] - a[0]) * vy - (b[1] - a[1]) * vx) / cross
    return ((a[0] + ux * t, a[1] + uy * t), *rest)


def _box(ring: Ring, a: Vec, b: Vec, limits: Limits) -> Ring:
    """Return the smallest box within the limits that contains the ring and is parallel to a-b."""
    angle = math.atan2(b[1] - a[1], b[0] - a[0])
    cos, sin = math.cos(angle), math.sin(angle)
    along, across = [x * cos + y * sin for x, y in ring], [y * cos - x * sin for x, y in ring]
    u, v = (min(along) + max(along)) / 2, (min(across) + max(across)) / 2
    min_side = limits.spacing + _ROUNDING_MARGIN
    while True:
        du, dv = (max(min_side, max(each) - min(each)) / 2 for each in (along, across))
        corners = ((u - du, v - dv), (u + du, v - dv), (u + du, v + dv), (u - du, v + dv))
        box = tuple(rounded((p * cos - q * sin, p * sin + q * cos)) for p, q in corners)
        if fits(box, limits):
            return box
        min_side *= 1.05


def _sides(ring: Ring) -> list[tuple[Vec, Vec]]:
    return list(zip(ring, (*ring[1:], ring[0]), strict=True))


def _overhang(ring: Ring, other: Ring) -> float:
    """Return how far one convex ring extends beyond another. The farthest point is always a corner."""
    sides = _sides(other)
    outside = (corner for corner in ring if not all(signed_area(a, b, corner) > 0 for a, b in sides))
    return max((min(distance_to_segment(corner, a, b) for a, b in sides) for corner in outside), default=0.0)
