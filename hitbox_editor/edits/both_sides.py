"""Edits that change no outline, which live mirroring cannot detect, so each is repeated on the twin."""

import contextlib

from hitbox_editor.edits import vertices
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import vertex_twins, with_twins
from hitbox_editor.geometry.triangulate import Edge
from hitbox_editor.model import Frame, Zone
from hitbox_editor.runtime.errors import HitboxError


def weld(frame: Frame, ids: frozenset[int]) -> Frame:
    twins = with_twins(frame, Selection(ids)).vertices - ids
    frame = vertices.weld(frame, ids)
    return vertices.weld(frame, twins) if len(twins) == len(ids) > 1 else frame


def detach(frame: Frame, selection: Selection) -> Frame:
    ids = with_twins(frame, selection.spelled_out(frame)).vertices
    twins = [zone.twin for zone in frame.zones if zone.name in selection.zones and zone.twin]
    return vertices.detach(frame, ids, [*selection.zones, *(twins if frame.mirror_x is not None else ())])


def flip_edge(frame: Frame, zone: Zone, edge: Edge) -> Frame:
    twins = vertex_twins(frame)
    frame = vertices.flip_edge(frame, zone.name, edge)
    if zone.twin and zone.twin != zone.name and all(vertex in twins for vertex in edge):
        with contextlib.suppress(HitboxError):  # The twin may be triangulated differently.
            return vertices.flip_edge(frame, zone.twin, (twins[edge[0]], twins[edge[1]]))
    return frame
