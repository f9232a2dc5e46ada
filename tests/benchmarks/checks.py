"""Checking a sheet of 1,000 frames, at first and after one edit: `python -m tests.benchmarks.checks`.

The frames are copies of the sample fighter's. Times are process CPU time, beside that of opening the file.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from hitbox_editor.checks import check_document
from hitbox_editor.exporters import EXPORTERS, plan_export
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.inputs import SAMPLES

FRAMES = 1000


def timed(function, *args):
    start = time.process_time()
    result = function(*args)
    return result, (time.process_time() - start) * 1000


def sheet():
    """Each copy is moved a little, so that no cache can take one frame for another."""
    fighter = open_document(SAMPLES / "fighter.hitbox.json")
    frames = []
    for index in range(FRAMES):
        frame = fighter.frames[index % len(fighter.frames)]
        vertices = {vertex: (x + index / 1000, y) for vertex, (x, y) in frame.vertices.items()}
        frames.append(replace(frame, name=f"frame_{index}", vertices=vertices))
    return replace(fighter, frames=tuple(frames))


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sheet.hitbox.json"
        save_document(sheet(), path)
        document, opening = timed(open_document, path)
        edits = (document.with_frame(index, replace(document.frames[index])) for index in range(20))
        rows = {
            "open the file": opening,
            "first check": timed(check_document, document)[1],
            "check after one edit": sorted(timed(check_document, edited)[1] for edited in edits)[10],
        }
        for target in EXPORTERS:
            rows[f"export to {target}"] = timed(plan_export, document, target, Path(folder) / "out")[1]
    for name, ms in rows.items():
        print(f"{name:24}{ms:9.1f} ms{ms / opening:9.3f} x opening")


if __name__ == "__main__":
    main()
