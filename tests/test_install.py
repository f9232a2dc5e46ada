"""Installed outside the checkout, the editor opens a sample and a game loads what it saves."""

import os
import subprocess
import sys
import sysconfig

import pytest

from tests.inputs import ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("HITBOX_TEST_INSTALL"), reason="needs a package index; set HITBOX_TEST_INSTALL=1"
)

USER = """
import sys
from PySide6.QtWidgets import QApplication
import hitbox_editor
from driver import Driver, choose_file
assert hitbox_editor.__file__.startswith(sys.prefix), hitbox_editor.__file__
app = QApplication([])
ui = Driver()
ui.push("Open the sample ship")
ui.double_click((0, 17))
ui.type("snout")
ui.expect(choose_file(sys.argv[1]))
ui.keys("Ctrl+S")
ui.close()
"""
GAME = """
from hitbox_editor.runtime import Body, load
print(Body(load("mine.hitbox.json"), angle=90).raycast((-60, 0), (0, 0)).zone.name)
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install(tmp_path, source):
    def run(*command):
        return subprocess.check_output(list(map(str, command)), cwd=tmp_path, text=True)

    run(sys.executable, "-m", "venv", "--without-pip", "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python, pip = scripts / "python", (sys.executable, "-m", "pip", "--quiet")
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    wanted = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(*pip, "--python", python, "install", "--no-deps", wanted)
    # The dependencies are borrowed, not downloaded again. A path named so has its own .pth files left unread.
    packages = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    with open(os.path.join(packages, "borrowed.pth"), "w") as file:
        file.write(sysconfig.get_path("purelib"))

    (tmp_path / "driver.py").write_bytes((ROOT / "tests" / "gui" / "driver.py").read_bytes())
    run(python, "-c", USER, tmp_path / "mine.hitbox.json")
    assert run(python, "-c", GAME) == "snout\n"
    run(scripts / "hitbox-editor", "check", "--strict", "mine.hitbox.json")
    run(scripts / "hitbox-editor", "runtime", "web", "--language", "js", "--engine", "pixi")
    assert "export class World" in (tmp_path / "web" / "hitbox.js").read_text(encoding="utf-8")
