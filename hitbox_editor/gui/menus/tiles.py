"""The Tiles menu. Its commands work on the selected frames."""

from functools import partial

from hitbox_editor.edits.tiles import STOCK_SHAPES
from hitbox_editor.gui.commands import tiles
from hitbox_editor.gui.menus.action import Action, Menu, has_art

MENU: Menu = (
    (
        Action("fit_tiles", "Fit as tiles", tiles.fit, when=has_art),
        Action("one_way", "One-way", tiles.toggle_one_way, "Shift+U", checked=tiles.are_one_way),
        Action("clear_tiles", "No collision", tiles.clear),
    ),
    tuple(
        Action(f"tile_{key}", shape.title, partial(tiles.set_shape, shape=key), icon=f"tile_{key}")
        for key, shape in STOCK_SHAPES.items()
    ),
)
