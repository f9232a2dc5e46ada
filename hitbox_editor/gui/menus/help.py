"""The Help menu."""

from functools import partial

from hitbox_editor.gui.commands import viewing
from hitbox_editor.gui.menus.action import Action, Menu

MENU: Menu = (
    (
        Action("palette", "Find a command…", partial(viewing.list_commands, sheet=False),
               "Ctrl+K Ctrl+Shift+P", "search", needs_document=False),
        Action("shortcuts", "Shortcuts", partial(viewing.list_commands, sheet=True), "F1",
               needs_document=False),
        Action("about", "About", viewing.about, needs_document=False),
    ),
)  # fmt: skip
