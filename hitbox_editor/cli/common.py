"""What the subcommands share: the path type and messages."""

import os
from pathlib import Path

import click

from hitbox_editor.model.names import printable
from hitbox_editor.model.problem import Problem

PATH = click.Path(path_type=Path, readable=False)
"""A path that need not exist: a missing file is bad input (exit 1), not a usage error."""

force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not our own earlier output."
)


def is_folder(output: str) -> bool:
    """Returns whether an output argument is an existing folder or ends in a slash."""
    return output.endswith(("/", "\\")) or os.path.isdir(output or ".")


def say(text: str) -> None:
    click.echo(printable(text))


def report_warning(text: str) -> None:
    click.echo(f"warning: {printable(text)}", err=True)


def report_note(text: str) -> None:
    click.echo(f"note: {printable(text)}", err=True)


def report_error(error: Exception | str) -> None:
    click.echo(f"error: {printable(str(error))}", err=True)


def report(problem: Problem, text: str | None = None) -> None:
    """Prints a problem as `text`, or else as its own message. Only a note goes to stdout."""
    {"error": report_error, "warning": report_warning, "note": say}[problem.severity](text or problem.message)
