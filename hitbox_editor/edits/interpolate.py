"""Filling the frames between two keys. Places are `x + yj` in hull coordinates."""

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
from hitbox_editor.edits.pairing import Places, Ring, best_turn, pair_outlines, pair_vertices, places_of
from hitbox_editor.geometry.mesh import on_grid, triangles_area, with_area, zone_area, zone_shape
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.repair import repair_mesh
from hitbox_editor.model import Circle, Document, Frame, Point, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

_ON_ZONE = 2.0
"""Pixels. A point this near a zone in both keys swings with it."""


@dataclass(frozen=True)
class _Swing:
    """A turn in radians about a pivot, which goes in a straight line from `start` to `end`."""

    start: complex
    end: complex
    turn: float

    def __call__(self, a: complex, b: complex, t: float) -> complex:
        """The place between `a` and `b`. What the turn does not explain is blended as the part sees it."""
        local = (1 - t) * (a - self.start) + t * (b - self.end) * cmath.rect(1, -self.turn)
        return (1 - t) * self.start + t * self.end + local * cmath.rect(1, t * self.turn)


@dataclass(frozen=True)
class _Plan:
    """How one zone changes: vertex for vertex where the meshes allow, and else outline for outline."""

    zone: Zone
    swing: _Swing
    circles: list[tuple[Circle, Circle]]
    pairs: dict[int, int] = field(default_factory=dict)
    islands: list[list[Ring]] = field(default_factory=list)


def interpolate(
    document: Document, first: int, last: int, art_hash: Callable[[Frame], str] | None = None
) -> Document:
    """Give the frames between two keys the zones and points that both keys have, in even steps.

    Parts turn the short way round and keep their size. A frame's own zones and points of other names
    stay. Raises `HitboxError` if no frame lies between the keys, or they have no name in common.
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
        raise HitboxError(f"{keys} have no zone or point of the same name: mark both, using the same names.")

    figure = _figure(start).intersection(_figure(end))
    plans = [_plan(start, one, end, other, figure) for one, other in zones]
    swings = [_point_swing(start, one, end, other, plans, figure) for one, other in points]
    frames = list(document.frames)
    for index in range(first + 1, last):
        t = (index - first) / (last - first)
        between = tuple(
            _point(one, other, swing, t) for (one, other), swing in zip(points, swings, strict=True)
        )
        frames[index] = with_items(frames[index], replace(_zones(start, end, plans, t), points=between))
        if art_hash is not None:
            with contextlib.suppress(HitboxError):  # Interpolating needs no art.
                frames[index] = replace(frames[index], art_hash=art_hash(frames[index]))
    return replace(document, frames=tuple(frames))


def _vec(place: complex) -> Vec:
    return rounded((place.real, place.imag))


def _figure(frame: Frame) -> BaseGeometry:
    """A box a little larger than the frame's marks and its origin."""
    corners = [(0.0, 0.0), *frame.vertices.values(), *(point.position for point in frame.points)]
    corners += [(x + s * r, y + s * r) for zone in frame.zones for x, y, r in zone.circles for s in (-1, 1)]
    box = shapely.MultiPoint(corners).envelope
    return box.buffer(1 + box.length / 20)


def _swing(start: complex, end: complex, turn: float, figure: BaseGeometry) -> _Swing:
    """About the place that stays put if that lies on the figure, as a shoulder does; else about `start`."""
    spin = cmath.rect(1, turn)
    if abs(1 - spin) > 1e-6:
        still = (end - spin * start) / (1 - spin)
        if shapely.intersects_xy(figure, still.real, still.imag):
            return _Swing(still, still, turn)
    return _Swing(start, end, turn)


def _centres(circles: Sequence[Circle]) -> Places:
    return np.array([complex(x, y) for x, y, _ in circles], complex)


def _pair_circles(ones: Sequence[Circle], others: Sequence[Circle]) -> list[tuple[Circle, Circle]]:
    """In order if the counts agree. Otherwise each of the more numerous comes from the nearest."""
    if len(ones) == len(others):
        return list(zip(ones, others, strict=True))
    if len(ones) > len(others):
        return [(one, other) for other, one in _pair_circles(others, ones)]
    a, b = _centres(ones), _centres(others)
    gaps = abs((a - a.mean())[:, None] - (b - b.mean()))
    pairs = {(int(i), j) for j, i in enumerate(gaps.argmin(axis=0))}
    pairs |= {(i, int(j)) for i, j in enumerate(gaps.argmin(axis=1))}
    return [(ones[i], others[j]) for i, j in sorted(pairs)]


def _plan(start: Frame, one: Zone, end: Frame, other: Zone, figure: BaseGeometry) -> _Plan:
    alike = (bool(one.circles), bool(one.triangles)) == (bool(other.circles), bool(other.triangles))
    circles = _pair_circles(one.circles, other.circles) if alike else []
    zone = replace(one, is_box=one.is_box and other.is_box)
    if alike and zone.is_box:
        ids = (
            sorted(z.vertex_ids(), key=frame.vertices.__getitem__)
            for frame, z in ((start, one), (end, other))
        )
        return _Plan(zone, _Swing(0, 0, 0), circles, dict(zip(*ids, strict=True)))

    pairs = (pair_vertices(start, one, end, other) if alike else None) or {}
    a, b = places_of(start, list(pairs)), places_of(end, list(pairs.values()))
    islands = []
    if not pairs and (one.triangles or other.triangles):
        area = zone_area if alike else zone_shape
        islands = pair_outlines(area(start, one), area(end, other))
        a, b = (np.concatenate([island[0][key] for island in islands]) for key in (0, 1))
    a, b = (np.append(places, _centres([pair[key] for pair in circles])) for key, places in enumerate((a, b)))
    turn = best_turn(a, b)

    # A limb on a moving body swings from where it is joined on.
    shared = {vertex for each in start.zones if each is not one for vertex in each.vertex_ids()}
    joined = [place for place, vertex in enumerate(pairs) if vertex in shared] or list(range(len(a)))
    return _Plan(zone, _swing(a[joined].mean(), b[joined].mean(), turn, figure), circles, pairs, islands)


def _zones(start: Frame, end: Frame, plans: Sequence[_Plan], t: float) -> Frame:
    """The zones at `t`. A vertex that zones share in both keys stays shared, and a box has the last word."""
    wishes: dict[tuple[Vec, Vec], list[tuple[bool, complex]]] = defaultdict(list)
    for plan in plans:
        ends = [(start.vertices[one], end.vertices[other]) for one, other in plan.pairs.items()]
        ends += [
            (_vec(a), _vec(b)) for rings in plan.islands for ring in rings for a, b in zip(*ring, strict=True)
        ]
        for a, b in ends:
            wishes[a, b].append((plan.zone.is_box, plan.swing(complex(*a), complex(*b), t)))

    def between(a: Vec, b: Vec) -> Vec:
        places = [at for is_box, at in wishes[a, b] if is_box] or [at for _, at in wishes[a, b]]
        return _vec(sum(places) / len(places))

    def filled(ring: Ring) -> BaseGeometry:
        return on_grid(shapely.Polygon([between(_vec(a), _vec(b)) for a, b in zip(*ring, strict=True)]))

    pairs = sorted({pair for plan in plans for pair in plan.pairs.items()})
    ids = {pair: vertex for vertex, pair in enumerate(pairs)}
    vertices = {ids[one, other]: between(start.vertices[one], end.vertices[other]) for one, other in pairs}
    marks = replace(start, vertices=vertices, zones=())
    redone = []
    for plan in plans:
        own = {one: ids[one, other] for one, other in plan.pairs.items()}
        triangles = tuple((own[a], own[b], own[c]) for a, b, c in plan.zone.triangles) if own else ()
        sound = repair_mesh(vertices, triangles) if triangles else ()
        circles = tuple(
            (*_vec(plan.swing(complex(x, y), complex(x2, y2), t)), round((1 - t) * r + t * r2, 6))
            for (x, y, r), (x2, y2, r2) in plan.circles
        )
        zone = replace(plan.zone, triangles=sound or triangles, circles=circles)
        marks = marks.with_zone(zone)
        if sound is None:
            redone.append((zone, triangles_area(vertices, triangles)))
        elif plan.islands:
            areas = [
                filled(rim).difference(shapely.union_all([filled(h) for h in holes]))
                for rim, *holes in plan.islands
            ]
            redone.append((zone, shapely.union_all(areas)))
    for zone, area in redone:
        marks = with_area(marks, zone, area)
    return marks


def _point_swing(
    start: Frame, one: Point, end: Frame, other: Point, plans: Sequence[_Plan], figure: BaseGeometry
) -> _Swing:
    """That of the zone that the point sits on and that turns most like it, or else its own."""
    turn = math.radians(normal_angle(other.angle - one.angle))

    def is_on(frame: Frame, point: Point, name: str) -> bool:
        zone = frame.zone(name)
        return (
            zone is not None and zone_shape(frame, zone).distance(shapely.Point(point.position)) <= _ON_ZONE
        )

    hosts = [p.swing for p in plans if is_on(start, one, p.zone.name) and is_on(end, other, p.zone.name)]
    if hosts:
        host = min(hosts, key=lambda swing: abs(math.remainder(swing.turn - turn, math.tau)))
        if abs(host.turn) > abs(turn) / 4:
            return host
    return _swing(complex(*one.position), complex(*other.position), turn, figure)


def _point(one: Point, other: Point, swing: _Swing, t: float) -> Point:
    carried = math.degrees(swing.turn)
    turn = carried + normal_angle(other.angle - one.angle - carried)
    position = _vec(swing(complex(*one.position), complex(*other.position), t))
    return replace(one, position=position, angle=normal_angle(one.angle + t * turn))
