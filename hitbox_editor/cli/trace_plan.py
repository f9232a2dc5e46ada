"""Which files `trace` writes, what is in them before it fits anything, and which frames it may fit."""

from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.edits.reimport import merge_import, watched_files
from hitbox_editor.importers import Imported, import_files, import_path
from hitbox_editor.importers.naming import natural_key
from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.regrid import regridded
from hitbox_editor.importers.source import source_of
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.atomic import refuse_overwriting
from hitbox_editor.storage.hitbox_file import open_document
from hitbox_editor.storage.paths import SUFFIX, absolute, stem_of

ZONE = "hull"

_Cell = tuple[int, int] | None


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


def plan_outputs(inputs: list[Path], out: Path, cell: _Cell, force: bool) -> tuple[list[Output], list[str]]:
    """The files to write, and a line for each input that cannot be used. Nothing is written yet."""
    errors: list[str] = []
    if out.suffix.lower() == ".json":
        in_order = sorted(
            inputs, key=lambda path: natural_key(str(path.with_suffix("") if path.name else path))
        )
        groups = {out: _readable(in_order, cell, errors) if len(inputs) > 1 else inputs}
    elif out.is_file():
        raise HitboxError(f"{out}: is a file; give a folder, or a name that ends in .json")
    else:
        groups = {}
        writers: dict[str, Path] = {}
        for path in inputs:
            whole = absolute(path)
            name = (whole.name if whole.is_dir() else stem_of(whole)) + SUFFIX
            # On Windows and macOS, names that differ in case alone are one file.
            first = writers.setdefault(name.casefold(), path)
            if first is path:
                groups[out / name] = [path]
            elif absolute(first) != whole:
                errors.append(f"{path}: not traced, as {first} is already written to {out / name}")

    outputs = []
    for path, files in groups.items():
        try:
            outputs += [_output(files, path, cell, force)] if files else []
        except HitboxError as error:
            errors.append(str(error))
    return outputs, errors


def _readable(inputs: list[Path], cell: _Cell, errors: list[str]) -> list[Path]:
    readable = []
    for path in inputs:
        try:
            import_path(path, cell)
        except HitboxError as error:
            errors.append(str(error))
        else:
            readable.append(path)
    return readable


def _output(files: list[Path], path: Path, cell: _Cell, force: bool) -> Output:
    in_place = [absolute(file) for file in files] == [absolute(path)] and path.name.lower().endswith(SUFFIX)
    if in_place:
        existing: Document | None = open_document(path)
        document, warnings = open_document(path), []
    else:
        refuse_overwriting(path, files)
        existing = open_document(path) if path.is_file() and path.stat().st_size else None
        imported = _imported(files, cell, existing)
        refuse_overwriting(path, watched_files(imported.document))
        document, notes = merge_import(existing, imported.document) if existing else (imported.document, [])
        warnings = [*imported.warnings, *(f"{path}: {note}" for note in notes)]

    source = source_of(document)
    marks = source.marks if source else {}

    def is_drawn(frame: Frame) -> bool:
        """Shapes that came with the art, such as Aseprite's slices, do not stand in for a hull."""
        names = (zone.name for zone in frame.zones if not zone.is_empty())
        return any(name == ZONE or f"zone {name}" not in marks.get(frame.name, ()) for name in names)

    with_art = [index for index, frame in enumerate(document.frames) if frame.image is not None]
    if not with_art:
        raise HitboxError(f"{files[0]}: no frame has an image to trace")
    to_fit = [index for index in with_art if force or not is_drawn(document.frames[index])]
    return Output(path, document, existing, to_fit, len(with_art) - len(to_fit), warnings)


def _imported(files: list[Path], cell: _Cell, existing: Document | None) -> Imported:
    """A sheet that was cut into a grid before is cut so again."""
    before = source_of(existing) if existing else None
    if cell is None and before and before.grid and before.paths == tuple(map(absolute, files)):
        return import_source(regridded(before))
    return import_files(files, cell)
