"""The table of formats. Each row's module has `read(job) -> Document`, and is imported when needed."""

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


IMPORTERS = (
    Importer("Hitbox files", (f"*{SUFFIX}",), "hitbox", _is_hitbox),
    Importer("Aseprite files", ("*.aseprite", "*.ase"), "aseprite.binary", lambda job: is_aseprite(job.head)),
    Importer(
        "Images",
        tuple(f"*{suffix}" for suffix in IMAGE_SUFFIXES),
        "image",
        lambda job: job.json is None and job.xml is None,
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
)
"""The first row that accepts a file reads it."""
