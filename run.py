"""Open the editor, with nothing installed but Python.

`--test` runs the tests instead, and `--bundle` builds a program that needs no Python, in `dist`.
The first run makes a virtual environment in `.venv` and installs into it. Other arguments are passed on.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    """Install the project, unless that was done in this folder for this `pyproject.toml`."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    if PYTHON.exists() and stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This happens once, and takes a minute.", flush=True)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"error: cannot make {ENVIRONMENT}: {error}\nOn Debian or Ubuntu: sudo apt install python3-venv"
        )
    install = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "-e",
        f".{extras}",
    ]
    if subprocess.call(install, cwd=ROOT) != 0:
        sys.exit("error: the installation failed, for the reason given above")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python meets first)
        sys.exit("error: hitbox-editor needs Python 3.11 or later")
    if arguments[:1] == ["--bundle"]:
        set_up("[bundle]")
        return subprocess.call([str(PYTHON), str(ROOT / ".ci" / "bundle" / "build.py"), *arguments[1:]])
    if arguments[:1] != ["--test"]:
        set_up("")
        return subprocess.call([str(PYTHON), "-m", "hitbox_editor", *arguments])
    set_up("[test]")
    # pytest-qt loads Qt before any test can say which system library it lacks.
    offscreen = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    checked = subprocess.call([str(PYTHON), "-m", "hitbox_editor.gui.system"], env=offscreen)
    # A file stays in one process, since its tests may share a run of an engine.
    parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    return checked or subprocess.call([str(PYTHON), "-m", "pytest", *parallel, *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
