"""The array types and small vector helpers that the fitters share."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

#: Indexed [row, column]; True is solid. Pixel (i, j) is the square from (i, j) to (i + 1, j + 1).
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
#: Points as x + yj, where that saves array operations.
Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]

Mode: TypeAlias = Literal["balanced", "cover", "inside"]
MODES: tuple[Mode, ...] = ("balanced", "cover", "inside")

#: The side of the art's outline that a mode keeps to: 1 outside, -1 inside, 0 either.
SIDE: dict[Mode, int] = {"balanced": 0, "cover": 1, "inside": -1}

#: Results are rounded to this many decimals of a pixel, as the editor stores them.
DECIMALS = 3

#: Pixels. Rounding moves a point by at most 0.00071, so a slanted edge that stands off this far keeps its
#: side.
CLEARANCE = 0.00075


def as_complex(points: Floats) -> Complexes:
    """The first two values along the last axis, as one number."""
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def cross(a: Floats, b: Floats) -> Floats:
    """The cross products of vectors that lie along the last axis."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def dot(a: Floats, b: Floats) -> Floats:
    """The dot products of vectors that lie along the last axis."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def following(ring: Floats) -> Floats:
    """The next point of a closed ring, for each of its points."""
    return np.concatenate([ring[1:], ring[:1]])


def signed_area(ring: Floats) -> float:
    """Positive for a ring that has its area on the side (-dy, dx) of each edge."""
    return float(cross(ring, following(ring)).sum()) / 2


def ragged(counts: Ints) -> tuple[Ints, Ints, Ints]:
    """For rows of these lengths laid end to end: each item's row and place in it, and each row's start."""
    starts = np.cumsum(counts) - counts
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - np.repeat(starts, counts), starts


def ring_links(sizes: list[int]) -> tuple[Ints, Ints]:
    """For rings of these sizes laid end to end, the indices of each vertex's next and previous one."""
    counts = np.array(sizes)
    rows, place, starts = ragged(counts)
    return starts[rows] + (place + 1) % counts[rows], starts[rows] + (place - 1) % counts[rows]


def cropped(mask: Mask) -> tuple[Mask, Floats]:
    """The smallest part of a mask that holds its solid pixels, of which it has some, and its (x, y)."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    part = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return part, np.array([columns[0], rows[0]], float)
