"""Exact values of whatever is selected, or of the frame and the file if nothing is."""

from dataclasses import replace
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QComboBox, QVBoxLayout, QWidget

from hitbox_editor.edits import frames, items, pixels, shapes, transform
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.settings import change_settings, rename
from hitbox_editor.gui.panels.properties import PropertyTable
from hitbox_editor.gui.panels.sharing import Sharing
from hitbox_editor.gui.panels.zones import swatch
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model import POINT_KINDS, ZONE_KINDS, Frame, Json, Point, Zone
from hitbox_editor.model.names import counted
from hitbox_editor.model.palette import zone_colour

_BOX_ROWS = {"Size": ("width", "height"), "Left, right": ("left", "right"), "Bottom, top": ("bottom", "top")}


class Inspector(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._workspace = workspace = ctx.workspace
        self.heading = widgets.label(role="heading")
        self.name = widgets.text_field("Name")
        self.kind = widgets.named(
            QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), "Kind"
        )
        self.kind.setCompleter(None)  # type: ignore[arg-type]
        self.colour = widgets.icon_button("colour", "Choose the zone's colour", self._choose_colour)
        self.colour.setProperty("icon_name", None)
        self.position = (widgets.NumberBox("x"), widgets.NumberBox("y"))
        self.origin = (widgets.NumberBox("Origin from the left"), widgets.NumberBox("Origin from the top"))
        self.angle = widgets.NumberBox("Angle", -360, 360, suffix="°")
        self.radius = widgets.NumberBox("Radius", 0.001)
        self.properties = PropertyTable("Properties")
        self.file_properties = PropertyTable("The file's properties", "File property")
        self.box = {key: widgets.NumberBox(key.capitalize()) for row in _BOX_ROWS.values() for key in row}
        self.sharing = Sharing(workspace)
        self._kinds: tuple[str, ...] = ()
        self._form, layout = widgets.form(), QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self._form)
        layout.addStretch(1)
        self._form.addRow(self.heading)
        self._rows: dict[str, QWidget] = {
            "Name": self.name,
            "Origin": widgets.row(*self.origin),
            "Set on": self.sharing.scope,
            "Kind": widgets.row(self.kind, self.colour),
            "x, y": widgets.row(*self.position),
            **{text: widgets.row(*(self.box[key] for key in row)) for text, row in _BOX_ROWS.items()},
            "Angle": self.angle,
            "Radius": self.radius,
        }
        for text, field in self._rows.items():
            self._form.addRow(text, field)
        # A zone's settings stand together, above its measures.
        self._form.insertRow(5, self.properties)
        self._form.insertRow(6, self.sharing.text)
        self._form.insertRow(7, self.sharing.button)
        self._form.addRow(self.file_properties)
        self._rows["Size"].setToolTip("Width and height. The left and bottom sides stay.")
        self._rows["Origin"].setToolTip("Pixels from the frame's top-left corner")

        self.name.editingFinished.connect(self._rename)
        self.kind.activated.connect(self._set_kind)
        if (typed := self.kind.lineEdit()) is not None:
            typed.editingFinished.connect(self._set_kind)
        for axis in (0, 1):
            self.position[axis].valueChanged.connect(lambda value, axis=axis: self._move(axis, value))
            self.origin[axis].valueChanged.connect(self._set_origin)
        self.angle.valueChanged.connect(self._aim)
        self.radius.valueChanged.connect(self._resize)
        self.properties.edited.connect(self._set_properties)
        self.file_properties.edited.connect(self._set_file_properties)
        for table in (self.properties, self.file_properties):
            table.refused.connect(workspace.refuse)
        for key, field in self.box.items():
            field.valueChanged.connect(lambda value, key=key: self._set_box(key, value))
        workspace.changed.connect(self.refresh)

    @property
    def _session(self) -> Session:
        return self._workspace.session

    def _item(self) -> Frame | Zone | Point | None:
        """Returns the one selected zone or point, the frame if nothing is selected, or else None."""
        frame, selection = self._session.frame, self._session.selection
        if not selection:
            return frame
        if len(selection) > 1 or not (selection.zones or selection.points):
            return None
        name = items.name_of(selection)
        return frame.zone(name) if selection.zones else frame.point(name)

    def refresh(self) -> None:
        frame, selection, item = self._session.frame, self._session.selection, self._item()
        zones = [zone for zone in frame.zones if zone.name in selection.zones]
        only_zones = len(zones) == len(selection) > 0
        circle = next(iter(selection.circles)) if len(selection.circles) == len(selection) == 1 else None
        zone_box = pixels.selected_box(frame, selection)
        if not self._session.in_a_gesture:
            first = zones[0] if only_zones else None
            self.sharing.show_for(item) if isinstance(item, Point) else self.sharing.show_for(first)
        shown = {
            "Set on": self.sharing.is_shared,
            **dict.fromkeys(_BOX_ROWS, zone_box is not None),
            "Name": item is not None,
            "Kind": only_zones or isinstance(item, Point),
            "x, y": bool(selection),
            "Angle": isinstance(item, Point),
            "Radius": circle is not None,
            "Origin": item is frame,
        }
        for text, visible in shown.items():
            if self._form.isRowVisible(self._rows[text]) != visible:
                self._form.setRowVisible(self._rows[text], visible)
        self.properties.setVisible(item is not None)
        for notice in (self.sharing.text, self.sharing.button):
            notice.setVisible(item is not None and bool(self.sharing.text.text()))
        self.file_properties.setVisible(item is frame)
        self.file_properties.show_values(self._session.document.properties)
        self.colour.setVisible(only_zones)
        self.heading.setText(_heading(frame, selection, item))
        if item is not None:
            self.name.setText(item.name)
            self.properties.show_values(
                item.properties, self.sharing.differing, of_a_zone=isinstance(item, Zone)
            )
        if only_zones:
            self._show_kind(ZONE_KINDS, zones[0].kind)
            self.colour.setIcon(swatch(zone_colour(frame, zones[0])))
        if isinstance(item, Point):
            self._show_kind(POINT_KINDS, item.kind)
            self.angle.show_value(item.angle)
        if circle is not None and (zone := frame.zone(circle[0])):
            self.radius.show_value(zone.circles[circle[1]][2])
        for key, value in pixels.box_measures(frame, zone_box).items() if zone_box else ():
            self.box[key].show_value(value)
        boxes, values = (self.position, selection.centre(frame)) if selection else (self.origin, frame.origin)
        for box, value in zip(boxes, values, strict=True):
            box.show_value(value)

    def _show_kind(self, offered: tuple[str, ...], kind: str) -> None:
        if offered != self._kinds:
            self._kinds = offered
            self.kind.clear()
            self.kind.addItems(offered)
        self.kind.setCurrentIndex(self.kind.findText(kind))
        self.kind.setEditText(kind)

    def _rename(self) -> None:
        session, name, item = self._session, self.name.text().strip(), self._session.selection
        if not self.name.isModified():
            return
        self.name.setModified(False)
        if item:
            rename(session, item, name)
        else:
            session.edit_document(
                "Rename frame", lambda document: frames.rename_frame(document, session.index, name)
            )
        self.refresh()

    def _change(self, label: str, **fields: Any) -> None:
        if selection := self._session.selection:
            change_settings(self._session, label, selection, **fields)
        else:
            self._session.edit_range(label, lambda frame: replace(frame, **fields))

    def _set_kind(self) -> None:
        kind, selection, frame = self.kind.currentText().strip(), self._session.selection, self._session.frame
        shown = [zone.kind for zone in frame.zones if zone.name in selection.zones]
        shown += [point.kind for point in frame.points if point.name in selection.points]
        # Merely leaving the field must not give several zones the first one's kind.
        if kind and shown and (kind != shown[0] or self.sender() is self.kind):
            self._change("Change kind", kind=kind)
        self.refresh()

    def _set_properties(self, values: Json) -> None:
        self._change("Change properties", properties=values)

    def _set_file_properties(self, values: Json) -> None:
        self._session.edit_document(
            "Change the file's properties", lambda old: replace(old, properties=values)
        )

    def _set_box(self, measure: str, value: float) -> None:
        def resize(frame: Frame, parts: Selection) -> Frame:
            box = pixels.selected_box(frame, parts)
            return pixels.set_box_measure(frame, box, measure, value) if box else frame

        self._session.edit_parts("Resize box", self._session.selection, resize)
        self.refresh()

    def _choose_colour(self) -> None:
        frame, zone = self._session.frame, self._session.zone
        if zone is not None:
            colour = QColorDialog.getColor(QColor(zone_colour(frame, zone)), self, "Zone colour")
            if colour.isValid():
                self._change("Change colour", colour=colour.name())

    def _move(self, axis: int, value: float) -> None:
        def move(frame: Frame, parts: Selection) -> Frame:
            by = value - parts.centre(frame)[axis]
            return transform.move(frame, parts, *((0, by) if axis else (by, 0)))

        self._session.edit_parts("Move", self._session.selection, move)
        self.refresh()

    def _set_origin(self) -> None:
        origin = (self.origin[0].value(), self.origin[1].value())
        self._session.edit_range("Move origin", lambda frame: transform.set_origin(frame, origin))

    def _aim(self, angle: float) -> None:
        if isinstance(point := self._item(), Point):
            self._session.edit(
                "Aim", lambda frame: items.place_point(frame, point.name, point.position, angle)
            )

    def _resize(self, radius: float) -> None:
        session = self._session
        name, index = next(iter(session.selection.circles))
        session.edit_parts(
            "Change radius",
            session.selection,
            lambda frame, own: shapes.set_circle(frame, name, index, own.centre(frame), radius),
        )
        self.refresh()


def _heading(frame: Frame, selection: Selection, item: Frame | Zone | Point | None) -> str:
    if item is frame:
        return f"Frame, {frame.size[0]} × {frame.size[1]}"
    if isinstance(item, Zone):
        parts = [counted(len(item.triangles), "triangle")] if item.triangles else []
        parts += [counted(len(item.circles), "circle")] if item.circles else []
        return f"Zone, {', '.join(parts) or 'empty'}"
    if len(selection) > 1:
        return f"{len(selection)} selected"
    if selection.vertices:
        users = sum(not selection.vertices.isdisjoint(zone.vertex_ids()) for zone in frame.zones)
        return {0: "Loose landmark", 1: "Vertex"}.get(users, f"Vertex shared by {users} zones")
    return "Circle" if selection.circles else "Point"
