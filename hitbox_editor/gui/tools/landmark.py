"""Placing landmarks, and triangulating them into a zone."""

import math
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.shapes import add_triangulation, cut_triangulation
from hitbox_editor.edits.vertices import add_landmark, vertex_at
from hitbox_editor.geometry.plane import incircle, signed_area
from hitbox_editor.geometry.triangulate import Corners
from hitbox_editor.gui.canvas.canvas import Canvas
from hitbox_editor.gui.canvas.hull import SHADOW, paint_guide, paint_handles, paint_vertices
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.tools.base import Pointer, Tool, zone_to_draw_in
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Vec
from hitbox_editor.runtime.errors import HitboxError

_BUTTON_PX = 6
"""The radius of the button in a triangle. A triangle with no room for one is toggled by Shift+click."""
_MAX_PREVIEWED = 64
"""With more landmarks, the search would hold up each click, so it waits for Enter."""


class LandmarkTool(Tool):
    key = "landmark"
    label = "Landmark"
    shortcut = "L"
    hint = "Click landmarks in any order, then press Enter. Click + or − to take a triangle in or out."
    draw_modes = True

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._order: dict[int, int] = {}
        """The rank of each clicked vertex. Ids cannot tell it, as a click may pick a neighbour's vertex."""
        self._toggled: dict[Corners, bool] = {}
        self._cached: tuple[object, dict[Corners, bool]] = (None, {})

    def reset(self) -> None:
        self._undoable: list[Corners] = []
        """The triangles that were toggled since the last landmark."""

    def has_points(self) -> bool:
        return bool(self._undoable)

    def take_back(self) -> None:
        corners = self._undoable.pop()
        self._toggled[corners] = not self._toggled[corners]

    def click(self, pointer: Pointer) -> None:
        if (corners := self._triangle_to_toggle(pointer)) is not None:
            self._toggled[corners] = not self.triangles()[corners]
            self._undoable.append(corners)
        else:
            self.drag(pointer, pointer)
            self.drop(pointer, pointer)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        at, session = self.snapped(pointer), self.session
        if session.draft(lambda frame: add_landmark(frame, at)):
            vertex = vertex_at(session.frame, at)
            assert vertex is not None
            session.select(Selection(session.committed_selection.vertices | {vertex}))

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        self.session.commit("Add landmark")
        self.reset()
        self._order = {vertex: rank for rank, vertex in enumerate(self._landmark_ids())}
        if len(self._order) == 1:
            self._toggled = {}

    def finish(self, *, convex: bool = False) -> None:
        """Makes the selected vertices a zone or, with none selected, all loose landmarks."""
        session = self.session
        session.interrupt()
        name, landmarks = self._zone_name(), self._landmarks()
        try:
            plan = self._plan(convex=True) if convex else self._with_toggles(self._plan())
        except HitboxError as error:
            self.canvas.workspace.refuse(str(error))
            return
        chosen = [corners for corners, inside in plan.items() if inside]
        edit = cut_triangulation if self._cuts() else add_triangulation
        if session.draft(lambda frame: edit(frame, name, chosen, landmarks)):
            self.reset()
            self._order, self._toggled = {}, {}
            self.commit_zone("Triangulate", name)

    def triangles(self) -> dict[Corners, bool]:
        """Returns the triangles on show, each with whether Enter would put it in the zone."""
        landmarks = self._landmarks()
        key = (self.session.committed_frame, landmarks, self._zone_name(), self.session.kind, self._cuts())
        if key != self._cached[0]:
            try:
                self._cached = (key, self._plan() if 3 <= len(landmarks) <= _MAX_PREVIEWED else {})
            except HitboxError:
                self._cached = (key, {})  # The landmarks are in a line so far.
        return self._with_toggles(self._cached[1])

    def _cuts(self) -> bool:
        return bool(self.canvas.options["draw"] == "cut")

    def _zone_name(self) -> str:
        return zone_to_draw_in(self.session, self.canvas.options["draw"])

    def _landmark_ids(self) -> list[int]:
        ids = self.session.committed_selection.vertices or self.session.committed_frame.loose_ids()
        return sorted(ids, key=lambda vertex: (self._order.get(vertex, math.inf), vertex))

    def _landmarks(self) -> list[Vec]:
        return [self.session.committed_frame.vertices[vertex] for vertex in self._landmark_ids()]

    def _plan(self, *, convex: bool = False) -> dict[Corners, bool]:
        from hitbox_editor.autofit.landmarks.plan import plan_triangles

        frame, name = self.session.committed_frame, self._zone_name()
        kind = None if frame.zone(name) else self.session.kind
        frame = replace(frame, zones=()) if self._cuts() else frame  # A cut does not stop at neighbours.
        return plan_triangles(frame, name, self._landmarks(), kind=kind, convex=convex)

    def _with_toggles(self, plan: dict[Corners, bool]) -> dict[Corners, bool]:
        return {corners: self._toggled.get(corners, inside) for corners, inside in plan.items()}

    def _buttons(self, triangles: Iterable[Corners]) -> dict[Corners, QPointF]:
        mapping, circles = self.canvas.mapping, {corners: incircle(*corners) for corners in triangles}
        roomy = (
            (corners, x, y) for corners, (x, y, r) in circles.items() if r * mapping.zoom > _BUTTON_PX + 1
        )
        return {corners: mapping.to_screen((x, y)) for corners, x, y in roomy}

    def _triangle_to_toggle(self, pointer: Pointer) -> Corners | None:
        """Returns the triangle whose button the pointer is on or, with Shift, the one that it is in."""
        triangles = self.triangles()
        if pointer.shift:
            return next((corners for corners in triangles if _contains(corners, pointer.at)), None)
        buttons = self._buttons(triangles).items()
        return next(
            (corners for corners, at in buttons if QLineF(at, pointer.screen).length() <= _BUTTON_PX), None
        )

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        triangles = self.triangles()
        hovered = self._triangle_to_toggle(pointer) if pointer is not None and start is None else None
        _paint_triangles(
            painter, mapping, triangles, hovered, theme.DARK.error if self._cuts() else theme.DARK.good
        )
        for corners, at in self._buttons(triangles).items():
            _paint_button(painter, at, plus=not triangles[corners], hovered=corners == hovered)
        if triangles:
            paint_vertices(painter, mapping, self.session.frame, self.session.selection)
        if hovered is None:
            super().paint(painter, mapping, start, pointer)


def _sides(corners: Corners) -> list[tuple[Vec, Vec]]:
    a, b, c = corners
    return [(a, b), (b, c), (c, a)]


def _contains(corners: Corners, at: Vec) -> bool:
    return all(signed_area(a, b, at) >= 0 for a, b in _sides(corners))


def _paint_triangles(
    painter: QPainter, mapping: Mapping, triangles: dict[Corners, bool], hovered: Corners | None, colour: str
) -> None:
    """Paints those in the zone filled, with a bold outline round them all, and the others dotted."""
    for corners, inside in triangles.items():
        polygon = QPolygonF([mapping.to_screen(corner) for corner in corners])
        painter.setBrush(theme.faded(colour, 80 * inside + 60 * (corners == hovered)))
        painter.setPen(QPen(theme.faded(SHADOW, 70 if inside else 190), 2 if inside else 1))
        painter.drawPolygon(polygon)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(
            QPen(QColor(colour), 0.7) if inside else QPen(QColor("#ffffff"), 1, Qt.PenStyle.DotLine)
        )
        painter.drawPolygon(polygon)
    sides = {side for corners, inside in triangles.items() if inside for side in _sides(corners)}
    for a, b in sides:
        if (b, a) not in sides:
            paint_guide(painter, [mapping.to_screen(a), mapping.to_screen(b)], colour)


def _paint_button(painter: QPainter, at: QPointF, *, plus: bool, hovered: bool) -> None:
    paint_handles(painter, [at], "#ffffff" if hovered else "#90101218", _BUTTON_PX)
    painter.setPen(QPen(SHADOW if hovered else QColor("#ffffff"), 1.4))
    for arm in (QPointF(2.5, 0), QPointF(0, 2.5))[: 1 + plus]:
        painter.drawLine(at - arm, at + arm)
