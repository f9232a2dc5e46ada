"""Finding the sprites of a hand-packed sheet: the islands of art that empty pixels keep apart."""

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image

from hitbox_editor.importers.base import check_count
from hitbox_editor.importers.grid.cells import Region
from hitbox_editor.importers.grid.profile import Mask, art_mask

_SPECK = 0.08
"""An island whose box has less than this fraction of a typical one's area belongs to the nearest sprite."""
_MAX_RUNS = 1_000_000

_Boxes = NDArray[np.int64]
"""Rows of left, top, right and bottom."""


def island_rows(image: Image.Image, where: object = "the image") -> list[list[Region]]:
    """Return the box of each sprite, row by row. No two overlap. Raises `HitboxError` for too many."""
    boxes = _islands(art_mask(image), where)
    check_count(len(boxes), where, "islands")
    if not len(boxes):
        return []
    boxes = _apart(boxes)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    ordered = np.sort(areas)
    typical = ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 4)]
    sprites = np.flatnonzero(areas >= _SPECK * typical)
    shapes = np.asarray(shapely.box(*boxes.T))
    boxes = _apart(_joined(boxes, shapely.STRtree(shapes[sprites]).nearest(shapes)))

    rows: list[list[Region]] = []
    floor = 0
    for left, top, right, bottom in boxes[np.argsort(boxes[:, 1], kind="stable")].tolist():
        if top >= floor:
            rows.append([])
            floor = bottom
        floor = min(floor, bottom)
        rows[-1].append((left, top, right - left, bottom - top))
    return [sorted(row) for row in rows]


def _islands(mask: Mask, where: object) -> _Boxes:
    """Return the box of each set of pixels that touch at a side or a corner, found by linking their runs."""
    stride = mask.shape[1] + 2
    edges = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))).ravel()))
    starts, ends = edges[::2], edges[1::2]
    check_count(len(starts), where, "runs of pixels to find islands in", _MAX_RUNS)
    first, last = np.searchsorted(ends, starts + stride), np.searchsorted(starts, ends + stride, "right")
    upper = np.repeat(np.arange(len(starts)), last - first)
    lower = first[upper] + np.arange(len(upper)) - np.searchsorted(upper, upper)
    runs = np.stack((starts % stride, starts // stride, ends % stride, starts // stride + 1), axis=1)
    return _joined(runs, _components(len(runs), upper, lower))


def _apart(boxes: _Boxes) -> _Boxes:
    """Return the boxes with those that overlap joined, as a frame would otherwise show its neighbour."""
    while True:
        shapes = shapely.box(*(boxes + np.array([0.25, 0.25, -0.25, -0.25])).T)
        one, other = shapely.STRtree(shapes).query(shapes)
        if len(one) == len(boxes):
            return boxes
        boxes = _joined(boxes, _components(len(boxes), one, other))


def _components(count: int, one: NDArray[np.intp], other: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return for each node of a graph the lowest node that its edges connect it to."""
    labels = np.arange(count)
    while (labels[one] != labels[other]).any():
        a, b = labels[one], labels[other]
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def _joined(boxes: _Boxes, labels: NDArray[np.intp]) -> _Boxes:
    _, firsts, groups = np.unique(labels, return_index=True, return_inverse=True)
    joined = boxes[firsts]
    np.minimum.at(joined[:, :2], groups, boxes[:, :2])
    np.maximum.at(joined[:, 2:], groups, boxes[:, 2:])
    return joined
