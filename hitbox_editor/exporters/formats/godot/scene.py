"""A Godot scene: a sprite, an Area2D for each zone, a marker for each point, and an AnimationPlayer.

The scene shows the first frame. A node with a built-in script holds the shapes and property values of every
frame, so animations go on working when a user gives the root another script than the loader.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from hitbox_editor.exporters.base import Exporter, Job, Option, Options
from hitbox_editor.exporters.formats.godot import physics
from hitbox_editor.exporters.formats.godot.nodes import (
    Node,
    Shape,
    item_metadata,
    marker,
    metadata,
    sprite,
    zone_shapes,
)
from hitbox_editor.exporters.formats.godot.player import (
    FRAMES_NODE,
    add_player,
    animation_table,
    named_animations,
)
from hitbox_editor.exporters.formats.godot.syntax import Call, Scene, class_name, numbers
from hitbox_editor.exporters.formats.godot.textures import resource_path
from hitbox_editor.exporters.loader_files import read_loader
from hitbox_editor.exporters.losses import FEATURES
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.options import LOADER
from hitbox_editor.exporters.own_output import stamped
from hitbox_editor.model import Frame
from hitbox_editor.model.names import Names

_FORBIDDEN_IN_NODES = r'[.:@/"%\\\x00-\x1f]'
_RESERVED = ("Sprite", "AnimationPlayer", FRAMES_NODE)

_Shapes = list[tuple[str, Shape]]
"""Each after the path of its parent."""


def write(version: int, job: Job) -> bytes:
    scene = Scene(version)
    nodes = [_root(job, scene), *(sprite(job, scene) if job.options["sprite"] else [])]
    items, shapes = _zones_and_points(job, scene)
    nodes += items
    if job.options["body"] != "none":
        shapes += _body_shapes(shapes, Names([*_RESERVED, *(node.name for node in items)]))
    for node in nodes:
        scene.add_node(node.name, node.kind, node.parent, {**node.fixed, **node.values[0]}, node.group)
    for parent, shape in shapes:
        is_on = shape.frames[0] == 0  # Godot's editor and debug view would draw the others too
        scene.add_node(
            shape.name, shape.kind, parent, {"visible": is_on, **shape.values, "disabled": not is_on}
        )
    if animations := named_animations(job):
        add_player(scene, animations)
    source = read_loader(f"hitbox_godot{version}_frames.gd").decode()
    values = {
        "script": scene.add_resource("GDScript", {"script/source": source}),
        **_frame_table(job, nodes, shapes),
        "animations": animation_table(animations),
    }
    scene.add_node(FRAMES_NODE, "Node", ".", values)
    return stamped(scene.text().encode())


def _root(job: Job, scene: Scene) -> Node:
    document = job.document
    stem = job.path.name.partition(".")[0] or "Hitbox"
    (name,) = clean_names(replace(job, warnings=[]), "", [stem], _FORBIDDEN_IN_NODES)
    fixed = physics.body_values(job, scene)
    if job.options["loader"]:
        loader = (job.loader_folder or job.path.parent) / _loader_name(scene.version, job.options)
        fixed["script"] = scene.add_external("Script", resource_path(job, loader))
    else:
        events = (event.name for animation in document.animations for event in animation.events)
        job.warn("without the loader, the root does not signal these events", events)
    values = [
        metadata(frame=frame.name, frame_properties=frame.properties, properties=document.properties)
        for frame in document.frames
    ]
    return Node(name, physics.BODY_CLASSES[job.options["body"]], None, values, fixed=fixed)


def _zones_and_points(job: Job, scene: Scene) -> tuple[list[Node], _Shapes]:
    frames = job.document.frames
    # A zone that changes its kind is two areas, each in its own group and on its own layers.
    zones = list(dict.fromkeys((zone.name, zone.kind) for zone in job.zones()))
    points = list(dict.fromkeys((point.name, point.kind) for point in job.points()))
    why = "Godot forbids the name or another node has it (the metadata 'name' keeps it)"
    names = clean_names(job, why, (name for name, _ in zones + points), _FORBIDDEN_IN_NODES, _RESERVED)
    layers = {kind: physics.collision(job, [kind]) for kind in dict.fromkeys(kind for _, kind in zones)}
    nodes, shapes = [], []
    for node_name, (name, kind) in zip(names, zones, strict=False):
        own = [_of_kind(frame.zone(name), kind) for frame in frames]
        nodes.append(Node(node_name, "Area2D", ".", item_metadata(own), kind, layers[kind]))
        shapes += [(node_name, shape) for shape in zone_shapes(job, scene, own)]
    for node_name, (name, kind) in zip(names[len(zones) :], points, strict=True):
        nodes.append(marker(node_name, [_of_kind(frame.point(name), kind) for frame in frames]))
    return nodes, shapes


def _of_kind(item: Any, kind: str) -> Any:
    return item if item is not None and item.kind == kind else None


def _body_shapes(shapes: _Shapes, names: Names) -> _Shapes:
    """Return copies for the root of the shapes that block. Each has its zone's metadata."""
    copies = []
    for area, shape in shapes:
        if shape.zone.kind in physics.BODY_KINDS:
            values = {**shape.values, **item_metadata([shape.zone])[0]}
            if shape.zone.properties.get("one_way") is True:
                values["one_way_collision"] = True
            copies.append((".", replace(shape, name=names.take(f"{area}_{shape.name}"), values=values)))
    return copies


def _frame_table(job: Job, nodes: Sequence[Node], shapes: _Shapes) -> dict[str, Any]:
    """Return the properties of the frames' node: what is on, and what differs, on each frame."""
    columns = [
        (node, key)
        for node in nodes
        for key, first in node.values[0].items()
        if any(values[key] != first for values in node.values)
    ]
    live: list[list[Call]] = [[] for _ in job.document.frames]
    for parent, shape in shapes:
        for index in shape.frames:
            live[index].append(_path(parent, shape.name))
    endings = _distinct_endings({frame.image for frame in job.document.frames if frame.image})
    children = [node.name for node in nodes[1:]] + [shape.name for parent, shape in shapes if parent == "."]
    return {
        "frames": [
            {
                "picture": _picture(frame, endings),
                "size": numbers("Vector2", frame.size),
                "origin": numbers("Vector2", frame.origin),
                "shapes": live[index],
                "values": [node.values[index][key] for node, key in columns],
            }
            for index, frame in enumerate(job.document.frames)
        ],
        "columns": [[_path(node.parent, node.name), key] for node, key in columns],
        "placed": [_path(".", name) for name in children],
    }


def _path(parent: str | None, name: str) -> Call:
    return Call("NodePath", ("." if parent is None else f"{parent}/{name}".removeprefix("./"),))


def _picture(frame: Frame, endings: Mapping[Path, str]) -> str:
    """Return the text by which the loader knows this frame's texture on a user's own sprite."""
    x, y, *_ = frame.region or (0, 0)
    return f"/{endings[frame.image]} {x} {y}" if frame.image else "no image"


def _distinct_endings(images: set[Path]) -> dict[Path, str]:
    """Return each image's file name, with the folders that tell `idle/0.png` from `run/0.png`."""
    endings = {image: [image.parts[-n:] for n in range(1, len(image.parts) + 1)] for image in images}
    counts = Counter(chain.from_iterable(endings.values()))
    return {image: "/".join(next(end for end in endings[image] if counts[end] == 1)) for image in images}


def _loader_name(version: int, options: Options) -> str:
    return f"hitbox_godot{version}_{options['body']}.gd".replace("_none", "")


def _loader_source(version: int, options: Options) -> bytes:
    """Return the loader for the root's class, so that a script that extends it has that class's methods."""
    base = class_name(version, physics.BODY_CLASSES[options["body"]])
    return read_loader(f"hitbox_godot{version}.gd").replace(b"extends Node2D", f"extends {base}".encode(), 1)


_SPRITE = Option("sprite", "Include the sprite", "bool", True, "Add a sprite node that shows the art.")

GODOT3, GODOT4 = (
    Exporter(
        f"godot{version}",
        f"Godot {version}",
        ".hitbox.tscn",
        partial(write, version),
        (_SPRITE, physics.BODY, physics.LAYERS, physics.MASKS, LOADER),
        loader=partial(_loader_name, version),
        loader_source=partial(_loader_source, version),
        note=physics.LAYERS_NOTE,
        honours=FEATURES,
    )
    for version in (3, 4)
)
