"""Hairline gaps between zones, through which a beam or a small shot passes unnoticed.

Only zones of one kind are compared: a hitbox near a hurtbox is not a gap.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.geometry.mesh import interior_ids, with_area, zone_area, zone_shape
from hitbox_editor.geometry.plane import distance_to_segment, rounded
from hitbox_editor.geometry.tolerances import GRID
from hitbox_editor.geometry.triangulate import polygons_of, rings_of
from hitbox_editor.geometry.weld import welded
from hitbox_editor.model import Frame, Vec

WIDEST_GAP = 1.02
"""Pixels. Outlines clicked on neighbouring pixels leave one pixel; a wider gap is visible, so intended."""

SHORTEST_GAP = 2.0
"""Pixels along which both zones must border a gap. Less is the tip of a notch, or two corners passing."""

_SLIVER = 2 * GRID
"""Pixels. Rounding a point on a slanted edge leaves slits thinner than this."""

_MITRE_LIMIT = 20.0
"""Offsetting out and back in restores every corner that is blunter than about 6 degrees."""


@dataclass(frozen=True, slots=True)
class Gap:
    """One connected gap, in hull coordinates."""

    zones: tuple[str, ...]
    """The zones that border it, in the frame's order."""
    area: BaseGeometry
    position: Vec
    """A point inside it."""


def find_gaps(frame: Frame) -> list[Gap]:
    """Returns the gaps of up to a pixel between the triangles of zones of one kind."""
    gaps = []
    for kind in dict.fromkeys(zone.kind for zone in frame.zones):
        zones = [zone for zone in frame.zones if zone.kind == kind]
        if sum(bool(zone.triangles) for zone in zones) < 2:
            continue
        areas = {zone.name: zone_area(frame, zone) for zone in zones if zone.triangles}
        union = shapely.union_all(list(areas.values()))
        slits = _closed(union).difference(union)
        if slits.area < _SLIVER * SHORTEST_GAP:
            continue
        circles = shapely.union_all([zone_shape(frame, zone) for zone in zones if zone.circles])
        for slit in polygons_of(opened(slits.difference(circles), _SLIVER)):
            borders = {name: _contact_length(slit, area) for name, area in areas.items()}
            names = tuple(name for name, length in borders.items() if length > 4 * _SLIVER)
            if sum(length >= SHORTEST_GAP for length in borders.values()) >= 2:
                inside = slit.point_on_surface()
                gaps.append(Gap(names, slit, rounded((inside.x, inside.y))))
    return gaps


def close_gaps(frame: Frame, gaps: Iterable[Gap] | None = None) -> Frame:
    """Closes the gaps, by default all of them, by welding nearby vertices or growing zones until they meet.

    Neighbours then share the vertices of their seam. A zone gives up only area that its neighbour covers,
    and a locked one stays as it is. With nothing to close, the same frame is returned.
    """
    chosen = find_gaps(frame) if gaps is None else list(gaps)
    kinds = {zone.name: zone.kind for zone in frame.zones}
    for kind in dict.fromkeys(kinds[gap.zones[0]] for gap in chosen):
        frame = _close(frame, [gap for gap in chosen if kinds[gap.zones[0]] == kind])
    return frame


def opened(area: BaseGeometry, width: float) -> BaseGeometry:
    """Returns the morphological opening: the area less its parts thinner than `width`, with sharp corners."""
    return _offset(_offset(area, -width / 2), width / 2)


def _closed(area: BaseGeometry) -> BaseGeometry:
    return _offset(_offset(area, WIDEST_GAP / 2), -WIDEST_GAP / 2)


def _slit_area(area: BaseGeometry) -> float:
    return float(opened(_closed(area).difference(area), _SLIVER).area)


def _offset(area: BaseGeometry, distance: float) -> BaseGeometry:
    # GEOS divides by zero on a mitre between parallel edges, harmlessly, but numpy would print a warning.
    with np.errstate(divide="ignore", invalid="ignore"):
        grown = area.buffer(distance, join_style="mitre", mitre_limit=_MITRE_LIMIT)
    # A mitred outline can cross itself, which would make the next overlay raise.
    return grown if grown.is_valid else shapely.make_valid(grown, method="structure", keep_collapsed=False)


def _contact_length(patch: BaseGeometry, area: BaseGeometry) -> float:
    """Returns the length of the patch's boundary that touches the area."""
    return float(patch.boundary.intersection(_offset(area, _SLIVER)).length)


def _close(frame: Frame, gaps: Sequence[Gap]) -> Frame:
    """Grows the zones or, if that leaves more stray vertices, welds them first."""
    grown = _grow(frame, gaps)
    if not _strays(frame, grown):
        return grown
    joined, area = frame, shapely.union_all([gap.area for gap in gaps])
    for name, other in dict.fromkeys(pair for gap in gaps for pair in permutations(gap.zones[::-1], 2)):
        zone, neighbour = joined.zone(name), joined.zone(other)
        if zone and neighbour and not zone.locked and not zone.is_box:
            joined = welded(joined, zone, neighbour, area)
    if joined is frame:
        return grown
    # Welding narrows the rest of a seam, which may make a hairline gap of a wider one.
    spared = shapely.union_all([gap.area for gap in find_gaps(grown)])
    if left := [gap for gap in find_gaps(joined) if not gap.area.intersects(spared)]:
        joined = _grow(joined, left)
    # A weld can leave a thin wedge, which growing turns into a long spike.
    is_near = all(
        zone_area(frame, old).buffer(2 * WIDEST_GAP).covers(zone_area(joined, new))
        for old, new in zip(frame.zones, joined.zones, strict=True)
        if old != new
    )
    return joined if is_near and _strays(frame, joined) < _strays(frame, grown) else grown


def _strays(before: Frame, after: Frame) -> int:
    """Returns the number of new vertices, apart from those in line with old ones on both axes."""
    xs, ys = map(set, zip(*map(rounded, before.vertices.values()), strict=True))
    return sum(x not in xs or y not in ys for x, y in map(rounded, after.vertices.values()))


def _grow(frame: Frame, gaps: Sequence[Gap]) -> Frame:
    zones = [zone for zone in frame.zones if any(zone.name in gap.zones for gap in gaps)]
    areas = {zone.name: zone_area(frame, zone) for zone in zones}
    unlocked = [zone.name for zone in zones if not zone.locked]
    fills = _assign_fills(shapely.union_all([gap.area for gap in gaps]), areas, unlocked)
    if not fills:
        return frame
    grown = _noded_areas(areas, fills)
    filled = _offset(shapely.union_all([fill for _, fill in fills]), _SLIVER)
    keep = {corner for area in grown.values() for corner in _corners(area)}
    old = (rounded(frame.vertices[vertex]) for zone in zones for vertex in zone.vertex_ids())
    keep.update(corner for corner in old if not shapely.intersects_xy(filled, *corner))
    drawn = {rounded(frame.vertices[vertex]) for zone in zones for vertex in zone.vertex_ids()}
    users = Counter(
        c for area in grown.values() for part in polygons_of(area) for r in rings_of(part) for c in r
    )
    # Of two corners that nearly coincide, the one that more zones share is tried last, and so stays.
    for corner in sorted(keep - drawn, key=lambda corner: (users[corner], corner)):
        if _is_spare(corner, keep, grown, areas):
            keep.remove(corner)
    interiors = {zone.name: [frame.vertices[v] for v in interior_ids(zone.triangles)] for zone in zones}
    for zone in zones:
        if not zone.locked:
            frame = with_area(frame, zone, _keep_vertices(grown[zone.name], keep), interiors[zone.name])
    return frame


def _is_spare(
    corner: Vec, keep: set[Vec], grown: Mapping[str, BaseGeometry], old: Mapping[str, BaseGeometry]
) -> bool:
    """Returns whether the seam can skip a corner, with no zone shrinking and no new gap or overlap."""
    near = [name for name, area in grown.items() if area.distance(shapely.Point(corner)) <= 2 * WIDEST_GAP]
    before = [_keep_vertices(grown[name], keep) for name in near]
    after = [_keep_vertices(grown[name], keep - {corner}) for name in near]
    if not all(area.is_valid for area in (*before, *after)):
        return all(area.is_valid for area in after)
    if not all(area.buffer(_SLIVER).covers(old[name]) for name, area in zip(near, after, strict=True)):
        return False
    union, new_union = shapely.union_all(before), shapely.union_all(after)
    overlap, new_overlap = sum(shapely.area(before)) - union.area, sum(shapely.area(after)) - new_union.area
    return bool(
        new_union.buffer(_SLIVER).covers(union)
        and union.buffer(WIDEST_GAP / 2).covers(new_union)
        and _slit_area(new_union) <= _slit_area(union) + _SLIVER * SHORTEST_GAP
        and new_overlap <= overlap + _SLIVER * SHORTEST_GAP
    )


def _assign_fills(
    remaining: BaseGeometry, areas: Mapping[str, BaseGeometry], unlocked: Sequence[str]
) -> list[tuple[str, BaseGeometry]]:
    """Assigns each gap between two zones to the one whose outline gains fewer corners by it."""
    grown = dict(areas)
    fills: list[tuple[str, BaseGeometry]] = []

    def assign(patch: BaseGeometry, names: Iterable[str]) -> None:
        candidates = [
            name for name in names if name in unlocked and _contact_length(patch, grown[name]) > 4 * _SLIVER
        ]
        if not candidates:
            return
        joined = {name: _offset(_offset(grown[name].union(patch), GRID), -GRID) for name in candidates}
        name = min(
            candidates, key=lambda n: (len(_corners(joined[n])) - len(_corners(grown[n])), -areas[n].area)
        )
        grown[name] = joined[name]
        fills.append((name, patch))

    for a, b in combinations(areas, 2):
        if areas[a].distance(areas[b]) <= WIDEST_GAP and (a in unlocked or b in unlocked):
            between = _closed(areas[a].union(areas[b])).intersection(remaining)
            for patch in polygons_of(opened(between, _SLIVER)):
                assign(patch, (a, b))
                remaining = remaining.difference(patch)
    # What remains is where three zones or more meet.
    for patch in polygons_of(opened(remaining, _SLIVER)):
        assign(patch, areas)
    return fills


def _noded_areas(
    areas: Mapping[str, BaseGeometry], fills: Sequence[tuple[str, BaseGeometry]]
) -> dict[str, BaseGeometry]:
    """Returns each area with its fills. All outlines are noded together, so that seams agree exactly."""
    outlines = [shape.boundary for shape in (*areas.values(), *(fill for _, fill in fills))]
    noded = shapely.union_all(outlines, grid_size=GRID)
    faces: dict[str, list[BaseGeometry]] = {name: [] for name in areas}
    for face in polygons_of(shapely.polygonize([shapely.set_precision(noded, 0, mode="pointwise")])):
        inside = face.point_on_surface()
        owners = [name for name, area in areas.items() if area.intersects(inside)]
        near = [(fill.distance(inside), name) for name, fill in fills]
        if not owners and min(near)[0] <= _SLIVER:
            owners = [min(near)[1]]
        for name in owners:
            faces[name].append(face)
    return {name: shapely.union_all(own) for name, own in faces.items()}


def _corners(area: BaseGeometry) -> list[Vec]:
    """Returns the vertices that are not collinear with their neighbours to within rounding."""
    corners = []
    for ring in (ring for polygon in polygons_of(area) for ring in rings_of(polygon)):
        index = 0
        while index < len(ring) and len(ring) > 3:
            before, here, after = ring[index - 1], ring[index], ring[(index + 1) % len(ring)]
            if distance_to_segment(here, before, after) <= GRID or math.dist(before, here) == 0:
                del ring[index]
            else:
                index += 1
        corners += ring
    return corners


def _keep_vertices(area: BaseGeometry, keep: set[Vec]) -> BaseGeometry:
    polygons = []
    for polygon in polygons_of(area):
        shell, *holes = ([corner for corner in ring if corner in keep] for ring in rings_of(polygon))
        if len(shell) >= 3:
            polygons.append(shapely.Polygon(shell, [hole for hole in holes if len(hole) >= 3]))
    return shapely.MultiPolygon(polygons)
