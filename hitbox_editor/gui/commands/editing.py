"""Commands on the current frame's selection."""

import json
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from hitbox_editor.edits import both_sides, combine, items, mirror, shapes, transform, vertices
from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.geometry.triangulate import Edge
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.settings import change_settings
from hitbox_editor.gui.widgets.controls import NumberBox
from hitbox_editor.model import Document, Frame, Triangle, Zone
from hitbox_editor.model.names import mirrored_name
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import parse_json
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.encode import to_data


def undo(ctx: Context) -> None:
    ctx.canvas.take_back() if ctx.canvas.tool.has_points() else ctx.session.undo()


def delete(ctx: Context) -> None:
    """Deletes zones and points from every selected frame, or vertices and circles from this one."""
    session, selection = ctx.session, ctx.session.selection
    if session.edit_selection("Delete", lambda frame: transform.delete(frame, selection)):
        session.select(Selection())


def copy(ctx: Context) -> None:
    """Copies the selection as a one-frame hitbox file, so that another editor can paste it too."""
    part = items.extract(ctx.session.frame, items.whole_zones(ctx.session.frame, ctx.session.selection))
    frame = Frame(
        part.name, part.size, part.origin, vertices=part.vertices, zones=part.zones, points=part.points
    )
    QGuiApplication.clipboard().setText(json.dumps(to_data(Document((frame,)), convex=False)))
    ctx.workspace.tell("Copied the selection." if ctx.session.selection else "Copied the whole frame.")


def cut(ctx: Context) -> None:
    copy(ctx)
    delete(ctx)


def paste(ctx: Context) -> None:
    """Pastes on the selected frames, replacing items of the same name. On its own frame, adds copies."""
    session = ctx.session
    try:
        source = from_data(parse_json(QGuiApplication.clipboard().text()), Path()).frames[0]
    except HitboxError:
        ctx.workspace.refuse("The clipboard holds no zones or points.")
        return
    frame = session.frame
    taken = [zone.name for zone in source.zones if frame.zone(zone.name)]
    taken += [point.name for point in source.points if frame.point(point.name)]
    if len(session.frame_range) > 1:
        session.edit_range("Paste", lambda each: items.paste(each, source)[0])
    elif taken and source.name == frame.name:
        _add(ctx, "Paste", source, as_copies=True)
    else:
        _add(ctx, "Paste", source, as_copies=False)
        ctx.workspace.tell(f"Replaced {', '.join(taken)}." if taken else "")


def duplicate(ctx: Context) -> None:
    _add(ctx, "Duplicate", items.extract(ctx.session.frame, ctx.session.selection), as_copies=True)


def _add(ctx: Context, label: str, source: Frame, *, as_copies: bool) -> None:
    ctx.session.interrupt()
    pasted, added = items.paste(ctx.session.frame, source, as_copies=as_copies)
    # Naming several copies in turn would break up the selection, which is about to be moved.
    with ctx.canvas.making(keep_kinds=True) if as_copies and len(added) == 1 else nullcontext():
        ctx.session.edit(label, lambda _: pasted, added)


def step_selection(ctx: Context, step: int) -> None:
    """Selects the next vertex of the current zone or, with none, the next handle of the frame."""
    session = ctx.session
    free, zone = everything(session.frame), session.zone
    ids = free.vertices & zone.vertex_ids() if zone and zone.triangles else free.vertices
    handles = [Selection(frozenset({vertex})) for vertex in sorted(ids)]
    handles += [
        Selection(circles=frozenset({key})) for key in sorted(free.circles) if not zone or key[0] == zone.name
    ]
    if handles:
        index = handles.index(session.selection) + step if session.selection in handles else min(step, 0)
        session.select(handles[index % len(handles)])
        ctx.canvas.reveal(session.selection.centre(session.frame))


def new_zone(ctx: Context) -> None:
    name = items.new_zone_name(ctx.session.frame)
    with ctx.canvas.making():
        ctx.session.edit("New zone", lambda frame: frame.with_zone(Zone(name)), Selection(zones=(name,)))
    ctx.workspace.tell("Type a name and press Enter. The next shape that you draw goes into this zone.")


def rename(ctx: Context) -> None:
    selection = ctx.session.selection
    ctx.session.interrupt()
    named = [Selection(zones=(name,)) for name in selection.zones]
    ctx.canvas.name_field.ask(
        [*named, *(Selection(points=frozenset({name})) for name in sorted(selection.points))]
    )


def mirrored_copy(ctx: Context) -> None:
    ctx.session.interrupt()
    selection = ctx.session.selection
    result, copies = mirror.mirrored_copies(ctx.session.frame, selection)
    # A copy of `left_wing` has its name already.
    is_unnamed = len(selection) == 1 and all(
        mirrored_name(n) == n for n in (*selection.zones, *selection.points)
    )
    with ctx.canvas.making(keep_kinds=True) if is_unnamed else nullcontext():
        ctx.session.edit("Mirrored copy", lambda _: result, copies)


def toggle_mirror(ctx: Context) -> None:
    session, before = ctx.session, ctx.session.frame
    on = before.mirror_x is None
    if session.edit("Live mirror", lambda frame: mirror.set_live_mirror(frame, on)) and on:
        said = ["Edit one side, and the other follows."]
        if set(before.vertices.values()) != set(session.frame.vertices.values()):
            said.insert(0, "The right side was changed to match the left.")
        if alone := [zone.name for zone in session.frame.zones if zone.twin is None and not zone.is_empty()]:
            said.append(f"Not symmetric, and left alone: {', '.join(alone)}.")
        ctx.workspace.tell(" ".join(said))


def toggle_zones(ctx: Context, field: str, label: str) -> None:
    names = ctx.session.selection.zones
    on = not all(getattr(zone, field) for zone in ctx.session.frame.zones if zone.name in names)
    change_settings(ctx.session, label, Selection(zones=names), **{field: on})


def shift_zone(ctx: Context, step: int) -> None:
    name = ctx.session.selection.zones[0]
    index = [zone.name for zone in ctx.session.frame.zones].index(name) + step
    ctx.session.edit("Reorder zones", lambda frame: items.reorder_zone(frame, name, index))


def combine_zones(ctx: Context, label: str, edit: Callable[[Frame, Sequence[str]], Frame]) -> None:
    names = ctx.session.selection.zones
    if ctx.session.edit(label, lambda frame: edit(frame, names)):
        ctx.session.select(Selection(zones=ctx.session.selection.zones[:1]))


def weld(ctx: Context) -> None:
    ids = ctx.session.selection.vertices
    ctx.session.edit("Weld", lambda frame: both_sides.weld(frame, ids))


def detach(ctx: Context) -> None:
    selection = ctx.session.selection
    ctx.session.edit("Detach", lambda frame: both_sides.detach(frame, selection))


def close_gaps(ctx: Context) -> None:
    from hitbox_editor.geometry import gaps

    before = ctx.session.document
    if ctx.session.edit("Close gaps", gaps.close_gaps) and ctx.session.document == before:
        ctx.workspace.tell("There are no hairline gaps between the zones.")


def _selected_triangle(ctx: Context, count: int) -> tuple[Zone, Triangle]:
    """Returns a zone and its triangle that has all of the `count` selected vertices as corners."""
    session, ids = ctx.session, ctx.session.selection.vertices
    for zone in sorted(session.frame.zones, key=lambda zone: zone is not session.zone):
        for triangle in zone.triangles:
            if len(ids) == count and ids <= set(triangle):
                return zone, triangle
    raise HitboxError(
        "Select the two ends of an edge." if count == 2 else "Select the three corners of a triangle."
    )


def _selected_edge(ctx: Context) -> tuple[Zone, Edge]:
    zone, _ = _selected_triangle(ctx, 2)
    a, b = sorted(ctx.session.selection.vertices)
    return zone, (a, b)


def flip_edge(ctx: Context, found: tuple[Zone, Edge] | None = None) -> None:
    zone, edge = found or _selected_edge(ctx)
    ctx.session.edit("Flip edge", lambda frame: both_sides.flip_edge(frame, zone, edge))


def split_edge(ctx: Context, found: tuple[Zone, Edge] | None = None) -> None:
    _, edge = found or _selected_edge(ctx)
    frame = ctx.session.frame
    middle, fresh = Selection(frozenset(edge)).centre(frame), Selection(frozenset({frame.next_id()}))
    ctx.session.edit("Insert vertex", lambda frame: vertices.insert_vertex(frame, edge, middle), fresh)


def remove_triangle(ctx: Context, found: tuple[Zone, Triangle] | None = None) -> None:
    zone, triangle = found or _selected_triangle(ctx, 3)
    ctx.session.edit("Remove triangle", lambda frame: shapes.remove_triangle(frame, zone.name, triangle))


def add_by_numbers(ctx: Context, what: str) -> None:
    """Places a landmark or a muzzle without the mouse."""
    from hitbox_editor.gui.dialogs.numbers import edit_by_numbers

    ctx.session.interrupt()
    session, before = ctx.session, ctx.session.frame

    def add(frame: Frame, x: float, y: float, angle: float = 0) -> Frame:
        if what == "landmark":
            return vertices.add_landmark(frame, (x, y))
        return items.place_point(frame, items.new_point_name(frame, x), (x, y), angle)

    fields = [(NumberBox("x"), 0.0), (NumberBox("y"), 0.0)]
    fields += [(NumberBox("Angle", -360, 360, suffix="°"), 90.0)] if what == "muzzle" else []
    with ctx.canvas.making():
        edit_by_numbers(ctx, f"Add {what}", fields, add)
    if fresh := session.frame.vertices.keys() - before.vertices.keys():
        session.select(Selection(session.selection.vertices | {min(fresh)}))


def simplify(ctx: Context) -> None:
    from hitbox_editor.gui.dialogs.numbers import edit_by_numbers

    session = ctx.session
    names = session.selection.zones or [zone.name for zone in session.frame.zones if not zone.locked]
    tolerance = NumberBox("Tolerance", 0, 100, suffix=" px")
    tolerance.setSingleStep(0.25)
    edit_by_numbers(ctx, "Simplify", [(tolerance, 1)], lambda frame, by: combine.simplify(frame, names, by))


def transform_by_numbers(ctx: Context) -> None:
    from hitbox_editor.gui.dialogs.numbers import edit_by_numbers

    selection = ctx.session.selection or everything(ctx.session.frame)

    def edit(
        frame: Frame, parts: Selection, dx: float, dy: float, angle: float, sx: float, sy: float
    ) -> Frame:
        pivot, scale = parts.centre(frame), (sx / 100, sy / 100)
        return transform.transform(frame, parts, pivot, rotation=angle, scale=scale, shift=(dx, dy))

    fields = [
        (NumberBox("Move x"), 0.0),
        (NumberBox("Move y"), 0.0),
        (NumberBox("Rotate", -360, 360, suffix="°"), 0.0),
    ]
    fields += [(NumberBox(f"Scale {axis}", -10000, 10000, suffix="%"), 100.0) for axis in "xy"]
    edit_by_numbers(ctx, "Move, rotate and scale", fields, edit, selection)


def centre_origin(ctx: Context) -> None:
    ctx.session.edit(
        "Move origin", lambda frame: transform.set_origin(frame, (frame.size[0] / 2, frame.size[1] / 2))
    )
