"""The one exception that bad input raises, the one warning, and helpers for their messages."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class HitboxError(ValueError):
    """A file, a value or a call that cannot be used. The message is one line that names the cause."""


class UnknownKindWarning(UserWarning):
    """A query named a kind that no hitbox loaded so far has, which is usually a typo."""


def warn_caller(warning: Warning) -> None:
    """Issue a warning at the game's own line: the nearest one outside the runtime."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)


def brief(value: object, width: int = 60) -> str:
    """Quote `value` for a message: one short line, with control characters escaped."""
    if isinstance(value, dict):
        return "an object"
    try:
        text = repr(value)
    except (RecursionError, ValueError):  # nested too deeply, or an integer too long to print
        return f"a huge {type(value).__name__}"
    return text if len(text) <= width else text[: width - 3] + "..."


@contextmanager
def prefix_errors(where: object) -> Iterator[None]:
    """Start the message of any HitboxError raised in the block with `where`, which is usually a path."""
    try:
        yield
    except HitboxError as error:
        raise HitboxError(f"{where}: {error}") from None
