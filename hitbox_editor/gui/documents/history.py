"""Undo by keeping whole documents, which share all that an edit left alone."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hitbox_editor.edits.selection import Selection
from hitbox_editor.model import Document


class State(NamedTuple):
    document: Document
    place: int
    """The index of the current frame."""
    selection: Selection
    art: int
    """How many changes of the art on disk the document has followed."""

    def moved_to(self, document: Document, art: int) -> "State":
        """With the document that newer art makes of this one, on the frame of the same name."""
        if document is self.document or document == self.document:
            return self._replace(art=art)
        name = self.document.frames[min(self.place, len(self.document.frames) - 1)].name
        place = next((i for i, frame in enumerate(document.frames) if frame.name == name), self.place)
        return State(document, place, self.selection, art)


@dataclass
class Step:
    label: str
    before: State
    after: State


class History:
    """Not a QUndoStack, as past steps are rewritten when the art changes."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self.done = 0
        """How many of the steps are in force."""

    @property
    def last(self) -> Step | None:
        """What Undo would take back."""
        return self._steps[self.done - 1] if self.done else None

    @property
    def next(self) -> Step | None:
        """What Redo would bring back."""
        return self._steps[self.done] if self.done < len(self._steps) else None

    def record(self, step: Step) -> None:
        self._steps[self.done :] = [step]
        self.done += 1

    def rewrite(self, change: Callable[[State], State], seconds: float = math.inf) -> None:
        """Change what Undo and Redo would bring back, from the nearest step outward while the time lasts."""
        end, here = time.monotonic() + seconds, self.done - 0.5
        for _, step in sorted(enumerate(self._steps), key=lambda entry: abs(entry[0] - here)):
            step.before, step.after = change(step.before), change(step.after)
            if time.monotonic() > end:
                break


def once_each(edit: Callable[[Document], Document]) -> Callable[[Document], Document]:
    """The edit, made only once on a document that several states share."""
    done: dict[int, tuple[Document, Document]] = {}

    def edited(document: Document) -> Document:
        if id(document) not in done:
            result = edit(document)
            done[id(document)] = (document, document if result == document else result)
        return done[id(document)][1]

    return edited
