"""Boolean edits on zones: union, subtraction, intersection; and simplifying."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hitbox_editor.edits.shapes import reshape
from hitbox_editor.edits.vertices import unlocked
from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.mesh import boundary_edges, tidy, zone_area, zone_shape
from hitbox_editor.geometry.plane import distance_to_segment
from hitbox_editor.geometry.repair import fill, skipping
from hitbox_editor.geometry.tolerances import SAME_AREA
from hitbox_editor.model import Frame, Zone
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry


def _operands(frame: Frame, names: Sequence[str]) -> tuple[Zone, list[Zone]]:
    zones = [zone for name in names if (zone := frame.zone(name))]
    if len(zones) < 2:
        raise HitboxError("Select two or more zones, starting with the one to change.")
    return unlocked(zones[0]), zones[1:]


def union(frame: Frame, names: Sequence[str]) -> Frame:
    """Merges the other zones into the first or, while mirroring, into the first that is symmetric."""
    names = sorted(names, key=lambda name: (zone := frame.zone(name)) is None or zone.twin != name)
    first, others = _operands(frame, names)
    circles = tuple(circle for zone in (first, *others) for circle in unlocked(zone).circles)
    area = shapely.union_all([zone_area(frame, zone) for zone in (first, *others)])
    result = reshape(frame, replace(first, circles=circles), area)
    return tidy(result, replace(result, zones=tuple(z for z in result.zones if z.name not in names[1:])))


def subtract(frame: Frame, names: Sequence[str]) -> Frame:
    """Cuts the other zones out of the first. They are kept."""
    return _trimmed(frame, names, inside=False)


def intersect(frame: Frame, names: Sequence[str]) -> Frame:
    """Clips the first zone to the other zones. They are kept."""
    return _trimmed(frame, names, inside=True)


def _trimmed(frame: Frame, names: Sequence[str], *, inside: bool) -> Frame:
    first, others = _operands(frame, names)
    cutter = shapely.union_all([zone_shape(frame, zone) for zone in others])

    def trim(area: BaseGeometry) -> BaseGeometry:
        return area.intersection(cutter) if inside else area.difference(cutter)

    discs = {circle: zone_shape(frame, Zone("", circles=(circle,))) for circle in first.circles}
    intact = tuple(circle for circle, disc in discs.items() if disc.area - trim(disc).area <= SAME_AREA)
    area = trim(zone_shape(frame, replace(first, circles=tuple(c for c in discs if c not in intact))))
    if area.area <= SAME_AREA and not intact:
        raise HitboxError(f"Nothing would be left of “{first.name}”.")
    return reshape(frame, replace(first, circles=intact), area)


def simplify(frame: Frame, names: Sequence[str], tolerance: float) -> Frame:
    """Removes the vertices without which the zones' outlines move by at most `tolerance` pixels.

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
