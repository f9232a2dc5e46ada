"""Commands on several frames, each one undo step, and on animations."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.images import DEFAULT_DURATION_MS
from hitbox_editor.edits import frames, items, transform
from hitbox_editor.edits.frames import Progress, each_frame
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.dialogs.animation import AnimationDialog
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.dialogs.messages import ask
from hitbox_editor.gui.tasks import Cancelled, with_progress
from hitbox_editor.gui.widgets.controls import text_field
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.model.names import counted, unique_name
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from hitbox_editor.gui.shell.window import MainWindow


def targets(window: MainWindow) -> list[int]:
    """The selected frames or, if only the current one is, those of its animation, or else all."""
    session = window.session
    session.interrupt()
    if len(session.frame_range) > 1:
        return list(session.frame_range)
    around = (each.frames for each in session.document.animations if session.index in each.frames)
    return list(
        dict.fromkeys(session.sequence if session.chosen_animation else next(around, session.sequence))
    )


def _may_replace(window: MainWindow, label: str, indices: Sequence[int], names: Collection[str]) -> bool:
    """Ask before replacing zones or points on frames that the user has not picked."""
    every = window.session.committed.frames
    marked = sum(any(every[i].zone(name) or every[i].point(name) for name in names) for i in indices)
    if not marked or len(window.session.frame_range) > 1:
        return True
    text = f"This replaces marks on {counted(marked, 'frame')}. To change fewer, select them in the timeline."
    return ask(window, label, text, "Replace") == "Replace"


def _run(window: MainWindow, label: str, job: Callable[[Document, Progress], Document]) -> None:
    session = window.session
    session.interrupt()
    before = session.committed
    try:
        after = with_progress(window, label, lambda progress: job(before, progress))
    except Cancelled:
        window.workspace.tell(f"{label}: cancelled, and nothing changed.")
        return
    session.edit_document(label, lambda _: after)
    changed = [new for old, new in zip(before.frames, after.frames, strict=True) if old != new]
    unsure = sum(bool(frame.review) for frame in changed)
    review = f" {counted(unsure, 'frame is', 'frames are')} marked to check." if unsure else ""
    window.workspace.tell(f"{label}: changed {counted(len(changed), 'frame')}.{review}")


def _on_each(window: MainWindow, label: str, indices: Sequence[int], edit: Callable[[Frame], Frame]) -> None:
    _run(window, label, lambda document, progress: each_frame(document, indices, edit, progress))


def _others(window: MainWindow) -> list[int]:
    others = [index for index in targets(window) if index != window.session.index]
    if not others:
        raise HitboxError("This frame is alone in its animation. Select other frames in the timeline.")
    return others


def copy_to_frames(window: MainWindow) -> None:
    """All that is marked on the current frame. Copy and Paste carry a part of it."""
    indices, source = _others(window), window.session.frame
    if _may_replace(window, "Copy all to frames", indices, source.item_names()):
        _on_each(window, "Copy all to frames", indices, lambda frame: items.paste(frame, source)[0])


def follow(window: MainWindow) -> None:
    from hitbox_editor.tracking.follow import follow_art

    indices, source = _others(window), window.session.index
    if _may_replace(window, "Follow the art", indices, window.session.frame.item_names()):
        _run(
            window,
            "Follow the art",
            lambda document, progress: follow_art(document, source, indices, progress),
        )


def interpolate(window: MainWindow) -> None:
    from hitbox_editor.edits.interpolate import interpolate

    indices = targets(window)

    def job(document: Document, progress: Progress) -> Document:
        # In playing order, which need not be the file's.
        run = interpolate(Document(tuple(document.frames[index] for index in indices)), 0, len(indices) - 1)
        between = iter(run.frames)
        return each_frame(document, indices, lambda _: next(between), progress)

    if _may_replace(
        window, "Interpolate", indices[1:-1], window.session.document.frames[indices[0]].item_names()
    ):
        _run(window, "Interpolate", job)


def trace_frames(window: MainWindow, indices: Sequence[int] = ()) -> None:
    """Fit with the Auto-fit panel's settings."""
    from hitbox_editor.edits.fit import fit_frame

    options, name = window.autofit.fit_options(), window.autofit.zone_name

    def fitted(frame: Frame) -> Frame:
        zone = frame.zone(name)
        skipped = frame.image is None or (zone is not None and zone.locked)
        return frame if skipped else fit_frame(frame, frame_image(frame), options, name)

    if indices or _may_replace(window, "Trace frames", targets(window), [name]):
        _on_each(window, "Trace frames", indices or targets(window), fitted)


def origin_to_frames(window: MainWindow) -> None:
    indices, origin = _others(window), window.session.frame.origin
    _on_each(window, "Set origin on frames", indices, lambda frame: transform.set_origin(frame, origin))


def delete_from_frames(window: MainWindow) -> None:
    """Delete the selected zones and points by name, or with none selected all that is marked."""
    session = window.session
    named = Selection(points=session.selection.points, zones=session.selection.zones)
    if named:
        _on_each(window, "Delete from frames", targets(window), lambda frame: transform.delete(frame, named))
    else:
        _on_each(window, "Clear frames", session.frame_range, frames.cleared)


def rename_on_frames(window: MainWindow) -> None:
    item, indices = window.session.selection, targets(window)
    dialog = FormDialog(window, f"Rename on {counted(len(indices), 'frame')}", "Rename")
    field = text_field("Name", items.name_of(item))
    field.selectAll()
    dialog.form.addRow("Name", field)
    field.setFocus()
    if dialog.run():
        name, before = field.text().strip(), window.session.frame
        _on_each(window, "Rename on frames", indices, lambda frame: items.rename(frame, item, name))
        window.session.select(items.renamed(before, window.session.frame, item))


def accept_art(window: MainWindow) -> None:
    def accepted(frame: Frame) -> Frame:
        with contextlib.suppress(HitboxError):
            return frames.accept_art(frame) if frame.is_annotated() else frame
        return frame

    _on_each(window, "Accept the art", window.session.frame_range, accepted)


def drop_frames(window: MainWindow) -> None:
    indices = set(window.session.frame_range)
    window.session.edit_document("Drop frames", lambda document: frames.drop_frames(document, indices))


def next_flagged(window: MainWindow) -> None:
    flagged = sorted(window.checker.art_problems)
    if flagged:
        window.session.go_to(next((index for index in flagged if index > window.session.index), flagged[0]))


def new_animation(window: MainWindow) -> None:
    session, document = window.session, window.session.committed
    indices = tuple(session.frame_range if len(session.frame_range) > 1 else session.sequence)
    name = unique_name("animation", {each.name for each in document.animations})
    _edit_animation(
        window,
        len(document.animations),
        Animation(name, indices, (DEFAULT_DURATION_MS,) * len(indices)),
    )


def edit_animation(window: MainWindow) -> None:
    if (animation := window.session.chosen_animation) is not None:
        _edit_animation(window, window.session.document.animations.index(animation), animation)


def _edit_animation(window: MainWindow, place: int, animation: Animation) -> None:
    session = window.session
    session.interrupt()
    dialog = AnimationDialog(window, session.committed, place, animation)
    if dialog.run():
        session.edit_document(
            "Edit animation", lambda document: frames.set_animation(document, place, dialog.animation)
        )
        window.timeline.choose(dialog.animation.name)


def delete_animation(window: MainWindow) -> None:
    name = window.session.animation
    window.session.edit_document(
        "Delete animation",
        lambda document: replace(
            document, animations=tuple(each for each in document.animations if each.name != name)
        ),
    )
