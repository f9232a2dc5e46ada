"""The tilesets that are embedded in a Tiled map, XML or JSON, as one document. Its layers are not read."""

from dataclasses import replace
from typing import Any

from hitbox_editor.importers.atlas import distinct
from hitbox_editor.importers.base import MAX_PAGES, MAX_STEPS, Job, check_count
from hitbox_editor.importers.tiled.shapes import ShapeReader
from hitbox_editor.importers.tiled.tileset import read_tileset
from hitbox_editor.importers.tiled.xml_layout import tileset_data
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import HitboxError, brief


def read(job: Job) -> Document:
    data = job.json or {"tilesets": [tileset_data(element) for element in job.xml.findall("tileset")]}
    tilesets = list(Value(data, job.path)["tilesets"].items())
    check_count(len(tilesets), job.path, "tilesets", MAX_PAGES)
    external = ", ".join(brief(each["source"].text(), 100) for each in tilesets if each["source"])[:300]
    embedded = [each for each in tilesets if not each["source"]]
    if not embedded:
        instead = f"; open {external}" if external else ""
        raise HitboxError(f"{job.path}: a Tiled map with no embedded tileset{instead}")
    if external:
        job.warn("external-tilesets", f"only the embedded tilesets are read; open {external} separately")
    frames: list[Frame] = []
    animations: list[Animation] = []
    properties: dict[str, Any] = {}
    shapes, names, total = ShapeReader(job), Names(), 0
    for tileset in embedded:
        part = read_tileset(job, tileset, shapes, guess=False)
        for animation in part.animations:
            check_count(total := total + len(animation.frames), job.path, "animation steps", MAX_STEPS)
            steps = tuple(len(frames) + index for index in animation.frames)
            animations.append(replace(animation, name=names.take(animation.name), frames=steps))
        frames += part.frames
        check_count(len(frames), job.path)
        properties |= part.properties
    return Document(distinct(job, frames), tuple(animations), properties=properties)
