"""Which zones of two shapes touch. This is the plain back end's inner loop, so it is written out flat.

No polygon is transformed whole. Each side's AABB is found in the other's local space, from the four support
points in `Bounded.extremes`. For convex pieces those two AABB tests are the separating-axis test (SAT) on
every axis-aligned edge, which leaves only the oblique edges to try; two boxes need nothing more.
"""

from bisect import bisect
from math import cos, sin
from typing import Any, TypeVar

from ..numeric import AABB, EPSILON, RADIANS
from .placed import PlacedShape
from .shapes import Bounded, Part, Piece, Shape
from .zone import Zone

H = TypeVar("H", bound=tuple[Any, ...])

_new = tuple.__new__


def find_hits(
    a: PlacedShape,
    b: PlacedShape,
    shape_a: Shape,
    shape_b: Shape,
    dx: float,
    dy: float,
    angle_a: float,
    angle_b: float,
    record: type[H],
    hits: list[H] | None,
    first_only: bool,
) -> tuple[Piece, Piece] | None:
    """Append a `record` (a, b, zone_a, zone_b) to `hits` for each touching pair, by a's order and then b's.

    (dx, dy) is a's position minus b's. Without `hits`, it returns the first two pieces that touch.
    """
    scale_a, scale_b = a._scale, b._scale
    angle_b %= 360.0
    angle = (angle_a % 360.0 - angle_b) % 360.0
    back = 360.0 - angle
    c, s = cos(angle_b * RADIANS), sin(angle_b * RADIANS)
    # 1. Relative transforms. From a to b: (c1 x - s1 y + tx, s1 x + c1 y + ty). Back: with c2, s2, ux, uy.
    tx, ty = (c * dx + s * dy) / scale_b, (c * dy - s * dx) / scale_b
    c, s = cos(angle * RADIANS), sin(angle * RADIANS)
    ratio = scale_a / scale_b
    c1, s1 = c * ratio, s * ratio
    slack_b = EPSILON / scale_b
    # 2. A shape that is one circle needs only a distance query.
    if (circle := shape_a.circle) is not None and hits is not None:
        x, y = circle.points[0]
        radius = circle.radius * ratio + slack_b
        for zone in zones_near(shape_b, c1 * x - s1 * y + tx, s1 * x + c1 * y + ty, radius):
            hits.append(_new(record, (a, b, shape_a.parts[0].zone, zone)))
        return None
    c2, s2 = c / ratio, -s / ratio
    ux, uy = s2 * ty - c2 * tx, -s2 * tx - c2 * ty
    slack_a = EPSILON / scale_a
    if (circle := shape_b.circle) is not None and hits is not None:
        x, y = circle.points[0]
        radius = circle.radius / ratio + slack_a
        for zone in zones_near(shape_a, c2 * x - s2 * y + ux, s2 * x + c2 * y + uy, radius):
            hits.append(_new(record, (a, b, zone, shape_b.parts[0].zone)))
        return None
    tx0, tx1, ty0, ty1 = tx - slack_b, tx + slack_b, ty - slack_b, ty + slack_b
    ux0, ux1, uy0, uy1 = ux - slack_a, ux + slack_a, uy - slack_a, uy + slack_a

    # 3. Cull zones by AABB: a's zone in b's space (x0 to y1), then b's zone in a's space (u0 to v1).
    for part_a in shape_a.parts:
        at = bisect(part_a.breaks or part_a.tabulate(), angle)
        lx, ly, rx, ry, bx, by, hx, hy = part_a.extremes[at]
        if (
            (x0 := c1 * lx - s1 * ly + tx0) > shape_b.x1
            or (x1 := c1 * rx - s1 * ry + tx1) < shape_b.x0
            or (y0 := s1 * bx + c1 * by + ty0) > shape_b.y1
            or (y1 := s1 * hx + c1 * hy + ty1) < shape_b.y0
        ):
            continue
        for part_b in shape_b.parts:
            if x0 > part_b.x1 or x1 < part_b.x0 or y0 > part_b.y1 or y1 < part_b.y0:
                continue
            at = bisect(part_b.breaks or part_b.tabulate(), back)
            lx, ly, rx, ry, bx, by, hx, hy = part_b.extremes[at]
            if (
                (u0 := c2 * lx - s2 * ly + ux0) > part_a.x1
                or (u1 := c2 * rx - s2 * ry + ux1) < part_a.x0
                or (v0 := s2 * bx + c2 * by + uy0) > part_a.y1
                or (v1 := s2 * hx + c2 * hy + uy1) < part_a.y0
            ):
                continue
            if not (part_a.is_box and part_b.is_box):
                # 4. Cull convex pieces by AABB in the same way, through the zone's BVH if it has one.
                for p in part_a.pieces if part_a.tree is None else part_a.tree.near(u0, v0, u1, v1):
                    if u0 > p.x1 or u1 < p.x0 or v0 > p.y1 or v1 < p.y0:
                        continue
                    if part_a.is_box:
                        px0, px1, py0, py1 = x0, x1, y0, y1
                    else:
                        at = bisect(p.breaks or p.tabulate(), angle)
                        lx, ly, rx, ry, bx, by, hx, hy = p.extremes[at]
                        px0, px1 = c1 * lx - s1 * ly + tx0, c1 * rx - s1 * ry + tx1
                        py0, py1 = s1 * bx + c1 * by + ty0, s1 * hx + c1 * hy + ty1
                    for q in part_b.pieces if part_b.tree is None else part_b.tree.near(px0, py0, px1, py1):
                        if px0 > q.x1 or px1 < q.x0 or py0 > q.y1 or py1 < q.y0:
                            continue
                        if not part_b.is_box:
                            at = bisect(q.breaks or q.tabulate(), back)
                            lx, ly, rx, ry, bx, by, hx, hy = q.extremes[at]
                            if (
                                c2 * lx - s2 * ly + ux0 > p.x1
                                or c2 * rx - s2 * ry + ux1 < p.x0
                                or s2 * bx + c2 * by + uy0 > p.y1
                                or s2 * hx + c2 * hy + uy1 < p.y0
                            ):
                                continue
                        # 5. The exact test: distance for a circle, else SAT on the oblique edges.
                        if p.is_circle:
                            x, y = p.points[0]
                            x, y = c1 * x - s1 * y + tx, s1 * x + c1 * y + ty
                            if within(q, x, y, p.radius * ratio + slack_b):
                                break
                        elif q.is_circle:
                            x, y = q.points[0]
                            x, y = c2 * x - s2 * y + ux, s2 * x + c2 * y + uy
                            if within(p, x, y, q.radius / ratio + slack_a):
                                break
                        elif not (
                            (q.oblique and _separates(q, p, c1, s1, tx, ty, slack_b))
                            or (p.oblique and _separates(p, q, c2, s2, ux, uy, slack_a))
                        ):
                            break
                    else:
                        continue
                    break  # p touches q
                else:
                    continue
            if hits is None:
                return (part_a.pieces[0], part_b.pieces[0]) if part_a.is_box and part_b.is_box else (p, q)
            hits.append(_new(record, (a, b, part_a.zone, part_b.zone)))
            if first_only:
                return None
    return None


def _separates(piece: Piece, other: Piece, c: float, s: float, tx: float, ty: float, slack: float) -> bool:
    """Whether an oblique edge of `piece` is a separating axis; (c, s, tx, ty) takes `other` to its space."""
    for nx, ny, d in piece.oblique:
        mx, my = nx * c + ny * s, ny * c - nx * s
        limit = d + slack - nx * tx - ny * ty
        for x, y in other.points:
            if mx * x + my * y <= limit:
                break
        else:
            return True
    return False


def within(piece: Piece, x: float, y: float, radius: float) -> bool:
    """Whether a piece comes within `radius` of a point."""
    if piece.is_circle:
        px, py = piece.points[0]
        radius += piece.radius
        return (x - px) * (x - px) + (y - py) * (y - py) <= radius * radius
    if not piece.oblique:
        x = piece.x0 - x if x < piece.x0 else x - piece.x1 if x > piece.x1 else 0.0
        y = piece.y0 - y if y < piece.y0 else y - piece.y1 if y > piece.y1 else 0.0
        return x * x + y * y <= radius * radius
    inside = True
    for nx, ny, d in piece.planes:
        if (gap := nx * x + ny * y - d) > 0.0:
            if gap > radius:
                return False
            inside = False
    if inside:
        return True
    x0, y0 = piece.points[-1]
    for x1, y1 in piece.points:
        ex, ey, px, py = x1 - x0, y1 - y0, x - x0, y - y0
        if (along := px * ex + py * ey) > 0.0:
            length = ex * ex + ey * ey
            along = 1.0 if along >= length else along / length
            px, py = px - along * ex, py - along * ey
        if px * px + py * py <= radius * radius:
            return True
        x0, y0 = x1, y1
    return False


def zones_near(shape: Shape, x: float, y: float, radius: float) -> list[Zone]:
    """The zones within `radius` of a point, all in the shape's own coordinates."""
    x0, y0, x1, y1 = x - radius, y - radius, x + radius, y + radius
    zones = []
    for part in shape.parts:
        if x0 <= part.x1 and x1 >= part.x0 and y0 <= part.y1 and y1 >= part.y0:
            for p in part.pieces if part.tree is None else part.tree.near(x0, y0, x1, y1):
                if x0 <= p.x1 and x1 >= p.x0 and y0 <= p.y1 and y1 >= p.y0 and within(p, x, y, radius):
                    zones.append(part.zone)
                    break
    return zones


def zone_aabbs_overlap(a: PlacedShape, b: PlacedShape) -> bool:
    """Whether any two zones pass the AABB tests of `find_hits`."""
    return any(
        _overlap(_aabb_in(b, a, part_a), part_b) and _overlap(_aabb_in(a, b, part_b), part_a)
        for part_a in a._shape.parts
        for part_b in b._shape.parts
    )


def _aabb_in(viewer: PlacedShape, body: PlacedShape, part: Part) -> AABB:
    x, y, angle = body._pose[body._at : body._at + 3]
    tx, ty = viewer._to_local(x, y)
    angle = (angle % 360.0 - viewer._pose[viewer._at + 2] % 360.0) % 360.0
    ratio, slack = body._scale / viewer._scale, EPSILON / viewer._scale
    c, s = cos(angle * RADIANS) * ratio, sin(angle * RADIANS) * ratio
    at = bisect(part.breaks or part.tabulate(), angle)
    lx, ly, rx, ry, bx, by, hx, hy = part.extremes[at]
    x0, x1, y0, y1 = c * lx - s * ly, c * rx - s * ry, s * bx + c * by, s * hx + c * hy
    return x0 + tx - slack, y0 + ty - slack, x1 + tx + slack, y1 + ty + slack


def _overlap(box: AABB, other: Bounded) -> bool:
    return box[0] <= other.x1 and box[2] >= other.x0 and box[1] <= other.y1 and box[3] >= other.y0
