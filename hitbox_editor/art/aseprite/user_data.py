"""The text, colour and typed properties that Aseprite attaches to tags, slices, layers and cels."""

import math
import uuid
from typing import Any

from hitbox_editor.art.aseprite.cursor import Cursor

_MAX_DEPTH = 16
_MAX_VALUES = 100_000
_BOOL, _FIXED, _FLOAT, _TEXT, _VECTOR, _MAP, _UUID = 1, 10, 11, 13, 17, 18, 19
_NUMBERS = dict(enumerate("BbBhHiIqQifd", start=1))
"""The struct layout of each type that is one number."""
_RECORDS = {14: ("x", "y"), 15: ("w", "h"), 16: ("x", "y", "w", "h")}


def read_user_data(chunk: Cursor) -> dict[str, Any]:
    """Return `data`, `color` and `properties`, as in the JSON export. Those of extensions are left out."""
    found: dict[str, Any] = {}
    (flags,) = chunk.read("I")
    if flags & 1:
        found["data"] = chunk.text()
    if flags & 2:
        found["color"] = "#" + bytes(chunk.take(4).data).hex()
    if flags & 4:
        for _ in _count(chunk, "4xI"):
            (extension,) = chunk.read("I")
            values = _value(chunk, _MAP, 0)
            if not extension:
                found["properties"] = values
    return found


def _count(chunk: Cursor, layout: str = "I") -> range:
    (count,) = chunk.read(layout)
    if count > _MAX_VALUES:
        chunk.fail(f"more than the limit of {_MAX_VALUES:,} properties")
    return range(count)


def _value(chunk: Cursor, kind: int, depth: int) -> Any:
    if kind in _NUMBERS:
        (number,) = chunk.read(_NUMBERS[kind])
        if not math.isfinite(number):
            return None
        if kind == _FLOAT:
            return float(f"{number:.7g}")  # As it was typed, without the noise of 32 bits.
        return bool(number) if kind == _BOOL else number / 65536 if kind == _FIXED else number
    if kind in _RECORDS:
        return {key: chunk.read("i")[0] for key in _RECORDS[kind]}
    if kind == _TEXT:
        return chunk.text()
    if kind == _UUID:
        return str(uuid.UUID(bytes=bytes(chunk.take(16).data)))
    if depth > _MAX_DEPTH:
        chunk.fail(f"properties are nested more than {_MAX_DEPTH} deep")
    if kind == _MAP:
        return {chunk.text(): _value(chunk, chunk.read("H")[0], depth + 1) for _ in _count(chunk)}
    if kind != _VECTOR:
        chunk.fail(f"a property is of the unknown type {kind}")
    count, (shared,) = _count(chunk), chunk.read("H")
    return [_value(chunk, shared or chunk.read("H")[0], depth + 1) for _ in count]
