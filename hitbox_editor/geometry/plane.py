"""Helpers for 2D points, angles and circles."""

import math

from hitbox_editor.geometry.tolerances import CIRCLE_ERROR, EDIT_DECIMALS
from hitbox_editor.model import Circle, Vec


def rounded(position: Vec, decimals: int = EDIT_DECIMALS) -> Vec:
    # Adding zero turns -0.0 into 0.0.
    return (round(float(position[0]), decimals) + 0.0, round(float(position[1]), decimals) + 0.0)


def signed_area(a: Vec, b: Vec, c: Vec) -> float:
    """Returns the triangle's area: positive if it is counter-clockwise with y up, else negative."""
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2


def incircle(a: Vec, b: Vec, c: Vec) -> Circle:
    """Returns the largest circle inside a triangle."""
    weights = (math.dist(b, c), math.dist(c, a), math.dist(a, b))
    x, y = (
        sum(w * at[axis] for w, at in zip(weights, (a, b, c), strict=True)) / sum(weights) for axis in (0, 1)
    )
    return (x, y, 2 * abs(signed_area(a, b, c)) / sum(weights))


def nearest_on_segment(point: Vec, a: Vec, b: Vec) -> Vec:
    dx, dy = b[0] - a[0], b[1] - a[1]
    length2 = dx * dx + dy * dy
    t = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / length2 if length2 else 0.0
    t = min(1.0, max(0.0, t))
    return (a[0] + t * dx, a[1] + t * dy)


def distance_to_segment(point: Vec, a: Vec, b: Vec) -> float:
    return math.dist(point, nearest_on_segment(point, a, b))


def normal_angle(degrees: float) -> float:
    """Returns the angle wrapped into (-180, 180] and rounded to `EDIT_DECIMALS`."""
    angle = round(degrees % 360, EDIT_DECIMALS)
    return round(angle - 360, EDIT_DECIMALS) if angle > 180 else angle + 0.0


def circle_ring(circle: Circle, error: float = CIRCLE_ERROR) -> list[Vec]:
    """Returns a counter-clockwise polygon inscribed in the circle, at most `error` inside it."""
    x, y, radius = circle
    half_step = math.acos(max(0.0, 1 - error / radius))
    quarter = min(256, max(2, math.ceil(math.pi / max(half_step, 1e-6) / 4)))
    angles = (i * math.pi / 2 / quarter for i in range(4 * quarter))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]
