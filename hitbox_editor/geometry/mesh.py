"""Conversions between a zone's triangle mesh and its area as a shapely geometry."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.plane import circle_ring, rounded
from hitbox_editor.geometry.tolerances import FILE_DECIMALS, GRID, ZERO_AREA
from hitbox_editor.geometry.triangulate import Corners, Edge, area_of, edges_of, polygons_of, triangulate
from hitbox_editor.model import Frame, Triangle, Vec, Zone

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry


def triangles_area(points: Mapping[int, Vec], triangles: Iterable[Triangle]) -> BaseGeometry:
    """Returns the union of the triangles. Collinear vertices stay on its outline."""
    rings = [[points[v] for v in t] for t in triangles if abs(area_of(points, t)) > ZERO_AREA]
    return shapely.union_all(shapely.polygons(rings)) if rings else shapely.Polygon()


def zone_area(frame: Frame, zone: Zone) -> BaseGeometry:
    """Returns the union of the zone's triangles, in hull coordinates."""
    return triangles_area(frame.vertices, zone.triangles)


def zone_shape(frame: Frame, zone: Zone) -> BaseGeometry:
    """Returns the union of the zone's triangles and its circles, approximated as polygons."""
    area = zone_area(frame, zone)
    if not zone.circles:
        return area
    return shapely.union_all([area, *(shapely.Polygon(circle_ring(circle)) for circle in zone.circles)])


def flipped(geometry: BaseGeometry, signs: Vec, shift: Vec) -> BaseGeometry:
    """Returns the geometry with x and y multiplied by `signs`, and then translated by `shift`."""
    return shapely.transform(geometry, lambda points: points * signs + shift)


def to_hull(frame: Frame, geometry: BaseGeometry) -> BaseGeometry:
    """Converts a geometry from image coordinates to hull coordinates."""
    return flipped(geometry, (1, -1), (-frame.origin[0], frame.origin[1]))


def to_image(frame: Frame, geometry: BaseGeometry) -> BaseGeometry:
    """Converts a geometry from hull coordinates to image coordinates."""
    return flipped(geometry, (1, -1), frame.origin)


def boundary_edges(triangles: Iterable[Triangle]) -> list[Edge]:
    """Returns the directed edges that have a triangle on their left and none on their right."""
    edges = dict.fromkeys(edge for triangle in triangles for edge in edges_of(triangle))
    return [(a, b) for a, b in edges if (b, a) not in edges]


@lru_cache(maxsize=256)
def outline_rings(triangles: tuple[Triangle, ...]) -> Sequence[Sequence[int]]:
    """Returns the boundary as closed rings: outer ones counter-clockwise, holes clockwise.

    Cached, as the triangles stay the same through most of a drag.
    """
    successors: dict[int, list[int]] = {}
    for a, b in boundary_edges(triangles):
        successors.setdefault(a, []).append(b)
    rings = []
    for start, ends in successors.items():
        while ends:
            ring, vertex = [start], ends.pop()
            while vertex != start and successors.get(vertex):
                ring.append(vertex)
                vertex = successors[vertex].pop()
            rings.append(ring)
    return rings


def zone_middle(frame: Frame, zone: Zone) -> Vec:
    """Returns a position well inside a non-empty zone, for its label."""
    discs = [(math.pi * radius**2, (x, y)) for x, y, radius in zone.circles]
    rings = [[frame.vertices[vertex] for vertex in ring] for ring in outline_rings(zone.triangles)]
    edges = [edge for ring in rings for edge in zip(ring, [*ring[1:], ring[0]], strict=True)]
    fans = [((ax * by - ay * bx) / 2, (ay + by) / 3) for (ax, ay), (bx, by) in edges]
    area = sum(part for part, _ in fans)
    if discs and max(discs)[0] >= area:
        return max(discs)[1]
    # Take the middle of the longest span at the centroid's y or, if that lies between islands, a triangle's.
    centroid_y = sum(part * y for part, y in fans) / (area or 1)
    for y in (centroid_y, sum(frame.vertices[vertex][1] for vertex in zone.triangles[0]) / 3):
        crossed = ((a, b) for a, b in edges if (a[1] > y) != (b[1] > y))
        xs = sorted(ax + (bx - ax) * (y - ay) / (by - ay) for (ax, ay), (bx, by) in crossed)
        if xs:
            left, right = max(zip(xs[::2], xs[1::2], strict=False), key=lambda span: span[1] - span[0])
            return ((left + right) / 2, y)
    return frame.vertices[zone.triangles[0][0]]


def interior_ids(triangles: Sequence[Triangle]) -> list[int]:
    """Returns the ids of the vertices that are not on the boundary."""
    outer = {a for a, _ in boundary_edges(triangles)}
    return sorted({vertex for triangle in triangles for vertex in triangle} - outer)


def on_grid(geometry: BaseGeometry, grid: float = GRID) -> BaseGeometry:
    """Returns the geometry's polygons, made valid and snapped to the grid."""
    if not geometry.is_valid:
        geometry = shapely.make_valid(geometry, method="structure", keep_collapsed=False)
    snapped = shapely.set_precision(shapely.MultiPolygon(polygons_of(geometry)), grid)
    return shapely.set_precision(snapped, 0)


def with_area(
    frame: Frame, zone: Zone, area: BaseGeometry, interior: Iterable[Vec] = (), *, share: bool = True
) -> Frame:
    """Puts `zone` in the frame with triangles that tile `area` (hull coordinates); its circles stay.

    The area is made valid and rounded first. For `share`, see `with_triangles`.
    """
    corners = triangulate(on_grid(area), (rounded(point) for point in interior))
    return with_triangles(frame, zone, corners, share=share)


def with_triangles(frame: Frame, zone: Zone, triangles: Iterable[Corners], *, share: bool = True) -> Frame:
    """Puts `zone` in the frame with these counter-clockwise triangles, given as positions.

    A corner keeps the vertex that the zone of that name had there. With `share` it otherwise joins
    any vertex of the frame at that position. Vertices that only the old triangles used are dropped.
    """
    old = frame.zone(zone.name)
    candidates = [
        *(sorted(frame.vertices, reverse=True) if share else ()),
        *(old.vertex_ids() if old else ()),
    ]
    ids = {rounded(frame.vertices[vertex], FILE_DECIMALS): vertex for vertex in candidates}
    vertices = dict(frame.vertices)
    next_id = frame.next_id()
    indexed: list[Triangle] = []
    for corners in triangles:
        positions = [rounded(corner, FILE_DECIMALS) for corner in corners]
        for position in positions:
            if position not in ids:
                ids[position], vertices[next_id] = next_id, position
                next_id += 1
        indexed.append((ids[positions[0]], ids[positions[1]], ids[positions[2]]))
    changed = replace(frame, vertices=vertices).with_zone(replace(zone, triangles=tuple(indexed)))
    return tidy(frame, changed)


def corners_of(frame: Frame, zone: Zone) -> list[Corners]:
    return [(frame.vertices[a], frame.vertices[b], frame.vertices[c]) for a, b, c in zone.triangles]


def is_upright_box(frame: Frame, zone: Zone) -> bool:
    corners = {frame.vertices[vertex] for vertex in zone.vertex_ids()}
    sides = (len({x for x, _ in corners}), len({y for _, y in corners}))
    return len(corners) == 4 and sides == (2, 2) and len(zone.triangles) == 2


def tidy(before: Frame, after: Frame) -> Frame:
    """Removes the vertices that an edit left unused, and clears `is_box` on zones that it made non-boxes."""
    unused = (before.used_ids() - after.used_ids()) & after.vertices.keys()
    if unused:
        after = replace(after, vertices={v: p for v, p in after.vertices.items() if v not in unused})
    for zone in after.zones:
        if zone.is_box and not is_upright_box(after, zone):
            after = after.with_zone(replace(zone, is_box=False))
    return after
