"""A plain image as one frame, an animated one as many, or either as a sheet that is cut."""

from dataclasses import replace

from PIL import Image

from hitbox_editor.art.images import read_image, read_picture
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.grid.cells import cut_sheet, sheet_document
from hitbox_editor.model import Animation, Document, blank_frame

_MOST_PLAYS = 20
"""Repeats are written out as steps. A larger count, often 65,535, stands for a loop."""


def read(job: Job) -> Document:
    picture = read_picture(job.path)
    count, name = len(picture.durations_ms), job.name or job.path.stem
    if job.cut is not None:
        if count > 1:
            job.warn("first-frame-only", f"only the first of its {count} frames is cut into a grid")
        if job.cut == "islands":
            return _cut_islands(job, read_image(job.path))
        return cut_sheet(job, read_image(job.path), job.cut)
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


def _cut_islands(job: Job, sheet: Image.Image) -> Document:
    from hitbox_editor.importers.grid.islands import island_rows

    rows = island_rows(sheet, job.path) or [[(0, 0, *sheet.size)]]
    cells = [region for row in rows for region in row]
    indices = iter(range(len(cells)))
    return sheet_document(job, cells, [[next(indices) for _ in row] for row in rows])
