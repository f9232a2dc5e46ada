"""Dragging an end of a bar, to set which frames have its zone or point."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint

from hitbox_editor.edits.items import name_of
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.spans import has, with_span
from hitbox_editor.gui.panels.timeline.grid import CELL, NAMES, Grid
from hitbox_editor.model.names import counted

_GRIP_INSIDE, _GRIP_OUTSIDE = 12, 5
"""How near to a bar's end a press takes hold of it, in pixels."""


@dataclass
class BarEnd:
    grid: Grid
    item: Selection
    run: range
    """The bar's columns before the drag."""
    is_first: bool
    column: int
    """Where the end is."""

    def drag_to(self, at: QPoint) -> None:
        """Shows the bar ending at the column boundary nearest to a position. One column always stays."""
        grid, session, run = self.grid, self.grid.session, self.run
        boundary = grid.column_at(at + QPoint(CELL // 2, 0))
        if self.is_first:
            new = range(min(max(boundary, 0), run[-1]), run.stop)
        else:
            new = range(run.start, max(min(boundary, len(session.sequence)), run.start + 1))
        if session.draft_document(lambda whole: with_span(whole, session.sequence, self.item, run, new)):
            self.column = new[0 if self.is_first else -1]
            grid.ctx.workspace.tell(f"“{name_of(self.item)}” on {counted(len(new), 'frame')} in a row")
            grid.reveal(self.column)
            grid.redraw()

    def drop(self) -> None:
        """Makes the drag one undo step, and shows the frame at this end."""
        session = self.grid.session
        session.commit("Set a bar's frames")
        self.grid.go_to_column(self.column)
        session.select(self.item)


def bar_end_at(grid: Grid, at: QPoint) -> BarEnd | None:
    if (row := grid.row_at(at)) is None or at.x() < NAMES:
        return None
    sequence, frames, item = grid.session.sequence, grid.session.committed.frames, grid.contents.item(row)

    def is_on(column: int) -> bool:
        return 0 <= column < len(sequence) and has(frames[sequence[column]], item)

    boundary = grid.column_at(at + QPoint(CELL // 2, 0))
    is_first, beyond = is_on(boundary), at.x() - grid.cell(boundary).x()
    if (
        is_first == is_on(boundary - 1)
        or not -_GRIP_OUTSIDE <= (beyond if is_first else -beyond) <= _GRIP_INSIDE
    ):
        return None
    start = stop = boundary
    while is_on(start - 1):
        start -= 1
    while is_on(stop):
        stop += 1
    return BarEnd(grid, item, range(start, stop), is_first, start if is_first else stop - 1)
