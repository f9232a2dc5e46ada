"""The methods side by side: one pose as each of them sees it, and their scores."""

from dataclasses import dataclass
from functools import partial

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPushButton, QSizePolicy, QWidget
from shapely.geometry.base import BaseGeometry

from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.views.base import Check, View, Worker
from hitbox_editor.gui.lab.views.parts import cards, figure, form, percent
from hitbox_editor.gui.preview.drawing import body_space, draw_art, draw_dot, pen
from hitbox_editor.gui.preview.second import SecondBody
from hitbox_editor.gui.preview.sprite import Sprite, SpriteCache
from hitbox_editor.gui.preview.stage import PoseStage, link_cameras
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.plot import Axis, Plot, PlotPoint
from hitbox_editor.lab.methods import (
    EXACT,
    METHODS,
    VERTICES,
    Pose,
    Subject,
    collision_test,
    make_subject,
    method_names,
    transformed,
    truly_touch,
)
from hitbox_editor.lab.trial import POSES, Trial, random_poses, run_trial
from hitbox_editor.runtime import Body, Hitbox, HitboxError

_MAX_CIRCLES = 24


@dataclass(frozen=True)
class Comparison:
    sprites: tuple[Sprite, Sprite]
    bodies: tuple[Subject, Subject]
    names: tuple[str, ...]
    trial: Trial


class MethodsView(View):
    TITLE = "Methods"
    DESCRIPTION = (
        "One pose, as five methods see it: drag in any picture to move the second body, and rotate it with "
        "Shift+wheel. Click a figure in the table to see where that method goes wrong."
    )

    def __init__(self, sprite: Sprite, workspace: Workspace) -> None:
        super().__init__(sprite, workspace)
        self.result: Comparison | None = None
        self.pose: Pose = (0, 0, 0)
        self._waiting = "Measuring…"
        self._camera = QRectF()
        self._paths: dict[int | None, list[QPainterPath]] = {}
        self._shown: tuple[int, bool, int] | None = None
        """The mistake being shown: its method, whether it is a miss, and its rank."""
        self._sprites = SpriteCache()
        self._worker = Worker(self)
        self._worker.done.connect(self._take)
        self._worker.failed.connect(self._fail)
        picture, controls, table = self._build_cards(), self._build_controls(), self._build_table()
        self.plot = Plot(
            "Mistakes against cost",
            Axis("Cost of one test (µs)", log=True),
            Axis("Poses judged wrongly", "%", include=(0,)),
            line=False,
        )
        self.plot.setMinimumHeight(170)
        self.plot.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.plot.picked.connect(self._show_commonest)
        self.advice, self.basis = widgets.label(wrap=True), widgets.label(role="faint", wrap=True)
        self.lay_out(picture, 380, controls, table, self.plot, self.advice, self.basis)

    def _build_cards(self) -> QWidget:
        names = ("The truth", *method_names(6))
        self._headings = [widgets.label(name, "heading") for name in names]
        self.stages = [
            PoseStage(name, partial(self._draw, method), caption_lines=2)
            for name, method in zip(names, (None, *METHODS), strict=True)
        ]
        link_cameras(self.stages)
        for stage in self.stages:
            stage.moved.connect(partial(self._copy_pose, stage))
        return cards(list(zip(self._headings, self.stages, strict=True)), 3)

    def _build_controls(self) -> QWidget:
        self.second = SecondBody(self.workspace)
        self.rotating = QCheckBox("at any angle")
        self.rotating.setAccessibleName("The second body comes at any angle")
        self.rotating.setChecked(True)
        self.circles = widgets.integer_box("Number of circles", 2, _MAX_CIRCLES, 6)
        self.fit = widgets.choice(
            "Fit of the circles", {"that match best": "balanced", "that cover all": "cover"}
        )
        self.truth = widgets.choice("What counts as the truth", {"The art's pixels": True, "The hull": False})
        for signal in (
            self.second.chosen,
            self.rotating.toggled,
            self.circles.valueChanged,
            self.fit.currentIndexChanged,
            self.truth.currentIndexChanged,
        ):
            signal.connect(self.invalidate)
        return form(
            {
                "Against": widgets.row(self.second, self.rotating, spacing=8),
                "Circles": widgets.row(self.circles, self.fit),
                "Truth": self.truth,
            }
        )

    def _build_table(self) -> QWidget:
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for column, text in enumerate(("False hits", "Misses"), 1):
            grid.addWidget(widgets.label(text, "faint"), 0, column, Qt.AlignmentFlag.AlignHCenter)
        grid.addWidget(figure("Cost", "faint"), 0, 3)
        self._names = [widgets.label(name) for name in method_names(6)]
        self._costs = [figure() for _ in METHODS]
        self.mistakes: dict[tuple[int, bool], QPushButton] = {}
        """By method, and whether they are misses."""
        for method in METHODS:
            grid.addWidget(self._names[method], method + 1, 0)
            for miss in (False, True):
                button = self.mistakes[method, miss] = widgets.button("", partial(self._show, method, miss))
                button.setToolTip("Show the worst; click again for the next")
                grid.addWidget(button, method + 1, 1 + miss)
            grid.addWidget(self._costs[method], method + 1, 3)
        return table

    def compute(self) -> None:
        try:
            first, second = self.sprite, self.second.sprite(self._sprites, self.sprite)
        except HitboxError as error:
            self._fail(str(error))
            return
        count, rotating = self.circles.value(), self.rotating.isChecked()
        prepare = partial(
            make_subject, circles=count, fit=self.fit.currentData(), pixels=self.truth.currentData()
        )

        def job(check: Check) -> Comparison:
            if not second.outlines:
                raise HitboxError("The second body has no zones. Choose another.")
            a = prepare(first.frame, first.hitbox)
            b = a if second is first else prepare(second.frame, second.hitbox)
            trial = run_trial(a, b, random_poses(a, b, POSES, rotating=rotating), check)
            return Comparison((first, second), (a, b), method_names(count), trial)

        self._blank_figures("Measuring…")
        self._worker.start(job)

    def _blank_figures(self, why: str) -> None:
        self._waiting = why
        for (method, miss), button in self.mistakes.items():
            button.setText("…")
            button.setEnabled(False)
            button.setAccessibleName(f"{self._names[method].text()}: {'misses' if miss else 'false hits'}")
            self._costs[method].setText("…")
        self.plot.set_points((), empty=why)
        self.advice.clear()
        self.basis.clear()

    def _fail(self, message: str) -> None:
        self._worker.drop()
        self.result = None
        self._blank_figures(message)
        self._set_pose(self.pose)

    def _take(self, result: Comparison) -> None:
        before, self.result, self._shown = self.result, result, None
        trial, names, bodies = result.trial, result.names, result.bodies
        self._paths = {method: [_hitbox_path(body.hitboxes[method]) for body in bodies] for method in METHODS}
        self._paths[None] = [_shape_path(body.truth) for body in bodies]
        truth = "pixels" if bodies[0].from_pixels else "hull"
        for heading, stage, name in zip(
            self._headings, self.stages, (f"The truth: {truth}", *names), strict=True
        ):
            heading.setText(name)
            stage.setAccessibleName(name)
        for (method, miss), button in self.mistakes.items():
            score = trial.scores[method]
            fraction = score.misses if miss else score.false_hits
            button.setText(percent(fraction) if fraction else "none")
            button.setEnabled(fraction > 0)
            button.setAccessibleName(f"{names[method]}: {'misses' if miss else 'false hits'} {button.text()}")
            self._names[method].setText(names[method])
            self._costs[method].setText(f"{score.cost_us:.1f} µs")
        self.plot.set_points(
            [PlotPoint(s.cost_us, s.wrong * 100, n) for s, n in zip(trial.scores, names, strict=True)]
        )
        best = trial.recommended()
        wrong = f"{round(trial.scores[best].wrong * trial.poses):,} of {trial.poses:,}"
        self.advice.setText(
            f"{names[best]}: the cheapest of the most accurate, wrong in {wrong} poses."
            + ("" if best == EXACT else " Only the exact hull can name the zone that was hit.")
        )
        lacking = self.truth.currentData() and not bodies[0].from_pixels
        self.basis.setText(
            ("This frame's art is missing or empty, so the hull stands in for it. " if lacking else "")
            + f"The poses are random and at close range, and {trial.touching:.0%} of them "
            "touch. Costs are the runtime's, in plain Python on this computer. The vertex test is here for "
            "comparison only: it misses shapes that cross, as a segment shows."
        )
        circles = [body.bounding_circle for body in bodies]
        if before is not None and [body.bounding_circle for body in before.bodies] == circles:
            self._set_pose(self.pose)
        else:
            (x, y, radius), (other_x, other_y, other_radius) = circles
            self._look_at((round(x - other_x + radius + other_radius), round(y - other_y), 0))
            self._show_commonest(0)

    def _show_commonest(self, method: int) -> None:
        if self.result is not None:
            score = self.result.trial.scores[method]
            self._shown = None
            self._show(method, score.misses > score.false_hits)

    def _show(self, method: int, miss: bool) -> None:
        if self.result is None:
            return
        score = self.result.trial.scores[method]
        self.plot.select(method)
        if mistakes := score.worst_misses if miss else score.worst_false_hits:
            rank = (
                (self._shown[2] + 1) % len(mistakes)
                if self._shown and self._shown[:2] == (method, miss)
                else 0
            )
            self._shown = (method, miss, rank)
            self._look_at(mistakes[rank].pose)

    def _look_at(self, pose: Pose) -> None:
        assert self.result is not None
        self._camera = QRectF()
        self.stages[0].fit()
        for body, at in zip(self.result.bodies, ((0, 0, 0), pose), strict=True):
            ((x, y),), radius = transformed([body.bounding_circle[:2]], at), body.bounding_circle[2]
            self._camera |= QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
        self._set_pose(pose)

    def _copy_pose(self, stage: PoseStage) -> None:
        self._shown = None
        self._set_pose((*stage.position, stage.angle))

    def _set_pose(self, pose: Pose) -> None:
        self.pose = pose
        for stage in self.stages:
            stage.position, stage.angle = pose[:2], pose[2]
            stage.update()

    def _draw(self, method: int | None, painter: QPainter) -> None:
        """Draws the pose as a method sees it, or the ground truth for None."""
        if self.result is None:
            raise HitboxError(self._waiting)
        result, colours = self.result, theme.current()
        stage = self.stages[0 if method is None else method + 1]
        stage.look_at(painter, self._camera)
        truth = truly_touch(*result.bodies, self.pose)
        hit = truth if method is None else collision_test(method, *result.bodies)(self.pose)
        colour = colours.accent if method is None else colours.good if hit == truth else colours.error
        bodies = [Body(result.sprites[0].hitbox), Body(result.sprites[1].hitbox, *self.pose)]
        for sprite, body in zip(result.sprites, bodies, strict=True):
            draw_art(painter, sprite.frame, body, 1 if method is None else 0.45)
        for path, body, subject in zip(self._paths[method], bodies, result.bodies, strict=True):
            with body_space(painter, body):
                if method != VERTICES and not (method is None and subject.from_pixels):
                    painter.fillPath(path, theme.faded(colour, 45))
                faint = method == VERTICES and subject.truth.area > 0
                width = 1 if method in (None, VERTICES) else 1.6
                painter.strokePath(path, pen(theme.faded(colour, 130 if faint else 255), width))
                for vertex in subject.vertices if method == VERTICES else ():
                    draw_dot(painter, vertex, colour, 2.6 if len(subject.vertices) < 120 else 1.6)
        if method is None:
            stage.draw_caption(painter, "They touch" if truth else "They are apart")
        elif hit == truth:
            stage.draw_caption(painter, "✓ Hit" if hit else "✓ No hit", colour)
        else:
            verdict = "✗ False hit" if hit else "✗ Missed"
            stage.draw_caption(painter, verdict + self._error_text(method), colour)

    def _error_text(self, method: int) -> str:
        if self.result is None or self._shown is None or self._shown[0] != method:
            return ""
        score, (_, miss, rank) = self.result.trial.scores[method], self._shown
        if not miss:
            return f"\nthough {score.worst_false_hits[rank].size:.1f} px apart"
        unit = "px²" if self.result.bodies[1].truth.area else "px"
        return f"\nthough they overlap by {score.worst_misses[rank].size:.1f} {unit}"


def _hitbox_path(hitbox: Hitbox) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for rings in Body(hitbox).polygons().values():
        for ring in rings:
            path.addPolygon(QPolygonF([QPointF(x, y) for x, y in (*ring, ring[0])]))
    return path


def _shape_path(shape: BaseGeometry) -> QPainterPath:
    path = QPainterPath()
    for line in shapely.get_parts(shape.boundary if shape.area else shape):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in line.coords]))
    return path
