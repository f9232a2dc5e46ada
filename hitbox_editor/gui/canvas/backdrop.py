"""What lies behind the hull: checkerboard, art, pixel grid and axes."""

import math
from functools import cache

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.pixels import art_of
from hitbox_editor.model import Frame

MISSED, EXCESS = (255, 64, 96), (0, 190, 255)
"""The overlay's colours for art outside the hull, and for hull outside the art."""
GRID_FROM_ZOOM = 6
_CHECK = 16
"""The minimum side of a square in screen pixels. At integer zooms, squares align with the art's pixels."""


@cache
def _checker(colours: tuple[str, str], side: int) -> QImage:
    tile = QImage(2 * side, 2 * side, QImage.Format.Format_RGB32)
    tile.fill(QColor(colours[0]))
    with QPainter(tile) as painter:
        painter.fillRect(side, 0, side, side, QColor(colours[1]))
        painter.fillRect(0, side, side, side, QColor(colours[1]))
    return tile


def plain_colour(backdrop: str) -> QColor:
    """Returns the backdrop's colour. In a small picture, one of the checkerboard's stands in for it."""
    return QColor(backdrop if QColor.isValidColorName(backdrop) else theme.current().checker[1])


def paint_checkerboard(painter: QPainter, area: QRectF, zoom: float = 1) -> None:
    side = int(zoom) * math.ceil(_CHECK / zoom) if zoom == int(zoom) else _CHECK
    painter.setBrushOrigin(area.topLeft())
    painter.fillRect(
        area.intersected(QRectF(painter.window())), QBrush(_checker(theme.current().checker, side))
    )


def paint_image(painter: QPainter, mapping: Mapping, image: QImage | None, opacity: float = 1) -> None:
    """Stretches an image over the frame: crisp when enlarged, smooth when reduced."""
    if image is not None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mapping.zoom < 1)
        painter.setOpacity(opacity)
        painter.drawImage(mapping.image, image)
        painter.setOpacity(1)


def paint_ghost_art(painter: QPainter, mapping: Mapping, other: Frame) -> None:
    """Paints another frame's art faintly, with its origin on this frame's."""
    if (image := art_of(other)) is not None:
        corner = mapping.to_screen(other.to_hull(0, 0))
        painter.setOpacity(0.22)
        painter.drawImage(QRectF(corner, image.size().toSizeF() * mapping.zoom), image)
        painter.setOpacity(1)


def paint_grid(painter: QPainter, mapping: Mapping) -> None:
    if mapping.zoom < GRID_FROM_ZOOM:
        return
    shown, zoom = mapping.image.intersected(QRectF(painter.window())), mapping.zoom
    left, top, right, bottom = shown.left(), shown.top(), shown.right(), shown.bottom()

    def steps(start: float, low: float, high: float) -> list[float]:
        first, last = math.ceil((low - start) / zoom), int((high - start) / zoom)
        return [start + i * zoom for i in range(first, last + 1)]

    lines = [QLineF(x, top, x, bottom) for x in steps(mapping.image.x(), left, right)]
    lines += [QLineF(left, y, right, y) for y in steps(mapping.image.y(), top, bottom)]
    painter.setPen(QPen(QColor(128, 128, 128, 36), 0))
    painter.drawLines(lines)


def paint_axes(painter: QPainter, mapping: Mapping, frame: Frame) -> None:
    colours, window, origin = theme.current(), painter.window(), mapping.to_screen((0, 0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(colours.border), 0))
    painter.drawRect(mapping.image)
    painter.setPen(QPen(theme.faded(colours.error, 130), 0))
    painter.drawLine(QLineF(0, origin.y(), window.width(), origin.y()))
    painter.drawText(window.width() - 14, int(origin.y()) - 5, "x")
    painter.setPen(QPen(theme.faded(colours.good, 130), 0))
    painter.drawLine(QLineF(origin.x(), 0, origin.x(), window.height()))
    painter.drawText(int(origin.x()) + 6, 14, "y")
    if frame.mirror_x is not None:
        x = mapping.to_screen((frame.mirror_x, 0)).x()
        painter.setPen(QPen(QColor(colours.accent), 2, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(x, 0, x, window.height()))


def paint_overlay_key(painter: QPainter, score: str) -> None:
    """Paints the score and the overlay's legend in the bottom-left corner."""
    metrics, x = painter.fontMetrics(), 10.0
    for text, colour in ((score.partition(" ·")[0], (40, 44, 54)), ("missed", MISSED), ("extra", EXCESS)):
        box = QRectF(x, painter.window().height() - 32, metrics.horizontalAdvance(text) + 14, 22)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(*colour))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor("black" if max(colour) > 200 else "white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        x = box.right() + 4
