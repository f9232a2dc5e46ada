"""The grid flags that `import` and `trace` share."""

import re
from collections.abc import Callable
from typing import TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., None])
Pair = tuple[int, int]


def grid_options(command: _Command) -> _Command:
    """Gives a command the arguments `grid`, `margin`, `spacing` and `tiles`."""
    click.option(
        "--tiles",
        is_flag=True,
        help="The frames are tiles: rows are not animations, and fits meet their neighbours.",
    )(command)
    for flag, what in (("--spacing", "between cells"), ("--margin", "before the first cell")):
        text = f"With --grid WxH: pixels {what}, on both axes or on each."
        click.option(flag, metavar="PX|XxY", default="0", callback=_parse_gap, help=text)(command)
    text = (
        "Cut images into cells of this size, into those that each seems to have, by islands, or not at all."
    )
    return click.option("--grid", metavar="WxH|auto|islands|none", callback=_parse_grid, help=text)(command)


def check_grid(grid: Pair | str | None, margin: Pair, spacing: Pair) -> None:
    if not isinstance(grid, tuple) and any(margin + spacing):
        raise click.UsageError("--margin and --spacing need --grid WxH")


def _parse_grid(ctx: click.Context, param: click.Parameter, value: str | None) -> Pair | str | None:
    if value in (None, "auto", "islands", "none"):
        return value
    match = re.fullmatch(r"0*([1-9][0-9]{0,5})[xX]0*([1-9][0-9]{0,5})", str(value).strip())
    if match is None:
        raise click.BadParameter("give the cell size in pixels, such as 32x48, or auto, islands or none")
    return (int(match[1]), int(match[2]))


def _parse_gap(ctx: click.Context, param: click.Parameter, value: str) -> Pair:
    match = re.fullmatch(r"\+?([0-9]{1,9})(?:[xX]([0-9]{1,9}))?", value.strip())
    if match is None:
        raise click.BadParameter("give pixels, such as 2, or 2x0 for across and down")
    return (int(match[1]), int(match[2] or match[1]))
