"""Checks on a hitbox file: those on its document, and those on faults that opening it hides."""

import json
import os
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import shapely

from hitbox_editor.checks.document import check_document
from hitbox_editor.checks.shapes import SMALLEST_OVERLAP
from hitbox_editor.exporters import Options
from hitbox_editor.geometry.mesh import triangles_area
from hitbox_editor.geometry.tolerances import ZERO_AREA
from hitbox_editor.geometry.triangulate import area_of
from hitbox_editor.model import Document, Json
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.runtime.reading.text import read_json
from hitbox_editor.runtime.reading.validation import FieldError
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.paths import SUFFIX, absolute, bundled

_MAX_SCHEMA_ERRORS = 50


def check_file(
    path: Path, target: str | None = None, options: Options | None = None
) -> tuple[Document | None, list[Problem]]:
    """Returns the file's document, or None if it does not open, and its problems."""
    if os.path.isdir(path):
        return None, [Problem("error", "unreadable", f"the folder holds no *{SUFFIX} file")]
    try:
        data = read_json(path)
    except HitboxError as error:
        return None, [Problem("error", "unreadable", str(error).removeprefix(f"{path}: "))]
    try:
        document = from_data(data, absolute(path).parent)
    except HitboxError as error:
        return None, [Problem("error", "structure", message) for message in _structure(data, error)]
    problems = [*_check_as_written(data, document), *check_document(document, target, options)]
    return document, sorted(problems, key=lambda problem: problem.frame or 0)


@cache
def schema() -> Json:
    loaded: Json = json.loads((bundled("schemas") / "hitbox.schema.json").read_bytes())
    return loaded


def _structure(data: Any, first: HitboxError) -> list[str]:
    """Returns the error at which the reader stopped, then those that the schema finds in other fields."""
    import jsonschema  # Slow to import, and a valid file never needs it.

    if not isinstance(first, FieldError) or first.field == "version":
        return [str(first)]
    messages = {first.field: str(first)}
    for error in islice(jsonschema.Draft202012Validator(schema()).iter_errors(data), _MAX_SCHEMA_ERRORS):
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
        field = "".join(steps).removeprefix(".")
        if not any(field.startswith(known) or known.startswith(field) for known in messages):
            cause = error.message.replace(repr(error.instance), brief(error.instance))
            messages[field] = f"{field}: {cause}"
    return list(messages.values())


def _check_as_written(data: Json, document: Document) -> Iterator[Problem]:
    sx, sy = document.scale
    sy = sy if document.y_axis == "up" else -sy
    for index, frame in enumerate(data["frames"]):
        points = {vertex: (x / sx, y / sy) for vertex, (x, y) in enumerate(frame.get("vertices", ()))}
        for zone in frame.get("zones", ()):
            name = zone["name"]
            triangles = [(int(a), int(b), int(c)) for a, b, c in zone.get("triangles", ())]
            if flat := [triangle for triangle in triangles if abs(area_of(points, triangle)) <= ZERO_AREA]:
                message = f"triangle {list(flat[0])} of zone {brief(name)} has no area; saving again drops it"
                yield Problem("warning", "flat-triangle", message, index, name, position=points[flat[0][0]])
            if zone.get("convex"):
                pieces = [
                    shapely.Polygon([points[int(vertex)] for vertex in ring]) for ring in zone["convex"]
                ]
                if not _is_decomposition(pieces, triangles_area(points, triangles)):
                    message = (
                        f"the convex pieces of zone {brief(name)} do not match its triangles; save again"
                    )
                    yield Problem("error", "convex-mismatch", message, index, name)


def _is_decomposition(pieces: list[shapely.Polygon], area: shapely.Geometry) -> bool:
    """Returns whether the pieces are convex and cover exactly the area."""
    hulls = shapely.convex_hull(pieces)
    if shapely.area(hulls).sum() - shapely.area(pieces).sum() > SMALLEST_OVERLAP:
        return False
    return bool(shapely.symmetric_difference(shapely.union_all(hulls), area).area <= SMALLEST_OVERLAP)
