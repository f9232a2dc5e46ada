"""Docking the panels, and saving their layout."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QSizePolicy, QTabWidget, QWidget

from hitbox_editor.gui.options import settings
from hitbox_editor.gui.widgets.controls import scrolling

_Area = Qt.DockWidgetArea


class Dock(NamedTuple):
    title: str
    area: Qt.DockWidgetArea
    keys: str = ""
    width: int = 0
    height: Callable[[int], int] | None = None
    """Its first height, from the height that the window has for panels."""
    tabbed: bool = False
    """The tabbed panels of an area share one tab bar, and do not grow with the window."""
    scrolls: bool = False
    min_frames: int = 1


_LAYOUT_VERSION = 1


def _bring_to_front(dock: QDockWidget) -> None:
    # Raising alone does nothing to a dock that is topmost already, even if another's tab is current.
    dock.lower()
    dock.raise_()


class Docks(QObject):
    """A panel is hidden while the open document has fewer frames than it needs."""

    def __init__(self, window: QMainWindow, rows: Mapping[str, Dock], panels: Mapping[str, QWidget]) -> None:
        super().__init__(window)
        self._window, self._rows, self.panels = window, rows, panels
        self.widgets = {key: QDockWidget(row.title, window) for key, row in rows.items()}
        self._closed: set[str] = set()
        self._available = set(rows)
        self._sized = False
        self._first_tabs = {
            rows[key].area: self.widgets[key] for key in reversed([*rows]) if rows[key].tabbed
        }
        self._in_front = list(self._first_tabs.values())
        for key, dock in self.widgets.items():
            dock.setObjectName(key)
            dock.setWidget(scrolling(panels[key]) if rows[key].scrolls else panels[key])
            # Else a label or a button whose text grows would widen the dock, and so move the canvas.
            panels[key].setMinimumWidth(0 if rows[key].scrolls else panels[key].minimumSizeHint().width())
            dock.visibilityChanged.connect(self._hide_tabbed_titles, Qt.ConnectionType.QueuedConnection)
            panels[key].windowTitleChanged.connect(dock.setWindowTitle)
            if rows[key].tabbed:
                dock.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        self._place()
        stored = settings()
        if isinstance(state := stored.value("layout"), QByteArray):
            self._sized = window.restoreState(state, _LAYOUT_VERSION)
        closed = str(stored.value("closed_panels", "")).split()
        for key, dock in self.widgets.items():
            dock.setVisible(key not in closed)

    def _place(self) -> None:
        for key, dock in self.widgets.items():
            self._window.removeDockWidget(dock)  # Else the saved layout keeps its old position too.
            self._window.addDockWidget(self._rows[key].area, dock)
            dock.setFloating(False)
        for key, row in self._rows.items():
            if row.tabbed and self.widgets[key] is not self._first_tabs[row.area]:
                self._window.tabifyDockWidget(self._first_tabs[row.area], self.widgets[key])

    def _size(self) -> None:
        room = max(self._window.height() - 120, 500)
        widths = {self.widgets[key]: row.width for key, row in self._rows.items() if row.width}
        heights = {self.widgets[key]: row.height(room) for key, row in self._rows.items() if row.height}
        self._window.resizeDocks([*widths], [*widths.values()], Qt.Orientation.Horizontal)
        self._window.resizeDocks([*heights], [*heights.values()], Qt.Orientation.Vertical)
        for dock in self._first_tabs.values():
            _bring_to_front(dock)

    def _hide_tabbed_titles(self) -> None:
        """Hides the title bar of each tabbed panel, as its tab both names and drags it."""
        for dock in self.widgets.values():
            tabbed = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            bar = dock.titleBarWidget()
            if tabbed and bar is None:
                dock.setTitleBarWidget(QWidget(dock))
            elif not tabbed and bar is not None:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                bar.deleteLater()

    def _note_closed(self) -> None:
        self._closed = (self._closed - self._available) | {
            key for key in self._available if self.widgets[key].isHidden()
        }

    def show_for(self, frames: int) -> None:
        """Shows the panels that suit a document with this many frames; 0 means that none is open."""
        available = {key for key, row in self._rows.items() if frames >= row.min_frames}
        if available != self._available:
            self._note_closed()
            # Qt forgets which tab was in front once all are hidden.
            self._in_front = [
                self.widgets[key] for key in self._available if self._is_in_front(key)
            ] or self._in_front
            for key in sorted(available ^ self._available):
                self.widgets[key].setVisible(key in available - self._closed)
            for dock in self._in_front:
                _bring_to_front(dock)
            self._available = available
        if available and not self._sized:
            self._sized = True
            self._size()

    def lift_floating(self) -> None:
        """Shows floating panels again, as one that was shown before the window would stay behind it."""
        for top in {dock.window() for dock in self.widgets.values()} - {self._window}:
            if top.isVisible():
                top.hide()
                top.show()

    def _is_in_front(self, key: str) -> bool:
        return not self.widgets[key].visibleRegion().isEmpty()

    def is_open(self, key: str) -> bool:
        return not self.widgets[key].isHidden()

    def reveal(self, key: str) -> None:
        self._available.add(key)
        self.widgets[key].show()
        _bring_to_front(self.widgets[key])

    def grow(self, panel: QWidget, by: int) -> None:
        """Makes a docked panel taller, up to half of the window."""
        dock = next(self.widgets[key] for key in self.panels if self.panels[key] is panel)
        if (height := min(dock.height() + by, self._window.height() // 2)) > dock.height():
            self._window.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    def toggle(self, key: str) -> None:
        """Shows and focuses a panel. Chosen from the menu, it closes an open panel instead."""
        dock = self.widgets[key]
        from_a_menu = not QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier
        if self.is_open(key) and from_a_menu:
            dock.hide()
            return
        self.reveal(key)
        focusable = (
            each for each in dock.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.ClickFocus
        )
        next((each for each in focusable if each.isVisible() and each.isEnabled()), dock).setFocus()

    def reset(self) -> None:
        self._closed = set()
        self._place()
        for key, dock in self.widgets.items():
            dock.setVisible(key in self._available)
        self._size()

    def remember(self) -> None:
        self._note_closed()
        stored = settings()
        stored.setValue("closed_panels", " ".join(sorted(self._closed)))
        if self._sized:
            stored.setValue("layout", self._window.saveState(_LAYOUT_VERSION))
