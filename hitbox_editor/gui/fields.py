"""Keeps the panels' text fields from holding on to the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QWidget


class FieldKeys(QObject):
    """Enter and Esc lead back to the canvas, and undo means the document unless something is half typed."""

    def __init__(self, canvas: QWidget, *panels: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        for panel in panels:
            for line in panel.findChildren(QLineEdit):
                owner = line.parent()
                (owner if isinstance(owner, QAbstractSpinBox | QComboBox) else line).installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            line = watched if isinstance(watched, QLineEdit) else watched.findChild(QLineEdit)
            history = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            return history and line is not None and not line.isModified()
        if event.type() == QEvent.Type.KeyPress and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Escape,
        ):
            QTimer.singleShot(0, self._canvas, self._canvas.setFocus)
        return False
