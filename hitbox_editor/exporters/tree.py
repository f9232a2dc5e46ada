"""The data that our own loaders read: the document with positions in an engine's units."""

from collections.abc import Callable
from typing import Any

from hitbox_editor.exporters.base import Job
from hitbox_editor.exporters.losses import material
from hitbox_editor.exporters.numbers import number
from hitbox_editor.exporters.options import is_sensor
from hitbox_editor.exporters.pictures import image_paths
from hitbox_editor.model import Animation, Frame, Json, Point, Zone

_Data = dict[str, Any]


def frame_art(frame: Frame, image: str | None) -> _Data:
    """Return a frame's size and origin and where it lies on its image of `image_paths`."""
    art = {
        "size": frame.size,
        "origin": [number(value) for value in frame.origin],
        "image": image,
        "image_frame": None if frame.transparent or frame.without_layers else frame.image_frame,
        "region": frame.region,
        "rotated": frame.rotated or None,
        "flipped_x": frame.flipped_x or None,
        "flipped_y": frame.flipped_y or None,
        "trim_offset": frame.trim_offset,
    }
    return {key: value for key, value in art.items() if value is not None}


def animation_data(
    animation: Animation, frames: list[Any], properties: Callable[[Json], Any] = dict, first_index: int = 0
) -> _Data:
    """Return an animation with `frames` for its steps, and any events in the order of their steps."""
    events = [
        {"step": event.step + first_index, "name": event.name, "properties": properties(event.properties)}
        for event in sorted(animation.events, key=lambda event: event.step)
    ]
    return {
        "name": animation.name,
        "frames": frames,
        "durations_ms": [number(duration) for duration in animation.durations_ms],
        "loop": animation.loop,
        **({"events": events} if events else {}),
        "properties": properties(animation.properties),
    }


def engine_tree(
    job: Job,
    header: _Data,
    shapes: Callable[[Frame, Zone], _Data],
    pose: Callable[[Point], _Data],
    properties: Callable[[Json], Any] = dict,
    first_index: int = 0,
    physics: Callable[[Zone], _Data] = material,
) -> _Data:
    """Return all frames and animations. `shapes` and `pose` supply the fields that hold positions."""
    document = job.document
    images = image_paths(job)

    def frame_data(frame: Frame) -> _Data:
        return {
            "name": frame.name,
            **frame_art(frame, images[frame.name]),
            "zones": [
                {
                    "name": zone.name,
                    "kind": zone.kind,
                    "sensor": is_sensor(zone, job.options),
                    **shapes(frame, zone),
                    **physics(zone),
                    "properties": properties(zone.properties),
                }
                for zone in frame.zones
            ],
            "points": [
                {"name": p.name, "kind": p.kind, **pose(p), "properties": properties(p.properties)}
                for p in frame.points
            ],
            "properties": properties(frame.properties),
        }

    return {
        **header,
        "frames": [frame_data(frame) for frame in document.frames],
        "animations": [
            animation_data(each, [index + first_index for index in each.frames], properties, first_index)
            for each in document.animations
        ],
        "properties": properties(document.properties),
    }
