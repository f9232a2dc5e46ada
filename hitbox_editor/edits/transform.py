"""Moving, rotating, scaling and deleting whatever is selected, and moving the origin."""

import math
from collections.abc import Callable
from dataclasses import replace

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import reflect, vertex_twins, with_twins
from hitbox_editor.edits.vertices import delete_vertices, move_vertices, parted, unlocked
from hitbox_editor.geometry.mesh import tidy
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.tolerances import EDIT_DECIMALS, FILE_DECIMALS, GRID
from hitbox_editor.model import Frame, Vec
from hitbox_editor.runtime.errors import HitboxError

_Transform = Callable[[Vec], Vec]


def move(frame: Frame, selection: Selection, dx: float, dy: float) -> Frame:
    """Translates the selection. A box of which only a corner or a side is selected stays a box."""
    return _apply(frame, selection, lambda at: (at[0] + dx, at[1] + dy), keep_boxes=True)


def transform(
    frame: Frame,
    selection: Selection,
    pivot: Vec,
    *,
    rotation: float = 0,
    scale: Vec = (1, 1),
    shift: Vec = (0, 0),
) -> Frame:
    """Scales about the pivot (a negative factor flips), rotates about it by degrees, then translates."""
    if scale[0] == 0 or scale[1] == 0:
        raise HitboxError("A scale of zero would leave nothing.")
    if frame.mirror_x is not None and rotation % 180:
        moved, twins = selection.spelled_out(frame).vertices, vertex_twins(frame)
        if any(vertex != twin and {vertex, twin} <= moved for vertex, twin in twins.items()):
            raise HitboxError("Both sides of the mirror cannot rotate the same way. Turn Mirror off first.")
    cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))

    def moved_to(at: Vec) -> Vec:
        x, y = (at[0] - pivot[0]) * scale[0], (at[1] - pivot[1]) * scale[1]
        return (pivot[0] + shift[0] + x * cos - y * sin, pivot[1] + shift[1] + x * sin + y * cos)

    return _apply(frame, selection, moved_to, growth=math.sqrt(abs(scale[0] * scale[1])))


def _apply(
    frame: Frame, selection: Selection, moved_to: _Transform, *, growth: float = 1, keep_boxes: bool = False
) -> Frame:
    if selection.zones and not selection.vertices and frame.mirror_x is None:
        # A box that happens to share a corner with a moving zone would be squeezed out of shape.
        moving = [zone for zone in frame.zones if zone.name in selection.zones]
        for box in (zone for zone in frame.zones if zone.is_box and zone.name not in selection.zones):
            frame = parted(frame, box, moving)
    parts = selection.spelled_out(frame)
    moves = {vertex: moved_to(frame.vertices[vertex]) for vertex in parts.vertices}
    moves = _mirrored(frame, moves)
    if keep_boxes:
        moves = _mirrored(frame, _keeping_boxes(frame, moves))
    result = move_vertices(frame, moves)
    for zone in result.zones:
        circles = list(zone.circles)
        for i, (x, y, radius) in enumerate(circles):
            if (zone.name, i) in parts.circles:
                to = moved_to((x, y))
                if unlocked(zone).twin == zone.name and x == frame.mirror_x:
                    to = (x, to[1])
                circles[i] = (*rounded(to), max(GRID, round(radius * growth, EDIT_DECIMALS)))
        if tuple(circles) != zone.circles:
            result = result.with_zone(replace(zone, circles=tuple(circles)))
    for point in frame.points:
        if point.name in parts.points:
            (x, y), aim = point.position, math.radians(point.angle)
            at, ahead = moved_to((x, y)), moved_to((x + math.cos(aim), y + math.sin(aim)))
            angle = normal_angle(math.degrees(math.atan2(ahead[1] - at[1], ahead[0] - at[0])))
            angle = point.angle if angle == normal_angle(point.angle) else angle
            result = result.with_point(replace(point, position=rounded(at), angle=angle))
    return result


def _mirrored(frame: Frame, moves: dict[int, Vec]) -> dict[int, Vec]:
    """Returns the moves plus those of the mirror twins. Conflicting moves of two twins are averaged."""
    if frame.mirror_x is None:
        return moves
    twins, result = vertex_twins(frame), dict(moves)
    for vertex in sorted(moves.keys() & twins.keys()):
        at = moves[vertex]
        if twins[vertex] in moves:
            other = moves[twins[vertex]]
            at = (frame.mirror_x + (at[0] - other[0]) / 2, (at[1] + other[1]) / 2)
        result[vertex], result[twins[vertex]] = at, reflect(rounded(at), frame.mirror_x)
    return result


def _keeping_boxes(frame: Frame, moves: dict[int, Vec]) -> dict[int, Vec]:
    """Returns the moves plus those of the other corners that keep each box axis-aligned."""
    result = dict(moves)
    boxes = [zone.vertex_ids() for zone in frame.zones if zone.is_box]
    # Boxes that share a corner pass a move on, at worst one box a round.
    for _ in boxes:
        for corners in boxes:
            for axis in (0, 1):
                start = {corner: frame.vertices[corner][axis] for corner in corners}
                sides = {
                    start[c]: result[c][axis] for c in corners if c in result and result[c][axis] != start[c]
                }
                for corner in corners:
                    if start[corner] in sides:
                        x, y = result.get(corner, frame.vertices[corner])
                        result[corner] = (x, sides[start[corner]]) if axis else (sides[start[corner]], y)
    return result


def delete(frame: Frame, selection: Selection) -> Frame:
    zones = []
    for zone in frame.zones:
        circles = tuple(c for i, c in enumerate(zone.circles) if (zone.name, i) not in selection.circles)
        if zone.name in selection.zones:
            unlocked(zone)
        elif circles == zone.circles:
            zones.append(zone)
        elif unlocked(zone).triangles or circles:
            zones.append(replace(zone, circles=circles))
    points = tuple(point for point in frame.points if point.name not in selection.points)
    result = tidy(frame, replace(frame, zones=tuple(zones), points=points))
    return delete_vertices(result, with_twins(frame, selection).vertices)


def set_origin(frame: Frame, origin: Vec) -> Frame:
    """Moves the origin to an image position. The hull stays on the art, so its coordinates change."""
    origin = rounded(origin)
    dx, dy = frame.origin[0] - origin[0], origin[1] - frame.origin[1]

    def shift(x: float, y: float) -> Vec:
        return rounded((x + dx, y + dy), FILE_DECIMALS)

    return replace(
        frame,
        origin=origin,
        vertices={vertex: shift(*at) for vertex, at in frame.vertices.items()},
        zones=tuple(
            replace(z, circles=tuple((*shift(x, y), r) for x, y, r in z.circles)) for z in frame.zones
        ),
        points=tuple(replace(point, position=shift(*point.position)) for point in frame.points),
        mirror_x=None if frame.mirror_x is None else shift(frame.mirror_x, 0)[0],
    )
