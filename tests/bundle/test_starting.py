"""Starting the editor from the desktop, where there is no console."""

import os
import subprocess
import sys

import pytest

from tests.inputs import ROOT, SAMPLES

HANDED_FILES = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from hitbox_editor.gui import app

class Window(app.MainWindow):
    def showEvent(self, event):
        for file in sys.argv[1:]:
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(file))
        QTimer.singleShot(50, self.report)

    def report(self):
        print(*(session.title for session in self.workspace.sessions))
        self.close()

app.MainWindow = Window
app.run([])
"""


def test_files_that_macos_hands_over_are_opened():
    names = ["ship.hitbox.json", "bolt.hitbox.json"]
    command = [sys.executable, "-c", HANDED_FILES, *(SAMPLES / name for name in names)]
    assert subprocess.check_output(command, cwd=ROOT, text=True, timeout=60).split() == names


@pytest.mark.skipif(sys.platform != "linux", reason="the box is a stand-in for zenity")
@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        ("os.environ.update(QT_QPA_PLATFORM='xcb', DISPLAY='')", "error: "),
        ("sys.modules['PySide6.QtWidgets'] = None", "ModuleNotFoundError: import of PySide6.QtWidgets"),
    ],
    ids=["no display", "crash"],
)
def test_a_failure_to_start_is_shown_without_a_console(tmp_path, fault, shown):
    zenity = tmp_path / "zenity"
    zenity.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    zenity.chmod(0o755)
    script = f"import os, sys; sys.stdout = sys.stderr = None; {fault}\n"
    script += "from hitbox_editor.cli.main import main_windowed; main_windowed()"
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env=os.environ | {"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1 and "cannot start" in done.stdout and shown in done.stdout
