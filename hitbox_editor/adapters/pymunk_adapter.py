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

__all__ = ["make_shapes", "one_way", "pose_of", "zone_of"]

_LEAST_UPNESS = 0.5
"""The cosine of the steepest slope on which a one-way zone blocks."""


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
    own mass and moment alone. A zone's `friction`, `restitution` and `density` properties go to its
    shapes. Raises `HitboxError` for a bad frame, scale or density.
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
            shape.friction = _stated(zone, "friction", shape.friction)
            shape.elasticity = _stated(zone, "restitution", shape.elasticity)
            if zone.properties.get("one_way") is True and not shape.sensor:
                shape.top = pymunk.Vec2d(0, -1 if (hitbox.y_axis == "down") != flip_y else 1)
        shapes += own
    if density:
        any_solid = not all(shape.sensor for shape in shapes)
        for shape in shapes:
            if weight := _stated(shape.zone, "density", 0 if any_solid and shape.sensor else density):
                shape.density = weight
    return shapes


def _stated(zone: Zone, name: str, default: float) -> float:
    """Returns the zone's property if it is a number from 0 up, and else the default."""
    value = zone.properties.get(name)
    return (
        value if isinstance(value, (int, float)) and not isinstance(value, bool) and value >= 0 else default
    )


def one_way(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """Makes `one_way` zones block only from above: `space.on_collision(begin=one_way)`."""
    for shape, outward in zip(arbiter.shapes, (arbiter.normal, -arbiter.normal), strict=True):
        top = getattr(shape, "top", None) if zone_of(shape) else None
        if top and shape.body and outward.dot(top.rotated(shape.body.angle)) < _LEAST_UPNESS:
            arbiter.process_collision = False


def zone_of(shape: pymunk.Shape | None) -> Zone | None:
    """The zone that a shape is part of, or None if `make_shapes` did not make it."""
    return getattr(shape, "zone", None)


def pose_of(body: pymunk.Body) -> tuple[float, float, float]:
    """x, y and degrees, for a runtime body's `pose`: that gives its muzzles, and draws it."""
    return body.position.x, body.position.y, math.degrees(body.angle)
