"""Keeping zones that meet on one frame together on another."""

import contextlib
import math
from collections.abc import Collection
from dataclasses import replace
from itertools import permutations

import shapely

from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.transform import move
from hitbox_editor.geometry.gaps import WIDEST_GAP
from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.model import Frame, Vec
from hitbox_editor.runtime.errors import HitboxError

_APART = 3.0
"""Pixels. Boxes on rigid parts that are farther apart than this have come apart with their art."""


def seam_positions(source: Frame, target: Frame, free: Collection[str]) -> dict[int, Vec]:
    """Returns where the target has the vertices that the source's `free` outlines share with other zones."""
    positions: dict[int, Vec] = {}
    for zone in source.zones:
        staying = target.zone(zone.name)
        if zone.name not in free and staying and len(staying.vertex_ids()) == len(zone.vertex_ids()):
            pairs = zip(sorted(zone.vertex_ids()), sorted(staying.vertex_ids()), strict=True)
            positions |= {old: target.vertices[new] for old, new in pairs}
    shared = {v for zone in source.zones if zone.name in free and not zone.is_box for v in zone.vertex_ids()}
    return {vertex: at for vertex, at in positions.items() if vertex in shared}


def bridge_gaps(source: Frame, frame: Frame, free: Collection[str], rigid: Collection[str]) -> Frame:
    """Returns the frame with the `free` zones extended to those of their kind that they touch on the source.

    A box also closes a new hairline gap. The `rigid` zones fit their art exactly, so such an outline stays
    as it is, and two such boxes may come apart.
    """
    was = {zone.name: zone_shape(source, zone) for zone in source.zones}
    for name, other in permutations(sorted(was, key=lambda name: (name in rigid, -was[name].area)), 2):
        zone, neighbour = frame.zone(name), frame.zone(other)
        if name not in free or not zone or not zone.triangles or not neighbour or zone.kind != neighbour.kind:
            continue
        line = shapely.shortest_line(zone_shape(frame, zone), zone_shape(frame, neighbour))
        if line is None or not line.length or (name in rigid and not zone.is_box):
            continue
        before = was[name].distance(was[other])
        has_opened = before == 0 and (line.length <= _APART or name not in rigid or other not in rigid)
        if has_opened or (zone.is_box and neighbour.is_box and line.length <= WIDEST_GAP < before):
            start, end = line.coords
            vertex = min(sorted(zone.vertex_ids()), key=lambda v: math.dist(frame.vertices[v], end))
            x, y = start if zone.is_box else frame.vertices[vertex]
            dx, dy = end[0] - x, end[1] - y
            if all(value % 0.5 == 0 for value in frame.vertices[vertex]):
                dx, dy = (math.copysign(math.ceil(round(abs(step), 6)), step) for step in (dx, dy))
            with contextlib.suppress(HitboxError):  # The move would change a locked zone, or cross itself.
                selection = Selection(vertices=frozenset({vertex}))
                grown = move(replace(frame, mirror_x=None), selection, dx, dy)
                frame = replace(grown, mirror_x=frame.mirror_x)
    return frame
