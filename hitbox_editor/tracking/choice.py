"""Choosing a pose for each part of a rig in one frame.

Choices are weighed in one unit, energy: the logarithm of a match's cost, plus the penalties below.
They only decide among positions that look alike: a part that is plainly somewhere else is found there.
"""

import math
import statistics

import numpy as np
from numpy.typing import NDArray

from hitbox_editor.tracking.match import (
    Patch,
    Poses,
    Search,
    costs,
    descend,
    lost_fraction,
    search,
    search_beyond,
)
from hitbox_editor.tracking.pixels import Art, Floats, Positions
from hitbox_editor.tracking.rig import Joint, Rig

NOISE = 0.03
"""A cost that resampling alone causes: matches better than this are equally good."""

_MOVE, _ROTATE = 0.15, 0.2
"""The energy of moving by a fifth of the art's size or so, and of rotating by a right angle."""

_RETURN = 0.3
"""The energy of going back to the source pose. A spinning bar would do so at each half rotation."""

_TEAR, _TEAR_AT_BEND = 1.2, 3.0
"""The most energy that a torn joint has."""

_PLAY, _PLAY_AT_BEND = 0.07, 0.04
"""The gap at which a joint is half torn, as a fraction of the art's size."""

_COVER = 1.0
"""The energy that a part of middling size saves by lying wholly on art that no other part covers."""

_POINT_WEIGHT = 0.25
"""The weight of a point's energy, which is low as its pixels mostly repeat a zone's."""

_NOT_NEAR = 0.2
"""A part that costs more than this all around its expected position is looked for further off."""

_SPECKS = 0.02
"""The fraction of its pixels that a faithful copy may lose to resampling."""

_CANDIDATES, _BEAM = 8, 300
_CELLS = 64
"""Cover is counted on a grid of this many cells each way, around the centre of the art."""


class Scene:
    """The candidate poses of each part in one frame. `expected` has each part's `_expected_poses`."""

    def __init__(self, rig: Rig, art: Art, expected: list[Poses]) -> None:
        self.rig, self.art, self.expected = rig, art, expected
        self.size = max(rig.art.size)
        self.cell = max(1.0, max(self.size, *art.size) / 44)
        line = (np.arange(_CELLS) - _CELLS / 2 + 0.5) * self.cell
        solid = art.is_solid((art.centre + line + 1j * line[:, None]).ravel())
        self._numbers = np.cumsum(solid) * solid
        """The cells of the grid that hold art are numbered from 1, and the others are all 0."""
        self.solid = np.arange(solid.sum() + 1) > 0
        median_area = statistics.median(part.patch.area for part in rig.parts)
        self._cell_gain = _COVER * self.cell**2 / median_area
        """The energy that a part saves by covering one cell."""
        self._footprints: dict[int, NDArray[np.bool_]] = {}
        """`[candidate, cell]`: where a part lies."""
        self.poses: dict[int, Poses] = {}
        self._energies: dict[int, Floats] = {}
        self._likeliest: dict[int, Floats] = {}
        """The energies, with the joints up to the root counted in."""

    def _cells(self, positions: Positions) -> NDArray[np.intp]:
        at = (positions - self.art.centre) / self.cell + _CELLS / 2 * (1 + 1j)
        row, column = (value.clip(0, _CELLS - 1).astype(np.intp) for value in (at.imag, at.real))
        return np.asarray(self._numbers[row * _CELLS + column])

    def _motion_energy(self, index: int, at: Positions, angle: Floats) -> Floats:
        """Returns the energy of the distance and rotation from the nearest expected pose."""
        expected = self.expected[index]
        moves = [
            (_MOVE * np.log1p((abs(at - there) / (0.15 * self.size)) ** 2)).astype(np.float32)
            for there in expected.at
        ]
        swings = [abs(np.angle(np.exp(1j * (angle - then)))) / (math.pi / 2) for then in expected.angle]
        spins = [(_ROTATE * swing * np.maximum(2 * swing - 1, 1)).astype(np.float32) for swing in swings]
        result: Floats = np.minimum(np.minimum(moves[0], moves[1]) + spins[0], moves[2] + spins[2] + _RETURN)
        return result

    def _strain(self, joint: Joint, gap: Floats) -> Floats:
        """Returns the energy of a joint whose two sides are `gap` pixels apart."""
        squared = np.square(gap / (1.5 + (_PLAY_AT_BEND if joint.is_bend else _PLAY) * self.size))
        result: Floats = (_TEAR_AT_BEND if joint.is_bend else _TEAR) * squared / (1 + squared)
        return result

    def _strain_on(self, grid: Search, patch: Patch, joint: Joint, held: Positions) -> Floats:
        hung = held[::4, None] - np.exp(1j * grid.angle.ravel()) * (joint.positions[::4, None] - patch.centre)
        across = np.square(grid.at[0].real - hung.real[..., None], dtype=np.float32)
        down = np.square(grid.at[:, 0].imag - hung.imag[..., None], dtype=np.float32)
        return self._strain(joint, np.sqrt((down[..., None] + across[:, :, None]).min(axis=0)))

    def _joint_energy(self, index: int) -> Floats:
        """Returns the energy of a part's joint, as `[parent's pose, part's pose]`."""
        joint, parts = self.rig.joints[index], self.rig.parts
        held = self.poses[joint.parent].apply(joint.positions - parts[joint.parent].patch.centre)
        holding = self.poses[index].apply(joint.positions - parts[index].patch.centre)
        return self._strain(joint, abs(held[:, None] - holding).min(axis=2))

    def propose(self, index: int) -> None:
        """Adds candidate poses for a part: the best anywhere, and the best at its parent's best ones."""
        patch, joint, expected = self.rig.parts[index].patch, self.rig.joints.get(index), self.expected[index]
        grid = search(patch, self.art, complex(expected.at[0]))
        energy = np.log(grid.cost + NOISE) + self._motion_energy(index, grid.at, grid.angle)
        starts, carried = expected + grid.best(energy, _CANDIDATES), expected[:1]
        if grid.cost.min() > _NOT_NEAR:
            for far in search_beyond(patch, self.art, complex(expected.at[0])):
                starts += far.best(far.cost, _CANDIDATES)
        # A coarse search cannot tell which way a nearly round part faces.
        starts += Poses(
            np.repeat(starts.at[len(expected)], 7),
            starts.angle[len(expected)] + np.arange(1, 8) * math.pi / 4,
        )
        if joint is not None:
            centre = self.rig.parts[joint.parent].patch.centre
            parents = self.poses[joint.parent][np.argsort(self._likeliest[joint.parent])[:3].tolist()]
            for rank, held in enumerate(parents.apply(joint.positions - centre)):
                strain = self._strain_on(grid, patch, joint, held)
                starts += grid.best(energy + strain, 2 if rank else _CANDIDATES - 2)
            # A hidden part has no pixels to go by, and keeps its position on its parent.
            parent = self.expected[joint.parent]
            offset = (expected.at[:1] - parent.at[0]) * np.exp(-1j * parent.angle[0])
            carried = Poses(parents.apply(offset)[:, 0], parents.angle + expected.angle[0] - parent.angle[0])
        starts += carried[:1]
        starts = starts[_distinct(patch, starts)]
        poses = carried + descend(patch.rough, self.art, starts)
        energy = self._match_energy(patch, poses) + self._motion_energy(index, poses.at, poses.angle)
        order = np.argsort(energy)
        is_kept = order == 0  # A point on a straight edge fits all along it, but only there with no strain.
        is_kept[_distinct(patch, poses[order.tolist()])] = True
        keep = order[is_kept]
        self.poses[index], self._energies[index] = poses[keep.tolist()], energy[keep]
        self._footprints[index] = np.zeros((len(keep), len(self.solid)), bool)
        np.put_along_axis(
            self._footprints[index], self._cells(self.poses[index].apply(patch.body)), True, axis=1
        )
        self._likeliest[index] = energy[keep]
        if joint is not None:
            self._likeliest[index] += (
                self._likeliest[joint.parent][:, None] + self._joint_energy(index)
            ).min(0)

    def _match_energy(self, patch: Patch, poses: Poses) -> Floats:
        """Returns the energy of each pose's pixel match, in which jagged copies count as exact."""
        cost = costs(patch, self.art, poses)
        if near := np.flatnonzero(cost < _NOT_NEAR).tolist():
            missing = lost_fraction(patch, self.rig.art, self.art, poses[near])
            cost[near] = np.minimum(cost[near], 0.25 * cost[near] + 3 * np.maximum(missing - _SPECKS, 0))
        # A cost above that of a hidden part means that the part lies on transparent pixels.
        result: Floats = np.log(cost + NOISE + 0.6 * min(patch.hidden, 0.1)) + 3 * np.maximum(cost - 0.45, 0)
        return result

    def _gains(self, index: int, free: NDArray[np.bool_]) -> Floats:
        """Returns `[candidate, ...]`: the energy that a part saves on free cells, `[cell, ...]`."""
        footprints = self._footprints[index] & self.rig.parts[index].solid
        counts = [np.add.reduce(free.view(np.uint8)[cells], dtype=np.uint16) for cells in footprints]
        result: Floats = np.array(counts) * self._cell_gain
        return result

    def choose(self) -> list[int]:
        """Returns each part's best candidate by a beam search."""
        parts, order, joints = self.rig.parts, self.rig.order, self.rig.joints
        weight = [1.0 if part.point is None else _POINT_WEIGHT for part in parts]
        energies = {index: weight[index] * self._energies[index] for index in order}
        strains = {index: weight[index] * self._joint_energy(index) for index in joints}
        picks, free = np.zeros((1, len(parts)), int), self.solid[:, None]
        totals: Floats = np.zeros(1)
        for index in order:
            grown = totals[:, None] + energies[index] - self._gains(index, free).T
            if index in joints:
                grown += strains[index][picks[:, joints[index].parent]]
            rows, columns = np.unravel_index(np.argsort(grown, axis=None)[:_BEAM], grown.shape)
            picks, totals, free = picks[rows], grown[rows, columns], free.take(rows, axis=1)
            picks[:, index] = columns
            if parts[index].solid:
                free &= ~self._footprints[index].T.take(columns, axis=1)
        return [int(pick) for pick in picks[0]]


def _distinct(patch: Patch, poses: Poses) -> list[int]:
    """Returns the indices of the poses that are over a cell or so from every earlier one kept."""
    rims = poses.apply(np.array([patch.radius, -patch.radius], complex))
    alike = abs(rims[:, None] - rims).max(axis=2) < 0.5 + 0.75 * patch.scale
    kept, is_new = [], np.ones(len(poses), bool)
    for index in range(len(poses)):
        if is_new[index]:
            kept.append(index)
            is_new &= ~alike[index]
    return kept
