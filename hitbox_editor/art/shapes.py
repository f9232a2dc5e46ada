"""The shape of a frame's art apart from its colours, which a palette swap leaves as it is."""

import hashlib
import re
from typing import NamedTuple

from PIL import Image, ImageChops

_TEXT = re.compile(r"([0-9a-f]{16}):([0-9]{1,9})x([0-9]{1,9}):([0-9]{1,18})")
_NOT_ZERO = [0] + [1] * 255


class ShapeHash(NamedTuple):
    """A digest of the alpha in the art's bounding box, that box's size, and the count of visible pixels."""

    digest: str
    width: int
    height: int
    pixels: int

    def __str__(self) -> str:
        return f"{self.digest}:{self.width}x{self.height}:{self.pixels}"


def shape_hash(image: Image.Image) -> ShapeHash:
    """Return the shape of RGBA art. That of an opaque tile is where its colour changes."""
    box = image.getbbox(alpha_only=True) or (0, 0, 0, 0)
    alpha = image.getchannel("A").crop(box)
    levels, digest = alpha.histogram(), hashlib.sha256(alpha.tobytes())
    if levels[255] == sum(levels) > 0:
        art = image.crop(box)
        for step in ((1, 0), (0, 1)):
            red, green, blue, _ = ImageChops.difference(art, ImageChops.offset(art, *step)).split()
            digest.update(ImageChops.lighter(ImageChops.lighter(red, green), blue).point(_NOT_ZERO).tobytes())
    return ShapeHash(digest.hexdigest()[:16], *alpha.size, sum(levels[1:]))


def parse_shape_hash(text: str | None) -> ShapeHash | None:
    """Split a shape hash into its parts. Returns None for any other text."""
    match = _TEXT.fullmatch(text or "")
    return ShapeHash(match[1], int(match[2]), int(match[3]), int(match[4])) if match else None
