"""Choosing how a sheet is cut, with the cut drawn on it."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QDialogButtonBox, QSizePolicy, QWidget

from hitbox_editor.gui.canvas.backdrop import paint_checkerboard
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.importers import Grid, grid_cells, grid_shape
from hitbox_editor.runtime.errors import HitboxError


class _Cut(QWidget):
    def __init__(self, image: QImage) -> None:
        super().__init__()
        self.image = image
        self.cells: list[tuple[int, int, int, int]] = []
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
            painter.setPen(QPen(QColor("#ff3d9a"), 0))
            painter.translate(area.topLeft())
            painter.drawRects([QRectF(*(value * zoom for value in cell)) for cell in self.cells])


class GridDialog(FormDialog):
    def __init__(self, parent: QWidget, name: str, image: QImage, guess: Grid) -> None:
        super().__init__(parent, f"Cut {name} into frames", "Cut into frames")
        self.uncut = False
        """The user wants the image as one sprite."""
        self.cut = _Cut(image)
        self.form.addRow(self.cut)
        self.fields = {}
        for name, values, minimum in (
            ("Cell", guess.cell, 1),
            ("Margin", guess.margin, 0),
            ("Spacing", guess.spacing, 0),
        ):
            sides = (("across", image.width()), ("down", image.height()))
            boxes = [
                widgets.integer_box(f"{name} {side}", minimum, maximum, value)
                for (side, maximum), value in zip(sides, values, strict=True)
            ]
            for box in boxes:
                box.setSuffix(" px")
                box.setFixedWidth(90)
                box.valueChanged.connect(self._show)
            self.fields[name] = boxes
            self.form.addRow(name, widgets.row(boxes[0], widgets.label("×"), boxes[1], None))
        self.skip_empty = widgets.tick_box(
            "Leave out empty cells", tip="Frame numbers then differ from cell numbers"
        )
        self.form.addRow("", self.skip_empty)
        self.one_sprite = self.buttons.addButton("Open as one sprite", QDialogButtonBox.ButtonRole.ActionRole)
        self.one_sprite.clicked.connect(self._keep_uncut)
        self._show()

    @property
    def grid(self) -> Grid:
        return Grid(*((x.value(), y.value()) for x, y in self.fields.values()))

    def _keep_uncut(self) -> None:
        self.uncut = True
        self.accept()

    def _show(self) -> None:
        size = (self.cut.image.width(), self.cut.image.height())
        columns, rows = grid_shape(size, self.grid)
        try:
            self.cut.cells = grid_cells(size, self.grid)
        except HitboxError as error:
            self.cut.cells = []
            self.say(str(error), error=True)
        else:
            self.say(
                f"{columns} × {rows} cells" if self.cut.cells else "No cell fits.", error=not self.cut.cells
            )
        self.cut.update()
