"""A marked frame as a rig: the rigid parts that tracking looks for, and the joints between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.follow_match import Patch, art_within, cut_patch
from hitbox_editor.autofit.follow_pixels import Art, Places
from hitbox_editor.geometry.mesh import to_image, zone_shape
from hitbox_editor.model import Frame, Zone

_TOUCH = 1.5
"""Pixels. Parts this near each other are taken to be joined."""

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


@dataclass(frozen=True)
class Joint:
    """Two parts that stay together at one of these places at least."""

    parent: int
    places: Places
    is_bend: bool


@dataclass(frozen=True)
class Rig:
    """`order` has each part after the parent that its joint names."""

    art: Art
    parts: list[Part]
    joints: dict[int, Joint]
    order: list[int]
    wholes: dict[str, Patch]
    """The zones that were cut in two at a bend, in one piece."""


def build_rig(frame: Frame, art: Art) -> Rig:
    """The parts of a frame whose art is not blank. A zone or point that is off the art takes the nearest."""
    zones = [zone for zone in frame.zones if not zone.is_empty()]
    shapes = {zone.name: to_image(frame, zone_shape(frame, zone)) for zone in zones}
    groups = {name for name in shapes if _is_group(name, shapes, art)}
    parts, wholes = [], {}
    for zone in zones:
        shape, solid = shapes[zone.name], zone.name not in groups
        others = [other for name, other in shapes.items() if name != zone.name and name not in groups]
        disputed = (
            shapely.union_all([other for other in others if other.intersects(shape)]) if solid else None
        )
        whole = _patch_near(art, shape, disputed)
        halves = [(cut_patch(art, half, disputed), half) for half in _halves(zone, shape) if solid]
        usable = [
            Part(patch, half, zone.name) for patch, half in halves if patch and patch.area >= _SMALLEST_HALF
        ]
        if len(usable) == 2:
            parts += usable
            wholes[zone.name] = whole
        else:
            parts.append(Part(whole, shape, zone.name, solid=solid and len(art_within(art, shape)) > 3))
    if not parts:
        everything = _everything(art)
        parts.append(Part(_patch_near(art, everything, None), everything, solid=False))
    for point in frame.points:
        disc = shapely.Point(frame.to_image(*point.position)).buffer(max(7, max(art.size) / 7))
        parts.append(Part(_patch_near(art, disc, None), disc, point=point.name, solid=False))
    return Rig(art, parts, *_tree(frame, parts), wholes)


def _everything(art: Art) -> BaseGeometry:
    left, top = art.corner.real, art.corner.imag
    return shapely.box(left, top, left + art.size[0], top + art.size[1])


def _patch_near(art: Art, shape: BaseGeometry, disputed: BaseGeometry | None) -> Patch:
    """The shape's patch, grown until it holds something to go by."""
    growth = 0.0
    while not (grown := shape.buffer(growth) if growth else shape).covers(_everything(art)):
        patch = cut_patch(art, grown, disputed)
        if patch is not None and (not growth or patch.area >= min(2 * _SMALLEST_HALF, art.area / 2)):
            return patch
        growth = 1.4 * growth + 2
    patch = cut_patch(art, _everything(art), disputed, least=0)
    assert patch is not None
    return patch


def _is_group(name: str, shapes: dict[str, BaseGeometry], art: Art) -> bool:
    """Whether most of a zone's art belongs to smaller zones, as with a push box."""
    shape = shapes[name]
    smaller = [other for other in shapes.values() if other.area < shape.area and other.intersects(shape)]
    places = art_within(art, shape.intersection(_everything(art))) if smaller else np.array([], complex)
    if not len(places):
        return False
    return bool(np.mean(shapely.intersects_xy(shapely.union_all(smaller), places.real, places.imag)) > 0.7)


def _halves(zone: Zone, shape: BaseGeometry) -> list[BaseGeometry]:
    """A limb cut at its elbow or knee: the shortest even cut between two corners. Nothing for other zones."""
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
        share = min(one.area, other.area) / shape.area
        if share > 0.25 and width / share < best[0] and shape.covers(shapely.LineString([ring[i], ring[j]])):
            best = (width / share, [one, other])
    return best[1] if all(half.is_valid for half in best[1]) else []


def _tree(frame: Frame, parts: Sequence[Part]) -> tuple[dict[int, Joint], list[int]]:
    """Join touching parts: at a bend first, then at shared vertices, then to a large, close part."""
    ids = {zone.name: zone.vertex_ids() for zone in frame.zones}
    reaches = [part.shape.buffer(_TOUCH) for part in parts]

    def bond(parent: int, child: int) -> tuple[bool, bool, bool, float] | None:
        a, b = parts[parent], parts[child]
        if a.point is not None or not reaches[parent].intersects(reaches[child]):
            return None
        shared = bool(ids.get(a.zone or "", set()) & ids.get(b.zone or "", set()))
        return (
            a.solid and b.solid,
            a.zone is not None and a.zone == b.zone,
            shared,
            a.patch.area * math.sqrt(reaches[parent].intersection(reaches[child]).area),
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
            contact = reaches[parent].intersection(reaches[child])
            joints[child] = Joint(parent, _pivots(contact, is_bend), is_bend)
        waiting.remove(child)
        order.append(child)
        for other in waiting:
            strength = bond(child, other)
            if strength is not None and (other not in offers or strength > offers[other][0]):
                offers[other] = (strength, child)
    return joints, order


def _pivots(contact: BaseGeometry, is_bend: bool) -> Places:
    """Where two parts may turn on each other: the middle of their contact, or anywhere along it."""
    middle = complex(contact.centroid.x, contact.centroid.y)
    if is_bend:
        return np.array([middle])
    rim = shapely.get_coordinates(contact.convex_hull) @ np.array([1, 1j])
    one = rim[abs(rim - middle).argmax()]
    other = rim[abs(rim - one).argmax()]
    return np.array(
        [middle, *(middle + share * (end - middle) for end in (one, other) for share in (0.4, 0.8))]
    )
