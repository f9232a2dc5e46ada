"""The light and the dark theme."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    button: str
    border: str
    text: str
    faint: str
    accent: str
    canvas: str
    checker: tuple[str, str]
    warning: str
    error: str
    good: str
    muzzle: str


DARK = Theme(
    window="#25272e",
    base="#1c1e24",
    button="#33363f",
    border="#3f434e",
    text="#e4e6eb",
    faint="#969cab",
    accent="#3d7be8",
    canvas="#16171c",
    checker=("#2c2f37", "#353842"),
    warning="#f2b544",
    error="#ff6b6b",
    good="#4fd58b",
    muzzle="#ffe14d",
)
LIGHT = Theme(
    window="#f1f2f5",
    base="#ffffff",
    button="#fbfbfd",
    border="#c9ccd4",
    text="#1e2128",
    faint="#626978",
    accent="#2666d6",
    canvas="#dcdfe5",
    checker=("#ffffff", "#eceef2"),
    warning="#a96500",
    error="#cc2b2b",
    good="#17824a",
    muzzle="#e86a00",
)

_STYLE = """
QToolBar {{ border: 0; spacing: 2px; padding: 3px; }}
QToolBar::separator {{ background: {border}; width: 1px; height: 1px; margin: 5px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
QToolButton:hover {{ background: {button}; border-color: {border}; }}
QToolButton:checked {{ background: {tint}; border-color: {accent}; }}
QToolButton:disabled {{ background: transparent; border-color: transparent; }}
QToolButton:focus {{ border-color: {text}; }}
QMainWindow::separator {{ background: {window}; width: 4px; height: 4px; }}
QTabBar::tab {{ padding: 5px 10px; border: 0; border-bottom: 2px solid transparent; color: {faint}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QMenu {{ background: {window}; border: 1px solid {border}; padding: 3px; }}
QMenu::item {{ padding: 3px 22px 3px 8px; }}
QMenu::item:selected {{ background: {accent}; color: white; border-radius: 3px; }}
QMenu::item:disabled {{ color: {dim}; }}
QMenu::separator {{ height: 1px; background: {border}; margin: 3px 6px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QCheckBox::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {faint}; border-radius: 2px; background: {base};
}}
QStatusBar::item {{ border: 0; }}
QLabel[role="faint"] {{ color: {faint}; }}
QLabel[role="error"] {{ color: {error}; }}
QLabel[role="warning"] {{ color: {warning}; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QPushButton[role="primary"] {{
    background: {accent}; color: white; border: 1px solid {accent}; border-radius: 4px; padding: 4px 12px;
}}
QPushButton[role="primary"]:focus, QPushButton[role="primary"]:hover {{ border-color: {text}; }}
QPushButton[role="primary"]:disabled {{ background: {button}; color: {faint}; border-color: {border}; }}
QFrame[role="notice"] {{ background: {window}; border: 1px solid {border}; border-radius: 7px; }}
"""


def current() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def faded(colour: str | QColor, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


def set_palette(choice: str) -> None:
    """Applies the palette of the theme `light` or `dark`. Any other name follows the system."""
    system = LIGHT if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else DARK
    theme = {"light": LIGHT, "dark": DARK}.get(choice, system)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.base, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.faint, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.border, (role.Mid,)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.faint, 150))
    QApplication.setPalette(palette)


def set_style_sheet() -> None:
    """Applies the current theme's style sheet. Call it last: it doubles the time to build a widget."""
    app, theme = QApplication.instance(), current()
    assert isinstance(app, QApplication)
    tint, dim = (
        each.name(QColor.NameFormat.HexArgb) for each in (faded(theme.accent, 70), faded(theme.faint, 150))
    )
    app.setStyleSheet(_STYLE.format(**vars(theme), tint=tint, dim=dim))
