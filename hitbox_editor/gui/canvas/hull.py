"""Painting zones, handles and points. Lines and handles keep their size at any zoom."""

import math
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from hitbox_editor.edits.selection import Selection, locked_ids, visible_ids
from hitbox_editor.edits.tiles import is_one_way
from hitbox_editor.geometry.mesh import boundary_edges, outline_rings, zone_middle
from hitbox_editor.geometry.triangulate import Edge, edges_of
from hitbox_editor.gui.canvas.picking import arrow_tip
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Frame, Point, Triangle, Vec, Zone
from hitbox_editor.model.names import printable
from hitbox_editor.model.palette import zone_colour

SHADOW = QColor(10, 12, 18, 200)
ONE_WAY = "#ffffff"
_MOST_ARROWS = 16
_HATCHES = ("BDiag", "Hor", "FDiag", "Ver", "DiagCross", "Dense7", "Cross")
_LONGEST_LABEL = 140
_RESTING, _RECEDED = 0.55, 0.18
"""The fraction of the fill's opacity that a zone gets while none is in focus, and while another is."""
_DENSE = 200
"""An outline with more vertices than this is drawn as a hairline: far quicker, and handles cover it."""


def hatch_of(index: int) -> Qt.BrushStyle:
    """Returns the hatch pattern that distinguishes a zone from its neighbours without colour."""
    return Qt.BrushStyle[f"{_HATCHES[index % len(_HATCHES)]}Pattern"]


@lru_cache(maxsize=256)
def _inner_edges(triangles: tuple[Triangle, ...]) -> list[Edge]:
    outer = set(boundary_edges(triangles))
    return [edge for t in triangles for edge in edges_of(t) if edge[0] < edge[1] and edge not in outer]


def _path(mapping: Mapping, screen: dict[int, QPointF], zone: Zone) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for ring in outline_rings(zone.triangles):
        path.addPolygon(QPolygonF([screen[vertex] for vertex in reversed(ring)]))
        path.closeSubpath()
    for x, y, radius in zone.circles:
        path.addEllipse(mapping.to_screen((x, y)), radius * mapping.zoom, radius * mapping.zoom)
    return path


def zones_in_focus(frame: Frame, selection: Selection) -> set[str]:
    """Returns the visible zones that are selected, or have a selected vertex or circle. Others recede."""
    named = {*selection.zones, *(name for name, _ in selection.circles)}
    return {
        zone.name
        for zone in frame.zones
        if not zone.hidden
        and (zone.name in named or (selection.vertices and selection.vertices & zone.vertex_ids()))
    }


class _Shown(NamedTuple):
    zone: Zone
    hatch: Qt.BrushStyle
    colour: str
    path: QPainterPath
    focused: bool
    receded: bool


def _shown(mapping: Mapping, frame: Frame, focus: Collection[str]) -> list[_Shown]:
    """Returns the visible zones in painting order: large under small, and those in focus on top."""
    zones = [
        _Shown(
            z,
            hatch_of(i),
            zone_colour(frame, z),
            _path(mapping, mapping.vertices, z),
            z.name in focus,
            bool(focus) and z.name not in focus,
        )
        for i, z in enumerate(frame.zones)
        if not z.hidden
    ]
    return sorted(
        zones, key=lambda each: (each.focused, -math.prod(each.path.boundingRect().size().toTuple()))
    )


def _paint_fills(painter: QPainter, zones: list[_Shown], opacity: float, hatch_from: QPointF | None) -> None:
    """Tints each pixel once, in its topmost zone's colour, so that overlapping zones do not bury the art."""
    covered = QRectF()
    for each in zones:
        covered |= each.path.boundingRect()
    area = covered.intersected(QRectF(painter.window())).toAlignedRect()
    if area.isEmpty() or opacity <= 0:
        return
    ratio = painter.device().devicePixelRatioF()
    layer = QImage(area.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    layer.setDevicePixelRatio(ratio)
    layer.fill(Qt.GlobalColor.transparent)
    with QPainter(layer) as tint:
        tint.translate(-area.topLeft())
        tint.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        for each in zones:
            alpha = 255 * min(1, opacity) * (1 if each.focused else _RECEDED if each.receded else _RESTING)
            tint.fillPath(each.path, theme.faded(each.colour, round(alpha)))
            if hatch_from is not None and not each.receded:
                tint.save()
                tint.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                tint.setBrushOrigin(hatch_from)
                tint.fillPath(each.path, QBrush(theme.faded(each.colour, min(48, round(alpha))), each.hatch))
                tint.restore()
    painter.drawImage(area.topLeft(), layer)


def paint_zones(
    painter: QPainter, mapping: Mapping, frame: Frame, focus: Collection[str], *, triangles: bool, fill: int
) -> None:
    """Paints the visible zones. `fill` is the opacity of those in focus, in percent."""
    screen, zones = mapping.vertices, _shown(mapping, frame, focus)
    _paint_fills(painter, zones, fill / 100, mapping.image.topLeft())
    for each in zones:
        if triangles and not each.receded and not each.zone.is_box:
            lines = [QLineF(screen[a], screen[b]) for a, b in _inner_edges(each.zone.triangles)]
            for ink, shift in ((theme.faded(SHADOW, 110), 0.7), (QColor(each.colour).lighter(120), -0.7)):
                painter.setPen(QPen(ink, 0))
                painter.translate(shift, shift)
                painter.drawLines(lines)
    for each in zones:
        width = 2.6 if each.focused else 1 if each.receded else 1.6
        style = Qt.PenStyle.DashLine if each.zone.locked else Qt.PenStyle.SolidLine
        if each.path.elementCount() > _DENSE:
            width = 1
        else:
            painter.strokePath(each.path, QPen(theme.faded(SHADOW, 45 if each.receded else 120), width + 1.6))
        painter.strokePath(
            each.path, QPen(theme.faded(each.colour, 190 if each.receded else 255), width, style)
        )
        _paint_one_way(painter, mapping, each.zone, 7)


def paint_small_zones(
    painter: QPainter, mapping: Mapping, frame: Frame, focus: Collection[str], fill: int
) -> None:
    """Paints the visible zones for a thumbnail: tinted and thinly outlined."""
    zones = _shown(mapping, frame, focus)
    _paint_fills(painter, zones, fill / (100 if focus else 200), None)
    width = 1.6 if focus or len(zones) < 4 else 1
    for each in zones:
        if not each.receded and each.path.elementCount() <= _DENSE:
            painter.strokePath(each.path, QPen(theme.faded(SHADOW, 130), width + 1.2))
        thin = each.receded or each.path.elementCount() > _DENSE
        painter.strokePath(
            each.path, QPen(theme.faded(each.colour, 150 if each.receded else 255), 1 if thin else width)
        )
        _paint_one_way(painter, mapping, each.zone, 4.5)


def _paint_one_way(painter: QPainter, mapping: Mapping, zone: Zone, size: float) -> None:
    """Paints a bar along the top of a one-way zone, and under it arrows that point the way through."""
    if not is_one_way(zone):
        return
    screen, path = mapping.vertices, QPainterPath()
    tops = [QLineF(screen[a], screen[b]) for a, b in boundary_edges(zone.triangles)]
    for x, y, radius in zone.circles:
        tops.append(QLineF(*(mapping.to_screen((x + side * radius / 2, y + radius)) for side in (1, -1))))
    for top in tops:
        if top.dx() < 0:
            path.moveTo(top.p1())
            path.lineTo(top.p2())
            count = min(_MOST_ARROWS, round(-top.dx() / (4.5 * size)))
            for nth in range(count):
                tip = top.pointAt((nth + 0.5) / count) + QPointF(0, size)
                path.addPolygon([tip + QPointF(-size, size), tip, tip + QPointF(size, size)])
    painter.strokePath(path, QPen(SHADOW, size / 2.5 + 2.4))
    painter.strokePath(path, QPen(QColor(ONE_WAY), size / 2.5))


def paint_ghost_zones(painter: QPainter, mapping: Mapping, other: Frame) -> None:
    screen = {vertex: mapping.to_screen(at) for vertex, at in other.vertices.items()}
    for zone in other.zones:
        if not zone.hidden:
            pen = QPen(theme.faded(zone_colour(other, zone), 130), 1, Qt.PenStyle.DashLine)
            painter.strokePath(_path(mapping, screen, zone), pen)


@cache
def _handle(fill: str, radius: float, square: bool, ratio: float) -> QPixmap:
    """Returns a handle as a cached pixmap, as blitting hundreds is much quicker than drawing them."""
    side = 2 * math.ceil(radius + 2)
    pixmap = QPixmap(math.ceil(side * ratio), math.ceil(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(SHADOW, 1.3))
        painter.setBrush(QColor(fill))
        box = QRectF(side / 2 - radius, side / 2 - radius, 2 * radius, 2 * radius)
        painter.drawRect(box) if square else painter.drawEllipse(box)
    return pixmap


def paint_handles(
    painter: QPainter,
    centres: Iterable[QPointF],
    fill: str = "#ffffff",
    radius: float = 3.4,
    *,
    square: bool = False,
) -> None:
    pixmap = _handle(fill, radius, square, painter.device().devicePixelRatioF())
    half = math.ceil(radius + 2)
    corner = QPointF(half, half)
    for centre in centres:
        painter.drawPixmap(centre - corner, pixmap)


def paint_vertices(painter: QPainter, mapping: Mapping, frame: Frame, selection: Selection) -> None:
    """Paints handles: round for a zone's vertex, square for a loose landmark, larger when selected."""
    screen, loose = mapping.vertices, frame.loose_ids()
    plain = visible_ids(frame) - locked_ids(frame) - selection.vertices
    focus = zones_in_focus(frame, selection)
    near = {vertex for zone in frame.zones if zone.name in focus for vertex in zone.vertex_ids()} or plain
    paint_handles(painter, (screen[vertex] for vertex in plain - loose - near), "#c4c9d4", 2)
    paint_handles(painter, (screen[vertex] for vertex in (plain - loose) & near))
    paint_handles(painter, (screen[vertex] for vertex in plain & loose), "#ffd166", square=True)
    accent = theme.DARK.accent
    for zone in frame.zones:
        if not zone.hidden and not zone.locked:
            for index, (x, y, _) in enumerate(zone.circles):
                fill = accent if (zone.name, index) in selection.circles else zone_colour(frame, zone)
                paint_handles(painter, [mapping.to_screen((x, y))], fill, 4.2)
    for ids, square in ((selection.vertices - loose, False), (selection.vertices & loose, True)):
        centres = [screen[vertex] for vertex in ids]
        paint_handles(painter, centres, "#ffffff", 6, square=square)
        paint_handles(painter, centres, accent, 4, square=square)


def paint_point(painter: QPainter, mapping: Mapping, point: Point, *, selected: bool) -> None:
    start, tip = mapping.to_screen(point.position), mapping.to_screen(arrow_tip(point, mapping.zoom))
    colour = QColor("#ffffff" if selected else theme.DARK.muzzle)
    painter.save()
    painter.translate(start)
    painter.rotate(-point.angle)
    length = QLineF(start, tip).length()
    for pen in (QPen(SHADOW, 4), QPen(colour, 2)):
        painter.setPen(pen)
        painter.setBrush(QColor(theme.DARK.accent) if selected else Qt.BrushStyle.NoBrush)
        painter.drawLine(QLineF(5, 0, length - 4, 0))
        painter.drawEllipse(QPointF(), 5, 5)
    painter.setPen(QPen(SHADOW, 1.2))
    painter.setBrush(colour)
    painter.drawPolygon([QPointF(length + 5, 0), QPointF(length - 6, 5.5), QPointF(length - 6, -5.5)])
    painter.restore()


def paint_labels(painter: QPainter, mapping: Mapping, frame: Frame, selection: Selection) -> None:
    """Paints names clear of handles and of each other. One with no room is skipped, unless selected."""
    focus = zones_in_focus(frame, selection)
    wanted: list[tuple[str, Vec, str]] = []
    for zone in frame.zones:
        if not zone.hidden and not zone.is_empty() and (zone.name in focus or not focus):
            wanted.append((zone.name, zone_middle(frame, zone), zone_colour(frame, zone)))
    for point in frame.points:
        x, y = arrow_tip(point, mapping.zoom)
        wanted.append(
            (point.name, (x, y + math.copysign(19, y - point.position[1]) / mapping.zoom), theme.DARK.muzzle)
        )
    taken: list[QRectF] = []
    centres = ((x, y) for zone in frame.zones for x, y, _ in zone.circles)
    handles = [*mapping.vertices.values(), *map(mapping.to_screen, centres)]
    chosen = {*selection.zones, *selection.points}
    for name, at, colour in sorted(wanted, key=lambda label: label[0] not in chosen):
        box = label_box(painter, name, mapping.to_screen(at))
        shifts = (box.translated(0, step * (box.height() + 2)) for step in (0, -0.8, 0.8))
        free = [spot for spot in shifts if not any(spot.intersects(other) for other in taken)]
        clear = (spot for spot in free if not any(map(spot.adjusted(-3, -3, 3, 3).contains, handles)))
        if (spot := next(clear, box if name in chosen else None)) is not None:
            taken.append(spot)
            paint_label(painter, name, spot, colour)


def _short(painter: QPainter, text: str) -> str:
    return painter.fontMetrics().elidedText(
        printable(text[:100]), Qt.TextElideMode.ElideRight, _LONGEST_LABEL
    )


def label_box(painter: QPainter, text: str, centre: QPointF) -> QRectF:
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(_short(painter, text)) + 10, metrics.height() + 2)
    box.moveCenter(centre)
    return box


def paint_label(painter: QPainter, text: str, box: QRectF, colour: str = "#ffffff") -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(SHADOW)
    painter.drawRoundedRect(box, 4, 4)
    ink = QColor(colour)
    painter.setPen(ink.lighter(125) if ink.lightness() > 100 else QColor("#ffffff"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _short(painter, text))


def paint_guide(painter: QPainter, points: list[QPointF], colour: str, *, dashed: bool = False) -> None:
    """Paints a tool's polyline with a dark edge, so that it shows on any art."""
    painter.setPen(QPen(SHADOW, 3.4))
    painter.drawPolyline(points)
    painter.setPen(QPen(QColor(colour), 1.8, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawPolyline(points)


def paint_marquee(painter: QPainter, box: QRectF) -> None:
    painter.setPen(QPen(QColor(theme.current().accent), 1))
    painter.setBrush(theme.faded(theme.current().accent, 40))
    painter.drawRect(box.normalized())


def paint_marker(painter: QPainter, centre: QPointF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(SHADOW, 5), QPen(QColor(theme.DARK.error), 3)):
        painter.setPen(pen)
        painter.drawEllipse(centre, 18, 18)
