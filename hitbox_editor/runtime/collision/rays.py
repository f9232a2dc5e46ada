"""Raycasts against half-planes, circles and shapes, in the shape's local space."""

from collections.abc import Iterable
from math import hypot, inf, sqrt

from ..numeric import Vec
from .shapes import Piece, Plane, Shape
from .zone import Zone


def enter_planes(planes: Iterable[Plane], x: float, y: float, dx: float, dy: float, slack: float) -> float:
    """The fraction (0 to 1) of a ray at which it enters a convex polygon, or infinity.

    `slack` grows the polygon to decide hit or miss, but does not move the hit.
    """
    t_enter, t_exit, exact = 0.0, 1.0, 0.0
    for nx, ny, d in planes:
        gap, rate = nx * x + ny * y - d, nx * dx + ny * dy
        if rate < 0.0:
            if gap > slack:
                if (t := (slack - gap) / rate) > t_enter:
                    t_enter = t
                if (t := -gap / rate) > exact:
                    exact = t
        elif gap > slack:
            return inf
        elif gap + rate > slack and (t := (slack - gap) / rate) < t_exit:
            t_exit = t
    if t_enter > t_exit:
        return inf
    # Along an edge, within the slack, the exact crossing can be far past where they first touch.
    return t_enter if (exact - t_enter) * (abs(dx) + abs(dy)) > _SHALLOWEST * slack else min(exact, t_exit)


_SHALLOWEST = 1e4
"""Run over rise. A line that meets an edge at a shallower slope counts as running along it."""


def enter_circle(x: float, y: float, dx: float, dy: float, radius: float, slack: float) -> float:
    """As `enter_planes`, for a circle about (0, 0)."""
    if hypot(x, y) <= radius + slack:
        return 0.0
    length = hypot(dx, dy)
    if length == 0.0:
        return inf
    ux, uy = dx / length, dy / length
    ahead, aside = -(x * ux + y * uy), abs(x * uy - y * ux)
    if ahead <= 0.0 or aside > radius + slack:
        return inf
    distance = ahead - sqrt(max((radius - aside) * (radius + aside), 0.0))
    if distance <= length:
        return distance / length
    return 1.0 if hypot(x + dx, y + dy) <= radius + slack else inf


def box_planes(x0: float, y0: float, x1: float, y1: float) -> list[Plane]:
    """The four planes of a box."""
    return [(-1.0, 0.0, -x0), (1.0, 0.0, x1), (0.0, -1.0, -y0), (0.0, 1.0, y1)]


def cast(
    shape: Shape, x: float, y: float, dx: float, dy: float, slack: float
) -> tuple[float, Zone, Vec] | None:
    """The fraction of the ray, the zone and the normal at the first hit. Of tied zones the earliest wins."""
    length = hypot(dx, dy)
    tie = 2 * slack / length if length else 0.0
    x0, x1 = (x - slack, x + dx + slack) if dx > 0.0 else (x + dx - slack, x + slack)
    y0, y1 = (y - slack, y + dy + slack) if dy > 0.0 else (y + dy - slack, y + slack)
    wide, tall = abs(dx), abs(dy)
    aside = 2 * slack * (wide + tall) + 2e-15 * wide * tall
    xx, yy = x + x, y + y
    best, zone = inf, None
    met: list[Piece] = []
    for part in shape.parts:
        if x0 > part.x1 or x1 < part.x0 or y0 > part.y1 or y1 < part.y0:
            continue
        for p in part.pieces if part.tree is None else part.tree.along(x, y, dx, dy, slack):
            if x0 > p.x1 or x1 < p.x0 or y0 > p.y1 or y1 < p.y0:
                continue
            # The line passes beside the piece's AABB. This also keeps the slack from lengthening a sharp tip.
            if abs((p.x0 + p.x1 - xx) * dy - (p.y0 + p.y1 - yy) * dx) > (
                (p.x1 - p.x0) * tall + (p.y1 - p.y0) * wide + aside
            ):
                continue
            if p.is_circle:
                t = enter_circle(x - p.points[0][0], y - p.points[0][1], dx, dy, p.radius, slack)
            else:
                t = enter_planes(p.planes, x, y, dx, dy, slack)
            if t < best - tie:
                best, zone, met = t, part.zone, [p]
                # Nothing beyond this hit matters any more.
                if dx > 0.0:
                    x1 = x + dx * t + 3 * slack
                else:
                    x0 = x + dx * t - 3 * slack
                if dy > 0.0:
                    y1 = y + dy * t + 3 * slack
                else:
                    y0 = y + dy * t - 3 * slack
            elif t <= best + tie and t <= 1.0:
                met.append(p)
    if zone is None:
        return None
    backward = (-dx / length, -dy / length) if length else (1.0, 0.0)
    return best, zone, _normal(met, x + dx * best, y + dy * best, backward, 4 * slack, best == 0.0)


def _normal(met: list[Piece], x: float, y: float, backward: Vec, slack: float, at_start: bool) -> Vec:
    """The surface's normal at (x, y), or `backward` for a start inside. Never that of an inner seam."""
    normals = []
    for piece in met:
        if piece.is_circle:
            px, py = x - piece.points[0][0], y - piece.points[0][1]
            facing = not at_start or px * backward[0] + py * backward[1] > 0.0
            if facing and (distance := hypot(px, py)) > max(piece.radius - slack, slack):
                normals.append((px / distance, py / distance))
        for nx, ny, d in piece.planes:
            if nx * x + ny * y - d >= -slack and nx * backward[0] + ny * backward[1] > 0.0:
                normals.append((nx, ny))
    if len(normals) == 1 and not at_start:
        return normals[0]

    def protrusion(normal: Vec) -> float:
        nx, ny = normal
        return max([nx * (px - x) + ny * (py - y) + p.radius for p in met for px, py in p.points])

    if at_start:
        normals = [normal for normal in normals if protrusion(normal) <= slack]
    return min(
        normals,
        key=lambda n: (max(protrusion(n), slack), -n[0] * backward[0] - n[1] * backward[1]),
        default=backward,
    )
