"""Which place on a zone in one key frame becomes which place on it in another. Places are `x + yj`."""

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

Places = NDArray[np.complexfloating[Any, Any]]
Ring = tuple[Places, Places]
"""One outline in both keys, corner for corner."""

_TURN_COST = 0.06
"""A turn of one radian is as unlikely as this share of misfit, so of two like fits the smaller turn wins."""

_STEPS = 96
"""Outlines are compared at this many even steps."""


def best_turn(a: Places, b: Places) -> float:
    """The turn in radians that best lays places `a` on places `b`."""
    return cmath.phase(complex(np.vdot(a - a.mean(), b - b.mean()))) if len(a) > 1 else 0.0


def _misfit(a: Places, b: Places) -> float:
    """0 if `b` is `a` moved, turned and scaled, and at most 1."""
    a, b = a - a.mean(), b - b.mean()
    return math.sqrt(max(0.0, 1 - abs(np.vdot(a, b)) ** 2 / float(np.vdot(a, a).real * np.vdot(b, b).real)))


def _badness(a: Places, b: Places) -> float:
    return _misfit(a, b) + _TURN_COST * abs(best_turn(a, b))


def places_of(frame: Frame, ids: Sequence[int]) -> Places:
    return np.array([complex(*frame.vertices[vertex]) for vertex in ids], complex)


def _ring(zone: Zone) -> list[int] | None:
    """The zone's outline, if it is a single one that holds every vertex."""
    edges = boundary_edges(zone.triangles)
    following = dict(edges)
    if not edges or not len(edges) == len(following) == len(zone.vertex_ids()):
        return None
    ring = [min(following)]
    while following[ring[-1]] != ring[0] and len(ring) < len(edges):
        ring.append(following[ring[-1]])
    return ring if len(ring) == len(edges) else None


def _as_copies(one: Zone, other: Zone) -> dict[int, int] | None:
    """The pairing under which one mesh is an edited copy of the other, perhaps with other ids."""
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
    """The vertex of `other` for each of `one`, or None if the meshes differ too much for that."""

    def ends(pairs: dict[int, int]) -> Ring:
        return places_of(first, list(pairs)), places_of(last, list(pairs.values()))

    copies, a, b = _as_copies(one, other), _ring(one), _ring(other)
    if a is None or b is None or len(a) != len(b):
        return copies
    shifts = (dict(zip(a, b[i:] + b[:i], strict=True)) for i in range(len(b)))
    best = min(shifts, key=lambda pairs: _badness(*ends(pairs)))
    # Outlines that were drawn apart can pass for copies, but then fit far worse than they could.
    if copies is not None and _misfit(*ends(copies)) <= 1.5 * _misfit(*ends(best)) + 0.05:
        return copies
    return best


def _corners(ring: shapely.LinearRing) -> Places:
    corners: Places = shapely.get_coordinates(ring)[:-1] @ np.array([1, 1j])
    return corners if ring.is_ccw else corners[::-1]


def _shares(corners: Places) -> NDArray[np.float64]:
    """How far round the outline each corner lies, from 0 to 1."""
    lengths = abs(np.roll(corners, -1) - corners)
    return np.asarray((np.cumsum(lengths) - lengths) / lengths.sum())


def _along(corners: Places, shares: NDArray[np.float64]) -> Places:
    return np.asarray(np.interp(shares, _shares(corners), corners, period=1))


def _pair_corners(a: Places, b: Places) -> Ring:
    """Corners that lie alike are paired; each of the rest gets a partner on the other's edge."""
    steps = np.arange(_STEPS) / _STEPS
    even_a, even_b = _along(a, steps), _along(b, steps)
    shift = min(range(_STEPS), key=lambda i: _badness(even_a, np.roll(even_b, -i)))
    spin = cmath.rect(even_b.std() / even_a.std(), best_turn(even_a, np.roll(even_b, -shift)))
    at_a, at_b = _shares(a), _shares(b)
    lead = (at_b - shift / _STEPS - at_a[:, None] + 0.5) % 1 - 0.5
    gaps = abs(((a - even_a.mean()) * spin)[:, None] - (b - even_b.mean())) / even_b.std() + 4 * abs(lead)

    anchors: dict[int, int] = {}
    knots: list[tuple[float, float]] = []
    for i, j in enumerate(gaps.argmin(axis=1).tolist()):
        share = at_a[i] + shift / _STEPS + lead[i, j]
        if gaps[:, j].argmin() == i and (not knots or knots[-1][1] < share < knots[0][1] + 1):
            anchors[i] = j
            knots.append((at_a[i], share))
    from_a, from_b = (np.concatenate([side + lap for lap in range(-2, 3)]) for side in np.array(knots).T)
    extra = [j for j in range(len(b)) if j not in anchors.values()]
    shares = np.unique(np.concatenate([at_a, np.interp(at_b[extra], from_b, from_a) % 1]))
    return _along(a, shares), _along(b, np.interp(shares, from_a, from_b))


def _pair_up(ones: Sequence[Any], others: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Geometries paired nearest first. One that is left over is paired with None."""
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
    """For each island its outline and then its holes. One that a key lacks is a single place there."""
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
