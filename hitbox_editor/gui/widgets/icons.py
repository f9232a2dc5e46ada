"""Icons: SVG paths on a 24-unit square, stroked in the theme's colour."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QGuiApplication, QIcon, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton

from hitbox_editor.edits.tiles import STOCK_SHAPES
from hitbox_editor.gui.widgets import theme


def _ring(x: float, y: float, r: float) -> str:
    return f"M{x - r} {y}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"


_SIDE = 20
_EYE = "M2.5 12Q12 1 21.5 12Q12 23 2.5 12Z"
_PATHS = {
    "select": "M6 3.5V18.5L10 15L12.7 21L15.4 19.8L12.8 14H18Z",
    "transform": "M4 10H14V20H4ZM12 4A8 8 0 0 1 20 12M17.5 10L20 12.5L22.3 9.8M14.5 2L12 4L14 6.5",
    "landmark": _ring(6, 17, 2) + _ring(9, 6, 2) + _ring(17, 18, 2) + "M18 4V11M14.5 7.5H21.5",
    "outline": "M4 9L12 3.5L20.5 8L14.5 12.5L18.5 20L6 19.5Z",
    "triangle": "M11 7L5.5 16.5M13 7L18.5 16.5M7 18.5H17"
    + _ring(12, 5, 2)
    + _ring(4.5, 18.5, 2)
    + _ring(19.5, 18.5, 2),
    "box": "M4 6H20V18H4Z",
    "circle": _ring(12, 12, 8.5),
    "muzzle": _ring(7, 17, 3) + "M9.3 14.7L20 4M13.5 4H20V10.5",
    "knife": "M3 21L14 10M11 7L20.5 3.5L17 13L11 7M6 21H8M11 21H13M16 21H18",
    "origin": _ring(12, 12, 5) + "M12 2.5V21.5M2.5 12H21.5",
    "region": "M4 8V4H8M16 4H20V8M20 16V20H16M8 20H4V16M9 15L12 8.5L15.5 15Z",
    "colour": "M12 3.5Q18.5 11 18.5 14.5A6.5 6.5 0 0 1 5.5 14.5Q5.5 11 12 3.5Z",
    "background": "M4 4H20V20H4ZM4 11L11 4M4 18L18 4M9 20L20 9M16 20L20 16",
    "fit": "M3.5 20.5L13 11M16 3V6M16 11V13M21 8H18.5M13 8H11M19.5 4.5L18 6M19.5 11.5L18 10M12.5 4.5L14 6",
    "open": "M3 19V5H9L11 7.5H19V11M3 19L6.5 11H22L18.5 19Z",
    "save": "M4 4H17L20 7V20H4ZM8 4V9H15V4M8 20V14H16V20",
    "export": "M12 15V3.5M8 7.5L12 3.5L16 7.5M4.5 13V20H19.5V13",
    "undo": "M8.5 5L4 9.5L8.5 14M4 9.5H15A5 5 0 0 1 15 19.5H10",
    "redo": "M15.5 5L20 9.5L15.5 14M20 9.5H9A5 5 0 0 0 9 19.5H14",
    "mirror": "M9 6V18H2.5ZM15 6V18H21.5ZM12 2.5V5M12 8V10.5M12 13.5V16M12 19V21.5",
    "magnet": "M5 4H9.5V12A2.5 2.5 0 0 0 14.5 12V4H19V12A7 7 0 0 1 5 12ZM5 8H9.5M14.5 8H19",
    "zoom": "M4 9V4H9M15 4H20V9M20 15V20H15M9 20H4V15M9.5 9.5H14.5V14.5H9.5Z",
    "new": "M5 5H19V19H5Z",
    "join": "M4 4H15V9H20V20H9V15H4Z",
    "cut": "M4 4H16V9H9V16H4ZM13 13H20V20H13Z",
    "add": "M12 5V19M5 12H19",
    "delete": "M4.5 7H19.5M9.5 7V4H14.5V7M6.5 7L7.5 20H16.5L17.5 7",
    "close": "M7 7L17 17M17 7L7 17",
    "duplicate": "M9 9H20V20H9ZM5.5 15H4V4H15V5.5",
    "edit": "M4 20L5 15L16 4L20 8L9 19ZM13.5 6.5L17.5 10.5",
    "up": "M6 15L12 8.5L18 15",
    "down": "M6 9L12 15.5L18 9",
    "shown": _EYE + _ring(12, 12, 2.5),
    "hidden": "M3 10Q12 19 21 10M6 13L4 16M12 15V18.5M18 13L20 16",
    "locked": "M5.5 11H18.5V20H5.5ZM8 11V8A4 4 0 0 1 16 8V11M12 14.5V16.5",
    "unlocked": "M5.5 11H18.5V20H5.5ZM8 11V7A4 4 0 0 1 15.5 5",
    "play": "M7 4.5L19 12L7 19.5Z",
    "pause": "M8 5V19M16 5V19",
    "previous": "M18 6L9 12L18 18ZM6 6V18",
    "next": "M6 6L15 12L6 18ZM18 6V18",
    "loop": "M4 12V11A4 4 0 0 1 8 7H20M17 4L20 7L17 10M20 12V13A4 4 0 0 1 16 17H4M7 14L4 17L7 20",
    "onion": _ring(9, 12, 6) + "M15 6A6 6 0 0 1 15 18",
    "follow": "M3 9H9V15H3ZM15 9H21V15H15ZM6 6Q12 0 18 6M18 2.5V6H14.5",
    "overview": "M4 4H10V10H4ZM14 4H20V10H14ZM4 14H10V20H4ZM14 14H20V20H14Z",
    "preview": "M3 5H14V15H3Z" + _ring(15.5, 14.5, 5.5),
    "display": _ring(12, 12, 8.5) + "M12 3.5V20.5M12 9L16.5 5M12 14L19.5 7.5M12 19L20.3 12",
    "lab": "M9 3.5H15M10 3.5V10L4.5 20H19.5L14 10V3.5M7.3 15H16.7",
    "search": _ring(10.5, 10.5, 6) + "M15 15L20.5 20.5",
    "warning": "M12 4L21.5 20H2.5ZM12 10V14M12 17V17.2",
    "note": _ring(12, 12, 8.5) + "M12 11V16.5M12 7.5V7.7",
    "error": _ring(12, 12, 8.5) + "M9 9L15 15M15 9L9 15",
    **{
        f"tile_{key}": "M3 3H3.1M21 3H21.1M21 21H21.1M3 21H3.1M"
        + "L".join(f"{3 + 18 * u} {3 + 18 * v}" for u, v in shape.corners)
        + "Z"
        for key, shape in STOCK_SHAPES.items()
    },
}


def icon(name: str, colour: str | None = None) -> QIcon:
    """Returns a button's icon or, given a colour, a list's icon, which is white when selected."""
    ratio = max((screen.devicePixelRatio() for screen in QGuiApplication.screens()), default=1.0)
    return _icon(name, colour or theme.current().text, round(_SIDE * ratio), colour is not None)


@cache
def _icon(name: str, colour: str, side: int, in_a_list: bool) -> QIcon:
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" stroke="{colour}" '
        'stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    result = QIcon(pixmap)
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), theme.faded("white", 255) if in_a_list else theme.faded(colour, 77))
    result.addPixmap(pixmap, QIcon.Mode.Selected if in_a_list else QIcon.Mode.Disabled)
    return result


def app_picture(side: int) -> QImage:
    """Returns the program's own icon, which the bundles' files have too."""
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(Path(__file__).with_name("app.svg").read_bytes()).render(painter)
    return image


def window_icon() -> QIcon:
    return QIcon(QPixmap.fromImage(app_picture(128)))


def set_icon(target: QAction | QAbstractButton, name: str) -> None:
    """Gives a button or an action an icon that `retint` keeps in the theme's colour."""
    target.setProperty("icon_name", name)
    target.setIcon(icon(name))


def draw_icons(*actions: QAction) -> None:
    """Draws the icons that actions name in their `icon_name`. Most are only in menus, and wait for those."""
    for action in actions:
        if (name := action.property("icon_name")) and action.icon().isNull():
            action.setIcon(icon(name))


def retint(root: QObject) -> None:
    targets: list[QAction | QAbstractButton] = [
        *root.findChildren(QAction),
        *root.findChildren(QAbstractButton),
    ]
    for target in targets:
        if name := target.property("icon_name"):
            target.setIcon(icon(name))
