"""A write that fails, or is killed, leaves the old file whole."""

import os
import stat
import subprocess
import sys

import pytest

from hitbox_editor.runtime import HitboxError
from hitbox_editor.storage import atomic
from hitbox_editor.storage.atomic import write_atomic
from tests.inputs import ROOT
from tests.platforms import held, windows

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links or limits")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.json").write_bytes(b"old")
    return tmp_path / "a.json"


@posix
def test_permissions_are_kept_and_a_link_is_written_through(file, tmp_path):
    file.chmod(0o640)
    link = tmp_path / "link.json"
    link.symlink_to(file.name)
    write_atomic(link, b"new")
    assert link.is_symlink() and file.read_bytes() == b"new" and stat.S_IMODE(file.stat().st_mode) == 0o640


def run_limited(file, set_up):
    script = f"""
import os, resource, signal, pathlib, sys
from hitbox_editor.storage.atomic import HitboxError, write_atomic
os.chdir(sys.argv[1])
{set_up}
try:
    write_atomic(pathlib.Path("a.json"), bytes(100_000))
except HitboxError as error:
    print(error)
"""
    return subprocess.check_output([sys.executable, "-c", script, file.parent], text=True)


@posix
def test_running_out_of_room_midway(file):
    said = run_limited(file, "resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))")
    assert said.startswith("a.json: cannot write: File too large")
    assert file.read_bytes() == b"old" and os.listdir(file.parent) == ["a.json"]


@posix
def test_a_read_only_folder(file):
    file.chmod(0o666)
    file.parent.chmod(0o555)
    # Root may write anywhere, so it becomes another user first.
    said = run_limited(file, "os.geteuid() or os.setuid(65534)")
    file.parent.chmod(0o755)
    assert said.startswith("a.json: cannot write: Permission denied") and file.read_bytes() == b"old"


@windows
def test_a_file_that_another_program_holds_is_replaced_only_once_it_lets_go(file, monkeypatch):
    with held(file) as let_go:
        with pytest.raises(HitboxError, match="another program has it open"):
            write_atomic(file, b"new")
        assert file.read_bytes() == b"old" and os.listdir(file.parent) == ["a.json"]
        monkeypatch.setattr(atomic, "sleep", lambda seconds: seconds and let_go())
        write_atomic(file, b"new")
    assert file.read_bytes() == b"new" and os.listdir(file.parent) == ["a.json"]


def test_a_read_only_file(file):
    file.chmod(0o444)
    with pytest.raises(HitboxError, match="read-only"):
        write_atomic(file, b"new")
    assert file.read_bytes() == b"old"


def test_an_input_is_never_replaced_under_any_name(file, tmp_path):
    os.link(file, tmp_path / "other.png")
    with pytest.raises(HitboxError, match="one of the inputs"):
        write_atomic(tmp_path / "other.png", b"new", protect=[file])
    assert file.read_bytes() == b"old"


@posix
def test_a_few_kills_tear_nothing():
    output = subprocess.check_output(
        [sys.executable, "-m", "tests.benchmarks.kills", "25"], text=True, cwd=ROOT
    )
    assert "25 kills" in output and " 0 torn" in output
