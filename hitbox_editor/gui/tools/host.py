"""The canvas with its current tool, to which it hands the mouse and the keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from hitbox_editor.edits.items import new_items, with_new_kind
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.transform import move
from hitbox_editor.gui.canvas.canvas import Canvas
from hitbox_editor.gui.canvas.navigation import Navigation
from hitbox_editor.gui.canvas.snapping import Snap
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.options import Options
from hitbox_editor.gui.tools.base import Pointer, Tool
from hitbox_editor.gui.tools.table import TOOLS, options_typed
from hitbox_editor.gui.widgets.fields import line_of
from hitbox_editor.model import Vec

_NUDGES: dict[int, Vec] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_LONG_NUDGE = 10


class ToolCanvas(Canvas):
    pressed = Signal()
    points_changed = Signal()
    """The shape under way has gained or lost a corner."""

    def __init__(self, workspace: Workspace, options: Options) -> None:
        super().__init__(workspace, options)
        self.pointer: Pointer | None = None
        self._navigation = Navigation(self)
        self._frame_key: object = None
        self._pressed: Pointer | None = None
        self._dragging = False
        self._made: list[Selection] = []
        """What has been made since the last press."""
        self.tool: Tool = TOOLS[options["tool"]](self)
        workspace.interrupted.connect(self.abort)
        options.on("tool", self._change_tool)
        self.view_changed.connect(self.name_field.place)
        self.name_field.run_as_shortcut = self._choose_typed

    @contextmanager
    def making(self, *, keep_kinds: bool = False) -> Iterator[None]:
        """Asks for the names of the zones and points that the edit within makes on the current frame.

        New zones take the kind last used, unless `keep_kinds`. It is all one undo step.
        """
        session = self.session
        last, kind, done = session.history.last, session.kind, session.history.done
        yield
        step = session.history.last
        if step is None or step is last or session.history.done < done or session.has_draft:
            return
        before = step.before.document.frames[step.before.frame]
        if (made := new_items(before, session.frame)) and not self.name_field.is_open:
            if not keep_kinds:
                session.amend(lambda frame: with_new_kind(before, frame, kind))
            self._made = made
            self.name_field.ask(made, new=True)

    def apply_proposal(self) -> None:
        with self.making(keep_kinds=True):
            self.session.interrupt()

    def _choose_typed(self, text: str) -> bool:
        chosen = options_typed(text)
        for key, value in chosen.items():
            self.options[key] = value
        return bool(chosen)

    def abort(self) -> None:
        """Cancels the gesture under way: for Esc, a change of tool, and any edit from elsewhere."""
        self._pressed = self.marker = None
        # Clicked corners are only positions, so they survive a save or another edit of the same frame.
        if not self.tool.has_points():
            self.tool.reset()
        self.name_field.dismiss()
        self.session.cancel()
        self.update()

    def take_back(self) -> None:
        self.tool.take_back()
        self.points_changed.emit()
        self.update()

    def _refresh(self) -> None:
        if (key := (id(self.session), self.session.index)) != self._frame_key:
            self._frame_key = key
            self.tool.reset()
        super()._refresh()

    def _change_tool(self) -> None:
        self.session.interrupt()
        self.abort()
        self.tool = TOOLS[self.options["tool"]](self)
        self._show_cursor()

    def _show_cursor(self) -> None:
        self.setCursor(self._navigation.cursor or self.tool.cursor)

    def _pointer(self, event: QMouseEvent) -> Pointer:
        held, keys = event.modifiers(), Qt.KeyboardModifier
        snap = Snap(self.options["snap"], self.options["snap_landmarks"])
        ctrl = bool(held & keys.ControlModifier)
        at = self.mapping.to_hull(event.position())
        self.pointer = Pointer(
            event.position(), at, snap.inverted() if ctrl else snap, bool(held & keys.ShiftModifier), ctrl
        )
        return self.pointer

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride
        if overrides and isinstance(event, QKeyEvent) and self._tool_key(event):
            event.accept()
            return True
        if hasattr(self, "tool") and self._navigation.handle(event):
            self._show_cursor()
            return True
        return super().event(event)

    def _tool_key(self, event: QKeyEvent) -> bool:
        """Returns whether the key is Backspace, Delete or Undo while a shape's points are being clicked."""
        takes_back = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        return (takes_back or event.matches(QKeySequence.StandardKey.Undo)) and self.tool.has_points()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self.session
        if self._tool_key(event):
            self.take_back()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if session.proposal:
                self.apply_proposal()
            else:
                with self.making(keep_kinds=self.tool.keeps_kinds):
                    self.tool.finish()
        elif event.key() == Qt.Key.Key_Escape:
            if self._pressed or self.tool.has_points() or session.has_draft:
                self.tool.reset()
                session.cancel()
                session.interrupt()
            elif self.options["tool"] != "select":
                self.options["tool"] = "select"
            elif session.selection:
                session.select(Selection())
            else:
                session.go_to(session.index)
        elif event.key() in _NUDGES:
            dx, dy = _NUDGES[event.key()]
            step = _LONG_NUDGE if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            if session.selection:
                session.edit_parts("Nudge", session.selection, partial(move, dx=dx * step, dy=dy * step))
            else:
                self.pan_by(QPointF(-dx, dy) * 40)
        else:
            super().keyPressEvent(event)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._made = []
            self.pressed.emit()
            if self.session.has_draft and not self.tool.refines_fit:
                self.session.interrupt()
            self._pressed, self._dragging = self._pointer(event), False
            self.tool.press(self._pressed)
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            with self.making(keep_kinds=self.tool.keeps_kinds):
                handled = self.tool.double_click(self._pointer(event))
            if not handled:
                self.mousePressEvent(event)
            elif self._made:
                # The first click closed the shape, and the second has taken the focus from its field.
                self.name_field.ask(self._made, new=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        if self._pressed is None:
            # Space and the arrows are for what the mouse is over, unless a field is being filled in.
            if self.isActiveWindow() and line_of(QApplication.focusWidget()) is None:
                self.setFocus()
            self.tool.hover(pointer)
            self._show_cursor()
        elif self._dragging or (pointer.screen - self._pressed.screen).manhattanLength() >= _drag_distance():
            self._dragging = True
            self.tool.drag(self._pressed, pointer)
        self.pointer_moved.emit(pointer.at)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._pressed is not None:
            start, self._pressed, pointer = self._pressed, None, self._pointer(event)
            with self.making(keep_kinds=self.tool.keeps_kinds):
                self.tool.drop(start, pointer) if self._dragging else self.tool.click(start)
            self.tool.hover(pointer)
            self.points_changed.emit()
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointer_moved.emit(None)
        self.update()

    def paint_foreground(self, painter: QPainter, mapping: Mapping) -> None:
        self.tool.paint(painter, mapping, self._pressed if self._dragging else None, self.pointer)


def _drag_distance() -> int:
    """Returns half the system's drag threshold, as one pixel of art can be small on screen."""
    return max(3, QApplication.startDragDistance() // 2 - 1)
