"""Where the panels stand, and remembering it."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QSizePolicy, QTabWidget, QWidget

from hitbox_editor.gui.options import settings

_Area = Qt.DockWidgetArea


class Dock(NamedTuple):
    title: str
    area: Qt.DockWidgetArea
    keys: str


DOCKS = {
    "zones": Dock("Zones", _Area.LeftDockWidgetArea, "Alt+1"),
    "inspector": Dock("Details", _Area.LeftDockWidgetArea, "Alt+2"),
    "preview": Dock("Preview", _Area.RightDockWidgetArea, "Alt+3"),
    "autofit": Dock("Auto-fit", _Area.RightDockWidgetArea, "Alt+4"),
    "problems": Dock("Problems", _Area.RightDockWidgetArea, "Alt+5"),
    "timeline": Dock("Timeline", _Area.BottomDockWidgetArea, "Alt+6"),
}
_LAYOUT_VERSION = 1


def _bring_to_front(dock: QDockWidget) -> None:
    # Raising alone does nothing to a dock that is topmost already, even if another's tab is current.
    dock.lower()
    dock.raise_()


class Docks(QObject):
    """All panels make way for the start page, and the timeline shows only for several frames."""

    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        super().__init__(window)
        self._window = window
        self.widgets = {key: QDockWidget(dock.title, window) for key, dock in DOCKS.items()}
        self._closed: set[str] = set()
        self._useful: set[str] = set(DOCKS)
        self._sized = False
        self._in_front = [self.widgets["autofit"]]
        for key, dock in self.widgets.items():
            dock.setObjectName(key)
            dock.setWidget(panels[key])
            dock.visibilityChanged.connect(self._drop_doubled_titles, Qt.ConnectionType.QueuedConnection)
        for key in ("autofit", "problems"):  # As the window grows, the preview above them takes the room.
            self.widgets[key].setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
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
            self._window.removeDockWidget(dock)  # Else the saved layout keeps its old place too.
            self._window.addDockWidget(DOCKS[key].area, dock)
            dock.setFloating(False)
        self._window.tabifyDockWidget(self.widgets["autofit"], self.widgets["problems"])

    def _size(self) -> None:
        docks, window = self.widgets, self._window
        window.resizeDocks([docks["zones"], docks["preview"]], [236, 310], Qt.Orientation.Horizontal)
        tall = max(window.height() - 120, 500)
        heights = {
            "zones": tall // 2,
            "inspector": tall // 2,
            "preview": tall - 270,
            "autofit": 270,
            "timeline": 190,
        }
        window.resizeDocks([docks[key] for key in heights], list(heights.values()), Qt.Orientation.Vertical)
        _bring_to_front(docks["autofit"])

    def _drop_doubled_titles(self) -> None:
        """A panel that has a tab needs no title bar under it. It is dragged by the tab."""
        for dock in self.widgets.values():
            tabbed = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            bar = dock.titleBarWidget()
            if tabbed and bar is None:
                dock.setTitleBarWidget(QWidget(dock))
            elif not tabbed and bar is not None:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                bar.deleteLater()

    def _note_closed(self) -> None:
        self._closed = (self._closed - self._useful) | {
            key for key in self._useful if self.widgets[key].isHidden()
        }

    def show_for(self, frames: int) -> None:
        """Show the panels that suit a document of so many frames; 0 is none open."""
        useful = set() if not frames else set(DOCKS) if frames > 1 else set(DOCKS) - {"timeline"}
        if useful != self._useful:
            self._note_closed()
            # Qt forgets which tab was in front once all are hidden.
            self._in_front = [
                self.widgets[key] for key in self._useful if self._is_in_front(key)
            ] or self._in_front
            for key in sorted(useful ^ self._useful):
                self.widgets[key].setVisible(key in useful - self._closed)
            for dock in self._in_front:
                _bring_to_front(dock)
            self._useful = useful
        if useful and not self._sized:
            self._sized = True
            self._size()

    def lift_floating(self) -> None:
        """A panel that came up before the window did is not known to belong to it, and lies behind it."""
        for top in {dock.window() for dock in self.widgets.values()} - {self._window}:
            if top.isVisible():
                top.hide()
                top.show()

    def _is_in_front(self, key: str) -> bool:
        return not self.widgets[key].visibleRegion().isEmpty()

    def is_open(self, key: str) -> bool:
        return not self.widgets[key].isHidden()

    def reveal(self, key: str) -> None:
        self._useful.add(key)
        self.widgets[key].show()
        _bring_to_front(self.widgets[key])

    def toggle(self, key: str) -> None:
        """Go to a panel. From the menu, close one that is open."""
        dock = self.widgets[key]
        from_a_menu = not QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier
        if self.is_open(key) and from_a_menu:
            dock.hide()
            return
        self.reveal(key)
        takers = (
            each for each in dock.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.ClickFocus
        )
        next((each for each in takers if each.isVisible() and each.isEnabled()), dock).setFocus()

    def reset(self) -> None:
        self._closed = set()
        self._place()
        for key, dock in self.widgets.items():
            dock.setVisible(key in self._useful)
        self._size()

    def remember(self) -> None:
        self._note_closed()
        stored = settings()
        stored.setValue("closed_panels", " ".join(sorted(self._closed)))
        if self._sized:
            stored.setValue("layout", self._window.saveState(_LAYOUT_VERSION))
