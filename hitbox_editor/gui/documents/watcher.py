"""Noticing when something else changes a hitbox file or its art."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets.pixels import forget_art
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.snapshot import not_reloaded, watched_files
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import file_digest, open_document
from hitbox_editor.storage.paths import Stamp, file_stamp, is_held

_SETTLE_MS = 250
"""Programs write a file in several steps, and a sheet as two files."""


def reload_file(session: Session) -> None:
    """Loads the file again as an undo step, so that no edit is lost. Raises `HitboxError`."""
    assert session.path is not None
    digest = file_digest(session.path)
    document = open_document(session.path)
    session.edit_document("Reload", lambda _: document)
    session.mark_saved(session.path, digest)
    session.reload_art()


def _nearest_folder(folder: Path) -> tuple[str, int] | None:
    """Returns the path and the identity of the folder or, while it is missing, of the nearest above it."""
    for each in (folder, *folder.parents):
        with contextlib.suppress(OSError, ValueError):
            return str(each), each.stat().st_ino
    return None


class Watcher(QObject):
    def __init__(self, workspace: Workspace, is_busy: Callable[[], bool]) -> None:
        super().__init__(workspace)
        self._workspace, self._is_busy = workspace, is_busy
        self._stamps: dict[Session, dict[Path, Stamp]] = {}
        self._folders: dict[str, int] = {}
        self._system = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._system.fileChanged.connect(self.look_soon)
        self._system.directoryChanged.connect(self.look_soon)
        self._timer.timeout.connect(self.look)
        workspace.settled.connect(self._watch)

    def _watch(self) -> None:
        """Watch folders too, as a file that is replaced or not there yet cannot be watched itself."""
        stamps = {}
        for session in self._workspace.sessions:
            known = self._stamps.get(session, {})
            files = [*watched_files(session.committed), *([session.path] if session.path else [])]
            stamps[session] = {file: known[file] if file in known else file_stamp(file) for file in files}
        self._stamps = stamps
        files = [file for known in stamps.values() for file in known]
        folders = dict(filter(None, map(_nearest_folder, {file.parent for file in files})))
        # A watch goes with a folder that is renamed, so one that takes its place needs its own.
        swapped = {folder for folder, _ in folders.items() ^ self._folders.items()}
        self._folders = folders
        wanted = {*map(str, files), *folders}
        watched = {str(Path(path)): path for path in (*self._system.files(), *self._system.directories())}
        stale = [path for path in watched if path not in wanted or {path, os.path.dirname(path)} & swapped]
        if gone := [watched.pop(path) for path in stale]:
            self._system.removePaths(gone)
        if fresh := [path for path in wanted - watched.keys() if os.path.exists(path)]:
            self._system.addPaths(fresh)

    def look_soon(self) -> None:
        self._timer.start()

    def look(self) -> None:
        if self._is_busy():
            self._timer.start()
            return
        for session, known in list(self._stamps.items()):
            now = {file: file_stamp(file) for file in known}
            changed = {file for file in known if now[file] != known[file]}
            if any(map(is_held, changed)):
                self._timer.start()  # Letting go of a file gives no notification.
                continue
            known.update(now)
            if art_changed := changed - {session.path}:
                forget_art()
            if session.path in changed:
                self._file_changed(session)
            if art_changed:
                session.reload_art()
                self._workspace.art_changed.emit()
        self._watch()

    def _file_changed(self, session: Session) -> None:
        assert session.path is not None
        digest = file_digest(session.path)
        if session.regain_file(digest):
            return
        if digest is None:
            text = f"{session.path.name} has gone from the disk. Save to write it again."
            session.lose_file(Problem("warning", "file-gone", text))
            session.disk_digest = None
        elif session.has_edits:
            session.conflict = True
            session.settled.emit()
        else:
            try:
                reload_file(session)
                self._workspace.tell(f"Reloaded {session.title}, which changed on disk.")
            except HitboxError as error:
                session.lose_file(not_reloaded(error))
