"""Converting a zone to the polygons that an engine accepts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import shapely

from hitbox_editor.exporters.convex.repair import Limits, Ring, repair, ring_area
from hitbox_editor.geometry.decompose import convex_pieces
from hitbox_editor.geometry.mesh import corners_of, zone_area
from hitbox_editor.geometry.plane import circle_ring, rounded
from hitbox_editor.geometry.tolerances import FILE_DECIMALS, ON_EDGE
from hitbox_editor.geometry.triangulate import Corners, polygons_of, triangulate
from hitbox_editor.model import Circle, Frame, Vec, Zone

ANY_AREA = Limits(spacing=0.005, height=0.002)
"""For an engine that only needs a piece to have an area. Repairs this small are not reported."""

CIRCLE_SAG = 0.25
"""Pixels by which a polygon lies inside the circle that it replaces. Finer corners are too flat for Box2D."""


@dataclass(frozen=True, slots=True)
class Pieces:
    rings: tuple[Ring, ...]
    """Convex, of 3 to 8 corners, the largest first."""
    moved: float = 0.0
    """The farthest that a repair moved an outline, in pixels."""
    moved_at: Vec = (0.0, 0.0)


def zone_pieces(frame: Frame, zone: Zone, limits: Limits = ANY_AREA, *, circles: bool = False) -> Pieces:
    """Decompose the zone's triangles, and optionally its circles, into convex pieces within the limits."""
    return _pieces(tuple(corners_of(frame, zone)), zone.circles if circles else (), limits)


def zone_outlines(frame: Frame, zone: Zone) -> list[Ring]:
    """Return simple polygons for the zone: each island's outline, or convex pieces if it has a hole."""
    rings: list[Ring] = []
    for island in sorted(polygons_of(zone_area(frame, zone)), key=lambda part: (-part.area, part.bounds)):
        if island.interiors:
            rings += _pieces(tuple(triangulate(island)), (), ANY_AREA).rings
        else:
            outline = shapely.get_coordinates(shapely.normalize(island).simplify(ON_EDGE)).tolist()
            rings.append(tuple(rounded((x, y), FILE_DECIMALS) for x, y in outline[:0:-1]))
    return rings


def centre_of(corners: Iterable[Vec]) -> Vec:
    xs, ys = zip(*corners, strict=True)
    return rounded((math.fsum(xs) / len(xs), math.fsum(ys) / len(ys)))


@lru_cache(maxsize=16384)
def _pieces(triangles: tuple[Corners, ...], circles: tuple[Circle, ...], limits: Limits) -> Pieces:
    rings: list[Ring] = []
    worst = (0.0, (0.0, 0.0))
    discs = (triangulate(shapely.Polygon(circle_ring(circle, CIRCLE_SAG))) for circle in circles)
    for mesh in (triangles, *discs):
        ids: dict[Vec, int] = {}
        indexed = [[ids.setdefault(corner, len(ids)) for corner in triangle] for triangle in mesh]
        positions = list(ids)
        for piece in convex_pieces(dict(enumerate(positions)), [(a, b, c) for a, b, c in indexed]):
            ring = tuple(positions[vertex] for vertex in piece)
            repaired, moved = repair(ring, limits)
            rings += repaired
            worst = max(worst, (moved, centre_of(ring)))
    return Pieces(tuple(sorted(rings, key=ring_area, reverse=True)), *worst)
