"""Moving a frame's vertices, circles and points with the parts of its rig."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from hitbox_editor.geometry.mesh import boundary_edges, with_area
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.repair import repair_mesh
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.tracking.choice import NOISE
from hitbox_editor.tracking.locate import Match, Motion
from hitbox_editor.tracking.pixels import Floats, aabb, corners
from hitbox_editor.tracking.rig import Rig

_DECIMALS = 2
"""Matches are good to about a tenth of a pixel, so more decimals would only lengthen the file."""

_ON_PART = 0.01
"""Pixels. A vertex this near both halves of a limb lies at its bend."""

_TILT = math.radians(20)
"""A box keeps its size while a copy of its art rotates by less than this."""

_TORN = 0.35
"""A zone is flagged if a shared vertex is pulled away from it by this fraction of its radius."""


@dataclass(frozen=True)
class Stretch:
    """A motion, followed by the scaling along each axis that takes the AABB `old` to `new`."""

    motion: Motion
    old: Floats
    new: Floats

    def scales(self) -> Floats:
        return np.asarray((self.new[2:] - self.new[:2]) / (self.old[2:] - self.old[:2]))

    def __call__(self, position: complex) -> complex:
        at = self.motion(position)
        return complex(*self.new[:2] + ([at.real, at.imag] - self.old[:2]) * self.scales())


def moved(
    source: Frame,
    target: Frame,
    rig: Rig,
    match: Match,
    stretches: Mapping[str, Stretch],
    pins: Mapping[int, Vec],
) -> tuple[Frame, set[str]]:
    """Returns the target with only the source's zones and points, moved, and the names of the torn zones.

    A zone moves by its stretch, or else with its parts. `pins` fixes vertices.
    """

    def in_image(position: Vec) -> complex:
        return complex(*source.to_image(*position))

    def in_hull(at: complex, was: Vec, keeps_integers: bool) -> Vec:
        x, y = target.to_hull(at.real, at.imag)
        if keeps_integers and all(value % 1 == 0 for value in source.to_image(*was)):
            return target.to_hull(math.floor(at.real + 0.5), math.floor(at.imag + 0.5))
        if keeps_integers and all(value % 1 == 0 for value in was):
            return (float(math.floor(x + 0.5)), float(math.floor(y + 0.5)))
        # The move is rounded and not the result, so that an exact shift keeps every decimal.
        dx, dy = rounded((x - was[0], y - was[1]), _DECIMALS)
        return rounded((was[0] + dx, was[1] + dy), 6)

    def is_exact(parts: Sequence[int]) -> bool:
        """Returns whether a part is a rotated or exact copy, whose zone rounding would only displace."""
        copies = (i for i in parts if not match.redrawn[i])
        return any(match.motions[i].angle % (math.pi / 2) or match.costs[i] < NOISE for i in copies)

    owners = {z.name: rig.parts_of(z.name) for z in source.zones}
    boxes = [zone for zone in source.zones if zone.is_box and zone.triangles]
    stretches = {zone.name: _upright(rig, match, owners[zone.name][0]) for zone in boxes} | dict(stretches)
    exact = [z for z in source.zones if z.name not in stretches and is_exact(owners[z.name])]

    def carried(zone: Zone, position: Vec) -> complex:
        at = in_image(position)
        if zone.name in stretches:
            return stretches[zone.name](at)
        return _carried(rig, match, owners[zone.name], at)

    proposals = {z.name: {v: carried(z, source.vertices[v]) for v in z.vertex_ids()} for z in source.zones}
    merged = _merged(rig, match, owners, proposals) | _joined_boxes(
        boxes, proposals, rig.names(match.redrawn)
    )
    hosts = [index for index, part in enumerate(rig.parts) if part.point is None]
    merged |= {v: _carried(rig, match, hosts, in_image(source.vertices[v])) for v in source.loose_ids()}
    fractional = {v for zone in exact for v in zone.vertex_ids()}.difference(*(z.vertex_ids() for z in boxes))
    vertices = {
        v: pins.get(v) or in_hull(merged[v], was, v not in fractional) for v, was in source.vertices.items()
    }

    points = []
    for point in source.points:
        index = next(i for i, part in enumerate(rig.parts) if part.point == point.name)
        motion = match.motions[index]
        position = in_hull(motion(in_image(point.position)), point.position, not is_exact([index]))
        angle = normal_angle(point.angle - round(math.degrees(motion.angle), 1))
        points.append(replace(point, position=position, angle=angle))
    result, torn = replace(target, vertices=vertices, zones=source.zones, points=tuple(points)), set()
    for zone in source.zones:
        slack = 1 + _TORN * sum(rig.parts[index].patch.radius for index in owners[zone.name])
        if not zone.is_box and any(abs(merged[v] - at) > slack for v, at in proposals[zone.name].items()):
            torn.add(zone.name)
        growth = math.sqrt(stretches[zone.name].scales().prod()) if zone.name in stretches else 1
        circles = tuple(
            (*in_hull(carried(zone, (x, y)), (x, y), zone not in exact), r + round(r * growth - r))
            for x, y, r in zone.circles
        )
        triangles = repair_mesh(vertices, zone.triangles) if zone.triangles else ()
        if triangles is not None:
            result = result.with_zone(replace(zone, triangles=triangles, circles=circles))
            continue
        # No mesh has an outline that crosses itself, so the zone becomes what that outline encloses.
        torn.add(zone.name)
        lines = shapely.MultiLineString(
            [(vertices[a], vertices[b]) for a, b in boundary_edges(zone.triangles)]
        )
        result = with_area(result, replace(zone, circles=circles), shapely.build_area(shapely.node(lines)))
    return result, torn


def _upright(rig: Rig, match: Match, index: int) -> Stretch:
    """Returns the stretch that moves a box with its part, keeping its margins if a copy has rotated."""
    part, motion = rig.parts[index], match.motions[index]
    old = aabb(motion.upright().apply(corners(part.shape)))
    new = old + aabb(part.patch.body * np.exp(1j * motion.angle)) - aabb(part.patch.body)
    has_rotated = not match.redrawn[index] and abs(math.remainder(motion.angle, math.tau)) > _TILT
    return Stretch(motion.upright(), old, new if has_rotated and (new[2:] - new[:2] >= 2).all() else old)


def _carried(rig: Rig, match: Match, parts: Sequence[int], position: complex) -> complex:
    """Returns a position moved with the nearest of these parts; at a bend, by half its rotation."""
    if len(parts) == 1:
        return match.motions[parts[0]](position)
    gaps = {
        index: rig.parts[index].shape.distance(shapely.Point(position.real, position.imag)) for index in parts
    }
    near = [index for index in parts if gaps[index] <= min(gaps.values()) + _ON_PART]
    for index in near:
        joint = rig.joints.get(index)
        if joint is not None and joint.is_bend and joint.parent in near:
            one, other, pivot = match.motions[index], match.motions[joint.parent], complex(joint.positions[0])
            half = math.remainder(other.angle - one.angle, math.tau) / 2
            return Motion(pivot, (one(pivot) + other(pivot)) / 2, one.angle + half)(position)
    return match.motions[min(near, key=lambda index: rig.parts[index].patch.area)](position)


def _merged(
    rig: Rig, match: Match, owners: Mapping[str, list[int]], proposals: Mapping[str, Mapping[int, complex]]
) -> dict[int, complex]:
    """Returns each vertex at the mean of its zones' proposals, with unsure zones weighted less."""
    sums: dict[int, complex] = defaultdict(complex)
    weights: dict[int, float] = defaultdict(float)
    for name, proposed in proposals.items():
        weight = sum(
            math.sqrt(rig.parts[i].patch.area) * (0.1 if match.unsure[i] else 1) for i in owners[name]
        )
        for vertex, at in proposed.items():
            sums[vertex] += weight * at
            weights[vertex] += weight
    return {vertex: sums[vertex] / weights[vertex] for vertex in sums}


def _joined_boxes(
    boxes: Sequence[Zone], proposals: Mapping[str, Mapping[int, complex]], redrawn: set[str]
) -> dict[int, complex]:
    """Returns the corners of all boxes, with the sides that meet at a shared corner kept in line.

    Sides that face the same way take the outermost proposal if their art was redrawn, and else the mean.
    """
    result: dict[int, complex] = defaultdict(complex)
    for axis in (1, 1j):
        lines: list[tuple[set[int], list[tuple[int, float]]]] = []
        for zone in boxes:
            sides = sorted(((at / axis).real, vertex) for vertex, at in proposals[zone.name].items())
            for outward, side in ((-1, sides[:2]), (1, sides[2:])):
                ends, values = (
                    {vertex for _, vertex in side},
                    [(outward * (zone.name in redrawn), side[0][0])],
                )
                for line in [line for line in lines if line[0] & ends]:
                    lines.remove(line)
                    ends, values = ends | line[0], values + line[1]
                lines.append((ends, values))
        for ends, values in lines:
            ways, ats = np.transpose(values)
            at = ats[(ats * ways.sum()).argmax()] if ways.sum() else ats.mean()
            for vertex in ends:
                result[vertex] += axis * float(at)
    return dict(result)
