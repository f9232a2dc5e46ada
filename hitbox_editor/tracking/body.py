"""Giving each body pixel of a frame to a zone, by colour and nearness.

The body is the art whose colours lie mostly inside the zones on the source frame, which leaves out a
weapon or a smear of other colours. Its pixels are paired with the source's by optimal transport, so that
each zone gets about the fraction of the body that it had.
"""

from collections.abc import Collection, Mapping

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from hitbox_editor.tracking.locate import Motion
from hitbox_editor.tracking.pixels import Art, Floats, Positions, is_among, mismatch, within

Shapes = Mapping[str, BaseGeometry]
"""Zones by name, in image pixels."""

_SHADE = 16
"""A colour that the source lacks counts as its nearest there, within this distance in 8-bit RGBA."""

_SOURCE_SAMPLES, _TARGET_SAMPLES = 400, 1500

_COLOUR, _CONTEXT, _DISTANCE = 1.5, 10.0, 70.0
"""The costs of pairing two pixels: of the log probability that the colour is the zone's, of the `mismatch`
of their blurred surroundings, and of their squared distance in body sizes."""

_RIVAL = 0.4
"""How much a pixel of another zone counts against a zone."""

_MARGIN = 3.0
"""Pixels. The body counts as covered this near a zone."""

_GROWTH, _EMPTY, _KEPT = 2.15, 0.21, 0.5
"""See `has_grown` and `is_lost`."""


class Body:
    """The body that the zones of one kind cover on the source frame."""

    def __init__(self, art: Art, shapes: Shapes, kind: str) -> None:
        self.art, self.shapes = art, shapes
        self._palette, index = np.unique(art.pixels(art.spread), return_inverse=True)
        totals = np.bincount(index)
        inside = np.bincount(index, within(_union(shapes), art.spread))
        self._is_body = (inside > totals / 2) & (self._palette != 0)
        self._is_whole = inside.sum() > (1 / 3 if kind == "hurt" else 2 / 3) * len(art.spread)
        """Whether the zones are meant to cover the figure, and not only parts. Hurt zones omit weapons."""
        self.positions = art.spread[self._is_body[index]]
        self._outside = len(_uncovered(self.positions, shapes)) / max(1, len(self.positions))
        masks = {name: within(shape, self.positions) for name, shape in shapes.items()}
        self.held = {name: self.positions[mask] for name, mask in masks.items() if mask.sum() >= 8}
        """The body pixels of each zone that has enough of them to be refitted."""
        self._odds = {}
        """For each such zone, the smoothed probability that a pixel of each colour lies in it."""
        for name in self.held:
            counts = np.bincount(index[self._is_body[index]], masks[name], len(totals))
            self._odds[name] = (counts + 2 * masks[name].mean()) / (totals + 2) + 0.02 * masks[name].mean()

    def _colours(self, art: Art, positions: Positions) -> NDArray[np.intp]:
        """Returns each pixel's index in the source's palette, or -1 for a colour that is not the body's."""
        colours, index = np.unique(art.pixels(positions), return_inverse=True)
        one, other = (each[:, None].view(np.uint8).astype(np.float32) for each in (colours, self._palette))
        lengths, chunks = np.square(other).sum(axis=1), np.array_split(one, len(one) // 256 + 1)
        nearest = np.concatenate([(lengths - 2 * chunk @ other.T).argmin(axis=1) for chunk in chunks])
        is_body = self._is_body[nearest] & (np.linalg.norm(one - other[nearest], axis=1) <= _SHADE)
        return np.asarray(np.where(is_body, nearest, -1)[index])

    def find(self, art: Art) -> Positions:
        """Returns the body's pixels in a frame."""
        return art.spread[self._colours(art, art.spread) >= 0]

    def assign(
        self, art: Art, found: Positions, motions: Mapping[str, Motion | None], placed: Shapes
    ) -> tuple[Positions, dict[str, Floats]]:
        """Returns samples of the body `found`, and the square pixels that each is worth to each zone.

        `motions` names the zones, each with its rigid match if that is good. The other zones, as `placed`,
        keep the pixels that they cover, unless they lie over these zones.
        """
        own = _union(self.shapes, motions)
        fixed = [n for n, was in self.shapes.items() if (was & own).area < 0.3 * min(was.area, own.area)]
        source = _sample(self.positions[~within(_union(self.shapes, fixed), self.positions)], _SOURCE_SAMPLES)
        found = found[~within(_union(placed, fixed), found)]
        if not len(target := _sample(found, _TARGET_SAMPLES)) or not len(source) or not motions:
            return target, {}
        size = 3.5 * float(np.std(self.positions)) + 1
        blur = max(1, round(size / 12))
        looks = mismatch(self.art.colours(source, blur)[..., None], art.colours(target, blur)[:, None])
        members = {name: within(self.shapes[name], source) for name in motions}
        colours, odds = self._colours(art, target), np.full(looks.shape, 0.3, np.float32)
        expected = source + target.mean() - source.mean()
        for name in sorted(motions, key=lambda name: -self.shapes[name].area):
            odds[members[name]] = self._odds[name][colours]
            if (motion := motions[name]) is not None:
                expected[members[name]] = motion.apply(source[members[name]])
        looks = _CONTEXT * looks - _COLOUR * np.log(odds)
        for _ in range(2):
            plan = _transport(looks + _DISTANCE * np.square(abs(expected[:, None] - target) / size))
            for name, member in members.items():
                if motions[name] is None and member.any():
                    moves = plan[member] * (target - expected[member, None])
                    expected[member] += moves.sum() / plan[member].sum()
        zoned, area = np.any(list(members.values()), axis=0) @ plan, len(found) / len(target) * art.step**2
        fractions = {name: member @ plan for name, member in members.items()}
        return target, {
            name: area * (np.clip(mine / 0.3 - 1, 0, 1) - _RIVAL * (zoned - mine))
            for name, mine in fractions.items()
            if mine.max() > 0.5
        }

    def excess(self, found: Positions, shapes: Shapes) -> float:
        """Returns the fraction of the body `found` that the shapes leave out, less that on the source."""
        if not self._is_whole or not len(found):
            return 0
        return len(_uncovered(found, shapes)) / len(found) - self._outside

    def beside_uncovered(self, found: Positions, shapes: Shapes) -> set[str]:
        """Returns the zones nearest to most of the body that the shapes leave out."""
        points = [shapely.Point(at.real, at.imag) for at in _sample(_uncovered(found, shapes), 50)]
        gaps = np.array([shapely.distance(shape, points) for shape in shapes.values()])
        counts = np.bincount(gaps.argmin(axis=0), minlength=len(shapes))
        return {name for name, count in zip(shapes, counts, strict=True) if 2 * count >= counts.max()}

    def has_grown(self, shapes: Shapes) -> bool:
        """Returns whether the sum or the union of the shapes has over `_GROWTH` times the source's area."""
        was, now = ([_union(each).area, sum(s.area for s in each.values())] for each in (self.shapes, shapes))
        return bool((now > _GROWTH * np.array(was)).any())

    def is_lost(self, art: Art, name: str, shape: BaseGeometry, *, by_colour: bool) -> bool:
        """Returns whether a zone is under `_EMPTY` painted, or shares under `_KEPT` of its colours."""
        was = self.art.pixels(self.art.spread[within(self.shapes[name], self.art.spread)])
        now = art.pixels(art.spread[within(shape, art.spread)])
        painted = len(was) * self.art.step**2 / (self.shapes[name].area + 1)
        if len(now) * art.step**2 < shape.area * min(_EMPTY, 0.7 * painted):
            return True
        return by_colour and bool(min(is_among(was, now).mean(), is_among(now, was).mean()) < _KEPT)


def _uncovered(positions: Positions, shapes: Shapes) -> Positions:
    return positions[~within(_union(shapes).buffer(_MARGIN), positions)]


def _union(shapes: Shapes, names: Collection[str] | None = None) -> BaseGeometry:
    return shapely.union_all([shapes[name] for name in (shapes if names is None else names)])


def _sample(positions: Positions, count: int) -> Positions:
    """Returns at most `count` of the positions, spread evenly by the golden ratio."""
    return positions[np.argsort(np.arange(len(positions)) * 0.6180339887 % 1)[:count]].astype(np.complex64)


def _transport(cost: Floats) -> Floats:
    """Returns `[source, target]`: the fraction of each target pixel that is paired with each source pixel.

    This is Sinkhorn's iteration. The exponent holds the sources' totals loosely, as art may be hidden.
    """
    kernel = np.exp(np.maximum(cost.min(axis=0) - cost, -28)).astype(np.float32)
    scales = np.ones(len(kernel), np.float32)
    for _ in range(20):
        scales = (kernel.shape[1] / len(kernel) / (kernel @ (1 / (scales @ kernel)))) ** 0.9
    result: Floats = scales[:, None] * kernel / (scales @ kernel)
    return result
