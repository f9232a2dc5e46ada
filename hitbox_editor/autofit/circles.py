"""Approximating a mask with a few circles.

Circles are added one at a time, in a gap or by splitting one, and all are then moved down the gradient of the
mismatched area. One run therefore gives the answer for every count up to the last.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import (
    CLEARANCE,
    DECIMALS,
    SIDE,
    Complexes,
    Floats,
    Mask,
    Mode,
    as_complex,
    cropped,
)
from hitbox_editor.autofit.measure import hull_edges
from hitbox_editor.autofit.outline.convex import convex_corners
from hitbox_editor.autofit.pixels import corner_count, halved, outline_edges
from hitbox_editor.autofit.symmetry import Symmetry, symmetries_of
from hitbox_editor.autofit.target import Target, squared_distances
from hitbox_editor.model import Circle
from hitbox_editor.runtime.errors import HitboxError

#: Past this many, an outline is both cheaper and tighter.
MOST_CIRCLES = 64

#: Cells across the coarse grid on which new circles are seeded, and the most seeds tried.
_ROUGH_CELLS, _MOST_SEEDS = 48, 400

#: Limits on the work of a mode's guarantee: blocks across the art to cover, and corners to avoid.
_COVER_BLOCKS, _MOST_CORNERS = 128, 20_000

#: By side, the forces with which solid pixels pull a rim out and empty ones push it in. The mode's guarantee
#: is enforced afterwards.
_FORCES = {0: (1.0, 1.0), 1: (3.0, 0.3), -1: (0.4, 3.0)}

_STEPS, _RIM_SAMPLES, _MOMENTUM, _COOLING = 30, 40, 0.6, 0.05

#: Pixels. A smaller circle is not worth testing against.
_LEAST_RADIUS = 0.2

#: The least gain in IoU for which a set with more circles replaces one with fewer.
_WORTHWHILE = 1e-4

#: The factor by which the error may rise for symmetric circles on symmetric art.
_SYMMETRY_PRICE = 1.3


@dataclass(frozen=True, slots=True)
class CircleFit:
    """The best circles found for a count, and the IoU of their union with the mask."""

    circles: tuple[Circle, ...]
    iou: float


def fit_circles(mask: Mask, count: int, mode: Mode = "balanced") -> tuple[Circle, ...]:
    """Returns at most `count` circles: fewer if more would not fit better, and none for an empty mask.

    With "cover" every solid pixel lies within them; with "inside" no part of an empty one does.
    """
    return circle_curve(mask, count, mode)[-1].circles


def circle_curve(mask: Mask, most: int, mode: Mode = "balanced") -> list[CircleFit]:
    """Returns the result of `fit_circles` for each count from 1 to `most`. The IoU never falls.

    Raises HitboxError unless `most` is from 1 to `MOST_CIRCLES`.
    """
    if not 1 <= most <= MOST_CIRCLES:
        raise HitboxError(f"the number of circles must be from 1 to {MOST_CIRCLES}, not {most}")
    if not mask.any():
        return [CircleFit((), 1.0)] * most
    mask, offset = cropped(mask)
    packer = _Packer(mask, SIDE[mode])
    guide = _Packer(mask, 0) if mode == "cover" else packer
    circles: Floats = np.empty((0, 3))
    result = circles
    curve: list[CircleFit] = []
    results: list[Floats] = []
    symmetries = symmetries_of(mask)
    for _ in range(most):
        if mode == "cover":
            # A covering circle that rests on far corners cannot shrink step by step, so a free fit gives the
            # start.
            _, circles = guide.grown(circles)
            iou, result = packer.covering(circles, result)
        else:
            iou, circles = packer.grown(circles)
            result = circles
        shown = result
        for symmetry in symmetries:
            mirrored = packer.mirrored([result, *results[-2:]], len(results) + 1, symmetry)
            if mirrored is not None and 1 - mirrored[0] <= (1 - iou) * _SYMMETRY_PRICE:
                iou, shown = mirrored
                break
        results.append(result)
        placed = np.round(shown + np.append(offset, 0), DECIMALS) + 0.0
        fit = CircleFit(tuple((x, y, radius) for x, y, radius in placed.tolist()), iou)
        curve.append(fit if not curve or iou > curve[-1].iou + _WORTHWHILE else curve[-1])
    return curve


def circles_area(circles: Iterable[Circle], quarter_segments: int = 64) -> BaseGeometry:
    """Returns the union of the circles, each as a polygon of equal area, for measuring and drawing."""
    rows = np.array(list(circles), float).reshape(-1, 3)
    step = np.pi / 2 / quarter_segments
    radii = rows[:, 2] * np.sqrt(step / np.sin(step))
    discs = shapely.buffer(shapely.points(rows[:, :2]), radii, quad_segs=quarter_segments)
    return shapely.union_all(discs) if len(rows) else shapely.Polygon()


class _Packer:
    """The search for circles on one mask. A set of circles is an array of rows (x, y, radius)."""

    def __init__(self, mask: Mask, side: int) -> None:
        self.target, self.side = Target(mask), side
        self.cell = max(mask.shape) / _ROUGH_CELLS
        y, x = ((np.arange(-2, size / self.cell + 2) + 0.5) * self.cell for size in mask.shape)
        self.cells = (x + 1j * y[:, None]).ravel()
        self.solid = self._is_solid(self.cells)
        depth = np.sqrt(squared_distances(~self.solid.reshape(len(y), len(x)))).ravel()
        seeds = np.flatnonzero(self.solid)
        seeds = seeds[np.argsort(-depth[seeds], kind="stable")][:: 1 + len(seeds) // _MOST_SEEDS]
        centres, radii = self.cells[seeds], (depth[seeds] - 0.4) * self.cell
        self.seeds = np.stack([centres.real, centres.imag, radii], axis=1)
        self.reached = (np.abs(self.cells[self.solid] - centres[:, None]) <= radii[:, None]).astype(
            np.float32
        )
        if side > 0:
            self.blocks = _solid_blocks(mask)
        if side < 0:
            self.inner, self.scale = mask, 1
            while corner_count(self.inner) > _MOST_CORNERS:
                self.inner, self.scale = halved(self.inner, -1), self.scale * 2
            self.walls = np.sort(outline_edges(self.inner).reshape(-1, 2, 2), axis=1) * self.scale

    def grown(self, circles: Floats) -> tuple[float, Floats]:
        """Returns the best set found with one more circle, and its IoU."""
        mask = self.target.mask
        row, column = np.unravel_index(mask.argmax(), mask.shape)
        one_pixel = np.array([[column + 0.5, row + 0.5, 0.5]])
        starts = np.array(list(self._starts(circles)) or [np.vstack([circles, one_pixel])])
        tried = [*self._relaxed(starts), *(starts[:1] if self.side < 0 else ())]
        options = [settled for option in tried if len(settled := self._settled(option))]
        if not len(circles) and self.side > 0:
            corners = convex_corners(mask)
            options = [_around([as_complex(corners)])]
        options = options or [circles if len(circles) else one_pixel]
        return max(((self._iou(option), option) for option in options), key=lambda pair: pair[0])

    def covering(self, guide: Floats, fewer: Floats) -> tuple[float, Floats]:
        """Returns the better of `grown(fewer)` and a cover that starts from `guide`."""
        options = [self._settled(guide), self._settled(self._relaxed(guide[None])[0])] if len(fewer) else []
        return max(
            [self.grown(fewer), *((self._iou(each), each) for each in options)], key=lambda pair: pair[0]
        )

    def mirrored(self, sets: list[Floats], count: int, symmetry: Symmetry) -> tuple[float, Floats] | None:
        """Returns the best symmetric set of up to `count` circles that a half of one of `sets` leads to."""
        options = []
        starts = [each for circles in sets for each in symmetry.mirrored_circles(circles)]
        # A last circle has no twin to pair with, so it is tried on the axis.
        images = symmetry.images(self.seeds[:, :2])
        on_axis = np.flatnonzero(np.ptp(images, axis=0).max(axis=1) <= 2 * self.cell)
        for start in [each for each in starts if len(each) == count - 1][: min(len(on_axis), 2)]:
            free = (np.abs(self.cells[self.solid] - as_complex(start)[:, None]) > start[:, 2:]).all(axis=0)
            seed = on_axis[(self.reached[on_axis] @ free).argmax()]
            starts.append(np.vstack([start, [*images[:, seed].mean(axis=0), self.seeds[seed, 2]]]))
        for start in starts:
            if len(start) <= count:
                twins = symmetry.twins(start[:, :2])
                moved = self._settled(self._relaxed(start[None])[0])
                if len(moved) == len(start):
                    centres = symmetry.averaged(moved[:, :2], twins)
                    # The guarantee holds if each circle grows or shrinks by as much as its centre moves.
                    shifts = np.ceil(np.hypot(*(centres - moved[:, :2]).T) * 10**DECIMALS) / 10**DECIMALS
                    pick = (np.mean, np.max, np.min)[self.side]
                    radii = pick((moved[:, 2] + self.side * shifts)[twins], axis=0)
                    options.append(np.column_stack([centres, radii]))
        scored = ((self._iou(each), each) for each in options if each[:, 2].min() >= _LEAST_RADIUS)
        return max(scored, key=lambda pair: pair[0], default=None)

    def _is_solid(self, points: Complexes) -> Mask:
        height, width = self.target.padded.shape
        x, y = (points.real + 1).clip(0, width - 1), (points.imag + 1).clip(0, height - 1)
        return self.target.padded[y.astype(np.intp), x.astype(np.intp)]

    def _iou(self, circles: Floats) -> float:
        area = circles_area(circles.tolist(), 12)
        overlap = self.target.overlap(*hull_edges(area))
        return overlap / (self.target.area + area.area - overlap)

    def _starts(self, circles: Floats) -> Iterator[Floats]:
        if not len(self.seeds):
            return
        solid = self.cells[self.solid]
        beyond = np.abs(self.cells - as_complex(circles)[:, None]) - circles[:, 2:]
        covered = (beyond <= 0).any(axis=0)
        gains = self.reached @ ~covered[self.solid]
        yield np.vstack([circles, self.seeds[gains.argmax()]])
        if not len(circles):
            centre = solid.mean()
            yield np.array([[centre.real, centre.imag, np.sqrt(self.target.area / np.pi)]])
            return
        # Also restart: gradient descent cannot get from one circle over a ring to a chain along it.
        fresh, free = [], np.ones(len(solid), np.float32)
        for _ in range(len(circles) + 1):
            fresh.append(int((self.reached @ free).argmax()))
            free *= 1 - self.reached[fresh[-1]]
        yield self.seeds[fresh]
        # Split the circles with the most error, each along the major axis of the art nearest to it.
        owner = beyond.argmin(axis=0)
        errors = np.bincount(owner[covered != self.solid], minlength=len(circles))
        for index in np.argsort(-errors, kind="stable")[: 1 if self.side > 0 else 2]:
            own = self.cells[self.solid & (owner == index)]
            if len(own) > 1:
                axis = np.sqrt(((own - own.mean()) ** 2).mean() + 1e-6)
                halves = np.array([own.mean() + axis, own.mean() - axis])
                radius = self.cell * np.sqrt(len(own) / 2 / np.pi)
                pair = np.stack([halves.real, halves.imag, [radius, radius]], axis=1)
                yield np.vstack([np.delete(circles, index, axis=0), pair])

    def _relaxed(self, sets: Floats) -> Floats:
        """Runs gradient descent: solid pixels pull an exposed rim outward, and empty ones push it in."""
        pull, push = _FORCES[self.side]
        centres, radii = as_complex(sets), sets[..., 2]
        drift, growth = np.zeros_like(centres), np.zeros_like(radii)
        others = ~np.eye(sets.shape[1], dtype=bool)[..., None]
        for number in range(_STEPS):
            rim = np.exp(2j * np.pi * (np.arange(_RIM_SAMPLES) + number * 0.618) / _RIM_SAMPLES)
            apart = centres[:, :, None] - centres[:, None]
            slack = radii[:, None] ** 2 - radii[:, :, None] ** 2 - np.abs(apart) ** 2
            facing = np.stack([apart.real, apart.imag], axis=-1) @ np.stack([rim.real, rim.imag])
            hidden = ((facing < (slack / (2 * radii[:, :, None]))[..., None]) & others).any(axis=2)
            force = (
                np.where(self._is_solid(centres[..., None] + radii[..., None] * rim), pull, -push) * ~hidden
            )
            step = 0.12 * radii * _COOLING ** (number / (_STEPS - 1)) / _RIM_SAMPLES
            drift, growth = (
                drift * _MOMENTUM + 2 * step * (force @ rim),
                growth * _MOMENTUM + step * force.sum(-1),
            )
            centres, radii = centres + drift, np.maximum(radii + growth, np.maximum(radii / 2, _LEAST_RADIUS))
        return np.stack([centres.real, centres.imag, radii], axis=-1)

    def _settled(self, circles: Floats) -> Floats:
        """Returns the circles rounded to the grid, and resized to meet the mode's guarantee."""
        circles = np.round(circles, DECIMALS)
        if self.side < 0:
            centres = circles[:, None, :2]
            gaps = np.maximum(np.maximum(self.walls[:, 0] - centres, centres - self.walls[:, 1]), 0)
            room = np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=1, initial=np.inf)
            circles[:, 2] = np.floor(room * 10**DECIMALS) / 10**DECIMALS
            x, y = (
                np.clip(circles[:, :2] // self.scale + 1, 0, np.add(self.inner.shape[::-1], 1)).astype(int).T
            )
            return circles[np.pad(self.inner, 1)[y, x] & (circles[:, 2] >= _LEAST_RADIUS)]
        for _ in range(3 if self.side else 0):
            middles = self.blocks.mean(axis=1)
            owner = (np.abs(middles - as_complex(circles)[:, None]) - circles[:, 2:]).argmin(axis=0)
            circles = _around([self.blocks[owner == index].ravel() for index in np.unique(owner)])
        return circles


def _around(groups: list[Complexes]) -> Floats:
    """Returns the minimum enclosing circle of each group of points, rounded to the grid."""
    circles = []
    for points in groups:
        hull = shapely.convex_hull(shapely.linestrings(points.real, points.imag))
        centre = shapely.get_coordinates(shapely.centroid(shapely.minimum_bounding_circle(hull)))
        x, y = centre.round(DECIMALS).ravel().tolist()
        circles.append([x, y, round(np.abs(points - complex(x, y)).max() + CLEARANCE, DECIMALS)])
    return np.array(circles)


def _solid_blocks(mask: Mask) -> Complexes:
    """Returns boxes that hold every solid pixel, as rows of four corners. Small art is subdivided."""
    finer = max(_ROUGH_CELLS // max(mask.shape), 1)
    mask = mask.repeat(finer, axis=0).repeat(finer, axis=1)
    size = -(-max(mask.shape) // _COVER_BLOCKS)
    padded = np.pad(mask, [(0, -length % size) for length in mask.shape])
    tiles = padded.reshape(padded.shape[0] // size, size, -1, size).swapaxes(1, 2)
    rows, columns = np.nonzero(tiles.any(axis=(2, 3)))
    down, across = (np.asarray(tiles[rows, columns].any(axis=axis)) for axis in (2, 1))
    left, right = (
        columns * size + across.argmax(axis=1),
        (columns + 1) * size - across[:, ::-1].argmax(axis=1),
    )
    top, bottom = rows * size + down.argmax(axis=1), (rows + 1) * size - down[:, ::-1].argmax(axis=1)
    return np.stack([(x + 1j * y) / finer for x in (left, right) for y in (top, bottom)], axis=1)
