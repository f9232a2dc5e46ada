"""Edits on whole areas: the knife, union, subtraction, intersection and simplifying."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.edits.items import new_zone_name
from hitbox_editor.edits.shapes import reshape
from hitbox_editor.edits.twins import reflect
from hitbox_editor.edits.vertices import stitch, unlocked
from hitbox_editor.geometry.mesh import boundary_edges, tidy, with_area, zone_area, zone_shape
from hitbox_editor.geometry.plane import distance_to_segment, rounded
from hitbox_editor.geometry.repair import fill, skipping
from hitbox_editor.geometry.tolerances import GRID, SAME_AREA
from hitbox_editor.geometry.triangulate import polygons_of
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

_ON_THE_CUT = 2 * GRID


def knife(frame: Frame, start: Vec, end: Vec) -> Frame:
    """Cut in two each open zone that the line goes right across; the smaller part becomes a new zone.

    The parts share the seam's vertices, with each other and with their neighbours. While live
    mirroring is on, the opposite cut is made too.
    """
    lines = [(rounded(start), rounded(end))]
    if frame.mirror_x is not None:
        lines.append((reflect(start, frame.mirror_x), reflect(end, frame.mirror_x)))
    result = frame
    for a, b in lines:
        for zone in result.zones:
            if a != b and not zone.hidden and not zone.locked:
                result = _cut(result, zone.name, a, b)
    if result is frame:
        raise HitboxError("Nothing was cut: draw the line right across a zone.")
    fresh = result.vertices.keys() - frame.vertices.keys()
    return stitch(result, fresh, [zone.name for zone in result.zones if not zone.locked and not zone.is_box])


def _cut(frame: Frame, name: str, a: Vec, b: Vec) -> Frame:
    zone = next(zone for zone in frame.zones if zone.name == name)
    line = shapely.LineString([a, b])
    sides: tuple[list[BaseGeometry], list[BaseGeometry]] = ([], [])
    untouched = []
    for island in polygons_of(zone_area(frame, zone)):
        noded = shapely.union(island.boundary, line, grid_size=GRID)
        faces = polygons_of(shapely.polygonize(shapely.get_parts(noded)))
        faces = [face for face in faces if island.contains(face.point_on_surface())]
        if len(faces) < 2:
            untouched.append(island)
            continue
        for face in faces:
            sides[_is_on_the_left(face, a, b)].append(face)
    if not (sides[0] and sides[1]):
        return frame
    small, large = sorted((shapely.union_all(side) for side in sides), key=lambda area: area.area)
    part = Zone(new_zone_name(frame), zone.kind, properties=zone.properties)
    frame = with_area(frame, part, small)
    return reshape(frame, zone, shapely.union_all([large, *untouched]))


def _is_on_the_left(face: shapely.Polygon, a: Vec, b: Vec) -> bool:
    """Whether the face's counter-clockwise outline runs along the cut from a toward b."""
    corners = [(x, y) for x, y in shapely.get_coordinates(shapely.orient_polygons(face).exterior).tolist()]
    along = (
        (q[0] - p[0]) * (b[0] - a[0]) + (q[1] - p[1]) * (b[1] - a[1])
        for p, q in pairwise(corners)
        if max(distance_to_segment(p, a, b), distance_to_segment(q, a, b)) <= _ON_THE_CUT
    )
    return sum(along) > 0


def _operands(frame: Frame, names: Sequence[str]) -> tuple[Zone, list[Zone]]:
    zones = [zone for name in names if (zone := frame.zone(name))]
    if len(zones) < 2:
        raise HitboxError("Select two or more zones, starting with the one to change.")
    return unlocked(zones[0]), zones[1:]


def union(frame: Frame, names: Sequence[str]) -> Frame:
    """Merge the others into the first zone."""
    first, others = _operands(frame, names)
    circles = tuple(circle for zone in (first, *others) for circle in unlocked(zone).circles)
    area = shapely.union_all([zone_area(frame, zone) for zone in (first, *others)])
    result = reshape(frame, replace(first, circles=circles), area)
    return tidy(result, replace(result, zones=tuple(z for z in result.zones if z.name not in names[1:])))


def subtract(frame: Frame, names: Sequence[str]) -> Frame:
    """Cut the others out of the first zone. They stay."""
    return _trimmed(frame, names, inside=False)


def intersect(frame: Frame, names: Sequence[str]) -> Frame:
    """Keep of the first zone what lies within the others. They stay."""
    return _trimmed(frame, names, inside=True)


def _trimmed(frame: Frame, names: Sequence[str], *, inside: bool) -> Frame:
    first, others = _operands(frame, names)
    cutter = shapely.union_all([zone_shape(frame, zone) for zone in others])

    def trim(area: BaseGeometry) -> BaseGeometry:
        return area.intersection(cutter) if inside else area.difference(cutter)

    discs = {circle: zone_shape(frame, Zone("", circles=(circle,))) for circle in first.circles}
    whole = tuple(circle for circle, disc in discs.items() if disc.area - trim(disc).area <= SAME_AREA)
    area = trim(zone_shape(frame, replace(first, circles=tuple(c for c in discs if c not in whole))))
    if area.area <= SAME_AREA and not whole:
        raise HitboxError(f"Nothing would be left of “{first.name}”.")
    return reshape(frame, replace(first, circles=whole), area)


def simplify(frame: Frame, names: Sequence[str], tolerance: float) -> Frame:
    """Drop the vertices without which the zones' outlines move by at most `tolerance` pixels.

    Seams stay closed: a shared vertex goes from all of its zones, and one where seams meet stays.
    """
    outlines = {zone.name: boundary_edges(zone.triangles) for zone in frame.zones}
    neighbours: dict[int, set[int]] = {}
    for a, b in (edge for edges in outlines.values() for edge in edges):
        neighbours.setdefault(a, set()).add(b)
        neighbours.setdefault(b, set()).add(a)
    free = set[int]().union(*(unlocked(z).vertex_ids() for z in frame.zones if z.name in names))
    free = free.difference(*(zone.vertex_ids() for zone in frame.zones if zone.locked)) & neighbours.keys()
    passed: dict[frozenset[int], list[int]] = {}

    def dropped(vertex: int) -> list[int]:
        return [vertex, *(v for end in neighbours[vertex] for v in passed.get(frozenset((vertex, end)), ()))]

    def cost(vertex: int) -> float:
        ends = sorted(neighbours[vertex])
        if len(ends) != 2 or ends[0] in neighbours[ends[1]]:
            return float("inf")
        a, b = (frame.vertices[end] for end in ends)
        return max(distance_to_segment(frame.vertices[other], a, b) for other in dropped(vertex))

    costs = {vertex: cost(vertex) for vertex in sorted(free)}
    while costs and costs[vertex := min(costs, key=costs.__getitem__)] <= tolerance:
        del costs[vertex]
        a, b = neighbours[vertex]
        passed[frozenset((a, b))] = dropped(vertex)
        neighbours[a], neighbours[b] = neighbours[a] - {vertex} | {b}, neighbours[b] - {vertex} | {a}
        costs.update({end: cost(end) for end in (a, b) if end in costs})
        outlines = {name: skipping(edges, vertex) or edges for name, edges in outlines.items()}

    result = frame
    for zone in frame.zones:
        if zone.triangles and (zone.name in names or outlines[zone.name] != boundary_edges(zone.triangles)):
            triangles = fill(frame.vertices, outlines[zone.name])
            if triangles is None:
                raise HitboxError(f"“{zone.name}” would cross itself. Try a smaller tolerance.")
            result = result.with_zone(replace(zone, triangles=tuple(triangles)))
    return tidy(frame, result)
