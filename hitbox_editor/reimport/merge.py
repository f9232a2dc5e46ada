"""The merge: builds the new document once its frames have been paired with the new art's."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from hitbox_editor.art.frames import with_art_hash
from hitbox_editor.edits.animations import carried_events, renumbered
from hitbox_editor.importers.source import Source, animation_digest, item_digests
from hitbox_editor.model import Animation, Document, Frame, blank_frame
from hitbox_editor.model.names import Names
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.added import like_neighbours
from hitbox_editor.reimport.carry import carry_over
from hitbox_editor.reimport.frame_art import NO_SOURCE, FrameArt, comparable, recorded_art
from hitbox_editor.reimport.scale import scale_factors
from hitbox_editor.runtime.errors import brief

Merged = tuple[Document, list[Problem]]
"""A document, and a note for each kind of change that it has been through."""
Row = tuple[int | None, int | None]
"""A frame's index in the document and in the new art. None on the side that lacks it."""

NAMES_IN_A_NOTE = 4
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
_Changes = dict[str, list[str]]
"""The names that each note lists, by its code."""


@dataclass(frozen=True, slots=True)
class Pairing:
    """Which frame of the new art each frame of a document has become."""

    new: Sequence[FrameArt]
    rows: Sequence[Row]
    """In the order of the result."""
    untouched: Collection[int]
    """The document's frames that stay as they are. Any other that is unpaired has lost its art."""
    held: Collection[str] = ()
    """The names of those among them whose input could not be read."""
    relocated: Collection[int] = ()
    """The document's frames to report as found in another cell."""
    was: Source = NO_SOURCE
    """What the source held when the document last read it."""
    now: Source = NO_SOURCE
    animations: Sequence[Animation] = ()
    """The source's animations, which index `new`."""


def merge(document: Document, pairing: Pairing) -> Merged:
    """Returns the document with its frames and animations on the new art.

    A repainted frame keeps its `art_hash`, and so is stale. A frame that has lost its art is kept as
    `gone` if it holds any of the user's work, and is removed otherwise.
    """
    changes: _Changes = {code: [] for code in _NOTES}
    rows = _frames(document, pairing, changes) or {(None, 0): pairing.new[0].frame}

    def naming_order(row: Row) -> tuple[bool, bool]:
        """Games look frames up by the source's names, so those win a clash, after the held frames'."""
        name = rows[row].name
        return (name not in pairing.held or row[0] is None, name not in pairing.now.art or row[1] is None)

    taken = Names()
    names = {row: taken.take(rows[row].name) for row in sorted(rows, key=naming_order)}
    frames = tuple(f if f.name == names[row] else replace(f, name=names[row]) for row, f in rows.items())
    animations = _animations(document, pairing, list(rows), changes)
    notes = [Problem("note", code, f"{_NOTES[code]}: {_listed(of)}") for code, of in changes.items() if of]
    merged = replace(document, frames=frames, animations=animations)
    if added := {at for at, (index, _) in enumerate(rows) if index is None}:
        kept = ((at, document.frames[index]) for at, (index, _) in enumerate(rows) if index is not None)
        merged = like_neighbours(
            merged, added, {at for at, frame in kept if _has_own_origin(frame, pairing.was)}
        )
    return merged, notes


def _has_own_origin(frame: Frame, source: Source) -> bool:
    origin = item_digests(replace(frame, zones=(), points=())).get("origin")
    return origin not in (None, source.digests.get(frame.name, {}).get("origin"))


def _frames(document: Document, pairing: Pairing, changes: _Changes) -> dict[Row, Frame]:
    was, now, new = pairing.was, pairing.now, pairing.new
    old = [recorded_art(frame, was) for frame in document.frames]
    pairs = {i: comparable(old[i], new[j]) for i, j in pairing.rows if i is not None and j is not None}
    factors = dict(zip(pairs, scale_factors(list(pairs.values())), strict=True))
    edited = _edited_frames(document, was)
    keys = {frame.image: frame.transparent for frame in document.frames if frame.has_own_key()}
    frames: dict[Row, Frame] = {}
    for row in pairing.rows:
        index, target = row
        if index is None:
            assert target is not None
            art = new[target]
            if (key := keys.get(art.frame.image)) and art.takes_a_key():
                art = art.keyed(key)
                art = replace(art, frame=with_art_hash(art.frame, art.pixels)) if art.frame.art_hash else art
            frames[row] = art.frame
            changes["added"].append(frames[row].name)
            continue
        frame = document.frames[index]
        if target is not None:
            name = frame.name if _keeps_name(frame, was, now) else new[target].frame.name
            frames[row] = replace(_carried(*pairs[index], was, factors[index], changes), name=name)
            if index in pairing.relocated:
                changes["rearranged"].append(name)
        elif index in pairing.untouched:
            frames[row] = frame
        elif index in edited:
            frames[row] = _without_art(old[index])
            changes["gone"].append(frame.name)
        elif frame.name not in now.art:
            changes["removed"].append(frame.name)
    return frames


def _keeps_name(frame: Frame, was: Source, now: Source) -> bool:
    """Returns whether the frame's name is the user's choice rather than the source's."""
    if was.art:
        return frame.name not in was.art and not frame.gone
    # A grid only numbers its cells, so names that a sheet had before it was cut by one are the user's.
    return not now.art or (now.grid is not None and frame.region is not None)


def _edited_frames(document: Document, source: Source) -> set[int]:
    """Returns the frames that are annotated, or have an origin, properties or animation of the user's."""
    own = (a for a in document.animations if source.animations.get(a.name) != animation_digest(document, a))
    edited = {index for animation in own for index in animation.frames}
    for index, frame in enumerate(document.frames):
        if frame.is_annotated() or item_digests(frame).items() - source.digests.get(frame.name, {}).items():
            edited.add(index)
    return edited


def _carried(old: FrameArt, new: FrameArt, was: Source, factor: Fraction | None, changes: _Changes) -> Frame:
    before, name = old.frame, new.frame.name
    frame, shift, conflicts = carry_over(old, new, was.digests.get(before.name, {}), factor)
    changes["conflict"] += [f"{key} of {name}" for key in conflicts]
    if before.gone:
        changes["back"].append(name)
    if factor and before.is_annotated():
        changes["scaled"].append(name)
    elif before.is_annotated() and old.seen and new.seen and not before.gone:
        if old.seen.digest != new.seen.digest and frame.art_hash != str(new.seen):
            changes["repainted"].append(name)
        elif shift != (0, 0):
            changes["moved"].append(name)
    return frame


def _without_art(old: FrameArt) -> Frame:
    """Returns the frame as `gone`, and without its cell, which other art may have taken."""
    frame = old.frame.with_art_of(blank_frame(old.frame.name, old.frame.size))
    if old.frame.has_own_key():
        frame = replace(frame, transparent=frame.background)
    return replace(frame, gone=True, art_hash=frame.art_hash or (old.seen and str(old.seen)))


def _animations(
    document: Document, pairing: Pairing, rows: Sequence[Row], changes: _Changes
) -> tuple[Animation, ...]:
    """Returns the user's animations renumbered, and the source's version of all others, with their events."""
    from_old, from_new = ({row[side]: index for index, row in enumerate(rows)} for side in (0, 1))
    imported = pairing.was.animations
    offered = {animation.name: animation for animation in pairing.animations}
    result = []
    for ours in document.animations:
        theirs = offered.pop(ours.name, None)
        is_held = any(document.frames[index].name in pairing.held for index in ours.frames)
        is_edited = imported.get(ours.name) != animation_digest(document, ours)
        if is_held or is_edited or (theirs is None and ours.events):
            result.append(renumbered(ours, from_old))
            if not result[-1].frames:
                changes["emptied"].append(ours.name)
        elif theirs is not None:
            kept = replace(theirs, editor=ours.editor, extra=ours.extra, ignored_events=ours.ignored_events)
            result.append(renumbered(kept, from_new))
        else:
            continue
        if ours.events and result[-1].frames:
            before = [from_old.get(index) for index in ours.frames]
            result[-1] = replace(result[-1], events=carried_events(ours.events, before, result[-1].frames))
    # One that the source had before and the document lacks was deleted or renamed by the user.
    result += [renumbered(theirs, from_new) for name, theirs in offered.items() if name not in imported]
    return tuple(animation for animation in result if animation.frames)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - NAMES_IN_A_NOTE
    return ", ".join(map(brief, names[:NAMES_IN_A_NOTE])) + (f" and {more:,} more" if more > 0 else "")
