"""Repairing a mesh after vertices move or are deleted, retriangulating as little of it as possible."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from hitbox_editor.geometry.deferred import np, shapely
from hitbox_editor.geometry.mesh import boundary_edges, interior_ids, outline_rings, triangles_area
from hitbox_editor.geometry.tolerances import SAME_AREA, ZERO_AREA
from hitbox_editor.geometry.triangulate import Edge, area_of, edges_of, triangulate
from hitbox_editor.model import Triangle, Vec

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Points = Mapping[int, Vec]


def enclosed(points: Points, edges: Sequence[Edge]) -> BaseGeometry | None:
    """Returns the area inside directed outlines, or None if they cross or wind round any of it twice."""
    if len(edges) < 3:
        return None
    ends = np.array([(points[a], points[b]) for a, b in edges], dtype=float)
    lines = np.asarray(shapely.linestrings(ends))
    if (ends[:, 0] == ends[:, 1]).all(axis=1).any() or not shapely.is_simple(shapely.multilinestrings(lines)):
        return None
    faces = shapely.get_parts(shapely.polygonize(lines))
    windings = [_winding(ends, x, y) for x, y in shapely.get_coordinates(shapely.point_on_surface(faces))]
    if set(windings) - {0} not in ({1}, {-1}):
        return None
    return shapely.MultiPolygon([face for face, winding in zip(faces, windings, strict=True) if winding])


def _winding(ends: np.ndarray, x: float, y: float) -> int:
    (ax, ay), (bx, by) = ends[:, 0].T, ends[:, 1].T
    left = (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 0
    return int(((ay <= y) & (by > y) & left).sum() - ((ay > y) & (by <= y) & ~left).sum())


def is_sound(points: Points, triangles: Sequence[Triangle]) -> bool:
    """Returns whether every triangle is counter-clockwise and none overlaps another."""
    areas = [area_of(points, triangle) for triangle in triangles]
    if any(area <= ZERO_AREA for area in areas):
        return False
    if len(triangles) < 2:
        return True
    rings = [[points[vertex] for vertex in ring] for ring in outline_rings(tuple(triangles))]
    if len(rings) == 1 and len(rings[0]) > 2 and shapely.is_simple(shapely.linearrings(rings[0])):
        # Counter-clockwise triangles inside a simple outline can overlap only if one is repeated.
        return len({edge for triangle in triangles for edge in edges_of(triangle)}) == 3 * len(triangles)
    # The outline is quicker than the union, but counts as self-intersecting at a T-junction.
    covered = enclosed(points, boundary_edges(triangles)) or triangles_area(points, triangles)
    return abs(covered.area - sum(areas)) <= SAME_AREA * max(1.0, sum(areas) / 1000)


def fill(points: Points, edges: Sequence[Edge], interior: Iterable[int] = ()) -> list[Triangle] | None:
    """Triangulates the inside of the outlines, using the interior vertices there. None if they cross."""
    area = enclosed(points, edges)
    if area is None:
        return None
    inner = list(interior)
    ids = {points[vertex]: vertex for vertex in (*inner, *(a for a, _ in edges))}
    return [(ids[a], ids[b], ids[c]) for a, b, c in triangulate(area, [points[vertex] for vertex in inner])]


def repair_mesh(points: Points, triangles: Sequence[Triangle]) -> tuple[Triangle, ...] | None:
    """Returns a valid mesh with the same outline and interior vertices, or None if there is none."""
    if is_sound(points, triangles):
        return tuple(triangles)
    inverted = [triangle for triangle in triangles if area_of(points, triangle) <= ZERO_AREA]
    if len(inverted) == len(triangles):
        rewound = tuple((a, c, b) for a, b, c in triangles)
        if is_sound(points, rewound):
            return rewound
    if not inverted or enclosed(points, boundary_edges(triangles)) is None:
        return None
    needed = {vertex for triangle in triangles for vertex in triangle}
    patch = inverted
    while True:
        corners = {vertex for triangle in patch for vertex in triangle}
        grown = [triangle for triangle in triangles if not corners.isdisjoint(triangle)]
        patch = grown if len(grown) > len(patch) else list(triangles)
        result = _retriangulated(points, triangles, patch, boundary_edges(patch), interior_ids(patch))
        if result is not None and needed == {vertex for triangle in result for vertex in triangle}:
            return result
        if len(patch) == len(triangles):
            return None


def without_vertex(points: Points, triangles: Sequence[Triangle], vertex: int) -> tuple[Triangle, ...]:
    """Returns the mesh with a vertex removed and its two neighbours on the outline joined.

    If the outline would then cross itself, the triangles at the vertex are removed instead.
    """
    fan = [triangle for triangle in triangles if vertex in triangle]
    if len(fan) > 1:
        for patch in (fan, triangles):
            edges = skipping(boundary_edges(patch), vertex)
            inner = [other for other in interior_ids(patch) if other != vertex]
            result = None if edges is None else _retriangulated(points, triangles, patch, edges, inner)
            if result is not None:
                return result
    return tuple(triangle for triangle in triangles if vertex not in triangle)


def skipping(edges: Sequence[Edge], vertex: int) -> list[Edge] | None:
    """Returns the edges with the two at a vertex merged into one, or None if several outlines meet there."""
    before = [a for a, b in edges if b == vertex]
    after = [b for a, b in edges if a == vertex]
    if len(before) > 1:
        return None
    kept = [edge for edge in edges if vertex not in edge]
    if before and (after[0], before[0]) in kept:
        kept.remove((after[0], before[0]))
    elif before:
        kept.append((before[0], after[0]))
    return kept


def _retriangulated(
    points: Points,
    triangles: Sequence[Triangle],
    patch: Sequence[Triangle],
    edges: Sequence[Edge],
    inner: list[int],
) -> tuple[Triangle, ...] | None:
    added = fill(points, edges, inner)
    if not added:
        return None
    removed = set(patch)
    result = (*(triangle for triangle in triangles if triangle not in removed), *added)
    # A patch that is itself inverted would fill an area beyond the outline and leave a seam.
    expected = {*boundary_edges([triangle for triangle in triangles if triangle not in removed]), *edges}
    outline = {frozenset(edge) for edge in expected if (edge[1], edge[0]) not in expected}
    same_outline = outline == {frozenset(edge) for edge in boundary_edges(result)}
    return result if same_outline and is_sound(points, result) else None
