"""Tiled tilesets, XML and JSON: a frame per tile, with its collision shapes, properties and animation."""

import re
from dataclasses import replace

from hitbox_editor.importers.atlas import Sheet, distinct, find_sheet, packed_frame
from hitbox_editor.importers.base import MAX_STEPS, Grid, Job, check_count
from hitbox_editor.importers.grid.cells import cell_region, grid_shape
from hitbox_editor.importers.tiled.shapes import ShapeReader, class_of, properties_of
from hitbox_editor.importers.tiled.xml_layout import tileset_data
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Animation, Document, Frame, blank_frame
from hitbox_editor.model.names import Names

_OWN_PROPERTIES = ("hitbox_frame", "hitbox_origin_x", "hitbox_origin_y", "hitbox_animation")


def read(job: Job) -> Document:
    tileset = Value(job.json if job.xml is None else tileset_data(job.xml), job.path)
    return read_tileset(job, tileset, ShapeReader(job), guess=True)


def read_tileset(job: Job, tileset: Value, shapes: ShapeReader, *, guess: bool) -> Document:
    """Return one tileset. With `guess`, an image named like the file stands in for a missing one."""
    if isinstance(tileset["tiles"].raw, dict):  # As Tiled wrote JSON before 1.2.
        tiles = {
            Value(key, job.path, tile.location).integer(): tile for key, tile in tileset["tiles"].entries()
        }
    else:
        tiles = {tile["id"].integer(minimum=0): tile for tile in tileset["tiles"].items()}
    for key, properties in tileset["tileproperties"].entries():  # Also from before 1.2.
        number = Value(key, job.path, properties.location).integer()
        tile = tiles.get(number, Value(None, job.path, properties.location))
        tiles[number] = replace(tile, raw={**tile.mapping(), "properties": properties.mapping()})
    check_count(len(tiles), job.path)
    frames = _grid_frames(job, tileset, guess) if tileset["image"] else _collection_frames(job, tiles)
    if not frames:
        tileset.fail("the tileset has no tiles")
    for number, tile in tiles.items():
        if number not in frames:
            job.warn("tile-without-image", f"tile {number} is left out, as it has no picture")
            continue
        frames[number] = shapes.add(_with_properties(frames[number], tile), tile["objectgroup"])
    named = distinct(job, list(frames.values()))
    animations = _animations(job, tiles, dict(zip(frames, named, strict=True)))
    return Document(named, animations, properties=properties_of(tileset))


def _with_properties(frame: Frame, tile: Value) -> Frame:
    """Add the tile's properties to the frame. Those that our own export writes set its name and origin."""
    properties = properties_of(tile) | ({"class": class_of(tile)} if class_of(tile) else {})
    own = Value({key: properties.pop(key, None) for key in _OWN_PROPERTIES}, tile.file, tile.location)
    u, v = own["hitbox_origin_x"].number(frame.origin[0]), own["hitbox_origin_y"].number(frame.origin[1])
    return replace(frame, name=own["hitbox_frame"].text(frame.name), origin=(u, v), properties=properties)


def _with_colour_key(frame: Frame, owner: Value) -> Frame:
    """Give the frame the transparent colour of the tileset or tile that names its image."""
    stated = owner["transparentcolor"]
    if not stated.text(""):
        return frame
    match = re.fullmatch("#?(?:[0-9a-f]{2})?([0-9a-f]{6})", stated.text("").lower())
    if match is None:
        stated.fail("expected a colour such as #ff00ff")
    return replace(frame, transparent=f"#{match[1]}")


def _image(job: Job, owner: Value, *, guess: bool) -> Sheet:
    if owner["embedded"].flag():
        owner["image"].fail("an image embedded in the tileset cannot be read; save it as a file")
    size = (owner["imagewidth"].integer(0), owner["imageheight"].integer(0))
    return find_sheet(job, owner["image"], size, guess=guess)


def _grid_frames(job: Job, tileset: Value, guess: bool) -> dict[int, Frame]:
    path, size = _image(job, tileset, guess=guess)
    cell = (tileset["tilewidth"].integer(minimum=1), tileset["tileheight"].integer(minimum=1))
    margin, spacing = tileset["margin"].integer(0, minimum=0), tileset["spacing"].integer(0, minimum=0)
    grid = Grid(cell, (margin, margin), (spacing, spacing))
    columns, rows = grid_shape(size, grid)
    # Tiles are numbered by the columns that the file was saved with, even if the image has widened.
    stride = tileset["columns"].integer(0, minimum=0) or columns
    check_count(columns * rows, job.path)
    name = tileset["name"].text("") or job.path.stem
    cells = (
        (row * stride + column, column, row) for row in range(rows) for column in range(min(columns, stride))
    )
    blank = _with_colour_key(blank_frame(name, cell, path), tileset)
    return {
        number: replace(blank, name=f"{name}_{number}", region=cell_region(grid, column, row))
        for number, column, row in cells
    }


def _collection_frames(job: Job, tiles: dict[int, Value]) -> dict[int, Frame]:
    frames, names = {}, Names()
    for number, tile in tiles.items():
        if not tile["image"]:
            continue
        path, size = sheet = _image(job, tile, guess=False)
        x, y = tile["x"].integer(0, minimum=0), tile["y"].integer(0, minimum=0)
        region = (x, y, tile["width"].integer(size[0], minimum=1), tile["height"].integer(size[1], minimum=1))
        if region == (0, 0, *size):
            frame = blank_frame(names.take(path.stem), size, path)
        else:
            frame = packed_frame(job, tile, names.take(f"{path.stem}_{number}"), sheet, region)
        frames[number] = _with_colour_key(frame, tile)
    return frames


def _animations(job: Job, tiles: dict[int, Value], frames: dict[int, Frame]) -> tuple[Animation, ...]:
    indices = {number: index for index, number in enumerate(frames)}
    animations, names, total = [], Names(), 0
    for number, tile in tiles.items():
        steps = [
            (step["tileid"].integer(), step["duration"].integer(minimum=0))
            for step in tile["animation"].items()
        ]
        check_count(total := total + len(steps), job.path, "animation steps", MAX_STEPS)
        known = [(indices[shown], duration) for shown, duration in steps if shown in indices]
        if len(known) < len(steps):
            job.warn("missing-frame", f"the animation of tile {number} shows tiles that do not exist")
        if known and number in frames:
            order, durations = zip(*known, strict=True)
            name = str(properties_of(tile).get("hitbox_animation") or frames[number].name)
            animations.append(Animation(names.take(name), order, durations))
    return tuple(animations)
