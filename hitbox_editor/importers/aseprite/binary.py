"""Aseprite's binary file, `.aseprite` or `.ase`."""

from dataclasses import replace

from hitbox_editor.art.aseprite.file import Sprite, read_sprite
from hitbox_editor.importers import image
from hitbox_editor.importers.aseprite.annotations import annotated_document, user_properties
from hitbox_editor.importers.aseprite.layers import with_painted_items
from hitbox_editor.importers.aseprite.numbering import Numbering
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document


def read(job: Job) -> Document:
    sprite = read_sprite(job.path)
    for warning in sprite.warnings:
        job.warn(warning.code, warning.message)
    plain = image.read(job)
    if job.cut is not None:
        return _with_layers(job, sprite, plain)
    frames = [replace(frame, image_frame=index) for index, frame in enumerate(plain.frames)]
    durations = [frame.duration_ms for frame in sprite.frames]
    tags, slices = Value(sprite.tags, job.path, "tags"), Value(sprite.slices, job.path, "slices")
    numbering = Numbering(range(len(frames)))
    document = annotated_document(job, frames, durations, [*tags.items()], [*slices.items()], numbering)
    document = replace(document, properties=user_properties(Value(sprite.user_data, job.path)))
    return _with_layers(job, sprite, document)


def _with_layers(job: Job, sprite: Sprite, document: Document) -> Document:
    if job.layers is None:
        return document
    return replace(document, frames=with_painted_items(job, sprite, document.frames, dict(job.layers)))
