"""Painting the timeline. Only the columns in view are painted, so thumbnails are made on demand."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hitbox_editor.edits.spans import has
from hitbox_editor.gui.panels.timeline.contents import summary
from hitbox_editor.gui.panels.timeline.grid import CELL, HEAD, NAMES, ROW, Grid
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.durations import duration_text
from hitbox_editor.model.names import counted, printable
from hitbox_editor.model.palette import KIND_COLOURS, zone_colour

_THUMB = 44
_BADGES = {"stale": "stale", "review": "check", "art-gone": "gone"}
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_INK = QColor(0, 0, 0, 150)
"""For marks on a bar, whose colours are all bright."""


def paint_grid(painter: QPainter, grid: Grid) -> None:
    session, colours, area = grid.session, theme.current(), grid.viewport().rect()
    sequence, chosen = session.sequence, set(session.frame_range)
    first, top = grid.horizontalScrollBar().value() // CELL, grid.verticalScrollBar().value() // ROW
    columns = range(first, min(len(sequence), first + area.width() // CELL + 2))
    rows = range(top, min(len(grid.rows), top + area.height() // ROW + 1))
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.88)
    painter.setFont(font)
    painter.fillRect(area, QColor(colours.base))
    for column in columns:
        if sequence[column] in chosen:
            painter.fillRect(grid.cell(column).x(), 0, CELL, area.height(), theme.faded(colours.accent, 55))
        _paint_head(painter, grid, column)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_bands(painter, grid, columns)
    for column in columns:
        _paint_step(painter, grid, column)
    painter.setClipRect(area.adjusted(0, grid.top, 0, 0))
    for row in rows:
        for column in columns:
            _paint_bar(painter, grid, column, row)
    painter.setClipping(False)
    _paint_names(painter, grid, rows)
    if grid.lanes:
        painter.fillRect(0, grid.top - 1, area.width(), 1, QColor(colours.border))


def _write(
    painter: QPainter,
    box: QRect,
    texts: Sequence[str],
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
) -> None:
    """Draws the first of the texts that fits the box, or else the last one, elided."""
    metrics, texts = painter.fontMetrics(), [printable(text) for text in texts]
    text = next((text for text in texts if metrics.horizontalAdvance(text) < box.width()), None)
    painter.setPen(QColor(colour))
    painter.drawText(
        box, align, text or metrics.elidedText(texts[-1], Qt.TextElideMode.ElideRight, box.width())
    )


def _round(painter: QPainter, box: QRect, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(QRectF(box), 3, 3)


def _paint_head(painter: QPainter, grid: Grid, column: int) -> None:
    colours, spot = theme.current(), QRect(grid.cell(column).x() + 3, 3, _THUMB, _THUMB)
    index, is_current = grid.session.sequence[column], column == grid.column
    painter.fillRect(spot, QColor(colours.checker[1]))
    grid.thumbnails.paint(painter, index, spot)
    if is_current:
        painter.setPen(QPen(QColor(colours.accent), 2))
        painter.drawRect(spot.adjusted(-1, -1, 1, 1))
    foot = QRect(spot.x(), spot.bottom() + 2, _THUMB, HEAD - _THUMB - 5)
    if problem := grid.ctx.checker.art_problems.get(index):
        painter.fillRect(foot, QColor(theme.DARK.warning))
        _write(painter, foot, [_BADGES[problem.code]], "black")
    else:
        _write(painter, foot, [str(index)], colours.text if is_current else colours.faint)


def _paint_bands(painter: QPainter, grid: Grid, columns: range) -> None:
    colours, seen = theme.current(), grid.viewport().rect().adjusted(NAMES, 0, 0, 0)
    for band in grid.contents.bands:
        if band.columns.start < columns.stop and columns.start < band.columns.stop:
            box = grid.cell(band.columns[0], "move") | grid.cell(band.columns[-1], "move")
            box = box.adjusted(1, 0, -1, 0) & seen
            tint = theme.faded(KIND_COLOURS["hit"], 110) if band.is_active else theme.faded(colours.faint, 50)
            _round(painter, box, tint)
            _write(painter, box, band.labels, colours.text)
    if (animation := grid.session.chosen_animation) and any(band.is_active for band in grid.contents.bands):
        after = grid.cell(len(animation.frames), "move").adjusted(8, 0, seen.width(), 0) & seen
        length = f"{duration_text(sum(animation.durations_ms), in_ticks=True)} ticks in all"
        # One column is too narrow for a phase's whole name.
        is_terse = any(len(band.columns) == 1 for band in grid.contents.bands)
        texts = [summary(grid.session.committed, animation)] if is_terse else []
        _write(painter, after, [*texts, length, ""], colours.faint, _LEFT)


def _paint_step(painter: QPainter, grid: Grid, column: int) -> None:
    if (step := grid.contents.steps.get(column)) is None:
        return
    colours, in_ticks = theme.current(), grid.ctx.options["in_ticks"]
    _write(painter, grid.cell(column, "duration"), [duration_text(step.ms, in_ticks)], colours.text)
    box = grid.cell(column, "events")
    if not (events := step.events):
        _write(painter, box, ["+" if column == grid.column else ""], colours.faint)
        return
    # A long name runs on over the next cell, if that is free.
    text, after = ", ".join(event.name for event in events), grid.contents.steps.get(column + 1)
    if not (after and after.events) and column + 1 != grid.column:
        box.setWidth(min(max(CELL, painter.fontMetrics().horizontalAdvance(text) + 10), 2 * CELL))
    _round(painter, box := box.adjusted(1, 0, -1, -1), QColor(colours.accent))
    _write(painter, box, [text], "white")


def _paint_bar(painter: QPainter, grid: Grid, column: int, row: int) -> None:
    """Paints one cell of a bar. A bar has a grip at each end, and no breaks where its zone is held."""
    sequence, frames, item = grid.session.sequence, grid.session.document.frames, grid.contents.item(row)
    frame, name, box = (
        frames[sequence[column]],
        grid.rows[row][1],
        grid.cell(column, row).adjusted(0, 2, 0, -2),
    )
    if not has(frame, item):
        return
    zone = frame.zone(name) if item.zones else None
    colour = QColor(zone_colour(frame, zone) if zone else theme.current().muzzle)
    colour.setAlpha(90 if zone and zone.hidden else 255)
    gaps, grips = [], []
    for side, x in ((column - 1, box.left() + 4), (column + 1, box.right() - 5)):
        beside = frames[sequence[side]] if 0 <= side < len(sequence) else None
        if beside is None or not has(beside, item):
            gaps.append(1)
            grips.append(QRect(x, box.top() + 2, 2, box.height() - 4))
        else:
            other = beside.zone(name)
            gaps.append(
                0 if side < column or (zone and zone.held and other and other.held == zone.held) else 1
            )
    thin = 0 if zone else 2
    painter.fillRect(box.adjusted(gaps[0], thin, -gaps[1], -thin), colour)
    for grip in grips if not (zone and zone.locked) else ():
        painter.fillRect(grip, _INK)
    if zone and zone.held:
        painter.fillRect(box.left() + 9 * gaps[0], box.center().y(), CELL - 9 * sum(gaps), 1, _INK)
    if zone and (sequence[column], name) in grid.contents.unusual:
        painter.setPen(QPen(QColor("black"), 1.2))
        painter.setBrush(QColor("white"))
        painter.drawEllipse(QPointF(QRectF(box).center()), 3.2, 3.2)


def _paint_names(painter: QPainter, grid: Grid, rows: range) -> None:
    session, colours, area = grid.session, theme.current(), grid.viewport().rect()
    painter.fillRect(0, 0, NAMES, area.height(), QColor(colours.window))
    painter.setPen(QColor(colours.text))
    name = painter.fontMetrics().elidedText(
        printable(session.frame.name), Qt.TextElideMode.ElideMiddle, NAMES - 10
    )
    chosen = len(session.frame_range)
    count = f"{chosen} selected" if chosen > 1 else counted(len(session.sequence), "frame")
    painter.drawText(QRect(6, 0, NAMES - 8, HEAD), _LEFT, f"{name}\n{count}")
    unit = "Ticks" if grid.ctx.options["in_ticks"] else "Milliseconds"
    titles = {
        "move": "Move" if session.animation else "Animation",
        "duration": f"{unit} ▾",
        "events": "Events",
    }
    for lane in grid.lanes:
        _write(
            painter, QRect(6, grid.cell(0, lane).y(), NAMES - 8, ROW), [titles[lane]], colours.faint, _LEFT
        )
    painter.setClipRect(area.adjusted(0, grid.top, 0, 0))
    for row in rows:
        box = QRect(0, grid.cell(0, row).y(), NAMES, ROW)
        if not grid.contents.item(row) - session.selection:
            painter.fillRect(box, theme.faded(colours.accent, 70))
        _write(painter, box.adjusted(6, 0, -2, 0), [grid.rows[row][1]], colours.text, _LEFT)
    painter.setClipping(False)
