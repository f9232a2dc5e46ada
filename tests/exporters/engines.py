"""Finding and running the engines. `.ci/install-engines` installs them."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.inputs import ROOT

HARNESS = Path(__file__).parent / "harness"
NODE_MODULES = ROOT / ".ci" / "node_modules"


def require(is_there, what, installer=".ci/install-engines"):
    """Skip without an engine, or fail if HITBOX_REQUIRE_ENGINES is 1. If it is 0, skip with one too."""
    if os.environ.get("HITBOX_REQUIRE_ENGINES") == "0":
        pytest.skip("HITBOX_REQUIRE_ENGINES is 0")
    if not is_there:
        stop = pytest.fail if os.environ.get("HITBOX_REQUIRE_ENGINES") == "1" else pytest.skip
        stop(f"{what} is not installed; {installer} installs it on Debian")


def program(name):
    path = shutil.which(name)
    require(path, name)
    return path


def node_module(name):
    program("node")
    require((NODE_MODULES / name).is_dir(), f"the npm package {name}")
    return NODE_MODULES / name


@functools.cache
def has_header(name):
    source = f"#if !__has_include(<{name}>)\n#error\n#endif\n"
    command = [program("g++"), "-E", "-x", "c++", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True, check=False).returncode == 0


class EngineFailed(Exception):
    """Not an AssertionError, so that a crash never passes for a caught flip."""


def run(folder, *command):
    """Run in a folder that also takes the engine's own settings and logs. Returns stdout and stderr."""
    homes = {f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("DATA", "CONFIG", "CACHE")}
    env = {**os.environ, **homes, "QT_QPA_PLATFORM": "offscreen", "LC_ALL": "C.UTF-8"}
    for name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):
        env.pop(name, None)
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=env, capture_output=True, timeout=120, check=False
    )
    output = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode:
        raise EngineFailed(f"{command[0]} exited with {done.returncode}:\n{output[-3000:]}")
    return output
