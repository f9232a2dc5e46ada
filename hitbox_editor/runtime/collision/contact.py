"""The penetration depth and normal of two shapes, however concave.

The translations at which two convex pieces overlap are their Minkowski difference, and the answer is the
point nearest the origin outside all of them. Few of them matter, so the search takes the nearest point
outside those that it knows, and tests the shapes there. Two pieces that still overlap give one more
difference; if none do, that point is the answer. It lies on an edge, so a heap holds what is left of them.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import pairwise
from math import acos, atan2, cos, hypot, inf, sin, sqrt, tau
from operator import itemgetter
from typing import NamedTuple

from ..numeric import SKIN, SLOP, Vec
from .convex import Disc, contact_point, difference_edges, minkowski_difference, separation
from .overlap import find_hits
from .placed import PlacedShape
from .shapes import Piece, Plane, Shape
from .zone import Zone


class Contact(NamedTuple):
    """Moving a by `normal` times `depth` leaves it just apart from b, closest to it at `point`."""

    normal: Vec
    depth: float
    point: Vec
    zone_a: Zone
    zone_b: Zone


class _Region:
    """A convex part of the Minkowski difference of two pieces: a disc, or else a polygon's half-planes."""

    __slots__ = ("disc", "pieces", "planes")

    def __init__(self, pieces: tuple[Piece, Piece], planes: list[Plane], disc: Disc | None = None) -> None:
        self.pieces, self.planes, self.disc = pieces, planes, disc

    def span(self, line: Plane) -> tuple[float, float]:
        """Where a line that passes through this region enters and leaves it, in the direction (-ny, nx)."""
        nx, ny, d = line
        if self.disc:
            x, y, radius = self.disc
            half = sqrt(max(radius**2 - (nx * x + ny * y - d) ** 2, 0.0))
            return nx * y - ny * x - half, nx * y - ny * x + half
        x, y, low, high = nx * d, ny * d, -inf, inf
        for mx, my, e in self.planes:
            rate = my * nx - mx * ny
            if rate > 1e-12:  # lines nearer in direction differ only by rounding, and never cross
                if (u := (e - mx * x - my * y) / rate) < high:
                    high = u
            elif rate < -1e-12 and (u := (e - mx * x - my * y) / rate) > low:
                low = u
        return low, high


def _containing(
    regions: list[_Region], x: float, y: float, depth: float, skip: tuple[_Region, ...]
) -> _Region | None:
    """The latest of the regions that contains a point by more than `depth`."""
    for region in reversed(regions):
        for nx, ny, d in region.planes:
            if nx * x + ny * y + depth >= d:
                break
        else:
            disc = region.disc
            if (not disc or hypot(x - disc[0], y - disc[1]) < disc[2] - depth) and region not in skip:
                return region
    return None


class _Circle:
    """A disc's boundary. Its parameter is in radians from the point nearest the origin."""

    __slots__ = ("facing", "radius", "x", "y")

    def __init__(self, x: float, y: float, radius: float) -> None:
        self.x, self.y, self.radius, self.facing = x, y, radius, atan2(-y, -x)

    def at(self, u: float) -> Vec:
        return self.x + self.radius * cos(self.facing + u), self.y + self.radius * sin(self.facing + u)

    def outside(self, low: float, high: float, region: _Region) -> list[tuple[float, float]]:
        """What is left of an arc once a region is cut out."""
        x, y, radius = self.x, self.y, self.radius
        chords = [(mx, my, e - mx * x - my * y) for mx, my, e in region.planes]
        if region.disc and (apart := hypot(dx := region.disc[0] - x, dy := region.disc[1] - y)):
            chords = [(dx, dy, (apart**2 + radius**2 - region.disc[2] ** 2) / (2 * apart))]
        crossings = [
            (atan2(my, mx) + sign * acos(e / radius) - self.facing + tau / 2) % tau - tau / 2
            for mx, my, e in chords
            if abs(e) < radius
            for sign in (-1, 1)
        ]
        arcs = pairwise([low, *sorted(u for u in crossings if low < u < high), high])
        return [(u, v) for u, v in arcs if not _containing([region], *self.at((u + v) / 2), 0.0, ())]


class _Search:
    """The known regions, and a heap of the parts of their edges that may be outside them all."""

    __slots__ = ("heap", "regions", "serial")

    def __init__(self) -> None:
        self.regions: list[_Region] = []
        self.heap: list[
            tuple[float, int, float, float, Plane | _Circle, float, float, tuple[_Region, ...]]
        ] = []
        """Distance, serial number, nearest x and y, curve, span, and the owner and the regions cut out."""
        self.serial = 0

    def push(self, curve: Plane | _Circle, low: float, high: float, cut: tuple[_Region, ...]) -> None:
        """Queue a span of a curve. Parameter 0 is nearest the origin, and the distance grows both ways."""
        u = low if low > 0.0 else high if high < 0.0 else 0.0
        if isinstance(curve, tuple):
            nx, ny, d = curve
            x, y = nx * d - ny * u, ny * d + nx * u
        else:
            x, y = curve.at(u)
        self.serial += 1
        heappush(self.heap, (hypot(x, y), self.serial, x, y, curve, low, high, cut))

    def add(self, pieces: tuple[Piece, Piece], p: Piece, q: Piece, x: float, y: float) -> None:
        """Add the difference of two pieces, grown by SKIN. `p` and `q` are them rotated, (x, y) apart."""
        discs: list[Disc] = []
        if len(p.points) > 2 and len(q.points) > 2:
            edges = difference_edges(p, q, x, y, SKIN)
            # The planes nearest the origin rule out the most points, so they are tried first.
            region = _Region(pieces, sorted([edge[0] for edge in edges], key=itemgetter(2)))
        else:
            planes, discs = minkowski_difference(p, q)
            region = _Region(pieces, [(nx, ny, d + SKIN - nx * x - ny * y) for nx, ny, d in planes])
            edges = [(plane, *region.span(plane)) for plane in dict.fromkeys(region.planes)]
        if edges:
            self.regions.append(region)
        covered = self.heap[0][0] - SKIN if self.heap else 0.0
        for line, low, high in edges:
            # The nearest way out crosses some edge from behind, and is no nearer than the last candidate.
            if (d := line[2]) > 0.0 and low <= high and hypot(d, high if high > -low else low) >= covered:
                self.push(line, low, high, (region,))
        for cx, cy, radius in discs:
            disc = (cx - x, cy - y, radius + SKIN)
            self.regions.append(region := _Region(pieces, [], disc))
            self.push(_Circle(*disc), -tau / 2, tau / 2, (region,))

    def nearest_outside(self) -> tuple[float, float, Plane | _Circle, _Region]:
        """The point nearest the origin outside every known region, its curve and that curve's region."""
        heap, regions = self.heap, self.regions
        while True:
            _, _, x, y, curve, low, high, cut = heap[0]
            if (region := _containing(regions, x, y, SLOP, cut)) is None:
                return x, y, curve, cut[0]
            heappop(heap)
            if isinstance(curve, tuple):
                enter, leave = region.span(curve)
                if low < enter:
                    self.push(curve, low, min(enter, high), (*cut, region))
                if leave < high:
                    self.push(curve, max(leave, low), high, (*cut, region))
            else:
                for arc in curve.outside(low, high, region):
                    self.push(curve, *arc, (*cut, region))


def find_contact(a: PlacedShape, b: PlacedShape, shape_a: Shape, shape_b: Shape) -> Contact | None:
    """The minimum translation of `a` that leaves the shapes SKIN apart, or None if they do not touch."""
    (ax, ay, angle_a), (bx, by, angle_b) = a._pose[a._at : a._at + 3], b._pose[b._at : b._at + 3]
    dx, dy, x, y = ax - bx, ay - by, 0.0, 0.0
    # Large pieces have large differences, of which it takes fewer to surround the origin.
    tiers = dict.fromkeys(zip(shape_a.largest_first(), shape_b.largest_first(), strict=True))
    search, seen = _Search(), set()
    while True:
        for mine, theirs in tiers:
            if pieces := find_hits(a, b, mine, theirs, dx + x, dy + y, angle_a, angle_b, tuple, None, True):
                break
        if not pieces or pieces in seen:  # seen only by rounding
            break
        seen.add(pieces)
        search.add(pieces, a._rotated(pieces[0]), b._rotated(pieces[1]), dx, dy)
        x, y, curve, region = search.nearest_outside()
    if not seen:
        return None
    p, q = region.pieces
    placed = a._rotated(p), b._rotated(q), dx + x, dy + y
    nx, ny = (
        curve[:2]
        if isinstance(curve, tuple) and not (p.is_circle or q.is_circle)
        else separation(*placed)[1:]
    )
    px, py = contact_point(*placed, nx, ny)
    depth = hypot(x, y)
    normal = (x / depth + 0.0, y / depth + 0.0) if depth else (nx, ny)
    return Contact(normal, depth, (bx + px, by + py), shape_a.zone_of(p), shape_b.zone_of(q))
