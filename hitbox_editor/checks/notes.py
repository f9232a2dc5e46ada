"""Notes: what looks like a slip but may be meant, and so fails no check unless asked for."""

import json
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from hitbox_editor.art.frames import is_blank
from hitbox_editor.art.images import IMAGE_SUFFIXES
from hitbox_editor.model import Animation, Document, Frame, Zone
from hitbox_editor.model.problem import Problem
from hitbox_editor.pictures.recognise import is_rendered
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.paths import absolute

NOTE_CODES = ("empty-frame", "odd-kind", "odd-property", "odd-origin", "no-hitbox")

_Value = TypeVar("_Value", bound=Hashable)


def check_notes(document: Document) -> list[Problem]:
    """Returns the notes on animated frames. Frames in no animation may be unrelated sprites or tiles."""
    animated = sorted({index for animation in document.animations for index in animation.frames})
    notes = [*_odd_kinds(document, animated), *_odd_origins(document, animated)]
    for animation in document.animations:
        notes += [*_empty_frames(document, animation), *_odd_properties(document, animation)]
    return list({(note.code, note.frame, note.zone, note.message): note for note in notes}.values())


def art_without_hitbox(folders: Iterable[Path], used: Collection[Path]) -> Iterator[tuple[Path, Problem]]:
    """Yields each image under the folders that is not in `used`, hidden, or made by `export` or `render`."""
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if (
                path.suffix.lower() in IMAGE_SUFFIXES
                and absolute(path) not in used
                and not any(part.startswith(".") for part in parts)
                and not _is_export_folder(path.parent)
                and not is_rendered(path)
            ):
                yield path, Problem("note", "no-hitbox", "no hitbox file uses this art")


def _is_export_folder(folder: Path) -> bool:
    """Returns whether a folder is named after a file beside it, as `ship_tscn_art` is after `ship.tscn`."""
    return folder.name.endswith("_art") and any(
        f"{file.name.replace('.', '_')}_art" == folder.name for file in folder.parent.glob("*.*")
    )


def _outliers(values: Mapping[int, _Value]) -> Iterator[tuple[int, _Value, _Value]]:
    """Yields the first frame with each unusual value, that value and the usual one.

    The usual value is that of at least two thirds of the frames, or of the first of two.
    """
    for usual, count in Counter(values.values()).most_common(1):
        if 3 * count >= 2 * len(values) or len(values) == 2:
            first = {value: index for index, value in reversed(list(values.items())) if value != usual}
            yield from ((index, value, usual) for value, index in first.items())


def _zones_by_name(document: Document, indices: Iterable[int]) -> dict[str, dict[int, Zone]]:
    zones: dict[str, dict[int, Zone]] = {}
    for index in indices:
        for zone in document.frames[index].zones:
            zones.setdefault(zone.name, {})[index] = zone
    return zones


def _empty_frames(document: Document, animation: Animation) -> Iterator[Problem]:
    frames = {index: document.frames[index] for index in animation.frames}
    empty = [index for index, frame in frames.items() if all(zone.is_empty() for zone in frame.zones)]
    for index in empty if len(empty) < len(frames) else ():
        if not _needs_no_zones(frames[index]):
            text = f"has no zones, unlike other frames of animation {brief(animation.name)}"
            yield Problem("note", "empty-frame", text, frame=index, animation=animation.name)


def _needs_no_zones(frame: Frame) -> bool:
    try:
        return frame.image is not None and is_blank(frame)
    except HitboxError:  # an image that cannot be read has a warning of its own
        return False


def _odd_kinds(document: Document, indices: list[int]) -> Iterator[Problem]:
    for name, zones in _zones_by_name(document, indices).items():
        for index, kind, usual in _outliers({index: zone.kind for index, zone in zones.items()}):
            text = f"zone {brief(name)} is {brief(kind)} here, but {brief(usual)} elsewhere"
            yield Problem("note", "odd-kind", text, frame=index, zone=name)


def _odd_properties(document: Document, animation: Animation) -> Iterator[Problem]:
    """Compares within one animation, since a fist may do other damage in another move."""
    for name, zones in _zones_by_name(document, animation.frames).items():
        # A hit group is there to differ.
        for key in sorted({key for zone in zones.values() for key in zone.properties} - {"hit_group"}):
            values = {index: _shown(zone.properties, key) for index, zone in zones.items()}
            for index, value, usual in _outliers(values):
                text = f"property {brief(key)} of zone {brief(name)} is {value} here, but {usual} elsewhere"
                yield Problem("note", "odd-property", text, frame=index, zone=name, animation=animation.name)


def _shown(properties: Mapping[str, object], key: str) -> str:
    if key not in properties:
        return "missing"
    value = properties[key]
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return json.dumps(value, ensure_ascii=False, sort_keys=True)[:200]


def _odd_origins(document: Document, indices: list[int]) -> Iterator[Problem]:
    by_size: dict[tuple[int, int], dict[int, str]] = {}
    for index in indices:
        frame = document.frames[index]
        by_size.setdefault(frame.size, {})[index] = "({:g}, {:g})".format(*frame.origin)
    for origins in by_size.values():
        for index, origin, usual in _outliers(origins):
            text = f"the origin is at {origin}, but at {usual} on other frames of this size"
            yield Problem("note", "odd-origin", text, frame=index)
