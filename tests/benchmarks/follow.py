"""How well and how fast "Follow the art" works: `python -m tests.benchmarks.follow [DOWNLOADS]`.

DOWNLOADS is a folder of the public art that docs/follow.md names. Characters that are absent are left out.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from hitbox_editor.edits.frames import cleared
from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.storage.hitbox_file import open_document
from hitbox_editor.tracking.follow import follow_art
from tests.benchmarks.characters import CHARACTERS, Judge, load
from tests.inputs import SAMPLES, SHARED
from tests.tracking.puppet import animate, dance, robot, worst_error
from tests.tracking.scenes import SCENES

FRAMES = 40
GOOD = 0.7
"""A zone is wrong if its intersection over union with the true one is below this."""


def timed(document, source, targets):
    start = time.process_time()
    result = follow_art(document, source, targets)
    return result, 1000 * (time.process_time() - start) / len(targets)


def characters(downloads, outlines=False):
    print(
        f"\n{'outlines' if outlines else 'boxes':14}frames  wrong  unflagged  flagged  area  head  ms/frame"
    )

    def report(name, rows):
        wrong, flagged, area, head, ms = np.transpose(rows)
        counts = f"{len(rows):6}{wrong.mean():7.1%}{np.mean(wrong > flagged):11.1%}{flagged.mean():9.1%}"
        print(f"{name:14}{counts}{area.mean():6.2f}{head.mean():6.0%}{ms.mean():10.0f}", flush=True)

    for held_out in (False, True):
        total = []
        for character in CHARACTERS:
            if character.held_out == held_out and (loaded := load(character, downloads, outlines)):
                document, source = loaded
                targets = [index for index in range(len(document.frames)) if index != source]
                result, ms = timed(document, source, targets)
                judge = Judge(document.frames[source])
                rows = [
                    (bool(judge.faults(f)), bool(f.review), judge.growth(f), judge.keeps_head_size(f), ms)
                    for f in map(result.frames.__getitem__, targets)
                ]
                report(character.name, rows)
                total += rows
        if total:
            report("= held out" if held_out else "= tuned on", total)


def puppets():
    print("\nsize  filter    worst error px  flagged  ms/frame")
    for scale in (0.5, 1, 5):
        for resample in (Image.Resampling.NEAREST, Image.Resampling.BICUBIC):
            pieces, script, side = robot(scale), dance(FRAMES, scale), int(96 * scale)
            if resample == Image.Resampling.NEAREST:
                script = [[(round(dx), round(dy), turn) for dx, dy, turn in poses] for poses in script]
            with tempfile.TemporaryDirectory() as folder:
                result, ms = timed(
                    animate(Path(folder), pieces, script, (side, side), resample), 0, range(1, FRAMES)
                )
            error = worst_error(result, pieces, script)
            flagged = sum(bool(frame.review) for frame in result.frames)
            print(f"{side:4}  {resample.name:8}  {error:14.2f}  {flagged:7}  {ms:8.0f}")


def scenes():
    print("\nworst error px  flagged  scene")
    for name, (pieces, script, options) in SCENES.items():
        with tempfile.TemporaryDirectory() as folder:
            result = follow_art(animate(Path(folder), pieces, script, **options), 0, range(len(script)))
        flagged = sum(bool(frame.review) for frame in result.frames)
        print(f"{worst_error(result, pieces, script):14.2f}  {flagged:7}  {name}")


def fighter():
    truth = open_document(SAMPLES / "fighter.hitbox.json")
    names = [zone.name for zone in truth.frames[0].zones if zone.kind == "hurt"]

    def fits(one, other):
        pairs = ([zone_shape(frame, frame.zone(name)) for frame in (one, other)] for name in names)
        return [(a & b).area / (a | b).area for a, b in pairs]

    print("\nanimation  followed  copied  wrong (flagged)  right (flagged)  ms/frame")
    for animation in truth.animations:
        followed, copied, flagged, times = [], [], [], []
        for source in animation.frames:
            targets = [index for index in animation.frames if index != source]
            frames = tuple(frame if i == source else cleared(frame) for i, frame in enumerate(truth.frames))
            result, ms = timed(replace(truth, frames=frames), source, targets)
            times.append(ms)
            for i in targets:
                followed += fits(result.frames[i], truth.frames[i])
                copied += fits(truth.frames[source], truth.frames[i])
                flagged += [name in result.frames[i].flagged_names() for name in names]
        wrong = np.array(followed) < GOOD
        counts = "".join(f"{kind.sum():12} ({(kind & flagged).sum():2})" for kind in (wrong, ~wrong))
        means = f"{np.mean(followed):8.2f}  {np.mean(copied):6.2f}"
        print(f"{animation.name:9}  {means}{counts}  {np.mean(times):8.0f}")


if __name__ == "__main__":
    for outlines in (False, True):
        characters(sys.argv[1] if sys.argv[1:] else SHARED, outlines)
    puppets()
    scenes()
    fighter()
