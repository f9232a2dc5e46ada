"""Zooming and panning any view with the wheel, the touchpad, the middle button, Space and keys."""

from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from hitbox_editor.gui.canvas.view import stepped
from hitbox_editor.gui.options import remembered

_NOTCH = 120
"""What Qt reports for one click of a wheel."""


class Navigable(Protocol):
    @property
    def zoom(self) -> float: ...
    def fit(self) -> None: ...
    def zoom_to(self, zoom: float, anchor: QPointF | None = None) -> None: ...
    def pan_by(self, by: QPointF) -> None: ...


def step_zoom(view: Navigable, direction: int, anchor: QPointF | None = None) -> None:
    view.zoom_to(stepped(view.zoom, direction), anchor)


def handle_zoom_key(view: Navigable, event: QEvent) -> bool:
    """Applies the View menu's zoom keys to a view other than the main one. Returns whether it was one."""
    if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
        return False
    key, held, keys = event.key(), event.modifiers(), Qt.Key
    fits = key == keys.Key_F and not held
    resets = key == keys.Key_0 and held & Qt.KeyboardModifier.ControlModifier
    if not (fits or resets or key in (keys.Key_Plus, keys.Key_Equal, keys.Key_Minus)):
        return False
    event.accept()
    if event.type() == QEvent.Type.KeyPress:
        view.fit() if fits else view.zoom_to(1) if resets else step_zoom(
            view, -1 if key == keys.Key_Minus else 1
        )
    return True


class Navigation:
    def __init__(self, view: Navigable, *, wheel_pans: bool = False) -> None:
        """With `wheel_pans`, as in a list, the wheel zooms only with Ctrl."""
        self._view, self._wheel_pans = view, wheel_pans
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
                self._view.zoom_to(self._view.zoom * (1 + event.value()), event.position())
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
            self._view.pan_by(event.position() - self._grip[0])
            self._grip = (event.position(), self._grip[1])
        elif event.button() == self._grip[1]:
            self._grip = None
        else:
            return False
        return True

    def _wheel(self, event: QWheelEvent) -> None:
        delta = event.angleDelta()
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase or delta.x() != 0
        touchpad |= event.deviceType() == QInputDevice.DeviceType.TouchPad
        pans = touchpad or self._wheel_pans or remembered("wheel_pans")
        if pans and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            pixels = event.pixelDelta()
            self._view.pan_by(QPointF(delta) / 2 if pixels.isNull() else QPointF(pixels))
            return
        self._wheel_delta += delta.y()
        while abs(self._wheel_delta) >= _NOTCH:
            direction = 1 if self._wheel_delta > 0 else -1
            self._wheel_delta -= direction * _NOTCH
            step_zoom(self._view, direction, event.position())
