"""`hitbox-editor import`."""

import os
from pathlib import Path

import click

from hitbox_editor.cli.common import PATH, expand_wildcards, parse_grid, report_warning, say
from hitbox_editor.edits.reimport import merge_import, watched_files
from hitbox_editor.importers import Grid, import_files
from hitbox_editor.importers.naming import natural_key
from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.regrid import regridded
from hitbox_editor.importers.source import source_of
from hitbox_editor.storage.atomic import refuse_overwriting
from hitbox_editor.storage.hitbox_file import open_document, save_document
from hitbox_editor.storage.paths import absolute

_PIXELS = click.IntRange(min=0)


@click.command("import")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help="The hitbox file to write.")
@click.option(
    "--grid", "cell", metavar="WxH", callback=parse_grid, help="Cut images into cells of this size."
)
@click.option(
    "--margin", metavar="PX", type=_PIXELS, default=0, help="With --grid: pixels before the first cell."
)
@click.option("--spacing", metavar="PX", type=_PIXELS, default=0, help="With --grid: pixels between cells.")
def command(
    inputs: tuple[Path, ...], output: Path, cell: tuple[int, int] | None, margin: int, spacing: int
) -> None:
    """Read frames, animations, pivots and shapes into a hitbox file.

    INPUT is an image, an Aseprite file, a sheet's JSON or XML, a Tiled tileset or a folder of frames.
    Several are taken in natural order. If OUT exists, the work in it is kept and stays with its art.
    """
    if cell is None and (margin or spacing):
        raise click.UsageError("--margin and --spacing need --grid")
    files = sorted(
        expand_wildcards(inputs),
        key=lambda path: natural_key(str(path.with_suffix("") if path.name else path)),
    )
    refuse_overwriting(output, files)
    existing = open_document(output) if os.path.isfile(output) and output.stat().st_size else None
    before = existing and source_of(existing)
    if cell is None and before and before.grid and before.paths == tuple(map(absolute, files)):
        imported = import_source(regridded(before))
    else:
        imported = import_files(files, cell and Grid(cell, (margin, margin), (spacing, spacing)))
    refuse_overwriting(output, watched_files(imported.document))
    document, notes = merge_import(existing, imported.document) if existing else (imported.document, [])
    save_document(document, output)
    for warning in imported.warnings:
        report_warning(warning)
    for note in notes:
        say(note)
    counts = {
        "frame": len(document.frames),
        "animation": len(document.animations),
        "zone": sum(len(frame.zones) for frame in document.frames),
    }
    summary = ", ".join(f"{count:,} {thing}{'s' * (count != 1)}" for thing, count in counts.items() if count)
    say(f"{'Updated' if existing else 'Wrote'} {output}: {summary}")
