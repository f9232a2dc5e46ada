"""Reading art into a new document, or into a hitbox file that may hold work already."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hitbox_editor import reimport
from hitbox_editor.art.images import IMAGE_SUFFIXES, read_image
from hitbox_editor.authoring import arguments as arg
from hitbox_editor.authoring.arguments import Paths
from hitbox_editor.importers import Grid, guess_grid, import_files
from hitbox_editor.importers.naming import natural_key
from hitbox_editor.importers.sequence import folder_images
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import save_document
from hitbox_editor.storage.paths import SUFFIX, as_path

Cell = Sequence[int] | str | None
"""(width, height), "auto" to guess, or None for no grid."""

Pixels = int | Sequence[int]
"""One number for both axes, or (x, y)."""


@dataclass(frozen=True, slots=True)
class ImportReport:
    """What `import_into` did."""

    document: Document
    existed: bool
    """Whether the output held a document before."""
    problems: tuple[Problem, ...]
    """A warning for what could not be read as it stands, and a note for what has changed in the output."""


def import_art(inputs: Paths, grid: Cell = None, *, margin: Pixels = 0, spacing: Pixels = 0) -> Document:
    """Returns a document of an image, a sheet, a folder of frames, or several in natural order.

    `grid` cuts images into cells. What cannot be read as it stands is reported as a Python warning.
    """
    files = sorted(arg.paths(inputs), key=lambda path: natural_key(os.path.splitext(path)[0]))
    imported = import_files(files, grid_chooser(grid, margin, spacing)(files[0]))
    for warning in imported.warnings:
        warnings.warn(warning.message, stacklevel=2)
    return imported.document


def import_into(
    inputs: Paths, output: str | Path, grid: Cell = None, *, margin: Pixels = 0, spacing: Pixels = 0
) -> ImportReport:
    """Imports art and saves it as `output`. Zones and points that are in that file stay with their art."""
    files, output = arg.paths(inputs), as_path(output)
    if output.suffix.lower() in IMAGE_SUFFIXES and not os.path.exists(output):
        raise arg.wrong("output", f"a name that ends in {SUFFIX}", str(output))
    result = reimport.import_into(files, output, grid_chooser(grid, margin, spacing)(files[0]))
    if result.document != result.existing:
        save_document(result.document, output)
    problems = (*result.warnings, *(replace(note, severity="note") for note in result.notes))
    return ImportReport(result.document, result.existing is not None, problems)


def grid_chooser(cell: Cell, margin: Pixels, spacing: Pixels) -> Callable[[Path], Grid | None]:
    """Checks the grid arguments, and returns a function that gives the grid for an input."""
    gaps = _pair(margin, "margin", 0), _pair(spacing, "spacing", 0)
    if cell is not None and not isinstance(cell, str):
        grid = Grid(_pair(cell, "grid", 1), *gaps)
        return lambda _: grid
    if cell not in (None, "auto"):
        raise arg.wrong("grid", '(width, height) or "auto"', cell)
    if gaps != ((0, 0), (0, 0)):
        raise HitboxError("margin and spacing need grid=(width, height)")
    return _guessed_grid if cell else lambda _: None


def _guessed_grid(path: Path) -> Grid | None:
    image = folder_images(path)[0] if os.path.isdir(path) else path
    return guess_grid(read_image(image)) if image.suffix.lower() in IMAGE_SUFFIXES else None


def _pair(value: Pixels, what: str, least: int) -> tuple[int, int]:
    numbers = [arg.integer(number, what, least) for number in arg.one_or_many(value)]
    if len(numbers) not in (1, 2):
        raise arg.wrong(what, "one integer or two", value)
    return (numbers[0], numbers[-1])
