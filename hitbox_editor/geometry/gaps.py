"""Hairline gaps between zones, through which a beam or a small shot passes unnoticed.

Only zones of one kind are held against each other: a hit box near a hurt box is no fault.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import interior_ids, with_area, zone_area, zone_shape
from hitbox_editor.geometry.plane import distance_to_segment, rounded
from hitbox_editor.geometry.tolerances import GRID
from hitbox_editor.geometry.triangulate import polygons_of
from hitbox_editor.model import Frame, Vec

WIDEST_GAP = 1.02
"""Pixels. One pixel is what outlines clicked on neighbouring pixels leave; a wider gap shows, so is meant."""

SHORTEST_GAP = 2.0
"""Pixels along which both zones must border a gap. Less is the tip of a notch, or two corners passing."""

_DUST = 2 * GRID
"""Pixels. Rounding a point on a slanted edge leaves slits thinner than this."""

_MITRE_LIMIT = 20.0
"""Growing and shrinking restores every corner that is blunter than about 6 degrees."""


@dataclass(frozen=True, slots=True)
class Gap:
    """One connected gap, in hull coordinates."""

    zones: tuple[str, ...]
    """The zones that border it, in the frame's order."""
    area: BaseGeometry
    position: Vec
    """A point inside it."""


def find_gaps(frame: Frame) -> list[Gap]:
    """The gaps of up to a pixel between the triangles of zones of one kind."""
    gaps = []
    for kind in dict.fromkeys(zone.kind for zone in frame.zones):
        zones = [zone for zone in frame.zones if zone.kind == kind]
        if sum(bool(zone.triangles) for zone in zones) < 2:
            continue
        areas = {zone.name: zone_area(frame, zone) for zone in zones if zone.triangles}
        whole = shapely.union_all(list(areas.values()))
        slits = _closed(whole).difference(whole)
        if slits.area < _DUST * SHORTEST_GAP:
            continue
        circles = shapely.union_all([zone_shape(frame, zone) for zone in zones if zone.circles])
        for slit in polygons_of(opened(slits.difference(circles), _DUST)):
            borders = {name: _border(slit, area) for name, area in areas.items()}
            names = tuple(name for name, length in borders.items() if length > 4 * _DUST)
            if sum(length >= SHORTEST_GAP for length in borders.values()) >= 2:
                inside = slit.point_on_surface()
                gaps.append(Gap(names, slit, rounded((inside.x, inside.y))))
    return gaps


def close_gaps(frame: Frame, gaps: Iterable[Gap] | None = None) -> Frame:
    """Grow zones across the gaps (by default all of them) until they meet.

    Neighbours then share the vertices of their seam, and overlap no more than before. No zone shrinks,
    and a locked zone stays as it is. With nothing to close, the same frame is returned.
    """
    chosen = find_gaps(frame) if gaps is None else list(gaps)
    kinds = {zone.name: zone.kind for zone in frame.zones}
    for kind in dict.fromkeys(kinds[gap.zones[0]] for gap in chosen):
        frame = _close(frame, [gap for gap in chosen if kinds[gap.zones[0]] == kind])
    return frame


def opened(area: BaseGeometry, width: float) -> BaseGeometry:
    """The area without its parts that are thinner than `width`. Corners stay sharp."""
    return _grown(_grown(area, -width / 2), width / 2)


def _closed(area: BaseGeometry) -> BaseGeometry:
    return _grown(_grown(area, WIDEST_GAP / 2), -WIDEST_GAP / 2)


def _grown(area: BaseGeometry, distance: float) -> BaseGeometry:
    # GEOS divides by zero on a mitre between parallel edges, and copes; numpy would print a warning.
    with np.errstate(divide="ignore", invalid="ignore"):
        return area.buffer(distance, join_style="mitre", mitre_limit=_MITRE_LIMIT)


def _border(patch: BaseGeometry, area: BaseGeometry) -> float:
    """The length along which a patch lies against an area."""
    return float(patch.boundary.intersection(_grown(area, _DUST)).length)


def _close(frame: Frame, gaps: Sequence[Gap]) -> Frame:
    zones = [zone for zone in frame.zones if any(zone.name in gap.zones for gap in gaps)]
    areas = {zone.name: zone_area(frame, zone) for zone in zones}
    free = [zone.name for zone in zones if not zone.locked]
    fills = _share_out(shapely.union_all([gap.area for gap in gaps]), areas, free)
    if not fills:
        return frame
    grown = _on_common_nodes(areas, fills)
    filled = _grown(shapely.union_all([fill for _, fill in fills]), _DUST)
    keep = {corner for area in grown.values() for corner in _corners(area)}
    old = (rounded(frame.vertices[vertex]) for zone in zones for vertex in zone.vertex_ids())
    keep.update(corner for corner in old if not shapely.intersects_xy(filled, *corner))
    interiors = {zone.name: [frame.vertices[v] for v in interior_ids(zone.triangles)] for zone in zones}
    for zone in zones:
        if not zone.locked:
            frame = with_area(frame, zone, _with_only(grown[zone.name], keep), interiors[zone.name])
    return frame


def _share_out(
    left: BaseGeometry, areas: Mapping[str, BaseGeometry], free: Sequence[str]
) -> list[tuple[str, BaseGeometry]]:
    """Give each stretch between two zones to the one whose outline it complicates less."""
    grown = dict(areas)
    fills: list[tuple[str, BaseGeometry]] = []

    def give(patch: BaseGeometry, names: Iterable[str]) -> None:
        takers = [name for name in names if name in free and _border(patch, grown[name]) > 4 * _DUST]
        if not takers:
            return
        joined = {name: _grown(_grown(grown[name].union(patch), GRID), -GRID) for name in takers}
        name = min(takers, key=lambda n: (len(_corners(joined[n])) - len(_corners(grown[n])), -areas[n].area))
        grown[name] = joined[name]
        fills.append((name, patch))

    for a, b in combinations(areas, 2):
        if areas[a].distance(areas[b]) <= WIDEST_GAP and (a in free or b in free):
            between = _closed(areas[a].union(areas[b])).intersection(left)
            for patch in polygons_of(opened(between, _DUST)):
                give(patch, (a, b))
                left = left.difference(patch)
    # What remains is where three zones or more meet.
    for patch in polygons_of(opened(left, _DUST)):
        give(patch, areas)
    return fills


def _on_common_nodes(
    areas: Mapping[str, BaseGeometry], fills: Sequence[tuple[str, BaseGeometry]]
) -> dict[str, BaseGeometry]:
    """Each area with its fills, from one rounded net of all outlines, so that seams agree exactly."""
    outlines = [shape.boundary for shape in (*areas.values(), *(fill for _, fill in fills))]
    net = shapely.union_all(outlines, grid_size=GRID)
    faces: dict[str, list[BaseGeometry]] = {name: [] for name in areas}
    for face in polygons_of(shapely.polygonize([shapely.set_precision(net, 0, mode="pointwise")])):
        inside = face.point_on_surface()
        owners = [name for name, area in areas.items() if area.intersects(inside)]
        near = [(fill.distance(inside), name) for name, fill in fills]
        if not owners and min(near)[0] <= _DUST:
            owners = [min(near)[1]]
        for name in owners:
            faces[name].append(face)
    return {name: shapely.union_all(own) for name, own in faces.items()}


def _rings(polygon: shapely.Polygon) -> list[list[Vec]]:
    rings = (polygon.exterior, *polygon.interiors)
    return [[rounded((x, y)) for x, y in shapely.get_coordinates(ring)[:-1].tolist()] for ring in rings]


def _corners(area: BaseGeometry) -> list[Vec]:
    """The vertices at which an outline turns by more than rounding explains."""
    corners = []
    for ring in (ring for polygon in polygons_of(area) for ring in _rings(polygon)):
        place = 0
        while place < len(ring) and len(ring) > 3:
            before, here, after = ring[place - 1], ring[place], ring[(place + 1) % len(ring)]
            if distance_to_segment(here, before, after) <= GRID or math.dist(before, here) == 0:
                del ring[place]
            else:
                place += 1
        corners += ring
    return corners


def _with_only(area: BaseGeometry, keep: set[Vec]) -> BaseGeometry:
    polygons = []
    for polygon in polygons_of(area):
        shell, *holes = ([corner for corner in ring if corner in keep] for ring in _rings(polygon))
        if len(shell) >= 3:
            polygons.append(shapely.Polygon(shell, [hole for hole in holes if len(hole) >= 3]))
    return shapely.MultiPolygon(polygons)
