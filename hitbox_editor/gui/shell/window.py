"""The main window. It only puts the parts together; what commands do is in `commands`."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from hitbox_editor.gui.commands import opening, saving, viewing
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.docks import Docks
from hitbox_editor.gui.documents.recovery import Recovery
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.watcher import Watcher
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.options import Options, settings
from hitbox_editor.gui.panels.table import PANELS
from hitbox_editor.gui.shell import menus
from hitbox_editor.gui.shell.centre import Centre
from hitbox_editor.gui.shell.notices import NoticeBar
from hitbox_editor.gui.shell.start_page import StartPage
from hitbox_editor.gui.shell.status import StatusBar
from hitbox_editor.gui.shell.tabs import Tabs
from hitbox_editor.gui.tools.host import ToolCanvas
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import icons, theme
from hitbox_editor.gui.widgets.fields import FieldKeys, is_typing
from hitbox_editor.model.names import printable


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.options = Options(self)
        theme.set_palette(self.options["theme"])
        self.workspace = Workspace(self)
        self.canvas = ToolCanvas(self.workspace, self.options)
        self.context = Context(self, self.canvas)
        self.watcher = Watcher(self.workspace, self._is_busy)
        self.recovery = Recovery(self.workspace)
        menus.build_menus(self, self.context)
        self._toolbars = menus.build_toolbars(self, self.context)
        self._build_centre()
        self._restore_geometry()
        self._build_panels()
        self.status = StatusBar(self.canvas)
        self.setStatusBar(self.status)
        self.setWindowIcon(icons.window_icon())
        self.setAcceptDrops(True)
        theme.set_style_sheet()

        self.workspace.settled.connect(self._show_sessions)
        for signal in (
            *(self.workspace.changed, self.workspace.settled, self.workspace.art_changed),
            *(self.options.changed, self.canvas.points_changed),
            *(self.context.checker.found, self.context.state_changed),
        ):
            signal.connect(self._refresh)
        self.options.on("theme", self._apply_theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._show_sessions()
        self._refresh()

    @property
    def session(self) -> Session:
        return self.workspace.session

    def _build_centre(self) -> None:
        self.tabs = Tabs(self.workspace, lambda session: saving.close_tab(self.context, session))
        self.notice = NoticeBar(self.context)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(lambda spot: viewing.canvas_menu(self.context, spot))
        self.centre = Centre(self.context, self.tabs, self.notice)
        self.start_page = StartPage(self.context.actions["open"])
        self.start_page.chosen.connect(lambda paths: opening.open_paths(self.context, paths))
        self._pages = QStackedWidget()
        self._pages.addWidget(widgets.scrolling(self.start_page))
        self._pages.addWidget(self.centre)
        self.setCentralWidget(self._pages)

    def _build_panels(self) -> None:
        panels = {key: build(self.context) for key, (build, _) in PANELS.items()}
        self.docks = self.context.docks = Docks(
            self, {key: dock for key, (_, dock) in PANELS.items()}, panels
        )
        FieldKeys(self.canvas, self.canvas, *panels.values())
        self.workspace.leaving.connect(self.context.finish_typing)
        for key, dock in self.docks.widgets.items():
            dock.toggleViewAction().toggled.connect(lambda _, key=key: self._check_in_menu(key))

    def _check_in_menu(self, key: str) -> None:
        self.context.actions[f"dock_{key}"].setChecked(self.docks.is_open(key))

    def _restore_geometry(self) -> None:
        stored = settings().value("geometry")
        if not (isinstance(stored, QByteArray) and self.restoreGeometry(stored)):
            room = self.screen().availableSize()
            self.resize(min(1500, room.width() - 16), min(920, room.height() - 48))

    def _show_sessions(self) -> None:
        session, is_open = self.session, bool(self.workspace.sessions)
        self._pages.setCurrentIndex(is_open)
        for toolbar in self._toolbars:
            toolbar.setVisible(is_open)
        self.docks.show_for(len(session.committed.frames) if is_open else 0)
        title = printable(session.title).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title}[*] – Hitbox Editor" if is_open else "Hitbox Editor[*]")

    def _refresh(self) -> None:
        menus.update_actions(self.context)
        self.notice.refresh()
        self.setWindowModified(self.session.modified or self.session.proposal is not None)

    def _is_busy(self) -> bool:
        """Returns whether a drag, a dialog or typing is under way, which a reload must wait for."""
        return self.session.in_a_gesture or is_typing() or QApplication.activeModalWidget() is not None

    def _apply_theme(self) -> None:
        theme.set_palette(self.options["theme"])
        theme.set_style_sheet()
        icons.retint(self)
        self.workspace.changed.emit()
        self.context.checker.found.emit()

    def changeEvent(self, event: QEvent) -> None:
        # Network drives send no change notifications, so look again whenever the user comes back.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.watcher.look_soon()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, as a dialog shown now would hold up the program that the files were dragged from.
        QTimer.singleShot(0, self, lambda: opening.open_paths(self.context, paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(saving.may_close(self.context, session) for session in list(self.workspace.sessions)):
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        self.docks.remember()
        self.recovery.close()
        event.accept()
