"""Mirror symmetry: finding it in a cropped mask, and giving it to an outline or to circles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import DECIMALS, Floats, Ints, Mask, as_complex, cross, following
from hitbox_editor.autofit.measure import hull_rings
from hitbox_editor.geometry.triangulate import polygons_of

#: Art is symmetric if at most this fraction of its pixels lack a mirror image, as antialiasing leaves a few.
_MAX_UNMATCHED = 0.01

#: A circle whose centre is within this fraction of its radius from an axis is moved onto it.
_ON_AXIS = 0.35


@dataclass(frozen=True)
class Symmetry:
    """A set of reflections about the centre of a mask."""

    centre: Floats
    signs: Floats  #: one row of factors for x and y per reflection, starting with the identity

    def images(self, points: Floats) -> Floats:
        """Returns the points under each reflection, along a new first axis."""
        return self.centre + (points - self.centre) * self.signs[:, None]

    def applied_to(self, mask: Mask, side: int) -> Mask:
        """Returns an exactly symmetric mask that covers this one (`side` 1) or lies inside it (-1)."""
        images = np.array([mask[:: int(y), :: int(x)] for x, y in self.signs])
        return np.asarray(images.any(axis=0) if side > 0 else images.all(axis=0)) if side else mask

    def twins(self, points: Floats) -> Ints:
        """Returns, for each reflection and point, the index of the point nearest to its image."""
        return np.asarray(
            np.abs(as_complex(self.images(points))[..., None] - as_complex(points)).argmin(axis=2)
        )

    def holds_for(self, hull: BaseGeometry) -> bool:
        points = shapely.get_coordinates(hull)
        return bool(np.abs(points[self.twins(points)] - self.images(points)).max() < 0.5 * 10.0**-DECIMALS)

    def averaged(self, points: Floats, twins: Ints) -> Floats:
        """Returns nearly symmetric points made exactly so, each the mean of its twins' images."""
        offsets = ((points[twins] - self.centre) * self.signs[:, None]).mean(axis=0)
        return np.asarray(self.centre + offsets.round(DECIMALS))

    def mirrored_parts(self, hull: BaseGeometry, budget: int) -> Iterator[list[Floats]]:
        """Yields the rings that each half or quarter of the hull makes with its images, within the budget."""
        far = 4 * (self.centre.max() + 1)
        near = np.where((self.signs < 0).any(axis=0), 0, -far)
        centred = shapely.transform(hull, lambda points: points - self.centre)
        for signs in self.signs:
            clipped = centred.intersection(
                shapely.box(*near * signs, *far * signs), grid_size=10.0**-DECIMALS
            )
            part = shapely.MultiPolygon(polygons_of(clipped))
            joined = shapely.union_all([shapely.transform(part, each.__mul__) for each in self.signs])
            if rings := self._reduced([ring + self.centre for ring in hull_rings(joined)], budget):
                yield self._subdivided(rings, budget)

    def mirrored_circles(self, circles: Floats) -> Iterator[Floats]:
        """Yields the rows (x, y, radius) that each half or quarter of the circles makes with its images."""
        mirrored = (self.signs < 0).any(axis=0)
        offsets = circles[:, :2] - self.centre
        offsets[mirrored & (np.abs(offsets) < _ON_AXIS * circles[:, 2:])] = 0
        for signs in self.signs:
            if (own := ((offsets * signs >= 0) | ~mirrored).all(axis=1)).any():
                centres = self.images(offsets[own] + self.centre).reshape(-1, 2)
                yield np.unique(np.column_stack([centres, np.tile(circles[own, 2], len(self.signs))]), axis=0)

    def _reduced(self, rings: list[Floats], budget: int) -> list[Floats]:
        """Removes the least significant vertex and its twins, until none is collinear or over the budget."""
        while rings:
            points = np.concatenate(rings)
            spans = [np.abs(cross(ring - np.roll(ring, 1, axis=0), following(ring) - ring)) for ring in rings]
            least = np.concatenate(spans).argmin()
            if len(points) <= budget and np.concatenate(spans)[least] > 1e-6:
                break
            keep = np.abs(as_complex(points) - as_complex(self.images(points[[least]]))).min(axis=0) > 1e-6
            kept = np.split(keep, np.cumsum([len(ring) for ring in rings])[:-1])
            rings = [ring[own] for ring, own in zip(rings, kept, strict=True) if own.sum() > 2]
        return rings

    def _subdivided(self, rings: list[Floats], budget: int) -> list[Floats]:
        """Spends spare vertices on halving the longest edges whose twins the budget also has room for."""
        starts, ends = np.concatenate(rings), np.concatenate([following(ring) for ring in rings])
        middles, split = (starts + ends) / 2, set[int]()
        for twins in self.twins(middles).T[np.argsort(-np.hypot(*(ends - starts).T), kind="stable")].tolist():
            if len(starts) + len(split.union(twins)) <= budget:
                split.update(twins)
        keep = [(True, index in split) for index in range(len(starts))]
        cuts = np.cumsum([len(ring) for ring in rings])[:-1]
        pairs = np.split(np.stack([starts, middles], axis=1), cuts)
        return [pair[own] for pair, own in zip(pairs, np.split(np.array(keep), cuts), strict=True)]


def symmetries_of(mask: Mask) -> list[Symmetry]:
    """Returns the mask's mirror symmetries: both axes together, then left-right, then top-bottom."""
    allowed = _MAX_UNMATCHED * np.count_nonzero(mask)
    x, y = (np.count_nonzero(mask & ~np.flip(mask, axis)) <= allowed for axis in (1, 0))
    choices = ((x and y, (1, -1), (1, -1)), (x, (1, -1), (1,)), (y, (1,), (1, -1)))
    centre = np.array(mask.shape[::-1]) / 2
    return [Symmetry(centre, np.array(list(product(xs, ys)), float)) for found, xs, ys in choices if found]
