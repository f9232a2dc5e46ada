"""How well and how fast "Follow the art" works: `python -m tests.benchmarks.follow`."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from hitbox_editor.edits.follow import follow_art
from hitbox_editor.edits.frames import cleared
from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.storage.hitbox_file import open_document
from tests.edits.puppet import animate, dance, robot, worst_error
from tests.inputs import SAMPLES

FRAMES = 40
GOOD = 0.7
"""A frame is wrong if any zone's intersection over union with the true one is below this."""


def timed(document, source, targets):
    start = time.process_time()
    result = follow_art(document, source, targets)
    return result, 1000 * (time.process_time() - start) / len(targets)


def puppets():
    print("size  filter    worst error px  flagged  ms/frame")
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
            flagged = sum("review" in frame.editor for frame in result.frames)
            print(f"{side:4}  {resample.name:8}  {error:14.2f}  {flagged:7}  {ms:8.0f}")


def fighter():
    truth = open_document(SAMPLES / "fighter.hitbox.json")
    names = [zone.name for zone in truth.frames[0].zones if zone.kind == "hurt"]

    def fits(one, other):
        pairs = ([zone_shape(frame, frame.zone(name)) for frame in (one, other)] for name in names)
        return [(a & b).area / (a | b).area for a, b in pairs]

    print("\nanimation  followed  copied  wrong (flagged)  right (flagged)  ms/frame")
    for animation in truth.animations:
        source, *targets = animation.frames
        frames = tuple(frame if i == source else cleared(frame) for i, frame in enumerate(truth.frames))
        result, ms = timed(replace(truth, frames=frames), source, targets)
        followed = np.array([fits(result.frames[i], truth.frames[i]) for i in targets])
        copied = np.mean([fits(truth.frames[source], truth.frames[i]) for i in targets])
        wrong = followed.min(axis=1) < GOOD
        flagged = np.array(["review" in result.frames[i].editor for i in targets])
        counts = "".join(f"{kind.sum():13} ({(kind & flagged).sum()})" for kind in (wrong, ~wrong))
        print(f"{animation.name:9}  {followed.mean():8.2f}  {copied:6.2f}{counts}  {ms:8.0f}")


if __name__ == "__main__":
    puppets()
    fighter()
