"""JSON text with one vertex, triangle or point to a line, so that a small edit is a small diff."""

import json
from collections.abc import Mapping
from typing import Any

_compact = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def json_bytes(value: Any) -> bytes:
    """UTF-8 with LF line ends. Keys stay in the order given."""
    # A file name that is not valid Unicode gives half a character, which no reader would take.
    return (_lay_out(value, "") + "\n").encode("utf-8", "replace")


def _lay_out(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, Mapping) and value:
        rows = (f"{inner}{_compact(key)}: {_lay_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and any(isinstance(item, list | tuple | dict) for item in value):
        return "[\n" + ",\n".join(inner + _lay_out(item, inner) for item in value) + f"\n{indent}]"
    return _compact(value)
