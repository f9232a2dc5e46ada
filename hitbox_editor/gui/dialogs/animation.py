"""Editing an animation's name, frames and timing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hitbox_editor.edits.animations import with_frames
from hitbox_editor.edits.frames import set_animation
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model import Animation, Document
from hitbox_editor.model.names import counted
from hitbox_editor.runtime.errors import HitboxError

_LONGEST_FRAME_MS = 1e7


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


def parse_durations(text: str, count: int) -> tuple[float, ...]:
    try:
        durations = tuple(float(part) for part in text.replace(",", " ").split())
    except ValueError:
        durations = ()
    if len(durations) not in (1, count) or not all(0 < each <= _LONGEST_FRAME_MS for each in durations):
        raise HitboxError(f"Give one duration above zero for all frames, or one for each of the {count}.")
    return durations * count if len(durations) == 1 else durations


class AnimationDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document, index: int, animation: Animation) -> None:
        super().__init__(parent, "Animation")
        self._document, self._index, self.animation = document, index, animation
        self._original = animation
        durations = (
            animation.durations_ms if len(set(animation.durations_ms)) > 1 else animation.durations_ms[:1]
        )
        self.name = widgets.text_field("Name", animation.name)
        self.frames = widgets.text_field(
            "Frames", frames_text(animation.frames), "In playing order, such as 0-3, 2, 1"
        )
        self.durations = widgets.text_field(
            "Milliseconds", ", ".join(f"{each:.10g}" for each in durations), "One for all, or one each"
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
            frames = parse_frames(self.frames.text(), len(self._document.frames))
            durations = parse_durations(self.durations.text(), len(frames)) if frames else ()
            name, loop = self.name.text().strip(), self.loop.isChecked()
            stepped = with_frames(self._original, frames, 0)
            self.animation = replace(stepped, name=name, durations_ms=durations, loop=loop)
            set_animation(self._document, self._index, self.animation)
        except HitboxError as error:
            self.say(str(error), error=True)
        else:
            self.say(f"{counted(len(frames), 'frame')}, {sum(durations) / 1000:.3g} s")
