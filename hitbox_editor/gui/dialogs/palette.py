"""The command palette and the shortcut sheet, both drawn from the window's actions."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme

_GESTURES = (
    ("Zoom at the cursor", "Wheel, Ctrl+wheel or pinch"),
    ("Pan", "Middle drag, Space+drag or two fingers"),
    ("Close an outline", "Click its first point, or Enter"),
    ("Drop the last point", "Backspace"),
    ("Cancel", "Esc"),
    ("Insert a vertex", "Click an edge"),
    ("Select several", "Drag a box, Shift+click or Ctrl+click"),
    ("Invert snapping", "Hold Ctrl"),
    ("Lock to one axis", "Hold Shift"),
    ("Nudge by 1 or 10 pixels", "Arrows, Shift+arrows"),
)


def keys_of(action: QAction) -> str:
    return ", ".join(keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in action.shortcuts())


class CommandList(QDialog):
    """Typing filters the list, and Enter chooses. A `sheet` lists only what has a shortcut."""

    def __init__(self, parent: QWidget, actions: Iterable[QAction], *, sheet: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Shortcuts" if sheet else "Commands")
        self.chosen: QAction | None = None
        self.search = widgets.text_field("Search")
        self.search.setPlaceholderText("Type to search")
        self.list = widgets.named(QTreeWidget(), self.windowTitle())
        self.list.setRootIsDecorated(False)
        self.list.setHeaderHidden(True)
        self.list.setColumnCount(3)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._rows: list[tuple[QTreeWidgetItem, QAction | None]] = []
        for text, keys in _GESTURES if sheet else ():
            self._add(["Canvas", text, keys], None)
        for action in actions:
            if keys_of(action) if sheet else action.isEnabled():
                self._add(
                    [action.property("menu_name"), action.text().replace("&", ""), keys_of(action)], action
                )
        layout = QVBoxLayout(self)
        layout.addWidget(self.search)
        layout.addWidget(self.list)
        self.resize(620, 560 if sheet else 380)
        self.search.textChanged.connect(self._filter)
        if not sheet:
            self.list.itemClicked.connect(self._choose)
        self._filter("")

    def _add(self, texts: list[str], action: QAction | None) -> None:
        row = QTreeWidgetItem(self.list, texts)
        row.setForeground(0, QColor(theme.current().faint))
        self._rows.append((row, action))

    def _filter(self, text: str) -> None:
        wanted = text.casefold().strip()
        for row, _ in self._rows:
            line = " ".join(row.text(column) for column in range(3)).casefold()
            row.setHidden(not all(word in line for word in wanted.split()))
        shown = [row for row, _ in self._rows if not row.isHidden()]
        if shown:
            self.list.setCurrentItem(
                min(shown, key=lambda row: not row.text(1).casefold().startswith(wanted))
            )

    def _choose(self) -> None:
        current = self.list.currentItem()
        self.chosen = next(
            (action for row, action in self._rows if row is current and not row.isHidden()), None
        )
        self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QCoreApplication.sendEvent(self.list, event)
            event.accept()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)
