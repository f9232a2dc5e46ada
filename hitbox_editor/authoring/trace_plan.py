"""Which files `trace` writes, what is in them before it fits anything, and which frames it may fit."""

from dataclasses import dataclass, replace
from pathlib import Path

from hitbox_editor.art.frames import is_stale
from hitbox_editor.authoring.importing import Layers
from hitbox_editor.importers.base import Cutting
from hitbox_editor.importers.source import source_of
from hitbox_editor.model import Document, Frame
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport import import_into
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.overwrite import Claim
from hitbox_editor.storage.paths import absolute, hitbox_name

ZONE = "hull"


@dataclass(frozen=True, slots=True)
class Output:
    file: Claim
    document: Document
    existing: Document | None
    """The document in the file before tracing."""
    to_fit: list[int]
    kept: int
    """The number of frames that are skipped because they have zones."""
    warnings: list[Problem]


def plan_outputs(
    inputs: list[Path], out: Path, grid: Cutting, force: bool, refit: bool, tiles: bool, layers: Layers
) -> tuple[list[Output], list[str]]:
    """Returns the files to write, and an error for each input that cannot be used. Writes nothing."""
    errors: list[str] = []
    if out.suffix.lower() == ".json":
        groups = {out: inputs}
    elif out.is_file():
        raise HitboxError(f"{out}: is a file; give a folder, or a name that ends in .json")
    else:
        groups = {}
        writers: dict[str, Path] = {}
        for path in inputs:
            name = hitbox_name(path)
            # On Windows and macOS, names that differ in case alone are one file.
            first = writers.setdefault(name.casefold(), path)
            if first is path:
                groups[out / name] = [path]
            elif absolute(first) != absolute(path):
                errors.append(f"{path}: not traced, as {first} is already written to {out / name}")

    outputs = []
    for path, files in groups.items():
        try:
            outputs.append(_output(files, path, grid, force, refit, tiles, layers, errors))
        except HitboxError as error:
            errors.append(str(error))
    return outputs, errors


def _output(
    files: list[Path],
    path: Path,
    grid: Cutting,
    force: bool,
    refit: bool,
    tiles: bool,
    layers: Layers,
    errors: list[str],
) -> Output:
    result = import_into(files, path, grid, errors, tiles=tiles, layers=layers, force=force)
    document = result.document
    source = source_of(document)
    marks = source.digests if source else {}

    def is_drawn(frame: Frame) -> bool:
        """Returns whether the frame has a hull or a user's zone. Imported slices do not count."""
        names = (zone.name for zone in frame.zones if not zone.is_empty())
        return any(name == ZONE or f"zone {name}" not in marks.get(frame.name, ()) for name in names)

    with_art = [
        index for index, frame in enumerate(document.frames) if frame.image and frame.name not in result.held
    ]
    if not with_art:
        raise HitboxError(f"{files[0]}: no frame has an image to trace")
    frames = {index: document.frames[index] for index in with_art}
    to_fit = [
        i for i, frame in frames.items() if force or (refit and frame.zone(ZONE)) or not is_drawn(frame)
    ]
    # A repainted frame that is about to be fitted again needs no warning about its old hull.
    stays_stale = any(is_stale(frames[index]) for index in frames.keys() - to_fit) if result.notes else False
    notes = (
        replace(note, message=f"{path}: {note.message}")
        for note in result.notes
        if note.code != "repainted" or stays_stale
    )
    warnings = [*result.warnings, *(replace(note, severity="warning") for note in notes)]
    return Output(result.output, document, result.existing, to_fit, len(with_art) - len(to_fit), warnings)
