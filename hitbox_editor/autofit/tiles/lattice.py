"""The simplest polygon, on simple fractions of a cell, that stays near a tile's art.

A polygon costs the squared distance from the art's outline, summed along its edges, plus a price for each
vertex and for each edge off the cell's sides. The cheapest is a shortest cycle through the lattice points
near the outline. Lengths are fractions of the cell, so the fit is the same at any tile size.
"""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import on_grid

_Floats = NDArray[np.float64]

#: How far an edge moves to lie on a side of the cell (1), on its middle (2), and on thirds, quarters and
#: eighths. The first spans 2 px of grass on a tile of 16.
_PULLS = {1: 0.15, 2: 0.08, 4: 0.05, 3: 0.04, 8: 0.02}
#: Rise over run of the slopes that tilesets are drawn with, and how far an edge moves to have one.
_GRADIENTS, _GRADIENT_PULL = (0, 1 / 4, 1 / 3, 1 / 2, 1), 0.07
#: The weight of an edge's even distance from the art, as under grass, against that of a wrong direction.
_SHIFT = 0.25
#: The price of a vertex, which a rounded corner does not repay. One that starts a slope costs double.
_VERTEX_PRICE = 0.0007
#: Art that is thinner than this is pulled less far, in proportion, so that a plank keeps its thickness.
_THIN = 0.3
#: Art this near to a side of the cell reaches it.
_REACHES = 1 / 12
#: Limits the work on a large or ragged tile.
_MOST_SAMPLES = 72


def fit_piece(piece: shapely.Polygon, size: NDArray[np.int_]) -> BaseGeometry:
    """Returns the polygon for one connected piece of art, in a cell of `size`. Both are in image pixels."""
    pixels = shapely.get_coordinates(piece.exterior.segmentize(1.001)).round()
    extent = np.ptp(pixels, axis=0) / size
    thickness = piece.area / size.prod() / extent.max()
    outline = pixels[: -1 : -(-len(pixels) // _MOST_SAMPLES)] / size
    points, nominal, level_prices, anchors = _candidates(pixels, outline, size)
    # Pixel art is drawn up to half a pixel beside the line that it stands for.
    slack = float(min(0.5 / size.min(), thickness / 4))
    costs = _deviations(points / size, anchors, outline, slack)
    margins = np.concatenate([outline.min(axis=0), 1 - outline.max(axis=0)])
    if (margins <= _REACHES).sum() < 2 and margins.max() > _PULLS[1]:
        level_prices = np.zeros_like(level_prices)  # A decoration has no neighbour to meet.
    costs += min(1, thickness / _THIN) ** 2 * _prices(nominal, level_prices)
    # Where the art is thin, the cycle may touch or cross itself.
    shape = on_grid(shapely.Polygon(points[_cheapest_cycle(costs)]), 1)
    return shapely.MultiPoint(pixels).envelope if shape.is_empty else shape


def _levels(pixels: _Floats, axis: int, length: int) -> _Floats:
    """Returns the coordinates that a vertex may have on an axis, as rows (pixel, fraction, pull).

    They are the cell's simple fractions, and wherever the art is flat for half of its extent.
    """
    levels: dict[float, tuple[float, float]] = {}
    for parts, pull in _PULLS.items():
        for nth in range(parts + 1):
            levels.setdefault(round(length * nth / parts), (nth / parts, pull))
    is_flat = np.diff(pixels[:, axis]) == 0
    for pixel, run in zip(*np.unique(pixels[1:, axis][is_flat], return_counts=True), strict=True):
        if 2 * run >= np.ptp(pixels[:, 1 - axis]):
            levels.setdefault(pixel, (pixel / length, 0))
    return np.array([(pixel, *rest) for pixel, rest in levels.items()])


def _candidates(
    pixels: _Floats, outline: _Floats, size: NDArray[np.int_]
) -> tuple[_Floats, _Floats, _Floats, NDArray[np.intp]]:
    """Returns the lattice points near the outline, in its order.

    Each has its pixel, its exact fraction, the price of each coordinate, and its nearest outline sample.
    """
    across, down = (_levels(pixels, axis, int(size[axis])) for axis in (0, 1))
    lattice = np.stack(np.broadcast_arrays(across[:, None], down[None]), axis=-1).reshape(-1, 3, 2)
    points, nominal, pulls = lattice.swapaxes(0, 1)
    distances = np.linalg.norm((points / size)[:, None] - outline, axis=-1)
    anchors = distances.argmin(axis=1)
    near = np.flatnonzero(distances.min(axis=1) <= 1 / 12 + 1.5 * pulls.sum(axis=1))
    near = near[anchors[near].argsort(kind="stable")]
    return points[near], nominal[near], _PULLS[1] ** 2 - pulls[near] ** 2, anchors[near]


def _deviations(points: _Floats, anchors: NDArray[np.intp], outline: _Floats, slack: float) -> _Floats:
    """Returns, for the edge between each two points, the squared distance of its stretch of the outline."""
    count = len(outline)
    points, outline = points.astype(np.float32), outline.astype(np.float32)
    steps = np.roll(outline, -1, axis=0) - outline
    offsets = (outline + steps / 2 - points[:, None]).swapaxes(1, 2)
    edges = points - points[:, None]
    lengths = np.maximum(np.linalg.norm(edges, axis=-1), 1e-9)
    along = edges / lengths[..., None]
    across = np.stack([-along[..., 1], along[..., 0]], axis=-1)
    spans = (anchors - anchors[:, None]) % count
    # From here on, the axes are the edge's start, its end, and the outline's step.
    within = ((np.arange(count) - anchors[:, None]) % count)[:, None] < spans[..., None]
    beside, beyond = across @ offsets, along @ offsets
    beside -= beside.clip(-slack, slack)
    beyond -= np.minimum(beyond.clip(min=0), lengths[..., None])
    # Steps count by their progress along the edge, so that a blade of grass counts by its width.
    areas = beside * (along @ steps.T) * within
    squares = sum(np.abs((areas * side).sum(axis=-1)) for side in (beside.clip(min=0), beside.clip(max=0)))
    shift = np.minimum(squares, areas.sum(axis=-1) ** 2 / lengths)
    overshoot = (beyond**2 * np.abs(across @ steps.T) * within).sum(axis=-1)
    costs: _Floats = squares - (1 - _SHIFT) * shift + overshoot
    # A square corner may stand off a rounded one, but slopes must not meet in a spike.
    gaps = np.linalg.norm(points - outline[anchors], axis=-1) ** 3 / 6
    costs += (gaps + gaps[:, None]) * edges.all(axis=-1)
    costs[spans == 0] = np.inf
    return costs


def _prices(fractions: _Floats, level_prices: _Floats) -> _Floats:
    """Returns the price of the edge between each two points. One along a side of the cell is cheapest."""
    edges = np.abs(fractions - fractions[:, None])
    lengths = np.maximum(np.linalg.norm(edges, axis=-1), 1e-9)
    # A level edge pays for its height, an upright one for its x, and a slope for some of each.
    levels = ((level_prices + level_prices[:, None]) / 2 * edges[..., ::-1] ** 2).sum(axis=-1) / lengths
    gradients = edges.min(axis=-1) / np.maximum(edges.max(axis=-1), 1e-9)
    is_usual = np.isclose(gradients[..., None], _GRADIENTS).any(axis=-1)
    is_slope = gradients > 0
    slants = (1.0 * is_slope + ~is_usual) * _GRADIENT_PULL**2 * lengths
    prices: _Floats = _VERTEX_PRICE * (1 + is_slope) + _SHIFT * (levels + slants)
    return prices


def _cheapest_cycle(costs: _Floats) -> list[int]:
    """Returns the ascending indices, three or more, of the cheapest cycle. Empty if there is none."""
    count = len(costs)
    forward = np.where(np.triu(np.ones((count, count), bool), 1), costs, np.inf)
    # From each start to each end: the cheapest path, and the cheapest that has a vertex between them.
    best, longer = forward.copy(), np.full((count, count), np.inf)
    before = np.zeros((count, count), np.intp)
    for end in range(2, count):
        through = best[:, :end] + forward[:end, end]
        before[:, end], longer[:, end] = through.argmin(axis=1), through.min(axis=1)
        best[:, end] = np.minimum(best[:, end], longer[:, end])
    totals = longer + costs.T
    if not np.isfinite(totals).any():
        return []
    start, end = divmod(int(totals.argmin()), count)
    path = [end, int(before[start, end])]
    while longer[start, path[-1]] < forward[start, path[-1]]:
        path.append(int(before[start, path[-1]]))
    return [start, *reversed(path)]
