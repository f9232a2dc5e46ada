"""A frame's pixels as tracking reads them: smooth, at several scales, and at any position.

Throughout tracking a position is the complex number `u + vj` in image pixels, so y points down, and
an angle is in radians, clockwise on the screen.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from shapely.geometry.base import BaseGeometry

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.complexfloating[Any, Any]]

_MARGIN = 3
"""Cells of transparency around each scale, so that all that lies outside reads as transparent."""

_OTHER_COLOUR = 0.18
"""The distance between two RGBA colours, each channel 0 to 1, at which they count as half different."""

_COVERED = 0.6
"""The cost of a pixel that has another colour. It may only be hidden, so it costs less than a missing one."""


class Art:
    """One picture, as premultiplied RGBA from 0 to 1."""

    def __init__(self, image: Image.Image) -> None:
        box = image.getbbox(alpha_only=True)
        self.is_blank = box is None
        left, top, right, bottom = box or (0, 0, 1, 1)
        self.corner = complex(left, top)
        self.size = (right - left, bottom - top)
        self.step = math.ceil(max(self.size) / 240)
        """The spacing of `spread`."""
        self._image = image.crop((left, top, right, bottom)).convert("RGBa")
        self._scales: dict[int, Floats] = {}
        alpha = np.asarray(self._image.getchannel(3))
        columns, rows = alpha.sum(axis=0, dtype=float), alpha.sum(axis=1, dtype=float)
        total = max(float(rows.sum()), 1.0)
        self.area = total / 255
        u, v = (float(sums @ (np.arange(len(sums)) + 0.5)) / total for sums in (columns, rows))
        self.centre = self.corner + complex(u, v)

    def cells(self, scale: int) -> Floats:
        """Returns `[channel, row, column]`: the picture in slightly blurred cells of `scale` pixels."""
        if scale not in self._scales:
            width, height = ((math.ceil(side / scale) + 2 * _MARGIN) * scale for side in self.size)
            edge = _MARGIN * scale
            image = self._image.crop((-edge, -edge, width - edge, height - edge)).reduce(scale)
            cells = np.ascontiguousarray(np.asarray(image).transpose(2, 0, 1), np.float32) / np.float32(255)
            cells[:, 1:-1] = 0.6 * cells[:, 1:-1] + 0.2 * (cells[:, :-2] + cells[:, 2:])
            cells[..., 1:-1] = 0.6 * cells[..., 1:-1] + 0.2 * (cells[..., :-2] + cells[..., 2:])
            self._scales[scale] = cells
        return self._scales[scale]

    def colours(self, positions: Positions, scale: int = 1) -> Floats:
        """Returns `[channel, ...]`: the colours at some positions."""
        return self.colours_and_slopes(positions, scale)[0]

    def pixels(self, positions: Positions) -> NDArray[np.uint32]:
        """Returns the unblurred pixels at some positions, each as one number; 0 if transparent."""
        at, (width, height) = positions - self.corner + (1 + 1j), self.size
        row, column = at.imag.clip(0, height + 1).astype(np.intp), at.real.clip(0, width + 1).astype(np.intp)
        return self._pixels.take(row * (width + 2) + column)

    @cached_property
    def _pixels(self) -> NDArray[np.uint32]:
        return np.frombuffer(
            self._image.crop((-1, -1, self.size[0] + 1, self.size[1] + 1)).tobytes(), np.uint32
        )

    def is_solid(self, positions: Positions) -> NDArray[np.bool_]:
        return np.asarray(self.colours(positions)[3] > self._faintest)

    @cached_property
    def _faintest(self) -> float:
        """The alpha above which a pixel is art: smoke and glass never reach full opacity."""
        return 0.4 * float(self.cells(1)[3].max())

    @cached_property
    def spread(self) -> Positions:
        """The centres of the art's pixels; of an even selection where there are very many."""
        u, v = np.meshgrid(*(np.arange(0, side, self.step) + 0.5 for side in self.size))
        positions = (self.corner + u + 1j * v).ravel()
        return np.asarray(positions[self.is_solid(positions)])

    def colours_and_slopes(self, positions: Positions, scale: int) -> tuple[Floats, Floats, Floats]:
        """Returns the colours at some positions, and their gradients per cell along u and v."""
        cells = self.cells(scale)
        _, height, width = cells.shape
        at = positions * (1 / scale) + ((_MARGIN - 0.5) * (1 + 1j) - self.corner / scale)
        u = np.minimum(np.maximum(at.real, 0, dtype=np.float32), np.float32(width - 1.01))
        v = np.minimum(np.maximum(at.imag, 0, dtype=np.float32), np.float32(height - 1.01))
        column, row = np.floor(u), np.floor(v)
        u -= column
        v -= row
        index = row.astype(np.intp) * width + column.astype(np.intp)
        flat = cells.reshape(4, -1)
        a, b, c, d = (flat.take(index + step, axis=1) for step in (0, 1, width, width + 1))
        # In place, as this is where following spends most of its time.
        b -= a
        d -= c
        d -= b
        c -= a
        c += u * d
        a += u * b
        a += v * c
        b += v * d
        return a, b, c


def within(shape: BaseGeometry, positions: Positions) -> NDArray[np.bool_]:
    return np.asarray(shapely.intersects_xy(shape, positions.real, positions.imag))


def corners(shape: BaseGeometry) -> Positions:
    return np.asarray(shapely.get_coordinates(shape) @ np.array([1, 1j]))


def aabb(positions: Positions) -> Floats:
    """Returns the left, top, right and bottom of the positions."""
    return np.array([positions.real.min(), positions.imag.min(), positions.real.max(), positions.imag.max()])


def mismatch(wanted: Floats, found: Floats) -> Floats:
    """Returns the cost of colours `[channel, ...]`: 0 if equal, 0.6 if unlike, 1.2 if the art is gone."""
    error = found - wanted
    distance = np.einsum("c...,c...->...", error, error)
    gone = np.minimum(error[3], 0)
    result: Floats = _COVERED * (distance / (distance + _OTHER_COLOUR**2) + gone * gone)
    return result


def is_alike(one: NDArray[np.uint32], other: NDArray[np.uint32], within: float = 1) -> NDArray[np.bool_]:
    """Returns whether `Art.pixels` are closer in colour than `within` times `_OTHER_COLOUR`."""
    error = one[..., None].view(np.uint8).astype(np.float32) - other[..., None].view(np.uint8)
    result: NDArray[np.bool_] = (
        np.einsum("...c,...c->...", error, error) < (255 * _OTHER_COLOUR * within) ** 2
    )
    return result


def is_among(pixels: NDArray[np.uint32], palette: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Returns whether each of some `Art.pixels` is like over 2% of the pixels in `palette`."""
    some = palette[:: len(palette) // 200 + 1]
    kinds, kind = np.unique(pixels, return_inverse=True)
    alike = is_alike(kinds[:, None], some, 0.5)
    result: NDArray[np.bool_] = (alike.sum(axis=1) > 0.02 * len(some))[kind]
    return result


def robust_weights(error: Floats) -> Floats:
    """Returns the weights `[channel, ...]` with which least squares on `error` minimises `mismatch`."""
    distance = np.einsum("c...,c...->...", error, error)
    weights = np.empty_like(error)
    weights[:] = np.square(_OTHER_COLOUR / (distance + _OTHER_COLOUR**2))
    weights[3] += error[3] < 0
    return weights
