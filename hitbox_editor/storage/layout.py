"""Laying out JSON with one vertex or one polygon to a line, so that a small edit is a small diff."""

import json
from collections.abc import Callable, Mapping
from typing import Any

_CONTAINERS = (dict, list, tuple)


def json_bytes(value: Any) -> bytes:
    """Return JSON for a hitbox file: UTF-8, with a line for each key and for each innermost list."""
    return _lay_out(
        value, False, lambda item: len(item) > 0 if isinstance(item, Mapping) else _is_nested(item)
    )


def compact_json_bytes(value: Any) -> bytes:
    """Return JSON for an engine: a line for each polygon, in ASCII, whose encoding no reader can mistake."""

    def is_multiline(item: Any) -> bool:
        return any(map(_is_nested, item)) if isinstance(item, list | tuple) else _is_nested(item)

    return _lay_out(value, True, is_multiline)


def _is_nested(value: Any) -> bool:
    if not isinstance(value, _CONTAINERS):
        return False
    return any(
        isinstance(item, _CONTAINERS) for item in (value.values() if isinstance(value, dict) else value)
    )


def _lay_out(root: Any, ensure_ascii: bool, is_multiline: Callable[[Any], bool]) -> bytes:
    one_line = json.JSONEncoder(ensure_ascii=ensure_ascii, allow_nan=False, default=dict).encode

    def text(value: Any, indent: str) -> str:
        if not is_multiline(value):
            return one_line(value)
        inner = indent + "  "
        if isinstance(value, list | tuple):
            return "[\n" + ",\n".join(inner + text(item, inner) for item in value) + f"\n{indent}]"
        rows = (f"{inner}{one_line(key)}: {text(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"

    # A file name that is not valid Unicode holds a lone surrogate, which no reader would accept.
    return (text(root, "") + "\n").encode("utf-8", "replace")
