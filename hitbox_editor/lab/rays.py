"""Rays that are evenly distributed in position and direction."""

import math
from collections.abc import Iterator

from hitbox_editor.model import Circle, Vec
from hitbox_editor.runtime import Body

Ray = tuple[Vec, Vec]

_GOLDEN = (math.sqrt(5) - 1) / 2
_START_RADII = 1.05
"""Radii from the centre to where a ray starts, so that it starts clear of the hull."""


def bounding_circle(body: Body) -> Circle:
    x0, y0, x1, y1 = body.bounds()
    return (x0 + x1) / 2, (y0 + y1) / 2, math.hypot(x1 - x0, y1 - y0) / 2


def even_rays(circle: Circle, count: int, source: float = 0, spread: float = 360) -> Iterator[Ray]:
    """Yields rays across a circle, from bearings within `spread` degrees centred on `source`.

    They lie on a lattice of bearing and offset, which converges much faster than random rays.
    """
    for index in range(count):
        bearing = source + ((index + 0.5) * _GOLDEN % 1 - 0.5) * spread
        yield ray_across(circle, bearing, (2 * (index + 0.5) / count - 1) * circle[2])


def ray_across(circle: Circle, bearing: float, offset: float) -> Ray:
    """Returns a ray across the circle from `bearing` (degrees), shifted sideways by `offset`."""
    cos, sin = math.cos(math.radians(bearing)), math.sin(math.radians(bearing))
    x, y, distance = circle[0] - sin * offset, circle[1] + cos * offset, circle[2] * _START_RADII
    return (x + cos * distance, y + sin * distance), (x - cos * distance, y - sin * distance)
