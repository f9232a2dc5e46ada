"""The mirror twins of zones, points and vertices while live mirroring is on."""

from dataclasses import replace

from hitbox_editor.edits.selection import Selection
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.model import Frame, Vec
from hitbox_editor.model.names import mirrored_name, unique_name


def reflect(position: Vec, axis: float) -> Vec:
    return rounded((2 * axis - position[0], position[1]))


def vertex_twins(frame: Frame) -> dict[int, int]:
    """Returns each vertex's opposite in its zone's twin. A vertex on the axis is its own opposite."""
    if frame.mirror_x is None:
        return {}
    loose = frame.loose_ids()
    groups = [(loose, loose)]
    groups += [
        (zone.vertex_ids(), twin.vertex_ids()) for zone in frame.zones if (twin := frame.zone(zone.twin))
    ]
    twins = {}
    for own, opposite in groups:
        at = {reflect(frame.vertices[vertex], frame.mirror_x): vertex for vertex in opposite}
        twins.update({v: at[position] for v in own if (position := rounded(frame.vertices[v])) in at})
    return twins


def with_twins(frame: Frame, selection: Selection) -> Selection:
    """Returns the selection plus the mirror twins of its vertices."""
    twins = vertex_twins(frame)
    return selection | Selection(frozenset(twins[vertex] for vertex in selection.vertices if vertex in twins))


def without_twin(frame: Frame, selection: Selection) -> Frame:
    """Returns the frame with the selected zones and points unlinked from their twins."""
    zones, points = set(selection.zones), selection.points
    return replace(
        frame,
        zones=tuple(replace(z, twin=None) if zones & {z.name, z.twin} else z for z in frame.zones),
        points=tuple(replace(p, twin=None) if points & {p.name, p.twin} else p for p in frame.points),
    )


def twin_name(name: str, taken: set[str]) -> str:
    """Returns a free name for a mirror image: `right_wing` for `left_wing`."""
    mirrored = mirrored_name(name)
    return unique_name(mirrored if mirrored != name else f"{name}_mirrored", taken)


def sided_name(frame: Frame, stem: str, x: float, taken: set[str]) -> str:
    """Returns a free name for a new item at `x`, which states its side if the item will get a twin."""
    if frame.mirror_x is not None and x != frame.mirror_x:
        stem += "_left" if x < frame.mirror_x else "_right"
    return unique_name(stem, taken)
