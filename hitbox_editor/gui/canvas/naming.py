"""Typing a name on the canvas, where its zone or point is."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from hitbox_editor.edits.items import name_of
from hitbox_editor.edits.selection import Selection
from hitbox_editor.geometry.mesh import zone_middle
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.documents.workspace import Workspace


class NameField(QLineEdit):
    """Enter accepts the name and moves to the next item; Esc keeps the remaining names."""

    def __init__(self, canvas: QWidget, workspace: Workspace, mapping: Callable[[], Mapping]) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace, self._mapping = canvas, workspace, mapping
        self._waiting: list[Selection] = []
        self.setAccessibleName("Name")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def ask(self, items: Sequence[Selection]) -> None:
        """Asks for the names of zones or points, each given as a selection of one."""
        canvas, frame = self._canvas, self._workspace.session.frame
        self._waiting = [item for item in items if item.within(frame)]
        if not self._waiting:
            self.dismiss()
            return
        item = self._waiting[0]
        self._workspace.session.select(item)
        zone = frame.zone(name_of(item)) if item.zones else None
        at = self._mapping().to_screen(
            zone_middle(frame, zone) if zone and not zone.is_empty() else item.centre(frame)
        )
        self.setText(name_of(item))
        self.resize(130, self.sizeHint().height() + 4)
        x, y = round(at.x() - self.width() / 2), round(at.y() - self.height() / 2)
        self.move(
            min(max(x, 0), canvas.width() - self.width()), min(max(y, 0), canvas.height() - self.height())
        )
        self.show()
        self.selectAll()
        self.setFocus()
        self._workspace.tell("Type a name and press Enter. Esc keeps this one.")

    def dismiss(self) -> None:
        if self._waiting:
            self._workspace.tell("")
        self._waiting = []
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            waiting, typed = self._waiting, self.text()
            if self._rename():
                self.ask(waiting[1:])
            else:
                self._waiting = waiting
                self.show()
                self.setText(typed)
                self.setFocus()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._waiting and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._rename()

    def _rename(self) -> bool:
        item, name = self._waiting[0], self.text().strip()
        self.dismiss()
        return self._workspace.session.rename(item, name)
