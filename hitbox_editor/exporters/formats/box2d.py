"""JSON in metres for Box2D and its ports, with a loader for planck or for C++."""

import math
from dataclasses import replace
from typing import Any

from hitbox_editor.exporters.base import Exporter, Job, Option
from hitbox_editor.exporters.convex.box2d_limits import TOLERANCE, Engine
from hitbox_editor.exporters.losses import FEATURES, is_platform
from hitbox_editor.exporters.numbers import DECIMALS, number
from hitbox_editor.exporters.options import LOADER, SENSORS, Y_DOWN, pixels_per_metre
from hitbox_editor.exporters.tree import engine_tree
from hitbox_editor.model import Frame, Point, Zone
from hitbox_editor.storage.layout import compact_json_bytes

ENGINE = Engine(spacing=0.0204, height=0.0102)
"""Box2D 2.4.2 and 3 are the strictest: they weld within 0.02 m and drop a corner within 0.01 m of a line."""

_LOADERS = {"js": "hitbox_planck.js", "cpp": "hitbox_box2d.hpp"}


def write(job: Job) -> bytes:
    metre = job.options["pixels_per_metre"]
    y_sign = -1 if job.options["y_down"] else 1

    def metres(x: float, y: float) -> list[float]:
        return [number(x / metre), number(y_sign * y / metre)]

    def shapes(frame: Frame, zone: Zone) -> dict[str, Any]:
        rings = ENGINE.pieces(frame, zone, job.options).rings
        return {
            "polygons": [[metres(*corner) for corner in ring[::y_sign]] for ring in rings],
            "circles": [[*metres(x, y), max(number(r / metre), 10.0**-DECIMALS)] for x, y, r in zone.circles],
            **({"top": [0, y_sign]} if is_platform(zone, job.options) else {}),
        }

    def pose(point: Point) -> dict[str, Any]:
        return {"position": metres(*point.position), "angle": number(y_sign * math.radians(point.angle))}

    header = {
        "format": "hitbox-box2d",
        "version": 1,
        "pixels_per_metre": number(metre),
        "y_axis": "down" if job.options["y_down"] else "up",
    }
    return compact_json_bytes(engine_tree(job, header, shapes, pose))


EXPORTER = Exporter(
    "box2d",
    "Box2D and planck",
    ".box2d.json",
    write,
    (
        pixels_per_metre(32.0),
        replace(Y_DOWN, inherit=None),
        TOLERANCE,
        SENSORS,
        LOADER,
        Option(
            "language",
            "Loader's language",
            "choice",
            "js",
            "The loader to write: JavaScript for planck, or C++ for Box2D 2.4.",
            tuple(_LOADERS),
        ),
    ),
    ENGINE.review,
    lambda options: _LOADERS[options["language"]],
    note="One-way zones need the loader's preSolve as the world's pre-solve callback.",
    honours=FEATURES,
)
