"""Zooming and panning with the wheel, the touchpad, the middle button and Space."""

from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from hitbox_editor.gui.canvas.view import View
from hitbox_editor.gui.options import Options

_NOTCH = 120
"""What Qt reports for one click of a wheel."""


class Navigable(Protocol):
    options: Options

    @property
    def view(self) -> View: ...
    def zoom_to(self, zoom: float, anchor: QPointF) -> None: ...
    def pan_by(self, by: QPointF) -> None: ...


class Navigation:
    def __init__(self, canvas: Navigable) -> None:
        self._canvas = canvas
        self._space = False
        self._grip: tuple[QPointF, Qt.MouseButton] | None = None
        self._wheel_delta = 0

    @property
    def cursor(self) -> Qt.CursorShape | None:
        if self._grip is not None:
            return Qt.CursorShape.ClosedHandCursor
        return Qt.CursorShape.OpenHandCursor if self._space else None

    def handle(self, event: QEvent) -> bool:
        """Handles an event that zooms or pans, and returns whether it was one."""
        if isinstance(event, QWheelEvent):
            self._wheel(event)
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._canvas.zoom_to(self._canvas.view.zoom * (1 + event.value()), event.position())
        elif isinstance(event, QMouseEvent):
            return self._mouse(event)
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space:
            if not event.isAutoRepeat() and event.type() != QEvent.Type.ShortcutOverride:
                self._space = event.type() == QEvent.Type.KeyPress
        else:
            if event.type() == QEvent.Type.FocusOut:
                self._space, self._grip = False, None
            return False
        return True

    def _mouse(self, event: QMouseEvent) -> bool:
        if self._grip is None:
            grabs = event.button() == Qt.MouseButton.MiddleButton
            grabs |= self._space and event.button() == Qt.MouseButton.LeftButton
            if not grabs or event.type() == QEvent.Type.MouseButtonRelease:
                return False
            self._grip = (event.position(), event.button())
        elif event.type() == QEvent.Type.MouseMove:
            self._canvas.pan_by(event.position() - self._grip[0])
            self._grip = (event.position(), self._grip[1])
        elif event.button() == self._grip[1]:
            self._grip = None
        else:
            return False
        return True

    def _wheel(self, event: QWheelEvent) -> None:
        canvas, delta = self._canvas, event.angleDelta()
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase or delta.x() != 0
        touchpad |= event.deviceType() == QInputDevice.DeviceType.TouchPad or canvas.options["wheel_pans"]
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            canvas.pan_by(QPointF(delta) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta()))
            return
        self._wheel_delta += delta.y()
        while abs(self._wheel_delta) >= _NOTCH:
            direction = 1 if self._wheel_delta > 0 else -1
            self._wheel_delta -= direction * _NOTCH
            canvas.zoom_to(canvas.view.stepped(direction), event.position())
