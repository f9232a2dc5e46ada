"""How the window's text fields share the keyboard with its shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QListView, QWidget

_LEAVING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


def line_of(widget: QObject | None) -> QLineEdit | None:
    """Returns the line edit of any kind of text field, or None for other widgets."""
    if isinstance(widget, QAbstractSpinBox | QComboBox):
        return widget.findChild(QLineEdit)
    return widget if isinstance(widget, QLineEdit) else None


def is_typing() -> bool:
    line = line_of(QApplication.focusWidget())
    return line is not None and line.isModified()


class FieldKeys(QObject):
    """Enter commits a field and Esc reverts it. Undo goes to the document, unless the field is modified.

    Either key gives the keyboard back to the canvas, and so does choosing from a field's list.
    """

    def __init__(self, canvas: QWidget, *panels: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        for panel in panels:
            for line in panel.findChildren(QLineEdit):
                owner = line.parent()
                (owner if owner is not None and line_of(owner) else line).installEventFilter(self)
                if isinstance(owner, QComboBox):
                    owner.view().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and isinstance(watched, QListView):
            QTimer.singleShot(0, self._canvas, self._canvas.setFocus)
        line = line_of(watched) if isinstance(event, QKeyEvent) else None
        if line is None or not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            return (event.matches(keys.Undo) or event.matches(keys.Redo)) and not line.isModified()
        on_canvas = line.parent() is self._canvas
        if event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING_KEYS and not on_canvas:
            while event.key() == Qt.Key.Key_Escape and line.isUndoAvailable():
                line.undo()
            QTimer.singleShot(0, self._canvas, self._canvas.setFocus)
        return False
