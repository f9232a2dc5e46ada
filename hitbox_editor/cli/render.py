"""`hitbox-editor render`."""

from pathlib import Path

import click

from hitbox_editor.authoring.output import PICTURE_SUFFIXES, ZOOM_RANGE, render
from hitbox_editor.cli.common import PATH, force_option, report, say


@click.command("render")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help="A .png or a .gif.")
@click.option("--animation", "name", metavar="NAME", help="Show this animation only.")
@click.option("--zoom", metavar="N", type=click.FloatRange(*ZOOM_RANGE), help="Picture pixels per art pixel.")
@force_option
def command(file: Path, output: Path, force: bool, name: str | None, zoom: float | None) -> None:
    """Draw art with its zones and points, as a PNG contact sheet or an animated GIF."""
    if output.suffix.lower() not in PICTURE_SUFFIXES:
        raise click.BadParameter("must end in .png or .gif", param_hint="'-o'")
    if zoom != zoom:
        raise click.BadParameter("is not a number", param_hint="'--zoom'")
    for warning in render(file, output, animation=name, zoom=zoom, force=force):
        report(warning)
    say(f"Wrote {output}")
