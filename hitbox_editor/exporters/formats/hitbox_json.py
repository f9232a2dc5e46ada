"""The hitbox file itself, with another y axis or scale."""

from dataclasses import replace

from hitbox_editor.exporters.base import Exporter, Job, Option
from hitbox_editor.exporters.options import Y_DOWN
from hitbox_editor.exporters.saved import with_records
from hitbox_editor.geometry.tolerances import CIRCLE_ERROR
from hitbox_editor.storage.hitbox_file import document_bytes


def write(job: Job) -> bytes:
    sx, sy = job.options["scale"]
    if sx != sy:
        text = f"x and y are scaled differently, so circles became polygons, within {CIRCLE_ERROR} px"
        job.warn(text, (zone.name for zone in job.zones() if zone.circles))
    converted = replace(job.document, y_axis="down" if job.options["y_down"] else "up", scale=(sx, sy))
    return document_bytes(with_records(converted, ()), job.path)


EXPORTER = Exporter(
    "json",
    "Hitbox JSON",
    ".hitbox.json",
    write,
    (
        Y_DOWN,
        Option(
            "scale",
            "Scale",
            "scale",
            (1.0, 1.0),
            "Units per pixel: one number, or one each for x and y.",
            inherit=lambda document: document.scale,
        ),
    ),
)
