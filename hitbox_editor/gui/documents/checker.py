"""Runs the checks in the background after each edit, for the Problems panel, the timeline and notices."""

from PySide6.QtCore import QObject, QTimer, Signal

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.tasks import Latest
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem

_PAUSE_MS = 200
"""Edits that come closer together than this are checked once."""
ART_CODES = ("art-gone", "stale", "review")
"""The problems that flag a frame."""
_NOTE_PROBLEMS = {"repainted": "stale", "gone": "art-gone"}
"""The codes of notes that ask for something to be done, each with the problem that lasts until it is."""


class Checker(QObject):
    found = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.target: str | None = None
        self.problems: list[Problem] = []
        self.art_problems: dict[int, Problem] = {}
        """By frame."""
        self.document: Document | None = None
        """The document that was checked."""
        self._jobs = Latest(self)
        self._jobs.done.connect(self._show)
        self._jobs.failed.connect(workspace.refuse)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._check)
        workspace.switched.connect(lambda: self._show((None, [])))
        workspace.settled.connect(self.restart)
        workspace.art_changed.connect(self.restart)

    def restart(self) -> None:
        self._jobs.drop()
        self._timer.start()

    def _check(self) -> None:
        document, target = self._workspace.session.committed, self.target
        if self._workspace.sessions:
            self._jobs.run(lambda: (document, _problems(document, target)))

    def _show(self, result: tuple[Document | None, list[Problem]]) -> None:
        self.document, self.problems = result
        flags = (p for code in reversed(ART_CODES) for p in self.problems if p.code == code)
        self.art_problems = {problem.frame: problem for problem in flags if problem.frame is not None}
        session, codes = self._workspace.session, {problem.code for problem in self.problems}
        if self.document is session.committed:
            done = {note for note, code in _NOTE_PROBLEMS.items() if code not in codes}
            session.notes = tuple(note for note in session.notes if note.code not in done)
        self.found.emit()

    def fix(self, problem: Problem) -> None:
        from hitbox_editor.checks.fixes import apply_fix

        session = self._workspace.session
        # A problem names its frame by index, which means another frame once frames have come, gone or moved.
        if problem.fix and self.document and _names(self.document) == _names(session.committed):
            session.edit_document(problem.fix, lambda document: apply_fix(document, problem))


def _names(document: Document) -> list[str]:
    return [frame.name for frame in document.frames]


def _problems(document: Document, target: str | None) -> list[Problem]:
    from hitbox_editor.checks import check_document, check_notes
    from hitbox_editor.gui.documents.exporting import remembered

    options = {export.target: export.options for export in remembered(document)}.get(target or "")
    return check_document(document, target, options) + check_notes(document)
