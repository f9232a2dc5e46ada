"""Commands on several frames, each one undo step."""

import contextlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hitbox_editor.art import frames as art
from hitbox_editor.edits import frames, items, spans, transform
from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.panels.autofit import AutofitPanel
from hitbox_editor.gui.tasks import with_progress
from hitbox_editor.gui.widgets.controls import text_field
from hitbox_editor.gui.widgets.messages import ask
from hitbox_editor.model import Document, Frame, Zone
from hitbox_editor.model.names import counted
from hitbox_editor.model.progress import Cancelled, Progress
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from hitbox_editor.autofit.frame import FitOptions


def targets(ctx: Context) -> list[int]:
    """Returns the selected frames if there are several, else the current animation's, else all."""
    session = ctx.session
    session.interrupt()
    if len(session.frame_range) > 1:
        return list(session.frame_range)
    around = (each.frames for each in session.document.animations if session.index in each.frames)
    return list(
        dict.fromkeys(session.sequence if session.chosen_animation else next(around, session.sequence))
    )


def _may_replace(ctx: Context, label: str, indices: Sequence[int], names: Collection[str]) -> bool:
    """Asks before replacing zones or points on frames that the user has not picked."""
    every = ctx.session.committed.frames
    affected = sum(any(every[i].zone(name) or every[i].point(name) for name in names) for i in indices)
    if not affected or len(ctx.session.frame_range) > 1:
        return True
    text = f"This replaces zones or points on {counted(affected, 'frame')}. Select frames to change fewer."
    return ask(ctx.window, label, text, "Replace") == "Replace"


def _run(ctx: Context, label: str, job: Callable[[Document, Progress], Document]) -> None:
    session = ctx.session
    session.interrupt()
    before = session.committed
    try:
        after = with_progress(ctx.window, label, lambda progress: job(before, progress))
    except Cancelled:
        ctx.workspace.tell(f"{label}: cancelled, and nothing changed.")
        return
    session.edit_document(label, lambda _: after)
    changed = [new for old, new in zip(before.frames, after.frames, strict=True) if old != new]
    flagged = sum(bool(frame.review) for frame in changed)
    review = f" {counted(flagged, 'frame is', 'frames are')} flagged for review." if flagged else ""
    ctx.workspace.tell(f"{label}: changed {counted(len(changed), 'frame')}.{review}")


def on_each(ctx: Context, label: str, indices: Sequence[int], edit: Callable[[Frame], Frame]) -> None:
    _run(ctx, label, lambda document, progress: each_frame(document, indices, edit, progress))


def _others(ctx: Context) -> list[int]:
    others = [index for index in targets(ctx) if index != ctx.session.index]
    if not others:
        raise HitboxError("This frame is alone in its animation. Select other frames in the timeline.")
    return others


def copy_to_frames(ctx: Context) -> None:
    """Copies every zone and point of the current frame to the other target frames."""
    indices, source = _others(ctx), ctx.session.frame
    if _may_replace(ctx, "Copy all to frames", indices, source.item_names()):
        on_each(ctx, "Copy all to frames", indices, lambda frame: items.paste(frame, source)[0])


def follow(ctx: Context, *, selected: bool = False) -> None:
    """Follows the art with all of the current frame's zones and points, or only the selected ones."""
    from hitbox_editor.tracking.follow import follow_art

    indices, source, label = _others(ctx), ctx.session.index, "Follow the art"
    names = [*ctx.session.selection.zones, *ctx.session.selection.points] if selected else None
    if _may_replace(ctx, label, indices, names or ctx.session.frame.item_names()):
        _run(ctx, label, lambda whole, progress: follow_art(whole, source, indices, progress, names=names))


def interpolate(ctx: Context) -> None:
    from hitbox_editor.edits.interpolate import interpolate

    indices = targets(ctx)

    def job(document: Document, progress: Progress) -> Document:
        # In playing order, which need not be the file's.
        keys = Document(tuple(document.frames[index] for index in indices))
        run = interpolate(keys, 0, len(indices) - 1, art.with_art_hash)
        between = iter(run.frames)
        return each_frame(document, indices, lambda _: next(between), progress)

    if _may_replace(ctx, "Interpolate", indices[1:-1], ctx.session.document.frames[indices[0]].item_names()):
        _run(ctx, "Interpolate", job)


def trace_frames(ctx: Context, indices: Sequence[int] = ()) -> None:
    """Fits a zone on each frame, with the Auto-fit panel's settings, or traces the selected zone's colour."""
    from hitbox_editor.autofit.frame import cap_note, fit_frame
    from hitbox_editor.autofit.refit import own_options

    notes: list[str | None] = []
    options, name = ctx.panel(AutofitPanel).fit_options(), ctx.panel(AutofitPanel).zone_name
    selected = ctx.session.frame.zone(next(iter(ctx.session.selection.zones), None))
    if selected and not indices and (own := own_options(selected, options)).colour is not None:
        _trace_colour(ctx, selected, own)
        return

    def fitted(frame: Frame) -> Frame:
        zone = frame.zone(name)
        if frame.image is None or (zone is not None and zone.locked):
            return frame
        image = art.frame_image(frame)
        notes.append(cap_note(frame, image, options))
        return fit_frame(frame, image, options, name)

    if indices or _may_replace(ctx, "Trace frames", targets(ctx), [name]):
        on_each(ctx, "Trace frames", indices or targets(ctx), fitted)
    if note := next(filter(None, notes), None):
        ctx.workspace.tell(f"Trace frames: {note}.")


def _trace_colour(ctx: Context, model: Zone, options: "FitOptions") -> None:
    """Gives each target frame that has the colour a zone like `model`, and removes it from the others."""
    from hitbox_editor.autofit.frame import fit_colour

    def traced(frame: Frame) -> Frame:
        zone = frame.zone(model.name) or replace(model, triangles=(), circles=(), locked=False)
        if frame.image is None or zone.locked:
            return frame
        return fit_colour(frame.with_zone(zone), art.frame_image(frame), options, zone.name)

    if _may_replace(ctx, "Trace the colour", others := _others(ctx), [model.name]):
        on_each(ctx, "Trace the colour", others, traced)


def refit_frames(ctx: Context, indices: Sequence[int] = ()) -> None:
    """Fits the selected zones, or else the Auto-fit panel's, again on each frame with their own settings."""
    from hitbox_editor.autofit.frame import fit_frame
    from hitbox_editor.autofit.refit import own_options

    panel = ctx.panel(AutofitPanel)
    fallback, names = panel.fit_options(), ctx.session.selection.zones or (panel.zone_name,)

    def refitted(frame: Frame) -> Frame:
        for zone in frame.zones:
            if zone.name in names and frame.image is not None and not zone.locked:
                frame = fit_frame(frame, art.frame_image(frame), own_options(zone, fallback), zone.name)
        return frame

    if indices or _may_replace(ctx, "Refit frames", targets(ctx), names):
        on_each(ctx, "Refit frames", indices or targets(ctx), refitted)


def hold(ctx: Context, *, everywhere: bool = False) -> None:
    """Copies the selected zones to the target frames, or to all, and keeps the copies the same."""
    session, label = ctx.session, "Hold the same"
    indices = range(len(session.committed.frames)) if everywhere else targets(ctx)
    names, source = session.selection.zones, session.frame
    others = [index for index in indices if index != session.index]
    # Only a shape that would be lost is worth a question.
    differing = [i for i in others if spans.differs(source, session.committed.frames[i], names)]
    if _may_replace(ctx, label, differing, names) and session.edit_document(
        label, lambda document: spans.hold(document, session.index, names, others)
    ):
        ctx.workspace.tell(f"Held on {counted(len(others) + 1, 'frame')}: a change on one is made on all.")


def held_names(ctx: Context) -> tuple[str, ...]:
    """Returns the names of the selected zones that are held."""
    return tuple(z.name for z in ctx.session.frame.zones if z.held and z.name in ctx.session.selection.zones)


def release(ctx: Context) -> None:
    names = held_names(ctx)
    ctx.session.edit_range("Stop holding", lambda frame: items.change_zones(frame, names, held=None))


def origin_to_frames(ctx: Context) -> None:
    indices, origin = _others(ctx), ctx.session.frame.origin
    on_each(ctx, "Set origin on frames", indices, lambda frame: transform.set_origin(frame, origin))


def delete_from_frames(ctx: Context) -> None:
    """Deletes the selected zones and points by name or, with none selected, clears the selected frames."""
    session = ctx.session
    named = Selection(points=session.selection.points, zones=session.selection.zones)
    if named:
        on_each(ctx, "Delete from frames", targets(ctx), lambda frame: transform.delete(frame, named))
    else:
        on_each(ctx, "Clear frames", session.frame_range, frames.cleared)


def rename_on_frames(ctx: Context) -> None:
    from hitbox_editor.gui.dialogs.base import FormDialog

    item, indices = ctx.session.selection, targets(ctx)
    dialog = FormDialog(ctx.window, f"Rename on {counted(len(indices), 'frame')}", "Rename")
    field = text_field("Name", items.name_of(item))
    field.selectAll()
    dialog.form.addRow("Name", field)
    field.setFocus()
    if dialog.run():
        name, before = field.text().strip(), ctx.session.frame
        on_each(ctx, "Rename on frames", indices, lambda frame: items.rename(frame, item, name))
        ctx.session.select(items.renamed(before, ctx.session.frame, item))


def accept_art(ctx: Context) -> None:
    def accepted(frame: Frame) -> Frame:
        with contextlib.suppress(HitboxError):
            # A flag is about the hull, so it outlasts a repaint and takes a second acceptance.
            review = frame.review if art.is_stale(frame) else False
            return replace(art.accept_art(frame), review=review) if frame.is_annotated() else frame
        return frame

    on_each(ctx, "Accept the art", ctx.session.frame_range, accepted)


def drop_frames(ctx: Context) -> None:
    indices = set(ctx.session.frame_range)
    ctx.session.edit_document("Drop frames", lambda document: frames.drop_frames(document, indices))


def next_flagged(ctx: Context) -> None:
    """Goes to the next flagged frame, and selects the zones and points that its flag names."""
    session, flagged = ctx.session, sorted(ctx.checker.art_problems)
    if flagged:
        session.go_to(next((index for index in flagged if index > session.index), flagged[0]))
        if names := session.frame.flagged_names():
            session.select(Selection(points=frozenset(names), zones=tuple(names)))
