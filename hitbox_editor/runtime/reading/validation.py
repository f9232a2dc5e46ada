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


class FieldError(HitboxError):
    """An invalid field, whose path (such as `frames[0].size`) is `field`."""

    field: str


def validate(data: Any) -> None:
    """Raise HitboxError, naming the field and the cause, unless `data` is a well-formed hitbox file.

    Required are `format`, `version` and `frames`; a frame's `name` and `size`; a zone's `name`; a point's
    `name` and `position`; and an animation's `name`, `frames` and `durations_ms`. An integer may be
    written `1.0`, so readers pass indices and sizes through `int`.
    """
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise HitboxError('not a hitbox file: it lacks "format": "hitbox"')
    version = _required(data, "version", "")
    _integer(version, "version", 1)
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
    for frame, path in _named(frames, "frames"):
        _frame(frame, path)
    for animation, path in _named(data.get("animations", ()), "animations"):
        _animation(animation, path, len(frames))


def _frame(frame: dict[str, Any], path: str) -> None:
    size = _required(frame, "size", path)
    _numbers(size, f"{path}.size", 2)
    for side in size:
        _integer(side, f"{path}.size", 1)
    for key in ("origin", "trim_offset"):
        if key in frame:
            _numbers(frame[key], f"{path}.{key}", 2)
    if "region" in frame:
        _numbers(frame["region"], f"{path}.region", 4)
        for value in frame["region"]:
            _integer(value, f"{path}.region", 0)
    if "image_frame" in frame:
        _integer(frame["image_frame"], f"{path}.image_frame", 0)
    _optional(frame, "image", path, str, "text")
    _optional(frame, "art_hash", path, str, "text")
    for key in ("rotated", "flipped_x", "flipped_y"):
        _optional(frame, key, path, bool, "true or false")
    vertices = _list(frame.get("vertices", ()), f"{path}.vertices")
    if len(vertices) > MAX_VERTICES:
        _fail(f"{path}.vertices", f"{len(vertices):,} vertices; the limit is {MAX_VERTICES:,}")
    for index, vertex in enumerate(vertices):
        _numbers(vertex, f"{path}.vertices[{index}]", 2)
    for zone, zone_path in _named(frame.get("zones", ()), f"{path}.zones"):
        _zone(zone, zone_path, len(vertices))
    for point, point_path in _named(frame.get("points", ()), f"{path}.points"):
        _optional(point, "kind", point_path, str, "text")
        _numbers(_required(point, "position", point_path), f"{point_path}.position", 2)
        _number(point.get("angle", 0), f"{point_path}.angle")


def _zone(zone: dict[str, Any], path: str, vertex_count: int) -> None:
    _optional(zone, "kind", path, str, "text")
    for key, most, wanted in (("triangles", 3, "3"), ("convex", 8, "3 to 8")):
        for index, ring in enumerate(_list(zone.get(key, ()), f"{path}.{key}")):
            if not isinstance(ring, _LISTS) or not 3 <= len(ring) <= most:
                _fail(f"{path}.{key}[{index}]", f"expected {wanted} vertex indices, found {brief(ring)}")
            for value in ring:
                if type(value) is not int or not 0 <= value < vertex_count:
                    _index(value, f"{path}.{key}[{index}]", vertex_count, "vertices")
    for index, circle in enumerate(_list(zone.get("circles", ()), f"{path}.circles")):
        _numbers(circle, f"{path}.circles[{index}]", 3)
        if circle[2] <= 0:
            _fail(f"{path}.circles[{index}]", f"expected a radius above zero, found {brief(circle[2])}")


def _animation(animation: dict[str, Any], path: str, frame_count: int) -> None:
    frames = _list(_required(animation, "frames", path), f"{path}.frames")
    if not frames:
        _fail(f"{path}.frames", "expected at least one frame")
    for index, value in enumerate(frames):
        _index(value, f"{path}.frames[{index}]", frame_count, "frames")
    durations = _list(_required(animation, "durations_ms", path), f"{path}.durations_ms")
    if len(durations) != len(frames):
        _fail(f"{path}.durations_ms", f"{len(durations)} durations for {len(frames)} frames")
    for index, value in enumerate(durations):
        _number(value, f"{path}.durations_ms[{index}]")
        if value < 0:
            _fail(f"{path}.durations_ms[{index}]", f"a duration cannot be negative, found {brief(value)}")
    _optional(animation, "loop", path, bool, "true or false")


def events_of(animation: dict[str, Any]) -> list[dict[str, Any]]:
    """The well-formed events of a valid animation.

    Anything else under `events` is no error: a file may have used that name for an unknown field of its own.
    """
    events = animation.get("events")
    return [
        event
        for event in (events if isinstance(events, _LISTS) else ())
        if isinstance(event, dict)
        and type(event.get("step")) in (int, float)
        and event["step"] in range(len(animation["frames"]))
        and isinstance(event.get("name"), str)
        and event["name"]
        and isinstance(event.get("properties", {}), dict)
    ]


def _named(items: Any, path: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each object of a list with its path, after checking its unique name and its properties."""
    seen: dict[str, int] = {}
    for index, item in enumerate(_list(items, path)):
        here = f"{path}[{index}]"
        if not isinstance(item, dict):
            _fail(here, f"expected an object, found {brief(item)}")
        name = _required(item, "name", here)
        if not isinstance(name, str) or not name:
            _fail(f"{here}.name", f"expected a name, found {brief(name)}")
        if seen.setdefault(name, index) != index:
            _fail(f"{here}.name", f"{brief(name)} is already the name of {path}[{seen[name]}]")
        _optional(item, "properties", here, dict, "an object")
        yield item, here


def _fail(path: str, cause: str) -> NoReturn:
    error = FieldError(f"{path.removeprefix('.')}: {cause}")
    error.field = path.removeprefix(".")
    raise error


def _required(parent: dict[str, Any], key: str, path: str) -> Any:
    if key not in parent:
        _fail(f"{path}.{key}", "missing")
    return parent[key]


def _optional(parent: dict[str, Any], key: str, path: str, kind: type, wanted: str) -> None:
    if key in parent and not isinstance(parent[key], kind):
        _fail(f"{path}.{key}", f"expected {wanted}, found {brief(parent[key])}")


def _list(value: Any, path: str) -> list[Any] | tuple[Any, ...]:
    if not isinstance(value, _LISTS):
        _fail(path, f"expected a list, found {brief(value)}")
    return value


def _number(value: Any, path: str) -> None:
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        _fail(path, f"expected a number, found {brief(value)}")
    if not -MAX_COORDINATE <= value <= MAX_COORDINATE:
        _fail(path, f"expected a finite number within {MAX_COORDINATE:,.0f} of zero, found {brief(value)}")


def _numbers(value: Any, path: str, count: int) -> None:
    if not isinstance(value, _LISTS) or len(value) != count:
        _fail(path, f"expected a list of {count} numbers, found {brief(value)}")
    for item in value:
        _number(item, path)


def _integer(value: Any, path: str, least: int) -> None:
    _number(value, path)
    if value != int(value) or value < least:
        _fail(path, f"expected a whole number of at least {least}, found {brief(value)}")


def _index(value: Any, path: str, count: int, things: str) -> None:
    _number(value, path)
    if value != int(value):
        _fail(path, f"expected an index, found {brief(value)}")
    if not 0 <= value < count:
        _fail(path, f"index {int(value)} is out of range for {count} {things}")
