"""The lab's window."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.reach.view import ReachView
from hitbox_editor.gui.lab.views.base import Page, View
from hitbox_editor.gui.lab.views.damage import DamageView
from hitbox_editor.gui.lab.views.methods import MethodsView
from hitbox_editor.gui.lab.views.shooting import RangeView
from hitbox_editor.gui.lab.views.swarm import SwarmView
from hitbox_editor.gui.preview.sprite import Sprite, sprite_of
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model import Frame
from hitbox_editor.runtime import HitboxError

_VIEWS: tuple[type[View], ...] = (MethodsView, RangeView, DamageView, SwarmView)
REACH_TAB = len(_VIEWS)
"""Reach comes last. It tests a whole move, and so needs no hull on the current frame."""
_SIZE = (1240, 680)
"""With a title bar and a task bar, this fits a screen of 1366x768."""


class LabWindow(QWidget):
    """Follows the current frame as it is committed. A view is built when it is first shown."""

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Lab")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._workspace = workspace
        self._views: dict[int, View] = {}
        self._reach: ReachView | None = None
        self._frame: Frame | None = None
        self._sprite: Sprite | None = None
        self._kind_is_default = True
        self._on_screen = False
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Experiment")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        for index, title in enumerate([*(view.TITLE for view in _VIEWS), ReachView.TITLE]):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, f"Ctrl+{index + 1}")
            QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, lambda at=index: self.tabs.setCurrentIndex(at))
        for keys in ("Esc", "Ctrl+W"):
            QShortcut(QKeySequence(keys), self, self.close)
        self.subject = widgets.label(role="faint")
        self.subject.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.subject.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.kind = widgets.choice("Kind of zone to test", {})
        self.kind.setSizeAdjustPolicy(self.kind.SizeAdjustPolicy.AdjustToContents)
        self.kind.setMaximumWidth(200)
        self.notice = widgets.label(role="faint", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.notice)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 6, 12, 12)
        layout.addWidget(widgets.row(self.tabs, self.subject, self.kind, spacing=10))
        layout.addWidget(self._pages, 1)
        room = self.screen().availableSize()
        self.resize(min(_SIZE[0], room.width() - 20), min(_SIZE[1], room.height() - 40))
        self.tabs.currentChanged.connect(self._show_view)
        self.kind.activated.connect(self._choose_kind)
        workspace.changed.connect(self._refresh)
        workspace.settled.connect(self._refresh)
        workspace.switched.connect(self._forget_kind)
        workspace.art_changed.connect(self._reload)

    @property
    def view(self) -> Page | None:
        """The current view, or None while there is nothing to test."""
        page = self._pages.currentWidget()
        return page if isinstance(page, Page) else None

    def showEvent(self, event: QShowEvent) -> None:
        self._on_screen = True
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._on_screen = False

    def _forget_kind(self) -> None:
        self._kind_is_default, self._frame = True, None

    def _choose_kind(self) -> None:
        self._kind_is_default = False
        self._reload()

    def _reload(self) -> None:
        self._frame = None
        self._refresh()

    def _refresh(self) -> None:
        if not self._on_screen:
            return
        session = self._workspace.session
        frame = session.committed_frame
        self.subject.setText(
            session.title + (f" · {frame.name}" if len(session.committed.frames) > 1 else "")
        )
        if frame is self._frame:
            return
        self._frame = frame
        self._offer_kinds(sorted({zone.kind for each in session.committed.frames for zone in each.zones}))
        try:
            self._sprite = self._testable(frame, self.kind.currentData())
        except HitboxError as error:
            self._sprite = None
            self.notice.setText(str(error))
        self._show_view()

    def _offer_kinds(self, kinds: list[str]) -> None:
        # A fighter's push box would shield all else, so hurt zones are the default.
        chosen = "hurt" if self._kind_is_default else self.kind.currentData()
        self.kind.clear()
        self.kind.addItem("All zones", None)
        for kind in kinds:
            self.kind.addItem(f"Only {kind} zones", kind)
        self.kind.setCurrentIndex(kinds.index(chosen) + 1 if chosen in kinds and len(kinds) > 1 else 0)

    def _testable(self, frame: Frame, kind: str | None) -> Sprite:
        if not self._workspace.sessions:
            raise HitboxError("Open a sprite in the editor, and the lab will test its hull.")
        zones = tuple(zone for zone in frame.zones if kind in (None, zone.kind))
        sprite = sprite_of(replace(frame, zones=zones))
        if any(zone.triangles or zone.circles for zone in sprite.hitbox.frames[0].zones):
            return sprite
        if kind is not None:
            raise HitboxError(f"This frame has no {kind} zones. Choose another kind above, or another frame.")
        raise HitboxError(
            "This frame has no zones yet. Draw or auto-fit one in the editor, and the lab follows."
        )

    def _show_view(self) -> None:
        index = self.tabs.currentIndex()
        self.kind.setVisible(self.kind.count() > 2 and index != REACH_TAB)
        if index == REACH_TAB:
            if self._reach is None:
                self._reach = ReachView(self._workspace)
                self._pages.addWidget(self._reach)
            self._pages.setCurrentWidget(self._reach)
            return
        if self._sprite is None:
            self._pages.setCurrentWidget(self.notice)
            return
        if index not in self._views:
            self._views[index] = _VIEWS[index](self._sprite, self._workspace)
            self._pages.addWidget(self._views[index])
        self._views[index].set_sprite(self._sprite)
        self._pages.setCurrentWidget(self._views[index])
