"""Typing a name on the canvas, where its zone or point is."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QWidget

from hitbox_editor.edits.items import name_of
from hitbox_editor.edits.namesakes import names_to_offer, other_frames
from hitbox_editor.edits.selection import Selection
from hitbox_editor.geometry.mesh import zone_middle
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.documents.settings import rename
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model.names import printable

_CANVAS_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space)
_LISTED_ROWS = 6


class NameField(QLineEdit):
    """Enter accepts the name and moves to the next item; Esc keeps the remaining names.

    For a new item the field opens unasked, so until a name is typed it lets clicks and other keys through.
    """

    def __init__(self, canvas: QWidget, workspace: Workspace, mapping: Callable[[], Mapping]) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace, self._mapping = canvas, workspace, mapping
        self._waiting: list[Selection] = []
        self._is_new = False
        self._known: list[str] = []
        self._matches: list[str] = []
        self.run_as_shortcut: Callable[[str], bool] = lambda _: False
        """Takes a new item's text that was left without Enter, and returns whether it chose a tool."""
        # Not a QCompleter, whose popup would swallow the press that starts the next shape.
        self.list = widgets.named(QListWidget(canvas), "Names in this file")
        self.list.setFocusProxy(self)
        self.list.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setCursor(Qt.CursorShape.ArrowCursor)
        self.list.clicked.connect(lambda index: self._choose(index.row()))
        self.textEdited.connect(self._typed)
        self.setAccessibleName("Name")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.dismiss()

    @property
    def is_open(self) -> bool:
        return bool(self._waiting)

    @property
    def _is_untouched(self) -> bool:
        return self._is_new and not self.isModified() and self.list.isHidden()

    def ask(self, items: Sequence[Selection], *, new: bool = False) -> None:
        """Asks for the names of zones or points, each given as a selection of one.

        With `new`, the last undo step made them, and naming them becomes part of that step.
        """
        session = self._workspace.session
        waiting = [item for item in items if item.within(session.frame)]
        if not waiting:
            self.dismiss()
            return
        self._waiting, self._is_new, item = waiting, new, waiting[0]
        self._known = names_to_offer(session.frame, item, other_frames(session.committed, session.index))
        session.select(item)
        self.setText(name_of(item))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, new)
        self.place()
        self.show()
        self.selectAll()
        self.setFocus()
        offer = f" Down lists {', '.join(self._known[:3])}{'…' if self._known[3:] else '.'}"
        self._workspace.tell(
            f"Type a name and press Enter. Esc keeps this one.{offer if self._known else ''}"
        )

    def place(self) -> None:
        """Puts the field on its item or, if it would hide most of it, just below, and the list beside it."""
        frame, mapping = self._workspace.session.frame, self._mapping()
        if not self._waiting or not (item := self._waiting[0].within(frame)):
            return
        self.resize(self.fontMetrics().averageCharWidth() * 20, self.sizeHint().height() + 4)
        zone = frame.zone(name_of(item)) if item.zones else None
        at = mapping.to_screen(
            zone_middle(frame, zone) if zone and not zone.is_empty() else item.centre(frame)
        )
        ys = [at.y(), *(mapping.to_screen(position).y() for position in item.positions(frame))]
        if max(ys) - min(ys) < 3 * self.height():
            at = QPointF(at.x(), max(ys) + self.height())
        x, y = round(at.x() - self.width() / 2), round(at.y() - self.height() / 2)
        room = self._canvas.size() - self.size()
        self.move(min(max(x, 0), room.width()), min(max(y, 0), room.height()))
        rows = min(self.list.count(), _LISTED_ROWS)
        height = rows * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth()
        top = self.y() + self.height() if self.y() + height <= room.height() else self.y() - height
        self.list.setGeometry(self.x(), top, self.width(), height)

    def dismiss(self) -> None:
        if self._waiting:
            self._workspace.tell("")
        self._waiting = []
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()
        self.list.hide()

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride
        if overrides and isinstance(event, QKeyEvent) and self._is_untouched and not _starts_a_name(event):
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape:
            self.dismiss()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._accept()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up) and not self.list.isHidden():
            self._step(1 if key == Qt.Key.Key_Down else -1)
        elif key == Qt.Key.Key_Down and self._known:
            self._list("")
            self._step(1)
        elif key in _CANVAS_KEYS and self._is_untouched:
            self.dismiss()
            QApplication.sendEvent(self._canvas, event)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self._waiting or event.reason() == Qt.FocusReason.PopupFocusReason:
            return
        if self._is_new and self.isModified() and self.run_as_shortcut(self.text()):
            self.dismiss()
        else:
            self._rename()

    def _typed(self, text: str) -> None:
        may_be_keys = self._is_new and len(text) <= 2
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, may_be_keys)
        self._list(text.strip().casefold())

    def _list(self, part: str) -> None:
        """Lists the known names that contain `part`, led by those that start with it."""
        matches = (name for name in self._known if part in name.casefold())
        self._matches = sorted(matches, key=lambda name: not name.casefold().startswith(part))
        self.list.clear()
        self.list.addItems([printable(name) for name in self._matches])
        self.list.setVisible(bool(self._matches))
        self.place()

    def _step(self, step: int) -> None:
        row = (max(self.list.currentRow(), -1 if step > 0 else 0) + step) % len(self._matches)
        self.list.setCurrentRow(row)
        self.setText(self._matches[row])

    def _choose(self, row: int) -> None:
        self.setText(self._matches[row])
        self._accept()

    def _accept(self) -> None:
        waiting = self._waiting
        if self._rename():
            self.ask(waiting[1:], new=self._is_new)
        else:
            self._waiting = waiting
            self.show()
            self.setFocus()

    def _rename(self) -> bool:
        item, name = self._waiting[0], self.text().strip()
        self.dismiss()
        if self._is_new and name in ("", name_of(item)):
            return True
        return rename(self._workspace.session, item, name, is_new=self._is_new)


def _starts_a_name(event: QKeyEvent) -> bool:
    """Returns whether the key is a letter, a digit or Backspace, with no modifier that makes it a command."""
    held, keys = event.modifiers(), Qt.KeyboardModifier
    # Windows reports AltGr as Ctrl+Alt.
    is_command = bool(held & keys.ControlModifier) != bool(held & keys.AltModifier)
    return not is_command and (event.text().isalnum() or event.key() == Qt.Key.Key_Backspace)
