"""Importing many files and fitting a hull to each frame, on several processes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hitbox_editor.art.colour_key import with_keys_shared
from hitbox_editor.art.frames import frame_image
from hitbox_editor.authoring import arguments as arg
from hitbox_editor.authoring.arguments import Paths
from hitbox_editor.authoring.importing import Cell, Layers, Pixels, as_cutting, as_layers
from hitbox_editor.authoring.trace_plan import ZONE, Output, plan_outputs
from hitbox_editor.importers.source import is_tiles
from hitbox_editor.model import Frame
from hitbox_editor.model.names import counted
from hitbox_editor.model.problem import Problem
from hitbox_editor.model.progress import Progress, reporting
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.hitbox_file import document_bytes
from hitbox_editor.storage.paths import as_path

if TYPE_CHECKING:
    from hitbox_editor.autofit.frame import FitOptions

_FRAMES_PER_WORKER = 8
"""Starting a process takes about as long as fitting this many frames."""

_MOST_WORKERS = 61
"""The most processes that Windows can wait for."""


@dataclass(slots=True)
class TraceReport:
    """What `trace` did."""

    files: list[Path]
    """The hitbox files of the inputs that could be read."""
    written: list[Path] = field(default_factory=list)
    """Those of `files` that changed."""
    fits: list[tuple[str, float]] = field(default_factory=list)
    """The name and the IoU of each frame that got a hull."""
    empty: int = 0
    """The number of frames with no solid pixel."""
    kept: int = 0
    """The number of frames that were skipped because they have zones."""
    problems: list[Problem] = field(default_factory=list)


def trace(
    inputs: Paths,
    output: str | Path,
    grid: Cell = None,
    *,
    margin: Pixels = 0,
    spacing: Pixels = 0,
    tiles: bool = False,
    layers: Layers = None,
    force: bool = False,
    refit: bool = False,
    jobs: int | None = 1,
    progress: Progress | None = None,
    on_problem: Callable[[Problem], None] | None = None,
    **options: Any,
) -> TraceReport:
    """Imports art, fits a zone named `hull` to each frame without zones, and saves. The options are `fit`'s.

    `output` is one `.json` file, or a folder with a file per input. A bad input becomes an error in the
    report and the rest are traced. `jobs` is the number of processes, or None for up to one per core.
    `force` also fits frames that have zones; `refit` fits each `hull` again with the options that made it.
    With `tiles`, or in a file that was imported with it, the shape is "tile" unless another is given.
    """
    chosen, jobs = arg.fit_options(options), jobs if jobs is None else arg.integer(jobs, "jobs", 1)
    cutting = as_cutting(grid, margin, spacing)
    outputs, errors = plan_outputs(
        arg.paths(inputs), as_path(output), cutting, force, refit, tiles, as_layers(layers)
    )
    report = TraceReport([each.file.path for each in outputs])

    def note(problem: Problem) -> None:
        report.problems.append(problem)
        if on_problem is not None:
            on_problem(problem)

    for error in errors:
        note(Problem("error", "unreadable", error))
    for_tiles = arg.fit_options({"shape": "tile", **options})
    frames = [
        (each.document.frames[index], for_tiles if tiles or is_tiles(each.document) else chosen)
        for each in outputs
        for index in each.to_fit
    ]
    with _fitting(frames, refit, jobs) as fitted:
        results = (next(fitted) for _ in reporting(frames, progress))
        for each in outputs:
            for problem in _save(each, list(islice(results, len(each.to_fit))), report):
                note(problem)
    return report


@dataclass(frozen=True, slots=True)
class _Fitted:
    frame: Frame
    iou: float | None
    """None for a frame with no solid pixel."""
    detected_background: tuple[int, int, int] | None
    cap_note: str | None


def _fit(job: tuple[Frame, FitOptions], refit: bool) -> _Fitted | str:
    """Returns the fitted frame, or an error message. May run in a worker process."""
    from hitbox_editor.autofit.frame import cap_note, fit_frame, frame_background, measure_frame
    from hitbox_editor.autofit.refit import own_options

    frame, options = job
    options = own_options(frame.zone(ZONE), options) if refit else options
    try:
        image = frame_image(frame)
        background = frame_background(frame, image, options)
        settled = replace(options, background=background)
        fitted = fit_frame(frame, image, options, ZONE)
        image = image if fitted.transparent == frame.transparent else frame_image(fitted)
        zone = fitted.zone(ZONE)
        iou = None if zone is None or zone.is_empty() else measure_frame(fitted, image, settled, [ZONE]).iou
        capped = cap_note(frame, image, settled)
    except HitboxError as error:
        return str(error)
    except MemoryError:
        return f"{frame.image}: frame {brief(frame.name)}: not enough memory to trace it"
    return _Fitted(fitted, iou, background if options.background == "auto" else None, capped)


@contextmanager
def _fitting(
    frames: list[tuple[Frame, FitOptions]], refit: bool, jobs: int | None
) -> Iterator[Iterator[_Fitted | str]]:
    """Gives the results in the order of the frames, from as many processes as are worth starting."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(jobs or min(cores, len(frames) // _FRAMES_PER_WORKER), len(frames), _MOST_WORKERS)
    work = partial(_fit, refit=refit)
    if workers < 2:
        yield map(work, frames)
        return
    from hitbox_editor.authoring.workers import in_parallel

    with in_parallel(work, frames, workers) as results:
        yield results


def _save(output: Output, results: list[_Fitted | str], report: TraceReport) -> Iterator[Problem]:
    """Saves one file, adds its counts to the report, and yields its problems."""
    path, frames, done = output.file.path, list(output.document.frames), []
    for index, result in zip(output.to_fit, results, strict=True):
        if not isinstance(result, str):
            frames[index] = result.frame
            done.append(result)
    for error in dict.fromkeys(result for result in results if isinstance(result, str)):
        yield Problem("error", "not-traced", error)
    document = with_keys_shared(output.document, replace(output.document, frames=tuple(frames)))
    if document != output.existing:
        try:
            output.file.write(document_bytes(document, path))
        except HitboxError as error:
            yield Problem("error", "not-written", str(error))
            return
        report.written.append(path)

    yield from output.warnings
    for colour in dict.fromkeys(filter(None, (result.detected_background for result in done))):
        taken = f"the art has no alpha, so #{bytes(colour).hex()} was taken as its background"
        if any(result.frame.transparent == f"#{bytes(colour).hex()}" for result in done):
            taken += " and saved as its colour key; --background none keeps it solid"
        else:
            taken += "; --background none keeps it solid, and --background COLOUR names a colour key"
        yield Problem("warning", "background", f"{path}: {taken}")
    for result in done:
        name = result.frame.name
        if result.cap_note:
            yield Problem("warning", "vertex-cap", f"{path}: frame {brief(name)}: {result.cap_note}")
        if result.iou is None:
            report.empty += 1
            if not is_tiles(document):  # Most tilesets have empty cells.
                text = f"{path}: frame {brief(name)} is empty, so it never collides"
                yield Problem("warning", "empty", text)
        else:
            report.fits.append((name, result.iou))
    if output.kept:
        report.kept += output.kept
        kept = f"kept the zones of {counted(output.kept, 'frame')}"
        yield Problem(
            "warning", "kept", f"{path}: {kept}; --force fits anew, and --refit with each hull's own settings"
        )
