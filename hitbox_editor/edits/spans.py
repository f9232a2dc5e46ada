"""A zone over a run of frames: which frames have it, holding it the same, and finding its parts on each."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from hitbox_editor.edits.carry import only, with_items
from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.items import change_zones, name_of
from hitbox_editor.edits.selection import Selection, locked_ids
from hitbox_editor.edits.transform import delete
from hitbox_editor.edits.vertices import parted, unlocked
from hitbox_editor.geometry.mesh import is_upright_box
from hitbox_editor.model import Document, Frame, Vec, Zone


def has(frame: Frame, item: Selection) -> bool:
    """Returns whether the frame has the selection's one point, or its one zone with any area."""
    if item.zones:
        return (zone := frame.zone(name_of(item))) is not None and not zone.is_empty()
    return frame.point(name_of(item)) is not None


def shape_of(frame: Frame, zone: Zone) -> object:
    """Returns a value that is equal for zones with the same triangles and circles about their origins."""
    return ({frozenset(frame.vertices[v] for v in triangle) for triangle in zone.triangles}, zone.circles)


def differs(source: Frame, frame: Frame, names: Collection[str]) -> bool:
    """Returns whether the frame has one of the named zones of `source` in another shape."""
    pairs = ((zone, frame.zone(zone.name)) for zone in source.zones if zone.name in names)
    return any(own and shape_of(frame, own) != shape_of(source, zone) for zone, own in pairs)


def with_shape(frame: Frame, source: Frame, zone: Zone) -> Frame:
    """Gives the frame the shape of a zone of `source`. If it has that zone already, its settings stay."""
    own = frame.zone(zone.name) or replace(zone, twin=None)
    own = replace(own, triangles=zone.triangles, circles=zone.circles, is_box=zone.is_box, held=zone.held)
    part = replace(only(source, [zone.name]), zones=(own,), points=())
    opened = frame.with_zone(replace(frame.zone(zone.name) or Zone(zone.name), locked=False))
    return replace(with_items(opened, part), review=frame.review)


def with_span(document: Document, order: Sequence[int], item: Selection, old: range, new: range) -> Document:
    """Moves the ends of a run of steps, in `order`, that have a zone or a point.

    A frame that gains it gets a copy from the nearer end of the run.
    """
    name = name_of(item)
    for step in (old[0], old[-1]) if item.zones else ():
        unlocked(document.frames[order[step]].zone(name) or Zone(name))
    frames = list(document.frames)
    for index in {order[step] for step in old} - {order[step] for step in new}:
        frames[index] = delete(frames[index], item)
    for step in (step for step in new if not has(frames[order[step]], item)):
        source, index = document.frames[order[old[0] if step < old[0] else old[-1]]], order[step]
        if item.zones and (zone := source.zone(name)):
            frames[index] = with_shape(frames[index], source, zone)
        elif point := source.point(name):
            frames[index] = frames[index].with_point(replace(point, twin=None))
    return replace(document, frames=tuple(frames))


def hold(document: Document, index: int, names: Collection[str], indices: Sequence[int]) -> Document:
    """Copies zones of the frame at `index` to other frames, and links the copies so that they stay alike."""
    group = 1 + max((zone.held or 0 for frame in document.frames for zone in frame.zones), default=0)
    source = change_zones(document.frames[index], tuple(names), held=group)

    def copy(frame: Frame) -> Frame:
        for zone in (zone for zone in source.zones if zone.name in names):
            own = frame.zone(zone.name)
            if own is None:
                frame = with_shape(frame, source, zone)
            elif differs(source, frame, [zone.name]):
                unlocked(own)
                frame = with_shape(frame, source, zone)
            else:
                frame = frame.with_zone(replace(own, held=group))
        return frame

    return each_frame(document, [index, *indices], copy)


def held_with(document: Document, zone: Zone) -> list[int]:
    """Returns the frames on which a zone is held the same; none if it is not held."""
    copies = enumerate(frame.zone(zone.name) for frame in document.frames) if zone.held else ()
    return [index for index, copy in copies if copy is not None and copy.held == zone.held]


def with_holds_kept(before: Document, after: Document, current: int) -> Document:
    """Returns `after` with each held zone that the edit touched the same on all its frames again.

    The copy on the frame at `current` wins, unless that frame's origin moved: a held zone goes with it.
    """
    touched = {
        (zone.name, zone.held): zone
        for old, frame in zip(before.frames, after.frames, strict=True)
        if frame is not old
        for zone in frame.zones
        if zone.held and not ((was := old.zone(zone.name)) and shape_of(old, was) == shape_of(frame, zone))
    }
    frames = list(after.frames)

    def rank(index: int) -> tuple[bool, bool, bool]:
        old, frame = before.frames[index], after.frames[index]
        return (old.origin != frame.origin, index != current, old is not frame)

    for zone in touched.values():
        indices = held_with(after, zone)
        source = after.frames[min(indices, key=rank)]
        model = source.zone(zone.name) or zone
        shape = shape_of(source, model)
        for index in indices:
            if shape_of(frames[index], frames[index].zone(zone.name) or zone) != shape:
                frames[index] = with_shape(frames[index], source, model)
    return replace(after, frames=tuple(frames)) if touched else after


def with_own_vertices(before: Frame, after: Frame) -> Frame:
    """Returns `after` with held zones parted from all others, and a box of a new kind from other kinds.

    Else correcting a hurt box would also resize a push box that was drawn from the same corner.
    """
    if after is before or after.mirror_x is not None:
        return after
    for zone in after.zones:
        was = before.zone(zone.name)
        if zone.held or (zone.is_box and (was is None or was.kind != zone.kind)):
            others = (z for z in after.zones if z.name != zone.name and (zone.held or z.kind != zone.kind))
            after = parted(after, zone, others)
    return after


def counterpart(source: Frame, selection: Selection, frame: Frame) -> Selection:
    """Returns the parts of a frame that answer to a selection on `source`, less any that are locked.

    Vertices answer to each other in zones of one name that are both boxes or have the same triangles.
    """
    vertices = set[int]()
    for zone in source.zones:
        chosen, other = zone.vertex_ids() & selection.vertices, frame.zone(zone.name)
        if not chosen or other is None:
            continue
        ours, theirs = _in_order(source, zone), _in_order(frame, other)
        if chosen == zone.vertex_ids():
            vertices |= other.vertex_ids()
        elif ours[1] == theirs[1]:
            vertices |= {twin for vertex, twin in zip(ours[0], theirs[0], strict=True) if vertex in chosen}
    locked = {zone.name for zone in frame.zones if zone.locked}
    return Selection(
        frozenset(vertices - locked_ids(frame)),
        frozenset(key for key in selection.circles if key[0] not in locked),
        selection.points,
        tuple(name for name in selection.zones if name not in locked),
    ).within(frame)


def _in_order(frame: Frame, zone: Zone) -> tuple[list[int], object]:
    """Returns a zone's vertices in an order that like zones share, and a value that is equal for those."""
    if len(zone.triangles) == 2 and is_upright_box(frame, zone):
        positions: dict[int, Vec] = {vertex: frame.vertices[vertex] for vertex in zone.vertex_ids()}
        return sorted(positions, key=positions.__getitem__), "box"
    ids = list(dict.fromkeys(vertex for triangle in zone.triangles for vertex in triangle))
    rank = {vertex: number for number, vertex in enumerate(ids)}
    return ids, [tuple(rank[vertex] for vertex in triangle) for triangle in zone.triangles]
