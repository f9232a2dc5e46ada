"""Separating-axis tests and Minkowski differences of two convex pieces, each already scaled and rotated.

Throughout, `p` belongs to the body that moves and is offset by (x, y), its position minus the other's.
Normals point out of `q`, toward `p`.
"""

from functools import lru_cache
from math import hypot, inf

from ..numeric import FLUSH, ROUNDING, Vec, aabb_of
from .rays import box_planes
from .shapes import Piece, Plane

Disc = tuple[float, float, float]
Edge = tuple[Plane, float, float]
"""A plane, and from where to where the edge runs along it in the direction (-ny, nx)."""

_remembered = lru_cache(maxsize=128)
"""A sweep asks the same several times, and a walker does at every tile. The lists returned are shared."""


def support(piece: Piece, nx: float, ny: float) -> float:
    """The piece's greatest extent in the direction (nx, ny): its support function."""
    most = -inf
    for x, y in piece.points:
        if (value := nx * x + ny * y) > most:
            most = value
    return most + piece.radius


def gap_along(p: Piece, q: Piece, x: float, y: float, nx: float, ny: float) -> float:
    """The gap between the pieces along an axis; negative if their projections overlap."""
    return nx * x + ny * y - support(p, -nx, -ny) - support(q, nx, ny)


@_remembered
def faces(p: Piece, q: Piece) -> list[Plane]:
    """The faces of the Minkowski difference q - p: one plane for each edge of either piece."""
    found = []
    for own, other, sign in ((q, p, 1.0), (p, q, -1.0)):
        points, radius = other.points, other.radius
        for nx, ny, d in own.planes:
            least = inf
            for x, y in points:
                if (value := nx * x + ny * y) < least:
                    least = value
            found.append((nx * sign, ny * sign, d + (radius - least)))
    return found


@_remembered
def separation(p: Piece, q: Piece, x: float, y: float) -> tuple[float, float, float]:
    """The distance between the pieces, or minus their penetration depth, and its normal."""
    gap, best_x, best_y = max(
        [(nx * x + ny * y - d, nx, ny) for nx, ny, d in faces(p, q)], default=(-inf, 1, 0)
    )
    if gap + p.radius + q.radius > 0.0 or gap == -inf:  # corners may be nearer each other than any edge is
        distance, dx, dy = min(
            [
                (hypot(px + x - qx, py + y - qy), px + x - qx, py + y - qy)
                for px, py in p.points
                for qx, qy in q.points
            ]
        )
        nx, ny = (dx / distance, dy / distance) if distance else (1.0, 0.0)
        if (between := gap_along(p, q, x, y, nx, ny)) > gap + ROUNDING:
            return between, nx, ny
    return gap, best_x, best_y


@_remembered
def tied_normals(p: Piece, q: Piece, x: float, y: float, slack: float) -> list[Vec]:
    """Every separating axis whose gap is within `slack` of the best. Corner to corner, there are several."""
    gap, best_x, best_y = separation(p, q, x, y)
    if p.radius or q.radius:
        return [(best_x, best_y)]
    return [(nx, ny) for nx, ny, d in faces(p, q) if nx * x + ny * y - d >= gap - slack] or [(best_x, best_y)]


def contact_point(p: Piece, q: Piece, x: float, y: float, nx: float, ny: float) -> Vec:
    """The contact point on `q` for a normal; face to face, the middle of the faces' overlap."""
    level = support(q, nx, ny)
    near_p, near_q = support(p, -nx, -ny) - p.radius - FLUSH, level - q.radius - FLUSH
    on_p = [nx * (py + y) - ny * (px + x) for px, py in p.points if -nx * px - ny * py >= near_p]
    on_q = [nx * qy - ny * qx for qx, qy in q.points if nx * qx + ny * qy >= near_q]
    low, high = min(on_q), max(on_q)
    along = min(max((max(min(on_p), low) + min(max(on_p), high)) / 2, low), high)
    return nx * level - ny * along, ny * level + nx * along


def common_point(p: Piece, q: Piece, x: float, y: float) -> Vec:
    """A point in both of two pieces that touch: the middle of their overlap, or nearest a circle's centre."""
    if p.is_circle or q.is_circle:
        gap, nx, ny = separation(p, q, x, y)
        if p.is_circle:
            (cx, cy), apart = p.points[0], max(gap + p.radius, 0.0)
            return cx + x - nx * apart, cy + y - ny * apart
        (cx, cy), apart = q.points[0], max(gap + q.radius, 0.0)
        return cx + nx * apart, cy + ny * apart
    ring = [(px + x, py + y) for px, py in p.points]
    for nx, ny, d in q.planes:  # Sutherland-Hodgman clipping
        gaps = [nx * px + ny * py - d - FLUSH for px, py in ring]
        clipped = []
        for i, ((bx, by), after) in enumerate(zip(ring, gaps, strict=True)):
            (ax, ay), before = ring[i - 1], gaps[i - 1]
            if (before > 0.0) != (after > 0.0):
                t = before / (before - after)
                clipped.append((ax + (bx - ax) * t, ay + (by - ay) * t))
            if after <= 0.0:
                clipped.append((bx, by))
        ring = clipped or ring
    x0, y0, x1, y1 = aabb_of(ring)
    return (x0 + x1) / 2, (y0 + y1) / 2


def difference_edges(p: Piece, q: Piece, x: float, y: float, margin: float) -> list[Edge]:
    """The edges of the Minkowski difference q - p of two polygons, relative to (x, y) and grown by `margin`.

    They are both polygons' edges, merged in the order of their normals.
    """
    nx, ny, _ = q.planes[0]
    levels = [nx * px + ny * py for px, py in p.points]
    first = levels.index(min(levels))
    # Negative indices go round each ring once, and end at 0 for q and at `first` for p.
    i, j, edges = -len(q.points), first - len(p.points), []
    (qx, qy), (px, py) = q.points[i], p.points[j]
    x0, y0 = qx - px - x, qy - py - y
    while i < 0 or j < first:
        (nx, ny, _), (mx, my, _) = q.planes[i], p.planes[j]
        if i < 0 and (j == first or nx * my <= ny * mx):
            i += 1
            qx, qy = q.points[i]
        else:
            j, nx, ny = j + 1, -mx, -my
            px, py = p.points[j]
        x1, y1 = qx - px - x, qy - py - y
        edges.append(
            ((nx, ny, nx * x0 + ny * y0 + margin), nx * y0 - ny * x0 - margin, nx * y1 - ny * x1 + margin)
        )
        x0, y0 = x1, y1
    return edges


def minkowski_difference(p: Piece, q: Piece) -> tuple[list[Plane], list[Disc]]:
    """The Minkowski difference q - p, as the union of a convex polygon (if any planes) and some discs."""
    planes = faces(p, q)[:]
    radius = p.radius + q.radius
    if not planes or radius:
        discs = [(qx - px, qy - py, radius) for px, py in p.points for qx, qy in q.points]
        # Cut each corner off along the chord of its disc.
        for (ax, ay, _), (bx, by, _) in zip(planes[-1:] + planes[:-1], planes[:], strict=True):
            if length := hypot(ax + bx, ay + by):
                nx, ny = (ax + bx) / length, (ay + by) / length
                planes.append((nx, ny, max([nx * x + ny * y for x, y, _ in discs]) + radius * length / 2))
        return planes, discs
    # The AABB adds nothing to the exact area, but it keeps a sharp tip short when the planes are moved out.
    return planes + box_planes(q.x0 - p.x1, q.y0 - p.y1, q.x1 - p.x0, q.y1 - p.y0), []
