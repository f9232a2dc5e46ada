"""Keeping the work in a document when its art changes."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from hitbox_editor.art.frames import NO_ART, ArtHash, frame_hash, parse_art_hash
from hitbox_editor.importers.naming import Names
from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.source import Source, animation_digest, mark_digests, source_of, with_source
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.model.names import unique_name
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.cells import cells_now, rearranged
from hitbox_editor.reimport.frame import carry_over
from hitbox_editor.reimport.match import Known, match_frames
from hitbox_editor.reimport.regrid import regridded
from hitbox_editor.reimport.scale import scaled_by
from hitbox_editor.runtime.errors import HitboxError, brief

NOT_RELOADED = "Not reloaded: "
"""Starts the note on a file that could not be read."""

_NAMES_IN_A_NOTE = 4
_NOTES = {
    "moved": "The art moved, and the hull with it",
    "rearranged": "The art is elsewhere on the sheet, and the hull with it",
    "scaled": "The art was scaled, and the hull with it",
    "repainted": "Repainted, so the hull may no longer fit",
    "added": "New in the source",
    "back": "Back in the source",
    "removed": "Removed, as the source no longer has it",
    "gone": "No longer in the source; the hull is kept until you drop it",
    "conflict": "Changed both here and in the source; yours is kept",
    "emptied": "Animation removed, as all its frames have gone",
}
_T = TypeVar("_T")
_Events = dict[str, list[str]]
_Placed = tuple[Frame, int | None, int | None]
"""A frame of the result, with its index in the document and in the source."""


def merge_import(
    existing: Document, fresh: Document, held: Collection[str] = ()
) -> tuple[Document, list[Problem]]:
    """The frames of `fresh` with the work of `existing` on them, and a line for each kind of change.

    A hull stays with its art: by content first, then by name, then by position. On repainted art it
    keeps its `art_hash`, and so reads as stale. One whose frame has gone is kept last, with no image
    and with `gone`. Shapes, origins and animations that came from the source follow it
    until the user changes them. The frames named in `held` stay as they are: their part of the source
    could not be read.
    """
    was, now = source_of(existing) or Source(()), source_of(fresh) or Source(())
    new = [Known(frame, parse_art_hash(now.art.get(frame.name)) or _art_now(frame)) for frame in fresh.frames]
    images = fresh.images()
    own = [
        index
        for index, frame in enumerate(existing.frames)
        if frame.name not in held and not _is_foreign(frame, was, images)
    ]
    old = [_known(existing.frames[index], was) for index in own]
    matches = {own[index]: target for index, target in match_frames(old, new).items()}
    sources = {target: index for index, target in matches.items()}
    names = {frame.name for frame in existing.frames}
    pairs = [(_known(existing.frames[index], was), new[target]) for index, target in matches.items()]
    factors = dict(zip(matches, scaled_by(pairs), strict=True))
    # A grid only numbers its cells, so names that a sheet had before it was cut by one are the user's.
    named_before = not was.art and now.grid is not None

    events: _Events = {key: [] for key in _NOTES}
    placed: list[_Placed] = []
    for target, known in enumerate(new):
        name = known.frame.name
        if (index := sources.get(target)) is not None:
            before = existing.frames[index]
            marks = was.marks.get(before.name, {})
            frame = _carried(_known(before, was), known, marks, factors[index], events)
            renamed_here = bool(was.art) and before.name not in was.art and not before.gone
            keep_name = renamed_here or not (was.art or now.art) or (named_before and bool(before.region))
            placed.append((frame if keep_name else replace(frame, name=name), index, target))
        elif name in names or was.art.get(name) != str(known.seen):  # Else the user has dropped it.
            events["added"].append(name)
            placed.append((known.frame, None, target))
    leading = []
    owned, touched = set(own), _touched(existing, was)
    for index, frame in enumerate(existing.frames):
        if index in matches or frame.name in held:
            continue
        if index not in owned and own and index < own[0]:
            leading.append((frame, index, None))
        elif index not in owned or frame.image is None:
            placed.append((frame, index, None))
        elif index in touched:
            events["gone"].append(frame.name)
            placed.append((_gone(_known(frame, was)), index, None))
        else:
            events["removed"].append(frame.name)
    placed = _with_held([*leading, *placed], existing, held) or [(fresh.frames[0], None, 0)]

    # Games look frames up by the source's names, so those are handed out first.
    taken = Names()
    ranks = [(f.name not in held or i is None, f.name not in now.art or t is None) for f, i, t in placed]
    final = {
        place: taken.take(placed[place][0].name)
        for place in sorted(range(len(placed)), key=ranks.__getitem__)
    }
    frames = tuple(replace(frame, name=final[place]) for place, (frame, _, _) in enumerate(placed))
    events["removed"] = [name for name in events["removed"] if name not in now.art]
    from_old = {index: place for place, (_, index, _) in enumerate(placed) if index is not None}
    from_new = {target: place for place, (_, _, target) in enumerate(placed) if target is not None}
    # An animation that shows a held frame is left alone, as one that the user has changed would be.
    waiting = {a.name for a in existing.animations if any(existing.frames[i].name in held for i in a.frames)}
    now = replace(
        now,
        art={**now.art, **_only(was.art, held)},
        marks={**now.marks, **_only(was.marks, held)},
        animations={**now.animations, **_only(was.animations, waiting)},
    )
    was = replace(was, animations={**was.animations, **dict.fromkeys(waiting, "")})
    merged = replace(
        existing,
        frames=frames,
        animations=_animations(existing, fresh, was, from_old, from_new, events),
        properties={**fresh.properties, **existing.properties},
        editor={key: value for key, value in existing.editor.items() if key != "source"},
    )
    return (with_source(merged, now) if now.paths else merged), _notes(events)


def refresh(document: Document) -> tuple[Document, list[Problem]]:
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
        return document, [not_reloaded(error)]
    now = source_of(imported.document)
    if now is None:
        return document, [not_reloaded(f"{was.paths[0]}: no longer a sheet or an animation")]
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


def _only(mapping: Mapping[str, _T], keys: Collection[str]) -> dict[str, _T]:
    return {key: value for key, value in mapping.items() if key in keys}


def _with_held(placed: list[_Placed], existing: Document, held: Collection[str]) -> list[_Placed]:
    """Each held frame goes back after the frame that it followed."""
    staying = {index for frame, index, _ in placed if frame.image is not None}
    after: dict[int | None, list[_Placed]] = {}
    last = -1
    for index, frame in enumerate(existing.frames):
        if frame.name in held:
            after.setdefault(last, []).append((frame, index, None))
        elif index in staying:
            last = index
    return [*after.get(-1, ()), *(each for entry in placed for each in (entry, *after.get(entry[1], ())))]


def _touched(document: Document, source: Source) -> set[int]:
    """The frames with marks, or whose origin, properties or place in an animation the user has set."""
    own = (a for a in document.animations if source.animations.get(a.name) != animation_digest(document, a))
    touched = {index for animation in own for index in animation.frames}
    for index, frame in enumerate(document.frames):
        if frame.is_annotated() or mark_digests(frame).items() - source.marks.get(frame.name, {}).items():
            touched.add(index)
    return touched


def _art_now(frame: Frame) -> ArtHash | None:
    try:
        return parse_art_hash(frame_hash(frame))
    except HitboxError:
        return None


def _known(frame: Frame, source: Source) -> Known:
    fitted = parse_art_hash(frame.art_hash)
    seen = None if frame.gone else parse_art_hash(source.art.get(frame.name))
    return Known(frame, seen or fitted, fitted)


def _is_foreign(frame: Frame, source: Source, images: set[Path]) -> bool:
    """Whether a frame came from somewhere other than the source, which then has no say over it."""
    unknown = bool(source.art) and frame.name not in source.art
    return unknown and frame.image is not None and frame.image not in images


def _carried(
    old: Known, new: Known, imported: Mapping[str, str], factor: Fraction | None, events: _Events
) -> Frame:
    frame, shift, conflicts = carry_over(old, new, imported, factor)
    name = new.frame.name
    events["conflict"] += [f"{key} of {name}" for key in conflicts]
    if old.frame.gone:
        events["back"].append(name)
    if factor and old.frame.is_annotated():
        events["scaled"].append(name)
    elif old.frame.is_annotated() and old.seen and new.seen and not old.frame.gone:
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
        gone=True,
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


def not_reloaded(cause: object) -> Problem:
    return Problem("error", "not-reloaded", f"{NOT_RELOADED}{cause}")


def _notes(events: _Events) -> list[Problem]:
    return [
        Problem("note", key, f"{_NOTES[key]}: {_listed(names)}") for key, names in events.items() if names
    ]


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_IN_A_NOTE
    return ", ".join(map(brief, names[:_NAMES_IN_A_NOTE])) + (f" and {more:,} more" if more > 0 else "")


def _placement(frame: Frame) -> object:
    place = (frame.image, frame.region, frame.rotated, frame.trim_offset, frame.image_frame)
    return (frame.size, *place, frame.transparent)


def _is_unchanged(document: Document, was: Source, fresh: Document, now: Source) -> bool:
    if (was.art, was.marks, was.animations, was.grid) != (now.art, now.marks, now.animations, now.grid):
        return False
    places = {frame.name: _placement(frame) for frame in fresh.frames}
    known = set(places.values())
    images = fresh.images()
    own = [frame for frame in document.frames if frame.image and not _is_foreign(frame, was, images)]
    return all(places[f.name] == _placement(f) if f.name in places else _placement(f) in known for f in own)


def _refresh_images(document: Document) -> tuple[Document, list[Problem]]:
    """With no source to say where frames have gone, they are looked for among each other's cells."""
    known = [_known(frame, Source(())) for frame in document.frames]
    sheets: dict[Path, list[int]] = {}
    for index, frame in enumerate(document.frames):
        if frame.image is not None:
            sheets.setdefault(frame.image, []).append(index)
    cells: dict[int, Known] = {}
    failures = []
    for indices in sheets.values():
        try:
            cells.update(zip(indices, cells_now([known[index] for index in indices]), strict=True))
        except HitboxError as error:
            failures.append(not_reloaded(error))
    slots = sorted(cells)
    own = [
        *slots,
        *(i for i, frame in enumerate(document.frames) if frame.gone and not frame.image),
    ]
    new, matches = rearranged([known[index] for index in own], [cells[index] for index in slots])
    sources = {target: own[place] for place, target in matches.items()}
    pairs = [(known[index], new[target]) for target, index in sources.items()]
    factors = dict(zip(sources, scaled_by(pairs), strict=True))

    # Frames stay in the order of their cells, so that a frame's number still tells a game which to draw.
    events: _Events = {key: [] for key in _NOTES}
    names = {frame.name for frame in document.frames}
    placed: dict[int, tuple[Frame, int | None]] = {}
    for target, cell in enumerate(new):
        place = slots[target] if target < len(slots) else len(known) + target
        if (source := sources.get(target)) is not None:
            old = known[source]
            named = Known(replace(cell.frame, name=old.frame.name), cell.seen)
            placed[place] = (_carried(old, named, {}, factors[target], events), source)
            if place != source and old.frame.image and old.frame.is_annotated():
                events["rearranged"].append(old.frame.name)
        elif target < len(slots) and cell.seen != NO_ART:
            name = unique_name(cell.frame.name, names)
            names.add(name)
            events["added"].append(name)
            placed[place] = (replace(cell.frame, name=name, origin=known[place].frame.origin), None)
    matched, last = set(sources.values()), len(known) + len(new)
    touched = _touched(document, Source(()))
    for index, frame in enumerate(document.frames):
        if index in matched:
            continue
        if index not in cells:
            placed[last + index if frame.gone and len(new) > len(slots) else index] = (
                frame,
                index,
            )
        elif index in touched:
            events["gone"].append(frame.name)
            placed[last + index] = (_gone(known[index]), index)
        else:
            events["removed"].append(frame.name)

    ordered = [placed[place] for place in sorted(placed)]
    from_old = {index: place for place, (_, index) in enumerate(ordered) if index is not None}
    animations = [_remapped(animation, from_old) for animation in document.animations]
    events["emptied"] += [animation.name for animation in animations if not animation.frames]
    refreshed = replace(
        document,
        frames=tuple(frame for frame, _ in ordered),
        animations=tuple(animation for animation in animations if animation.frames),
    )
    notes = _notes(events) if refreshed != document else []
    return refreshed, [*notes, *failures[:_NAMES_IN_A_NOTE]]
