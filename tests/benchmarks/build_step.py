"""What `export` costs for each file, in one process and in a process for each file.

python -m tests.benchmarks.build_step
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.inputs import SAMPLES

FILES, ALONE, ROUNDS = 200, 3, 2


def seconds(*arguments):
    """Returns the CPU time of one `export`."""
    start = sum(os.times()[2:4])
    command = [sys.executable, "-m", "hitbox_editor", "export", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return sum(os.times()[2:4]) - start


def main():
    print("ms for each file: a process each, one process, one process with nothing changed")
    with tempfile.TemporaryDirectory() as temporary:
        art = Path(temporary, "art")
        for index in range(FILES):
            (art / str(index)).mkdir(parents=True)
            for name in ("ship.hitbox.json", "ship.png"):
                shutil.copy(SAMPLES / name, art / str(index))
        for target in ("godot4", "love"):
            rounds = []
            for attempt in range(ROUNDS):
                out = Path(temporary, f"{target}{attempt}")
                each = sum(seconds(art / str(n), "--to", target, "-o", f"{out}-{n}/") for n in range(ALONE))
                together, again = (seconds(art, "--to", target, "-o", f"{out}/") for _ in range(2))
                rounds.append((each / ALONE, together / FILES, again / FILES))
            each, together, again = (1000 * min(column) for column in zip(*rounds, strict=True))
            print(f"{target}: {each:.0f}, {together:.1f}, {again:.1f}; {each / together:.0f}x")


if __name__ == "__main__":
    main()
