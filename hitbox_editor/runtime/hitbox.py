"""What a hitbox file holds, in world units about each frame's origin. It is shared, so read-only."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import Any, NamedTuple

from .collision import mesh
from .collision.shapes import Shape, build_shape
from .collision.zone import Zone
from .errors import HitboxError, brief
from .numeric import KNOWN_KINDS, Vec, bounded, finite, positive, vector

Properties = Mapping[str, Any] | None


class Point(NamedTuple):
    """A named position with a direction in degrees, such as a muzzle."""

    name: str
    kind: str
    position: Vec
    angle: float
    properties: dict[str, Any]


class Frame:
    """One frame's zones and points. `size`, `origin`, `region` and `trim_offset` are pixels, y down."""

    def __init__(
        self,
        name: str,
        size: tuple[int, int],
        origin: Vec,
        zones: Iterable[Zone],
        points: Iterable[Point] = (),
        *,
        properties: dict[str, Any] | None = None,
        image: str | None = None,
        region: tuple[int, ...] | None = None,
        rotated: bool = False,
        trim_offset: Vec = (0, 0),
        image_frame: int = 0,
        flipped_x: bool = False,
        flipped_y: bool = False,
        transparent: str | None = None,
    ) -> None:
        self.name = name
        self.size = size
        self.origin = origin
        self.zones = tuple(zones)
        self.points = tuple(points)
        self.properties = properties or {}
        self.image = image
        """A path with `/`, relative to the hitbox file, or None."""
        self.region = region
        """x, y, w, h as it lies on the sheet, or None for the whole image."""
        self.rotated = rotated
        """Whether the region is stored rotated clockwise."""
        self.flipped_x = flipped_x
        """Whether to mirror the region's art left to right, after undoing `rotated`. The zones stay."""
        self.flipped_y = flipped_y
        self.trim_offset = trim_offset
        self.image_frame = image_frame
        self.transparent = transparent
        """The image's colour key as `#rrggbb`, which is not to be drawn, or None."""
        self._index()

    def zone(self, name: str) -> Zone:
        """The zone of this name. Raises HitboxError if this frame has none."""
        if not isinstance(name, str) or name not in self._zones:
            names = brief([zone.name for zone in self.zones], 200)
            raise HitboxError(f"frame {brief(self.name)} has no zone {brief(name)}; it has {names}")
        return self._zones[name]

    def _index(self) -> None:
        self._shapes: list[Shape | None] = [None] * 4
        self._zones = {zone.name: zone for zone in reversed(self.zones)}
        KNOWN_KINDS.update([zone.kind for zone in self.zones], [point.kind for point in self.points])

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no caches, so that their classes are free to change."""
        return {name: value for name, value in vars(self).items() if name not in ("_shapes", "_zones")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older release's pickle lacks the later attributes."""
        vars(self).update({"flipped_x": False, "flipped_y": False, "transparent": None, **state})
        self._index()

    def _shape(self, flip: int) -> Shape:
        shape = self._shapes[flip]
        if shape is None:
            shape = self._shapes[flip] = build_shape(self.zones, flip)
        return shape

    def __repr__(self) -> str:
        return f"<Frame {self.name!r}: {len(self.zones)} zones>"


class Event(NamedTuple):
    """Something that happens when an animation enters a step, an index into its frames."""

    name: str
    step: int
    properties: dict[str, Any]


class _AnimationFields(NamedTuple):
    name: str
    frames: tuple[int, ...]
    durations_ms: tuple[float, ...]
    loop: bool
    properties: dict[str, Any]


class Animation(_AnimationFields):
    """Frame indices in playing order, with how long each shows. As a tuple it is its first five fields."""

    events: tuple[Event, ...] = ()

    @property
    def duration_ms(self) -> float:
        """The length of one pass through the frames."""
        return sum(self.durations_ms)


class Hitbox:
    """The frames and animations of one sprite. Make one with `load`, or with the class methods below."""

    def __init__(
        self,
        frames: Iterable[Frame],
        animations: Iterable[Animation] = (),
        *,
        y_axis: str | None = None,
        scale: Vec = (1.0, 1.0),
        properties: dict[str, Any] | None = None,
    ) -> None:
        self.frames = tuple(frames)
        self.animations: Mapping[str, Animation] = {animation.name: animation for animation in animations}
        self.y_axis = y_axis
        """Either "up" or "down"; None for the primitive shapes, which work with either."""
        self.scale = scale
        """World units per pixel, in x and y."""
        self.properties = properties or {}
        self.path: str | None = None
        """The absolute path of the file that `load` read."""
        self._indices = {frame.name: index for index, frame in enumerate(self.frames)}
        self._ends = {name: list(accumulate(each.durations_ms)) for name, each in self.animations.items()}

    def frame_index(self, name: str) -> int:
        """The index of the frame of this name. Raises HitboxError if there is none."""
        if not isinstance(name, str) or name not in self._indices:
            raise HitboxError(f"no frame {brief(name)}; there are {brief(list(self._indices), 200)}")
        return self._indices[name]

    def frame_at(self, animation: str, ms: float) -> int:
        """The index of the frame that shows `ms` into an animation; one that does not loop holds its end."""
        played, ends = self._animation(animation), self._ends[animation]
        ms = finite(ms, "ms")
        ms = ms % ends[-1] if played.loop and ends[-1] else max(ms, 0.0)
        return played.frames[min(bisect(ends, ms), len(ends) - 1)]

    def _animation(self, name: str) -> Animation:
        if not isinstance(name, str) or name not in self.animations:
            raise HitboxError(f"no animation {brief(name)}; there are {brief(list(self.animations), 200)}")
        return self.animations[name]

    @classmethod
    def circle(cls, radius: float, *, kind: str = "solid", properties: Properties = None) -> Hitbox:
        """A centred circle."""
        radius = positive(radius, "radius")
        return cls._from_zone(Zone("hull", kind, 0, (), [(0.0, 0.0, radius)], {}), radius, radius, properties)

    @classmethod
    def box(cls, w: float, h: float, *, kind: str = "solid", properties: Properties = None) -> Hitbox:
        """A centred box."""
        return cls._box(positive(w, "w"), positive(h, "h"), kind, properties)

    @classmethod
    def _box(cls, w: float, h: float, kind: str = "solid", properties: Properties = None) -> Hitbox:
        x, y = w / 2, h / 2
        ring = ((-x, -y), (x, -y), (x, y), (-x, y))
        zone = Zone("hull", kind, 0, mesh.fan(ring), (), {})
        zone._pieces = zone._outlines = (ring,)
        return cls._from_zone(zone, x, y, properties)

    @classmethod
    def segment(
        cls, x0: float, y0: float, x1: float, y1: float, *, kind: str = "solid", properties: Properties = None
    ) -> Hitbox:
        """A line with no thickness. With both ends the same it is a point."""
        a, b = (bounded(x0, "x0"), bounded(y0, "y0")), (bounded(x1, "x1"), bounded(y1, "y1"))
        zone = Zone("hull", kind, 0, (), [(*a, 0.0)] if a == b else (), {})
        zone._pieces = zone._outlines = () if a == b else ((a, b),)
        return cls._from_zone(zone, max(abs(a[0]), abs(b[0])), max(abs(a[1]), abs(b[1])), properties)

    @classmethod
    def polygon(
        cls, points: Iterable[Sequence[float]], *, kind: str = "solid", properties: Properties = None
    ) -> Hitbox:
        """An outline, convex or not, of either winding. Raises HitboxError if it crosses itself."""
        try:
            points = iter(points)
        except TypeError:
            raise HitboxError(f"a polygon needs a list of points, not {brief(points)}") from None
        pairs = (vector(point, "a point") for point in points)
        ring = [(bounded(x, "a point"), bounded(y, "a point")) for x, y in pairs]
        zone = Zone("hull", kind, 0, mesh.triangulate(ring), (), {})
        if not zone.triangles:
            raise HitboxError("a polygon needs at least three points that are not on one line")
        return cls._from_zone(zone, max(abs(x) for x, _ in ring), max(abs(y) for _, y in ring), properties)

    @classmethod
    def _from_zone(cls, zone: Zone, half_width: float, half_height: float, properties: Properties) -> Hitbox:
        if not isinstance(zone.kind, str):
            raise HitboxError(f"kind must be text, not {brief(zone.kind)}")
        if not isinstance(properties, Mapping | None):
            raise HitboxError(f"properties must be a dict, not {brief(properties)}")
        zone.properties.update(properties or {})
        w, h = max(1, ceil(2 * half_width)), max(1, ceil(2 * half_height))
        return cls([Frame("hull", (w, h), (w / 2, h / 2), [zone])])

    def __repr__(self) -> str:
        more = f" and {len(self.frames) - 1} more frames" if len(self.frames) > 1 else ""
        return f"<Hitbox {self.frames[0].name!r}{more}>"
