"""The open sessions, and which is current. Widgets listen here once, instead of to each session."""

from PySide6.QtCore import QObject, Signal

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.model import Document, blank_frame


class Workspace(QObject):
    changed = Signal()
    """Anything about the current session is different, a draft included; also sent on a switch."""
    settled = Signal()
    """A session's committed document or saved state is different; also sent on a switch."""
    switched = Signal()
    """Another session is current."""
    leaving = Signal()
    """Another session is about to be current."""
    interrupted = Signal()
    art_changed = Signal()
    """Image files changed on disk, so pictures made from them are out of date."""
    message = Signal(str, bool)
    """A line for the status bar, and whether it is a refusal."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.sessions: list[Session] = []
        self._blank = Session(Document((blank_frame("blank", (1, 1)),)), "")
        self._blank.setParent(self)
        self.session = self._blank
        """Never None: while nothing is open, it is a blank one that is not in `sessions`."""

    def add(self, session: Session) -> None:
        self.sessions.append(session)
        session.setParent(self)
        session.changed.connect(self.changed)
        session.settled.connect(self.settled)
        session.interrupted.connect(self.interrupted)
        session.refused.connect(self.refuse)
        self.switch(session)

    def remove(self, session: Session) -> None:
        index = self.sessions.index(session)
        self.sessions.remove(session)
        nearest = self.sessions[min(index, len(self.sessions) - 1)] if self.sessions else self._blank
        self.switch(nearest if session is self.session else self.session)
        session.deleteLater()

    def switch(self, session: Session) -> None:
        self.leaving.emit()
        self.session.interrupt()
        self.session = session
        self.switched.emit()
        self.changed.emit()
        self.settled.emit()

    def tell(self, text: str) -> None:
        self.message.emit(text, False)

    def refuse(self, text: str) -> None:
        self.message.emit(text, True)
