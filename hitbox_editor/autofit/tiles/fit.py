"""A tile's collision shape: its square, a piece of a regular slope, or a polygon on the cell's lattice."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import Mask
from hitbox_editor.autofit.pixels import pixel_outline
from hitbox_editor.autofit.tiles.lattice import fit_piece
from hitbox_editor.autofit.tiles.slopes import fit_slope
from hitbox_editor.geometry.triangulate import polygons_of

#: A tile with this much of its cell is full, unless it is a slope.
_FULL = 0.95
#: Gaps of this fraction of the cell, such as the joints between stones, are solid.
_CRACK = 1 / 12
#: A piece of art with less of the cell than this is a speck or a tuft, unless it crosses the cell.
_SCRAP = 0.05
#: Ragged art that rises no higher than this from the foot of the cell belongs to the tile below.
_FRINGE = 0.2


def fit_tile(mask: Mask) -> BaseGeometry:
    """Returns a tile's collision shape in image pixels: inside the cell, on whole pixels, without holes.

    It is empty if the tile has nothing but specks, or the tips of the grass on the tile below.
    """
    size = np.array(mask.shape[::-1])
    if (slope := fit_slope(mask)) is not None:
        return slope
    if mask.mean() >= _FULL:
        return shapely.box(0, 0, *size)
    if _is_fringe(mask):
        return shapely.Polygon()
    reach = max(1, round(_CRACK * size.min())) / 2 + 0.25
    closed = pixel_outline(mask).buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre")
    pieces = polygons_of(shapely.union_all([shapely.Polygon(each.exterior) for each in polygons_of(closed)]))
    shapes: list[BaseGeometry] = []
    for piece in sorted(pieces, key=lambda each: -each.area):
        crosses = (np.ptp(shapely.get_coordinates(piece), axis=0).round() == size).any()
        if crosses or piece.area >= _SCRAP * mask.size:
            shape = fit_piece(piece, size)
            # Shapes that overlapped would cross between pixels.
            if all(shape.intersection(other).area == 0 for other in shapes):
                shapes.append(shape)
    return shapely.union_all(shapes).simplify(0) if shapes else shapely.Polygon()


def _is_fringe(mask: Mask) -> bool:
    """Returns whether the art is low, and its height rises and falls at least three times."""
    heights = np.where(mask.any(axis=0), len(mask) - mask.argmax(axis=0), 0)
    changes = np.sign(np.diff(heights))
    return bool(
        heights.max() <= _FRINGE * len(mask) and np.count_nonzero(np.diff(changes[changes != 0])) >= 5
    )
