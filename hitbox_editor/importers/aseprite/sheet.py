"""The sheet and JSON that Aseprite exports."""

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.importers.aseprite.annotations import annotated_document
from hitbox_editor.importers.atlas import distinct, find_sheet, json_frames
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document


def read(job: Job) -> Document:
    file = Value(job.json, job.path)
    meta = file["meta"]
    sheet = find_sheet(job, meta["image"], (meta["size"]["w"].integer(0), meta["size"]["h"].integer(0)))
    entries = json_frames(job, file["frames"], sheet)
    frames = distinct(job, [frame for frame, _ in entries])
    durations = [entry["duration"].integer(DEFAULT_DURATION_MS, minimum=0) for _, entry in entries]
    return annotated_document(job, frames, durations, meta["frameTags"], meta["slices"])
