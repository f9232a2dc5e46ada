"""The File menu."""

from hitbox_editor.gui.commands import cutting, exporting, layers, opening, saving
from hitbox_editor.gui.menus.action import Action, Menu, has_art

MENU: Menu = (
    (
        Action("open", "Open…", opening.choose_files, "Ctrl+O", "open", needs_document=False),
        Action("open_folder", "Open a folder of frames…", opening.choose_folder, "Ctrl+Shift+O",
               needs_document=False),
        "Open recent",
        "Open a sample",
    ),
    (
        Action("save", "Save", saving.save, "Ctrl+S", "save"),
        Action("save_as", "Save as…", saving.save_as, "Ctrl+Shift+S"),
        Action("revert", "Reload from disk", opening.revert,
               when=lambda ctx: ctx.session.disk_digest or ctx.session.conflict),
    ),
    (
        Action("export", "Export…", exporting.export, "Ctrl+Shift+E", "export"),
        Action("export_again", "Repeat the exports", exporting.export_again, "F5 Ctrl+E"),
    ),
    (
        Action("cut_frames", "Cut the image into frames…", cutting.cut_into_frames, when=has_art),
        Action("add_strips", "Add strips…", opening.choose_strips),
        Action("layers", "Aseprite layers…", layers.choose_layers, when=layers.has_layers),
        Action("import_again", "Replace the art…", opening.import_again),
        Action("locate", "Locate the image…", opening.locate_image),
    ),
    (
        Action("close", "Close", saving.close_tab, "Ctrl+W"),
        Action("quit", "Quit", lambda ctx: ctx.window.close(), "Ctrl+Q", needs_document=False),
    ),
)  # fmt: skip
