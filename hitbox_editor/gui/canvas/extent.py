"""Saying on the canvas when an edit reaches frames other than the one shown."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hitbox_editor.edits.spans import held_with
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model.names import printable


def extent_of(session: Session) -> str:
    """Returns a line on the frames that a move would change; nothing if that is only the current one."""
    if len(session.frame_range) > 1:
        return f"Moving and resizing apply to {len(session.frame_range):,} selected frames"
    selection = session.selection
    for zone in (zone for zone in session.frame.zones if zone.held):
        is_selected = zone.name in selection.zones or zone.vertex_ids() & selection.vertices
        if is_selected and (count := len(held_with(session.document, zone))) > 1:
            return f"“{printable(zone.name)}” is held the same on {count:,} frames"
    return ""


def paint_extent(painter: QPainter, session: Session) -> None:
    """Paints that line at the foot of the canvas, and a border round it."""
    if not (text := extent_of(session)):
        return
    area, accent = QRectF(painter.window()), QColor(theme.current().accent)
    width = painter.fontMetrics().horizontalAdvance(text) + 20
    box = QRectF(area.center().x() - width / 2, area.bottom() - 24, width, 24)
    painter.setPen(QPen(accent, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area.adjusted(1, 1, -1, -1))
    painter.setBrush(accent)
    painter.drawRoundedRect(box.adjusted(0, 0, 0, 6), 5, 5)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
