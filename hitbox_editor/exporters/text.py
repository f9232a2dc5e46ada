"""Numbers and JSON as exports write them."""

import json
from typing import Any

DECIMALS = 6
"""A micrometre, or a millionth of a pixel: finer than the 32-bit floats of the engines."""

_NESTING = (dict, list, tuple)
_compact = json.JSONEncoder(allow_nan=False, default=dict).encode


def number(value: float) -> float:
    """Rounded, and an int if it is whole."""
    value = round(float(value), DECIMALS)
    return int(value) if value.is_integer() else value


def xy(x: float, y: float) -> dict[str, float]:
    return {"x": number(x), "y": number(y)}


def json_text(value: Any) -> bytes:
    """JSON with one polygon to a line. It is ASCII, so that no reader can mistake its encoding."""
    return (_lay_out(value, "") + "\n").encode()


def _depth(value: Any) -> int:
    """Levels of nesting, counted no further than three."""
    if not isinstance(value, _NESTING):
        return 0
    deepest = 0
    for child in value.values() if isinstance(value, dict) else value:
        if isinstance(child, _NESTING) and (deepest := max(deepest, _depth(child))) >= 2:
            return 3
    return deepest + 1


def _lay_out(value: Any, indent: str) -> str:
    inner = indent + "  "
    if _depth(value) <= (1 if isinstance(value, dict) else 2):
        return _compact(value)
    if isinstance(value, dict):
        rows = (f"{inner}{_compact(key)}: {_lay_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    return "[\n" + ",\n".join(inner + _lay_out(item, inner) for item in value) + f"\n{indent}]"
