"""Wording the warnings of an export."""

from collections.abc import Iterable

from hitbox_editor.runtime.errors import brief

_MOST_LISTED = 4


def listed(names: Iterable[str]) -> str:
    """The distinct names, quoted, and only the first few of many."""
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(brief(name) for name in distinct[:_MOST_LISTED])
    return shown if len(distinct) <= _MOST_LISTED else f"{shown} and {len(distinct) - _MOST_LISTED} more"


def note(warnings: list[str], text: str, names: Iterable[str]) -> None:
    """Add a warning that ends in the names, if there are any."""
    if shown := listed(names):
        warnings.append(f"{text}: {shown}")
