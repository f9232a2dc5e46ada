"""Moving, rotating and scaling the selection by its bounding box."""

import math

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.edits.transform import transform
from hitbox_editor.gui.canvas.hull import paint_guide, paint_handles
from hitbox_editor.gui.canvas.picking import HANDLE_RADIUS
from hitbox_editor.gui.canvas.snapping import along_an_axis
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.tools.base import Pointer, Tool
from hitbox_editor.gui.tools.muzzle import aim
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Frame, Vec

_PADDING = 14
"""Screen pixels between the selection and its box, which keep the corners clear of vertices."""


class TransformTool(Tool):
    key = "transform"
    label = "Rotate and scale"
    shortcut = "R"
    hint = "Drag inside to move, a corner to scale, outside to rotate. Shift: keep proportions, 15° steps."
    cursor = Qt.CursorShape.ArrowCursor

    def _chosen(self) -> Selection:
        return self.session.committed_selection or everything(self.session.committed_frame)

    def _corners(self) -> list[Vec]:
        frame, chosen = self.session.committed_frame, self._chosen()
        positions = chosen.positions(frame)
        if not positions:
            return []
        keys = chosen.spelled_out(frame).circles
        for x, y, r in (c for z in frame.zones for i, c in enumerate(z.circles) if (z.name, i) in keys):
            positions += [(x - r, y - r), (x + r, y + r)]
        xs, ys = zip(*positions, strict=True)
        pad = _PADDING / self.canvas.view.zoom
        left, right, low, high = min(xs) - pad, max(xs) + pad, min(ys) - pad, max(ys) + pad
        return [(left, low), (right, low), (right, high), (left, high)]

    def _grip(self, pointer: Pointer, corners: list[Vec]) -> str:
        mapping = self.canvas.mapping
        if any(QLineF(mapping.to_screen(at), pointer.screen).length() <= HANDLE_RADIUS for at in corners):
            return "Scale"
        (left, low), (right, high) = corners[0], corners[2]
        return "Move" if left <= pointer.at[0] <= right and low <= pointer.at[1] <= high else "Rotate"

    def hover(self, pointer: Pointer) -> None:
        shapes = {"Scale": Qt.CursorShape.SizeFDiagCursor, "Move": Qt.CursorShape.SizeAllCursor}
        corners = self._corners()
        self.cursor = shapes.get(self._grip(pointer, corners) if corners else "", Qt.CursorShape.CrossCursor)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        corners, chosen = self._corners(), self._chosen()
        if not corners:
            return
        pivot = ((corners[0][0] + corners[2][0]) / 2, (corners[0][1] + corners[2][1]) / 2)
        grip, angle, scale, shift = self._grip(start, corners), 0.0, (1.0, 1.0), (0.0, 0.0)
        if grip == "Move":
            x, y = along_an_axis(start.at, pointer.at) if pointer.shift else pointer.at
            shift = (pointer.snap.length(x - start.at[0]), pointer.snap.length(y - start.at[1]))
            message = f"Move by {shift[0]:.4g}, {shift[1]:.4g}"
        elif grip == "Rotate":
            angle = aim(
                pivot, pointer, math.degrees(math.atan2(start.at[1] - pivot[1], start.at[0] - pivot[0]))
            )
            message = f"Rotate by {angle:g}°"
        else:
            sx, sy = (round((pointer.at[i] - pivot[i]) / (start.at[i] - pivot[i]), 2) for i in (0, 1))
            scale = (max(sx, sy),) * 2 if pointer.shift else (sx, sy)
            message = f"Scale to {scale[0]:.0%} × {scale[1]:.0%}"
        centre = chosen.centre(self.session.committed_frame)

        def edit(frame: Frame, parts: Selection) -> Frame:
            x, y = parts.centre(frame)
            about = (pivot[0] + (x - centre[0]), pivot[1] + (y - centre[1]))
            return transform(frame, parts, about, rotation=angle, scale=scale, shift=shift)

        if self.session.draft_parts(chosen, edit):
            self.canvas.workspace.tell(message)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        if corners := self._corners():
            self.session.commit(self._grip(start, corners))

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        corners = [mapping.to_screen(at) for at in self._corners()]
        if corners and start is None:
            paint_guide(painter, [*corners, corners[0]], theme.DARK.accent, dashed=True)
            paint_handles(painter, corners, "#ffffff", 4.5, square=True)
