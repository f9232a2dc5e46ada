"""Keeping a copy of each unsaved document, and offering those that a crashed editor left.

Each running editor has a folder of its own, guarded by a lock file that names its process.
"""

import contextlib
import itertools
import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QThreadPool, QTimer
from PySide6.QtWidgets import QWidget

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.options import settings
from hitbox_editor.gui.tasks import call_back
from hitbox_editor.gui.widgets.messages import ask, show_error
from hitbox_editor.model import Document
from hitbox_editor.model.names import counted
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import file_digest
from hitbox_editor.storage.recovery import Unsaved, read_unsaved, write_unsaved

DELAY_MS = 1000
"""The delay from an edit to its recovery copy. Further edits do not extend it."""


def recovery_root() -> Path:
    return Path(settings().fileName()).parent / "recovery"


def _lock(folder: Path) -> QLockFile | None:
    """Returns the folder's lock, or None if a running editor holds it."""
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.folder = recovery_root() / secrets.token_hex(16)
        self._lock: QLockFile | None = None
        self._copies: dict[Session, tuple[Path, Document]] = {}
        self._numbers = itertools.count()
        self._broken = False
        # One thread, so that a copy is never deleted before it has been written.
        self._worker = QThreadPool(self, maxThreadCount=1)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.copy_now)
        workspace.settled.connect(self._schedule)
        workspace.changed.connect(lambda: self._schedule() if workspace.session.proposal else None)

    def _schedule(self) -> None:
        unsaved = [session for session in self._workspace.sessions if session.modified or session.proposal]
        for session in [session for session in self._copies if session not in unsaved]:
            file = self._copies.pop(session)[0]
            self._enqueue(partial(file.unlink, missing_ok=True))
        if unsaved and not self._timer.isActive():
            self._timer.start()

    def copy_now(self) -> None:
        for session in self._workspace.sessions:
            document = session.document if session.proposal else session.committed
            file, copied = self._copies.get(session) or (self.folder / f"{next(self._numbers):04}.json", None)
            if (session.modified or session.proposal) and document is not copied:
                if self._lock is None:
                    with contextlib.suppress(OSError):
                        self.folder.parent.mkdir(parents=True, exist_ok=True)
                    self._lock = _lock(self.folder)
                self._copies[session] = (file, document)
                unsaved = Unsaved(document, session.title, session.path, session.disk_digest)
                self._enqueue(partial(write_unsaved, unsaved, file))

    def _enqueue(self, job: Callable[[], None]) -> None:
        def work() -> None:
            try:
                job()
            except (HitboxError, OSError) as error:
                self._broken = True
                call_back(self, partial(self._workspace.refuse, f"No recovery copy was made: {error}"))

        self._worker.start(work)

    def close(self) -> None:
        """Deletes the recovery copies, once all work has been saved or discarded."""
        self._timer.stop()
        self._worker.waitForDone()
        shutil.rmtree(self.folder, ignore_errors=True)
        if self._lock is not None:
            self._lock.unlock()

    def offer(self, parent: QWidget) -> None:
        """Asks whether to open what crashed editors left. `Not now` keeps it for the next start."""
        folders = sorted(path for path in recovery_root().glob("*") if path.is_dir() and path != self.folder)
        locks = {folder: lock for folder in folders if (lock := _lock(folder))}
        found: dict[Path, Unsaved] = {}
        for file in (file for folder in locks for file in sorted(folder.glob("*.json"))):
            try:
                found[file] = read_unsaved(file)
            except HitboxError as error:
                aside = recovery_root() / f"{file.parent.name}-{file.stem}.damaged"
                with contextlib.suppress(OSError):
                    file.rename(aside)
                show_error(parent, "Recover unsaved work", f"{error}\n\nIt is kept as {aside}.")
        answer = "Discard"
        if found:
            names = "\n".join(f"•  {unsaved.title}" for unsaved in found.values())
            text = f"The editor ended with {counted(len(found), 'unsaved document')}:\n\n{names}"
            answer = ask(parent, "Recover unsaved work", text, "Recover", "Discard", escape="Not now")
        if answer == "Recover":
            for unsaved in found.values():
                self._workspace.add(_session(unsaved))
            self.copy_now()
            self._worker.waitForDone()
        for folder, lock in locks.items():
            if answer != "Not now" and not self._broken:
                shutil.rmtree(folder, ignore_errors=True)
            lock.unlock()


def _session(unsaved: Unsaved) -> Session:
    session = Session(unsaved.document, unsaved.title, unsaved.path)
    session.saved, session.disk_digest = None, unsaved.disk_digest
    on_disk = file_digest(unsaved.path) if unsaved.path else None
    session.conflict = on_disk not in (None, unsaved.disk_digest)
    session.reload_art()
    return session
