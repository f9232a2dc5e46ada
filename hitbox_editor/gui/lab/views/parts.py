"""Small pieces of the lab's views."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLabel, QVBoxLayout, QWidget

from hitbox_editor.gui.widgets import controls as widgets


def percent(fraction: float) -> str:
    """Formats a fraction to one decimal. Only exactly 0 and 1 read as 0.0% and 100.0%."""
    return "<0.1%" if 0 < fraction < 0.001 else ">99.9%" if 0.999 < fraction < 1 else f"{fraction:.1%}"


def form(rows: Mapping[str, QWidget]) -> QWidget:
    result = QWidget()
    layout = QFormLayout(result)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(4)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, widget in rows.items():
        layout.addRow(text, widget)
    return result


def cards(headed: Sequence[tuple[QLabel, QWidget]], columns: int) -> QWidget:
    """Returns a grid of equal cells, each a picture under its heading."""
    result = QWidget()
    grid = QGridLayout(result)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(8)
    for index, (heading, picture) in enumerate(headed):
        card = QVBoxLayout()
        card.setSpacing(2)
        card.addWidget(heading)
        card.addWidget(picture, 1)
        grid.addLayout(card, *divmod(index, columns))
        grid.setColumnStretch(index % columns, 1)
    return result


def figure(text: str = "", role: str = "") -> QLabel:
    result = widgets.label(text, role)
    result.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return result
