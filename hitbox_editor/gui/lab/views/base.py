"""What the lab's views have in common: a sprite, a sentence, and work that stops when they are hidden."""

import threading
from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.preview.sprite import Sprite
from hitbox_editor.gui.tasks import Cancelled, Latest
from hitbox_editor.gui.widgets import controls as widgets

Check = Callable[[], None]


class Worker(Latest):
    """Also stops a job that is no longer wanted. The job is given a function to call often, which raises."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._unwanted = threading.Event()

    def start(self, job: Callable[[Check], Any]) -> None:
        self.drop()
        unwanted = self._unwanted = threading.Event()

        def check() -> None:
            if unwanted.is_set():
                raise Cancelled

        self.run(lambda: job(check))

    def drop(self) -> None:
        super().drop()
        self._unwanted.set()


class View(QWidget):
    """A sentence, then a picture with a column of controls and figures to its right."""

    TITLE: ClassVar[str]
    SENTENCE: ClassVar[str]

    def __init__(self, sprite: Sprite, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.sprite = sprite
        """It has at least one zone with area."""
        self.on_screen = False
        self._stale = True

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.findChildren(Worker))

    def set_sprite(self, sprite: Sprite) -> None:
        if sprite is not self.sprite:
            self.sprite = sprite
            self.invalidate()

    def invalidate(self) -> None:
        """Work the figures out again: now if they are on screen, else when they next are."""
        self._stale = not self.on_screen
        if self.on_screen:
            self.compute()

    def compute(self) -> None:
        raise NotImplementedError

    def lay_out(self, picture: QWidget, side_width: int, *side: QWidget | None) -> None:
        """None is a stretch."""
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
        layout.addWidget(widgets.label(self.SENTENCE, wrap=True))
        layout.addLayout(body, 1)

    def showEvent(self, event: QShowEvent) -> None:
        self.on_screen = True
        if self._stale:
            self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.on_screen = False
        self._stale |= self.busy
        for worker in self.findChildren(Worker):
            worker.drop()
