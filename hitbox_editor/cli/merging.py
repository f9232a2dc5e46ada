"""The options that `import` and `trace` share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from hitbox_editor.cli.common import parse_grid
from hitbox_editor.importers import Grid
from hitbox_editor.storage.paths import SUFFIX, absolute, stem_of

_Command = TypeVar("_Command", bound=Callable[..., None])


def grid_options(command: _Command) -> _Command:
    """Gives a command the arguments `cell`, `margin` and `spacing`, for `chosen_grid`."""
    for flag, what in (("--spacing", "between cells"), ("--margin", "before the first cell")):
        text = f"With --grid: pixels {what}."
        click.option(flag, metavar="PX", type=click.IntRange(min=0), default=0, help=text)(command)
    text = "Cut images into cells of this size."
    return click.option("--grid", "cell", metavar="WxH", callback=parse_grid, help=text)(command)


def chosen_grid(cell: tuple[int, int] | None, margin: int, spacing: int) -> Grid | None:
    if cell is None and (margin or spacing):
        raise click.UsageError("--margin and --spacing need --grid")
    return cell and Grid(cell, (margin, margin), (spacing, spacing))


def hitbox_name(path: Path) -> str:
    """The name of an input's hitbox file in a folder of outputs."""
    whole = absolute(path)
    return (whole.name if os.path.isdir(whole) else stem_of(whole)) + SUFFIX
