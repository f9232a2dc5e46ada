"""Putting zones and points on a frame, from positions in image pixels."""

import shapely

from hitbox_editor.geometry.mesh import to_hull, with_area
from hitbox_editor.model import Point, Zone


def with_outline(frame, name, corners, holes=(), *, share=True, **fields):
    area = to_hull(frame, shapely.Polygon(corners, holes))
    return with_area(frame, Zone(name, **fields), area, share=share)


def with_box(frame, name, left, top, right, bottom, **fields):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return with_outline(frame, name, corners, share=False, is_box=True, **fields)


def with_circle(frame, name, u, v, radius, **fields):
    return frame.with_zone(Zone(name, circles=((*frame.to_hull(u, v), radius),), **fields))


def with_point(frame, name, u, v, angle, **fields):
    return frame.with_point(Point(name, frame.to_hull(u, v), angle, **fields))
