"""Boxes that follow the art and stay upright. Positions are `u + vj` in image pixels."""

import cmath
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hitbox_editor.model import Zone
from hitbox_editor.tracking.locate import Match
from hitbox_editor.tracking.pixels import Art, Floats, Positions, is_among
from hitbox_editor.tracking.rig import Rig

_TILT = math.radians(20)
"""A box keeps its size while its art rotates by less than this."""

_GROWTH = 0.4
"""How far a side looks outward for redrawn art, as a fraction of the box's size."""

_LARGE = 0.1
"""A box with this fraction of the art stands for a region of the figure, however that is redrawn."""

_OUTWARD = np.array([-1, -1, 1, 1])


def _sides(positions: Positions) -> Floats:
    """Returns the left, top, right and bottom of the positions' AABB."""
    return np.array([positions.real.min(), positions.imag.min(), positions.real.max(), positions.imag.max()])


def _shifted(sides: Floats, by: complex) -> Floats:
    return np.asarray(sides + [by.real, by.imag] * 2)


def _within(art: Art, sides: Floats) -> Positions:
    u, v = art.spread.real, art.spread.imag
    return np.asarray(art.spread[(u > sides[0]) & (v > sides[1]) & (u < sides[2]) & (v < sides[3])])


def moved_box(
    rig: Rig, match: Match, part: int, art: Art, corners: Mapping[int, complex], *, keep_size: bool
) -> tuple[dict[int, complex], bool]:
    """Returns a box's corners in another frame, and whether they are unsure."""
    patch, motion, joint = rig.parts[part].patch, match.motions[part], rig.joints.get(part)
    annotated = _sides(np.array(list(corners.values())))
    unsure = match.unsure[part]
    if unsure and match.redrawn[part]:
        # The art is not one rigid thing, as with a box around both legs, so go by its neighbour.
        shift = match.centre - rig.art.centre
        if joint is not None and not match.unsure[joint.parent]:
            shift = match.motions[joint.parent](joint.positions.mean()) - joint.positions.mean()
        sides = _shifted(annotated, shift) if keep_size else _refitted(rig.art, annotated, art, shift)
        unsure = not _holds_the_same(rig.art, annotated, art, sides)
    else:
        sides = _shifted(annotated, motion(patch.centre) - patch.centre)
        if not keep_size and abs(math.remainder(motion.angle, math.tau)) > _TILT:
            sides = sides + _sides(patch.body * cmath.rect(1, motion.angle)) - _sides(patch.body)
    left, top, right, bottom = sides.tolist()
    return {
        vertex: complex(
            left if at.real == annotated[0] else right, top if at.imag == annotated[1] else bottom
        )
        for vertex, at in corners.items()
    }, unsure


def _clear(art: Art, sides: Floats) -> NDArray[np.bool_]:
    """Returns whether each side cuts through no art."""
    held, beyond = len(_within(art, sides)), 1 + max(art.size) / 100
    return np.array([len(_within(art, sides + beyond * step)) <= held + 2 for step in np.diag(_OUTWARD)])


def _holds_the_same(source: Art, annotated: Floats, art: Art, sides: Floats) -> bool:
    """Returns whether a large box holds about as much art as it did, in the same colours."""
    was, now = source.pixels(_within(source, annotated)), art.pixels(_within(art, sides))
    fraction = len(was) / len(source.spread)
    if fraction < _LARGE or not 0.5 < len(now) / len(art.spread) * art.area / (fraction * source.area) < 2:
        return False
    is_alike = min(is_among(was, now).mean(), is_among(now, was).mean()) > 0.6
    return bool(is_alike and (_clear(art, sides) >= _clear(source, annotated)).all())


def _refitted(source: Art, annotated: Floats, art: Art, shift: complex) -> Floats:
    """Returns the box shifted, with each side that was clear of the art keeping its margin."""
    sides, held = _shifted(annotated, shift), _within(source, annotated)
    sizes = np.tile(annotated[2:] - annotated[:2], 2)
    clear = _clear(source, annotated)
    found = _within(art, sides + _OUTWARD * sizes * _GROWTH * clear)
    if not len(held) or not len(found):
        return sides
    fitted = np.where(clear, _sides(found) + annotated - _sides(held), sides)
    return fitted if (fitted[2:] - fitted[:2] >= 1).all() else sides


def joined_boxes(
    boxes: Sequence[Zone], positions: Mapping[int, complex], proposals: Mapping[str, Mapping[int, complex]]
) -> dict[int, complex]:
    """Returns the corners of all boxes, with the sides that meet at a shared corner kept in line."""
    result: dict[int, complex] = defaultdict(complex)
    for axis in (1, 1j):
        lines: list[tuple[set[int], list[float]]] = []
        for zone in boxes:
            sides: dict[float, set[int]] = defaultdict(set)
            for vertex in zone.vertex_ids():
                sides[(positions[vertex] / axis).real].add(vertex)
            for ends in sides.values():
                met = [line for line in lines if line[0] & ends]
                values = [
                    (proposals[zone.name][min(ends)] / axis).real,
                    *(v for _, some in met for v in some),
                ]
                lines = [line for line in lines if line not in met]
                lines.append((ends.union(*(others for others, _ in met)), values))
        for ends, values in lines:
            for vertex in ends:
                result[vertex] += axis * sum(values) / len(values)
    return dict(result)
