"""A Godot scene: a sprite, an Area2D for each zone, a marker for each point, and an AnimationPlayer.

Each node has its property values for every frame. The scene shows the first frame, and each property
that differs between frames gets a track in every animation.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from hitbox_editor.art.frames import without_colour
from hitbox_editor.art.images import read_image
from hitbox_editor.exporters.base import Exporter, Job, Option
from hitbox_editor.exporters.convex.pieces import zone_pieces
from hitbox_editor.exporters.formats.godot.syntax import Call, Scene, numbers
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.numbers import number
from hitbox_editor.exporters.pictures import add_picture, art_folder
from hitbox_editor.model import Animation, Frame, Point, Zone
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import state_path

_FORBIDDEN_IN_NODES = r'[.:@/"%\\\x00-\x1f]'
_FORBIDDEN_IN_ANIMATIONS = r'[/:,\["\\\x00-\x1f]'
_READABLE = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga")
_STILL_MS = 100.0
"""The length of the animation that shows one frame."""
_SHORTEST_S = 0.001
"""Godot's shortest animation."""


@dataclass(frozen=True, slots=True)
class _Node:
    name: str
    kind: str
    parent: str | None
    values: Sequence[dict[str, Any]]
    """One for each frame, all with the same keys."""
    group: str = ""

    def path(self) -> str:
        return "." if self.parent is None else f"{self.parent}/{self.name}".removeprefix("./")


def write(version: int, job: Job) -> bytes:
    scene = Scene(version)
    document = job.document
    stem = job.path.name.partition(".")[0] or "Hitbox"
    (root,) = clean_names(replace(job, warnings=[]), "", [stem], _FORBIDDEN_IN_NODES)
    metadata = (
        {"frame": frame.name, "frame_properties": frame.properties, "properties": document.properties}
        for frame in document.frames
    )
    nodes = [_Node(root, "Node2D", None, [scene.metadata(values) for values in metadata])]
    if job.options["sprite"]:
        nodes += _sprite(job, scene)

    # A group cannot be animated, so a zone that changes its kind is two areas.
    zones = list(dict.fromkeys((zone.name, zone.kind) for zone in job.zones()))
    points = list(dict.fromkeys((point.name, point.kind) for point in job.points()))
    wanted = (name for name, _ in zones + points)
    why = "Godot forbids the name or another node has it (the metadata 'name' keeps it)"
    names = clean_names(job, why, wanted, _FORBIDDEN_IN_NODES, ["Sprite", "AnimationPlayer"])
    for node_name, (name, kind) in zip(names, zones, strict=False):
        nodes += _area(job, scene, node_name, [_of_kind(frame.zone(name), kind) for frame in document.frames])
    for node_name, (name, kind) in zip(names[len(zones) :], points, strict=True):
        nodes.append(
            _marker(scene, node_name, [_of_kind(frame.point(name), kind) for frame in document.frames])
        )

    for node in nodes:
        scene.add_node(node.name, node.kind, node.parent, node.values[0], node.group)
    if len(document.frames) > 1 or document.animations:
        _add_player(job, scene, nodes)
    return scene.text().encode()


def _of_kind(item: Any, kind: str) -> Any:
    return item if item is not None and item.kind == kind else None


def _metadata(scene: Scene, items: Sequence[Zone | Point | None]) -> list[dict[str, Any]]:
    first = next(item for item in items if item)
    return [
        scene.metadata({"name": first.name, "kind": first.kind, "properties": (item or first).properties})
        for item in items
    ]


def _area(job: Job, scene: Scene, name: str, zones: Sequence[Zone | None]) -> Iterator[_Node]:
    """Yield a zone's Area2D, and as many shape nodes as it needs on any one frame."""
    yield _Node(name, "Area2D", ".", _metadata(scene, zones), next(zone for zone in zones if zone).kind)
    frames = zip(job.document.frames, zones, strict=True)
    rings = [zone_pieces(frame, zone).rings if zone else () for frame, zone in frames]
    for slot in range(max(map(len, rings))):
        corners = ([v for x, y in own[slot] for v in (x, -y)] if slot < len(own) else [] for own in rings)
        values = [{"polygon": numbers("PackedVector2Array", each), "disabled": not each} for each in corners]
        yield _Node(f"polygon{slot}", "CollisionPolygon2D", name, values)
    shape = cache(lambda radius: scene.add_resource("CircleShape2D", {"radius": float(radius)}))
    circles = [zone.circles if zone else () for zone in zones]
    for slot in range(max(map(len, circles))):
        spare = next(own[slot] for own in circles if slot < len(own))
        values = [
            {"position": numbers("Vector2", (x, -y)), "shape": shape(radius), "disabled": slot >= len(own)}
            for own in circles
            for x, y, radius in [own[slot] if slot < len(own) else spare]
        ]
        yield _Node(f"circle{slot}", "CollisionShape2D", name, values)


def _marker(scene: Scene, name: str, points: Sequence[Point | None]) -> _Node:
    first = next(point for point in points if point)
    values = [
        {
            "visible": point is not None,
            "position": numbers("Vector2", (shown.position[0], -shown.position[1])),
            "rotation": float(number(-math.radians(shown.angle))),
            **metadata,
        }
        for point, metadata in zip(points, _metadata(scene, points), strict=True)
        for shown in [point or first]
    ]
    return _Node(name, "Marker2D", ".", values, first.kind)


def _sprite(job: Job, scene: Scene) -> list[_Node]:
    project = next((folder for folder in job.path.parents if (folder / "project.godot").is_file()), None)
    copied: list[str] = []

    @cache
    def texture(
        image: Path | None, index: int | None, colour: str | None, without: tuple[str, ...]
    ) -> tuple[Call | None, tuple[int, int]]:
        if image is None:
            return None, (0, 0)
        try:
            pixels = read_image(image, index or 0, without)
            pixels = without_colour(pixels.copy(), colour) if colour else pixels
        except HitboxError as error:
            job.warnings.append(f"the sprite lacks a texture: {error}")
            return None, (0, 0)
        is_outside = project is not None and not image.is_relative_to(project)
        if is_outside or index or colour or image.suffix.lower() not in _READABLE:
            copied.append(image.name)
            image = job.path.parent / add_picture(job, f"{len(copied)}_{image.stem}", pixels)
        stated = state_path(image, project or job.path.parent)
        return scene.add_texture(f"res://{stated}" if project else stated), pixels.size

    values = [
        _art(frame, *texture(frame.image, frame.image_frame, frame.transparent, frame.without_layers))
        for frame in job.document.frames
    ]
    if any(frame.flipped_x or frame.flipped_y for frame in job.document.frames):
        for each, frame in zip(values, job.document.frames, strict=True):
            # A sprite flips within its own rectangle, before it is rotated.
            flips = (frame.flipped_x, frame.flipped_y)
            each["flip_h"], each["flip_v"] = flips[::-1] if frame.rotated else flips
    job.warn(
        f"copied as PNG into {art_folder(job)}, being keyed, outside the project or unknown to Godot", copied
    )
    return [_Node("Sprite", "Sprite2D", ".", values)] if scene.external else []


def _art(frame: Frame, texture: Call | None, sheet: tuple[int, int]) -> dict[str, Any]:
    region = frame.region or (0, 0, *sheet)
    dx, dy = frame.trim_offset or (0, 0)
    # A region that is packed rotated is rotated back about its first corner, which is the art's bottom left.
    corner = (dx - frame.origin[0], dy - frame.origin[1] + (region[2] if frame.rotated else 0))
    return {
        "position": numbers("Vector2", corner),
        "rotation": -math.pi / 2 if frame.rotated else 0.0,
        "texture": texture,
        "centered": False,
        "region_enabled": True,
        "region_rect": numbers("Rect2", region),
    }


def _add_player(job: Job, scene: Scene, nodes: Sequence[_Node]) -> None:
    document = job.document
    tracks = {
        f"{node.path()}:{key}": [values[key] for values in node.values]
        for node in nodes
        for key, first in node.values[0].items()
        if any(values[key] != first for values in node.values)
    }
    played = {index for animation in document.animations for index in animation.frames}
    stills = (
        Animation(frame.name, (index,), (_STILL_MS,), loop=False)
        for index, frame in enumerate(document.frames)
        if index not in played
    )
    animations = [*document.animations, *stills]
    why = "Godot forbids the animation's name or has it already"
    names = clean_names(job, why, (each.name for each in animations), _FORBIDDEN_IN_ANIMATIONS, ["RESET"])
    named = {
        "RESET": Animation("RESET", (0,), (0.0,), loop=False),
        **dict(zip(names, animations, strict=True)),
    }
    library = {name: _animation(scene, animation, tracks) for name, animation in named.items()}
    values: dict[str, Any] = {f"anims/{name}": resource for name, resource in library.items()}
    if scene.version == 4:
        values = {"libraries": {"": scene.add_resource("AnimationLibrary", {"_data": library})}}
    scene.add_node("AnimationPlayer", "AnimationPlayer", ".", values)


def _animation(scene: Scene, animation: Animation, tracks: dict[str, list[Any]]) -> Call:
    *starts, length = (ms / 1000 for ms in accumulate(animation.durations_ms, initial=0.0))
    steps = zip(starts, animation.frames, animation.durations_ms, strict=True)
    # Of frames that start together only the last one shows.
    shown = {start: index for start, index, ms in steps if ms or not animation.loop or not length}
    values: dict[str, Any] = {
        "resource_name": animation.name,
        "length": float(number(max(length, _SHORTEST_S))),
    }
    values.update({"loop_mode": int(animation.loop)} if scene.version == 4 else {"loop": animation.loop})
    for track, (path, by_frame) in enumerate(tracks.items()):
        keys: list[tuple[float, Any]] = []
        for start, index in shown.items():
            if not keys or keys[-1][1] != by_frame[index]:
                keys.append((start, by_frame[index]))
        values[f"tracks/{track}/type"] = "value"
        values[f"tracks/{track}/path"] = Call("NodePath", (path,))
        values[f"tracks/{track}/interp"] = 0
        values[f"tracks/{track}/keys"] = {
            "times": numbers("PackedFloat32Array", (start for start, _ in keys)),
            "transitions": numbers("PackedFloat32Array", [1] * len(keys)),
            "update": 1,
            "values": [value for _, value in keys],
        }
    if animation.properties:
        values.update(scene.metadata({"properties": animation.properties}))
    return scene.add_resource("Animation", values)


_OPTIONS = (Option("sprite", "Include the sprite", "bool", True, "Add a sprite node that shows the art."),)

GODOT3 = Exporter("godot3", "Godot 3", ".hitbox.tscn", partial(write, 3), _OPTIONS)
GODOT4 = Exporter(
    "godot4",
    "Godot 4",
    ".hitbox.tscn",
    partial(write, 4),
    _OPTIONS,
    note="Never loaded in Godot 4 itself: the same writer's scenes are tested in Godot 3.",
)
