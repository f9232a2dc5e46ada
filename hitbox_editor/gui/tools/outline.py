"""Shapes that are clicked corner by corner: an outline, and a single triangle."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from hitbox_editor.edits.shapes import add_outline, add_triangle, crosses_itself
from hitbox_editor.edits.twins import reflect
from hitbox_editor.gui.canvas.hull import label_box, paint_guide, paint_handles, paint_label
from hitbox_editor.gui.canvas.picking import HANDLE_RADIUS
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.tools.base import Pointer, Tool, zone_to_draw_in
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Vec


class OutlineTool(Tool):
    key = "outline"
    label = "Outline"
    shortcut = "O"
    hint = "Click around the shape. Click the first point or press Enter to close. Backspace drops a point."
    draw_modes = True

    def reset(self) -> None:
        self.corners: list[Vec] = []

    def has_points(self) -> bool:
        return bool(self.corners)

    def take_back(self) -> None:
        self.corners.pop()

    def _next(self, pointer: Pointer) -> Vec:
        if len(self.corners) >= 3:
            first = self.canvas.mapping.to_screen(self.corners[0])
            if QLineF(first, pointer.screen).length() <= HANDLE_RADIUS:
                return self.corners[0]
        return self.snapped(pointer, self.corners[-1] if self.corners else None)

    def click(self, pointer: Pointer) -> None:
        at = self._next(pointer)
        if len(self.corners) >= 3 and at == self.corners[0]:
            self.finish()
        elif at not in self.corners[-1:]:
            self.corners.append(at)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        self.click(pointer)

    def double_click(self, pointer: Pointer) -> bool:
        """Closes the outline, unless the two clicks were on different pixels."""
        if len(self.corners) >= 3 and self._next(pointer) == self.corners[-1]:
            self.finish()
            return True
        return not self.corners

    def finish(self) -> None:
        mode = self.canvas.options["draw"]
        name = zone_to_draw_in(self.session, mode)
        if self.corners and self.session.draft(
            lambda frame: add_outline(frame, name, self.corners, hole=mode == "cut")
        ):
            self.reset()
            self.commit_zone("Draw outline", name)

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        corners = [*self.corners, *([self._next(pointer)] if pointer else [])]
        if not corners:
            return
        crossed, will_cross = crosses_itself(corners, closed=False), crosses_itself(corners, closed=True)
        colour = theme.DARK.error if crossed else "#ffffff"
        screen = [mapping.to_screen(at) for at in corners]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(theme.DARK.error if will_cross else theme.DARK.accent, 60))
        painter.drawPolygon(screen)
        if (axis := self.session.frame.mirror_x) is not None:
            mirrored = [mapping.to_screen(reflect(at, axis)) for at in corners]
            paint_guide(painter, mirrored, theme.DARK.faint, dashed=True)
        paint_guide(painter, screen, colour)
        if len(corners) > 2:
            paint_guide(
                painter, [screen[-1], screen[0]], theme.DARK.error if will_cross else "#ffffff", dashed=True
            )
        paint_handles(painter, screen, colour)
        if len(self.corners) >= 3:
            paint_handles(painter, screen[:1], theme.DARK.good, 7 if corners[-1] == corners[0] else 5)
        if crossed:
            text = "crosses itself"
            paint_label(
                painter, text, label_box(painter, text, screen[-1] + QPointF(0, -22)), theme.DARK.error
            )


class TriangleTool(OutlineTool):
    key = "triangle"
    label = "Triangle"
    shortcut = "T"
    hint = "Click three landmarks to add a triangle to the current zone. Ctrl+Shift+N starts a new zone."
    draw_modes = False

    def click(self, pointer: Pointer) -> None:
        super().click(pointer)
        self.finish()

    def double_click(self, pointer: Pointer) -> bool:
        return False

    def finish(self) -> None:
        if len(self.corners) < 3:
            return
        name = zone_to_draw_in(self.session, "add")
        if self.session.draft(lambda frame: add_triangle(frame, name, self.corners)):
            self.reset()
            self.commit_zone("Add triangle", name)
        else:
            self.take_back()
