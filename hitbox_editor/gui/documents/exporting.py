"""The export that a file remembers, under `editor.export`."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from hitbox_editor.exporters import EXPORTERS, Options, resolve_options
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.options import settings
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import absolute, state_path, stem_of


@dataclass(frozen=True)
class ExportChoice:
    target: str
    path: Path
    options: Options
    on_save: bool = False


def remembered(document: Document, file: Path | None = None) -> ExportChoice | None:
    """Returns the last export, its path resolved from the hitbox file's folder, or None if invalid."""
    match document.editor.get("export"):
        case {"target": str(target), "path": str(path), "options": dict(options), **rest} if (
            target in EXPORTERS
        ):
            try:
                resolve_options(EXPORTERS[target], options, document)
            except HitboxError:
                return None
            output = absolute((file.parent if file else Path()) / path.replace("\0", ""))
            return ExportChoice(target, output, options, rest.get("on_save") is True)
    return None


def with_choice(document: Document, choice: ExportChoice, file: Path | None) -> Document:
    options = {
        key: list(value) if isinstance(value, tuple) else value for key, value in choice.options.items()
    }
    path = state_path(choice.path, file.parent if file else None)
    record = {"target": choice.target, "path": path, "options": options, "on_save": choice.on_save}
    return replace(document, editor={**document.editor, "export": record})


def _key(choice: ExportChoice) -> str:
    return "exports/" + hashlib.sha256(str(choice.path).encode(errors="replace")).hexdigest()[:24]


def _owner(choice: ExportChoice, session: Session) -> str:
    return f"{choice.target} {session.path or session.title}"


def confirm(choice: ExportChoice, session: Session) -> None:
    settings().setValue(_key(choice), _owner(choice, session))


def is_confirmed(choice: ExportChoice, session: Session) -> bool:
    """Returns whether this user chose this output for this file. A file alone may not choose one."""
    return bool(settings().value(_key(choice)) == _owner(choice, session))


def for_a_copy(choice: ExportChoice, original: Path, copy: Path) -> ExportChoice:
    """Returns the export for a copy of a file: renamed after the copy if named after the original."""
    name, stem = choice.path.name, stem_of(original)
    if not name.startswith(f"{stem}."):
        return choice
    return replace(choice, path=choice.path.with_name(stem_of(copy) + name.removeprefix(stem)))
