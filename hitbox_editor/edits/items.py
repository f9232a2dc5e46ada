"""Zones and points as entries of a list: naming, settings, order and copies."""

from dataclasses import replace
from typing import Any, TypeVar

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import sided_name, twin_name
from hitbox_editor.geometry.mesh import tidy
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.model import Frame, Point, Vec, Zone
from hitbox_editor.model.names import mirrored_name, unique_name
from hitbox_editor.runtime.errors import HitboxError

_Item = TypeVar("_Item", Zone, Point)


def new_zone_name(frame: Frame, stem: str = "zone") -> str:
    return unique_name(stem, {zone.name for zone in frame.zones})


def new_point_name(frame: Frame, x: float) -> str:
    return sided_name(frame, "muzzle", x, {point.name for point in frame.points})


def added(before: Frame, after: Frame) -> Selection:
    """Returns the zones and points whose names only `after` has."""
    return Selection(
        points=frozenset(point.name for point in after.points if not before.point(point.name)),
        zones=tuple(zone.name for zone in after.zones if not before.zone(zone.name)),
    )


def new_items(before: Frame, after: Frame) -> list[Selection]:
    """Returns a selection for each zone and point that only `after` has, but one for a pair of twins."""

    def new(old: tuple[_Item, ...], items: tuple[_Item, ...]) -> list[str]:
        taken, names = {item.name for item in old}, list[str]()
        for item in items:
            if item.name not in taken and item.twin not in names:
                names.append(item.name)
        return names

    return [
        *(Selection(zones=(name,)) for name in new(before.zones, after.zones)),
        *(Selection(points=frozenset({name})) for name in new(before.points, after.points)),
    ]


def with_new_kind(before: Frame, after: Frame, kind: str) -> Frame:
    """Gives a kind to the zones that only `after` has, unless they have another than the default."""
    plain = (zone for zone in after.zones if zone.kind == Zone("").kind and not before.zone(zone.name))
    return change_zones(after, tuple(zone.name for zone in plain), kind=kind)


def place_point(frame: Frame, name: str, position: Vec, angle: float) -> Frame:
    """Sets a point's position and angle, adding the point if it is missing."""
    point = frame.point(name) or Point(name, position)
    return frame.with_point(replace(point, position=rounded(position), angle=normal_angle(angle)))


def change_zones(frame: Frame, names: tuple[str, ...], **fields: Any) -> Frame:
    """Sets fields of the named zones. `locked` is set on their mirror twins too, which share their edits."""
    if "locked" in fields:
        names += tuple(zone.name for zone in frame.zones if zone.twin in names)
    return replace(frame, zones=tuple(replace(z, **fields) if z.name in names else z for z in frame.zones))


def change_points(frame: Frame, names: frozenset[str], **fields: Any) -> Frame:
    return replace(frame, points=tuple(replace(p, **fields) if p.name in names else p for p in frame.points))


def name_of(item: Selection) -> str:
    """Returns the name of the only zone or point in a selection."""
    return next(iter(item.zones or item.points))


def renamed(before: Frame, after: Frame, item: Selection) -> Selection:
    """Returns the selection of `item` under the name that `rename` gave it between the two frames."""
    zones = (new.name for old, new in zip(before.zones, after.zones, strict=False) if old.name in item.zones)
    points = (
        new.name for old, new in zip(before.points, after.points, strict=False) if old.name in item.points
    )
    return Selection(points=frozenset(points), zones=tuple(zones))


def rename(frame: Frame, item: Selection, name: str) -> Frame:
    """Renames a zone or a point, if the frame has it, and its mirror twin to match.

    Twins given a name with no side in it, such as `wing`, become `left_wing` and `right_wing`.
    """
    named = frame.zone(name_of(item)) if item.zones else frame.point(name_of(item))
    has_twin = named is not None and named.twin not in (None, named.name)
    if (
        has_twin
        and frame.mirror_x is not None
        and name.strip()
        and name_of(item) != name == mirrored_name(name)
    ):
        name = f"left_{name}" if item.centre(frame)[0] < frame.mirror_x else f"right_{name}"
    if item.zones:
        return replace(frame, zones=_renamed(frame.zones, name_of(item), name, "zone"))
    return replace(frame, points=_renamed(frame.points, name_of(item), name, "point"))


def _renamed(items: tuple[_Item, ...], old: str, new: str, what: str) -> tuple[_Item, ...]:
    item = next((item for item in items if item.name == old), None)
    if item is None or new == old:
        return items
    if not new.strip():
        raise HitboxError(f"A {what} needs a name.")
    taken: set[str] = {other.name for other in items if other.name not in (old, item.twin)}
    if new in taken:
        raise HitboxError(f"There is a {what} called “{new}” already.")
    names = {old: new}
    if item.twin is not None and item.twin != old:
        names[item.twin] = twin_name(new, {*taken, new})
    return tuple(
        replace(other, name=names[other.name], twin=other.twin and names.get(other.twin, other.twin))
        if other.name in names
        else other
        for other in items
    )


def reorder_zone(frame: Frame, name: str, index: int) -> Frame:
    """Moves a zone to another index in the list. Where zones tie, the earlier one wins."""
    zones = [zone for zone in frame.zones if zone.name != name]
    index = max(0, index)
    zones[index:index] = [zone for zone in frame.zones if zone.name == name]
    return replace(frame, zones=tuple(zones))


def extract(frame: Frame, selection: Selection) -> Frame:
    """Returns the frame with only what is selected, or all of it if nothing is.

    A zone counts as selected if all of its vertices and circles are.
    """
    if not selection:
        return frame
    parts = selection.spelled_out(frame)

    def chosen(zone: Zone) -> bool:
        circles = {(zone.name, index) for index in range(len(zone.circles))}
        is_covered = (
            not zone.is_empty() and zone.vertex_ids() <= selection.vertices and circles <= selection.circles
        )
        return is_covered or zone.name in selection.zones

    return replace(
        frame,
        vertices={vertex: at for vertex, at in frame.vertices.items() if vertex in parts.vertices},
        zones=tuple(zone for zone in frame.zones if chosen(zone)),
        points=tuple(point for point in frame.points if point.name in selection.points),
    )


def whole_zones(frame: Frame, selection: Selection) -> Selection:
    """Returns the selection without stray parts of zones or, if it has no whole zone, with their zones."""
    zones = extract(frame, selection).zones if selection else ()
    if not zones:
        owners = {name for name, _ in selection.circles}
        touched = [
            zone for zone in frame.zones if zone.name in owners or zone.vertex_ids() & selection.vertices
        ]
        # A side of a box also touches its neighbours, at their corners.
        holders = [
            z for z in touched if not owners and selection.vertices - frame.loose_ids() <= z.vertex_ids()
        ]
        zones = tuple(holders or touched)
    loose = selection.vertices & frame.loose_ids()
    return Selection(loose, points=selection.points, zones=tuple(zone.name for zone in zones))


def paste(frame: Frame, source: Frame, *, as_copies: bool = False) -> tuple[Frame, Selection]:
    """Adds the zones, points and landmarks of `source`. Returns the frame and a selection of them.

    A zone or point replaces the one of the same name, and shares the vertices that it coincides with. With
    `as_copies` it gets a free name and vertices of its own instead.
    """
    names = set() if as_copies else {zone.name for zone in source.zones}
    for zone in frame.zones:
        if zone.name in names and zone.locked:
            raise HitboxError(f"“{zone.name}” is locked on frame “{frame.name}”.")
    result = tidy(frame, change_zones(frame, tuple(names), triangles=()))
    there = {} if as_copies else {at: vertex for vertex, at in result.vertices.items()}
    fresh = frame.next_id()
    ids = {v: there.get(at, fresh + i) for i, (v, at) in enumerate(sorted(source.vertices.items()))}
    result = replace(
        result, vertices={**result.vertices, **{ids[v]: at for v, at in source.vertices.items()}}
    )
    pasted_items = Selection(frozenset(ids[vertex] for vertex in source.loose_ids()))
    for zone in source.zones:
        name = new_zone_name(result, zone.name) if as_copies else zone.name
        triangles = tuple((ids[a], ids[b], ids[c]) for a, b, c in zone.triangles)
        old = result.zone(name)
        colour = None if as_copies else zone.colour
        pasted = replace(
            zone, name=name, triangles=triangles, twin=old.twin if old else None, colour=colour, locked=False
        )
        # A held zone's number means nothing under another name, or in another file.
        result = result.with_zone(replace(pasted, held=old.held if old else None))
        pasted_items |= Selection(zones=(name,))
    for point in source.points:
        name = unique_name(point.name, {other.name for other in result.points}) if as_copies else point.name
        replaced = result.point(name)
        result = result.with_point(replace(point, name=name, twin=replaced.twin if replaced else None))
        pasted_items |= Selection(points=frozenset({name}))
    return result, pasted_items
