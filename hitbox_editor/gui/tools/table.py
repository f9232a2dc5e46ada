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
