"""Edits across frames, and to animations: document in, document out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from hitbox_editor.edits.animations import renumbered
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.model.progress import Progress, reporting
from hitbox_editor.runtime.errors import HitboxError


def each_frame(
    document: Document,
    indices: Sequence[int],
    edit: Callable[[Frame], Frame],
    progress: Progress | None = None,
) -> Document:
    """Returns the document with `edit` applied to the frames at these indices."""
    frames = list(document.frames)
    for index in reporting(indices, progress):
        frames[index] = edit(frames[index])
    return replace(document, frames=tuple(frames))


def cleared(frame: Frame) -> Frame:
    """Returns the frame without zones, points or landmarks."""
    return replace(frame, vertices={}, zones=(), points=(), art_hash=None, shape_hash=None)


def rename_frame(document: Document, index: int, name: str) -> Document:
    _check_name(name, [frame.name for i, frame in enumerate(document.frames) if i != index], "a frame")
    return document.with_frame(index, replace(document.frames[index], name=name))


def drop_frames(document: Document, indices: Collection[int]) -> Document:
    """Removes frames, from the animations too. An animation with no frame left is removed."""
    kept = [index for index in range(len(document.frames)) if index not in indices]
    if not kept:
        raise HitboxError("A file needs at least one frame.")
    new_indices = {old: new for new, old in enumerate(kept)}
    animations = [each for old in document.animations if (each := renumbered(old, new_indices)).frames]
    return replace(document, frames=tuple(document.frames[i] for i in kept), animations=tuple(animations))


def set_animation(document: Document, index: int, animation: Animation) -> Document:
    """Replaces the animation at `index`, or appends one if `index` is just past the end."""
    before, after = document.animations[:index], document.animations[index + 1 :]
    _check_name(animation.name, [other.name for other in (*before, *after)], "an animation")
    if not animation.frames:
        raise HitboxError("An animation needs at least one frame.")
    return replace(document, animations=(*before, animation, *after))


def _check_name(name: str, taken: Collection[str], what: str) -> None:
    if not name.strip():
        raise HitboxError(f"{what.capitalize()} needs a name.")
    if name in taken:
        raise HitboxError(f"There is {what} called “{name}” already.")
