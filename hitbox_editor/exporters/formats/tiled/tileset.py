"""A Tiled tileset: a tile for each frame, with collision objects in pixels from its top-left corner.

It is built in the layout of Tiled's JSON, and written as XML unless the output's name asks for JSON.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.art.framing import painted_bounds
from hitbox_editor.exporters.base import Exporter, Job, Option
from hitbox_editor.exporters.convex.pieces import zone_outlines, zone_pieces
from hitbox_editor.exporters.convex.repair import Ring
from hitbox_editor.exporters.formats.tiled.images import tile_art
from hitbox_editor.exporters.losses import warn_of_events
from hitbox_editor.exporters.naming import clean_names
from hitbox_editor.exporters.numbers import number, xy
from hitbox_editor.model import Animation, Frame, Json, Point, Zone
from hitbox_editor.storage.layout import compact_json_bytes

_Data = dict[str, Any]
_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_WHY = "XML forbids control characters"


def write(job: Job) -> bytes:
    document = job.document
    sheet, tiles = tile_art(job)
    items: list[Zone | Point] = [*job.zones(), *job.points()]
    wanted = list(dict.fromkeys(text for item in items for text in (item.name, item.kind)))
    names = dict(zip(wanted, clean_names(job, _WHY, wanted, _FORBIDDEN), strict=True))
    own: list[_Data] = [{"hitbox_frame": frame.name} for frame in document.frames]
    _animate(job, tiles, own)
    job.warn("zones with no area are left out", (zone.name for zone in job.zones() if zone.is_empty()))
    for frame, tile, extra in zip(document.frames, tiles, own, strict=True):
        if frame.origin != (frame.size[0] / 2, frame.size[1] / 2):
            extra.update(hitbox_origin_x=float(frame.origin[0]), hitbox_origin_y=float(frame.origin[1]))
        tile["properties"] = _properties(job, {**frame.properties, **extra})
        if objects := [{"id": index + 1, **each} for index, each in enumerate(_objects(job, frame, names))]:
            tile["objectgroup"] = {"type": "objectgroup", "draworder": "index", "objects": objects}
    tileset = {
        "type": "tileset",
        "version": "1.8",
        "name": re.sub(_FORBIDDEN, "_", job.path.name.partition(".")[0]),
        **sheet,
        "properties": _properties(job, document.properties),
        "tiles": tiles,
    }
    return compact_json_bytes(tileset) if job.path.suffix.lower() in (".tsj", ".json") else _xml(tileset)


def _animate(job: Job, tiles: list[_Data], own: list[_Data]) -> None:
    """Put each animation on the first of its tiles that has none yet."""
    rows = [each.name for each in job.document.animations if _is_only_a_row(each)]
    static = rows if rows and _is_terrain(job.document.frames) else []
    if static:
        job.warn("these rows of the grid stay static tiles; rename or retime one to animate it", rows)
    else:
        job.warn("these rows of the grid are animated; if they are terrain, cut the sheet as tiles", rows)
    animations, dropped = [each for each in job.document.animations if each.name not in static], []
    for animation in animations:
        index = next((index for index in animation.frames if "animation" not in tiles[index]), None)
        if index is None:
            dropped.append(animation.name)
            continue
        steps = zip(animation.frames, animation.durations_ms, strict=True)
        tiles[index]["animation"] = [
            {"tileid": tiles[shown]["id"], "duration": round(ms)} for shown, ms in steps
        ]
        own[index]["hitbox_animation"] = animation.name
    job.warn("a tile holds one animation, and these have no tile left; dropped", dropped)
    job.warn("Tiled loops every animation, also", (each.name for each in animations if not each.loop))
    job.warn(
        "Tiled has no animation properties; dropped",
        (each.name for each in animations if each.properties),
    )
    uneven = (each.name for each in animations if any(ms % 1 for ms in each.durations_ms))
    job.warn("durations were rounded to whole milliseconds", uneven)
    warn_of_events(job)


def _is_only_a_row(animation: Animation) -> bool:
    """Return whether an animation is still as cutting a grid made it of a row."""
    is_untouched = animation.loop and set(animation.durations_ms) == {DEFAULT_DURATION_MS}
    is_bare = not (animation.properties or animation.events)
    return is_untouched and is_bare and re.search(r"(^|[_/])row_\d+$", animation.name) is not None


def _is_terrain(frames: Iterable[Frame]) -> bool:
    """Return whether a quarter of the painted cells have art from side to side, as few characters do."""
    painted = [(frame, box) for frame in frames if (box := painted_bounds(frame))]
    return 4 * sum(round(box.right - box.left) == frame.size[0] for frame, box in painted) >= len(painted) > 0


def _objects(job: Job, frame: Frame, names: dict[str, str]) -> Iterator[_Data]:
    for zone in frame.zones:
        rings = zone_pieces(frame, zone).rings if job.options["convex"] else zone_outlines(frame, zone)
        shapes = [_polygon(frame, ring) for ring in rings]
        for x, y, radius in zone.circles:
            size = {"width": number(2 * radius), "height": number(2 * radius)}
            shapes.append({**xy(*frame.to_image(x - radius, y + radius)), **size, "ellipse": True})
        for shape in shapes:
            common = {"name": names[zone.name], "type": names[zone.kind], "visible": True}
            yield {**common, **shape, "properties": _properties(job, zone.properties)}
    for point in frame.points:
        yield {
            "name": names[point.name],
            "type": names[point.kind],
            "visible": True,
            **xy(*frame.to_image(*point.position)),
            "rotation": number(-point.angle),
            "point": True,
            "properties": _properties(job, point.properties),
        }


def _polygon(frame: Frame, ring: Ring) -> _Data:
    corners = [frame.to_image(*corner) for corner in ring[::-1]]
    us, vs = ({corner[axis] for corner in corners} for axis in (0, 1))
    left, top = min(us), min(vs)
    if len(corners) == 4 and len(us) == len(vs) == 2:
        return {**xy(left, top), "width": number(max(us) - left), "height": number(max(vs) - top)}
    return {**xy(left, top), "polygon": [xy(u - left, v - top) for u, v in corners]}


def _properties(job: Job, values: Json) -> list[_Data]:
    properties = []
    for name, value in zip(clean_names(job, _WHY, values, _FORBIDDEN), values.values(), strict=True):
        if isinstance(value, bool):
            kind = "bool"
        elif isinstance(value, int | float):
            kind = "int" if isinstance(value, int) and abs(value) < 2**31 else "float"
        elif isinstance(value, str):
            kind, (value,) = "string", clean_names(job, _WHY, [value], _FORBIDDEN)
        else:
            kind, value = "string", json.dumps(value)
            job.warn("a property of a type that Tiled lacks is written as JSON text", [name])
        properties.append({"name": name, "type": kind, "value": value})
    return properties


def _xml(tileset: _Data) -> bytes:
    root = _element("tileset", {key: value for key, value in tileset.items() if key != "type"})
    ElementTree.indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'.encode()


def _element(tag: str, data: _Data) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for key, value in data.items():
        if key == "image":
            size = {"width": data["imagewidth"], "height": data["imageheight"]}
            keyed = {"trans": data["transparentcolor"][1:]} if "transparentcolor" in data else {}
            element.append(_element("image", {"source": value, **keyed, **size}))
        elif key in ("tiles", "objects"):
            element.extend(_element(key[:-1], item) for item in value)
        elif key in ("properties", "animation"):
            if value:
                child = "frame" if key == "animation" else "property"
                ElementTree.SubElement(element, key).extend(_element(child, item) for item in value)
        elif key == "objectgroup":
            element.append(_element(key, {"draworder": value["draworder"], "objects": value["objects"]}))
        elif key == "polygon":
            ElementTree.SubElement(element, key, points=" ".join(f"{p['x']},{p['y']}" for p in value))
        elif key in ("ellipse", "point"):
            ElementTree.SubElement(element, key)
        elif key not in ("imagewidth", "imageheight", "transparentcolor", "visible"):
            element.set(key, value if isinstance(value, str) else json.dumps(value))
    return element


EXPORTER = Exporter(
    "tiled",
    "Tiled tileset",
    ".hitbox.tsx",
    write,
    (
        Option(
            "convex",
            "Convex pieces",
            "bool",
            False,
            "Write convex pieces rather than outlines, for a game that hands them to a physics engine.",
        ),
    ),
)
