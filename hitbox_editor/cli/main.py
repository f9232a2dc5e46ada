"""The `hitbox-editor` command."""

import io
import sys

from hitbox_editor.cli.group import cli


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Wildcards are expanded per argument by `expand_wildcards`, which leaves `ship[1].png` alone.
    cli(prog_name="hitbox-editor", windows_expand_args=False)
