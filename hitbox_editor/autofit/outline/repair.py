"""Repairing rings that may cross into a valid area on the grid, within a vertex budget."""

from __future__ import annotations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import DECIMALS, Floats, cross, following, signed_area
from hitbox_editor.autofit.measure import hull_rings, without_holes

#: Square pixels. Half of the least cross product that three grid points out of line can have.
_FLAT = 0.5 * 10.0 ** (-2 * DECIMALS)

#: An outline that needs more repairs than this is not worth them.
_MOST_REPAIRS = 10


def repair_rings(rings: list[Floats], budget: int, side: int, holes: bool) -> BaseGeometry | None:
    """Returns the area of positive winding, or None if it is empty or cannot meet the budget.

    Crossings add vertices, so the least significant ones are then removed, in a way that only grows the area
    if `side` is 1 and only shrinks it if -1.
    """
    for _ in range(_MOST_REPAIRS):
        rings = [
            ring for ring in (_corners(np.round(ring, DECIMALS) + 0.0) for ring in rings) if len(ring) > 2
        ]
        if not rings:
            return None
        hull = _assembled(rings)
        if hull is None:
            hull = _wound_area(rings)
            rings = hull_rings(hull if holes else without_holes(hull))
        elif not holes and any(signed_area(ring) < 0 for ring in rings):
            rings = hull_rings(without_holes(hull))
        elif (spare := budget - sum(len(ring) for ring in rings)) >= 0:
            return hull
        else:
            for _ in range(-spare):
                rings = _without_one_vertex(rings, side)
    return None


def _corner_crosses(ring: Floats) -> Floats:
    return cross(ring - np.concatenate([ring[-1:], ring[:-1]]), following(ring) - ring)


def _corners(ring: Floats) -> Floats:
    while len(ring) > 2 and (flat := np.abs(_corner_crosses(ring)) < _FLAT).any():
        ring = np.delete(ring, flat.argmax(), axis=0)
    return ring


def _assembled(rings: list[Floats]) -> BaseGeometry | None:
    """Returns the rings as an area, unchanged, or None if that area is not valid."""
    areas = [signed_area(ring) for ring in rings]
    order = np.argsort(areas)
    shells = [shapely.Polygon(rings[i]) for i in order if areas[i] > 0]
    inner: list[list[Floats]] = [[] for _ in shells]
    for hole in (rings[i] for i in order if areas[i] <= 0):
        x, y = (hole[0] + hole[1]) / 2
        around = [i for i, shell in enumerate(shells) if shapely.contains_xy(shell, x, y)]
        if not around:
            return None
        inner[around[0]].append(hole)
    parts = [
        shapely.Polygon(s.exterior, holes) if holes else s for s, holes in zip(shells, inner, strict=True)
    ]
    hull = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
    return hull if hull.is_valid else None


def _wound_area(rings: list[Floats]) -> BaseGeometry:
    starts, ends = np.concatenate(rings), np.concatenate([following(ring) for ring in rings])
    lines = shapely.union_all([shapely.LinearRing(ring) for ring in rings], grid_size=10.0**-DECIMALS)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    probes = shapely.get_coordinates(shapely.point_on_surface(faces))[:, None]
    a, b = starts - probes, ends - probes
    winding = cross(a, b)
    rising, falling = (a[..., 1] <= 0) & (b[..., 1] > 0), (a[..., 1] > 0) & (b[..., 1] <= 0)
    return shapely.union_all(
        faces[(rising & (winding > 0)).sum(axis=1) > (falling & (winding < 0)).sum(axis=1)]
    )


def _without_one_vertex(rings: list[Floats], side: int) -> list[Floats]:
    options = []
    for index, ring in enumerate(rings):
        crosses = _corner_crosses(ring)
        costs = np.where(crosses * side > 0, np.inf, np.abs(crosses))
        options.append((float(costs.min()), index, int(costs.argmin())))
    cost, index, vertex = min(options, default=(np.inf, 0, 0))
    if cost == np.inf:
        return []
    rings = [np.delete(ring, vertex, axis=0) if i == index else ring for i, ring in enumerate(rings)]
    return [ring for ring in rings if len(ring) > 2]
