"""Keeping the work in a document when its art changes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hitbox_editor.edits.reimport_frame import carry_over
from hitbox_editor.edits.reimport_match import Known, match_frames
from hitbox_editor.importers.naming import Names
from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.regrid import regridded
from hitbox_editor.importers.source import Source, animation_digest, source_of, with_source
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.art import ArtHash, frame_hash, parse_art_hash
from hitbox_editor.storage.images import read_picture

_NAMES_IN_A_NOTE = 4
_NOTES = {
    "moved": "The art moved, and the hull with it",
    "repainted": "Repainted, so the hull may no longer fit",
    "added": "New in the source",
    "back": "Back in the source",
    "removed": "Removed, as the source no longer has it",
    "gone": "No longer in the source; the hull is kept until you drop it",
    "conflict": "Changed both here and in the source; yours is kept",
    "emptied": "Animation removed, as all its frames have gone",
}
_Events = dict[str, list[str]]


def merge_import(existing: Document, fresh: Document) -> tuple[Document, list[str]]:
    """The frames of `fresh` with the work of `existing` on them, and a line for each kind of change.

    A hull stays with its art: by content first, then by name, then by position. On repainted art it
    keeps its `art_hash`, and so reads as stale. One whose frame has gone is kept last, with no image
    and with `editor["gone"]`. Shapes, origins and animations that came from the source follow it
    until the user changes them.
    """
    was, now = source_of(existing) or Source(()), source_of(fresh) or Source(())
    new = [Known(frame, parse_art_hash(now.art.get(frame.name)) or _art_now(frame)) for frame in fresh.frames]
    images = fresh.images()
    own = [index for index, frame in enumerate(existing.frames) if not _is_foreign(frame, was, images)]
    old = [_known(existing.frames[index], was) for index in own]
    matches = {own[index]: target for index, target in match_frames(old, new).items()}
    sources = {target: index for index, target in matches.items()}
    names = {frame.name for frame in existing.frames}

    events: _Events = {key: [] for key in _NOTES}
    placed: list[tuple[Frame, int | None, int | None]] = []
    for target, known in enumerate(new):
        name = known.frame.name
        if (index := sources.get(target)) is not None:
            before = existing.frames[index]
            frame = _carried(_known(before, was), known, was.marks.get(before.name, {}), events)
            renamed_here = bool(was.art) and before.name not in was.art and not before.editor.get("gone")
            keep_name = renamed_here or not (was.art or now.art)
            placed.append((frame if keep_name else replace(frame, name=name), index, target))
        elif name in names or was.art.get(name) != str(known.seen):  # Else the user has dropped it.
            events["added"].append(name)
            placed.append((known.frame, None, target))
    leading = []
    owned = set(own)
    for index, frame in enumerate(existing.frames):
        if index in matches:
            continue
        if index not in owned and own and index < own[0]:
            leading.append((frame, index, None))
        elif index not in owned or frame.image is None:
            placed.append((frame, index, None))
        elif frame.has_work():
            events["gone"].append(frame.name)
            placed.append((_gone(_known(frame, was)), index, None))
        else:
            events["removed"].append(frame.name)
    placed = [*leading, *placed] or [(fresh.frames[0], None, 0)]

    # Games look frames up by the source's names, so those are handed out first.
    taken = Names()
    order = sorted(
        range(len(placed)), key=lambda place: placed[place][0].name not in now.art or placed[place][2] is None
    )
    final = {place: taken.take(placed[place][0].name) for place in order}
    frames = tuple(replace(frame, name=final[place]) for place, (frame, _, _) in enumerate(placed))
    from_old = {index: place for place, (_, index, _) in enumerate(placed) if index is not None}
    from_new = {target: place for place, (_, _, target) in enumerate(placed) if target is not None}
    merged = replace(
        existing,
        frames=frames,
        animations=_animations(existing, fresh, was, from_old, from_new, events),
        properties={**fresh.properties, **existing.properties},
        editor={key: value for key, value in existing.editor.items() if key != "source"},
    )
    return (with_source(merged, now) if now.paths else merged), _notes(events)


def refresh(document: Document) -> tuple[Document, list[str]]:
    """Read the document's source again, or else its images, and merge; equal if nothing has changed.

    Never raises: a source that cannot be read, as while it is being written, leaves the document as it
    is, with a note that says why.
    """
    was = source_of(document)
    if was is None:
        return _refresh_images(document)
    try:
        imported = import_source(regridded(was))
    except HitboxError as error:
        return document, [f"Not reloaded: {error}"]
    now = source_of(imported.document)
    if now is None:
        return document, [f"Not reloaded: {was.paths[0]}: no longer a sheet or an animation"]
    if _is_unchanged(document, was, imported.document, now):
        return document, []
    merged, notes = merge_import(document, imported.document)
    return merged, [*notes, *imported.warnings] if merged != document else []


def watched_files(document: Document) -> list[Path]:
    """The files whose change calls for `refresh`, and the folders in which a new file does."""
    paths = document.images()
    if (source := source_of(document)) is not None:
        if source.numbered:
            paths.add(source.paths[0].parent)
        else:
            paths.update(source.paths)
            if any(os.path.isdir(path) for path in source.paths):
                paths.update(image.parent for image in document.images())
        paths.update(source.also_read)
    return sorted(paths)


def _art_now(frame: Frame) -> ArtHash | None:
    try:
        return parse_art_hash(frame_hash(frame))
    except HitboxError:
        return None


def _known(frame: Frame, source: Source) -> Known:
    fitted = parse_art_hash(frame.art_hash)
    seen = None if frame.editor.get("gone") else parse_art_hash(source.art.get(frame.name))
    return Known(frame, seen or fitted, fitted)


def _is_foreign(frame: Frame, source: Source, images: set[Path]) -> bool:
    """Whether a frame came from somewhere other than the source, which then has no say over it."""
    unknown = bool(source.art) and frame.name not in source.art
    return unknown and frame.image is not None and frame.image not in images


def _carried(old: Known, new: Known, imported: Mapping[str, str], events: _Events) -> Frame:
    frame, shift, conflicts = carry_over(old, new, imported)
    name = new.frame.name
    events["conflict"] += [f"{key} of {name}" for key in conflicts]
    if old.frame.editor.get("gone"):
        events["back"].append(name)
    elif old.frame.has_work() and old.seen and new.seen:
        if old.seen.digest != new.seen.digest and frame.art_hash != str(new.seen):
            events["repainted"].append(name)
        elif shift != (0, 0):
            events["moved"].append(name)
    return frame


def _gone(known: Known) -> Frame:
    """Without its place on the sheet, which other art may have taken."""
    frame = known.frame
    return replace(
        frame,
        image=None,
        region=None,
        rotated=False,
        trim_offset=None,
        image_frame=None,
        art_hash=frame.art_hash or (known.seen and str(known.seen)),
        editor={**frame.editor, "gone": True},
    )


def _animations(
    existing: Document,
    fresh: Document,
    was: Source,
    from_old: Mapping[int, int],
    from_new: Mapping[int, int],
    events: _Events,
) -> tuple[Animation, ...]:
    offered = {animation.name: animation for animation in fresh.animations}
    result = []
    for animation in existing.animations:
        theirs = offered.pop(animation.name, None)
        if was.animations.get(animation.name) != animation_digest(existing, animation):
            result.append(_remapped(animation, from_old))
            if not result[-1].frames:
                events["emptied"].append(animation.name)
        elif theirs is not None:
            result.append(
                _remapped(replace(theirs, editor=animation.editor, extra=animation.extra), from_new)
            )
    # One that the source had before and the document lacks was deleted or renamed by the user.
    result += [_remapped(theirs, from_new) for name, theirs in offered.items() if name not in was.animations]
    return tuple(animation for animation in result if animation.frames)


def _remapped(animation: Animation, places: Mapping[int, int]) -> Animation:
    steps = [
        (places[i], ms) for i, ms in zip(animation.frames, animation.durations_ms, strict=True) if i in places
    ]
    return replace(animation, frames=tuple(i for i, _ in steps), durations_ms=tuple(ms for _, ms in steps))


def _notes(events: _Events) -> list[str]:
    return [f"{_NOTES[key]}: {_listed(names)}" for key, names in events.items() if names]


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_IN_A_NOTE
    return ", ".join(map(brief, names[:_NAMES_IN_A_NOTE])) + (f" and {more:,} more" if more > 0 else "")


def _placement(frame: Frame) -> object:
    return (frame.size, frame.image, frame.region, frame.rotated, frame.trim_offset, frame.image_frame)


def _is_unchanged(document: Document, was: Source, fresh: Document, now: Source) -> bool:
    if (was.art, was.marks, was.animations, was.grid) != (now.art, now.marks, now.animations, now.grid):
        return False
    places = {frame.name: _placement(frame) for frame in fresh.frames}
    known = set(places.values())
    images = fresh.images()
    own = [frame for frame in document.frames if frame.image and not _is_foreign(frame, was, images)]
    return all(places[f.name] == _placement(f) if f.name in places else _placement(f) in known for f in own)


def _refresh_images(document: Document) -> tuple[Document, list[str]]:
    """With no source to say where frames have gone, each can only follow its own image."""
    events: _Events = {key: [] for key in _NOTES}
    frames, failures = list(document.frames), []
    for index, frame in enumerate(document.frames):
        if frame.image is None:
            continue
        try:
            whole = frame.region is None and frame.trim_offset is None and not frame.rotated
            size = read_picture(frame.image).size if whole else frame.size
            if size == frame.size and frame.art_hash is None:
                continue
            fresh = Frame(
                frame.name,
                size,
                (size[0] / 2, size[1] / 2),
                frame.image,
                frame.region,
                frame.rotated,
                frame.trim_offset,
                frame.image_frame,
            )
            new = Known(fresh, parse_art_hash(frame_hash(fresh)))
        except HitboxError as error:
            failures.append(f"Not reloaded: {error}")
            continue
        frames[index] = _carried(_known(frame, Source(())), new, {}, events)
    refreshed = replace(document, frames=tuple(frames))
    notes = _notes(events) if refreshed != document else []
    return refreshed, [*notes, *list(dict.fromkeys(failures))[:_NAMES_IN_A_NOTE]]
