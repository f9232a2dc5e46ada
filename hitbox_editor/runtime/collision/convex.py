"""Two convex pieces, each turned about its own body's position: how far apart, and where they would touch.

Throughout, `p` belongs to the body that moves and is shifted by (x, y), its position minus the other's.
Normals point out of `q`, toward `p`.
"""

from math import hypot, inf

from ..numeric import FLUSH, ROUNDING, Vec
from .rays import box_planes
from .shapes import Piece, Plane

Disc = tuple[float, float, float]


def furthest(piece: Piece, nx: float, ny: float) -> float:
    """How far the piece reaches in the direction (nx, ny)."""
    most = -inf
    for x, y in piece.points:
        if (value := nx * x + ny * y) > most:
            most = value
    return most + piece.radius


def gap_along(p: Piece, q: Piece, x: float, y: float, nx: float, ny: float) -> float:
    """The clear distance between the pieces along a normal; negative if they overlap along it."""
    return nx * x + ny * y - furthest(p, -nx, -ny) - furthest(q, nx, ny)


def faces(p: Piece, q: Piece) -> list[Plane]:
    """The planes that bound the shifts at which the pieces touch: one for each edge of either."""
    return [(nx, ny, d + furthest(p, -nx, -ny)) for nx, ny, d in q.planes] + [
        (-nx, -ny, d + furthest(q, -nx, -ny)) for nx, ny, d in p.planes
    ]


def separation(p: Piece, q: Piece, x: float, y: float) -> tuple[float, float, float]:
    """The distance between the pieces, or minus their depth of overlap, and its normal."""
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


def tied_normals(p: Piece, q: Piece, x: float, y: float, slack: float) -> list[Vec]:
    """Every normal that parts the pieces within `slack` as well as the best. Corner to corner, several do."""
    gap, best_x, best_y = separation(p, q, x, y)
    if p.radius or q.radius:
        return [(best_x, best_y)]
    return [(nx, ny) for nx, ny, d in faces(p, q) if nx * x + ny * y - d >= gap - slack] or [(best_x, best_y)]


def touch_point(p: Piece, q: Piece, x: float, y: float, nx: float, ny: float) -> Vec:
    """The point of `q` that faces `p` along a normal; face to face, the middle of what they share."""
    level = furthest(q, nx, ny)
    near_p, near_q = furthest(p, -nx, -ny) - p.radius - FLUSH, level - q.radius - FLUSH
    on_p = [nx * (py + y) - ny * (px + x) for px, py in p.points if -nx * px - ny * py >= near_p]
    on_q = [nx * qy - ny * qx for qx, qy in q.points if nx * qx + ny * qy >= near_q]
    low, high = min(on_q), max(on_q)
    along = min(max((max(min(on_p), low) + min(max(on_p), high)) / 2, low), high)
    return nx * level - ny * along, ny * level + nx * along


def obstacle(p: Piece, q: Piece) -> tuple[list[Plane], list[Disc]]:
    """The shifts at which the pieces touch, as the union of a convex area (if any planes) and some discs."""
    planes = faces(p, q)
    radius = p.radius + q.radius
    if not planes or radius:
        discs = [(qx - px, qy - py, radius) for px, py in p.points for qx, qy in q.points]
        # Cut each corner off along the chord of its disc.
        for (ax, ay, _), (bx, by, _) in zip(planes[-1:] + planes[:-1], planes[:], strict=True):
            if length := hypot(ax + bx, ay + by):
                nx, ny = (ax + bx) / length, (ay + by) / length
                planes.append((nx, ny, max([nx * x + ny * y for x, y, _ in discs]) + radius * length / 2))
        return planes, discs
    # The box adds nothing to the exact area, but it keeps a sharp tip short when the planes are moved out.
    return planes + box_planes(q.x0 - p.x1, q.y0 - p.y1, q.x1 - p.x0, q.y1 - p.y0), []
