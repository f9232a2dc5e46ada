"""Reading art into a new document, or into a hitbox file that may hold work already."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from hitbox_editor import reimport
from hitbox_editor.art.images import IMAGE_SUFFIXES
from hitbox_editor.authoring import arguments as arg
from hitbox_editor.authoring.arguments import Paths
from hitbox_editor.importers import Grid, with_advice
from hitbox_editor.importers.aseprite.roles import ROLES
from hitbox_editor.importers.base import Cutting
from hitbox_editor.importers.naming import natural_key
from hitbox_editor.importers.opening import files_source, import_source
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.hitbox_file import document_bytes
from hitbox_editor.storage.paths import SUFFIX, as_path

Cell = Sequence[int] | str | None
"""(width, height), "auto" to guess, "islands" for a hand-packed sheet, "none" for whole images, or None."""

Pixels = int | Sequence[int]
"""One number for both axes, or (x, y)."""

Layers = Mapping[str, str] | None
"""What Aseprite layers are, by name or pattern: a kind of zone or point, "origin", "art" or "ignore"."""


@dataclass(frozen=True, slots=True)
class ImportReport:
    """What `import_into` did."""

    document: Document
    existed: bool
    """Whether the output held a document before."""
    problems: tuple[Problem, ...]
    """A warning for what could not be read as it stands, and a note for what has changed in the output."""


def import_art(
    inputs: Paths,
    grid: Cell = None,
    *,
    margin: Pixels = 0,
    spacing: Pixels = 0,
    tiles: bool = False,
    layers: Layers = None,
) -> Document:
    """Returns a document of an image, a sheet, a folder of frames, or several in natural order.

    `grid` cuts images into cells, and with `tiles` their rows are not animations. What cannot be read as it
    stands, or seems to be cut wrongly, is reported as a Python warning.
    """
    files = sorted(arg.paths(inputs), key=lambda path: natural_key(os.path.splitext(path)[0]))
    cutting = as_cutting(grid, margin, spacing)
    source = files_source(files, cutting, tiles).with_layers(as_layers(layers))
    imported = with_advice(import_source(source), cutting)
    for problem in imported.warnings:
        if problem.severity != "note":
            warnings.warn(problem.message, stacklevel=2)
    return imported.document


def import_into(
    inputs: Paths,
    output: str | Path,
    grid: Cell = None,
    *,
    margin: Pixels = 0,
    spacing: Pixels = 0,
    tiles: bool = False,
    layers: Layers = None,
    force: bool = False,
) -> ImportReport:
    """Imports art and saves it as `output`. Zones and points that are in that file stay with their art.

    A file that holds the hulls of other art is refused without `force`.
    """
    files, output = arg.paths(inputs), as_path(output)
    if output.suffix.lower() in IMAGE_SUFFIXES and not os.path.exists(output):
        raise arg.wrong("output", f"a name that ends in {SUFFIX}", str(output))
    result = reimport.import_into(
        files, output, as_cutting(grid, margin, spacing), tiles=tiles, layers=as_layers(layers), force=force
    )
    if result.document != result.existing:
        result.output.write(document_bytes(result.document, output))
    problems = (*result.warnings, *(replace(note, severity="note") for note in result.notes))
    return ImportReport(result.document, result.existing is not None, problems)


def as_cutting(cell: Cell, margin: Pixels, spacing: Pixels) -> Cutting:
    """Checks the grid arguments, and returns them as the importers take them."""
    gaps = _pair(margin, "margin", 0), _pair(spacing, "spacing", 0)
    if cell is not None and not isinstance(cell, str):
        return Grid(_pair(cell, "grid", 1), *gaps)
    if cell not in (None, "auto", "islands", "none"):
        raise arg.wrong("grid", '(width, height), "auto", "islands" or "none"', cell)
    if gaps != ((0, 0), (0, 0)):
        raise HitboxError("margin and spacing need grid=(width, height)")
    return cast(Cutting, cell)


def as_layers(layers: Layers) -> Layers:
    """Checks the roles of layers, and returns a copy."""
    for name, role in (roles := arg.mapping(layers, "layers")).items():
        if role not in ROLES:
            raise arg.wrong(f"the role of layer {brief(name)}", f"one of {', '.join(ROLES)}", role)
    return None if layers is None else roles


def _pair(value: Pixels, what: str, least: int) -> tuple[int, int]:
    numbers = [arg.integer(number, what, least) for number in arg.one_or_many(value)]
    if len(numbers) not in (1, 2):
        raise arg.wrong(what, "one integer or two", value)
    return (numbers[0], numbers[-1])
