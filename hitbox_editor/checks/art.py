"""Checks that compare one frame's hull with its art."""

import math
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.art.frames import frame_image, is_stale
from hitbox_editor.checks.shapes import inside
from hitbox_editor.geometry.gaps import Gap, find_gaps
from hitbox_editor.geometry.mesh import to_image, zone_shape
from hitbox_editor.model import Frame, Zone
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError, brief

Paint = npt.NDArray[np.bool_]
"""By row and column, whether the untrimmed frame shows anything."""

BODY_KINDS = ("solid", "hurt")
"""These cover what is drawn. Other kinds, such as an attack or a range of sight, may lie off the art."""

NEAR_PIXELS, NEAR_FRACTION = 4.0, 0.125
"""A body's zone is near the art within this many pixels, or this fraction of the frame's longer side."""

OTHER_NEAR_FACTOR = 2.0
"""Any other zone is near within this many times the frame's longer side."""

_PAINTED_FRACTION = 0.5
"""A gap with less of its length on the art is a slit that the artist drew."""


def check_art(frame: Frame) -> Iterator[Problem]:
    paint = None
    if frame.gone:
        yield Problem("warning", "art-gone", "the art of this hull is gone", fix="Drop the frame")
    elif frame.image is not None:
        try:
            paint = _paint(frame)
            stale = is_stale(frame)
        except HitboxError as error:
            missing = not frame.image.exists()
            message = f"the image {frame.image} is missing" if missing else str(error)
            yield Problem("warning", "missing-image" if missing else "bad-image", message)
        else:
            if frame.review:
                flagged = ", ".join(brief(name) for name in frame.flagged_names()) or "the hull"
                message = f"{flagged} may not have followed the art correctly"
                yield Problem("warning", "review", message, fix="Accept the hull")
            if stale:
                message = "the hull is stale: the art has changed since it was fitted"
                yield Problem("warning", "stale", message, fix="Accept the art")
    for zone in frame.zones:
        if not zone.is_empty() and _is_far(frame, zone, paint):
            message = f"zone {brief(zone.name)} lies far off the art"
            yield Problem(
                "warning", "off-art", message, zone=zone.name, position=inside(zone_shape(frame, zone))
            )
    for gap in _gaps_in_art(frame, paint):
        *others, last = (brief(name) for name in gap.zones)
        message = f"a shot can pass through a hairline gap between zones {', '.join(others)} and {last}"
        closable = any(zone.name in gap.zones and not zone.locked for zone in frame.zones)
        fix = "Close the gap" if closable else None
        yield Problem("warning", "gap", message, zone=gap.zones[0], position=gap.position, fix=fix)


def _paint(frame: Frame) -> Paint | None:
    """Returns the mask of visible pixels, or None if the frame is blank."""
    paint = np.asarray(frame_image(frame).getchannel("A")) > 0
    return paint if paint.any() else None


def _is_painted(paint: Paint, u: float, v: float) -> bool:
    return 0 <= v < paint.shape[0] and 0 <= u < paint.shape[1] and bool(paint[int(v), int(u)])


def _is_far(frame: Frame, zone: Zone, paint: Paint | None) -> bool:
    side = max(frame.size)
    is_body = zone.kind in BODY_KINDS
    positions = [frame.vertices[vertex] for vertex in zone.vertex_ids()] + [
        (x, y) for x, y, _ in zone.circles
    ]
    in_image = [frame.to_image(*position) for position in positions]
    if paint is None or not is_body:
        if any(0 <= u <= frame.size[0] and 0 <= v <= frame.size[1] for u, v in in_image):
            return False
    elif any(_is_painted(paint, u, v) for u, v in in_image):
        return False
    limit = max(NEAR_PIXELS, side * (NEAR_FRACTION if is_body else OTHER_NEAR_FACTOR))
    shape = to_image(frame, zone_shape(frame, zone))
    if paint is None or not is_body:
        return bool(shape.distance(shapely.box(0, 0, *frame.size)) > limit)
    return not _covers_paint(shape.buffer(limit + 0.5), paint)


def _covers_paint(area: BaseGeometry, paint: Paint) -> bool:
    left, top, right, bottom = (max(0, math.floor(edge)) for edge in area.bounds)
    rows, columns = np.nonzero(paint[top : bottom + 1, left : right + 1])
    shapely.prepare(area)
    return bool(np.any(shapely.contains_xy(area, columns + left + 0.5, rows + top + 0.5)))


def _gaps_in_art(frame: Frame, paint: Paint | None) -> Iterator[Gap]:
    for gap in find_gaps(frame):
        if paint is not None:
            # Just inside its outline, since a gap's edges often lie on the edges of pixels.
            core = to_image(frame, gap.area.buffer(-gap.area.area / gap.area.length / 2))
            samples = shapely.get_coordinates(core.segmentize(max(1.0, core.length / 256))).tolist()
            if sum(_is_painted(paint, u, v) for u, v in samples) < _PAINTED_FRACTION * len(samples):
                continue
        yield gap
