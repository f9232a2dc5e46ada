"""Draw named hit zones on sprites. Games import `hitbox_editor.runtime`."""

__version__ = "0.1.0"
