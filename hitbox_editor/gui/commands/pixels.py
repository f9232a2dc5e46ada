"""Commands that round, flip and grow the selection."""

from hitbox_editor.edits import pixels
from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.widgets.controls import NumberBox
from hitbox_editor.model import Frame


def round_to_pixels(ctx: Context) -> None:
    """Rounds the selection or, with none, everything, on the selected frames."""
    selection = ctx.session.selection
    ctx.session.edit_selection(
        "Round to whole pixels", lambda frame: pixels.round_to_pixels(frame, selection or everything(frame))
    )


def flip(ctx: Context, *, vertically: bool) -> None:
    """Flips the selection in place or, with none, everything about the frame's middle, as art is flipped."""
    selection = ctx.session.selection

    def edit(frame: Frame) -> Frame:
        middle = frame.to_hull(frame.size[0] / 2, frame.size[1] / 2)
        pivot = selection.centre(frame) if selection else middle
        return pixels.flip(
            frame, selection.within(frame) if selection else everything(frame), pivot, vertically=vertically
        )

    ctx.session.edit_selection("Flip", edit)


def grow(ctx: Context) -> None:
    from hitbox_editor.gui.dialogs.numbers import edit_by_numbers

    names, distance = ctx.session.selection.zones, NumberBox("Grow by", -1000, 1000, suffix=" px")
    distance.setToolTip("A negative number shrinks.")
    edit_by_numbers(
        ctx,
        "Grow or shrink",
        [(distance, 1)],
        lambda frame, own, by: pixels.grow(frame, own.zones, by),
        Selection(zones=names),
    )
