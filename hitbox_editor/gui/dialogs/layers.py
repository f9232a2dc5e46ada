"""The dialog that says what each layer of an Aseprite file is for."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.importers.aseprite.roles import ART, IGNORE, ORIGIN
from hitbox_editor.model import POINT_KINDS, ZONE_KINDS

_CHOICES = {
    "Art": ART,
    **{f"Zone: {kind}": kind for kind in ZONE_KINDS},
    **{f"Point: {kind}": kind for kind in POINT_KINDS},
    "Origin": ORIGIN,
    "Left out": IGNORE,
}
_MOST_HEIGHT = 420


class LayersDialog(FormDialog):
    def __init__(self, parent: QWidget, roles: Mapping[str, str]) -> None:
        """`roles` has each layer's role by its path, in the order to show."""
        super().__init__(parent, "Aseprite layers", "Apply")
        rows = QWidget()
        form = widgets.form(rows, margin=0)
        self.choices = {path: widgets.choice(path, _CHOICES) for path in roles}
        for path, box in self.choices.items():
            box.setCurrentIndex(box.findData(roles[path]))
            form.addRow(widgets.label(path), box)
        area = widgets.scrolling(rows)
        area.setMinimumSize(rows.sizeHint().width() + 24, min(_MOST_HEIGHT, rows.sizeHint().height() + 4))
        self.form.addRow(area)
        self.say("Only Art layers are drawn. The others give a zone, point or origin where they have paint.")

    @property
    def roles(self) -> dict[str, str]:
        return {path: box.currentData() for path, box in self.choices.items()}
