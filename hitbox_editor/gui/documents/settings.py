"""Changing a zone's or a point's name or settings on every frame where it is the same thing."""

from collections.abc import Sequence
from typing import Any

from hitbox_editor.edits import items
from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.namesakes import (
    animated_with,
    is_renamed_with,
    like_namesakes,
    relatives,
    with_settings,
)
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.documents.session import Session, edited
from hitbox_editor.model import ZONE_KINDS, Frame


def frames_in(session: Session, scope: str) -> Sequence[int]:
    """Returns the frames of a scope: `file`, `animation` or `selected`. Each includes the selected ones."""
    document, index = session.committed, session.index
    wider: Sequence[int] = ()
    if scope == "file":
        wider = relatives(document, index)
    elif scope == "animation":
        wider = session.sequence if session.chosen_animation else animated_with(document, index)
    return list(dict.fromkeys((*session.frame_range, *wider)))


def change_settings(session: Session, label: str, selection: Selection, **settings: Any) -> None:
    """Sets fields of the selected zones and points throughout the session's scope, as one undo step.

    In the scope `file`, frames that are not selected keep a setting in which they differed.
    """
    session.interrupt()
    source, indices = session.frame, frames_in(session, session.scope)
    forced = {session.document.frames[index].name for index in session.frame_range}

    def change(frame: Frame) -> Frame:
        force = session.scope != "file" or frame.name in forced
        for zone in (zone for zone in source.zones if zone.name in selection.zones):
            frame = with_settings(frame, source, zone, settings, force=force)
        for point in (point for point in source.points if point.name in selection.points):
            frame = with_settings(frame, source, point, settings, force=force)
        return frame

    session.edit_document(label, lambda whole: each_frame(whole, indices, lambda f: edited(f, change)))


def rename(session: Session, item: Selection, name: str, *, is_new: bool = False) -> bool:
    """Renames a zone or a point throughout the session's scope, makes it like its namesakes, and selects it.

    One that `is_new` is renamed on the current frame alone, as part of the last undo step. A new zone that
    is named after a kind takes that kind. Returns False if the name was refused.
    """
    before, frames = session.frame, session.document.frames

    def edit(frame: Frame) -> Frame:
        after = items.rename(frame, item, name)
        added = items.added(frame, after)
        if is_new and name in ZONE_KINDS:
            after = items.change_zones(after, added.zones, kind=name)
        return like_namesakes(after, added, session.committed, session.index)

    if is_new:
        done = session.amend(edit)
    else:
        wider = (
            i for i in frames_in(session, session.scope) if is_renamed_with(frames[i], before, item, name)
        )
        indices = list(dict.fromkeys((*session.frame_range, *wider)))
        done = session.edit_document(
            "Rename", lambda whole: each_frame(whole, indices, lambda f: edited(f, edit))
        )
    session.select(items.renamed(before, session.frame, item))
    if step := session.history.last if done and session.frame != before else None:
        step.after = step.after._replace(selection=session.selection)
        session.kind = session.zone.kind if session.zone and item.zones else session.kind
    return done
