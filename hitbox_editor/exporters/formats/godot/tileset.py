"""A Godot 4 TileSet: a tile for each frame, with polygons in pixels from its centre."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.exporters.base import Exporter, Job
from hitbox_editor.exporters.convex.pieces import CIRCLE_SAG, zone_pieces
from hitbox_editor.exporters.formats.godot import physics
from hitbox_editor.exporters.formats.godot.nodes import metadata
from hitbox_editor.exporters.formats.godot.syntax import Call, Scene, numbers, polygon
from hitbox_editor.exporters.formats.godot.textures import Textures
from hitbox_editor.exporters.own_output import stamped
from hitbox_editor.model import Frame, Zone
from hitbox_editor.runtime.errors import HitboxError

_MAX_GUTTER = 64
"""The largest spacing, in pixels, that the search for a grid tries."""
_VARIANT_TYPES = {bool: 1, int: 2, float: 3, str: 4, dict: 27, list: 28}

_Values = dict[str, Any]
_Layer = tuple[str, tuple[tuple[str, float], ...]]
"""A physics layer: the kind of its zones, and their material."""
_Cells = dict[tuple[int, int], int]
"""The index of the frame at each column and row."""


def write(job: Job) -> bytes:
    scene, document = Scene(4), job.document
    layers = _physics_layers(job)
    data = [_custom_data(job, frame) for frame in document.frames]
    names = list(dict.fromkeys(name for each in data for name in each))
    (size, _), *_ = Counter(frame.size for frame in document.frames).most_common(1)
    values: _Values = {"tile_size": numbers("Vector2i", size)}
    for index, layer in enumerate(layers):
        values.update(_under(f"physics_layer_{index}", _layer_values(job, scene, layer)))
    for index, name in enumerate(names):
        kind = _variant_type([each[name] for each in data if name in each])
        values.update(_under(f"custom_data_layer_{index}", {"name": name, "type": kind}))
        for each in data:
            if kind == _VARIANT_TYPES[float] and name in each:
                each[name] = float(each[name])
    for key, (source, cells) in enumerate(_sources(job, scene)):
        for (column, row), index in cells.items():
            tile = _polygons(document.frames[index], layers)
            tile.update({f"custom_data_{i}": data[index][n] for i, n in enumerate(names) if n in data[index]})
            source.update({f"{column}:{row}/0": 0, **_under(f"{column}:{row}/0", tile)})
        values[f"sources/{key}"] = scene.add_resource("TileSetAtlasSource", source)
    if document.properties:
        values.update(metadata(properties=document.properties))
    _warn_of_losses(job)
    return stamped(scene.resource_text("TileSet", values).encode())


def _under(prefix: str, values: _Values) -> _Values:
    return {f"{prefix}/{key}": value for key, value in values.items()}


def _warn_of_losses(job: Job) -> None:
    inert = (kind for kind in dict.fromkeys(zone.kind for zone in job.zones()) if _is_inert(job, kind))
    job.warn("tiles block, so these kinds are on no collision layer until given one", inert)
    circular = (zone.name for zone in job.zones() if zone.circles)
    job.warn(f"tiles have no circles, so these are polygons, within {CIRCLE_SAG} px", circular)
    job.warn("the tiles are static; animations dropped", (each.name for each in job.document.animations))
    job.warn("tiles have no points; dropped", (point.name for point in job.points()))


def _layer_of(zone: Zone) -> _Layer:
    return zone.kind, tuple(physics.material(zone).items())


def _physics_layers(job: Job) -> list[_Layer]:
    """Return a layer for each kind and material. The first is always for solid zones."""
    layers = dict.fromkeys(_layer_of(zone) for zone in job.zones())
    solid = sorted(layer for layer in layers if layer[0] == "solid")
    return [*(solid or [("solid", ())]), *(layer for layer in layers if layer[0] != "solid")]


def _is_inert(job: Job, kind: str) -> bool:
    """Return whether a kind must be on no collision layer, as every polygon of a tile blocks."""
    return kind not in physics.BODY_KINDS and kind not in physics.layer_bits(job, physics.LAYERS)


def _layer_values(job: Job, scene: Scene, layer: _Layer) -> _Values:
    kind, material = layer
    values = {"collision_layer": 1, **physics.collision(job, [kind])}
    if _is_inert(job, kind):
        values.update(collision_layer=0, collision_mask=0)
    if material:
        values["physics_material"] = scene.add_resource("PhysicsMaterial", dict(material))
    return values


def _polygons(frame: Frame, layers: list[_Layer]) -> _Values:
    values: _Values = {}
    counts: Counter[int] = Counter()
    for zone in frame.zones:
        layer = layers.index(_layer_of(zone))
        for ring in zone_pieces(frame, zone, circles=True).rings:
            corners = (frame.to_image(*corner) for corner in ring)
            shape: _Values = {
                "points": polygon((u - frame.size[0] / 2, v - frame.size[1] / 2) for u, v in corners)
            }
            if zone.properties.get("one_way") is True:
                shape["one_way"] = True
            values.update(_under(f"physics_layer_{layer}/polygon_{counts[layer]}", shape))
            counts[layer] += 1
    return values


def _custom_data(job: Job, frame: Frame) -> _Values:
    """Return the tile's name, its properties, and those of its zones."""
    data = {"hitbox_frame": frame.name, **frame.properties}
    for zone in frame.zones:
        clashes = [key for key, value in zone.properties.items() if data.setdefault(key, value) != value]
        job.warn("a tile has one value for a property, so its first is kept", clashes)
    data["hitbox_zones"] = {zone.name: zone.properties for zone in frame.zones}
    return data


def _variant_type(values: Sequence[Any]) -> int:
    """Return Godot's number for the values' type, or 0 for any type."""
    kinds = {type(value) for value in values}
    if kinds == {int, float}:
        return _VARIANT_TYPES[float]
    return _VARIANT_TYPES.get(kinds.pop(), 0) if len(kinds) == 1 else 0


def _sources(job: Job, scene: Scene) -> Iterator[tuple[_Values, _Cells]]:
    """Yield an atlas for the frames that lie on one image in a grid, and one for each other frame."""
    frames, textures = job.document.frames, Textures(job, scene)
    sheets: dict[tuple[Call | None, tuple[int, int]], dict[int, tuple[int, int]]] = {}
    for index, frame in enumerate(frames):
        is_plain = frame.is_stored_upright() and not any(frame.trim_offset or ())
        texture, size = textures.sheet(frame) if is_plain else (None, (0, 0))
        region = frame.region or (0, 0, *size)
        sheets.setdefault((texture if region[2:] == frame.size else None, frame.size), {})[index] = region[:2]
    for (texture, size), corners in sheets.items():
        if texture and (grid := _grid(texture, size, corners)):
            yield grid
            continue
        for index, corner in corners.items():
            own = texture or _cut_out(job, textures, frames[index])
            margins = numbers("Vector2i", corner if texture else (0, 0))
            yield {"texture": own, "margins": margins, **_region_size(size)}, {(0, 0): index}
    textures.warn_of_copies()


def _region_size(size: tuple[int, int]) -> _Values:
    return {"texture_region_size": numbers("Vector2i", size)}


def _cut_out(job: Job, textures: Textures, frame: Frame) -> Call:
    try:
        return textures.copy(frame.name, frame_image(frame))
    except HitboxError:
        job.warn("a frame has no image that can be read, so its tile is blank", [frame.name])
        return textures.copy(frame.name, Image.new("RGBA", frame.size))


def _grid(
    texture: Call, size: tuple[int, int], corners: dict[int, tuple[int, int]]
) -> tuple[_Values, _Cells] | None:
    pitches = []
    for side, positions in zip(size, zip(*corners.values(), strict=True), strict=True):
        fitting = (p for p in range(side, side + _MAX_GUTTER + 1) if len({at % p for at in positions}) == 1)
        pitches.append(next(fitting, 0))
    across, down = pitches
    if not (across and down) or len(set(corners.values())) < len(corners):
        return None
    x, y = next(iter(corners.values()))
    source = {
        "texture": texture,
        "margins": numbers("Vector2i", (x % across, y % down)),
        "separation": numbers("Vector2i", (across - size[0], down - size[1])),
        **_region_size(size),
    }
    return source, {(x // across, y // down): index for index, (x, y) in corners.items()}


EXPORTER = Exporter(
    "godot4-tileset",
    "Godot 4 TileSet",
    ".hitbox.tres",
    write,
    (physics.LAYERS, physics.MASKS),
    note=physics.LAYERS_NOTE,
    honours=frozenset({"friction", "restitution", "one_way"}),
)
