import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, NONE, choose_file
from tests.importers.engine_samples import WALK, cocos, godot, libgdx, physics_editor, unity
from tests.importers.helpers import art, as_art
from tests.importers.samples import sprite


@pytest.mark.parametrize(("name", "write"), [("a.atlas", libgdx), ("a.tres", godot), ("a.png.meta", unity)])
def test_an_image_opens_with_the_frames_of_its_data_file(ui, tmp_path, name, write):
    write(tmp_path / name, WALK)
    ui.open(tmp_path / "a.png")
    assert art(ui.session.committed) == as_art(WALK) and ui.session.path.name == "a.hitbox.json"


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")
def test_a_dropped_sheet_follows_its_repacking(ui, tmp_path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(cocos(tmp_path / "a.plist", WALK)))])
    action = Qt.DropAction.CopyAction
    QApplication.sendEvent(ui.window, QDragEnterEvent(QPoint(9, 9), action, data, LEFT, NONE))
    QApplication.sendEvent(ui.window, QDropEvent(QPointF(9, 9), action, data, LEFT, NONE))
    ui.wait(lambda: ui.session.title == "a.plist")
    cocos(tmp_path / "a.plist", more := {**WALK, "walk_3": sprite(3)}, rotate=True)
    ui.wait(lambda: len(ui.session.committed.frames) == 4)
    assert art(ui.session.committed) == as_art(more)


def test_shapes_open_from_the_dialog_even_without_their_art(ui, tmp_path):
    ui.expect(choose_file(physics_editor(tmp_path / "shapes.json", ["lost"])))
    ui.keys("Ctrl+O")
    assert ui.names() == ["hull", "eye"] and ui.area("hull") == 160
    assert [note.code for note in ui.session.notes] == ["no-art"]
