"""Build a pymunk body's shapes from a hitbox, and learn from a shape which zone it is.

This file stands alone: a game that carries `hitbox_runtime` can take a copy of it too.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from importlib.util import find_spec
from typing import TYPE_CHECKING

import pymunk

if TYPE_CHECKING or __package__ == "hitbox_editor.adapters" or not find_spec("hitbox_runtime"):
    from hitbox_editor.runtime import Body, Hitbox, HitboxError, Zone
else:
    from hitbox_runtime import Body, Hitbox, HitboxError, Zone

__all__ = ["make_shapes", "pose_of", "zone_of"]


def make_shapes(
    body: pymunk.Body,
    hitbox: Hitbox,
    *,
    frame: int | str = 0,
    scale: float = 1.0,
    flip_x: bool = False,
    flip_y: bool = False,
    kinds: str | Collection[str] | None = None,
    sensors: str | Collection[str] = ("hurt", "hit", "sensor"),
    density: float = 1.0,
) -> list[pymunk.Shape]:
    """One frame's zones as convex polygons and circles on `body`, ready for `space.add(body, *shapes)`.

    The body's position is the hitbox's origin. Zones of the kinds in `sensors` report contacts but
    push nothing, and weigh nothing unless there are no others. A `density` of 0 leaves the body's
    own mass and moment alone. Raises `HitboxError` for a bad frame, scale or density.
    """
    if not 0 <= density < math.inf:
        raise HitboxError(f"density must be 0 or more, not {density!r}")
    local = Body(hitbox, scale=scale, flip_x=flip_x, flip_y=flip_y, frame=frame)
    pieces, circles = local.pieces(kinds=kinds), local.circles(kinds=kinds)
    shapes: list[pymunk.Shape] = []
    for zone in hitbox.frames[local.frame].zones:
        own: list[pymunk.Shape] = [
            pymunk.Poly(body, ring) if len(ring) > 2 else pymunk.Segment(body, ring[0], ring[1], 0)
            for ring in pieces.get(zone.name, ())
        ]
        own += [pymunk.Circle(body, radius, (x, y)) for x, y, radius in circles.get(zone.name, ())]
        for shape in own:
            shape.zone = zone
            shape.sensor = zone.kind in ([sensors] if isinstance(sensors, str) else sensors)
        shapes += own
    if density:
        for shape in [shape for shape in shapes if not shape.sensor] or shapes:
            shape.density = density
    return shapes


def zone_of(shape: pymunk.Shape | None) -> Zone | None:
    """The zone that a shape is part of, or None if `make_shapes` did not make it."""
    return getattr(shape, "zone", None)


def pose_of(body: pymunk.Body) -> tuple[float, float, float]:
    """x, y and degrees, for a runtime body's `pose`: that gives its muzzles, and draws it."""
    return body.position.x, body.position.y, math.degrees(body.angle)
