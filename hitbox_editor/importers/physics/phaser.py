"""PhysicsEditor's JSON for Phaser's Matter physics, and our own export in that format.

Positions are pixels from the untrimmed frame's top-left corner, y down. The format names no images.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from hitbox_editor.art.base import check_size
from hitbox_editor.importers.atlas import distinct, with_origin
from hitbox_editor.importers.base import Job, check_count
from hitbox_editor.importers.naming import names_of, numbered_animations
from hitbox_editor.importers.physics.art import ArtFinder, has_image, recorded_frame
from hitbox_editor.importers.values import Value
from hitbox_editor.importers.zones import ShapeCounts, Shapes
from hitbox_editor.model import Document, Frame, Vec, blank_frame

_MATERIAL = ("density", "friction", "restitution")
"""Settings of a body that become properties of its zones."""
_SETTINGS = ("isStatic", "frictionAir", "frictionStatic", "collisionFilter")
"""Those that become properties of its frame."""


def read(job: Job) -> Document:
    bodies = [
        (name, body) for name, body in Value(job.json, job.path).entries() if isinstance(body.raw, dict)
    ]
    check_count(len(bodies), job.path)
    finder, counts = ArtFinder(job), ShapeCounts()
    frames = distinct(
        job, [_with_shapes(job, counts, _frame(finder, name, body), body) for name, body in bodies]
    )
    return Document(frames, numbered_animations(names_of(frames), job.path.stem))


def _xy(point: Value) -> Vec:
    return (point["x"].number(), point["y"].number())


def _tidy(value: object) -> object:
    """Return 0.1 for 0.10000000149011612, as PhysicsEditor writes single-precision numbers out in full."""
    return float(f"{value:.7g}") if isinstance(value, float) else value


def _frame(finder: ArtFinder, name: str, body: Value) -> Frame:
    recorded = recorded_frame(name, body["hitboxFrame"]) if body["hitboxFrame"] else None
    frame = recorded if recorded and has_image(recorded) else finder.find(name)
    if frame is None:
        finder.warn_of_missing(name, "its frame has no art")
        frame = blank_frame(name, recorded.size if recorded else _extent(body))
    if body["origin"]:
        frame = with_origin(frame, body["origin"], *_xy(body["origin"]))
    settings = {key: _tidy(body[key].raw) for key in _SETTINGS if body[key]}
    return replace(frame, name=name, properties=body["properties"].mapping() if body["points"] else settings)


def _extent(body: Value) -> tuple[int, int]:
    """Return the smallest frame size that holds the body."""

    def corners() -> Iterator[Vec]:
        yield (1, 1)
        for fixture in body["fixtures"].items():
            yield from (_xy(point) for ring in fixture["vertices"].items() for point in ring.items())
            if circle := fixture["circle"]:
                (x, y), radius = _xy(circle), circle["radius"].number()
                yield (x + radius, y + radius)

    width, height = (math.ceil(max(values)) for values in zip(*corners(), strict=True))
    check_size((width, height), body.where())
    return (width, height)


def _with_shapes(job: Job, counts: ShapeCounts, frame: Frame, body: Value) -> Frame:
    shapes = Shapes(job, counts, frame, body)
    material = {key: _tidy(body[key].number()) for key in _MATERIAL if body[key]}
    for fixture in body["fixtures"].items():
        shapes.item, name = fixture, fixture["label"].text("")
        if body["points"] and body["collisionFilter"]["category"].raw == 0 and not name:
            continue  # Our export's stand-in on a frame with no zones.
        kind = fixture["kind"].text("sensor" if fixture["isSensor"].flag() else "")
        properties = fixture["properties"].mapping() if fixture["kind"] else material
        if circle := fixture["circle"]:
            shapes.add_circle(name, kind, properties, _xy(circle), circle["radius"].number())
        elif not fixture["vertices"]:
            shapes.leave_out("a fixture with neither vertices nor a circle")
        for ring in fixture["vertices"].items():
            shapes.add_polygon(name, kind, properties, [_xy(point) for point in ring.items()])
    for name, point in body["points"].entries():
        shapes.item, kind = point, point["kind"].text("")
        shapes.add_point(name, kind, point["properties"].mapping(), _xy(point), -point["angle"].number(0))
    return shapes.finish()
