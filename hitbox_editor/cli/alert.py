"""A message box for a program that has no console, and whose Qt may be what failed."""

import ctypes
import os
import shutil
import subprocess
import sys

_TITLE = "Hitbox Editor cannot start"
_ERROR_ICON = 0x10
_APPLESCRIPT = f'on run words_\ndisplay alert "{_TITLE}" message (item 1 of words_) as critical\nend run'
_PROGRAMS = (
    ("osascript", "-e", _APPLESCRIPT, "--"),
    ("zenity", "--error", "--no-markup", "--title", _TITLE, "--text"),
    ("kdialog", "--title", _TITLE, "--error"),
    ("xmessage", "-center", "-default", "okay", "-title", _TITLE),
)


def alert(text: str) -> None:
    """Shows the text by the system's own means, if it has any, and waits until the box is closed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, _ERROR_ICON)
    elif command := next((each for each in _PROGRAMS if shutil.which(each[0])), None):
        environment = dict(os.environ)
        if getattr(sys, "frozen", False):  # The system's programs must not load the bundle's libraries.
            environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
        subprocess.call([*command, text], env=environment)
