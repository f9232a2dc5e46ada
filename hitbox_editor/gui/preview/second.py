"""The choice of a second body."""

from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QComboBox, QFileDialog

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.preview.sprite import Sprite, SpriteCache, circle_sprite, extent, segment_sprite
from hitbox_editor.gui.widgets.messages import show_error
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import is_hitbox_file, open_document
from hitbox_editor.storage.paths import Stamp, file_stamp, hitbox_beside

_COPY, _CIRCLE, _SEGMENT, _BROWSE = "A copy", "A circle", "A segment", "Another file…"
_CIRCLE_SCALE, _SEGMENT_SCALE = 0.125, 0.75
"""The circle's radius and the segment's length, as fractions of the first body's size."""

_Source = str | Session | Path


class SecondBody(QComboBox):
    """A copy, a circle, a segment, another open tab, or a file from disk. Each tab has its own choice."""

    chosen = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Second body")
        self.setToolTip("What the hull is tested against")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self._workspace = workspace
        self._files: dict[Path, tuple[Stamp, Frame]] = {}
        self._sources: list[_Source] = []
        self._choices: WeakKeyDictionary[Session, _Source] = WeakKeyDictionary()
        self.activated.connect(self._choose)
        workspace.switched.connect(self._list)
        workspace.settled.connect(self._list)
        self._list()

    @property
    def _source(self) -> _Source:
        return self._choices.get(self._workspace.session, _COPY)

    @_source.setter
    def _source(self, source: _Source) -> None:
        self._choices[self._workspace.session] = source

    def sprite(self, cache: SpriteCache, first: Sprite, box: QRectF | None = None) -> Sprite:
        """Returns the chosen sprite (`first` for a copy). Raises `HitboxError` for a bad file or frame.

        A circle or a segment is sized to suit `box`, by default the first sprite's extent.
        """
        box = box or extent(first)
        source, size = self._source, max(box.width(), box.height())
        if source is _CIRCLE:
            return circle_sprite(size * _CIRCLE_SCALE)
        if source is _SEGMENT:
            return segment_sprite(size * _SEGMENT_SCALE)
        if isinstance(source, Path):
            return cache.get(self._frame_of(source))
        return cache.get(source.frame) if isinstance(source, Session) else first

    def use_file(self, path: Path) -> None:
        """Chooses a hitbox file, or the art beside one. A bad file is reported and changes nothing."""
        path = path if is_hitbox_file(path) or not hitbox_beside(path).is_file() else hitbox_beside(path)
        try:
            self._frame_of(path)
        except HitboxError as error:
            show_error(self.window(), "Second body", error)
            return
        self._source = next(known for known in self._files if known == path)
        self._list()
        self.chosen.emit()

    def _frame_of(self, path: Path) -> Frame:
        """Returns the file's first frame with zones, reloading the file if it has changed."""
        stamp = file_stamp(path)
        if path not in self._files or self._files[path][0] != stamp:
            frame = next((frame for frame in open_document(path).frames if frame.zones), None)
            if frame is None:
                raise HitboxError(f"{path}: has no zones to test against")
            self._files[path] = (stamp, frame)
        return self._files[path][1]

    def _list(self) -> None:
        tabs = [session for session in self._workspace.sessions if session is not self._workspace.session]
        self._sources = [_COPY, _CIRCLE, _SEGMENT, *tabs, *self._files, _BROWSE]
        titles = [*(tab.title for tab in tabs), *(path.name for path in self._files)]
        names = [_COPY, _CIRCLE, _SEGMENT, *titles, _BROWSE]
        if names != [self.itemText(index) for index in range(self.count())]:
            self.clear()
            self.addItems(names)
        index = next((i for i, source in enumerate(self._sources) if source is self._source), 0)
        self.setCurrentIndex(index)
        if self._source is not self._sources[index]:
            self._choose(index)

    def _choose(self, index: int) -> None:
        if self._sources[index] is not _BROWSE:
            self._source = self._sources[index]
            self.chosen.emit()
            return
        self._list()
        near = self._workspace.session.path
        folder = str(near.parent) if near else ""
        name, _ = QFileDialog.getOpenFileName(self, "Second body", folder, "Hitbox files (*.json)")
        if name:
            self.use_file(Path(name))
