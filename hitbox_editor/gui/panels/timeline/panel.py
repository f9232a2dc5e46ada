"""The timeline: choosing an animation, playing it, and the strip of frames."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QElapsedTimer, QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.fields import FieldKeys
from hitbox_editor.model.names import printable

if TYPE_CHECKING:
    from hitbox_editor.gui.panels.timeline.strip import Strip

FRAME_MENU = (
    *("follow", "follow_selected", "copy_to_frames", "interpolate", "trace_frames", "origin_to_frames", ""),
    *("copy", "paste", "rename_on_frames", "delete_from_frames", ""),
    *("accept_art", "drop_frames", "new_animation"),
)
_STEP_MENU = ("set_duration", "in_ticks", "", "name_events", "event_properties", "", "reach")
_BAR_MENU = ("hold", "hold_everywhere", "release", "", "hide", "lock", "", *FRAME_MENU)
_ON_THE_BAR = ("follow", "copy_to_frames", "trace_frames")
_MARGIN = 4
_LONGEST_WAIT_MS = 3_600_000


class Timeline(QWidget):
    """Filled when it is first needed, so that a still sprite does not pay for it."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._ctx, self._workspace = ctx, ctx.workspace
        self._strip: Strip | None = None
        self._room = 0
        """The tallest that the strip has asked to be, so that it does not undo the user's resizing."""
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._clock, self._due, self._stepping = QElapsedTimer(), 0.0, False
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        self._layout.setSpacing(2)
        self._timer.timeout.connect(self._advance)
        ctx.workspace.settled.connect(self._relist)
        ctx.workspace.interrupted.connect(self.stop_for_an_edit)
        ctx.canvas.pressed.connect(self.stop_for_an_edit)

    @property
    def strip(self) -> "Strip":
        if self._strip is None:
            self._build_bar()
            self._strip = self._build_strip()
            self.setMinimumWidth(self._bar.minimumWidth() + 2 * _MARGIN)
            FieldKeys(self._ctx.canvas, self)
        return self._strip

    def _build_bar(self) -> None:
        def buttons(*keys: str, text: bool = False) -> list[QToolButton]:
            return [widgets.action_button(self._ctx.actions[key], text=text) for key in keys]

        self.animations = widgets.choice("Animation", {})
        self.animations.setMinimumWidth(70)
        self.animations.setSizeAdjustPolicy(self.animations.SizeAdjustPolicy.AdjustToContents)
        self.animations.setMaximumWidth(200)
        self.animations.activated.connect(lambda: self.choose(self.animations.currentData()))
        self._list_animations()
        self._labelled = buttons(*_ON_THE_BAR, text=True)
        self._bar = widgets.row(
            *buttons("previous_frame", "play", "next_frame", "onion"),
            self.animations,
            *buttons("loop", "new_animation", "edit_animation", "delete_animation"),
            None,
            *self._labelled,
            spacing=2,
        )
        # Narrower than its buttons would like, so that they lose their text before the window has to grow.
        self._bar.setMinimumWidth(360)
        self._layout.addWidget(self._bar)

    def _build_strip(self) -> "Strip":
        from hitbox_editor.gui.panels.timeline.strip import Strip

        strip = Strip(self._ctx)
        strip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        strip.customContextMenuRequested.connect(self._show_menu)
        strip.animation_chosen.connect(self.choose)
        strip.relisted.connect(self._make_room, Qt.ConnectionType.QueuedConnection)
        self._layout.addWidget(strip)
        return strip

    def _relist(self) -> None:
        if self._strip is not None or len(self._workspace.session.committed.frames) > 1:
            self.strip.relist()
            self._list_animations()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._strip is not None:
            self._fit_buttons()

    def _fit_buttons(self) -> None:
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for button in self._labelled:
                button.setToolButtonStyle(style)
            if self._bar.sizeHint().width() <= self.width() - 2 * _MARGIN:
                break

    def _make_room(self) -> None:
        """Makes the panel taller when there are more rows than it shows."""
        wanted = self.strip.sizeHint().height()
        if self.isVisible() and wanted > self._room:
            self._room = wanted
            self._ctx.docks.grow(self, wanted - self.strip.height())

    def showEvent(self, event: QShowEvent) -> None:
        self._room = 0
        self.strip.relisted.emit()
        self._fit_buttons()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def choose(self, name: str | None) -> None:
        session = self._workspace.session
        session.animation = name
        self.strip.relist()
        self._list_animations()
        self.strip.go_to_column(self.strip.column)

    def play(self, on: bool) -> None:
        self._timer.stop()
        if on:
            if not self._loops() and self.strip.column == len(self._workspace.session.sequence) - 1:
                self.strip.go_to_column(0)
            self._clock.start()
            self._due = 0.0
            self._wait()
        self._ctx.state_changed.emit()

    def _loops(self) -> bool:
        animation = self._workspace.session.chosen_animation
        return animation is None or animation.loop

    def _wait(self) -> None:
        """Schedules the next frame against one clock, so that painting time does not accumulate."""
        animation, now = self._workspace.session.chosen_animation, self._clock.elapsed()
        duration = animation.durations_ms[self.strip.column] if animation else DEFAULT_DURATION_MS
        self._due = max(self._due + duration, now)
        self._timer.start(min(max(1, round(self._due - now)), _LONGEST_WAIT_MS))

    def _advance(self) -> None:
        if not self._loops() and self.strip.column == len(self._workspace.session.sequence) - 1:
            self.play(False)
            return
        self._stepping = True
        self._timer.start()
        self.strip.go_to_column(self.strip.column + 1)
        self._stepping = False
        self._wait()

    def stop_for_an_edit(self) -> None:
        if self.playing and not self._stepping:
            self.play(False)

    def _list_animations(self) -> None:
        session = self._workspace.session
        self.animations.clear()
        self.animations.addItem("All frames", None)
        for animation in session.document.animations:
            self.animations.addItem(printable(animation.name), animation.name)
        self.animations.setCurrentIndex(max(0, self.animations.findData(session.animation)))

    def _show_menu(self, at: QPoint) -> None:
        keys = (
            _STEP_MENU
            if self.strip.lane_at(at)
            else FRAME_MENU
            if self.strip.row_at(at) is None
            else _BAR_MENU
        )
        widgets.pop_up(self, [self._ctx.actions.get(key) for key in keys], self.strip.mapToGlobal(at))
