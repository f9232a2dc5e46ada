"""The one type for errors, warnings and notes."""

from dataclasses import dataclass
from typing import Literal

from hitbox_editor.model.document import Vec


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Literal["error", "warning", "note"]
    code: str
    """The kind of problem, for tools. A released code keeps its meaning."""
    message: str
    """One line. It names the zone or point, but not the frame."""
    frame: int | None = None
    """An index into the document's frames."""
    zone: str | None = None
    point: str | None = None
    position: Vec | None = None
    """Hull coordinates: pixels from the frame's origin, y up."""
    fix: str | None = None
    """The label of the obvious fix, which `checks.fixes.apply_fix` carries out."""
    animation: str | None = None
