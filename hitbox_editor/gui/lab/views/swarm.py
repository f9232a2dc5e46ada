"""The swarm: moving copies, their quadtree, and the pairs left after each stage."""

import math

from PySide6.QtCore import QElapsedTimer, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QShowEvent, QTransform
from PySide6.QtWidgets import QCheckBox, QProgressBar, QVBoxLayout, QWidget

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.views.base import Check, View, Worker
from hitbox_editor.gui.lab.views.parts import figure, form
from hitbox_editor.gui.preview.drawing import draw_art, pen, zoom_of
from hitbox_editor.gui.preview.sprite import Sprite, extent
from hitbox_editor.gui.preview.stage import Stage
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.icons import set_icon
from hitbox_editor.gui.widgets.pixels import art_of
from hitbox_editor.lab.swarm import Swarm, Tick
from hitbox_editor.runtime import Body, HitboxError

_FRAME_MS = 33
_GAME_FRAME_MS = 1000 / 60
_SPACINGS = {"Sparse": 4.0, "Busy": 2.2, "Packed": 1.4}
_STAGES = {
    "pairs": "All pairs",
    "broad_phase": "Near in the quadtree",
    "body_bounds": "Body AABBs overlap",
    "zone_bounds": "Zone AABBs overlap",
    "exact": "Really touch",
}
_BAR_STEPS = 1000


class SwarmView(View):
    TITLE = "Swarm"
    DESCRIPTION = (
        "Cheap tests reject almost every pair, so few reach the exact one. The grid is the quadtree, and "
        "bodies that touch are ringed."
    )

    def __init__(self, sprite: Sprite, workspace: Workspace) -> None:
        super().__init__(sprite, workspace)
        self.tick: Tick | None = None
        self._shown = sprite
        self._swarm: Swarm | None = None
        self._seconds = 0.0
        self._thumbnail: tuple[object, QImage] | None = None
        self._worker = Worker(self)
        self._worker.done.connect(self._take)
        self._timer, self._clock = QTimer(self, interval=_FRAME_MS), QElapsedTimer()
        self._timer.timeout.connect(self._step)
        self.stage = Stage("Swarm", self._draw)
        self.count = widgets.integer_box("Number of copies", 2, 2000, 300)
        self.count.setKeyboardTracking(False)
        self.count.valueChanged.connect(self.invalidate)
        self.spacing = widgets.choice("Crowding", _SPACINGS)
        self.spacing.setCurrentIndex(1)
        self.spacing.currentIndexChanged.connect(self.invalidate)
        self.play = widgets.button("Pause", self._toggle)
        self._playing = True
        self.quadtree = QCheckBox("Draw the quadtree")
        self.quadtree.setAccessibleName(self.quadtree.text())
        self.quadtree.setChecked(True)
        self.quadtree.toggled.connect(lambda: self.stage.update())
        self.advice = widgets.label(wrap=True)
        basis = (
            "The bars are on a logarithmic scale. The time is for plain Python with the quadtree, on this "
            "computer; the runtime's default broad phase and its compiled back end are made to be quicker."
        )
        self.lay_out(
            self.stage,
            330,
            form({"Copies": widgets.slider_with_number(self.count), "Crowding": self.spacing}),
            widgets.row(self.play, self.quadtree, None, spacing=12),
            self._build_funnel(),
            self.advice,
            widgets.label(basis, "faint", wrap=True),
            None,
        )

    def _build_funnel(self) -> QWidget:
        funnel = QWidget()
        layout = QVBoxLayout(funnel)
        layout.setContentsMargins(0, 8, 0, 8)
        layout.addWidget(widgets.label("Pairs of bodies left after each stage", "heading"))
        self.counts = {stage: figure() for stage in _STAGES}
        self._bars = {stage: QProgressBar() for stage in _STAGES}
        for stage, name in _STAGES.items():
            bar = self._bars[stage]
            bar.setAccessibleName(name)
            bar.setRange(0, _BAR_STEPS)
            bar.setTextVisible(False)
            bar.setFixedHeight(10)
            layout.addWidget(widgets.row(widgets.label(name), None, self.counts[stage]))
            layout.addWidget(bar)
        return funnel

    def compute(self) -> None:
        sprite, seconds = self.sprite, self._seconds
        count, spacing = self.count.value(), self.spacing.currentData()

        def job(check: Check) -> tuple[Sprite, Swarm, Tick]:
            swarm = Swarm(sprite.hitbox, count, spacing)
            swarm.at(seconds - 1)  # The first tick fills the runtime's caches, so its time says little.
            return sprite, swarm, swarm.at(seconds)

        self._swarm = None
        self._worker.start(job)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._update_timer()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._update_timer()

    def _toggle(self) -> None:
        self._playing = not self._playing
        self._update_timer()

    def _update_timer(self) -> None:
        self.play.setText("Pause" if self._playing else "Play")
        self.play.setAccessibleName(f"{self.play.text()} the swarm")
        set_icon(self.play, "pause" if self._playing else "play")
        self._clock.start()
        if self._playing and self.on_screen:
            self._timer.start()
        else:
            self._timer.stop()

    def _step(self) -> None:
        if self._swarm is not None and not self._worker.busy:
            self._seconds += self._clock.restart() / 1000
            sprite, swarm, seconds = self._shown, self._swarm, self._seconds
            self._worker.start(lambda _: (sprite, swarm, swarm.at(seconds)))

    def _take(self, result: tuple[Sprite, Swarm, Tick]) -> None:
        self._shown, self._swarm, tick = result
        self.tick = tick
        for stage in _STAGES:
            left = getattr(tick.stages, stage)
            self.counts[stage].setText(f"{left:,}")
            self._bars[stage].setValue(round(_BAR_STEPS * math.log1p(left) / math.log1p(tick.stages.pairs)))
        self.advice.setText(
            f"Finding every hit takes {tick.cost_ms:.1f} ms a tick, which is "
            f"{tick.cost_ms / _GAME_FRAME_MS:.0%} of a frame at 60 per second."
        )
        self.stage.update()

    def _draw(self, painter: QPainter) -> None:
        if self.tick is None:
            raise HitboxError("Measuring…")
        tick, sprite, colours = self.tick, self._shown, theme.current()
        self.stage.describe(f"{len(tick.poses):,} moving copies")
        box = extent(sprite)
        margin = max(box.width(), box.height()) / 2
        self.stage.look_at(painter, QRectF(0, 0, *tick.field).adjusted(-margin, -margin, margin, margin))
        view, zoom = painter.transform(), zoom_of(painter)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.quadtree.isChecked():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(pen(theme.faded(colours.accent, 110)))
            painter.drawRects([QRectF(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in tick.cells])
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        thumbnail = self._thumbnail_of(sprite, zoom * self.devicePixelRatioF())
        transforms = [QTransform().translate(x, y).rotate(angle) * view for x, y, angle in tick.poses]
        for transform in transforms:
            painter.setTransform(transform)
            painter.drawImage(box, thumbnail)
        hull = QRectF()
        for outline in sprite.outlines:
            hull |= outline.path.boundingRect()
        ring = math.hypot(hull.width(), hull.height()) * 0.42
        painter.setPen(pen(colours.muzzle))
        for index, zones in tick.touching.items():
            painter.setTransform(transforms[index])
            painter.drawEllipse(hull.center(), ring, ring)
            for outline in sprite.outlines:
                if outline.name in zones:
                    painter.fillPath(outline.path, theme.faded(colours.muzzle, 130))

    def _thumbnail_of(self, sprite: Sprite, zoom: float) -> QImage:
        """Returns the sprite at about its size on screen, y up, so that drawing hundreds is cheap."""
        key = (sprite, zoom, theme.current())
        if self._thumbnail is None or self._thumbnail[0] != key:
            box, body = extent(sprite), Body(sprite.hitbox)
            fine = (box.size() * zoom * 4).toSize().expandedTo(QSize(4, 4)).boundedTo(QSize(2048, 2048))
            image = QImage(fine, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as painter:
                painter.scale(fine.width() / box.width(), fine.height() / box.height())
                painter.translate(-box.topLeft())
                if art_of(sprite.frame) is None:
                    for outline in sprite.outlines:
                        painter.fillPath(outline.path, QColor(outline.colour))
                draw_art(painter, sprite.frame, body)
            self._thumbnail = (key, image.scaled(fine / 3, mode=Qt.TransformationMode.SmoothTransformation))
        return self._thumbnail[1]
