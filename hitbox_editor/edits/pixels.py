"""Edits in terms of pixels: a box's sides, rounding to the pixel grid, flipping and growing."""

import math
from collections.abc import Collection
from dataclasses import replace

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.shapes import reshape
from hitbox_editor.edits.transform import move, transform
from hitbox_editor.edits.twins import with_twins
from hitbox_editor.edits.vertices import detach, move_vertices, unlocked
from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.mesh import is_upright_box, to_hull, to_image, with_area, zone_area
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.tolerances import EDIT_DECIMALS, SAME_AREA
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

SIDES = ("left", "bottom", "right", "top")
_MITRE_LIMIT = 2.5
"""A corner that growing would move by more than this many times the distance is bevelled."""


def selected_box(frame: Frame, selection: Selection) -> Zone | None:
    """Returns the axis-aligned box that the selection is, or is some corners of, if there is just one."""
    ids = selection.spelled_out(frame).vertices
    if not ids or selection.points or selection.circles or selection.zones[1:]:
        return None
    zones = (zone for zone in frame.zones if not selection.zones or zone.name in selection.zones)
    boxes = [z for z in zones if len(z.triangles) == 2 and ids <= z.vertex_ids() and is_upright_box(frame, z)]
    return boxes[0] if len(boxes) == 1 else None


def box_measures(frame: Frame, box: Zone) -> dict[str, float]:
    """Returns the position of each of a box's `SIDES`, and its width and height."""
    xs, ys = zip(*(frame.vertices[vertex] for vertex in box.vertex_ids()), strict=True)
    sides = dict(zip(SIDES, (min(xs), min(ys), max(xs), max(ys)), strict=True))
    return sides | {"width": max(xs) - min(xs), "height": max(ys) - min(ys)}


def set_box_measure(frame: Frame, box: Zone, measure: str, value: float) -> Frame:
    """Sets one of `box_measures`. A width moves the right side (both, if mirrored), and a height the top."""
    measures = box_measures(frame, box)
    by, side = value - measures[measure], {"width": "right", "height": "top"}.get(measure, measure)
    axis, outward = SIDES.index(side) % 2, 1 if side in SIDES[2:] else -1
    moves_both = axis == 0 and frame.mirror_x is not None and box.twin == box.name
    by /= 2 if moves_both and measure == "width" else 1
    if measures[("width", "height")[axis]] + by * outward * (1 + moves_both) <= 0:
        raise HitboxError(f"That would leave “{box.name}” no {('width', 'height')[axis]}.")
    corners = frozenset(v for v in box.vertex_ids() if frame.vertices[v][axis] == measures[side])
    return move(frame, Selection(corners), *((0, by) if axis else (by, 0)))


def round_to_pixels(frame: Frame, selection: Selection) -> Frame:
    """Moves what is selected to the nearest corners of the image's pixels, and rounds radii to integers."""
    parts = with_twins(frame, selection.spelled_out(frame))
    middle = frame.to_image(parts.centre(frame)[0] if frame.mirror_x is None else frame.mirror_x, 0)[0]

    def nearest(at: Vec) -> Vec:
        u, v = rounded(frame.to_image(*at))
        # Ties go outward, so that a symmetric shape stays symmetric.
        x, y = frame.to_hull(math.ceil(u - 0.5) if u < middle else math.floor(u + 0.5), math.floor(v + 0.5))
        return rounded((at[0] if at[0] == frame.mirror_x else x, y))

    try:
        frame = move_vertices(frame, {vertex: nearest(frame.vertices[vertex]) for vertex in parts.vertices})
    except HitboxError:
        touched = [zone for zone in frame.zones if zone.vertex_ids() & parts.vertices]
        if not all(zone.vertex_ids() <= parts.vertices for zone in touched):
            raise
        loose = frame.loose_ids() & parts.vertices
        frame = move_vertices(frame, {vertex: nearest(frame.vertices[vertex]) for vertex in loose})
        for zone in touched:
            frame = _snap_rounded(frame, zone)
    for zone in frame.zones:
        circles = tuple(
            (*nearest((x, y)), float(max(1, round(r)))) if (zone.name, i) in parts.circles else (x, y, r)
            for i, (x, y, r) in enumerate(zone.circles)
        )
        if circles != zone.circles:
            frame = frame.with_zone(replace(unlocked(zone), circles=circles))
    points = (replace(p, position=nearest(p.position)) if p.name in parts.points else p for p in frame.points)
    return replace(frame, points=tuple(points))


def _snap_rounded(frame: Frame, zone: Zone) -> Frame:
    """Rounds a zone whose outline would otherwise cross itself. Its parts thinner than a pixel may go."""
    area = shapely.set_precision(to_image(frame, zone_area(frame, unlocked(zone))), 1)
    if area.is_empty:
        raise HitboxError(f"Nothing would be left of “{zone.name}”.")
    return with_area(frame, zone, to_hull(frame, shapely.set_precision(area, 0)))


def flip(frame: Frame, selection: Selection, pivot: Vec, *, vertically: bool) -> Frame:
    """Reflects the selection about a pivot. Selected zones first let go of vertices that others share."""
    ids = selection.spelled_out(frame).vertices
    if selection.zones and any(ids & z.vertex_ids() for z in frame.zones if z.name not in selection.zones):
        frame = detach(frame, ids, selection.zones)
    return transform(frame, selection, pivot, scale=(1, -1) if vertically else (-1, 1))


def grow(frame: Frame, names: Collection[str], pixels: float) -> Frame:
    """Offsets the zones' outlines and radii outward, or inward if negative. Corners stay sharp."""
    for zone in (zone for zone in frame.zones if pixels and zone.name in names and not zone.is_empty()):
        area = zone_area(frame, zone).buffer(pixels, join_style="mitre", mitre_limit=_MITRE_LIMIT)
        grown = ((x, y, round(radius + pixels, EDIT_DECIMALS)) for x, y, radius in zone.circles)
        circles = tuple(circle for circle in grown if circle[2] > 0)
        if area.area <= SAME_AREA and not circles:
            raise HitboxError(f"Nothing would be left of “{zone.name}”.")
        frame = reshape(frame, replace(zone, circles=circles), area)
    return frame
