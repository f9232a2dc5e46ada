"""Convex shapes that cover a mask or lie inside it by construction."""

from __future__ import annotations

import numpy as np
import shapely

from hitbox_editor.autofit.arrays import CLEARANCE, DECIMALS, Floats, Mask, cross, following
from hitbox_editor.autofit.measure import hull_rings
from hitbox_editor.autofit.outline.cycles import Tours
from hitbox_editor.autofit.outline.tighten import meeting_points

#: Evenly spread directions tried for an edge, beside those of the convex hull's own edges.
_DIRECTIONS = 48

#: Edges tried as the first one, spread round the hull.
_STARTS = 6


def convex_corners(mask: Mask) -> Floats:
    """Returns the convex hull of a non-empty mask's solid pixels, as a ring of positive area."""
    y = np.flatnonzero(mask.any(axis=1))
    left, right = mask.argmax(axis=1)[y], mask.shape[1] - mask[:, ::-1].argmax(axis=1)[y]
    points = np.concatenate([np.stack([x, y + down], axis=1) for x in (left, right) for down in (0, 1)])
    return hull_rings(shapely.LineString(points).convex_hull)[0]


def enclosing_ring(corners: Floats, budget: int) -> Floats:
    """Returns a small convex ring of at most `budget` grid points around one from `convex_corners`."""
    if len(corners) <= budget:
        return corners
    along = following(corners) - corners
    directions = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
    even = np.stack([np.cos(directions), np.sin(directions)], axis=1)
    # A thin shape's edges lie near its axis, so the directions are also tried stretched along that axis.
    tried = np.concatenate([along, even, even @ np.linalg.cholesky(np.cov(corners.T)).T])
    angles = np.unique(np.round(np.arctan2(-tried[:, 0], tried[:, 1]) / np.pi / 2 % 1, 12) % 1) * 2 * np.pi
    normals = np.round(np.stack([np.cos(angles), np.sin(angles)], axis=1), 12)
    levels = (normals @ corners.T).max(axis=1) + CLEARANCE * (normals[:, 0] * normals[:, 1] != 0)

    # Twice the area is a sum over the corners, each of which depends on just the two lines that meet there.
    count = len(angles)
    earlier = (np.arange(count) - np.arange(1, count)[:, None]) % count
    points, meets = meeting_points(normals[earlier], levels[earlier], normals, levels)
    feet = normals * levels[:, None]
    convex = meets & (cross(normals[earlier], normals) > 0)
    costs = np.where(convex, cross(feet[earlier], points) + cross(points, feet), np.inf)
    longest = np.argsort(-np.hypot(*along.T), kind="stable")[:_STARTS]
    starts = [int(cross(normals, along[edge]).argmax()) for edge in longest]
    tours = Tours(np.stack([costs] * len(starts)), starts, budget)
    run, stops = np.unravel_index(tours.totals.argmin(), tours.totals.shape)
    lines = tours.tour(int(run), int(stops))
    ring, _ = meeting_points(
        normals[np.roll(lines, 1)], levels[np.roll(lines, 1)], normals[lines], levels[lines]
    )
    return np.round(ring, DECIMALS) + 0.0


def largest_box(mask: Mask) -> tuple[int, int, int, int]:
    """Returns the largest axis-aligned solid box of a non-empty mask, as (left, top, right, bottom)."""
    width = mask.shape[1]
    columns = np.arange(width)
    # For each column, the tallest stack of solid pixels that ends on this row, and how far it can be widened.
    height, left, right = np.zeros(width, int), np.zeros(width, int), np.full(width, width)
    most, best = 0, (0, 0, 0, 0)
    for y, row in enumerate(mask):
        height = (height + 1) * row
        left = np.maximum(left, np.maximum.accumulate((columns + 1) * ~row)) * row
        stops = np.minimum.accumulate(np.where(row, width, columns)[::-1])[::-1]
        right = np.where(row, np.minimum(right, stops), width)
        areas = height * (right - left)
        x = areas.argmax()
        if areas[x] > most:
            most, best = areas[x], (int(left[x]), y + 1 - int(height[x]), int(right[x]), y + 1)
    return best


def box_ring(left: float, top: float, right: float, bottom: float) -> Floats:
    """Returns an axis-aligned box as a ring of positive area."""
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
