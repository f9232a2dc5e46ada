"""The table of formats, and opening a path by its content."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.importers.base import Grid, Imported
from hitbox_editor.model import Document, blank_frame
from hitbox_editor.storage.images import is_image, read_head, read_picture
from hitbox_editor.storage.paths import absolute


@dataclass(frozen=True, slots=True)
class Importer:
    label: str
    patterns: tuple[str, ...]


IMPORTERS = (Importer("Hitbox files", ("*.hitbox.json",)), Importer("Images", ("*.png",)))


def import_path(path: Path, grid: Grid | tuple[int, int] | None = None) -> Imported:
    if is_image(read_head(path)):
        return import_files([path])
    from hitbox_editor.storage.hitbox_file import open_document

    return Imported(open_document(path))


def import_files(paths: Sequence[Path]) -> Imported:
    return Imported(
        Document(tuple(blank_frame(p.stem, read_picture(absolute(p)).size, absolute(p)) for p in paths))
    )
