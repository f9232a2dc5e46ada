"""The one exception that bad input raises."""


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
