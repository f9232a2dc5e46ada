"""The property lists of cocos2d's sprite frames, formats 0 to 3, in XML or binary."""

import plistlib
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import tostring

from hitbox_editor.importers.atlas import (
    Sheet,
    distinct,
    find_sheet,
    packed_frame,
    warn_of_polygon_packing,
    with_origin,
)
from hitbox_editor.importers.base import Job, check_count
from hitbox_editor.importers.naming import names_of, numbered_animations
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_JSON_VALUES, MAX_NESTING
from hitbox_editor.runtime.reading.text import read_bytes


def read(job: Job) -> Document:
    file = Value(_parse(job), job.path)
    if not isinstance(file.raw, dict) or not file["frames"]:
        if isinstance(file.raw, dict) and file["bodies"]:
            file.fail(
                'PhysicsEditor\'s shapes for cocos2d; publish them with the exporter "Phaser (MatterJS)"'
            )
        file.fail("a property list with no sprite frames; open the one that the sheet's packer wrote")
    meta = file["metadata"]
    version = meta["format"].integer(0)
    if version not in range(4):
        meta["format"].fail(f"format {version} is not known; 0 to 3 are")
    width, height = (part.integer() for part in meta["size"].split(2)) if meta["size"] else (0, 0)
    sheet = find_sheet(job, meta["textureFileName"], (width, height))
    found: list[Frame] = []
    for name, entry in file["frames"].entries():
        frame = _frame(job, str(name), entry, sheet, version)
        found += [frame, *(replace(frame, name=alias.text()) for alias in entry["aliases"].items())]
        check_count(len(found), job.path)
        if entry["triangles"]:
            warn_of_polygon_packing(job)
    frames = distinct(job, found)
    return Document(frames, numbered_animations(names_of(frames), job.path.stem))


def _parse(job: Job) -> Any:
    data = read_bytes(job.path) if job.xml is None else tostring(job.xml)
    try:
        root = plistlib.loads(data, fmt=plistlib.FMT_BINARY if job.xml is None else plistlib.FMT_XML)
    except Exception as error:  # plistlib reports damage with many kinds of exception.
        cause = " ".join(str(error).split())[:100]
        raise HitboxError(f"{job.path}: the property list is damaged ({cause})") from None
    # A binary list can hold one value many times over, or hold itself.
    level, count = [root], 0
    for _ in range(MAX_NESTING):
        parents = [
            each.values() if isinstance(each, dict) else each for each in level if type(each) in (dict, list)
        ]
        check_count(count := count + sum(map(len, parents)), job.path, "values", MAX_JSON_VALUES)
        if not (level := [child for parent in parents for child in parent]):
            return root
    raise HitboxError(f"{job.path}: values are nested more than {MAX_NESTING} deep")


def _frame(job: Job, name: str, entry: Value, sheet: Sheet, version: int) -> Frame:
    if version == 0 and not entry["frame"]:
        box = [entry[key] for key in ("x", "y", "width", "height")]
        shift = [entry["offsetX"], entry["offsetY"]]
        source = [entry["originalWidth"], entry["originalHeight"]]
    else:
        keys = (
            ("textureRect", "spriteOffset", "spriteSourceSize")
            if version == 3
            else ("frame", "offset", "sourceSize")
        )
        box = entry[keys[0]].split(4)
        shift, source = (entry[key].split(2) if entry[key] else [entry[key]] * 2 for key in keys[1:])
        if entry["spriteSize"]:
            box[2:] = entry["spriteSize"].split(2)
    x, y, width, height = (part.integer(minimum=0) for part in box)
    # Old packers wrote some untrimmed sizes as negative, and cocos2d drops the sign.
    size = (max(1, abs(source[0].integer(0)) or width), max(1, abs(source[1].integer(0)) or height))
    # The offset leads from the untrimmed frame's centre to the trimmed one's, with y up.
    left = (size[0] - width) / 2 + shift[0].number(0)
    top = (size[1] - height) / 2 - shift[1].number(0)
    # An integer offset can be half a pixel out. The engine ignores this rectangle, so it only settles that.
    if (left % 1 or top % 1) and (exact := entry["sourceColorRect"] or entry["spriteColorRect"]):
        u, v = (part.number() for part in exact.split(4)[:2])
        if max(abs(u - left), abs(v - top)) <= 0.5:
            left, top = u, v
    rotated = entry["textureRotated" if version == 3 else "rotated"].flag()
    frame = packed_frame(
        job,
        entry,
        name,
        sheet,
        (x, y, height, width) if rotated else (x, y, width, height),
        rotated=rotated,
        size=size,
        offset=(round(left), round(top)),
    )
    if anchor := entry["anchor"]:
        u, v = (part.number() for part in anchor.split(2))
        frame = with_origin(frame, anchor, u * size[0], (1 - v) * size[1])
    return frame
