"""The nodes of a scene for the art, the zones and the points, with what they show on each frame."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from hitbox_editor.exporters.base import Job
from hitbox_editor.exporters.convex.pieces import zone_pieces
from hitbox_editor.exporters.formats.godot.syntax import Call, Scene, numbers, polygon
from hitbox_editor.exporters.formats.godot.textures import Textures
from hitbox_editor.exporters.numbers import number
from hitbox_editor.model import Frame, Point, Zone


@dataclass(frozen=True, slots=True)
class Node:
    """A node whose properties may differ between frames."""

    name: str
    kind: str
    parent: str | None
    values: Sequence[dict[str, Any]]
    """One for each frame, all with the same keys."""
    group: str = ""
    fixed: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Shape:
    """A collision shape that never changes, and is switched on for some frames."""

    name: str
    kind: str
    values: dict[str, Any]
    zone: Zone
    """As it is on the first of those frames."""
    frames: list[int] = field(default_factory=list)


def metadata(**values: Any) -> dict[str, Any]:
    return {f"metadata/{key}": value for key, value in values.items()}


def item_metadata(items: Sequence[Zone | Point | None]) -> list[dict[str, Any]]:
    """Return a zone's or point's metadata on each frame."""
    first = next(item for item in items if item)
    return [
        metadata(name=first.name, kind=first.kind, properties=(item or first).properties) for item in items
    ]


def zone_shapes(job: Job, scene: Scene, zones: Sequence[Zone | None]) -> list[Shape]:
    """Return each distinct convex piece and circle that a zone has on any frame."""
    found: dict[str, dict[object, Shape]] = {"polygon": {}, "circle": {}}
    for index, (frame, zone) in enumerate(zip(job.document.frames, zones, strict=True)):
        if zone is None:
            continue
        for stem, kind, values in _pieces(scene, frame, zone):
            key = (*values.values(), repr(zone.properties))
            new = Shape(f"{stem}{len(found[stem])}", kind, values, zone)
            found[stem].setdefault(key, new).frames.append(index)
    return [shape for shapes in found.values() for shape in shapes.values()]


def _pieces(scene: Scene, frame: Frame, zone: Zone) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for ring in zone_pieces(frame, zone).rings:
        yield "polygon", "CollisionPolygon2D", {"polygon": polygon((x, -y) for x, y in ring)}
    for x, y, radius in dict.fromkeys(zone.circles):
        values = {"position": numbers("Vector2", (x, -y)), "shape": scene.circle(radius)}
        yield "circle", "CollisionShape2D", values


def marker(name: str, points: Sequence[Point | None]) -> Node:
    first = next(point for point in points if point)
    values = [
        {
            "visible": point is not None,
            **_pose(shown.position[0], -shown.position[1], -shown.angle),
            **own,
        }
        for point, own in zip(points, item_metadata(points), strict=True)
        for shown in [point or first]
    ]
    return Node(name, "Marker2D", ".", values, first.kind)


def sprite(job: Job, scene: Scene) -> list[Node]:
    """Return the sprite, unless no frame has an image."""
    frames, textures = job.document.frames, Textures(job, scene)
    values = [_art(frame, *textures.sheet(frame)) for frame in frames]
    textures.warn_of_copies()
    if any(frame.flipped_x or frame.flipped_y for frame in frames):
        for each, frame in zip(values, frames, strict=True):
            # A sprite flips within its own rectangle, before it is rotated.
            flips = (frame.flipped_x, frame.flipped_y)
            each["flip_h"], each["flip_v"] = flips[::-1] if frame.rotated else flips
    return [Node("Sprite", "Sprite2D", ".", values)] if any(each["texture"] for each in values) else []


def _art(frame: Frame, texture: Call | None, sheet: tuple[int, int]) -> dict[str, Any]:
    region = frame.region or (0, 0, *sheet)
    dx, dy = frame.trim_offset or (0, 0)
    # A region that is packed rotated is rotated back about its first corner, which is the art's bottom left.
    corner = (dx - frame.origin[0], dy - frame.origin[1] + (region[2] if frame.rotated else 0))
    return {
        **_pose(*corner, -90 if frame.rotated else 0),
        "texture": texture,
        "centered": False,
        "region_enabled": True,
        "region_rect": numbers("Rect2", region),
    }


def _pose(x: float, y: float, degrees: float) -> dict[str, Any]:
    return {"position": numbers("Vector2", (x, y)), "rotation": float(number(math.radians(degrees)))}
