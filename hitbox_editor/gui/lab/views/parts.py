"""Small pieces of the lab's views."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLabel, QVBoxLayout, QWidget

from hitbox_editor.gui.widgets import controls as widgets


def percent(share: float) -> str:
    """To one decimal; what is neither none nor all never reads as either."""
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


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
    """Pictures in a grid of equal cells, each under its heading."""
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
