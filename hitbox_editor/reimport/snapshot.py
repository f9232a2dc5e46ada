"""Reading a document's art again."""

import os
from collections.abc import Hashable
from pathlib import Path

from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.source import source_of
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.from_images import Cells
from hitbox_editor.reimport.from_source import imported_art, is_up_to_date, merge_import
from hitbox_editor.reimport.merge import NAMES_IN_A_NOTE, Merged, merge
from hitbox_editor.reimport.regrid import regridded
from hitbox_editor.runtime.errors import HitboxError


class Snapshot:
    """A document's source, or else its images, as read at one moment.

    It can be merged later into any document of the same `snapshot_key`.
    """

    def __init__(self, document: Document) -> None:
        self.errors: list[str] = []
        """Why files could not be read, as while they are being written."""
        self._cells: Cells | None = None
        if (was := source_of(document)) is None:
            self._cells = Cells(document, self.errors)
            return
        try:
            self._imported = import_source(regridded(was))
            if (now := source_of(self._imported.document)) is None:
                raise HitboxError(f"{was.paths[0]}: no longer a sheet or an animation")
            self._now, self._art = now, imported_art(self._imported.document)
        except HitboxError as error:
            self.errors.append(str(error))

    def merge_into(self, document: Document) -> Merged:
        """Returns the document on this art: the same object if nothing has changed."""
        merged, notes = document, list[Problem]()
        if self._cells:
            merged, notes = merge(document, self._cells.pair(document))
        elif not self.errors and (was := source_of(document)):
            fresh = self._imported.document
            if not is_up_to_date(document, was, fresh, self._now):
                merged, notes = merge_import(document, fresh, new=self._art)
                notes += self._imported.warnings
        errors = [not_reloaded(error) for error in self.errors[:NAMES_IN_A_NOTE]]
        return (document, errors) if merged == document else (merged, notes + errors)


def snapshot_key(document: Document) -> Hashable:
    """Returns what decides the files and cells that a `Snapshot` of the document reads."""
    if source := source_of(document):
        cuts = (source.grid, source.sheet_size, tuple(source.sheets.items()))
        return (source.paths, source.numbered, source.tiles, source.shallow, source.layers, cuts)
    cells = tuple((frame.name, frame.art_key()) for frame in document.frames if frame.image)
    return (cells, any(frame.art_hash for frame in document.frames))


def refresh(document: Document) -> Merged:
    """Returns the document on its art as that is on disk. What cannot be read stays, with a note."""
    return Snapshot(document).merge_into(document)


def not_reloaded(cause: object) -> Problem:
    return Problem("error", "not-reloaded", f"Not reloaded: {cause}")


def watched_files(document: Document) -> list[Path]:
    """Returns the files whose change calls for `refresh`, and the folders in which a new file does."""
    paths = document.images()
    if (source := source_of(document)) is not None:
        if source.numbered:
            paths.add(source.paths[0].parent)
        else:
            paths.update(source.paths)
            if any(os.path.isdir(path) for path in source.paths):
                paths.update(image.parent for image in document.images())
        paths.update(source.also_read)
    return sorted(paths)
