"""Godot 4's SpriteFrames: in a `.tres` of its own, or on the animated sprites of a `.tscn`."""

from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.art.images import read_picture
from hitbox_editor.importers.atlas import packed_frame, with_origin
from hitbox_editor.importers.base import MAX_STEPS, Job, check_count
from hitbox_editor.importers.godot.resources import Resources
from hitbox_editor.importers.godot.text import Section
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Animation, Document, Frame, blank_frame
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import HitboxError, brief

_DEFAULT_FPS = 5
_PING_PONG = 2
_MAX_WRAPPERS = 8
"""Textures that stand for another texture, one within the other."""


def read(job: Job) -> Document:
    resources = Resources(job)
    owners = _owners(job, resources)
    frames = _Frames(job, resources)
    animations, names, total = [], Names(), 0
    for sprite_frames, node in owners:
        prefix = f"{node.attributes.get('name', '')}/" if node and len(owners) > 1 else ""
        for stated in sprite_frames["animations"].items():
            name = prefix + (stated["name"].text("") or "default")
            steps, durations = [], []
            for position, step in enumerate(stated["frames"].items()):
                check_count(total := total + 1, job.path, "animation steps", MAX_STEPS)
                is_bare = not isinstance(step.raw, dict) or "texture" not in step.raw
                steps.append(frames.index(step if is_bare else step["texture"], f"{name}_{position}", node))
                durations.append(_duration(job, stated, step["duration"]))
            loop = stated["loop"].integer() if type(stated["loop"].raw) is int else stated["loop"].flag()
            if loop == _PING_PONG:
                steps, durations = steps + steps[-2:0:-1], durations + durations[-2:0:-1]
            if steps:
                animations.append(Animation(names.take(name), tuple(steps), tuple(durations), bool(loop)))
    return Document(frames.finish(), tuple(animations))


def _owners(job: Job, resources: Resources) -> list[tuple[Section, Section | None]]:
    """Return each SpriteFrames of the file, and the first node that shows it."""
    found: dict[int, tuple[Section, Section | None]] = {}
    for node in resources.sections:
        if node.tag == "node" and (reference := node["sprite_frames"]):
            if isinstance(resource := resources.resolve(reference), Path):
                reference.fail(f"{resource.name} is not a text resource; open that file itself")
            found.setdefault(id(resource), (resource, node))
    for section in resources.sections:
        if section.tag in ("resource", "sub_resource") and section.attributes.get("type") == "SpriteFrames":
            found.setdefault(id(section), (section, None))
    if not found:
        kind = resources.sections[0].attributes.get("type")
        what = f"a Godot resource of the type {brief(kind)}" if kind else "a Godot scene with no SpriteFrames"
        raise HitboxError(f"{job.path}: {what}; open a SpriteFrames, or the image itself")
    return list(found.values())


def _duration(job: Job, animation: Value, multiple: Value) -> float:
    fps = animation["speed"].number(_DEFAULT_FPS)
    if fps < 0.001:
        name = brief(animation["name"].text(""))
        job.warn("no-speed", f"animation {name} has no speed; its frames last {DEFAULT_DURATION_MS} ms")
        return DEFAULT_DURATION_MS
    ms = round(replace(multiple, raw=1000 * max(multiple.number(1), 0) / fps).number(), 3)
    return int(ms) if ms.is_integer() else ms


def _numbers(value: Value, call: str, count: int) -> list[float]:
    """Return the arguments of a call such as `Rect2(...)`, or zeros if the value is absent."""
    numbers = [part.number() for part in value[call].items()] if value else [0.0] * count
    if len(numbers) != count:
        value.fail(f"expected a {call}")
    return numbers


class _Frames:
    """The frames of all animations. Steps that show the same pixels about the same origin share one."""

    def __init__(self, job: Job, resources: Resources) -> None:
        self._job, self._resources = job, resources
        self._frames: list[Frame] = []
        self._indices: dict[object, int] = {}
        self._names = Names()

    def index(self, texture: Value, name: str, node: Section | None) -> int:
        frame = self._frame(texture, name, _MAX_WRAPPERS)
        if node is not None and frame.image is not None:
            dx, dy = _numbers(node["offset"], "Vector2", 2)
            u, v = frame.origin if not node["centered"] or node["centered"].flag() else (0, 0)
            frame = with_origin(frame, node["offset"], u - dx, v - dy)
        key = (frame.art_key(), frame.origin)
        if key not in self._indices:
            self._indices[key] = len(self._frames)
            self._frames.append(replace(frame, name=self._names.take(frame.name)))
            check_count(len(self._frames), self._job.path)
        return self._indices[key]

    def finish(self) -> tuple[Frame, ...]:
        """Return the frames. One with no texture is an empty region, so that its step keeps its time."""
        first = next((frame for frame in self._frames if frame.image), None)
        if first is None:
            raise HitboxError(f"{self._job.path}: lists no frames with an image")
        empty = replace(first, region=(0, 0, 0, 0), trim_offset=(0, 0))
        return tuple(frame if frame.image else replace(empty, name=frame.name) for frame in self._frames)

    def _frame(self, reference: Value, name: str, depth: int) -> Frame:
        if depth == 0:
            reference.fail("textures refer to each other without end")
        texture = self._resources.resolve(reference) if reference else None
        if isinstance(texture, Path):
            return blank_frame(texture.stem, read_picture(texture).size, texture)
        kind = texture.attributes.get("type") if texture else None
        if texture and kind == "CanvasTexture":
            return self._frame(texture["diffuse_texture"], name, depth - 1)
        if texture and kind == "AtlasTexture":
            atlas = self._frame(texture["atlas"], name, depth - 1)
            return self._region(texture, atlas, name)
        if texture:
            self._job.warn(
                "unsupported-texture", f"a {brief(kind)} has no image file, so its frames are empty"
            )
        return blank_frame("empty", (1, 1))

    def _region(self, texture: Section, atlas: Frame, name: str) -> Frame:
        if atlas.image is None:
            return atlas
        if atlas.trim_offset is not None:
            texture["atlas"].fail("an AtlasTexture within one that has a margin is not read")
        x, y, width, height = map(round, _numbers(texture["region"], "Rect2", 4))
        left, top, more_x, more_y = map(round, _numbers(texture["margin"], "Rect2", 4))
        width, height = width or atlas.size[0], height or atlas.size[1]
        if min(width, height, width + more_x, height + more_y) < 1:
            texture["region"].fail("its size is negative")
        outer_x, outer_y = atlas.region[:2] if atlas.region else (0, 0)
        return packed_frame(
            self._job,
            texture["region"],
            name,
            (atlas.image, read_picture(atlas.image).size),
            (outer_x + x, outer_y + y, width, height),
            size=(width + more_x, height + more_y),
            offset=(left, top),
        )
