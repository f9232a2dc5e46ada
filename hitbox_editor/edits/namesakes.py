"""Zones and points of one name on several frames, which a game takes for the same thing.

Each frame holds its own copy. A setting spreads to the copies that agreed with it, so one that was made
to differ, or came so from a file, stays as it is.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from hitbox_editor.edits.items import change_zones, name_of
from hitbox_editor.edits.selection import Selection
from hitbox_editor.model import Document, Frame, Json, Point, Zone
from hitbox_editor.model.palette import zone_colour

Item = TypeVar("Item", Zone, Point)
UNSET: Any = object()
"""The value of a property that an item lacks."""
_UNNAMED = re.compile(r"zone(_[0-9]+)?")
"""What a zone is called between being drawn and being named."""


def is_character(document: Document) -> bool:
    """Returns whether most frames are animated, unlike those of a tileset or of unrelated sprites."""
    return 2 * len({index for each in document.animations for index in each.frames}) > len(document.frames)


def animated_with(document: Document, index: int) -> list[int]:
    """Returns the frame at an index and those that share an animation with it, in the file's order."""
    return sorted({index}.union(*(each.frames for each in document.animations if index in each.frames)))


def relatives(document: Document, index: int) -> Sequence[int]:
    """Returns the frames that show the same thing as the one at an index, itself included."""
    return range(len(document.frames)) if is_character(document) else animated_with(document, index)


def other_frames(document: Document, index: int, among: Iterable[int] | None = None) -> list[Frame]:
    """Returns the frames but the one at `index`, nearest first. Of two as near, the earlier is first."""
    indices = range(len(document.frames)) if among is None else among
    return [document.frames[i] for i in sorted(indices, key=lambda i: abs(i - index)) if i != index]


def names_to_offer(frame: Frame, item: Selection, others: Sequence[Frame]) -> list[str]:
    """Returns the names that `others` have and `frame` lacks: of zones if `item` is one, else of points."""

    def names(each: Frame) -> list[str]:
        return [named.name for named in (each.zones if item.zones else each.points)]

    taken = set(names(frame))
    return list(dict.fromkeys(name for other in others for name in names(other) if name not in taken))


def namesake(frame: Frame, item: Item) -> Item | None:
    """Returns the frame's zone of a zone's name, or its point of a point's name."""
    return frame.zone(item.name) if isinstance(item, Zone) else frame.point(item.name)


def is_renamed_with(frame: Frame, source: Frame, item: Selection, name: str) -> bool:
    """Returns whether giving an item of `source` a new name should rename its namesake on another frame.

    That needs the same kind, a name that someone chose, and the new name to be free there.
    """
    find = Frame.zone if item.zones else Frame.point
    ours, theirs = find(source, name_of(item)), find(frame, name_of(item))
    if ours is None or theirs is None or _UNNAMED.fullmatch(ours.name):
        return False
    return ours.kind == theirs.kind and find(frame, name) is None


def _usual(document: Document, index: int, item: Item) -> tuple[Frame, Item] | None:
    """Returns the nearest namesake with the commonest settings: in the frame's animations, else in all."""
    for among in (animated_with(document, index), relatives(document, index)):
        found = [(f, each) for f in other_frames(document, index, among) if (each := namesake(f, item))]
        settings = [repr((each.kind, sorted(each.properties.items()))) for _, each in found]
        if found:
            return found[settings.index(Counter(settings).most_common(1)[0][0])]
    return None


def like_namesakes(frame: Frame, selection: Selection, document: Document, index: int) -> Frame:
    """Gives each selected item the usual settings of its name. `frame` stands for the one at `index`."""
    for zone in (zone for zone in frame.zones if zone.name in selection.zones):
        if usual := _usual(document, index, zone):
            known = usual[1]
            frame = _looking_like(frame, replace(zone, kind=known.kind, properties=known.properties), *usual)
    for point in (point for point in frame.points if point.name in selection.points):
        if found := _usual(document, index, point):
            frame = frame.with_point(replace(point, kind=found[1].kind, properties=found[1].properties))
    return frame


def _looking_like(frame: Frame, zone: Zone, other: Frame, known: Zone) -> Frame:
    zone = replace(zone, colour=known.colour, hidden=known.hidden, locked=known.locked)
    return _coloured(frame, zone, zone_colour(other, known))


def _coloured(frame: Frame, zone: Zone, colour: str) -> Frame:
    """Returns the frame with the zone in a colour, which is pinned if the palette would choose another."""
    frame = frame.with_zone(zone)
    return frame if zone_colour(frame, zone) == colour else frame.with_zone(replace(zone, colour=colour))


def with_looks_shared(before: Document, after: Document) -> Document:
    """Gives each zone that is new on a character's frame its name's colour, and hides and locks it alike."""
    new = [
        (index, zone)
        for index, (old, frame) in enumerate(zip(before.frames, after.frames, strict=True))
        if frame is not old
        for zone in frame.zones
        if not old.zone(zone.name) and not _UNNAMED.fullmatch(zone.name)
    ]
    if not new or not is_character(after):
        return after
    pairs = zip(reversed(before.frames), reversed(after.frames), strict=True)
    known = {(z.name, z.kind): (frame, z) for old, frame in pairs for z in frame.zones if old.zone(z.name)}
    frames = list(after.frames)
    for index, zone in new:
        frames[index] = _looking_like(
            frames[index], zone, *known.setdefault((zone.name, zone.kind), (frames[index], zone))
        )
    return replace(after, frames=tuple(frames))


def with_settings(frame: Frame, source: Frame, item: Item, settings: Json, *, force: bool) -> Frame:
    """Repeats on a frame a change to the settings of `item`, which is on `source` and has the old ones.

    Unless `force`, a namesake of another kind is left alone, as is a colour or property that differed.
    """
    own = namesake(frame, item)
    if own is None or not (force or own.kind == item.kind):
        return frame
    fields = dict(settings)
    if "properties" in fields:
        fields["properties"] = _changed(own.properties, item.properties, fields["properties"], force)
    if isinstance(own, Point):
        return frame.with_point(replace(own, **fields))
    is_alike = own.colour is None or own.colour == zone_colour(source, item)
    if not (force or is_alike):
        fields.pop("colour", None)
    frame = change_zones(frame, (own.name,), **fields)
    if "kind" in fields and is_alike:
        model, own = replace(item, **fields), replace(own, **fields, colour=item.colour)
        frame = _coloured(frame, own, zone_colour(source.with_zone(model), model))
    return frame


def _changed(own: Json, old: Json, new: Json, force: bool) -> Json:
    """Returns `own` with the changes from `old` to `new`. A renamed property keeps its own value."""
    if own == old:
        return new
    gone, come = ([key for key in a if key not in b] for a, b in ((old, new), (new, old)))
    if len(gone) == len(come) == 1 and come[0] not in own:
        return {come[0] if key == gone[0] else key: value for key, value in own.items()}
    result = dict(own)
    for key in (*new, *gone):
        was, value = old.get(key, UNSET), new.get(key, UNSET)
        if not _is_same(was, value) and (force or _is_same(own.get(key, UNSET), was)):
            result[key] = value
    return {key: value for key, value in result.items() if value is not UNSET}


def _is_same(a: object, b: object) -> bool:
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def differences(item: Item, frames: Iterable[Frame]) -> Mapping[str, list[Any]]:
    """Returns, by property, the value on each of the frames where the item's namesake has another."""
    found: dict[str, list[Any]] = {}
    for other in (namesake(frame, item) for frame in frames):
        if other is not None and other.properties is not item.properties:
            for key in {**item.properties, **other.properties}:
                if not _is_same(value := other.properties.get(key, UNSET), item.properties.get(key, UNSET)):
                    found.setdefault(key, []).append(value)
    return found
