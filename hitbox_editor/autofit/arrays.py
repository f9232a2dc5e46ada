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

#: Pixels. Rounding moves a point by at most 0.00071, so a diagonal edge this far from a pixel stays clear of
#: it.
CLEARANCE = 0.00075


def as_complex(points: Floats) -> Complexes:
    """Returns the first two values along the last axis as x + yj."""
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def cross(a: Floats, b: Floats) -> Floats:
    """Returns the 2D cross products of vectors along the last axis."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def dot(a: Floats, b: Floats) -> Floats:
    """Returns the dot products of vectors along the last axis."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def following(ring: Floats) -> Floats:
    """Returns the next point for each point of a closed ring."""
    return np.concatenate([ring[1:], ring[:1]])


def signed_area(ring: Floats) -> float:
    """Returns a ring's area: positive if its interior is on the side (-dy, dx) of each edge."""
    return float(cross(ring, following(ring)).sum()) / 2


def ragged(counts: Ints) -> tuple[Ints, Ints, Ints]:
    """Indexes rows of these lengths that are concatenated into one array.

    Returns each item's row, its index within that row, and the start of each row.
    """
    starts = np.cumsum(counts) - counts
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - np.repeat(starts, counts), starts


def ring_links(sizes: list[int]) -> tuple[Ints, Ints]:
    """Returns each vertex's next and previous index, for concatenated rings of these sizes."""
    counts = np.array(sizes)
    rows, nth, starts = ragged(counts)
    return starts[rows] + (nth + 1) % counts[rows], starts[rows] + (nth - 1) % counts[rows]


def cropped(mask: Mask) -> tuple[Mask, Floats]:
    """Returns a non-empty mask cropped to its solid pixels, and the (x, y) of the crop."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    part = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return part, np.array([columns[0], rows[0]], float)
