"""Finding one rigid patch of art in another picture: a coarse search of every pose, then a fine descent."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.follow_pixels import Art, Floats, Places, mismatch, pull

_SAMPLES, _SEARCH_SAMPLES = 420, 140
"""How many of a patch's pixels the descent and the search compare."""

_TURNS = np.radians(np.arange(-180, 180, 7.5))
_FAR_SEARCHES = 3
_REACH_CELLS = 30
"""The farthest that the search looks from where it expects the patch."""

# What a pixel counts for, where the patch's own art counts 1. What surrounds a part tells where
# its edge is, but changes as the part moves.
_CLEAR_WEIGHT, _NEIGHBOUR_WEIGHT, _DISPUTED_WEIGHT = 0.3, 0.08, 0.3

_WHOLE = 35_000
"""A cost of 1 in the search, which adds in 16 bits for speed."""

_FINE = 0.5
"""The share of a cost that is taken at full detail. The rest is coarse, and forgives redrawn lines."""

_FLAT = 0.1
"""The share of a sharp edge's weight that a pixel of flat colour has."""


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
        return self.at[:, None] + np.exp(1j * self.turn)[:, None] * offsets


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

    @property
    def scale(self) -> int:
        return max(self.colours)


def _grid(shape: BaseGeometry) -> tuple[Places, int]:
    """Pixel centres within a shape, and their spacing, which grows for a large one."""
    left, top, right, bottom = shape.bounds
    step = max(1, math.ceil(math.sqrt((right - left) * (bottom - top)) / 200))
    u, v = np.meshgrid(np.arange(math.floor(left), right, step), np.arange(math.floor(top), bottom, step))
    places = (u + 0.5 + 1j * (v + 0.5)).ravel()
    return places[_within(shape, places)], step


def _within(shape: BaseGeometry, places: Places) -> np.typing.NDArray[np.bool_]:
    return np.asarray(shapely.intersects_xy(shape, places.real, places.imag))


def _draw(weights: Floats, count: int) -> tuple[np.typing.NDArray[np.intp], Floats]:
    """At most `count` indices that stand for all, with weights that sum to 1. Always the same ones."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights / weights.sum()
    ticks = (np.arange(count) + np.random.default_rng(0).random(count)) / count
    index, times = np.unique(np.searchsorted(np.cumsum(weights), ticks * weights.sum()), return_counts=True)
    return np.minimum(index, len(weights) - 1), times / count


def art_within(art: Art, shape: BaseGeometry) -> Places:
    """Evenly spread positions of the art within a shape."""
    places = np.array([], complex) if shape.is_empty else _grid(shape)[0]
    return places[art.is_solid(places)]


def cut_patch(art: Art, shape: BaseGeometry, disputed: BaseGeometry | None, least: int = 4) -> Patch | None:
    """The art within a shape, or None if it has under `least` pixels of art, or is all one colour.

    Pixels within `disputed` may belong to something else, and count for less.
    """
    left, top = art.corner.real, art.corner.imag
    shape = shape.intersection(shapely.box(left, top, left + art.size[0], top + art.size[1]))
    if shape.area == 0:
        return None
    places, step = _grid(shape.buffer(max(2.0, 0.09 * math.sqrt(shape.area))))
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
    if disputed is not None:
        weights[own & _within(disputed, places)] = _DISPUTED_WEIGHT
    _, along_u, along_v = art.colours_and_slopes(places, scale)
    edge = np.sqrt((along_u**2 + along_v**2).sum(axis=0)) * scale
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
        colours={each: art.colours(places[index], each) for each in scales},
    )


def costs(patch: Patch, art: Art, poses: Poses, *, own: bool = False) -> Floats:
    """The mean `mismatch` at each pose; with `own`, of the patch's art without its surroundings."""
    places = poses.place(patch.offsets)
    coarse, fine = (
        mismatch(patch.colours[scale][:, None], art.colours(places, scale)) for scale in (patch.scale, 1)
    )
    result: Floats = (coarse + _FINE * (fine - coarse)) @ (patch.own if own else patch.weights)
    return result


@dataclass(frozen=True)
class Search:
    """The rough cost of every pose on a grid: `cost[turn, row, column]`."""

    cost: Floats
    at: Places
    turn: Floats

    def best(self, energy: Floats, count: int) -> Poses:
        """The lowest poses of an array shaped like `cost`, no two of them alike."""
        energy = energy.copy()
        found = []
        for _ in range(count):
            turn, row, column = (int(i) for i in np.unravel_index(energy.argmin(), energy.shape))
            found.append((self.at[row, column], self.turn[turn, 0, 0]))
            alike = np.arange(turn - 3, turn + 4) % len(energy)
            energy[alike, max(0, row - 2) : row + 3, max(0, column - 2) : column + 3] = np.inf
        return Poses(np.array([at for at, _ in found]), np.array([turn for _, turn in found]))


def search(
    patch: Patch, art: Art, around: complex, reach: float, toll: Callable[[Places], Floats] | None = None
) -> Search:
    """Try the patch at every turn, up to `reach` pixels from a position.

    `toll` gives a further cost, up to 0.5, for the patch's art to lie at each place.
    """
    scale = patch.scale
    index, weights = _draw(patch.weights, _SEARCH_SAMPLES)
    steps = np.rint(np.exp(1j * _TURNS)[:, None] * patch.offsets[index] / scale)
    arm = int(max(abs(steps.real).max(), abs(steps.imag).max()))
    half = min(_REACH_CELLS, max(6, math.ceil(reach / scale)))
    line = np.arange(-half - arm, half + arm + 1) * scale
    window = around + line + 1j * line[:, None]

    # Each sample's cost is one table over the window, shared between samples of nearly one colour.
    wanted = patch.colours[scale][:, index]
    _, first, kind = np.unique(np.rint(wanted * 7), axis=1, return_index=True, return_inverse=True)
    tables = mismatch(wanted[:, first, None, None], art.colours(window, scale)[:, None])
    tables = tables[kind.ravel()]
    if toll is not None:
        tables[patch.own[index] > 0] += toll(window)
    shares = (weights * _WHOLE).astype(np.float32)[:, None, None]
    views = sliding_window_view((tables * shares).astype(np.uint16), (2 * half + 1,) * 2, (1, 2))
    rows, columns = steps.imag.astype(int) + arm, steps.real.astype(int) + arm
    samples = np.arange(len(index))
    sums = [views[samples, r, c].sum(axis=0, dtype=np.uint16) for r, c in zip(rows, columns, strict=True)]
    inner = slice(arm, arm + 2 * half + 1)
    return Search(np.array(sums, np.float32) / _WHOLE, window[inner, inner], _TURNS[:, None, None])


def search_beyond(patch: Patch, art: Art, searched: Search) -> list[Search]:
    """Search the few squares outside an earlier search that hold the most of the patch's colours."""
    middle, side = searched.at.mean(), (len(searched.at) - 1) * patch.scale
    at = (art.spread - middle) / side
    squares = np.rint(at.real) + 1j * np.rint(at.imag)
    places, squares = art.spread[squares != 0], squares[squares != 0]
    wanted = patch.colours[1][:, _draw(patch.own, 12)[0], None]
    unlike = mismatch(wanted, art.colours(places)[:, None])
    lacks = {square: unlike[:, squares == square].min(axis=1).mean() for square in np.unique(squares)}
    likeliest = sorted(lacks, key=lacks.__getitem__)[:_FAR_SEARCHES]
    return [
        search(patch, art, middle + square * side, side / 2) for square in likeliest if lacks[square] < 0.3
    ]


def descend(patch: Patch, art: Art, poses: Poses, steps: int = 4) -> Poses:
    """Move each pose to the best one near it, by damped Gauss-Newton steps from coarse scales to fine."""
    at, turn = poses.at.copy(), poses.turn.copy()
    weights = patch.weights.astype(np.float32)
    for scale, wanted in patch.colours.items():
        for _ in range(steps if len(patch.colours) > 1 else 2 * steps):
            arms = np.exp(1j * turn)[:, None] * patch.offsets
            found, along_u, along_v = art.colours_and_slopes(at[:, None] + arms, scale)
            error = found - wanted[:, None]
            # A turn is measured at the rim, so that all three unknowns are in pixels.
            arms = (arms / patch.radius).astype(np.complex64)
            slopes = np.stack([along_u, along_v, along_v * arms.real - along_u * arms.imag])
            weighted = (slopes * (pull(error) * weights)).transpose(2, 0, 1, 3).reshape(len(at), 3, -1)
            normal = weighted @ slopes.transpose(2, 1, 3, 0).reshape(len(at), -1, 3)
            downhill = weighted @ error.transpose(1, 0, 2).reshape(len(at), -1, 1)
            damping = 0.003 * np.trace(normal, axis1=1, axis2=2) + 1e-7
            step = -np.linalg.solve(normal + damping[:, None, None] * np.eye(3), downhill)[..., 0]
            # Reweighted least squares falls short of the minimum, so each step is stretched.
            step = np.clip(1.5 * step, -1.5 * scale, 1.5 * scale)
            at += step[:, 0] + 1j * step[:, 1]
            turn += step[:, 2] / patch.radius
    return Poses(at, turn)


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
