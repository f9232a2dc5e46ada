"""The damage map: each zone coloured and labelled by its fraction of the hits."""

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.views.base import Check, View, Worker
from hitbox_editor.gui.lab.views.parts import form, percent
from hitbox_editor.gui.preview.drawing import draw_art, pen, screen_space
from hitbox_editor.gui.preview.sprite import Sprite
from hitbox_editor.gui.preview.stage import Stage
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.lab.damage import SHOTS, DamageMap, damage_map
from hitbox_editor.model import Frame, Vec
from hitbox_editor.runtime import Body, HitboxError

_SOURCES = {
    "All round": (0, 360),
    "Above": (90, 90),
    "Below": (270, 90),
    "The left": (180, 90),
    "The right": (0, 90),
}
"""The middle bearing and the spread, in degrees."""
_HEAT = ((44, 30, 110), (150, 40, 130), (235, 90, 60), (255, 222, 90))
"""Each lighter than the last, so that the order reads without colour vision."""
_CALLOUT_PX = 170
_MAX_NAMES = 12

_Result = tuple[Sprite, DamageMap, dict[str, Vec]]


class DamageView(View):
    TITLE = "Damage map"
    DESCRIPTION = (
        "Thin shots cross the hull evenly, and each stops at the first zone that it meets. A zone's hits "
        "depend on how much of the hull's outer edge it has, not on its area."
    )

    def __init__(self, sprite: Sprite, workspace: Workspace) -> None:
        super().__init__(sprite, workspace)
        self.result: _Result | None = None
        self._worker = Worker(self)
        self._worker.done.connect(self._take)
        self.stage = Stage("Damage map", self._draw, caption_lines=2)
        self.source = widgets.choice("Where the fire comes from", {name: name for name in _SOURCES})
        self.source.currentIndexChanged.connect(self.invalidate)
        self.table = QTreeWidget()
        self.table.setAccessibleName("Hits by zone")
        self.table.setHeaderLabels(["Zone", "Hits", "Percent"])
        self.table.setRootIsDecorated(False)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.itemSelectionChanged.connect(self.stage.update)
        self.advice = widgets.label(wrap=True)
        basis = (
            f"{SHOTS:,} shots; the dots show where some of them land. A zone that none hits is then aimed at "
            "from every allowed direction, and is called never hit only if that fails too."
        )
        controls = form({"Fire from": self.source})
        self.lay_out(
            self.stage, 330, controls, self.table, self.advice, widgets.label(basis, "faint", wrap=True)
        )

    def compute(self) -> None:
        sprite, (source, spread) = self.sprite, _SOURCES[self.source.currentData()]

        def job(check: Check) -> _Result:
            return sprite, damage_map(sprite.hitbox, source, spread, check), _anchors(sprite.frame)

        self.advice.setText("Measuring…")
        widgets.set_role(self.advice, "")
        self._worker.start(job)

    def _take(self, result: _Result) -> None:
        self.result, damage = result, result[1]
        self.table.clear()
        for name in sorted(damage.hits, key=damage.hits.__getitem__, reverse=True):
            item = QTreeWidgetItem([name, f"{damage.hits[name]:,}", _percent_text(damage, name)])
            for column in (1, 2):
                item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.table.addTopLevelItem(item)
        names = ", ".join(damage.never[:_MAX_NAMES]) + ("…" if len(damage.never) > _MAX_NAMES else ".")
        self.advice.setText(
            f"Never hit from {self.source.currentText().lower()}: {names} Other zones shield them, or they "
            "are empty."
            if damage.never
            else "Every zone can be hit."
            if len(damage.hits) > 1
            else "One zone takes every hit. Cut the hull with the knife to give its parts names of their own."
        )
        widgets.set_role(self.advice, "error" if damage.never else "")
        self.stage.update()

    def _draw(self, painter: QPainter) -> None:
        if self.result is None:
            raise HitboxError("Measuring…")
        (sprite, damage, anchors), colours = self.result, theme.current()
        self.stage.describe(", ".join(f"{name} {_percent_text(damage, name)}" for name in damage.hits))
        body = Body(sprite.hitbox)
        x0, y0, x1, y1 = body.bounds()
        hull, area = QRectF(x0, y0, x1 - x0, y1 - y0), self.stage.picture_area()
        zoom = min(
            max(area.width() - 2 * _CALLOUT_PX, 60) / hull.width(), 0.9 * area.height() / hull.height()
        )
        seen = QRectF(0, 0, area.width() / zoom, area.height() / zoom)
        seen.moveCenter(hull.center())
        self.stage.look_at(painter, seen)
        draw_art(painter, sprite.frame, body, 0.45)
        highest = max(map(damage.fraction, damage.hits)) or 1
        chosen = [item.text(0) for item in self.table.selectedItems()]
        paths = {outline.name: outline.path for outline in sprite.outlines}
        for name in reversed(anchors):
            path = paths[name]
            if name in damage.never:
                painter.fillPath(path, theme.faded(colours.canvas, 170))
                with screen_space(painter) as view:
                    painter.fillPath(
                        view.map(path), QBrush(QColor(colours.faint), Qt.BrushStyle.BDiagPattern)
                    )
            else:
                painter.fillPath(path, theme.faded(_heat(damage.fraction(name) / highest), 215))
            painter.strokePath(path, pen(colours.faint if name in damage.never else colours.canvas, 1.5))
        with screen_space(painter) as view:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(colours.text, 110))
            for impact in damage.impacts:
                painter.drawEllipse(view.map(QPointF(*impact)), 1.6, 1.6)
            for outline in sprite.outlines:
                if outline.name in chosen:
                    painter.strokePath(view.map(outline.path), pen(colours.accent, 4))
            positions = {name: view.map(QPointF(*at)) for name, at in anchors.items()}
            self._draw_callouts(painter, damage, positions, view.mapRect(hull), chosen)
            self._draw_scale(painter, highest)

    def _draw_callouts(
        self,
        painter: QPainter,
        damage: DamageMap,
        positions: dict[str, QPointF],
        hull: QRectF,
        chosen: list[str],
    ) -> None:
        """Draws as many names as fit in a column on either side, each with a line to its zone."""
        colours, metrics, area = theme.current(), painter.fontMetrics(), self.stage.picture_area()
        line = metrics.height() + 6
        ranked = sorted(
            positions, key=lambda name: (name not in chosen, name not in damage.never, -damage.hits[name])
        )
        for right in (False, True):
            side = [name for name in ranked if (positions[name].x() >= hull.center().x() - 1) == right]
            side = sorted(side[: int(area.height() / line)], key=lambda name: positions[name].y())
            y = area.top() - line / 2
            for index, name in enumerate(side):
                y = min(max(positions[name].y(), y + line), area.bottom() - (len(side) - index - 0.5) * line)
                x = hull.right() + 16 if right else hull.left() - 16
                painter.setPen(pen(colours.faint))
                painter.drawLine(positions[name], QPointF(x, y))
                painter.setPen(pen(colours.canvas))
                painter.setBrush(QColor(colours.text))
                painter.drawEllipse(positions[name], 3.5, 3.5)
                fraction, room = _percent_text(damage, name), _CALLOUT_PX - 20
                short = metrics.elidedText(
                    name, Qt.TextElideMode.ElideMiddle, room - metrics.horizontalAdvance(f"  {fraction}")
                )
                box = QRectF(x + 5 if right else x - 5 - room, y - line / 2, room, line)
                align = Qt.AlignmentFlag.AlignLeft if right else Qt.AlignmentFlag.AlignRight
                painter.setPen(QColor(colours.error if name in damage.never else colours.text))
                painter.drawText(
                    box,
                    align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine,
                    f"{short}  {fraction}",
                )

    def _draw_scale(self, painter: QPainter, highest: float) -> None:
        bar = QRectF(self.stage.width() / 2 - 100, self.stage.height() - 26, 200, 10)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for index, colour in enumerate(_HEAT):
            gradient.setColorAt(index / (len(_HEAT) - 1), QColor(*colour))
        painter.fillRect(bar, gradient)
        painter.setPen(QColor(theme.current().faint))
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.drawText(bar.adjusted(-200, -10, -206, 10), middle | Qt.AlignmentFlag.AlignRight, "0%")
        painter.drawText(bar.adjusted(206, -10, 200, 10), middle, f"{percent(highest)} of the hits")


def _anchors(frame: Frame) -> dict[str, Vec]:
    """Returns a position in each zone with area, smallest first, clear of the smaller ones over it."""
    shapes = {zone.name: zone_shape(frame, zone) for zone in frame.zones}
    anchors = {}
    above: BaseGeometry = shapely.Polygon()
    for name, shape in sorted(shapes.items(), key=lambda item: item[1].area):
        if shape.area:
            visible = shape.difference(above)
            point = (visible if visible.area else shape).point_on_surface()
            anchors[name], above = (point.x, point.y), above.union(shape)
    return anchors


def _percent_text(damage: DamageMap, name: str) -> str:
    return (
        "never"
        if name in damage.never
        else percent(damage.fraction(name))
        if damage.hits[name]
        else "if aimed"
    )


def _heat(level: float) -> QColor:
    """Returns the heat map's colour for a level from 0 (cold) to 1."""
    position = level * (len(_HEAT) - 1)
    low = min(int(position), len(_HEAT) - 2)
    red, green, blue = (
        round(a + (b - a) * (position - low)) for a, b in zip(*_HEAT[low : low + 2], strict=True)
    )
    return QColor(red, green, blue)
