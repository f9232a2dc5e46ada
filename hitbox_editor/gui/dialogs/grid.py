"""Choosing how each of some images is cut, with the cut drawn on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QSizePolicy, QWidget

from hitbox_editor.art.images import read_image, read_picture
from hitbox_editor.gui.canvas.backdrop import paint_checkerboard
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.pixels import to_qimage
from hitbox_editor.importers import Grid, grid_cells, grid_shape
from hitbox_editor.importers.base import Cut
from hitbox_editor.importers.grid.cells import Region
from hitbox_editor.model.names import counted, printable
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from hitbox_editor.importers.grid.guess import Guess

_METHODS = {"A grid": "grid", "Islands of art": "islands", "Nothing: it is one frame": "whole"}
_MOST_OFFERS = 4


@dataclass(frozen=True, slots=True)
class Offer:
    """The cut that an image starts with, and the likeliest few guesses."""

    cut: Cut
    likely: Sequence[Guess] = ()
    unsure: bool = False


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage(1, 1, QImage.Format.Format_ARGB32)
        self.cells: list[Region] = []
        self.setAccessibleName("The sheet and its cells")
        self.setMinimumSize(560, 320)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        zoom = min((self.width() - 8) / self.image.width(), (self.height() - 8) / self.image.height())
        zoom = int(zoom) if zoom >= 2 else zoom
        area = QRectF(0, 0, self.image.width() * zoom, self.image.height() * zoom)
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().canvas))
            paint_checkerboard(painter, area)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < 1)
            painter.drawImage(area, self.image)
            painter.translate(area.topLeft())
            cells = [QRectF(*(value * zoom for value in cell)) for cell in self.cells]
            # Two tones, so that the cuts show on any art, a magenta key included.
            for colour, style in (("black", Qt.PenStyle.SolidLine), ("yellow", Qt.PenStyle.DashLine)):
                painter.setPen(QPen(QColor(colour), 0, style))
                painter.drawRects(cells)


class GridDialog(FormDialog):
    def __init__(self, parent: QWidget, offers: Mapping[Path, Offer], decline: str, tiles: bool) -> None:
        """`decline` is the text of a button that leaves the images uncut, if there is to be one."""
        self._offers, self._paths = offers, list(offers)
        several = len(offers) > 1
        what = counted(len(offers), "image") if several else printable(self._paths[0].name)
        super().__init__(parent, f"Cut {what} into frames", "Cut into frames")
        self.cuts = {path: offer.cut for path, offer in offers.items()}
        self.declined = False
        self._errors: dict[Path, str] = {}
        self.files = widgets.named(QListWidget(), "Images")
        self.files.setFixedWidth(230)
        self.files.addItems([""] * len(offers))
        self.cut = _Preview()
        self.form.addRow(widgets.row(self.files, self.cut, spacing=8))
        self.files.setVisible(several)

        self.likely = [widgets.button("", partial(self._take, index)) for index in range(_MOST_OFFERS)]
        likely = widgets.row(*self.likely, None)
        self.form.addRow("Likeliest", likely)
        self.form.setRowVisible(likely, any(offer.unsure for offer in offers.values()))
        self.method = widgets.choice("Cut by", _METHODS)
        self.method.currentIndexChanged.connect(self._edited)
        self.for_all = widgets.button("Use for all images", self._use_for_all)
        self.form.addRow("Cut by", widgets.row(self.method, self.for_all, None))
        self.for_all.setVisible(several)
        self.fields = {}
        for name, minimum in (("Cell", 1), ("Margin", 0), ("Spacing", 0)):
            boxes = [widgets.integer_box(f"{name} {side}", minimum, 1, 1) for side in ("across", "down")]
            for box in boxes:
                box.setSuffix(" px")
                box.setFixedWidth(90)
                box.valueChanged.connect(self._edited)
            self.fields[name] = boxes
            self.form.addRow(name, widgets.row(boxes[0], widgets.label("×"), boxes[1], None))
        self.tiles = widgets.tick_box("These are tiles", tiles, "Rows do not become animations")
        self.skip_empty = widgets.tick_box(
            "Leave out empty cells", tip="Frame numbers then differ from cell numbers"
        )
        self.form.addRow("", widgets.row(self.tiles, self.skip_empty, None, spacing=16))
        for button in (*self.likely, self.for_all):
            button.setAutoDefault(False)
        if decline:
            self.buttons.addButton(decline, QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(
                self._decline
            )

        for path in self._paths:
            self._measure(path)
        self.files.currentRowChanged.connect(self._show_image)
        self.files.setCurrentRow(0)

    @property
    def grid(self) -> Grid:
        return Grid(*((x.value(), y.value()) for x, y in self.fields.values()))

    @property
    def _path(self) -> Path:
        return self._paths[self.files.currentRow()]

    def _decline(self) -> None:
        self.declined = True
        self.accept()

    def _take(self, index: int) -> None:
        self.cuts[self._path] = self._offers[self._path].likely[index].grid
        self._show_image()

    def _use_for_all(self) -> None:
        for path in self._paths:
            self.cuts[path] = self.cuts[self._path]
            self._measure(path)
        self._show_cut()

    def _edited(self) -> None:
        cuts: dict[str, Cut] = {"grid": self.grid, "islands": "islands", "whole": None}
        self.cuts[self._path] = cuts[self.method.currentData()]
        self._show_cut()

    def _show_image(self) -> None:
        """Fills the fields from the current image's cut."""
        image, cut, likely = read_image(self._path), self.cuts[self._path], self._offers[self._path].likely
        self.cut.image = to_qimage(image)
        grids = (each for each in (cut, *(guess.grid for guess in likely)) if isinstance(each, Grid))
        grid = next(grids, Grid((min(image.size),) * 2))
        with QSignalBlocker(self.method):
            method = "grid" if isinstance(cut, Grid) else cut or "whole"
            self.method.setCurrentIndex(self.method.findData(method))
        for boxes, values in zip(self.fields.values(), (grid.cell, grid.margin, grid.spacing), strict=True):
            for box, value, most in zip(boxes, values, image.size, strict=True):
                with QSignalBlocker(box):
                    box.setMaximum(max(most, value))
                    box.setValue(value)
        for index, button in enumerate(self.likely):
            button.setVisible(index < len(likely))
            if index < len(likely):
                button.setText(f"{_described(likely[index].grid)} ({likely[index].confidence:.0%})")
        self._show_cut()

    def _show_cut(self) -> None:
        cut = self.cuts[self._path]
        for box in (box for boxes in self.fields.values() for box in boxes):
            box.setEnabled(isinstance(cut, Grid))
        self.cut.cells = self._measure(self._path)
        self.cut.update()
        if self._errors:
            path = self._path if self._path in self._errors else next(iter(self._errors))
            self.say(printable(f"{path.name}: " * (len(self._paths) > 1) + self._errors[path]), error=True)
        elif isinstance(cut, Grid):
            self.say("{} × {} cells".format(*grid_shape(read_picture(self._path).size, cut)))
        else:
            self.say(counted(len(self.cut.cells), "island" if cut else "frame"))

    def _measure(self, path: Path) -> list[Region]:
        """Returns an image's cells, and notes their number in its row of the list."""
        self._errors.pop(path, None)
        try:
            if not (cells := _cells(path, self.cuts[path])):
                raise HitboxError("No cell fits.")
        except HitboxError as error:
            cells, self._errors[path] = [], str(error)
        doubt = ", unsure" if self._offers[path].unsure else ""
        item = self.files.item(self._paths.index(path))
        item.setText(f"{printable(path.stem)}  –  {counted(len(cells), 'frame')}{doubt}")
        item.setToolTip(widgets.tooltip(str(path)))
        return cells


def _cells(path: Path, cut: Cut) -> list[Region]:
    if cut == "islands":
        from hitbox_editor.importers.grid.islands import island_rows

        return [region for row in island_rows(read_image(path)) for region in row]
    size = read_picture(path).size
    return grid_cells(size, cut or Grid(size))


def _described(grid: Grid | None) -> str:
    if grid is None:
        return "One frame"
    return "{} × {}".format(*grid.cell) + (" with gaps" if any(grid.margin + grid.spacing) else "")
