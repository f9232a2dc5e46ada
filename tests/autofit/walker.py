"""A character that walks over a row of fitted tiles."""

from itertools import pairwise

import shapely

from hitbox_editor import authoring
from hitbox_editor.geometry.mesh import to_image, zone_area
from hitbox_editor.runtime import Body, Hitbox, World, load


def shape_of(frame):
    """Returns the area of the frame's zones, in image pixels."""
    return to_image(frame, shapely.union_all([zone_area(frame, zone) for zone in frame.zones]))


def stumbles(document, route, path):
    """Walks a route there and back, and returns the x of each tick off the ground or against a wall.

    `route` has (frame index, row) for each column, with rows counted down. It starts and ends level.
    """
    authoring.save_document(document, path)
    tileset, world, cell = load(path, y_axis="down"), World(), document.frames[0].size[0]
    for column, (index, row) in enumerate(route):
        world.add(Body(tileset, x=(column + 0.5) * cell, y=(row + 0.5) * cell, frame=index, static=True))
    walker, found = Body(Hitbox.box(cell / 2, cell), x=cell / 2, y=(route[0][1] - 1) * cell), []
    assert world.move(walker, 0, 2 * cell, up=(0, -1)).on_floor
    for start, end in pairwise((0.5, len(route) - 0.5, 0.5)):
        step = cell / 10 if end > start else -cell / 10
        for _ in range(10 * (len(route) - 1)):
            moved = world.move(walker, step, cell / 50, up=(0, -1))
            if moved.on_wall or not moved.on_floor or abs(moved.dx - step) > 1e-3:
                found.append(walker.x)
    return found
