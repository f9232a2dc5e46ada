"""The source frame as a rig: the rigid parts that tracking looks for, and the joints between them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import to_image, zone_shape
from hitbox_editor.model import Frame, Zone
from hitbox_editor.tracking.match import Claim, Patch, Poses, art_within, costs, cut_patch
from hitbox_editor.tracking.pixels import Art, Floats, Positions, corners, is_among, within

_TOUCH = 1.5
"""Pixels. Parts this near each other are taken to be joined."""

_DISPUTED, _FOREIGN = 0.3, 0.05
"""The weight of a pixel in two zones: if it may be either's, and if it is the other's."""

AT_ZONE = 2.0
"""Pixels. A point is at the nearest zone, and at any that is less than this much farther."""

_ROUND = 0.125
"""The highest cost of a disc matched to a rotated copy, whose jagged edge differs."""

_LIMB = 2.4
"""A zone may bend if it is this many times as long as it is wide at the bend."""

_LIMB_CORNERS = range(6, 65)
_SMALLEST_HALF = 24
"""Square pixels: less art than this cannot be told from its neighbours."""


@dataclass(frozen=True)
class Part:
    """A piece of art that moves as one. `shape` is in image pixels."""

    patch: Patch
    shape: BaseGeometry
    zone: str | None = None
    point: str | None = None
    solid: bool = True
    """Whether it has its pixels to itself, unlike a box around several parts."""
    is_round: bool = False
    """Whether it looks the same at any angle."""


@dataclass(frozen=True)
class Joint:
    """A part's link to its parent. The two stay together at one of these positions at least."""

    parent: int
    positions: Positions
    is_bend: bool


@dataclass(frozen=True)
class Rig:
    """The source frame's parts and joints. `order` lists each part after its parent."""

    art: Art
    parts: list[Part]
    joints: dict[int, Joint]
    order: list[int]

    def parts_of(self, zone: str) -> list[int]:
        return [index for index, part in enumerate(self.parts) if part.zone == zone]

    def names(self, flags: Sequence[bool]) -> set[str]:
        """Returns the zone or point of each part whose flag is set; "" for a part that has neither."""
        return {part.zone or part.point or "" for part, flag in zip(self.parts, flags, strict=True) if flag}


def build_rig(frame: Frame, art: Art) -> Rig:
    """Returns the rig of a frame that is not blank. An item off the art uses the nearest art."""
    zones = [zone for zone in frame.zones if not zone.is_empty()]
    shapes = {zone.name: to_image(frame, zone_shape(frame, zone)) for zone in zones}
    groups = {name for name in shapes if _is_group(name, shapes, art)}
    parts, claims = [], {}
    for zone in zones:
        shape, solid = shapes[zone.name], zone.name not in groups
        others = [other for name, other in shapes.items() if name != zone.name and name not in groups]
        claim = _claim(art, shape, [other for other in others if other.intersects(shape)]) if solid else None
        if claim is not None:
            claims[shape] = claim
        halves = [(cut_patch(art, half, claim), half) for half in _halves(zone, shape) if solid]
        usable = [
            Part(patch, half, zone.name) for patch, half in halves if patch and patch.area >= _SMALLEST_HALF
        ]
        if len(usable) == 2:
            parts += usable
        else:
            solid = solid and len(art_within(art, shape)) > 3
            patch = _patch_near(art, shape, claim)
            parts.append(Part(patch, shape, zone.name, solid=solid, is_round=_is_round(art, patch)))
    if not parts:
        aabb = _aabb(art)
        parts.append(Part(_patch_near(art, aabb, None), aabb, solid=False))
    for point in frame.points:
        disc = shapely.Point(frame.to_image(*point.position)).buffer(max(7, max(art.size) / 7))
        parts.append(
            Part(
                _patch_near(art, disc, _claim_at(disc.centroid, claims)), disc, point=point.name, solid=False
            )
        )
    return Rig(art, parts, *_joint_tree(frame, parts))


def _aabb(art: Art) -> BaseGeometry:
    left, top = art.corner.real, art.corner.imag
    return shapely.box(left, top, left + art.size[0], top + art.size[1])


def _claim(art: Art, shape: BaseGeometry, others: Sequence[BaseGeometry]) -> Claim:
    """Returns a zone's `Claim`: overlapped art goes to the zone with its colour, or the smaller."""
    mine = art.pixels(art_within(art, shape.difference(shapely.union_all(others))))
    palettes = [art.pixels(art_within(art, other.difference(shape))) for other in others]

    def claim(positions: Positions) -> Floats:
        result, pixels = np.ones(len(positions)), art.pixels(positions)
        is_mine = is_among(pixels, mine)
        for other, palette in zip(others, palettes, strict=True):
            is_theirs = is_among(pixels, palette) | (~is_mine & (other.area < shape.area))
            is_theirs &= within(other, positions)
            result[is_theirs] = np.minimum(result, np.where(is_mine, _DISPUTED, _FOREIGN))[is_theirs]
        return result

    return claim


def _claim_at(point: BaseGeometry, zones: Mapping[BaseGeometry, Claim]) -> Claim:
    """Returns a point's `Claim`: the art of the smallest zone at it, and art in no zone."""
    gap = min((shape.distance(point) for shape in zones), default=0)
    near = [shape for shape in zones if shape.distance(point) < gap + AT_ZONE]

    def claim(positions: Positions) -> Floats:
        result = np.ones(len(positions))
        for shape in zones:
            result[within(shape, positions)] = _FOREIGN
        for host in sorted(near, key=shapely.area)[:1]:
            inside = within(host, positions)
            result[inside] = zones[host](positions)[inside]
        return result

    return claim


def _is_round(art: Art, patch: Patch) -> bool:
    if abs(patch.body).max() > 1.02 * math.sqrt(patch.area / math.pi) + 0.5:
        return False
    angles = np.arange(1, 13) * 0.45
    return bool(costs(patch, art, Poses(np.full(len(angles), patch.centre), angles)).max() < _ROUND)


def _patch_near(art: Art, shape: BaseGeometry, claim: Claim | None) -> Patch:
    """Returns the shape's patch, grown until it holds enough art to match."""
    growth = 0.0
    while not (grown := shape.buffer(growth) if growth else shape).covers(_aabb(art)):
        patch = cut_patch(art, grown, claim)
        if patch is not None and (not growth or patch.area >= min(2 * _SMALLEST_HALF, art.area / 2)):
            return patch
        growth = 1.4 * growth + 2
    patch = cut_patch(art, _aabb(art), claim, least=0)
    assert patch is not None
    return patch


def _is_group(name: str, shapes: dict[str, BaseGeometry], art: Art) -> bool:
    """Returns whether most of a zone's art belongs to smaller zones, as with a box around a whole figure."""
    shape = shapes[name]
    smaller = [other for other in shapes.values() if other.area < shape.area and other.intersects(shape)]
    positions = art_within(art, shape.intersection(_aabb(art))) if smaller else np.array([], complex)
    if not len(positions):
        return False
    return bool(np.mean(within(shapely.union_all(smaller), positions)) > 0.7)


def _halves(zone: Zone, shape: BaseGeometry) -> list[BaseGeometry]:
    """Returns a limb's halves, cut at its narrowest even pair of corners; none for other zones."""
    if zone.is_box or zone.circles or not isinstance(shape, shapely.Polygon) or shape.interiors:
        return []
    ring = list(shape.exterior.coords)[:-1]
    if len(ring) not in _LIMB_CORNERS:
        return []
    best: tuple[float, list[BaseGeometry]] = (math.inf, [])
    for i, j in combinations(range(len(ring)), 2):
        width = math.dist(ring[i], ring[j])
        if not 3 <= j - i <= len(ring) - 3 or shape.length / 2 - width < _LIMB * width:
            continue
        one, other = shapely.Polygon(ring[i : j + 1]), shapely.Polygon(ring[j:] + ring[: i + 1])
        fraction = min(one.area, other.area) / shape.area
        if (
            fraction > 0.25
            and width / fraction < best[0]
            and shape.covers(shapely.LineString([ring[i], ring[j]]))
        ):
            best = (width / fraction, [one, other])
    return best[1] if all(half.is_valid for half in best[1]) else []


def _joint_tree(frame: Frame, parts: Sequence[Part]) -> tuple[dict[int, Joint], list[int]]:
    """Returns the joints of a spanning tree of touching parts, and the parts with parents first.

    It prefers a bend, then shared vertices, then a large part and a wide contact.
    """
    ids = {zone.name: zone.vertex_ids() for zone in frame.zones}
    grown = [part.shape.buffer(_TOUCH) for part in parts]

    def bond(parent: int, child: int) -> tuple[bool, bool, bool, float] | None:
        a, b = parts[parent], parts[child]
        if a.point is not None or (touch := grown[parent] & grown[child]).is_empty:
            return None
        if b.point is not None and a.shape.distance(b.shape.centroid) < AT_ZONE:
            return (False, a.solid, True, -a.patch.area)
        shared = bool(ids.get(a.zone or "", set()) & ids.get(b.zone or "", set()))
        return (
            a.solid and b.solid,
            a.zone is not None and a.zone == b.zone,
            shared,
            a.patch.area * math.sqrt(touch.area),
        )

    waiting = sorted(
        range(len(parts)),
        key=lambda i: (parts[i].point is not None, not parts[i].solid, -parts[i].patch.area),
    )
    offers: dict[int, tuple[tuple[bool, bool, bool, float], int]] = {}
    joints, order = {}, []
    while waiting:
        loose_solid = parts[waiting[0]].solid and not any(parts[i].solid for i in offers)
        child = waiting[0] if loose_solid or not offers else max(offers, key=lambda i: offers[i][0])
        if child in offers:
            (_, is_bend, _, _), parent = offers.pop(child)
            joints[child] = Joint(parent, _pivots(grown[parent] & grown[child], is_bend), is_bend)
        waiting.remove(child)
        order.append(child)
        for other in waiting:
            strength = bond(child, other)
            if strength is not None and (other not in offers or strength > offers[other][0]):
                offers[other] = (strength, child)
    return joints, order


def _pivots(contact: BaseGeometry, is_bend: bool) -> Positions:
    """Returns where two parts may hinge: the middle of a bend, or anywhere along their contact."""
    middle = complex(contact.centroid.x, contact.centroid.y)
    if is_bend:
        return np.array([middle])
    rim = corners(contact.convex_hull)
    along = np.exp(0.5j * np.angle(np.square(rim - middle).sum()))
    extent = ((rim - middle) / along).real
    result: Positions = middle + along * 0.85 * np.linspace(extent.min(), extent.max(), 17)
    return result
