"""Where each part of a marked frame lies in another picture.

Parts are always compared with the marked frame's own pixels, so errors do not add up along an
animation. The previous frame, the joints and the rule that parts do not pile up only choose among
places that look alike: a part that is plainly somewhere else is found there.

Choices are weighed in one unit, energy: the logarithm of a match's cost, plus the penalties below.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from hitbox_editor.autofit.follow_match import Patch, Poses, Search, costs, descend, one_pose, search, settle
from hitbox_editor.autofit.follow_pixels import Art, Floats, Places
from hitbox_editor.autofit.follow_rig import Joint, Rig

_NOISE = 0.03
"""A cost that resampling alone causes: matches better than this are equally good."""

_MOVE, _TURN = 0.15, 0.25
"""The energy of moving by a fifth of the art's size or so, and of turning by a right angle."""

_TEAR, _TEAR_AT_BEND = 1.0, 3.0
"""The most energy that a torn joint has."""

_PILE = 0.7
"""The energy of a part that lies wholly on another, which it did not in the marked frame."""

_CANDIDATES, _BEAM = 8, 300

_POOR = 0.3
"""A part whose own pixels cost more than this is not recognisably there."""

_CLOSE_CALL = 0.08
"""If a quite different place has less extra energy than this, the choice was a guess."""


@dataclass(frozen=True)
class Motion:
    """A turn about a pivot, which moves to `at`."""

    pivot: complex
    at: complex
    turn: float

    def __call__(self, place: complex) -> complex:
        return self.at + cmath.rect(1, self.turn) * (place - self.pivot)


@dataclass(frozen=True)
class Match:
    """A rig in one picture: for each part its motion from the marked frame, and whether that is in doubt."""

    motions: list[Motion]
    doubts: list[bool]
    centre: complex
    """Of the picture's art."""


def at_rest(rig: Rig) -> Match:
    """The rig in the marked frame itself."""
    motions = [Motion(part.patch.centre, part.patch.centre, 0.0) for part in rig.parts]
    return Match(motions, [False] * len(motions), rig.art.centre)


def locate(rig: Rig, art: Art, previous: Match) -> Match:
    """Find the rig in a picture that is not blank, given where it was in a neighbouring frame."""
    scene = _Scene(rig, art, previous)
    for index in rig.order:
        scene.propose(index)
    chosen, rivals = scene.choose()
    poses = [scene.poses[index][[pick]] for index, pick in enumerate(chosen)]
    for index, part in enumerate(rig.parts):
        polished = poses[index] + descend(part.patch, art, poses[index])
        if abs(np.diff(polished.place(part.patch.body), axis=0)).max() < 1 + part.patch.scale:
            poses[index] = polished[[int(costs(part.patch, art, polished).argmin())]]
    motions = [
        _motion(part.patch, settle(part.patch, art, pose))
        for part, pose in zip(rig.parts, poses, strict=True)
    ]
    _straighten(rig, art, motions)
    doubts = [rival < _CLOSE_CALL for rival in rivals]
    for index, part in enumerate(rig.parts):
        doubts[index] |= _cost(part.patch, art, motions[index]) > _POOR
    _attach_points(rig, art, motions, doubts)
    return Match(motions, doubts, art.centre)


def _motion(patch: Patch, pose: Poses) -> Motion:
    return Motion(patch.centre, complex(pose.at[0]), float(pose.turn[0]))


def _pose(patch: Patch, motion: Motion) -> Poses:
    return one_pose(motion(patch.centre), motion.turn)


def _cost(patch: Patch, art: Art, motion: Motion) -> float:
    return float(costs(patch, art, _pose(patch, motion), own=True)[0])


class _Scene:
    """The poses that each part might have in one picture, and the best choice among them."""

    def __init__(self, rig: Rig, art: Art, previous: Match) -> None:
        self.rig, self.art, self.previous = rig, art, previous
        self.size = max(rig.art.size)
        self.poses: dict[int, Poses] = {}
        self.energies: dict[int, Floats] = {}
        self.likeliest: dict[int, Floats] = {}
        """The energies, with the joints up to the root counted in."""

    def expected(self, index: int) -> Poses:
        """The part as it was, carried along with the art; as it was; and as marked, carried along."""
        last, centre = self.previous.motions[index], self.rig.parts[index].patch.centre
        at = [last(centre) + self.art.centre - self.previous.centre, last(centre)]
        at.append(centre + self.art.centre - self.rig.art.centre)
        return Poses(np.array(at), np.array([last.turn, last.turn, 0.0]))

    def surprise(self, index: int, at: Places, turn: Floats) -> Floats:
        """The energy of being far from what was expected."""
        expected = self.expected(index)
        moves = [
            (_MOVE * np.log1p((abs(at - there) / (0.15 * self.size)) ** 2)).astype(np.float32)
            for there in expected.at
        ]
        turns = [
            (_TURN * abs(np.angle(np.exp(1j * (turn - then)))) / (math.pi / 2)).astype(np.float32)
            for then in expected.turn
        ]
        result: Floats = np.minimum(np.minimum(moves[0], moves[1]) + turns[0], moves[2] + turns[2] + 0.15)
        return result

    def strain(self, joint: Joint, gap: Floats) -> Floats:
        """The energy of a joint whose two sides are `gap` pixels apart."""
        most = _TEAR_AT_BEND if joint.is_bend else _TEAR
        squared = np.square(gap / (2 + 0.09 * self.size))
        result: Floats = most * squared / (1 + squared)
        return result

    def joint_energy(self, index: int) -> Floats:
        """`[parent's pose, part's pose]`."""
        joint, parts = self.rig.joints[index], self.rig.parts
        held = self.poses[joint.parent].place(joint.places - parts[joint.parent].patch.centre)
        holding = self.poses[index].place(joint.places - parts[index].patch.centre)
        twist = self.poses[joint.parent].turn[:, None] - self.poses[index].turn
        return self.strain(joint, abs(held[:, None] - holding).min(axis=2)) + 0.08 * (1 - np.cos(twist))

    def propose(self, index: int) -> None:
        """Collect a part's candidates: the best anywhere, and the best that hang on its parent's best."""
        patch, joint = self.rig.parts[index].patch, self.rig.joints.get(index)
        expected = self.expected(index)
        grid = search(patch, self.art, complex(expected.at[0]), 0.6 * self.size)
        energy = np.log(grid.cost + _NOISE) + self.surprise(index, grid.at, grid.turn)
        starts, carried = expected + grid.best(energy, _CANDIDATES), expected[:1]
        if joint is not None:
            centre = self.rig.parts[joint.parent].patch.centre
            parents = self.poses[joint.parent][np.argsort(self.likeliest[joint.parent])[:3].tolist()]
            for rank in range(len(parents)):
                strain = self._strain_on(grid, patch, joint, parents[[rank]].place(joint.places - centre)[0])
                starts += grid.best(energy + strain, 2 if rank else _CANDIDATES - 2)
            # A hidden part has no pixels to go by, and keeps its place on its parent.
            last, parent = self.previous.motions[index], self.previous.motions[joint.parent]
            offset = (last(patch.centre) - parent(centre)) * cmath.rect(1, -parent.turn)
            carried = Poses(parents.place(np.array([offset]))[:, 0], parents.turn + last.turn - parent.turn)
        poses = descend(patch, self.art, _distinct(patch, starts + carried[:1])) + carried
        energy = np.log(costs(patch, self.art, poses) + _NOISE) + self.surprise(index, poses.at, poses.turn)
        keep = np.argsort(energy)[_firsts(patch, poses[np.argsort(energy).tolist()])]
        self.poses[index], self.energies[index] = poses[keep.tolist()], energy[keep]
        self.likeliest[index] = energy[keep]
        if joint is not None:
            above = self.likeliest[joint.parent][:, None] + self.joint_energy(index)
            self.likeliest[index] = energy[keep] + above.min(axis=0)

    def _strain_on(self, grid: Search, patch: Patch, joint: Joint, held: Places) -> Floats:
        at = grid.at.astype(np.complex64)
        gaps = [
            abs(at - (there - np.exp(1j * grid.turn) * (place - patch.centre)).astype(np.complex64))
            for place, there in zip(joint.places, held, strict=True)
        ]
        return self.strain(joint, np.minimum.reduce(gaps))

    def choose(self) -> tuple[list[int], list[float]]:
        """Each part's pose by a beam search, and how much more energy it would have somewhere else."""
        parts, order = self.rig.parts, self.rig.order
        cell = max(1.0, self.size / 40)
        prints = {i: _footprints(parts[i].patch, self.poses[i], self.art, cell) for i in order}
        rest = {
            i: _footprints(parts[i].patch, one_pose(parts[i].patch.centre), self.rig.art, cell) for i in order
        }
        picks, totals = np.zeros((1, 0), int), np.zeros(1)
        pairs: dict[tuple[int, int], Floats] = {}
        for depth, index in enumerate(order):
            grown = totals[:, None] + self.energies[index]
            joint = self.rig.joints.get(index)
            for column, other in enumerate(order[:depth]):
                table = np.zeros((len(self.poses[other]), len(self.poses[index])))
                if parts[index].solid and parts[other].solid:
                    smaller = max(1, min(rest[index].sum(), rest[other].sum()))
                    extra = prints[other] @ prints[index].T - rest[other] @ rest[index].T
                    table += _PILE * np.maximum(extra / smaller, 0) ** 2
                if joint is not None and joint.parent == other:
                    table += self.joint_energy(index)
                pairs[other, index], pairs[index, other] = table, table.T
                grown += table[picks[:, column]]
            rows, columns = np.unravel_index(np.argsort(grown, axis=None)[:_BEAM], grown.shape)
            picks, totals = np.column_stack([picks[rows], columns]), grown[rows, columns]

        chosen = picks[0, np.argsort(order)].tolist()
        rivals = []
        for index, part in enumerate(parts):
            # A rival covers other pixels: the same ball, turned, is none.
            mine = prints[index][chosen[index]]
            elsewhere = prints[index] @ mine < 0.55 * mine.sum()
            alone = self.energies[index] + sum(pairs[i, index][chosen[i]] for i in order if i != index)
            margins = [*(alone - alone[chosen[index]])[elsewhere], math.inf]
            margins += (totals - totals[0])[elsewhere[picks[:, order.index(index)]]][:1].tolist()
            rivals.append(float(min(margins)) if part.solid or part.point else math.inf)
        return chosen, rivals


def _footprints(patch: Patch, poses: Poses, art: Art, cell: float) -> Floats:
    """`[pose, cell]`: 1 where the patch covers a cell of a 64x64 grid, which repeats across the picture."""
    places = (poses.place(patch.body) - art.centre) / cell
    cells = np.floor(places.imag).astype(int) % 64 * 64 + np.floor(places.real).astype(int) % 64
    prints = np.zeros((len(poses), 64 * 64), np.float32)
    np.put_along_axis(prints, cells, 1, axis=1)
    return prints


def _firsts(patch: Patch, poses: Poses) -> list[int]:
    """The poses that are not within a pixel or so of an earlier one."""
    rims = poses.place(np.array([patch.radius, -patch.radius], complex))
    alike = abs(rims[:, None] - rims).max(axis=2) < 0.75 * patch.scale
    return [int(index) for index in np.flatnonzero(~np.tril(alike, -1).any(axis=1))]


def _distinct(patch: Patch, poses: Poses) -> Poses:
    return poses[_firsts(patch, poses)]


def _straighten(rig: Rig, art: Art, motions: list[Motion]) -> None:
    """Move a limb in one piece where bending it fits no better."""
    for name, whole in rig.wholes.items():
        halves = [index for index, part in enumerate(rig.parts) if part.zone == name]
        poses = descend(whole, art, _pose(whole, motions[halves[0]]) + _pose(whole, motions[halves[1]]))
        rigid = _motion(whole, settle(whole, art, poses[[int(costs(whole, art, poses).argmin())]]))
        patches = [rig.parts[index].patch for index in halves]
        bent = sum(_cost(patch, art, motions[index]) for patch, index in zip(patches, halves, strict=True))
        if sum(_cost(patch, art, rigid) for patch in patches) <= 1.1 * bent + _NOISE:
            motions[halves[0]] = motions[halves[1]] = rigid


def _attach_points(rig: Rig, art: Art, motions: list[Motion], doubts: list[bool]) -> None:
    """Move each point with a zone at it, unless the pixels around it have plainly gone their own way.

    A zone has more pixels to go by, and so gives the better angle.
    """
    hosts = [index for index, part in enumerate(rig.parts) if part.point is None]
    for index, part in enumerate(rig.parts):
        if part.point is None:
            continue
        place = part.shape.centroid
        gaps = {host: round(rig.parts[host].shape.distance(place)) for host in hosts}
        near = [host for host in hosts if gaps[host] == min(gaps.values())]
        fits = {host: _cost(part.patch, art, motions[host]) for host in near}
        host = min(near, key=lambda host: fits[host] * rig.parts[host].patch.area ** 0.5)
        own = _cost(part.patch, art, motions[index])
        is_marked = rig.parts[host].zone is not None and gaps[host] <= part.patch.radius / 2
        if fits[host] < 1.5 * own + _NOISE or (is_marked and fits[host] < 2.5 * own + 2 * _NOISE):
            motions[index] = motions[host]
            doubts[index] = doubts[host] if is_marked else fits[host] > _POOR
