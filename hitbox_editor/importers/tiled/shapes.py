"""The collision objects of a Tiled tile as zones and points."""

import math
import os
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import is_upright_box, on_grid
from hitbox_editor.geometry.plane import circle_ring, normal_angle, rounded
from hitbox_editor.geometry.triangulate import triangulate
from hitbox_editor.importers.base import MAX_SHAPES, Job, check_count
from hitbox_editor.importers.tiled.xml_layout import object_data
from hitbox_editor.importers.values import Value
from hitbox_editor.importers.xml_text import parse_xml
from hitbox_editor.model import Circle, Frame, Point, Vec, Zone
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import brief, prefix_errors
from hitbox_editor.runtime.reading.limits import MAX_VERTICES
from hitbox_editor.runtime.reading.text import decode, parse_json, read_bytes
from hitbox_editor.storage.paths import find_file

MAX_CORNERS = 1_000_000
"""Corners of all the shapes in a tileset. A template can repeat many without making the file larger."""
MAX_TILE_CORNERS = 20_000
"""Corners of the shapes on one tile."""
MAX_DISTANCE = 100_000
"""Pixels from a tile's origin to any corner of its shapes."""
MAX_CROSSINGS = 50_000
"""Crossings between the edges of one zone, over the tileset. n edges can cross about n squared times."""
_MAX_NEAR_EDGES = 100 * MAX_CROSSINGS
"""Pairs of edges whose AABBs overlap, each of which must be tested."""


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


@dataclass(slots=True)
class _Group:
    """The objects that agree in name, class and properties, and so make one zone."""

    zone: Zone
    areas: list[BaseGeometry] = field(default_factory=list)
    circles: list[Circle] = field(default_factory=list)


class ShapeReader:
    """Reads the tiles of one tileset, caching its templates and counting toward the limits."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.templates: dict[str, Value] = {}
        self.shapes = self.corners = self.crossings = self.near_edges = 0

    def add(self, frame: Frame, objectgroup: Value) -> Frame:
        groups: dict[str, _Group] = {}
        points, zone_names, point_names = [], Names(), Names()
        start = self.corners
        for stated in objectgroup["objects"].items():
            self.shapes += 1
            check_count(self.shapes, stated.where(), "shapes", MAX_SHAPES)
            item, properties = self._resolved(stated)
            name, kind = item["name"].text(""), class_of(item)
            if item["point"].flag():
                position, angle = (
                    _to_hull(frame, item, [(0, 0)])[0],
                    normal_angle(-item["rotation"].number(0)),
                )
                points.append(
                    Point(
                        point_names.take(name or kind or "point"),
                        position,
                        angle,
                        kind or "muzzle",
                        properties,
                    )
                )
                continue
            shape = self._shape(frame, item)
            check_count(self.corners - start, stated.where(), "corners on a tile", MAX_TILE_CORNERS)
            if isinstance(shape, str):
                self.job.warn("unsupported-shape", f"frame {brief(frame.name)}: {shape} is left out")
                continue
            key = repr((name, kind, sorted(properties.items())))
            if key not in groups:
                groups[key] = _Group(
                    Zone(zone_names.take(name or kind or "hull"), kind or "solid", properties=properties)
                )
            if isinstance(shape, tuple):
                groups[key].circles.append(shape)
            else:
                groups[key].areas.append(shape)
        for group in groups.values():
            if len(group.areas) > 1:
                self._count_crossings(group.areas, objectgroup)
        try:
            frame = _with_zones(replace(frame, points=tuple(points)), list(groups.values()))
        except shapely.errors.ShapelyError:
            objectgroup.fail("its shapes are too tangled to be cut into triangles")
        check_count(len(frame.vertices), objectgroup.where(), "vertices", MAX_VERTICES)
        return frame

    def _count_crossings(self, areas: list[BaseGeometry], item: Value) -> None:
        rings = shapely.get_rings(shapely.get_parts(areas))
        edges = shapely.linestrings([pair for ring in rings for pair in pairwise(ring.coords)])
        tree = shapely.STRtree(edges)
        for start in range(0, len(edges), 64):
            own, other = tree.query(edges[start : start + 64])
            later = other > own + start
            self.near_edges += int(later.sum())
            check_count(self.near_edges, item.where(), "pairs of close edges", _MAX_NEAR_EDGES)
            self.crossings += int(shapely.crosses(edges[own[later] + start], edges[other[later]]).sum())
            check_count(self.crossings, item.where(), "crossings of edges", MAX_CROSSINGS)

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
        self.shapes += len(properties)
        return merged, properties

    def _shape(self, frame: Frame, item: Value) -> BaseGeometry | Circle | str:
        """Return an area, a circle, or a description of an object that cannot be imported."""
        width, height = item["width"].number(0), item["height"].number(0)
        if item["gid"] or item["text"]:
            return "a tile or text object"
        if line := item["polygon"] or item["polyline"]:
            ring = [(corner["x"].number(), corner["y"].number()) for corner in line.items()]
            if not item["polygon"] and ring[:1] != ring[-1:]:
                self.corners += len(ring)
                return "an open polyline, which has no area,"
        elif min(width, height) < 0.01:
            return "a shape of no size"
        elif item["ellipse"].flag() or item["capsule"].flag():
            if math.isclose(width, height, abs_tol=0.001):
                return (*_to_hull(frame, item, [(width / 2, height / 2)])[0], round(width / 2, 3))
            ring = _rounded_ring(width, height, capsule=item["capsule"].flag())
        else:
            ring = [(0, 0), (width, 0), (width, height), (0, height)]
        self.corners += len(ring)
        check_count(self.corners, item.where(), "corners in all", MAX_CORNERS)
        check_count(len(ring), item.where(), "corners on a tile", MAX_TILE_CORNERS)
        polygon: BaseGeometry = shapely.Polygon(_to_hull(frame, item, ring) if len(ring) >= 3 else None)
        if not polygon.is_valid:
            self._count_crossings([polygon], item)
            polygon = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
        return "a polygon with no area" if polygon.is_empty else polygon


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


def _to_hull(frame: Frame, item: Value, ring: list[Vec]) -> list[Vec]:
    """Convert an object's local points to hull coordinates. It rotates clockwise about its x, y."""
    x, y, angle = item["x"].number(0), item["y"].number(0), math.radians(item["rotation"].number(0))
    cos, sin = math.cos(angle), math.sin(angle)
    corners = [rounded(frame.to_hull(x + u * cos - v * sin, y + u * sin + v * cos)) for u, v in ring]
    if any(math.hypot(*corner) > MAX_DISTANCE for corner in corners):
        item.fail(f"lies more than the limit of {MAX_DISTANCE:,} px from its tile")
    return corners


def _with_zones(frame: Frame, groups: list[_Group]) -> Frame:
    ids: dict[Vec, int] = {}
    zones = []
    for group in groups:
        triangles = []
        for corners in triangulate(on_grid(shapely.union_all(group.areas)), ()) if group.areas else ():
            a, b, c = (ids.setdefault(rounded(corner), len(ids)) for corner in corners)
            triangles.append((a, b, c))
        zones.append(replace(group.zone, triangles=tuple(triangles), circles=tuple(group.circles)))
    frame = replace(frame, vertices={vertex: position for position, vertex in ids.items()})
    boxed = (replace(zone, is_box=not zone.circles and is_upright_box(frame, zone)) for zone in zones)
    return replace(frame, zones=tuple(boxed))
