"""The input and result of an importer, and the limits that all importers share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_FRAMES

MAX_SHEET_PIXELS = 2**30
"""Pixels in all the frames of one import. Frames can overlap, so an image's own limit does not bound it."""

MAX_PAGES = 1024
"""Images of one atlas."""

MAX_STEPS = 1_000_000
"""Steps in all the animations of one import, with repeats written out."""

MAX_SHAPES = 200_000
"""Slices or collision shapes in one import, counted on every frame that they are on."""


@dataclass(frozen=True, slots=True)
class Imported:
    """A document, and a warning for each thing in its source that was dropped or changed."""

    document: Document
    warnings: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Grid:
    """How a sheet is cut. Each field is (x, y) in pixels."""

    cell: tuple[int, int]
    margin: tuple[int, int] = (0, 0)
    """Before the first cell."""
    spacing: tuple[int, int] = (0, 0)
    """Between cells."""


Cut = Grid | Literal["islands"] | None
"""How one image becomes frames: by a grid, a frame per island of art, or whole."""

Cutting = Cut | Literal["auto", "none"]
"""A cut for all images, "auto" for a guess at each one's, or "none" if the user says that each is whole."""


@dataclass(slots=True)
class Job:
    """One file to import. Its importer adds to `warnings` and `also_read`."""

    path: Path
    """Absolute."""
    head: bytes = b""
    """The file's first bytes."""
    json: Any = None
    """Its content, if it is JSON."""
    xml: Any = None
    """Its root element, if it is XML."""
    text: str | None = None
    """Its content, if it is a data file in text of any kind."""
    cut: Cut = None
    name: str = ""
    """What its frames are named after, if not the file's stem."""
    layers: tuple[tuple[str, str], ...] | None = ()
    """As `Source.layers`."""
    warnings: list[Problem] = field(default_factory=list)
    also_read: list[Path] = field(default_factory=list)
    """Other data files that the result depends on."""

    def is_binary_plist(self) -> bool:
        return self.head.startswith(b"bplist00")

    def is_picture(self) -> bool:
        """Return whether the file, once parsed, is to be read as an image rather than as a data file."""
        return self.text is None and not self.is_binary_plist()

    def warn(self, code: str, text: str) -> None:
        self.warnings.append(Problem("warning", code, f"{self.path}: {text}"))


def check_count(count: int, where: object, things: str = "frames", limit: int = MAX_FRAMES) -> None:
    """Raise `HitboxError`, starting with `where`, if there are more than `limit` things."""
    if count > limit:
        raise HitboxError(f"{where}: more than the limit of {limit:,} {things}")
