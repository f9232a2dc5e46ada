"""Kill a process at random moments while it saves, and look at the file each time.

    python -m tests.benchmarks.kills [KILLS]

The child saves two documents in turn, for ever. Half of the children skip the encoding, so that their
kills land in the write itself. A plain `write_bytes` is put through the same, to show that tears are seen.
"""

import os
import random
import signal
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.hitbox_file import document_bytes, open_document, save_document
from tests.inputs import SAMPLES


def kill_saves(kills, *, plain=False):
    """The number of torn files, and of kills that left a temporary file and so came in mid-write."""
    rng, torn, midway = random.Random(1), 0, 0
    fighter = open_document(SAMPLES / "fighter.hitbox.json")
    documents = [fighter, replace(fighter, y_axis="down", properties={"padding": "x" * 300_000})]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "fighter.hitbox.json"
        whole = [document_bytes(document, path) for document in documents]
        for kill in range(kills):
            path.write_bytes(whole[0])
            ready, started = os.pipe()
            if (child := os.fork()) == 0:
                os.write(started, b"!")
                while True:
                    for document, data in zip(documents[::-1], whole[::-1], strict=True):
                        if plain:
                            path.write_bytes(data)
                        else:
                            write_atomic(path, data) if kill % 2 else save_document(document, path)
            os.read(ready, 1)
            time.sleep(rng.uniform(0, 0.06))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            os.close(ready)
            os.close(started)
            torn += path.read_bytes() not in whole
            for leftover in Path(folder).glob(".*.tmp"):
                midway += 1
                leftover.unlink()
    return torn, midway


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    torn, midway = kill_saves(count)
    print(f"{count} kills, {midway} of them in mid-write: {torn} torn")
    print(f"a plain write, for comparison: {kill_saves(count // 10, plain=True)[0]} of {count // 10} broken")
    sys.exit(torn > 0)
