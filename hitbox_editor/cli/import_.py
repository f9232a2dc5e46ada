"""`hitbox-editor import`."""

from pathlib import Path

import click

from hitbox_editor.cli.common import PATH, counted, expand_wildcards, report_warning, say
from hitbox_editor.cli.merging import chosen_grid, grid_options, hitbox_name, merged
from hitbox_editor.storage.hitbox_file import save_document


@click.command("import")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help="The hitbox file to write.")
@grid_options
def command(
    inputs: tuple[Path, ...], output: Path, cell: tuple[int, int] | None, margin: int, spacing: int
) -> None:
    """Read frames, animations, pivots and shapes into a hitbox file.

    INPUT is an image, an Aseprite file, a sheet's JSON or XML, a Tiled tileset or a folder of frames.
    Several are taken in natural order. If OUT exists, the work in it is kept and stays with its art.
    """
    grid, files = chosen_grid(cell, margin, spacing), expand_wildcards(inputs)
    if output.is_dir() and len(files) == 1:
        output /= hitbox_name(files[0])
    result = merged(files, output, grid)
    document = result.document
    if document != result.existing:
        save_document(document, output)
    for warning in result.warnings:
        report_warning(warning)
    for note in result.notes:
        say(note)
    counts = {
        "frame": len(document.frames),
        "animation": len(document.animations),
        "zone": sum(len(frame.zones) for frame in document.frames),
    }
    summary = ", ".join(counted(count, thing) for thing, count in counts.items() if count)
    say(f"{'Updated' if result.existing else 'Wrote'} {output}: {summary}")
