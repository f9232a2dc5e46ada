"""Time and memory of the work on a hitbox file, at a usual size and at ten times that.

python -m tests.benchmarks.growth
"""

import math
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

from hitbox_editor.checks import check_document
from hitbox_editor.edits.shapes import add_outline
from hitbox_editor.exporters import plan_export
from hitbox_editor.model import Document, blank_frame
from hitbox_editor.runtime import Body, load
from hitbox_editor.storage.hitbox_file import open_document, save_document


def star(name, vertices, phase):
    """Every one is different, so that no cache helps."""
    turns = [2 * math.pi * i / vertices for i in range(vertices)]
    radii = [vertices * (1 + 0.2 * math.sin(phase + turn * (vertices // 6))) for turn in turns]
    outline = [(r * math.cos(turn), r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True)]
    return add_outline(blank_frame(name, (64, 64)), "hull", outline)


def costs(frames, vertices, path, traced, phase):
    document = Document(tuple(star(str(i), vertices, phase + i) for i in range(frames)))
    jobs = {
        "save": lambda: save_document(document, path),
        "open": lambda: open_document(path),
        "load in a game": lambda: [
            Body(hitbox, frame=i).bounds() for hitbox in [load(path)] for i in range(frames)
        ],
        "check": lambda: check_document(replace(document)),
        "export to Godot": lambda: plan_export(document, "godot4", path.with_suffix(".tscn")),
    }
    results = {}
    for name, job in jobs.items():
        if traced:
            tracemalloc.start()
        start = time.process_time()
        job()
        results[name] = tracemalloc.get_traced_memory()[1] if traced else time.process_time() - start
        tracemalloc.stop()
    return results


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a.hitbox.json"
        costs(2, 24, path, False, 0.5)
        for title, sizes in (
            ("100 to 1,000 frames", ((100, 24), (1000, 24))),
            ("500 to 5,000 vertices", ((1, 500), (1, 5000))),
        ):
            print(f"{title}: time, memory")
            runs = [[costs(*size, path, False, run / 7 + size[0] / 9) for run in range(3)] for size in sizes]
            small, large = ({name: min(run[name] for run in each) for name in each[0]} for each in runs)
            less, more = (costs(*size, path, True, 0.77 + size[0] / 9) for size in sizes)
            for name, seconds in large.items():
                time_ratio, memory_ratio = seconds / small[name], more[name] / less[name]
                print(f"  {name:16} {time_ratio:5.1f}x {memory_ratio:5.1f}x  ({seconds:.2f} s)")


if __name__ == "__main__":
    main()
