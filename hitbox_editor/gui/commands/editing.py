"""Commands on the current frame's selection."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from hitbox_editor.edits import combine, items, mirror, shapes, transform, vertices
from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.edits.twins import vertex_twins, with_twins
from hitbox_editor.geometry.triangulate import Edge
from hitbox_editor.gui.dialogs.numbers import edit_by_numbers
from hitbox_editor.gui.widgets.controls import NumberBox
from hitbox_editor.model import Document, Frame, Triangle, Zone
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import parse_json
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.encode import to_data

if TYPE_CHECKING:
    from hitbox_editor.gui.shell.window import MainWindow


def undo(window: MainWindow) -> None:
    window.canvas.take_back() if window.canvas.tool.has_points() else window.session.undo()


def delete(window: MainWindow) -> None:
    """Zones and points go from every selected frame. Vertices mean something on this one only."""
    session, selection = window.session, window.session.selection
    edit = session.edit if selection.vertices or selection.circles else session.edit_range
    if edit("Delete", lambda frame: transform.delete(frame, selection)):
        session.select(Selection())


def copy(window: MainWindow) -> None:
    """The clipboard holds a hitbox file of one frame, so it crosses between editors too."""
    part = items.extract(window.session.frame, window.session.selection)
    marks = Frame(
        part.name, part.size, part.origin, vertices=part.vertices, zones=part.zones, points=part.points
    )
    QGuiApplication.clipboard().setText(json.dumps(to_data(Document((marks,)), convex=False)))
    window.workspace.tell("Copied the selection." if window.session.selection else "Copied the whole frame.")


def cut(window: MainWindow) -> None:
    copy(window)
    delete(window)


def paste(window: MainWindow) -> None:
    """Paste on every selected frame, in place of namesakes. On the frame that it came from, as a copy."""
    session = window.session
    try:
        source = from_data(parse_json(QGuiApplication.clipboard().text()), Path()).frames[0]
    except HitboxError:
        window.workspace.refuse("The clipboard holds no zones or points.")
        return
    frame = session.frame
    taken = [zone.name for zone in source.zones if frame.zone(zone.name)]
    taken += [point.name for point in source.points if frame.point(point.name)]
    if len(session.frame_range) > 1:
        session.edit_range("Paste", lambda each: items.paste(each, source)[0])
    elif taken and source.name == frame.name:
        _add(window, "Paste", source, as_copies=True)
    else:
        _add(window, "Paste", source, as_copies=False)
        window.workspace.tell(f"Replaced {', '.join(taken)}." if taken else "")


def duplicate(window: MainWindow) -> None:
    _add(window, "Duplicate", items.extract(window.session.frame, window.session.selection), as_copies=True)


def _add(window: MainWindow, label: str, source: Frame, *, as_copies: bool) -> None:
    window.session.interrupt()
    pasted, added = items.paste(window.session.frame, source, as_copies=as_copies)
    window.session.edit(label, lambda _: pasted, added)


def step_selection(window: MainWindow, step: int) -> None:
    """Select the next vertex of the current zone or, with none, the next handle of the frame."""
    session = window.session
    free, zone = everything(session.frame), session.zone
    ids = free.vertices & zone.vertex_ids() if zone and zone.triangles else free.vertices
    handles = [Selection(frozenset({vertex})) for vertex in sorted(ids)]
    handles += [
        Selection(circles=frozenset({key})) for key in sorted(free.circles) if not zone or key[0] == zone.name
    ]
    if handles:
        place = handles.index(session.selection) + step if session.selection in handles else min(step, 0)
        session.select(handles[place % len(handles)])
        window.canvas.reveal(session.selection.centre(session.frame))


def new_zone(window: MainWindow) -> None:
    name = items.new_zone_name(window.session.frame)
    if window.session.edit("New zone", lambda frame: frame.with_zone(Zone(name)), Selection(zones=(name,))):
        window.workspace.tell(f"The next shape that you draw goes into “{name}”. Press F2 to name it.")


def rename(window: MainWindow) -> None:
    selection = window.session.selection
    window.session.interrupt()
    named = [Selection(zones=(name,)) for name in selection.zones]
    window.canvas.name_field.ask(
        [*named, *(Selection(points=frozenset({name})) for name in sorted(selection.points))]
    )


def mirrored_copy(window: MainWindow) -> None:
    session = window.session
    session.interrupt()
    result, selection, names = session.frame, session.selection, []
    for name in selection.zones:
        result, copy_name = mirror.mirrored_copy(result, name)
        names.append(copy_name)
    for name in sorted(selection.points):
        result = mirror.mirrored_point(result, name)
    session.edit("Mirrored copy", lambda _: result, Selection(zones=tuple(names)))


def toggle_mirror(window: MainWindow) -> None:
    session, before = window.session, window.session.frame
    on = before.mirror_x is None
    if session.edit("Live mirror", lambda frame: mirror.set_live_mirror(frame, on)) and on:
        said = ["Edit one side, and the other follows."]
        if set(before.vertices.values()) != set(session.frame.vertices.values()):
            said.insert(0, "The right side was changed to match the left.")
        if alone := [zone.name for zone in session.frame.zones if zone.twin is None and not zone.is_empty()]:
            said.append(f"Not symmetric, and left alone: {', '.join(alone)}.")
        window.workspace.tell(" ".join(said))


def toggle_zones(window: MainWindow, field: str, label: str) -> None:
    names = window.session.selection.zones
    on = not all(getattr(zone, field) for zone in window.session.frame.zones if zone.name in names)
    window.session.edit(label, lambda frame: items.change_zones(frame, names, **{field: on}))


def shift_zone(window: MainWindow, step: int) -> None:
    name = window.session.selection.zones[0]
    place = [zone.name for zone in window.session.frame.zones].index(name) + step
    window.session.edit("Reorder zones", lambda frame: items.reorder_zone(frame, name, place))


def combine_zones(window: MainWindow, label: str, edit: Callable[[Frame, Sequence[str]], Frame]) -> None:
    names = window.session.selection.zones
    if window.session.edit(label, lambda frame: edit(frame, names)):
        window.session.select(Selection(zones=window.session.selection.zones[:1]))


def weld(window: MainWindow) -> None:
    ids = window.session.selection.vertices

    def both_sides(frame: Frame) -> Frame:
        twins = with_twins(frame, Selection(ids)).vertices - ids
        frame = vertices.weld(frame, ids)
        return vertices.weld(frame, twins) if len(twins) == len(ids) > 1 else frame

    window.session.edit("Weld", both_sides)


def detach(window: MainWindow) -> None:
    selection, frame = window.session.selection, window.session.frame
    ids = with_twins(frame, selection.spelled_out(frame)).vertices
    twins = [zone.twin for zone in frame.zones if zone.name in selection.zones and zone.twin]
    zones = [*selection.zones, *(twins if frame.mirror_x is not None else ())]
    window.session.edit("Detach", lambda frame: vertices.detach(frame, ids, zones))


def close_gaps(window: MainWindow) -> None:
    from hitbox_editor.geometry import gaps

    before = window.session.document
    if window.session.edit("Close gaps", gaps.close_gaps) and window.session.document == before:
        window.workspace.tell("There are no hairline gaps between the zones.")


def _selected_triangle(window: MainWindow, count: int) -> tuple[Zone, Triangle]:
    """A triangle of which the selected vertices are an edge or the corners."""
    session, ids = window.session, window.session.selection.vertices
    for zone in sorted(session.frame.zones, key=lambda zone: zone is not session.zone):
        for triangle in zone.triangles:
            if len(ids) == count and ids <= set(triangle):
                return zone, triangle
    raise HitboxError(
        "Select the two ends of an edge." if count == 2 else "Select the three corners of a triangle."
    )


def _selected_edge(window: MainWindow) -> tuple[Zone, Edge]:
    zone, _ = _selected_triangle(window, 2)
    a, b = sorted(window.session.selection.vertices)
    return zone, (a, b)


def flip_edge(window: MainWindow, found: tuple[Zone, Edge] | None = None) -> None:
    zone, edge = found or _selected_edge(window)

    def both_sides(frame: Frame) -> Frame:
        twins = vertex_twins(frame)
        frame = vertices.flip_edge(frame, zone.name, edge)
        if zone.twin and zone.twin != zone.name and all(vertex in twins for vertex in edge):
            try:
                return vertices.flip_edge(frame, zone.twin, (twins[edge[0]], twins[edge[1]]))
            except HitboxError:
                pass  # The twin has the same area in other triangles.
        return frame

    window.session.edit("Flip edge", both_sides)


def split_edge(window: MainWindow, found: tuple[Zone, Edge] | None = None) -> None:
    _, edge = found or _selected_edge(window)
    frame = window.session.frame
    middle, fresh = Selection(frozenset(edge)).centre(frame), Selection(frozenset({frame.next_id()}))
    window.session.edit("Insert vertex", lambda frame: vertices.insert_vertex(frame, edge, middle), fresh)


def remove_triangle(window: MainWindow, found: tuple[Zone, Triangle] | None = None) -> None:
    zone, triangle = found or _selected_triangle(window, 3)
    window.session.edit("Remove triangle", lambda frame: shapes.remove_triangle(frame, zone.name, triangle))


def add_by_numbers(window: MainWindow, what: str) -> None:
    """Place a landmark or a muzzle without the mouse."""
    session, before = window.session, window.session.frame

    def add(frame: Frame, x: float, y: float, angle: float = 0) -> Frame:
        if what == "landmark":
            return vertices.add_landmark(frame, (x, y))
        return items.place_point(frame, items.new_point_name(frame, x), (x, y), angle)

    fields = [(NumberBox("x"), 0.0), (NumberBox("y"), 0.0)]
    fields += [(NumberBox("Angle", -360, 360, suffix="°"), 90.0)] if what == "muzzle" else []
    edit_by_numbers(window, session, f"Add {what}", fields, add)
    if fresh := session.frame.vertices.keys() - before.vertices.keys():
        session.select(Selection(session.selection.vertices | {min(fresh)}))


def simplify(window: MainWindow) -> None:
    session = window.session
    names = session.selection.zones or [zone.name for zone in session.frame.zones if not zone.locked]
    tolerance = NumberBox("Outlines may move by", 0, 100, suffix=" px")
    tolerance.setSingleStep(0.25)
    edit_by_numbers(
        window, session, "Simplify", [(tolerance, 1)], lambda frame, by: combine.simplify(frame, names, by)
    )


def transform_by_numbers(window: MainWindow) -> None:
    selection = window.session.selection or everything(window.session.frame)

    def edit(frame: Frame, dx: float, dy: float, turn: float, sx: float, sy: float) -> Frame:
        pivot, scale = selection.centre(frame), (sx / 100, sy / 100)
        return transform.transform(frame, selection, pivot, turn=turn, scale=scale, shift=(dx, dy))

    fields = [
        (NumberBox("Move x"), 0.0),
        (NumberBox("Move y"), 0.0),
        (NumberBox("Turn", -360, 360, suffix="°"), 0.0),
    ]
    fields += [(NumberBox(f"Scale {axis}", -10000, 10000, suffix="%"), 100.0) for axis in "xy"]
    edit_by_numbers(window, window.session, "Move, turn and scale", fields, edit)


def centre_origin(window: MainWindow) -> None:
    window.session.edit(
        "Move origin", lambda frame: transform.set_origin(frame, (frame.size[0] / 2, frame.size[1] / 2))
    )
