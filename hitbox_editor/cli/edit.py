"""`hitbox-editor [FILE...]`."""

import sys
from pathlib import Path

import click

from hitbox_editor.cli.common import PATH, expand_wildcards
from hitbox_editor.gui.startup import start


@click.command("edit")
@click.argument("files", metavar="[FILE...]", nargs=-1, type=PATH)
def command(files: tuple[Path, ...]) -> None:
    """Open the editor on images, sheets or hitbox files. The word `edit` may be left out."""
    sys.exit(start(expand_wildcards(files)))
