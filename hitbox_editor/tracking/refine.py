"""The last fraction of a pixel: poses that jagged edges or a round outline hide from the descent."""

import math
from dataclasses import replace

import numpy as np
import shapely

from hitbox_editor.tracking.match import Patch, Poses, costs, lost, one_pose, pixel_centres
from hitbox_editor.tracking.pixels import Art, Floats, Places

_MARKINGS = 0.005
"""The least share of a round patch's pixels that shows which way it faces."""

_JAGGED_RADIUS = 16
"""Pixels. Along the edges of a larger patch, the errors of unfiltered drawing cancel out."""

_STRAY = 0.01
"""The share of a patch's pixels that may differ in an unfiltered copy: its neighbours', for one."""


def snap(patch: Patch, source: Art, art: Art, pose: Poses) -> Poses:
    """The middle of the poses nearby at which a small patch, drawn without filtering, gives the very pixels.

    Its jagged edges mislead the descent by a pixel or more. Where no pose gives them, this one is kept.
    """
    if patch.radius > _JAGGED_RADIUS:
        return pose
    at, turn = complex(pose.at[0]), float(pose.turn[0])
    places = pixel_centres(shapely.Point(at.real, at.imag).buffer(patch.radius + 2))[0]
    places = places[abs(places[:, None] - pose.place(patch.body)).min(axis=1) < 2.5]
    found, palette = art.pixels(places), np.unique(patch.pixels)
    is_mine = np.isin(found, palette)
    if is_mine.sum() <= 0.7 * len(patch.pixels):
        return pose
    # A pixel of any other colour may be in front, and says nothing.
    places, found = places[is_mine | (found == 0)], found[is_mine | (found == 0)]

    def misses(ats: Places, turns: Floats) -> Floats:
        wanted = source.pixels(patch.centre + (places - ats[:, None]) * np.exp(-1j * turns)[:, None, None])
        return np.asarray(((wanted != found) & ((found != 0) | np.isin(wanted, palette))).sum(axis=2))

    # A plain shift is kept unless another pose does better.
    plain = misses(pose.at, pose.turn)[0, 0] if turn % (math.pi / 2) == 0 else math.inf
    for reach in (0.6, 0.3, 0.15):
        shifts = np.linspace(-reach, reach, 7)
        ats = at + (shifts + 1j * shifts[:, None]).ravel()
        turns = turn + np.linspace(-3, 3, 15) * reach / patch.radius
        if not plain or (counts := misses(ats, turns)).min() > 4 + 5 * _STRAY * patch.area:
            return pose
        odds = np.exp(-2.0 * (counts - counts.min()))
        at, turn = np.average(ats, weights=odds.sum(axis=0)), np.average(turns, weights=odds.sum(axis=1))
        if reach < 0.6 and counts.min() == 0:
            break
    return one_pose(at, turn) if counts.min() < min(plain, 1 + _STRAY * patch.area) else pose


def turn_of_markings(patch: Patch, source: Art, art: Art, pose: Poses) -> float | None:
    """The angle, near the pose's, that the markings within a round patch show. None if it has none."""
    inside = replace(patch, own=patch.own * (abs(patch.offsets) < patch.radius - 3))
    turns = np.linspace(-math.pi, math.pi, min(180, math.ceil(4 * math.pi * patch.radius)), endpoint=False)
    losses = lost(inside, source, art, Poses(np.repeat(pose.at, len(turns)), pose.turn + turns), own=True)
    if np.ptp(losses) < _MARKINGS:
        return None
    good = turns[losses < losses.min() + 0.15 * np.ptp(losses)]
    nearest = good[abs(good).argmin()]
    return float(pose.turn[0] + good[abs(good - nearest) < math.pi / 6].mean())


def settle(patch: Patch, art: Art, pose: Poses) -> Poses:
    """The pose, or a plainer one that fits as well: a move by whole pixels, and no turn or a right angle.

    Art that was only shifted then gives a hull that is only shifted, and a ball does not spin.
    """
    turn = float(pose.turn[0])
    square = round(turn / (math.pi / 2)) * math.pi / 2
    spin = complex(round(math.cos(square)), round(math.sin(square)))
    shift = complex(pose.at[0]) - spin * patch.centre
    whole = complex(round(shift.real), round(shift.imag)) + spin * patch.centre
    options = one_pose(whole, square) + one_pose(pose.at[0], square) + pose
    cost, own = costs(patch, art, options), costs(patch, art, options, own=True)
    if own[0] < 0.5 * own[2] or cost[0] <= 1.02 * cost[2] + 0.001:
        return options[:1]
    return options[1:2] if cost[1] <= 1.02 * cost[2] + 0.001 else pose
