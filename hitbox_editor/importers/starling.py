"""Sparrow and Starling XML, as TexturePacker, Adobe Animate and Kenney's packs write it."""

from dataclasses import replace

from hitbox_editor.importers.atlas import distinct, find_sheet, packed_frame, with_origin
from hitbox_editor.importers.base import Job, check_count
from hitbox_editor.importers.naming import names_of, numbered_animations, split_number
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import brief


def read(job: Job) -> Document:
    root = Value(job.xml.attrib, job.path, "TextureAtlas")
    elements = job.xml.findall("SubTexture")
    check_count(len(elements), job.path)
    sheet = find_sheet(job, root["imagePath"], (root["width"].integer(0), root["height"].integer(0)))
    found = []
    sizes: dict[str, set[tuple[int, int]]] = {}
    pivots: dict[str, tuple[float, float]] = {}
    for index, element in enumerate(elements):
        entry = Value(element.attrib, job.path, f"SubTexture[{index}]")
        name = entry["name"].text("")
        x, y = entry["x"].integer(0, minimum=0), entry["y"].integer(0, minimum=0)
        size = (entry["frameWidth"].integer(0), entry["frameHeight"].integer(0))
        # Sparrow's first version abbreviates these two.
        width, height = (entry[key] or entry[key[0]] or entry[key] for key in ("width", "height"))
        trimmed = min(size) > 0
        frame = packed_frame(
            job,
            entry,
            name,
            sheet,
            (x, y, width.integer(minimum=0), height.integer(minimum=0)),
            rotated=entry["rotated"].flag(),
            size=size if trimmed else None,
            offset=(-entry["frameX"].integer(0), -entry["frameY"].integer(0)) if trimmed else (0, 0),
        )
        frame = _flipped(frame, entry["flipX"].flag(), entry["flipY"].flag())
        # Adobe Animate gives the pivot on an animation's first frame only.
        family = (split_number(name) or (name, 0))[0]
        if entry["pivotX"] or entry["pivotY"]:
            pivots[family] = (entry["pivotX"].number(0), entry["pivotY"].number(0))
        if family in pivots:
            frame = with_origin(frame, entry, *pivots[family])
        elif trimmed:
            sizes.setdefault(family, set()).add(size)
        found.append(frame)
    for family in (family for family, each in sizes.items() if len(each) > 1):
        job.warn(
            "frame-sizes",
            f"the frames of {brief(family)} differ in frameWidth or frameHeight, and each has its origin at "
            "its own centre; if your engine draws them from the top-left corner, give them all one origin",
        )
    frames = distinct(job, found)
    return Document(frames, numbered_animations(names_of(frames), job.path.stem))


def _flipped(frame: Frame, flip_x: bool, flip_y: bool) -> Frame:
    """Return the frame mirrored as HaxeFlixel draws it: as a whole, so its trimmed margins change sides."""
    frame = replace(frame, flipped_x=flip_x, flipped_y=flip_y)
    if frame.region is None or frame.trim_offset is None:
        return frame
    width, height = frame.region[:1:-1] if frame.rotated else frame.region[2:]
    left, top = frame.trim_offset
    right, bottom = frame.size[0] - width - left, frame.size[1] - height - top
    return replace(frame, trim_offset=(right if flip_x else left, bottom if flip_y else top))
