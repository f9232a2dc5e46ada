"""Saving and closing. The exporters load numpy, so they are imported on use."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from hitbox_editor.gui.commands.exporting import run_exports
from hitbox_editor.gui.commands.opening import is_sample, usual_path
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.options import add_recent_file
from hitbox_editor.gui.tasks import with_progress
from hitbox_editor.gui.widgets.messages import ask, show_error
from hitbox_editor.model import Document
from hitbox_editor.model.names import unique_name
from hitbox_editor.model.problem import Problem
from hitbox_editor.model.progress import Cancelled
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import read_bytes
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.hitbox_file import document_bytes, file_digest, save_document
from hitbox_editor.storage.paths import SUFFIX, absolute
from hitbox_editor.storage.relink import relink_image


def save(ctx: Context) -> bool:
    session = ctx.commit_pending()
    return save_as(ctx) if session.path is None else _write(ctx, session.path, session.disk_digest)


def save_as(ctx: Context) -> bool:
    session = ctx.commit_pending()
    typed = QFileDialog.getSaveFileName(
        ctx.window, "Save as", str(usual_path(ctx)), f"Hitbox files (*{SUFFIX} *.json)"
    )[0]
    if not typed:
        return False
    path = absolute(typed)
    if path.suffix.lower() != ".json":
        path = path.with_name(path.name.removesuffix(".hitbox") + SUFFIX)
        question = f"{path.name} exists. Replace it?"
        if path.exists() and ask(ctx.window, "Save as", question, "Replace") != "Replace":
            return False
    if any(other.path == path and other is not session for other in ctx.workspace.sessions):
        show_error(ctx.window, "Cannot save", f"{path}: is open in another tab; close that first")
        return False
    return _write(ctx, path, file_digest(path))


def _copy_sample_art(document: Document, folder: Path) -> dict[Path, Path]:
    """Copies a sample's art beside the saved file, as the editor's own folder may be moved or removed."""
    copies = {}
    for image in sorted(filter(is_sample, document.images())):
        copy, taken = folder / image.name, set[str]()
        while copy.exists() and file_digest(copy) != file_digest(image):
            taken.add(copy.stem)
            copy = copy.with_stem(unique_name(image.stem, taken))
        if not copy.exists():
            write_atomic(copy, read_bytes(image))
        copies[image] = copy
    return copies


def _write(ctx: Context, path: Path, expected: str | None) -> bool:
    """Saves, and returns whether it did. A file whose digest is not `expected` is replaced only if agreed."""
    from hitbox_editor.exporters.saved import with_export, without_export
    from hitbox_editor.gui.documents import exporting

    session, is_moving = ctx.session, ctx.session.path != path
    before = exporting.remembered(session.committed, session.path)
    original = session.path if is_moving and session.disk_digest is not None else None
    confirmed = [each for each in before if original is None and exporting.is_confirmed(each, session)]
    exports = [exporting.for_a_copy(each, original, path) for each in before] if original else before
    moved, old_path = list(zip(before, exports, strict=True)) if is_moving else [], session.path

    def relocated(document: Document) -> Document:
        for image, copy in copies.items():
            document = relink_image(document, image, copy)
        for old, _ in moved:
            document = without_export(document, old.path, old_path)
        for _, new in moved:
            document = with_export(document, new, path)
        return document

    try:
        copies = _copy_sample_art(session.committed, path.parent)
        document = relocated(session.committed)
        data = with_progress(ctx.window, "Save", partial(document_bytes, document, path))
        if (found := file_digest(path)) not in (None, expected):
            text = f"Something else has changed {path.name} since it was opened here."
            if (answer := ask(ctx.window, "Save", text, "Save as…", "Overwrite")) != "Overwrite":
                return answer == "Save as…" and save_as(ctx)
        digest = save_document(document, path, data, over=(None, expected, found))
    except Cancelled:
        ctx.workspace.refuse("Not saved: cancelled.")
        return False
    except HitboxError as error:
        return ask(ctx.window, "Cannot save", str(error), "Save as…") == "Save as…" and save_as(ctx)
    if document != session.committed:
        session.set_for_good(relocated)
    session.mark_saved(path, digest)
    add_recent_file(str(path))
    ctx.workspace.tell(f"Saved {path}")
    for export in confirmed:
        exporting.confirm(export, session)
    run_exports(ctx, [each for each in confirmed if each.on_save])
    waiting = (each.path for each in exports if each.on_save and each not in confirmed)
    if texts := [
        f"Saved, but not exported to {each}. Confirm that once in File > Export." for each in waiting
    ]:
        session.set_notes([Problem("warning", "not-exported", text) for text in texts])
    return True


def may_close(ctx: Context, session: Session) -> bool:
    """Asks about unsaved work, saves it if told to, and returns whether the document may close."""
    if session is ctx.session:
        ctx.commit_pending()
    if not session.modified:
        return True
    ctx.workspace.switch(session)
    answer = ask(ctx.window, "Unsaved changes", f"Save the changes to {session.title}?", "Save", "Discard")
    return save(ctx) if answer == "Save" else answer == "Discard"


def close_tab(ctx: Context, session: Session | None = None) -> None:
    session = session or ctx.session
    if may_close(ctx, session):
        ctx.workspace.remove(session)
