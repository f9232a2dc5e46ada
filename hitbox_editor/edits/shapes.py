"""Adding area to a zone and taking it away: outlines, triangles, boxes and circles.

Each takes the name of the zone to draw into, and makes the zone if the frame has none of that name.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hitbox_editor.edits.twins import reflect
from hitbox_editor.edits.vertices import delete_vertices, stitch, unlocked, vertex_at
from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.mesh import (
    corners_of,
    interior_ids,
    is_upright_box,
    tidy,
    with_area,
    with_triangles,
    zone_area,
)
from hitbox_editor.geometry.plane import rounded, signed_area
from hitbox_editor.geometry.tolerances import EDIT_DECIMALS, SAME_AREA, ZERO_AREA
from hitbox_editor.geometry.triangulate import Corners
from hitbox_editor.model import Frame, Triangle, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry


def crosses_itself(outline: Sequence[Vec], *, closed: bool) -> bool:
    corners = [at for i, at in enumerate(outline) if i == 0 or at != outline[i - 1]]
    if len(corners) < 3:
        return False
    return not (shapely.LinearRing(corners) if closed else shapely.LineString(corners)).is_simple


def _target(frame: Frame, name: str) -> Zone:
    return replace(unlocked(frame.zone(name) or Zone(name)), hidden=False)


def reshape(frame: Frame, zone: Zone, area: BaseGeometry, inner: Sequence[Vec] = ()) -> Frame:
    """Gives a zone a new area, keeping the interior vertices that still lie in it."""
    kept = [frame.vertices[vertex] for vertex in interior_ids(zone.triangles)]
    return with_area(frame, unlocked(zone), area, [*kept, *inner])


def add_outline(frame: Frame, name: str, outline: Sequence[Vec], *, hole: bool = False) -> Frame:
    """Adds the area within an outline to a zone, or with `hole` cuts it out."""
    corners = [rounded(corner) for corner in outline]
    if len(set(corners)) < 3 or shapely.MultiPoint(corners).convex_hull.area <= ZERO_AREA:
        raise HitboxError("An outline needs three points that are not in a line.")
    if crosses_itself(corners, closed=True):
        raise HitboxError("The outline crosses itself. Backspace drops the last point.")
    zone, drawn = _target(frame, name), shapely.Polygon(corners)
    old = zone_area(frame, zone)
    if hole and old.intersection(drawn).area <= SAME_AREA:
        raise HitboxError(f"That outline cuts nothing out of “{name}”.")
    area = old.difference(drawn) if hole else old.union(drawn) if zone.triangles else drawn
    return reshape(frame, zone, area)


def add_box(frame: Frame, name: str, a: Vec, b: Vec) -> Frame:
    (x0, y0), (x1, y1) = rounded(a), rounded(b)
    if x0 == x1 or y0 == y1:
        raise HitboxError("Drag to give the box a width and a height.")
    frame = add_outline(frame, name, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    zone = _target(frame, name)
    return frame.with_zone(replace(zone, is_box=is_upright_box(frame, zone)))


def set_circle(frame: Frame, name: str, index: int | None, centre: Vec, radius: float) -> Frame:
    """Replaces a zone's circle at `index`, or appends one if `index` is None."""
    radius = round(radius, EDIT_DECIMALS)
    if radius <= 0:
        raise HitboxError("Drag to give the circle a radius.")
    zone = _target(frame, name)
    at = len(zone.circles) if index is None else index
    circles = (*zone.circles[:at], (*rounded(centre), radius), *zone.circles[at + 1 :])
    return frame.with_zone(replace(zone, circles=circles))


def add_triangulation(
    frame: Frame, name: str, triangles: Sequence[Corners], landmarks: Iterable[Vec], kind: str | None = None
) -> Frame:
    """Adds triangles to a zone, and removes the loose `landmarks` that they came from but do not use.

    A corner on the outline of a zone of the same kind becomes its vertex too, unless it is locked or a box.
    """
    if not triangles:
        raise HitboxError("No triangle is left in the zone. Click + to take one in.")
    zone, corners = _target(frame, name), [corner for triangle in triangles for corner in triangle]
    zone = replace(zone, kind=kind or zone.kind)
    area = shapely.union_all([zone_area(frame, zone), *map(shapely.Polygon, triangles)])
    frame = _without_loose(reshape(frame, zone, area, corners), landmarks)
    neighbours = [z.name for z in frame.zones if z.kind == zone.kind and not z.locked and not z.is_box]
    return stitch(frame, _target(frame, name).vertex_ids(), set(neighbours) - {name})


def cut_triangulation(
    frame: Frame, name: str, triangles: Sequence[Corners], landmarks: Iterable[Vec]
) -> Frame:
    """Cuts triangles out of a zone, and removes the loose `landmarks` that they came from."""
    zone, cut = _target(frame, name), shapely.union_all([*map(shapely.Polygon, triangles)])
    if zone_area(frame, zone).intersection(cut).area <= SAME_AREA:
        raise HitboxError(f"Those landmarks cut nothing out of “{name}”.")
    return _without_loose(reshape(frame, zone, zone_area(frame, zone).difference(cut)), landmarks)


def _without_loose(frame: Frame, landmarks: Iterable[Vec]) -> Frame:
    spent = set(landmarks)
    if frame.mirror_x is not None:
        spent |= {reflect(at, frame.mirror_x) for at in spent}
    return delete_vertices(frame, [v for v in frame.loose_ids() if frame.vertices[v] in spent])


def add_triangle(frame: Frame, name: str, corners: Sequence[Vec]) -> Frame:
    """Adds exactly one triangle, on the landmarks at its corners or on new ones."""
    a, b, c = (
        frame.vertices[v] if (v := vertex_at(frame, at)) is not None else rounded(at) for at in corners
    )
    if abs(signed_area(a, b, c)) <= ZERO_AREA:
        raise HitboxError("Those three points are in a line.")
    zone = _target(frame, name)
    if zone_area(frame, zone).intersection(shapely.Polygon((a, b, c))).area > SAME_AREA:
        raise HitboxError(f"That triangle overlaps another of “{name}”.")
    wound = (a, b, c) if signed_area(a, b, c) > 0 else (a, c, b)
    frame = with_triangles(frame, zone, [*corners_of(frame, zone), wound])
    return stitch(frame, _target(frame, name).vertex_ids(), [name])


def remove_triangle(frame: Frame, name: str, triangle: Triangle) -> Frame:
    """Removes one triangle. Corners that nothing else uses stay, as loose landmarks."""
    zone = _target(frame, name)
    zone = replace(zone, triangles=tuple(other for other in zone.triangles if other != triangle))
    result = frame.with_zone(zone)
    return tidy(result, result)
