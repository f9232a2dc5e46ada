"""Cutting a hull into zones."""

from PySide6.QtGui import QPainter

from hitbox_editor.edits.knife import cut_paths, knife
from hitbox_editor.gui.canvas.hull import paint_guide, paint_handles
from hitbox_editor.gui.canvas.snapping import SNAP_RADIUS
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.tools.base import Pointer, Tool
from hitbox_editor.gui.widgets import theme
from hitbox_editor.model import Frame, Vec
from hitbox_editor.runtime.errors import HitboxError

_MOST_PREVIEWED = 100
"""With more vertices in the frame a drag shows only its line, as cutting on each mouse move would lag."""


class KnifeTool(Tool):
    key = "knife"
    label = "Knife"
    shortcut = "K"
    hint = "Drag a line right across a zone to cut it in two, then name the new part. Shift: one axis."
    keeps_kinds = True

    def _line(self, start: Pointer, pointer: Pointer) -> tuple[Vec, Vec, float]:
        """Returns the stroke's ends, and the distance within which the cut snaps to a vertex."""
        a = self.snapped(start)
        distance = SNAP_RADIUS / self.canvas.view.zoom if pointer.snap.landmarks else 0
        return a, self.snapped(pointer, a), distance

    def click(self, pointer: Pointer) -> None:
        self.canvas.workspace.tell(self.hint)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        def attempt(frame: Frame) -> Frame:
            try:
                return knife(frame, *self._line(start, pointer))
            except HitboxError:
                return frame  # A line that is still being drawn may cut nothing yet.

        if len(self.session.committed_frame.vertices) <= _MOST_PREVIEWED:
            self.session.draft(attempt)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        line = self._line(start, pointer)
        self.session.edit("Cut", lambda frame: knife(frame, *line))

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        if start is None or pointer is None:
            super().paint(painter, mapping, start, pointer)
            return
        line = self._line(start, pointer)
        for path in cut_paths(self.session.committed_frame, *line):
            paint_guide(painter, [mapping.to_screen(at) for at in path], theme.DARK.error)
        paint_handles(painter, [mapping.to_screen(at) for at in line[:2]], theme.DARK.error)
