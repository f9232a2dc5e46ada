"""Selecting and dragging, and inserting a vertex on an edge."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hitbox_editor.edits import items, shapes, transform, vertices
from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.edits.twins import with_twins
from hitbox_editor.geometry.plane import distance_to_segment, nearest_on_segment, rounded
from hitbox_editor.geometry.tolerances import ON_EDGE
from hitbox_editor.geometry.triangulate import Edge
from hitbox_editor.gui.canvas.hull import paint_guide, paint_handles, paint_marquee
from hitbox_editor.gui.canvas.picking import Target, pick
from hitbox_editor.gui.canvas.snapping import along_an_axis
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.tools.base import Pointer, Tool
from hitbox_editor.gui.tools.muzzle import aim
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Frame, Vec


class SelectTool(Tool):
    key = "select"
    label = "Select"
    shortcut = "V"
    hint = "Drag a handle or a box. Click an edge to add a vertex. Ctrl: invert snap. Shift: one axis."
    cursor = Qt.CursorShape.ArrowCursor

    def reset(self) -> None:
        self._target: Target | None = None
        self._moving = Selection()
        """What a drag moves; empty if it draws a box instead."""

    def hover(self, pointer: Pointer) -> None:
        session = self.session
        self._target = pick(session.frame, pointer.at, self.canvas.view.zoom, session.zone, session.selection)

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        target, selection = self._target, self.session.selection
        if target is None:
            self._moving = Selection()
        elif target.kind == "zone":
            frame = self.session.frame
            held = not target.selection.spelled_out(frame) - selection.spelled_out(frame)
            self._moving = selection if held else Selection()
        elif target.kind in ("vertex", "point", "centre") and not target.selection - selection:
            self._moving = selection
        else:
            self._moving = target.selection

    def click(self, pointer: Pointer) -> None:
        target, session, adding = self._target, self.session, pointer.shift or pointer.ctrl
        if target is None:
            session.select(session.selection if adding else Selection())
        elif target.edge is not None:
            self._insert(target.edge, self._on_edge(target.edge, pointer))
            session.commit("Insert vertex")
        elif not adding:
            session.select(target.selection)
        elif target.selection - session.selection:
            session.select(session.selection | target.selection)
        else:
            session.select(session.selection - target.selection)

    def double_click(self, pointer: Pointer) -> bool:
        self.hover(pointer)
        if self._target is None or self._target.kind not in ("zone", "point", "aim"):
            return False
        self.canvas.name_field.ask([self._target.selection])
        return True

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        target, session, moving = self._target, self.session, self._moving
        if target is None or not moving:
            return
        frame = session.committed_frame
        if target.edge is not None and not (target.zone and target.zone.is_box):
            self._insert(target.edge, self.snapped(pointer, ignore=target.edge))
            return
        if target.kind == "aim":
            point = next(point for point in frame.points if point.name in moving.points)
            angle = aim(point.position, pointer)
            session.draft(lambda frame: items.place_point(frame, point.name, point.position, angle))
        elif target.kind == "rim" and target.zone and target.circle:
            name, index = target.circle
            centre = target.zone.circles[index][:2]
            radius = pointer.snap.length(2 * math.dist(centre, pointer.at)) / 2
            growth = radius - target.zone.circles[index][2]
            session.draft_parts(target.selection, lambda frame, _: _grown(frame, name, index, growth))
        else:
            dx, dy = self._shift(target, start, pointer)
            session.draft_parts(moving, lambda frame, parts: _moved(frame, parts, dx, dy))
        if session.selection != moving:
            session.select(moving)

    def _shift(self, target: Target, start: Pointer, pointer: Pointer) -> Vec:
        frame = self.session.committed_frame
        if target.kind in ("vertex", "point", "centre"):
            x, y = self.snapped(
                pointer, target.at, with_twins(frame, self._moving.spelled_out(frame)).vertices
            )
            return (x - target.at[0], y - target.at[1])
        x, y = along_an_axis(start.at, pointer.at) if pointer.shift else pointer.at
        dx, dy = pointer.snap.length(x - start.at[0]), pointer.snap.length(y - start.at[1])
        if target.edge is not None:
            vertical = frame.vertices[target.edge[0]][0] == frame.vertices[target.edge[1]][0]
            return (dx, 0) if vertical else (0, dy)
        return (dx, dy)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        session = self.session
        if self._moving:
            grew = len(session.frame.vertices) > len(session.committed_frame.vertices)
            session.commit("Insert vertex" if grew else "Move")
        else:
            boxed = _within(session.frame, start.at, pointer.at)
            session.select(session.selection | boxed if start.shift or start.ctrl else boxed)

    def _insert(self, edge: Edge, at: Vec) -> None:
        fresh = self.session.committed_frame.next_id()
        if self.session.draft(lambda frame: vertices.insert_vertex(frame, edge, at)):
            self.session.select(Selection(frozenset({fresh})))

    def _on_edge(self, edge: Edge, pointer: Pointer) -> Vec:
        """Returns the point of the edge nearest the pointer, snapped if that keeps it on the edge."""
        frame = self.session.committed_frame
        a, b = frame.vertices[edge[0]], frame.vertices[edge[1]]
        nearest = nearest_on_segment(pointer.at, a, b)
        snapped = pointer.snap.on_grid(frame, nearest)
        fits = distance_to_segment(snapped, a, b) <= ON_EDGE and snapped not in (a, b)
        return snapped if fits else rounded(nearest)

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        target, frame = self._target, self.session.frame
        if pointer is None:
            return
        if start is not None:
            if not self._moving:
                paint_marquee(painter, QRectF(mapping.to_screen(start.at), pointer.screen))
        elif target is None or self.session.has_draft:
            return
        elif target.edge is not None and all(vertex in frame.vertices for vertex in target.edge):
            paint_guide(
                painter, [mapping.to_screen(frame.vertices[vertex]) for vertex in target.edge], "#ffffff"
            )
            paint_handles(
                painter, [mapping.to_screen(self._on_edge(target.edge, pointer))], theme.DARK.good, 4.5
            )
        elif target.kind != "zone":
            painter.setPen(QPen(QColor(theme.current().accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(mapping.to_screen(target.at), 8.5, 8.5)


def _moved(frame: Frame, selection: Selection, dx: float, dy: float) -> Frame:
    """Returns the frame with the selection moved. A lone vertex that lands on another is welded to it."""
    moved = transform.move(frame, selection, dx, dy)
    if len(selection) == len(selection.vertices) == 1 and moved != frame:
        return vertices.join(moved, with_twins(frame, selection).vertices)
    return moved


def _grown(frame: Frame, name: str, index: int, by: float) -> Frame:
    x, y, radius = next(zone for zone in frame.zones if zone.name == name).circles[index]
    return shapes.set_circle(frame, name, index, (x, y), radius + by)


def _within(frame: Frame, a: Vec, b: Vec) -> Selection:
    def inside(x: float, y: float, *_: float) -> bool:
        return min(a[0], b[0]) <= x <= max(a[0], b[0]) and min(a[1], b[1]) <= y <= max(a[1], b[1])

    free = everything(frame)
    circles = {
        (zone.name, i) for zone in frame.zones for i, circle in enumerate(zone.circles) if inside(*circle)
    }
    return Selection(
        frozenset(vertex for vertex in free.vertices if inside(*frame.vertices[vertex])),
        free.circles & circles,
        frozenset(point.name for point in frame.points if inside(*point.position)),
    )
