"""A frame's own pixels, and the digest that tells when they have changed."""

import hashlib
import re
from typing import NamedTuple

from PIL import Image

from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.images import check_size, read_image

_VISIBLE = [0] + [255] * 255
_HASH = re.compile(r"([0-9a-f]{16})@([0-9]{1,9}),([0-9]{1,9})")


class ArtHash(NamedTuple):
    """The parts of an art hash: what the visible pixels are, and where their top-left corner lies."""

    digest: str
    left: int
    top: int


def frame_image(frame: Frame) -> Image.Image:
    """A new RGBA image of `frame.size`: upright and untrimmed. Thread-safe.

    What the file no longer covers is transparent. Raises `HitboxError` if the frame has no image, or
    the file is missing or damaged.
    """
    if frame.image is None:
        raise HitboxError(f"frame {frame.name!r} has no image")
    check_size(frame.size, f"{frame.image}: frame {frame.name!r}")
    sheet = read_image(frame.image, frame.image_frame or 0)
    x, y, width, height = frame.region or (0, 0, *sheet.size)
    check_size((width, height), f"{frame.image}: the region of frame {frame.name!r}")
    art = sheet.crop((x, y, x + width, y + height))
    if frame.rotated:
        art = art.transpose(Image.Transpose.ROTATE_90)
    offset = frame.trim_offset or (0, 0)
    if art.size != frame.size or offset != (0, 0):
        canvas = Image.new("RGBA", frame.size)
        canvas.paste(art, offset)
        art = canvas
    art.info = {}
    return art


def art_hash(image: Image.Image) -> str:
    """`DIGEST@LEFT,TOP`: the visible pixels, and where their bounding box starts.

    The digest is the first 16 hex digits of the SHA-256 of `WxH:` and the box's RGBA bytes, with
    pixels of alpha 0 as zeros. Padding therefore changes only the part after the `@`.
    """
    if image.mode != "RGBA":
        image = image.convert("RGBA")
    box = image.getbbox(alpha_only=True) or (0, 0, 0, 0)
    art = image.crop(box)
    clean = Image.new("RGBA", art.size)
    if art.width:
        clean.paste(art, mask=art.getchannel("A").point(_VISIBLE))
    digest = hashlib.sha256(b"%dx%d:" % clean.size)
    digest.update(clean.tobytes())
    return f"{digest.hexdigest()[:16]}@{box[0]},{box[1]}"


def parse_art_hash(text: str | None) -> ArtHash | None:
    """The parts of what `art_hash` gave, or None for anything else."""
    match = _HASH.fullmatch(text or "")
    return ArtHash(match[1], int(match[2]), int(match[3])) if match else None


def is_stale(frame: Frame) -> bool:
    """Whether the art has changed or moved since the hull was fitted or accepted.

    False where that cannot be told: with no hull, no `art_hash`, or no readable image.
    """
    if frame.art_hash is None or frame.image is None or not frame.has_work():
        return False
    try:
        if art_hash(frame_image(frame)) != frame.art_hash:
            return True
        if frame.region is not None or frame.trim_offset is not None or frame.rotated:
            return False
        # Art painted on a canvas that has grown lies outside the frame as the file knows it.
        whole = read_image(frame.image, frame.image_frame or 0)
        return whole.size != frame.size and art_hash(whole) != frame.art_hash
    except HitboxError:
        return False
