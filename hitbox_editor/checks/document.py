"""All checks on a document. Results are cached per frame, so an edit rechecks only its own frame."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from hitbox_editor.checks.art import check_art
from hitbox_editor.checks.shapes import check_zones
from hitbox_editor.exporters import Exporter, Options, resolve_options
from hitbox_editor.exporters.table import exporter_for
from hitbox_editor.model import Document, Frame
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import brief
from hitbox_editor.storage.paths import file_stamp

_SPARE_ENTRIES = 4096
"""Results kept beyond those of the current document: for undo, and for other windows."""

# Frames are immutable, so identity stands for content. An entry holds its frame, which keeps the id taken.
_results: OrderedDict[Hashable, tuple[Frame, tuple[Problem, ...]]] = OrderedDict()
_lock = threading.Lock()


def check_document(
    document: Document, target: str | None = None, options: Options | None = None
) -> list[Problem]:
    """Returns the document's problems in frame order, including those with a `target` engine's limits.

    Safe to call from any thread. Raises `HitboxError` only for a bad target or option.
    """
    exporter = None if target is None else exporter_for(target)
    resolved = {} if exporter is None else resolve_options(exporter, options, document)
    setting = (target, tuple(resolved.items()))
    stamps = {image: file_stamp(image) for image in document.images()}
    problems: list[Problem] = []
    reported: set[str] = set()
    for index, frame in enumerate(document.frames):
        key = (id(frame), setting, stamps[frame.image] if frame.image else None)
        with _lock:
            entry = _results.pop(key, None)
        if entry is None:
            entry = (frame, tuple(_check_frame(frame, exporter, resolved)))
        with _lock:
            _results[key] = entry
        for problem in entry[1]:
            if problem.code in ("missing-image", "bad-image"):
                if problem.message in reported:
                    continue
                reported.add(problem.message)
            problems.append(replace(problem, frame=index))
    with _lock:
        while len(_results) > len(document.frames) + _SPARE_ENTRIES:
            _results.popitem(last=False)
    problems += _missing_muzzles(document)
    problems += _ignored_events(document)
    if len(document.frames) == 1:
        problems = [replace(p, fix=None) if p.code == "art-gone" else p for p in problems]
    return sorted(problems, key=lambda problem: problem.frame or 0)


def _check_frame(frame: Frame, exporter: Exporter | None, options: Options) -> Iterator[Problem]:
    yield from check_zones(frame)
    yield from check_art(frame)
    if exporter and exporter.review:
        yield from exporter.review(frame, options)


def _ignored_events(document: Document) -> Iterator[Problem]:
    for animation in document.animations:
        last = len(animation.frames) - 1
        causes = [
            f"events[{index}], {brief(entry)}: an event is an object with a step from 0 to {last}, a name, "
            "and an object as its properties, if any"
            for index, entry in animation.ignored_events
        ]
        if not isinstance(animation.extra.get("events", []), list):
            causes.append("events, which is not a list")
        for cause in causes:
            message = f"in animation {brief(animation.name)}, the runtime ignores {cause}"
            yield Problem("warning", "ignored-event", message, animation.frames[0], animation=animation.name)


def _missing_muzzles(document: Document) -> Iterator[Problem]:
    for animation in document.animations:
        frames = {index: document.frames[index] for index in animation.frames}
        muzzles = {p.name: p for frame in frames.values() for p in frame.points if p.kind == "muzzle"}
        if not muzzles:
            continue
        names = {index: {point.name for point in frame.points} for index, frame in frames.items()}
        for name, muzzle in muzzles.items():
            if lacking := [index for index in frames if name not in names[index]]:
                yield Problem(
                    "warning",
                    "missing-point",
                    f"muzzle {brief(name)} is missing from {len(lacking)} of the {len(frames)} frames "
                    f"of animation {brief(animation.name)}",
                    frame=lacking[0],
                    point=name,
                    position=muzzle.position,
                    fix="Copy it from the nearest frame",
                    animation=animation.name,
                )
