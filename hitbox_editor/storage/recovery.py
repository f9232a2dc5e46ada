"""Copies of unsaved documents, for recovery after a crash."""

from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError, prefix_errors
from hitbox_editor.runtime.reading.text import read_json
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.encode import to_data
from hitbox_editor.storage.layout import json_bytes


@dataclass(frozen=True)
class Unsaved:
    document: Document
    title: str
    path: Path | None
    disk_digest: str | None


def write_unsaved(unsaved: Unsaved, file: Path) -> None:
    """Write a recovery copy: a hitbox file with absolute image paths and an `unsaved` field."""
    data = to_data(unsaved.document, convex=False)
    path = unsaved.path and str(unsaved.path)
    data["unsaved"] = {"title": unsaved.title, "path": path, "disk_digest": unsaved.disk_digest}
    write_atomic(file, json_bytes(data))


def read_unsaved(file: Path) -> Unsaved:
    """Read a recovery copy. Raises `HitboxError` if the file is not one."""
    match data := read_json(file):
        case {
            "unsaved": {
                "title": str(title),
                "path": str() | None as path,
                "disk_digest": str() | None as digest,
            }
        }:
            del data["unsaved"]
            with prefix_errors(file):
                return Unsaved(from_data(data, file.parent), title, Path(path) if path else None, digest)
    raise HitboxError(f"{file}: not a recovery file")
