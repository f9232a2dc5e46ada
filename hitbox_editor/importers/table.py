"""The table of formats. Each row's module has `read(job) -> Document`, and is imported when needed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hitbox_editor.art.images import IMAGE_SUFFIXES, is_aseprite
from hitbox_editor.importers.base import Job
from hitbox_editor.storage.paths import SUFFIX


@dataclass(frozen=True, slots=True)
class Importer:
    label: str
    patterns: tuple[str, ...]
    """For file dialogs. Files are recognised by their content."""
    module: str
    accepts: Callable[[Job], bool]


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _root(job: Job) -> str | None:
    return None if job.xml is None else str(job.xml.tag)


def _is_hitbox(job: Job) -> bool:
    if _field(job.json, "format") == "hitbox":
        return True
    return job.json is not None and job.path.name.lower().endswith(SUFFIX)


def _is_aseprite_json(job: Job) -> bool:
    app = _field(job.json, "meta", "app")
    if isinstance(app, str) and ("aseprite" in app.lower() or "libresprite" in app.lower()):
        return True
    return any(_field(job.json, "meta", key) is not None for key in ("frameTags", "slices"))


def _is_tileset(job: Job) -> bool:
    if _root(job) == "tileset" or _field(job.json, "type") == "tileset":
        return True
    return _field(job.json, "tilewidth") is not None and _field(job.json, "layers") is None


def _is_map(job: Job) -> bool:
    return (
        _root(job) == "map" or _field(job.json, "type") == "map" or _field(job.json, "tilesets") is not None
    )


def _is_physics_editor(job: Job) -> bool:
    return any(_field(body, "type") == "fromPhysicsEditor" for body in (job.json or {}).values())


def _has_line(job: Job, pattern: str) -> bool:
    """Return whether the file is neither JSON nor XML, and a line of it starts with the pattern."""
    is_plain = job.json is None and job.xml is None
    return is_plain and re.search(rf"(?:\A|[\r\n])[ \t]*{pattern}", job.text or "") is not None


def is_libgdx_atlas(job: Job) -> bool:
    return _has_line(job, r"(?:xy|bounds|filter)[ \t]*:.*,")


IMPORTERS = (
    Importer("Hitbox files", (f"*{SUFFIX}",), "hitbox", _is_hitbox),
    Importer("Aseprite files", ("*.aseprite", "*.ase"), "aseprite.binary", lambda job: is_aseprite(job.head)),
    Importer(
        "Images",
        tuple(f"*{suffix}" for suffix in IMAGE_SUFFIXES),
        "image",
        Job.is_picture,
    ),
    Importer("PhysicsEditor shapes for Phaser", ("*.json",), "physics.phaser", _is_physics_editor),
    Importer(
        "Physics Body Editor shapes",
        ("*.json",),
        "physics.body_editor",
        lambda job: _field(job.json, "rigidBodies") is not None,
    ),
    Importer("Aseprite sheets", ("*.json",), "aseprite.sheet", _is_aseprite_json),
    Importer(
        "TexturePacker sheets",
        ("*.json",),
        "texturepacker",
        lambda job: any(_field(job.json, key) is not None for key in ("frames", "textures")),
    ),
    Importer("Sparrow and Starling sheets", ("*.xml",), "starling", lambda job: _root(job) == "TextureAtlas"),
    Importer("Tiled tilesets", ("*.tsx", "*.tsj", "*.json"), "tiled.tileset", _is_tileset),
    Importer("Tiled maps with embedded tilesets", ("*.tmx", "*.tmj", "*.json"), "tiled.map", _is_map),
    Importer(
        "cocos2d sheets", ("*.plist",), "cocos", lambda job: _root(job) == "plist" or job.is_binary_plist()
    ),
    Importer(
        "Godot 4 SpriteFrames",
        ("*.tres", "*.tscn"),
        "godot.sprite_frames",
        lambda job: _has_line(job, r"\[gd_(?:resource|scene)\b"),
    ),
    Importer(
        "Unity sprites",
        ("*.meta",),
        "unity",
        lambda job: _has_line(job, "(?:fileFormatVersion|TextureImporter):"),
    ),
    Importer("libGDX and Spine atlases", ("*.atlas", "*.atlas.txt"), "libgdx", is_libgdx_atlas),
)
"""The first row that accepts a file reads it."""
