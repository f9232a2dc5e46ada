"""`hitbox-editor render`."""

from pathlib import Path
from typing import Any

import click

from hitbox_editor.authoring import import_art, reach
from hitbox_editor.authoring.output import PICTURE_SUFFIXES, ZOOM_RANGE, render
from hitbox_editor.cli.common import PATH, force_option, report, say
from hitbox_editor.lab.reach.chart import verdict
from hitbox_editor.lab.reach.stance import SIDES


@click.command("render", short_help="Draw a contact sheet, a GIF or a reach chart.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help="A .png or a .gif.")
@click.option("--animation", "name", metavar="NAME", help="Show this animation only.")
@click.option("--zoom", metavar="N", type=click.FloatRange(*ZOOM_RANGE), help="Picture pixels per art pixel.")
@click.option("--reach", "chart", is_flag=True, help="Chart the distances at which the animation connects.")
@click.option(
    "--opponent", metavar="FILE", type=PATH, help="With --reach: the opponent. Default: the same file."
)
@click.option(
    "--pose", metavar="NAME", help="With --reach: the opponent's frame or animation. Default: idle."
)
@click.option("--height", metavar="PX", type=float, help="With --reach: how high the opponent is in the air.")
@click.option("--faces", type=click.Choice(SIDES), help="With --reach: the way that the art faces.")
@click.option("--opponent-faces", type=click.Choice(SIDES), help="With --reach: the same for the opponent.")
@force_option
def command(
    file: Path, output: Path, force: bool, name: str | None, zoom: float | None, chart: bool, **matchup: Any
) -> None:
    """Draw art with its zones and points, as a PNG contact sheet or an animated GIF, or chart its reach."""
    if output.suffix.lower() not in PICTURE_SUFFIXES:
        raise click.BadParameter("must end in .png or .gif", param_hint="'-o'")
    if zoom != zoom:
        raise click.BadParameter("is not a number", param_hint="'--zoom'")
    given = {key: value for key, value in matchup.items() if value is not None}
    if chart:
        if "opponent" in given:
            given["opponent"] = import_art(given["opponent"])
        measured = reach(import_art(file), name, **given)
        render(measured, output, zoom=zoom, force=force)
        say(verdict(measured))
    elif given:
        raise click.UsageError(f"--{next(iter(given)).replace('_', '-')} needs --reach")
    else:
        for warning in render(file, output, animation=name, zoom=zoom, force=force):
            report(warning)
    say(f"Wrote {output}")
