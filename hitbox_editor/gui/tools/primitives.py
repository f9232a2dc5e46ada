"""Shapes that are dragged out: boxes and circles."""

import math

from hitbox_editor.edits.items import with_new_kind
from hitbox_editor.edits.shapes import add_box, add_outline, set_circle
from hitbox_editor.geometry.plane import circle_ring
from hitbox_editor.gui.tools.base import Pointer, Tool, zone_to_draw_in
from hitbox_editor.model import Frame


class _DraggedShape(Tool):
    draw_modes = True

    def press(self, pointer: Pointer) -> None:
        self._name = zone_to_draw_in(self.session, self.canvas.options["draw"])

    def click(self, pointer: Pointer) -> None:
        self.canvas.workspace.tell(self.hint)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        cut, kind = self.canvas.options["draw"] == "cut", self.session.kind
        if not self.session.draft(lambda old: with_new_kind(old, self.drawn(old, start, pointer, cut), kind)):
            self.session.cancel()

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        self.commit_zone(f"Draw {self.key}", self._name)

    def drawn(self, frame: Frame, start: Pointer, pointer: Pointer, cut: bool) -> Frame:
        raise NotImplementedError


class BoxTool(_DraggedShape):
    key = "box"
    label = "Box"
    shortcut = "B"
    hint = "Drag from one corner to the opposite one. Shift: a square."

    def drawn(self, frame: Frame, start: Pointer, pointer: Pointer, cut: bool) -> Frame:
        (x0, y0), (x1, y1) = self.snapped(start), self.snapped(pointer)
        if pointer.shift:
            side = max(abs(x1 - x0), abs(y1 - y0))
            x1, y1 = x0 + math.copysign(side, x1 - x0), y0 + math.copysign(side, y1 - y0)
        if cut:
            return add_outline(frame, self._name, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)], hole=True)
        return add_box(frame, self._name, (x0, y0), (x1, y1))


class CircleTool(_DraggedShape):
    key = "circle"
    label = "Circle"
    shortcut = "C"
    hint = "Drag from the centre outward."

    def drawn(self, frame: Frame, start: Pointer, pointer: Pointer, cut: bool) -> Frame:
        centre = self.snapped(start)
        radius = pointer.snap.length(2 * math.dist(centre, pointer.at)) / 2
        if cut and radius > 0:
            return add_outline(frame, self._name, circle_ring((*centre, radius), _CUT_ERROR), hole=True)
        return set_circle(frame, self._name, None, centre, radius)


_CUT_ERROR = 0.25
"""How far a round hole's polygon may stray, in pixels. A finer one would have too many vertices."""
