"""The one exception that bad input raises, and helpers for its messages."""

from collections.abc import Iterator
from contextlib import contextmanager


class HitboxError(ValueError):
    """A file, a value or a call that cannot be used. The message is one line that names the cause."""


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
