"""Drawing posed sprites on a painter in world coordinates (y up). Widths and text are in screen pixels."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QTransform

from hitbox_editor.gui.preview.sprite import Sprite
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.pixels import art_of
from hitbox_editor.model import Frame, Vec
from hitbox_editor.runtime import Body

_HAIRLINE_FROM = 150
"""Outlines with more vertices get a hairline: a line wider than one device pixel is much slower."""


def pen(colour: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    # A cosmetic pen is measured in device pixels, which would halve every line at high DPI.
    width *= QGuiApplication.primaryScreen().devicePixelRatio()
    result = QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)
    result.setCosmetic(True)
    return result


def ink(colour: str) -> QColor:
    """Returns a zone's colour, darkened in the light theme so that a thin line shows."""
    return QColor(colour).darker(135 if theme.current() is theme.LIGHT else 100)


def zoom_of(painter: QPainter) -> float:
    return float(abs(painter.transform().determinant()) ** 0.5)


@contextmanager
def body_space(painter: QPainter, body: Body) -> Iterator[None]:
    """Sets the painter to the body's local coordinates."""
    painter.save()
    painter.translate(body.x, body.y)
    painter.rotate(body.angle)
    painter.scale(-body.scale if body.flip_x else body.scale, -body.scale if body.flip_y else body.scale)
    try:
        yield
    finally:
        painter.restore()


@contextmanager
def screen_space(painter: QPainter) -> Iterator[QTransform]:
    """Sets the painter to screen pixels, and yields the transform that it had."""
    view = painter.transform()
    painter.save()
    painter.resetTransform()
    try:
        yield view
    finally:
        painter.restore()


def draw_art(painter: QPainter, frame: Frame, body: Body, opacity: float = 1) -> None:
    """Draws the frame's art, unsmoothed when enlarged. Draws nothing if the art is missing."""
    if frame.image is None or (art := art_of(frame)) is None:
        return
    with body_space(painter, body):
        painter.setOpacity(opacity)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom_of(painter) < 1.5)
        painter.scale(1, -1)
        painter.drawImage(QPointF(-frame.origin[0], -frame.origin[1]), art)


def draw_zones(
    painter: QPainter, sprite: Sprite, body: Body, highlighted: Collection[str] = (), kind: str | None = None
) -> None:
    """Draws the zones, filling those in `highlighted`. With a `kind`, other kinds are only dotted."""
    with body_space(painter, body):
        for name, own_kind, colour, path in sprite.outlines:
            if kind not in (None, own_kind):
                painter.strokePath(path, pen(theme.faded(theme.current().faint, 150), 1, Qt.PenStyle.DotLine))
            elif name not in highlighted:
                painter.fillPath(path, theme.faded(colour, 30))
                width = 0 if path.elementCount() > _HAIRLINE_FROM else 1 if path.boundingRect().width() else 2
                painter.strokePath(path, pen(ink(colour), width))
        lit = [outline for outline in sprite.outlines if outline.name in highlighted]
        for _, _, colour, path in lit:  # The more there are, the fainter, so that the art shows through.
            painter.fillPath(path, theme.faded(colour, max(30, 140 // len(lit))))
        for _, _, colour, path in lit:
            painter.strokePath(path, pen(theme.current().text if len(lit) < 3 else ink(colour), 2))


def draw_box(painter: QPainter, box: tuple[float, float, float, float], outline: QPen) -> None:
    """Draws an AABB given as (min x, min y, max x, max y)."""
    painter.setPen(outline)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(QPointF(box[0], box[1]), QPointF(box[2], box[3])))


def draw_line(painter: QPainter, start: Vec, end: Vec, stroke: QPen) -> None:
    painter.setPen(stroke)
    painter.drawLine(QPointF(*start), QPointF(*end))


def draw_dot(painter: QPainter, at: Vec, colour: str | QColor, radius_px: float = 3) -> None:
    with screen_space(painter) as view:
        painter.setPen(pen(theme.current().canvas))
        painter.setBrush(QColor(colour))
        painter.drawEllipse(view.map(QPointF(*at)), radius_px, radius_px)
