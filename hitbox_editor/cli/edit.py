"""`hitbox-editor [FILE...]`."""

import sys
from pathlib import Path

import click

from hitbox_editor.cli.common import PATH
from hitbox_editor.gui.system import check_system
from hitbox_editor.storage.paths import expand_wildcards


@click.command("edit")
@click.argument("files", metavar="[FILE...]", nargs=-1, type=PATH)
def command(files: tuple[Path, ...]) -> None:
    """Open the editor on images, sheets or hitbox files. The word `edit` may be left out."""
    check_system()
    from hitbox_editor.gui.app import run  # Importing Qt is safe only after the check.

    sys.exit(run(expand_wildcards(files)))
