"""The View menu."""

import sys
from functools import partial

from hitbox_editor.gui.canvas.navigation import step_zoom
from hitbox_editor.gui.commands import display, viewing
from hitbox_editor.gui.docks import Dock
from hitbox_editor.gui.menus.action import Action, Menu, choice, is_sheet, toggle
from hitbox_editor.gui.panels.table import PANELS

# On macOS Qt's Ctrl is Command, and the system takes Command+Tab. Its Meta is the Control key.
_CONTROL = "Meta" if sys.platform == "darwin" else "Ctrl"


def _panel(key: str, dock: Dock) -> Action:
    action = Action(f"dock_{key}", f"{dock.title} panel", lambda ctx: ctx.docks.toggle(key), dock.keys)
    return action._replace(checked=lambda ctx: ctx.docks.is_open(key))


def _theme(name: str) -> Action:
    return choice("theme", name, f"{name.capitalize()} theme")._replace(needs_document=False)


def _centre(name: str, text: str, keys: str, icon: str) -> Action:
    action = Action(
        f"show_{name}", text, partial(display.show_view, name=name), keys, icon, short=name.capitalize()
    )
    return action._replace(checked=lambda ctx: ctx.options["centre"] == name)


MENU: Menu = (
    (
        _centre("canvas", "Go to the canvas", "Alt+0", "edit"),
        _centre("overview", "Overview of all frames", "F3", "overview")._replace(when=is_sheet),
        _centre("preview", "Large preview", "F4", "preview"),
        Action("lab", "Lab", viewing.open_lab, "F6", "lab"),
        Action("reach", "Reach of a move", partial(viewing.open_lab, reach=True), "F7"),
    ),
    (
        Action("fit_view", "Fit in the window", lambda ctx: ctx.main_view.fit(), "F", "zoom"),
        Action("actual_size", "Zoom to 100%", lambda ctx: ctx.main_view.zoom_to(1), "Ctrl+0"),
        Action("zoom_in", "Zoom in", lambda ctx: step_zoom(ctx.main_view, 1), "Ctrl++ Ctrl+= +"),
        Action("zoom_out", "Zoom out", lambda ctx: step_zoom(ctx.main_view, -1), "Ctrl+- -"),
        toggle("wheel_pans", "Scroll to pan, Ctrl+scroll to zoom"),
    ),
    (
        Action("display", "Backdrop and fill…", display.choose_display, icon="display"),
        Action("next_backdrop", "Next backdrop", display.next_backdrop, "Shift+B"),
        toggle("pixel_grid", "Pixel grid", "G"),
        toggle("triangles", "Triangles", "Shift+T"),
        toggle("labels", "Names", "Shift+N"),
        toggle("fit_overlay", "Missed and extra pixels", "D", "shown"),
    ),
    (
        *(_panel(key, dock) for key, (_, dock) in PANELS.items()),
        Action("reset_layout", "Reset the layout", lambda ctx: ctx.docks.reset()),
    ),
    (
        Action("next_tab", "Next tab", partial(viewing.step_tab, step=1), f"{_CONTROL}+Tab Ctrl+PgDown"),
        Action("previous_tab", "Previous tab", partial(viewing.step_tab, step=-1),
               f"{_CONTROL}+Shift+Tab Ctrl+PgUp"),
    ),
    tuple(_theme(name) for name in ("system", "light", "dark")),
)  # fmt: skip
