"""The preview's list of what touches what."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from hitbox_editor.gui.preview.encounter import Encounter
from hitbox_editor.gui.preview.sprite import Sprite
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model.names import printable

_SWATCH = 10
_Row = tuple[str, str, str, str, str]
"""The hull's item and its colour, a sign, then the second body's item and its colour."""


class PairList(QTreeWidget):
    """A row for each touching pair and each beam that hits, with the hull's side on the left."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[_Row] = []
        self._hint = ""
        self.setAccessibleName("Touching zones")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(_SWATCH, _SWATCH))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFrameShape(self.Shape.NoFrame)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(10)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def sizeHint(self) -> QSize:
        return QSize(260, round(4.5 * self.fontMetrics().height()))

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 2 * self.fontMetrics().height())

    def show_encounter(self, result: Encounter, first: Sprite, second: Sprite, hint: str) -> None:
        """Lists the encounter, or shows `hint` if it is empty."""
        own, other = ({each.name: each.colour for each in sprite.outlines} for sprite in (first, second))
        muzzle = theme.current().muzzle
        rows = [(a, own[a], "↔", b, other[b]) for a, b in result.pairs]
        rows += [(b.muzzle, muzzle, "→", b.zone, other[b.zone]) for b in result.beams if b.zone is not None]
        rows += [
            (b.zone, own[b.zone], "←", b.muzzle, muzzle) for b in result.return_beams if b.zone is not None
        ]
        if (rows, hint) == (self._rows, self._hint):
            return
        self._rows, self._hint = rows, hint
        self.clear()
        for left, left_colour, sign, right, right_colour in rows:
            item = QTreeWidgetItem(self, [printable(left), sign, printable(right)])
            for column, colour in ((0, left_colour), (2, right_colour)):
                swatch = QPixmap(_SWATCH, _SWATCH)
                swatch.fill(QColor(colour))
                item.setIcon(column, QIcon(swatch))
                item.setToolTip(column, widgets.tooltip(item.text(column)))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.current().faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(6, 0, -6, 0), flags, self._hint)
