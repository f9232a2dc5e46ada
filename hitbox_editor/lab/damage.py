"""The damage map: which zone each of many rays hits first."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.lab.rays import bounding_circle, even_rays, ray_across
from hitbox_editor.model import Vec
from hitbox_editor.runtime import Body, Hitbox, Zone

SHOTS = 20_000
_AIM_POINTS, _AIM_BEARINGS = 120, 90
"""Rays aimed at a zone that nothing has hit: positions on its outer edges, and directions to each."""
_ON_OUTSIDE = 1e-3
"""Pixels. An edge this near the hull's outer boundary counts as on it, to allow for rounding."""
_MAX_IMPACTS = 1500
"""More dots than this would hide the picture."""


@dataclass(frozen=True)
class DamageMap:
    hits: dict[str, int]
    """The number of hits by zone name, in the file's order."""
    never: tuple[str, ...]
    """The zones that even aimed rays did not hit."""
    impacts: tuple[Vec, ...]
    """An even sample of where shots landed."""

    def fraction(self, zone: str) -> float:
        return self.hits[zone] / (sum(self.hits.values()) or 1)


def damage_map(
    hitbox: Hitbox, source: float, spread: float, check: Callable[[], None], shots: int = SHOTS
) -> DamageMap:
    """Casts rays from within `spread` degrees centred on `source`, and counts each zone's first hits.

    `check` is called often, and stops the work by raising.
    """
    body, zones = Body(hitbox), hitbox.frames[0].zones
    hits = dict.fromkeys((zone.name for zone in zones), 0)
    impacts = []
    for ray in even_rays(bounding_circle(body), shots, source, spread):
        check()
        if (hit := body.raycast(*ray)) is not None:
            hits[hit.zone.name] += 1
            impacts.append(hit.point)
    unhit = [zone for zone in zones if not hits[zone.name]]
    exposed = _exposed_edges(body, unhit) if unhit else []
    never = (
        zone.name
        for zone, edges in zip(unhit, exposed, strict=True)
        if not _can_be_hit(body, zone, edges, source, spread, check)
    )
    return DamageMap(hits, tuple(never), tuple(impacts[:: len(impacts) // _MAX_IMPACTS + 1]))


def _exposed_edges(body: Body, zones: list[Zone]) -> list[BaseGeometry]:
    """Returns, for each zone, the parts of its outline that lie on the hull's outer boundary."""
    rings = body.polygons()
    filled = (shapely.make_valid(shapely.Polygon(ring)) for each in rings.values() for ring in each)
    parts = shapely.get_parts(shapely.union_all(list(filled)).buffer(_ON_OUTSIDE))
    solid = shapely.union_all([shapely.Polygon(part.exterior) for part in parts])
    inner = solid.buffer(-2 * _ON_OUTSIDE)
    outlines = (shapely.MultiLineString([(*ring, ring[0]) for ring in rings[zone.name]]) for zone in zones)
    return [outline.difference(inner) for outline in outlines]


def _can_be_hit(
    body: Body, zone: Zone, edges: BaseGeometry, source: float, spread: float, check: Callable[[], None]
) -> bool:
    """Returns whether a ray aimed at these edges hits the zone. Even rays can all miss a small one."""
    circle = bounding_circle(body)
    for index in range(_AIM_POINTS if edges.length else 0):
        check()
        aim = edges.interpolate((index + 0.5) / _AIM_POINTS, normalized=True)
        x, y = aim.x - circle[0], aim.y - circle[1]
        for step in range(_AIM_BEARINGS):
            bearing = source + ((step + index / _AIM_POINTS) / _AIM_BEARINGS - 0.5) * spread
            offset = y * math.cos(math.radians(bearing)) - x * math.sin(math.radians(bearing))
            if (hit := body.raycast(*ray_across(circle, bearing, offset))) is not None and hit.zone is zone:
                return True
    return False
