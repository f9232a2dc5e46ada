"""The outline that landmarks mark on the art, whatever their order.

An outline gives each landmark a successor, which is the landmark itself if the outline skips it. Its cost is
a sum over directed edges, as Green's theorem turns the solid and the empty area inside it into such a sum. A
local search starts from the convex hull and exchanges the successors of two or three landmarks at a time.
That one move inserts, skips and reorders landmarks, splits off islands and opens holes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import Floats, Ints, Mask, as_complex, cross
from hitbox_editor.geometry.repair import enclosed
from hitbox_editor.model import Vec

# Costs are areas. An empty pixel inside the outline costs 1, and a length is multiplied by the landmarks'
# spacing, so that the weights hold for art of any size.

#: What a solid pixel earns. Less than an empty one costs, as the art may go on beyond the zone.
_SOLID_REWARD = 0.6

#: Per length of any edge, of an edge with no art on its inside, and of one with art on its outside (a seam).
#: Each seam edge also pays for one more spacing, so bending a seam is cheaper than notching the silhouette.
_EDGE_COST, _OFF_ART_COST, _SEAM_COST = 0.07, 0.3, 0.6

#: For skipping a landmark on the silhouette, and one inside the art, which makes a fine interior vertex.
_SKIP_COST, _SKIP_INTERIOR_COST = 15.0, 1.8

#: An edge follows the silhouette where that is within this many pixels plus this fraction of its length.
_TOLERANCE_PX, _TOLERANCE_FRACTION = 1.5, 0.07

#: Pixels. A landmark with art this far away on all sides is inside the art.
_INTERIOR_PX = 2.5

#: Weights of the area, edge and skip costs in the first stage of each search. Cheap skips let the obvious
#: edges form before a landmark is forced in.
_FIRST_STAGES = ((0.0, 1.0, 0.1), (1.0, 0.1, 0.02))

#: The order of the clicks loses only to an outline with less than this fraction of its length off the
#: silhouette.
_OVERRULE_ORDER = 0.25

#: An outline with less than this fraction solid is off the art.
_MIN_SOLID = 0.2

#: Bounds on the work: samples along an edge, a landmark's neighbours that a move may link it to, and moves
#: that are tested for crossings at once.
_SAMPLES, _NEIGHBOURS, _BATCH = 48, 20, 128

#: The search takes about the cube of the number of landmarks. With more, it is not run.
MAX_LANDMARKS = 200


class _Edges(NamedTuple):
    """Measures of the edge from each landmark (row) to each other (column)."""

    length: Floats
    area: Floats  #: sums over a ring to its signed area
    solid: Floats  #: sums over a ring to the signed area of the solid pixels in it
    seam: Floats  #: the fraction of the edge that has only art on its outside
    off_art: Floats  #: the fraction of the edge that has no art on its inside


def outline_through(landmarks: Sequence[Vec], mask: Mask | None) -> BaseGeometry:
    """Returns the area that landmarks outline, in image coordinates. They are distinct and not collinear.

    Landmarks that form a simple polygon in the order given are that polygon, unless another order follows the
    silhouette far better. Others are joined to fit the mask or, off the art, give their convex hull.
    """
    points = np.array(landmarks, float)
    hull, in_order = shapely.MultiPoint(points).convex_hull, shapely.Polygon(points)
    plain = in_order if in_order.is_valid else hull
    if mask is None or len(points) > MAX_LANDMARKS:
        return plain
    padded = np.pad(mask, 1)
    edges, ids = _measure_edges(points, padded), np.arange(len(points))
    found = _search(points, hull, edges, padded)
    if edges.solid[ids, found].sum() < _MIN_SOLID * edges.area[ids, found].sum():
        return plain
    if in_order.is_valid:
        clicked = np.roll(ids, -1 if in_order.exterior.is_ccw else 1)
        astray = edges.length * (edges.seam + edges.off_art)
        if astray[ids, found].sum() >= _OVERRULE_ORDER * astray[ids, clicked].sum():
            return in_order
    return _enclosed(points, found) or plain


def _pixels_at(padded: Mask, positions: Floats) -> tuple[Ints, Ints]:
    """Returns indices into a mask that is padded by one pixel. Positions beyond it fall on the padding."""
    height, width = padded.shape
    rows, columns = (
        np.clip(positions[..., 1] + 1, 0, height - 1),
        np.clip(positions[..., 0] + 1, 0, width - 1),
    )
    return rows.astype(int), columns.astype(int)


def _measure_edges(points: Floats, padded: Mask) -> _Edges:
    along = points - points[:, None]
    length = np.hypot(along[..., 0], along[..., 1])
    samples = points[:, None, None] + along[:, :, None] * ((np.arange(_SAMPLES) + 0.5) / _SAMPLES)[:, None]
    pixels = _pixels_at(padded, samples)
    solid_to_left = padded.cumsum(axis=1, dtype=np.int32)[pixels] - padded[pixels] * (1 - samples[..., 0] % 1)
    tolerance = _TOLERANCE_FRACTION + _TOLERANCE_PX / np.where(length, length, 1)
    inward = (along[..., ::-1] * [-1, 1] * tolerance[..., None])[:, :, None]
    art_inside = [padded[_pixels_at(padded, samples + inward * depth)] for depth in (0.3, 1)]
    return _Edges(
        length,
        area=(points[:, None, 0] + points[:, 0]) / 2 * along[..., 1],
        solid=solid_to_left.mean(axis=2) * along[..., 1],
        # The outside of an edge is the inside of its reverse.
        seam=np.all(art_inside, axis=0).mean(axis=2).T * (length > 0),
        off_art=1 - np.any(art_inside, axis=0).mean(axis=2),
    )


def _search(points: Floats, hull: BaseGeometry, edges: _Edges, padded: Mask) -> Ints:
    """Returns each landmark's successor in the cheapest outline found."""
    ids, spacing = np.arange(len(points)), (hull.area / len(points)) ** 0.5
    area_cost = edges.area - (1 + _SOLID_REWARD) * edges.solid
    edge_cost = spacing * edges.length * (_EDGE_COST + _OFF_ART_COST * edges.off_art)
    edge_cost += spacing * (edges.length + spacing) * _SEAM_COST * edges.seam
    around = _INTERIOR_PX * np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    interior = padded[_pixels_at(padded, points[:, None] + around)].all(axis=1)
    skip_cost = np.diag(np.where(interior, _SKIP_INTERIOR_COST, _SKIP_COST) * spacing**2)
    terms = np.stack([area_cost, edge_cost, skip_cost])
    forbidden = np.where(_passes_a_landmark(points, edges.length), np.inf, 0)
    costs, nearest = terms.sum(axis=0) + forbidden, np.argsort(edges.length, kind="stable")[:, :_NEIGHBOURS]
    results = []
    for weights in _FIRST_STAGES:
        rough_costs = np.tensordot(weights, terms, 1) + forbidden
        rough = _descend(points, _convex_successors(points, hull), rough_costs, nearest)
        results.append(_descend(points, rough, costs, nearest))
    return min(results, key=lambda successors: costs[ids, successors].sum())


def _passes_a_landmark(points: Floats, length: Floats) -> Mask:
    """Returns, for each edge, whether it runs through a third landmark."""
    angle = np.angle(as_complex(points - points[:, None])).round(9)
    np.fill_diagonal(angle, np.nan)
    order = np.lexsort((length, angle))
    hidden = np.zeros(angle.shape, bool)
    np.put_along_axis(hidden, order[:, 1:], np.diff(np.take_along_axis(angle, order, axis=1)) == 0, axis=1)
    return hidden


def _convex_successors(points: Floats, hull: BaseGeometry) -> Ints:
    on_ring = np.flatnonzero(shapely.distance(hull.boundary, shapely.points(points)) < 1e-6)
    order = on_ring[np.argsort(np.angle(as_complex(points[on_ring] - points.mean(axis=0))))]
    successors = np.arange(len(points))
    successors[order] = np.roll(order, -1)
    return successors


def _descend(points: Floats, successors: Ints, costs: Floats, nearest: Ints) -> Ints:
    """Makes moves that lower the cost and leave a valid outline, best first, until there is none."""
    while True:
        before, moves = successors, _cheaper_moves(successors, costs, nearest)
        while len(moves):
            batch = moves[:_BATCH]
            outlines, rows = np.tile(successors, (len(batch), 1)), np.arange(len(batch))
            for taker, donor in ((2, 0), (1, 2), (0, 1)):
                outlines[rows, batch[:, taker]] = successors[batch[:, donor]]
            uncrossed = np.flatnonzero(~_crosses(points, outlines, batch))
            best = next((row for row in uncrossed if _enclosed(points, outlines[row])), None)
            if best is None:
                moves = moves[_BATCH:]
            else:
                # Moves of other landmarks still save what they did, so the list stays good for them.
                successors, moves = outlines[best], moves[best:]
                moves = moves[(successors == before)[moves].all(axis=1)]
        if successors is before:
            return successors


def _cheaper_moves(successors: Ints, costs: Floats, nearest: Ints) -> Ints:
    """Returns the moves that lower the cost, best first, as rows (a, b, c).

    a takes the successor of b, b that of c, and c that of a. If c is a, it is a plain swap.
    """
    ids = np.arange(len(successors))
    taking = costs[:, successors] - costs[ids, successors][:, None]
    donors = np.argsort(successors)[nearest]
    a, b, c = np.broadcast_arrays(ids[:, None, None], donors[:, :, None], donors[donors])
    change = taking[a, b] + taking[b, c] + taking[c, a]
    cheaper = (change < -1e-6) & (a != b) & (b != c)
    return np.column_stack([a[cheaper], b[cheaper], c[cheaper]])[np.argsort(change[cheaper], kind="stable")]


def _crosses(points: Floats, outlines: Ints, moved: Ints) -> Mask:
    """Returns, for each outline, whether the edge from a moved landmark crosses or retraces another."""
    z = as_complex(points)
    p, q = z[moved][..., None], z[np.take_along_axis(outlines, moved, axis=1)][..., None]
    r, s = z, z[outlines][:, None]
    pq, rs = (q - p).conj(), (s - r).conj()
    straddles = (pq * (r - p)).imag * (pq * (s - p)).imag < -1e-9
    crosses = straddles & ((rs * (p - r)).imag * (rs * (q - r)).imag < -1e-9)
    return np.asarray((crosses | ((p == s) & (q == r) & (p != q))).any(axis=(1, 2)))


def _enclosed(points: Floats, successors: Ints) -> BaseGeometry | None:
    """Returns the outline's area, or None unless islands wind one way and the holes in them the other."""
    if cross(points, points[successors]).sum() <= 0:
        return None
    edges = [(a, b) for a, b in enumerate(successors.tolist()) if a != b]
    return enclosed({index: (x, y) for index, (x, y) in enumerate(points.tolist())}, edges)
