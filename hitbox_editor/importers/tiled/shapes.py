"""The collision objects of a Tiled tile as zones and points."""

import math
import os
from pathlib import Path
from typing import Any

import shapely

from hitbox_editor.geometry.plane import circle_ring
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.tiled.xml_layout import object_data
from hitbox_editor.importers.values import Value
from hitbox_editor.importers.xml_text import parse_xml
from hitbox_editor.importers.zones import ShapeCounts, Shapes
from hitbox_editor.model import Frame, Vec
from hitbox_editor.runtime.errors import brief, prefix_errors
from hitbox_editor.runtime.reading.text import decode, parse_json, read_bytes
from hitbox_editor.storage.paths import find_file


def class_of(item: Value) -> str:
    """Return an item's class, which is `type` in every version of Tiled but 1.9."""
    return item["type"].text("") or item["class"].text("")


def properties_of(item: Value, key: str = "properties") -> dict[str, Any]:
    if isinstance(item[key].raw, dict):  # As Tiled wrote JSON before 1.2.
        return dict(item[key].raw)
    return {entry["name"].text(): _property(entry) for entry in item[key].items()}


def _property(entry: Value) -> Any:
    kind, value = entry["type"].text("string"), entry["value"]
    if entry["members"]:
        return properties_of(entry, "members")
    if kind == "list":
        return [_property(item) for item in value.items()]
    if kind == "bool":
        return value.flag()
    if kind in ("int", "float", "object") and type(value.raw) in (str, float):
        try:
            number = float(value.raw or 0)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            value.fail(f"expected a finite number, found {brief(value.raw)}")
        return int(number) if number.is_integer() else number
    return value.raw


class ShapeReader:
    """Reads the tiles of one file, caching its templates and counting toward the limits."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.templates: dict[str, Value] = {}
        self.counts = ShapeCounts()

    def add(self, frame: Frame, objectgroup: Value) -> Frame:
        shapes = Shapes(self.job, self.counts, frame, objectgroup)
        for stated in objectgroup["objects"].items():
            shapes.item, properties = self._resolved(stated)
            _add_object(shapes, shapes.item, properties)
        return shapes.finish()

    def _resolved(self, item: Value) -> tuple[Value, dict[str, Any]]:
        """Return the object merged over its template, and the properties of both."""
        stated = item["template"].text("")
        if not stated:
            return item, properties_of(item)
        if stated not in self.templates:
            path = find_file(stated, self.job.path.parent)
            if not os.path.isfile(path):
                item["template"].fail(f"the template {brief(stated, 200)} is not there")
            self.templates[stated] = _template(path)
            self.job.also_read.append(path)
        template = self.templates[stated]
        merged = Value({**template.raw, **item.raw}, item.file, item.location)
        properties = properties_of(template) | properties_of(item)
        self.counts.shapes += len(properties)
        return merged, properties


def _add_object(shapes: Shapes, item: Value, properties: dict[str, Any]) -> None:
    zone = (item["name"].text(""), class_of(item), properties)
    width, height = item["width"].number(0), item["height"].number(0)
    if item["point"].flag():
        shapes.add_point(*zone, _on_tile(item, [(0, 0)])[0], -item["rotation"].number(0))
    elif item["gid"] or item["text"]:
        shapes.leave_out("a tile or text object")
    elif line := item["polygon"] or item["polyline"]:
        ring = [(corner["x"].number(), corner["y"].number()) for corner in line.items()]
        if item["polygon"] or ring[:1] == ring[-1:]:
            shapes.add_polygon(*zone, _on_tile(item, ring))
        else:
            shapes.leave_out("an open polyline, which has no area,", len(ring))
    elif min(width, height) < 0.01:
        shapes.leave_out("a shape of no size")
    elif not (item["ellipse"].flag() or item["capsule"].flag()):
        shapes.add_polygon(*zone, _on_tile(item, [(0, 0), (width, 0), (width, height), (0, height)]))
    elif math.isclose(width, height, abs_tol=0.001):
        shapes.add_circle(*zone, _on_tile(item, [(width / 2, height / 2)])[0], width / 2)
    else:
        shapes.add_polygon(
            *zone, _on_tile(item, _rounded_ring(width, height, capsule=item["capsule"].flag()))
        )


def _template(path: Path) -> Value:
    data = read_bytes(path)
    with prefix_errors(path):
        text = decode(data)
        if text.lstrip().startswith("<"):
            element = parse_xml(text).find("object")
            parsed = {"object": None if element is None else object_data(element)}
        else:
            parsed = parse_json(text)
    template = Value(parsed, path)["object"]
    if not isinstance(template.raw, dict):
        template.fail("missing")
    return template


def _rounded_ring(width: float, height: float, *, capsule: bool) -> list[Vec]:
    """Return the outline of an ellipse or a capsule in the box from (0, 0) to (width, height)."""
    if not capsule:
        radius = max(width, height) / 2
        ring = circle_ring((0, 0, radius))
        return [((1 + x / radius) * width / 2, (1 + y / radius) * height / 2) for x, y in ring]
    radius = min(width, height) / 2
    ends = circle_ring((radius, radius, radius)) + circle_ring((width - radius, height - radius, radius))
    return [(x, y) for x, y in shapely.get_coordinates(shapely.MultiPoint(ends).convex_hull).tolist()]


def _on_tile(item: Value, ring: list[Vec]) -> list[Vec]:
    """Convert an object's local points to the tile's pixels. It rotates clockwise about its x, y."""
    x, y, angle = item["x"].number(0), item["y"].number(0), math.radians(item["rotation"].number(0))
    cos, sin = math.cos(angle), math.sin(angle)
    return [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in ring]
