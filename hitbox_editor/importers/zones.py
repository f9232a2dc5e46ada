"""Turning the collision shapes of other tools into zones, within limits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import is_upright_box, on_grid
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.triangulate import triangulate
from hitbox_editor.importers.base import MAX_SHAPES, Job, check_count
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Circle, Frame, Point, Vec, Zone
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import brief
from hitbox_editor.runtime.reading.limits import MAX_VERTICES

MAX_CORNERS = 1_000_000
"""Corners of all the shapes in a file. A Tiled template can repeat many without making the file larger."""
MAX_FRAME_CORNERS = 20_000
"""Corners of the shapes on one frame."""
MAX_DISTANCE = 100_000
"""Pixels from a frame's origin to any corner of its shapes."""
MAX_CROSSINGS = 50_000
"""Crossings between the edges of one zone, over the file. n edges can cross about n squared times."""
_MAX_NEAR_EDGES = 100 * MAX_CROSSINGS
"""Pairs of edges whose AABBs overlap, each of which must be tested."""

Properties = Mapping[str, Any]


@dataclass(slots=True)
class ShapeCounts:
    """How much of each limit the shapes of one file have used."""

    shapes: int = 0
    corners: int = 0
    crossings: int = 0
    near_edges: int = 0


@dataclass(slots=True)
class _Group:
    zone: Zone
    areas: list[BaseGeometry] = field(default_factory=list)
    circles: list[Circle] = field(default_factory=list)


class Shapes:
    """Collects one frame's shapes, in image pixels. Those alike in name, kind and properties make one zone.

    A zone with no name is named after its kind, or else `hull`. Errors name the value in `item`.
    """

    def __init__(self, job: Job, counts: ShapeCounts, frame: Frame, item: Value) -> None:
        self.item = self._whole = item
        self._job, self._counts, self._frame = job, counts, frame
        self._groups: dict[str, _Group] = {}
        self._points: list[Point] = []
        self._zone_names, self._point_names = Names(), Names()
        self._corners = 0

    def add_point(self, name: str, kind: str, properties: Properties, at: Vec, angle: float) -> None:
        """Add a point whose angle is in degrees, counter-clockwise on the screen."""
        self.count(0)
        name = self._point_names.take(name or kind or "point")
        self._points.append(Point(name, self._to_hull(at), normal_angle(angle), kind or "muzzle", properties))

    def add_circle(self, name: str, kind: str, properties: Properties, centre: Vec, radius: float) -> None:
        if radius < 0.005:
            return self.leave_out("a shape of no size")
        self.count(0)
        self._to_hull((centre[0] + radius, centre[1]))  # Raises if it is out of range.
        self._group(name, kind, properties).circles.append((*self._to_hull(centre), round(radius, 3)))

    def add_polygon(self, name: str, kind: str, properties: Properties, ring: Sequence[Vec]) -> None:
        if polygon := self._polygon(ring):
            self._group(name, kind, properties).areas.append(polygon)

    def add_outlines(
        self, name: str, kind: str, properties: Properties, rings: Iterable[Sequence[Vec]]
    ) -> None:
        """Add polygons of which one that lies inside another is a hole in it."""
        polygons = list(filter(None, map(self._polygon, rings)))
        if not polygons:
            return
        self._count_crossings(polygons)
        tree = shapely.STRtree(polygons)
        levels: dict[int, list[BaseGeometry]] = {}
        for polygon in polygons:
            around = [other for other in tree.query(polygon, "within") if polygons[other].area > polygon.area]
            check_count(len(around), self.item.where(), "outlines around one another", 32)
            levels.setdefault(len(around), []).append(polygon)
        for depth in sorted(depth for depth in levels if depth % 2 == 0):
            area = shapely.union_all(levels[depth]).difference(shapely.union_all(levels.get(depth + 1, [])))
            self._group(name, kind, properties).areas.append(area)

    def leave_out(self, what: str, corners: int = 0) -> None:
        self.count(corners)
        self._job.warn("unsupported-shape", f"frame {brief(self._frame.name)}: {what} is left out")

    def count(self, corners: int) -> None:
        """Count one more shape. Raises `HitboxError` past a limit."""
        self._counts.shapes += 1
        self._counts.corners += corners
        self._corners += corners
        where = self.item.where()
        check_count(self._counts.shapes, where, "shapes", MAX_SHAPES)
        check_count(self._counts.corners, where, "corners in all", MAX_CORNERS)
        check_count(self._corners, where, "corners on a tile or frame", MAX_FRAME_CORNERS)

    def finish(self) -> Frame:
        """Return the frame with its zones and points."""
        self.item = self._whole
        for group in self._groups.values():
            if len(group.areas) > 1:
                self._count_crossings(group.areas)
        try:
            frame = _with_zones(replace(self._frame, points=tuple(self._points)), list(self._groups.values()))
        except shapely.errors.ShapelyError:
            self.item.fail("its shapes are too tangled to be cut into triangles")
        check_count(len(frame.vertices), self.item.where(), "vertices", MAX_VERTICES)
        return frame

    def _group(self, name: str, kind: str, properties: Properties) -> _Group:
        key = repr((name, kind, sorted(properties.items())))
        if key not in self._groups:
            name = self._zone_names.take(name or kind or "hull")
            self._groups[key] = _Group(Zone(name, kind or "solid", properties=properties))
        return self._groups[key]

    def _to_hull(self, pixel: Vec) -> Vec:
        position = rounded(self._frame.to_hull(*pixel))
        if math.hypot(*position) > MAX_DISTANCE:
            self.item.fail(f"lies more than the limit of {MAX_DISTANCE:,} px from its frame")
        return position

    def _polygon(self, ring: Sequence[Vec]) -> BaseGeometry | None:
        self.count(len(ring))
        polygon: BaseGeometry = shapely.Polygon(
            [self._to_hull(at) for at in ring] if len(ring) >= 3 else None
        )
        if not polygon.is_valid:
            self._count_crossings([polygon])
            polygon = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
        if polygon.is_empty:
            self.leave_out("a polygon with no area")
            return None
        return polygon

    def _count_crossings(self, areas: list[BaseGeometry]) -> None:
        counts, where = self._counts, self.item.where()
        rings = shapely.get_rings(shapely.get_parts(areas))
        edges = shapely.linestrings([pair for ring in rings for pair in pairwise(ring.coords)])
        tree = shapely.STRtree(edges)
        for start in range(0, len(edges), 64):
            own, other = tree.query(edges[start : start + 64])
            later = other > own + start
            counts.near_edges += int(later.sum())
            check_count(counts.near_edges, where, "pairs of close edges", _MAX_NEAR_EDGES)
            counts.crossings += int(shapely.crosses(edges[own[later] + start], edges[other[later]]).sum())
            check_count(counts.crossings, where, "crossings of edges", MAX_CROSSINGS)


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
