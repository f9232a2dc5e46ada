"""The hitbox file itself, with another y axis or scale."""

from dataclasses import replace
from pathlib import Path

from hitbox_editor.exporters.base import Exporter, Option, Options
from hitbox_editor.exporters.notes import listed
from hitbox_editor.geometry.tolerances import CIRCLE_ERROR
from hitbox_editor.model import Document
from hitbox_editor.storage.hitbox_file import document_bytes


def write(document: Document, path: Path, options: Options, warnings: list[str]) -> bytes:
    sx, sy = options["scale"]
    round_zones = [zone.name for frame in document.frames for zone in frame.zones if zone.circles]
    if sx != sy and round_zones:
        warnings.append(
            f"x and y are scaled differently, so circles became polygons, within {CIRCLE_ERROR} px: "
            + listed(round_zones)
        )
    return document_bytes(
        replace(document, y_axis="down" if options["y_down"] else "up", scale=(sx, sy)), path
    )


EXPORTER = Exporter(
    "json",
    "Hitbox JSON",
    ".hitbox.json",
    write,
    (
        Option(
            "y_down",
            "Y points down",
            "bool",
            False,
            "Write positions and angles with y pointing down.",
            inherit=lambda document: document.y_axis == "down",
        ),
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
