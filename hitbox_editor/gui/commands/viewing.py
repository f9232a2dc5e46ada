"""Commands that change what is shown, and the canvas's context menu."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

from hitbox_editor import __version__
from hitbox_editor.gui.canvas import picking
from hitbox_editor.gui.commands import editing
from hitbox_editor.gui.widgets import controls as widgets

if TYPE_CHECKING:
    from hitbox_editor.gui.shell.window import MainWindow

_CANVAS_MENU = (
    *("rename", "triangulate", "weld", "detach", "union", "subtract", "intersect", "simplify", ""),
    *("cut", "copy", "paste", "duplicate", "mirrored_copy", "delete", "", "hide", "lock"),
)


def step_zoom(window: MainWindow, direction: int) -> None:
    window.canvas.zoom_to(window.canvas.view.stepped(direction))


def step_tab(window: MainWindow, step: int) -> None:
    sessions = window.workspace.sessions
    window.workspace.switch(sessions[(sessions.index(window.session) + step) % len(sessions)])


def step_frame(window: MainWindow, step: int) -> None:
    window.timeline.strip.go_to_column(window.timeline.strip.column + step)


def auto_fit(window: MainWindow) -> None:
    window.docks.reveal("autofit")
    window.autofit.propose()


def open_lab(window: MainWindow) -> None:
    from hitbox_editor.gui.lab.window import LabWindow

    lab = window.findChild(LabWindow) or LabWindow(window.workspace, window)
    lab.showNormal() if lab.isMinimized() else lab.show()
    lab.raise_()
    lab.activateWindow()


def list_commands(window: MainWindow, *, sheet: bool) -> None:
    from hitbox_editor.gui.dialogs.palette import CommandList

    dialog = CommandList(window, window.commands.values(), sheet=sheet)
    dialog.exec()
    dialog.deleteLater()
    if dialog.chosen is not None:
        dialog.chosen.trigger()


def about(window: MainWindow) -> None:
    text = f"<h3>Hitbox Editor {__version__}</h3><p>Named hit zones for 2D sprites. MIT licence.</p>"
    QMessageBox.about(window, "About Hitbox Editor", text)


def canvas_menu(window: MainWindow, spot: QPoint) -> None:
    """Select what is under the cursor unless it is selected already, and offer what applies there."""
    canvas, session = window.canvas, window.session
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
        offer("Insert a vertex on this edge", lambda: editing.split_edge(window, edge))
        if target is not None and target.kind == "zone":
            offer("Flip this edge", lambda: editing.flip_edge(window, edge))
    if (zone := picking.zone_at(frame, at, zones)) and (triangle := picking.triangle_at(frame, zone, at)):
        offer("Remove this triangle", lambda: editing.remove_triangle(window, (zone, triangle)))
    menu = widgets.pop_up(
        canvas, [*here, None, *(window.commands.get(key) for key in _CANVAS_MENU)], canvas.mapToGlobal(spot)
    )
    for action in filter(None, here):
        action.setParent(menu)
