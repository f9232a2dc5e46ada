"""The `hitbox-editor` command, and `hitbox-editor-gui`, which opens no console on Windows."""

import io
import sys

from hitbox_editor.cli.group import cli


def main() -> None:
    _run(sys.argv[1:])


def main_windowed() -> None:
    _run(["edit", "--", *sys.argv[1:]])


def _run(arguments: list[str]) -> None:
    if getattr(sys, "frozen", False):
        import multiprocessing  # Only here, as it would slow every start.

        # A bundle has no Python to start the workers of `trace --jobs` with, so it starts itself.
        multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Given a list, click expands no wildcards. `expand_wildcards` does, and leaves `ship[1].png` alone.
    cli(arguments, prog_name="hitbox-editor")
