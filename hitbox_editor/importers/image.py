"""A plain image as one frame, an animated one as many, or either as a grid sheet."""

from dataclasses import replace

from hitbox_editor.art.images import read_image, read_picture
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.grid.cells import cut_sheet
from hitbox_editor.model import Animation, Document, blank_frame

_MOST_PLAYS = 20
"""Repeats are written out as steps. A larger count, often 65,535, stands for a loop."""


def read(job: Job) -> Document:
    picture = read_picture(job.path)
    count, name = len(picture.durations_ms), job.path.stem
    if job.grid is not None:
        if count > 1:
            job.warn("first-frame-only", f"only the first of its {count} frames is cut into a grid")
        return cut_sheet(job, read_image(job.path), job.grid)
    still = blank_frame(name, picture.size, job.path)
    if count == 1:
        return Document((still,))
    frames = tuple(replace(still, name=f"{name}_{index}", image_frame=index) for index in range(count))
    plays = picture.plays
    if plays > _MOST_PLAYS:
        job.warn("loops-forever", f"plays {plays:,} times, which is taken as a loop without end")
        plays = 0
    steps, durations = tuple(range(count)) * (plays or 1), picture.durations_ms * (plays or 1)
    return Document(frames, (Animation(name, steps, durations, loop=not plays),))
