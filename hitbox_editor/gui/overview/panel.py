"""The overview. Its selection is the timeline's, so every command on frames applies to it."""

from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QVBoxLayout, QWidget

from hitbox_editor.edits.tiles import STOCK_SHAPES
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.overview.cards import ORDERS, CardPainter, Cards
from hitbox_editor.gui.overview.grid import Grid
from hitbox_editor.gui.panels.timeline import FRAME_MENU
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.icons import draw_icons
from hitbox_editor.importers.source import is_tiles
from hitbox_editor.model.names import counted

_MENU = ("show_canvas", "", *FRAME_MENU)
_TILE_MENU = ("fit_tiles", "one_way", "clear_tiles")
_Command = QItemSelectionModel.SelectionFlag


class Overview(QWidget):
    """Does no work while it is hidden."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._ctx, self._syncing = ctx, False
        self.cards = Cards(ctx, self)
        self.grid = Grid(self.cards, CardPainter(ctx, self.cards))
        self.order = widgets.choice("Sort the frames", {name: name for name in ORDERS})
        self.summary = widgets.label(role="faint")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bar = QVBoxLayout(self)
        bar.setContentsMargins(0, 4, 0, 0)
        bar.setSpacing(4)
        self.order.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        bar.addWidget(widgets.row(self.order, self.summary, spacing=10))
        bar.addWidget(self.grid, 1)
        self.setFocusProxy(self.grid)
        self.order.activated.connect(self._choose_order)
        self.grid.opened.connect(ctx.actions["show_canvas"].trigger)
        self.grid.selectionModel().selectionChanged.connect(self._take_selection)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        self.cards.scores.progressed.connect(self._sort)
        ctx.checker.found.connect(self._sort)
        ctx.options.changed.connect(lambda: self.grid.viewport().update())
        ctx.workspace.art_changed.connect(self.cards.scores.forget)
        ctx.workspace.art_changed.connect(self._measure)
        ctx.workspace.settled.connect(self._measure)
        ctx.workspace.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()
        self.grid.scrollTo(self.grid.currentIndex())
        self._ctx.workspace.tell("Select frames and right-click for commands. Double-click one to edit it.")

    def hideEvent(self, event: QHideEvent) -> None:
        self.cards.scores.stop()
        self._set_order([])

    def _measure(self) -> None:
        if self.isVisible():
            self.cards.scores.measure(self._ctx.session.committed.frames)
            self._sort()

    def _choose_order(self) -> None:
        self._sort(at_once=True)
        self.grid.scrollToTop()
        self.grid.setFocus()

    def _sort(self, at_once: bool = False) -> None:
        """Sorts the cards, but lets them stay in place until all scores are in."""
        if not self.isVisible():
            return
        cards, count = self.cards, len(self._ctx.session.committed.frames)
        cards.read_problems()
        if at_once or not cards.scores.waiting or len(cards.order) != count:
            self._set_order(sorted(range(count), key=partial(ORDERS[self.order.currentData()], cards)))
        self._follow()

    def _set_order(self, order: list[int]) -> None:
        if order != self.cards.order:
            scrolled = self.grid.verticalScrollBar().value()
            self.cards.set_order(order)
            self.grid.doItemsLayout()
            self.grid.verticalScrollBar().setValue(scrolled)

    def _follow(self) -> None:
        """Shows the session's current frame and selected frames."""
        if not self.isVisible():
            return
        session, cards, model = self._ctx.session, self.cards, self.grid.selectionModel()
        if len(cards.order) != len(session.committed.frames):
            self._sort()
            return
        chosen = set(session.frame_range)
        if not self._syncing and chosen != set(self._selected()):
            selection = QItemSelection()
            for row, index in enumerate(cards.order):
                if index in chosen:
                    selection.select(cards.index(row), cards.index(row))
            # After a sort there is no current card, and the view stays where it is.
            self.grid.setAutoScroll(model.currentIndex().isValid())
            self._syncing = True
            model.select(selection, _Command.ClearAndSelect)
            model.setCurrentIndex(cards.index(cards.order.index(session.index)), _Command.NoUpdate)
            self._syncing = False
            self.grid.setAutoScroll(True)
        self.summary.setText(self._summary())
        self.grid.viewport().update()

    def _selected(self) -> list[int]:
        spans = self.grid.selectionModel().selection()
        rows = (
            row
            for span in map(spans.at, range(spans.count()))
            for row in range(span.top(), span.bottom() + 1)
        )
        return sorted(self.cards.order[row] for row in rows)

    def _take_selection(self) -> None:
        session, chosen = self._ctx.session, self._selected()
        if self._syncing or not chosen:
            return
        self._ctx.finish_typing()
        self._syncing = True
        if not set(chosen) <= set(session.sequence):
            session.animation = None
            session.settled.emit()
        # The frame that a range starts from stays current: it is the one that commands copy from.
        session.go_to(session.index if session.index in chosen else chosen[0], chosen)
        self._syncing = False

    def _summary(self) -> str:
        session, cards = self._ctx.session, self.cards
        frames, chosen = session.committed.frames, len(session.frame_range)
        fits = [fit for fit in map(cards.scores.fit, frames) if fit is not None]
        bare = sum(not frame.zones for frame in frames)
        parts = [f"{chosen:,} of {len(frames):,} selected" if chosen > 1 else counted(len(frames), "frame")]
        if cards.scores.waiting:
            parts.append(f"measuring {len(cards.scores.waiting):,}…")
        elif fits:
            parts.append(f"mean fit {sum(fits) / len(fits):.0%}, worst {min(fits):.0%}")
        parts += [f"{len(cards.problems):,} with problems"] if cards.problems else []
        parts += [f"{bare:,} with no hull"] if bare else []
        return " · ".join(parts)

    def _show_menu(self, at: QPoint) -> None:
        self._follow()  # A click between the cards clears their selection, but not the session's.
        actions, shapes = self._ctx.actions, QMenu("Tile shape", self)
        shapes.addActions([actions[f"tile_{key}"] for key in STOCK_SHAPES])
        draw_icons(*shapes.actions())
        general = [actions.get(key) for key in _MENU]
        for_tiles = [shapes.menuAction(), *(actions[key] for key in _TILE_MENU)]
        first, last = (for_tiles, general) if is_tiles(self._ctx.session.committed) else (general, for_tiles)
        menu = widgets.pop_up(self, [*first, None, *last], self.grid.viewport().mapToGlobal(at))
        menu.destroyed.connect(shapes.deleteLater)
