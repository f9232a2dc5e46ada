"""Accepting changed art, as the editor's Accept does."""

from dataclasses import replace
from pathlib import Path

from hitbox_editor import reimport
from hitbox_editor.art.frames import accept_art, is_stale
from hitbox_editor.authoring.importing import ImportReport
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.hitbox_file import document_bytes, open_document
from hitbox_editor.storage.overwrite import claim
from hitbox_editor.storage.paths import as_path


def accept(path: str | Path) -> ImportReport:
    """Brings a hitbox file up to date with its art, records that its hulls still fit, and saves it.

    Flags for review and frames whose art is gone stay. Each accepted frame is a note, coded `accepted`.
    """
    output = claim(as_path(path))
    existing = open_document(output.path)
    snapshot = reimport.Snapshot(existing)
    if snapshot.errors:
        raise HitboxError(snapshot.errors[0])
    document, changes = snapshot.merge_into(existing)
    notes = [replace(note, severity="note") for note in changes]
    frames = list(document.frames)
    for index, frame in enumerate(frames):
        if not frame.gone and is_stale(frame):
            frames[index] = accept_art(frame)
            notes.append(Problem("note", "accepted", f"accepted the art of {brief(frame.name)}", frame=index))
    document = replace(document, frames=tuple(frames))
    if document != existing:
        output.write(document_bytes(document, output.path))
    return ImportReport(document, True, tuple(notes))
