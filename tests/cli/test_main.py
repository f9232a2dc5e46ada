"""The command as a process."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.inputs import SAMPLES

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack these")


def run(*arguments, cwd=None, **environment):
    env = {key: value for key, value in {**os.environ, **environment}.items() if value is not None}
    command = [sys.executable, "-m", "hitbox_editor", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=env, cwd=cwd, timeout=120)


def test_help_lists_the_subcommands_without_loading_qt():
    done = run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert all(name in done.stdout for name in ("import", "trace", "export", "check", "render", "runtime"))
    assert "click" in done.stderr and "PySide6" not in done.stderr


def test_a_wrong_call_exits_2_and_bad_input_1(tmp_path):
    assert run("--frobnicate").returncode == run("export").returncode == 2
    done = run("export", tmp_path / "gone.hitbox.json", "--to", "json", "-o", tmp_path / "out.json")
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "gone.hitbox.json" in done.stderr


def test_the_copied_runtime_runs_without_site_packages(tmp_path):
    assert run("runtime", tmp_path).returncode == 0
    game = "import sys; from hitbox_runtime import *\n"
    game += "print(Body(load(sys.argv[1])).raycast((0, 99), (0, 0)).zone.name)"
    command = [sys.executable, "-S", "-c", game, SAMPLES / "ship.hitbox.json"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "nose\n"


def test_wildcards_and_a_console_that_is_not_utf8(tmp_path):
    shutil.copy(SAMPLES / "ship.png", tmp_path)
    shutil.copy(SAMPLES / "ship.hitbox.json", tmp_path / "корабль [1].hitbox.json")
    (tmp_path / "сломан.hitbox.json").write_text("{")
    done = run("check", "*.json", cwd=tmp_path, PYTHONIOENCODING="cp437")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "\\u0441\\u043b" in done.stdout + done.stderr
    assert run("check", "* [1].hitbox.json", cwd=tmp_path, PYTHONIOENCODING="cp437").returncode == 0


@linux
def test_without_a_display_the_editor_says_so():
    done = run(QT_QPA_PLATFORM=None, DISPLAY=None, WAYLAND_DISPLAY=None)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "needs a display" in done.stderr or "apt install" in done.stderr


@linux
def test_a_system_library_that_does_not_load_is_named_with_its_package(tmp_path):
    if not (Path(importlib.util.find_spec("PySide6").origin).parent / "Qt").is_dir():
        pytest.skip("this Qt comes from the system's packages")
    (tmp_path / "libxcb-cursor.so.0").write_bytes(b"")
    done = run(QT_QPA_PLATFORM="xcb", LD_LIBRARY_PATH=str(tmp_path))
    assert done.returncode == 1 and "apt install" in done.stderr and "libxcb-cursor0" in done.stderr


def test_help_cuts_no_summary_short():
    summaries = run("--help").stdout.partition("Commands:")[2]
    assert "render" in summaries and "..." not in summaries
