"""Recognising a tile of a slope that rises one cell in one to four, as a floor, a ceiling or a wall."""

from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import Mask

#: Each tile of each slope, as (the number of tiles in the slope, its index from the foot).
_PIECES = np.array([(run, nth) for run in (1, 2, 3, 4) for nth in range(run)])
#: In cells: how far the surface may lie from the slope on average, as under grass, and stray from that.
_MOST_SHIFT, _MOST_SCATTER = 0.13, 0.06
#: The same as fractions of the tile's rise, or the next piece or a rounded corner would pass.
_SHIFT_OF_RISE, _SCATTER_OF_RISE = 0.3, 0.15
#: In cells: how much more or less the surface may rise, by least squares. 2:3 is not 1:2.
_MOST_TILT = 0.1
#: The fraction of the cell that may be out of place: gaps under the surface, and art over it.
_MOST_STRAY = 0.06


def fit_slope(mask: Mask) -> BaseGeometry | None:
    """Returns the piece of a regular slope that the art follows, in image pixels, or None."""
    matches = []
    for upright, mirrored, hanging in product((False, True), repeat=3):
        # Seen this way, the slope rises to the right, and row 0 is its base.
        view = (mask.T if upright else mask)[:: 1 if hanging else -1, :: -1 if mirrored else 1]
        if (match := _match(view)) is not None:
            error, low, high = match
            corners = np.array([(0, 0), (1, 0), (1, high), (0, low)])
            corners = np.where([mirrored, not hanging], 1 - corners, corners)[:, :: -1 if upright else 1]
            matches.append((error, shapely.Polygon((corners * mask.shape[::-1]).round())))
    return shapely.remove_repeated_points(min(matches, key=lambda each: each[0])[1]) if matches else None


def _match(view: Mask) -> tuple[float, float, float] | None:
    """Returns the error of the nearest piece, and its heights in cells at the left and the right."""
    height, width = view.shape
    columns = view.sum(axis=0)
    if (view != (np.arange(height)[:, None] < columns)).mean() > _MOST_STRAY:
        return None
    runs, nths = _PIECES.T
    misses = columns / height - (nths[:, None] + (np.arange(width) + 0.5) / width) / runs[:, None]
    shift, scatter = np.abs(misses.mean(axis=1)), misses.std(axis=1)
    errors = scatter**2 + (shift / 3) ** 2
    best = errors.argmin()
    run, nth = _PIECES[best]
    # Steps of a pixel scatter even a perfect line.
    allowed = np.hypot(min(_MOST_SCATTER, _SCATTER_OF_RISE / run), 0.25 / height)
    tilt = abs(misses[best] @ np.linspace(-6, 6, width) / width)
    is_near = shift[best] <= min(_MOST_SHIFT, _SHIFT_OF_RISE / run) and scatter[best] <= allowed
    is_slope = is_near and tilt <= _MOST_TILT + 0.5 / height and height >= 2 * run
    return (errors[best], nth / run, (nth + 1) / run) if is_slope else None
