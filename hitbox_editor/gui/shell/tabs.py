"""A tab for each open document."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets import controls as widgets

_READABLE_WIDTH = 170


class Tabs(QTabBar):
    def __init__(self, workspace: Workspace, close: Callable[[Session], None]) -> None:
        super().__init__(expanding=False, drawBase=False, movable=True, elideMode=Qt.TextElideMode.ElideRight)
        self._workspace, self._close = workspace, close
        self.setAccessibleName("Open files")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.currentChanged.connect(lambda index: workspace.switch(workspace.sessions[index]))
        self.tabMoved.connect(lambda old, new: workspace.sessions.insert(new, workspace.sessions.pop(old)))
        workspace.settled.connect(self._refresh)

    def minimumTabSizeHint(self, index: int) -> QSize:
        """Returns a readable width, so that many tabs scroll instead of shrinking."""
        full = self.tabSizeHint(index)
        return QSize(min(full.width(), _READABLE_WIDTH), full.height())

    def _refresh(self) -> None:
        sessions = self._workspace.sessions
        with QSignalBlocker(self):
            while self.count() > len(sessions):
                self.removeTab(self.count() - 1)
            while self.count() < len(sessions):
                self._add_tab()
            for index, session in enumerate(sessions):
                self.setTabText(index, ("• " if session.modified else "") + widgets.caption(session.title))
                self.setTabToolTip(index, widgets.tooltip(str(session.path or "A sample: saving asks where")))
                if session is self._workspace.session:
                    self.setCurrentIndex(index)

    def _add_tab(self) -> None:
        def close() -> None:
            index = next(i for i in range(self.count()) if self.tabButton(i, side) is button)
            self._close(self._workspace.sessions[index])

        side, button = QTabBar.ButtonPosition.RightSide, widgets.icon_button("close", "Close the tab", close)
        button.setIconSize(QSize(12, 12))
        button.setFixedSize(18, 18)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTabButton(self.addTab(""), side, button)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self._close(self._workspace.sessions[index])
        else:
            super().mouseReleaseEvent(event)
