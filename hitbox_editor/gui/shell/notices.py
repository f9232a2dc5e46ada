"""The notice with the most pressing thing to do, and buttons that do it."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QPushButton, QSizePolicy

from hitbox_editor.gui.commands import opening, ranges
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.panels.autofit import AutofitPanel
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.pixels import art_error
from hitbox_editor.model import Frame
from hitbox_editor.model.names import printable
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import file_digest

Buttons = dict[str, Callable[[], object]]
Notice = tuple[str, Buttons] | None
_MAX_NOTES = 4
_MAX_BUTTONS = 3


def _proposal(ctx: Context) -> Notice:
    if ctx.session.proposal is None:
        return None
    return "Adjust the fit in the Auto-fit panel.", {
        "Apply": ctx.canvas.apply_proposal,
        "Discard": ctx.panel(AutofitPanel).discard.click,
    }


def _conflict(ctx: Context) -> Notice:
    session = ctx.session

    def keep() -> None:
        session.keep_over(file_digest(session.path) if session.path else None)

    buttons: Buttons = {"Reload": ctx.actions["revert"].trigger, "Keep mine": keep}
    return (f"{printable(session.title)} has changed on disk.", buttons) if session.conflict else None


def _missing_art(ctx: Context) -> Notice:
    frame = ctx.session.frame
    if frame.image is None or not (error := art_error(frame)):
        return None
    text = error if frame.image.is_file() else f"The image {frame.image.name} is missing."
    return printable(text), {"Locate…": ctx.actions["locate"].trigger}


def _flagged_frame(ctx: Context) -> Notice:
    session, problem = ctx.session, ctx.checker.art_problems.get(ctx.session.index)
    if problem is None or not problem.fix:
        return None

    def fix() -> None:
        session.notes = ()
        ctx.checker.fix(problem)

    def refit() -> None:
        session.notes = ()
        ranges.refit_frames(ctx, [session.index])

    buttons: Buttons = {"Drop the frame" if problem.code == "art-gone" else "Accept": fix}
    if problem.code == "stale" and [zone.name for zone in session.frame.zones] == [
        ctx.panel(AutofitPanel).zone_name
    ]:
        buttons["Refit"] = refit
    return printable(f"{problem.message[:1].upper()}{problem.message[1:]}."), buttons


def _notes(ctx: Context) -> Notice:
    session = ctx.session
    folder = f"{session.path.parent}{os.sep}" if session.path else ""
    lines = [printable(note.message.replace(folder, "")) for note in session.notes]
    if len(lines) > _MAX_NOTES:
        lines[_MAX_NOTES:] = [f"…and {len(lines) - _MAX_NOTES} more."]
    return ("\n".join(lines), {"OK": lambda: session.set_notes(())}) if lines else None


def _no_hull(ctx: Context) -> Notice:
    session, frames = ctx.session, ctx.session.committed.frames
    if session.frame.image is None or ctx.options["tool"] != "select" or any(map(Frame.is_annotated, frames)):
        return None

    def fit() -> None:
        ctx.docks.reveal("autofit")
        with ctx.canvas.making(keep_kinds=True) if ctx.canvas.isVisible() else nullcontext():
            ranges.trace_frames(ctx, [session.index])

    buttons: Buttons = {"Fit a hull": fit}
    if len(frames) > 1:
        buttons["Fit all frames"] = lambda: ranges.trace_frames(ctx, range(len(frames)))
    elif sequence := opening.sequence_of(session.frame.image):
        buttons[f"Open all {len(sequence)} frames"] = lambda: opening.open_whole_sequence(ctx)
    buttons["Click landmarks"] = ctx.actions["tool_landmark"].trigger
    if len(buttons) < _MAX_BUTTONS:
        buttons["Draw one"] = ctx.actions["tool_outline"].trigger
    return "No hull yet.", buttons


def _notice(ctx: Context) -> Notice:
    by_urgency = (_proposal, _conflict, _missing_art, _flagged_frame, _notes, _no_hull)
    return next(filter(None, (find(ctx) for find in by_urgency)), None)


class NoticeBar(QFrame):
    """Floats over the canvas, or lies below a view that has taken the canvas's place."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx.canvas)
        self._ctx = ctx
        self._actions: Buttons = {}
        self.setProperty("role", "notice")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.text = widgets.label()
        self.buttons: list[QPushButton] = []
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 5, 6, 5)
        layout.addWidget(self.text, 1)
        for index in range(_MAX_BUTTONS):
            self.buttons.append(widgets.button("", partial(self._press, index), "" if index else "primary"))
            self.buttons[-1].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            layout.addWidget(self.buttons[-1])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        ctx.canvas.installEventFilter(self)
        self.hide()

    def move_to(self, layout: QLayout | None) -> None:
        """Joins the layout or, given None, floats over the canvas again."""
        if layout is None:
            self.setParent(self._ctx.canvas)
        else:
            layout.addWidget(self)
        self.refresh()

    def _press(self, index: int) -> None:
        try:
            list(self._actions.values())[index]()
        except HitboxError as error:
            self._ctx.workspace.refuse(str(error))

    def refresh(self) -> None:
        session = self._ctx.session
        if session.in_a_gesture:
            return
        notice = _notice(self._ctx) if self._ctx.workspace.sessions else None
        self.setVisible(notice is not None)
        if notice is not None:
            self.text.setText(notice[0])
            self._actions = notice[1]
            for button, text in zip(self.buttons, [*self._actions, "", "", ""], strict=False):
                button.setText(text)
                button.setVisible(bool(text))
            self._position()

    def _position(self) -> None:
        if self.parent() is not self._ctx.canvas:
            self.text.setWordWrap(True)
            return
        room = self._ctx.canvas.width() - 16
        self.text.setWordWrap(False)
        self.ensurePolished()
        size = self.sizeHint()
        if size.width() > room:
            self.text.setWordWrap(True)
            size.setWidth(room)
            size.setHeight(self.heightForWidth(room))
        self.setGeometry((room + 16 - size.width()) // 2, 8, size.width(), size.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._position()
        return False
