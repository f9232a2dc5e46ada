"""Finding one rigid patch of art in another picture: a coarse search of every pose, then a fine descent."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from hitbox_editor.tracking.pixels import Art, Floats, Places, is_alike, mismatch, pull

_SAMPLES, _ROUGH_SAMPLES = 420, 140
"""How many of a patch's pixels are compared to judge a pose, and to look for one."""

_TURN_STEP = 2.0
"""Cells that a patch's rim moves from one turn of the search to the next."""

_FAR_SEARCHES = 3
_REACH_CELLS = 30
"""The farthest that the search looks from where it expects the patch."""

# What a pixel counts for, where the patch's own art counts 1. What surrounds a part tells where
# its edge is, but changes as the part moves.
_CLEAR_WEIGHT, _NEIGHBOUR_WEIGHT = 0.3, 0.08

Claim = Callable[[Places], Floats]
"""How surely the art at some positions is a patch's own and not another's, from 0 to 1."""

_WHOLE = 35_000
"""A cost of 1 in the search, which adds in 16 bits for speed."""

_FINE = 0.5
"""The share of a cost that is taken at full detail. The rest is coarse, and forgives redrawn lines."""

_FLAT = 0.1
"""The share of a sharp edge's weight that a pixel of flat colour has."""

_AROUND = np.array([0, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * 0.7
"""Pixels. Where `lost` looks for a colour."""

_SETTLED = 0.02
"""Cells. The descent ends at a step this short."""


@dataclass(frozen=True)
class Poses:
    """Where a patch's centre may lie, and by how much it has then turned."""

    at: Places
    turn: Floats

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, which: Sequence[int] | slice) -> "Poses":
        index = which if isinstance(which, slice) else list(which)
        return Poses(self.at[index], self.turn[index])

    def __add__(self, other: "Poses") -> "Poses":
        return Poses(np.concatenate([self.at, other.at]), np.concatenate([self.turn, other.turn]))

    def place(self, offsets: Places) -> Places:
        """`[pose, offset]`: where offsets from the patch's centre land."""
        return np.asarray(self.at[:, None] + np.exp(1j * self.turn)[:, None] * offsets)


def one_pose(at: complex, turn: float = 0.0) -> Poses:
    return Poses(np.array([at], complex), np.array([turn], float))


@dataclass(frozen=True)
class Patch:
    """Samples of the source's art, as offsets from their centre."""

    centre: complex
    radius: float
    area: float
    """Square pixels of art."""
    body: Places
    """Spread evenly over the art."""
    offsets: Places
    """Drawn to edges, and reaching a little beyond the art."""
    weights: Floats
    own: Floats
    """The weights, for the patch's own art alone."""
    colours: dict[int, Floats]
    """At the offsets, by scale from coarse to fine."""
    pixels: NDArray[np.uint32]
    """The `Art.pixels` that are its own for sure."""
    hidden: float
    """The share of its art that may be another part's, in front of it."""

    @property
    def scale(self) -> int:
        return max(self.colours)

    @cached_property
    def rough(self) -> "Patch":
        """The same with fewer samples."""
        index, weights = _draw(self.weights, _ROUGH_SAMPLES)
        colours = {scale: each[:, index] for scale, each in self.colours.items()}
        own = weights * self.own[index] / self.weights[index]
        return replace(self, offsets=self.offsets[index], weights=weights, own=own, colours=colours)


def pixel_centres(shape: BaseGeometry) -> tuple[Places, int]:
    """Pixel centres within a shape, and their spacing, which grows for a large one."""
    left, top, right, bottom = shape.bounds
    step = max(1, math.ceil(math.sqrt((right - left) * (bottom - top)) / 200))
    u, v = np.meshgrid(np.arange(math.floor(left), right, step), np.arange(math.floor(top), bottom, step))
    places = (u + 0.5 + 1j * (v + 0.5)).ravel()
    return places[_within(shape, places)], step


def _within(shape: BaseGeometry, places: Places) -> NDArray[np.bool_]:
    return np.asarray(shapely.intersects_xy(shape, places.real, places.imag))


def _draw(weights: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
    """At most `count` indices that stand for all, with weights that sum to 1. Always the same ones."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights / weights.sum()
    ticks = (np.arange(count) + np.random.default_rng(0).random(count)) / count
    index, times = np.unique(np.searchsorted(np.cumsum(weights), ticks * weights.sum()), return_counts=True)
    return np.minimum(index, len(weights) - 1), times / count


def art_within(art: Art, shape: BaseGeometry) -> Places:
    """Evenly spread positions of the art within a shape."""
    places = np.array([], complex) if shape.is_empty else pixel_centres(shape)[0]
    return places[art.is_solid(places)]


def cut_patch(art: Art, shape: BaseGeometry, claim: Claim | None, least: int = 4) -> Patch | None:
    """The art within a shape, or None if it has under `least` pixels of art, or is all one colour."""
    left, top = art.corner.real, art.corner.imag
    shape = shape.intersection(shapely.box(left, top, left + art.size[0], top + art.size[1]))
    if shape.area == 0:
        return None
    places, step = pixel_centres(shape.buffer(max(2.0, 0.09 * math.sqrt(shape.area))))
    colours = art.colours(places)
    solid = art.is_solid(places)
    own = solid & _within(shape, places)
    if least and (own.sum() < least or np.ptp(colours, axis=1).max() < 0.05):
        return None
    if not own.any():
        own[:] = True
    centre = complex(places[own].mean())
    radius = float(abs(places[own] - centre).max()) + step
    area = float(own.sum()) * step**2
    side = math.sqrt(area)
    scale = max(1, round(side / 10), round(radius / 16), round(min(side / 4, max(art.size) / 70)))

    weights = np.where(own, 1.0, np.where(solid, _NEIGHBOUR_WEIGHT, _CLEAR_WEIGHT))
    if claim is not None:
        weights[own] = claim(places[own])
    pixels = art.pixels(places[weights == 1])
    _, along_u, along_v = art.colours_and_slopes(places, scale)
    edge = np.sqrt((along_u**2 + along_v**2).sum(axis=0))
    index, weights = _draw(weights * (_FLAT + np.minimum(edge, 0.15)), _SAMPLES)
    inner = weights * own[index]
    body = places[own][_draw(np.ones(own.sum()), 4 * _SAMPLES)[0]]
    scales = sorted({max(1, scale >> halvings) for halvings in (0, 1, 3, 5)} | {1}, reverse=True)
    return Patch(
        centre=centre,
        radius=radius,
        area=area,
        body=body - centre,
        offsets=places[index] - centre,
        weights=weights,
        own=inner / inner.sum() if inner.any() else weights,
        pixels=pixels,
        hidden=1 - len(pixels) / int(own.sum()),
        colours={each: art.colours(places[index], each) for each in scales},
    )


def costs(patch: Patch, art: Art, poses: Poses, *, own: bool = False) -> Floats:
    """The mean `mismatch` at each pose; with `own`, of the patch's art without its surroundings."""
    places = poses.place(patch.offsets)
    unlike = mismatch(patch.colours[1][:, None], art.colours(places))
    if patch.scale > 1:
        coarse = mismatch(patch.colours[patch.scale][:, None], art.colours(places, patch.scale))
        unlike = coarse + _FINE * (unlike - coarse)
    result: Floats = np.einsum("ps,s->p", unlike, patch.own if own else patch.weights)
    return result


def lost(patch: Patch, source: Art, art: Art, poses: Poses, *, own: bool = False) -> Floats:
    """The share of a patch's pixels whose colour is not within a pixel of where each pose puts them.

    Unlike `costs`, it is 0 for any copy, however jagged and whatever lies behind it.
    """
    found = art.pixels(poses.place(patch.offsets) + _AROUND[:, None, None])
    is_lost = ~is_alike(source.pixels(patch.centre + patch.offsets), found).any(axis=0)
    result: Floats = np.einsum("ps,s->p", is_lost, patch.own if own else patch.weights)
    return result


@dataclass(frozen=True)
class Search:
    """The rough cost of every pose on a grid: `cost[turn, row, column]`."""

    cost: Floats
    at: Places
    turn: Floats

    def best(self, energy: Floats, count: int) -> Poses:
        """The lowest poses of an array shaped like `cost`, no two of them alike."""
        energy, near = energy.copy(), round(len(energy) / 16)
        found = []
        for _ in range(count):
            turn, row, column = (int(i) for i in np.unravel_index(energy.argmin(), energy.shape))
            found.append((self.at[row, column], self.turn[turn, 0, 0]))
            alike = np.arange(turn - near, turn + near + 1) % len(energy)
            energy[alike, max(0, row - 2) : row + 3, max(0, column - 2) : column + 3] = np.inf
        return Poses(np.array([at for at, _ in found]), np.array([turn for _, turn in found]))


def search(patch: Patch, art: Art, around: complex) -> Search:
    """Try the patch at every turn, within reach of a position and within the art's bounds."""
    patch, scale = patch.rough, patch.scale
    first = (art.corner - around) / scale
    columns, rows = (
        np.unique(np.arange(math.floor(low), low + side / scale + 1).clip(-_REACH_CELLS, _REACH_CELLS))
        for low, side in zip((first.real, first.imag), art.size, strict=True)
    )
    at = around + scale * (columns + 1j * rows[:, None])
    count = 4 * min(12, max(4, math.ceil(math.pi / 2 * patch.radius / scale / _TURN_STEP)))
    turns = np.arange(count) * math.tau / count - math.pi

    # Each sample's cost is one table over the window, shared between samples of nearly one colour.
    wanted = patch.colours[scale]
    _, firsts, kind = np.unique(8 ** np.arange(4) @ np.rint(wanted * 7), True, True)

    def tables(window: Places) -> Floats:
        return mismatch(wanted[:, firsts, None], art.colours(window, scale)[:, None])[kind]

    return Search(_sums(at, turns, scale, patch.offsets, patch.weights, tables), at, turns[:, None, None])


def tolled(patch: Patch, grid: Search, toll: Callable[[Places], Floats]) -> Search:
    """A search with a further cost, up to 1, for the patch's art to lie at each place."""
    index, weights = _draw(patch.own, _ROUGH_SAMPLES // 4)
    more = _sums(grid.at, grid.turn.ravel(), patch.scale, patch.offsets[index], weights, toll)
    return replace(grid, cost=grid.cost + more)


def _sums(
    at: Places,
    turns: Floats,
    scale: int,
    offsets: Places,
    weights: Floats,
    tables: Callable[[Places], Floats],
) -> Floats:
    """`[turn, row, column]`: the weighted sum of `tables(places)[sample, place]` where each sample lands."""
    steps = np.rint(np.exp(1j * turns)[:, None] * offsets / scale)
    arm = int(max(abs(steps.real).max(), abs(steps.imag).max()))
    (rows, columns), width = at.shape, at.shape[1] + 2 * arm
    window = at[0, 0] + scale * (np.arange(width) - arm + 1j * np.arange(-arm, rows + arm + 1)[:, None])
    shares = (tables(window.ravel()) * (weights * _WHOLE).astype(np.float32)[:, None]).astype(np.uint16)
    # With the rows end to end, a sample's costs for every position are one run of its table.
    runs, samples = sliding_window_view(shares, rows * width, 1), np.arange(len(offsets))
    starts = ((steps.imag + arm) * width + steps.real + arm).astype(np.intp)
    sums = np.array([np.add.reduce(runs[samples, start], dtype=np.uint16) for start in starts])
    return np.asarray(sums.reshape(-1, rows, width)[..., :columns] * np.float32(1 / _WHOLE))


def search_beyond(patch: Patch, art: Art, around: complex) -> list[Search]:
    """Search the few squares beyond reach of a position that hold the most of the patch's colours."""
    side = 2 * _REACH_CELLS * patch.scale
    at = (art.spread - around) / side
    squares = np.rint(at.real) + 1j * np.rint(at.imag)
    places, squares = art.spread[squares != 0], squares[squares != 0]
    wanted = patch.colours[1][:, _draw(patch.own, 12)[0], None]
    unlike = mismatch(wanted, art.colours(places)[:, None])
    lacks = {square: unlike[:, squares == square].min(axis=1).mean() for square in np.unique(squares)}
    likeliest = sorted(lacks, key=lacks.__getitem__)[:_FAR_SEARCHES]
    return [search(patch, art, around + square * side) for square in likeliest if lacks[square] < 0.3]


def descend(patch: Patch, art: Art, poses: Poses, steps: int = 6) -> Poses:
    """Move each pose to the best one near it, by damped Gauss-Newton steps from coarse scales to fine."""
    at, turn = poses.at.astype(np.complex64), poses.turn.astype(np.float32)
    weights, offsets = patch.weights.astype(np.float32), patch.offsets.astype(np.complex64)
    for scale, wanted in patch.colours.items():
        for _ in range(max(2, steps // len(patch.colours))):
            arms = np.exp(1j * turn)[:, None] * offsets
            found, along_u, along_v = art.colours_and_slopes(at[:, None] + arms, scale)
            error = found - wanted[:, None]
            # A turn is measured at the rim, so that all three unknowns are in cells.
            arms *= 1 / patch.radius
            terms = np.array([along_u, along_v, along_v * arms.real - along_u * arms.imag, error])
            weighted = terms[:3] * (pull(error) * weights)
            sums = (weighted.transpose(1, 2, 0, 3) @ terms.transpose(1, 2, 3, 0)).sum(axis=0)
            normal, downhill = sums[..., :3], sums[..., 3:]
            damping = 0.003 * normal.trace(axis1=1, axis2=2) + 1e-7
            step = np.linalg.solve(normal + damping[:, None, None] * np.eye(3), downhill)[..., 0]
            # Reweighted least squares falls short of the minimum, so each step is stretched.
            step = -1.5 * scale * np.minimum(np.maximum(step, -1), 1)
            at += step[:, 0] + 1j * step[:, 1]
            turn += step[:, 2] / patch.radius
            if abs(step).max() < _SETTLED * scale:
                break
    return Poses(at.astype(complex), turn.astype(float))
