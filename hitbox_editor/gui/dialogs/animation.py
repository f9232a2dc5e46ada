"""Editing an animation's name, frames and timing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.edits.animations import with_frames
from hitbox_editor.edits.frames import set_animation
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.durations import duration_text, parse_duration
from hitbox_editor.model import Animation, Document
from hitbox_editor.model.names import counted
from hitbox_editor.runtime.errors import HitboxError


def parse_frames(text: str, count: int) -> tuple[int, ...]:
    """Returns the indices that text such as `0-3, 2, 1` lists. A range may run backwards."""
    frames: list[int] = []
    for part in re.sub(r"\s*-\s*", "-", text).replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if match is None or max(first := int(match[1]), last := int(match[2] or match[1])) >= count:
            raise HitboxError(f"“{part}” is not a frame from 0 to {count - 1}, or a range such as 0-3.")
        frames += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return tuple(frames)


def frames_text(frames: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for index in frames:
        if runs and index == runs[-1][1] + 1:
            runs[-1][1] = index
        else:
            runs.append([index, index])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def parse_durations(text: str, count: int, in_ticks: bool) -> tuple[float, ...]:
    parts = re.split(r"[\s,]+(?![\sa-zA-Z])", text.strip(" ,"))
    if len(parts) not in (1, count):
        raise HitboxError(f"Give one duration for all frames, or one for each of the {count}.")
    durations = tuple(parse_duration(part, in_ticks) for part in parts)
    return durations * count if len(durations) == 1 else durations


class AnimationDialog(FormDialog):
    """Until durations are typed, each step keeps its own, exactly, as the frames are edited."""

    def __init__(
        self, parent: QWidget, document: Document, index: int, animation: Animation, in_ticks: bool
    ) -> None:
        super().__init__(parent, "Animation")
        self._document, self._index, self._in_ticks = document, index, in_ticks
        self.animation = self._original = animation
        self._offered = ""
        """The durations' text, as long as it is the dialog's own."""
        self.name = widgets.text_field("Name", animation.name)
        self.frames = widgets.text_field(
            "Frames", frames_text(animation.frames), "In playing order, such as 0-3, 2, 1"
        )
        self.durations = widgets.text_field(
            "Ticks" if in_ticks else "Milliseconds",
            "",
            "One for all, or one each. 5t is ticks, and 80ms milliseconds",
        )
        self.loop = widgets.tick_box("Loop", animation.loop)
        for field in (self.name, self.frames, self.durations):
            field.textChanged.connect(self._read)
            self.form.addRow(field.accessibleName(), field)
        self.form.addRow("", self.loop)
        self.loop.toggled.connect(self._read)
        self.name.selectAll()
        self.name.setFocus()
        self._read()

    def _read(self) -> None:
        try:
            frames, old = parse_frames(self.frames.text(), len(self._document.frames)), self._original
            animation = with_frames(old, frames, mode(old.durations_ms or [DEFAULT_DURATION_MS]))
            if self.durations.text() == self._offered:
                self._offer(animation.durations_ms)
            elif frames:
                typed = parse_durations(self.durations.text(), len(frames), self._in_ticks)
                animation = replace(animation, durations_ms=typed)
            self.animation = replace(animation, name=self.name.text().strip(), loop=self.loop.isChecked())
            set_animation(self._document, self._index, self.animation)
        except HitboxError as error:
            self.say(str(error), error=True)
        else:
            ms, lost = sum(animation.durations_ms), len(old.events) - len(animation.events)
            loss = f". {counted(lost, 'event goes', 'events go')} with the removed steps." if lost else ""
            length = f"{ms / 1000:.3g} s, {duration_text(ms, in_ticks=True)} ticks"
            self.say(f"{counted(len(frames), 'frame')}, {length}{loss}")

    def _offer(self, durations: Sequence[float]) -> None:
        shown = durations if len(set(durations)) > 1 else durations[:1]
        text = ", ".join(duration_text(ms, self._in_ticks, 3) for ms in shown)
        if text != self._offered:
            self._offered = text
            with QSignalBlocker(self.durations):
                self.durations.setText(text)
