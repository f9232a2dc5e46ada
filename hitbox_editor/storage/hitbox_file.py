"""Opening and saving `NAME.hitbox.json`."""

import hashlib
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from hitbox_editor.model import Document
from hitbox_editor.model.progress import Progress
from hitbox_editor.runtime import Hitbox, from_dict
from hitbox_editor.runtime.errors import HitboxError, prefix_errors
from hitbox_editor.runtime.reading.text import read_bytes, read_json
from hitbox_editor.runtime.reading.validation import validate
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.encode import to_data
from hitbox_editor.storage.layout import json_bytes
from hitbox_editor.storage.paths import SUFFIX, absolute, as_path


def open_document(path: Path | str) -> Document:
    """Read a hitbox file; its images need not exist. Raises `HitboxError`, which names the file."""
    path = as_path(path)
    data = read_json(path)
    with prefix_errors(path):
        return from_data(data, absolute(path).parent)


def document_bytes(document: Document, path: Path, progress: Progress | None = None) -> bytes:
    """Return the bytes to save at `path`. Raises `HitboxError` if they would not open again."""
    data = to_data(document, absolute(path).parent, progress=progress)
    with prefix_errors(f"{path}: not written, as it would not open again"):
        validate(data)
    return json_bytes(data)


def save_document(
    document: Document,
    path: Path | str,
    data: bytes | None = None,
    *,
    over: Container[str | None] | None = None,
) -> str:
    """Write atomically, never over one of the document's images, and return the file's digest.

    `data` is the result of `document_bytes`, if the caller has it already. With `over`, only a file that has
    one of those digests is replaced. Raises `HitboxError`.
    """
    path = as_path(path)

    def check() -> None:
        if over is not None and file_digest(path) not in over:
            raise HitboxError(f"{path}: not written, as something else changed it meanwhile")

    data = data or document_bytes(document, path)
    write_atomic(path, data, protect=document.images(), last_check=check)
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """Return the SHA-256 of a file's content, or None if it cannot be read."""
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest()
    except HitboxError:
        return None


def is_hitbox_file(path: Path) -> bool:
    """Return whether the name ends in `.hitbox.json`, or another `.json` file holds the format."""
    if path.name.lower().endswith(SUFFIX):
        return True
    try:
        data = read_json(path) if path.suffix.lower() == ".json" else None
    except HitboxError:
        return False
    return isinstance(data, dict) and data.get("format") == "hitbox"


def as_hitbox(document: Document) -> Hitbox:
    """Return the document as a game would load it, in pixels with y up."""
    return from_dict(to_data(replace(document, y_axis="up", scale=(1.0, 1.0)), convex=False))
