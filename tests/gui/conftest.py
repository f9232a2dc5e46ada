import shutil

import pytest
import shiboken6
from PIL import Image
from PySide6.QtCore import QCoreApplication, QEvent, QThreadPool
from PySide6.QtWidgets import QApplication

from hitbox_editor.gui.documents.workspace import Workspace
from tests.gui.driver import Driver
from tests.inputs import SAMPLES


@pytest.fixture
def ui(qtbot):
    """The window with nothing open. Fails if any of its widgets outlives it."""
    before = set(QApplication.topLevelWidgets())
    driver = Driver()
    yield driver
    driver.close()
    assert not set(QApplication.topLevelWidgets()) - before


@pytest.fixture
def workspace(qapp):
    """For a panel on its own. Deleted here, as the garbage collector might do it in mid-event."""
    workspace = Workspace(qapp)
    yield workspace
    QThreadPool.globalInstance().waitForDone()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    shiboken6.delete(workspace)


@pytest.fixture
def blank(ui, tmp_path):
    """The window on an empty 48x48 image."""
    Image.new("RGBA", (48, 48)).save(tmp_path / "blank.png")
    ui.open(tmp_path / "blank.png")
    return ui


@pytest.fixture
def art(tmp_path):
    """Copies a sample's image to a folder of its own, with or without its hitbox file."""

    def copy(name, *, annotated=True):
        for suffix in (".png", ".hitbox.json") if annotated else (".png",):
            shutil.copyfile(SAMPLES / f"{name}{suffix}", tmp_path / f"{name}{suffix}")
        return tmp_path / f"{name}.png"

    return copy


@pytest.fixture
def squares(blank):
    """Two 10x10 outlines, `a` and `b`, that share the edge x = 0; the select tool is chosen."""
    blank.outline((-10, 0), (0, 0), (0, 10), (-10, 10))
    blank.name("a")
    blank.outline((0, 0), (10, 0), (10, 10), (0, 10))
    blank.name("b")
    blank.keys("V", "Esc")
    return blank
