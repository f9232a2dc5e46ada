"""Carrying one frame's zones, points and origin over to its new art."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from PIL import Image

from hitbox_editor.art.frames import ArtHash
from hitbox_editor.edits.transform import set_origin
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.tolerances import FILE_DECIMALS
from hitbox_editor.importers.source import item_digests
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.reimport.frame_art import FrameArt
from hitbox_editor.reimport.scale import rescaled
from hitbox_editor.reimport.similarity import Shift, likeliest_shift


def carry_over(
    old: FrameArt, new: FrameArt, imported: Mapping[str, str], factor: Fraction | None
) -> tuple[Frame, Shift, list[str]]:
    """Returns the old frame on the new art, how far the art moved, and what both sides have changed.

    `imported` holds the `item_digests` that the source gave last time. What the user has changed since
    stays, and the rest follows the source. `factor` is that by which the art has been scaled.
    """
    ours, theirs = item_digests(old.frame), item_digests(new.frame)
    old = rescaled(old, new, factor) if factor else old
    before, fresh = old.frame, new.frame
    changed = [key for key in {**imported, **theirs} if theirs.get(key) != imported.get(key)]
    taken = {key for key in changed if ours.get(key) == imported.get(key)}
    conflicts = [key for key in changed if key not in taken and ours.get(key) not in (None, theirs.get(key))]

    dx, dy = shift = _shift(old, new)
    with_art = rounded((before.origin[0] + dx, before.origin[1] + dy), FILE_DECIMALS)
    frame = replace(
        before.with_art_of(fresh),
        size=fresh.size,
        origin=with_art,
        properties=fresh.properties if "properties" in taken else before.properties,
        background=None if before.has_own_key() and not fresh.transparent else before.background,
        gone=False,
    )
    if ours.get("origin") == imported.get("origin"):
        frame = _with_origin(frame, fresh.origin)
    if taken:
        frame = _with_items(frame, fresh, taken)
    # If the artist has moved a box along with the art, and all shapes are theirs, none is stale.
    from_source = all(ours[key] == imported.get(key) for key in ours if key.startswith(("zone ", "point ")))
    fitted = new.seen if taken and from_source else _fitted(old, new, shift)
    if frame.is_annotated():
        frame = replace(frame, art_hash=str(fitted) if fitted else before.art_hash)
        is_other_art = fitted == new.seen and (old.fitted != new.seen or frame.art_hash != before.art_hash)
        if is_other_art and (before.shape_hash or fresh.shape_hash):
            frame = replace(frame, shape_hash=new.shape and str(new.shape))
    elif fitted != new.seen or shift != (0, 0):
        frame = replace(frame, art_hash=None, shape_hash=None)
    return frame, shift, conflicts


def _fitted(old: FrameArt, new: FrameArt, shift: Shift) -> ArtHash | None:
    """Returns the hash of the art that the hull was made for, moved by `shift`."""
    if old.frame.art_hash is None and old.seen and new.seen and old.seen.digest == new.seen.digest:
        return None
    fitted = old.fitted if old.frame.art_hash is not None else old.seen
    return fitted and ArtHash(fitted.digest, fitted.left + shift[0], fitted.top + shift[1])


def _shift(old: FrameArt, new: FrameArt) -> Shift:
    for art in (old.fitted, old.seen):
        if art and new.seen and art.digest == new.seen.digest:
            return (new.seen.left - art.left, new.seen.top - art.top)
    if old.frame.size == new.frame.size:
        return (0, 0)
    return likeliest_shift(old.frame, new.pixels or Image.new("RGBA", new.frame.size))


def _with_origin(frame: Frame, origin: Vec) -> Frame:
    return frame if origin == frame.origin else set_origin(frame, origin)


def _with_items(frame: Frame, fresh: Frame, keys: set[str]) -> Frame:
    """Returns the frame with the zones and points of these keys taken from `fresh`, or removed."""
    fresh = _with_origin(fresh, frame.origin)
    first = frame.next_id()
    zones: dict[str, Zone] = {zone.name: zone for zone in frame.zones}
    points = {point.name: point for point in frame.points}
    for zone in fresh.zones:
        if f"zone {zone.name}" in keys:
            triangles = tuple((a + first, b + first, c + first) for a, b, c in zone.triangles)
            mine = zones.get(zone.name, zone)
            zones[zone.name] = replace(
                zone,
                triangles=triangles,
                colour=mine.colour,
                hidden=mine.hidden,
                locked=mine.locked,
                extra=mine.extra,
            )
    points |= {point.name: point for point in fresh.points if f"point {point.name}" in keys}
    dropped = keys - item_digests(fresh).keys()
    merged = replace(
        frame,
        zones=tuple(zone for name, zone in zones.items() if f"zone {name}" not in dropped),
        points=tuple(point for name, point in points.items() if f"point {name}" not in dropped),
    )
    positions = {**frame.vertices, **{vertex + first: at for vertex, at in fresh.vertices.items()}}
    kept = merged.used_ids() | frame.loose_ids()
    return replace(merged, vertices={vertex: positions[vertex] for vertex in sorted(kept)})
