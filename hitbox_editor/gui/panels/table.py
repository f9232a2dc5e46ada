"""Every panel: what builds it, and where it docks. Its entry in the View menu comes from here."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hitbox_editor.gui.context import Context
from hitbox_editor.gui.docks import Dock
from hitbox_editor.gui.panels.autofit import AutofitPanel
from hitbox_editor.gui.panels.inspector import Inspector
from hitbox_editor.gui.panels.problems import ProblemsPanel
from hitbox_editor.gui.panels.timeline import Timeline
from hitbox_editor.gui.panels.zones import ZonesPanel
from hitbox_editor.gui.preview.panel import PreviewPanel

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea


def _preview(ctx: Context) -> QWidget:
    panel = PreviewPanel(ctx.workspace)
    panel.lab_requested.connect(ctx.actions["lab"].trigger)
    panel.stage.set_backdrop(ctx.options["backdrop"])
    ctx.options.on("backdrop", lambda: panel.stage.set_backdrop(ctx.options["backdrop"]))
    return panel


PANELS: dict[str, tuple[Callable[[Context], QWidget], Dock]] = {
    "zones": (ZonesPanel, Dock("Zones", _LEFT, "Alt+1", width=236, height=lambda room: room * 2 // 5)),
    "inspector": (
        Inspector,
        Dock("Details", _LEFT, "Alt+2", height=lambda room: room * 3 // 5, scrolls=True),
    ),
    "preview": (_preview, Dock("Preview", _RIGHT, "Alt+3", width=310, height=lambda room: room - 270)),
    "autofit": (AutofitPanel, Dock("Auto-fit", _RIGHT, "Alt+4", height=lambda _: 270, tabbed=True)),
    "problems": (ProblemsPanel, Dock("Problems", _RIGHT, "Alt+5", tabbed=True)),
    "timeline": (Timeline, Dock("Timeline", _BOTTOM, "Alt+6", min_frames=2)),
}
