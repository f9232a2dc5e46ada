"""A table of the game's own values."""

import json
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from hitbox_editor.model import Json
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import parse_json


def parsed(text: str) -> Any:
    """Returns the text's JSON value, or the text itself if it is not JSON."""
    try:
        return parse_json(text)
    except HitboxError:
        return text


def shown(value: Any) -> str:
    plain = isinstance(value, str) and parsed(value) == value and value.isprintable()
    return value if plain else json.dumps(value, ensure_ascii=False)


class PropertyTable(QTableWidget):
    """The last row is empty, for a new name. Clearing a name removes its row."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str, heading: str = "Property") -> None:
        super().__init__(0, 2)
        self._values: Json | None = None
        self.setAccessibleName(name)
        self.setToolTip(
            "Values for your game, such as damage: 2. A value is JSON (2, true, [1, 2]) or plain text."
        )
        self.setHorizontalHeaderLabels([heading, "Value"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(76)
        self.cellClicked.connect(
            lambda: self.edit(self.currentIndex()) if self.state() != self.State.EditingState else None
        )
        self.cellChanged.connect(self._typed)

    def show_values(self, values: Json) -> None:
        if values is self._values:
            return
        self._values = values
        with QSignalBlocker(self):
            self.setRowCount(len(values) + 1)
            for row, texts in enumerate([*((key, shown(value)) for key, value in values.items()), ("", "")]):
                for column, text in enumerate(texts):
                    if (item := self.item(row, column)) is None:
                        self.setItem(row, column, QTableWidgetItem(text))
                    else:
                        item.setText(text)

    def _typed(self, row: int) -> None:
        old = self._values or {}
        name, text = (item.text() if (item := self.item(row, each)) else "" for each in (0, 1))
        entries = list(old.items())
        others = [key for index, (key, _) in enumerate(entries) if index != row]
        if (name := name.strip()) in others:
            self._values = None
            self.show_values(old)
            self.refused.emit(f"There is a property called “{name}” already.")
        elif name or row < len(entries):
            entries[row : row + 1] = [(name, parsed(text))] if name else []
            self.edited.emit(dict(entries))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Moves from a name to its value on Enter or Tab, so that further typing triggers no shortcut."""
        hints, item = QAbstractItemDelegate.EndEditHint, self.currentItem()
        if hint in (hints.SubmitModelCache, hints.EditNextItem):
            named = item is not None and item.column() == 0 and item.text()
            hint = hints.EditNextItem if named else hints.NoHint
        super().closeEditor(editor, hint)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(self.palette().placeholderText().color())
            box = self.visualRect(self.model().index(self.rowCount() - 1, 0)).adjusted(4, 0, 0, 0)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, "Add…")
