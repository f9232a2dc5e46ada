"""Runs scripts as a game would, beside a copy of the runtime."""

import subprocess
import sys

from hitbox_editor.cli.runtime import command

CROWD = """
world = World()
for i in range(300):
    world.add(Body(Hitbox.box(3, 3), 2 * i))
assert len(world.collisions()) == 299 and world.backend == "python"
"""


def run(folder, script, *options, package="hitbox_runtime"):
    header = f"import sys, threading\nfrom {package} import *\n"
    done = subprocess.run(
        [sys.executable, *options, "-c", header + script], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def copy_runtime(folder):
    command.main([str(folder)], standalone_mode=False)
    return folder / "hitbox_runtime"
