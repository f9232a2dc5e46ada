"""The timeline's strip: choosing frames and dragging bars with the mouse and the keys."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from hitbox_editor.gui.context import Context
from hitbox_editor.gui.panels.timeline.bars import BarEnd, bar_end_at
from hitbox_editor.gui.panels.timeline.contents import summary
from hitbox_editor.gui.panels.timeline.grid import NAMES, Grid
from hitbox_editor.gui.panels.timeline.painting import paint_grid
from hitbox_editor.gui.panels.timeline.steps import StepField
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.durations import duration_text

_TYPED_LANES = ("duration", "events")


class Strip(Grid):
    animation_chosen = Signal(str)

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.field = StepField(self)
        self._end: BarEnd | None = None
        """The end of a bar that is being dragged."""
        self._selecting = False
        self.viewport().setMouseTracking(True)
        ctx.workspace.interrupted.connect(self._let_go)

    def _let_go(self) -> None:
        if self._end is not None:
            self._end = None
            self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, at, keys = self.session, event.position().toPoint(), Qt.KeyboardModifier
        session.interrupt()
        column, row, lane = self.column_at(at), self.row_at(at), self.lane_at(at)
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._end = bar_end_at(self, at) if is_plain else None
        self._selecting = is_plain and self._end is None and lane is None
        if self._end is not None:
            return
        if at.x() >= NAMES and 0 <= column < len(session.sequence):
            index = session.sequence[column]
            is_among_several = len(session.frame_range) > 1 and index in session.frame_range
            if event.modifiers() & keys.ShiftModifier:
                self.extend_to_column(column)
            elif event.modifiers() & keys.ControlModifier:
                chosen = {*session.frame_range} ^ {index} | {session.index}
                session.go_to(session.index, [each for each in session.sequence if each in chosen])
            elif not is_among_several or lane == "events" or (is_plain and lane != "duration"):
                self.go_to_column(column)
            if is_plain and lane is not None and lane in _TYPED_LANES:
                self.field.ask(lane, column)
            elif is_plain and lane and not session.animation and (step := self.contents.steps.get(column)):
                self.animation_chosen.emit(step.animation.name)
        elif is_plain and at.x() < NAMES and lane == "duration":
            self.ctx.actions["in_ticks"].trigger()
        if row is not None:
            session.select(self.contents.item(row))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have chosen an animation, and so put other columns under the second.
        if self.lane_at(event.position().toPoint()) != "move":
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._end is not None:
            self._end.drag_to(at)
        elif not event.buttons():
            self.viewport().setCursor(self._cursor_at(at))
        elif self._selecting and at.x() >= NAMES:
            self.extend_to_column(self.column_at(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        end, self._end, self._selecting = self._end, None, False
        if end is not None:
            end.drop()

    def _cursor_at(self, at: QPoint) -> Qt.CursorShape:
        lane, shapes = self.lane_at(at), Qt.CursorShape
        if lane == "duration" and at.x() < NAMES:
            return shapes.PointingHandCursor
        if lane and at.x() >= NAMES and self.column_at(at) in self.contents.steps:
            if lane in _TYPED_LANES:
                return shapes.IBeamCursor
            return shapes.ArrowCursor if self.session.animation else shapes.PointingHandCursor
        return shapes.SizeHorCursor if bar_end_at(self, at) else shapes.ArrowCursor

    def tip_at(self, at: QPoint) -> str:
        column, row, lane = self.column_at(at), self.row_at(at), self.lane_at(at)
        if at.x() < NAMES and lane == "duration":
            return "Click to switch between milliseconds and ticks, of which a second has 60"
        if at.x() < NAMES or not 0 <= column < len(self.session.sequence):
            return ""
        if row is not None:
            name = self.rows[row][1]
            if (self.session.sequence[column], name) in self.contents.unusual:
                return f"The kind or properties of “{name}” differ on this frame"
            return f"Drag an end of the bar to set the frames of “{name}”"
        if lane is None or (step := self.contents.steps.get(column)) is None:
            return self.session.document.frames[self.session.sequence[column]].name
        if lane == "move":
            return f"{step.animation.name}: {summary(self.session.committed, step.animation)}"
        if lane == "duration":
            ms, ticks = (duration_text(step.ms, in_ticks, 3) for in_ticks in (False, True))
            return f"{ms} ms, or {ticks} ticks"
        return ", ".join(event.name for event in step.events) or "Click to name an event, such as a footstep"

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = self.tip_at(event.pos())
            QToolTip.showText(event.globalPos(), tip and widgets.tooltip(tip), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, keys = self.session, Qt.Key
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
        elif event.key() == keys.Key_Escape:
            session.go_to(session.index)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            session.go_to(session.index, session.sequence)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.matches(QKeySequence.StandardKey.SelectAll))
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            paint_grid(painter, self)
