"""Follow the art: carry one frame's zones and points to other frames, each with its own pixels."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from hitbox_editor.art.frames import art_hash, frame_image
from hitbox_editor.edits.carry import frame_at, with_marks
from hitbox_editor.geometry.mesh import boundary_edges, to_image, with_area, zone_shape
from hitbox_editor.geometry.plane import normal_angle, rounded
from hitbox_editor.geometry.repair import repair_mesh
from hitbox_editor.model import Document, Frame, Vec
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.tracking.boxes import joined_boxes, moved_box
from hitbox_editor.tracking.locate import Match, Motion, at_rest, locate
from hitbox_editor.tracking.pixels import Art, Places
from hitbox_editor.tracking.rig import Rig, build_rig

_DECIMALS = 2
"""Matches are good to about a tenth of a pixel, so more decimals would only lengthen the file."""

_ON_PART = 0.01
"""Pixels. A vertex this near both halves of a limb lies at its bend."""

_LEFT_OUT = 0.07
"""The share of the art that may lie outside all zones, beyond the share that did when they were marked."""

_TORN = 0.35
"""A shared vertex that is pulled away from a zone by this share of its radius needs a look."""


def follow_art(
    document: Document,
    source: int,
    targets: Sequence[int],
    progress: Callable[[int, int], None] | None = None,
) -> Document:
    """Give each target frame the zones and points of frame `source`, moved and turned with their pixels.

    They replace a target's own of the same names. Each target gets its `art_hash`, and
    the names of those that are unsure as `review`, which is False if none is. `progress` is
    told how many of how many frames are done, and may raise to cancel. Raises `HitboxError` if the
    source has no marks or no art, or an image cannot be read.
    """
    marked = frame_at(document, source)
    for index in targets:
        frame_at(document, index)
    if not marked.is_annotated():
        raise HitboxError(f"Frame “{marked.name}” has no zones or points to follow: mark it first.")
    image = frame_image(marked)
    art = Art(image)
    if art.is_blank:
        raise HitboxError(f"Frame “{marked.name}” is fully transparent, so there is no art to follow.")
    rig = build_rig(marked, art)
    unmarked = len(_left_out(marked, art)) / len(art.spread)

    frames = list(document.frames)
    frames[source] = replace(marked, art_hash=marked.art_hash or art_hash(image))
    route = _route(document, source, set(targets) - {source})
    matches = {source: at_rest(rig)}
    for done, (index, neighbour) in enumerate(route):
        if progress is not None:
            progress(done, len(route))
        image = frame_image(frames[index])
        art = Art(image)
        match = matches[index] = matches[neighbour] if art.is_blank else locate(rig, art, matches[neighbour])
        marks, unsure = _moved(marked, rig, match, frames[index], art)
        if unmarked < _LEFT_OUT:
            redrawn = {part.zone for part, flag in zip(rig.parts, match.redrawn, strict=True) if flag}
            unsure |= _fallen_short(marks, art, unmarked + _LEFT_OUT, redrawn)
        names = marks.item_names()
        review: list[str] | bool = [name for name in names if art.is_blank or name in unsure]
        if not names:
            review = art.is_blank or any(match.doubts)
        frames[index] = replace(with_marks(frames[index], marks, review=review), art_hash=art_hash(image))
    if progress is not None:
        progress(len(route), len(route))
    return replace(document, frames=tuple(frames)) if route else document


def _left_out(frame: Frame, art: Art) -> Places:
    """The art that is not in a zone, nor within a pixel or so of one."""
    places = art.spread
    for zone in frame.zones:
        shape = to_image(frame, zone_shape(frame, zone)).buffer(0.5 + max(art.size) / 100, quad_segs=2)
        places = places[~shapely.intersects_xy(shape, places.real, places.imag)]
    return places


def _fallen_short(frame: Frame, art: Art, allowed: float, redrawn: set[str | None]) -> set[str]:
    """If over a share of the art is left out, the zones nearest to most of that: redrawn ones, if any is."""
    places = _left_out(frame, art)
    if len(places) <= allowed * len(art.spread):
        return set()
    zones = [zone for zone in frame.zones if not zone.is_empty()]
    zones = [zone for zone in zones if zone.name in redrawn] or zones
    points = shapely.points(np.c_[places.real, places.imag][:: len(places) // 50 + 1])
    gaps = [shapely.distance(to_image(frame, zone_shape(frame, zone)), points) for zone in zones]
    counts = np.bincount(np.argmin(gaps, axis=0), minlength=len(zones))
    return {zone.name for zone, count in zip(zones, counts, strict=True) if 2 * count >= counts.max()}


def _route(document: Document, source: int, targets: set[int]) -> list[tuple[int, int]]:
    """Each target, after the frame that is the best guess at its pose.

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


def _moved(marked: Frame, rig: Rig, match: Match, target: Frame, art: Art) -> tuple[Frame, set[str]]:
    """The marks in the target's coordinates, and the names of those in doubt or bent out of shape."""

    def place(position: Vec) -> complex:
        return complex(*marked.to_image(*position))

    def position(at: complex, was: Vec) -> Vec:
        # The move is rounded and not the result, so that an exact shift keeps every decimal.
        x, y = target.to_hull(at.real, at.imag)
        dx, dy = rounded((x - was[0], y - was[1]), _DECIMALS)
        return rounded((was[0] + dx, was[1] + dy), 6)

    places = {vertex: place(at) for vertex, at in marked.vertices.items()}
    owners = {zone.name: [i for i, p in enumerate(rig.parts) if p.zone == zone.name] for zone in marked.zones}
    wishes = {
        zone.name: {v: _carried(rig, match, owners[zone.name], places[v]) for v in zone.vertex_ids()}
        for zone in marked.zones
    }
    unsure = {
        part.zone or part.point or "" for part, flag in zip(rig.parts, match.doubts, strict=True) if flag
    }
    boxes = [zone for zone in marked.zones if zone.is_box and zone.triangles]
    for zone in boxes:
        (part,) = owners[zone.name]
        corners = {vertex: places[vertex] for vertex in zone.vertex_ids()}
        wishes[zone.name], doubt = moved_box(rig, match, part, art, corners, keep_size=zone.kind == "push")
        if not doubt:
            unsure.discard(zone.name)
    agreed = _agreed(rig, match, owners, wishes) | joined_boxes(boxes, places, wishes)
    hosts = [index for index, part in enumerate(rig.parts) if part.point is None]
    for vertex in marked.loose_ids():
        agreed[vertex] = _carried(rig, match, hosts, places[vertex])

    vertices = {vertex: position(agreed[vertex], was) for vertex, was in marked.vertices.items()}
    rigid = {
        v
        for z in marked.zones
        if z.is_box or not any(match.redrawn[i] for i in owners[z.name])
        for v in z.vertex_ids()
    }
    for zone in marked.zones:
        for vertex in sorted(zone.vertex_ids() - rigid):
            at = _drawn_in(rig.art, places[vertex], art, agreed[vertex])
            if at != agreed[vertex]:
                trial = {**vertices, vertex: position(at, marked.vertices[vertex])}
                if all(repair_mesh(trial, z.triangles) for z in marked.zones if vertex in z.vertex_ids()):
                    vertices = trial
                    rigid.add(vertex)
    zones, crossed = [], set()
    for zone in marked.zones:
        mine, wished = owners[zone.name], wishes[zone.name]
        slack = 1 + _TORN * sum(rig.parts[index].patch.radius for index in mine)
        if any(abs(agreed[vertex] - at) > slack for vertex, at in wished.items()):
            unsure.add(zone.name)
        triangles = repair_mesh(vertices, zone.triangles) if zone.triangles else ()
        if triangles is None:
            triangles = zone.triangles
            crossed.add(zone.name)
        circles = tuple(
            (*position(_carried(rig, match, mine, place((x, y))), (x, y)), r) for x, y, r in zone.circles
        )
        zones.append(replace(zone, triangles=triangles, circles=circles))

    motions = {part.point: motion for part, motion in zip(rig.parts, match.motions, strict=True)}
    points = tuple(
        replace(
            point,
            position=position(motions[point.name](place(point.position)), point.position),
            angle=normal_angle(point.angle - round(math.degrees(motions[point.name].turn), 1)),
        )
        for point in marked.points
    )
    marks = replace(target, vertices=vertices, zones=tuple(zones), points=points)
    for zone in zones:
        if zone.name in crossed:
            # No mesh has an outline that crosses itself, so the zone becomes what that outline encloses.
            lines = shapely.MultiLineString(
                [(vertices[a], vertices[b]) for a, b in boundary_edges(zone.triangles)]
            )
            marks = with_area(marks, zone, shapely.build_area(shapely.node(lines)))
    return marks, unsure | crossed


def _carried(rig: Rig, match: Match, parts: Sequence[int], place: complex) -> complex:
    """Where the nearest of these parts takes a place. At a limb's bend it turns half as far as the bend."""
    if len(parts) == 1:
        return match.motions[parts[0]](place)
    gaps = {index: rig.parts[index].shape.distance(shapely.Point(place.real, place.imag)) for index in parts}
    near = [index for index in parts if gaps[index] <= min(gaps.values()) + _ON_PART]
    for index in near:
        joint = rig.joints.get(index)
        if joint is not None and joint.is_bend and joint.parent in near:
            one, other, pivot = match.motions[index], match.motions[joint.parent], complex(joint.places[0])
            half = math.remainder(other.turn - one.turn, math.tau) / 2
            return Motion(pivot, (one(pivot) + other(pivot)) / 2, one.turn + half)(place)
    return match.motions[min(near, key=lambda index: rig.parts[index].patch.area)](place)


def _drawn_in(source: Art, was: complex, art: Art, at: complex) -> complex:
    """A vertex on redrawn art, brought as near to the art as it was marked."""
    if not len(art.spread) or not len(source.spread):
        return at
    margin = max(1.0, float(abs(source.spread - was).min()))
    nearest = complex(art.spread[abs(art.spread - at).argmin()])
    gap = abs(at - nearest)
    return nearest + (at - nearest) * margin / gap if gap > margin + 1 + max(art.size) / 160 else at


def _agreed(
    rig: Rig, match: Match, owners: Mapping[str, list[int]], wishes: Mapping[str, Mapping[int, complex]]
) -> dict[int, complex]:
    """One place for each vertex: the mean of its zones' wishes, in which a doubtful zone has little say."""
    sums: dict[int, complex] = defaultdict(complex)
    weights: dict[int, float] = defaultdict(float)
    for name, wished in wishes.items():
        weight = sum(
            math.sqrt(rig.parts[i].patch.area) * (0.1 if match.doubts[i] else 1) for i in owners[name]
        )
        for vertex, at in wished.items():
            sums[vertex] += weight * at
            weights[vertex] += weight
    return {vertex: sums[vertex] / weights[vertex] for vertex in sums}
