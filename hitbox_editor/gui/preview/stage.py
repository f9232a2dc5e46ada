"""The surfaces that the preview and the lab draw on."""

import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from hitbox_editor.gui.canvas.navigation import Navigation, handle_zoom_key
from hitbox_editor.gui.canvas.view import View
from hitbox_editor.gui.preview.drawing import draw_dot, draw_line, pen
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.fields import line_of
from hitbox_editor.model import Vec
from hitbox_editor.runtime.errors import HitboxError

_MARGIN_PX = 8
_KNOB_PX = 10
"""How near to the rotation handle a press grabs it."""
_WHEEL_DEGREES = 5
_KEY_STEPS: dict[int, tuple[int, int, int]] = {
    Qt.Key.Key_Left: (-1, 0, 0),
    Qt.Key.Key_Right: (1, 0, 0),
    Qt.Key.Key_Up: (0, 1, 0),
    Qt.Key.Key_Down: (0, -1, 0),
    Qt.Key.Key_Q: (0, 0, 1),
    Qt.Key.Key_E: (0, 0, -1),
    Qt.Key.Key_PageUp: (0, 0, 1),
    Qt.Key.Key_PageDown: (0, 0, -1),
}
"""Pixels along x and y, and degrees."""


class Stage(QWidget):
    """A viewport whose `draw` callback paints the world, y up. A `HitboxError` from it is shown as text."""

    CURSOR = Qt.CursorShape.ArrowCursor

    def __init__(self, name: str, draw: Callable[[QPainter], None], caption_lines: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 100)
        self._draw, self._caption_lines = draw, caption_lines
        self.view = QTransform()
        """From the world to the widget, as last painted."""
        self.caption = ""
        self.camera = View()
        self._linked: list[Stage] = [self]
        self._backdrop = ""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(self.CURSOR)
        self._navigation = Navigation(self)

    @property
    def zoom(self) -> float:
        return self.camera.zoom

    def fit(self) -> None:
        self.camera.fitting = True
        self._show_camera()

    def zoom_to(self, zoom: float, anchor: QPointF | None = None) -> None:
        self.camera.zoom_to(zoom, QPointF() if anchor is None else anchor - self.picture_area().center())
        self._show_camera()

    def pan_by(self, by: QPointF) -> None:
        self.camera.shift(by)
        self._show_camera()

    def _show_camera(self) -> None:
        for stage in self._linked:
            stage.update()

    def set_backdrop(self, colour: str) -> None:
        """Sets the colour behind the picture. An empty one is the theme's."""
        self._backdrop = colour if QColor.isValidColorName(colour) else ""
        self.update()

    def event(self, event: QEvent) -> bool:
        if hasattr(self, "_navigation") and self._navigation.handle(event):
            self.setCursor(self._navigation.cursor or self.CURSOR)
            return True
        return handle_zoom_key(self, event) or super().event(event)

    def enterEvent(self, event: QEnterEvent) -> None:
        # As on the canvas, keys are for what the mouse is over, unless a field is being filled in.
        if self.isActiveWindow() and line_of(QApplication.focusWidget()) is None:
            self.setFocus()

    def picture_area(self) -> QRectF:
        below = self._caption_lines * self.fontMetrics().lineSpacing()
        return QRectF(self.rect()).adjusted(_MARGIN_PX, _MARGIN_PX, -_MARGIN_PX, -_MARGIN_PX - below)

    def look_at(self, painter: QPainter, world: QRectF) -> None:
        """Sets the painter to world coordinates. Fits `world` in, unless the user has zoomed or panned."""
        area, camera = self.picture_area(), self.camera
        if camera.fitting:
            camera.zoom = min(area.width() / world.width(), area.height() / world.height())
            camera.pan = (-world.center().x() * camera.zoom, world.center().y() * camera.zoom)
        shift = area.center() + QPointF(*camera.pan)
        self.view = QTransform(camera.zoom, 0, 0, -camera.zoom, shift.x(), shift.y())
        painter.setTransform(self.view)

    def to_world(self, position: QPointF) -> QPointF:
        return self.view.inverted()[0].map(position)

    def draw_caption(self, painter: QPainter, text: str, colour: str | None = None) -> None:
        """Writes the caption under the picture. It is also what a screen reader hears."""
        self.describe(text)
        metrics = self.fontMetrics()
        box = QRectF(self.rect())
        box.setTop(box.bottom() - self._caption_lines * metrics.lineSpacing() - 6)
        painter.resetTransform()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(theme.current().canvas, 215))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(colour or theme.current().text))
        box.adjust(6, 2, -6, -2)
        lines = text.split("\n")
        if len(lines) > 1 or metrics.horizontalAdvance(text) > box.width() * (self._caption_lines - 0.3):
            room = box.width() * (1 if len(lines) > 1 else self._caption_lines - 0.3)
            lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, int(room)) for line in lines]
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, "\n".join(lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            border = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.border))
            painter.setBrush(QColor(self._backdrop or colours.canvas))
            painter.drawRoundedRect(border, 5, 5)
            painter.setClipRect(self.rect().adjusted(1, 1, -1, -1))
            try:
                self._draw(painter)
            except HitboxError as error:
                self.describe(str(error))
                painter.resetTransform()
                painter.setPen(QColor(colours.faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.picture_area(), flags, str(error))

    def describe(self, text: str) -> None:
        """Sets the description that a screen reader gives of the picture."""
        if text != self.caption:
            self.caption = text
            self.setAccessibleDescription(text)


def link_cameras(stages: Iterable[Stage]) -> None:
    """Makes stages that show one scene zoom and pan together."""
    linked = list(stages)
    for stage in linked:
        stage.camera, stage._linked = linked[0].camera, linked


class PoseStage(Stage):
    """A stage on which the user moves and rotates one body, which stays in view."""

    moved = Signal()
    CURSOR = Qt.CursorShape.OpenHandCursor
    HELP = (
        "Drag to move; Shift+wheel, right-drag or the knob to rotate.\n"
        "Keys: arrows, Q and E; Shift for 10x.\nThe wheel zooms, a middle drag pans, and F fits."
    )

    def __init__(self, name: str, draw: Callable[[QPainter], None], caption_lines: int = 0) -> None:
        super().__init__(name, draw, caption_lines)
        self.position: Vec = (0.0, 0.0)
        self.angle = 0.0
        self.has_default_pose = True
        """The user has not moved the body since `reset_pose`, so the stage's owner positions it."""
        self.knob: Vec | None = None
        self._last_drag: QPointF | None = None
        self._rotating = False

    def reset_pose(self) -> None:
        self.has_default_pose, self.angle = True, 0.0
        self.fit()

    def set_pose(self, x: float, y: float, angle: float) -> None:
        self.position, self.angle, self.has_default_pose = (x, y), angle % 360, False
        self.moved.emit()
        self.update()

    def keep_in_view(self, default: Vec) -> None:
        """Puts the body at `default` or, once the user has moved it, clamps it. Call after `look_at`."""
        self.position = default if self.has_default_pose else self._clamped_to_view(*self.position)

    def draw_knob(self, painter: QPainter, distance: float) -> None:
        """Draws the rotation handle, this far above the body's origin."""
        (x, y), rotation = self.position, math.radians(self.angle + 90)
        tip = distance + _KNOB_PX / self.view.m11()
        stem, self.knob = ((x + r * math.cos(rotation), y + r * math.sin(rotation)) for r in (distance, tip))
        draw_line(painter, stem, self.knob, pen(theme.current().accent))
        draw_dot(painter, self.knob, theme.current().accent, 4.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        gap = self.view.map(QPointF(*self.knob)) - event.position() if self.knob else None
        on_knob = gap is not None and math.hypot(gap.x(), gap.y()) <= _KNOB_PX
        self._rotating = on_knob or event.button() == Qt.MouseButton.RightButton
        self._last_drag = self.to_world(event.position())
        self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last_drag is None:
            return
        centre = QPointF(*self.position)
        before, self._last_drag = self._last_drag, self.to_world(event.position())
        if self._rotating:
            old, new = (math.atan2((p - centre).y(), (p - centre).x()) for p in (before, self._last_drag))
            self._shift(0, 0, math.degrees(new - old))
        else:
            self._shift((self._last_drag - before).x(), (self._last_drag - before).y(), 0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last_drag = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def contextMenuEvent(self, event: QEvent) -> None:
        event.accept()  # The right button rotates the body; the dock's menu must not open over it.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_step(event):
            event.accept()  # The window's own shortcuts on these keys would edit the hull.
            return True
        if isinstance(event, QWheelEvent) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            delta = event.angleDelta()  # With Shift, some systems report the wheel as horizontal.
            self._shift(0, 0, (delta.y() or delta.x()) / 120 * _WHEEL_DEGREES)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_step(event):
            times = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._shift(*(step * times for step in _KEY_STEPS[event.key()]))
        else:
            super().keyPressEvent(event)

    def _shift(self, dx: float, dy: float, rotation: float) -> None:
        self.set_pose(
            *self._clamped_to_view(self.position[0] + dx, self.position[1] + dy), self.angle + rotation
        )

    def _clamped_to_view(self, x: float, y: float) -> Vec:
        if not self.camera.fitting:  # Zooming and panning must not move the body.
            return (x, y)
        seen = self.view.inverted()[0].mapRect(QRectF(self.rect()))
        return min(max(x, seen.left()), seen.right()), min(max(y, seen.top()), seen.bottom())


def _is_step(event: QKeyEvent) -> bool:
    others = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    return event.key() in _KEY_STEPS and not event.modifiers() & others
