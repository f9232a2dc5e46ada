"""The preview's dock."""

import math

from PySide6.QtCore import QElapsedTimer, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QVBoxLayout, QWidget

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.preview.drawing import draw_art, draw_box, draw_dot, draw_line, draw_zones, pen
from hitbox_editor.gui.preview.encounter import Encounter, Reel, encounter
from hitbox_editor.gui.preview.second import SecondBody
from hitbox_editor.gui.preview.sprite import Sprite, SpriteCache, extent, reach
from hitbox_editor.gui.preview.stage import PoseStage
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.icons import set_icon
from hitbox_editor.model import Frame
from hitbox_editor.runtime import Body

_FRAME_MS = 16
_SPIN_DEGREES_PER_S = 40
_MANY_VERTICES, _CATCH_UP_MS = 200, 250
"""A hull this large is followed a few times a second during a drag, to leave the time to the canvas."""
_SPIN, _ANIMATE = 1, 2


class PreviewPanel(QWidget):
    """Collides and draws only when it is painted, so that it costs nothing while hidden or at rest."""

    lab_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sprites = SpriteCache()
        self._angle = 0.0
        self._ms: float | None = None
        """The time on the reel, or None while the preview shows the frame being edited."""
        self._reel: Reel | None = None
        self._edited: Frame | None = None
        self._listed: tuple[object, object, object] = (None, None, None)
        self._timer, self._clock = QTimer(self, interval=_FRAME_MS), QElapsedTimer()
        self._timer.timeout.connect(lambda: self.advance(self._clock.restart()))
        self._catching_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._catching_up.timeout.connect(self._redraw)
        self.encounter = Encounter()
        """What was last painted."""
        self._build()
        workspace.changed.connect(self._follow)
        workspace.art_changed.connect(self._redraw)
        workspace.switched.connect(self.stage.go_home)
        workspace.switched.connect(lambda: self.angle.setValue(0))

    def _build(self) -> None:
        self.stage = PoseStage("Preview", self._draw, caption_lines=2)
        self.stage.setToolTip(PoseStage.HELP)
        self.second = SecondBody(self._workspace)
        self.second.chosen.connect(self.stage.go_home)
        self.flip = widgets.icon_button("mirror", "Flip the second body", self._redraw)
        self.flip.setCheckable(True)
        self.lab = widgets.icon_button("lab", "Open the lab", self.lab_requested.emit)
        self.lab.setText("Lab")
        self.lab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.play = widgets.icon_button("play", "Play the preview", self._run)
        self.play.setCheckable(True)
        self.angle = widgets.whole_number("Angle of the hull", -180, 180, 0)
        self.angle.setSuffix("°")
        self.angle.setWrapping(True)
        self.angle.valueChanged.connect(self._set_angle)
        motions = {"Spin": _SPIN, "Animate": _ANIMATE, "Both": _SPIN | _ANIMATE}
        self.motion = widgets.choice("What plays", motions)
        self.kind = widgets.choice("Kind of zone on the hull", {})
        self.other_kind = widgets.choice("Kind of zone on the second body", {})
        self._versus = widgets.label("on", "faint")
        for box in (self.motion, self.kind, self.other_kind, self.second):
            box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            box.setMinimumWidth(60)
            box.setToolTip(box.accessibleName())
            box.activated.connect(self._redraw)
        self._extras = widgets.row(self.motion, self.kind, self._versus, self.other_kind)
        self._extras.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.setSpacing(4)
        layout.addWidget(widgets.row(widgets.label("Against", "faint"), self.second, self.flip, self.lab))
        layout.addWidget(self.stage, 1)
        layout.addWidget(widgets.row(self.play, widgets.slider_with_number(self.angle)))
        layout.addWidget(self._extras)

    def sizeHint(self) -> QSize:
        return QSize(300, 330)

    @property
    def frame(self) -> Frame:
        """The frame on show."""
        session = self._workspace.session
        if self._ms is None or self._reel is None:
            return session.frame
        return session.document.frames[self._reel.frame_at(self._ms)]

    def advance(self, ms: float) -> None:
        """Move the spin and the animation on by this long, playing or not, and ask for a repaint."""
        motion = self.motion.currentData()
        if motion & _SPIN:
            angle = (self._angle + ms / 1000 * _SPIN_DEGREES_PER_S + 180) % 360 - 180
            self.angle.setValue(round(angle))
            self._angle = angle
        if motion & _ANIMATE:
            session = self._workspace.session
            self._reel = self._reel or Reel(session.document, session.animation)
            self._ms = (self._reel.start_of(session.index) if self._ms is None else self._ms) + ms
        else:
            self._ms = None
        self.stage.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self._run()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _run(self) -> None:
        playing = self.play.isChecked()
        set_icon(self.play, "pause" if playing else "play")
        self._clock.start()
        if playing and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()
        self.stage.update()

    def _redraw(self) -> None:
        self.stage.update()

    def _set_angle(self, degrees: int) -> None:
        self._angle = degrees
        self.stage.update()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        session = self._workspace.session
        if session.frame is not self._edited and not self.play.isChecked():
            self._ms = None
        self._edited = session.frame
        before, self._listed = self._listed, (session, session.animation, session.committed)
        if before[0] is not session or before[1] != session.animation:
            animated = bool(session.animation or session.document.animations) and len(session.sequence) > 1
            self.motion.setCurrentIndex(self.motion.findData(_ANIMATE if animated else _SPIN))
            self._ms = None
        if any(old is not new for old, new in zip(before, self._listed, strict=True)):
            self._reel = None
            self._offer_what_applies()
        if not session.has_draft or len(session.frame.vertices) < _MANY_VERTICES:
            self.stage.update()
        elif not self._catching_up.isActive():
            self._catching_up.start()

    def _offer_what_applies(self) -> None:
        session = self._workspace.session
        kinds = sorted({zone.kind for frame in session.committed.frames for zone in frame.zones})
        _offer_kinds(self.kind, kinds)
        _offer_kinds(self.other_kind, kinds)
        for widget in (self.kind, self._versus, self.other_kind):
            widget.setVisible(len(kinds) > 1)
        animated = len(session.sequence) > 1
        if not animated:
            self.motion.setCurrentIndex(self.motion.findData(_SPIN))
        self.motion.setVisible(animated)
        self._extras.setVisible(animated or len(kinds) > 1)

    def _draw(self, painter: QPainter) -> None:
        self.encounter = Encounter()
        stage, colours = self.stage, theme.current()
        # The camera follows the committed frame, so that neither a drag nor an animation shakes it.
        steady = self._sprites.get(self._workspace.session.committed_frame)
        first, second = self._sprites.get(self.frame), self.second.sprite(self._sprites, steady)
        span = self._aim_camera(painter, steady, second)
        if second is steady:
            second = self._sprites.get(self._workspace.session.frame)
        a = Body(first.hitbox, angle=self._angle)
        b = Body(second.hitbox, *stage.position, angle=stage.angle, flip_x=self.flip.isChecked())
        # A circle or a segment stands for whatever hits the hull, so it has no kind to filter by.
        kinds = (self.kind.currentData(), self.other_kind.currentData() if second.frame.zones else None)
        self.encounter = met = encounter(a, b, *kinds, span)
        for sprite, body in ((first, a), (second, b)):
            draw_art(painter, sprite.frame, body)
        for side, (sprite, body) in enumerate(((first, a), (second, b))):
            if any(not outline.path.isEmpty() for outline in sprite.outlines):
                draw_box(
                    painter, body.bounds(), pen(theme.faded(colours.faint, 140), 1, Qt.PenStyle.DashLine)
                )
            draw_zones(painter, sprite, body, met.lit(side), kinds[side])
        for beam in (*met.beams, *met.return_beams):
            stopped = beam.zone is not None
            colour = theme.faded(colours.muzzle, 255 if stopped else 130)
            draw_line(painter, beam.start, beam.end, pen(colour, 2 if stopped else 1))
            draw_dot(painter, beam.end if stopped else beam.start, colours.muzzle, 4 if stopped else 2.5)
        stage.draw_knob(painter, extent(second).bottom())
        if summary := met.summary():
            stage.say(painter, summary)
        elif not first.outlines:
            stage.say(painter, "This frame has no zones yet. Draw one, and test it here.", colours.faint)
        else:
            stage.say(painter, "Nothing touches.\nDrag to move, wheel to turn.", colours.faint)

    def _aim_camera(self, painter: QPainter, first: Sprite, second: Sprite) -> float:
        """Fit both in, side by side. Gives a distance that crosses the whole stage."""
        own, other, radius = extent(first), extent(second), reach(first)
        if self._angle or self.motion.currentData() & _SPIN:
            own = QRectF(-radius, -radius, 2 * radius, 2 * radius)
        # Sprites stand with their origins level, as on a floor; a plain shape starts beside the middle.
        level = 0 if second.frame.zones or second is first else round(own.center().y())
        home = (math.ceil(own.right() - other.left() + radius / 8), level)
        margin = own.height() / 10
        self.stage.look_at(
            painter, (own | other.translated(*home)).adjusted(-margin, -margin, margin, margin)
        )
        self.stage.keep_in_sight(home)
        return 2 * (self.stage.width() + self.stage.height()) / self.stage.view.m11()


def _offer_kinds(box: QComboBox, kinds: list[str]) -> None:
    """Keeps the choice if it is still on offer."""
    chosen = box.currentData() if len(kinds) > 1 else None
    box.clear()
    box.addItem("Any kind", None)
    for kind in kinds:
        box.addItem(kind, kind)
    box.setCurrentIndex(kinds.index(chosen) + 1 if chosen in kinds else 0)
