"""All bodies' poses, frames, flips, scales and `enabled` as compact bytes.

Little-endian: the bytes `HBS1`, the number of bodies (uint32) and a byte of flags; x, y and angle for each
body (float64, or float32); then, each only if some body differs from the default, the frames (uint16), the
flips (uint8: 1 for x, 2 for y, 4 for a disabled body) and the scales (float64). With flag 16, the rest is the
touching pairs of `World.changes`.
"""

from __future__ import annotations

import struct
import sys
from array import array
from math import isfinite
from typing import Any

from . import touching
from .body import Body
from .errors import HitboxError
from .numeric import all_finite, positive
from .store import Store

_MAGIC = b"HBS1"
_HEADER = struct.Struct("<4sIB")
_SINGLE, _TOUCHING = 1, 16
_DISABLED = 4
_COLUMNS = ((2, "H", 0), (4, "B", 0), (8, "d", 1.0))
"""The flag, the array type and the default of the frames, the flips and the scales."""


def _styles(bodies: tuple[Body, ...]) -> tuple[list[Any], ...]:
    flips = [body._flip if body._enabled else body._flip | _DISABLED for body in bodies]
    return [body._frame for body in bodies], flips, [body._scale for body in bodies]


def _little_endian(values: array[Any]) -> array[Any]:
    if sys.byteorder == "big":
        values = values[:]
        values.byteswap()
    return values


def pack_styles(bodies: tuple[Body, ...]) -> tuple[int, bytes]:
    """The flags and bytes of everything but the poses."""
    flags, packed = 0, b""
    for (flag, code, default), values in zip(_COLUMNS, _styles(bodies), strict=True):
        if values.count(default) < len(values):
            flags |= flag
            packed += _little_endian(array(code, values)).tobytes()
    return flags, packed


def pack(store: Store, styles: tuple[int, bytes], single: bool) -> bytes:
    """A snapshot. Raises HitboxError if a pose is too large for single precision."""
    poses = array("f", store.poses) if single else store.poses
    if single and not isfinite(sum(poses)):
        raise HitboxError("a pose is too large for a snapshot in single precision")
    header = _HEADER.pack(_MAGIC, len(store), styles[0] | (_SINGLE if single else 0))
    return b"".join((header, _little_endian(poses), styles[1]))


def with_touching(snapshot: bytes, store: Store, pairs: touching.Touching) -> bytes:
    """A snapshot that also holds the touching pairs."""
    _, count, flags = _HEADER.unpack_from(snapshot)
    header = _HEADER.pack(_MAGIC, count, flags | _TOUCHING)
    return b"".join((header, snapshot[_HEADER.size :], touching.pack(pairs, store.bodies())))


def restore(store: Store, snapshot: bytes) -> touching.Touching | None:
    """Apply a snapshot, and return its touching pairs if it has them.

    Raises HitboxError, changing nothing, if it is damaged or for other bodies.
    """
    bodies = store.bodies()
    data = bytes(snapshot) if isinstance(snapshot, bytes | bytearray | memoryview) else b""
    if len(data) < _HEADER.size or not data.startswith(_MAGIC) or data[_HEADER.size - 1] > 31:
        raise HitboxError("not a snapshot of a world")
    _, count, flags = _HEADER.unpack_from(data)
    if count != len(bodies):
        raise HitboxError(f"the snapshot is of {count} bodies, but the world has {len(bodies)}")
    at = _HEADER.size

    def read(code: str, length: int) -> array[Any]:
        nonlocal at
        values = array(code)
        start, at = at, at + length * values.itemsize
        if at > len(data):
            raise HitboxError("the snapshot is cut off")
        values.frombytes(data[start:at])
        return _little_endian(values)

    poses = array("d", read("f" if flags & _SINGLE else "d", 3 * count))
    columns = tuple(read(code, count).tolist() if flags & flag else [n] * count for flag, code, n in _COLUMNS)
    pairs = touching.unpack(data[at:], bodies) if flags & _TOUCHING else None
    if pairs is None and at != len(data):
        raise HitboxError("the snapshot has extra bytes at its end")
    if not all_finite(poses):
        raise HitboxError("the snapshot holds a pose that is not finite")
    changes = []
    if columns != _styles(bodies):
        for body, frame, flip, scale in zip(bodies, *columns, strict=True):
            if flip > 7:
                raise HitboxError("the snapshot is damaged")
            changes.append((body, body._frame_index(frame), flip, positive(scale, "a scale in the snapshot")))
    store.set_poses(memoryview(poses))
    for body, frame, flip, scale in changes:
        body._set_shape(frame, flip & ~_DISABLED, scale)
        body._set_layer(body._own_layer, not flip & _DISABLED)
    return pairs
