"""Zoom and pan, and the mapping between the screen and the hull."""

import math
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, QSize

from hitbox_editor.art.framing import Bounds, cell_bounds
from hitbox_editor.model import Frame, Vec

_ZOOMS_OUT = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3)
ZOOM_STEPS = (*_ZOOMS_OUT, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 128)
_LARGEST_FIT = 24
_INTEGER_ZOOM_FROM = 3
"""Integer zooms keep pixels even, but below this they would waste too much of the window."""


def stepped(zoom: float, direction: int) -> float:
    """Returns the next zoom step in (1) or out (-1)."""
    if direction > 0:
        return next((step for step in ZOOM_STEPS if step > zoom * 1.01), ZOOM_STEPS[-1])
    return next((step for step in reversed(ZOOM_STEPS) if step < zoom * 0.99), ZOOM_STEPS[0])


def with_room(bounds: Bounds, frame: Frame, fraction: float) -> Bounds:
    """Returns the bounds grown by a fraction of their larger side, as far as the frame has padding."""
    room, cell = fraction * max(bounds.width, bounds.height), cell_bounds(frame)
    low = (min(bounds[i], max(bounds[i] - room, cell[i])) for i in (0, 1))
    high = (max(bounds[i], min(bounds[i] + room, cell[i])) for i in (2, 3))
    return Bounds(*low, *high)


@dataclass
class View:
    zoom: float = 1.0
    """Screen pixels per pixel of art."""
    pan: Vec = (0.0, 0.0)
    """From the middle of the widget to the middle of the frame or of a stage's world, in screen pixels."""
    fitting: bool = True
    """The user has not zoomed or panned, so the view keeps fitting the frame."""

    def fit(self, frame: Frame, bounds: Bounds, size: QSize, margin: tuple[int, int]) -> None:
        """Centres `bounds` in a widget of this size, leaving `margin` screen pixels free across and down."""
        room = (max(1, size.width() - margin[0]), max(1, size.height() - margin[1]))
        zoom = min(room[0] / bounds.width, room[1] / bounds.height, _LARGEST_FIT)
        self.zoom = math.floor(zoom) if zoom >= _INTEGER_ZOOM_FROM else zoom
        u, v = frame.to_image((bounds.left + bounds.right) / 2, (bounds.bottom + bounds.top) / 2)
        self.pan = ((frame.size[0] / 2 - u) * self.zoom, (frame.size[1] / 2 - v) * self.zoom)
        self.fitting = True

    def zoom_to(self, zoom: float, anchor: QPointF) -> None:
        """Zooms about `anchor`, which is measured from the middle of the widget."""
        zoom = min(max(zoom, ZOOM_STEPS[0]), ZOOM_STEPS[-1])
        ratio, x, y = zoom / self.zoom, anchor.x(), anchor.y()
        self.pan = (x + (self.pan[0] - x) * ratio, y + (self.pan[1] - y) * ratio)
        self.zoom, self.fitting = zoom, False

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
