"""How well a hull fits a mask. Hulls are valid shapely areas in image coordinates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import Floats, Ints, Mask, ragged
from hitbox_editor.autofit.masks import fill_holes
from hitbox_editor.autofit.pixels import corner_count, halved, outline_edges

#: The fraction of a pixel below which a difference is rounding in the sums rather than geometry.
_NOISE = 1e-9

#: Pixels between the points at which an outline is probed for the gap, and the most probes on one outline.
_PROBE_STEP, _MOST_PROBES = 0.25, 8000

#: The gap of a mask with more corners than this, which is noise rather than art, is taken on a coarser grid.
_MOST_CORNERS = 40_000


@dataclass(frozen=True, slots=True, eq=False)
class FitMeasures:
    """How well a hull matches the solid pixels. Areas are square pixels, and include any off the image."""

    iou: float  #: intersection over union; 1 when both are empty
    gap: float  #: holes filled, the farthest that either outline lies outside the other; inf if one is empty
    missed_area: float
    excess_area: float
    missed: Floats  #: for each pixel, the fraction of it that is solid but outside the hull
    excess: Floats  #: for each pixel, the fraction of it that is empty but inside the hull


def measure_fit(mask: Mask, hull: BaseGeometry) -> FitMeasures:
    """Compares a hull with a mask. The areas are exact."""
    covered = coverage(hull, mask.shape)
    missed, excess = np.where(mask, 1 - covered, 0.0), np.where(mask, 0.0, covered)
    solid, missed_area = float(np.count_nonzero(mask)), float(missed.sum())
    excess_area = hull.area - (solid - missed_area)
    if excess_area < _NOISE * max(solid, 1):
        excess_area = 0.0
    iou = (solid - missed_area) / (solid + excess_area) if solid + excess_area else 1.0
    return FitMeasures(iou, _gap(mask, hull), missed_area, excess_area, missed, excess)


def measure_iou(mask: Mask, hull: BaseGeometry) -> float:
    """Returns the hull's intersection over union with the mask; 1 when both are empty."""
    shared = float(coverage(hull, mask.shape)[mask].sum())
    either: float = np.count_nonzero(mask) + hull.area - shared
    return shared / either if either else 1.0


def coverage(hull: BaseGeometry, shape: tuple[int, ...]) -> Floats:
    """Returns the fraction of each pixel inside the hull, for an image of `shape` (height, width)."""
    height, width = shape
    if hull.is_empty:
        return np.zeros(shape)
    rows, columns, inset, rise = pixel_crossings(*hull_edges(hull), shape)
    cells = rows * (width + 2) + columns
    steps = np.bincount(
        np.concatenate([cells, cells + 1]),
        np.concatenate([rise * (inset - 1), -rise * inset]),
        height * (width + 2),
    )
    shares: Floats = np.cumsum(steps.reshape(height, width + 2), axis=1, dtype=float)[:, :width]
    shares[shares < _NOISE] = 0
    shares[shares > 1 - _NOISE] = 1
    return shares


def hull_rings(hull: BaseGeometry) -> list[Floats]:
    """Returns the rings without closing points: of positive area for islands, negative for holes."""
    parts = shapely.get_parts(shapely.orient_polygons(hull))
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(parts)]


def hull_edges(hull: BaseGeometry) -> tuple[Floats, Floats]:
    """Returns the starts and ends of the edges of `hull_rings`."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(hull)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    joined = ring[:-1] == ring[1:]
    return points[:-1][joined], points[1:][joined]


def vertex_count(hull: BaseGeometry) -> int:
    """Returns the number of vertices over all rings, which is what a budget limits."""
    return sum(len(ring) for ring in hull_rings(hull))


def pixel_crossings(
    starts: Floats, ends: Floats, shape: tuple[int, ...]
) -> tuple[Ints, Ints, Floats, Floats]:
    """Splits edges at pixel borders. Returns each piece's row, column, midpoint x in the pixel, and dy.

    Pieces above or below the image are dropped; those beside it are moved onto its side.
    """
    size, along = np.array(shape[::-1]), ends - starts
    low = np.clip(np.floor(np.minimum(starts, ends)) + 1, 0, size + 1)
    high = np.clip(np.ceil(np.maximum(starts, ends)), 0, size + 1)
    which, nth, _ = ragged(np.maximum(high - low, 0).astype(int).ravel())
    cuts = (low.ravel()[which] + nth - starts.ravel()[which]) / along.ravel()[which]
    every = np.arange(len(starts))
    edge = np.concatenate([every, which // 2, every])
    t = np.concatenate([np.zeros(len(every)), cuts, np.ones(len(every))])
    order = np.lexsort((t, edge))
    edge, t = edge[order], t[order]
    x, y = (starts[edge[1:]] + along[edge[1:]] * ((t[1:] + t[:-1]) / 2)[:, None]).T
    rise = along[edge[1:], 1] * (t[1:] - t[:-1])
    keep = (edge[1:] == edge[:-1]) & (y >= 0) & (y < shape[0])
    x = np.clip(x[keep], 0, shape[1])
    columns = x.astype(int)
    return y[keep].astype(int), columns, x - columns, rise[keep]


def without_holes(hull: BaseGeometry) -> BaseGeometry:
    """Returns the hull with its holes filled."""
    parts = shapely.get_parts(hull)
    if not shapely.get_num_interior_rings(parts).any():
        return hull
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(parts)))


def _gap(mask: Mask, hull: BaseGeometry) -> float:
    if hull.is_empty or not mask.any():
        return 0.0 if hull.is_empty and not mask.any() else float("inf")
    mask, hull, scale = fill_holes(mask), without_holes(hull), 1
    while corner_count(mask) > _MOST_CORNERS:
        mask, scale = fill_holes(halved(mask, 1)), scale * 2
    art = outline_edges(mask).reshape(-1, 2, 2).astype(float) * scale
    own = np.stack(hull_edges(hull), axis=1)

    lost = _probes(art)
    lost = lost[~shapely.intersects_xy(hull, lost[:, 0], lost[:, 1])]
    stray = _probes(own)
    x, y = np.clip(np.floor(stray / scale) + 1, 0, np.array(mask.shape[::-1]) + 1).astype(int).T
    return max(_farthest(lost, own), _farthest(stray[~np.pad(mask, 1)[y, x]], art))


def _probes(edges: Floats) -> Floats:
    along = edges[:, 1] - edges[:, 0]
    lengths = np.hypot(*along.T)
    counts = np.ceil(lengths / max(_PROBE_STEP, lengths.sum() / _MOST_PROBES)).astype(int)
    edge, nth, _ = ragged(counts)
    probes: Floats = edges[edge, 0] + along[edge] * (nth / counts[edge])[:, None]
    return probes


def _farthest(points: Floats, edges: Floats) -> float:
    if not len(points):
        return 0.0
    tree = shapely.STRtree(np.asarray(shapely.linestrings(edges)))
    _, distances = tree.query_nearest(shapely.points(points), return_distance=True, all_matches=False)
    return float(distances.max())
