"""Changing the settings of a zone or a point on every frame where its name means the same thing."""

from collections.abc import Sequence
from typing import Any

from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.namesakes import animated_with, relatives, with_settings
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.documents.session import Session, edited
from hitbox_editor.model import Frame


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
