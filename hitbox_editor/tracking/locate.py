"""Where each part of the source frame lies in another frame.

Parts are always compared with the source frame's own pixels, so errors do not add up along an
animation. The previous frame only helps to choose among positions that look alike.
"""

import cmath
from dataclasses import dataclass

import numpy as np

from hitbox_editor.tracking.choice import NOISE, Scene
from hitbox_editor.tracking.match import Patch, Poses, costs, descend, lost_fraction, one_pose
from hitbox_editor.tracking.pixels import Art, Positions
from hitbox_editor.tracking.refine import angle_of_markings, settle, snap
from hitbox_editor.tracking.rig import AT_ZONE, Part, Rig

_REDRAWN, _LOST = 0.12, 0.04
"""A part that costs more, and has lost a greater fraction of its pixels, is redrawn or partly hidden."""

_POOR, _GONE = 0.38, 0.4
"""A redrawn part that costs more, or has lost a greater fraction of its pixels, is not recognisably there."""


@dataclass(frozen=True)
class Motion:
    """A rotation about `pivot`, followed by the translation that takes `pivot` to `at`."""

    pivot: complex
    at: complex
    angle: float

    def __call__(self, position: complex) -> complex:
        return self.at + cmath.rect(1, self.angle) * (position - self.pivot)

    def apply(self, positions: Positions) -> Positions:
        return np.asarray(self.at + cmath.rect(1, self.angle) * (positions - self.pivot))

    def upright(self) -> "Motion":
        """Returns the motion without its rotation."""
        return Motion(self.pivot, self.at, 0.0)


@dataclass(frozen=True)
class Match:
    """A rig found in one frame: each part's motion from the source frame, and how well it fits."""

    motions: list[Motion]
    unsure: list[bool]
    redrawn: list[bool]
    costs: list[float]
    centre: complex
    """The centroid of the frame's art."""


def at_rest(rig: Rig) -> Match:
    """Returns the rig's match in the source frame itself."""
    motions = [Motion(part.patch.centre, part.patch.centre, 0.0) for part in rig.parts]
    count = len(motions)
    return Match(motions, [False] * count, [False] * count, [0.0] * count, rig.art.centre)


def locate(rig: Rig, art: Art, previous: Match) -> Match:
    """Finds the rig in a frame that is not blank, given its match in a neighbouring frame."""
    scene = Scene(rig, art, [_expected_poses(rig, art, previous, index) for index in range(len(rig.parts))])
    for index in rig.order:
        scene.propose(index)
    chosen = scene.choose()

    motions = list(previous.motions)
    for index in rig.order:
        pose = scene.poses[index][[chosen[index]]]
        motions[index] = _refined(rig, rig.parts[index], art, pose, motions[index].angle)
    redrawn = [_is_redrawn(rig, part.patch, art, motions[index]) for index, part in enumerate(rig.parts)]
    found = list(zip(rig.parts, motions, redrawn, strict=True))
    unsure = [is_redrawn and _is_gone(rig, part.patch, art, motion) for part, motion, is_redrawn in found]
    _attach_points(rig, art, motions, unsure)
    fits = [_cost(part.patch, art, motion) for part, motion, _ in found]
    return Match(motions, unsure, redrawn, fits, art.centre)


def _expected_poses(rig: Rig, art: Art, previous: Match, index: int) -> Poses:
    """Returns three likely poses of a part.

    0. Drifted: its previous pose, translated as the art's centroid has been since.
    1. Still: its previous pose.
    2. Rest: its source pose, translated as the art's centroid has been.
    """
    last, centre = previous.motions[index], rig.parts[index].patch.centre
    at = [last(centre) + art.centre - previous.centre, last(centre), centre + art.centre - rig.art.centre]
    return Poses(np.array(at), np.array([last.angle, last.angle, 0.0]))


def _refined(rig: Rig, part: Part, art: Art, pose: Poses, last_angle: float) -> Motion:
    """Returns a pose refined below a pixel. A plain disc does not rotate."""
    patch = part.patch
    both = pose + descend(patch, art, pose, steps=10)
    best = both[[int(costs(patch, art, both).argmin())]]
    is_near = abs(np.diff(both.apply(patch.body), axis=0)).max() < 1 + patch.scale
    if is_near or not _is_redrawn(rig, patch, art, _motion(patch, best)):
        pose = best
    if part.is_round:
        angle = angle_of_markings(patch, rig.art, art, one_pose(pose.at[0], last_angle))
        pose = one_pose(pose.at[0], angle or 0.0)
        return _motion(patch, settle(patch, art, pose) if abs(angle or 0) * patch.radius < 1 else pose)
    pose = settle(patch, art, pose)
    if not _is_redrawn(rig, patch, art, _motion(patch, pose)):
        pose = snap(patch, rig.art, art, pose)
    return _motion(patch, pose)


def _is_redrawn(rig: Rig, patch: Patch, art: Art, motion: Motion) -> bool:
    if _cost(patch, art, motion) < _REDRAWN:
        return False
    return bool(lost_fraction(patch, rig.art, art, _pose(patch, motion), own=True)[0] > _LOST)


def _is_gone(rig: Rig, patch: Patch, art: Art, motion: Motion) -> bool:
    missing = lost_fraction(patch, rig.art, art, _pose(patch, motion), own=True)[0]
    return bool(missing > _GONE or _cost(patch, art, motion) > _POOR)


def _motion(patch: Patch, pose: Poses) -> Motion:
    return Motion(patch.centre, complex(pose.at[0]), float(pose.angle[0]))


def _pose(patch: Patch, motion: Motion) -> Poses:
    return one_pose(motion(patch.centre), motion.angle)


def _cost(patch: Patch, art: Art, motion: Motion) -> float:
    return float(costs(patch, art, _pose(patch, motion), own=True)[0])


def _attach_points(rig: Rig, art: Art, motions: list[Motion], unsure: list[bool]) -> None:
    """Gives each point the motion of the zone at it, unless its own pixels match far better.

    A zone has more pixels, and so gives the better angle.
    """
    hosts = [index for index, part in enumerate(rig.parts) if part.point is None]
    for index, part in enumerate(rig.parts):
        if part.point is None:
            continue
        position = part.shape.centroid
        gaps = {host: rig.parts[host].shape.distance(position) for host in hosts}
        near = [host for host in hosts if gaps[host] < min(gaps.values()) + AT_ZONE]
        fits = {host: _cost(part.patch, art, motions[host]) for host in near}
        host = min(near, key=lambda host: fits[host] * rig.parts[host].patch.area ** 0.5)
        own = _cost(part.patch, art, motions[index])
        is_in_zone = rig.parts[host].zone is not None and gaps[host] <= part.patch.radius / 2
        if fits[host] < 1.5 * own + NOISE or (is_in_zone and fits[host] < 2.5 * own + 2 * NOISE):
            motions[index] = motions[host]
            unsure[index] = unsure[host] if is_in_zone else fits[host] > _POOR
