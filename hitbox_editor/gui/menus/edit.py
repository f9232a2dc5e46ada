"""The Edit menu."""

from functools import partial

from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.gui.commands import editing, pixels
from hitbox_editor.gui.menus.action import Action, Menu, has_named, has_selection, is_annotated

MENU: Menu = (
    (
        Action("undo", "Undo", editing.undo, "Ctrl+Z", "undo",
               lambda ctx: ctx.session.history.last or ctx.session.proposal or ctx.canvas.tool.has_points()),
        Action("redo", "Redo", lambda ctx: ctx.session.redo(), "Ctrl+Shift+Z Ctrl+Y", "redo",
               lambda ctx: ctx.session.history.next),
    ),
    (
        Action("cut", "Cut", editing.cut, "Ctrl+X", when=has_selection),
        Action("copy", "Copy", editing.copy, "Ctrl+C", when=is_annotated),
        Action("paste", "Paste", editing.paste, "Ctrl+V"),
        Action("duplicate", "Duplicate", editing.duplicate, "Ctrl+D", "duplicate", has_named),
        Action("delete", "Delete", editing.delete, "Del Backspace", "delete", has_selection),
    ),
    (
        Action("select_all", "Select all", lambda ctx: ctx.session.select(everything(ctx.session.frame)),
               "Ctrl+A"),
        Action("select_none", "Select nothing", lambda ctx: ctx.session.select(Selection()), "Ctrl+Shift+A"),
        Action("next_vertex", "Select the next vertex", partial(editing.step_selection, step=1),
               "] Alt+Right"),
        Action("previous_vertex", "Select the previous vertex", partial(editing.step_selection, step=-1),
               "[ Alt+Left"),
    ),
    (
        Action("transform", "Move, rotate and scale…", editing.transform_by_numbers, "Shift+R",
               when=is_annotated),
        Action("flip_x", "Flip horizontally", partial(pixels.flip, vertically=False), "Shift+H",
               when=is_annotated),
        Action("flip_y", "Flip vertically", partial(pixels.flip, vertically=True), "Shift+V",
               when=is_annotated),
        Action("round", "Round to whole pixels", pixels.round_to_pixels, "Ctrl+R", when=is_annotated),
    ),
    (
        Action("add_landmark", "Add a landmark at…", partial(editing.add_by_numbers, what="landmark"),
               "Shift+L"),
        Action("add_muzzle", "Add a muzzle at…", partial(editing.add_by_numbers, what="muzzle"), "Shift+M"),
        Action("centre_origin", "Centre the origin", editing.centre_origin),
    ),
)  # fmt: skip
