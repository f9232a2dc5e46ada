"""The Lua runtime against love.physics, both in one LÖVE process. `love_ships/main.lua` has the method.

python -m tests.benchmarks.lua [N ...]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.exporters.engines import HARNESS
from tests.inputs import REFERENCE_SHIP, SAMPLES
from tests.ports.lua_runner import PORT

SHIP = REFERENCE_SHIP if REFERENCE_SHIP.exists() else SAMPLES / "ship.hitbox.json"


def main():
    with tempfile.TemporaryDirectory() as folder:
        for path in (
            Path(__file__).with_name("love_ships") / "main.lua",
            HARNESS / "conf.lua",
            PORT / "hitbox.lua",
            SHIP,
        ):
            shutil.copy(path, folder)
        for count in sys.argv[1:] or ["1000"]:
            subprocess.run(["love", folder, count], check=True)


if __name__ == "__main__":
    main()
