"""The Tools menu."""

from hitbox_editor.gui.context import Context
from hitbox_editor.gui.menus.action import Action, Menu, choice, toggle
from hitbox_editor.gui.options import SNAP_MODES
from hitbox_editor.gui.tools.base import Tool
from hitbox_editor.gui.tools.table import DRAW_MODE_KEYS, TOOL_GROUPS


def _tool(tool: type[Tool]) -> Action:
    def run(ctx: Context) -> None:
        ctx.options["tool"] = tool.key
        ctx.canvas.setFocus()

    return choice("tool", tool.key, tool.label)._replace(run=run, keys=tool.shortcut, icon=tool.key)


def _draw_mode(mode: str, text: str, icon: str, short: str) -> Action:
    action, keys = choice("draw", mode, text), DRAW_MODE_KEYS[mode]
    return action._replace(keys=keys, icon=icon, short=short, when=lambda ctx: ctx.canvas.tool.draw_modes)


MENU: Menu = (
    *(tuple(_tool(tool) for tool in group) for group in TOOL_GROUPS),
    (
        _draw_mode("new", "Draw a new zone", "new", "New zone"),
        _draw_mode("add", "Add to the current zone", "join", "Add"),
        _draw_mode("cut", "Cut a hole in the current zone", "cut", "Cut out"),
    ),
    (
        *(choice("snap", mode, f"Snap: {text.lower()}") for mode, text in SNAP_MODES.items()),
        toggle("snap_landmarks", "Snap to landmarks", icon="magnet"),
    ),
)  # fmt: skip
