"""Time in ticks, and the phases of a move."""

from collections.abc import Sequence
from itertools import groupby

from hitbox_editor.model.document import Animation, Frame

TICKS_A_SECOND = 60


def to_ticks(ms: float) -> float:
    return ms * TICKS_A_SECOND / 1000


def from_ticks(ticks: float) -> float:
    """Returns milliseconds at full precision. Rounded, they would drift against a game's fixed step."""
    return ticks * 1000 / TICKS_A_SECOND


def is_active(frame: Frame) -> bool:
    """Returns whether the frame has a `hit` zone with any area."""
    return any(zone.kind == "hit" and not zone.is_empty() for zone in frame.zones)


def phases(frames: Sequence[Frame], animation: Animation) -> list[tuple[str, range, float]]:
    """Returns the name, steps and milliseconds of each phase of a move; nothing if it never strikes.

    The names are `startup`, `active` and `recovery`, and `gap` between two active phases.
    """
    active = [is_active(frames[index]) for index in animation.frames]
    if not any(active):
        return []
    found, start = [], 0
    for strikes, run in groupby(active):
        end = start + len(list(run))
        name = "active" if strikes else "startup" if not start else "gap" if end < len(active) else "recovery"
        found.append((name, range(start, end), sum(animation.durations_ms[start:end])))
        start = end
    return found
