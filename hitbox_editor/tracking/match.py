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

from hitbox_editor.tracking.pixels import Art, Floats, Positions, is_alike, mismatch, robust_weights, within

_SAMPLES, _ROUGH_SAMPLES = 420, 140
"""How many of a patch's pixels are compared to judge a pose, and to look for one."""

_ANGLE_STEP = 2.0
"""Cells that a patch's rim moves from one angle of the search to the next."""

_FAR_SEARCHES = 3
_SEARCH_CELLS = 30
"""The farthest that the search looks from where it expects the patch."""

# Pixel weights, where the patch's own art has 1. What surrounds a part tells where
# its edge is, but changes as the part moves.
_CLEAR_WEIGHT, _NEIGHBOUR_WEIGHT = 0.3, 0.08

Claim = Callable[[Positions], Floats]
"""How surely the art at some positions is a patch's own and not another's, from 0 to 1."""

_UNIT_COST = 35_000
"""A cost of 1 in the search, which adds in 16 bits for speed."""

_FINE = 0.5
"""The fraction of a cost that is taken at full detail. The rest is coarse, and forgives redrawn lines."""

_FLAT = 0.1
"""The fraction of a sharp edge's weight that a pixel of flat colour has."""

_AROUND = np.array([0, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * 0.7
"""Pixels. Where `lost_fraction` looks for a colour."""

_SETTLED = 0.02
"""Cells. The descent ends at a step this short."""


@dataclass(frozen=True)
class Poses:
    """Candidate positions of a patch's centre, and its rotation at each."""

    at: Positions
    angle: Floats

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, which: Sequence[int] | slice) -> "Poses":
        index = which if isinstance(which, slice) else list(which)
        return Poses(self.at[index], self.angle[index])

    def __add__(self, other: "Poses") -> "Poses":
        return Poses(np.concatenate([self.at, other.at]), np.concatenate([self.angle, other.angle]))

    def apply(self, offsets: Positions) -> Positions:
        """Returns `[pose, offset]`: the positions of offsets from the patch's centre."""
        return np.asarray(self.at[:, None] + np.exp(1j * self.angle)[:, None] * offsets)


def one_pose(at: complex, angle: float = 0.0) -> Poses:
    return Poses(np.array([at], complex), np.array([angle], float))


@dataclass(frozen=True)
class Patch:
    """Samples of the source's art, as offsets from their centre."""

    centre: complex
    radius: float
    area: float
    """Square pixels of art."""
    body: Positions
    """Spread evenly over the art."""
    offsets: Positions
    """Sampled more densely at edges, and a little beyond the art."""
    weights: Floats
    own: Floats
    """The weights, for the patch's own art alone."""
    colours: dict[int, Floats]
    """At the offsets, by scale from coarse to fine."""
    pixels: NDArray[np.uint32]
    """The `Art.pixels` that are its own for sure."""
    hidden: float
    """The fraction of its art that may be another part's, in front of it."""

    @property
    def scale(self) -> int:
        return max(self.colours)

    @cached_property
    def rough(self) -> "Patch":
        """The same patch with fewer samples."""
        index, weights = _draw(self.weights, _ROUGH_SAMPLES)
        colours = {scale: each[:, index] for scale, each in self.colours.items()}
        own = weights * self.own[index] / self.weights[index]
        return replace(self, offsets=self.offsets[index], weights=weights, own=own, colours=colours)


def pixel_centres(shape: BaseGeometry) -> tuple[Positions, int]:
    """Returns the pixel centres within a shape, and their spacing, which grows for a large one."""
    left, top, right, bottom = shape.bounds
    step = max(1, math.ceil(math.sqrt((right - left) * (bottom - top)) / 200))
    u, v = np.meshgrid(np.arange(math.floor(left), right, step), np.arange(math.floor(top), bottom, step))
    positions = (u + 0.5 + 1j * (v + 0.5)).ravel()
    return positions[within(shape, positions)], step


def _draw(weights: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
    """Returns a repeatable weighted sample: at most `count` indices, and weights that sum to 1."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights / weights.sum()
    ticks = (np.arange(count) + np.random.default_rng(0).random(count)) / count
    index, times = np.unique(np.searchsorted(np.cumsum(weights), ticks * weights.sum()), return_counts=True)
    return np.minimum(index, len(weights) - 1), times / count


def art_within(art: Art, shape: BaseGeometry) -> Positions:
    """Returns evenly spread positions of the art within a shape."""
    positions = np.array([], complex) if shape.is_empty else pixel_centres(shape)[0]
    return positions[art.is_solid(positions)]


def cut_patch(art: Art, shape: BaseGeometry, claim: Claim | None, least: int = 4) -> Patch | None:
    """Returns the art within a shape, or None if it has under `least` pixels or only one colour."""
    left, top = art.corner.real, art.corner.imag
    shape = shape.intersection(shapely.box(left, top, left + art.size[0], top + art.size[1]))
    if shape.area == 0:
        return None
    positions, step = pixel_centres(shape.buffer(max(2.0, 0.09 * math.sqrt(shape.area))))
    colours = art.colours(positions)
    solid = art.is_solid(positions)
    own = solid & within(shape, positions)
    if least and (own.sum() < least or np.ptp(colours, axis=1).max() < 0.05):
        return None
    if not own.any():
        own[:] = True
    centre = complex(positions[own].mean())
    radius = float(abs(positions[own] - centre).max()) + step
    area = float(own.sum()) * step**2
    side = math.sqrt(area)
    scale = max(1, round(side / 10), round(radius / 16), round(min(side / 4, max(art.size) / 70)))

    weights = np.where(own, 1.0, np.where(solid, _NEIGHBOUR_WEIGHT, _CLEAR_WEIGHT))
    if claim is not None:
        weights[own] = claim(positions[own])
    pixels = art.pixels(positions[weights == 1])
    _, along_u, along_v = art.colours_and_slopes(positions, scale)
    edge = np.sqrt((along_u**2 + along_v**2).sum(axis=0))
    index, weights = _draw(weights * (_FLAT + np.minimum(edge, 0.15)), _SAMPLES)
    inner = weights * own[index]
    body = positions[own][_draw(np.ones(own.sum()), 4 * _SAMPLES)[0]]
    scales = sorted({max(1, scale >> octave) for octave in (0, 1, 3, 5)} | {1}, reverse=True)
    return Patch(
        centre=centre,
        radius=radius,
        area=area,
        body=body - centre,
        offsets=positions[index] - centre,
        weights=weights,
        own=inner / inner.sum() if inner.any() else weights,
        pixels=pixels,
        hidden=1 - len(pixels) / int(own.sum()),
        colours={each: art.colours(positions[index], each) for each in scales},
    )


def costs(patch: Patch, art: Art, poses: Poses, *, own: bool = False) -> Floats:
    """Returns the mean `mismatch` at each pose; with `own`, without the patch's surroundings."""
    positions = poses.apply(patch.offsets)
    unlike = mismatch(patch.colours[1][:, None], art.colours(positions))
    if patch.scale > 1:
        coarse = mismatch(patch.colours[patch.scale][:, None], art.colours(positions, patch.scale))
        unlike = coarse + _FINE * (unlike - coarse)
    result: Floats = np.einsum("ps,s->p", unlike, patch.own if own else patch.weights)
    return result


def lost_fraction(patch: Patch, source: Art, art: Art, poses: Poses, *, own: bool = False) -> Floats:
    """Returns the fraction of a patch's pixels whose colour is not within a pixel of each pose.

    Unlike `costs`, it is 0 for any copy, however jagged and whatever lies behind it.
    """
    found = art.pixels(poses.apply(patch.offsets) + _AROUND[:, None, None])
    is_lost = ~is_alike(source.pixels(patch.centre + patch.offsets), found).any(axis=0)
    result: Floats = np.einsum("ps,s->p", is_lost, patch.own if own else patch.weights)
    return result


@dataclass(frozen=True)
class Search:
    """The rough cost of every pose on a grid: `cost[angle, row, column]`."""

    cost: Floats
    at: Positions
    angle: Floats

    def best(self, energy: Floats, count: int) -> Poses:
        """Returns the poses at the lowest minima of an array shaped like `cost`."""
        energy, near = energy.copy(), round(len(energy) / 16)
        found = []
        for _ in range(count):
            angle, row, column = (int(i) for i in np.unravel_index(energy.argmin(), energy.shape))
            found.append((self.at[row, column], self.angle[angle, 0, 0]))
            alike = np.arange(angle - near, angle + near + 1) % len(energy)
            energy[alike, max(0, row - 2) : row + 3, max(0, column - 2) : column + 3] = np.inf
        return Poses(np.array([at for at, _ in found]), np.array([angle for _, angle in found]))


def search(patch: Patch, art: Art, around: complex) -> Search:
    """Returns the patch's cost at every angle and every grid position near `around`."""
    patch, scale = patch.rough, patch.scale
    first = (art.corner - around) / scale
    columns, rows = (
        np.unique(np.arange(math.floor(low), low + side / scale + 1).clip(-_SEARCH_CELLS, _SEARCH_CELLS))
        for low, side in zip((first.real, first.imag), art.size, strict=True)
    )
    at = around + scale * (columns + 1j * rows[:, None])
    count = 4 * min(12, max(4, math.ceil(math.pi / 2 * patch.radius / scale / _ANGLE_STEP)))
    angles = np.arange(count) * math.tau / count - math.pi

    # Each sample's cost is one table over the window, shared between samples of nearly one colour.
    wanted = patch.colours[scale]
    _, firsts, kind = np.unique(8 ** np.arange(4) @ np.rint(wanted * 7), True, True)

    steps = np.rint(np.exp(1j * angles)[:, None] * patch.offsets / scale)
    arm = int(max(abs(steps.real).max(), abs(steps.imag).max()))
    height, width = len(rows), len(columns) + 2 * arm
    window = at[0, 0] + scale * (np.arange(width) - arm + 1j * np.arange(-arm, height + arm + 1)[:, None])
    tables = mismatch(wanted[:, firsts, None], art.colours(window.ravel(), scale)[:, None])[kind]
    terms = (tables * (patch.weights * _UNIT_COST).astype(np.float32)[:, None]).astype(np.uint16)
    # With the rows end to end, a sample's costs for every position are one run of its table.
    runs, samples = sliding_window_view(terms, height * width, 1), np.arange(len(patch.offsets))
    starts = ((steps.imag + arm) * width + steps.real + arm).astype(np.intp)
    sums = np.array([np.add.reduce(runs[samples, start], dtype=np.uint16) for start in starts])
    cost = sums.reshape(-1, height, width)[..., : len(columns)] * np.float32(1 / _UNIT_COST)
    return Search(cost, at, angles[:, None, None])


def search_beyond(patch: Patch, art: Art, around: complex) -> list[Search]:
    """Searches the few squares outside `search`'s window that hold most of the patch's colours."""
    side = 2 * _SEARCH_CELLS * patch.scale
    at = (art.spread - around) / side
    squares = np.rint(at.real) + 1j * np.rint(at.imag)
    positions, squares = art.spread[squares != 0], squares[squares != 0]
    wanted = patch.colours[1][:, _draw(patch.own, 12)[0], None]
    unlike = mismatch(wanted, art.colours(positions)[:, None])
    lacks = {square: unlike[:, squares == square].min(axis=1).mean() for square in np.unique(squares)}
    likeliest = sorted(lacks, key=lacks.__getitem__)[:_FAR_SEARCHES]
    return [search(patch, art, around + square * side) for square in likeliest if lacks[square] < 0.3]


def descend(patch: Patch, art: Art, poses: Poses, steps: int = 6) -> Poses:
    """Moves each pose to its local minimum, by damped Gauss-Newton steps from coarse to fine."""
    at, angle = poses.at.astype(np.complex64), poses.angle.astype(np.float32)
    weights, offsets = patch.weights.astype(np.float32), patch.offsets.astype(np.complex64)
    for scale, wanted in patch.colours.items():
        for _ in range(max(2, steps // len(patch.colours))):
            arms = np.exp(1j * angle)[:, None] * offsets
            found, along_u, along_v = art.colours_and_slopes(at[:, None] + arms, scale)
            error = found - wanted[:, None]
            # A rotation is measured at the rim, so that all three unknowns are in cells.
            arms *= 1 / patch.radius
            terms = np.array([along_u, along_v, along_v * arms.real - along_u * arms.imag, error])
            weighted = terms[:3] * (robust_weights(error) * weights)
            sums = (weighted.transpose(1, 2, 0, 3) @ terms.transpose(1, 2, 3, 0)).sum(axis=0)
            normal, downhill = sums[..., :3], sums[..., 3:]
            damping = 0.003 * normal.trace(axis1=1, axis2=2) + 1e-7
            step = np.linalg.solve(normal + damping[:, None, None] * np.eye(3), downhill)[..., 0]
            # Reweighted least squares falls short of the minimum, so each step is stretched.
            step = -1.5 * scale * np.minimum(np.maximum(step, -1), 1)
            at += step[:, 0] + 1j * step[:, 1]
            angle += step[:, 2] / patch.radius
            if abs(step).max() < _SETTLED * scale:
                break
    return Poses(at.astype(complex), angle.astype(float))
