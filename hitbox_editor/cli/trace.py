"""`hitbox-editor trace`."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from hitbox_editor.authoring import TraceReport, trace
from hitbox_editor.authoring.trace_plan import ZONE
from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.circles import MOST_CIRCLES
from hitbox_editor.autofit.frame import HOLES, FitOptions
from hitbox_editor.cli.common import PATH, report, say
from hitbox_editor.cli.grid_options import check_grid, grid_options
from hitbox_editor.cli.layer_option import layer_option
from hitbox_editor.model.names import counted
from hitbox_editor.model.progress import Progress

_DEFAULTS = FitOptions()
_SHAPES = {
    "outline": "outline",
    "tile": "tile",
    "box": "box",
    "rotated-box": "rotated_box",
    "turned-box": "rotated_box",
    "convex-hull": "convex_hull",
}


def _parse_background(ctx: click.Context, param: click.Parameter, value: str) -> str | None:
    if value in ("auto", "none"):
        return "auto" if value == "auto" else None
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", value):
        raise click.BadParameter("give auto, none or a colour such as ff00ff")
    return "#" + value.lstrip("#")


@click.command("trace", context_settings={"show_default": True})
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help="A .json file, or a folder.")
@click.option(
    "--vertices",
    metavar="N",
    type=click.IntRange(min=3),
    default=_DEFAULTS.vertices,
    help="The most vertices in a frame, over all rings.",
)
@click.option(
    "--threshold",
    metavar="A",
    type=click.IntRange(0, 255),
    default=_DEFAULTS.threshold,
    help="The least alpha of a solid pixel.",
)
@click.option(
    "--fit",
    "mode",
    type=click.Choice(MODES),
    default=_DEFAULTS.mode,
    help="cover leaves no solid pixel outside; inside takes in no empty one.",
)
@click.option("--holes", type=click.Choice(HOLES), default=_DEFAULTS.holes, help="What to do with holes.")
@click.option(
    "--circles", metavar="N", type=click.IntRange(1, MOST_CIRCLES), help="Fit up to N circles instead."
)
@click.option(
    "--shape", type=click.Choice(list(_SHAPES)), help="The shape to fit: outline, or tile for tiles."
)
@click.option(
    "--background",
    metavar="auto|none|RRGGBB",
    default="auto",
    callback=_parse_background,
    help="The colour that counts as empty; auto looks for one in art without alpha.",
)
@grid_options
@layer_option
@click.option("--force", is_flag=True, help=f"Also fit frames that have zones, replacing the zone {ZONE}.")
@click.option(
    "--refit", is_flag=True, help=f"Fit each {ZONE} again with the settings that it was traced with."
)
@click.option(
    "--jobs", metavar="N", type=click.IntRange(min=1), help="Processes to use; one per core by default."
)
def command(
    inputs: tuple[Path, ...], output: Path, circles: int | None, shape: str | None, **flags: Any
) -> None:
    """Import art and fit a zone named hull to each frame.

    INPUT is whatever import reads, or a hitbox file. An OUT that ends in .json is one file with all inputs as
    its frames; any other is a folder that gets a STEM.hitbox.json for each. Work that is in OUT is kept.
    """
    if circles and shape:
        raise click.UsageError("give --circles or --shape, not both")
    check_grid(flags["grid"], flags["margin"], flags["spacing"])
    if circles:
        flags.update(shape="circles", circles=circles)
    elif shape:
        flags.update(shape=_SHAPES[shape])
    with _stopped_by_sigterm(), _progress_bar() as progress:
        result = trace(inputs, output, progress=progress, on_problem=report, **flags)
    errors = sum(problem.severity == "error" for problem in result.problems)
    if result.files:
        say(_summary(result, errors))
    if errors:
        raise click.exceptions.Exit(1)


@contextmanager
def _stopped_by_sigterm() -> Iterator[None]:
    """Makes SIGTERM act as Ctrl+C does, so that the workers are shut down."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    stderr = console.Console(stderr=True)
    with progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Tracing", visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=total > 1)


def _summary(result: TraceReport, errors: int) -> str:
    fits = [(iou, name) for name, iou in result.fits]
    text = f"Traced {counted(len(fits), 'frame')} and wrote {counted(len(result.written), 'file')}"
    if fits:
        text += f"; fit {sum(iou for iou, _ in fits) / len(fits):.1%}"
    if len(fits) > 1:
        text += " on average, lowest {:.1%} ({})".format(*min(fits))
    extras = ((result.empty, "empty"), (result.kept, "kept as they were"), (errors, "failed"))
    return text + "".join(f"; {number:,} {what}" for number, what in extras if number)
