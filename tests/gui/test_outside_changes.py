"""What a version control system or a terminal does to an open editor."""

import os
import signal
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from tests.gui.test_files import notice, nudge, rename_on_disk
from tests.importers.samples import padded
from tests.inputs import ROOT, SAMPLES


@pytest.fixture
def file(ui, art, tmp_path):
    ui.open(art("ship"))
    return tmp_path / "ship.hitbox.json"


@pytest.mark.parametrize(
    "meanwhile", ["<<<<<<< HEAD\n=======\n>>>>>>> other\n", None], ids=["markers", "gone"]
)
@pytest.mark.parametrize("name", ["nose", "snout"])
def test_with_no_edits_a_file_that_becomes_readable_again_is_followed(ui, file, meanwhile, name):
    text = file.read_text()
    file.write_text(meanwhile) if meanwhile else file.unlink()
    ui.wait(lambda: notice(ui))
    file.write_text(text.replace('"nose"', f'"{name}"'))
    ui.wait(lambda: not notice(ui) or ui.session.conflict)
    assert name in ui.names() and not ui.session.modified and not ui.session.conflict


def test_an_edit_made_while_the_file_is_unreadable_is_not_replaced(ui, file):
    text = file.read_text()
    file.write_text("<<<<<<< HEAD\n")
    ui.wait(lambda: notice(ui))
    nudge(ui)
    file.write_text(text.replace('"nose"', '"snout"'))
    ui.wait(lambda: "changed on disk" in notice(ui))
    assert "nose" in ui.names()


def test_art_that_arrives_before_its_file_does_not_count_as_an_edit(ui, file):
    image = ui.frame.image
    padded(Image.open(image).convert("RGBA"), right=8).save(image)
    ui.wait(lambda: ui.session.modified)
    rename_on_disk(file, "nose", "snout")
    ui.wait(lambda: "snout" in ui.names() or ui.session.conflict)
    assert not ui.session.conflict


@pytest.mark.parametrize("other", ["differs", "lacks it"])
def test_with_edits_going_to_another_branch_and_back_leaves_no_notice(ui, file, other):
    text = file.read_bytes()
    nudge(ui)
    mine = ui.session.document
    rename_on_disk(file, "nose", "snout") if other == "differs" else file.unlink()
    ui.wait(lambda: notice(ui))
    file.write_bytes(text)
    ui.wait(lambda: not notice(ui), 10)
    assert ui.session.document is mine and ui.session.modified
    ui.keys("Ctrl+Z")
    assert not ui.session.modified


def test_a_reload_closes_the_context_menu_of_the_old_document(ui, file):
    spot = ui.canvas.mapFrom(ui.window, ui.spot((0, 0))) + QPoint(2, 2)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, ui.canvas.mapToGlobal(spot))
    QApplication.sendEvent(ui.canvas, event)
    assert "Remove this triangle" in [each.text() for each in QApplication.activePopupWidget().actions()]
    rename_on_disk(file, "body", "trunk")
    ui.wait(lambda: "trunk" in ui.names())
    assert QApplication.activePopupWidget() is None


IDLE_EDITOR = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from hitbox_editor.cli.main import main
def announced(loop=QApplication.exec):
    QTimer.singleShot(1000, lambda: print("idle", flush=True))
    return loop()
QApplication.exec = announced
main()
"""


@pytest.mark.skipif(os.name == "nt", reason="a child process cannot be sent Ctrl+C alone")
def test_ctrl_c_closes_an_idle_editor_as_quit_does(own_settings):
    command = [sys.executable, "-c", IDLE_EDITOR, SAMPLES / "ship.png"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as editor:
        try:
            assert editor.stdout.readline() == "idle\n"
            with pytest.raises(subprocess.TimeoutExpired):
                editor.wait(0.5)
            editor.send_signal(signal.SIGINT)
            _, errors = editor.communicate(timeout=30)
        finally:
            editor.kill()
    assert editor.returncode == 0 and "Interrupt" not in errors
    assert "geometry" in (own_settings / "settings.ini").read_text()


@pytest.mark.parametrize("key", ["F3", "F4"])
def test_a_conflict_shows_while_another_view_has_the_middle(ui, art, tmp_path, key):
    ui.open(art("fighter"))
    ui.keys("Ctrl+A", "Right", key)
    bar, centre = ui.window.notice, ui.window.centre
    rename_on_disk(tmp_path / "fighter.hitbox.json", "head", "skull")
    ui.wait(lambda: "changed on disk" in notice(ui))
    assert centre.isAncestorOf(bar)
    ui.keys("Alt+0")
    assert bar.parent() is ui.window.canvas and "changed on disk" in notice(ui)
    ui.keys(key)
    ui.push("Reload")
    assert "skull" in ui.names() and not notice(ui)
