"""Boxes that follow the art and stay upright. Positions are `u + vj` in image pixels."""

import cmath
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hitbox_editor.model import Zone
from hitbox_editor.tracking.locate import Match
from hitbox_editor.tracking.pixels import Art, Floats, Places, is_among
from hitbox_editor.tracking.rig import Rig

_TILT = math.radians(20)
"""A box keeps its size while its art turns by less than this."""

_GROWTH = 0.4
"""How far a side looks outward for redrawn art, as a share of the box's size."""

_LARGE = 0.1
"""A box with this share of the art marks a region of the figure, and stays there however that is redrawn."""

_OUTWARD = np.array([-1, -1, 1, 1])


def _sides(places: Places) -> Floats:
    """Left, top, right and bottom."""
    return np.array([places.real.min(), places.imag.min(), places.real.max(), places.imag.max()])


def _shifted(sides: Floats, by: complex) -> Floats:
    return np.asarray(sides + [by.real, by.imag] * 2)


def _within(art: Art, sides: Floats) -> Places:
    u, v = art.spread.real, art.spread.imag
    return np.asarray(art.spread[(u > sides[0]) & (v > sides[1]) & (u < sides[2]) & (v < sides[3])])


def moved_box(
    rig: Rig, match: Match, part: int, art: Art, corners: Mapping[int, complex], *, keep_size: bool
) -> tuple[dict[int, complex], bool]:
    """A box's corners in another picture, and whether they are in doubt.

    It keeps its margins around art that has turned or changed.
    """
    patch, motion, joint = rig.parts[part].patch, match.motions[part], rig.joints.get(part)
    marked = _sides(np.array(list(corners.values())))
    doubt = match.doubts[part]
    if doubt and match.redrawn[part]:
        # The art is not one rigid thing, as with a box around both legs, so go by its neighbour.
        shift = match.centre - rig.art.centre
        if joint is not None and not match.doubts[joint.parent]:
            shift = match.motions[joint.parent](joint.places.mean()) - joint.places.mean()
        sides = _shifted(marked, shift) if keep_size else _refitted(rig.art, marked, art, shift)
        doubt = not _holds_the_same(rig.art, marked, art, sides)
    else:
        sides = _shifted(marked, motion(patch.centre) - patch.centre)
        if not keep_size and abs(math.remainder(motion.turn, math.tau)) > _TILT:
            sides = sides + _sides(patch.body * cmath.rect(1, motion.turn)) - _sides(patch.body)
    left, top, right, bottom = sides.tolist()
    return {
        vertex: complex(left if at.real == marked[0] else right, top if at.imag == marked[1] else bottom)
        for vertex, at in corners.items()
    }, doubt


def _clear(art: Art, sides: Floats) -> NDArray[np.bool_]:
    """Which sides cut through no art."""
    held, beyond = len(_within(art, sides)), 1 + max(art.size) / 100
    return np.array([len(_within(art, sides + beyond * step)) <= held + 2 for step in np.diag(_OUTWARD)])


def _holds_the_same(source: Art, marked: Floats, art: Art, sides: Floats) -> bool:
    """Whether a large box has about as much art as it had, in the same colours, and cuts through no more."""
    was, now = source.pixels(_within(source, marked)), art.pixels(_within(art, sides))
    share = len(was) / len(source.spread)
    if share < _LARGE or not 0.5 < len(now) / len(art.spread) * art.area / (share * source.area) < 2:
        return False
    is_alike = min(is_among(was, now).mean(), is_among(now, was).mean()) > 0.6
    return bool(is_alike and (_clear(art, sides) >= _clear(source, marked)).all())


def _refitted(source: Art, marked: Floats, art: Art, shift: complex) -> Floats:
    """The box shifted, with each side that was clear of the art as far from the new art as from the old."""
    sides, held = _shifted(marked, shift), _within(source, marked)
    sizes = np.tile(marked[2:] - marked[:2], 2)
    clear = _clear(source, marked)
    found = _within(art, sides + _OUTWARD * sizes * _GROWTH * clear)
    if not len(held) or not len(found):
        return sides
    fitted = np.where(clear, _sides(found) + marked - _sides(held), sides)
    return fitted if (fitted[2:] - fitted[:2] >= 1).all() else sides


def joined_boxes(
    boxes: Sequence[Zone], places: Mapping[int, complex], wishes: Mapping[str, Mapping[int, complex]]
) -> dict[int, complex]:
    """The corners of all boxes, with the sides that meet at a shared corner kept in line."""
    result: dict[int, complex] = defaultdict(complex)
    for axis in (1, 1j):
        lines: list[tuple[set[int], list[float]]] = []
        for zone in boxes:
            sides: dict[float, set[int]] = defaultdict(set)
            for vertex in zone.vertex_ids():
                sides[(places[vertex] / axis).real].add(vertex)
            for ends in sides.values():
                met = [line for line in lines if line[0] & ends]
                values = [(wishes[zone.name][min(ends)] / axis).real, *(v for _, some in met for v in some)]
                lines = [line for line in lines if line not in met]
                lines.append((ends.union(*(others for others, _ in met)), values))
        for ends, values in lines:
            for vertex in ends:
                result[vertex] += axis * sum(values) / len(values)
    return dict(result)
