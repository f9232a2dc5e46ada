"""The timeline: `panel` has its buttons and plays, and `strip` takes the mouse and the keys."""

from hitbox_editor.gui.panels.timeline.panel import FRAME_MENU, Timeline

__all__ = ["FRAME_MENU", "Timeline"]
