"""Undo by keeping whole documents, which share their unchanged parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hitbox_editor.edits.selection import Selection
from hitbox_editor.model import Document


class State(NamedTuple):
    document: Document
    frame: int
    """The index of the current frame."""
    selection: Selection
    art: int
    """How many changes of the art on disk the document has been merged with."""

    def moved_to(self, document: Document, art: int) -> "State":
        """Returns the state with its document replaced, and on the frame of the same name."""
        if document is self.document:
            return self._replace(art=art)
        name = self.document.frames[min(self.frame, len(self.document.frames) - 1)].name
        index = next((i for i, frame in enumerate(document.frames) if frame.name == name), self.frame)
        return State(document, index, self.selection, art)


@dataclass
class Step:
    label: str
    before: State
    after: State


class History:
    """Not a QUndoStack, as past steps catch up with changed art and settings."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self.done = 0
        """How many of the steps are applied; the rest can be redone."""

    @property
    def last(self) -> Step | None:
        """The step that Undo would revert."""
        return self._steps[self.done - 1] if self.done else None

    @property
    def next(self) -> Step | None:
        """The step that Redo would apply."""
        return self._steps[self.done] if self.done < len(self._steps) else None

    def record(self, step: Step) -> None:
        self._steps[self.done :] = [step]
        self.done += 1

    def merge_into(self, step: Step) -> None:
        """Makes the last step part of `step`, if it came straight after it."""
        if self.done > 1 and self._steps[self.done - 2] is step:
            self.done -= 1
            step.after = self._steps.pop(self.done).after

    def states(self) -> list[State]:
        return [state for step in self._steps for state in (step.before, step.after)]

    def rewrite(self, change: Callable[[Document], Document]) -> None:
        """Changes every document that Undo and Redo would bring back."""
        for step in self._steps:
            step.before, step.after = (
                s._replace(document=change(s.document)) for s in (step.before, step.after)
            )
