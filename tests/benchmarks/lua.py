"""The Lua runtime against love.physics, both in one LÖVE process. `love_ships/main.lua` has the method.

python -m tests.benchmarks.lua [N ...]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hitbox_editor.runtime import load
from tests.exporters.engines import HARNESS
from tests.inputs import REFERENCE_SHIP, SAMPLES
from tests.ports.lua_runner import PORT, literal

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
        pieces = [zone.pieces for zone in load(SHIP).frames[0].zones]
        Path(folder, "pieces.lua").write_text(f"return {literal(pieces)}", encoding="utf-8")
        for count in sys.argv[1:] or ["1000"]:
            subprocess.run(["love", folder, count], check=True)


if __name__ == "__main__":
    main()
