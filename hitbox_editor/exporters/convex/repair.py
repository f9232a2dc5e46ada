"""Changing a convex piece as little as possible, so that an engine takes it."""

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
"""A piece that shrinks can open a crack beside its neighbour, so growing this much farther is as good."""

_MOST_TRIES = 150
"""Changed rings that are weighed for one piece."""

_ROUNDING_ROOM = 0.002
"""Pixels. Rounding the two ends of a length shortens it by less."""


@dataclass(frozen=True, slots=True)
class Limits:
    """The least that an engine takes, in pixels."""

    spacing: float
    """Between any two corners of a piece."""
    height: float
    """From a corner to the line through its neighbours."""
    area_share: float = 0.0
    """A piece's area, as a share of its squared distance from the origin."""


def fits(ring: Ring, limits: Limits) -> bool:
    return (
        len(ring) >= 3
        and min(_heights(ring)) >= limits.height
        and all(math.dist(a, b) >= limits.spacing for a, b in combinations(ring, 2))
        and ring_area(ring) >= _least_area(ring, limits)
    )


def mend(ring: Ring, limits: Limits) -> tuple[list[Ring], float]:
    """Pieces that fit in place of a convex ring, and the farthest that its outline moved, in pixels.

    Small changes are tried in the order of their cost. A box around the ring always fits, so one is found.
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
    whole = _split(start, limits)
    while True:
        _, distance, best = heapq.heappop(queue)
        if whole and distance > NEGLIGIBLE:
            return whole, 0.0
        if fits(best, limits):
            return [best], distance
        if distance > NEGLIGIBLE and (parts := _split(best, limits)):
            return parts, distance
        if len(seen) < _MOST_TRIES:
            offer(map(_convex, _changes(best, limits)))


def ring_area(ring: Ring) -> float:
    return sum(signed_area(ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1))


def _least_area(ring: Ring, limits: Limits) -> float:
    return limits.area_share * max(x * x + y * y for x, y in ring)


def _heights(ring: Ring) -> Iterator[float]:
    """For each corner, negative where the ring turns the wrong way."""
    for place, corner in enumerate(ring):
        before, after = ring[place - 1], ring[(place + 1) % len(ring)]
        base = math.dist(before, after)
        yield 2 * signed_area(before, corner, after) / base if base else 0.0


def _split(ring: Ring, limits: Limits) -> list[Ring]:
    """The ring cut through its flat corners into parts that fit, or nothing if that cannot be."""
    if fits(ring, limits):
        return [ring]
    if any(math.dist(a, b) < limits.spacing for a, b in combinations(ring, 2)):
        return []
    _, start = min((height, place) for place, height in enumerate(_heights(ring)))
    ring = ring[start:] + ring[:start]
    for end in sorted(range(2, len(ring) - 1), key=lambda end: abs(2 * end - len(ring))):
        if (one := _split(ring[: end + 1], limits)) and (other := _split((*ring[end:], ring[0]), limits)):
            return one + other
    return []


def _changes(ring: Ring, limits: Limits) -> Iterator[Iterable[Vec]]:
    """The ways to be rid of the ring's worst fault, as corners in any order."""
    gap, i, j = min((math.dist(ring[i], ring[j]), i, j) for i, j in combinations(range(len(ring)), 2))
    height, flat = min((height, place) for place, height in enumerate(_heights(ring)))
    if 0 < gap < limits.spacing:
        faults = [i, j]
        (ax, ay), (bx, by) = ring[i], ring[j]
        rest = [corner for place, corner in enumerate(ring) if place not in faults]
        yield [*rest, ((ax + bx) / 2, (ay + by) / 2)]
        more = (limits.spacing + _ROUNDING_ROOM) / gap - 1
        for share in (0, 0.5, 1):
            back, on = more * share, more * (1 - share)
            yield [
                *rest,
                (ax - (bx - ax) * back, ay - (by - ay) * back),
                (bx + (bx - ax) * on, by + (by - ay) * on),
            ]
    elif height < limits.height:
        faults = [flat]
        (ax, ay), (x, y), (bx, by) = ring[flat - 1], ring[flat], ring[(flat + 1) % len(ring)]
        out = (limits.height + _ROUNDING_ROOM - height) / (math.hypot(bx - ax, by - ay) or 1)
        yield [*ring[:flat], (x + (by - ay) * out, y - (bx - ax) * out), *ring[flat + 1 :]]
    else:
        return
    for place in faults:
        yield ring[:place] + ring[place + 1 :]
        for side in (place - 1, place) if len(ring) > 3 else ():
            yield _without_side(ring, side % len(ring)) or ()


def _convex(corners: Iterable[Vec]) -> Ring:
    """The convex hull of the rounded corners, or nothing if it has no area."""
    hull = shapely.MultiPoint([rounded(corner) for corner in corners]).convex_hull
    ring = shapely.get_coordinates(shapely.normalize(hull)).tolist()
    return tuple((x, y) for x, y in ring[:0:-1]) if hull.area else ()


def _without_side(ring: Ring, side: int) -> Ring | None:
    """The ring with the sides before and after this one carried on until they meet."""
    a, b, *rest = ring[side:] + ring[:side]
    before, after = rest[-1], rest[0]
    ux, uy, vx, vy = a[0] - before[0], a[1] - before[1], after[0] - b[0], after[1] - b[1]
    turn = ux * vy - uy * vx
    if turn <= 1e-9:
        return None
    reach = ((b[0] - a[0]) * vy - (b[1] - a[1]) * vx) / turn
    return ((a[0] + ux * reach, a[1] + uy * reach), *rest)


def _box(ring: Ring, a: Vec, b: Vec, limits: Limits) -> Ring:
    """The smallest box that fits, contains the ring, and lies along the line from a to b."""
    turn = math.atan2(b[1] - a[1], b[0] - a[0])
    cos, sin = math.cos(turn), math.sin(turn)
    along, across = [x * cos + y * sin for x, y in ring], [y * cos - x * sin for x, y in ring]
    u, v = (min(along) + max(along)) / 2, (min(across) + max(across)) / 2
    least = limits.spacing + _ROUNDING_ROOM
    while True:
        du, dv = (max(least, max(each) - min(each)) / 2 for each in (along, across))
        corners = ((u - du, v - dv), (u + du, v - dv), (u + du, v + dv), (u - du, v + dv))
        box = tuple(rounded((p * cos - q * sin, p * sin + q * cos)) for p, q in corners)
        if fits(box, limits):
            return box
        least *= 1.05


def _sides(ring: Ring) -> list[tuple[Vec, Vec]]:
    return list(zip(ring, (*ring[1:], ring[0]), strict=True))


def _overhang(ring: Ring, other: Ring) -> float:
    """How far one convex ring reaches beyond another, which it does farthest at a corner."""
    sides = _sides(other)
    outside = (corner for corner in ring if not all(signed_area(a, b, corner) > 0 for a, b in sides))
    return max((min(distance_to_segment(corner, a, b) for a, b in sides) for corner in outside), default=0.0)
