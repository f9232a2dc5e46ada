"""Two characters on one ground line, over the chart of the distances at which a move connects."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSplitter

from hitbox_editor.art.framing import Bounds, union
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.reach.chart import ReachChart
from hitbox_editor.gui.lab.reach.controls import MatchupControls
from hitbox_editor.gui.lab.views.base import Page, Worker
from hitbox_editor.gui.preview.drawing import draw_art, draw_line, draw_zones, pen, screen_space
from hitbox_editor.gui.preview.sprite import SpriteCache, as_rect
from hitbox_editor.gui.preview.stage import Stage
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.lab.reach.chart import figure, verdict
from hitbox_editor.lab.reach.picture import placed_bounds
from hitbox_editor.lab.reach.ranges import Reach, measure_reach
from hitbox_editor.model.names import printable
from hitbox_editor.runtime import Body, HitboxError

_KEYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Comma: (-1, 0),
    Qt.Key.Key_Period: (1, 0),
}
"""Steps, and pixels of distance."""


class _Ground(Stage):
    """A stage on which a drag or the arrows move the opponent."""

    CURSOR = Qt.CursorShape.SizeHorCursor

    def __init__(self, view: "ReachView") -> None:
        super().__init__("The attacker and the opponent", view.draw, caption_lines=1)
        self._owner, self._grip = view, 0.0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self._owner.distance - self.to_world(event.position()).x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._owner.set_distance(round(self._grip + self.to_world(event.position()).x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        owner = self._owner
        if event.key() not in _KEYS or owner.reach is None:
            super().keyPressEvent(event)
            return
        steps, pixels = _KEYS[event.key()]
        pixels *= 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        distance = round(owner.distance) + pixels if pixels else owner.distance
        owner.go_to((owner.step + steps) % len(owner.reach.steps), distance)


class ReachView(Page):
    TITLE = "Reach"
    DESCRIPTION = (
        "From how far does each frame of a move connect? Click the chart to go to that frame and distance, "
        "or drag the opponent."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.reach: Reach | None = None
        self.step, self.distance = 0, 0.0
        self._message, self._subject, self._world = "Measuring…", (0, ""), QRectF()
        self._sprites = SpriteCache()
        self._worker = Worker(self)
        self.controls, self.stage, self.chart = MatchupControls(workspace), _Ground(self), ReachChart()
        self.chart.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.chart.setFocusProxy(self.stage)
        self.verdict = widgets.label(wrap=True)
        self._scroller = widgets.scrolling(self.chart)
        picture = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        picture.addWidget(self.stage)
        picture.addWidget(self._scroller)
        picture.setSizes([400, 550])
        basis = (
            "Hit zones are tested against hurt zones, exactly. Distance runs from feet to feet. The facing "
            "and the feet are guessed; the file keeps your corrections."
        )
        self.lay_out(
            picture, 270, self.controls, self.verdict, None, widgets.label(basis, "faint", wrap=True)
        )
        self._worker.done.connect(self._take)
        self._worker.failed.connect(self._fail)
        self.controls.changed.connect(self.invalidate)
        self.controls.distance.valueChanged.connect(self.set_distance)
        self.chart.chosen.connect(self.go_to)
        workspace.settled.connect(self.invalidate)
        workspace.art_changed.connect(self.invalidate)
        workspace.changed.connect(self._follow)

    def compute(self) -> None:
        self.controls.setEnabled(bool(self.workspace.sessions))
        if not self.workspace.sessions:
            self._worker.drop()
            self._fail("Open a character in the editor.")
            return
        self.controls.follow_the_editor()
        matchup = self.controls.refresh()
        self._worker.start(lambda check: measure_reach(matchup, check))

    def set_distance(self, distance: float) -> None:
        self.distance = max(0.0, distance)
        self.controls.distance.show_value(self.distance)
        self._show()

    def go_to(self, step: int, distance: float) -> None:
        """Shows a step of the move at a distance, and takes the editor to its frame."""
        session, reach, self.step = self.workspace.session, self.reach, step
        if reach is not None and reach.matchup.attacker is session.committed:
            move = reach.matchup.move
            if move in session.committed.animations and session.animation != move.name:
                session.animation = move.name
                session.go_to(move.frames[step])
                session.settled.emit()
            elif session.index != move.frames[step]:
                session.go_to(move.frames[step])
        self.set_distance(distance)

    def _fail(self, message: str) -> None:
        self.reach, self._message = None, message
        self.chart.set_reach(None)
        self.verdict.clear()
        self._show()

    def _take(self, reach: Reach) -> None:
        self.reach, matchup = reach, reach.matchup
        step, farthest = reach.farthest
        own, other = reach.placements(0)
        attacker = placed_bounds([matchup.attacker.frames[index] for index in set(matchup.move.frames)], own)
        opponent = placed_bounds([matchup.pose], other)
        apart = max(farthest * 1.1, round(attacker.right - opponent.left))
        world = as_rect(union([attacker, opponent, opponent.shifted(apart, 0), Bounds(0, 0, 0, 0)]))
        self._world = world.adjusted(0, -0.2 * world.height(), 0, 0.02 * world.height())
        self.chart.set_reach(reach)
        self.verdict.setText(verdict(reach))
        widgets.set_role(self.verdict, "error" if reach.dead_zones or not reach.ranges else "")
        subject, self._subject = self._subject, (id(self.workspace.session), matchup.move.name)
        if subject != self._subject:
            self.step = step
            self.stage.fit()
            self.set_distance(farthest if reach.ranges else apart)
        self.step = min(self.step, len(reach.steps) - 1)
        self._follow()

    def _follow(self) -> None:
        """Goes to the editor's frame, if it is in the move."""
        if not self.on_screen or self.reach is None:
            return
        self.controls.follow_the_editor()
        frames, index = self.reach.matchup.move.frames, self.workspace.session.index
        if index in frames and frames[self.step] != index:
            self.step = frames.index(index)
        self._show()

    def _show(self) -> None:
        self.chart.set_cursor(self.step, self.distance)
        if not self.chart.underMouse():
            box = self.chart.step_box(self.step)
            self._scroller.ensureVisible(0, round(box.center().y()), 0, round(box.height() / 2))
        self.stage.update()

    def draw(self, painter: QPainter) -> None:
        if self.reach is None:
            raise HitboxError(self._message)
        matchup, step, colours = self.reach.matchup, self.reach.steps[self.step], theme.current()
        self.stage.look_at(painter, self._world)
        seen = self.stage.view.inverted()[0].mapRect(QRectF(self.stage.rect()))
        painter.fillRect(QRectF(seen.topLeft(), QPointF(seen.right(), 0)), theme.faded(colours.faint, 30))
        draw_line(painter, (seen.left(), 0), (seen.right(), 0), pen(theme.faded(colours.faint, 130)))
        own, other = (self._sprites.get(f) for f in (matchup.attacker.frames[step.frame], matchup.pose))
        a, b = (
            Body(sprite.hitbox, x, y, flip_x=flip)
            for sprite, (x, y, flip) in zip((own, other), self.reach.placements(self.distance), strict=True)
        )
        hits = a.hits(b, kinds=matchup.kinds, other_kinds=matchup.opponent_kinds)
        draw_art(painter, other.frame, b)
        draw_art(painter, own.frame, a)
        draw_zones(painter, other, b, [hit.zone_b.name for hit in hits], next(iter(matchup.opponent_kinds)))
        draw_zones(painter, own, a, [hit.zone_a.name for hit in hits], next(iter(matchup.kinds)))
        self._draw_ruler(painter)
        struck = ", ".join(dict.fromkeys(hit.zone_b.name for hit in hits))
        outcome = f"hits {struck}" if hits else "misses" if step.active else "does not strike"
        caption = printable(f"{step.name} at {figure(self.distance)} px {outcome}")
        self.stage.draw_caption(painter, caption, colours.good if hits else colours.text)

    def _draw_ruler(self, painter: QPainter) -> None:
        """Marks both characters' feet, and the distances at which this step connects, along the ground."""
        assert self.reach is not None
        step, colours = self.reach.steps[self.step], theme.current()
        with screen_space(painter) as view:
            for ranges, colour in ((step.ranges, colours.good), (step.dead_zones, colours.error)):
                for low, high in ranges:
                    start, end = view.map(QPointF(low, 0)), view.map(QPointF(high, 0))
                    painter.fillRect(QRectF(start + QPointF(0, 5), end + QPointF(1, 10)), QColor(colour))
            painter.setPen(Qt.PenStyle.NoPen)
            for x, colour in ((0, colours.faint), (self.distance, colours.accent)):
                tip = view.map(QPointF(x, 0)) + QPointF(0, 10)
                painter.setBrush(QColor(colour))
                painter.drawPolygon([tip, tip + QPointF(-5, 9), tip + QPointF(5, 9)])
