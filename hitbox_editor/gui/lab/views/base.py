"""The base of the lab's views: a sprite, a description, and background work that stops when hidden."""

import threading
from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.preview.sprite import Sprite
from hitbox_editor.gui.tasks import Latest
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model.progress import Cancelled

Check = Callable[[], None]


class Worker(Latest):
    """Runs the latest job and cancels the one before, whose `check` argument then raises."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cancelled = threading.Event()

    def start(self, job: Callable[[Check], Any]) -> None:
        self.drop()
        cancelled = self._cancelled = threading.Event()

        def check() -> None:
            if cancelled.is_set():
                raise Cancelled

        self.run(lambda: job(check))

    def drop(self) -> None:
        super().drop()
        self._cancelled.set()


class Page(QWidget):
    """A description, then a picture with a column of controls and figures to its right."""

    TITLE: ClassVar[str]
    DESCRIPTION: ClassVar[str]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.on_screen = False
        self._dirty = True

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.findChildren(Worker))

    def invalidate(self) -> None:
        """Recomputes the figures: at once if the view is visible, else when it is next shown."""
        self._dirty = not self.on_screen
        if self.on_screen:
            self.compute()

    def compute(self) -> None:
        raise NotImplementedError

    def lay_out(self, picture: QWidget, side_width: int, *side: QWidget | None) -> None:
        """Lays out the picture and the side column, in which None is a stretch."""
        column = QWidget()
        stack = QVBoxLayout(column)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(8)
        for widget in side:
            if widget is None:
                stack.addStretch(1)
            else:
                stack.addWidget(widget)
        scroller = widgets.scrolling(column)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFixedWidth(max(side_width, column.minimumSizeHint().width() + 20))
        body = QHBoxLayout()
        body.setSpacing(12)
        body.addWidget(picture, 1)
        body.addWidget(scroller)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(8)
        layout.addWidget(widgets.label(self.DESCRIPTION, wrap=True))
        layout.addLayout(body, 1)

    def showEvent(self, event: QShowEvent) -> None:
        self.on_screen = True
        if self._dirty:
            self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.on_screen = False
        self._dirty |= self.busy
        for worker in self.findChildren(Worker):
            worker.drop()


class View(Page):
    """A page that tests the current frame's hull."""

    def __init__(self, sprite: Sprite, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sprite = sprite
        """It has at least one zone with area."""

    def set_sprite(self, sprite: Sprite) -> None:
        if sprite is not self.sprite:
            self.sprite = sprite
            self.invalidate()
