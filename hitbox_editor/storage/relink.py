"""Pointing a document at images that have moved."""

from dataclasses import replace
from pathlib import Path

from hitbox_editor.model import Document
from hitbox_editor.storage.paths import find_file


def relink_image(document: Document, old: Path | None, new: Path) -> Document:
    """Replace the image `old` with `new`, and look in the folder of `new` for other missing images."""
    moved = {old: new}
    for image in document.images() - {old}:
        if not image.is_file() and (beside := find_file(image.name, new.parent)).is_file():
            moved[image] = beside
    frames = (
        replace(f, image=moved[f.image]) if f.image in moved and not f.gone else f for f in document.frames
    )
    return replace(document, frames=tuple(frames))
