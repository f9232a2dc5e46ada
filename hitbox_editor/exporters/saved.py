"""The exports that a file remembers: the latest under `editor.export`, any others under `editor.exports`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hitbox_editor.exporters.base import Options
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.paths import absolute, state_path


@dataclass(frozen=True)
class SavedExport:
    target: str
    path: Path
    """Absolute."""
    options: Options
    on_save: bool = False
    loader_folder: Path | None = None
    """The folder above the output's in which the loader goes, if not beside the output."""


def records(document: Document) -> list[Any]:
    """Returns the remembered exports as the file states them, valid or not, the latest last."""
    others, latest = document.editor.get("exports"), document.editor.get("export")
    listed = others if isinstance(others, list) else [others]
    return [record for record in (*listed, latest) if record is not None]


def read_record(record: Any, file: Path | None) -> SavedExport:
    """Returns a record's export, its path resolved from the hitbox file. Raises `HitboxError`."""
    match record:
        case {"target": str(target), "path": str(path), **rest} if "\0" not in path:
            if isinstance(options := rest.get("options", {}), dict):
                output = absolute((file.parent if file else Path()) / path.replace("\\", "/"))
                depth: Any = rest.get("loader_depth")
                is_above = type(depth) is int and 0 < depth < len(output.parents)
                loaders = output.parents[depth] if is_above else None
                return SavedExport(target, output, options, rest.get("on_save") is True, loaders)
    raise HitboxError(f"a remembered export needs a target, a path and options, unlike {brief(record)}")


def find_export(document: Document, path: Path, file: Path | None) -> SavedExport | None:
    """Returns the remembered export that writes `path`, if any."""
    found = (record for record in records(document) if _writes(record, path, file))
    return next((read_record(record, file) for record in found), None)


def with_export(document: Document, export: SavedExport, file: Path | None) -> Document:
    """Returns the document with the export as its latest, in place of any other that writes the same path."""
    options = {key: list(each) if isinstance(each, tuple) else each for key, each in export.options.items()}
    path = state_path(export.path, file.parent if file else None)
    record: dict[str, Any] = {
        "target": export.target,
        "path": path,
        "options": options,
        "on_save": export.on_save,
    }
    if export.loader_folder in export.path.parents[1:]:
        record["loader_depth"] = export.path.parents.index(export.loader_folder)
    return with_records(document, [*records(without_export(document, export.path, file)), record])


def without_export(document: Document, path: Path, file: Path | None) -> Document:
    return with_records(document, [each for each in records(document) if not _writes(each, path, file)])


def with_records(document: Document, kept: Sequence[Any]) -> Document:
    editor = {key: value for key, value in document.editor.items() if key not in ("export", "exports")}
    if kept:
        editor["export"] = kept[-1]
    if len(kept) > 1:
        editor["exports"] = list(kept[:-1])
    return replace(document, editor=editor)


def _writes(record: Any, path: Path, file: Path | None) -> bool:
    try:
        return read_record(record, file).path == absolute(path)
    except HitboxError:
        return False
