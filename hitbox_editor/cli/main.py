"""The `hitbox-editor` command."""

import io
import os
import sys
from pathlib import Path

from hitbox_editor.runtime.errors import HitboxError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # With nothing to parse, the editor opens sooner without click.
    if all("." in word and not word.startswith("-") and os.path.exists(word) for word in sys.argv[1:]):
        from hitbox_editor.gui.startup import start

        try:
            sys.exit(start(list(map(Path, sys.argv[1:]))))
        except HitboxError as error:
            sys.exit(f"error: {error}")

    from hitbox_editor.cli.group import cli

    # Wildcards are expanded per argument by `expand_wildcards`, which leaves `ship[1].png` alone.
    cli(prog_name="hitbox-editor", windows_expand_args=False)
