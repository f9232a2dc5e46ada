"""What a command or a panel may use of the editor."""

from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from hitbox_editor.gui.canvas.navigation import Navigable
from hitbox_editor.gui.docks import Docks
from hitbox_editor.gui.documents.checker import Checker
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.tools.host import ToolCanvas
from hitbox_editor.gui.widgets.fields import line_of

_Panel = TypeVar("_Panel", bound=QWidget)


class Context(QObject):
    state_changed = Signal()
    """A panel emits this when an action's `when` or `checked` may give another answer."""
    docks: Docks
    """Set once the panels are built."""

    def __init__(self, window: QWidget, canvas: ToolCanvas) -> None:
        super().__init__(window)
        self.window = window
        """The parent for dialogs."""
        self.canvas, self.workspace, self.options = canvas, canvas.workspace, canvas.options
        self.main_view: Navigable = canvas
        """The canvas, or the view that has taken its place."""
        self.checker = Checker(self.workspace)
        self.actions: dict[str, QAction] = {}

    @property
    def session(self) -> Session:
        return self.workspace.session

    def panel(self, kind: type[_Panel]) -> _Panel:
        return next(panel for panel in self.docks.panels.values() if isinstance(panel, kind))

    def finish_typing(self) -> None:
        """Commits a half-typed value, while it still belongs to what is on screen."""
        if line_of(self.window.focusWidget()) is not None:
            self.canvas.setFocus()

    def commit_pending(self) -> Session:
        """Commits a value that is still being typed and a proposal on the canvas, and returns the session."""
        self.finish_typing()
        self.session.interrupt()
        return self.session
