"""Getting a frame ready for a scale that differs between x and y."""

import math
from dataclasses import replace

from hitbox_editor.geometry.mesh import with_area, zone_shape
from hitbox_editor.model import Frame, Vec


def circles_to_polygons(frame: Frame) -> Frame:
    """The frame with each circle merged into its zone's triangles, within `CIRCLE_ERROR`."""
    for zone in frame.zones:
        if zone.circles:
            frame = with_area(frame, replace(zone, circles=()), zone_shape(frame, zone), share=False)
    return frame


def scaled_angle(degrees: float, scale: Vec) -> float:
    """Where a direction points once x and y are multiplied by two positive factors."""
    if scale[0] == scale[1] or degrees % 90 == 0:
        return degrees
    turn = math.radians(degrees)
    return math.degrees(math.atan2(math.sin(turn) * scale[1], math.cos(turn) * scale[0]))
