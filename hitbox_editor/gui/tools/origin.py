"""Moving the origin."""

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.transform import set_origin
from hitbox_editor.gui.tools.base import Pointer, Tool


class OriginTool(Tool):
    key = "origin"
    label = "Origin"
    shortcut = "Shift+O"
    hint = "Click or drag to place the point that the sprite rotates about. The hull stays on the art."

    def click(self, pointer: Pointer) -> None:
        self.drag(pointer, pointer)
        self.drop(pointer, pointer)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        # The pointer is measured from the draft's origin, and snapping from the committed one.
        committed, zoom = self.session.committed_frame, self.canvas.view.zoom
        at = committed.to_hull(*self.session.frame.to_image(*pointer.at))
        origin = committed.to_image(*pointer.snap.position(committed, at, zoom))
        self.session.draft_parts(Selection(), lambda frame, _: set_origin(frame, origin))

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        self.session.commit("Move origin")
