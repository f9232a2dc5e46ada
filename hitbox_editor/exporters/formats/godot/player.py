"""The AnimationPlayer. Its animations key one property, from which a script shows the whole frame.

Godot blends numbers, strings and arrays, and applies each track's keys on their own. A single track of
dictionaries is never blended, so the art and the zones cannot disagree.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from hitbox_editor.exporters.base import Job
from hitbox_editor.exporters.formats.godot.nodes import metadata
from hitbox_editor.exporters.formats.godot.syntax import Call, Scene, numbers
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.numbers import number
from hitbox_editor.model import Animation

FRAMES_NODE = "HitboxFrames"
_FORBIDDEN = r'[/:,\["\\\x00-\x1f]'
_STILL_MS = 100.0
"""The length of the animation that shows one frame."""
_SHORTEST_S = 0.001
"""Godot's shortest animation."""
_KEY_GAP_S = 0.0002
"""Between two keys that Godot must not take for one."""

_Key = tuple[float, Any]


def named_animations(job: Job) -> dict[str, Animation]:
    """Return the animations, and one for each frame that is in none, by their names in Godot."""
    document = job.document
    if len(document.frames) == 1 and not document.animations:
        return {}
    played = {index for animation in document.animations for index in animation.frames}
    stills = (
        Animation(frame.name, (index,), (_STILL_MS,), loop=False)
        for index, frame in enumerate(document.frames)
        if index not in played
    )
    animations = [*document.animations, *stills]
    why = "Godot forbids the animation's name or has it already"
    names = clean_names(job, why, (each.name for each in animations), _FORBIDDEN, ["RESET"])
    return dict(zip(names, animations, strict=True))


def animation_table(animations: Mapping[str, Animation]) -> list[dict[str, Any]]:
    """Return what the scripts need to know of the animations."""
    return [
        {
            "name": name,
            "source_name": each.name,
            "steps": each.frames,
            "loop": each.loop,
            "events": [{"step": e.step, "name": e.name, "properties": e.properties} for e in each.events],
        }
        for name, each in animations.items()
    ]


def add_player(scene: Scene, animations: Mapping[str, Animation]) -> None:
    reset = {"resource_name": "RESET", "length": _SHORTEST_S, **_value_track([(0, {})])}
    library = {"RESET": scene.add_resource("Animation", reset)}
    for index, (name, animation) in enumerate(animations.items()):
        library[name] = _animation(scene, index, animation)
    values: dict[str, Any] = {f"anims/{name}": resource for name, resource in library.items()}
    if scene.version == 4:
        values = {"libraries": {"": scene.add_resource("AnimationLibrary", {"_data": library})}}
    scene.add_node("AnimationPlayer", "AnimationPlayer", ".", values)


def _animation(scene: Scene, index: int, animation: Animation) -> Call:
    times = [ms / 1000 for ms in accumulate(animation.durations_ms, initial=0.0)]
    values: dict[str, Any] = {
        "resource_name": animation.name,
        "length": float(number(max(times[-1], _SHORTEST_S))),
        **({"loop_mode": int(animation.loop)} if scene.version == 4 else {"loop": animation.loop}),
        **_value_track(list(_frame_keys(index, times, animation.loop))),
    }
    if animation.events:
        # A seek calls the nearest key before it, so the steps without events have keys too.
        starts = accumulate(times[:-1], lambda before, start: max(start, before + _KEY_GAP_S))
        calls = [
            (min(start, values["length"]), {"method": "fire", "args": [index, step]})
            for step, start in enumerate(starts)
        ]
        values.update(_track(1, "method", FRAMES_NODE, calls))
    if animation.properties:
        values.update(metadata(properties=animation.properties))
    return scene.add_resource("Animation", values)


def _frame_keys(index: int, times: Sequence[float], loop: bool) -> Iterator[_Key]:
    """Yield keys at each step's start, its middle (so a loop of one step shows) and its end (to rewind)."""
    for step, (start, end) in enumerate(pairwise(times)):
        if end > start:
            parts = [start, (start + end) / 2, end - min(_KEY_GAP_S, (end - start) / 4)]
        else:  # A step of no length shows only if the animation ends on it.
            parts = [start] if step == len(times) - 2 and not (loop and end) else []
        for part, time in enumerate(parts):
            yield time, {"animation": index, "step": step, "part": part}


def _value_track(keys: Sequence[_Key]) -> dict[str, Any]:
    return _track(0, "value", f"{FRAMES_NODE}:key", keys, update=1)


def _track(track: int, kind: str, path: str, keys: Sequence[_Key], **settings: int) -> dict[str, Any]:
    return {
        f"tracks/{track}/type": kind,
        f"tracks/{track}/path": Call("NodePath", (path,)),
        f"tracks/{track}/interp": 0,
        f"tracks/{track}/keys": {
            "times": numbers("PackedFloat32Array", (time for time, _ in keys)),
            "transitions": numbers("PackedFloat32Array", [1] * len(keys)),
            **settings,
            "values": [value for _, value in keys],
        },
    }
