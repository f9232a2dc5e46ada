"""The penetration depth and normal of two shapes, however concave.

The translations at which two convex pieces overlap are their Minkowski difference. The minimum translation is
the point nearest the origin outside the union of them all, so it lies on the boundary of one. Edges are
searched nearest first: a difference that contains the candidate clips that edge, and adds its own edges.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from math import acos, atan2, cos, hypot, inf, sin, sqrt, tau
from typing import NamedTuple

from ..numeric import SKIN, SLOP, Vec
from .convex import Disc, contact_point, minkowski_difference, separation
from .placed import PlacedShape
from .shapes import Piece, Plane, Shape
from .zone import Zone

_PARALLEL = 1e-12
"""Radians. Lines this close in direction differ only by rounding, and never cross."""


class Contact(NamedTuple):
    """Moving a by `normal` times `depth` leaves it just apart from b, closest to it at `point`."""

    normal: Vec
    depth: float
    point: Vec
    zone_a: Zone
    zone_b: Zone


class _Pair(NamedTuple):
    p: Piece
    q: Piece
    zone_a: Zone
    zone_b: Zone


class _Region:
    """A convex part of a Minkowski difference: a disc, or else the intersection of half-planes."""

    __slots__ = ("disc", "pair", "planes")

    def __init__(self, pair: _Pair, planes: list[Plane], disc: Disc | None) -> None:
        self.pair, self.planes, self.disc = pair, planes, disc

    def contains(self, x: float, y: float, depth: float) -> bool:
        if self.disc:
            return hypot(x - self.disc[0], y - self.disc[1]) < self.disc[2] - depth
        for nx, ny, d in self.planes:  # noqa: SIM110 (the hot loop)
            if nx * x + ny * y >= d - depth:
                return False
        return True

    def span(self, line: Plane) -> tuple[float, float]:
        """The parameters, as an `_Edge` counts them, at which a line enters and leaves this region."""
        nx, ny, d = line
        if self.disc:
            x, y, radius = self.disc
            half = sqrt(max(radius**2 - (nx * x + ny * y - d) ** 2, 0.0))
            return nx * y - ny * x - half, nx * y - ny * x + half
        low, high = -inf, inf
        for mx, my, e in self.planes:
            rate = my * nx - mx * ny
            if rate > _PARALLEL:
                if (u := (e - d * (mx * nx + my * ny)) / rate) < high:
                    high = u
            elif rate < -_PARALLEL and (u := (e - d * (mx * nx + my * ny)) / rate) > low:
                low = u
        return low, high


class _Edge(NamedTuple):
    """Part of a region's boundary, from `low` to `high`: along a plane, or around its disc if none.

    Parameter 0 is the point nearest the origin, and the distance grows both ways.
    """

    owner: _Region
    plane: Plane | None
    low: float
    high: float
    cut_by: tuple[_Region, ...]

    def at(self, u: float) -> Vec:
        if self.plane:
            nx, ny, d = self.plane
            return nx * d - ny * u, ny * d + nx * u
        x, y, radius, facing = self.circle()
        return x + radius * cos(facing + u), y + radius * sin(facing + u)

    def circle(self) -> tuple[float, float, float, float]:
        x, y, radius = self.owner.disc or (0.0, 0.0, 0.0)
        return x, y, radius, atan2(-y, -x)

    def crossings(self, other: _Region) -> list[float]:
        """The parameters at which this edge's circle crosses the lines or the circle of `other`."""
        x, y, radius, facing = self.circle()
        chords = [(mx, my, e - mx * x - my * y) for mx, my, e in other.planes]
        if other.disc and (apart := hypot(dx := other.disc[0] - x, dy := other.disc[1] - y)):
            chords = [(dx, dy, (apart**2 + radius**2 - other.disc[2] ** 2) / (2 * apart))]
        return [
            (atan2(my, mx) + sign * acos(e / radius) - facing + tau / 2) % tau - tau / 2
            for mx, my, e in chords
            if abs(e) < radius
            for sign in (-1, 1)
        ]

    def outside(self, other: _Region) -> list[_Edge]:
        """What is left of this edge once `other`, which contains a point of it, is cut out."""
        spans: list[list[float]] = []
        if self.plane:
            enter, leave = other.span(self.plane)
            spans = [[self.low, min(enter, self.high)], [max(leave, self.low), self.high]]
            spans = [span for span in spans if span[0] < span[1]]
        else:
            inner = sorted(u for u in self.crossings(other) if self.low < u < self.high)
            for low, high in pairwise([self.low, *inner, self.high]):
                if not other.contains(*self.at((low + high) / 2), 0.0):
                    if spans and spans[-1][1] == low:
                        spans[-1][1] = high
                    else:
                        spans.append([low, high])
        return [_Edge(self.owner, self.plane, low, high, (*self.cut_by, other)) for low, high in spans]


class _Difference:
    """The Minkowski difference of two shapes, built pair by pair as the search comes near."""

    def __init__(self, a: PlacedShape, b: PlacedShape, shape_a: Shape, shape_b: Shape) -> None:
        self.a, self.b, self.shape_a, self.shape_b = a, b, shape_a, shape_b
        self.x, self.y = a._pose[a._at] - b._pose[b._at], a._pose[a._at + 1] - b._pose[b._at + 1]
        self.built: dict[tuple[Piece, Piece], list[_Region]] = {}

    def containing(self, x: float, y: float) -> Iterator[_Region]:
        """The regions that contain (x, y) by more than SLOP, so not those that it merely borders."""
        x_all, y_all = self.x + x, self.y + y
        near_a = self.a._pieces_along(self.shape_a, -x_all, -y_all, 0, 0, self.shape_b.radius * self.b._scale)
        near_b = self.b._pieces_along(self.shape_b, x_all, y_all, 0, 0, self.shape_a.radius * self.a._scale)
        others = [(zone, self.b._rotated(piece)) for zone, piece in near_b]
        for zone_a, piece in near_a:
            p = self.a._rotated(piece)
            x0, y0 = p.x0 + x_all - SKIN, p.y0 + y_all - SKIN
            x1, y1 = p.x1 + x_all + SKIN, p.y1 + y_all + SKIN
            for zone_b, q in others:
                if x0 <= q.x1 and x1 >= q.x0 and y0 <= q.y1 and y1 >= q.y0:
                    if (p, q) not in self.built:
                        self.built[p, q] = self._build(_Pair(p, q, zone_a, zone_b))
                    yield from (each for each in self.built[p, q] if each.contains(x, y, SLOP))

    def _build(self, pair: _Pair) -> list[_Region]:
        planes, discs = minkowski_difference(pair.p, pair.q)
        shifted = [(nx, ny, d + SKIN - nx * self.x - ny * self.y) for nx, ny, d in planes]
        found = [_Region(pair, shifted, None)] if planes else []
        return found + [_Region(pair, [], (x - self.x, y - self.y, r + SKIN)) for x, y, r in discs]


def find_contact(a: PlacedShape, b: PlacedShape, shape_a: Shape, shape_b: Shape) -> Contact | None:
    """The minimum translation of `a` that leaves the shapes SKIN apart, or None if they are already."""
    difference = _Difference(a, b, shape_a, shape_b)
    heap: list[tuple[float, int, Vec, _Edge]] = []
    lines: list[tuple[float, int, Plane, _Region]] = []  # clipped only once the search gets that far
    order = count()
    known: list[_Region] = []

    def enqueue(edge: _Edge) -> None:
        point = edge.at(edge.low if edge.low > 0.0 else edge.high if edge.high < 0.0 else 0.0)
        heappush(heap, (hypot(*point), next(order), point, edge))

    def add_edges(owner: _Region) -> None:
        known.append(owner)
        if owner.disc:
            enqueue(_Edge(owner, None, -tau / 2, tau / 2, (owner,)))
        for plane in dict.fromkeys(owner.planes):
            heappush(lines, (abs(plane[2]), next(order), plane, owner))

    first = next(difference.containing(0.0, 0.0), None)
    if first is None:
        return None
    add_edges(first)
    while True:
        while lines and (not heap or lines[0][0] <= heap[0][0]):
            _, _, plane, owner = heappop(lines)
            low, high = owner.span(plane)
            if low <= high:
                enqueue(_Edge(owner, plane, low, high, (owner,)))
        depth, _, (x, y), edge = heappop(heap)
        blocker = next((o for o in reversed(known) if o not in edge.cut_by and o.contains(x, y, SLOP)), None)
        if blocker is None:
            blocker = next((o for o in difference.containing(x, y) if o not in edge.cut_by), None)
            if blocker is None:
                break
            add_edges(blocker)
        for rest in edge.outside(blocker):
            enqueue(rest)
    p, q, zone_a, zone_b = edge.owner.pair
    _, nx, ny = separation(p, q, difference.x + x, difference.y + y)
    px, py = contact_point(p, q, difference.x + x, difference.y + y, nx, ny)
    normal = (x / depth + 0.0, y / depth + 0.0) if depth else (nx, ny)
    return Contact(normal, depth, (b._pose[b._at] + px, b._pose[b._at + 1] + py), zone_a, zone_b)
