"""A body's motion during a sweep, and the pairs of pieces that may collide in it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from math import hypot
from operator import attrgetter
from typing import NamedTuple

from ..errors import HitboxError
from ..numeric import RADIANS, SKIN, Vec, cos_sin, finite
from .convex import Disc, separation
from .placed import PlacedShape
from .shapes import Piece, Shape
from .zone import Zone

Placed = tuple[Piece, Piece, float, float]
"""Two pieces, scaled and rotated, and the first one's offset from the second."""

MAX_ROTATION = 360_000.0
"""Degrees in one sweep. The work grows with the number of revolutions."""

MAX_MOVE = 1e100
"""World units in one sweep or ray, so that squares of it stay finite."""

_STILL = 0.0
"""The default move, which most targets have and which needs no check."""


def distance(value: float, name: str) -> float:
    """`value` as one coordinate of a move. Raises HitboxError if it is not finite or absurdly large."""
    value = finite(value, name)
    if abs(value) > MAX_MOVE:
        raise HitboxError(f"{name} must be within {MAX_MOVE:g} of zero, not {value:g}")
    return value


class Motion:
    """A body that moves by (dx, dy) and rotates about its position, evenly as t goes from 0 to 1."""

    __slots__ = ("_placed", "angle", "body", "dx", "dy", "radius", "rotation", "shape", "spin", "x", "y")

    def __init__(
        self, body: PlacedShape, shape: Shape, dx: float = _STILL, dy: float = _STILL, turn: float = _STILL
    ) -> None:
        self.body, self.shape = body, shape
        pose, at = body._pose, body._at
        self.x, self.y, self.angle = pose[at], pose[at + 1], pose[at + 2] % 360.0
        self.dx = self.dy = self.rotation = 0.0
        if dx is not _STILL or dy is not _STILL or turn is not _STILL:
            self.dx, self.dy, self.rotation = distance(dx, "dx"), distance(dy, "dy"), finite(turn, "turn")
            if abs(self.rotation) > MAX_ROTATION:
                raise HitboxError(f"turn must be within {MAX_ROTATION:,.0f} degrees, not {turn:g}")
            if shape.circle is not None and shape.circle.points[0] == (0.0, 0.0):
                self.rotation = 0.0
        self._placed: dict[tuple[Piece, float], Piece] = {}
        self.spin = self.rotation * RADIANS
        self.radius = shape.radius * body._scale

    def piece_at(self, piece: Piece, t: float) -> Piece:
        """One of the shape's pieces, scaled and rotated as at time t."""
        if t and self.rotation:
            if (piece, t) not in self._placed:
                angle = self.angle + self.rotation * t
                self._placed[piece, t] = piece.rotated(*cos_sin(angle), self.body._scale)
            return self._placed[piece, t]
        return self.body._rotated(piece)

    def pieces_near(self, other: Motion) -> list[tuple[Zone, Piece]]:
        """The pieces that `other` might meet."""
        parts = self.shape.parts
        if self.rotation or (len(parts) == 1 and len(parts[0].pieces) == 1):
            return [(part.zone, piece) for part in parts for piece in part.pieces]
        x, y, dx, dy = other.x - self.x, other.y - self.y, other.dx - self.dx, other.dy - self.dy
        return self.body._pieces_along(self.shape, x, y, dx, dy, other.radius)


@dataclass(slots=True, eq=False)
class Pair:
    """A piece of the swept body and a piece of a target, both in their frames' own coordinates."""

    rank: tuple[int, int, int]
    """Of pairs that tie, the lowest wins."""
    a: Motion
    b: Motion
    p: Piece
    q: Piece
    zone_a: Zone
    zone_b: Zone

    def move(self) -> Vec:
        """a's displacement relative to b."""
        return self.a.dx - self.b.dx, self.a.dy - self.b.dy

    def at(self, t: float) -> Placed:
        """Both pieces at time t and a's offset from b, as the functions of `convex` take them."""
        a, b = self.a, self.b
        x, y = a.x - b.x + (a.dx - b.dx) * t, a.y - b.y + (a.dy - b.dy) * t
        return a.piece_at(self.p, t), b.piece_at(self.q, t), x, y

    def gap(self, t: float) -> float:
        """The distance between the pieces; negative if they overlap."""
        return separation(*self.at(t))[0]

    def speed(self) -> float:
        """An upper bound on how far the pieces move relative to each other in the whole sweep."""
        return hypot(*self.move()) + abs(self.a.spin) * self.a.radius + abs(self.b.spin) * self.b.radius

    def both_thin(self) -> bool:
        """Whether neither piece has any thickness, so that they can cross without ever overlapping."""
        return self.p.is_thin() and self.q.is_thin()


def candidate_pairs(a: Motion, targets: list[Motion]) -> list[Pair]:
    """The pairs of pieces that may meet on the move: by their AABBs, or their circles if a body rotates."""
    pairs = []
    for order, b in enumerate(targets):
        x, y, dx, dy = a.x - b.x, a.y - b.y, a.dx - b.dx, a.dy - b.dy
        length = dx * dx + dy * dy
        if _clearance(x, y, dx, dy, length) > a.radius + b.radius:
            continue
        if not (a.rotation or b.rotation):
            pairs += _translating_pairs(order, a, b)
            continue
        others = [(zone, q, *_swept_circle(b, q)) for zone, q in b.pieces_near(a)]
        for zone_a, p in a.pieces_near(b) if others else ():
            px, py, own = _swept_circle(a, p)
            for zone_b, q, qx, qy, radius in others:
                if _clearance(x + px - qx, y + py - qy, dx, dy, length) <= own + radius:
                    pairs.append(Pair((order, zone_a.index, zone_b.index), a, b, p, q, zone_a, zone_b))
    return pairs


def _translating_pairs(order: int, a: Motion, b: Motion) -> list[Pair]:
    """The pairs of pieces whose AABBs meet while neither body rotates."""
    x, y, dx, dy = a.x - b.x, a.y - b.y, a.dx - b.dx, a.dy - b.dy
    margin = SKIN + 1e-14 * (abs(x) + abs(y))
    x0, x1 = (x + dx - margin, x + margin) if dx < 0.0 else (x - margin, x + dx + margin)
    y0, y1 = (y + dy - margin, y + margin) if dy < 0.0 else (y - margin, y + dy + margin)
    others = [(zone, piece, b.body._rotated(piece)) for zone, piece in b.pieces_near(a)]
    pairs = []
    for zone_a, own in a.pieces_near(b) if others else ():
        p = a.body._rotated(own)
        for zone_b, other, q in others:
            # The AABB of their Minkowski difference must meet the move's AABB, and then its line.
            left, right, low, high = q.x0 - p.x1, q.x1 - p.x0, q.y0 - p.y1, q.y1 - p.y0
            if left <= x1 and right >= x0 and low <= y1 and high >= y0:
                aside = abs((left + right - 2 * x) * dy - (low + high - 2 * y) * dx)
                if aside <= (right - left + 2 * margin) * abs(dy) + (high - low + 2 * margin) * abs(dx):
                    pairs.append(Pair((order, zone_a.index, zone_b.index), a, b, own, other, zone_a, zone_b))
    return pairs


def _clearance(x: float, y: float, dx: float, dy: float, length_squared: float) -> float:
    """How near a moving point comes to (0, 0), less a margin for rounding."""
    t = -(x * dx + y * dy) / length_squared if length_squared else 0.0
    t = 0.0 if t < 0.0 else 1.0 if t > 1.0 else t
    return hypot(x + dx * t, y + dy * t) - SKIN - 1e-14 * (abs(x) + abs(y))


def _swept_circle(motion: Motion, piece: Piece, t0: float = 0.0, t1: float = 1.0) -> Disc:
    """A circle, relative to the body's position, that bounds a piece while it rotates from t0 to t1."""
    scale = motion.body._scale
    x, y = (piece.x0 + piece.x1) / 2 * scale, (piece.y0 + piece.y1) / 2 * scale
    radius = (piece.radius or hypot(piece.x1 - piece.x0, piece.y1 - piece.y0) / 2) * scale
    half_angle = abs(motion.spin) * (t1 - t0) / 2
    if half_angle >= 1.0:
        return 0.0, 0.0, hypot(x, y) + radius
    c, s = cos_sin(motion.angle + motion.rotation * (t0 + t1) / 2)
    return c * x - s * y, s * x + c * y, radius + half_angle * hypot(x, y)


def pairs_near(pairs: list[Pair], t0: float, t1: float) -> list[Pair]:
    """Those of one sweep's pairs whose pieces' bounding circles meet between t0 and t1."""
    near = []
    mine: dict[Piece, Disc] = {}
    for b, group in groupby(pairs, attrgetter("b")):
        a, theirs = pairs[0].a, dict[Piece, Disc]()
        dx, dy = a.dx - b.dx, a.dy - b.dy
        x, y, dx, dy = a.x - b.x + dx * t0, a.y - b.y + dy * t0, dx * (t1 - t0), dy * (t1 - t0)
        length = dx * dx + dy * dy
        if _clearance(x, y, dx, dy, length) > a.radius + b.radius:
            continue
        for pair in group:
            p, q = pair.p, pair.q
            px, py, own = mine.get(p) or mine.setdefault(p, _swept_circle(a, p, t0, t1))
            qx, qy, radius = theirs.get(q) or theirs.setdefault(q, _swept_circle(b, q, t0, t1))
            if _clearance(x + px - qx, y + py - qy, dx, dy, length) <= own + radius:
                near.append(pair)
    return near


class Probe(NamedTuple):
    """One test of a sweep: the circle bounds the moving body from `t0` to `t1`; `clear` if it hit nothing."""

    t0: float
    t1: float
    x: float
    y: float
    radius: float
    clear: bool


class SweepStats:
    """Pass one to a sweep as `stats=` to learn what it tried, hit or miss. Each sweep starts it afresh."""

    __slots__ = ("probes", "tests")

    def __init__(self) -> None:
        self.tests = 0
        self.probes: list[Probe] = []

    def __repr__(self) -> str:
        return f"<SweepStats: {self.tests} tests>"


class Recorder:
    """Counts a sweep's tests, and records them if the caller passed `stats`."""

    __slots__ = ("motion", "stats", "tests")

    def __init__(self, motion: Motion, stats: SweepStats | None) -> None:
        self.motion, self.stats, self.tests = motion, stats, 0
        if stats is not None:
            stats.tests, stats.probes = 0, []

    def record(self, t0: float, t1: float, clear: bool) -> None:
        """Count one test of the move from t0 to t1."""
        self.tests += 1
        if self.stats is not None:
            a, t = self.motion, (t0 + t1) / 2
            radius = a.radius + hypot(a.dx, a.dy) * (t1 - t0) / 2
            self.stats.tests = self.tests
            self.stats.probes.append(Probe(t0, t1, a.x + a.dx * t, a.y + a.dy * t, radius, clear))
