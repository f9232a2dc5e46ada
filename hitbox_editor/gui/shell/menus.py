"""Making Qt's actions, menus and toolbars from the actions table, and keeping their state current."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from hitbox_editor.gui.canvas.snapping import SNAP_MODES
from hitbox_editor.gui.commands.opening import open_paths
from hitbox_editor.gui.dialogs.messages import show_error
from hitbox_editor.gui.options import recent_files
from hitbox_editor.gui.shell.actions import ACTIONS, MENUS, Action
from hitbox_editor.gui.shell.start_page import samples
from hitbox_editor.gui.tools.table import TOOL_GROUPS, TOOLS
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.icons import set_icon
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import stem_of

if TYPE_CHECKING:
    from hitbox_editor.gui.shell.window import MainWindow


def build_menus(window: MainWindow) -> dict[str, QAction]:
    made = {}
    for title, groups in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for group in groups:
            menu.addSeparator()
            for entry in group:
                if isinstance(entry, Action):
                    made[entry.key] = _action(window, entry, title.replace("&", ""))
                    menu.addAction(made[entry.key])
                else:
                    files = menu.addMenu(entry)
                    files.aboutToShow.connect(lambda files=files: _list_files(window, files))
    return made


def _action(window: MainWindow, row: Action, menu: str) -> QAction:
    action = QAction(row.text, window, checkable=row.checked is not None)
    action.setShortcuts([QKeySequence(keys) for keys in row.keys.split()])
    action.setProperty("menu_name", menu)
    action.setIconText(row.short or row.text.rstrip("…"))
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(row.text.rstrip("…") + (f" ({keys})" if keys else ""))
    if row.icon:
        set_icon(action, row.icon)
    action.triggered.connect(lambda: _run(window, row, menu))
    return action


def _run(window: MainWindow, row: Action, menu: str) -> None:
    if menu != "View":
        window.fields.finish_typing()
        if window.session.in_a_gesture:
            window.session.interrupt()
    try:
        row.run(window)
    except HitboxError as error:
        if menu == "File":
            show_error(window, row.text.rstrip("…"), error)
        else:
            window.workspace.refuse(str(error))
    update_actions(window)


def _list_files(window: MainWindow, menu: QMenu) -> None:
    menu.clear()
    recent = "recent" in menu.title()
    for path in map(Path, recent_files()) if recent else samples():
        action = menu.addAction(widgets.caption(str(path) if recent else stem_of(path)))
        action.triggered.connect(lambda _=False, path=path: open_paths(window, [path]))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def update_actions(window: MainWindow) -> None:
    session, is_open = window.session, bool(window.workspace.sessions)
    if session.in_a_gesture:
        return
    for key, row in ACTIONS.items():
        action = window.commands[key]
        action.setEnabled(
            (is_open or not row.needs_document) and (row.when is None or bool(row.when(window)))
        )
        if row.checked is not None:
            action.setChecked(bool(row.checked(window)))
    for mode in ("new", "add", "cut"):
        window.commands[f"draw_{mode}"].setEnabled(is_open and TOOLS[window.options["tool"]].draw_modes)
    last, following = (step.label if step else "" for step in (session.history.last, session.history.next))
    window.commands["undo"].setText(f"Undo {session.proposal or last}".strip())
    window.commands["redo"].setText(f"Redo {following}".strip())


def build_toolbars(window: MainWindow) -> list[QToolBar]:
    def toolbar(name: str, area: Qt.ToolBarArea, groups: list[list[str]], worded: set[str]) -> QToolBar:
        bar = QToolBar(name, movable=False, iconSize=QSize(20, 20))
        bar.setObjectName(name)
        bar.toggleViewAction().setVisible(False)
        window.addToolBar(area, bar)
        for place, keys in enumerate(groups):
            if place:
                bar.addSeparator()
            for key in keys:
                bar.addWidget(widgets.action_button(window.commands[key], text=key in worded))
        return bar

    modes = ["draw_new", "draw_add", "draw_cut"]
    groups = [["open", "save", "export"], ["undo", "redo"], ["auto_fit", "mirror"], modes, ["snap_landmarks"]]
    top = toolbar("Main", Qt.ToolBarArea.TopToolBarArea, groups, {"auto_fit", "mirror", *modes})
    snap = widgets.choice("Snap to", {text: mode for mode, text in SNAP_MODES.items()})
    snap.setToolTip("Where clicks land. Hold Ctrl for the opposite.")
    snap.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    snap.setCurrentIndex(snap.findData(window.options["snap"]))
    snap.activated.connect(lambda: window.commands[f"snap_{snap.currentData()}"].trigger())
    window.options.changed.connect(lambda: snap.setCurrentIndex(snap.findData(window.options["snap"])))
    top.addWidget(snap)
    space = QWidget()
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    for widget in (space, *(widgets.action_button(window.commands[key]) for key in ("fit_view", "palette"))):
        top.addWidget(widget)
    tools = [[f"tool_{tool.key}" for tool in group] for group in TOOL_GROUPS]
    return [top, toolbar("Tools", Qt.ToolBarArea.LeftToolBarArea, tools, set())]
