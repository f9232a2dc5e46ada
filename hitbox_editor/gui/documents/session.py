"""One open document: its history, its file, and what is selected in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hitbox_editor.art.colour_key import with_keys_shared
from hitbox_editor.art.frames import with_first_art_hash
from hitbox_editor.edits import mirror
from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.namesakes import with_looks_shared
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.spans import counterpart, with_holds_kept, with_own_vertices
from hitbox_editor.gui.documents.history import History, State, Step
from hitbox_editor.model import Animation, Document, Frame, Zone
from hitbox_editor.model.palette import keep_colours
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.replay import ArtLog
from hitbox_editor.runtime.errors import HitboxError, prefix_errors

FrameEdit = Callable[[Frame], Frame]
PartsEdit = Callable[[Frame, Selection], Frame]


class Session(QObject):
    """An edit is either made at once, or shown as a draft and then committed or cancelled.

    Every draft starts from the committed document, so a gesture of any length is one undo step.
    """

    changed = Signal()
    """The document (a draft too), the current frame or the selection is different."""
    settled = Signal()
    """The committed document or its saved state is different."""
    interrupted = Signal()
    """Something other than the gesture under way is about to change the document or the frame."""
    refused = Signal(str)

    def __init__(self, document: Document, title: str, path: Path | None = None) -> None:
        super().__init__()
        self.committed = document
        self.document = document
        """What is on screen: the draft if there is one."""
        self.saved: Document | None = document
        self.imported: Document | None = None
        """The document as imported, if this started without a hitbox file."""
        self.title = title
        self.path = path
        """Where Save writes, whether or not a file is there yet. None if it has to ask."""
        self.disk_digest: str | None = None
        """The digest of the file as it was last read or written; None if there was none."""
        self.conflict = False
        """The file changed on disk while there were edits here."""
        self._unedited: Document | None = None
        """The document, if only outside changes have made it differ from its file."""
        self._lost: tuple[str | None, Document | None] | None = None
        """`disk_digest` and `saved`, from before the file went or became unreadable."""
        self.notes: tuple[Problem, ...] = ()
        """Messages from importing or reloading, until they are dismissed."""
        self.index = 0
        self.frame_range: tuple[int, ...] = (0,)
        """The frames selected in the timeline, in its order."""
        self.animation: str | None = None
        self.selection = self.committed_selection = Selection()
        self.proposal: str | None = None
        """The undo label of a draft that no gesture holds, such as a fit. The next edit accepts it."""
        self.kind = Zone("").kind
        """The kind of zone last used, which a newly drawn one takes."""
        self.scope = "file"
        """The frames that a zone's new settings go to: `file`, `animation` or `selected`."""
        self._zone_name: str | None = None
        self._art = ArtLog()
        self.history = History()

    @property
    def frame(self) -> Frame:
        return self.document.frames[self.index]

    @property
    def committed_frame(self) -> Frame:
        return self.committed.frames[self.index]

    @property
    def zone(self) -> Zone | None:
        """The zone last selected, which tools add to. It outlasts a selection of vertices."""
        return self.frame.zone(self._zone_name)

    @property
    def modified(self) -> bool:
        return self.committed is not self.saved and self.committed != self.saved

    @property
    def has_edits(self) -> bool:
        """Whether it is modified by the user, and not only by changes to the art or the file."""
        return self.modified and self.committed != self._unedited

    @property
    def has_draft(self) -> bool:
        return self.document is not self.committed

    @property
    def in_a_gesture(self) -> bool:
        return self.has_draft and self.proposal is None

    @property
    def chosen_animation(self) -> Animation | None:
        return next((each for each in self.document.animations if each.name == self.animation), None)

    @property
    def sequence(self) -> Sequence[int]:
        """The frames that the timeline shows: those of the chosen animation, or all."""
        animation = self.chosen_animation
        return animation.frames if animation and animation.frames else range(len(self.document.frames))

    def select(self, selection: Selection) -> None:
        self._set_selection(selection)
        self.changed.emit()

    def go_to(self, index: int, frame_range: Sequence[int] = ()) -> None:
        self.interrupt()
        if index != self.index:
            # Names mean the same on another frame; vertex ids do not.
            self.selection = Selection(points=self.selection.points, zones=self.selection.zones)
        self.index = index
        if index not in self.sequence:
            self.animation = None
            self.settled.emit()
        self.frame_range = tuple(dict.fromkeys(frame_range)) or (index,)
        self.select(self.selection)

    def draft(self, edit: FrameEdit) -> bool:
        """Show an edit of the current frame. If it is refused, the last draft stays."""
        return self.draft_document(
            lambda whole: whole.with_frame(self.index, edited(self.committed_frame, edit))
        )

    def draft_parts(self, parts: Selection, edit: PartsEdit) -> bool:
        """Shows an edit of parts of the current frame, and of their counterparts on all selected frames."""
        source = self.committed_frame

        def on_frame(frame: Frame) -> Frame:
            own = parts if frame is source else counterpart(source, parts, frame)
            with nullcontext() if frame is source else prefix_errors(f"On frame “{frame.name}”"):
                return edited(frame, lambda each: edit(each, own)) if own or not parts else frame

        return self.draft_document(lambda whole: each_frame(whole, self.frame_range, on_frame))

    def draft_document(self, edit: Callable[[Document], Document]) -> bool:
        """Shows an edit that keeps the number of frames. If it is refused, the last draft stays."""
        try:
            self.document = edit(self.committed)
        except HitboxError as error:
            self.refused.emit(str(error))
            return False
        self.select(self.selection)
        return True

    def commit(self, label: str) -> None:
        self._push(label, self.document)

    def cancel(self) -> None:
        self.proposal = None
        if self.has_draft:
            self.document = self.committed
            self.select(self.committed_selection)

    def interrupt(self) -> None:
        """Accept a proposal, and cancel any gesture."""
        if self.proposal is not None:
            self.commit(self.proposal)
        self.interrupted.emit()
        self.cancel()

    def edit(self, label: str, edit: FrameEdit, select: Selection | None = None) -> bool:
        """Change the current frame as one undo step. False if the edit was refused."""
        self.interrupt()
        if not self.draft(edit):
            return False
        if select is not None:
            self._set_selection(select)
        self.commit(label)
        return True

    def edit_parts(self, label: str, parts: Selection, edit: PartsEdit) -> None:
        """Makes the edit that `draft_parts` shows, as one undo step."""
        self.interrupt()
        if self.draft_parts(parts, edit):
            self.commit(label)

    def edit_range(self, label: str, edit: FrameEdit) -> bool:
        """Change each frame that is selected in the timeline, as one undo step."""
        if len(self.frame_range) == 1:
            return self.edit(label, edit)
        return self.edit_document(
            label, lambda whole: each_frame(whole, self.frame_range, lambda f: edited(f, edit))
        )

    def edit_selection(self, label: str, edit: FrameEdit) -> bool:
        """Changes the selected frames or, if vertices or circles are selected, only the current one."""
        is_local = self.selection.vertices or self.selection.circles
        return self.edit(label, edit) if is_local else self.edit_range(label, edit)

    def amend(self, edit: FrameEdit) -> bool:
        """Changes the current frame as part of the last undo step. False if the edit was refused."""
        step = self.history.last
        assert step is not None
        done = self.edit(step.label, edit)
        self.history.merge_into(step)
        return done

    def edit_document(self, label: str, edit: Callable[[Document], Document]) -> bool:
        self.interrupt()
        try:
            after = edit(self.committed)
        except HitboxError as error:
            self.refused.emit(str(error))
            return False
        self._push(label, after)
        return True

    def reload_art(self) -> None:
        """Merges the art on disk into the document. Not an undo step, as Undo cannot bring old art back."""
        self.interrupt()
        count, had_edits = len(self._art.changes), self.has_edits
        recent = {id(state.document): state.document for state in self.history.states() if state.art == count}
        state = self._state(self.committed, self.selection)
        after, notes = self._art.record(self.committed, recent.values())
        self._restore(state.moved_to(after, count + 1))
        self._unedited = None if had_edits else self.committed
        self.set_notes(notes)

    def set_for_good(self, setting: Callable[[Document], Document]) -> None:
        """Applies a setting to the document and all its history, so that Undo does not revert it."""
        self.interrupt()
        self.history.rewrite(setting)
        self._restore(self._state(setting(self.committed), self.selection))
        self.settled.emit()

    def undo(self) -> None:
        self.interrupt()
        self.notes = ()
        if step := self.history.last:
            self.history.done -= 1
            step.before = self._restore(step.before)
        self.settled.emit()

    def redo(self) -> None:
        self.interrupt()
        if step := self.history.next:
            self.history.done += 1
            step.after = self._restore(step.after)
        self.settled.emit()

    def mark_saved(self, path: Path, digest: str | None) -> None:
        self.path, self.title, self.disk_digest = path, path.name, digest
        self.saved, self.conflict = self.committed, False
        self._unedited = self._lost = None
        self.settled.emit()

    def keep_over(self, digest: str | None) -> None:
        """Ends a conflict for this document, which Save will write over the file with that digest."""
        self.disk_digest, self.conflict = digest, False
        self.saved = self._unedited = self._lost = None
        self.settled.emit()

    def lose_file(self, note: Problem) -> None:
        """Notes that the file has gone or is unreadable, so that what is on screen is the only copy."""
        if not self.has_edits:
            self._unedited = self.committed
        self._lost = self._lost or (self.disk_digest, self.saved)
        self.saved, self.conflict = None, False
        self.set_notes([note])

    def regain_file(self, digest: str | None) -> bool:
        """Ends a conflict or a loss if `digest` is the file's as last read or written; False if not."""
        known, saved = self._lost or (self.disk_digest, self.saved)
        if digest != known:
            return False
        notes = () if self._lost else self.notes
        self.disk_digest, self.saved, self.conflict, self._lost = digest, saved, False, None
        self.set_notes(notes)
        return True

    def set_notes(self, notes: Sequence[Problem]) -> None:
        self.notes = tuple(notes)
        self.settled.emit()

    def _set_selection(self, selection: Selection) -> None:
        self.selection = selection.within(self.frame)
        if self.selection.zones:
            self._zone_name = self.selection.zones[0]
        if not self.has_draft:
            self.committed_selection = self.selection

    def _push(self, label: str, after: Document) -> None:
        if after == self.committed:
            self._restore(self._state(self.committed, self.selection))
        else:
            if len(after.frames) == len(self.committed.frames):
                after = with_holds_kept(self.committed, with_looks_shared(self.committed, after), self.index)
                pairs = zip(self.committed.frames, after.frames, strict=True)
                frames = (with_first_art_hash(old, with_own_vertices(old, new)) for old, new in pairs)
                after = replace(after, frames=tuple(frames))
                after = with_keys_shared(self.committed, after)
            before, kinds = (
                self._state(self.committed, self.committed_selection),
                _kinds(self.committed_frame),
            )
            step = Step(label, before, self._state(after, self.selection))
            self.history.record(step)
            self._restore(step.after)
            if self.selection.zones and self.zone and kinds.get(self.zone.name) != self.zone.kind:
                self.kind = self.zone.kind
        self.settled.emit()

    def _state(self, document: Document, selection: Selection) -> State:
        return State(document, self.index, selection, len(self._art.changes))

    def _restore(self, state: State) -> State:
        """Shows a state, after replaying the art changes that it has missed, and returns it as shown."""
        state = state.moved_to(self._art.replay(state.document, state.art), len(self._art.changes))
        document, index, selection, _ = state
        self.committed = self.document = document
        self.proposal = None
        count = len(document.frames)
        self.index = min(index, count - 1)
        if self.index not in self.sequence:
            self.animation = None
        if self.index not in self.frame_range or max(self.frame_range) >= count:
            self.frame_range = (self.index,)
        self.select(selection)
        return state


def _kinds(frame: Frame) -> dict[str, str]:
    return {zone.name: zone.kind for zone in frame.zones}


def edited(before: Frame, edit: FrameEdit) -> Frame:
    """Returns the edited frame, with the edit mirrored and its zones' colours kept."""
    return keep_colours(before, mirror.follow(before, edit(before)))
