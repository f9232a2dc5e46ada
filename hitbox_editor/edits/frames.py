"""Edits across frames, and to animations: document in, document out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.frames import frame_hash, frame_image
from hitbox_editor.art.images import read_image
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import find_file

Progress = Callable[[int, int], None]
"""Told how many of how many steps are done. It may raise to cancel."""


def each_frame(
    document: Document,
    indices: Sequence[int],
    edit: Callable[[Frame], Frame],
    progress: Progress | None = None,
) -> Document:
    frames = list(document.frames)
    for done, index in enumerate(indices):
        if progress is not None:
            progress(done, len(indices))
        frames[index] = edit(frames[index])
    return replace(document, frames=tuple(frames))


def cleared(frame: Frame) -> Frame:
    """The frame with nothing marked on it."""
    return replace(frame, vertices={}, zones=(), points=(), art_hash=None)


def rename_frame(document: Document, index: int, name: str) -> Document:
    _check_name(name, [frame.name for i, frame in enumerate(document.frames) if i != index], "a frame")
    return document.with_frame(index, replace(document.frames[index], name=name))


def drop_frames(document: Document, indices: Collection[int]) -> Document:
    """Remove frames, from the animations too. An animation with no frame left goes."""
    kept = [index for index in range(len(document.frames)) if index not in indices]
    if not kept:
        raise HitboxError("A file needs at least one frame.")
    places = {old: new for new, old in enumerate(kept)}
    animations = []
    for animation in document.animations:
        steps = zip(animation.frames, animation.durations_ms, strict=True)
        left = [(places[index], duration) for index, duration in steps if index in places]
        if left:
            frames, durations = zip(*left, strict=True)
            animations.append(replace(animation, frames=frames, durations_ms=durations))
    return replace(document, frames=tuple(document.frames[i] for i in kept), animations=tuple(animations))


def without_blank_frames(document: Document) -> Document:
    """Without the frames that show nothing, unless all are so."""
    blank = {
        i for i, frame in enumerate(document.frames) if frame_image(frame).getbbox(alpha_only=True) is None
    }
    return drop_frames(document, blank) if len(blank) < len(document.frames) else document


def set_animation(document: Document, place: int, animation: Animation) -> Document:
    """Replace the animation at `place`, or add one just past the end."""
    before, after = document.animations[:place], document.animations[place + 1 :]
    _check_name(animation.name, [other.name for other in (*before, *after)], "an animation")
    if not animation.frames:
        raise HitboxError("An animation needs at least one frame.")
    return replace(document, animations=(*before, animation, *after))


def _check_name(name: str, taken: Collection[str], what: str) -> None:
    if not name.strip():
        raise HitboxError(f"{what.capitalize()} needs a name.")
    if name in taken:
        raise HitboxError(f"There is {what} called “{name}” already.")


def with_art_hash(frame: Frame) -> Frame:
    """The frame with its present art recorded as the art that its hull was made for."""
    return replace(frame, art_hash=frame_hash(frame))


def accept_art(frame: Frame) -> Frame:
    """The frame as no longer stale nor in need of review. Raises `HitboxError` if its art cannot be read."""
    if frame.image and frame.region is None and frame.trim_offset is None and not frame.rotated:
        # The frame is the whole image, whose canvas may have grown.
        frame = replace(frame, size=read_image(frame.image, frame.image_frame or 0).size)
    return with_art_hash(replace(frame, review=False))


def relink_image(document: Document, old: Path | None, new: Path) -> Document:
    """Use another file for an image, and look beside it for any others that are missing."""
    moved = {old: new}
    for image in document.images() - {old}:
        if not image.is_file() and (beside := find_file(image.name, new.parent)).is_file():
            moved[image] = beside
    frames = (
        replace(f, image=moved[f.image]) if f.image in moved and not f.gone else f for f in document.frames
    )
    return replace(document, frames=tuple(frames))


def picked_background(frame: Frame) -> tuple[int, int, int] | None:
    """The colour that the user said is empty."""
    if frame.background is None:
        return None
    red, green, blue = bytes.fromhex(frame.background[1:])
    return (red, green, blue)


def with_background(document: Document, colour: Sequence[int] | None) -> Document:
    """Say for every frame which colour is empty, or with None leave that to be detected."""
    text = None if colour is None else f"#{bytes(colour[:3]).hex()}"
    return replace(document, frames=tuple(replace(frame, background=text) for frame in document.frames))
