"""Opening, saving and exporting, and files that change or fail."""

import json
import os
import shutil
import sys
import time

import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QThreadPool, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.gui.app import FaultReporter
from hitbox_editor.runtime import load
from hitbox_editor.storage import encode
from tests.gui.driver import LEFT, NONE, choose_file, press
from tests.inputs import SAMPLES


def nudge(ui):
    ui.canvas.setFocus()
    ui.keys("Ctrl+A", "Up")


def notice(ui):
    return ui.window.notice.text.text() if ui.window.notice.isVisible() else ""


def rename_on_disk(path, old, new):
    path.write_text(path.read_text().replace(f'"{old}"', f'"{new}"'))


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Its successor is missing from older Qt versions.
def test_open_by_dialog_by_drop_and_from_the_recent_files(ui, art):
    ui.expect(choose_file(art("ship")))
    ui.keys("Ctrl+O")
    assert ui.session.title == "ship.hitbox.json" and "nose" in ui.names()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(art("face")))])
    action = Qt.DropAction.CopyAction
    QApplication.sendEvent(ui.window, QDragEnterEvent(QPoint(9, 9), action, data, LEFT, NONE))
    QApplication.sendEvent(ui.window, QDropEvent(QPointF(9, 9), action, data, LEFT, NONE))
    ui.wait(lambda: ui.session.title == "face.hitbox.json")
    ui.keys("Ctrl+W", "Ctrl+W")
    recent = ui.window.start_page.recent
    ui.click(ui.within(recent.viewport(), recent.visualItemRect(recent.item(1)).center()))
    assert ui.session.title == "ship.hitbox.json"


def test_saving_a_sample_asks_where_and_takes_its_art_along(ui, tmp_path):
    original = (SAMPLES / "ship.hitbox.json").read_bytes()
    (tmp_path / "ship.png").write_bytes(b"someone else's ship")
    ui.push("Open the sample ship")
    nudge(ui)
    ui.expect(choose_file(tmp_path / "mine"))
    ui.keys("Ctrl+S")
    assert json.loads((tmp_path / "mine.hitbox.json").read_bytes())["frames"][0]["image"] == "ship_2.png"
    assert (tmp_path / "ship_2.png").read_bytes() == (SAMPLES / "ship.png").read_bytes()
    assert (SAMPLES / "ship.hitbox.json").read_bytes() == original and not ui.session.modified


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gone.png", None),
        ("cut.hitbox.json", b'{"format": "hit'),
        ("text.png", b"hello"),
        ("list.json", b"[]"),
    ],
)
def test_a_bad_file_is_named_and_the_open_document_stays(squares, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    squares.expect(press("OK"))
    squares.open(tmp_path / name)
    assert name in squares.said[0] and "\n" not in squares.said[0]
    assert squares.names() == ["a", "b"] and len(squares.window.workspace.sessions) == 1


def test_a_missing_image_can_be_located(ui, art, tmp_path):
    (tmp_path / "moved").mkdir()
    art("ship").rename(tmp_path / "moved" / "ship.png")
    ui.open(tmp_path / "ship.hitbox.json")
    assert "ship.png is missing" in notice(ui) and "nose" in ui.names()
    ui.expect(choose_file(tmp_path / "moved" / "ship.png"))
    ui.push("Locate…")
    ui.keys("Ctrl+S")
    assert json.loads((tmp_path / "ship.hitbox.json").read_bytes())["frames"][0]["image"] == "moved/ship.png"
    assert notice(ui) == ""


def test_the_modified_mark_and_the_question_on_closing(ui, art, tmp_path):
    ui.open(art("ship"))
    original = (tmp_path / "ship.hitbox.json").read_bytes()
    nudge(ui)
    assert ui.window.isWindowModified()
    ui.keys("Ctrl+Z")
    assert not ui.window.isWindowModified()
    ui.keys("Ctrl+Y")
    ui.expect(press("Cancel"))
    ui.keys("Ctrl+Q")
    assert ui.window.isVisible() and (tmp_path / "ship.hitbox.json").read_bytes() == original
    ui.expect(press("Save"))
    ui.keys("Ctrl+W")
    assert not ui.window.workspace.sessions and (tmp_path / "ship.hitbox.json").read_bytes() != original


def test_saving_takes_in_a_value_that_is_still_being_typed(squares, tmp_path):
    squares.click((5, 4))
    squares.click(squares.within(squares.panel("inspector").name))
    QTest.keyClicks(QApplication.focusWidget(), "ow")
    squares.keys("Ctrl+S")
    assert [zone.name for zone in load(tmp_path / "blank.hitbox.json").frames[0].zones] == ["a", "bow"]


def test_a_failed_save_keeps_the_file_and_the_document(ui, art, tmp_path):
    ui.open(art("ship"))
    path = tmp_path / "ship.hitbox.json"
    original = path.read_bytes()
    path.chmod(0o444)
    nudge(ui)
    ui.expect(press("Save"), press("Cancel"))
    ui.keys("Ctrl+W")
    assert "read-only" in ui.said[-1] and ui.session.modified and path.read_bytes() == original
    ui.expect(press("Save as…"), choose_file(tmp_path / "elsewhere"))
    ui.keys("Ctrl+S")
    assert ui.session.title == "elsewhere.hitbox.json" and path.read_bytes() == original


def test_a_file_changed_elsewhere_is_reloaded_if_there_are_no_edits(ui, art, tmp_path):
    ui.open(art("ship"))
    path = tmp_path / "ship.hitbox.json"
    for old, new in (("nose", "snout"), ("snout", "beak")):
        shutil.copy(path, tmp_path / "next")
        rename_on_disk(tmp_path / "next", old, new)
        os.replace(tmp_path / "next", path)
        ui.wait(lambda new=new: new in ui.names())
    assert not ui.session.modified


def test_with_edits_the_user_chooses_and_nothing_is_overwritten_silently(ui, art, tmp_path):
    ui.open(art("ship"))
    path = tmp_path / "ship.hitbox.json"
    nudge(ui)
    mine = ui.session.document
    rename_on_disk(path, "nose", "snout")
    ui.wait(lambda: "changed on disk" in notice(ui))
    ui.expect(press("Cancel"))
    ui.keys("Ctrl+S")
    assert "snout" in path.read_text() and ui.session.document is mine
    ui.push("Reload")
    assert "snout" in ui.names()
    ui.keys("Ctrl+Z")
    assert ui.session.document is mine
    rename_on_disk(path, "snout", "beak")
    ui.wait(lambda: "changed on disk" in notice(ui))
    ui.push("Keep mine")
    ui.keys("Ctrl+S")
    assert '"nose"' in path.read_text()


def test_merge_conflict_markers_on_disk_are_named_and_the_document_stays(ui, art, tmp_path):
    ui.open(art("ship"))
    path = tmp_path / "ship.hitbox.json"
    path.write_text(path.read_text().replace('  "version": 1,\n', "<<<<<<< HEAD\n=======\n>>>>>>> other\n"))
    ui.wait(lambda: "conflict" in notice(ui))
    assert "line 3" in notice(ui) and "nose" in ui.names() and ui.session.modified


def test_repainted_art_is_reloaded_and_stale_until_accepted(ui, art):
    path = art("ship")
    ui.open(path)
    image = Image.open(path).convert("RGBA")
    ImageDraw.Draw(image).rectangle((0, 0, 9, 9), fill="#00ff00")
    image.save(path)
    spot = ui.canvas.mapping.to_screen((-19.5, 19.5)).toPoint()
    ui.wait(lambda: ui.canvas.grab().toImage().pixelColor(spot).name() == "#00ff00")
    ui.wait(lambda: [problem.code for problem in ui.window.context.checker.problems] == ["stale"])
    ui.push("Accept")
    ui.wait(lambda: not ui.window.context.checker.problems)
    assert notice(ui) == ""


def export_as(label, *, tick=(), scale=None):
    def reply(dialog):
        dialog.target.setCurrentIndex(dialog.target.findData(label))
        for text in tick:
            (box,) = [
                each
                for each in (*dialog.fields.values(), dialog.on_save)
                if getattr(each, "text", str)() == text
            ]
            box.click()
        if scale is not None:
            dialog.fields["scale"].layout().itemAt(0).widget().setValue(scale)
        press("Export")(dialog)

    return reply


def test_export_is_remembered_repeated_and_run_on_save(ui, art, tmp_path):
    def muzzle():
        return json.loads((tmp_path / "ship.export.hitbox.json").read_bytes())["frames"][0]["points"][0][
            "position"
        ]

    ui.open(art("ship"))
    x, y = ui.frame.points[0].position
    ui.expect(export_as("json", tick=["Y points down", "Export again on every save"], scale=2))
    ui.keys("Ctrl+Shift+E")
    assert muzzle() == [2 * x, -2 * y]
    ui.keys("Ctrl+S", "Ctrl+W")
    ui.open(tmp_path / "ship.png")
    nudge(ui)
    ui.keys("F5")
    assert muzzle() == [2 * x, -2 * (y + 1)]
    ui.keys("Up", "Ctrl+S")
    assert muzzle() == [2 * x, -2 * (y + 2)]


def test_a_copy_does_not_take_over_the_export_of_its_original(ui, art, tmp_path):
    ui.open(art("ship"))
    ui.expect(export_as("love", tick=["Export again on every save"]))
    ui.keys("Ctrl+Shift+E", "Ctrl+S")
    exported = (tmp_path / "ship.hitbox.lua").read_bytes()
    shutil.copy(tmp_path / "ship.hitbox.json", tmp_path / "by_hand.hitbox.json")
    (tmp_path / "enemies").mkdir()
    nudge(ui)
    ui.expect(choose_file(tmp_path / "enemies" / "boss"))
    ui.keys("Ctrl+Shift+S")
    assert "not exported" in notice(ui)
    ui.expect(press("Export"))
    ui.keys("F5")
    assert (tmp_path / "boss.hitbox.lua").read_bytes() != exported
    ui.open(tmp_path / "by_hand.hitbox.json")
    nudge(ui)
    ui.keys("Ctrl+S")
    assert "not exported" in notice(ui) and (tmp_path / "ship.hitbox.lua").read_bytes() == exported


def test_an_export_set_up_before_the_first_save_goes_on_running(ui, tmp_path, monkeypatch):
    def reply(dialog):
        dialog.path.setText("~/out/ship.export.hitbox.json")
        export_as("json", tick=["Export again on every save"])(dialog)

    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    ui.push("Open the sample ship")
    x, y = ui.frame.points[0].position
    ui.expect(reply, choose_file(tmp_path / "mine"))
    ui.keys("Ctrl+Shift+E")
    nudge(ui)
    ui.keys("Ctrl+S")
    output = "out/ship.export.hitbox.json"
    assert json.loads((tmp_path / output).read_bytes())["frames"][0]["points"][0]["position"] == [x, y + 1]
    assert json.loads((tmp_path / "mine.hitbox.json").read_bytes())["editor"]["export"]["path"] == output


def test_export_settings_and_save_as_are_no_undo_steps(ui, art, tmp_path):
    ui.open(art("ship"))
    nudge(ui)
    ui.expect(export_as("love", tick=["Export again on every save"]))
    ui.keys("Ctrl+Shift+E")
    nudged = (tmp_path / "ship.hitbox.lua").read_bytes()
    ui.keys("Ctrl+Z", "Ctrl+S")
    assert ui.steps == 0 and (tmp_path / "ship.hitbox.lua").read_bytes() != nudged
    ui.expect(choose_file(tmp_path / "boss"))
    ui.keys("Ctrl+Shift+S", "Ctrl+Y")
    assert ui.steps == 1 and ui.session.document.editor["export"]["path"] == "boss.hitbox.lua"


def test_a_change_on_disk_during_a_save_is_not_overwritten(ui, art, tmp_path, monkeypatch):
    def meanwhile(*arguments, pieces=encode._pieces):
        rename_on_disk(tmp_path / "ship.hitbox.json", "nose", "snout")
        return pieces(*arguments)

    ui.open(art("ship"))
    nudge(ui)
    monkeypatch.setattr(encode, "_pieces", meanwhile)
    ui.expect(press("Cancel"))
    ui.keys("Ctrl+S")
    assert "Something else" in ui.said[0] and "snout" in (tmp_path / "ship.hitbox.json").read_text()


def test_a_slow_save_can_be_cancelled_and_leaves_the_file(ui, art, tmp_path, monkeypatch):
    def cancel(dialog):
        QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Space)
        QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Return)
        assert not dialog.wasCanceled()
        press("Cancel")(dialog)

    def slowly(*arguments, pieces=encode._pieces):
        time.sleep(0.05)
        return pieces(*arguments)

    ui.open(art("fighter"))
    original = (tmp_path / "fighter.hitbox.json").read_bytes()
    nudge(ui)
    monkeypatch.setattr(encode, "_pieces", slowly)
    cancel.progress = True
    ui.expect(cancel)
    ui.keys("Ctrl+S")
    QThreadPool.globalInstance().waitForDone()
    assert "Not saved" in ui.status and ui.session.modified
    assert (tmp_path / "fighter.hitbox.json").read_bytes() == original


def test_the_export_dialog_offers_every_target_with_its_warnings(ui, art, tmp_path):
    seen = {}

    def visit(dialog):
        for index in range(dialog.target.count()):
            dialog.target.setCurrentIndex(index)
            ui.wait(lambda: not dialog.planning.busy)
            assert dialog.ok.isEnabled(), dialog.status.text()
            seen[dialog.target.currentData()] = dialog.warnings.toPlainText()
        export_as("godot4")(dialog)

    ui.open(art("face"))
    ui.expect(visit)
    ui.keys("Ctrl+Shift+E")
    assert list(seen) == list(EXPORTERS) and "circle" in seen["libgdx"]
    assert len(list(tmp_path.glob("face*.tscn"))) == 1


def test_a_file_from_someone_else_cannot_choose_what_a_save_overwrites(ui, art, tmp_path):
    art("ship")
    path, victim = tmp_path / "ship.hitbox.json", tmp_path / "notes.txt"
    victim.write_text("mine")
    data = json.loads(path.read_bytes())
    data["editor"] = {"export": {"target": "love", "path": "notes.txt", "options": {}, "on_save": True}}
    path.write_text(json.dumps(data))
    ui.open(path)
    ui.keys("Ctrl+S")
    ui.expect(press("Cancel"))
    ui.keys("F5")
    assert victim.read_text() == "mine" and "not exported" in notice(ui)


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_shown_and_the_document_stays(squares, monkeypatch):
    details = []
    monkeypatch.setattr(sys, "excepthook", FaultReporter(squares.window))
    squares.window.context.actions["zoom_in"].triggered.connect(lambda: 1 / 0)
    squares.expect(lambda box: (details.append(box.detailedText()), press("OK")(box)))
    squares.keys("+")
    squares.wait(lambda: details)
    assert "ZeroDivisionError" in squares.said[0] and "Traceback" in details[0]
    assert squares.names() == ["a", "b"]
