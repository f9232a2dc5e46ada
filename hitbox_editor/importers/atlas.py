"""What the packed formats share: finding the sheet, and placing a frame on it."""

import os
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.base import check_size
from hitbox_editor.art.images import read_picture
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.importers.base import Job, check_count
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Frame
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.paths import any_case, find_file

Sheet = tuple[Path, tuple[int, int]]
"""An image and its size."""


def find_sheet(job: Job, stated: Value, size: tuple[int, int] = (0, 0), *, guess: bool = True) -> Sheet:
    """Return the image that a data file names or, with `guess`, one named like the data file."""
    name = stated.text("")
    path = find_file(name, stated.file.parent) if name else None
    if path is None or not os.path.isfile(path):
        namesakes = (any_case(stated.file.with_suffix(suffix)) for suffix in (".png", ".webp") if guess)
        path = next((found for found in namesakes if found is not None and os.path.isfile(found)), None)
        if path is None:
            stated.fail(f"the image {brief(name, 200)} is not there" if name else "names no image")
        if name:
            job.warn("other-image", f"the image {brief(name, 200)} is not there; using {path.name}")
    actual = read_picture(path).size
    if min(size) > 0 and size != actual:
        job.warn(
            "image-size", f"made for a {size[0]}x{size[1]} image, but {path.name} is {actual[0]}x{actual[1]}"
        )
    return path, actual


def packed_frame(
    job: Job,
    entry: Value,
    name: str,
    sheet: Sheet,
    region: tuple[int, int, int, int],
    *,
    rotated: bool = False,
    size: tuple[int, int] | None = None,
    offset: tuple[int, int] = (0, 0),
) -> Frame:
    """Return a frame with a centred origin. `region` is in sheet pixels; `size` is untrimmed."""
    path, (sheet_width, sheet_height) = sheet
    x, y, width, height = region
    if min(x, y) < 0 or x + width > sheet_width or y + height > sheet_height:
        if width and height and not (-width < x < sheet_width and -height < y < sheet_height):
            entry.fail(f"lies outside {path.name}, which is {sheet_width}x{sheet_height}")
        job.warn("past-the-edge", f"frame {brief(name)} reaches past the edge of {path.name}")
    upright = (height, width) if rotated else (width, height)
    size = size or (max(1, upright[0]), max(1, upright[1]))
    check_size(size, entry.where())
    check_size(upright, entry.where())
    if min(x, y) < 0:  # Only formats that never rotate allow it.
        left, top = max(0, -x), max(0, -y)
        region = (x + left, y + top, max(0, width - left), max(0, height - top))
        offset = (offset[0] + left, offset[1] + top)
    trim = offset if offset != (0, 0) or size != upright else None
    return Frame(name, size, (size[0] / 2, size[1] / 2), path, region, rotated, trim)


def warn_of_polygon_packing(job: Job) -> None:
    job.warn("polygon-packing", "packed as polygons: a frame's rectangle may show parts of its neighbours")


def json_frames(job: Job, frames: Value, sheet: Sheet) -> list[tuple[Frame, Value]]:
    """Return each frame and its entry from TexturePacker's hash or array layout, which Aseprite shares."""
    if isinstance(frames.raw, dict | list):
        check_count(len(frames.raw), frames.where())
    if isinstance(frames.raw, dict):
        entries = list(frames.entries())
    else:
        entries = [((entry["filename"] or entry["name"]).text(""), entry) for entry in frames.items()]
    if any(entry["triangles"] for _, entry in entries):
        warn_of_polygon_packing(job)
    return [(_json_frame(job, name, entry, sheet), entry) for name, entry in entries]


def _json_frame(job: Job, name: str, entry: Value, sheet: Sheet) -> Frame:
    box, trimmed, source = entry["frame"], entry["spriteSourceSize"], entry["sourceSize"]
    x, y, width, height = (box[key].integer(minimum=0) for key in "xywh")
    # Aseprite's inner padding is counted in `frame` but not in `spriteSourceSize`.
    extra = width - trimmed["w"].integer(width, minimum=0)
    if extra > 0 and extra % 2 == 0 and extra == height - trimmed["h"].integer(height, minimum=0):
        x, y, width, height = x + extra // 2, y + extra // 2, width - extra, height - extra
    rotated = entry["rotated"].flag()
    frame = packed_frame(
        job,
        entry,
        name,
        sheet,
        (x, y, height, width) if rotated else (x, y, width, height),
        rotated=rotated,
        size=(source["w"].integer(minimum=1), source["h"].integer(minimum=1)) if source else None,
        offset=(trimmed["x"].integer(0), trimmed["y"].integer(0)),
    )
    if pivot := entry["anchor"] or entry["pivot"]:
        frame = with_origin(
            frame, pivot, pivot["x"].number() * frame.size[0], pivot["y"].number() * frame.size[1]
        )
    return frame


def with_origin(frame: Frame, stated: Value, u: float, v: float) -> Frame:
    Value(max(abs(u), abs(v)), stated.file, stated.location).number()  # Raises if out of range.
    return replace(frame, origin=rounded((u, v)))


def distinct(job: Job, frames: list[Frame]) -> tuple[Frame, ...]:
    """Return the frames with distinct, non-empty names. Raises `HitboxError` if there are no frames."""
    if not frames:
        raise HitboxError(f"{job.path}: lists no frames")
    check_count(len(frames), job.path)
    names, result = Names(), []
    for index, frame in enumerate(frames):
        name = names.take(frame.name or f"{job.path.stem}_{index}")
        if frame.name and name != frame.name:
            job.warn("renamed", f"a second frame {brief(frame.name)} is named {brief(name)}")
        result.append(frame if name == frame.name else replace(frame, name=name))
    return tuple(result)
