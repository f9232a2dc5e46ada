"""`hitbox-editor trace`."""

import multiprocessing
import os
import re
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from hitbox_editor.art.frames import frame_image
from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.circles import MOST_CIRCLES
from hitbox_editor.cli.common import PATH, expand_wildcards, report_error, report_warning, say
from hitbox_editor.cli.merging import chosen_grid, grid_options
from hitbox_editor.cli.trace_plan import ZONE, Output, plan_outputs
from hitbox_editor.edits.fit import HOLES, FitOptions, fit_frame, frame_background, measure_frame
from hitbox_editor.model import Frame
from hitbox_editor.model.names import counted, printable
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.hitbox_file import save_document

_DEFAULTS = FitOptions()

_FRAMES_PER_WORKER = 8
"""Starting a process takes about as long as fitting this many frames."""

_MOST_WORKERS = 61
"""All that Windows can wait for."""


def _parse_background(ctx: click.Context, param: click.Parameter, value: str) -> Any:
    if value in ("auto", "none"):
        return "auto" if value == "auto" else None
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", value):
        raise click.BadParameter("give auto, none or a colour such as ff00ff")
    return tuple(bytes.fromhex(value.lstrip("#")))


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
    "--shape", type=click.Choice(["box", "turned-box", "convex-hull"]), help="Fit this shape instead."
)
@click.option(
    "--background",
    metavar="auto|none|RRGGBB",
    default="auto",
    callback=_parse_background,
    help="The colour that counts as empty; auto looks for one in art without alpha.",
)
@grid_options
@click.option("--force", is_flag=True, help=f"Also fit frames that have zones, replacing the zone {ZONE}.")
@click.option(
    "--jobs", metavar="N", type=click.IntRange(min=1), help="Processes to use; one per core by default."
)
def command(
    inputs: tuple[Path, ...],
    output: Path,
    circles: int | None,
    shape: Any,
    cell: tuple[int, int] | None,
    margin: int,
    spacing: int,
    force: bool,
    jobs: int | None,
    **settings: Any,
) -> None:
    """Import art and fit a zone named hull to each frame.

    INPUT is whatever import reads, or a hitbox file. An OUT that ends in .json is one file with all inputs as
    its frames; any other is a folder that gets a STEM.hitbox.json for each. Work that is in OUT is kept.
    """
    if circles and shape:
        raise click.UsageError("give --circles or --shape, not both")
    options = FitOptions(**settings)
    if circles:
        options = replace(options, shape="circles", circles=circles)
    elif shape:
        options = replace(options, shape=shape.replace("-", "_"))

    outputs, errors = plan_outputs(
        expand_wildcards(inputs), output, chosen_grid(cell, margin, spacing), force
    )
    tally = _Tally()
    for error in errors:
        tally.fail(error)
    frames = [each.document.frames[index] for each in outputs for index in each.to_fit]
    with _traced(frames, options, jobs) as results, _progress(results, len(frames)) as results:
        for each in outputs:
            _finish(each, [next(results) for _ in each.to_fit], tally)
    if outputs:
        say(tally.summary())
    if tally.errors:
        raise click.exceptions.Exit(1)


@dataclass(frozen=True, slots=True)
class _Traced:
    frame: Frame
    iou: float | None
    """None for a frame with no solid pixel."""
    background: tuple[int, int, int] | None


_Results = Iterator[_Traced | str]


def _trace(frame: Frame, options: FitOptions) -> _Traced | str:
    """A fitted frame, or why there is none. Runs in a worker process."""
    try:
        image = frame_image(frame)
        background = frame_background(frame, image, options)
        settled = replace(options, background=background)
        fitted = fit_frame(frame, image, settled, ZONE)
        zone = fitted.zone(ZONE)
        iou = None if zone is None or zone.is_empty() else measure_frame(fitted, image, settled, [ZONE]).iou
    except HitboxError as error:
        return str(error)
    except MemoryError:
        return f"{frame.image}: frame {brief(frame.name)}: not enough memory to trace it"
    return _Traced(fitted, iou, background if options.background == "auto" else None)


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _traced(frames: list[Frame], options: FitOptions, jobs: int | None) -> Iterator[_Results]:
    """The results in the order of the frames, from as many processes as are worth starting."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(jobs or min(cores, len(frames) // _FRAMES_PER_WORKER), len(frames), _MOST_WORKERS)
    work = partial(_trace, options=options)
    if workers < 2:
        yield map(work, frames)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _ignore_interrupts)
    try:
        yield pool.map(work, frames)
    except BrokenProcessPool:
        raise HitboxError("a worker process died, perhaps for lack of memory; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _progress(results: _Results, total: int) -> Iterator[_Results]:
    if total < 2 or not sys.stderr.isatty():
        yield results
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Tracing", total=total)

        def advancing() -> _Results:
            for result in results:
                bar.advance(task)
                yield result

        yield advancing()


@dataclass
class _Tally:
    fits: list[tuple[float, str]] = field(default_factory=list)
    empty: int = 0
    kept: int = 0
    files: int = 0
    errors: int = 0

    def fail(self, error: str) -> None:
        report_error(error)
        self.errors += 1

    def summary(self) -> str:
        text = f"Traced {counted(len(self.fits), 'frame')} and wrote {counted(self.files, 'file')}"
        if self.fits:
            lowest, name = min(self.fits)
            text += f"; fit {sum(iou for iou, _ in self.fits) / len(self.fits):.1%}"
            text += f" on average, lowest {lowest:.1%} ({printable(name)})" * (len(self.fits) > 1)
        extras = ((self.empty, "empty"), (self.kept, "kept as they were"), (self.errors, "failed"))
        return text + "".join(f"; {number:,} {what}" for number, what in extras if number)


def _finish(output: Output, results: list[_Traced | str], tally: _Tally) -> None:
    """Save one file, and say what there is to say about it."""
    frames, done = list(output.document.frames), []
    for index, result in zip(output.to_fit, results, strict=True):
        if not isinstance(result, str):
            frames[index] = result.frame
            done.append(result)
    for error in dict.fromkeys(result for result in results if isinstance(result, str)):
        tally.fail(error)
    document = replace(output.document, frames=tuple(frames))
    if document != output.existing:
        try:
            save_document(document, output.path)
        except HitboxError as error:
            tally.fail(str(error))
            return
        tally.files += 1

    for warning in output.warnings:
        report_warning(warning)
    for colour in dict.fromkeys(result.background for result in done if result.background):
        report_warning(
            f"{output.path}: the art has no alpha, so #{bytes(colour).hex()} was taken as its background; "
            "--background none keeps it solid"
        )
    for result in done:
        if result.iou is None:
            report_warning(f"{output.path}: frame {brief(result.frame.name)} is empty, so it never collides")
            tally.empty += 1
        else:
            tally.fits.append((result.iou, result.frame.name))
    if output.kept:
        report_warning(f"{output.path}: kept the zones of {counted(output.kept, 'frame')}; --force fits anew")
        tally.kept += output.kept
