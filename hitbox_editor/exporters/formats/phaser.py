"""PhysicsEditor-style JSON for Phaser's Matter physics: pixels from the untrimmed frame's top-left corner."""

import math
from collections.abc import Mapping
from typing import Any

import shapely

from hitbox_editor.exporters.base import Exporter, Job
from hitbox_editor.exporters.convex.pieces import zone_pieces
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.numbers import number, xy
from hitbox_editor.exporters.options import LOADER, SENSORS, is_sensor
from hitbox_editor.exporters.tree import frame_art
from hitbox_editor.model import Frame
from hitbox_editor.storage.layout import compact_json_bytes
from hitbox_editor.storage.paths import state_path

_SYMMETRIC = 1e-4
"""Phaser's own tolerance, as a fraction of a body's width or height."""

_SMALLEST_RADIUS = 0.01
"""Pixels. Matter rounds a circle's corners to 0.001, and a part with no area puts its body at NaN."""

_NEVER_COLLIDES = {"group": 0, "category": 0, "mask": 0}


def write(job: Job) -> bytes:
    document = job.document
    radii = [radius for zone in job.zones() for _, _, radius in zone.circles]
    error = max((radius * (1 - math.cos(math.pi / _sides(radius))) for radius in radii), default=0)
    text = f"Matter makes polygons of circles, which lie up to {math.ceil(error * 100) / 100:g} px inside"
    job.warn(text, (zone.name for zone in job.zones() if zone.circles))
    job.warn("the format has no animations; dropped", (animation.name for animation in document.animations))
    job.warn("zones with no area are left out", (zone.name for zone in job.zones() if zone.is_empty()))
    job.warn("the format has no file properties; dropped", document.properties)
    text = "Phaser draws frames that are packed on their side wrongly; pack without rotation"
    job.warn(text, (frame.name for frame in document.frames if frame.rotated))
    text = "Phaser does not undo flips in an atlas; pack without them"
    job.warn(text, (f.name for f in document.frames if not f.is_stored_upright() and not f.rotated))
    return compact_json_bytes({frame.name: _body(job, frame) for frame in document.frames})


def _body(job: Job, frame: Frame) -> dict[str, Any]:
    fixtures: list[dict[str, Any]] = []
    for zone in frame.zones:
        common = {
            "label": zone.name,
            "isSensor": is_sensor(zone, job.options),
            "kind": zone.kind,
            "properties": _without_proto(job, zone.properties),
        }
        if rings := zone_pieces(frame, zone).rings:
            vertices = [[xy(*frame.to_image(*corner)) for corner in ring[::-1]] for ring in rings]
            fixtures.append({**common, "vertices": vertices})
        for x, y, radius in zone.circles:
            circle = {**xy(*frame.to_image(x, y)), "radius": number(max(radius, _SMALLEST_RADIUS))}
            fixtures.append({**common, "circle": circle})
    body: dict[str, Any] = {"type": "fromPhysicsEditor", "label": frame.name}
    if not fixtures:
        # Given no parts, Matter makes up a solid 40 px square.
        body["collisionFilter"] = _NEVER_COLLIDES
        fixtures = [{"label": "", "isSensor": True, "circle": {**xy(*frame.origin), "radius": 1}}]
    if offset := _sprite_offset(frame, fixtures):
        body["render"] = {"sprite": offset}
    points = {
        point.name: {
            **xy(*frame.to_image(*point.position)),
            "angle": number(-point.angle),
            "kind": point.kind,
            "properties": point.properties,
        }
        for point in frame.points
    }
    return {
        **body,
        "hitboxFrame": _source_art(job, frame),
        "origin": xy(*frame.origin),
        "points": _without_proto(job, points),
        "properties": _without_proto(job, frame.properties),
        "fixtures": fixtures,
    }


def _source_art(job: Job, frame: Frame) -> dict[str, Any]:
    """Return where the frame's art lies, in the hitbox file's fields. Only an import reads this."""
    art = frame_art(frame, state_path(frame.image, job.path.parent) if frame.image else None)
    editor = {"transparent": frame.transparent, "without_layers": frame.without_layers}
    return {**art, "image_frame": frame.image_frame, "editor": editor} if any(editor.values()) else art


def _without_proto(job: Job, value: Any) -> Any:
    """Rename any `__proto__` key: Matter merges these objects, so it would alter all the game's objects."""
    if not isinstance(value, Mapping):
        return value
    keys = clean_names(job, "JavaScript gives the name a meaning", value, reserved=["__proto__"])
    return {key: _without_proto(job, item) for key, item in zip(keys, value.values(), strict=True)}


def _sides(radius: float) -> int:
    """Return the number of sides of the polygon that Matter makes for a circle."""
    return 2 * math.ceil(max(10, min(25, radius)) / 2)


def _sprite_offset(frame: Frame, fixtures: list[dict[str, Any]]) -> dict[str, float] | None:
    """Return the offset that aligns the art of a body whose centre of mass is the centre of its AABB.

    Phaser assumes that such a body is centred on the frame. It positions any other body correctly, and
    then this returns None. The test follows Phaser's arithmetic step by step.
    """
    rings = [[(p["x"], p["y"]) for p in ring] for fixture in fixtures for ring in fixture.get("vertices", ())]
    for circle in (fixture["circle"] for fixture in fixtures if "circle" in fixture):
        radius, step = circle["radius"], math.tau / _sides(circle["radius"])
        angles = ((side + 0.5) * step for side in range(_sides(radius)))
        offsets = (
            (round(radius * math.cos(angle), 3), round(radius * math.sin(angle), 3)) for angle in angles
        )
        rings.append([(circle["x"] + dx, circle["y"] + dy) for dx, dy in offsets])
    parts = shapely.MultiPolygon([shapely.Polygon(ring) for ring in rings])
    left, top, right, bottom = parts.bounds
    centre = parts.centroid
    fractions = ((centre.x - left) / (right - left), (centre.y - top) / (bottom - top))
    if any(abs(fraction - 0.5) >= _SYMMETRIC for fraction in fractions):
        return None
    offset = {
        "xOffset": number(centre.x / frame.size[0] - 0.5),
        "yOffset": number(centre.y / frame.size[1] - 0.5),
    }
    return offset if any(offset.values()) else None


EXPORTER = Exporter(
    "phaser",
    "Phaser (Matter)",
    ".phaser.json",
    write,
    (SENSORS, LOADER),
    loader=lambda options: "hitbox_phaser.js",
)
