"""Mirrored copies, and live mirroring: after any edit, `follow` updates the other side."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import reflect, twin_name
from hitbox_editor.edits.vertices import add_landmark, unlocked
from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.mesh import (
    corners_of,
    flipped,
    tidy,
    with_area,
    with_triangles,
    zone_area,
    zone_shape,
)
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.tolerances import GRID, ON_EDGE
from hitbox_editor.geometry.triangulate import polygons_of
from hitbox_editor.model import Frame, Point, Vec, Zone
from hitbox_editor.model.names import mirrored_name

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

NEARLY_MIRRORED = 0.8
"""Intersection over union from which two areas are taken to be meant as mirror images."""

_NEARLY_CENTRED = 0.3
"""A circle whose centre is within this fraction of its radius from the axis is meant to be on it."""
_FAR = 1e7


def usual_axis(frame: Frame) -> float:
    """Returns the x of the mirror axis: the live one, else the origin if central, else the frame's middle."""
    if frame.mirror_x is not None:
        return frame.mirror_x
    middle = frame.size[0] / 2 - frame.origin[0]
    return 0.0 if abs(middle) <= frame.size[0] / 4 else middle


def mirrored_copy(frame: Frame, name: str) -> tuple[Frame, str]:
    """Adds a zone's mirror image, and also returns its name. `left_wing` replaces a `right_wing`."""
    zone = next(zone for zone in frame.zones if zone.name == name)
    wanted = mirrored_name(name)
    copy_name = wanted if wanted != name else twin_name(name, {zone.name for zone in frame.zones})
    copy = frame.zone(copy_name) or replace(zone, name=copy_name, colour=None, locked=False, twin=None)
    return _reflected_into(frame, zone, copy, usual_axis(frame)), copy_name


def mirrored_point(frame: Frame, name: str) -> Frame:
    point = next(point for point in frame.points if point.name == name)
    wanted = mirrored_name(name)
    copy_name = wanted if wanted != name else twin_name(name, {point.name for point in frame.points})
    return frame.with_point(_reflected_point(point, copy_name, usual_axis(frame), None))


def mirrored_copies(frame: Frame, selection: Selection) -> tuple[Frame, Selection]:
    """Returns the frame with mirror images of the selected zones and points, and the new zones."""
    names = []
    for name in selection.zones:
        frame, copy_name = mirrored_copy(frame, name)
        names.append(copy_name)
    for name in sorted(selection.points):
        frame = mirrored_point(frame, name)
    return frame, Selection(zones=tuple(names))


def set_live_mirror(frame: Frame, on: bool) -> Frame:
    """Switches live mirroring about `usual_axis` on or off.

    Switching it on pairs what is symmetric or nearly so, and makes the right side match the left.
    """
    zones = tuple(replace(zone, twin=None) for zone in frame.zones)
    points = tuple(replace(point, twin=None) for point in frame.points)
    axis = usual_axis(frame)
    frame = replace(frame, zones=zones, points=points, mirror_x=axis if on else None)
    if not on:
        return frame
    shapes = {zone.name: zone_shape(frame, zone) for zone in zones if not zone.is_empty() and not zone.locked}
    for name in sorted(shapes, key=lambda name: shapes[name].centroid.x):
        if name in shapes:
            image = _reflected(shapes[name], axis)
            likeness = {other: _iou(image, shape) for other, shape in shapes.items()}
            best = max(likeness, key=likeness.__getitem__)
            if likeness[best] >= NEARLY_MIRRORED:
                frame = _sync_twin(_paired(frame, name, best), name, axis, side=-1)
                shapes = {other: shape for other, shape in shapes.items() if other not in (name, best)}
    for point in sorted(points, key=lambda point: point.position[0]):
        free = [other for other in frame.points if other.twin is None]
        opposite = [other for other in free if other.position == reflect(point.position, axis)]
        opposite += [other for other in free if other.name == mirrored_name(point.name) != point.name]
        if point in free and opposite:
            frame = _sync_point_twin(frame, replace(point, twin=opposite[0].name), axis)
    return frame


def follow(before: Frame, after: Frame) -> Frame:
    """Returns `after` with the edit from `before` repeated on the other side of the axis."""
    axis = after.mirror_x
    if axis is None or axis != before.mirror_x:
        return after
    return _follow_landmarks(before, _follow_points(before, _follow_zones(before, after, axis), axis), axis)


def _reflected(geometry: BaseGeometry, axis: float) -> BaseGeometry:
    return flipped(geometry, (-1, 1), (2 * axis, 0))


def _iou(a: BaseGeometry, b: BaseGeometry) -> float:
    common = a.intersection(b).area
    return common / (a.area + b.area - common) if common else 0.0


def _features(frame: Frame, zone: Zone | None) -> set[tuple[Vec, float]]:
    """Returns a zone's vertex positions, and its circles with their radii."""
    if zone is None:
        return set()
    corners = {(rounded(frame.vertices[vertex]), 0.0) for vertex in zone.vertex_ids()}
    return corners | {(rounded((x, y)), radius) for x, y, radius in zone.circles}


def _are_opposite(frame: Frame, a: Zone, b: Zone, axis: float) -> bool:
    if {(reflect(at, axis), radius) for at, radius in _features(frame, a)} != _features(frame, b):
        return False
    area = zone_area(frame, a)
    return _reflected(area, axis).symmetric_difference(zone_area(frame, b)).area <= GRID * area.length


def _paired(frame: Frame, a: str, b: str) -> Frame:
    twins = {a: b, b: a}
    return replace(frame, zones=tuple(replace(z, twin=twins.get(z.name, z.twin)) for z in frame.zones))


def _reflected_into(frame: Frame, zone: Zone, target: Zone, axis: float) -> Frame:
    corners = [(reflect(a, axis), reflect(c, axis), reflect(b, axis)) for a, b, c in corners_of(frame, zone)]
    circles = tuple((*reflect((x, y), axis), radius) for x, y, radius in zone.circles)
    target = replace(unlocked(target), circles=circles, is_box=zone.is_box)
    return with_triangles(frame, target, corners)


def _sync_twin(frame: Frame, name: str, axis: float, side: int) -> Frame:
    """Makes a zone's twin match it. Of a symmetric zone, `side` (-1, 1, or 0 for both) is kept."""
    zone = next(zone for zone in frame.zones if zone.name == name)
    twin = frame.zone(zone.twin) or zone
    if twin is not zone:
        twin = replace(twin, kind=zone.kind, properties=zone.properties)
        if _are_opposite(frame, zone, twin, axis):
            return frame.with_zone(twin)
        return _reflected_into(frame, zone, twin, axis)
    if _are_opposite(frame, zone, zone, axis):
        return frame
    area = zone_area(frame, zone)
    if side:
        area = area.intersection(shapely.box(axis, -_FAR, axis + side * _FAR, _FAR))
    area = shapely.MultiPolygon(polygons_of(area))
    kept = [at for vertex in zone.vertex_ids() if ((at := frame.vertices[vertex])[0] - axis) * side >= 0]
    centred = (
        (axis if abs(x - axis) <= radius * _NEARLY_CENTRED else x, y, radius) for x, y, radius in zone.circles
    )
    circles = [circle for circle in centred if (circle[0] - axis) * side >= 0]
    circles += [(*reflect((x, y), axis), radius) for x, y, radius in circles]
    # Simplifying drops the corners that the cut at the axis made; the zone's own come back as `kept`.
    symmetric = area.union(_reflected(area, axis)).simplify(ON_EDGE / 10)
    zone = replace(zone, circles=tuple(dict.fromkeys(circles)))
    return with_area(frame, zone, symmetric, sorted({*kept, *(reflect(at, axis) for at in kept)}))


def _follow_zones(before: Frame, after: Frame, axis: float) -> Frame:
    def state(frame: Frame, zone: Zone | None) -> object:
        return zone and (corners_of(frame, zone), zone.circles, zone.kind, zone.properties)

    names = {zone.name for zone in after.zones}
    changed = [z.name for z in after.zones if state(after, z) != state(before, before.zone(z.name))]
    frame, done = after, set[str | None]()
    for name in changed:
        zone, old = frame.zone(name), before.zone(name)
        if (
            zone is None
            or name in done
            or (zone.twin is None and (zone.is_empty() or (old and not old.is_empty())))
        ):
            continue
        others = [z for z in frame.zones if z.name in changed or z.twin in (None, name)]
        likeliest = (zone.twin, name)
        others.sort(key=lambda other: [other.name != each for each in likeliest])
        match = next((z for z in others if z.name not in done and _are_opposite(frame, zone, z, axis)), None)
        side = 0
        if match is not None:
            frame = _paired(frame, name, match.name)
        elif zone.twin in names:
            moved = [at[0] - axis for at, _ in _features(before, old) ^ _features(frame, zone)]
            if not moved and old is not None:
                difference = zone_area(before, old).symmetric_difference(zone_area(frame, zone))
                moved = [part.centroid.x - axis for part in polygons_of(difference)]
            side = 1 if sum((x > 0) - (x < 0) for x in moved) > 0 else -1
        elif _touches_axis(frame, zone, axis):
            frame, shape = _paired(frame, name, name), zone_shape(frame, zone)
            side = -1 if _iou(shape, _reflected(shape, axis)) >= NEARLY_MIRRORED else 0
        else:
            copy = replace(
                zone, name=twin_name(name, {z.name for z in frame.zones}), triangles=(), colour=None
            )
            frame = _paired(frame.with_zone(copy), name, copy.name)
        frame = _sync_twin(frame, name, axis, side)
        done |= {name, next(z.twin for z in frame.zones if z.name == name)}
    twins = {zone.name: zone.twin for zone in frame.zones}
    widowed = [zone for zone in frame.zones if zone.twin is not None and twins.get(zone.twin) != zone.name]
    for zone in widowed:
        frame = frame.with_zone(replace(zone, twin=None))
    gone = {unlocked(zone).name for zone in widowed if before.zone(zone.twin) and not after.zone(zone.twin)}
    return tidy(frame, replace(frame, zones=tuple(zone for zone in frame.zones if zone.name not in gone)))


def _touches_axis(frame: Frame, zone: Zone, axis: float) -> bool:
    left, _, right, _ = zone_shape(frame, zone).bounds
    return left <= axis <= right


def _reflected_point(point: Point, name: str, axis: float, twin: str | None) -> Point:
    position, angle = reflect(point.position, axis), normal_angle(180 - point.angle)
    return replace(point, name=name, position=position, angle=angle, twin=twin)


def _sync_point_twin(frame: Frame, point: Point, axis: float) -> Frame:
    if point.twin in (None, point.name):
        # A point that is its own mirror image aims along the axis. An anchor's angle is no aim.
        along = 90.0 if normal_angle(point.angle) % 360 <= 180 else normal_angle(-90)
        angle = point.angle if point.kind == "anchor" else along
        return frame.with_point(
            replace(point, position=(axis, point.position[1]), angle=angle, twin=point.name)
        )
    assert point.twin is not None
    return frame.with_point(point).with_point(_reflected_point(point, point.twin, axis, point.name))


def _follow_points(before: Frame, after: Frame, axis: float) -> Frame:
    frame, done = after, set[str | None]()
    for point in after.points:
        old = before.point(point.name)
        if point.name in done or (old and not point.twin):
            continue
        if point == old:
            if not after.point(point.twin):
                frame = replace(frame, points=tuple(other for other in frame.points if other is not point))
            continue
        if point.twin is None and point.position[0] != axis:
            there = [
                p for p in frame.points if p.twin is None and p.position == reflect(point.position, axis)
            ]
            name = there[0].name if there else twin_name(point.name, {other.name for other in frame.points})
            point = replace(point, twin=name)
        frame = _sync_point_twin(frame, point, axis)
        done.add(point.twin)
    return frame


def _follow_landmarks(before: Frame, after: Frame, axis: float) -> Frame:
    for vertex in sorted(after.loose_ids() - before.vertices.keys()):
        after = add_landmark(after, reflect(after.vertices[vertex], axis))
    return after
