"""The timeline's strip: a thumbnail per frame, and a row per zone or point that shows where it exists."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.canvas.thumbnails import Thumbnails
from hitbox_editor.gui.documents.checker import Checker
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Frame
from hitbox_editor.model.names import counted, printable
from hitbox_editor.model.palette import zone_colour

NAMES, CELL, HEAD, ROW = 104, 50, 62, 15
"""The widths of the names and of a frame, and the heights of the thumbnails and of a row."""
_THUMB = 44
_BADGES = {"stale": "stale", "review": "check", "art-gone": "gone"}


class Strip(QAbstractScrollArea):
    """Paints only the columns in view, so thumbnails are made on demand."""

    def __init__(self, workspace: Workspace, checker: Checker) -> None:
        super().__init__()
        self._workspace, self._checker = workspace, checker
        self.thumbnails = Thumbnails(workspace)
        self.rows: list[tuple[str, str]] = []
        """`zone` or `point`, and the name."""
        self._column = 0
        self._shown: object = None
        self.setAccessibleName("Frames")
        self.setFrameShape(self.Shape.NoFrame)
        self.setMinimumHeight(HEAD + ROW + 16)
        self.horizontalScrollBar().setSingleStep(CELL)
        self.verticalScrollBar().setSingleStep(ROW)
        workspace.settled.connect(self.relist)
        workspace.changed.connect(self._follow)
        workspace.art_changed.connect(self._redraw)
        checker.found.connect(self._redraw)

    def sizeHint(self) -> QSize:
        return QSize(400, HEAD + 4 * ROW + 4)

    @property
    def column(self) -> int:
        """The current frame's index in the sequence, where one frame may come several times."""
        session = self._workspace.session
        sequence = session.sequence
        if self._column >= len(sequence) or sequence[self._column] != session.index:
            self._column = sequence.index(session.index) if session.index in sequence else 0
        return self._column

    def go_to_column(self, column: int) -> None:
        sequence = self._workspace.session.sequence
        self._column = column % len(sequence)
        self._workspace.session.go_to(sequence[self._column])

    def extend_to_column(self, column: int) -> None:
        """Selects the frames from the current one to a column, without changing the current frame."""
        session = self._workspace.session
        first, last = sorted((self.column, min(max(column, 0), len(session.sequence) - 1)))
        session.go_to(session.index, session.sequence[first : last + 1])

    def relist(self) -> None:
        session = self._workspace.session
        frames = [session.document.frames[index] for index in session.sequence]
        self.rows = list(dict.fromkeys(("zone", zone.name) for frame in frames for zone in frame.zones))
        self.rows += dict.fromkeys(("point", point.name) for frame in frames for point in frame.points)
        area = self.viewport().size()
        for bar, total, seen in (
            (self.horizontalScrollBar(), len(frames) * CELL, area.width() - NAMES),
            (self.verticalScrollBar(), len(self.rows) * ROW, area.height() - HEAD),
        ):
            bar.setRange(0, max(0, total - seen))
            bar.setPageStep(seen)
        self.viewport().update()

    def _redraw(self) -> None:
        self.viewport().update()

    def _follow(self) -> None:
        session = self._workspace.session
        selection = session.selection
        shown = (id(session), self.column, session.frame_range, selection.zones, selection.points)
        if shown != self._shown:
            self._shown, bar, left = shown, self.horizontalScrollBar(), self.column * CELL
            if len(session.frame_range) == 1:
                bar.setValue(min(left, max(bar.value(), left + CELL - bar.pageStep())))
            self.viewport().update()

    def cell(self, column: int, row: int | None = None) -> QRect:
        """Returns the rectangle of a column's thumbnail or, with `row`, of its bar in that row."""
        x = NAMES + column * CELL - self.horizontalScrollBar().value()
        if row is None:
            return QRect(x, 0, CELL, HEAD)
        return QRect(x, HEAD + row * ROW - self.verticalScrollBar().value(), CELL, ROW)

    def _column_at(self, at: QPoint) -> int:
        return (at.x() - NAMES + self.horizontalScrollBar().value()) // CELL

    def _entry(self, row: int) -> Selection:
        what, name = self.rows[row]
        return Selection(zones=(name,)) if what == "zone" else Selection(points=frozenset({name}))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, at, keys = self._workspace.session, event.position().toPoint(), Qt.KeyboardModifier
        column, row = self._column_at(at), (at.y() - HEAD + self.verticalScrollBar().value()) // ROW
        if at.x() >= NAMES and 0 <= column < len(session.sequence):
            index = session.sequence[column]
            if event.modifiers() & keys.ShiftModifier:
                self.extend_to_column(column)
            elif event.modifiers() & keys.ControlModifier:
                chosen = {*session.frame_range} ^ {index} | {session.index}
                session.go_to(session.index, [each for each in session.sequence if each in chosen])
            elif event.button() == Qt.MouseButton.LeftButton or index not in session.frame_range:
                self.go_to_column(column)
        if at.y() >= HEAD and 0 <= row < len(self.rows):
            session.select(self._entry(row))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if event.buttons() & Qt.MouseButton.LeftButton and not event.modifiers() and at.x() >= NAMES:
            self.extend_to_column(self._column_at(at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, keys = self._workspace.session, Qt.Key
        extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        chosen = set(session.frame_range)
        ends = [column for column, index in enumerate(session.sequence) if index in chosen] or [0]
        start = self.column if not extending else ends[0] if ends[0] < self.column else ends[-1]
        moves: dict[int, int] = {
            keys.Key_Left: start - 1,
            keys.Key_Right: start + 1,
            keys.Key_Home: 0,
            keys.Key_End: len(session.sequence) - 1,
        }
        if event.key() in moves:
            (self.extend_to_column if extending else self.go_to_column)(moves[event.key()])
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            session.go_to(session.index, session.sequence)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.matches(QKeySequence.StandardKey.SelectAll))
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta = event.angleDelta()
        rows = event.position().y() > HEAD and self.verticalScrollBar().maximum() and not delta.x()
        bar = self.verticalScrollBar() if rows else self.horizontalScrollBar()
        bar.setValue(bar.value() - (delta.x() or delta.y()) * bar.singleStep() // 60)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relist()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, colours, area = self._workspace.session, theme.current(), self.viewport().rect()
        sequence, chosen = session.sequence, set(session.frame_range)
        first = self.horizontalScrollBar().value() // CELL
        top = self.verticalScrollBar().value() // ROW
        rows = range(top, min(len(self.rows), top + area.height() // ROW + 1))
        with QPainter(self.viewport()) as painter:
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.88)
            painter.setFont(font)
            painter.fillRect(area, QColor(colours.base))
            for column in range(first, min(len(sequence), first + area.width() // CELL + 2)):
                index, box = sequence[column], self.cell(column)
                if index in chosen:
                    painter.fillRect(box.x(), 0, CELL, area.height(), theme.faded(colours.accent, 55))
                painter.setClipRect(area.adjusted(0, HEAD, 0, 0))
                for row in rows:
                    self._paint_bar(painter, session.document.frames[index], column, row)
                painter.setClipping(False)
                self._paint_head(
                    painter, index, box, current=index == session.index and column == self.column
                )
            painter.fillRect(0, 0, NAMES, area.height(), QColor(colours.window))
            painter.setPen(QColor(colours.text))
            name = painter.fontMetrics().elidedText(
                printable(session.frame.name), Qt.TextElideMode.ElideMiddle, NAMES - 10
            )
            count = f"{len(chosen)} selected" if len(chosen) > 1 else counted(len(sequence), "frame")
            painter.drawText(QRect(6, 0, NAMES - 8, HEAD), Qt.AlignmentFlag.AlignVCenter, f"{name}\n{count}")
            painter.setClipRect(area.adjusted(0, HEAD, 0, 0))
            for row in rows:
                painter.setPen(
                    QColor(colours.faint if self._entry(row) - session.selection else colours.text)
                )
                box = QRect(6, self.cell(0, row).y(), NAMES - 8, ROW)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, printable(self.rows[row][1]))

    def _paint_bar(self, painter: QPainter, frame: Frame, column: int, row: int) -> None:
        (what, name), box = self.rows[row], self.cell(column, row)
        if what == "zone" and (zone := frame.zone(name)) and not zone.is_empty():
            painter.fillRect(box.adjusted(1, 3, -1, -3), QColor(zone_colour(frame, zone)))
        elif what == "point" and frame.point(name):
            painter.fillRect(box.adjusted(20, 3, -20, -3), QColor(theme.current().muzzle))

    def _paint_head(self, painter: QPainter, index: int, box: QRect, *, current: bool) -> None:
        colours, spot = theme.current(), QRect(box.x() + 3, 3, _THUMB, _THUMB)
        painter.fillRect(spot, QColor(colours.checker[1]))
        self.thumbnails.paint(painter, index, spot)
        if current:
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawRect(spot.adjusted(-1, -1, 1, 1))
        foot = QRect(spot.x(), spot.bottom() + 2, _THUMB, HEAD - _THUMB - 5)
        problem = self._checker.art_problems.get(index)
        if problem is not None:
            painter.fillRect(foot, QColor(theme.DARK.warning))
        painter.setPen(QColor("black" if problem else colours.text if current else colours.faint))
        painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, _BADGES[problem.code] if problem else str(index))
