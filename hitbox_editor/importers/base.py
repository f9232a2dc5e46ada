"""What importers take and give."""

from dataclasses import dataclass

from hitbox_editor.model import Document


@dataclass(frozen=True, slots=True)
class Imported:
    """A document, and one line for each thing in its source that was not read as it stands."""

    document: Document
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Grid:
    """How a sheet is cut. Each is (x, y) in pixels: `margin` before the first cell, `spacing` between cells."""

    cell: tuple[int, int]
    margin: tuple[int, int] = (0, 0)
    spacing: tuple[int, int] = (0, 0)
