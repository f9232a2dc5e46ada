"""The sheet and JSON that Aseprite exports."""

import json
from typing import Any

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.importers.aseprite.annotations import annotated_document, tag_spans
from hitbox_editor.importers.aseprite.numbering import Numbering, numbering
from hitbox_editor.importers.aseprite.roles import ART, layer_role
from hitbox_editor.importers.atlas import distinct, find_sheet, json_frames
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import brief
from hitbox_editor.runtime.reading.text import read_bytes

_ADVICE = "export every frame with its number in its name, or open the .aseprite file"


def read(job: Job) -> Document:
    file = Value(job.json, job.path)
    meta = file["meta"]
    sheet = find_sheet(job, meta["image"], (meta["size"]["w"].integer(0), meta["size"]["h"].integer(0)))
    entries = json_frames(job, _every_frame(file["frames"]), sheet)
    frames = distinct(job, [frame for frame, _ in entries])
    durations = [entry["duration"].integer(DEFAULT_DURATION_MS, minimum=0) for _, entry in entries]
    _warn_of_box_layers(job, meta["layers"])
    tags, slices = list(meta["frameTags"].items()), list(meta["slices"].items())
    keys = [max((key["frame"].integer(0) for key in each["keys"].items()), default=0) for each in slices]
    spans, last_key = tag_spans(tags), max(keys, default=0)
    numbers = numbering([frame.name for frame, _ in entries], spans, last_key)
    if numbers is None:
        if tags or last_key:
            text = "its frames are not those that its tags and slices count, so tags and moving slices"
            job.warn("frames-unknown", f"{text} are left out; {_ADVICE}")
        still = [each for each, last in zip(slices, keys, strict=True) if not last]
        return annotated_document(job, frames, durations, [], still, Numbering(range(len(frames))))
    document = annotated_document(job, frames, durations, tags, slices, numbers)
    if numbers.is_plain() and max([last_key, *(span.last for span in spans)]) >= len(frames):
        text = "if this is a range of frames that starts after the first, all tags and slices are misplaced"
        job.warn("frames-unknown", f"{text}; {_ADVICE}")
    return document


def _warn_of_box_layers(job: Job, layers: Value) -> None:
    """A sheet has only flattened pixels, from which no layer can be taken out again."""
    for layer in layers.items():
        names = [name for name in (layer["group"].text(""), layer["name"].text("")) if name] or [""]
        role = layer_role(names, dict(job.layers or ()))
        if role.is_sure and role.kind != ART and layer["opacity"].integer(0):
            text = "is drawn into the sheet, and makes no zone; open the .aseprite file instead"
            job.warn("layer-flattened", f"layer {brief(names[-1])} {text}")


def _every_frame(frames: Value) -> Value:
    """Returns the frames as a list if several have one name, as a JSON object then keeps only the last."""
    if not isinstance(frames.raw, dict):
        return frames

    def listed(pairs: list[tuple[str, Any]]) -> Any:
        merged = dict(pairs)
        if len(merged) < len(pairs) and all(isinstance(each, dict) and "frame" in each for _, each in pairs):
            return [{**entry, "filename": name} for name, entry in pairs]
        return merged

    try:
        again = json.loads(read_bytes(frames.file), object_pairs_hook=listed)["frames"]
    except (ValueError, LookupError, TypeError, RecursionError):
        frames.fail("the file changed while it was read")
    return Value(again, frames.file, frames.location) if isinstance(again, list) else frames
