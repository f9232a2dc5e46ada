"""Animations and their events, for scripts. Each function returns a new document."""

from collections.abc import Iterable
from dataclasses import replace

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.authoring import arguments as arg
from hitbox_editor.authoring.arguments import Frames
from hitbox_editor.edits import frames as frame_edits
from hitbox_editor.edits.animations import with_events, with_frames
from hitbox_editor.model import Animation, Document, Event, Json
from hitbox_editor.model.ticks import from_ticks
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.runtime.numeric import bounded

Durations = float | Iterable[float] | None


def set_animation(
    document: Document,
    animation: str,
    *,
    frames: Frames = None,
    durations_ms: Durations = None,
    ticks: Durations = None,
    loop: bool | None = None,
    name: str | None = None,
    properties: Json | None = None,
) -> Document:
    """Changes the given settings of an animation, or makes it from `frames` if it is missing.

    `frames` are in playing order and may repeat; a step that stays keeps its duration and events. Give
    `durations_ms` or `ticks` (60 a second), as one number for all steps or one for each. `name` renames it.
    """
    names = [each.name for each in arg.document(document).animations]
    if frames is not None and arg.text(animation, "animation") not in names:
        index, result = len(names), Animation(animation, (), ())
    else:
        index, result = _find(document, animation)
    if frames is not None:
        order = [arg.frame_indices(document, [frame])[0] for frame in arg.one_or_many(frames)]
        result = with_frames(result, order, DEFAULT_DURATION_MS)
    if durations_ms is not None and ticks is not None:
        raise HitboxError("give durations_ms or ticks, not both")
    if durations_ms is not None:
        result = replace(result, durations_ms=_durations(durations_ms, "durations_ms", len(result.frames)))
    if ticks is not None:
        counts = _durations(ticks, "ticks", len(result.frames))
        result = replace(result, durations_ms=tuple(map(from_ticks, counts)))
    if loop is not None and not isinstance(loop, bool):
        raise arg.wrong("loop", "True or False", loop)
    result = replace(
        result,
        name=result.name if name is None else arg.text(name, "name"),
        loop=result.loop if loop is None else loop,
        properties=arg.updated_properties(result.properties, properties),
    )
    return frame_edits.set_animation(document, index, result)


def remove_animation(document: Document, animation: str) -> Document:
    """Removes an animation. Its frames stay."""
    _, found = _find(document, animation)
    return replace(document, animations=tuple(each for each in document.animations if each is not found))


def add_event(
    document: Document, animation: str, step: int, name: str, *, properties: Json | None = None
) -> Document:
    """Adds the event `name` to a step, which is an index into the animation's frames.

    If the step has that event already, `properties` are merged into its own.
    """
    index, found = _find(document, animation)
    step, name = arg.integer(step, "step", 0, len(found.frames) - 1), arg.text(name, "name")
    events = [event for event in found.events if event.step == step]
    if all(event.name != name for event in events):
        events.append(Event(step, name))
    events = [
        replace(e, properties=arg.updated_properties(e.properties, properties)) if e.name == name else e
        for e in events
    ]
    return frame_edits.set_animation(document, index, with_events(found, step, events))


def remove_event(document: Document, animation: str, name: str, *, step: int | None = None) -> Document:
    """Removes the events of a name from one step of an animation, or from all."""
    index, found = _find(document, animation)
    step = None if step is None else arg.integer(step, "step", 0, len(found.frames) - 1)
    kept = tuple(event for event in found.events if event.name != name or step not in (None, event.step))
    if kept == found.events:
        where = "" if step is None else f" on step {step}"
        raise HitboxError(f"animation {brief(animation)} has no event {brief(name)}{where}")
    return frame_edits.set_animation(document, index, replace(found, events=kept))


def _find(document: Document, name: object) -> tuple[int, Animation]:
    names = [each.name for each in arg.document(document).animations]
    if (wanted := arg.text(name, "animation")) not in names:
        raise HitboxError(f"there is no animation {brief(wanted)}; the animations are {brief(names)}")
    return names.index(wanted), document.animations[names.index(wanted)]


def _durations(value: object, what: str, count: int) -> tuple[float, ...]:
    numbers = tuple(float(bounded(each, what)) for each in arg.one_or_many(value))
    if len(numbers) not in (1, count) or any(each < 0 for each in numbers):
        raise arg.wrong(what, f"one number from 0 up, or one for each of the {count} steps", value)
    return numbers * count if len(numbers) == 1 else numbers
