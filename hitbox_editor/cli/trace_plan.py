"""Which files `trace` writes, what is in them before it fits anything, and which frames it may fit."""

from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.cli.merging import hitbox_name
from hitbox_editor.importers import Grid
from hitbox_editor.importers.source import source_of
from hitbox_editor.model import Document, Frame
from hitbox_editor.reimport import import_into
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import absolute

ZONE = "hull"


@dataclass(frozen=True, slots=True)
class Output:
    path: Path
    document: Document
    existing: Document | None
    """What the file holds now."""
    to_fit: list[int]
    kept: int
    """Frames that are left alone because they have zones."""
    warnings: list[str]


def plan_outputs(
    inputs: list[Path], out: Path, grid: Grid | None, force: bool
) -> tuple[list[Output], list[str]]:
    """The files to write, and a line for each input that cannot be used. Nothing is written yet."""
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
            outputs.append(_output(files, path, grid, force, errors))
        except HitboxError as error:
            errors.append(str(error))
    return outputs, errors


def _output(files: list[Path], path: Path, grid: Grid | None, force: bool, errors: list[str]) -> Output:
    result = import_into(files, path, grid, errors)
    document = result.document
    source = source_of(document)
    marks = source.marks if source else {}

    def is_drawn(frame: Frame) -> bool:
        """Shapes that came with the art, such as Aseprite's slices, do not stand in for a hull."""
        names = (zone.name for zone in frame.zones if not zone.is_empty())
        return any(name == ZONE or f"zone {name}" not in marks.get(frame.name, ()) for name in names)

    with_art = [
        index for index, frame in enumerate(document.frames) if frame.image and frame.name not in result.held
    ]
    if not with_art:
        raise HitboxError(f"{files[0]}: no frame has an image to trace")
    to_fit = [index for index in with_art if force or not is_drawn(document.frames[index])]
    warnings = [*result.warnings, *(f"{path}: {note.message}" for note in result.notes)]
    return Output(path, document, result.existing, to_fit, len(with_art) - len(to_fit), warnings)
