"""The data of a hitbox file as a document.

The runtime checks the structure. Values under `editor` only help editing, so invalid ones are ignored.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hitbox_editor.geometry.plane import circle_ring, rounded
from hitbox_editor.geometry.rescale import scaled_angle
from hitbox_editor.geometry.tolerances import FILE_DECIMALS, ZERO_AREA
from hitbox_editor.geometry.triangulate import area_of
from hitbox_editor.model import Animation, Document, Event, Frame, Json, Point, Triangle, Vec, Zone
from hitbox_editor.model.palette import as_colour
from hitbox_editor.runtime.reading.validation import events_of, validate
from hitbox_editor.storage.paths import find_file

_SMALLEST_RADIUS = 10.0**-FILE_DECIMALS
_FARTHEST_LANDMARK = 1e9


@dataclass(frozen=True)
class _Units:
    scale: Vec
    y_sign: int

    def position(self, pair: Any) -> Vec:
        return rounded((pair[0] / self.scale[0], self.y_sign * pair[1] / self.scale[1]), FILE_DECIMALS)

    def angle(self, degrees: float) -> float:
        inverse = (1 / self.scale[0], 1 / self.scale[1])
        return round(scaled_angle(self.y_sign * float(degrees), inverse), FILE_DECIMALS) + 0.0


def from_data(data: Any, folder: Path) -> Document:
    """Returns the document in pixels with y up, and image paths from `folder`. Raises `HitboxError`."""
    validate(data)
    sx, sy = data.get("scale", (1, 1))
    y_axis = data.get("y_axis", "up")
    units = _Units((float(sx), float(sy)), 1 if y_axis == "up" else -1)
    locate = cache(lambda stated: find_file(stated, folder))
    return Document(
        frames=tuple(_frame(frame, units, locate) for frame in data["frames"]),
        animations=tuple(_animation(animation) for animation in data.get("animations", ())),
        y_axis=y_axis,
        scale=units.scale,
        **_common(data, "format version y_axis scale frames animations"),
    )


def _editor(data: Json) -> Json:
    editor = data.get("editor")
    return editor if isinstance(editor, dict) else {}


def _common(data: Json, fields: str, editor_fields: str = "") -> dict[str, Any]:
    known = {*fields.split(), "properties", "editor"}
    return {
        "properties": data.get("properties", {}),
        "editor": {key: value for key, value in _editor(data).items() if key not in editor_fields.split()},
        "extra": {key: value for key, value in data.items() if key not in known},
    }


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _FARTHEST_LANDMARK


def _pairs(value: Any) -> list[list[float]]:
    rows = value if isinstance(value, list) else []
    return [row for row in rows if isinstance(row, list) and len(row) == 2 and all(map(_is_number, row))]


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None


def _ints(values: Any) -> Any:
    return None if values is None else tuple(int(value) for value in values)


def _frame(data: Json, units: _Units, locate: Callable[[str], Path]) -> Frame:
    positions = [units.position(pair) for pair in data.get("vertices", ())]
    first: dict[Vec, int] = {}
    ids = [first.setdefault(position, index) for index, position in enumerate(positions)]
    vertices = {vertex: position for position, vertex in first.items()}
    copies: dict[tuple[int, float], int] = {}

    def add(position: Vec) -> int:
        vertex = len(positions) + len(vertices)
        vertices[vertex] = position
        return vertex

    zones = []
    for zone in data.get("zones", ()):
        own = {}
        for stated, copy in _pairs(_editor(zone).get("parted")):
            if 0 <= (index := int(stated)) < len(positions):
                if (index, copy) not in copies:
                    copies[index, copy] = add(positions[index])
                own[ids[index]] = copies[index, copy]
        triangles: list[Triangle] = []
        for triple in zone.get("triangles", ()):
            a, b, c = (own.get(ids[int(index)], ids[int(index)]) for index in triple)
            if abs(area := area_of(vertices, (a, b, c))) > ZERO_AREA:
                triangles.append((a, b, c) if area > 0 else (a, c, b))
        circles = zone.get("circles", ())
        if units.scale[0] != units.scale[1]:
            # In pixels these circles are ellipses, which only triangles can hold.
            for circle in circles:
                ring = [add(units.position(p)) for p in circle_ring(circle, circle[2] / 500)][:: units.y_sign]
                triangles += [(ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1)]
            circles = ()
        zones.append(_zone(zone, tuple(triangles), circles, units))
    editor = _editor(data)
    for pair in _pairs(editor.get("landmarks")):
        add(units.position(pair))

    width, height = _ints(data["size"])
    mirror, review, layers = editor.get("mirror_x"), editor.get("review"), editor.get("without_layers")
    flagged = tuple(filter(_text, review)) if isinstance(review, list) else ()
    return Frame(
        name=data["name"],
        size=(width, height),
        origin=rounded(data.get("origin", (width / 2, height / 2)), FILE_DECIMALS),
        image=locate(data["image"]) if data.get("image") else None,
        region=_ints(data.get("region")),
        rotated=data.get("rotated", False),
        flipped_x=data.get("flipped_x", False),
        flipped_y=data.get("flipped_y", False),
        trim_offset=_ints(data.get("trim_offset")),
        image_frame=None if data.get("image_frame") is None else int(data["image_frame"]),
        art_hash=data.get("art_hash"),
        vertices=vertices,
        zones=tuple(zones),
        points=tuple(_point(point, units) for point in data.get("points", ())),
        mirror_x=units.position((mirror, 0))[0] if _is_number(mirror) else None,
        gone=bool(editor.get("gone")),
        review=flagged or bool(review),
        background=as_colour(editor.get("background")),
        transparent=as_colour(editor.get("transparent")),
        shape_hash=_text(editor.get("shape_hash")),
        without_layers=tuple(n for n in layers if isinstance(n, str)) if isinstance(layers, list) else (),
        **_common(
            data,
            "name size origin image region rotated trim_offset image_frame art_hash vertices zones points "
            "flipped_x flipped_y",
            "landmarks mirror_x gone review background transparent shape_hash without_layers",
        ),
    )


def _zone(data: Json, triangles: tuple[Triangle, ...], circles: Any, units: _Units) -> Zone:
    editor = _editor(data)
    return Zone(
        name=data["name"],
        kind=data.get("kind", "solid"),
        triangles=triangles,
        circles=tuple(
            (*units.position((x, y)), max(_SMALLEST_RADIUS, units.position((radius, 0))[0]))
            for x, y, radius in circles
        ),
        colour=as_colour(editor.get("colour")),
        hidden=editor.get("hidden") is True,
        locked=editor.get("locked") is True,
        is_box=editor.get("box") is True,
        twin=_text(editor.get("twin")),
        held=held if type(held := editor.get("held")) is int and held > 0 else None,
        **_common(data, "name kind triangles convex circles", "colour hidden locked box twin parted held"),
    )


def _point(data: Json, units: _Units) -> Point:
    return Point(
        name=data["name"],
        position=units.position(data["position"]),
        angle=units.angle(data.get("angle", 0)),
        kind=data.get("kind", "muzzle"),
        twin=_text(_editor(data).get("twin")),
        **_common(data, "name kind position angle", "twin"),
    )


def _event(data: Json) -> Event:
    extra = {key: value for key, value in data.items() if key not in ("step", "name", "properties")}
    return Event(int(data["step"]), data["name"], data.get("properties", {}), extra)


def _animation(data: dict[str, Any]) -> Animation:
    events = events_of(data)
    listed = data["events"] if isinstance(data.get("events"), list) else []
    read = set(map(id, events))
    return Animation(
        name=data["name"],
        frames=_ints(data["frames"]),
        durations_ms=tuple(float(duration) for duration in data["durations_ms"]),
        loop=data.get("loop", True),
        events=tuple(map(_event, events)),
        ignored_events=tuple((index, entry) for index, entry in enumerate(listed) if id(entry) not in read),
        **_common(data, "name frames durations_ms loop" + (" events" if listed else "")),
    )
