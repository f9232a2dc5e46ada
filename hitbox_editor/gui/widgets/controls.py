"""Small widgets that every panel needs, each with an accessible name and plain text."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from hitbox_editor.gui.widgets.icons import draw_icons, set_icon

_Widget = TypeVar("_Widget", bound=QWidget)


def named(widget: _Widget, name: str, tip: str = "") -> _Widget:
    """Gives a widget its name for screen readers and its tooltip, and returns it."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def text_field(name: str, text: str = "", tip: str = "") -> QLineEdit:
    return named(QLineEdit(text), name, tip)


def tick_box(text: str, on: bool = False, tip: str = "") -> QCheckBox:
    result = named(QCheckBox(text), text, tip)
    result.setChecked(on)
    return result


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Returns a label that never reads its text as markup. Roles: `faint`, `warning`, `error`, `heading`."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        # Qt applies the theme's rules anew whenever a widget's own style sheet changes.
        widget.setStyleSheet(f"/* {role} */")


def tooltip(text: str) -> str:
    """Returns text escaped for a tooltip, which Qt would read as markup."""
    return f"<qt><span style='white-space: pre-wrap'>{html.escape(text)}</span></qt>"


def caption(text: str) -> str:
    """Returns text escaped for a menu, a tab or a button, where `&` starts a mnemonic."""
    return text.replace("&", "&&").replace("\t", " ").replace("\n", " ")


def button(text: str, run: Callable[[], object], role: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setProperty("role", role)
    result.clicked.connect(lambda: run())
    return result


def icon_button(icon: str, name: str, run: Callable[[], object]) -> QToolButton:
    result = named(QToolButton(), name, name)
    set_icon(result, icon)
    result.clicked.connect(lambda: run())
    return result


def action_button(action: QAction, *, text: bool = False) -> QToolButton:
    result = QToolButton()
    draw_icons(action)
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    if text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def choice(name: str, options: Mapping[str, object]) -> QComboBox:
    """Returns a combo box of labels, each with its value as `currentData`."""
    result = named(QComboBox(), name)
    for text, value in options.items():
        result.addItem(text, value)
    return result


class NumberBox(QDoubleSpinBox):
    """Shows no trailing zeros, and reports a typed value only once it is entered."""

    def __init__(
        self, name: str, low: float = -1e6, high: float = 1e6, *, suffix: str = "", decimals: int = 3
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSuffix(suffix)
        self.setKeyboardTracking(False)
        self.setMinimumWidth(56)

    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value + 0.0).rstrip("0")
        return text if text[-1].isdigit() else text[:-1]

    def show_value(self, value: float) -> None:
        """Sets the value without emitting `valueChanged`."""
        with QSignalBlocker(self):
            self.setValue(value)


def integer_box(name: str, low: int, high: int, value: int) -> QSpinBox:
    result = named(QSpinBox(), name)
    result.setRange(low, high)
    result.setValue(value)
    return result


def slider_with_number(number: QSpinBox, slider_high: int | None = None) -> QWidget:
    """Returns a slider tied to a number box, which may go higher than the slider does."""
    slider = named(QSlider(Qt.Orientation.Horizontal), number.accessibleName())
    slider.setRange(number.minimum(), slider_high or number.maximum())
    slider.setValue(number.value())
    slider.valueChanged.connect(number.setValue)

    def follow(value: int) -> None:
        with QSignalBlocker(slider):
            slider.setValue(value)

    number.valueChanged.connect(follow)
    return row(slider, number)


def row(*widgets: QWidget | None, spacing: int = 4) -> QWidget:
    """Returns the widgets side by side. None is a stretch."""
    result = QWidget()
    layout = QHBoxLayout(result)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return result


def scrolling(widget: QWidget) -> QScrollArea:
    result = QScrollArea()
    result.setWidget(widget)
    result.setWidgetResizable(True)
    result.setFrameShape(QFrame.Shape.NoFrame)
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return result


def pop_up(parent: QWidget, actions: Iterable[QAction | None], at: QPoint) -> QMenu:
    """Shows a context menu of the actions that are enabled. None is a separator."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for action in actions:
        if action is None:
            menu.addSeparator()
        elif action.isEnabled():
            menu.addAction(action)
    draw_icons(*menu.actions())
    menu.popup(at)
    return menu


def form(parent: QWidget | None = None, margin: int = 6) -> QFormLayout:
    layout = QFormLayout(parent) if parent else QFormLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setVerticalSpacing(4)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout
