"""`hitbox-editor export`."""

from pathlib import Path
from typing import Any

import click

from hitbox_editor.authoring import export_document, open_document
from hitbox_editor.cli.common import PATH, force_option, is_folder, report_warning, say
from hitbox_editor.cli.export_options import chosen_options, format_flags
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.model.names import counted
from hitbox_editor.storage.paths import stem_of


@click.command("export")
@click.argument("file", type=PATH)
@click.option("--to", "target", required=True, type=click.Choice(list(EXPORTERS)), help="The format.")
@click.option(
    "-o", "--output", required=True, metavar="OUT", help="The file to write, or a folder to write it in."
)
@force_option
def command(file: Path, target: str, output: str, force: bool, **flags: Any) -> None:
    """Write a hitbox file for an engine. What is dropped or approximated is reported."""
    options = chosen_options(target, flags)
    path = Path(output)
    if is_folder(output):
        path /= stem_of(file) + EXPORTERS[target].suffix
    done = export_document(open_document(file), target, path, options, source=file, force=force)
    for warning in done.warnings:
        report_warning(warning)
    pictures = len(done.files) - len(done.loaders) - 1
    extras = [*map(str, done.loaders), *([counted(pictures, "picture")] if pictures else [])]
    say(f"Wrote {' and '.join([str(path), *extras])}")


command.params += format_flags()
