"""A body's state: its pose, frame and collision filters."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index as as_index
from typing import Any, Protocol

from .collision.placed import PlacedShape
from .collision.shapes import FLIP_X, FLIP_Y
from .errors import HitboxError, brief
from .hitbox import Hitbox
from .numeric import finite, positive

ALL_LAYERS = 0xFFFFFFFF
"""The mask that collides with all 32 layers."""

MIXED_AXES = "one hitbox was loaded with y up and another with y down; pass the same y_axis to every load"


def layer_bits(value: Any, name: str) -> int:
    """`value` as 32 layer bits; `~bits` works too. Raises HitboxError for anything else."""
    try:
        if -ALL_LAYERS - 1 <= (bits := as_index(value)) <= ALL_LAYERS:
            return bits & ALL_LAYERS
    except TypeError:
        pass
    raise HitboxError(f"{name} must be an integer of at most 32 bits, not {brief(value)}")


class Owner(Protocol):
    """What a body tells its world's store."""

    def moved(self, body: Any) -> None: ...
    def changed(self, body: Any) -> None: ...
    def swap_axis(self, old: str | None, new: str | None) -> None: ...


class Placement(PlacedShape):
    """The attributes of a Body. Each setter validates its value and tells the body's world."""

    __slots__ = (
        "__weakref__",
        "_enabled",
        "_flip",
        "_frame",
        "_hitbox",
        "_layer",
        "_mask",
        "_own_layer",
        "_static",
        "_store",
        "data",
    )

    def __init__(
        self,
        hitbox: Hitbox,
        x: float = 0.0,
        y: float = 0.0,
        angle: float = 0.0,
        scale: float = 1.0,
        flip_x: bool = False,
        flip_y: bool = False,
        frame: int | str = 0,
        *,
        data: Any = None,
        layer: int = 1,
        mask: int = ALL_LAYERS,
        static: bool = False,
        enabled: bool = True,
    ) -> None:
        self._hitbox = checked_hitbox(hitbox)
        self._pose = [finite(x, "x"), finite(y, "y"), finite(angle, "angle")]
        self._at = 0
        self._scale = positive(scale, "scale")
        self._flip = (FLIP_X if flip_x else 0) | (FLIP_Y if flip_y else 0)
        self._frame = self._frame_index(frame)
        self._own_layer, self._mask = layer_bits(layer, "layer"), layer_bits(mask, "mask")
        self._enabled = bool(enabled)
        self._layer = self._own_layer if enabled else 0
        """The layer as a world sees it: a disabled body is on none, so it meets nothing."""
        self._static = bool(static)
        self._shape = hitbox.frames[self._frame]._shape(self._flip)
        self._store: Owner | None = None
        self._cache = None
        self.data = data
        """The game's own object."""

    @property
    def x(self) -> float:
        return self._pose[self._at]

    @x.setter
    def x(self, value: float) -> None:
        self._pose[self._at] = finite(value, "x")
        if self._store is not None:
            self._store.moved(self)

    @property
    def y(self) -> float:
        return self._pose[self._at + 1]

    @y.setter
    def y(self, value: float) -> None:
        self._pose[self._at + 1] = finite(value, "y")
        if self._store is not None:
            self._store.moved(self)

    @property
    def angle(self) -> float:
        """Degrees; a positive angle rotates +x toward +y."""
        return self._pose[self._at + 2]

    @angle.setter
    def angle(self, value: float) -> None:
        self._pose[self._at + 2] = finite(value, "angle")
        if self._store is not None:
            self._store.moved(self)

    @property
    def pose(self) -> tuple[float, float, float]:
        """x, y and angle together."""
        pose, at = self._pose, self._at
        return pose[at], pose[at + 1], pose[at + 2]

    @pose.setter
    def pose(self, value: Sequence[float]) -> None:
        try:
            x, y, angle = value
        except (TypeError, ValueError):
            raise HitboxError(f"a pose must be (x, y, angle), not {brief(value)}") from None
        pose, at = self._pose, self._at
        pose[at], pose[at + 1], pose[at + 2] = finite(x, "x"), finite(y, "y"), finite(angle, "angle")
        if self._store is not None:
            self._store.moved(self)

    @property
    def scale(self) -> float:
        return self._scale

    @scale.setter
    def scale(self, value: float) -> None:
        self._set_shape(self._frame, self._flip, positive(value, "scale"))

    @property
    def flip_x(self) -> bool:
        """Whether left and right are swapped, about the origin."""
        return bool(self._flip & FLIP_X)

    @flip_x.setter
    def flip_x(self, value: bool) -> None:
        self._set_shape(self._frame, self._flip | FLIP_X if value else self._flip & FLIP_Y, self._scale)

    @property
    def flip_y(self) -> bool:
        """Whether top and bottom are swapped, about the origin."""
        return bool(self._flip & FLIP_Y)

    @flip_y.setter
    def flip_y(self, value: bool) -> None:
        self._set_shape(self._frame, self._flip | FLIP_Y if value else self._flip & FLIP_X, self._scale)

    @property
    def frame(self) -> int:
        """An index into `hitbox.frames`. It can also be set by the frame's name."""
        return self._frame

    @frame.setter
    def frame(self, value: int | str) -> None:
        self._set_shape(self._frame_index(value), self._flip, self._scale)

    @property
    def hitbox(self) -> Hitbox:
        """Setting another keeps the frame's index if the new one has it, and goes to frame 0 if not."""
        return self._hitbox

    @hitbox.setter
    def hitbox(self, value: Hitbox) -> None:
        checked_hitbox(value)
        if self._store is not None:
            self._store.swap_axis(self._hitbox.y_axis, value.y_axis)
        self._hitbox = value
        self._set_shape(self._frame if self._frame < len(value.frames) else 0, self._flip, self._scale)

    @property
    def layer(self) -> int:
        """Bits. In a world, two bodies collide if the layer of each shares a bit with the other's mask."""
        return self._own_layer

    @layer.setter
    def layer(self, value: int) -> None:
        self._set_layer(layer_bits(value, "layer"), self._enabled)

    @property
    def enabled(self) -> bool:
        """A disabled body stays in its world, but meets nothing in any of the world's queries."""
        return self._enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        self._set_layer(self._own_layer, bool(value))

    @property
    def mask(self) -> int:
        """The layers that this body collides with in a world."""
        return self._mask

    @mask.setter
    def mask(self, value: int) -> None:
        self._mask = layer_bits(value, "mask")
        self._notify_world()

    @property
    def static(self) -> bool:
        """Static bodies never collide with each other in a world, and cost little while they stay put."""
        return self._static

    @static.setter
    def static(self, value: bool) -> None:
        if bool(value) != self._static:
            self._static = bool(value)
            self._notify_world()

    def _set_layer(self, layer: int, enabled: bool) -> None:
        if layer != self._own_layer or enabled != self._enabled:
            self._own_layer, self._enabled, self._layer = layer, enabled, layer if enabled else 0
            self._notify_world()

    def _frame_index(self, value: int | str) -> int:
        if isinstance(value, str):
            return self._hitbox.frame_index(value)
        count = len(self._hitbox.frames)
        try:
            if 0 <= (index := as_index(value)) < count:
                return index
        except TypeError:
            pass
        raise HitboxError(f"frame must be a name or an index from 0 to {count - 1}, not {brief(value)}")

    def _set_shape(self, frame: int, flip: int, scale: float) -> None:
        shape = self._hitbox.frames[frame]._shape(flip)
        if shape is not self._shape or scale != self._scale or frame != self._frame:
            self._frame, self._flip, self._scale, self._shape, self._cache = frame, flip, scale, shape, None
            self._notify_world()

    def _notify_world(self) -> None:
        if self._store is not None:
            self._store.changed(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is the same body in no world; a world that is copied along adds it again.

        The body is complete before `data` is filled in, since `data` may lead back to it or to its world.
        """
        state: Any = object.__getstate__(self)
        attributes, slots = state
        placed = (self._hitbox, *self.pose, self._scale, self.flip_x, self.flip_y, self._frame)
        filters = {
            "layer": self._own_layer,
            "mask": self._mask,
            "static": self._static,
            "enabled": self._enabled,
        }
        own = Placement.__slots__ + PlacedShape.__slots__
        extra = {name: value for name, value in slots.items() if name not in own}
        return _remade, (type(self), placed, filters), (attributes, {**extra, "data": self.data})

    def __repr__(self) -> str:
        name = self._hitbox.frames[self._frame].name
        return f"<Body {name!r} at ({self.x:g}, {self.y:g}), {self.angle:g} degrees>"


def _remade(kind: type[Placement], placed: tuple[Any, ...], filters: dict[str, Any]) -> Placement:
    """Saved pickles name this function, so it keeps its name and its module."""
    body = object.__new__(kind)
    Placement.__init__(body, *placed, **filters)
    return body


def checked_hitbox(value: object) -> Hitbox:
    """`value`, if it is a Hitbox. Raises HitboxError otherwise."""
    if not isinstance(value, Hitbox):
        raise HitboxError(f"a body needs a Hitbox, such as load() returns, not {brief(value)}")
    return value
