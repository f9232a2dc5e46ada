"""Opening and saving `NAME.hitbox.json`."""

from dataclasses import replace
from pathlib import Path

from hitbox_editor.model import Document
from hitbox_editor.runtime import Hitbox, from_dict
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.structure import validate
from hitbox_editor.runtime.text import read_json
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.encode import to_data
from hitbox_editor.storage.layout import json_bytes
from hitbox_editor.storage.paths import absolute


def open_document(path: Path) -> Document:
    """Read a hitbox file; its images need not exist. Raises `HitboxError`, which names the file."""
    data = read_json(path)
    try:
        return from_data(data, absolute(path).parent)
    except HitboxError as error:
        raise HitboxError(f"{path}: {error}") from None


def document_bytes(document: Document, path: Path) -> bytes:
    """What saving at `path` writes. Raises `HitboxError` rather than give a file that would not open."""
    data = to_data(document, absolute(path).parent)
    try:
        validate(data)
    except HitboxError as error:
        raise HitboxError(f"{path}: not written, as it would not open again: {error}") from None
    return json_bytes(data)


def save_document(document: Document, path: Path) -> None:
    """Write atomically, and never over one of the document's images. Raises `HitboxError`."""
    write_atomic(path, document_bytes(document, path), protect=document.images())


def as_hitbox(document: Document) -> Hitbox:
    """The document as a game would load it, in pixels with y up."""
    return from_dict(to_data(replace(document, y_axis="up", scale=(1.0, 1.0)), convex=False))
