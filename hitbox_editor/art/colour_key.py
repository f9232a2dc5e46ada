"""Giving frames the colour key that was detected in their image, or picked for it."""

import contextlib
from dataclasses import replace

from hitbox_editor.art.frames import is_stale, with_art_hash
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import HitboxError


def with_colour_key(frame: Frame, colour: str | None) -> Frame:
    """Return the frame with `colour` as its background and its key. A hull that was not stale stays so."""
    keyed = replace(frame, background=colour, transparent=colour)
    if frame.art_hash is not None and not is_stale(frame):
        with contextlib.suppress(HitboxError):
            return with_art_hash(keyed)
    return keyed


def with_background(document: Document, colour: str | None) -> Document:
    """Return the document with this background on every frame, or none, and without the keys of the last."""
    frames = (with_colour_key(frame, None) if frame.has_own_key() else frame for frame in document.frames)
    return replace(document, frames=tuple(replace(frame, background=colour) for frame in frames))


def with_keys_shared(before: Document, after: Document) -> Document:
    """Return `after`, where all frames of an image gain or lose a key that one has since `before`."""
    keys = {
        new.image: new.transparent
        for old, new in zip(before.frames, after.frames, strict=False)
        if old.transparent != new.transparent and old.image == new.image
        if new.has_own_key() or (old.has_own_key() and new.transparent is None)
    }

    def shared(frame: Frame) -> Frame:
        key = keys.get(frame.image, frame.transparent)
        is_free = frame.transparent is None or frame.has_own_key()
        return with_colour_key(frame, key) if is_free and key != frame.transparent else frame

    return replace(after, frames=tuple(map(shared, after.frames))) if keys else after
