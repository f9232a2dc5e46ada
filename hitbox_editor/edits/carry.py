"""What following and interpolating share: putting computed zones and points on a frame."""

from collections.abc import Collection
from dataclasses import replace

from hitbox_editor.geometry.mesh import tidy
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import HitboxError


def frame_at(document: Document, index: int) -> Frame:
    """Returns the frame at an index. Raises `HitboxError` if there is no such frame."""
    if not 0 <= index < len(document.frames):
        raise HitboxError(f"There is no frame {index}: the last is {len(document.frames) - 1}.")
    return document.frames[index]


def only(frame: Frame, names: Collection[str], *, landmarks: bool = False) -> Frame:
    """Returns the frame with only the zones and points of these names, and its loose landmarks if asked."""
    zones = tuple(zone for zone in frame.zones if zone.name in names)
    points = tuple(point for point in frame.points if point.name in names)
    ids = set(frame.loose_ids() if landmarks else ()).union(*(zone.vertex_ids() for zone in zones))
    vertices = {vertex: at for vertex, at in frame.vertices.items() if vertex in ids}
    return replace(frame, vertices=vertices, zones=zones, points=points)


def with_items(frame: Frame, items: Frame, *, review: list[str] | bool = False) -> Frame:
    """Returns the frame with the zones and points of `items` replacing its own of those names.

    Its others stay, and so does a zone that is locked here. Its loose landmarks
    stay unless `items` brings some. `review` names those of `items` that are unsure, or is True if that is
    not known; what stays keeps its flag.
    """
    held = {zone.name for zone in frame.zones if zone.locked}
    zones = [zone for zone in items.zones if zone.name not in held]
    names = {zone.name for zone in zones}
    staying = {vertex for zone in frame.zones if zone.name not in names for vertex in zone.vertex_ids()}
    staying |= set() if items.loose_ids() else frame.loose_ids()
    coming = items.loose_ids().union(*(zone.vertex_ids() for zone in zones))
    shift = max(staying) + 1 if staying & coming else 0

    vertices = {vertex: frame.vertices[vertex] for vertex in sorted(staying)}
    vertices.update({vertex + shift: items.vertices[vertex] for vertex in sorted(coming)})
    replaced = names | {point.name for point in items.points}
    if review is not True:
        earlier = [name for name in frame.flagged_names() if name not in replaced]
        review = earlier + [name for name in review or () if name in replaced]
    result = replace(frame, vertices=vertices, review=review is True or tuple(review) or False)
    for zone in zones:
        triangles = tuple((a + shift, b + shift, c + shift) for a, b, c in zone.triangles)
        result = result.with_zone(replace(zone, triangles=triangles))
    for point in items.points:
        result = result.with_point(point)
    return tidy(result, result)
