"""The middle of the window: the tabs, over the canvas or the view that has taken its place."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from hitbox_editor.gui.context import Context
from hitbox_editor.gui.preview.panel import PreviewPanel
from hitbox_editor.gui.shell.notices import NoticeBar
from hitbox_editor.gui.widgets import controls as widgets

if TYPE_CHECKING:
    from hitbox_editor.gui.overview.panel import Overview

_BUTTONS = ("show_canvas", "show_overview", "show_preview", "display")


class Centre(QWidget):
    """Follows the option `centre`. The preview swaps places with the canvas, so that editing can go on."""

    def __init__(self, ctx: Context, tabs: QWidget, notice: NoticeBar) -> None:
        super().__init__()
        self._ctx, self._notice = ctx, notice
        self.overview: Overview | None = None
        """Built when it is first shown."""
        self._views = QStackedWidget()
        self._views.addWidget(ctx.canvas)
        bar = QHBoxLayout()
        bar.setSpacing(2)
        bar.addWidget(tabs, 1)
        for key in _BUTTONS:
            button = widgets.action_button(ctx.actions[key], text=key != "display")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            bar.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(bar)
        layout.addWidget(self._views, 1)
        ctx.options.on("centre", self._show_view)
        ctx.options.on("tool", self._leave_overview)
        ctx.workspace.switched.connect(self._leave_overview)

    def _leave_overview(self) -> None:
        if self._ctx.options["centre"] == "overview":
            self._ctx.options["centre"] = "canvas"

    def _show_view(self) -> None:
        ctx, name = self._ctx, self._ctx.options["centre"]
        canvas, preview, dock = ctx.canvas, ctx.panel(PreviewPanel), ctx.docks.widgets["preview"]
        docked, central = (canvas, preview) if name == "preview" else (preview, canvas)
        if dock.widget() is not docked:
            self._views.addWidget(central)
            dock.setWidget(docked)
            dock.setWindowTitle("Canvas" if docked is canvas else "Preview")
            docked.show()
        page: QWidget = central
        ctx.main_view = preview.stage if name == "preview" else canvas
        if name == "overview":
            from hitbox_editor.gui.overview.panel import Overview

            page = self.overview = self.overview or Overview(ctx)
            ctx.main_view = self.overview.grid
            self._views.addWidget(page)
        self._views.setCurrentWidget(page)
        self._notice.move_to(None if page is canvas else self.layout())
        # Fields hand the focus back to the canvas, which must pass it on while it is hidden.
        canvas.setFocusProxy(page if name == "overview" else None)  # type: ignore[arg-type]
        page.setFocus()
