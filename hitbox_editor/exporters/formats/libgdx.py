"""Physics Body Editor JSON, which libGDX's BodyEditorLoader reads.

Positions are from the untrimmed frame's bottom-left corner, y up, with both axes divided by its width.
The format's pieces have no names, so each zone is a body. Each point is a body with no pieces.
`hitboxFrames` says where each frame lies on its sheet, without which the file could not be imported again.
"""

from collections.abc import Iterable
from typing import Any

from hitbox_editor.exporters.base import Exporter, Job
from hitbox_editor.exporters.convex.box2d_limits import TOLERANCE, Engine
from hitbox_editor.exporters.convex.pieces import CIRCLE_SAG, zone_outlines
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.numbers import number
from hitbox_editor.exporters.options import SENSORS, is_sensor, pixels_per_metre
from hitbox_editor.exporters.pictures import image_paths
from hitbox_editor.exporters.tree import frame_art
from hitbox_editor.model import Frame, Point, Vec, Zone
from hitbox_editor.storage.layout import compact_json_bytes

ENGINE = Engine(spacing=0.003, height=0.001, circles_as_polygons=True)
"""The same Box2D as LÖVE's. The loader does not subtract the origin from a circle, so none is written."""

_DECIMALS = 9
"""Positions are fractions of the frame's width, which may be thousands of pixels."""


def write(job: Job) -> bytes:
    document = job.document
    items: list[tuple[Frame, Zone | Point]] = []
    for frame in document.frames:
        items += [(frame, zone) for zone in frame.zones] + [(frame, point) for point in frame.points]
    wanted = (f"{frame.name}/{item.name}" for frame, item in items)
    names = clean_names(job, "each body needs a name of its own", wanted)
    job.warn(
        f"circles became polygons, within {CIRCLE_SAG} px",
        (z.name for z in job.zones() if z.circles),
    )
    job.warn("the format has no animations; dropped", (animation.name for animation in document.animations))
    job.warn("the format has no frame properties; dropped", (f.name for f in document.frames if f.properties))
    job.warn("the format has no file properties; dropped", document.properties)
    sensors = (zone.name for zone in job.zones() if is_sensor(zone, {"sensors": SENSORS.default}))
    job.warn("the format has no sensors; set isSensor yourself for", sensors)
    images = image_paths(job)
    bodies = [
        _body(job, name, frame, item, images[frame.name])
        for name, (frame, item) in zip(names, items, strict=True)
    ]
    frames = {frame.name: frame_art(frame, images[frame.name]) for frame in document.frames}
    return compact_json_bytes({"rigidBodies": bodies, "dynamicObjects": [], "hitboxFrames": frames})


def _body(job: Job, name: str, frame: Frame, item: Zone | Point, image: str | None) -> dict[str, Any]:
    width, height = frame.size

    def fractions(corners: Iterable[Vec]) -> list[dict[str, float]]:
        pixels = (frame.to_image(*corner) for corner in corners)
        return [
            {"x": round(u / width, _DECIMALS), "y": round((height - v) / width, _DECIMALS)} for u, v in pixels
        ]

    rings = ENGINE.pieces(frame, item, job.options).rings if isinstance(item, Zone) else ()
    outlines = zone_outlines(frame, item) if isinstance(item, Zone) and not item.circles else rings
    body = {
        "name": name,
        "imagePath": image,
        "origin": fractions([item.position if isinstance(item, Point) else (0, 0)])[0],
        "polygons": [fractions(ring) for ring in rings],
        "circles": [],
        "shapes": [{"type": "POLYGON", "vertices": fractions(ring)} for ring in outlines],
        "frame": frame.name,
        "item": item.name,
        "kind": item.kind,
        "properties": item.properties,
    }
    return body if isinstance(item, Zone) else {**body, "angle": number(item.angle)}


EXPORTER = Exporter(
    "libgdx",
    "libGDX (Physics Body Editor)",
    ".libgdx.json",
    write,
    (pixels_per_metre(32.0), TOLERANCE),
    ENGINE.review,
    note="Never loaded in libGDX itself: it is tested by reading it back.",
    honours=frozenset(),
)
