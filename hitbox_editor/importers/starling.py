"""Sparrow and Starling XML, as TexturePacker, Adobe Animate and Kenney's packs write it."""

from hitbox_editor.importers.atlas import distinct, find_sheet, packed_frame, with_origin
from hitbox_editor.importers.base import Job, check_count
from hitbox_editor.importers.naming import names_of, numbered_animations, split_number
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import brief


def read(job: Job) -> Document:
    root = Value(job.xml.attrib, job.path, "TextureAtlas")
    elements = job.xml.findall("SubTexture")
    check_count(len(elements), job.path)
    sheet = find_sheet(job, root["imagePath"], (root["width"].integer(0), root["height"].integer(0)))
    found = []
    pivots: dict[str, tuple[float, float]] = {}
    for index, element in enumerate(elements):
        entry = Value(element.attrib, job.path, f"SubTexture[{index}]")
        name = entry["name"].text("")
        x, y = entry["x"].integer(0, minimum=0), entry["y"].integer(0, minimum=0)
        size = (entry["frameWidth"].integer(0), entry["frameHeight"].integer(0))
        trimmed = min(size) > 0
        frame = packed_frame(
            job,
            entry,
            name,
            sheet,
            (x, y, entry["width"].integer(minimum=0), entry["height"].integer(minimum=0)),
            rotated=entry["rotated"].flag(),
            size=size if trimmed else None,
            offset=(-entry["frameX"].integer(0), -entry["frameY"].integer(0)) if trimmed else (0, 0),
        )
        # Adobe Animate gives the pivot on an animation's first frame only.
        family = (split_number(name) or (name, 0))[0]
        if entry["pivotX"] or entry["pivotY"]:
            pivots[family] = (entry["pivotX"].number(0), entry["pivotY"].number(0))
        if family in pivots:
            frame = with_origin(frame, entry, *pivots[family])
        if entry["flipX"].flag() or entry["flipY"].flag():
            job.warn(
                "flipped-frame",
                f"frame {brief(name)} is stored flipped, and is shown as it appears on the sheet",
            )
        found.append(frame)
    frames = distinct(job, found)
    return Document(frames, numbered_animations(names_of(frames), job.path.stem))
