"""Message boxes, whose text is never read as markup and can be copied."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMessageBox


def _box(parent: QWidget | None, kind: "QMessageBox.Icon", title: str, text: str) -> "QMessageBox":
    from PySide6.QtWidgets import QMessageBox

    box = QMessageBox(kind, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
    return box


def show_error(parent: QWidget | None, title: str, error: object, details: str = "") -> None:
    from PySide6.QtWidgets import QMessageBox

    box = _box(parent, QMessageBox.Icon.Warning, title, str(error))
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.exec()
    box.deleteLater()


def ask(parent: QWidget | None, title: str, text: str, *answers: str, escape: str = "Cancel") -> str:
    """Asks a question and returns the answer. Enter gives the first, and Esc gives `escape`."""
    from PySide6.QtWidgets import QMessageBox

    box, role = _box(parent, QMessageBox.Icon.Question, title, text), QMessageBox.ButtonRole
    roles = [role.AcceptRole, *[role.DestructiveRole] * (len(answers) - 1), role.RejectRole]
    buttons = {
        box.addButton(answer, each): answer for answer, each in zip((*answers, escape), roles, strict=True)
    }
    box.setDefaultButton(next(iter(buttons)))
    box.setEscapeButton(next(reversed(buttons)))
    box.exec()
    chosen = next((answer for button, answer in buttons.items() if button is box.clickedButton()), escape)
    box.deleteLater()
    return chosen
