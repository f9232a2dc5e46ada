"""Where each part of a marked frame lies in another picture.

Parts are always compared with the marked frame's own pixels, so errors do not add up along an
animation. The previous frame only helps to choose among places that look alike.
"""

import cmath
from dataclasses import dataclass

import numpy as np
import shapely

from hitbox_editor.autofit.follow_choice import NOISE, Scene
from hitbox_editor.autofit.follow_match import Patch, Poses, costs, descend, one_pose, settle
from hitbox_editor.autofit.follow_pixels import Art
from hitbox_editor.autofit.follow_rig import Rig

_REDRAWN = 0.12
"""A part whose own pixels cost more than this has not only moved: it is redrawn or partly hidden."""

_LEFT_OUT = 0.07
"""The share of the art that may lie outside all parts, beyond the share that did when they were marked."""

_POOR = 0.34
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
    redrawn: list[bool]
    centre: complex
    """Of the picture's art."""
    is_partial: bool = False
    """Whether there is art that the parts should cover and do not."""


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
        part.solid and costs(part.patch, art, scene.poses[index][[chosen[index]]], own=True)[0] > _REDRAWN
        for index, part in enumerate(rig.parts)
    ]
    if any(poor):
        # What the other parts leave uncovered is the best clue to where a redrawn one has gone.
        frees = [scene.free(chosen, but=index) for index in range(len(rig.parts))]
        for index in rig.order:
            joint = rig.joints.get(index)
            if poor[index] or (joint is not None and poor[joint.parent]):
                scene.propose(index, frees[index] if rig.parts[index].solid else scene.solid)
            else:
                scene.rank(index, frees[index])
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
    fits = [_cost(part.patch, art, motion) for part, motion in zip(rig.parts, motions, strict=True)]
    doubts = [rival < _CLOSE_CALL or fit > _POOR for rival, fit in zip(rivals, fits, strict=True)]
    _attach_points(rig, art, motions, doubts)
    before = _left_out(rig, rig.art, at_rest(rig).motions)
    is_partial = before < _LEFT_OUT and _left_out(rig, art, motions) > before + _LEFT_OUT
    return Match(motions, doubts, [fit > _REDRAWN for fit in fits], art.centre, is_partial)


def _expected(rig: Rig, art: Art, previous: Match, index: int) -> Poses:
    """A part as it was, shifted along with the art; as it was; and as marked, shifted along."""
    last, centre = previous.motions[index], rig.parts[index].patch.centre
    at = [last(centre) + art.centre - previous.centre, last(centre), centre + art.centre - rig.art.centre]
    return Poses(np.array(at), np.array([last.turn, last.turn, 0.0]))


def _left_out(rig: Rig, art: Art, motions: list[Motion]) -> float:
    """The share of the art that is not on a part, nor within a pixel or so of one."""
    places = art.spread
    for part, motion in zip(rig.parts, motions, strict=True):
        if part.point is None:
            back = motion.pivot + (places - motion.at) * cmath.rect(1, -motion.turn)
            shape = part.shape.buffer(0.5 + max(art.size) / 100)
            places = places[~shapely.intersects_xy(shape, back.real, back.imag)]
    return len(places) / max(1, len(art.spread))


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
        gaps = {host: round(rig.parts[host].shape.distance(place)) for host in hosts}
        near = [host for host in hosts if gaps[host] == min(gaps.values())]
        fits = {host: _cost(part.patch, art, motions[host]) for host in near}
        host = min(near, key=lambda host: fits[host] * rig.parts[host].patch.area ** 0.5)
        own = _cost(part.patch, art, motions[index])
        is_marked = rig.parts[host].zone is not None and gaps[host] <= part.patch.radius / 2
        if fits[host] < 1.5 * own + NOISE or (is_marked and fits[host] < 2.5 * own + 2 * NOISE):
            motions[index] = motions[host]
            doubts[index] = doubts[host] if is_marked else fits[host] > _POOR
