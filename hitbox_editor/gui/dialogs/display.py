"""Choosing what lies behind the art, and how much of the zones lies over it."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QWidget

from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.options import BACKDROPS, Options
from hitbox_editor.gui.widgets import controls as widgets

_SHOWN = {"triangles": "Triangles", "labels": "Names", "pixel_grid": "Pixel grid"}


class DisplayDialog(FormDialog):
    """Each change shows at once, and Cancel takes all of them back."""

    def __init__(self, parent: QWidget, options: Options) -> None:
        super().__init__(parent, "Backdrop and fill")
        self._options = options
        self._before = {key: options[key] for key in ("backdrop", "fill", *_SHOWN)}
        self.backdrop = widgets.choice("Backdrop", {**BACKDROPS, "Another colour…": None})
        self._show_backdrop()
        self.backdrop.activated.connect(self._choose_backdrop)
        self.fill = widgets.integer_box("Opacity of the fill", 0, 100, options["fill"])
        self.fill.setSuffix("%")
        self.fill.valueChanged.connect(partial(options.__setitem__, "fill"))
        boxes = [widgets.tick_box(text, options[key]) for key, text in _SHOWN.items()]
        for key, box in zip(_SHOWN, boxes, strict=True):
            box.toggled.connect(partial(options.__setitem__, key))
        self.form.addRow("Backdrop", self.backdrop)
        self.form.addRow("Fill", widgets.slider_with_number(self.fill))
        self.form.addRow("Show", widgets.row(*boxes, None, spacing=12))
        self.status.hide()

    def _show_backdrop(self) -> None:
        index = self.backdrop.findData(self._options["backdrop"])
        self.backdrop.setCurrentIndex(len(BACKDROPS) if index < 0 else index)

    def _choose_backdrop(self) -> None:
        if (colour := self.backdrop.currentData()) is None:
            picked = QColorDialog.getColor(QColor(self._options["backdrop"] or "gray"), self, "Backdrop")
            colour = picked.name() if picked.isValid() else self._options["backdrop"]
        self._options["backdrop"] = colour
        self._show_backdrop()

    def reject(self) -> None:
        for key, value in self._before.items():
            self._options[key] = value
        super().reject()
