"""PhysicsEditor-style JSON for Phaser's Matter physics: pixels from the untrimmed frame's top-left corner."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import shapely

from hitbox_editor.exporters.base import Exporter, Job
from hitbox_editor.exporters.convex.pieces import zone_pieces
from hitbox_editor.exporters.losses import FEATURES, material, warn_of_animated_images
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.numbers import number, xy
from hitbox_editor.exporters.options import LOADER, SENSORS, is_sensor
from hitbox_editor.exporters.tree import animation_data, frame_art
from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.model import Frame, Zone
from hitbox_editor.storage.layout import compact_json_bytes
from hitbox_editor.storage.paths import state_path

_SYMMETRIC = 1e-4
"""Phaser's own tolerance, as a fraction of a body's width or height."""

_SMALLEST_RADIUS = 0.01
"""Pixels. Matter rounds a circle's corners to 0.001, and a part with no area puts its body at NaN."""

_NEVER_COLLIDES = {"group": 0, "category": 0, "mask": 0}

_SURFACE = {"friction": 0.1, "restitution": 0}
"""Matter's defaults. It reads these from the body, never from a part."""

_UNIT_DENSITY = 0.001
"""Matter's default, for which a `density` of 1 stands."""

_LEAST_DENSITY = 0.001
"""A body with no mass has no position in Matter."""


def write(job: Job) -> bytes:
    document = job.document
    radii = [radius for zone in job.zones() for _, _, radius in zone.circles]
    error = max((radius * (1 - math.cos(math.pi / _sides(radius))) for radius in radii), default=0)
    text = f"Matter makes polygons of circles, which lie up to {math.ceil(error * 100) / 100:g} px inside"
    job.warn(text, (zone.name for zone in job.zones() if zone.circles))
    job.warn("zones with no area are left out", (zone.name for zone in job.zones() if zone.is_empty()))
    job.warn("the format has no file properties; dropped", document.properties)
    text = "Phaser draws frames that are packed on their side wrongly; pack without rotation"
    job.warn(text, (frame.name for frame in document.frames if frame.rotated))
    text = "Phaser does not undo flips in an atlas; pack without them"
    job.warn(text, (f.name for f in document.frames if not f.is_stored_upright() and not f.rotated))
    warn_of_animated_images(job, "Phaser", document.frames)
    job.warn("Phaser draws the colour key", (frame.name for frame in document.frames if frame.transparent))
    images = {image: state_path(image, job.path.parent) for image in document.images()}
    bodies = {
        frame.name: _body(job, frame, images[frame.image] if frame.image else None)
        for frame in document.frames
    }
    for name, default in _SURFACE.items():
        _set_surface(job, bodies, name, default)
    if document.animations:
        # Inside a body, so that every key of the file is a frame.
        bodies[document.frames[0].name]["animations"] = [
            animation_data(each, [document.frames[index].name for index in each.frames])
            for each in document.animations
        ]
    return compact_json_bytes(bodies)


def _set_surface(job: Job, bodies: dict[str, Any], name: str, default: float) -> None:
    """Give each body the value of its largest blocking zone that states one, if any frame has such a zone."""

    def blocking(frame: Frame) -> list[Zone]:
        return [zone for zone in frame.zones if not is_sensor(zone, job.options) and not zone.is_empty()]

    frames, overruled = job.document.frames, []
    if not any(name in material(zone) for frame in frames for zone in blocking(frame)):
        return
    for frame in frames:
        stating = [zone for zone in blocking(frame) if name in material(zone)]
        by_area = [(zone_shape(frame, zone).area, material(zone)[name]) for zone in stating]
        value = bodies[frame.name][name] = max(by_area)[1] if by_area else default
        overruled += [zone.name for zone in blocking(frame) if material(zone).get(name, default) != value]
    job.warn(f"Matter has one {name} for a whole body, so these take another zone's", overruled)


def _body(job: Job, frame: Frame, image: str | None) -> dict[str, Any]:
    fixtures: list[dict[str, Any]] = []
    for zone in frame.zones:
        common = {
            "label": zone.name,
            "isSensor": is_sensor(zone, job.options),
            "kind": zone.kind,
            "properties": _without_proto(job, zone.properties),
        }
        if (density := material(zone).get("density")) is not None:
            common["density"] = max(density, _LEAST_DENSITY) * _UNIT_DENSITY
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
        "hitboxFrame": _source_art(frame, image),
        "origin": xy(*frame.origin),
        "points": _without_proto(job, points),
        "properties": _without_proto(job, frame.properties),
        "fixtures": fixtures,
    }


def _source_art(frame: Frame, image: str | None) -> dict[str, Any]:
    """Return where the frame's art lies, in the hitbox file's fields. The loader and an import read this."""
    art = frame_art(frame, image)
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


def _rings(fixture: dict[str, Any]) -> list[list[tuple[float, float]]]:
    """Return the corners of the parts that Matter makes of a fixture."""
    if "vertices" in fixture:
        return [[(corner["x"], corner["y"]) for corner in ring] for ring in fixture["vertices"]]
    x, y, radius = (fixture["circle"][key] for key in ("x", "y", "radius"))
    angles = [(side + 0.5) * (math.tau / _sides(radius)) for side in range(_sides(radius))]
    return [[(x + round(radius * math.cos(a), 3), y + round(radius * math.sin(a), 3)) for a in angles]]


def _sprite_offset(frame: Frame, fixtures: list[dict[str, Any]]) -> dict[str, float] | None:
    """Return the offset that aligns the art of a body whose centre of mass is the centre of its AABB.

    Phaser assumes that such a body is centred on the frame. It positions any other body correctly, and
    then this returns None. The test follows Phaser's arithmetic step by step.
    """
    parts = [(shapely.Polygon(ring), fixture) for fixture in fixtures for ring in _rings(fixture)]
    left, top, right, bottom = shapely.MultiPolygon([part for part, _ in parts]).bounds
    masses = [part.area * fixture.get("density", _UNIT_DENSITY) for part, fixture in parts]
    centre = shapely.Point(np.average([part.centroid.coords[0] for part, _ in parts], 0, masses))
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
    honours=FEATURES - {"one_way"},
)
