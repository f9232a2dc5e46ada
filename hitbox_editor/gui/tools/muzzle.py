"""Placing and aiming muzzles."""

import math

from hitbox_editor.edits.items import new_point_name, place_point
from hitbox_editor.edits.selection import Selection
from hitbox_editor.geometry.plane import normal_angle
from hitbox_editor.gui.tools.base import Pointer, Tool
from hitbox_editor.model import Vec

_DEFAULT_ANGLE = 90.0


def aim(origin: Vec, pointer: Pointer, zero: float = 0) -> float:
    """Returns the pointer's angle from `zero`, rounded to 15° with Shift, 5° if snapping, else 0.1°."""
    angle = math.degrees(math.atan2(pointer.at[1] - origin[1], pointer.at[0] - origin[0])) - zero
    step = 15 if pointer.shift else 0.1 if pointer.snap.grid == "off" else 5
    return normal_angle(round(angle / step) * step)


class MuzzleTool(Tool):
    key = "muzzle"
    label = "Muzzle"
    shortcut = "M"
    hint = "Click to place a muzzle, or press and drag to aim it. Shift: 15° steps."

    def click(self, pointer: Pointer) -> None:
        points = self.session.frame.points
        self._place(self.snapped(pointer), points[-1].angle if points else _DEFAULT_ANGLE)
        self.drop(pointer, pointer)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        at = self.snapped(start)
        self._place(at, aim(start.at, pointer))

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        self.session.commit("Place muzzle")

    def _place(self, at: Vec, angle: float) -> None:
        frame = self.session.committed_frame
        there = [point.name for point in frame.points if point.position == at]
        name = there[0] if there else new_point_name(frame, at[0])
        if self.session.draft(lambda frame: place_point(frame, name, at, angle)):
            self.session.select(Selection(points=frozenset({name})))
