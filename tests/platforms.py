"""What differs between systems: marks for the tests that need one, and Windows' locks."""

import contextlib
import ctypes
import os
import subprocess
import sys
import tempfile

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")
OTHER_DRIVE = os.environ.get("HITBOX_TEST_OTHER_DRIVE")
"""A folder on another drive than the temporary one."""

windows = pytest.mark.skipif(not WINDOWS, reason="needs Windows; .ci/wine runs it")
any_case_disk = pytest.mark.skipif(
    not os.path.exists(tempfile.gettempdir().swapcase()), reason="needs a disk that ignores case"
)
other_drive = pytest.mark.skipif(not OTHER_DRIVE, reason="needs HITBOX_TEST_OTHER_DRIVE; .ci/wine sets it")


_HOLDER = """
import _winapi, msvcrt, sys
path, writing = sys.argv[1], sys.argv[2] == "True"
access, share = (_winapi.GENERIC_WRITE, 0) if writing else (_winapi.GENERIC_READ, 1)
handle = _winapi.CreateFile(path, access, share, 0, _winapi.OPEN_EXISTING, 0, 0)
with open(msvcrt.open_osfhandle(handle, 0), "wb" if writing else "rb") as file:
    if writing:
        file.write(sys.stdin.buffer.read(int(sys.argv[3])))
        file.truncate()
        file.flush()
    print(flush=True)
    sys.stdin.buffer.read()
"""


@contextlib.contextmanager
def held(path, writing=None):
    """Has another process keep a file open, on Windows. Gives a function that makes it let go.

    It lets others read the file, unless it is `writing` these bytes to it.
    """
    command = [sys.executable, "-I", "-c", _HOLDER, path, str(writing is not None), str(len(writing or b""))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:

        def let_go():
            holder.stdin.close()
            assert holder.wait(60) == 0

        holder.stdin.write(writing or b"")
        holder.stdin.flush()
        assert holder.stdout.readline()
        yield let_go
        let_go()


def deep_folder(base, length, monkeypatch):
    """Makes a folder whose path has that many characters, or skips where the system allows none."""
    if WINE and length > 259:
        # Wine 8's GetFinalPathNameByHandle fails on a long path. This one has no links to resolve.
        monkeypatch.setattr(os.path, "realpath", lambda path, strict=False: os.path.abspath(path))
    folder = base
    while (room := length - len(str(folder)) - 1) > 0:
        folder /= "d" * (room if room <= 60 else 50)
    try:
        folder.mkdir(parents=True)
    except OSError:
        pytest.skip("long paths are switched off in this Windows")
    return folder
