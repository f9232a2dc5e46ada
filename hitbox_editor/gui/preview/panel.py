"""The preview's dock."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSizePolicy, QVBoxLayout, QWidget

from hitbox_editor.gui.canvas.hull import label_box, paint_label
from hitbox_editor.gui.canvas.thumbnails import Framer
from hitbox_editor.gui.canvas.view import View
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.preview.drawing import draw_art, draw_box, draw_dot, draw_line, draw_zones, pen
from hitbox_editor.gui.preview.encounter import Encounter, Playback, encounter
from hitbox_editor.gui.preview.pairs import PairList
from hitbox_editor.gui.preview.second import SecondBody
from hitbox_editor.gui.preview.sprite import SpriteCache, as_rect, bounding_radius, extent
from hitbox_editor.gui.preview.stage import PoseStage
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.icons import set_icon
from hitbox_editor.model import Frame, Vec
from hitbox_editor.model.names import counted
from hitbox_editor.runtime import Body

_FRAME_MS = 16
_SPIN_DEGREES_PER_S = 40
_MANY_VERTICES, _THROTTLE_MS = 200, 250
"""During a drag, a hull this large is redrawn only a few times a second, to keep the canvas quick."""
_SPIN, _ANIMATE = 1, 2
_LIST_BESIDE_FROM = 600
"""In a panel this wide, the touching pairs are listed beside the picture instead of under it."""
_MOST_FRAMED = 256
"""When all frames play, the camera takes in this many of them."""


class _Setup(NamedTuple):
    """What the user has set up for a document. `SecondBody` keeps its own choice."""

    camera: View
    kinds: tuple[str | None, str | None] = (None, None)
    flipped: bool = False
    angle: int = 0
    pose: tuple[Vec, float] | None = None


class PreviewPanel(QWidget):
    """Collides and draws only when it is painted, so that it costs nothing while hidden or at rest."""

    lab_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sprites = SpriteCache()
        self._framer = Framer(workspace)
        self._setups: WeakKeyDictionary[Session, _Setup] = WeakKeyDictionary()
        self._angle = 0.0
        self._ms: float | None = None
        """The playback time, or None while the preview shows the frame being edited."""
        self._playback: Playback | None = None
        self._edited: Frame | None = None
        self._listed: tuple[object, object, object] = (None, None, None)
        self._timer, self._clock = QTimer(self, interval=_FRAME_MS), QElapsedTimer()
        self._timer.timeout.connect(lambda: self.advance(self._clock.restart()))
        self._throttle = QTimer(self, singleShot=True, interval=_THROTTLE_MS)
        self._throttle.timeout.connect(self._redraw)
        self.encounter = Encounter()
        """What was last painted."""
        # First, as the second body's list resets the pose if its tab has closed.
        workspace.switched.connect(self._restore_setup)
        self._build()
        workspace.changed.connect(self._refresh)
        workspace.art_changed.connect(self._redraw)
        workspace.interrupted.connect(self._show_edited_frame)
        workspace.leaving.connect(self._keep_setup)

    def _build(self) -> None:
        self.stage = PoseStage("Preview", self._draw)
        self.setFocusProxy(self.stage)
        self.pairs = PairList()
        self.stage.setToolTip(PoseStage.HELP)
        self.second = SecondBody(self._workspace)
        self.second.chosen.connect(self.stage.reset_pose)
        self.flip = widgets.icon_button("mirror", "Flip the second body", self._redraw)
        self.flip.setCheckable(True)
        self.lab = widgets.icon_button("lab", "Open the lab", self.lab_requested.emit)
        self.lab.setText("Lab")
        self.lab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.play = widgets.icon_button("play", "Play the preview", self._update_timer)
        self.play.setCheckable(True)
        self.angle = widgets.integer_box("Angle of the hull", -180, 180, 0)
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
        self._middle = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._middle.addWidget(self.stage, 1)
        self._middle.addWidget(self.pairs)
        layout.addLayout(self._middle, 1)
        layout.addWidget(widgets.row(self.play, widgets.slider_with_number(self.angle)))
        layout.addWidget(self._extras)

    def sizeHint(self) -> QSize:
        return QSize(300, 330)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._middle.setDirection(ways.LeftToRight if self.width() >= _LIST_BESIDE_FROM else ways.TopToBottom)

    def _keep_setup(self) -> None:
        stage, kinds = self.stage, (self.kind.currentData(), self.other_kind.currentData())
        pose = None if stage.has_default_pose else (stage.position, stage.angle)
        setup = _Setup(stage.camera, kinds, self.flip.isChecked(), self.angle.value(), pose)
        self._setups[self._workspace.session] = setup

    def _restore_setup(self) -> None:
        setup = self._setups.get(self._workspace.session) or _Setup(View())
        self.stage.camera = setup.camera
        self.stage.has_default_pose = setup.pose is None
        self.stage.position, self.stage.angle = setup.pose or ((0, 0), 0)
        self.flip.setChecked(setup.flipped)
        self.angle.setValue(setup.angle)
        self._update_choices(setup.kinds)

    def _show_edited_frame(self) -> None:
        """Leaves a paused pose, as the user has gone to a frame or begun an edit."""
        if not self.play.isChecked():
            self._ms = None
            self.stage.update()

    @property
    def frame(self) -> Frame:
        """The frame being shown."""
        session = self._workspace.session
        if self._ms is None or self._playback is None:
            return session.frame
        return session.document.frames[self._playback.frame_at(self._ms)]

    def advance(self, ms: float) -> None:
        """Advances the rotation and the animation by this long, playing or not, and requests a repaint."""
        motion = self.motion.currentData()
        if motion & _SPIN:
            angle = (self._angle + ms / 1000 * _SPIN_DEGREES_PER_S + 180) % 360 - 180
            self.angle.setValue(round(angle))
            self._angle = angle
        if motion & _ANIMATE:
            session = self._workspace.session
            self._playback = self._playback or Playback(session.document, session.animation)
            self._ms = (self._playback.start_of(session.index) if self._ms is None else self._ms) + ms
        else:
            self._ms = None
        self.stage.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._update_timer()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _update_timer(self) -> None:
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

    def _refresh(self) -> None:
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
            self._playback = None
            self._update_choices((self.kind.currentData(), self.other_kind.currentData()))
        if not session.has_draft or len(session.frame.vertices) < _MANY_VERTICES:
            self.stage.update()
        elif not self._throttle.isActive():
            self._throttle.start()

    def _update_choices(self, chosen: tuple[str | None, str | None]) -> None:
        session = self._workspace.session
        kinds = sorted({zone.kind for frame in session.committed.frames for zone in frame.zones})
        _offer_kinds(self.kind, kinds, chosen[0])
        _offer_kinds(self.other_kind, kinds, chosen[1])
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
        # The camera follows the committed animation, so that neither a drag nor playing shakes it.
        framing, framed = self._framer.framing, self._framed()
        own = as_rect(framing.bounds_of(framed))
        committed = self._sprites.get(self._workspace.session.committed_frame)
        first, second = self._sprites.get(self.frame), self.second.sprite(self._sprites, committed, own)
        other = (
            as_rect(framing.bounds(self._workspace.session.index)) if second is committed else extent(second)
        )
        if self.flip.isChecked():
            other.moveLeft(-other.right())
        radius = bounding_radius((framing.document.frames[index] for index in framed), own)
        span = self._aim_camera(painter, own, other, radius, bool(second.frame.zones) or second is committed)
        if second is committed:
            second = self._sprites.get(self._workspace.session.frame)
        a = Body(first.hitbox, angle=self._angle)
        b = Body(second.hitbox, *stage.position, angle=stage.angle, flip_x=self.flip.isChecked())
        # A circle or a segment stands for whatever hits the hull, so it has no kind to filter by.
        kinds = (self.kind.currentData(), self.other_kind.currentData() if second.frame.zones else None)
        self.encounter = result = encounter(a, b, *kinds, span)
        for sprite, body in ((first, a), (second, b)):
            draw_art(painter, sprite.frame, body)
        for side, (sprite, body) in enumerate(((first, a), (second, b))):
            if any(not outline.path.isEmpty() for outline in sprite.outlines):
                draw_box(
                    painter, body.bounds(), pen(theme.faded(colours.faint, 140), 1, Qt.PenStyle.DashLine)
                )
            draw_zones(painter, sprite, body, result.hit_zones(side), kinds[side])
        for beam in (*result.beams, *result.return_beams):
            stopped = beam.zone is not None
            colour = theme.faded(colours.muzzle, 255 if stopped else 130)
            draw_line(painter, beam.start, beam.end, pen(colour, 2 if stopped else 1))
            draw_dot(painter, beam.end if stopped else beam.start, colours.muzzle, 4 if stopped else 2.5)
        stage.draw_knob(painter, extent(second).bottom())
        if first.outlines:
            hint = "Nothing touches.\nDrag to move, Shift+wheel to rotate."
        else:
            hint = "This frame has no zones yet. Draw one, and test it here."
        stage.describe(result.summary() or hint)
        self.pairs.show_encounter(result, first, second, hint)
        if len(result.pairs) > 1:
            text = counted(len(result.pairs), "pair")
            painter.resetTransform()
            box = label_box(painter, text, QPointF())
            box.moveTopLeft(QPointF(5, 5))
            paint_label(painter, text, box)

    def _framed(self) -> tuple[int, ...]:
        """Returns the frames that the camera takes in: all that may show without the user's doing."""
        if self._ms is not None and self._playback is not None and self._workspace.session.animation is None:
            return tuple(self._playback.frames[:_MOST_FRAMED])
        return self._framer.framing.group(self._workspace.session.index)

    def _aim_camera(
        self, painter: QPainter, own: QRectF, other: QRectF, radius: float, standing: bool
    ) -> float:
        """Fits both AABBs in, side by side. Returns a distance that crosses the whole stage."""
        if self._angle or self.motion.currentData() & _SPIN:
            own = QRectF(-radius, -radius, 2 * radius, 2 * radius)
        # Sprites stand with their origins level, as on a floor; a plain shape starts beside the middle.
        level = 0 if standing else round(own.center().y())
        default = (math.ceil(own.right() - other.left() + radius / 8), level)
        margin = own.height() / 10
        self.stage.look_at(
            painter, (own | other.translated(*default)).adjusted(-margin, -margin, margin, margin)
        )
        self.stage.keep_in_view(default)
        seen = (
            self.stage.view.inverted()[0].mapRect(QRectF(self.stage.rect()))
            | own
            | other.translated(*self.stage.position)
        )
        return 2 * (seen.width() + seen.height())


def _offer_kinds(box: QComboBox, kinds: list[str], chosen: str | None) -> None:
    """Fills the box with the kinds, and selects `chosen` if it is one of several."""
    box.clear()
    box.addItem("Any kind", None)
    for kind in kinds:
        box.addItem(kind, kind)
    box.setCurrentIndex(kinds.index(chosen) + 1 if chosen in kinds and len(kinds) > 1 else 0)
