"""What the subcommands share: argument types, wildcards and messages."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

import click

from hitbox_editor.model.names import printable

PATH = click.Path(path_type=Path, readable=False)
"""A path that need not exist: a missing file is bad input (exit 1), not a wrong call."""


def parse_grid(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int] | None:
    """The callback of a `--grid WxH` option."""
    if value is None:
        return None
    match = re.fullmatch(r"0*([1-9][0-9]{0,5})[xX]0*([1-9][0-9]{0,5})", value.strip())
    if match is None:
        raise click.BadParameter("give the cell size in pixels, such as 32x48")
    return (int(match[1]), int(match[2]))


def expand_wildcards(paths: Iterable[Path]) -> list[Path]:
    """Expand what the shell left. A pattern that matches nothing stays, to be reported as missing."""
    expanded: list[Path] = []
    for path in paths:
        text = str(path)
        is_pattern = ("*" in text or "?" in text) and not glob.glob(glob.escape(text))
        matches = sorted(glob.glob(text.replace("[", "[[]"), recursive=True)) if is_pattern else []
        expanded += [Path(match) for match in matches] or [path]
    return list(dict.fromkeys(expanded))


def is_folder(output: str) -> bool:
    """Whether an output as typed means a folder: one that exists, or a name that ends in a slash."""
    return output.endswith(("/", "\\")) or os.path.isdir(output or ".")


def say(text: str) -> None:
    click.echo(printable(text))


def report_warning(text: str) -> None:
    click.echo(f"warning: {printable(text)}", err=True)


def report_error(error: Exception | str) -> None:
    click.echo(f"error: {printable(str(error))}", err=True)
