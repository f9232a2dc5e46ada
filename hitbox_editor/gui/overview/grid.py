"""The overview's grid of cards, which zooms and pans like the other views."""

import math

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QListView

from hitbox_editor.gui.canvas.navigation import Navigation
from hitbox_editor.gui.overview.cards import PAD, CardPainter, Cards

_SIDE = 96
"""The side of a card's picture at 100%, in screen pixels."""
_SMALLEST, _SMALLEST_FIT, _LARGEST_FIT, _LARGEST = 48, 68, 200, 384
_SMALLEST_TILE = 14
"""A tileset keeps its rows if its tiles can be this large."""


class Grid(QListView):
    opened = Signal()
    """The user asks for the canvas: by a double click, Enter or Esc."""

    def __init__(self, cards: Cards, painter: CardPainter) -> None:
        super().__init__()
        self._cards, self._painter = cards, painter
        self._navigation = Navigation(self, wheel_pans=True)
        self._side, self._fitting = _SIDE, True
        self.setAccessibleName("Overview")
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        self.setFont(font)
        # A wrapping list, as in icon mode Shift would select a rectangle instead of a range.
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setSelectionRectVisible(True)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(self.Shape.NoFrame)
        self.setModel(cards)
        self.setItemDelegate(painter)
        self.doubleClicked.connect(self.opened)
        cards.modelReset.connect(self._lay_out)

    @property
    def zoom(self) -> float:
        return self._side / _SIDE

    def fit(self) -> None:
        """Makes the cards as large as they can be with all in view, and keeps them so."""
        self._fitting = True
        self._lay_out()

    def zoom_to(self, zoom: float, anchor: QPointF | None = None) -> None:
        kept = self.currentIndex() if anchor is None else self.indexAt(anchor.toPoint())
        before = self.visualRect(kept).center()
        smallest = _SMALLEST_TILE if self._cards.sheet_columns() else _SMALLEST
        self._side, self._fitting = min(max(round(zoom * _SIDE), smallest), _LARGEST), False
        self._lay_out()
        self.doItemsLayout()
        self.pan_by(QPointF(before - self.visualRect(kept).center()))

    def pan_by(self, by: QPointF) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - round(by.y()))

    def _card_size(self, side: int, bare: bool = False) -> QSize:
        if bare:
            return QSize(side + 2, side + 2)
        return QSize(side + 2 * PAD, side + 2 * PAD + 2 * self.fontMetrics().height())

    def _lay_out(self) -> None:
        # Room is always left for the scroll bar, as Qt's own layout leaves it.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 4

        def shows_all(side: int) -> bool:
            card = self._card_size(side)
            rows = math.ceil(len(self._cards.order) / max(1, width // card.width()))
            return rows * card.height() <= self.height()

        columns = self._cards.sheet_columns()
        widest = width // columns - 2 if columns else 0
        if self._fitting and widest >= _SMALLEST_TILE:
            tallest = self.height() // math.ceil(len(self._cards.order) / columns) - 2
            self._side = min(widest, max(tallest, _SMALLEST), _LARGEST_FIT)
        elif self._fitting:
            self._side = next(filter(shows_all, range(_LARGEST_FIT, _SMALLEST_FIT, -2)), _SMALLEST_FIT)
        as_sheet = self._side <= widest
        self._painter.bare = as_sheet or self._side < _SMALLEST
        size = self._card_size(self._side, self._painter.bare)
        # The margin makes the list wrap where the sheet does.
        self.setViewportMargins(0, 0, width - columns * size.width() if as_sheet else 0, 0)
        if size != self._painter.size:
            self._painter.size = size
            self.setGridSize(size)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        super().resizeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        return self._navigates(event) or super().viewportEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.matches(QKeySequence.StandardKey.SelectAll))
            return True
        own = isinstance(event, QKeyEvent) or event.type() == QEvent.Type.FocusOut
        return (own and self._navigates(event)) or super().event(event)

    def _navigates(self, event: QEvent) -> bool:
        if not hasattr(self, "_navigation") or not self._navigation.handle(event):
            return False
        self.viewport().setCursor(self._navigation.cursor or Qt.CursorShape.ArrowCursor)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.opened.emit()
        else:
            super().keyPressEvent(event)
