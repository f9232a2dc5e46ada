"""What a view of some frames should show: their painted pixels, zones and points, without the padding."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from hitbox_editor.art.frames import frame_image, without_colour
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import file_stamp

_MAX_OVERHANG = 2
"""Zones are framed up to this many frame sizes outside the frame, so that a stray one cannot hide the art."""
_GROUP_PIXELS, _GROUP_FRAMES = 8 << 20, (8, 256)
"""Frames that are framed together are all read at once, so a longer run is framed a part at a time."""
_MOST_CACHED = 8192
_painted: dict[object, tuple[int, int, int, int] | None] = {}


class Bounds(NamedTuple):
    """An AABB in hull coordinates."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def shifted(self, dx: float, dy: float) -> "Bounds":
        return Bounds(self.left + dx, self.bottom + dy, self.right + dx, self.top + dy)


def union(boxes: Iterable[Bounds]) -> Bounds:
    left, bottom, right, top = zip(*boxes, strict=True)
    return Bounds(min(left), min(bottom), max(right), max(top))


def cell_bounds(frame: Frame) -> Bounds:
    """Returns the AABB of the whole frame, padding included."""
    return Bounds(*frame.to_hull(0, frame.size[1]), *frame.to_hull(frame.size[0], 0))


def painted_bounds(frame: Frame) -> Bounds | None:
    """Returns the AABB of the frame's visible pixels, or None if it has none or they cannot be read."""
    if frame.image is None:
        return None
    key = (frame.art_key(), frame.background, file_stamp(frame.image))
    if len(_painted) > _MOST_CACHED:
        _painted.clear()
    box = _painted[key] = _painted[key] if key in _painted else _painted_box(frame)
    return box and Bounds(*frame.to_hull(box[0], box[3]), *frame.to_hull(box[2], box[1]))


def _painted_box(frame: Frame) -> tuple[int, int, int, int] | None:
    try:
        image = frame_image(frame)
    except HitboxError:
        return None
    return (without_colour(image, frame.background) if frame.background else image).getbbox(alpha_only=True)


def _hull_bounds(frame: Frame) -> Bounds | None:
    """Returns the AABB of the zones, landmarks and points, grown to the edges of the art's pixels."""
    positions = [*frame.vertices.values(), *(point.position for point in frame.points)]
    positions += [(x + s * r, y + s * r) for zone in frame.zones for x, y, r in zone.circles for s in (-1, 1)]
    if not positions:
        return None
    (width, height), (xs, ys) = frame.size, zip(*positions, strict=True)
    limit = _MAX_OVERHANG * max(width, height, 32)

    def corner(x: float, y: float, outward: int) -> tuple[float, float]:
        u, v = frame.to_image(x, y)
        u, v = outward * math.ceil(outward * u), -outward * math.ceil(-outward * v)
        return frame.to_hull(max(-limit, min(width + limit, u)), max(-limit, min(height + limit, v)))

    return Bounds(*corner(min(xs), min(ys), -1), *corner(max(xs), max(ys), 1))


def bounds_of(frames: Iterable[Frame], within: Frame | None = None) -> Bounds:
    """Returns the AABB of these frames' visible pixels, zones and points. With no pixels, cells stand in.

    Their origins are aligned, except that a frame as large as `within` is laid over it, as on the canvas.
    """
    painted: list[Bounds] = []
    cells: list[Bounds] = []
    hulls: list[Bounds] = []
    for frame in frames:
        (x, y), (to_x, to_y) = (
            frame.origin,
            (within if within and within.size == frame.size else frame).origin,
        )
        for found, box in (
            (painted, painted_bounds(frame)),
            (cells, cell_bounds(frame)),
            (hulls, _hull_bounds(frame)),
        ):
            found += [box.shifted(x - to_x, to_y - y)] if box else []
    return union([*(painted or cells), *hulls])


class Framing:
    """The bounds of a document's frames, which are the same for all frames that play together."""

    def __init__(self, document: Document, animation: str | None = None) -> None:
        """`animation` is preferred for a frame that is in several."""
        self.document, self.animation = document, animation
        self._bounds: dict[tuple[int, ...], Bounds] = {}

    def group(self, index: int) -> tuple[int, ...]:
        """Returns the frames of this frame's animation or, if it is in none, all such frames of its size."""
        return self._groups[index]

    def bounds(self, index: int) -> Bounds:
        """Returns the bounds of the frame's group, with origins aligned."""
        return self.bounds_of(self.group(index))

    def bounds_of(self, indices: tuple[int, ...]) -> Bounds:
        if indices not in self._bounds:
            self._bounds[indices] = bounds_of(self.document.frames[index] for index in indices)
        return self._bounds[indices]

    @cached_property
    def _groups(self) -> dict[int, tuple[int, ...]]:
        frames, animations = self.document.frames, self.document.animations
        animated = {index for each in animations for index in each.frames}
        by_size: dict[tuple[int, int], list[int]] = {}
        for index, frame in enumerate(frames):
            if index not in animated:
                by_size.setdefault(frame.size, []).append(index)
        preferred_first = sorted(animations, key=lambda each: each.name != self.animation)
        runs: list[Sequence[int]] = [*by_size.values(), *(each.frames for each in reversed(preferred_first))]
        groups = {}
        for run in filter(None, runs):
            width, height = frames[run[0]].size
            most = max(_GROUP_FRAMES[0], min(_GROUP_FRAMES[1], _GROUP_PIXELS // (width * height)))
            distinct = tuple(dict.fromkeys(run))
            for start in range(0, len(distinct), most):
                part = distinct[start : start + most]
                groups.update(dict.fromkeys(part, part))
        return groups
