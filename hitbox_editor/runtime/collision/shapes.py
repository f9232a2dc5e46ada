"""A frame's geometry as the queries want it: a shape of parts (zones) of convex pieces, each with an AABB.

It is built once per frame and flip, in the frame's own coordinates, and shared by all bodies.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from math import atan2, hypot, pi

from ..numeric import AABB, RADIANS, Vec
from .bvh import BVH
from .mesh import Ring, cross
from .zone import Zone

Plane = tuple[float, float, float]
"""nx, ny, d with a unit normal that points out: a point is inside where nx * x + ny * y <= d."""

FLIP_X, FLIP_Y = 1, 2
FLIP_SIGNS = ((1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0))

_BVH_FROM = 24
"""Pieces in a zone from which a BVH finds the near ones sooner than a scan does."""

_FEW_PIECES = 10
"""How many of the largest pieces `contact` tries before the rest."""

_LARGEST_HULL = 16
"""Corners of a zone's convex hull up to which the hull, rather than the AABB, is its bound."""


class Bounded:
    """Something with an AABB, and a table of support points that gives its AABB at any rotation.

    At `angle` degrees (0 to 360), `extremes[bisect(breaks, angle)]` holds the x and y of the four points
    that end up leftmost, rightmost, lowest and highest. `tabulate` fills it in on first use.
    """

    __slots__ = ("breaks", "extremes", "x0", "x1", "y0", "y1")
    x0: float
    y0: float
    x1: float
    y1: float
    breaks: Sequence[float]
    extremes: list[tuple[float, ...]]

    def hull(self) -> Ring:
        """A convex ring that encloses this."""
        return (self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1)

    def tabulate(self) -> Sequence[float]:
        """Fill in the table, and return `breaks`."""
        ring = self.hull()
        edges = sorted(
            (atan2(a[0] - b[0], b[1] - a[1]) / RADIANS % 360.0, a, b) for a, b in pairwise((*ring, ring[0]))
        )
        normals = [edge[0] for edge in edges]
        furthest = [edge[1] for edge in edges] + [edges[-1][2]]
        quarter = sorted({0.0, 90.0, *(-normal % 90.0 for normal in normals)})
        rows = [
            [furthest[bisect(normals, (side - (low + high) / 2) % 360.0)] for side in (0, 90, 180, 270)]
            for low, high in pairwise(quarter)
        ]
        self.extremes = [(*row[2 - q], *row[-q], *row[3 - q], *row[1 - q]) for q in range(4) for row in rows]
        self.breaks = [90.0 * q + low for q in range(4) for low in quarter[:-1]][1:]
        return self.breaks


class Piece(Bounded):
    """A convex polygon wound positively, a segment (two points) or a circle (one point and a radius)."""

    __slots__ = ("is_circle", "oblique", "planes", "points", "radius")

    def __init__(self, points: Ring, radius: float = 0.0, planes: Sequence[Plane] | None = None) -> None:
        self.points = points
        self.radius = radius
        self.is_circle = len(points) == 1
        x0, y0 = x1, y1 = points[0]
        for x, y in points:  # a sweep makes many rotated pieces, and this is thrice as quick as `aabb_of`
            x0, x1 = x if x < x0 else x0, x if x > x1 else x1
            y0, y1 = y if y < y0 else y0, y if y > y1 else y1
        self.x0, self.y0, self.x1, self.y1 = x0 - radius, y0 - radius, x1 + radius, y1 + radius
        self.breaks = ()
        self.planes = _planes(points) if planes is None else planes
        self.oblique = [plane for plane in self.planes if plane[0] and plane[1]]
        """The planes that are not axis-aligned, and so are not sides of the AABB."""

    def hull(self) -> Ring:
        return super().hull() if self.is_circle else self.points

    def area(self) -> float:
        ring = self.points
        return sum(cross(ring[0], a, b) for a, b in pairwise(ring)) / 2 + pi * self.radius**2

    def is_thin(self) -> bool:
        """Whether this is a segment or a point."""
        return len(self.points) < 3 and not self.radius

    def rotated(self, cos: float, sin: float, scale: float) -> Piece:
        """This piece scaled and rotated about the origin."""
        c, s = cos * scale, sin * scale
        return Piece(
            tuple([(c * x - s * y, s * x + c * y) for x, y in self.points]),
            self.radius * scale,
            [(cos * nx - sin * ny, sin * nx + cos * ny, d * scale) for nx, ny, d in self.planes],
        )


def _planes(points: Ring) -> list[Plane]:
    """One plane per edge, in order around the piece. A segment also gets one across each end."""
    if len(points) == 1:
        return []
    planes = []
    for (x0, y0), (x1, y1) in pairwise((*points, points[0])):
        length = hypot(x1 - x0, y1 - y0)
        nx, ny = (y1 - y0) / length, (x0 - x1) / length
        planes.append((nx, ny, nx * x0 + ny * y0))
        if len(points) == 2:
            planes.append((-ny, nx, nx * y1 - ny * x1))
    return planes


class Part(Bounded):
    """One zone's pieces."""

    __slots__ = ("is_box", "islands", "pieces", "radius", "tree", "zone")

    def __init__(self, zone: Zone, pieces: list[Piece], bvh_from: int = _BVH_FROM) -> None:
        self.zone = zone
        self.pieces = pieces
        self.x0, self.y0, self.x1, self.y1 = _merged_aabb(pieces)
        self.breaks = ()
        self.is_box = len(pieces) == 1 and not pieces[0].oblique and not pieces[0].is_circle
        self.radius = max([hypot(x, y) + piece.radius for piece in pieces for x, y in piece.points])
        self.islands: list[Shape] | None = None
        """The connected groups of its pieces, once a move has needed them."""
        self.tree = None
        if len(pieces) >= bvh_from:
            self.tree = BVH([(piece.x0, piece.y0, piece.x1, piece.y1, piece) for piece in pieces])

    def hull(self) -> Ring:
        if self.tree is None:
            hull = _convex_hull([point for piece in self.pieces for point in piece.hull()])
            if 1 < len(hull) <= _LARGEST_HULL:
                return hull
        return super().hull()


class Shape:
    """The zones of one frame that have any area, in the file's order."""

    __slots__ = ("_largest_first", "_subsets", "circle", "parts", "radius", "slender", "x0", "x1", "y0", "y1")

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.x0, self.y0, self.x1, self.y1 = _merged_aabb(parts) if parts else (0.0, 0.0, 0.0, 0.0)
        self.radius = max([part.radius for part in parts], default=0.0)
        """The bounding radius about the origin, which holds at any rotation."""
        self.slender = self.radius > 1.5 * min(self.x1 - self.x0, self.y1 - self.y0)
        """Whether that circle fits poorly, as for a wall, a beam or a shape far from its origin."""
        lone = len(parts) == 1 and len(parts[0].pieces) == 1 and parts[0].pieces[0].is_circle
        self.circle = parts[0].pieces[0] if lone else None
        self._subsets: dict[frozenset[str], Shape] = {}
        self._largest_first: tuple[Shape, Shape] | None = None

    def zone_of(self, piece: Piece) -> Zone:
        """The zone that one of this shape's pieces belongs to."""
        return next(part.zone for part in self.parts if piece in part.pieces)

    def largest_first(self) -> tuple[Shape, Shape]:
        """Shapes of the few largest pieces and of all, each one part by falling area. Both may be one."""
        if self._largest_first is None:
            pieces = sorted([p for part in self.parts for p in part.pieces], key=Piece.area, reverse=True)
            few, every = [
                Shape([Part(part.zone, some, 4 * _BVH_FROM) for part in self.parts[:1]])
                for some in (pieces[:_FEW_PIECES], pieces)
            ]
            self._largest_first = (few if len(pieces) > 2 * _FEW_PIECES else every, every)
        return self._largest_first

    def only(self, kinds: frozenset[str] | None) -> Shape:
        """The shape made of the zones of these kinds."""
        if kinds is None:
            return self
        if kinds not in self._subsets:
            self._subsets[kinds] = Shape([part for part in self.parts if part.zone.kind in kinds])
        return self._subsets[kinds]

    def rotated_aabb(self, x: float, y: float, c: float, s: float, margin: float) -> AABB:
        """The shape's AABB at (x, y); `c` and `s` are its scale times the cosine and sine of its angle."""
        mx, my = (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2
        hx, hy = self.x1 - mx, self.y1 - my
        cx, cy = c * mx - s * my, s * mx + c * my
        ex, ey = abs(c) * hx + abs(s) * hy + margin, abs(s) * hx + abs(c) * hy + margin
        return x + (cx - ex), y + (cy - ey), x + (cx + ex), y + (cy + ey)


def build_shape(zones: Sequence[Zone], flip: int) -> Shape:
    """The shape of `zones`, mirrored by the FLIP_X and FLIP_Y bits of `flip`."""
    sx, sy = FLIP_SIGNS[flip]
    parts = []
    for zone in zones:
        rings = zone.pieces
        if flip:
            rings = tuple(tuple([(x * sx, y * sy) for x, y in ring[:: int(sx * sy)]]) for ring in rings)
        pieces = [Piece(ring) for ring in rings]
        pieces += [Piece(((x * sx, y * sy),), radius) for x, y, radius in zone.circles]
        if pieces:
            parts.append(Part(zone, pieces))
    return Shape(parts)


def _merged_aabb(items: Sequence[Bounded]) -> AABB:
    x0, y0, x1, y1 = zip(*[(item.x0, item.y0, item.x1, item.y1) for item in items], strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _convex_hull(points: list[Vec]) -> Ring:
    ordered = sorted(set(points))
    hull: list[Vec] = []
    for run in (ordered, ordered[::-1]):
        side: list[Vec] = []
        for point in run:
            while len(side) > 1 and cross(side[-2], side[-1], point) <= 0:
                side.pop()
            side.append(point)
        hull += side[:-1]
    return tuple(hull)
