"""The grid flags that `import` and `trace` share."""

import re
from collections.abc import Callable
from typing import TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., None])


def grid_options(command: _Command) -> _Command:
    """Gives a command the arguments `grid`, `margin` and `spacing`."""
    for flag, what in (("--spacing", "between cells"), ("--margin", "before the first cell")):
        text = f"With --grid: pixels {what}."
        click.option(flag, metavar="PX", type=click.IntRange(min=0), default=0, help=text)(command)
    text = "Cut images into cells of this size."
    return click.option("--grid", metavar="WxH", callback=_parse_grid, help=text)(command)


def check_grid(grid: tuple[int, int] | None, margin: int, spacing: int) -> None:
    if grid is None and (margin or spacing):
        raise click.UsageError("--margin and --spacing need --grid")


def _parse_grid(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    match = re.fullmatch(r"0*([1-9][0-9]{0,5})[xX]0*([1-9][0-9]{0,5})", value.strip())
    if match is None:
        raise click.BadParameter("give the cell size in pixels, such as 32x48")
    return (int(match[1]), int(match[2]))
