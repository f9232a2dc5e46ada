"""What the window shows while nothing is open: the samples and recent files."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QImage, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QVBoxLayout, QWidget

from hitbox_editor.gui.options import recent_files
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.pixels import art_of
from hitbox_editor.model.names import printable
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import open_document
from hitbox_editor.storage.paths import SUFFIX, bundled, stem_of

_PICTURE = 96


def samples() -> list[Path]:
    first = {"ship": 0, "fighter": 1, "tiles": 2, "station": 3}
    return sorted(
        bundled("sample_sprites").glob(f"*{SUFFIX}"), key=lambda path: (first.get(stem_of(path), 9), path)
    )


class StartPage(QWidget):
    """Filled when it is first shown, so that starting with a file does not pay for it."""

    chosen = Signal(list)

    def __init__(self, open_action: QAction) -> None:
        super().__init__()
        self._open = open_action
        self.sample_buttons: dict[str, QToolButton] = {}

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self._build()
        self.recent.clear()
        for path in map(Path, recent_files()):
            item = QListWidgetItem(printable(f"{path.name}    {path.parent}"), self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
        self.recent.setFixedHeight(
            min(6, self.recent.count()) * self.recent.sizeHintForRow(0) + 8 if self.recent.count() else 0
        )
        for widget in (self.recent, self._recent_heading):
            widget.setVisible(self.recent.count() > 0)

    def _build(self) -> None:
        title = widgets.label("Hitbox Editor")
        title.setStyleSheet("font-size: 24pt; font-weight: 600")
        self.sample_buttons = {stem_of(path): self._sample(path) for path in samples()}
        self._recent_heading = widgets.label("Recent", "heading")
        self.recent = widgets.named(QListWidget(), "Recent files")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setStyleSheet("QListWidget::item { padding: 3px; }")
        for signal in (self.recent.itemClicked, self.recent.itemActivated):
            signal.connect(lambda item: self.chosen.emit([Path(item.data(Qt.ItemDataRole.UserRole))]))
        opener = widgets.button("Open a sprite or a sheet…", self._open.trigger, "primary")
        opener.setMinimumHeight(34)
        column = QWidget()
        layout = QVBoxLayout(column)
        layout.addWidget(title)
        layout.addWidget(
            widgets.label(
                "Draw named zones on a sprite, and your game learns exactly which one was hit.", "faint"
            )
        )
        layout.addSpacing(14)
        layout.addWidget(
            widgets.row(opener, widgets.label("or drop files or a folder here", "faint"), None, spacing=12)
        )
        layout.addSpacing(22)
        layout.addWidget(widgets.label("Samples", "heading"))
        layout.addWidget(widgets.row(*self.sample_buttons.values()))
        layout.addSpacing(14)
        layout.addWidget(self._recent_heading)
        layout.addWidget(self.recent)
        QVBoxLayout(self).addWidget(column, alignment=Qt.AlignmentFlag.AlignCenter)

    def _sample(self, path: Path) -> QToolButton:
        button = QToolButton()
        button.setText(stem_of(path).replace("_", " "))
        button.setIconSize(QSize(_PICTURE, _PICTURE))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setAccessibleName(f"Open the sample {button.text()}")
        button.clicked.connect(lambda: self.chosen.emit([path]))
        if (art := _first_art(path)) is not None:
            button.setIcon(QIcon(_centred(art, round(_PICTURE * self.devicePixelRatioF()))))
        return button


@cache
def _first_art(sample: Path) -> QImage | None:
    try:
        return art_of(open_document(sample).frames[0])
    except HitboxError:
        return None


def _centred(art: QImage, side: int) -> QPixmap:
    """Returns the art centred on a square, enlarged by an integer factor so that it stays crisp."""
    box = QRect(QPoint(), art.size() * max(1, min(side // max(art.width(), art.height()), side // 48)))
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    box.moveCenter(picture.rect().center())
    with QPainter(picture) as painter:
        painter.drawImage(box, art)
    return picture
