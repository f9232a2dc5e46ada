"""Making Qt's actions, menus and toolbars from the actions table, and keeping their state current."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QWidget

from hitbox_editor.gui.commands.opening import open_paths
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.menus.action import Action
from hitbox_editor.gui.menus.table import ACTIONS, LABELLED, MENUS, TOOLBAR
from hitbox_editor.gui.options import SNAP_MODES, recent_files
from hitbox_editor.gui.shell.start_page import samples
from hitbox_editor.gui.tools.table import TOOL_GROUPS
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.icons import draw_icons
from hitbox_editor.gui.widgets.messages import show_error
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import stem_of


def build_menus(window: QMainWindow, ctx: Context) -> None:
    for title, groups in MENUS.items():
        menu = window.menuBar().addMenu(title)
        menu.aboutToShow.connect(lambda menu=menu: draw_icons(*menu.actions()))
        for group in groups:
            menu.addSeparator()
            for entry in group:
                if isinstance(entry, Action):
                    ctx.actions[entry.key] = _action(ctx, entry, title.replace("&", ""))
                    menu.addAction(ctx.actions[entry.key])
                else:
                    files = menu.addMenu(entry)
                    files.aboutToShow.connect(lambda files=files: _list_files(ctx, files))


def _action(ctx: Context, row: Action, menu: str) -> QAction:
    action = QAction(row.text, ctx.window, checkable=row.checked is not None)
    action.setShortcuts([QKeySequence(keys) for keys in row.keys.split()])
    action.setProperty("menu_name", menu)
    action.setIconText(row.short or row.text.rstrip("…"))
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(row.text.rstrip("…") + (f" ({keys})" if keys else ""))
    action.setProperty("icon_name", row.icon)
    action.triggered.connect(lambda: _run(ctx, row, menu))
    return action


def _run(ctx: Context, row: Action, menu: str) -> None:
    if menu != "View":
        ctx.finish_typing()
        if ctx.session.in_a_gesture:
            ctx.session.interrupt()
    try:
        row.run(ctx)
    except HitboxError as error:
        if menu == "File":
            show_error(ctx.window, row.text.rstrip("…"), error)
        else:
            ctx.workspace.refuse(str(error))
    update_actions(ctx)


def _list_files(ctx: Context, menu: QMenu) -> None:
    menu.clear()
    recent = "recent" in menu.title()
    for path in map(Path, recent_files()) if recent else samples():
        action = menu.addAction(widgets.caption(str(path) if recent else stem_of(path)))
        action.triggered.connect(lambda _=False, path=path: open_paths(ctx, [path]))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def update_actions(ctx: Context) -> None:
    session, is_open = ctx.session, bool(ctx.workspace.sessions)
    if session.in_a_gesture:
        return
    for key, row in ACTIONS.items():
        action = ctx.actions[key]
        action.setEnabled((is_open or not row.needs_document) and (row.when is None or bool(row.when(ctx))))
        if row.checked is not None:
            action.setChecked(bool(row.checked(ctx)))
    last, following = (step.label if step else "" for step in (session.history.last, session.history.next))
    ctx.actions["undo"].setText(f"Undo {session.proposal or last}".strip())
    ctx.actions["redo"].setText(f"Redo {following}".strip())


def build_toolbars(window: QMainWindow, ctx: Context) -> list[QToolBar]:
    def toolbar(name: str, area: Qt.ToolBarArea, groups: list[list[str]]) -> QToolBar:
        bar = QToolBar(name, movable=False, iconSize=QSize(20, 20))
        bar.setObjectName(name)
        bar.toggleViewAction().setVisible(False)
        window.addToolBar(area, bar)
        for index, keys in enumerate(groups):
            if index:
                bar.addSeparator()
            for key in keys:
                bar.addWidget(widgets.action_button(ctx.actions[key], text=key in LABELLED))
        return bar

    top = toolbar("Main", Qt.ToolBarArea.TopToolBarArea, TOOLBAR)
    snap = widgets.choice("Snap to", {text: mode for mode, text in SNAP_MODES.items()})
    snap.setToolTip("Where clicks land. Hold Ctrl for the opposite.")
    snap.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    snap.setCurrentIndex(snap.findData(ctx.options["snap"]))
    snap.activated.connect(lambda: ctx.actions[f"snap_{snap.currentData()}"].trigger())
    ctx.options.changed.connect(lambda: snap.setCurrentIndex(snap.findData(ctx.options["snap"])))
    top.addWidget(snap)
    space = QWidget()
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    for widget in (space, *(widgets.action_button(ctx.actions[key]) for key in ("fit_view", "palette"))):
        top.addWidget(widget)
    tools = [[f"tool_{tool.key}" for tool in group] for group in TOOL_GROUPS]
    return [top, toolbar("Tools", Qt.ToolBarArea.LeftToolBarArea, tools)]
