"""Small pictures of frames, for the timeline and the overview."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from hitbox_editor.art.framing import Framing
from hitbox_editor.gui.canvas.view import Mapping, View
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets.pixels import art_of
from hitbox_editor.model import Frame

_CACHE_PIXELS = 16 << 20


class Framer:
    """Keeps the `Framing` of the current session's committed document."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._framing: Framing | None = None
        workspace.art_changed.connect(self.forget)

    def forget(self) -> None:
        self._framing = None

    @property
    def framing(self) -> Framing:
        session, kept = self._workspace.session, self._framing
        if kept is None or kept.document is not session.committed or kept.animation != session.animation:
            kept = self._framing = Framing(session.committed, session.animation)
        return kept


class Thumbnails(Framer):
    """Paints frames small, each framed like the rest of its animation. Scaled art is cached."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._images: dict[object, QImage | None] = {}
        self._pixels = 0

    def __len__(self) -> int:
        return len(self._images)

    def forget(self) -> None:
        super().forget()
        self._images, self._pixels = {}, 0

    def paint(self, painter: QPainter, index: int, box: QRect, margin: int = 1) -> Mapping:
        """Paints a frame's art in `box`. Returns the mapping to the box's own coordinates, for its zones."""
        frame, view = self._workspace.session.committed.frames[index], View()
        view.fit(frame, self.framing.bounds(index), box.size(), (2 * margin, 2 * margin))
        mapping = Mapping(view, frame, box.size())
        ratio = painter.device().devicePixelRatioF()
        key = (frame.art_key(), mapping.image.getRect(), box.size().toTuple(), ratio)
        if key not in self._images:
            if self._pixels > _CACHE_PIXELS:
                self.forget()
            self._images[key] = _scaled(frame, mapping, box, ratio)
            self._pixels += round(box.width() * box.height() * ratio**2)
        if (image := self._images[key]) is not None:
            painter.drawImage(box.topLeft(), image)
        return mapping


def _scaled(frame: Frame, mapping: Mapping, box: QRect, ratio: float) -> QImage | None:
    if (art := art_of(frame)) is None:
        return None
    if mapping.zoom * ratio < 1:  # A painter would skip pixels; this averages them.
        size = (mapping.image.size() * ratio).toSize()
        art = art.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    image = QImage(box.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.drawImage(QRectF(mapping.image), art)
    return image
