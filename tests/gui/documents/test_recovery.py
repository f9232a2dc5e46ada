"""Work comes back after the editor is killed."""

import subprocess
import sys

import pytest

from hitbox_editor.storage.hitbox_file import open_document
from tests.gui.driver import press
from tests.inputs import ROOT

EDITOR = """
import sys
from PySide6.QtWidgets import QApplication
from tests.gui.driver import Driver
app = QApplication([])
ui = Driver()
for path in sys.argv[1:]:
    ui.open(path)
    ui.keys("Ctrl+A", "Shift+Up")
ui.wait(lambda: len(list(ui.window.recovery.folder.glob("*.json"))) == len(sys.argv) - 1)
print("copied", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def other_editor(art):
    """Another process, with unsaved edits in two documents."""
    command = [sys.executable, "-c", EDITOR, art("ship"), art("bolt")]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"copied"
        yield process
        process.kill()


def offer(ui, *replies):
    ui.expect(*replies)
    ui.window.recovery.offer(ui.window)
    ui.settle()
    return [session.title for session in ui.window.workspace.sessions]


def test_a_living_editor_is_left_alone_and_a_killed_one_is_recovered(ui, other_editor, tmp_path):
    assert offer(ui) == []
    other_editor.kill()
    other_editor.wait()
    assert offer(ui, press("Not now")) == []
    assert offer(ui, press("Recover")) == ["ship.hitbox.json", "bolt.hitbox.json"]
    assert len(offer(ui)) == 2 and len(list(ui.window.recovery.folder.glob("*.json"))) == 2

    path = tmp_path / "bolt.hitbox.json"
    before = open_document(path).frames[0].vertices
    assert ui.session.modified
    ui.keys("Ctrl+S")
    assert open_document(path).frames[0].vertices == {
        vertex: (x, y + 10) for vertex, (x, y) in before.items()
    }
    ui.wait(lambda: len(list(ui.window.recovery.folder.glob("*.json"))) == 1)


def test_a_damaged_copy_is_named_and_kept_and_a_changed_file_is_noticed(
    ui, other_editor, own_settings, tmp_path
):
    other_editor.kill()
    other_editor.wait()
    min(own_settings.glob("recovery/*/*.json")).write_text("{")
    with open(tmp_path / "bolt.hitbox.json", "a") as file:
        file.write("\n")
    assert offer(ui, press("OK"), press("Recover")) == ["bolt.hitbox.json"]
    assert ui.session.conflict and len(list(own_settings.glob("recovery/*.damaged"))) == 1


def test_an_orderly_end_leaves_nothing(squares, own_settings):
    squares.wait(lambda: list(own_settings.glob("recovery/*/*.json")))
    squares.expect(press("Discard"))
    squares.keys("Ctrl+Q")
    assert list(own_settings.glob("recovery/*")) == []
