"""Physics Body Editor's JSON, and our own export for libGDX, in which each zone and point is a body.

Positions are from the image's bottom-left corner, y up, with both axes divided by its width.
"""

import math
import os
from collections import Counter
from dataclasses import replace

from hitbox_editor.art.images import read_picture
from hitbox_editor.importers.atlas import distinct, with_origin
from hitbox_editor.importers.base import MAX_SHAPES, Job, check_count
from hitbox_editor.importers.naming import names_of, numbered_animations
from hitbox_editor.importers.physics.art import ArtFinder, has_image, recorded_frame
from hitbox_editor.importers.values import Value
from hitbox_editor.importers.zones import ShapeCounts, Shapes
from hitbox_editor.model import Document, Frame, Vec, blank_frame
from hitbox_editor.runtime.errors import brief
from hitbox_editor.storage.paths import find_file

_NOMINAL_WIDTH = 100
"""Pixels across a body that has no image to give it a size."""


def read(job: Job) -> Document:
    file = Value(job.json, job.path)
    records = dict(file["hitboxFrames"].entries())
    groups: list[tuple[str, list[Value]]] = [(name, []) for name in records]
    exported = dict(groups)
    for count, body in enumerate(file["rigidBodies"].items()):
        check_count(count, job.path, "shapes", MAX_SHAPES)
        name = body["name"].text("")
        if not body["kind"]:
            groups.append((name, [body]))
            continue
        name = body["frame"].text(name.rpartition("/")[0])
        if name not in exported:
            groups.append((name, exported.setdefault(name, [])))
        exported[name].append(body)
    check_count(len(groups), job.path)
    uses = Counter(bodies[0]["imagePath"].text("") for bodies in exported.values() if bodies)
    finder, counts, found = ArtFinder(job), ShapeCounts(), []
    for name, bodies in groups:
        if name in records:
            frame = _recorded(finder, name, records[name])
        else:
            frame = _frame(finder, name, bodies[0], is_on_sheet=uses[bodies[0]["imagePath"].text("")] > 1)
            zones = [body for body in bodies if not body["angle"]]
            if zones and (origin := zones[0]["origin"]):
                frame = with_origin(frame, origin, *_pixel(frame, origin))
        shapes = Shapes(job, counts, replace(frame, name=name), file)
        for body in bodies:
            shapes.item = body
            item = body["item"].text(body["name"].text("").removeprefix(f"{name}/")) if body["kind"] else ""
            _add_body(shapes, frame, body, item)
        found.append(shapes.finish())
    frames = distinct(job, found)
    return Document(frames, numbered_animations(names_of(frames), job.path.stem))


def _recorded(finder: ArtFinder, name: str, record: Value) -> Frame:
    frame = recorded_frame(name, record)
    if has_image(frame):
        return frame
    art = finder.find(name)
    if art is None or art.size != frame.size:
        finder.warn_of_missing(name, "its frame has no art")
        art = blank_frame(name, frame.size)
    return frame.with_art_of(art)


def _frame(finder: ArtFinder, name: str, body: Value, *, is_on_sheet: bool) -> Frame:
    stated = body["imagePath"].text("")
    path = find_file(stated, body.file.parent)
    if stated and os.path.isfile(path) and not is_on_sheet:
        return blank_frame(name, read_picture(path).size, path)
    if frame := (finder.find(path.name) if stated and not is_on_sheet else None) or finder.find(name):
        return frame
    if is_on_sheet:
        body.fail("exported from a sheet, without the size of its frames; open the hitbox file instead")
    if stated:
        body["imagePath"].fail(f"the image {brief(stated, 200)} is not there")
    finder.warn_of_missing(name, f"it is taken to be {_NOMINAL_WIDTH} px wide")
    return blank_frame(name, (_NOMINAL_WIDTH, _NOMINAL_WIDTH))


def _pixel(frame: Frame, point: Value, keys: tuple[str, str] = ("x", "y")) -> Vec:
    width, height = frame.size
    return (point[keys[0]].number() * width, height - point[keys[1]].number() * width)


def _add_body(shapes: Shapes, frame: Frame, body: Value, name: str) -> None:
    zone = (name, body["kind"].text(""), body["properties"].mapping())
    if body["angle"]:
        shapes.add_point(*zone, _pixel(frame, body["origin"]), body["angle"].number())
        return
    # Games read `polygons` and `circles`, which the editor makes from the `shapes` that were drawn.
    polygons, circles = list(body["polygons"].items()), list(body["circles"].items())
    for ring in polygons:
        shapes.add_polygon(*zone, [_pixel(frame, point) for point in ring.items()])
    for circle in circles:
        shapes.add_circle(*zone, _pixel(frame, circle, ("cx", "cy")), circle["r"].number() * frame.size[0])
    for shape in () if polygons or circles else body["shapes"].items():
        corners = [_pixel(frame, point) for point in shape["vertices"].items()]
        if shape["type"].text("") == "CIRCLE" and len(corners) == 2:
            shapes.add_circle(*zone, corners[0], math.dist(*corners))
        else:
            shapes.add_polygon(*zone, corners)
