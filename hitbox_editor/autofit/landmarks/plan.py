"""The triangles between landmarks, and which of them belong to the zone. Positions are hull coordinates."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.art.frames import frame_image
from hitbox_editor.autofit.arrays import Mask
from hitbox_editor.autofit.frame import FitOptions, frame_mask
from hitbox_editor.autofit.landmarks.search import outline_through
from hitbox_editor.autofit.measure import coverage
from hitbox_editor.edits.vertices import add_landmark, stitch
from hitbox_editor.geometry.mesh import on_grid, to_hull, to_image, zone_area
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.tolerances import ON_EDGE, ZERO_AREA
from hitbox_editor.geometry.triangulate import Corners, polygons_of, triangulate
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError

#: Pixels. A landmark this near a neighbour's outline is meant to be on it: snapping to the pixel grid moves a
#: click by up to 0.71.
_SEAM_PX = 0.75

#: Zones that would leave less than this fraction of the new area are underneath it, and are no neighbours.
_MIN_REMAINING = 0.2

#: Square pixels. A smaller part, as is left where an outline pokes through a neighbour, is dropped.
_SLIVER_AREA = 0.25


def plan_triangles(
    frame: Frame, name: str, landmarks: Sequence[Vec], *, kind: str | None = None, convex: bool = False
) -> dict[Corners, bool]:
    """Returns triangles over the landmarks' convex hull, each with whether the zone `name` should get it.

    Those that it should get keep to the art, and meet the visible zones of the same kind without overlapping
    them. With `convex`, it gets them all. Raises `HitboxError` if the landmarks are collinear.
    """
    points = list(dict.fromkeys(map(rounded, landmarks)))
    hull = shapely.MultiPoint(points).convex_hull
    if hull.area <= ZERO_AREA:
        raise HitboxError("Select at least three landmarks that are not in a line.")
    if convex:
        return dict.fromkeys(triangulate(hull, points), True)
    mask = _art_mask(frame)
    area = _outline(frame, points, mask)
    neighbours = _neighbours(frame, name, kind or (frame.zone(name) or Zone(name)).kind, area)
    taken = _union(frame, neighbours)
    if neighbours:
        snapped = list(dict.fromkeys(_onto_seam(point, taken) for point in points))
        points = snapped if shapely.MultiPoint(snapped).convex_hull.area > ZERO_AREA else points
        # With the neighbours' pixels gone, the seam is part of the silhouette that the outline follows.
        free = None if mask is None else mask & (coverage(to_image(frame, taken), mask.shape) < 0.5)
        area = _outline(frame, points, free)
        # Rounding leaves a point beside a slanted edge, so the edge has to be bent through it.
        bent = replace(frame, zones=tuple(neighbours))
        for point in points:
            bent = add_landmark(bent, point)
        bent = stitch(bent, bent.vertices, [zone.name for zone in neighbours])
        taken = _union(bent, bent.zones)
        area = _without_slivers(shapely.union_all([area, *_pockets(frame, area, taken, mask)]) - taken)
    spare = _without_slivers(shapely.MultiPoint(points).convex_hull - area - taken)
    return dict.fromkeys(triangulate(spare, points), False) | dict.fromkeys(triangulate(area, points), True)


def _art_mask(frame: Frame) -> Mask | None:
    try:
        return frame_mask(frame, frame_image(frame), FitOptions())
    except HitboxError:
        return None  # Zones can be drawn while the art is missing.


def _outline(frame: Frame, points: Sequence[Vec], mask: Mask | None) -> BaseGeometry:
    return on_grid(to_hull(frame, outline_through([frame.to_image(*point) for point in points], mask)))


def _union(frame: Frame, zones: Sequence[Zone]) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(), *(zone_area(frame, zone) for zone in zones)])


def _neighbours(frame: Frame, name: str, kind: str, area: BaseGeometry) -> list[Zone]:
    """Returns the zones that the area should meet and not overlap."""

    def leave_room(zones: list[Zone]) -> bool:
        return bool((area - _union(frame, zones)).area >= _MIN_REMAINING * area.area)

    others = (z for z in frame.zones if z.name != name and z.kind == kind and z.triangles and not z.hidden)
    near = [z for z in others if zone_area(frame, z).distance(area) <= _SEAM_PX and leave_room([z])]
    return near if leave_room(near) else []


def _onto_seam(point: Vec, taken: BaseGeometry) -> Vec:
    """Returns a landmark snapped to a nearby vertex of the neighbours or, failing that, to a nearby edge."""
    for target in (shapely.extract_unique_points(taken), taken.boundary):
        line = shapely.shortest_line(shapely.Point(point), target)
        if line.length <= _SEAM_PX:
            x, y = line.coords[1]
            return rounded((x, y))
    return point


def _pockets(frame: Frame, area: BaseGeometry, taken: BaseGeometry, mask: Mask | None) -> list[BaseGeometry]:
    """Returns the art that is shut in where an edge of the area cuts across a bend in a neighbour."""
    if mask is None:
        return []
    both = area | taken
    return [
        pocket
        for pocket in polygons_of(both.envelope.buffer(1) - both)
        if shapely.dwithin(shapely.points(pocket.exterior.coords), taken, ON_EDGE).all()
        and (pocket.boundary & area.buffer(ON_EDGE)).length > _SEAM_PX
        and coverage(to_image(frame, pocket), mask.shape)[mask].sum() > pocket.area / 2
    ]


def _without_slivers(area: BaseGeometry) -> BaseGeometry:
    return shapely.MultiPolygon([part for part in polygons_of(on_grid(area)) if part.area >= _SLIVER_AREA])
