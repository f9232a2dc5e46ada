"""Edits for scripts. Each returns a new document and leaves the given one as it is.

Auto-fit and tracking are imported on use, so that a command that needs neither starts without numpy.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from hitbox_editor.art.colour_key import with_keys_shared
from hitbox_editor.art.frames import frame_image, with_first_art_hash
from hitbox_editor.authoring import arguments as arg
from hitbox_editor.authoring.arguments import Frames
from hitbox_editor.edits import items, shapes, tiles, transform
from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.namesakes import like_namesakes
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import without_twin
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.tolerances import GRID
from hitbox_editor.importers.source import is_tiles
from hitbox_editor.model import Document, Frame, Json, Zone
from hitbox_editor.runtime.errors import HitboxError, brief, prefix_errors
from hitbox_editor.runtime.numeric import bounded

Position = Sequence[float]


def set_origin(document: Document, origin: Position, *, frames: Frames = None) -> Document:
    """Moves the origin to (x, y) in image pixels, y down. Zones and points stay on their art."""
    at = arg.position(origin, "origin")
    return _edit(document, frames, lambda frame: transform.set_origin(frame, at))


def add_box(
    document: Document, name: str, box: Sequence[float], *, kind: str | None = None, frames: Frames = None
) -> Document:
    """Adds the rectangle (x0, y0, x1, y1) to the zone `name`, which is made where it is missing."""
    x0, y0, x1, y1 = arg.numbers(box, "box", "x0", "y0", "x1", "y1")
    if min(abs(x1 - x0), abs(y1 - y0)) < GRID:
        raise arg.wrong("box", "(x0, y0, x1, y1) with a width and a height", box)
    return _draw(document, frames, name, kind, lambda frame: shapes.add_box(frame, name, (x0, y0), (x1, y1)))


def add_outline(
    document: Document,
    name: str,
    corners: Iterable[Position],
    *,
    kind: str | None = None,
    frames: Frames = None,
    hole: bool = False,
) -> Document:
    """Adds a polygon, in either winding, to the zone `name`. With `hole`, cuts it out instead."""
    ring = arg.polygon(corners, "corners")
    if shapes.crosses_itself(ring, closed=True):
        raise HitboxError("the outline crosses itself; triangulate takes positions in any order")
    return _draw(document, frames, name, kind, lambda frame: shapes.add_outline(frame, name, ring, hole=hole))


def add_circle(
    document: Document,
    name: str,
    centre: Position,
    radius: float,
    *,
    kind: str | None = None,
    frames: Frames = None,
) -> Document:
    """Adds a circle to the zone `name`, unless the zone has that very circle."""
    at, size = arg.position(centre, "centre"), bounded(radius, "radius")
    if size < GRID:
        raise arg.wrong("radius", f"at least {GRID:g}", radius)

    def add(frame: Frame) -> Frame:
        frame = shapes.set_circle(frame, name, None, at, size)
        zone = frame.zone(name)
        return frame.with_zone(replace(zone, circles=tuple(dict.fromkeys(zone.circles)))) if zone else frame

    return _draw(document, frames, name, kind, add)


def triangulate(
    document: Document,
    name: str,
    landmarks: Iterable[Position],
    *,
    kind: str | None = None,
    frames: Frames = None,
    convex: bool = False,
) -> Document:
    """Adds the area that landmarks outline on each frame's art to the zone `name`. They may be in any order.

    It meets zones of the same kind without overlapping them. With `convex`, it is the landmarks' convex hull.
    """
    from hitbox_editor.autofit.landmarks.plan import plan_triangles

    positions, fields = [rounded(at) for at in arg.polygon(landmarks, "landmarks")], _kind(kind)

    def fill(frame: Frame) -> Frame:
        plan = plan_triangles(frame, name, positions, convex=convex, **fields)
        chosen = [corners for corners, inside in plan.items() if inside]
        return shapes.add_triangulation(frame, name, chosen, positions, **fields)

    return _draw(document, frames, name, kind, fill)


def fit(
    document: Document, name: str = "hull", *, kind: str | None = None, frames: Frames = None, **options: Any
) -> Document:
    """Fits the zone `name` to each frame's art, in place of its old area. A blank frame gets no zone.

    The options are `shape`, `vertices`, `mode`, `threshold`, `holes`, `circles` and `background`, and
    `colour`, as `#rrggbb`, to fit only the pixels of that colour. A frame without it gets no zone.
    In a document that was imported with `tiles`, the shape is "tile" unless another is given.
    """
    from hitbox_editor.autofit.frame import fit_colour, fit_frame

    chosen = arg.fit_options({"shape": "tile", **options} if is_tiles(document) else options)
    fit_one = fit_frame if chosen.colour is None else fit_colour
    fitted = _draw(document, frames, name, kind, lambda f: fit_one(f, frame_image(f), chosen, name))
    return with_keys_shared(document, fitted)


def set_tile_shape(document: Document, shape: str, *, frames: Frames = None) -> Document:
    """Gives each tile a stock shape, such as "full", "bottom_half" or "slope_up", in place of its own."""
    if arg.text(shape, "shape") not in tiles.STOCK_SHAPES:
        raise arg.wrong("shape", f"one of {', '.join(tiles.STOCK_SHAPES)}", shape)

    def change(frame: Frame) -> Frame:
        zone = Selection(zones=(tiles.tile_zone(frame).name,))
        return tiles.with_stock_shape(without_twin(frame, zone), shape)

    return _edit(document, frames, change)


def set_one_way(document: Document, one_way: bool = True, *, frames: Frames = None) -> Document:
    """Makes the `solid` zones of the frames block only from above, or with False from every side."""
    if not isinstance(one_way, bool):
        raise arg.wrong("one_way", "True or False", one_way)
    indices = arg.frame_indices(document, frames)
    tiles.require_solid([document.frames[index] for index in indices])
    return _edit(document, indices, lambda frame: tiles.with_one_way(frame, one_way))


def add_point(
    document: Document,
    name: str,
    position: Position,
    angle: float = 0,
    *,
    kind: str | None = None,
    properties: Json | None = None,
    frames: Frames = None,
) -> Document:
    """Adds the point `name`, or moves it where it exists. `angle` is in degrees from +x toward +y."""
    arg.text(name, "name")
    at, aim, fields = arg.position(position, "position"), bounded(angle, "angle"), _kind(kind)

    def add(frame: Frame) -> Frame:
        old = frame.point(name)
        values = arg.updated_properties(old.properties if old else {}, properties)
        frame = items.place_point(without_twin(frame, Selection(points=frozenset({name}))), name, at, aim)
        return items.change_points(frame, frozenset({name}), properties=values, **fields)

    return _edit(document, frames, add)


def set_zone(
    document: Document,
    zone: str,
    *,
    name: str | None = None,
    kind: str | None = None,
    properties: Json | None = None,
    colour: str | None = None,
    hidden: bool | None = None,
    locked: bool | None = None,
    frames: Frames = None,
) -> Document:
    """Changes the given settings of a zone, on the frames that have it. `name` renames it.

    `properties` are merged into the zone's own, and a value of None deletes its key.
    """
    fields = _kind(kind) | ({} if colour is None else {"colour": arg.colour(colour, "colour")})
    for key, flag in (("hidden", hidden), ("locked", locked)):
        if flag is not None:
            if not isinstance(flag, bool):
                raise arg.wrong(key, "True or False", flag)
            fields[key] = flag
    indices = arg.frame_indices(document, frames)
    _require([zone], {z.name for index in indices for z in document.frames[index].zones}, "zone")
    selection, new_name = Selection(zones=(zone,)), zone if name is None else arg.text(name, "name")

    def change(frame: Frame) -> Frame:
        if (old := frame.zone(zone)) is None:
            return frame
        values = arg.updated_properties(old.properties, properties)
        if (new_name, kind or old.kind, values) != (zone, old.kind, old.properties) and old.twin != zone:
            frame = without_twin(frame, selection)
        frame = items.change_zones(frame, (zone,), **fields)
        zones = tuple(replace(z, properties=values) if z.name == zone else z for z in frame.zones)
        return items.rename(replace(frame, zones=zones), selection, new_name)

    return _edit(document, indices, change)


def remove(document: Document, names: str | Iterable[str], *, frames: Frames = None) -> Document:
    """Removes the zones and points of one or more names, from the frames that have them."""
    indices = arg.frame_indices(document, frames)
    selection = _named(names, [document.frames[index] for index in indices])
    return _edit(document, indices, lambda frame: transform.delete(without_twin(frame, selection), selection))


def follow(
    document: Document, source: int | str, frames: Frames = None, zones: str | Iterable[str] | None = None
) -> Document:
    """Copies the zones and points of frame `source` to other frames, moving each with its art.

    `zones` names the zones and points to copy; all by default. `check` lists the frames that need review.
    """
    from hitbox_editor.tracking.follow import follow_art

    (index,) = arg.frame_indices(document, [source])
    names = None if zones is None else _named(zones, [document.frames[index]]).zones
    if names == ():
        return document
    return follow_art(document, index, arg.frame_indices(document, frames), names=names)


def _edit(document: Document, frames: Frames, edit: Callable[[Frame], Frame]) -> Document:
    def checked(frame: Frame) -> Frame:
        with prefix_errors(f"frame {brief(frame.name)}"):
            return with_first_art_hash(frame, edit(frame))

    return each_frame(document, arg.frame_indices(document, frames), checked)


def _draw(
    document: Document, frames: Frames, name: str, kind: str | None, edit: Callable[[Frame], Frame]
) -> Document:
    """Applies an edit of one zone's area, and sets the zone's kind. Live mirroring lets go of the zone.

    Where the zone is new, it takes the kind and properties that its name has on a character's other frames.
    """
    zone, fields = Selection(zones=(arg.text(name, "name"),)), _kind(kind)
    indices, usual = arg.frame_indices(document, frames), {}
    for index in [each for each in indices if not document.frames[each].zone(name)][:1]:
        (model,) = like_namesakes(Frame("", (1, 1), (0, 0), zones=(Zone(name),)), zone, document, index).zones
        usual = {"kind": model.kind, "properties": model.properties}

    def draw(frame: Frame) -> Frame:
        settings = fields if frame.zone(name) else usual | fields
        return items.change_zones(edit(without_twin(frame, zone)), (name,), **settings)

    return _edit(document, indices, draw)


def _kind(kind: str | None) -> dict[str, Any]:
    return {} if kind is None else {"kind": arg.text(kind, "kind")}


def _named(names: object, frames: Sequence[Frame]) -> Selection:
    """Returns the zones and points of these names, each of which must be on one of the frames."""
    wanted = arg.one_or_many(names)
    _require(wanted, {name for frame in frames for name in frame.item_names()}, "zone or point")
    return Selection(points=frozenset(wanted), zones=tuple(wanted))


def _require(names: Iterable[object], known: set[str], what: str) -> None:
    for name in names:
        if arg.text(name, f"the name of a {what}") not in known:
            raise HitboxError(f"there is no {what} {brief(name)}; the names are {brief(sorted(known))}")
