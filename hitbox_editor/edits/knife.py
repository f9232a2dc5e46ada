"""Cutting zones in two along a line."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from hitbox_editor.edits.items import new_zone_name
from hitbox_editor.edits.shapes import reshape
from hitbox_editor.edits.twins import reflect
from hitbox_editor.edits.vertices import stitch
from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.mesh import with_area, zone_area
from hitbox_editor.geometry.plane import distance_to_segment, rounded
from hitbox_editor.geometry.tolerances import GRID
from hitbox_editor.geometry.triangulate import polygons_of
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

_SCRAP_FRACTION = 0.08
"""A part under this fraction of the largest one cut off is a neighbour's corner, clipped by accident."""

_ON_THE_CUT = 2 * GRID


def cut_paths(frame: Frame, start: Vec, end: Vec, snap: float = 0) -> list[list[Vec]]:
    """Returns the polylines along which a stroke cuts. They bend through vertices within `snap` pixels.

    While live mirroring is on, a stroke on one side cuts on both, and of one that crosses the axis the longer
    part and its mirror image make one cut.
    """
    a, b, axis = rounded(start), rounded(end), frame.mirror_x
    crosses = axis is not None and (a[0] - axis) * (b[0] - axis) < 0
    if axis is not None and crosses:
        meeting = rounded((axis, a[1] + (b[1] - a[1]) * (axis - a[0]) / (b[0] - a[0])))
        a, b = max(a, b, key=lambda at: abs(at[0] - axis)), meeting
    shown = {frame.vertices[vertex] for zone in frame.open_zones() for vertex in zone.vertex_ids()}
    near = (
        at for at in shown if distance_to_segment(at, a, b) <= snap < min(math.dist(at, a), math.dist(at, b))
    )
    path = [a, *sorted(near, key=lambda at: (math.dist(a, at), at)), b]
    if axis is None:
        return [path]
    opposite = [reflect(at, axis) for at in path]
    # Without the point on the axis the two halves meet level, and the seam needs no vertex there.
    level = len(path) > 2 or a[1] == b[1]
    return [(path[:-1] if level else path) + opposite[-2::-1]] if crosses else [path, opposite]


def knife(frame: Frame, start: Vec, end: Vec, snap: float = 0) -> Frame:
    """Splits each editable zone that the stroke crosses fully. The smaller part becomes a new zone.

    The parts share the seam's vertices, with each other and with their neighbours.
    """
    result = frame
    for path in cut_paths(frame, start, end, snap):
        cuts = [(zone, parts) for zone in result.open_zones() if (parts := _parts(result, zone, path))]
        largest = max((small.area for _, (small, _) in cuts), default=0)
        for zone, (small, rest) in cuts:
            if small.area >= _SCRAP_FRACTION * largest:
                part = Zone(new_zone_name(result), zone.kind, properties=zone.properties)
                result = reshape(with_area(result, part, small), zone, rest)
    if result is frame:
        raise HitboxError("Nothing was cut: draw the line right across a zone.")
    fresh = result.vertices.keys() - frame.vertices.keys()
    return stitch(result, fresh, [zone.name for zone in result.zones if not zone.locked and not zone.is_box])


def _parts(frame: Frame, zone: Zone, path: list[Vec]) -> tuple[BaseGeometry, BaseGeometry] | None:
    """Returns the part that the path cuts off a zone, and the rest; None if it cuts nothing."""
    line = shapely.LineString(path)
    sides: tuple[list[BaseGeometry], list[BaseGeometry]] = ([], [])
    untouched = []
    for island in polygons_of(zone_area(frame, zone)):
        noded = shapely.union(island.boundary, line, grid_size=GRID)
        faces = list(shapely.get_parts(shapely.polygonize(shapely.get_parts(noded))))
        faces = [face for face in faces if island.contains(face.point_on_surface())]
        if len(faces) < 2:
            untouched.append(island)
            continue
        for face in faces:
            sides[_is_on_the_left(face, path)].append(face)
    if not (sides[0] and sides[1]):
        return None
    small, large = sorted((shapely.union_all(side) for side in sides), key=lambda area: area.area)
    return small, shapely.union_all([large, *untouched])


def _is_on_the_left(face: shapely.Polygon, path: list[Vec]) -> bool:
    """Returns whether the face's counter-clockwise outline runs in the direction of the cut."""
    corners = [(x, y) for x, y in shapely.get_coordinates(shapely.orient_polygons(face).exterior).tolist()]
    along = (
        ((q[0] - p[0]) * (b[0] - a[0]) + (q[1] - p[1]) * (b[1] - a[1])) / math.dist(a, b)
        for a, b in pairwise(path)
        for p, q in pairwise(corners)
        if a != b and max(distance_to_segment(p, a, b), distance_to_segment(q, a, b)) <= _ON_THE_CUT
    )
    return sum(along) > 0
