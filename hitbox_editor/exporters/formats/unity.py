"""JSON that Unity's JsonUtility reads, with a C# loader: units from the origin, y up, degrees.

JsonUtility reads neither nested lists nor dictionaries, so a path is an object and properties are JSON text.
"""

import json
from typing import Any

from hitbox_editor.exporters.base import Exporter, Job, Option
from hitbox_editor.exporters.convex.pieces import zone_outlines
from hitbox_editor.exporters.losses import FEATURES, material
from hitbox_editor.exporters.numbers import number, xy
from hitbox_editor.exporters.options import LOADER, SENSORS
from hitbox_editor.exporters.tree import engine_tree
from hitbox_editor.model import Frame, Point, Zone
from hitbox_editor.storage.layout import compact_json_bytes


def write(job: Job) -> bytes:
    unit = job.options["pixels_per_unit"]

    def units(x: float, y: float) -> dict[str, float]:
        return xy(x / unit, y / unit)

    def shapes(frame: Frame, zone: Zone) -> dict[str, Any]:
        return {
            "paths": [{"points": [units(*corner) for corner in ring]} for ring in zone_outlines(frame, zone)],
            "circles": [{**units(x, y), "radius": number(radius / unit)} for x, y, radius in zone.circles],
        }

    def pose(point: Point) -> dict[str, Any]:
        return {"position": units(*point.position), "angle": number(point.angle)}

    header = {"format": "hitbox-unity", "version": 1, "pixels_per_unit": number(unit)}
    tree = engine_tree(job, header, shapes, pose, lambda values: json.dumps(dict(values)), physics=_physics)
    return compact_json_bytes(tree)


def _physics(zone: Zone) -> dict[str, Any]:
    """Return the material as a list, since JsonUtility cannot tell a missing number from 0."""
    stated = [{"name": name, "value": value} for name, value in material(zone).items()]
    fields = {"material": stated, "one_way": zone.properties.get("one_way") is True}
    return {key: value for key, value in fields.items() if value}


EXPORTER = Exporter(
    "unity",
    "Unity",
    ".unity.json",
    write,
    (
        Option("pixels_per_unit", "Pixels per unit", "number", 100.0, "As in the sprite's import settings."),
        SENSORS,
        LOADER,
    ),
    loader=lambda options: "HitboxLoader.cs",
    note="Never loaded in Unity itself: it is tested by reading it back.",
    honours=FEATURES,
)
