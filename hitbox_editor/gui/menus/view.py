"""The View menu."""

from functools import partial

from hitbox_editor.gui.commands import viewing
from hitbox_editor.gui.docks import Dock
from hitbox_editor.gui.menus.action import Action, Menu, choice, toggle
from hitbox_editor.gui.panels.table import PANELS


def _panel(key: str, dock: Dock) -> Action:
    action = Action(f"dock_{key}", f"{dock.title} panel", lambda ctx: ctx.docks.toggle(key), dock.keys)
    return action._replace(checked=lambda ctx: ctx.docks.is_open(key))


def _theme(name: str) -> Action:
    return choice("theme", name, f"{name.capitalize()} theme")._replace(needs_document=False)


MENU: Menu = (
    (
        Action("fit_view", "Fit in the window", lambda ctx: ctx.canvas.fit(), "F", "zoom"),
        Action("actual_size", "Zoom to 100%", lambda ctx: ctx.canvas.zoom_to(1), "Ctrl+0"),
        Action("zoom_in", "Zoom in", partial(viewing.step_zoom, direction=1), "Ctrl++ Ctrl+= +"),
        Action("zoom_out", "Zoom out", partial(viewing.step_zoom, direction=-1), "Ctrl+- -"),
        toggle("wheel_pans", "Scroll to pan, Ctrl+scroll to zoom"),
    ),
    (
        toggle("pixel_grid", "Pixel grid", "G"),
        toggle("triangles", "Triangles", "Shift+T"),
        toggle("labels", "Names", "Shift+N"),
        toggle("fit_overlay", "Missed and extra pixels", "D", "shown"),
    ),
    (
        Action("lab", "Lab", viewing.open_lab, "F6", "lab"),
        *(_panel(key, dock) for key, (_, dock) in PANELS.items()),
        Action("focus_canvas", "Go to the canvas", lambda ctx: ctx.canvas.setFocus(), "Alt+0"),
        Action("reset_layout", "Reset the layout", lambda ctx: ctx.docks.reset()),
    ),
    (
        Action("next_tab", "Next tab", partial(viewing.step_tab, step=1), "Ctrl+Tab Ctrl+PgDown"),
        Action("previous_tab", "Previous tab", partial(viewing.step_tab, step=-1),
               "Ctrl+Shift+Tab Ctrl+PgUp"),
    ),
    tuple(_theme(name) for name in ("system", "light", "dark")),
)  # fmt: skip
