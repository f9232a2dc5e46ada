"""The shooting range: one shot, tested in four ways."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QHideEvent, QPainter

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.views.base import Check, View, Worker
from hitbox_editor.gui.lab.views.parts import cards, form, percent
from hitbox_editor.gui.preview.drawing import draw_art, draw_dot, draw_line, draw_zones, pen, zoom_of
from hitbox_editor.gui.preview.sprite import Sprite
from hitbox_editor.gui.preview.stage import PoseStage, link_cameras
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.plot import Axis, Plot, PlotPoint
from hitbox_editor.lab.methods import transformed
from hitbox_editor.lab.rays import bounding_circle
from hitbox_editor.lab.shooting import AUTO, HALVE, MODES, SHOTS, STEP, TICKS, Flight, fire_bullet, tunnelling
from hitbox_editor.runtime import Body, HitboxError

_HEADINGS = {
    TICKS: "Ticks only: overlaps()",
    STEP: 'Stepping: sweep(method="step")',
    HALVE: 'Bisection: sweep(method="halve")',
    AUTO: "The runtime's default: sweep()",
}
_SLOWEST, _FASTEST = 50, 200_000
"""Pixels per second."""
_REPLAY_MS = 3000
_CURVE_POINTS = 16
_MAX_DRAWN_PROBES = 600
"""More would only paint over each other."""


class RangeView(View):
    TITLE = "Shooting range"
    DESCRIPTION = (
        "A fast bullet can be in front of the hull on one tick and behind it on the next. Each outline is "
        "one test. Drag in any picture to aim and to shift the ticks, and rotate the hull with Shift+wheel."
    )

    def __init__(self, sprite: Sprite, workspace: Workspace) -> None:
        super().__init__(sprite, workspace)
        self.flights: dict[str, Flight] = {}
        self._target = (sprite, Body(sprite.hitbox))
        """The sprite and the body that `flights` were computed for."""
        self._speed_is_default = True
        self._shot_worker, self._curve_worker = Worker(self), Worker(self)
        self._shot_worker.done.connect(self._take_flights)
        self._curve_worker.done.connect(self._take_curve)
        self.replay = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_REPLAY_MS)
        self.replay.valueChanged.connect(self._redraw)
        self.replay.stateChanged.connect(self._redraw)
        self.stages = {mode: PoseStage(_HEADINGS[mode], partial(self._draw, mode), 1) for mode in MODES}
        link_cameras(self.stages.values())
        for stage in self.stages.values():
            stage.moved.connect(partial(self._copy_pose, stage))

        self.speed = widgets.integer_box("Bullet speed", _SLOWEST, _FASTEST, 3000)
        self.speed.setSingleStep(100)
        self.rate = widgets.integer_box("Tick rate", 5, 240, 60)
        for box, suffix in ((self.speed, " px/s"), (self.rate, " per s")):
            box.setSuffix(suffix)
            box.setKeyboardTracking(False)
            box.setMinimumWidth(110)
        self.radius = widgets.NumberBox("Bullet radius", 0.1, 100, suffix=" px", decimals=1)
        self.step = widgets.NumberBox("Length of a step", 0.5, 1000, suffix=" px", decimals=1)
        self.radius.setValue(2)
        self.step.setValue(4)
        for number in (self.speed, self.rate, self.radius):
            number.valueChanged.connect(self._adjusted)
        self.step.valueChanged.connect(self._shoot)
        controls = form(
            {
                "Speed": widgets.slider_with_number(self.speed, 20_000),
                "Ticks": widgets.slider_with_number(self.rate),
                "Radius": self.radius,
                "Step": self.step,
            }
        )
        self.fire = widgets.button("Fire in slow motion", self._fire, "primary")
        self.fire.setAccessibleName(self.fire.text())
        self.plot = Plot(
            "Hits lost against speed",
            Axis("Bullet speed (px/s)", include=(0,)),
            Axis("Hits lost by ticks only", "%", include=(0,)),
        )
        self.plot.setMinimumHeight(230)
        self.plot.picked.connect(lambda index: self.speed.setValue(round(self.plot.points[index].x)))
        self.advice = widgets.label(wrap=True)
        basis = (
            f"The plot fires {SHOTS:,} shots from all round, and counts those that touch the hull between "
            "ticks but on none. Stepping can still jump what is thinner than its step. Bisection skips "
            "each interval that it proves clear, and never misses. The default computes the time of impact "
            "of a straight move directly, and bisects one that rotates."
        )
        picture = cards([(widgets.label(_HEADINGS[mode], "heading"), self.stages[mode]) for mode in MODES], 2)
        note = widgets.label(basis, "faint", wrap=True)
        self.lay_out(picture, 330, controls, self.fire, self.plot, self.advice, note, None)

    @property
    def stride(self) -> float:
        """Pixels per tick."""
        return self.speed.value() / self.rate.value()

    def compute(self) -> None:
        size = 2 * bounding_circle(Body(self.sprite.hitbox))[2]
        if self.sprite.frame.size != self._target[0].frame.size:
            for stage in self.stages.values():
                stage.reset_pose()
        if self._speed_is_default:
            # Until the user gives their game's speed, take one at which there is something to see.
            wanted = float(f"{(1.1 * size + 2 * self.radius.value()) * self.rate.value():.2g}")
            wanted = min(max(wanted, _SLOWEST), _FASTEST)
            if wanted != self.speed.value():
                self.speed.setValue(int(wanted))
                self._speed_is_default = True
                return
        self._shoot()
        hitbox, radius = self.sprite.hitbox, self.radius.value()
        rate, speed = self.rate.value(), self.speed.value()
        interval = float(f"{1.5 * (size + 2 * radius) * rate / _CURVE_POINTS:.1g}")
        samples = (min(max(round(interval * n), _SLOWEST), _FASTEST) for n in range(1, _CURVE_POINTS + 1))
        speeds = sorted({speed, *samples})

        def job(check: Check) -> dict[int, float]:
            return dict(
                zip(speeds, tunnelling(hitbox, radius, [s / rate for s in speeds], check), strict=True)
            )

        self.advice.setText("Measuring…")
        self._curve_worker.start(job)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.replay.stop()

    def _adjusted(self) -> None:
        self._speed_is_default = False
        self.invalidate()

    def _copy_pose(self, lead: PoseStage) -> None:
        for stage in self.stages.values():
            stage.position, stage.angle, stage.has_default_pose = lead.position, lead.angle, False
        self._shoot()

    def _shoot(self) -> None:
        lead, sprite = self.stages[TICKS], self.sprite
        x, y, _ = bounding_circle(Body(sprite.hitbox))
        # It rotates about its centre, so that a hull whose origin is at its feet stays in the line of fire.
        (origin,) = transformed([(-x, -y)], (x, y, lead.angle))
        target = Body(sprite.hitbox, *origin, lead.angle)
        if lead.has_default_pose:
            for stage in self.stages.values():
                stage.position = (x - self.stride / 2, y)
        shot = partial(
            fire_bullet, target, self.radius.value(), lead.position, self.stride, step=self.step.value()
        )
        self._shot_worker.start(lambda _: ((sprite, target), {mode: shot(mode=mode) for mode in MODES}))

    def _take_flights(self, result: tuple[tuple[Sprite, Body], dict[str, Flight]]) -> None:
        self._target, self.flights = result
        self._redraw()

    def _take_curve(self, lost: dict[int, float]) -> None:
        speed = self.speed.value()
        self.plot.set_points(
            [PlotPoint(s, fraction * 100) for s, fraction in lost.items()], list(lost).index(speed)
        )
        self.advice.setText(
            f"This bullet moves {self.stride:,.1f} px a tick. Testing only the ticks loses "
            f"{percent(lost[speed]) if lost[speed] else 'none'} of its hits; a sweep loses none."
        )

    def _fire(self) -> None:
        self.replay.stop()
        self.replay.start()

    def _redraw(self) -> None:
        for stage in self.stages.values():
            stage.update()

    def _draw(self, mode: str, painter: QPainter) -> None:
        if not self.flights:
            raise HitboxError("Measuring…")
        (sprite, target), flight, stage = self._target, self.flights[mode], self.stages[mode]
        colours, radius = theme.current(), self.radius.value()
        x, y, size = bounding_circle(Body(sprite.hitbox))
        half = min(max(self.stride * 0.8, size), 3 * size)
        stage.look_at(painter, QRectF(x - half, y - size, 2 * half, 2 * size))
        running = self.replay.state() == QVariantAnimation.State.Running
        made = int(self.replay.currentValue() * (len(flight.probes) + 1)) if running else len(flight.probes)
        over = made >= len(flight.probes)
        draw_art(painter, sprite.frame, target, 0.6)
        draw_zones(painter, sprite, target, [flight.zone] if over and flight.zone is not None else ())

        level, tick_size, far = flight.end[1], 9 / zoom_of(painter), stage.width() / zoom_of(painter)
        draw_line(painter, (x - far, level), (x + far, level), pen(colours.faint, 1, Qt.PenStyle.DotLine))
        for tick, _ in flight.ticks if self.stride > tick_size / 3 else ():
            draw_line(painter, (tick, level - tick_size), (tick, level + tick_size), pen(colours.text))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for probe in flight.probes[: made : made // _MAX_DRAWN_PROBES + 1]:
            style = Qt.PenStyle.DashLine if probe.clear and mode == HALVE else Qt.PenStyle.SolidLine
            painter.setPen(pen(colours.text if probe.clear else colours.muzzle, 1, style))
            if mode == AUTO:
                path = QRectF(probe.x - probe.radius, probe.y - radius, 2 * probe.radius, 2 * radius)
                painter.drawRoundedRect(path, radius, radius)
            else:
                painter.drawEllipse(QPointF(probe.x, probe.y), probe.radius, probe.radius)
        if not over:
            stage.draw_caption(painter, f"Test {made}…" if made else "Firing…", colours.faint)
            return
        draw_dot(painter, flight.end, colours.muzzle, max(radius * zoom_of(painter), 3.5))
        tests = f"{len(flight.probes):,} test{'s' * (len(flight.probes) != 1)}"
        truth = self.flights[AUTO]
        if flight.zone is not None:
            late = flight.end[0] - truth.end[0]
            lateness = f", {late:.1f} px late" if late >= 0.05 else ""
            right = flight.zone == truth.zone
            verdict = f"✓ Hit {flight.zone}" if right else f"✗ Hit {flight.zone}, not {truth.zone}"
            stage.draw_caption(
                painter, f"{verdict}{lateness} · {tests}", colours.good if right else colours.warning
            )
        elif truth.zone is not None:
            stage.draw_caption(painter, f"✗ Passed through {truth.zone} · {tests}", colours.error)
        else:
            stage.draw_caption(painter, f"The shot goes wide · {tests}", colours.faint)
