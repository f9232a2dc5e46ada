"""Typing a step's duration or events into its cell, and editing its events' properties."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from hitbox_editor.edits.animations import with_duration, with_events
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.panels.properties import PropertyTable
from hitbox_editor.gui.panels.timeline.contents import Step
from hitbox_editor.gui.panels.timeline.grid import Grid
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.durations import duration_text, parse_duration
from hitbox_editor.model import Animation, Document, Event, Json
from hitbox_editor.model.names import printable
from hitbox_editor.runtime.errors import HitboxError

_HINTS = {
    "duration": "Type a duration: 5t is ticks, and 80ms milliseconds. Tab goes on to the next step.",
    "events": "Type event names, with commas between them. A right click on an event gives its properties.",
}
_EVENTS_WIDTH = 150


def _replaced(document: Document, animation: Animation) -> Document:
    animations = (animation if each.name == animation.name else each for each in document.animations)
    return replace(document, animations=tuple(animations))


class StepField(QLineEdit):
    """Enter or leaving the field sets the value, Tab goes on to the next step, and Esc leaves it as it was.

    A duration goes to the steps of all selected frames.
    """

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid.viewport())
        self._grid, self._lane, self._column = grid, "", 0
        self._steps: list[Step] = []
        self._before = ""
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        grid.ctx.workspace.interrupted.connect(self._dismiss)
        grid.horizontalScrollBar().valueChanged.connect(self._place)

    def ask(self, lane: str, column: int) -> None:
        grid, session = self._grid, self._grid.session
        session.interrupt()
        if (step := grid.contents.steps.get(column)) is None:
            grid.ctx.workspace.refuse("This frame is in no animation. Make one with New animation.")
            return
        self._lane, self._column, self._steps = lane, column, [step]
        if lane == "duration":
            chosen = set(session.frame_range) if len(session.frame_range) > 1 else set()
            self._steps += [
                each for at, each in grid.contents.steps.items() if session.sequence[at] in chosen
            ]
            self._before = duration_text(step.ms, grid.ctx.options["in_ticks"], 3)
        else:
            self._before = ", ".join(event.name for event in step.events)
        self.setAccessibleName(lane.capitalize())
        self.setText(self._before)
        grid.reveal(column)
        self._place()
        self.show()
        self.selectAll()
        self.setFocus()
        grid.ctx.workspace.tell(_HINTS[lane])

    def _place(self) -> None:
        if self._steps:
            box = self._grid.cell(self._column, self._lane).adjusted(-2, -4, 2, 4)
            box.setWidth(_EVENTS_WIDTH if self._lane == "events" else box.width())
            box.moveRight(min(box.right(), self._grid.viewport().width() - 1))
            self.setGeometry(box)

    def _dismiss(self) -> None:
        if self._steps:
            self._steps = []
            self._grid.ctx.workspace.tell("")
            if self.hasFocus():
                self._grid.setFocus()
            self.hide()

    def _accept(self) -> bool:
        steps, text, is_typed = self._steps, self.text(), self.isModified()
        self._dismiss()
        if not (steps and is_typed):
            return True
        if self._lane == "events":
            return self._grid.session.edit_document("Name events", partial(_named, steps[0], text))
        in_ticks = self._grid.ctx.options["in_ticks"]
        return self._grid.session.edit_document(
            "Set duration", lambda document: _timed(document, steps, parse_duration(text, in_ticks))
        )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key, keys = event.key(), Qt.Key
            if key == keys.Key_Escape:
                self._dismiss()
            elif key in (keys.Key_Return, keys.Key_Enter):
                self._accept()
            elif key in (keys.Key_Tab, keys.Key_Backtab):
                column = self._column + (1 if key == keys.Key_Tab else -1)
                if self._accept() and column in self._grid.contents.steps:
                    self._grid.go_to_column(column)
                    self.ask(self._lane, column)
            else:
                super().event(event)
            # Else the arrows would go on to the strip, and change the frame.
            event.accept()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._accept()


def _timed(document: Document, steps: list[Step], ms: float) -> Document:
    numbers: dict[str, set[int]] = {}
    for step in steps:
        numbers.setdefault(step.animation.name, set()).add(step.number)
    animations = (with_duration(each, numbers.get(each.name, ()), ms) for each in document.animations)
    return replace(document, animations=tuple(animations))


def _named(step: Step, text: str, document: Document) -> Document:
    """Gives a step the events that the text names. One that stays, or is renamed, keeps its properties."""
    names, old = [name for part in text.split(",") if (name := part.strip())], step.events
    renamed = [event for event in old if event.name not in names]
    events = []
    for name in names:
        kept = next((event for event in old if event.name == name), None)
        event = kept or (renamed.pop(0) if renamed else Event(step.number, name))
        old = [each for each in old if each is not event]
        events.append(replace(event, name=name))
    return _replaced(document, with_events(step.animation, step.number, events))


def edit_event_properties(grid: Grid) -> None:
    """Shows a table of properties for each event on the current step."""
    grid.session.interrupt()
    step = grid.contents.steps.get(grid.column)
    if step is None or not (events := step.events):
        raise HitboxError("This step has no events.")
    dialog = FormDialog(grid.ctx.window, "Event properties")

    def change(number: int, table: PropertyTable, values: Json) -> None:
        events[number] = replace(events[number], properties=values)
        table.show_values(values)

    for number, event in enumerate(events):
        table = PropertyTable(f"Properties of {event.name}")
        table.show_values(event.properties)
        table.edited.connect(partial(change, number, table))
        table.refused.connect(dialog.say)
        dialog.form.addRow(widgets.label(printable(event.name), "heading"))
        dialog.form.addRow(table)
    if dialog.run():
        animation = with_events(step.animation, step.number, events)
        grid.session.edit_document("Change event properties", lambda whole: _replaced(whole, animation))
