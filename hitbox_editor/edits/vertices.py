"""Edits to landmarks and to the triangles between them.

Like all edits these take a frame and give a new one, or raise `HitboxError` with the reason for refusing.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from hitbox_editor.geometry.mesh import boundary_edges, tidy
from hitbox_editor.geometry.plane import distance_to_segment, rounded
from hitbox_editor.geometry.repair import is_sound, repair_mesh, without_vertex
from hitbox_editor.geometry.tolerances import ON_EDGE, ZERO_AREA
from hitbox_editor.geometry.triangulate import Edge, area_of, edges_of, split_edge
from hitbox_editor.model import Frame, Triangle, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError


def unlocked(zone: Zone) -> Zone:
    if zone.locked:
        raise HitboxError(f"“{zone.name}” is locked.")
    return zone


def vertex_at(frame: Frame, position: Vec) -> int | None:
    position = rounded(position)
    return next((vertex for vertex, at in frame.vertices.items() if rounded(at) == position), None)


def add_landmark(frame: Frame, position: Vec) -> Frame:
    """Adds a loose landmark, unless there is a vertex at that position."""
    if vertex_at(frame, position) is not None:
        return frame
    return replace(frame, vertices={**frame.vertices, frame.next_id(): rounded(position)})


def move_vertices(frame: Frame, moves: Mapping[int, Vec]) -> Frame:
    """Moves vertices to new positions. One that lands on another of its zone merges with it."""
    moves = {v: rounded(at) for v, at in moves.items() if rounded(at) != rounded(frame.vertices[v])}
    if not moves:
        return frame
    points = {**frame.vertices, **moves}
    zones = []
    for zone in frame.zones:
        ids = zone.vertex_ids()
        if not ids.isdisjoint(moves):
            survivor = {points[vertex]: vertex for vertex in sorted(ids, key=lambda v: (v in moves, v))}
            triangles = list(unlocked(zone).triangles)
            if len(survivor) < len(ids):
                triangles = _renamed(triangles, {vertex: survivor[points[vertex]] for vertex in ids})
            zone = _repaired(frame, points, zone, triangles)
        zones.append(zone)
    return tidy(frame, replace(frame, vertices=points, zones=tuple(zones)))


def _renamed(triangles: Iterable[Triangle], ids: Mapping[int, int]) -> list[Triangle]:
    renamed = ((ids.get(a, a), ids.get(b, b), ids.get(c, c)) for a, b, c in triangles)
    return [triangle for triangle in renamed if len(set(triangle)) == 3]


def _repaired(before: Frame, points: Mapping[int, Vec], zone: Zone, triangles: list[Triangle]) -> Zone:
    repaired = repair_mesh(points, triangles) if triangles else None
    if repaired is None and not is_sound(before.vertices, zone.triangles):
        # It came overlapping from a file, and refusing every move would leave no way to put it right.
        repaired = tuple((a, b, c) if area_of(points, (a, b, c)) > 0 else (a, c, b) for a, b, c in triangles)
    if repaired is None:
        raise HitboxError(f"That would make “{zone.name}” cross itself or collapse.")
    return zone if repaired == zone.triangles else replace(zone, triangles=repaired)


def join(frame: Frame, ids: Iterable[int]) -> Frame:
    """Merges every vertex that coincides with one of these into it."""
    survivors = {frame.vertices[vertex]: vertex for vertex in sorted(ids) if vertex in frame.vertices}
    merged = {v: survivors[at] for v, at in frame.vertices.items() if survivors.get(at, v) != v}
    if not merged:
        return frame
    zones = tuple(replace(zone, triangles=tuple(_renamed(zone.triangles, merged))) for zone in frame.zones)
    return replace(
        frame, vertices={v: at for v, at in frame.vertices.items() if v not in merged}, zones=zones
    )


def weld(frame: Frame, ids: Collection[int]) -> Frame:
    """Merges vertices into one at their centroid, along with any others at that position."""
    xs, ys = zip(*(frame.vertices[vertex] for vertex in sorted(ids)), strict=True)
    middle = (sum(xs) / len(xs), sum(ys) / len(ys))
    welded = join(move_vertices(frame, dict.fromkeys(ids, middle)), ids)
    if welded == frame:
        raise HitboxError("Select two or more vertices to weld.")
    return welded


def detach(frame: Frame, ids: Collection[int], only: Collection[str] = ()) -> Frame:
    """Gives each zone (or only those named) its own copy of the vertices that it shares."""
    vertices, fresh = dict(frame.vertices), frame.next_id()
    result, taken = frame, set[int]()
    for zone in sorted(frame.zones, key=lambda zone: zone.name in only):
        own = zone.vertex_ids()
        if not only or zone.name in only:
            copies = {vertex: fresh + i for i, vertex in enumerate(sorted(own & taken & set(ids)))}
            vertices.update({copy: vertices[vertex] for vertex, copy in copies.items()})
            fresh += len(copies)
            result = result.with_zone(replace(zone, triangles=tuple(_renamed(zone.triangles, copies))))
        taken |= own
    if len(vertices) == len(frame.vertices):
        raise HitboxError("No selected vertex is shared between zones.")
    return replace(result, vertices=vertices)


def parted(frame: Frame, zone: Zone, others: Iterable[Zone]) -> Frame:
    """Gives a zone its own copy of any vertex that it shares with one of the others."""
    shared = set[int]().union(*(other.vertex_ids() for other in others)) & zone.vertex_ids()
    return detach(frame, shared, [zone.name]) if shared else frame


def delete_vertices(frame: Frame, ids: Collection[int]) -> Frame:
    """Removes vertices and closes the outlines over them. A zone with nothing left is removed."""
    zones = []
    for zone in frame.zones:
        own = zone.vertex_ids()
        if doomed := own.intersection(ids):
            triangles = unlocked(zone).triangles if len(own - doomed) >= 3 else ()
            for vertex in sorted(doomed):
                triangles = without_vertex(frame.vertices, triangles, vertex)
            zone = replace(zone, triangles=triangles)
            if zone.is_empty():
                continue
        zones.append(zone)
    vertices = {vertex: at for vertex, at in frame.vertices.items() if vertex not in ids}
    return tidy(frame, replace(frame, vertices=vertices, zones=tuple(zones)))


def insert_vertex(frame: Frame, edge: Edge, position: Vec) -> Frame:
    """Splits an edge, in every zone that has it, at a new vertex whose id is `frame.next_id()`."""
    vertex = frame.next_id()
    points = {**frame.vertices, vertex: rounded(position)}
    if points[vertex] in (points[edge[0]], points[edge[1]]):
        raise HitboxError("There is a vertex there already.")
    zones = []
    for zone in frame.zones:
        triangles = split_edge(zone.triangles, edge, vertex)
        split = len(triangles) > len(zone.triangles)
        zones.append(_repaired(frame, points, unlocked(zone), triangles) if split else zone)
    return tidy(frame, replace(frame, vertices=points, zones=tuple(zones)))


def stitch(frame: Frame, ids: Iterable[int], names: Collection[str]) -> Frame:
    """Adds each vertex to those of the named zones whose outline passes through it."""
    ids = sorted(ids)
    for zone in frame.zones:
        if zone.name not in names:
            continue
        points, triangles = frame.vertices, list(zone.triangles)
        outline = boundary_edges(triangles)
        for vertex in ids:
            for a, b in outline:
                if (
                    vertex not in (a, b)
                    and distance_to_segment(points[vertex], points[a], points[b]) <= ON_EDGE
                ):
                    halves = split_edge(triangles, (a, b), vertex)
                    if all(area_of(points, half) > ZERO_AREA for half in halves):
                        triangles, outline = halves, boundary_edges(halves)
                        break
        frame = frame.with_zone(replace(zone, triangles=tuple(triangles)))
    return tidy(frame, frame)


def flip_edge(frame: Frame, name: str, edge: Edge) -> Frame:
    """Swaps the diagonal between the two triangles of a zone that share an edge."""
    zone = frame.zone(name)
    a, b = edge
    sides = {
        side: t for t in (zone.triangles if zone else ()) for side in edges_of(t) if side in ((a, b), (b, a))
    }
    if zone is None or len(sides) < 2:
        raise HitboxError("Only an edge between two triangles of one zone can be flipped.")
    (c,), (d,) = set(sides[a, b]) - {a, b}, set(sides[b, a]) - {a, b}
    flipped = {sides[a, b]: (a, d, c), sides[b, a]: (d, b, c)}
    if any(area_of(frame.vertices, triangle) <= ZERO_AREA for triangle in flipped.values()):
        raise HitboxError("The other diagonal would lie outside these two triangles.")
    return frame.with_zone(
        replace(zone, triangles=tuple(flipped.get(t, t) for t in unlocked(zone).triangles))
    )
