"""The base class of the small dialogs."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from hitbox_editor.gui.widgets import controls as widgets


class FormDialog(QDialog):
    """A form, a line for what is wrong, and OK and Cancel."""

    def __init__(self, parent: QWidget, title: str, accept: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.form = widgets.form(margin=0)
        self.form.setVerticalSpacing(6)
        self.status = widgets.label(role="faint", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setProperty("role", "primary")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._layout = QVBoxLayout(self)
        self._layout.addLayout(self.form, 1)
        self._layout.addWidget(self.status)
        self.setMinimumWidth(320)

    def say(self, text: str, *, error: bool = False) -> None:
        """Shows a line under the form. An error also disables OK."""
        self.status.setText(text)
        widgets.set_role(self.status, "error" if error else "faint")
        self.ok.setEnabled(not error)

    def run(self, *, aside: bool = False) -> bool:
        """Shows the dialog and returns whether it was accepted. The next event loop pass deletes it.

        With `aside` it opens at the window's right edge, so as not to cover the art that it changes.
        """
        # Added last, so that the fields come first in the tab order.
        self._layout.addWidget(self.buttons)
        self.ok.setDefault(True)
        if aside and (window := self.parentWidget()):
            self.adjustSize()
            room = window.geometry()
            self.move(room.right() - self.width(), room.center().y())
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted
