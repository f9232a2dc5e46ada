"""Take the pictures of the preview and the lab from the samples: `python docs/scripts/lab_pictures.py`."""

import os
from pathlib import Path

from PySide6.QtCore import QThreadPool
from PySide6.QtWidgets import QApplication, QWidget

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.lab.window import LabWindow
from hitbox_editor.gui.preview.panel import PreviewPanel
from hitbox_editor.gui.widgets import theme
from hitbox_editor.storage.hitbox_file import open_document

ROOT = Path(__file__).resolve().parents[2]


def session_of(name: str) -> Session:
    path = ROOT / "sample_sprites" / f"{name}.hitbox.json"
    return Session(open_document(path), path.name)


def save(widget: QWidget, name: str) -> None:
    QApplication.processEvents()
    widget.grab().save(str(ROOT / "docs" / "images" / f"{name}.png"))


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.set_palette("dark")
    theme.set_style_sheet()
    workspace = Workspace()
    workspace.add(session_of("ship"))
    preview = PreviewPanel(workspace)
    preview.resize(400, 360)
    preview.show()
    preview.angle.setValue(-60)
    preview.stage.set_pose(37, 8, 20)
    save(preview, "preview")

    lab = LabWindow(workspace)
    lab.resize(1240, 680)
    lab.show()
    for index, name in enumerate(("methods", "range", "damage", "swarm", "reach")):
        if name == "reach":
            workspace.add(session_of("fighter"))
        lab.tabs.setCurrentIndex(index)
        app.processEvents()
        while lab.view is not None and lab.view.busy:
            QThreadPool.globalInstance().waitForDone()
            app.processEvents()
        save(lab, f"lab-{name}")
    lab.close()
    QThreadPool.globalInstance().waitForDone()


if __name__ == "__main__":
    main()
