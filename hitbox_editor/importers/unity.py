"""The `.meta` file beside an image in a Unity project: its sprites, their pivots and physics shapes."""

from typing import Any

import yaml

from hitbox_editor.importers.atlas import distinct, find_sheet, packed_frame, with_origin
from hitbox_editor.importers.base import Job, check_count
from hitbox_editor.importers.naming import names_of, numbered_animations
from hitbox_editor.importers.values import Value
from hitbox_editor.importers.zones import ShapeCounts, Shapes
from hitbox_editor.model import Document, Frame, Vec, blank_frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_JSON_VALUES, MAX_NESTING

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
"""Builds only lists, mappings and text, so no tag runs code, and a sprite named `01` keeps its name."""

_MULTIPLE = 2
"""The `spriteMode` of a sheet."""
_CUSTOM = 9
_ALIGNMENTS = ((0.5, 0.5), (0, 1), (0.5, 1), (1, 1), (0, 0.5), (1, 0.5), (0, 0), (0.5, 0), (1, 0))
"""The pivot of each `alignment` but the custom one, from the bottom left. These override the stored pivot."""


def read(job: Job) -> Document:
    settings = Value(_parse(job), job.path)["TextureImporter"]
    if not settings:
        raise HitboxError(f"{job.path}: Unity's settings for something other than an image")
    path, size = sheet = find_sheet(job, Value(job.path.stem, job.path), guess=False)
    counts = ShapeCounts()
    if settings["spriteMode"].integer(1) != _MULTIPLE:
        frame = _with_pivot(
            blank_frame(path.stem, size, path), settings["alignment"], settings["spritePivot"]
        )
        return Document(
            (_with_shape(job, counts, frame, settings["spriteSheet"], (size[0] / 2, size[1] / 2)),)
        )
    found: list[Frame] = []
    for sprite in settings["spriteSheet"]["sprites"].items():
        check_count(len(found) + 1, job.path)
        rect = sprite["rect"]
        x, width, height = (rect[key].number() for key in ("x", "width", "height"))
        y = size[1] - rect["y"].number() - height
        region = (round(x), round(y), rect["width"].integer(minimum=0), rect["height"].integer(minimum=0))
        frame = packed_frame(job, sprite, sprite["name"].text(""), sheet, region)
        frame = _with_pivot(frame, sprite["alignment"], sprite["pivot"])
        centre = (x - region[0] + width / 2, y - region[1] + height / 2)
        found.append(_with_shape(job, counts, frame, sprite, centre))
    if not found:
        raise HitboxError(
            f"{job.path}: lists no sprites; slice the image in Unity's Sprite Editor, or open it"
        )
    frames = distinct(job, found)
    return Document(frames, numbered_animations(names_of(frames), path.stem))


def _parse(job: Job) -> Any:
    text, depth = job.text or "", 0
    try:
        # Checked first, as the loader recurses without a limit and an alias can repeat much.
        for count, event in enumerate(yaml.parse(text, _LOADER)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            check_count(depth, job.path, "levels of nested values", MAX_NESTING)
            check_count(count, job.path, "values", MAX_JSON_VALUES)
            if isinstance(event, yaml.AliasEvent):
                raise HitboxError(f"{job.path}: YAML aliases are not read")
        return yaml.load(text, _LOADER)
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        line = f"line {mark.line + 1}: " if mark else ""
        raise HitboxError(
            f"{job.path}: {line}not valid YAML ({' '.join(str(cause).split())[:100]})"
        ) from None


def _with_pivot(frame: Frame, alignment: Value, pivot: Value) -> Frame:
    choice = alignment.integer(_CUSTOM, minimum=0)
    u, v = _ALIGNMENTS[choice] if choice < _CUSTOM else (pivot["x"].number(0.5), pivot["y"].number(0.5))
    return with_origin(frame, pivot, u * frame.size[0], (1 - v) * frame.size[1])


def _with_shape(job: Job, counts: ShapeCounts, frame: Frame, sprite: Value, centre: Vec) -> Frame:
    """Add the sprite's physics shape, whose points are pixels from `centre` with y up, as one zone."""
    shapes = Shapes(job, counts, frame, sprite["physicsShape"])
    rings = (
        [(centre[0] + point["x"].number(), centre[1] - point["y"].number()) for point in ring.items()]
        for ring in sprite["physicsShape"].items()
    )
    shapes.add_outlines("", "", {}, rings)
    return shapes.finish()
