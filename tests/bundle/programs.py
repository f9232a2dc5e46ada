"""Runs an unpacked bundle as a user with no Python would, under Wine if it is for Windows and this is not."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.exporters.engines import program

PATIENCE = 120


class Bundle:
    def __init__(self, archive, folder):
        if sys.platform == "darwin":
            subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
        else:
            shutil.unpack_archive(archive, folder)
        (self.top,) = folder.iterdir()
        is_app = self.top.suffix == ".app"
        self._programs = self.top / "Contents" / "MacOS" if is_app else self.top
        self.data = self.top / ("Contents/Resources" if is_app else "_internal")
        self.licences = (self.data if is_app else self.top) / "licences"
        self.samples = self.data / "hitbox_editor" / "_data" / "sample_sprites"
        self.is_for_windows = (self.top / "hitbox-editor.exe").exists()
        self._wine = [program("wine")] if self.is_for_windows and os.name != "nt" else []

    def file(self, name):
        return self._programs / (name + ".exe" * self.is_for_windows)

    def start(self, name, *arguments, **environment):
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "QT_"))}
        arguments = [f"Z:{each}" if self._wine and isinstance(each, Path) else each for each in arguments]
        # Under Wine, Python starts only with pipes for its standard streams.
        return subprocess.Popen(
            [*self._wine, self.file(name), *arguments],
            env=inherited | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, status=0):
        """Returns what the command line prints."""
        with self.start("hitbox-editor", *arguments) as process:
            try:
                said = process.communicate(timeout=PATIENCE)[0]
            finally:
                process.kill()
        assert process.returncode == status, said
        return said

    @contextmanager
    def editor(self, *files, **environment):
        with self.start("Hitbox Editor", *files, **environment) as process:
            try:
                yield process
            finally:
                process.kill()


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.2)
    return result


def xdotool(*arguments):
    return subprocess.run([program("xdotool"), *arguments], capture_output=True, text=True).stdout.split()


def focus(title):
    """Waits for a window whose title matches, and gives it the keyboard, as a window manager would."""
    window = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", title), f"a window {title}")[-1]
    time.sleep(1)
    xdotool("mousemove", "--window", window, "4", "4", "windowfocus", window)
    time.sleep(1)


def screenshot(name):
    if folder := os.environ.get("HITBOX_TEST_SCREENSHOTS"):
        from PIL import ImageGrab

        ImageGrab.grab().save(Path(folder, f"{name}.png"))
