"""Zoom and pan, and the mapping between the screen and the hull."""

import math
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, QSize

from hitbox_editor.model import Frame, Vec

_ZOOMS_OUT = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3)
ZOOM_STEPS = (*_ZOOMS_OUT, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 128)
_FIT_MARGIN = (48, 104)
"""Screen pixels left free around the art, across and down; notices float at the top."""
_LARGEST_FIT = 24
_INTEGER_ZOOM_FROM = 3
"""Integer zooms keep pixels even, but below this they would waste too much of the window."""


@dataclass
class View:
    zoom: float = 1.0
    """Screen pixels per pixel of art."""
    pan: Vec = (0.0, 0.0)
    """From the middle of the widget to the middle of the frame, in screen pixels."""
    fitting: bool = True
    """The user has not zoomed or panned, so the view keeps fitting the frame."""

    def fit(self, frame: Frame, size: QSize) -> None:
        width, height = frame.size
        positions = [
            frame.to_image(*at) for at in (*frame.vertices.values(), *(p.position for p in frame.points))
        ]
        for x, y, radius in (circle for zone in frame.zones for circle in zone.circles):
            positions += [frame.to_image(x - radius, y - radius), frame.to_image(x + radius, y + radius)]
        us, vs = zip((0, 0), frame.size, *positions, strict=True)
        room = (size.width() - _FIT_MARGIN[0], size.height() - _FIT_MARGIN[1])
        zoom = min(room[0] / (max(us) - min(us)), room[1] / (max(vs) - min(vs)), _LARGEST_FIT)
        self.zoom = math.floor(zoom) if zoom >= _INTEGER_ZOOM_FROM else max(zoom, ZOOM_STEPS[0])
        self.pan = (
            (width - max(us) - min(us)) / 2 * self.zoom,
            (height - max(vs) - min(vs)) / 2 * self.zoom + 8,
        )
        self.fitting = True

    def zoom_to(self, zoom: float, anchor: QPointF) -> None:
        """Zooms about `anchor`, which is measured from the middle of the widget."""
        zoom = min(max(zoom, ZOOM_STEPS[0]), ZOOM_STEPS[-1])
        ratio, x, y = zoom / self.zoom, anchor.x(), anchor.y()
        self.pan = (x + (self.pan[0] - x) * ratio, y + (self.pan[1] - y) * ratio)
        self.zoom, self.fitting = zoom, False

    def stepped(self, direction: int) -> float:
        if direction > 0:
            return next((step for step in ZOOM_STEPS if step > self.zoom * 1.01), ZOOM_STEPS[-1])
        return next((step for step in reversed(ZOOM_STEPS) if step < self.zoom * 0.99), ZOOM_STEPS[0])

    def shift(self, by: QPointF) -> None:
        self.pan, self.fitting = (self.pan[0] + by.x(), self.pan[1] + by.y()), False


class Mapping:
    """Converts between one frame's hull coordinates and the screen."""

    def __init__(self, view: View, frame: Frame, size: QSize) -> None:
        self.zoom, self._frame = view.zoom, frame
        width, height = frame.size[0] * view.zoom, frame.size[1] * view.zoom
        left = math.floor((size.width() - width) / 2 + view.pan[0])
        top = math.floor((size.height() - height) / 2 + view.pan[1])
        self.image = QRectF(left, top, width, height)
        self._x, self._y = left + frame.origin[0] * view.zoom, top + frame.origin[1] * view.zoom

    @cached_property
    def vertices(self) -> dict[int, QPointF]:
        return {vertex: self.to_screen(at) for vertex, at in self._frame.vertices.items()}

    def to_screen(self, at: Vec) -> QPointF:
        return QPointF(self._x + at[0] * self.zoom, self._y - at[1] * self.zoom)

    def to_hull(self, point: QPointF) -> Vec:
        return ((point.x() - self._x) / self.zoom, (self._y - point.y()) / self.zoom)
