"""Saving, exporting and closing. The exporters load numpy, so each function imports them itself."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from hitbox_editor.gui.commands.opening import is_sample, start_folder
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.options import add_recent_file
from hitbox_editor.gui.tasks import with_progress
from hitbox_editor.gui.widgets.messages import ask, show_error
from hitbox_editor.model import Document
from hitbox_editor.model.names import counted, file_name, unique_name
from hitbox_editor.model.problem import Problem
from hitbox_editor.model.progress import Cancelled
from hitbox_editor.reimport import watched_files
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import read_bytes
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.hitbox_file import document_bytes, file_digest, save_document
from hitbox_editor.storage.overwrite import claim
from hitbox_editor.storage.paths import SUFFIX, absolute, stem_of
from hitbox_editor.storage.relink import relink_image

if TYPE_CHECKING:
    from hitbox_editor.gui.documents.exporting import ExportChoice


def _commit_pending(ctx: Context) -> Session:
    """Commits a value that is still being typed, and a proposal on the canvas."""
    ctx.finish_typing()
    ctx.session.interrupt()
    return ctx.session


def _usual_path(ctx: Context) -> Path:
    return ctx.session.path or start_folder(ctx) / (file_name(stem_of(Path(ctx.session.title))) + SUFFIX)


def save(ctx: Context) -> bool:
    session = _commit_pending(ctx)
    return save_as(ctx) if session.path is None else _write(ctx, session.path, session.disk_digest)


def save_as(ctx: Context) -> bool:
    session = _commit_pending(ctx)
    typed = QFileDialog.getSaveFileName(
        ctx.window, "Save as", str(_usual_path(ctx)), f"Hitbox files (*{SUFFIX} *.json)"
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
    from hitbox_editor.gui.documents import exporting

    session, is_moving = ctx.session, ctx.session.path != path
    last = exporting.remembered(session.committed, session.path)
    original = session.path if is_moving and session.disk_digest is not None else None
    confirmed = last is not None and original is None and exporting.is_confirmed(last, session)
    last = exporting.for_a_copy(last, original, path) if last and original else last

    def relocated(document: Document) -> Document:
        for image, copy in copies.items():
            document = relink_image(document, image, copy)
        return exporting.with_choice(document, last, path) if last and is_moving else document

    try:
        copies = _copy_sample_art(session.committed, path.parent)
        document = relocated(session.committed)
        data = with_progress(ctx.window, "Save", partial(document_bytes, document, path))
        if file_digest(path) not in (None, expected):
            text = f"Something else has changed {path.name} since it was opened here."
            if (answer := ask(ctx.window, "Save", text, "Save as…", "Overwrite")) != "Overwrite":
                return answer == "Save as…" and save_as(ctx)
        digest = save_document(document, path, data)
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
    if last and confirmed:
        exporting.confirm(last, session)
        if last.on_save:
            _export(ctx, last)
    elif last and last.on_save:
        text = f"Saved, but not exported to {last.path}. Confirm that once in File > Export."
        session.set_notes([Problem("warning", "not-exported", text)])
    return True


def export(ctx: Context) -> None:
    from hitbox_editor.gui.dialogs.export import ExportDialog
    from hitbox_editor.gui.documents import exporting

    session, usual = _commit_pending(ctx), _usual_path(ctx)
    dialog = ExportDialog(ctx.window, session, usual.with_name(stem_of(usual)))
    if dialog.run() and _export(ctx, choice := dialog.choice, dialog.agreed):
        exporting.confirm(choice, session)
        session.set_for_good(lambda document: exporting.with_choice(document, choice, session.path))


def export_again(ctx: Context) -> None:
    from hitbox_editor.gui.documents import exporting

    session = _commit_pending(ctx)
    last = exporting.remembered(session.committed, session.path)
    if last is not None and exporting.is_confirmed(last, session):
        _export(ctx, last)
    else:
        export(ctx)


def _export(ctx: Context, choice: ExportChoice, agreed: bool = False) -> bool:
    """Exports, and returns whether it did. Unless `agreed`, it asks before replacing someone's own file."""
    from hitbox_editor.exporters.own_output import objection
    from hitbox_editor.exporters.run import plan_export, write_export

    session = ctx.session
    document = replace(
        session.committed, editor={k: v for k, v in session.committed.editor.items() if k != "export"}
    )
    try:
        if choice.path == session.path:
            raise HitboxError(f"{choice.path}: is the hitbox file itself; choose another name for the output")
        output = claim(choice.path)
        plan = with_progress(
            ctx.window, "Export", lambda _: plan_export(document, choice.target, choice.path, choice.options)
        )
        inputs = [*watched_files(document), *([session.path] if session.path else [])]
        why = objection(choice.path, choice.target, document) if output.digest and not agreed else None
        if why and ask(ctx.window, "Export", f"{choice.path} {why}. Replace it?", "Replace") != "Replace":
            raise Cancelled
        done = write_export(plan, choice.target, document, output, inputs, force=True)
    except Cancelled:
        ctx.workspace.refuse("Not exported: cancelled.")
        return False
    except HitboxError as error:
        show_error(ctx.window, "Cannot export", error)
        return False
    warnings = f", with {counted(len(done.warnings), 'warning')}: {done.warnings[0]}" if done.warnings else ""
    ctx.workspace.tell(f"Exported {choice.path}{warnings}")
    return True


def may_close(ctx: Context, session: Session) -> bool:
    """Asks about unsaved work, saves it if told to, and returns whether the document may close."""
    if session is ctx.session:
        _commit_pending(ctx)
    if not session.modified:
        return True
    ctx.workspace.switch(session)
    answer = ask(ctx.window, "Unsaved changes", f"Save the changes to {session.title}?", "Save", "Discard")
    return save(ctx) if answer == "Save" else answer == "Discard"


def close_tab(ctx: Context, session: Session | None = None) -> None:
    session = session or ctx.session
    if may_close(ctx, session):
        ctx.workspace.remove(session)
