"""The `hitbox-editor` command, and `hitbox-editor-gui`, which opens no console on Windows."""

import io
import sys
import traceback

import click

from hitbox_editor.cli.group import cli
from hitbox_editor.runtime.errors import HitboxError


def main() -> None:
    _prepare()
    # Given a list, click expands no wildcards. `expand_wildcards` does, and leaves `ship[1].png` alone.
    cli(sys.argv[1:], prog_name="hitbox-editor")


def main_windowed() -> None:
    """Opens the editor on the arguments. With no console to print to, a failure is also shown in a box."""
    _prepare()
    try:
        from hitbox_editor.cli import edit

        edit.command(["--", *sys.argv[1:]], standalone_mode=False)
    except Exception as error:
        from hitbox_editor.cli.alert import alert

        text = f"error: {error}"
        if not isinstance(error, HitboxError | click.ClickException):
            text += "\n\nIf a file is missing, unpack or install the editor again.\n\n"
            text += traceback.format_exc(-5)
        click.echo(text, err=True)
        alert(text)
        sys.exit(1)


def _prepare() -> None:
    if getattr(sys, "frozen", False):
        import multiprocessing  # Only here, as it would slow every start.

        # A bundle has no Python to start the workers of `trace --jobs` with, so it starts itself.
        multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
