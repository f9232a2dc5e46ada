"""Reading a hitbox file into a Hitbox, in the game's own y axis and units."""

import os
import re
from collections.abc import Sequence
from math import atan2, isclose
from typing import Any

from ..collision import mesh
from ..collision.zone import Zone
from ..errors import HitboxError, brief, prefix_errors
from ..hitbox import Animation, Event, Frame, Hitbox, Point
from ..numeric import RADIANS, Vec, cos_sin, positive, vector, wrap
from .text import parse_json, read_json
from .validation import events_of, validate

Scale = float | Sequence[float] | None


def load(path: str | os.PathLike[str], y_axis: str | None = None, scale: Scale = None) -> Hitbox:
    """Read a hitbox file. Raises HitboxError, naming the file, the field and the cause, for any bad one.

    `y_axis` is "up" or "down". `scale` is world units per pixel: one number or (sx, sy). Left out, each
    stays as the file has it.
    """
    if not isinstance(path, str | bytes | os.PathLike):
        raise HitboxError(f"load needs a path, not {brief(path)}; for an open file, use loads(file.read())")
    data = read_json(path)
    with prefix_errors(path):
        hitbox = from_dict(data, y_axis, scale)
    hitbox.path = os.path.abspath(path)
    return hitbox


def loads(text: str | bytes, y_axis: str | None = None, scale: Scale = None) -> Hitbox:
    """As `load`, from a file's text or bytes."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise HitboxError(f"loads needs text or bytes, not {brief(text)}; see also load and from_dict")
    return from_dict(parse_json(text if isinstance(text, str) else bytes(text)), y_axis, scale)


def from_dict(data: Any, y_axis: str | None = None, scale: Scale = None) -> Hitbox:
    """As `load`, from parsed JSON. Shapes are built from the triangles; `convex` is ignored."""
    if y_axis not in (None, "up", "down"):
        raise HitboxError(f'y_axis must be "up" or "down", not {brief(y_axis)}')
    validate(data)
    stored_axis = data.get("y_axis", "up")
    stored_x, stored_y = data.get("scale", (1.0, 1.0))
    sx, sy = (float(stored_x), float(stored_y)) if scale is None else _scale_pair(scale)
    fx, fy = sx / stored_x, sy / stored_y
    if y_axis not in (None, stored_axis):
        fy = -fy
    return Hitbox(
        [_frame(frame, fx, fy) for frame in data["frames"]],
        [_animation(animation) for animation in data.get("animations", ())],
        y_axis=y_axis or stored_axis,
        scale=(sx, sy),
        properties=_properties(data),
    )


def _scale_pair(scale: Any) -> Vec:
    sx, sy = vector(scale, "scale") if hasattr(scale, "__len__") else (scale, scale)
    return positive(sx, "scale"), positive(sy, "scale")


def _properties(data: dict[str, Any]) -> dict[str, Any]:
    return dict(data.get("properties", ()))


def _frame(data: dict[str, Any], fx: float, fy: float) -> Frame:
    vertices = [(x * fx, y * fy + 0.0) for x, y in data.get("vertices", ())]
    w, h = map(int, data["size"])
    u, v = data.get("origin", (w / 2, h / 2))
    dx, dy = data.get("trim_offset", (0, 0))
    return Frame(
        data["name"],
        (w, h),
        (u, v),
        [_zone(zone, index, vertices, fx, fy) for index, zone in enumerate(data.get("zones", ()))],
        [_point(point, fx, fy) for point in data.get("points", ())],
        properties=_properties(data),
        image=data.get("image", "").replace("\\", "/") or None,
        region=tuple(map(int, data["region"])) if "region" in data else None,
        rotated=data.get("rotated", False),
        flipped_x=data.get("flipped_x", False),
        flipped_y=data.get("flipped_y", False),
        trim_offset=(dx, dy),
        image_frame=int(data.get("image_frame", 0)),
        transparent=_colour_key(data.get("editor")),
    )


def _colour_key(editor: Any) -> str | None:
    key = editor.get("transparent") if isinstance(editor, dict) else None
    return key.lower() if isinstance(key, str) and re.fullmatch("#[0-9a-fA-F]{6}", key) else None


def _is_uniform(fx: float, fy: float) -> bool:
    return isclose(fx, abs(fy), rel_tol=1e-12)


def _zone(data: dict[str, Any], index: int, vertices: list[Vec], fx: float, fy: float) -> Zone:
    triangles: list[mesh.Ring] = [
        (vertices[int(a)], vertices[int(b)], vertices[int(c)]) for a, b, c in data.get("triangles", ())
    ]
    circles = []
    for x, y, radius in data.get("circles", ()):
        if _is_uniform(fx, fy):
            circles.append((x * fx, y * fy + 0.0, radius * fx))
        else:
            triangles += mesh.fan(mesh.ellipse(x * fx, y * fy, radius * fx, radius * abs(fy)))
    return Zone(data["name"], data.get("kind", "solid"), index, triangles, circles, _properties(data))


def _point(data: dict[str, Any], fx: float, fy: float) -> Point:
    x, y = data["position"]
    angle = float(data.get("angle", 0))
    if not _is_uniform(fx, fy):
        cos, sin = cos_sin(angle)
        angle = atan2(sin * fy, cos * fx) / RADIANS
    elif fy < 0:
        angle = -angle
    return Point(
        data["name"], data.get("kind", "muzzle"), (x * fx, y * fy + 0.0), wrap(angle), _properties(data)
    )


def _animation(data: dict[str, Any]) -> Animation:
    frames = tuple(map(int, data["frames"]))
    animation = Animation(
        data["name"], frames, tuple(data["durations_ms"]), data.get("loop", True), _properties(data)
    )
    animation.events = tuple(
        Event(each["name"], int(each["step"]), _properties(each)) for each in events_of(data)
    )
    return animation
