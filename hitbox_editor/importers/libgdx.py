"""The `.atlas` text of libGDX and Spine, in its older layout (`xy`, `size`) and its newer (`bounds`)."""

import re
from collections.abc import Iterator
from dataclasses import replace

from PIL import Image

from hitbox_editor.importers.atlas import Sheet, distinct, find_sheet, packed_frame, warn_of_polygon_packing
from hitbox_editor.importers.base import MAX_PAGES, Job, check_count
from hitbox_editor.importers.naming import numbered_animations, plain_animation
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document, Frame
from hitbox_editor.model.names import Names

_DEGREES = {"false": 0, "true": 90, "0": 0, "90": 90, "180": 180, "270": 270}
"""How far a region is rotated counter-clockwise on its page."""


def read(job: Job) -> Document:
    pages = list(_pages(job))
    check_count(len(pages), job.path, "pages", MAX_PAGES)
    by_name: dict[str, list[tuple[int, Frame]]] = {}
    for page, *regions in pages:
        width, height = _integers(page["size"], 2, [0, 0])
        sheet = find_sheet(job, replace(page, raw=page.raw[""]), (width, height), guess=len(pages) == 1)
        found = [_frame(job, region, sheet) for region in regions]
        for region, frame in zip(regions, found, strict=True):
            by_name.setdefault(frame.name, []).append((region["index"].integer(-1), frame))
        if _overlap(found, sheet):
            warn_of_polygon_packing(job)
    ordered = [pair for pairs in by_name.values() for pair in sorted(pairs, key=lambda pair: pair[0])]
    frames = distinct(job, [f if i < 0 else replace(f, name=f"{f.name}_{i}") for i, f in ordered])
    steps: dict[str, list[int]] = {}
    for position, (index, frame) in enumerate(ordered):
        if index >= 0:
            steps.setdefault(frame.name, []).append(position)
    others = [(position, frames[position].name) for position, (index, _) in enumerate(ordered) if index < 0]
    animations = [plain_animation(name, positions) for name, positions in steps.items() if len(positions) > 1]
    animations += numbered_animations(others, job.path.stem)
    names = Names()
    return Document(frames, tuple(replace(each, name=names.take(each.name)) for each in animations))


def _pages(job: Job) -> Iterator[list[Value]]:
    """Yield each page's own fields and then those of its regions. A name is under the key ""."""
    page: list[Value] = []
    count = 0
    for number, line in enumerate([*re.split(r"\r\n?|\n", job.text or ""), ""], 1):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if colon:
            if page and key:
                page[-1].raw[key] = value
        elif key:
            check_count(count := count + 1, job.path)
            page.append(Value({"": key}, job.path, f"line {number}: "))
        elif page:
            yield page
            page = []


def _integers(field: Value, count: int, default: list[int] | None = None) -> list[int]:
    return default if default and not field else [part.integer() for part in field.split(count)]


def _frame(job: Job, region: Value, sheet: Sheet) -> Frame:
    if region["bounds"] or not region["xy"]:
        x, y, width, height = _integers(region["bounds"], 4)
    else:
        x, y, width, height = _integers(region["xy"], 2) + _integers(region["size"], 2)
    older = _integers(region["offset"], 2, [0, 0]) + _integers(region["orig"], 2, [0, 0])
    left, bottom, full_width, full_height = _integers(region["offsets"], 4, older)
    if min(x, y, width, height, full_width, full_height) < 0:
        region.fail("a position or a size is negative")
    degrees = _DEGREES.get(region["rotate"].text("false").lower())
    if degrees is None:
        region["rotate"].fail("expected true, false, 0, 90, 180 or 270")
    rotated, flipped = degrees in (90, 270), degrees in (90, 180)
    size = (max(1, full_width or width), max(1, full_height or height))
    frame = packed_frame(
        job,
        region,
        region[""].text(),
        sheet,
        (x, y, height, width) if rotated else (x, y, width, height),
        rotated=rotated,
        size=size,
        offset=(left, size[1] - height - bottom),
    )
    return replace(frame, flipped_x=flipped, flipped_y=flipped)


def _overlap(frames: list[Frame], sheet: Sheet) -> bool:
    """Return whether two different regions share pixels, which is the only sign of polygon packing."""
    covered = Image.new("1", sheet[1])
    for x, y, width, height in {frame.region for frame in frames if frame.region}:
        box = (x, y, min(x + width, covered.width), min(y + height, covered.height))
        if box[2] > x and box[3] > y:
            if covered.crop(box).getbbox():
                return True
            covered.paste(1, box)
    return False
