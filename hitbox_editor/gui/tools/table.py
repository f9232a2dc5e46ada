"""Every tool, in the order of the toolbar. The menu, shortcuts and hints come from here."""

from hitbox_editor.gui.tools.base import Tool
from hitbox_editor.gui.tools.knife import KnifeTool
from hitbox_editor.gui.tools.landmark import LandmarkTool
from hitbox_editor.gui.tools.muzzle import MuzzleTool
from hitbox_editor.gui.tools.origin import OriginTool
from hitbox_editor.gui.tools.outline import OutlineTool, TriangleTool
from hitbox_editor.gui.tools.primitives import BoxTool, CircleTool
from hitbox_editor.gui.tools.select import SelectTool
from hitbox_editor.gui.tools.trace import BackgroundTool, ColourTool, RegionTool
from hitbox_editor.gui.tools.transform import TransformTool

TOOL_GROUPS: tuple[tuple[type[Tool], ...], ...] = (
    (SelectTool, TransformTool),
    (OutlineTool, BoxTool, CircleTool, LandmarkTool, TriangleTool),
    (KnifeTool, MuzzleTool, OriginTool),
    (RegionTool, ColourTool, BackgroundTool),
)
TOOLS = {tool.key: tool for group in TOOL_GROUPS for tool in group}
DRAW_MODE_KEYS = {"new": "1", "add": "2", "cut": "3"}


def options_typed(text: str) -> dict[str, str]:
    """Returns the options that the text sets if it is just a tool's key, a draw mode's, or one of each."""
    by_key = {tool.shortcut: ("tool", key) for key, tool in TOOLS.items()}
    by_key |= {key: ("draw", mode) for mode, key in DRAW_MODE_KEYS.items()}
    keys = [f"Shift+{char}" if char.isupper() else char.upper() for char in text]
    options = dict(by_key[key] for key in keys if key in by_key)
    return options if len(options) == len(text) else {}
