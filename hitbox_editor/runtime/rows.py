"""Reading a row of numbers for each body, from a list or from any kind of array."""

from __future__ import annotations

from array import array
from itertools import chain
from typing import Any

from .errors import HitboxError


def as_doubles(rows: Any, count: int, name: str, columns: tuple[str, ...]) -> memoryview[Any]:
    """The rows as a flat buffer of doubles. Raises HitboxError unless `count` rows have these columns."""
    width = len(columns)
    number_kind = getattr(getattr(rows, "dtype", None), "kind", "")  # numpy's, without importing it
    if number_kind == "c":
        raise HitboxError(f"{name}s must be real numbers")
    if number_kind in ("f", "i", "u"):
        rows = rows.astype("d", order="C", copy=False)
    if not isinstance(rows, list | tuple):
        try:
            view = memoryview(rows)
        except (TypeError, ValueError):
            pass
        else:
            fits = count and view.shape in ((count, width), (width * count,))
            if fits and view.format == "d" and view.c_contiguous:
                return view.cast("B").cast("d")
            rows = view.tolist() if view.format == "d" else rows
    try:
        rows = rows if isinstance(rows, list | tuple) else list(rows)
        if len(rows) != count:
            raise HitboxError(f"{len(rows)} {name}s for {count} bodies")
        if set(map(len, rows)) <= {width}:
            return memoryview(array("d", list(chain.from_iterable(rows))))
    except (TypeError, OverflowError):
        pass
    raise HitboxError(f"each {name} must be {width} numbers: {', '.join(columns[:-1])} and {columns[-1]}")
