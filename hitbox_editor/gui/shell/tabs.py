"""A tab for each open document."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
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
        self.currentChanged.connect(lambda place: workspace.switch(workspace.sessions[place]))
        self.tabMoved.connect(lambda old, new: workspace.sessions.insert(new, workspace.sessions.pop(old)))
        workspace.settled.connect(self._refresh)

    def minimumTabSizeHint(self, index: int) -> QSize:
        """Many tabs scroll, rather than shrink until none can be read."""
        whole = self.tabSizeHint(index)
        return QSize(min(whole.width(), _READABLE_WIDTH), whole.height())

    def _refresh(self) -> None:
        sessions = self._workspace.sessions
        self.blockSignals(True)
        while self.count() > len(sessions):
            self.removeTab(self.count() - 1)
        while self.count() < len(sessions):
            self._add_tab()
        for place, session in enumerate(sessions):
            self.setTabText(place, ("• " if session.modified else "") + widgets.caption(session.title))
            self.setTabToolTip(place, widgets.tooltip(str(session.path or "A sample: saving asks where")))
            if session is self._workspace.session:
                self.setCurrentIndex(place)
        self.blockSignals(False)

    def _add_tab(self) -> None:
        def close() -> None:
            place = next(i for i in range(self.count()) if self.tabButton(i, side) is button)
            self._close(self._workspace.sessions[place])

        side, button = QTabBar.ButtonPosition.RightSide, widgets.icon_button("close", "Close the tab", close)
        button.setIconSize(QSize(12, 12))
        button.setFixedSize(18, 18)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTabButton(self.addTab(""), side, button)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.MiddleButton
            and (place := self.tabAt(event.position().toPoint())) >= 0
        ):
            self._close(self._workspace.sessions[place])
        else:
            super().mouseReleaseEvent(event)
