"""Commands on the selected tiles, each one undo step."""

from dataclasses import replace

from hitbox_editor.art.frames import frame_image
from hitbox_editor.edits import tiles, transform
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.commands.ranges import on_each
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.panels.autofit import AutofitPanel
from hitbox_editor.model import Frame
from hitbox_editor.model.names import counted


def _selected(ctx: Context) -> list[Frame]:
    return [ctx.session.document.frames[index] for index in ctx.session.frame_range]


def fit(ctx: Context) -> None:
    """Fits the shape Tile on the selected frames, whichever shape the Auto-fit panel shows."""
    from hitbox_editor.autofit.frame import fit_frame

    options = replace(ctx.panel(AutofitPanel).fit_options(), shape="tile", region=None, colour=None)

    def fitted(frame: Frame) -> Frame:
        zone = tiles.tile_zone(frame)
        if frame.image is None or zone.locked:
            return frame
        return fit_frame(frame, frame_image(frame), options, zone.name)

    on_each(ctx, "Fit as tiles", ctx.session.frame_range, fitted)


def set_shape(ctx: Context, shape: str) -> None:
    title = tiles.STOCK_SHAPES[shape].title
    if ctx.session.edit_range("Tile shape", lambda frame: tiles.with_stock_shape(frame, shape)):
        ctx.workspace.tell(f"{title}: {counted(len(ctx.session.frame_range), 'tile')}.")


def clear(ctx: Context) -> None:
    """Deletes the solid zones of the selected frames."""

    def cleared(frame: Frame) -> Frame:
        return transform.delete(frame, Selection(zones=tuple(zone.name for zone in tiles.solid_zones(frame))))

    ctx.session.edit_range("No collision", cleared)


def are_one_way(ctx: Context) -> bool:
    return tiles.are_one_way(_selected(ctx))


def toggle_one_way(ctx: Context) -> None:
    """Makes the selected tiles one-way or, if all of them are, solid from every side."""
    tiles.require_solid(_selected(ctx))
    one_way, count = not are_one_way(ctx), sum(bool(tiles.solid_zones(frame)) for frame in _selected(ctx))
    if ctx.session.edit_range("One-way", lambda frame: tiles.with_one_way(frame, one_way)):
        sides = "only from above" if one_way else "from every side"
        ctx.workspace.tell(f"{counted(count, 'tile blocks', 'tiles block')} {sides}.")
