"""The notice that floats over the canvas with the most pressing thing to do, and buttons that do it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from hitbox_editor.gui import widgets
from hitbox_editor.gui.commands import opening, ranges
from hitbox_editor.gui.pixels import art_error
from hitbox_editor.model.names import printable
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from hitbox_editor.gui.window import MainWindow

Buttons = dict[str, Callable[[], object]]
_MOST_NOTES = 4


def _notice(window: MainWindow) -> tuple[str, Buttons] | None:
    session, commands = window.session, window.commands
    frame = session.committed_frame
    if session.proposal is not None:
        return "Adjust the fit in the Auto-fit panel.", {
            "Apply": session.interrupt,
            "Discard": window.autofit.discard.click,
        }
    if session.conflict:

        def keep() -> None:
            session.conflict = False
            session.settled.emit()

        return f"{session.title} has changed on disk.", {
            "Reload": commands["revert"].trigger,
            "Keep mine": keep,
        }
    if frame.image is not None and (error := art_error(frame)):
        text = f"The image {frame.image.name} is missing." if not frame.image.exists() else error
        return printable(text), {"Locate…": commands["locate"].trigger}
    if session.notes:
        more = [f"…and {len(session.notes) - _MOST_NOTES} more."] if len(session.notes) > _MOST_NOTES else []
        return "\n".join(map(printable, [*session.notes[:_MOST_NOTES], *more])), {
            "OK": lambda: session.set_notes(())
        }
    problem = window.checker.art_problems.get(session.index)
    if problem is not None and problem.fix:
        fix: Buttons = {
            "Drop the frame" if problem.code == "art-gone" else "Accept": lambda: window.checker.fix(problem)
        }
        if problem.code == "stale" and frame.zone(window.autofit.zone_name):
            fix["Refit"] = lambda: ranges.trace_frames(window, [session.index])
        texts = {
            "art-gone": "This frame is no longer in the art.",
            "stale": "The art has changed since this hull was made.",
            "review": "The match was unsure here. Check this frame.",
        }
        return texts[problem.code], fix
    if frame.image is None or frame.has_work() or window.options["tool"] != "select":
        return None
    frames = session.committed.frames
    if any(other.has_work() for other in frames):
        return None

    def fit() -> None:
        ranges.trace_frames(window, [session.index])
        window.docks.reveal("autofit")

    buttons: Buttons = {"Fit a hull": fit}
    if len(frames) > 1:
        buttons["Fit all frames"] = lambda: ranges.trace_frames(window, range(len(frames)))
    elif sequence := opening.sequence_of(frame.image):
        buttons[f"Open all {len(sequence)} frames"] = lambda: opening.open_whole_sequence(window)
    return "No hull yet.", {**buttons, "Draw one": commands["tool_outline"].trigger}


class NoticeBar(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window.canvas)
        self._window = window
        self._actions: Buttons = {}
        self.setProperty("role", "notice")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.text = widgets.label()
        self.buttons: list[QPushButton] = []
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 5, 6, 5)
        layout.addWidget(self.text, 1)
        for place in range(3):
            self.buttons.append(
                widgets.button("", lambda place=place: self._press(place), "" if place else "primary")
            )  # type: ignore[misc]
            self.buttons[-1].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            layout.addWidget(self.buttons[-1])
        window.canvas.installEventFilter(self)
        self.hide()

    def _press(self, place: int) -> None:
        try:
            list(self._actions.values())[place]()
        except HitboxError as error:
            self._window.workspace.refuse(str(error))

    def refresh(self) -> None:
        session = self._window.session
        if session.has_draft and session.proposal is None:
            return
        notice = _notice(self._window) if self._window.workspace.sessions else None
        self.setVisible(notice is not None)
        if notice is not None:
            self.text.setText(notice[0])
            self._actions = notice[1]
            for button, text in zip(self.buttons, [*self._actions, "", "", ""], strict=False):
                button.setText(text)
                button.setVisible(bool(text))
            self._place()

    def _place(self) -> None:
        room = self._window.canvas.width() - 16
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
            self._place()
        return False
