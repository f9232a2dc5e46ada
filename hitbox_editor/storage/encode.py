"""A document as the data of a hitbox file."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from hitbox_editor.geometry.decompose import convex_pieces
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.rescale import circles_to_polygons, scaled_angle
from hitbox_editor.geometry.tolerances import FILE_DECIMALS, ZERO_AREA
from hitbox_editor.geometry.triangulate import area_of
from hitbox_editor.model import Animation, Document, Event, Frame, Json, Point, Triangle, Vec, Zone
from hitbox_editor.model.progress import Progress, reporting
from hitbox_editor.storage.paths import state_path

FORMAT_VERSION = 1
_SIGNIFICANT_DIGITS = 14
"""Enough for `FILE_DECIMALS` at any scale, and few enough to hide float error."""


def to_data(
    document: Document,
    folder: Path | None = None,
    *,
    convex: bool = True,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Returns the file's data, with image paths relative to `folder`.

    Without `convex` the pieces are left out, which is quicker and reads back the same.
    """
    data: dict[str, Any] = {"format": "hitbox", "version": FORMAT_VERSION, "y_axis": document.y_axis}
    if document.scale != (1, 1):
        data["scale"] = [int(factor) if factor % 1 == 0 else factor for factor in document.scale]
        document = replace(document, scale=(_intended(document.scale[0]), _intended(document.scale[1])))
    images = {image: state_path(image, folder) for image in document.images()}
    data["frames"] = [
        _frame(frame, document, images, convex) for frame in reporting(document.frames, progress)
    ]
    if document.animations:
        data["animations"] = [_animation(animation) for animation in document.animations]
    return _finish(data, document, {})


def _number(value: float) -> float:
    value = float(f"{value:.{_SIGNIFICANT_DIGITS}g}")
    return int(value) if value.is_integer() else value


def _intended(factor: float) -> float:
    """Returns the simple fraction, such as 1/30, that a scale is to `_SIGNIFICANT_DIGITS`, else the scale.

    Files state a scale to that many digits too, and its error would show in the positions' last digit.
    """
    simple = float(Fraction(factor).limit_denominator(100_000))
    return simple if _number(simple) == factor else factor


def _position(position: Vec, document: Document) -> list[float]:
    x, y = rounded(position, FILE_DECIMALS)
    sx, sy = document.scale
    return [_number(x * sx), _number(y * sy if document.y_axis == "up" else -y * sy)]


def _sorted(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list | tuple) else value


def _finish(
    data: dict[str, Any], item: Document | Frame | Zone | Point | Animation, editor: Json
) -> dict[str, Any]:
    """Adds `properties`, `extra` and `editor` to the data. Empty values of `editor` are left out."""
    if item.properties:
        data["properties"] = _sorted(item.properties)
    for key, value in _sorted(item.extra).items():
        data.setdefault(key, value)
    stated = {
        key: value for key, value in editor.items() if not (value is None or value is False or value == [])
    }
    if stated or item.editor:
        data["editor"] = _sorted({**item.editor, **stated})
    return data


def _frame(frame: Frame, document: Document, images: Mapping[Path, str], convex: bool) -> dict[str, Any]:
    if document.scale[0] != document.scale[1]:
        frame = circles_to_polygons(frame)
    data: dict[str, Any] = {"name": frame.name, "size": list(frame.size)}
    data["origin"] = [_number(value) for value in rounded(frame.origin, FILE_DECIMALS)]
    art = {
        "image": images[frame.image] if frame.image else None,
        "region": frame.region and list(frame.region),
        "rotated": frame.rotated or None,
        "flipped_x": frame.flipped_x or None,
        "flipped_y": frame.flipped_y or None,
        "trim_offset": frame.trim_offset and list(frame.trim_offset),
        "image_frame": frame.image_frame,
        "art_hash": frame.art_hash,
    }
    data.update({key: value for key, value in art.items() if value is not None})

    points = {vertex: rounded(position, FILE_DECIMALS) for vertex, position in frame.vertices.items()}
    meshes = [_normalised(points, zone) for zone in frame.zones]
    used = sorted({vertex for mesh in meshes for triangle in mesh for vertex in triangle})
    positions = list(dict.fromkeys(points[vertex] for vertex in used))
    index_of = {position: index for index, position in enumerate(positions)}
    data["vertices"] = [_position(position, document) for position in positions]

    copies: dict[int, list[int]] = {}
    data["zones"] = []
    for zone, mesh in zip(frame.zones, meshes, strict=True):
        indexed = [(index_of[points[a]], index_of[points[b]], index_of[points[c]]) for a, b, c in mesh]
        owned = {index_of[points[vertex]]: vertex for triangle in mesh for vertex in triangle}
        pieces = _pieces(positions, indexed) if convex else None
        data["zones"].append(_zone(zone, document, indexed, pieces, _parted(owned, copies)))
    data["points"] = [_point(point, document) for point in frame.points]

    loose = [_position(points[vertex], document) for vertex in sorted(points.keys() - used)]
    mirror = None if frame.mirror_x is None else _position((frame.mirror_x, 0), document)[0]
    editor = {
        "landmarks": loose,
        "mirror_x": mirror,
        "gone": frame.gone,
        "review": frame.review or None,
        "background": frame.background,
        "transparent": frame.transparent,
        "shape_hash": frame.art_hash and frame.shape_hash,
        "without_layers": list(frame.without_layers),
    }
    return _finish(data, frame, editor)


def _normalised(points: Mapping[int, Vec], zone: Zone) -> list[Triangle]:
    """Returns the zone's triangles, counter-clockwise, without those that have no area."""
    areas = ((triangle, area_of(points, triangle)) for triangle in zone.triangles)
    return [(a, b, c) if area > 0 else (a, c, b) for (a, b, c), area in areas if abs(area) > ZERO_AREA]


def _parted(owned: Mapping[int, int], copies: dict[int, list[int]]) -> list[list[int]]:
    """Returns `[index, n]` for each vertex that the zone does not share: the nth duplicate at that index."""
    parted = []
    for index, vertex in sorted(owned.items()):
        seen = copies.setdefault(index, [])
        if vertex not in seen:
            seen.append(vertex)
        if seen[0] != vertex:
            parted.append([index, seen.index(vertex)])
    return parted


def _pieces(positions: list[Vec], triangles: list[Triangle]) -> list[tuple[int, ...]]:
    indices = sorted({index for triangle in triangles for index in triangle})
    local = {index: number for number, index in enumerate(indices)}
    rings = _local_pieces(
        tuple(positions[index] for index in indices),
        tuple((local[a], local[b], local[c]) for a, b, c in triangles),
    )
    return [tuple(indices[number] for number in ring) for ring in rings]


@lru_cache(maxsize=16384)
def _local_pieces(positions: tuple[Vec, ...], triangles: tuple[Triangle, ...]) -> list[tuple[int, ...]]:
    return convex_pieces(dict(enumerate(positions)), triangles) if triangles else []


def _zone(
    zone: Zone,
    document: Document,
    triangles: list[Triangle],
    pieces: list[tuple[int, ...]] | None,
    parted: list[list[int]],
) -> dict[str, Any]:
    def wound(ring: tuple[int, ...]) -> list[int]:
        return list(ring) if document.y_axis == "up" else [ring[0], *ring[:0:-1]]

    data: dict[str, Any] = {"name": zone.name, "kind": zone.kind, "triangles": [wound(t) for t in triangles]}
    if pieces is not None:
        data["convex"] = [wound(ring) for ring in pieces]
    if zone.circles:
        data["circles"] = [
            [*_position((x, y), document), _position((radius, 0), document)[0]]
            for x, y, radius in zone.circles
        ]
    editor = {
        "colour": zone.colour,
        "hidden": zone.hidden,
        "locked": zone.locked,
        "box": zone.is_box,
        "twin": zone.twin,
        "parted": parted,
        "held": zone.held,
    }
    return _finish(data, zone, editor)


def _point(point: Point, document: Document) -> dict[str, Any]:
    angle = scaled_angle(round(point.angle, FILE_DECIMALS), document.scale)
    data = {
        "name": point.name,
        "kind": point.kind,
        "position": _position(point.position, document),
        "angle": _number(angle if document.y_axis == "up" else -angle),
    }
    return _finish(data, point, {"twin": point.twin})


def _event(event: Event) -> dict[str, Any]:
    properties = {"properties": _sorted(event.properties)} if event.properties else {}
    return {"step": event.step, "name": event.name, **properties, **_sorted(event.extra)}


def _animation(animation: Animation) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": animation.name,
        "frames": list(animation.frames),
        # Not rounded: a tick must read back as exactly the 1000 / 60 by which a game advances.
        "durations_ms": [int(ms) if ms % 1 == 0 else ms for ms in animation.durations_ms],
        "loop": animation.loop,
    }
    events = [_event(event) for event in animation.events]
    for index, entry in animation.ignored_events:
        events.insert(index, _sorted(entry))
    if events:
        data["events"] = events
    return _finish(data, animation, {})
