"""Vertex correspondence between a zone's shapes in two key frames. Positions are `x + yj`."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import boundary_edges
from hitbox_editor.geometry.triangulate import polygons_of
from hitbox_editor.model import Frame, Zone

Positions = NDArray[np.complexfloating[Any, Any]]
Ring = tuple[Positions, Positions]
"""One outline in both keys, corner for corner."""

_ROTATION_COST = 0.06
"""The cost of rotating one radian, as misfit. Of two similar fits, the smaller rotation wins."""

_STEPS = 96
"""Outlines are compared at this many even steps."""


def best_rotation(a: Positions, b: Positions) -> float:
    """Returns the rotation in radians that best aligns positions `a` with positions `b`."""
    return cmath.phase(complex(np.vdot(a - a.mean(), b - b.mean()))) if len(a) > 1 else 0.0


def _misfit(a: Positions, b: Positions) -> float:
    """Returns 0 if `b` is `a` translated, rotated and scaled, and at most 1 otherwise."""
    a, b = a - a.mean(), b - b.mean()
    return math.sqrt(max(0.0, 1 - abs(np.vdot(a, b)) ** 2 / float(np.vdot(a, a).real * np.vdot(b, b).real)))


def _pairing_cost(a: Positions, b: Positions) -> float:
    return _misfit(a, b) + _ROTATION_COST * abs(best_rotation(a, b))


def positions_of(frame: Frame, ids: Sequence[int]) -> Positions:
    return np.array([complex(*frame.vertices[vertex]) for vertex in ids], complex)


def _ring(zone: Zone) -> list[int] | None:
    """Returns the zone's outline, if it is a single ring that holds every vertex."""
    edges = boundary_edges(zone.triangles)
    following = dict(edges)
    if not edges or not len(edges) == len(following) == len(zone.vertex_ids()):
        return None
    ring = [min(following)]
    while following[ring[-1]] != ring[0] and len(ring) < len(edges):
        ring.append(following[ring[-1]])
    return ring if len(ring) == len(edges) else None


def _as_copies(one: Zone, other: Zone) -> dict[int, int] | None:
    """Returns the pairing under which one mesh is an edited copy of the other, perhaps with other ids."""
    outline = set(boundary_edges(other.triangles))
    guesses = []
    if len(one.vertex_ids()) == len(other.vertex_ids()):
        guesses.append(dict(zip(sorted(one.vertex_ids()), sorted(other.vertex_ids()), strict=True)))
        corners = ([vertex for triangle in zone.triangles for vertex in triangle] for zone in (one, other))
        guesses.append(dict(zip(*corners, strict=False)))
    for pairs in guesses:
        is_whole = pairs.keys() == one.vertex_ids() and set(pairs.values()) == other.vertex_ids()
        if is_whole and {(pairs[a], pairs[b]) for a, b in boundary_edges(one.triangles)} == outline:
            return pairs
    return None


def pair_vertices(first: Frame, one: Zone, last: Frame, other: Zone) -> dict[int, int] | None:
    """Returns the vertex of `other` for each vertex of `one`, or None if the meshes differ too much."""

    def ends(pairs: dict[int, int]) -> Ring:
        return positions_of(first, list(pairs)), positions_of(last, list(pairs.values()))

    copies, a, b = _as_copies(one, other), _ring(one), _ring(other)
    if a is None or b is None or len(a) != len(b):
        return copies
    shifts = (dict(zip(a, b[i:] + b[:i], strict=True)) for i in range(len(b)))
    best = min(shifts, key=lambda pairs: _pairing_cost(*ends(pairs)))
    # Outlines that were drawn apart can pass for copies, but then fit far worse than they could.
    if copies is not None and _misfit(*ends(copies)) <= 1.5 * _misfit(*ends(best)) + 0.05:
        return copies
    return best


def _corners(ring: shapely.LinearRing) -> Positions:
    corners: Positions = shapely.get_coordinates(ring)[:-1] @ np.array([1, 1j])
    return corners if ring.is_ccw else corners[::-1]


def _perimeter_fractions(corners: Positions) -> NDArray[np.float64]:
    """Returns how far along the perimeter each corner lies, from 0 to 1."""
    lengths = abs(np.roll(corners, -1) - corners)
    return np.asarray((np.cumsum(lengths) - lengths) / lengths.sum())


def _along(corners: Positions, fractions: NDArray[np.float64]) -> Positions:
    return np.asarray(np.interp(fractions, _perimeter_fractions(corners), corners, period=1))


def _pair_corners(a: Positions, b: Positions) -> Ring:
    """Pairs corners at similar positions. Each of the rest gets a partner on the other outline's edge."""
    steps = np.arange(_STEPS) / _STEPS
    even_a, even_b = _along(a, steps), _along(b, steps)
    shift = min(range(_STEPS), key=lambda i: _pairing_cost(even_a, np.roll(even_b, -i)))
    spin = cmath.rect(even_b.std() / even_a.std(), best_rotation(even_a, np.roll(even_b, -shift)))
    at_a, at_b = _perimeter_fractions(a), _perimeter_fractions(b)
    lead = (at_b - shift / _STEPS - at_a[:, None] + 0.5) % 1 - 0.5
    gaps = abs(((a - even_a.mean()) * spin)[:, None] - (b - even_b.mean())) / even_b.std() + 4 * abs(lead)

    anchors: dict[int, int] = {}
    knots: list[tuple[float, float]] = []
    for i, j in enumerate(gaps.argmin(axis=1).tolist()):
        fraction = at_a[i] + shift / _STEPS + lead[i, j]
        if gaps[:, j].argmin() == i and (not knots or knots[-1][1] < fraction < knots[0][1] + 1):
            anchors[i] = j
            knots.append((at_a[i], fraction))
    from_a, from_b = (np.concatenate([side + lap for lap in range(-2, 3)]) for side in np.array(knots).T)
    extra = [j for j in range(len(b)) if j not in anchors.values()]
    fractions = np.unique(np.concatenate([at_a, np.interp(at_b[extra], from_b, from_a) % 1]))
    return _along(a, fractions), _along(b, np.interp(fractions, from_a, from_b))


def _pair_up(ones: Sequence[Any], others: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Pairs geometries, nearest first. One that is left over is paired with None."""
    gaps = [
        (a.centroid.distance(b.centroid) + abs(a.length - b.length) / 4, i, j)
        for i, a in enumerate(ones)
        for j, b in enumerate(others)
    ]
    pairs: dict[int, int] = {}
    for _, i, j in sorted(gaps):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    found = [(one, others[pairs[i]] if i in pairs else None) for i, one in enumerate(ones)]
    return found + [(None, other) for j, other in enumerate(others) if j not in pairs.values()]


def pair_outlines(one: BaseGeometry, other: BaseGeometry) -> list[list[Ring]]:
    """Returns each island's paired outline, then its holes. A ring that a key lacks is one point there."""
    drift = complex(other.centroid.x - one.centroid.x, other.centroid.y - one.centroid.y)

    def paired(a: shapely.LinearRing | None, b: shapely.LinearRing | None) -> Ring:
        if a is not None and b is not None:
            return _pair_corners(_corners(a), _corners(b))
        if a is not None:
            return _corners(a), np.full_like(_corners(a), _corners(a).mean() + drift)
        assert b is not None
        return np.full_like(_corners(b), _corners(b).mean() - drift), _corners(b)

    islands = []
    for a, b in _pair_up(polygons_of(one), polygons_of(other)):
        holes = _pair_up(list(a.interiors) if a else [], list(b.interiors) if b else [])
        islands.append([paired(a and a.exterior, b and b.exterior), *(paired(*hole) for hole in holes)])
    return islands
