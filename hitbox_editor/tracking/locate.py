"""Where each part of a marked frame lies in another picture.

Parts are always compared with the marked frame's own pixels, so errors do not add up along an
animation. The previous frame only helps to choose among places that look alike.
"""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hitbox_editor.tracking.choice import NOISE, Scene
from hitbox_editor.tracking.match import Patch, Poses, costs, descend, lost, one_pose
from hitbox_editor.tracking.pixels import Art
from hitbox_editor.tracking.refine import settle, snap, turn_of_markings
from hitbox_editor.tracking.rig import AT_ZONE, Part, Rig

_REDRAWN, _LOST = 0.12, 0.04
"""A part that costs more, and has lost a greater share of its pixels, is redrawn or partly hidden."""

_POOR, _GONE = 0.38, 0.4
"""A redrawn part that costs more, or has lost a greater share of its pixels, is not recognisably there."""

_CLOSE_CALL = 0.05
"""If a quite different place has less extra energy than this, the choice was a guess."""

_SLID = 0.05
"""How far a redrawn part may come away from a neighbour of its own size, as a share of the art's size."""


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
    redrawn: list[bool]
    centre: complex
    """Of the picture's art."""


def at_rest(rig: Rig) -> Match:
    """The rig in the marked frame itself."""
    motions = [Motion(part.patch.centre, part.patch.centre, 0.0) for part in rig.parts]
    return Match(motions, [False] * len(motions), [False] * len(motions), rig.art.centre)


def locate(rig: Rig, art: Art, previous: Match) -> Match:
    """Find the rig in a picture that is not blank, given where it was in a neighbouring frame."""
    scene = Scene(rig, art, [_expected(rig, art, previous, index) for index in range(len(rig.parts))])
    for index in rig.order:
        scene.propose(index)
    chosen, rivals = scene.choose()
    poor = [
        part.solid and _is_redrawn(rig, part.patch, art, _motion(part.patch, scene.poses[index][[pick]]))
        for index, (part, pick) in enumerate(zip(rig.parts, chosen, strict=True))
    ]
    if any(poor):
        # What the other parts leave uncovered is the best clue to where a redrawn one has gone.
        frees = scene.frees(chosen)
        for index in rig.order:
            joint = rig.joints.get(index)
            if poor[index] or (joint is not None and poor[joint.parent]):
                scene.propose(index, frees[index] if rig.parts[index].solid else scene.solid)
            else:
                scene.rank(index, frees[index])
        chosen, rivals = scene.choose()

    motions = list(previous.motions)
    for index in rig.order:
        joint, pose = rig.joints.get(index), scene.poses[index][[chosen[index]]]
        parents_turn = 0.0 if joint is None else motions[joint.parent].turn
        motions[index] = _polished(rig, rig.parts[index], art, pose, motions[index].turn, parents_turn)
    _straighten(rig, art, motions)
    redrawn = [_is_redrawn(rig, part.patch, art, motions[index]) for index, part in enumerate(rig.parts)]
    doubts = [
        rivals[index] < _CLOSE_CALL or (redrawn[index] and _is_gone(rig, part.patch, art, motions[index]))
        for index, part in enumerate(rig.parts)
    ]
    for index in _slid(rig, motions, redrawn):
        doubts[index] = True
    _attach_points(rig, art, motions, doubts)
    return Match(motions, doubts, redrawn, art.centre)


def _expected(rig: Rig, art: Art, previous: Match, index: int) -> Poses:
    """A part as it was, shifted along with the art; as it was; and as marked, shifted along."""
    last, centre = previous.motions[index], rig.parts[index].patch.centre
    at = [last(centre) + art.centre - previous.centre, last(centre), centre + art.centre - rig.art.centre]
    return Poses(np.array(at), np.array([last.turn, last.turn, 0.0]))


def _polished(rig: Rig, part: Part, art: Art, pose: Poses, last_turn: float, parents_turn: float) -> Motion:
    """A chosen pose, made exact. A round part takes its parent's angle, unless markings say otherwise."""
    patch = part.patch
    both = pose + descend(patch, art, pose, steps=10)
    best = both[[int(costs(patch, art, both).argmin())]]
    is_near = abs(np.diff(both.place(patch.body), axis=0)).max() < 1 + patch.scale
    if is_near or not _is_redrawn(rig, patch, art, _motion(patch, best)):
        pose = best
    if part.is_round:
        turn = turn_of_markings(patch, rig.art, art, one_pose(pose.at[0], last_turn))
        if turn is None and parents_turn:
            return Motion(patch.centre, complex(pose.at[0]), parents_turn)
        pose = one_pose(pose.at[0], turn or 0.0)
        return _motion(patch, settle(patch, art, pose) if abs(turn or 0) * patch.radius < 1 else pose)
    pose = settle(patch, art, pose)
    if not _is_redrawn(rig, patch, art, _motion(patch, pose)):
        pose = snap(patch, rig.art, art, pose)
    return _motion(patch, pose)


def _is_redrawn(rig: Rig, patch: Patch, art: Art, motion: Motion) -> bool:
    if _cost(patch, art, motion) < _REDRAWN:
        return False
    return bool(lost(patch, rig.art, art, _pose(patch, motion), own=True)[0] > _LOST)


def _is_gone(rig: Rig, patch: Patch, art: Art, motion: Motion) -> bool:
    missing = lost(patch, rig.art, art, _pose(patch, motion), own=True)[0]
    return bool(missing > _GONE or _cost(patch, art, motion) > _POOR)


def _slid(rig: Rig, motions: list[Motion], redrawn: list[bool]) -> Iterator[int]:
    """The redrawn parts that have left a neighbour which was plainly found, as a torso may its head.

    Parts of unlike size prove nothing: a hand that touched the body may be anywhere.
    """
    for child, joint in rig.joints.items():
        one, other = rig.parts[child], rig.parts[joint.parent]
        gap = min(abs(motions[child](place) - motions[joint.parent](place)) for place in joint.places)
        are_peers = one.solid and other.solid and 0.5 < one.patch.area / other.patch.area < 2
        if are_peers and redrawn[child] != redrawn[joint.parent] and gap > 1 + _SLID * max(rig.art.size):
            yield child if redrawn[child] else joint.parent


def _motion(patch: Patch, pose: Poses) -> Motion:
    return Motion(patch.centre, complex(pose.at[0]), float(pose.turn[0]))


def _pose(patch: Patch, motion: Motion) -> Poses:
    return one_pose(motion(patch.centre), motion.turn)


def _cost(patch: Patch, art: Art, motion: Motion) -> float:
    return float(costs(patch, art, _pose(patch, motion), own=True)[0])


def _straighten(rig: Rig, art: Art, motions: list[Motion]) -> None:
    """Move a limb in one piece where bending it fits no better."""
    for name, whole in rig.wholes.items():
        halves = [index for index, part in enumerate(rig.parts) if part.zone == name]
        poses = descend(whole, art, _pose(whole, motions[halves[0]]) + _pose(whole, motions[halves[1]]))
        rigid = _motion(whole, settle(whole, art, poses[[int(costs(whole, art, poses).argmin())]]))
        patches = [rig.parts[index].patch for index in halves]
        bent = sum(_cost(patch, art, motions[index]) for patch, index in zip(patches, halves, strict=True))
        if sum(_cost(patch, art, rigid) for patch in patches) <= 1.1 * bent + NOISE:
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
        gaps = {host: rig.parts[host].shape.distance(place) for host in hosts}
        near = [host for host in hosts if gaps[host] < min(gaps.values()) + AT_ZONE]
        fits = {host: _cost(part.patch, art, motions[host]) for host in near}
        host = min(near, key=lambda host: fits[host] * rig.parts[host].patch.area ** 0.5)
        own = _cost(part.patch, art, motions[index])
        is_marked = rig.parts[host].zone is not None and gaps[host] <= part.patch.radius / 2
        if fits[host] < 1.5 * own + NOISE or (is_marked and fits[host] < 2.5 * own + 2 * NOISE):
            motions[index] = motions[host]
            doubts[index] = doubts[host] if is_marked else fits[host] > _POOR
