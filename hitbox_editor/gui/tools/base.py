"""What all tools have in common."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from hitbox_editor.edits.items import new_zone_name
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.canvas.canvas import Canvas
from hitbox_editor.gui.canvas.hull import paint_handles
from hitbox_editor.gui.canvas.snapping import Snap, along_an_axis
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.model import Vec


@dataclass(frozen=True)
class Pointer:
    screen: QPointF
    at: Vec
    """In hull coordinates, before snapping."""
    snap: Snap
    """Already inverted if Ctrl is held."""
    shift: bool
    ctrl: bool


def zone_to_draw_in(session: Session, mode: str) -> str:
    """Returns the current zone's name if it is empty or the mode is `add` or `cut`, else a new name."""
    frame = session.committed_frame
    zone = frame.zone(session.zone.name) if session.zone else None
    return zone.name if zone and (mode != "new" or zone.is_empty()) else new_zone_name(frame)


class Tool:
    """A left press ends in `click`, or in some calls of `drag` and then `drop`, or in `reset`.

    The canvas asks for the names of the zones and points that `click`, `drop` or `finish` commits.
    """

    key: ClassVar[str]
    """Also the name of its icon."""
    label: ClassVar[str]
    shortcut: ClassVar[str]
    hint: ClassVar[str]
    draw_modes: ClassVar[bool] = False
    """Whether the choice between a new zone, adding and cutting applies."""
    refines_fit: ClassVar[bool] = False
    """Whether a press keeps Auto-fit's proposal open instead of applying it."""
    keeps_kinds: ClassVar[bool] = False
    """Whether its new zones keep their own kind, instead of taking the one last used."""
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.reset()

    @property
    def session(self) -> Session:
        return self.canvas.session

    def snapped(self, pointer: Pointer, start: Vec | None = None, ignore: Collection[int] = ()) -> Vec:
        """Returns the pointer's snapped position. Shift locks it to an axis through `start`."""
        at = pointer.snap.position(self.session.committed_frame, pointer.at, self.canvas.view.zoom, ignore)
        return along_an_axis(start, at) if pointer.shift and start is not None else at

    def commit_zone(self, label: str, name: str) -> None:
        """Finishes a gesture that drew into a zone, leaving that zone selected."""
        if self.session.has_draft:
            self.session.select(Selection(zones=(name,)))
            self.session.commit(label)

    def reset(self) -> None:
        """Forgets the gesture under way."""

    def press(self, pointer: Pointer) -> None: ...
    def click(self, pointer: Pointer) -> None: ...
    def drag(self, start: Pointer, pointer: Pointer) -> None: ...
    def drop(self, start: Pointer, pointer: Pointer) -> None: ...
    def hover(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> bool:
        """Returns True if it handled the double click, which otherwise counts as another press."""
        return False

    def has_points(self) -> bool:
        """Returns whether a shape of several clicks is under way."""
        return False

    def take_back(self) -> None:
        """Removes the last point of the shape under way."""

    def finish(self) -> None:
        """Handles Enter."""

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        """Paints over the scene, by default the snapped pointer. `start` is set during a drag."""
        if pointer is not None and start is None:
            paint_handles(painter, [mapping.to_screen(self.snapped(pointer))], "#b0ffffff", 4)
