"""Finding what is under the cursor. Positions are hull coordinates; pick distances are screen pixels."""

import math
from dataclasses import dataclass
from typing import Literal

from hitbox_editor.edits.selection import CircleKey, Selection, locked_ids, visible_ids
from hitbox_editor.geometry.mesh import boundary_edges
from hitbox_editor.geometry.plane import distance_to_segment, nearest_on_segment, signed_area
from hitbox_editor.geometry.triangulate import Edge, edges_of
from hitbox_editor.model import Frame, Point, Triangle, Vec, Zone

HANDLE_RADIUS = 8.0
EDGE_DISTANCE = 4.5
ARROW_LENGTH = 40.0


@dataclass(frozen=True)
class Target:
    kind: Literal["vertex", "point", "aim", "centre", "rim", "edge", "zone"]
    at: Vec
    selection: Selection
    """What a click on it selects."""
    zone: Zone | None = None
    edge: Edge | None = None
    circle: CircleKey | None = None


def arrow_tip(point: Point, zoom: float) -> Vec:
    angle, length = math.radians(point.angle), ARROW_LENGTH / zoom
    return (point.position[0] + length * math.cos(angle), point.position[1] + length * math.sin(angle))


def open_zones(frame: Frame, first: Zone | None = None) -> list[Zone]:
    """Returns the zones that can be edited, starting with `first`."""
    return sorted(frame.open_zones(), key=lambda zone: first is None or zone.name != first.name)


def pick(frame: Frame, at: Vec, zoom: float, active: Zone | None, selected: Selection) -> Target | None:
    """Returns the handle, else the edge, else the zone at a position. A selected handle wins a tie."""
    zones = open_zones(frame, active)
    limit = HANDLE_RADIUS / zoom
    favoured = active.vertex_ids() if active else set()
    near = [v for v in visible_ids(frame) - locked_ids(frame) if math.dist(frame.vertices[v], at) <= limit]
    handles = [
        Target("vertex", frame.vertices[vertex], Selection(frozenset({vertex})))
        for vertex in sorted(near, key=lambda vertex: (vertex not in favoured, vertex))
    ]
    for point in frame.points:
        chosen = Selection(points=frozenset({point.name}))
        handles[:0] = [Target("point", point.position, chosen), Target("aim", arrow_tip(point, zoom), chosen)]
    rims = []
    for zone in zones:
        for index, (x, y, radius) in enumerate(zone.circles):
            key = (zone.name, index)
            handles.append(Target("centre", (x, y), Selection(circles=frozenset({key})), zone, circle=key))
            if abs(math.dist(at, (x, y)) - radius) <= EDGE_DISTANCE / zoom:
                rims.append(Target("rim", at, handles[-1].selection, zone, circle=key))
    handles = [handle for handle in handles if math.dist(handle.at, at) <= limit]
    if handles:
        return min(handles, key=lambda handle: (math.dist(handle.at, at), len(handle.selection - selected)))
    if rims:
        return rims[0]
    if found := edge_at(frame, at, zoom, zones):
        zone, (a, b) = found
        # Where zones overlap, a click is more likely meant to choose one than to change it.
        others = [other for other in zones if not {a, b} <= other.vertex_ids()]
        buried = zone_at(frame, nearest_on_segment(at, frame.vertices[a], frame.vertices[b]), others)
        if zone is active or buried is None:
            return Target("edge", at, Selection(frozenset({a, b})), zone, (a, b))
    inside = zone_at(frame, at, zones)
    return Target("zone", at, Selection(zones=(inside.name,)), inside) if inside else None


def edge_at(
    frame: Frame, at: Vec, zoom: float, zones: list[Zone], *, inner: bool = False
) -> tuple[Zone, Edge] | None:
    """Returns the nearest outline edge within picking distance. `inner` includes interior edges."""
    best, nearest = None, EDGE_DISTANCE / zoom
    for zone in zones:
        edges = [e for t in zone.triangles for e in edges_of(t)] if inner else boundary_edges(zone.triangles)
        for a, b in edges:
            distance = distance_to_segment(at, frame.vertices[a], frame.vertices[b])
            if distance < nearest - 1e-9:
                best, nearest = (zone, (a, b)), distance
    return best


def triangle_at(frame: Frame, zone: Zone, at: Vec) -> Triangle | None:
    points = frame.vertices
    inside = (
        t for t in zone.triangles if all(signed_area(points[a], points[b], at) >= 0 for a, b in edges_of(t))
    )
    return next(inside, None)


def zone_at(frame: Frame, at: Vec, zones: list[Zone]) -> Zone | None:
    """Returns the smallest zone at a position, so that a zone inside another can be picked."""

    def area(zone: Zone) -> float:
        triangles = sum(signed_area(*(frame.vertices[vertex] for vertex in t)) for t in zone.triangles)
        return triangles + sum(math.pi * radius**2 for _, _, radius in zone.circles)

    def contains(zone: Zone) -> bool:
        in_circle = any(math.dist(at, (x, y)) <= radius for x, y, radius in zone.circles)
        return in_circle or triangle_at(frame, zone, at) is not None

    return min(filter(contains, zones), key=area, default=None)
