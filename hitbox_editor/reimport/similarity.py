"""Comparing new art with old art, or with a hull, where their digests differ."""

from fractions import Fraction

from PIL import Image, ImageChops

from hitbox_editor.model import Frame, Vec
from hitbox_editor.reimport.frame_art import FrameArt

Shift = tuple[int, int]
"""How far art has moved within its frame, in image pixels."""

_SAME_COLOUR = 24
"""Per channel, of 255. Absorbs compression and a slight change of shade."""
_KEPT_PIXELS = 0.5
"""A new version of a picture keeps at least this fraction of its pixels..."""
_KEPT_OUTLINE = 0.95
"""...or, if it is recoloured, has this intersection over union with it."""
_HULL_FITS = 0.7
"""Intersection over union at which a hull may have been made for a picture."""


def hull_fit(frame: Frame, art: Image.Image, shift: Shift = (0, 0), factor: Fraction | int = 1) -> float:
    """Returns roughly the intersection over union of the art and the frame's zones, scaled and then moved."""
    from PIL import ImageDraw  # It loads FreeType, which opening unchanged art can do without.

    hull = Image.new("L", art.size)
    draw = ImageDraw.Draw(hull)
    limit, scale = 4 * max(art.size), float(factor)

    def to_pixel(x: float, y: float) -> Vec:
        u, v = (value * scale + step - 0.5 for value, step in zip(frame.to_image(x, y), shift, strict=True))
        return (max(-limit, min(limit, u)), max(-limit, min(limit, v)))

    for zone in frame.zones:
        for triangle in zone.triangles:
            draw.polygon([to_pixel(*frame.vertices[vertex]) for vertex in triangle], 255)
        for x, y, radius in zone.circles:
            draw.ellipse((to_pixel(x - radius, y + radius), to_pixel(x + radius, y - radius)), 255)
    return _iou(hull, art.getchannel("A"))


def likeliest_shift(old: Frame, art: Image.Image) -> Shift:
    """Returns the shift at which the hull best fits art that was repainted on a canvas of another size."""
    return max(_shifts(old.size, art.size), key=lambda shift: hull_fit(old, art, shift))


def size_ratio(old: tuple[int, int], new: tuple[int, int]) -> Fraction | None:
    """Returns the factor between two sizes, or None if they are equal or differ in aspect ratio."""
    return Fraction(new[0], old[0]) if old != new and new[0] * old[1] == new[1] * old[0] else None


def is_version(old_art: FrameArt, new_art: FrameArt) -> bool:
    """Returns whether art in another file looks like a later version of a frame's art."""
    old, new, before, after = old_art.frame, new_art.frame, old_art.pixels, new_art.pixels
    if after is None:
        return False
    ratio = size_ratio(old.size, new.size)
    transforms: list[tuple[Shift, Fraction | int]] = [(shift, 1) for shift in _shifts(old.size, new.size)]
    transforms += [((0, 0), ratio)] if ratio else []
    if before is None:
        return any(hull_fit(old, after, *each) >= _HULL_FITS for each in transforms)
    for shift, factor in transforms:
        placed = Image.new("RGBA", after.size)
        placed.paste(before if factor == 1 else before.resize(after.size, Image.Resampling.NEAREST), shift)
        if _are_alike(placed, after):
            return True
    return False


def _shifts(old: tuple[int, int], new: tuple[int, int]) -> list[Shift]:
    grow_x, grow_y = new[0] - old[0], new[1] - old[1]
    return list(dict.fromkeys((x, y) for x in (grow_x // 2, 0, grow_x) for y in (grow_y // 2, 0, grow_y)))


def _opaque_count(mask: Image.Image) -> int:
    return sum(mask.histogram()[128:])


def _iou(a: Image.Image, b: Image.Image) -> float:
    return _opaque_count(ImageChops.darker(a, b)) / max(1, _opaque_count(ImageChops.lighter(a, b)))


def _are_alike(a: Image.Image, b: Image.Image) -> bool:
    alphas = a.getchannel("A"), b.getchannel("A")
    either = _opaque_count(ImageChops.lighter(*alphas))
    # Two opaque pictures have the same outline whatever they show.
    if either < a.width * a.height and _iou(*alphas) >= _KEPT_OUTLINE:
        return True
    kept = ImageChops.darker(*alphas)
    table = [255 * (step <= _SAME_COLOUR) for step in range(256)]
    for channel in ImageChops.difference(a, b).split():
        kept = ImageChops.darker(kept, channel.point(table))
    return _opaque_count(kept) >= _KEPT_PIXELS * max(1, either)
