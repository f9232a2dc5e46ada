"""Helpers for non-uniform scaling."""

import math
from dataclasses import replace

from hitbox_editor.geometry.mesh import with_area, zone_shape
from hitbox_editor.model import Frame, Vec


def circles_to_polygons(frame: Frame) -> Frame:
    """Returns the frame with each circle merged into its zone's triangles, within `CIRCLE_ERROR`."""
    for zone in frame.zones:
        if zone.circles:
            frame = with_area(frame, replace(zone, circles=()), zone_shape(frame, zone), share=False)
    return frame


def scaled_angle(degrees: float, scale: Vec) -> float:
    """Returns the angle of a direction after x and y are scaled by two positive factors."""
    if scale[0] == scale[1] or degrees % 90 == 0:
        return degrees
    radians = math.radians(degrees)
    return math.degrees(math.atan2(math.sin(radians) * scale[1], math.cos(radians) * scale[0]))
