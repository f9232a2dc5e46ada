"""A separating-axis test over an interval of a rotating sweep, which drops most pairs of pieces cheaply.

Seen from one body, each vertex of the other follows a curve that strays from its chord by a known sag. If
both ends of every chord of a piece lie beyond an edge by more than that, the piece never reaches the edge.
"""

from itertools import groupby
from math import hypot
from operator import attrgetter

from ..numeric import SKIN, Vec, cos_sin
from .motion import Motion, Pair
from .shapes import Piece

_Path = tuple[float, float, float, float, float, list[Vec]]
"""A piece's AABB over the interval, how far it strays from its chords, and the ends of the chords."""


class _Paths(dict[Piece, _Path]):
    """The paths of a mover's pieces from t0 to t1 in the viewer's local space, each found on first use."""

    def __init__(self, mover: Motion, viewer: Motion, t0: float, t1: float) -> None:
        dx, dy, scale = mover.dx - viewer.dx, mover.dy - viewer.dy, viewer.body._scale
        self.ratio = mover.body._scale / scale
        self.ends = []
        apart = 0.0
        for t in (t0, t1):
            x, y = mover.x - viewer.x + dx * t, mover.y - viewer.y + dy * t
            angle = viewer.angle + viewer.rotation * t
            (c, s), (c1, s1) = cos_sin(angle), cos_sin(mover.angle + mover.rotation * t - angle)
            offset = (c * x + s * y) / scale, (c * y - s * x) / scale
            self.ends.append((c1 * self.ratio, s1 * self.ratio, *offset))
            apart = max(apart, hypot(x, y))
        spin, speed = abs(viewer.spin), hypot(dx, dy)
        bend = spin * spin * apart + 2 * spin * speed + (mover.spin - viewer.spin) ** 2 * mover.radius
        self.sag = (bend * (t1 - t0) ** 2 / 8 + SKIN + 1e-14 * (apart + speed)) / scale

    def __missing__(self, piece: Piece) -> _Path:
        points = [
            (c * x - s * y + tx, s * x + c * y + ty) for c, s, tx, ty in self.ends for x, y in piece.points
        ]
        xs, ys = zip(*points, strict=False)
        margin = self.sag + piece.radius * self.ratio
        path = self[piece] = (
            min(xs) - margin,
            min(ys) - margin,
            max(xs) + margin,
            max(ys) + margin,
            margin,
            points,
        )
        return path


def unseparated(pairs: list[Pair], t0: float, t1: float) -> list[Pair]:
    """Those of one sweep's pairs that no edge of either piece keeps apart from t0 to t1."""
    kept = []
    for b, group in groupby(pairs, attrgetter("b")):
        mine, theirs = _Paths(pairs[0].a, b, t0, t1), _Paths(b, pairs[0].a, t0, t1)
        for pair in group:
            p, q = pair.p, pair.q
            x0, y0, x1, y1, _, _ = mine[p]
            if x0 > q.x1 or x1 < q.x0 or y0 > q.y1 or y1 < q.y0:
                continue
            x0, y0, x1, y1, _, _ = theirs[q]
            if x0 > p.x1 or x1 < p.x0 or y0 > p.y1 or y1 < p.y0:
                continue
            if not (_separates(q, mine[p]) or _separates(p, theirs[q])):
                kept.append(pair)
    return kept


def _separates(piece: Piece, path: _Path) -> bool:
    margin, points = path[4:]
    for nx, ny, d in piece.oblique:
        limit = d + margin
        for x, y in points:
            if nx * x + ny * y <= limit:
                break
        else:
            return True
    return False
