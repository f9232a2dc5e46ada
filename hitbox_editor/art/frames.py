"""A frame's pixels, and the hash that tells when they have changed."""

import contextlib
import hashlib
import re
from dataclasses import replace
from typing import NamedTuple

from PIL import Image, ImageChops

from hitbox_editor.art.base import check_size
from hitbox_editor.art.images import pillow_apng_frame, read_image, read_picture
from hitbox_editor.art.shapes import shape_hash
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError

_BAND_PIXELS = 1 << 20
"""Pixels hashed at a time, so that a large image is never copied whole."""
_HASH = re.compile(r"([0-9a-f]{16})@(-?[0-9]{1,9}),(-?[0-9]{1,9})")


class ArtHash(NamedTuple):
    """The parts of an art hash: a digest of the visible pixels, and their top-left corner."""

    digest: str
    left: int
    top: int

    def __str__(self) -> str:
        return f"{self.digest}@{self.left},{self.top}"


NO_ART = ArtHash(hashlib.sha256(b"0x0:").hexdigest()[:16], 0, 0)
"""The art hash of a fully transparent frame."""


def frame_image(frame: Frame) -> Image.Image:
    """Return a new RGBA image of `frame.size`, upright and untrimmed. Thread-safe.

    Any part that lies outside the image file is transparent. Raises `HitboxError` if the frame has no
    image, or the file is missing or damaged.
    """
    art = _stored_art(frame)
    offset = frame.trim_offset or (0, 0)
    if art.size != frame.size or offset != (0, 0):
        canvas = Image.new("RGBA", frame.size)
        canvas.paste(art, offset)
        art = canvas
    art.info = {}
    return art


def _stored_art(frame: Frame) -> Image.Image:
    """Return the frame's region of its sheet, upright but still trimmed."""
    if frame.image is None:
        raise HitboxError(f"frame {frame.name!r} has no image")
    check_size(frame.size, f"{frame.image}: frame {frame.name!r}")
    sheet = read_image(frame.image, frame.image_frame or 0, frame.without_layers)
    x, y, width, height = frame.region or (0, 0, *sheet.size)
    check_size((width, height), f"{frame.image}: the region of frame {frame.name!r}")
    art = sheet.crop((x, y, x + width, y + height))
    if frame.rotated:
        art = art.transpose(Image.Transpose.ROTATE_90)
    if frame.flipped_x:
        art = art.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if frame.flipped_y:
        art = art.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return without_colour(art, frame.transparent) if frame.transparent else art


def without_colour(image: Image.Image, colour: str) -> Image.Image:
    """Make the pixels of a `#rrggbb` colour transparent, in place, and return the image."""
    visible = Image.new("L", image.size)
    for name, key in zip("RGB", bytes.fromhex(colour[1:]), strict=True):
        differs = image.getchannel(name).point([255 * (value != key) for value in range(256)])
        visible = ImageChops.lighter(visible, differs)
    image.putalpha(ImageChops.darker(image.getchannel("A"), visible))
    return image


def art_hash(image: Image.Image) -> str:
    """Return `DIGEST@LEFT,TOP`: a digest of the visible pixels, and their bounding box's corner.

    The digest is the first 16 hex digits of the SHA-256 of `WxH:` and the box's RGBA bytes, with
    pixels of alpha 0 as zeros. Padding therefore changes only the part after the `@`.
    """
    return str(_hash(image if image.mode == "RGBA" else image.convert("RGBA"), 0, 0))


def _hash(image: Image.Image, dx: int, dy: int) -> ArtHash:
    box = image.getbbox(alpha_only=True)
    if box is None:
        return NO_ART
    left, top, right, bottom = box
    digest = hashlib.sha256(b"%dx%d:" % (right - left, bottom - top))
    rows = max(1, _BAND_PIXELS // (right - left))
    for y in range(top, bottom, rows):
        band = image.crop((left, y, right, min(bottom, y + rows)))
        clean = Image.new("RGBA", band.size)
        clean.paste(band, mask=_visible(band))
        digest.update(clean.tobytes())
    return ArtHash(digest.hexdigest()[:16], left + dx, top + dy)


def _visible(image: Image.Image) -> Image.Image:
    """Return a mask of the pixels whose alpha is above zero."""
    return Image.frombytes("1", image.size, image.tobytes("raw", "A"), "raw", "1;8")


def frame_hash(frame: Frame) -> str:
    """Return `art_hash(frame_image(frame))` without building the padding. Raises as `frame_image`."""
    art = _stored_art(frame)
    dx, dy = frame.trim_offset or (0, 0)
    if min(dx, dy) < 0 or dx + art.width > frame.size[0] or dy + art.height > frame.size[1]:
        return art_hash(frame_image(frame))
    return str(_hash(art, dx, dy))


def parse_art_hash(text: str | None) -> ArtHash | None:
    """Split a result of `art_hash` into its parts. Returns None for any other text."""
    match = _HASH.fullmatch(text or "")
    return ArtHash(match[1], int(match[2]), int(match[3])) if match else None


def with_art_hash(frame: Frame, image: Image.Image | None = None) -> Frame:
    """Return the frame with its art recorded as that of its hull. `image` is `frame_image`, if at hand."""
    image = frame_image(frame) if image is None else image if image.mode == "RGBA" else image.convert("RGBA")
    return replace(frame, art_hash=art_hash(image), shape_hash=str(shape_hash(image)))


def is_stale(frame: Frame) -> bool:
    """Return whether the art has changed its shape or moved since the hull was fitted or accepted.

    It is False for a frame with no hull, no `art_hash` or no readable image.
    """
    if frame.art_hash is None or frame.image is None or not frame.is_annotated():
        return False
    try:
        if not _has_fitted_art(frame):
            return True
        if not frame.is_whole_image():
            return False
        # If the image has grown, new art may lie outside the frame's saved size.
        size = read_picture(frame.image).size
        return size != frame.size and not _has_fitted_art(replace(frame, size=size))
    except HitboxError:
        return False


def _has_fitted_art(frame: Frame) -> bool:
    if (found := frame_hash(frame)) == frame.art_hash:
        return True
    if frame.shape_hash is not None:
        in_place = found.partition("@")[2] == (frame.art_hash or "").partition("@")[2]
        return in_place and str(shape_hash(frame_image(frame))) == frame.shape_hash
    # A file with no shape hash may have the hash of an APNG frame as Pillow blends it.
    other = pillow_apng_frame(frame.image, frame.image_frame) if frame.image and frame.image_frame else None
    return other is not None and art_hash(other) == frame.art_hash


def is_blank(frame: Frame) -> bool:
    """Return whether every pixel of the frame is transparent. Raises as `frame_image`."""
    return frame_image(frame).getbbox(alpha_only=True) is None


def with_first_art_hash(before: Frame, after: Frame) -> Frame:
    """Return `after`, with its art's hash recorded if the edit from `before` was its first annotation."""
    if after.art_hash is None and after.is_annotated() and not before.is_annotated():
        with contextlib.suppress(HitboxError):
            return with_art_hash(after)
    return after


def accept_art(frame: Frame) -> Frame:
    """Return the frame as not stale. A flag for review stays. Raises as `frame_image`."""
    if frame.image and frame.is_whole_image():
        # The frame is the entire image, whose canvas may have grown.
        frame = replace(frame, size=read_picture(frame.image).size)
    return with_art_hash(frame)
