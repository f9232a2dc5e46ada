"""Which of a file's remembered exports the editor may run, and what becomes of them in a copy."""

import contextlib
import hashlib
from dataclasses import replace
from pathlib import Path

from hitbox_editor.exporters import resolve_options
from hitbox_editor.exporters.saved import SavedExport, read_record, records
from hitbox_editor.exporters.table import exporter_for
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.options import settings
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import stem_of


def remembered(document: Document, file: Path | None = None) -> list[SavedExport]:
    """Returns the valid exports, the latest last, with their paths resolved from the hitbox file's folder."""
    exports = []
    for record in records(document):
        with contextlib.suppress(HitboxError):
            export = read_record(record, file)
            resolve_options(exporter_for(export.target), export.options, document)
            exports.append(export)
    return exports


def _key(choice: SavedExport) -> str:
    return "exports/" + hashlib.sha256(str(choice.path).encode(errors="replace")).hexdigest()[:24]


def _owner(choice: SavedExport, session: Session) -> str:
    return f"{choice.target} {session.path or session.title}"


def confirm(choice: SavedExport, session: Session) -> None:
    settings().setValue(_key(choice), _owner(choice, session))


def is_confirmed(choice: SavedExport, session: Session) -> bool:
    """Returns whether this user chose this output for this file. A file alone may not choose one."""
    return bool(settings().value(_key(choice)) == _owner(choice, session))


def for_a_copy(choice: SavedExport, original: Path, copy: Path) -> SavedExport:
    """Returns the export for a copy of a file: renamed after the copy if named after the original."""
    name, stem = choice.path.name, stem_of(original)
    if not name.startswith(f"{stem}."):
        return choice
    return replace(choice, path=choice.path.with_name(stem_of(copy) + name.removeprefix(stem)))
