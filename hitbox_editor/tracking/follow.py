"""Follow the art: carry one frame's zones and points to other frames, each with its own pixels."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from hitbox_editor.art.frames import art_hash, frame_image
from hitbox_editor.edits.carry import frame_at, with_items
from hitbox_editor.geometry.mesh import boundary_edges, to_image, with_area, zone_shape
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.repair import repair_mesh
from hitbox_editor.model import Document, Frame, Vec
from hitbox_editor.model.progress import Progress, reporting
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.tracking.boxes import joined_boxes, moved_box
from hitbox_editor.tracking.locate import Match, Motion, at_rest, locate
from hitbox_editor.tracking.pixels import Art, Positions
from hitbox_editor.tracking.rig import Rig, build_rig

_DECIMALS = 2
"""Matches are good to about a tenth of a pixel, so more decimals would only lengthen the file."""

_ON_PART = 0.01
"""Pixels. A vertex this near both halves of a limb lies at its bend."""

_LEFT_OUT = 0.07
"""The fraction of the art that may lie outside all zones, beyond the source frame's."""

_TORN = 0.35
"""A shared vertex that is pulled away from a zone by this fraction of its radius is flagged."""


def follow_art(
    document: Document,
    source: int,
    targets: Sequence[int],
    progress: Progress | None = None,
) -> Document:
    """Returns the document with the zones and points of frame `source` moved to each target's art.

    They replace a target's own of the same names, and unsure ones are flagged in its `review`. Raises
    `HitboxError` if the source has no zones, points or art, or an image cannot be read.
    """
    annotated = frame_at(document, source)
    for index in targets:
        frame_at(document, index)
    if not annotated.is_annotated():
        raise HitboxError(f"Frame “{annotated.name}” has no zones or points to follow: draw some first.")
    image = frame_image(annotated)
    art = Art(image)
    if art.is_blank:
        raise HitboxError(f"Frame “{annotated.name}” is fully transparent, so there is no art to follow.")
    rig = build_rig(annotated, art)
    uncovered = len(_uncovered(annotated, art)) / len(art.spread)

    frames = list(document.frames)
    frames[source] = replace(annotated, art_hash=annotated.art_hash or art_hash(image))
    route = _route(document, source, set(targets) - {source})
    matches = {source: at_rest(rig)}
    for index, neighbour in reporting(route, progress):
        image = frame_image(frames[index])
        art = Art(image)
        match = matches[index] = matches[neighbour] if art.is_blank else locate(rig, art, matches[neighbour])
        items, unsure = _moved(annotated, rig, match, frames[index], art)
        if uncovered < _LEFT_OUT:
            redrawn = {part.zone for part, flag in zip(rig.parts, match.redrawn, strict=True) if flag}
            unsure |= _zones_beside_uncovered(items, art, uncovered + _LEFT_OUT, redrawn)
        names = items.item_names()
        review: list[str] | bool = [name for name in names if art.is_blank or name in unsure]
        if not names:
            review = art.is_blank or any(match.unsure)
        frames[index] = replace(with_items(frames[index], items, review=review), art_hash=art_hash(image))
    if progress is not None:
        progress(len(route), len(route))
    return replace(document, frames=tuple(frames)) if route else document


def _uncovered(frame: Frame, art: Art) -> Positions:
    """Returns the art that lies over a pixel or so outside all zones."""
    positions = art.spread
    for zone in frame.zones:
        shape = to_image(frame, zone_shape(frame, zone)).buffer(0.5 + max(art.size) / 100, quad_segs=2)
        positions = positions[~shapely.intersects_xy(shape, positions.real, positions.imag)]
    return positions


def _zones_beside_uncovered(frame: Frame, art: Art, allowed: float, redrawn: set[str | None]) -> set[str]:
    """Returns the zones nearest to the uncovered art, if that is over the `allowed` fraction."""
    positions = _uncovered(frame, art)
    if len(positions) <= allowed * len(art.spread):
        return set()
    zones = [zone for zone in frame.zones if not zone.is_empty()]
    zones = [zone for zone in zones if zone.name in redrawn] or zones
    points = shapely.points(np.c_[positions.real, positions.imag][:: len(positions) // 50 + 1])
    gaps = [shapely.distance(to_image(frame, zone_shape(frame, zone)), points) for zone in zones]
    counts = np.bincount(np.argmin(gaps, axis=0), minlength=len(zones))
    return {zone.name for zone, count in zip(zones, counts, strict=True) if 2 * count >= counts.max()}


def _route(document: Document, source: int, targets: set[int]) -> list[tuple[int, int]]:
    """Returns each target with an earlier frame to start its search from.

    That is its neighbour in an animation where there is one, and else the next frame toward the source.
    """
    neighbours: dict[int, list[int]] = defaultdict(list)
    for animation in document.animations:
        run = [index for index in animation.frames if index == source or index in targets]
        for a, b in zip(run, run[1:] + run[:1] if animation.loop else run[1:], strict=False):
            neighbours[a].append(b)
            neighbours[b].append(a)
    route, done = [], {source}

    def spread(start: int) -> None:
        queue = [start]
        for index in queue:
            for other in neighbours[index]:
                if other not in done:
                    done.add(other)
                    queue.append(other)
                    route.append((other, index))

    spread(source)
    for side in (sorted(i for i in targets if i > source), sorted(i for i in targets if i < source)[::-1]):
        for previous, index in zip([source, *side], side, strict=False):
            if index not in done:
                done.add(index)
                # Another animation starts afresh, and not from where the last one ended.
                route.append((index, source if neighbours[index] else previous))
                spread(index)
    return route


def _moved(annotated: Frame, rig: Rig, match: Match, target: Frame, art: Art) -> tuple[Frame, set[str]]:
    """Returns the target with the moved zones and points, and the names of the unsure ones."""

    def in_image(position: Vec) -> complex:
        return complex(*annotated.to_image(*position))

    def in_hull(at: complex, was: Vec) -> Vec:
        # The move is rounded and not the result, so that an exact shift keeps every decimal.
        x, y = target.to_hull(at.real, at.imag)
        dx, dy = rounded((x - was[0], y - was[1]), _DECIMALS)
        return rounded((was[0] + dx, was[1] + dy), 6)

    positions = {vertex: in_image(at) for vertex, at in annotated.vertices.items()}
    owners = {
        zone.name: [i for i, p in enumerate(rig.parts) if p.zone == zone.name] for zone in annotated.zones
    }
    proposals = {
        zone.name: {v: _carried(rig, match, owners[zone.name], positions[v]) for v in zone.vertex_ids()}
        for zone in annotated.zones
    }
    unsure = {
        part.zone or part.point or "" for part, flag in zip(rig.parts, match.unsure, strict=True) if flag
    }
    boxes = [zone for zone in annotated.zones if zone.is_box and zone.triangles]
    for zone in boxes:
        (part,) = owners[zone.name]
        corners = {vertex: positions[vertex] for vertex in zone.vertex_ids()}
        proposals[zone.name], is_unsure = moved_box(
            rig, match, part, art, corners, keep_size=zone.kind == "push"
        )
        if not is_unsure:
            unsure.discard(zone.name)
    merged = _merged(rig, match, owners, proposals) | joined_boxes(boxes, positions, proposals)
    hosts = [index for index, part in enumerate(rig.parts) if part.point is None]
    for vertex in annotated.loose_ids():
        merged[vertex] = _carried(rig, match, hosts, positions[vertex])

    vertices = {vertex: in_hull(merged[vertex], was) for vertex, was in annotated.vertices.items()}
    zones, crossed = [], set()
    for zone in annotated.zones:
        mine, proposed = owners[zone.name], proposals[zone.name]
        slack = 1 + _TORN * sum(rig.parts[index].patch.radius for index in mine)
        if any(abs(merged[vertex] - at) > slack for vertex, at in proposed.items()):
            unsure.add(zone.name)
        triangles = repair_mesh(vertices, zone.triangles) if zone.triangles else ()
        if triangles is None:
            triangles = zone.triangles
            crossed.add(zone.name)
        circles = tuple(
            (*in_hull(_carried(rig, match, mine, in_image((x, y))), (x, y)), r) for x, y, r in zone.circles
        )
        zones.append(replace(zone, triangles=triangles, circles=circles))

    motions = {part.point: motion for part, motion in zip(rig.parts, match.motions, strict=True)}
    points = tuple(
        replace(
            point,
            position=in_hull(motions[point.name](in_image(point.position)), point.position),
            angle=normal_angle(point.angle - round(math.degrees(motions[point.name].angle), 1)),
        )
        for point in annotated.points
    )
    items = replace(target, vertices=vertices, zones=tuple(zones), points=points)
    for zone in zones:
        if zone.name in crossed:
            # No mesh has an outline that crosses itself, so the zone becomes what that outline encloses.
            lines = shapely.MultiLineString(
                [(vertices[a], vertices[b]) for a, b in boundary_edges(zone.triangles)]
            )
            items = with_area(items, zone, shapely.build_area(shapely.node(lines)))
    return items, unsure | crossed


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
