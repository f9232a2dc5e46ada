"""Durations as the user reads and types them, in milliseconds or in ticks."""

import re

from hitbox_editor.model.ticks import from_ticks, to_ticks
from hitbox_editor.runtime.errors import HitboxError

_LONGEST_MS = 1e7
_DURATION = re.compile(r"([0-9]*\.?[0-9]+)\s*(ms|ticks?|t)?", re.IGNORECASE)


def duration_text(ms: float, in_ticks: bool, decimals: int = 1) -> str:
    return f"{round(to_ticks(ms) if in_ticks else ms, decimals):.10g}"


def parse_duration(text: str, in_ticks: bool) -> float:
    """Returns the milliseconds of a typed number. It may name its own unit, as in `80 ms` or `5t`."""
    if match := _DURATION.fullmatch(text.strip()):
        in_ticks = match[2].lower() != "ms" if match[2] else in_ticks
        if 0 < (ms := from_ticks(float(match[1])) if in_ticks else float(match[1])) <= _LONGEST_MS:
            return ms
    raise HitboxError(f"“{text.strip()}” is not a duration above zero, such as 5, 5t for ticks, or 80ms.")
