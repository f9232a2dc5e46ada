"""Placing loose landmarks."""

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.shapes import triangulate_landmarks
from hitbox_editor.edits.vertices import add_landmark, vertex_at
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.tools.base import Pointer, Tool, zone_to_draw_in


class LandmarkTool(Tool):
    key = "landmark"
    label = "Landmark"
    shortcut = "L"
    hint = "Click to place landmarks; they stay selected. Enter triangulates them into a zone."
    draw_modes = True

    def click(self, pointer: Pointer) -> None:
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

    def finish(self) -> None:
        triangulate_selection(self.session, self.canvas.options["draw"])


def triangulate_selection(session: Session, mode: str) -> None:
    """Triangulates the selected vertices into a zone or, with none selected, all loose landmarks."""
    ids = session.selection.vertices or session.frame.loose_ids()
    name = zone_to_draw_in(session, "add" if mode == "add" else "new")
    session.edit(
        "Triangulate", lambda frame: triangulate_landmarks(frame, name, ids), Selection(zones=(name,))
    )
