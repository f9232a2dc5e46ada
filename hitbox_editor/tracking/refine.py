"""The last fraction of a pixel: poses that jagged edges or a round outline hide from the descent."""

import math
from dataclasses import replace

import numpy as np
import shapely

from hitbox_editor.tracking.match import Patch, Poses, costs, lost_fraction, one_pose, pixel_centres
from hitbox_editor.tracking.pixels import Art, Floats, Positions

_MARKINGS = 0.005
"""The least fraction of a round patch's pixels that shows which way it faces."""

_JAGGED_RADIUS = 16
"""Pixels. Along the edges of a larger patch, the errors of unfiltered drawing cancel out."""

_STRAY = 0.01
"""The fraction of a patch's pixels that may differ in an unfiltered copy: its neighbours', for one."""


def snap(patch: Patch, source: Art, art: Art, pose: Poses) -> Poses:
    """Returns the mean nearby pose at which a small patch, drawn unfiltered, gives the same pixels.

    Its jagged edges mislead the descent by a pixel or more. If no pose gives them, `pose` is returned.
    """
    if patch.radius > _JAGGED_RADIUS:
        return pose
    at, angle = complex(pose.at[0]), float(pose.angle[0])
    positions = pixel_centres(shapely.Point(at.real, at.imag).buffer(patch.radius + 2))[0]
    positions = positions[abs(positions[:, None] - pose.apply(patch.body)).min(axis=1) < 2.5]
    found, palette = art.pixels(positions), np.unique(patch.pixels)
    is_mine = np.isin(found, palette)
    if is_mine.sum() <= 0.7 * len(patch.pixels):
        return pose
    # A pixel of any other colour may be in front, and says nothing.
    positions, found = positions[is_mine | (found == 0)], found[is_mine | (found == 0)]

    def misses(ats: Positions, angles: Floats) -> Floats:
        wanted = source.pixels(
            patch.centre + (positions - ats[:, None]) * np.exp(-1j * angles)[:, None, None]
        )
        return np.asarray(((wanted != found) & ((found != 0) | np.isin(wanted, palette))).sum(axis=2))

    # A plain shift is kept unless another pose does better.
    plain = misses(pose.at, pose.angle)[0, 0] if angle % (math.pi / 2) == 0 else math.inf
    for extent in (0.6, 0.3, 0.15):
        shifts = np.linspace(-extent, extent, 7)
        ats = at + (shifts + 1j * shifts[:, None]).ravel()
        angles = angle + np.linspace(-3, 3, 15) * extent / patch.radius
        if not plain or (counts := misses(ats, angles)).min() > 4 + 5 * _STRAY * patch.area:
            return pose
        odds = np.exp(-2.0 * (counts - counts.min()))
        at, angle = np.average(ats, weights=odds.sum(axis=0)), np.average(angles, weights=odds.sum(axis=1))
        if extent < 0.6 and counts.min() == 0:
            break
    return one_pose(at, angle) if counts.min() < min(plain, 1 + _STRAY * patch.area) else pose


def angle_of_markings(patch: Patch, source: Art, art: Art, pose: Poses) -> float | None:
    """Returns the angle, near the pose's, of the markings on a disc, or None if it is plain."""
    inside = replace(patch, own=patch.own * (abs(patch.offsets) < patch.radius - 3))
    angles = np.linspace(-math.pi, math.pi, min(180, math.ceil(4 * math.pi * patch.radius)), endpoint=False)
    losses = lost_fraction(
        inside, source, art, Poses(np.repeat(pose.at, len(angles)), pose.angle + angles), own=True
    )
    if np.ptp(losses) < _MARKINGS:
        return None
    good = angles[losses < losses.min() + 0.15 * np.ptp(losses)]
    nearest = good[abs(good).argmin()]
    return float(pose.angle[0] + good[abs(good - nearest) < math.pi / 6].mean())


def settle(patch: Patch, art: Art, pose: Poses) -> Poses:
    """Returns the pose snapped to integer pixels and right angles, where that fits as well.

    Art that was only translated then gives zones that are only translated.
    """
    angle = float(pose.angle[0])
    square = round(angle / (math.pi / 2)) * math.pi / 2
    spin = complex(round(math.cos(square)), round(math.sin(square)))
    shift = complex(pose.at[0]) - spin * patch.centre
    integer = complex(round(shift.real), round(shift.imag)) + spin * patch.centre
    options = one_pose(integer, square) + one_pose(pose.at[0], square) + pose
    cost, own = costs(patch, art, options), costs(patch, art, options, own=True)
    if own[0] < 0.5 * own[2] or cost[0] <= 1.02 * cost[2] + 0.001:
        return options[:1]
    return options[1:2] if cost[1] <= 1.02 * cost[2] + 0.001 else pose
