"""The structural rules of the hitbox file: types, ranges, indices and unique names.

Geometry (overlapping or flat triangles, gaps) is not judged here. Unknown fields and `editor` are ignored.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

from ..errors import HitboxError, brief
from .limits import MAX_COORDINATE, MAX_FRAMES, MAX_VERTICES

FORMAT = "hitbox"
VERSION = 1

_LISTS = (list, tuple)


def validate(data: Any) -> None:
    """Raise HitboxError, naming the place and the cause, unless `data` is a well-formed hitbox file.

    Required are `format`, `version` and `frames`; a frame's `name` and `size`; a zone's `name`; a point's
    `name` and `position`; and an animation's `name`, `frames` and `durations_ms`. A whole number may be
    written `1.0`, so readers pass indices and sizes through `int`.
    """
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise HitboxError('not a hitbox file: it lacks "format": "hitbox"')
    version = _required(data, "version", "")
    _whole(version, "version", 1)
    if version > VERSION:
        _fail("version", f"{int(version)} is newer than this program reads ({VERSION}); update it")
    if data.get("y_axis", "up") not in ("up", "down"):
        _fail("y_axis", f'expected "up" or "down", found {brief(data["y_axis"])}')
    if "scale" in data:
        _numbers(data["scale"], "scale", 2)
        if min(data["scale"]) < 1 / MAX_COORDINATE:
            _fail("scale", f"expected two numbers above zero, found {brief(data['scale'])}")
    _optional(data, "properties", "", dict, "an object")
    frames = _list(_required(data, "frames", ""), "frames")
    if not frames:
        _fail("frames", "expected at least one frame")
    if len(frames) > MAX_FRAMES:
        _fail("frames", f"{len(frames):,} frames; the limit is {MAX_FRAMES:,}")
    for frame, place in _named(frames, "frames"):
        _frame(frame, place)
    for animation, place in _named(data.get("animations", ()), "animations"):
        _animation(animation, place, len(frames))


def _frame(frame: dict[str, Any], place: str) -> None:
    size = _required(frame, "size", place)
    _numbers(size, f"{place}.size", 2)
    for side in size:
        _whole(side, f"{place}.size", 1)
    for key in ("origin", "trim_offset"):
        if key in frame:
            _numbers(frame[key], f"{place}.{key}", 2)
    if "region" in frame:
        _numbers(frame["region"], f"{place}.region", 4)
        for value in frame["region"]:
            _whole(value, f"{place}.region", 0)
    if "image_frame" in frame:
        _whole(frame["image_frame"], f"{place}.image_frame", 0)
    _optional(frame, "image", place, str, "text")
    _optional(frame, "art_hash", place, str, "text")
    _optional(frame, "rotated", place, bool, "true or false")
    vertices = _list(frame.get("vertices", ()), f"{place}.vertices")
    if len(vertices) > MAX_VERTICES:
        _fail(f"{place}.vertices", f"{len(vertices):,} vertices; the limit is {MAX_VERTICES:,}")
    for index, vertex in enumerate(vertices):
        _numbers(vertex, f"{place}.vertices[{index}]", 2)
    for zone, zone_place in _named(frame.get("zones", ()), f"{place}.zones"):
        _zone(zone, zone_place, len(vertices))
    for point, point_place in _named(frame.get("points", ()), f"{place}.points"):
        _optional(point, "kind", point_place, str, "text")
        _numbers(_required(point, "position", point_place), f"{point_place}.position", 2)
        _number(point.get("angle", 0), f"{point_place}.angle")


def _zone(zone: dict[str, Any], place: str, vertex_count: int) -> None:
    _optional(zone, "kind", place, str, "text")
    for key, most, wanted in (("triangles", 3, "3"), ("convex", 8, "3 to 8")):
        for index, ring in enumerate(_list(zone.get(key, ()), f"{place}.{key}")):
            if not isinstance(ring, _LISTS) or not 3 <= len(ring) <= most:
                _fail(f"{place}.{key}[{index}]", f"expected {wanted} vertex indices, found {brief(ring)}")
            for value in ring:
                if type(value) is not int or not 0 <= value < vertex_count:
                    _index(value, f"{place}.{key}[{index}]", vertex_count, "vertices")
    for index, circle in enumerate(_list(zone.get("circles", ()), f"{place}.circles")):
        _numbers(circle, f"{place}.circles[{index}]", 3)
        if circle[2] <= 0:
            _fail(f"{place}.circles[{index}]", f"expected a radius above zero, found {brief(circle[2])}")


def _animation(animation: dict[str, Any], place: str, frame_count: int) -> None:
    frames = _list(_required(animation, "frames", place), f"{place}.frames")
    if not frames:
        _fail(f"{place}.frames", "expected at least one frame")
    for index, value in enumerate(frames):
        _index(value, f"{place}.frames[{index}]", frame_count, "frames")
    durations = _list(_required(animation, "durations_ms", place), f"{place}.durations_ms")
    if len(durations) != len(frames):
        _fail(f"{place}.durations_ms", f"{len(durations)} durations for {len(frames)} frames")
    for index, value in enumerate(durations):
        _number(value, f"{place}.durations_ms[{index}]")
        if value < 0:
            _fail(f"{place}.durations_ms[{index}]", f"a duration cannot be negative, found {brief(value)}")
    _optional(animation, "loop", place, bool, "true or false")


def _named(items: Any, place: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each object of a list with its place, after checking its unique name and its properties."""
    seen: dict[str, int] = {}
    for index, item in enumerate(_list(items, place)):
        here = f"{place}[{index}]"
        if not isinstance(item, dict):
            _fail(here, f"expected an object, found {brief(item)}")
        name = _required(item, "name", here)
        if not isinstance(name, str) or not name:
            _fail(f"{here}.name", f"expected a name, found {brief(name)}")
        if seen.setdefault(name, index) != index:
            _fail(f"{here}.name", f"{brief(name)} is already the name of {place}[{seen[name]}]")
        _optional(item, "properties", here, dict, "an object")
        yield item, here


def _fail(place: str, cause: str) -> NoReturn:
    raise HitboxError(f"{place.removeprefix('.')}: {cause}")


def _required(parent: dict[str, Any], key: str, place: str) -> Any:
    if key not in parent:
        _fail(f"{place}.{key}", "missing")
    return parent[key]


def _optional(parent: dict[str, Any], key: str, place: str, kind: type, wanted: str) -> None:
    if key in parent and not isinstance(parent[key], kind):
        _fail(f"{place}.{key}", f"expected {wanted}, found {brief(parent[key])}")


def _list(value: Any, place: str) -> list[Any] | tuple[Any, ...]:
    if not isinstance(value, _LISTS):
        _fail(place, f"expected a list, found {brief(value)}")
    return value


def _number(value: Any, place: str) -> None:
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        _fail(place, f"expected a number, found {brief(value)}")
    if not -MAX_COORDINATE <= value <= MAX_COORDINATE:
        _fail(place, f"expected a finite number within {MAX_COORDINATE:,.0f} of zero, found {brief(value)}")


def _numbers(value: Any, place: str, count: int) -> None:
    if not isinstance(value, _LISTS) or len(value) != count:
        _fail(place, f"expected a list of {count} numbers, found {brief(value)}")
    for item in value:
        _number(item, place)


def _whole(value: Any, place: str, least: int) -> None:
    _number(value, place)
    if value != int(value) or value < least:
        _fail(place, f"expected a whole number of at least {least}, found {brief(value)}")


def _index(value: Any, place: str, count: int, things: str) -> None:
    _number(value, place)
    if value != int(value):
        _fail(place, f"expected an index, found {brief(value)}")
    if not 0 <= value < count:
        _fail(place, f"index {int(value)} is out of range for {count} {things}")
