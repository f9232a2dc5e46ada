"""The status bar: the tool's hint or a message, the cursor's position, the counts and the zoom."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from hitbox_editor.gui.tools.host import ToolCanvas
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.model import Vec
from hitbox_editor.model.names import counted, printable

_MESSAGE_MS = 6000


class StatusBar(QStatusBar):
    def __init__(self, canvas: ToolCanvas) -> None:
        super().__init__()
        self._canvas = canvas
        self.hint, self.position, self.counts, self.zoom = (widgets.label(role="faint") for _ in range(4))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hint.setIndent(6)
        self.addWidget(self.hint, 1)
        for label, widest in (
            (self.position, "x -000.0  y -000.0"),
            (self.counts, "000 vertices, 000 triangles"),
            (self.zoom, "0000%"),
        ):
            label.setMinimumWidth(label.fontMetrics().horizontalAdvance(widest) + 8)
            self.addPermanentWidget(label)
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._timer.timeout.connect(self._show_hint)
        self._refused = False
        canvas.workspace.message.connect(self._say)
        canvas.workspace.changed.connect(self._refresh)
        canvas.workspace.switched.connect(self._show_hint)
        canvas.options.on("tool", self._show_hint)
        canvas.view_changed.connect(self._refresh)
        canvas.pointer_moved.connect(self._show_position)

    def _say(self, message: str, refused: bool) -> None:
        """Shows a message or, if it is empty, the tool's hint."""
        text = message or (self._canvas.tool.hint if self._canvas.workspace.sessions else "")
        self.hint.setText(printable(text))
        self.hint.setToolTip(widgets.tooltip(text))
        widgets.set_role(self.hint, "error" if refused else "" if message else "faint")
        self._refused = refused
        self._timer.start() if message else self._timer.stop()

    def _show_hint(self) -> None:
        self._say("", False)

    def _show_position(self, at: Vec | None) -> None:
        self.position.setText("" if at is None else f"x {at[0]:.1f}  y {at[1]:.1f}")

    def _refresh(self) -> None:
        session = self._canvas.session
        frame, is_open = session.frame, bool(self._canvas.workspace.sessions)
        if self._refused and session.has_draft:
            self._show_hint()
        vertices = counted(len({frame.vertices[vertex] for vertex in frame.used_ids()}), "vertex", "vertices")
        triangles = counted(sum(len(zone.triangles) for zone in frame.zones), "triangle")
        self.counts.setText(f"{vertices}, {triangles}" if is_open else "")
        self.zoom.setText(f"{self._canvas.view.zoom:.0%}" if is_open else "")
