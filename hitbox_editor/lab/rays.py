"""Lines of fire that favour no place and no direction."""

import math
from collections.abc import Iterator

from hitbox_editor.model import Circle, Vec
from hitbox_editor.runtime import Body

Ray = tuple[Vec, Vec]

_GOLDEN = (math.sqrt(5) - 1) / 2
_RUN_UP = 1.05
"""Radii from the centre to where a ray starts, so that it starts clear of the hull."""


def ring_around(body: Body) -> Circle:
    x0, y0, x1, y1 = body.bounds()
    return (x0 + x1) / 2, (y0 + y1) / 2, math.hypot(x1 - x0, y1 - y0) / 2


def even_rays(ring: Circle, count: int, source: float = 0, spread: float = 360) -> Iterator[Ray]:
    """Rays across a circle, from bearings within `spread` degrees centred on `source`.

    They lie on a lattice of bearing and offset, which settles much sooner than random ones would.
    """
    for index in range(count):
        bearing = source + ((index + 0.5) * _GOLDEN % 1 - 0.5) * spread
        yield ray_across(ring, bearing, (2 * (index + 0.5) / count - 1) * ring[2])


def ray_across(ring: Circle, bearing: float, offset: float) -> Ray:
    """From the bearing (degrees) to the far side, passing this far to the left of the bearing's own line."""
    cos, sin = math.cos(math.radians(bearing)), math.sin(math.radians(bearing))
    x, y, reach = ring[0] - sin * offset, ring[1] + cos * offset, ring[2] * _RUN_UP
    return (x + cos * reach, y + sin * reach), (x - cos * reach, y - sin * reach)
