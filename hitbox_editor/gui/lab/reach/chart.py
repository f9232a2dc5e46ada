"""The reach chart, in which a click chooses a frame and a distance."""

from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.lab.reach.chart import Chart
from hitbox_editor.lab.reach.ranges import Reach

_ALIGN = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}
_SNAP_PX = 4
"""A click this near to the end of a range goes exactly there."""


class ReachChart(QWidget):
    chosen = Signal(int, float)
    """A step and a distance."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Reach chart")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._reach: Reach | None = None
        self.chart: Chart | None = None
        self._step, self._distance = 0, 0.0

    def set_reach(self, reach: Reach | None) -> None:
        self._reach = reach
        self.chart = Chart(reach, self.width(), self.fontMetrics().height()) if reach else None
        self.setMinimumHeight(round(self.chart.height) + 4 if self.chart else 0)
        self.setAccessibleDescription(
            "\n".join(row.description for row in self.chart.rows) if self.chart else ""
        )
        self.update()

    def set_cursor(self, step: int, distance: float) -> None:
        self._step, self._distance = step, distance
        self.update()

    def step_box(self, step: int) -> QRectF:
        """Returns the rectangle of a step's row and lanes."""
        rows = [row for row in self.chart.rows if row.step == step] if self.chart else []
        return QRectF(0, rows[0].top, self.width(), rows[-1].bottom - rows[0].top) if rows else QRectF()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_reach(self._reach)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chart, reach, (x, y) = self.chart, self._reach, event.position().toTuple()
        if chart is None or reach is None or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        row = chart.row_at(y)
        step = self._step if row is None else row.step
        distance = self._distance
        if chart.left - _SNAP_PX <= x <= chart.right:
            steps = reach.steps if step is None else [reach.steps[step]]
            ends = [
                end for each in steps for ranges in each.zones.values() for span in ranges for end in span
            ]
            near = [end for end in ends if abs(chart.x_of(end) - x) <= _SNAP_PX]
            distance = min(
                near, key=lambda end: abs(chart.x_of(end) - x), default=round(chart.distance_at(x))
            )
        if step is None:  # In the whole move's row, go to the step that connects first.
            landing = (
                n for n, each in enumerate(reach.steps) if any(a <= distance <= b for a, b in each.ranges)
            )
            step = next(landing, self._step)
        self.chosen.emit(step, distance)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.chart and (row := self.chart.row_at(event.y())):
            QToolTip.showText(event.globalPos(), widgets.tooltip(row.description), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        roles = {
            "text": QColor(colours.text),
            "faint": QColor(colours.faint),
            "rule": theme.faded(colours.faint, 50),
            "band": theme.faded(colours.faint, 28),
            "pushed": theme.faded(colours.base, 150),
            "hit": QColor("#3ba86c"),
            "dead": theme.faded(colours.error, 60),
            "warning": QColor(colours.error),
        }
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.base))
            if self.chart is None:
                return
            painter.fillRect(self.step_box(self._step), theme.faded(colours.accent, 45))
            for box, colour, text, align in self.chart.marks:
                rect, ink = QRectF(*box), roles.get(colour) or QColor(colour)
                if not rect.intersects(event.rect()):
                    continue
                if text is None:
                    painter.fillRect(rect, ink)
                else:
                    painter.setPen(ink)
                    text = self.fontMetrics().elidedText(
                        text, Qt.TextElideMode.ElideMiddle, int(rect.width())
                    )
                    painter.drawText(rect, _ALIGN[align] | Qt.AlignmentFlag.AlignVCenter, text)
            if self._distance <= self.chart.limit:
                x = self.chart.x_of(self._distance)
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.drawLine(QLineF(x, self.chart.top - 4, x, self.chart.height))
