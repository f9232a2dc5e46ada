"""The menu bar and the main toolbar, in order."""

from hitbox_editor.gui.menus import edit, file, frames, help, tiles, tools, view, zone
from hitbox_editor.gui.menus.action import Action

MENUS = {
    "&File": file.MENU,
    "&Edit": edit.MENU,
    "&Zone": zone.MENU,
    "&Tools": tools.MENU,
    "F&rames": frames.MENU,
    "T&iles": tiles.MENU,
    "&View": view.MENU,
    "&Help": help.MENU,
}
ACTIONS = {
    row.key: row for menu in MENUS.values() for rows in menu for row in rows if isinstance(row, Action)
}
_MODES = ["draw_new", "draw_add", "draw_cut"]
TOOLBAR = [["open", "save", "export"], ["undo", "redo"], ["auto_fit", "mirror"], _MODES, ["snap_landmarks"]]
LABELLED = {"auto_fit", "mirror", *_MODES}
"""The buttons that show their text beside their icon."""
