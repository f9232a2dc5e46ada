"""A Lua module for LÖVE: pixels, y down, radians."""

import math
import re
from collections.abc import Mapping
from typing import Any

from hitbox_editor.exporters.base import Exporter, Job
from hitbox_editor.exporters.convex.box2d_limits import TOLERANCE, Engine
from hitbox_editor.exporters.losses import FEATURES, is_platform, warn_of_animated_images
from hitbox_editor.exporters.numbers import number
from hitbox_editor.exporters.options import LOADER, SENSORS, pixels_per_metre
from hitbox_editor.exporters.tree import engine_tree
from hitbox_editor.model import Frame, Point, Zone

ENGINE = Engine(spacing=0.003, height=0.001)
"""LÖVE's Box2D welds within 0.0025 m, and needs an area of 1.2e-7 square metres."""

_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "and break do else elseif end false for function goto if in local nil not or repeat return then "
        "true until while",
    )
)


def write(job: Job) -> bytes:
    def shapes(frame: Frame, zone: Zone) -> dict[str, Any]:
        rings = ENGINE.pieces(frame, zone, job.options).rings
        return {
            "polygons": [[number(value) for x, y in ring[::-1] for value in (x, -y)] for ring in rings],
            "circles": [[number(x), number(-y), number(radius)] for x, y, radius in zone.circles],
            **({"top": [0, -1]} if is_platform(zone, job.options) else {}),
        }

    def pose(point: Point) -> dict[str, Any]:
        x, y = point.position
        return {"x": number(x), "y": number(-y), "angle": number(-math.radians(point.angle))}

    header = {
        "format": "hitbox-love",
        "version": 1,
        "pixels_per_metre": number(job.options["pixels_per_metre"]),
    }
    uncopied = (frame for frame in job.document.frames if not (frame.transparent or frame.without_layers))
    warn_of_animated_images(job, "LÖVE", uncopied)
    tree = engine_tree(job, header, shapes, pose, first_index=1)
    frames = "".join(f"add(function() return {_lua(frame, '')} end)\n" for frame in tree["frames"])
    return (
        "-- Written by hitbox-editor, and again by each export. Pixels from the origin, y down; radians.\n"
        f"local hitbox = {_lua({**tree, 'frames': []}, '')}\n"
        "-- LuaJIT limits the constants in one function, so each frame has its own.\n"
        "local function add(frame) table.insert(hitbox.frames, frame()) end\n"
        f"{frames}return hitbox\n"
    ).encode()


def _string(text: str) -> str:
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda match: f"\\{ord(match[0]):03d}", text)
    return f'"{escaped}"'


def _key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() and key not in _KEYWORDS else f"[{_string(key)}]"


def _lua(value: Any, indent: str) -> str:
    if isinstance(value, str):
        return _string(value)
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return repr(value)
    inner = indent + "  "
    if isinstance(value, Mapping):
        items = list(value.values())
        rows = [f"{_key(key)} = {_lua(item, inner)}" for key, item in value.items()]
    else:
        items, rows = value, [_lua(item, inner) for item in value]
    if any(item and isinstance(item, Mapping | list | tuple) for item in items):
        return "{\n" + "".join(f"{inner}{row},\n" for row in rows) + indent + "}"
    return "{" + ", ".join(rows) + "}"


EXPORTER = Exporter(
    "love",
    "LÖVE",
    ".hitbox.lua",
    write,
    (pixels_per_metre(30.0), TOLERANCE, SENSORS, LOADER),
    ENGINE.review,
    lambda options: "hitbox_love.lua",
    note="One-way zones need the loader's preSolve as the world's pre-solve callback.",
    honours=FEATURES,
)
