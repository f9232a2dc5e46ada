"""`hitbox-editor import`."""

import os
from pathlib import Path

import click

from hitbox_editor.art.images import IMAGE_SUFFIXES
from hitbox_editor.authoring import import_into
from hitbox_editor.cli.common import PATH, is_folder, report, say
from hitbox_editor.cli.grid_options import Pair, check_grid, grid_options
from hitbox_editor.cli.layer_option import layer_option
from hitbox_editor.model.names import counted
from hitbox_editor.storage.paths import SUFFIX, expand_wildcards, hitbox_name


@click.command("import")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    "out",
    metavar="OUT",
    required=True,
    help="The hitbox file to write, or a folder for it.",
)
@grid_options
@layer_option
@click.option("--force", is_flag=True, help="Carry the work in OUT over, though it was made for other art.")
def command(
    inputs: tuple[Path, ...],
    out: str,
    grid: Pair | str | None,
    margin: Pair,
    spacing: Pair,
    tiles: bool,
    layers: dict[str, str] | None,
    force: bool,
) -> None:
    """Read frames, animations, pivots and shapes into a hitbox file.

    INPUT is an image, a folder of frames or strips, or the file of Aseprite, a packer (JSON, XML, .atlas,
    .plist), Tiled, Godot (.tres, .tscn), Unity (.meta) or a physics editor. Several are taken in natural
    order. If OUT exists, the work in it is kept and stays with its art.
    """
    check_grid(grid, margin, spacing)
    files = expand_wildcards(inputs)
    if is_folder(out) and len(files) > 1:
        raise click.BadParameter("give a file, as several inputs make one", param_hint="'-o'")
    output = Path(out, hitbox_name(files[0])) if is_folder(out) else Path(out)
    if output.suffix.lower() in IMAGE_SUFFIXES and not os.path.exists(output):
        raise click.BadParameter(f"give a name that ends in {SUFFIX}, not an image's", param_hint="'-o'")
    result = import_into(
        files, output, grid, margin=margin, spacing=spacing, tiles=tiles, layers=layers, force=force
    )
    document = result.document
    for problem in result.problems:
        report(problem)
    counts = {
        "frame": len(document.frames),
        "animation": len(document.animations),
        "zone": sum(len(frame.zones) for frame in document.frames),
    }
    summary = ", ".join(counted(count, thing) for thing, count in counts.items() if count)
    say(f"{'Updated' if result.existed else 'Wrote'} {output}: {summary}")
