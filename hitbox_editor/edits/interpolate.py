"""Filling the frames between two keys. Positions are `x + yj` in hull coordinates."""

import cmath
import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.edits.carry import frame_at, with_items
from hitbox_editor.edits.pairing import (
    Positions,
    Ring,
    best_rotation,
    pair_outlines,
    pair_vertices,
    positions_of,
)
from hitbox_editor.geometry.mesh import on_grid, triangles_area, with_area, zone_area, zone_shape
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.repair import repair_mesh
from hitbox_editor.model import Circle, Document, Frame, Point, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

_ON_ZONE = 2.0
"""Pixels. A point this near a zone in both keys moves with it."""


@dataclass(frozen=True)
class _Motion:
    """A rotation in radians about a pivot, which moves in a straight line from `start` to `end`."""

    start: complex
    end: complex
    rotation: float

    def __call__(self, a: complex, b: complex, t: float) -> complex:
        """Returns the position at `t` from `a` to `b`, blended in the rotating part's own axes."""
        local = (1 - t) * (a - self.start) + t * (b - self.end) * cmath.rect(1, -self.rotation)
        return (1 - t) * self.start + t * self.end + local * cmath.rect(1, t * self.rotation)


@dataclass(frozen=True)
class _Plan:
    """How one zone changes: vertex for vertex where the meshes allow, and else outline for outline."""

    zone: Zone
    motion: _Motion
    circles: list[tuple[Circle, Circle]]
    pairs: dict[int, int] = field(default_factory=dict)
    islands: list[list[Ring]] = field(default_factory=list)


def interpolate(
    document: Document, first: int, last: int, hashed: Callable[[Frame], Frame] | None = None
) -> Document:
    """Gives the frames between two keys the zones and points that both keys have, in even steps.

    Parts rotate the short way round and keep their size. A frame's own zones and points of other names stay.
    `hashed` records the art of a frame. Raises `HitboxError` if no frame lies between the keys,
    or they have no name in common.
    """
    first, last = sorted((first, last))
    start, end = frame_at(document, first), frame_at(document, last)
    keys = f"“{start.name}” and “{end.name}”"
    if last - first < 2:
        raise HitboxError(f"There is no frame between {keys} to interpolate.")
    zones = [(one, other) for one in start.zones if (other := end.zone(one.name)) is not None]
    zones = [(one, other) for one, other in zones if not one.is_empty() and not other.is_empty()]
    points = [(point, twin) for point in start.points if (twin := end.point(point.name)) is not None]
    if not zones and not points:
        raise HitboxError(
            f"{keys} have no zone or point of the same name: annotate both, using the same names."
        )

    aabb = _padded_aabb(start).intersection(_padded_aabb(end))
    plans = [_plan(start, one, end, other, aabb) for one, other in zones]
    motions = [_point_motion(start, one, end, other, plans, aabb) for one, other in points]
    frames = list(document.frames)
    for index in range(first + 1, last):
        t = (index - first) / (last - first)
        between = tuple(
            _point(one, other, motion, t) for (one, other), motion in zip(points, motions, strict=True)
        )
        frames[index] = with_items(frames[index], replace(_zones(start, end, plans, t), points=between))
        if hashed is not None:
            with contextlib.suppress(HitboxError):  # Interpolating needs no art.
                frames[index] = hashed(frames[index])
    return replace(document, frames=tuple(frames))


def _vec(position: complex) -> Vec:
    return rounded((position.real, position.imag))


def _padded_aabb(frame: Frame) -> BaseGeometry:
    """Returns a box a little larger than the frame's zones, points and origin."""
    corners = [(0.0, 0.0), *frame.vertices.values(), *(point.position for point in frame.points)]
    corners += [(x + s * r, y + s * r) for zone in frame.zones for x, y, r in zone.circles for s in (-1, 1)]
    box = shapely.MultiPoint(corners).envelope
    return box.buffer(1 + box.length / 20)


def _motion(start: complex, end: complex, rotation: float, aabb: BaseGeometry) -> _Motion:
    """Returns a motion about its fixed point if that is in `aabb`, as a shoulder is; else about `start`."""
    spin = cmath.rect(1, rotation)
    if abs(1 - spin) > 1e-6:
        still = (end - spin * start) / (1 - spin)
        if shapely.intersects_xy(aabb, still.real, still.imag):
            return _Motion(still, still, rotation)
    return _Motion(start, end, rotation)


def _centres(circles: Sequence[Circle]) -> Positions:
    return np.array([complex(x, y) for x, y, _ in circles], complex)


def _pair_circles(ones: Sequence[Circle], others: Sequence[Circle]) -> list[tuple[Circle, Circle]]:
    """Pairs circles in order if the counts agree, and otherwise each with the nearest."""
    if len(ones) == len(others):
        return list(zip(ones, others, strict=True))
    if len(ones) > len(others):
        return [(one, other) for other, one in _pair_circles(others, ones)]
    a, b = _centres(ones), _centres(others)
    gaps = abs((a - a.mean())[:, None] - (b - b.mean()))
    pairs = {(int(i), j) for j, i in enumerate(gaps.argmin(axis=0))}
    pairs |= {(i, int(j)) for i, j in enumerate(gaps.argmin(axis=1))}
    return [(ones[i], others[j]) for i, j in sorted(pairs)]


def _plan(start: Frame, one: Zone, end: Frame, other: Zone, aabb: BaseGeometry) -> _Plan:
    alike = (bool(one.circles), bool(one.triangles)) == (bool(other.circles), bool(other.triangles))
    circles = _pair_circles(one.circles, other.circles) if alike else []
    zone = replace(one, is_box=one.is_box and other.is_box)
    if alike and zone.is_box:
        ids = (
            sorted(z.vertex_ids(), key=frame.vertices.__getitem__)
            for frame, z in ((start, one), (end, other))
        )
        return _Plan(zone, _Motion(0, 0, 0), circles, dict(zip(*ids, strict=True)))

    pairs = (pair_vertices(start, one, end, other) if alike else None) or {}
    a, b = positions_of(start, list(pairs)), positions_of(end, list(pairs.values()))
    islands = []
    if not pairs and (one.triangles or other.triangles):
        area = zone_area if alike else zone_shape
        islands = pair_outlines(area(start, one), area(end, other))
        a, b = (np.concatenate([island[0][key] for island in islands]) for key in (0, 1))
    a, b = (
        np.append(positions, _centres([pair[key] for pair in circles]))
        for key, positions in enumerate((a, b))
    )
    rotation = best_rotation(a, b)

    # A limb on a moving body rotates about its joint.
    shared = {vertex for each in start.zones if each is not one for vertex in each.vertex_ids()}
    joined = [index for index, vertex in enumerate(pairs) if vertex in shared] or list(range(len(a)))
    return _Plan(zone, _motion(a[joined].mean(), b[joined].mean(), rotation, aabb), circles, pairs, islands)


def _zones(start: Frame, end: Frame, plans: Sequence[_Plan], t: float) -> Frame:
    """Returns the zones at `t`. A vertex shared in both keys stays shared, and a box decides its position."""
    wishes: dict[tuple[Vec, Vec], list[tuple[bool, complex]]] = defaultdict(list)
    for plan in plans:
        ends = [(start.vertices[one], end.vertices[other]) for one, other in plan.pairs.items()]
        ends += [
            (_vec(a), _vec(b)) for rings in plan.islands for ring in rings for a, b in zip(*ring, strict=True)
        ]
        for a, b in ends:
            wishes[a, b].append((plan.zone.is_box, plan.motion(complex(*a), complex(*b), t)))

    def between(a: Vec, b: Vec) -> Vec:
        positions = [at for is_box, at in wishes[a, b] if is_box] or [at for _, at in wishes[a, b]]
        return _vec(sum(positions) / len(positions))

    def filled(ring: Ring) -> BaseGeometry:
        return on_grid(shapely.Polygon([between(_vec(a), _vec(b)) for a, b in zip(*ring, strict=True)]))

    pairs = sorted({pair for plan in plans for pair in plan.pairs.items()})
    ids = {pair: vertex for vertex, pair in enumerate(pairs)}
    vertices = {ids[one, other]: between(start.vertices[one], end.vertices[other]) for one, other in pairs}
    blended = replace(start, vertices=vertices, zones=())
    redone = []
    for plan in plans:
        own = {one: ids[one, other] for one, other in plan.pairs.items()}
        triangles = tuple((own[a], own[b], own[c]) for a, b, c in plan.zone.triangles) if own else ()
        sound = repair_mesh(vertices, triangles) if triangles else ()
        circles = tuple(
            (*_vec(plan.motion(complex(x, y), complex(x2, y2), t)), round((1 - t) * r + t * r2, 6))
            for (x, y, r), (x2, y2, r2) in plan.circles
        )
        zone = replace(plan.zone, triangles=sound or triangles, circles=circles)
        blended = blended.with_zone(zone)
        if sound is None:
            redone.append((zone, triangles_area(vertices, triangles)))
        elif plan.islands:
            areas = [
                filled(rim).difference(shapely.union_all([filled(h) for h in holes]))
                for rim, *holes in plan.islands
            ]
            redone.append((zone, shapely.union_all(areas)))
    for zone, area in redone:
        blended = with_area(blended, zone, area)
    return blended


def _point_motion(
    start: Frame, one: Point, end: Frame, other: Point, plans: Sequence[_Plan], aabb: BaseGeometry
) -> _Motion:
    """Returns the motion of the zone under the point that rotates most like it, or else its own."""
    rotation = math.radians(normal_angle(other.angle - one.angle))

    def is_on(frame: Frame, point: Point, name: str) -> bool:
        zone = frame.zone(name)
        return (
            zone is not None and zone_shape(frame, zone).distance(shapely.Point(point.position)) <= _ON_ZONE
        )

    hosts = [p.motion for p in plans if is_on(start, one, p.zone.name) and is_on(end, other, p.zone.name)]
    if hosts:
        host = min(hosts, key=lambda motion: abs(math.remainder(motion.rotation - rotation, math.tau)))
        if abs(host.rotation) > abs(rotation) / 4:
            return host
    return _motion(complex(*one.position), complex(*other.position), rotation, aabb)


def _point(one: Point, other: Point, motion: _Motion, t: float) -> Point:
    carried = math.degrees(motion.rotation)
    rotation = carried + normal_angle(other.angle - one.angle - carried)
    position = _vec(motion(complex(*one.position), complex(*other.position), t))
    return replace(one, position=position, angle=normal_angle(one.angle + t * rotation))
