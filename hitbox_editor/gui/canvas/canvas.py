"""The widget that shows the current frame. `tools.host` adds the mouse and the keys."""

from weakref import WeakKeyDictionary

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from hitbox_editor.art.framing import bounds_of
from hitbox_editor.gui.canvas.backdrop import paint_overlay_key
from hitbox_editor.gui.canvas.extent import paint_extent
from hitbox_editor.gui.canvas.hull import paint_marker
from hitbox_editor.gui.canvas.naming import NameField
from hitbox_editor.gui.canvas.scene import paint_scene
from hitbox_editor.gui.canvas.thumbnails import Framer
from hitbox_editor.gui.canvas.view import Mapping, View, with_room
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.options import Options
from hitbox_editor.model import Vec

_FIT_MARGIN = (48, 104)
"""Screen pixels left free around the art, across and down; notices float at the top."""
_FIT_ROOM = 0.1
"""The padding that Fit shows to draw in, as a fraction of the art's size."""


class Canvas(QWidget):
    pointer_moved = Signal(object)
    """The cursor's hull position, or None once it has left."""
    view_changed = Signal()
    fit_requested = Signal(dict)
    """A tool asks Auto-fit to trace with these options."""

    def __init__(self, workspace: Workspace, options: Options) -> None:
        super().__init__()
        self.workspace, self.options = workspace, options
        self.overlay: QImage | None = None
        self._score = ""
        self.marker: Vec | None = None
        self.name_field = NameField(self, workspace, lambda: self.mapping)
        self._views: WeakKeyDictionary[Session, View] = WeakKeyDictionary()
        self._framer = Framer(workspace)
        self._fitted: object = None
        self.setAccessibleName("Canvas")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 180)
        workspace.changed.connect(self._refresh)
        workspace.art_changed.connect(self._refit)
        options.changed.connect(lambda: self.update())

    @property
    def session(self) -> Session:
        return self.workspace.session

    @property
    def view(self) -> View:
        return self._views.setdefault(self.session, View())

    @property
    def mapping(self) -> Mapping:
        return Mapping(self.view, self.session.frame, self.size())

    @property
    def zoom(self) -> float:
        return self.view.zoom

    def fit(self) -> None:
        """Frames the art and zones of the current frame's whole animation."""
        session, frame = self.session, self.session.frame
        group = (session.document.frames[index] for index in self._framer.framing.group(session.index))
        self.view.fit(frame, with_room(bounds_of(group, frame), frame, _FIT_ROOM), self.size(), _FIT_MARGIN)
        self._show_view()

    def zoom_to(self, zoom: float, anchor: QPointF | None = None) -> None:
        self.view.zoom_to(zoom, QPointF() if anchor is None else anchor - QRectF(self.rect()).center())
        self._show_view()

    def pan_by(self, by: QPointF) -> None:
        self.view.shift(by)
        self._show_view()

    def reveal(self, at: Vec) -> None:
        """Pans until a hull position is in view."""
        spot, area = self.mapping.to_screen(at), QRectF(self.rect())
        if not area.adjusted(30, 30, -30, -30).contains(spot):
            self.pan_by(area.center() - spot)

    def set_marker(self, at: Vec | None) -> None:
        """Draws a ring around a position, such as a problem's, until the next gesture."""
        self.marker = at
        if at is not None:
            self.reveal(at)
        self.update()

    def set_overlay(self, overlay: QImage | None, score: str = "") -> None:
        self.overlay, self._score = overlay, score
        self.update()

    def _show_view(self) -> None:
        self.view_changed.emit()
        self.update()

    def _refresh(self) -> None:
        session = self.session
        shown = (id(session), session.frame.size, self._framer.framing.group(session.index))
        if shown != self._fitted:
            self._fitted = shown
            self.fit() if self.view.fitting else self._show_view()
        self.update()

    def _refit(self) -> None:
        self._fitted = None
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.view.fitting:
            self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            mapping = self.mapping
            paint_scene(painter, mapping, self.session, self.options, self.overlay)
            if self.marker is not None:
                paint_marker(painter, mapping.to_screen(self.marker))
            if self.overlay is not None:
                paint_overlay_key(painter, self._score)
            else:
                paint_extent(painter, self.session)
            self.paint_foreground(painter, mapping)

    def paint_foreground(self, painter: QPainter, mapping: Mapping) -> None:
        """Paints over the finished scene, in a subclass."""
