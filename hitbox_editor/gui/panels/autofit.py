"""The Auto-fit panel. Its fits are proposals: shown at once, and made one undo step by Apply.

The fitting code is imported by the first job that needs it, to keep it out of start-up.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QImage, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QVBoxLayout, QWidget

from hitbox_editor.art.colour_key import with_background
from hitbox_editor.edits.items import added, new_zone_name, with_new_kind
from hitbox_editor.edits.namesakes import like_namesakes
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.tasks import Latest
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.plot import Axis, Plot, PlotPoint
from hitbox_editor.importers.source import is_tiles
from hitbox_editor.model import Frame

if TYPE_CHECKING:
    from hitbox_editor.autofit.frame import FitOptions

_SHAPES = {
    "Outline": "outline",
    "Tile": "tile",
    "Convex hull": "convex_hull",
    "Box": "box",
    "Rotated box": "rotated_box",
    "Circle": "circle",
    "Several circles": "circles",
}
_MODES = {"Balanced": "balanced", "Cover all art": "cover", "Inside the art": "inside"}
MAX_CIRCLES = 16
_MEASURE_AFTER_MS = 150
"""The delay before measuring the score, which keeps it out of start-up and playback."""


class AutofitPanel(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._canvas, self._workspace = ctx.canvas, ctx.workspace
        self._pixels: dict[str, Any] = {}
        """The region and the colour that tools picked."""
        self._keeps_background = False
        """The user has cleared the detected background, so it is not detected again."""
        self._measured: object = None
        self._names: list[str] | None = None
        self._is_tiles = False
        self._later = QTimer(self, singleShot=True, interval=_MEASURE_AFTER_MS)
        self._later.timeout.connect(self._measure)
        self.fitting, self.measuring = Latest(self), Latest(self)
        self.shape, self.mode = widgets.choice("Shape", _SHAPES), widgets.choice("Fit", _MODES)
        self.budget = widgets.integer_box("Vertices", 3, 2000, 24)
        self.circles = widgets.integer_box("Circles", 1, MAX_CIRCLES, 4)
        self.threshold = widgets.integer_box("Minimum alpha of a solid pixel", 1, 255, 128)
        self.holes = widgets.tick_box("Keep holes", True)
        self.zone = widgets.named(QComboBox(editable=True), "Zone to fit")
        self.zone.setEditText("hull")
        self.plot = Plot("Fit against the number of circles", Axis("circles", integer=True), Axis("fit", "%"))
        self.picked = widgets.button("", self._forget_pixels)
        self.picked.setToolTip("Click to trace all of the art again")
        self.score = widgets.label(role="faint")
        self.score.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.run_button = widgets.button("Fit", self.propose)
        self.apply = widgets.button("Apply", ctx.canvas.apply_proposal, "primary")
        self.discard = widgets.button("Discard", self._discard)
        self._lay_out(ctx.actions["fit_overlay"])

        for number in (self.budget, self.circles, self.threshold):
            number.valueChanged.connect(self._adjusted)
        for box in (self.shape, self.mode):
            box.currentIndexChanged.connect(self._adjusted)
        self.holes.toggled.connect(self._adjusted)
        self.zone.editTextChanged.connect(
            lambda: self.propose() if self._workspace.session.proposal else None
        )
        self.plot.picked.connect(lambda index: self.circles.setValue(index + 1))
        self.fitting.done.connect(self._show_fit)
        self.fitting.failed.connect(self._workspace.refuse)
        self.measuring.done.connect(self._show_measures)
        self.measuring.failed.connect(lambda: self._show_measures(("", None)))
        self._workspace.interrupted.connect(self.fitting.drop)
        self._workspace.switched.connect(self._switched)
        self._workspace.settled.connect(self._settled)
        self._workspace.changed.connect(self._refresh)
        self._workspace.art_changed.connect(lambda: self._refresh(again=True))
        ctx.options.on("fit_overlay", lambda: self._refresh(again=True))
        ctx.canvas.fit_requested.connect(self._trace_picked)

    def _lay_out(self, overlay_action: QAction) -> None:
        fields = QWidget()
        self._form = widgets.form(fields)
        self._budget_row = widgets.slider_with_number(self.budget, 96)
        self._circles_row = widgets.slider_with_number(self.circles)
        self._form.addRow("Shape", widgets.row(self.shape, self.mode))
        self._form.addRow("Vertices", self._budget_row)
        self._form.addRow("Circles", self._circles_row)
        self._form.addRow(self.plot)
        self.plot.setMinimumHeight(130)
        self._form.addRow("Alpha", widgets.slider_with_number(self.threshold))
        self._form.addRow("Zone", widgets.row(self.zone, self.holes))
        self._form.addRow(self.picked)
        for box in (self.shape, self.mode, self.zone):
            box.setMinimumWidth(80)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 0, 4, 4)
        layout.setSpacing(3)
        layout.addWidget(widgets.scrolling(fields))
        layout.addWidget(widgets.row(widgets.action_button(overlay_action), self.score))
        layout.addWidget(widgets.row(self.run_button, self.discard, self.apply))
        self._show_fields()

    def fit_options(self) -> FitOptions:
        from hitbox_editor.autofit.frame import FitOptions

        return FitOptions(
            shape=self.shape.currentData(),
            vertices=self.budget.value(),
            threshold=self.threshold.value(),
            mode=self.mode.currentData(),
            holes="keep" if self.holes.isChecked() else "fill",
            circles=self.circles.value(),
            background=None if self._keeps_background else "auto",
            **self._pixels,
        )

    @property
    def zone_name(self) -> str:
        return self.zone.currentText().strip() or "hull"

    @property
    def is_measured(self) -> bool:
        """Whether the score shown belongs to the current frame."""
        return self._measured is self._workspace.session.frame and not self.measuring.busy

    def _adjusted(self) -> None:
        """Refits after a setting changes, unless the hull has several zones: only Fit replaces those."""
        session = self._workspace.session
        if session.proposal or self.fitting.busy or len(session.frame.zones) <= 1:
            self.propose()
        else:
            self._show_fields()
            self._workspace.tell(f"Press Fit to fit “{self.zone_name}” with these settings.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._discard() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)

    def propose(self) -> None:
        from hitbox_editor.gui.panels.fit_jobs import fitted

        self._show_fields()
        if self._workspace.sessions:
            frame, options, name = self._workspace.session.committed_frame, self.fit_options(), self.zone_name
            self.fitting.run(lambda: (frame, name, *fitted(frame, options, name, MAX_CIRCLES)))

    def _show_fit(self, result: tuple[Frame, str, Frame, list[float], str | None]) -> None:
        before, name, after, curve, cap_note = result
        session = self._workspace.session
        self.plot.set_points(
            [PlotPoint(i + 1, 100 * iou) for i, iou in enumerate(curve)], self.circles.value() - 1
        )
        if before is session.committed_frame and not session.in_a_gesture:
            after = with_new_kind(before, after, session.kind)
            if not self._pixels:
                after = like_namesakes(after, added(before, after), session.committed, session.index)
            session.proposal = "Auto-fit"
            if session.draft(lambda _: after):
                session.select(Selection(zones=(name,)))
                if cap_note:
                    self._workspace.tell(f"{cap_note.capitalize()}.")

    def _discard(self) -> None:
        self.fitting.drop()
        self._workspace.session.cancel()

    def _trace_picked(self, picked: dict[str, Any]) -> None:
        session = self._workspace.session
        if "background" in picked:
            self._set_background(picked["background"])
        else:
            # A second region is a second zone, so the first is applied before it.
            session.interrupt()
            self.zone.setEditText(new_zone_name(session.committed_frame))
            self._pixels.update({key: tuple(value) for key, value in picked.items()})
        if (dock := self.parentWidget()) is not None:
            dock.show()
            dock.raise_()
        self.propose()

    def _forget_pixels(self) -> None:
        """Clears the picked region or colour or, if there is none, the background."""
        from hitbox_editor.gui.panels.fit_jobs import detected_background

        if not self._pixels:
            cleared = self._workspace.session.frame.background
            self._set_background(None)
            self._keeps_background = cleared == detected_background(self._workspace.session.frame)
        self._pixels = {}
        self.propose()

    def _set_background(self, colour: Sequence[int] | None) -> None:
        self._discard()
        self._keeps_background = False
        text = None if colour is None else f"#{bytes(colour[:3]).hex()}"
        self._workspace.session.edit_document("Background", lambda doc: with_background(doc, text))

    def _switched(self) -> None:
        self._pixels, self._names, self._keeps_background = {}, None, False

    def _settled(self) -> None:
        """Updates the list of zones, and forgets a picked region or colour once its fit is done."""
        name = self.zone_name
        if self._workspace.session.proposal is None and self._pixels:
            self._pixels, name = {}, "hull"
        names = [zone.name for zone in self._workspace.session.committed_frame.zones]
        if names != self._names:
            self._names, name = names, names[0] if len(names) == 1 else "hull"
        with QSignalBlocker(self.zone):
            self.zone.clear()
            self.zone.addItems(names)
            self.zone.setEditText(name)
        self._follow_tiles()
        self._show_fields()

    def _follow_tiles(self) -> None:
        """Chooses Tile on coming to a document of tiles, and Outline on leaving it with Tile chosen."""
        was_tiles, self._is_tiles = self._is_tiles, is_tiles(self._workspace.session.committed)
        if was_tiles != self._is_tiles and (self._is_tiles or self.shape.currentData() == "tile"):
            with QSignalBlocker(self.shape):
                self.shape.setCurrentIndex(self.shape.findData("tile" if self._is_tiles else "outline"))

    def _show_fields(self) -> None:
        shape = self.shape.currentData()
        self._form.setRowVisible(self._budget_row, shape in ("outline", "convex_hull"))
        self._form.setRowVisible(self._circles_row, shape == "circles")
        self._form.setRowVisible(self.plot, shape == "circles")
        background = self._workspace.session.frame.background
        picked = self._pixels or ({"background": bytes.fromhex(background[1:])} if background else {})
        self._form.setRowVisible(self.picked, bool(picked))
        self.mode.setEnabled(shape not in ("convex_hull", "tile"))
        self.holes.setEnabled(shape != "tile")
        said = (
            key if key == "region" else "{} #{:02x}{:02x}{:02x}".format(key, *value)
            for key, value in picked.items()
        )
        self.picked.setText(f"Clear {', '.join(said)}")

    def paintEvent(self, event: QPaintEvent) -> None:
        """Refreshes the score, as a tab that comes to the front gets no other event."""
        if self._measured is not self._workspace.session.frame and not self._later.isActive():
            self._refresh()

    def _refresh(self, *, again: bool = False) -> None:
        session, overlay = self._workspace.session, self._canvas.options["fit_overlay"]
        self.apply.setEnabled(session.proposal is not None)
        self.discard.setEnabled(session.proposal is not None)
        frame = session.frame
        wanted = overlay or (
            self.isVisible() and not self.visibleRegion().isEmpty() and not session.in_a_gesture
        )
        if not overlay or (frame is not self._measured and not frame.zones):
            self._canvas.set_overlay(None)
        if not wanted or (frame is self._measured and not again):
            return
        if overlay or session.proposal or again:
            self._measure()
        else:
            self._later.start()

    def _measure(self) -> None:
        session, overlay = self._workspace.session, self._canvas.options["fit_overlay"]
        frame = self._measured = session.frame
        if not frame.zones:
            self.measuring.drop()
            self.score.setText("No hull yet")
            return
        from hitbox_editor.gui.panels.fit_jobs import measured

        options = replace(self.fit_options(), holes="keep") if not session.proposal else self.fit_options()
        names = (
            [self.zone_name] if session.proposal else [zone.name for zone in frame.zones if not zone.hidden]
        )
        self.measuring.run(lambda: measured(frame, options, names, overlay))

    def _show_measures(self, result: tuple[str, QImage | None]) -> None:
        self.score.setText(result[0])
        self.score.setToolTip(result[0])
        self._canvas.set_overlay(result[1] if self._canvas.options["fit_overlay"] else None, result[0])
