"""A mask prepared for scoring many hulls against it quickly."""

from __future__ import annotations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import Floats, Mask
from hitbox_editor.autofit.masks import fill_holes
from hitbox_editor.autofit.measure import hull_edges, pixel_crossings, without_holes
from hitbox_editor.autofit.pixels import halved, outline_edges

#: The most cells across the art in the distance field. Building it costs the cube of this.
_FIELD_SIDE = 144

#: The most corners of the art at which a lost limb is looked for.
_MOST_PROBES = 300

#: Pixels. An edge that enters a pixel by less than this only touches it: far above the error of a double.
_TOUCH = 1e-9

#: Square pixels. Once no edge enters a pixel, it is wholly in or out, so any bound below 1 will do.
_WHOLE_PIXEL = 0.5


def squared_distances(features: Mask) -> Floats:
    """Returns each cell's squared distance to the nearest True cell. The cost is cubic in the side."""
    rows = np.arange(features.shape[0], dtype=np.float32)[:, None]
    above = rows - np.maximum.accumulate(np.where(features, rows, -np.inf), axis=0)
    below = np.minimum.accumulate(np.where(features, rows, np.inf)[::-1], axis=0)[::-1] - rows
    vertical = np.minimum(above, below).astype(np.float32) ** 2
    columns = np.arange(features.shape[1], dtype=np.float32)
    result: Floats = np.full_like(vertical, np.inf)
    for column, across in enumerate((columns[:, None] - columns) ** 2):
        np.minimum(result, vertical[:, column, None] + across, out=result)
    return result


class Target:
    """The pixels to fit. Hulls given to it are valid and not empty."""

    def __init__(self, mask: Mask) -> None:
        self.mask = mask
        self.area = float(np.count_nonzero(mask))
        self.padded = np.pad(mask, 1)
        self._before = np.cumsum(self.padded[1:-1, :-1], axis=1, dtype=np.int32)

        filled, self._cell = fill_holes(mask), 1
        corners = outline_edges(filled)[:, :2].astype(float)
        self._probes = corners[:: 1 + len(corners) // _MOST_PROBES]
        while max(filled.shape) > _FIELD_SIDE:
            filled, self._cell = halved(filled, 1), self._cell * 2
        self._margin = 2 + max(filled.shape) // 10
        cells = np.pad(filled, self._margin + 1)
        touching = cells[1:, 1:] | cells[1:, :-1] | cells[:-1, 1:] | cells[:-1, :-1]
        self._field = np.sqrt(squared_distances(touching)) * self._cell

    def distance(self, points: Floats) -> Floats:
        """Returns roughly how many pixels each point lies outside the art, with its holes filled."""
        height, width = self._field.shape
        u, v = points[..., 0] / self._cell + self._margin, points[..., 1] / self._cell + self._margin
        x, y = np.clip(u, 0, width - 1.001), np.clip(v, 0, height - 1.001)
        column, row = x.astype(np.intp), y.astype(np.intp)
        at, across, down, field = row * width + column, x - column, y - row, self._field.ravel()
        upper = field[at] * (1 - across) + field[at + 1] * across
        lower = field[at + width] * (1 - across) + field[at + width + 1] * across
        result: Floats = upper * (1 - down) + lower * down + (np.abs(u - x) + np.abs(v - y)) * self._cell
        return result

    def overlap(self, starts: Floats, ends: Floats) -> float:
        """Returns the exact solid area within the rings that have these edges, by Green's theorem."""
        rows, columns, inset, rise = pixel_crossings(starts, ends, self.mask.shape)
        return float(
            ((self._before[rows, columns] + inset * self.padded[rows + 1, columns + 1]) * rise).sum()
        )

    def keeps_side(self, starts: Floats, ends: Floats, overlap: float, area: float, side: int) -> bool:
        """Returns whether a hull covers every solid pixel (`side` 1) or no part of an empty one (-1)."""
        if (self.area if side > 0 else area) - overlap > _WHOLE_PIXEL:
            return False
        height, width = self.mask.shape
        if side < 0 and ((starts < 0).any() or (starts > (width, height)).any()):
            return False
        # Edges along x have no dy, so they are seen in a second look with the axes swapped.
        for mask, step in ((self.padded, 1), (self.padded.T, -1)):
            shape = (height, width)[::step]
            rows, columns, inset, rise = pixel_crossings(starts[:, ::step], ends[:, ::step], shape)
            enters = (np.abs(rise) > _TOUCH) & (inset > _TOUCH) & (inset < 1 - _TOUCH)
            if (mask[rows[enters] + 1, columns[enters] + 1] == (side > 0)).any():
                return False
        return True

    def gap(self, hull: BaseGeometry) -> float:
        """Returns an estimate of `FitMeasures.gap`."""
        hull = without_holes(hull)
        starts, ends = hull_edges(hull)
        along = ends - starts
        stray = self.distance(starts + along * np.arange(0, 1, 1 / 8)[:, None, None]).max()
        lost = self._probes[~shapely.intersects_xy(hull, self._probes[:, 0], self._probes[:, 1])]
        x, y = lost[:, :1] - starts[:, 0], lost[:, 1:] - starts[:, 1]
        t = np.clip((x * along[:, 0] + y * along[:, 1]) / ((along**2).sum(axis=1) + _TOUCH), 0, 1)
        squares = (x - t * along[:, 0]) ** 2 + (y - t * along[:, 1]) ** 2
        return float(max(stray, np.sqrt(squares.min(axis=1).max(initial=0))))
