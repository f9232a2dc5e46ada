"""Changing a convex piece as little as possible, so that an engine takes it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from hitbox_editor.geometry.plane import distance_to_segment, rounded, signed_area
from hitbox_editor.model import Vec

Ring = tuple[Vec, ...]
"""A polygon's corners, counter-clockwise, in hull coordinates."""

NEGLIGIBLE = 0.02
"""Pixels. A change this small is rounding, and is not reported."""

_SHRINK_COST = 2.0
"""A piece that shrinks can open a crack beside its neighbour, so growing twice as far is as good."""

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
    """Pieces that fit in place of a convex ring, and the farthest that its outline moved, in pixels."""
    original, ring = ring, tuple(rounded(corner) for corner in ring)
    if fits(ring, limits):
        return [ring], 0.0
    options = [
        (cost * distance, distance, other)
        for cost, others in ((_SHRINK_COST, _shrunk(ring, limits)), (1.0, _grown(original, limits)))
        for other in others
        for distance in [_distance(original, other)]
    ]
    _, distance, best = min(options)
    if distance > NEGLIGIBLE and (parts := _split(ring, limits)):
        return parts, 0.0
    return [best], distance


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


def _faults(ring: Ring, limits: Limits) -> set[int]:
    """The places of the corners that are too flat or too close to another."""
    flat = {place for place, height in enumerate(_heights(ring)) if height < limits.height}
    pairs = combinations(range(len(ring)), 2)
    return flat.union(*((i, j) for i, j in pairs if math.dist(ring[i], ring[j]) < limits.spacing))


def _split(ring: Ring, limits: Limits) -> list[Ring]:
    """The ring cut through its flat corners into parts that fit, or nothing if that cannot be."""
    if fits(ring, limits):
        return [ring]
    if any(math.dist(a, b) < limits.spacing for a, b in combinations(ring, 2)):
        return []
    start = min(_faults(ring, limits), default=0)
    ring = ring[start:] + ring[:start]
    for end in sorted(range(2, len(ring) - 1), key=lambda end: abs(2 * end - len(ring))):
        if (one := _split(ring[: end + 1], limits)) and (other := _split((*ring[end:], ring[0]), limits)):
            return one + other
    return []


def _shrunk(ring: Ring, limits: Limits) -> Iterator[Ring]:
    """The ring without its faulty corners, if what remains fits."""
    while len(ring) > 3 and (faults := _faults(ring, limits)):
        heights = list(_heights(ring))
        place = min(faults, key=lambda place: (heights[place], place))
        ring = ring[:place] + ring[place + 1 :]
    if fits(ring, limits):
        yield ring


def _grown(ring: Ring, limits: Limits) -> Iterator[Ring]:
    """Rings that fit and contain this one: at least one, as a large enough box always fits."""
    for a, b in zip(ring, (*ring[1:], ring[0]), strict=True):
        yield _box(ring, a, b, limits)
    while len(ring) > 3 and (faults := _faults(ring, limits)):
        sides = {(place - back) % len(ring) for place in faults for back in (0, 1)}
        wider = [other for side in sides if (other := _without_side(ring, side))]
        if not wider:
            return
        _, ring = min((_distance(ring, other), other) for other in wider)
    ring = tuple(rounded(corner) for corner in ring)
    if fits(ring, limits):
        yield ring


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


def _distance(one: Ring, other: Ring) -> float:
    """The Hausdorff distance between two convex rings, which is reached at a corner."""
    return max(_outside(corner, ring) for own, ring in ((one, other), (other, one)) for corner in own)


def _outside(point: Vec, ring: Ring) -> float:
    sides = list(zip(ring, (*ring[1:], ring[0]), strict=True))
    if all(signed_area(a, b, point) > 0 for a, b in sides):
        return 0.0
    return min(distance_to_segment(point, a, b) for a, b in sides)
