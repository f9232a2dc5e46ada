"""The document as plain, immutable data.

Positions are pixels from the frame's origin with y up, and angles are degrees from +x toward +y,
whatever the file's `y_axis` and `scale`: only storage and the exporters convert.

Every level has three mappings, which are replaced and never changed in place: `properties` (the
game's own values), `editor` (keys of the file's `editor` object that have no field here) and `extra`
(unknown fields, kept so that they survive a save).
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

Vec = tuple[float, float]
Triangle = tuple[int, int, int]
Circle = tuple[float, float, float]
Json = Mapping[str, Any]
YAxis = Literal["up", "down"]

ZONE_KINDS = ("solid", "hurt", "hit", "push", "sensor")
POINT_KINDS = ("muzzle", "anchor", "exhaust")

_ART_FIELDS = (
    *("image", "image_frame", "region", "trim_offset"),
    *("rotated", "flipped_x", "flipped_y", "transparent", "without_layers"),
)


@dataclass(frozen=True, slots=True)
class Zone:
    """A named area: counter-clockwise triangles of vertex ids, and circles."""

    name: str
    kind: str = "solid"
    triangles: tuple[Triangle, ...] = ()
    circles: tuple[Circle, ...] = ()
    properties: Json = field(default_factory=dict)
    colour: str | None = None
    """`#rrggbb`, or None for the palette's choice."""
    hidden: bool = False
    locked: bool = False
    is_box: bool = False
    """Dragging a corner keeps the zone an axis-aligned rectangle."""
    twin: str | None = None
    """The zone that live mirroring updates along with this one; its own name if it is symmetric."""
    editor: Json = field(default_factory=dict)
    extra: Json = field(default_factory=dict)
    held: int | None = None
    """The editor keeps one shape for the zones that have this name and this number."""

    def vertex_ids(self) -> set[int]:
        return {vertex for triangle in self.triangles for vertex in triangle}

    def is_empty(self) -> bool:
        return not self.triangles and not self.circles


@dataclass(frozen=True, slots=True)
class Point:
    """A named position with a direction, such as a muzzle."""

    name: str
    position: Vec
    angle: float = 0.0
    kind: str = "muzzle"
    properties: Json = field(default_factory=dict)
    twin: str | None = None
    editor: Json = field(default_factory=dict)
    extra: Json = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Frame:
    """One picture and its hull. `size`, `origin`, `region` and `trim_offset` are image pixels, y down."""

    name: str
    size: tuple[int, int]
    origin: Vec
    image: Path | None = None
    """Absolute."""
    region: tuple[int, int, int, int] | None = None
    rotated: bool = False
    trim_offset: tuple[int, int] | None = None
    image_frame: int | None = None
    art_hash: str | None = None
    vertices: Mapping[int, Vec] = field(default_factory=dict)
    """Positions by a stable id. A vertex that no zone uses is a loose landmark."""
    zones: tuple[Zone, ...] = ()
    points: tuple[Point, ...] = ()
    properties: Json = field(default_factory=dict)
    mirror_x: float | None = None
    """The x of the live mirroring axis, or None while it is off."""
    gone: bool = False
    """The art has left its source, and only the hull remains."""
    review: tuple[str, ...] | bool = False
    """The zones and points that are flagged as needing review, or True for the whole hull."""
    background: str | None = None
    """`#rrggbb`: the colour that was detected or picked as empty, for fitting art that has no alpha."""
    transparent: str | None = None
    """`#rrggbb`: the image's colour key, whose pixels are read as transparent."""
    flipped_x: bool = False
    """The region is stored mirrored left to right. It is flipped back after `rotated` is undone."""
    flipped_y: bool = False
    shape_hash: str | None = None
    """The shape, apart from its colours, of the art that `art_hash` is of."""
    without_layers: tuple[str, ...] = ()
    """The layers of an Aseprite image that are not part of the art, each as `group/name`."""
    editor: Json = field(default_factory=dict)
    extra: Json = field(default_factory=dict)

    def is_stored_upright(self) -> bool:
        """Returns whether the art lies on its image neither rotated nor flipped."""
        return not (self.rotated or self.flipped_x or self.flipped_y)

    def is_whole_image(self) -> bool:
        """Returns whether the frame shows all of its image, as it is."""
        return self.region is None and self.trim_offset is None and self.is_stored_upright()

    def has_own_key(self) -> bool:
        """Returns whether the colour key was detected or picked here, rather than named by the source."""
        return self.transparent is not None and self.transparent == self.background

    def with_art_of(self, other: Frame) -> Frame:
        """Returns the frame showing the pixels that `other` shows. Its size and hull stay."""
        return replace(self, **{name: getattr(other, name) for name in _ART_FIELDS})

    def art_key(self) -> tuple[object, ...]:
        """Returns a key that is equal for frames that show the same pixels of the same file."""
        return (self.size, *(getattr(self, name) for name in _ART_FIELDS))

    def zone(self, name: str | None) -> Zone | None:
        return next((zone for zone in self.zones if zone.name == name), None)

    def point(self, name: str | None) -> Point | None:
        return next((point for point in self.points if point.name == name), None)

    def with_zone(self, zone: Zone) -> Frame:
        """Returns the frame with the zone of that name replaced, or added last."""
        if self.zone(zone.name) is None:
            return replace(self, zones=(*self.zones, zone))
        return replace(self, zones=tuple(zone if old.name == zone.name else old for old in self.zones))

    def with_point(self, point: Point) -> Frame:
        """Returns the frame with the point of that name replaced, or added last."""
        if self.point(point.name) is None:
            return replace(self, points=(*self.points, point))
        return replace(self, points=tuple(point if old.name == point.name else old for old in self.points))

    def used_ids(self) -> set[int]:
        return {vertex for zone in self.zones for triangle in zone.triangles for vertex in triangle}

    def loose_ids(self) -> set[int]:
        return self.vertices.keys() - self.used_ids()

    def next_id(self) -> int:
        return max(self.vertices, default=-1) + 1

    def item_names(self) -> list[str]:
        """Returns the names of the zones and then of the points, each once."""
        return list(dict.fromkeys([zone.name for zone in self.zones] + [point.name for point in self.points]))

    def flagged_names(self) -> list[str]:
        """Returns the names in `review` that the frame still has."""
        return [] if isinstance(self.review, bool) else [n for n in self.item_names() if n in self.review]

    def open_zones(self) -> list[Zone]:
        """Returns the zones that are neither hidden nor locked."""
        return [zone for zone in self.zones if not zone.hidden and not zone.locked]

    def is_annotated(self) -> bool:
        """Returns whether the frame has any zone, point or landmark."""
        return bool(self.zones or self.points or self.vertices)

    def to_hull(self, u: float, v: float) -> Vec:
        return (u - self.origin[0], self.origin[1] - v)

    def to_image(self, x: float, y: float) -> Vec:
        return (x + self.origin[0], self.origin[1] - y)


@dataclass(frozen=True, slots=True)
class Event:
    """Something that a game does when an animation enters a step, such as a footstep."""

    step: int
    """An index into the animation's `frames`."""
    name: str
    properties: Json = field(default_factory=dict)
    extra: Json = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Animation:
    """Frame indices in playing order, with one duration each. Each entry is a step."""

    name: str
    frames: tuple[int, ...]
    durations_ms: tuple[float, ...]
    loop: bool = True
    properties: Json = field(default_factory=dict)
    editor: Json = field(default_factory=dict)
    extra: Json = field(default_factory=dict)
    events: tuple[Event, ...] = ()
    ignored_events: tuple[tuple[int, Any], ...] = ()
    """The entries of the file's `events` list that are not events, each after its index in that list."""


@dataclass(frozen=True, slots=True)
class Document:
    """A whole hitbox file. `y_axis` and `scale` say only how it is written."""

    frames: tuple[Frame, ...]
    animations: tuple[Animation, ...] = ()
    y_axis: YAxis = "up"
    scale: Vec = (1.0, 1.0)
    properties: Json = field(default_factory=dict)
    editor: Json = field(default_factory=dict)
    extra: Json = field(default_factory=dict)

    def with_frame(self, index: int, frame: Frame) -> Document:
        return replace(self, frames=(*self.frames[:index], frame, *self.frames[index + 1 :]))

    def images(self) -> set[Path]:
        return {frame.image for frame in self.frames if frame.image is not None}


def blank_frame(name: str, size: tuple[int, int], image: Path | None = None) -> Frame:
    """Returns a frame with no hull and its origin at the centre."""
    return Frame(name, size, (size[0] / 2, size[1] / 2), image)
