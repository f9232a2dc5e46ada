"""The part of Details that says which frames a setting goes to, and where the others differ."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hitbox_editor.edits.frames import each_frame
from hitbox_editor.edits.namesakes import UNSET, Item, differences, namesake, with_settings
from hitbox_editor.gui.documents.session import edited
from hitbox_editor.gui.documents.settings import frames_in
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.panels.properties import shown
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model import Frame, Point, Zone
from hitbox_editor.model.names import counted, printable
from hitbox_editor.model.palette import zone_colour

_LINES = 3


class Sharing:
    """`scope`, `text` and `button` are rows for Details to lay out."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.scope = widgets.choice("Set on", {scope: scope for scope in ("file", "animation", "selected")})
        self.scope.setToolTip(
            "The frames that get a new name, kind, colour or property, or are hidden or locked"
        )
        self.scope.setSizeAdjustPolicy(self.scope.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.text = widgets.label(role="warning", wrap=True)
        self.button = widgets.button("Use these on all frames", self._make_alike)
        self.differing: Mapping[str, list[Any]] = {}
        """By property, its values on the frames where it is not as here."""
        self.is_shared = False
        self._item: Zone | Point | None = None
        self.scope.activated.connect(self._choose)

    def show_for(self, item: Item | None) -> None:
        session = self._workspace.session
        self._item, self.differing, self.is_shared, lines = item, {}, False, []
        if item is not None:
            frames = self._having(item, "file")
            self.is_shared, self.differing = len(frames) > 1, differences(item, frames)
            count = len(session.frame_range)
            texts = (
                f"Every frame ({len(frames):,})",
                "This animation",
                f"The {count:,} selected frames" if count > 1 else "This frame only",
            )
            for row, text in enumerate(texts):
                self.scope.setItemText(row, text)
            self.scope.setCurrentIndex(self.scope.findData(session.scope))
            kinds = [each.kind for f in frames if (each := namesake(f, item)) and each.kind != item.kind]
            lines = [_line("The kind", kinds)] if kinds else []
            lines += [_line(key, values) for key, values in self.differing.items()]
        self.text.setText("\n".join(lines[:_LINES]) + (" …" if lines[_LINES:] else ""))

    def _having(self, item: Item, scope: str) -> list[Frame]:
        session = self._workspace.session
        frames = (session.document.frames[index] for index in frames_in(session, scope))
        return [frame for frame in frames if namesake(frame, item)]

    def _choose(self) -> None:
        self._workspace.session.scope = self.scope.currentData()

    def _make_alike(self) -> None:
        session, item = self._workspace.session, self._item
        source = session.frame

        def change(frame: Frame) -> Frame:
            if isinstance(item, Point) and (point := namesake(frame, item)):
                return frame.with_point(replace(point, kind=item.kind, properties=item.properties))
            if isinstance(item, Zone) and (zone := namesake(frame, item)):
                colour = None if zone.colour is None else zone_colour(source, item)
                frame = frame.with_zone(replace(zone, properties=item.properties, colour=colour))
                return with_settings(frame, source, item, {"kind": item.kind}, force=True)
            return frame

        indices = frames_in(session, "file")
        session.edit_document(
            "Use on all frames", lambda whole: each_frame(whole, indices, lambda f: edited(f, change))
        )


def _line(name: str, values: list[Any]) -> str:
    texts = Counter("not set" if value is UNSET else shown(value)[:24] for value in values)
    what = next(iter(texts)) if len(texts) == 1 else "different"
    return printable(f"{name} is {what} on {counted(len(values), 'other frame')}.")
