"""Checks on the geometry of one frame."""

import math
from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.gaps import opened
from hitbox_editor.geometry.mesh import corners_of, triangles_area, zone_area
from hitbox_editor.geometry.plane import rounded, signed_area
from hitbox_editor.geometry.triangulate import Corners, polygons_of
from hitbox_editor.model import Frame, Triangle, Vec, Zone
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import brief

SLIVER_WIDTH = 0.25
"""Pixels. Art has nothing thinner than a pixel, so a part this thin is a mistake."""

_SLIVER_FRACTION = 0.5
"""The fraction of a thin triangle that must lie outside the rest of its zone."""

SMALLEST_OVERLAP = 0.01
"""Square pixels. Rounding a vertex that lies on a long edge overlaps by less."""


def inside(area: BaseGeometry) -> Vec:
    """Returns a point in the largest part of an area."""
    point = max(polygons_of(area), key=lambda part: part.area, default=area).point_on_surface()
    return rounded((point.x, point.y))


def check_zones(frame: Frame) -> Iterator[Problem]:
    for zone in frame.zones:
        if overlap := _overlap(frame, zone):
            yield overlap
        if thin := sliver_triangles(frame, zone):
            yield Problem(
                "warning",
                "sliver",
                f"zone {brief(zone.name)} has a sliver, thinner than {SLIVER_WIDTH} px",
                zone=zone.name,
                position=inside(triangles_area(frame.vertices, thin)),
                fix="Remove the sliver",
            )


def sliver_triangles(frame: Frame, zone: Zone) -> list[Triangle]:
    """Returns the thin triangles that stick out or stand alone, not those inside a broad area."""
    thin = [
        (triangle, corners)
        for triangle, corners in zip(zone.triangles, corners_of(frame, zone), strict=True)
        if 0 < _height(corners) < SLIVER_WIDTH
    ]
    if not thin:
        return []
    broad = opened(zone_area(frame, zone), SLIVER_WIDTH).buffer(SLIVER_WIDTH)
    shapes = ((triangle, shapely.Polygon(corners)) for triangle, corners in thin)
    return [
        triangle
        for triangle, shape in shapes
        if not triangles_area(frame.vertices, [triangle]).is_empty
        and shape.difference(broad).area > _SLIVER_FRACTION * shape.area
    ]


def _height(corners: Corners) -> float:
    a, b, c = corners
    longest = max(math.dist(a, b), math.dist(b, c), math.dist(c, a))
    return 2 * abs(signed_area(a, b, c)) / longest if longest else 0.0


def _overlap(frame: Frame, zone: Zone) -> Problem | None:
    corners = corners_of(frame, zone)
    if len(corners) < 2:
        return None
    excess = sum(abs(signed_area(*triangle)) for triangle in corners) - zone_area(frame, zone).area
    if excess < SMALLEST_OVERLAP:
        return None
    shapes = shapely.polygons([triangle for triangle in corners if signed_area(*triangle)])
    tree = shapely.STRtree(shapes)
    worst: BaseGeometry = shapely.Polygon()
    for index, shape in enumerate(shapes):
        for other in tree.query(shape):
            if other > index and (common := shape.intersection(shapes[other])).area > worst.area:
                worst = common
        if worst.area >= SMALLEST_OVERLAP:
            break
    return Problem(
        "error",
        "overlap",
        f"the triangles of zone {brief(zone.name)} overlap by {excess:.3g} square px",
        zone=zone.name,
        position=None if worst.is_empty else inside(worst),
        fix="Triangulate the zone again",
    )
