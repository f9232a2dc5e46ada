"""A table of the game's own values."""

import json
from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QWidget,
)

from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Json
from hitbox_editor.model.properties import KNOWN_PROPERTIES, typed_value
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
    """The last row is empty, for a new name. Clearing a name removes its row.

    For a zone, that row also offers the properties that games act on, whose values must have their types.
    """

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str, heading: str = "Property") -> None:
        super().__init__(0, 2)
        self._values: Json | None = None
        self._marked: object = None
        self._of_a_zone = False
        self.setAccessibleName(name)
        self.setToolTip(
            "Values for your game, such as damage: 2. A value is JSON (2, true, [1, 2]) or plain text."
        )
        self.setHorizontalHeaderLabels([heading, "Value"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.horizontalHeader().setHighlightSections(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Asked for a viewport that Qt made, PySide loads every widget class to find its type.
        self.setViewport(QWidget(autoFillBackground=True))
        self.viewport().setBackgroundRole(QPalette.ColorRole.Base)
        self.offer = widgets.named(
            QToolButton(self.viewport()),
            "Known properties",
            "Add a property that the runtime or a physics engine acts on",
        )
        self.offer.setText("Known…")
        self.offer.setStyleSheet("padding: 0")
        self.offer.hide()
        self.offer.clicked.connect(self._show_known)
        self.cellClicked.connect(
            lambda: self.edit(self.currentIndex()) if self.state() != self.State.EditingState else None
        )
        self.cellChanged.connect(self._typed)

    def show_values(self, values: Json, differing: Collection[str] = (), *, of_a_zone: bool = False) -> None:
        """Shows the values, with those named in `differing` marked as not the same on all frames."""
        colours = theme.current()
        self._of_a_zone = of_a_zone
        self.offer.setVisible(of_a_zone)
        if values is self._values and (set(differing), colours) == self._marked:
            return
        self._values, self._marked = values, (set(differing), colours)
        with QSignalBlocker(self):
            self.setRowCount(len(values) + 1)
            for row, texts in enumerate([*((key, shown(value)) for key, value in values.items()), ("", "")]):
                for column, text in enumerate(texts):
                    if (item := self.item(row, column)) is None:
                        self.setItem(row, column, item := QTableWidgetItem())
                    item.setText(text)
                    item.setForeground(QColor(colours.warning if texts[0] in differing else colours.text))
                    known = KNOWN_PROPERTIES.get(texts[0]) if of_a_zone else None
                    item.setToolTip(f"{known.type_name.capitalize()}: {known.meaning}" if known else "")
        rows = self.verticalHeader().length() + self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(rows + 2 * self.frameWidth())

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "offer"):
            self.offer.setGeometry(self.visualRect(self.model().index(self.rowCount() - 1, 1)))

    def _show_known(self) -> None:
        values, menu = self._values or {}, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, known in KNOWN_PROPERTIES.items():
            action = menu.addAction(f"{name}\t{known.type_name}: {known.meaning}")
            action.setEnabled(name not in values)
            action.triggered.connect(lambda _=False, name=name: self._add_known(name))
        menu.popup(self.offer.mapToGlobal(self.offer.rect().bottomLeft()))

    def _add_known(self, name: str) -> None:
        self.edited.emit({**(self._values or {}), name: KNOWN_PROPERTIES[name].first_value})

    def _typed(self, row: int) -> None:
        old = self._values or {}
        name, text = (item.text() if (item := self.item(row, each)) else "" for each in (0, 1))
        entries = list(old.items())
        others = [key for index, (key, _) in enumerate(entries) if index != row]
        try:
            if (name := name.strip()) in others:
                raise HitboxError(f"There is a property called “{name}” already.")
            value = typed_value(name, parsed(text)) if self._of_a_zone else parsed(text)
        except HitboxError as error:
            self._marked = None
            self.show_values(old, of_a_zone=self._of_a_zone)
            self.refused.emit(str(error))
            return
        if name or row < len(entries):
            entries[row : row + 1] = [(name, value)] if name else []
            self._marked = None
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
