"""The overview's list model, and the painting of a frame's card."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hitbox_editor.edits.tiles import is_one_way
from hitbox_editor.gui.canvas import backdrop, hull
from hitbox_editor.gui.canvas.thumbnails import Thumbnails
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.overview.scores import Scores
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.importers.source import is_tiles
from hitbox_editor.model import Frame
from hitbox_editor.model.names import counted, printable
from hitbox_editor.model.problem import Problem

_Index = QModelIndex | QPersistentModelIndex
PAD = 5
"""Screen pixels around a card's picture."""
_TOOLTIP_PROBLEMS = 6


class Cards(QAbstractListModel):
    """A row for each frame of the current document, in the chosen order."""

    def __init__(self, ctx: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._ctx = ctx
        self.scores = Scores(self)
        self.order: list[int] = []
        """The frame in each row."""
        self.problems: dict[int, list[Problem]] = {}

    def frame(self, index: int) -> Frame:
        return self._ctx.session.committed.frames[index]

    def read_problems(self) -> None:
        self.problems = {}
        for problem in self._ctx.checker.problems:
            if problem.frame is not None:
                self.problems.setdefault(problem.frame, []).append(problem)

    def sheet_columns(self) -> int:
        """Returns the number of columns in a tileset whose rows the cards can keep, or else 0."""
        document = self._ctx.session.committed
        if not is_tiles(document) or self.order != list(range(len(document.frames))):
            return 0
        lefts = [frame.region[0] if frame.region else 0 for frame in document.frames]
        columns = len(set(lefts))
        return columns if columns > 1 and lefts[columns:] == lefts[:-columns] else 0

    def set_order(self, order: list[int]) -> None:
        self.beginResetModel()
        self.order = order
        self.endResetModel()

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.order)

    def data(self, row: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        index = self.order[row.row()]
        frame = self.frame(index)
        lines = [f"{index}: {frame.name}", f"{self.verdict(frame)}, {vertices_of(frame)}"]
        lines += ["one-way"] if any(map(is_one_way, frame.zones)) else []
        lines += [problem.message for problem in self.problems.get(index, [])[:_TOOLTIP_PROBLEMS]]
        text = "\n".join(map(printable, lines))
        return widgets.tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def verdict(self, frame: Frame) -> str:
        fit = self.scores.fit(frame)
        return "no hull" if not frame.zones else "–" if fit is None else f"{fit:.0%} fit"


def vertices_of(frame: Frame) -> str:
    return counted(len(frame.used_ids()), "vertex", "vertices")


def _by_fit(cards: Cards, index: int) -> float:
    fit = cards.scores.fit(cards.frame(index))
    return math.inf if fit is None else fit


def _by_problems(cards: Cards, index: int) -> tuple[int, int, bool]:
    problems = cards.problems.get(index, [])
    errors = sum(problem.severity == "error" for problem in problems)
    return (-errors, -len(problems), bool(cards.frame(index).zones))


ORDERS: dict[str, Callable[[Cards, int], Any]] = {
    "Frame order": lambda cards, index: index,
    "Worst fit first": _by_fit,
    "Problems first": _by_problems,
    "Most vertices first": lambda cards, index: -len(cards.frame(index).used_ids()),
}


class CardPainter(QStyledItemDelegate):
    """Paints the art under its hull, then the frame's name and its fit, with a badge for its problems."""

    def __init__(self, ctx: Context, cards: Cards) -> None:
        super().__init__(cards)
        self._ctx, self._cards = ctx, cards
        self.thumbnails = Thumbnails(ctx.workspace)
        self.size = QSize()
        self.bare = False
        """Whether a card is only its picture, as in a tileset that is shown whole."""

    def sizeHint(self, option: QStyleOptionViewItem, row: _Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, row: _Index) -> None:
        colours, session, index = theme.current(), self._ctx.session, self._cards.order[row.row()]
        card = option.rect.adjusted(1, 1, -1, -1)
        line = option.fontMetrics.height()
        picture = card if self.bare else option.rect.adjusted(PAD, PAD, -PAD, -PAD - 2 * line)
        painter.save()
        painter.setFont(option.font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected and not self.bare:
            painter.setPen(QPen(QColor(colours.accent), 2) if index == session.index else Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(colours.accent, 90))
            painter.drawRoundedRect(card, 5, 5)
        if not self.bare:
            self._paint_text(painter, index, QRect(picture.x(), picture.bottom() + 3, picture.width(), line))
        self._paint_picture(painter, index, picture, tinted=selected and self.bare)
        if problems := self._cards.problems.get(index):
            worst = theme.DARK.error if any(p.severity == "error" for p in problems) else theme.DARK.warning
            badge = QRect(picture.right() - line - 4, picture.top() + 2, line + 3, line + 1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(worst))
            painter.drawRoundedRect(badge, 4, 4)
            painter.setPen(QColor("black"))
            painter.drawText(
                badge, Qt.AlignmentFlag.AlignCenter, "!" if len(problems) > 9 else str(len(problems))
            )
        painter.restore()

    def _paint_text(self, painter: QPainter, index: int, box: QRect) -> None:
        colours, frame, metrics = theme.current(), self._cards.frame(index), painter.fontMetrics()
        painter.setPen(QColor(colours.text))
        painter.drawText(
            box, metrics.elidedText(printable(frame.name), Qt.TextElideMode.ElideMiddle, box.width())
        )
        box = box.translated(0, box.height())
        verdict, vertices = self._cards.verdict(frame), vertices_of(frame)
        painter.setPen(QColor(colours.faint))
        painter.drawText(box, verdict)
        if frame.zones and metrics.horizontalAdvance(f"{verdict}  {vertices}") <= box.width():
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, vertices)

    def _paint_picture(self, painter: QPainter, index: int, box: QRect, tinted: bool) -> None:
        options, session = self._ctx.options, self._ctx.session
        frame = session.document.frames[index]
        painter.save()
        painter.setClipRect(box)
        painter.fillRect(box, backdrop.plain_colour(options["backdrop"]))
        mapping = self.thumbnails.paint(painter, index, box, 1 if self.bare else 4)
        if tinted:
            painter.fillRect(box, theme.faded(theme.current().accent, 130))
        painter.translate(box.topLeft())
        chosen = session.selection.zones if len(frame.zones) > 1 else ()
        hull.paint_small_zones(painter, mapping, frame, chosen, options["fill"])
        hull.paint_handles(
            painter, (mapping.to_screen(p.position) for p in frame.points), theme.DARK.muzzle, 2.5
        )
        painter.restore()
