"""Constrained Delaunay triangulation of an area, with interior points."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.plane import distance_to_segment, rounded, signed_area
from hitbox_editor.geometry.tolerances import ON_EDGE, ZERO_AREA
from hitbox_editor.model import Triangle, Vec

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Corners = tuple[Vec, Vec, Vec]
Edge = tuple[int, int]


def polygons_of(geometry: BaseGeometry) -> list[shapely.Polygon]:
    """Returns the polygons in any geometry, ignoring lines and points."""
    if isinstance(geometry, shapely.Polygon):
        return [] if geometry.is_empty else [geometry]
    return [polygon for part in getattr(geometry, "geoms", ()) for polygon in polygons_of(part)]


def triangulate(area: BaseGeometry, interior: Iterable[Vec] = ()) -> list[Corners]:
    """Returns counter-clockwise triangles that tile a valid area, using every vertex of its outlines.

    Each point of `interior` that lies in the area or on its outline becomes a corner too.
    """
    ids: dict[Vec, int] = {}
    triangles: list[Triangle] = []
    for polygon in polygons_of(area):
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygon)).reshape(-1, 4, 2)
        for ring in rings.tolist():
            corners = [(x, y) for x, y in ring[:3]]
            a, b, c = (ids.setdefault(corner, len(ids)) for corner in corners)
            triangles.append((a, b, c) if signed_area(*corners) >= 0 else (a, c, b))
    points = {vertex: position for position, vertex in ids.items()}
    for position in dict.fromkeys(interior):
        if position not in ids:
            vertex = len(points)
            points[vertex] = position
            triangles = insert_point(points, triangles, vertex)
    positioned = ((points[a], points[b], points[c]) for a, b, c in _delaunay(points, triangles))
    return sorted(_canonical(corners) for corners in positioned if signed_area(*corners) > ZERO_AREA)


def edges_of(triangle: Triangle) -> tuple[Edge, Edge, Edge]:
    a, b, c = triangle
    return ((a, b), (b, c), (c, a))


def split_edge(triangles: Iterable[Triangle], edge: Edge, vertex: int) -> list[Triangle]:
    """Splits the triangles on both sides of an edge at a vertex that lies on it."""
    result: list[Triangle] = []
    for triangle in triangles:
        if edge[0] in triangle and edge[1] in triangle and vertex not in triangle:
            for end in edge:
                a, b, c = (vertex if corner == end else corner for corner in triangle)
                result.append((a, b, c))
        else:
            result.append(triangle)
    return result


def insert_point(points: Mapping[int, Vec], triangles: Sequence[Triangle], vertex: int) -> list[Triangle]:
    """Splits the edge or the triangle in which a vertex lies. Outside the mesh, nothing changes."""
    x, y = position = points[vertex]
    inside: Triangle | None = None
    for triangle in triangles:
        (ax, ay), (bx, by), (cx, cy) = points[triangle[0]], points[triangle[1]], points[triangle[2]]
        if not (min(ax, bx, cx) - ON_EDGE <= x <= max(ax, bx, cx) + ON_EDGE):
            continue
        if not (min(ay, by, cy) - ON_EDGE <= y <= max(ay, by, cy) + ON_EDGE):
            continue
        for a, b in edges_of(triangle):
            if distance_to_segment(position, points[a], points[b]) <= ON_EDGE:
                halves = split_edge(triangles, (a, b), vertex)
                if all(area_of(points, half) > ZERO_AREA for half in halves if vertex in half):
                    return halves
        if all(signed_area(points[a], points[b], position) > ZERO_AREA for a, b in edges_of(triangle)):
            inside = triangle
    if inside is None:
        return list(triangles)
    return [other for other in triangles if other != inside] + [(a, b, vertex) for a, b in edges_of(inside)]


def area_of(points: Mapping[int, Vec], triangle: Triangle) -> float:
    return signed_area(points[triangle[0]], points[triangle[1]], points[triangle[2]])


def _canonical(corners: Corners) -> Corners:
    a, b, c = corners
    return min((a, b, c), (b, c, a), (c, a, b))


def _delaunay(points: Mapping[int, Vec], triangles: Iterable[Triangle]) -> list[Triangle]:
    """Flips inner edges until no vertex lies in the circumcircle of a neighbouring triangle."""
    apex = {(p, q): r for a, b, c in triangles for p, q, r in ((a, b, c), (b, c, a), (c, a, b))}
    pending = [(a, b) for a, b in apex if a < b]
    while pending:
        a, b = pending.pop()
        if (a, b) not in apex or (b, a) not in apex:
            continue
        c, d = apex[a, b], apex[b, a]
        if not _in_circle(points[a], points[b], points[c], points[d]):
            continue
        if min(area_of(points, (a, d, c)), area_of(points, (d, b, c))) <= ZERO_AREA:
            continue
        del apex[a, b], apex[b, a]
        apex.update({(a, d): c, (d, c): a, (c, a): d, (d, b): c, (b, c): d, (c, d): b})
        pending += [(a, d), (d, b), (b, c), (c, a)]
    return [(a, b, c) for (a, b), c in apex.items() if a < b and a < c]


def _in_circle(a: Vec, b: Vec, c: Vec, d: Vec) -> bool:
    """Returns whether d is strictly inside the circumcircle. Cocircular points would flip for ever."""
    (ax, ay), (bx, by), (cx, cy) = ((p[0] - d[0], p[1] - d[1]) for p in (a, b, c))
    a2, b2, c2 = ax * ax + ay * ay, bx * bx + by * by, cx * cx + cy * cy
    determinant = a2 * (bx * cy - by * cx) - b2 * (ax * cy - ay * cx) + c2 * (ax * by - ay * bx)
    return determinant > 1e-12 * max(a2, b2, c2) ** 2


def rings_of(polygon: shapely.Polygon) -> list[list[Vec]]:
    """Returns the rounded corners of the polygon's outline, and then of each hole."""
    rings = (polygon.exterior, *polygon.interiors)
    return [[rounded((x, y)) for x, y in shapely.get_coordinates(ring)[:-1].tolist()] for ring in rings]
