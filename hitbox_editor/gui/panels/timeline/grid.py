"""The timeline's columns and rows, and where they lie."""

from PySide6.QtCore import QPoint, QRect, QSize, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from hitbox_editor.gui.canvas.thumbnails import Thumbnails
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.panels.timeline.contents import Contents

NAMES, CELL, HEAD, ROW = 104, 50, 62, 14
"""The widths of the names and of a frame, and the heights of the thumbnails and of a row."""
LANES = ("move", "duration", "events")
"""The rows about steps, which stay under the thumbnails while those of zones and points scroll."""
_FEWEST_ROWS = 4
"""Rows to leave room for, so that the canvas does not shrink as the first zones are drawn."""


class Grid(QAbstractScrollArea):
    """A column per step of the chosen animation, or per frame."""

    relisted = Signal()

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx = ctx
        self.thumbnails = Thumbnails(ctx.workspace)
        self.contents = Contents(ctx.session)
        self._column = 0
        self._shown: object = None
        self.setAccessibleName("Frames")
        self.setFrameShape(self.Shape.NoFrame)
        self.setMinimumHeight(HEAD + ROW + 16)
        self.horizontalScrollBar().setSingleStep(CELL)
        self.verticalScrollBar().setSingleStep(ROW)
        ctx.workspace.changed.connect(self._follow)
        for signal in (ctx.workspace.art_changed, ctx.checker.found):
            signal.connect(self.redraw)
        ctx.options.on("in_ticks", self.redraw)

    @property
    def session(self) -> Session:
        return self.ctx.session

    @property
    def rows(self) -> list[tuple[str, str]]:
        return self.contents.rows

    @property
    def lanes(self) -> tuple[str, ...]:
        return LANES if self.contents.steps else ()

    @property
    def top(self) -> int:
        """The y at which the rows of zones and points start."""
        return HEAD + len(self.lanes) * ROW

    def sizeHint(self) -> QSize:
        """Returns a size that shows every row, with the scroll bar under them."""
        bar = self.horizontalScrollBar()
        rows = max(len(self.rows), _FEWEST_ROWS)
        return QSize(400, self.top + rows * ROW + 2 + bar.sizeHint().height())

    @property
    def column(self) -> int:
        """The current frame's index in the sequence, where one frame may come several times."""
        sequence, index = self.session.sequence, self.session.index
        if self._column >= len(sequence) or sequence[self._column] != index:
            self._column = sequence.index(index) if index in sequence else 0
        return self._column

    def go_to_column(self, column: int) -> None:
        sequence = self.session.sequence
        self._column = column % len(sequence)
        self.session.go_to(sequence[self._column])

    def extend_to_column(self, column: int) -> None:
        """Selects the frames from the current one to a column, without changing the current frame."""
        session = self.session
        first, last = sorted((self.column, min(max(column, 0), len(session.sequence) - 1)))
        session.go_to(session.index, session.sequence[first : last + 1])

    def relist(self) -> None:
        self.contents = Contents(self.session)
        self._set_ranges()
        self.relisted.emit()

    def _set_ranges(self) -> None:
        area = self.viewport().size()
        for bar, total, seen in (
            (self.horizontalScrollBar(), len(self.session.sequence) * CELL, area.width() - NAMES),
            (self.verticalScrollBar(), len(self.rows) * ROW, area.height() - self.top),
        ):
            bar.setRange(0, max(0, total - seen))
            bar.setPageStep(seen)
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update()

    def reveal(self, column: int) -> None:
        bar, left = self.horizontalScrollBar(), column * CELL
        bar.setValue(min(left, max(bar.value(), left + CELL - bar.pageStep())))

    def _follow(self) -> None:
        session, selection = self.session, self.session.selection
        shown = (id(session), self.column, session.frame_range, selection.zones, selection.points)
        if shown != self._shown:
            self._shown = shown
            if len(session.frame_range) == 1:
                self.reveal(self.column)
            self.redraw()

    def cell(self, column: int, row: int | str | None = None) -> QRect:
        """Returns the rectangle of a column's thumbnail, or of its cell in a numbered row or a named lane."""
        x = NAMES + column * CELL - self.horizontalScrollBar().value()
        if row is None:
            return QRect(x, 0, CELL, HEAD)
        if isinstance(row, str):
            return QRect(x, HEAD + LANES.index(row) * ROW, CELL, ROW)
        return QRect(x, self.top + row * ROW - self.verticalScrollBar().value(), CELL, ROW)

    def column_at(self, at: QPoint) -> int:
        return (at.x() - NAMES + self.horizontalScrollBar().value()) // CELL

    def row_at(self, at: QPoint) -> int | None:
        row = (at.y() - self.top + self.verticalScrollBar().value()) // ROW
        return row if at.y() >= self.top and row < len(self.rows) else None

    def lane_at(self, at: QPoint) -> str | None:
        return LANES[(at.y() - HEAD) // ROW] if HEAD <= at.y() < self.top else None

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta = event.angleDelta()
        rows = event.position().y() > self.top and self.verticalScrollBar().maximum() and not delta.x()
        bar = self.verticalScrollBar() if rows else self.horizontalScrollBar()
        bar.setValue(bar.value() - (delta.x() or delta.y()) * bar.singleStep() // 60)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_ranges()
