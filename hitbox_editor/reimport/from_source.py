"""Pairing a document's frames with those of a new import."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.frames import frame_hash, parse_art_hash
from hitbox_editor.importers.source import Source, item_digests, source_of, with_source
from hitbox_editor.model import Document, Frame
from hitbox_editor.reimport.frame_art import NO_SOURCE, FrameArt, recorded_art
from hitbox_editor.reimport.match import match_frames
from hitbox_editor.reimport.merge import Merged, Pairing, Row, merge
from hitbox_editor.runtime.errors import HitboxError


def merge_import(
    existing: Document, fresh: Document, held: Collection[str] = (), new: Sequence[FrameArt] = ()
) -> Merged:
    """Returns the frames of `fresh` with the work of `existing` on them.

    Shapes, origins and animations that came from the source follow it until the user changes them.
    The frames named in `held` stay as they are. `new` is `imported_art(fresh)`, if that is at hand.
    """
    was, now = source_of(existing) or NO_SOURCE, source_of(fresh) or NO_SOURCE
    new = new or imported_art(fresh)
    rows, untouched = _pair(existing, was, new, fresh.images(), held)
    pairing = Pairing(new, rows, untouched, held, was=was, now=now, animations=fresh.animations)
    merged, notes = merge(existing, pairing)
    editor = {key: value for key, value in existing.editor.items() if key != "source"}
    merged = replace(merged, properties={**fresh.properties, **existing.properties}, editor=editor)
    waiting = {a.name for a in existing.animations if any(existing.frames[i].name in held for i in a.frames)}
    record = replace(
        now,
        art={**now.art, **{key: value for key, value in was.art.items() if key in held}},
        digests={**now.digests, **{key: value for key, value in was.digests.items() if key in held}},
        animations={
            **now.animations,
            **{key: value for key, value in was.animations.items() if key in waiting},
        },
    )
    return (with_source(merged, record) if now.paths else merged), notes


def replace_art(existing: Document, fresh: Document) -> Merged:
    """Returns `merge_import`, or simply `fresh` if `existing` holds nothing but the cells of its frames."""
    custom = (existing.y_axis, existing.scale) != ("up", (1, 1)) or "export" in existing.editor
    edited = any(frame.is_annotated() or frame.extra or item_digests(frame) for frame in existing.frames)
    if custom or edited or existing.animations or existing.properties or existing.extra:
        return merge_import(existing, fresh)
    return fresh, []


def imported_art(fresh: Document) -> list[FrameArt]:
    """Returns the frames of an import, each with the hash of its art if that can be read."""
    hashes = (source_of(fresh) or NO_SOURCE).art
    return [FrameArt(frame, parse_art_hash(hashes.get(frame.name) or _hash(frame))) for frame in fresh.frames]


def is_up_to_date(document: Document, was: Source, fresh: Document, now: Source) -> bool:
    """Returns whether the source holds what the document has recorded, in the same cells."""
    if (was.art, was.digests, was.animations, was.grid) != (now.art, now.digests, now.animations, now.grid):
        return False
    by_name = {frame.name: frame.art_key() for frame in fresh.frames}
    cells, images = set(by_name.values()), fresh.images()
    own = [frame for frame in document.frames if frame.image and not _is_foreign(frame, was, images)]
    own = [replace(frame, transparent=None) if frame.has_own_key() else frame for frame in own]
    return all(by_name[f.name] == f.art_key() if f.name in by_name else f.art_key() in cells for f in own)


def _pair(
    document: Document, was: Source, new: Sequence[FrameArt], images: set[Path], held: Collection[str]
) -> tuple[list[Row], set[int]]:
    """Returns the rows in the source's order, with unpaired frames last, and the untouched frames."""
    frames = document.frames
    own = [i for i, f in enumerate(frames) if f.name not in held and not _is_foreign(f, was, images)]
    matches = match_frames([recorded_art(frames[index], was) for index in own], new)
    origins = {target: own[index] for index, target in matches.items()}
    names, paired = {frame.name for frame in frames}, set(origins.values())
    untouched = set(range(len(frames))) - {index for index in own if frames[index].image}

    def was_dropped(art: FrameArt) -> bool:
        return art.frame.name not in names and was.art.get(art.frame.name) == str(art.seen)

    unpaired = [i for i, frame in enumerate(frames) if i not in paired and frame.name not in held]
    first = own[0] if own else 0
    rows: list[Row] = [(index, None) for index in unpaired if index < first]
    rows += [(origins.get(j), j) for j, art in enumerate(new) if j in origins or not was_dropped(art)]
    rows += [(index, None) for index in unpaired if index >= first]

    # Each held frame goes back after the frame that it followed.
    followers: dict[int | None, list[Row]] = {}
    last = -1
    for index, frame in enumerate(frames):
        if frame.name in held:
            followers.setdefault(last, []).append((index, None))
        elif index in paired or (index in untouched and frame.image):
            last = index
    rows = [each for row in rows for each in (row, *followers.get(row[0], ()))]
    return [*followers.get(-1, ()), *rows], untouched


def _is_foreign(frame: Frame, source: Source, images: set[Path]) -> bool:
    """Returns whether a frame came from somewhere other than the source, which then cannot change it."""
    unknown = bool(source.art) and frame.name not in source.art
    return unknown and frame.image is not None and frame.image not in images


def _hash(frame: Frame) -> str | None:
    try:
        return frame_hash(frame)
    except HitboxError:
        return None
