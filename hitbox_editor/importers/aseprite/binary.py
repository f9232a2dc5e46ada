"""Aseprite's binary file, `.aseprite` or `.ase`."""

from dataclasses import replace

from hitbox_editor.art.aseprite.file import read_sprite
from hitbox_editor.importers import image
from hitbox_editor.importers.aseprite.annotations import annotated_document, user_properties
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
        return plain
    frames = [replace(frame, image_frame=index) for index, frame in enumerate(plain.frames)]
    durations = [frame.duration_ms for frame in sprite.frames]
    tags, slices = Value(sprite.tags, job.path, "tags"), Value(sprite.slices, job.path, "slices")
    numbering = Numbering(range(len(frames)))
    document = annotated_document(job, frames, durations, [*tags.items()], [*slices.items()], numbering)
    return replace(document, properties=user_properties(Value(sprite.user_data, job.path)))
