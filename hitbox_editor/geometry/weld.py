"""Welding a seam that was clicked twice, once for each zone, a pixel apart."""

import math
from collections.abc import Collection, Mapping

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import interior_ids, with_area, zone_area
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.tolerances import GRID
from hitbox_editor.geometry.triangulate import polygons_of, rings_of
from hitbox_editor.model import Frame, Vec, Zone

_WELD_DISTANCE = 1.45
"""Pixels. Two clicks on neighbouring pixels, diagonal ones included, are nearer than this."""

_ROUNDING = 2 * GRID
"""Pixels. Edges that were meant to coincide may be this far apart."""


def welded(frame: Frame, zone: Zone, neighbour: Zone, gap: BaseGeometry) -> Frame:
    """Returns the frame with the zone's vertices along the gap moved onto the neighbour's nearby ones.

    The zone gives up only area that the neighbour covers. If it cannot, the same frame is returned.
    """
    area, other = zone_area(frame, zone), zone_area(frame, neighbour)
    shared = {
        rounded(frame.vertices[v]) for each in frame.zones if each is not zone for v in each.vertex_ids()
    }
    moves = _moves(area, other, gap, shared)

    def outline(kept: Collection[Vec]) -> BaseGeometry:
        parts = ([_moved(ring, moves, shared, kept) for ring in rings_of(part)] for part in polygons_of(area))
        return shapely.MultiPolygon([shapely.Polygon(shell, holes) for shell, *holes in parts])

    def loss(kept: Collection[Vec]) -> float:
        new = outline(kept)
        return area.difference(new.union(other).buffer(_ROUNDING)).area if new.is_valid else math.inf

    kept: set[Vec] = set()
    lost = loss(kept)
    for corner in moves:
        if lost and (less := loss({*kept, corner})) < lost:
            kept, lost = {*kept, corner}, less
    if lost or not moves:
        return frame
    gained = outline(kept).difference(area.buffer(_ROUNDING)).buffer(-_ROUNDING)
    if any(gained.intersects(zone_area(frame, each)) for each in frame.zones if each.kind == zone.kind):
        return frame
    return with_area(frame, zone, outline(kept), [frame.vertices[v] for v in interior_ids(zone.triangles)])


def _moves(
    area: BaseGeometry, other: BaseGeometry, gap: BaseGeometry, shared: Collection[Vec]
) -> dict[Vec, Vec]:
    """Returns the nearest corner of `other` for each unshared end of an edge that runs along the gap."""
    rings = [ring for part in polygons_of(area) for ring in rings_of(part)]
    free = {corner for part in polygons_of(other) for ring in rings_of(part) for corner in ring}
    free.difference_update(*rings)
    moves = {}
    for ring in rings:
        for index, corner in enumerate(ring):
            edges = shapely.LineString([ring[index - 1], corner, ring[(index + 1) % len(ring)]])
            if free and corner not in shared and gap.distance(edges) <= _WELD_DISTANCE:
                distance, nearest = min((math.dist(corner, each), each) for each in free)
                if distance <= _WELD_DISTANCE:
                    moves[corner] = nearest
                    free.remove(nearest)
    return moves


def _moved(
    ring: list[Vec], moves: Mapping[Vec, Vec], shared: Collection[Vec], kept: Collection[Vec]
) -> list[Vec]:
    """Returns the ring after the moves. A `kept` corner also stays, on the side away from the seam."""
    result = []
    for index, corner in enumerate(ring):
        if corner in kept:
            ends_seam = ring[index - 1] in moves or ring[index - 1] in shared
            result += [moves[corner], corner] if ends_seam else [corner, moves[corner]]
        else:
            result.append(moves.get(corner, corner))
    return result
