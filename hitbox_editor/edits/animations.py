"""An animation's steps, durations and events: animation in, animation out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from hitbox_editor.model import Animation, Event
from hitbox_editor.runtime.errors import HitboxError, brief


def renumbered(animation: Animation, indices: Mapping[Any, int]) -> Animation:
    """Returns the animation with new frame indices. A step whose frame has none goes, with its events."""
    kept = [step for step, index in enumerate(animation.frames) if index in indices]
    return replace(
        animation,
        frames=tuple(indices[animation.frames[step]] for step in kept),
        durations_ms=tuple(animation.durations_ms[step] for step in kept),
        events=_moved(animation.events, {old: new for new, old in enumerate(kept)}),
    )


def matching_steps(old: Sequence[int | None], new: Sequence[int]) -> dict[int, int]:
    """Returns the step of `new` that each step of `old` has become. A step that was removed has no entry.

    Runs of the same frames pair first, then frames that moved, then frames that stand in for others.
    """
    blocks = SequenceMatcher(None, old, new).get_opcodes()
    steps = {i + n: j + n for tag, i, end, j, _ in blocks if tag == "equal" for n in range(end - i)}
    free: dict[int | None, list[int]] = {}
    for step in sorted(set(range(len(new))).difference(steps.values()), reverse=True):
        free.setdefault(new[step], []).append(step)
    for step, index in enumerate(old):
        if step not in steps and free.get(index):
            steps[step] = free[index].pop()
    taken = set(steps.values())
    for _, i, i_end, j, j_end in blocks:
        left = [step for step in range(i, i_end) if step not in steps]
        steps.update(zip(left, (step for step in range(j, j_end) if step not in taken), strict=False))
    return steps


def with_frames(animation: Animation, frames: Sequence[int], default_ms: float) -> Animation:
    """Returns the animation playing other frames. Each step that is left keeps its duration and events."""
    steps = matching_steps(animation.frames, frames)
    durations = {new: animation.durations_ms[old] for old, new in steps.items()}
    return replace(
        animation,
        frames=tuple(frames),
        durations_ms=tuple(durations.get(step, default_ms) for step in range(len(frames))),
        events=_moved(animation.events, steps),
    )


def carried_events(
    events: Sequence[Event], old: Sequence[int | None], new: Sequence[int]
) -> tuple[Event, ...]:
    """Returns all events on the steps that theirs have become. One whose step has gone takes the next."""
    steps, following = matching_steps(old, new), len(new) - 1
    for step in reversed(range(len(old))):
        following = steps.setdefault(step, following)
    return _moved(events, steps)


def _moved(events: Sequence[Event], steps: Mapping[int, int]) -> tuple[Event, ...]:
    return tuple(replace(event, step=steps[event.step]) for event in events if event.step in steps)


def with_duration(animation: Animation, steps: Collection[int], ms: float) -> Animation:
    durations = (ms if step in steps else old for step, old in enumerate(animation.durations_ms))
    return replace(animation, durations_ms=tuple(durations))


def with_events(animation: Animation, step: int, events: Sequence[Event]) -> Animation:
    """Returns the animation with these events in place of those on a step."""
    if events and not isinstance(animation.extra.get("events", []), list):
        raise HitboxError(
            f"Animation {brief(animation.name)} has a field “events” of its own, which is not a list. "
            "Rename that field in the file first."
        )
    others = [event for event in animation.events if event.step != step]
    at = next((i for i, event in enumerate(others) if event.step > step), len(others))
    return replace(animation, events=(*others[:at], *events, *others[at:]))
