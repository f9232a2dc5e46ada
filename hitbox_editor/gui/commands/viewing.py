"""Commands that change what is shown, and the canvas's context menu."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QAction

from hitbox_editor import __version__
from hitbox_editor.gui.canvas import picking
from hitbox_editor.gui.commands import editing
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.panels.autofit import AutofitPanel
from hitbox_editor.gui.panels.timeline import Timeline
from hitbox_editor.gui.widgets import controls as widgets

_CANVAS_MENU = (
    *("rename", "triangulate", "fill_convex", "weld", "detach"),
    *("union", "subtract", "intersect", "simplify", ""),
    *("grow", "flip_x", "flip_y", "round", ""),
    *("cut", "copy", "paste", "duplicate", "mirrored_copy", "delete", "", "hide", "lock"),
)


def step_tab(ctx: Context, step: int) -> None:
    sessions = ctx.workspace.sessions
    ctx.workspace.switch(sessions[(sessions.index(ctx.session) + step) % len(sessions)])


def step_frame(ctx: Context, step: int) -> None:
    strip = ctx.panel(Timeline).strip
    strip.go_to_column(strip.column + step)


def is_playing(ctx: Context) -> bool:
    return ctx.panel(Timeline).playing


def toggle_playing(ctx: Context) -> None:
    ctx.panel(Timeline).play(not is_playing(ctx))


def auto_fit(ctx: Context) -> None:
    ctx.docks.reveal("autofit")
    ctx.panel(AutofitPanel).propose()


def open_lab(ctx: Context, *, reach: bool = False) -> None:
    from hitbox_editor.gui.lab.window import REACH_TAB, LabWindow

    lab = ctx.window.findChild(LabWindow) or LabWindow(ctx.workspace, ctx.window)
    lab.addActions([ctx.actions[key] for key in ("save", "undo", "redo")])
    if reach:
        lab.tabs.setCurrentIndex(REACH_TAB)
    lab.showNormal() if lab.isMinimized() else lab.show()
    lab.raise_()
    lab.activateWindow()


def list_commands(ctx: Context, *, sheet: bool) -> None:
    from hitbox_editor.gui.dialogs.palette import CommandList

    dialog = CommandList(ctx.window, ctx.actions.values(), sheet=sheet)
    dialog.exec()
    dialog.deleteLater()
    if dialog.chosen is not None:
        dialog.chosen.trigger()


def about(ctx: Context) -> None:
    from PySide6.QtWidgets import QMessageBox

    text = f"<h3>Hitbox Editor {__version__}</h3><p>Named hit zones for 2D sprites. MIT licence.</p>"
    text += "<p>It uses Qt and PySide6, © The Qt Company Ltd. and others, under the GNU LGPL, version 3.</p>"
    QMessageBox.about(ctx.window, "About Hitbox Editor", text)


def canvas_menu(ctx: Context, spot: QPoint) -> None:
    """Selects what is under the cursor unless it is selected already, and shows the context menu."""
    canvas, session = ctx.canvas, ctx.session
    session.interrupt()
    frame, at, zoom = session.frame, canvas.mapping.to_hull(QPointF(spot)), canvas.view.zoom
    target = picking.pick(frame, at, zoom, session.zone, session.selection)
    if target is not None and target.selection.spelled_out(frame) - session.selection.spelled_out(frame):
        session.select(target.selection)
    zones = picking.open_zones(frame, session.zone)
    here: list[QAction | None] = []

    def offer(text: str, run: Callable[[], None]) -> None:
        action = QAction(text, canvas)
        action.triggered.connect(run)
        here.append(action)

    if (edge := picking.edge_at(frame, at, zoom, zones, inner=True)) is not None:
        offer("Insert a vertex on this edge", lambda: editing.split_edge(ctx, edge))
        if target is not None and target.kind == "zone":
            offer("Flip this edge", lambda: editing.flip_edge(ctx, edge))
    if (zone := picking.zone_at(frame, at, zones)) and (triangle := picking.triangle_at(frame, zone, at)):
        offer("Remove this triangle", lambda: editing.remove_triangle(ctx, (zone, triangle)))
    menu = widgets.pop_up(
        canvas, [*here, None, *(ctx.actions.get(key) for key in _CANVAS_MENU)], canvas.mapToGlobal(spot)
    )
    # Its entries hold zones of the document as it is, which a reload or playback would outdate.
    ctx.workspace.interrupted.connect(menu.close)
    for action in filter(None, here):
        action.setParent(menu)
