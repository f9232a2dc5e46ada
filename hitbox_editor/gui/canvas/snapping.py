"""Snapping a position to the pixel grid, to landmarks and to the mirror's axis."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from hitbox_editor.edits.selection import visible_ids
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.model import Frame, Vec

SNAP_RADIUS = 6.0
"""Screen pixels within which a landmark or the mirror's axis attracts."""


@dataclass(frozen=True)
class Snap:
    grid: str
    landmarks: bool

    def inverted(self) -> "Snap":
        return Snap("corners", True) if self.grid == "off" else Snap("off", False)

    def position(self, frame: Frame, at: Vec, zoom: float, ignore: Collection[int] = ()) -> Vec:
        if self.landmarks:
            others = (frame.vertices[vertex] for vertex in visible_ids(frame) if vertex not in ignore)
            nearest = min(others, key=lambda other: math.dist(other, at), default=None)
            if nearest is not None and math.dist(nearest, at) <= SNAP_RADIUS / zoom:
                return nearest
        x, y = self.on_grid(frame, at)
        axis = frame.mirror_x
        if self.landmarks and axis is not None and abs(at[0] - axis) <= SNAP_RADIUS / 2 / zoom:
            x = axis
        return (x, y)

    def on_grid(self, frame: Frame, at: Vec) -> Vec:
        """Returns the position snapped to the image's pixel grid, wherever the origin is."""
        u, v = frame.to_image(*at)
        if self.grid == "corners":
            u, v = math.floor(u + 0.5), math.floor(v + 0.5)
        elif self.grid == "centres":
            u, v = math.floor(u) + 0.5, math.floor(v) + 0.5
        return rounded(frame.to_hull(u, v))

    def length(self, pixels: float) -> float:
        return pixels if self.grid == "off" else round(pixels)


def along_an_axis(start: Vec, at: Vec) -> Vec:
    """Returns `at` projected onto the horizontal or the vertical through `start`, whichever is nearer."""
    return (at[0], start[1]) if abs(at[0] - start[0]) >= abs(at[1] - start[1]) else (start[0], at[1])
