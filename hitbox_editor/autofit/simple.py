"""Boxes and convex hulls, in image coordinates on a 0.001 px grid. An empty mask gives an empty polygon."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import shapely

from hitbox_editor.autofit.arrays import (
    CLEARANCE,
    DECIMALS,
    SIDE,
    Floats,
    Mask,
    Mode,
    cropped,
    following,
    signed_area,
)
from hitbox_editor.autofit.measure import hull_rings
from hitbox_editor.autofit.outline.convex import box_ring, convex_corners, enclosing_ring, largest_box
from hitbox_editor.autofit.symmetry import symmetries_of
from hitbox_editor.autofit.target import Target
from hitbox_editor.runtime.errors import HitboxError

#: Angles tried for a rotated box over 90 degrees, and the cells across the coarse mask used for that.
_ANGLES, _ROUGH_CELLS = 18, 48

#: Pixels. The search for a rotated box stops at moves this small, or after this many sweeps.
_FINEST_MOVE, _MOST_SWEEPS = 0.03, 40

#: The factor by which a convex hull's area may rise for symmetry.
_SYMMETRY_PRICE = 1.05


def fit_box(mask: Mask, mode: Mode = "balanced") -> shapely.Polygon:
    """Returns the pixel-aligned box that matches best, the smallest that covers, or the largest inside."""
    if not mask.any():
        return shapely.Polygon()
    mask, offset = cropped(mask)
    return _positioned(box_ring(*_upright_box(mask, mode)), offset)


def fit_rotated_box(mask: Mask, mode: Mode = "balanced") -> shapely.Polygon:
    """Returns a box as `fit_box` does, at any angle. It is axis-aligned unless rotating fits better."""
    if not mask.any():
        return shapely.Polygon()
    mask, offset = cropped(mask)
    upright = box_ring(*_upright_box(mask, mode))
    if mode == "cover":
        return _positioned(min([upright, _smallest_box(convex_corners(mask))], key=signed_area), offset)
    target, side = Target(mask), SIDE[mode]
    rough = [_rough_box(mask, np.pi / 2 * i / _ANGLES, mode) for i in range(_ANGLES)]
    rough.sort(key=lambda box: -_iou(target, _rotated_corners(box), 0))
    rings = [upright, *(_rotated_corners(_improved(target, box, side)) for box in rough[:2])]
    return _positioned(max(rings, key=lambda ring: _iou(target, ring, side)), offset)


def fit_convex_hull(mask: Mask, vertices: int | None = None) -> shapely.Polygon:
    """Returns the solid pixels' convex hull or, if that has too many vertices, a polygon around it."""
    if vertices is not None and vertices < 3:
        raise HitboxError(f"a convex hull needs at least 3 vertices, not {vertices}")
    if not mask.any():
        return shapely.Polygon()
    mask, offset = cropped(mask)
    corners = convex_corners(mask)
    ring = enclosing_ring(corners, vertices or len(corners))
    if vertices and vertices < len(corners):
        limit = _SYMMETRY_PRICE * signed_area(ring)
        ring = next((each for each in _symmetric_covers(mask, vertices) if signed_area(each) <= limit), ring)
    hull = _positioned(ring, offset).convex_hull  # Rounding can dent a corner that is almost straight.
    return shapely.Polygon(shapely.get_coordinates(shapely.orient_polygons(hull)))


def _symmetric_covers(mask: Mask, budget: int) -> Iterator[Floats]:
    """Yields, for each symmetry of the mask, the smallest convex ring found around it that has it too."""
    for symmetry in symmetries_of(mask):
        corners = convex_corners(symmetry.applied_to(mask, 1))
        free = (
            shapely.Polygon(enclosing_ring(corners, count)) for count in range(max(budget - 3, 3), budget + 3)
        )
        parts = (rings for each in free for rings in symmetry.mirrored_parts(each.convex_hull, budget))
        hulls = (shapely.MultiPoint(np.concatenate(rings).round(DECIMALS)).convex_hull for rings in parts)
        if covers := [
            hull for hull in hulls if hull.covers(shapely.Polygon(corners)) and symmetry.holds_for(hull)
        ]:
            yield hull_rings(min(covers, key=lambda hull: hull.area))[0]


def _positioned(ring: Floats, offset: Floats) -> shapely.Polygon:
    return shapely.Polygon(np.round(ring + offset, DECIMALS) + 0.0)


def _upright_box(mask: Mask, mode: Mode) -> tuple[int, ...]:
    height, width = mask.shape
    if mode != "balanced":
        return (0, 0, width, height) if mode == "cover" else largest_box(mask)
    sums = np.pad(mask, [(1, 0), (1, 0)]).cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    results = []
    for start in ((0, 0, width, height), largest_box(mask)):
        box, score, last = list(start), 0.0, -1.0
        while score > last:
            last = score
            for side in range(4):
                low, high = (0, box[side + 2] - 1) if side < 2 else (box[side - 2] + 1, mask.shape[3 - side])
                tried = np.tile(box, (high - low + 1, 1))
                tried[:, side] = np.arange(low, high + 1)
                left, top, right, bottom = tried.T
                overlap = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
                ious = overlap / ((right - left) * (bottom - top) + sums[-1, -1] - overlap)
                box, score = tried[ious.argmax()].tolist(), float(ious.max())
        results.append((score, tuple(box)))
    return max(results)[1]


def _rotated_corners(box: Floats) -> Floats:
    """Returns the corners of (left, top, right, bottom, angle, x, y): a box rotated about (x, y)."""
    cos, sin = np.cos(box[4]), np.sin(box[4])
    ring: Floats = np.round(box_ring(*box[:4]) @ np.array([[cos, sin], [-sin, cos]]) + box[5:], DECIMALS)
    return ring


def _smallest_box(corners: Floats) -> Floats:
    along = following(corners) - corners
    angles = np.arctan2(along[:, 1], along[:, 0])
    rotated = (corners @ [1, 1j]) * np.exp(-1j * angles)[:, None]
    best = int((np.ptp(rotated.real, axis=1) * np.ptp(rotated.imag, axis=1)).argmin())
    x, y = rotated[best].real, rotated[best].imag
    sides = np.array([x.min(), y.min(), x.max(), y.max()]) + CLEARANCE * np.array([-1, -1, 1, 1])
    return _rotated_corners(np.array([*sides, angles[best], 0, 0]))


def _rough_box(mask: Mask, angle: float, mode: Mode) -> Floats:
    height, width = mask.shape
    centre, radius = complex(width, height) / 2, np.hypot(width, height) / 2
    cell = 2 * radius / _ROUGH_CELLS
    steps = (np.arange(_ROUGH_CELLS) + 0.5) * cell - radius
    points = (steps + 1j * steps[:, None]) * np.exp(1j * angle) + centre
    x, y = np.floor(points.real).astype(int), np.floor(points.imag).astype(int)
    rough = (x >= 0) & (x < width) & (y >= 0) & (y < height) & mask[y % height, x % width]
    if not rough.any():
        return np.array([-radius, -radius, radius, radius, angle, centre.real, centre.imag])
    rough, offset = cropped(rough)
    low, high = (np.reshape(_upright_box(rough, mode), (2, 2)) + offset) * cell - radius
    centre += complex(*(low + high) / 2) * np.exp(1j * angle)
    return np.array([*(low - high) / 2, *(high - low) / 2, angle, centre.real, centre.imag])


def _iou(target: Target, ring: Floats, side: int) -> float:
    """Returns the ring's IoU with the mask, or 0 if it breaks the mode's guarantee."""
    area, ends = signed_area(ring), following(ring)
    overlap = target.overlap(ring, ends)
    if area <= 0 or (side and not target.keeps_side(ring, ends, overlap, area, side)):
        return 0.0
    return overlap / (target.area + area - overlap)


def _improved(target: Target, box: Floats, side: int) -> Floats:
    """Improves a box by a pattern search over its four sides and its angle."""
    move = max(target.mask.shape) / _ROUGH_CELLS
    for _ in range(_MOST_SWEEPS):
        if (score := _iou(target, _rotated_corners(box), side)) > 0:
            break
        box = np.concatenate([np.sign(box[:4]) * np.maximum(np.abs(box[:4]) - move / 3, 0.1), box[4:]])
    scales = np.diag([1, 1, 1, 1, 1 / np.abs(box[:4]).max(), 0, 0])[:5]
    for _ in range(_MOST_SWEEPS):
        before = score
        for change in np.concatenate([scales, -scales]) * move:
            tried = box + change
            if (tried[:2] < tried[2:4]).all() and (
                better := _iou(target, _rotated_corners(tried), side)
            ) > score:
                box, score = tried, better
        if score == before and (move := move / 2) < _FINEST_MOVE:
            break
    return box
