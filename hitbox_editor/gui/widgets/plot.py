"""A small plot in the theme's colours: a line, or a scatter of labelled points."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from hitbox_editor.gui.widgets import theme

_PICK_PX = 24
"""How far from a point of a scatter a click still selects it. On a line, only x counts."""
_X_TICK_PX, _Y_TICK_PX = 48, 26
"""The minimum room for one tick's label."""
_KEY_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


class PlotPoint(NamedTuple):
    x: float
    y: float
    label: str = ""


@dataclass(frozen=True)
class Axis:
    title: str
    unit: str = ""
    """Follows each number, such as `%`."""
    log: bool = False
    """Values on it must be above zero."""
    integer: bool = False
    """Ticks are only at integers."""
    include: tuple[float, ...] = ()
    """Values that the axis spans whatever the points, such as 0."""

    def text(self, value: float) -> str:
        return f"{float(f'{value:.3g}'):g}{self.unit}"

    def ticks(self, values: Sequence[float], max_ticks: int) -> list[float]:
        """Returns two or more round numbers, the first and last of which enclose the values."""
        low, high = min((*values, *self.include)), max((*values, *self.include))
        if self.log:
            powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
            factors = (1, 2, 5) if 3 * math.log10(high / low) + 2 <= max_ticks else (1,)
            ladder = [factor * 10.0**power for power in powers for factor in factors]
            first = bisect_right(ladder, low) - 1
            return ladder[first : max(bisect_left(ladder, high), first + 1) + 1]
        rough = (high - low or 1) / max(max_ticks, 2)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        step = max(step, 1) if self.integer else step
        first = math.floor(round(low / step, 9))
        return [step * n for n in range(first, max(math.ceil(round(high / step, 9)), first + 1) + 1)]

    def fraction(self, value: float, ticks: Sequence[float]) -> float:
        """Returns where a value lies on the axis: 0 at the first tick and 1 at the last."""
        scale: Callable[[float], float] = math.log if self.log else float
        return (scale(value) - scale(ticks[0])) / (scale(ticks[-1]) - scale(ticks[0]))


class Plot(QWidget):
    """With `line`, the points are joined in the order given. The selected one is ringed."""

    picked = Signal(int)
    """The user selected the point of this index, by a click or with the arrow keys, Home or End."""

    def __init__(self, name: str, x: Axis, y: Axis, *, line: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 90)
        self.setMouseTracking(True)
        self._x, self._y, self._line = x, y, line
        self._empty = ""
        self.points: tuple[PlotPoint, ...] = ()
        self.selected: int | None = None

    def sizeHint(self) -> QSize:
        return QSize(260, 110)

    def set_points(
        self, points: Sequence[PlotPoint], selected: int | None = None, *, empty: str = ""
    ) -> None:
        """`empty` is shown if there are no points."""
        self.points, self._empty = tuple(points), empty
        self.select(selected)

    def select(self, index: int | None) -> None:
        """Selects a point without emitting `picked`. An index out of range selects none."""
        self.selected = index if index is not None and 0 <= index < len(self.points) else None
        self.setAccessibleDescription(self._empty if self.selected is None else self._describe(self.selected))
        self.update()

    def positions(self) -> list[QPointF]:
        """Returns where each point is drawn, in widget coordinates."""
        if not self.points:
            return []
        area, xs, ys = self._layout()
        return [self._position(point.x, point.y, area, xs, ys) for point in self.points]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._near(event.position())
        if event.button() == Qt.MouseButton.LeftButton and index is not None:
            self._pick(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        near = self._near(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if near is None else Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last = len(self.points) - 1
        if self.points and event.key() in _KEY_STEPS:
            self._pick(
                0 if self.selected is None else min(max(self.selected + _KEY_STEPS[event.key()], 0), last)
            )
        elif self.points and event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._pick(0 if event.key() == Qt.Key.Key_Home else last)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.border))
            painter.setBrush(QColor(colours.base))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            if not self.points:
                painter.setPen(QColor(colours.faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(8, 4, -8, -4), flags, self._empty)
                return
            font = painter.font()
            font.setPointSizeF(max(font.pointSizeF() * 0.88, 7))
            painter.setFont(font)
            self._draw_axes(painter)
            self._draw_points(painter)

    def _describe(self, index: int) -> str:
        x, y, label = self.points[index]
        return f"{label} {self._x.title}: {self._x.text(x)}, {self._y.title}: {self._y.text(y)}".strip()

    def _pick(self, index: int) -> None:
        self.select(index)
        self.picked.emit(index)

    def _near(self, position: QPointF) -> int | None:
        gaps = [drawn - position for drawn in self.positions()]
        distances = [math.hypot(gap.x(), 0 if self._line else gap.y()) for gap in gaps]
        if distances and (self._line or min(distances) <= _PICK_PX):
            return distances.index(min(distances))
        return None

    def _layout(self) -> tuple[QRectF, list[float], list[float]]:
        metrics = QFontMetricsF(self.font())
        line = metrics.height() * 0.9
        area = QRectF(self.rect()).adjusted(0, line + 10, -18, -2 * line - 5)
        ys = self._y.ticks([point.y for point in self.points], min(int(area.height() / _Y_TICK_PX), 5))
        area.setLeft(max(metrics.horizontalAdvance(self._y.text(tick)) for tick in ys) + 10)
        return area, self._x.ticks([point.x for point in self.points], int(area.width() / _X_TICK_PX)), ys

    def _position(self, x: float, y: float, area: QRectF, xs: list[float], ys: list[float]) -> QPointF:
        return area.bottomLeft() + QPointF(
            self._x.fraction(x, xs) * area.width(), -self._y.fraction(y, ys) * area.height()
        )

    def _draw_axes(self, painter: QPainter) -> None:
        colours, align = theme.current(), Qt.AlignmentFlag
        area, xs, ys = self._layout()
        across = [self._position(x, ys[0], area, xs, ys).x() for x in xs]
        down = [self._position(xs[0], y, area, xs, ys).y() for y in ys]
        painter.setPen(theme.faded(colours.border, 150))
        for x in across:
            painter.drawLine(QPointF(int(x) + 0.5, area.top()), QPointF(int(x) + 0.5, area.bottom()))
        for y in down:
            painter.drawLine(QPointF(area.left(), int(y) + 0.5), QPointF(area.right(), int(y) + 0.5))
        painter.setPen(QColor(colours.faint))
        for value, x in zip(xs, across, strict=True):
            width = painter.fontMetrics().horizontalAdvance(self._x.text(value))
            box = QRectF(min(x - width / 2, self.width() - width - 4), area.bottom() + 3, width + 2, 30)
            painter.drawText(box, align.AlignLeft, self._x.text(value))
        for value, y in zip(ys, down, strict=True):
            box = QRectF(0, y - 15, area.left() - 6, 30)
            painter.drawText(box, align.AlignRight | align.AlignVCenter, self._y.text(value))
        inside = self.rect().adjusted(6, 3, -6, -2)
        painter.drawText(inside, align.AlignLeft | align.AlignTop, self._y.title)
        painter.drawText(inside, align.AlignHCenter | align.AlignBottom, self._x.title)
        if self.selected is not None:
            point = self.points[self.selected]
            painter.setPen(QColor(colours.text))
            reading = f"{self._y.text(point.y)} at {self._x.text(point.x)}"
            painter.drawText(inside, align.AlignRight | align.AlignTop, reading)

    def _draw_points(self, painter: QPainter) -> None:
        colours, positions = theme.current(), self.positions()
        painter.setPen(QPen(QColor(colours.accent), 1.8))
        if self._line:
            painter.drawPolyline(positions)
        painter.setBrush(QColor(colours.accent))
        radius = 1.3 if self._line else 3.2
        for position in positions:
            painter.drawEllipse(position, radius, radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colours.text), 1.5))
        if self.selected is not None:
            painter.drawEllipse(positions[self.selected], radius + 3.8, radius + 3.8)
        taken = [QRectF(position.x() - 5, position.y() - 5, 10, 10) for position in positions]
        for point, position in zip(self.points, positions, strict=True):
            if point.label:
                taken.append(self._label_box(QFontMetricsF(painter.font()), point.label, position, taken))
                painter.drawText(taken[-1], Qt.AlignmentFlag.AlignCenter, point.label)

    def _label_box(self, metrics: QFontMetricsF, text: str, position: QPointF, taken: list[QRectF]) -> QRectF:
        """Returns the label's rectangle beside a point: the first that overlaps least and avoids the axes."""
        width, height = metrics.horizontalAdvance(text) + 2, metrics.height()
        room = self._layout()[0].adjusted(0, -height / 2, 14, height / 2 - 2)
        boxes = [
            QRectF(position.x() + dx, position.y() + dy, width, height)
            for dy in (-height / 2, -height - 6, 6, -2 * height - 6)
            for dx in (9, -width - 9, -width / 2)
        ]
        return min(boxes, key=lambda box: (not room.contains(box), sum(map(box.intersects, taken))))
