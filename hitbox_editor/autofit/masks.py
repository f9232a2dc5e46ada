"""Which pixels of an image are solid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from PIL import Image

from hitbox_editor.autofit.arrays import Mask, ragged
from hitbox_editor.autofit.pixels import row_runs

Colour: TypeAlias = tuple[int, int, int]

#: Per channel, of 255. Absorbs JPEG noise, yet separates neighbouring shades of a pixel-art palette.
COLOUR_TOLERANCE = 12

#: A background is flat when this fraction of the border has one colour, so art may touch the border.
FLAT_BORDER = 0.6

MAGENTA = (255, 0, 255)
#: The fraction of an opaque image that must be pure magenta for that to be its key. Gradients have less.
_LEAST_MAGENTA = 0.01

#: A garish background is a key if it fills this fraction of the image, unlike a tile's outline.
_LEAST_KEY = 0.25
#: A colour at full brightness is garish from this saturation on.
_GARISH = 0.65
#: Any other is a key only on a sheet, of which it fills the first fraction, and the second of the border.
_LEAST_SHEET_KEY, _LEAST_SHEET_BORDER = 0.5, 0.9
#: Half of the art differs from a key by this much in some channel, unlike the specks on a tile.
_KEY_CONTRAST = 64
#: Of the pixels within the tolerance of a key, this fraction is exactly it. A JPEG's background is no key.
_EXACT_KEY = 0.9


def solid_mask(
    image: Image.Image,
    threshold: int = 128,
    *,
    background: Colour | Literal["auto"] | None = "auto",
    region: Sequence[float] | None = None,
    colour: Colour | None = None,
    tolerance: int = COLOUR_TOLERANCE,
) -> Mask:
    """Returns which pixels have alpha >= `threshold`, as an array of the image's height and width.

    Pixels of the `background` colour are empty; "auto" asks `detect_background`. With a `colour`, only pixels
    of that colour are solid, and with a `region` (x, y, w, h from the top-left corner), only those centred in
    it.
    """
    pixels = np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    mask: Mask = pixels[..., 3] >= threshold
    if colour is not None:
        mask &= _matches(pixels, colour, tolerance)
    elif (key := detect_background(image) if background == "auto" else background) is not None:
        mask &= ~_matches(pixels, key, tolerance)
    if region is not None:
        x, y, width, height = region
        for axis, ends in enumerate(((y, y + height), (x, x + width))):
            centres = np.arange(mask.shape[axis]) + 0.5
            mask &= np.expand_dims((centres >= min(ends)) & (centres < max(ends)), 1 - axis)
    return mask


def detect_background(image: Image.Image) -> Colour | None:
    """Returns the flat background colour of art that has no alpha.

    That is magenta, however much art touches the border, or else the colour of most of the border. None if
    any pixel is transparent, or if the image has nothing else: a plain block is art.
    """
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    width, height = image.size
    if not width * height:
        return None
    ranges = np.array(image.getextrema(), np.uint8).T
    if ranges[0, 3] < 255:
        return None
    border = _border(image)
    red, green, blue = (int(value) for value in np.median(border[:, :3], axis=0))
    key = (red, green, blue)
    is_flat = _matches(border, key, COLOUR_TOLERANCE).mean() >= FLAT_BORDER
    may_be_magenta = not is_flat or _matches(border, MAGENTA, 0).any()
    if may_be_magenta and _matches(np.asarray(image), MAGENTA, 0).mean() >= _LEAST_MAGENTA:
        key = MAGENTA
    elif not is_flat:
        return None
    return None if _matches(ranges, key, COLOUR_TOLERANCE).all() else key


def is_colour_key(
    image: Image.Image, colour: Colour, *, chosen: bool = False, is_sheet: bool = False
) -> bool:
    """Returns whether an opaque image can be drawn without its background `colour`.

    Unless the user has `chosen` the colour, it must also look like empty space rather than part of a tile.
    """
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    pixels = np.asarray(image)
    near, exact = _matches(pixels, colour, COLOUR_TOLERANCE), _matches(pixels, colour, 0).sum()
    if not exact or exact < _EXACT_KEY * near.sum() or pixels[..., 3].min() < 255:
        return False
    if chosen or colour == MAGENTA:
        return True
    if 2 * (~_matches(pixels, colour, _KEY_CONTRAST)).sum() < (~near).sum():
        return False
    if _is_garish(colour):
        return bool(near.mean() >= _LEAST_KEY)
    on_border = _matches(_border(image), colour, COLOUR_TOLERANCE).mean()
    return bool(is_sheet and near.mean() >= _LEAST_SHEET_KEY and on_border >= _LEAST_SHEET_BORDER)


def _is_garish(colour: Colour) -> bool:
    """Returns whether it is a colour that artists keep for keys: fully bright and vivid, or a VGA one."""
    low, high = min(colour[:3]), max(colour[:3])
    is_vga = set(colour[:3]) == {0, 128}
    return is_vga or (high == 255 and high - low >= _GARISH * high)


def _border(image: Image.Image) -> np.typing.NDArray[np.uint8]:
    """Returns the pixels along the four sides of an RGBA image, one in each row."""
    width, height = image.size
    sides = [
        (0, 0, width, 1),
        (0, height - 1, width, height),
        (0, 0, 1, height),
        (width - 1, 0, width, height),
    ]
    return np.concatenate([np.asarray(image.crop(side)).reshape(-1, 4) for side in sides])


def _matches(pixels: np.typing.NDArray[np.uint8], colour: Colour, tolerance: int) -> Mask:
    match = np.ones(pixels.shape[:-1], bool)
    for channel, value in enumerate(colour[:3]):
        plane = pixels[..., channel]
        match &= (plane >= max(value - tolerance, 0)) & (plane <= min(value + tolerance, 255))
    return match


def fill_holes(mask: Mask) -> Mask:
    """Returns the mask with every empty pixel made solid that is not 4-connected to the border."""
    empty = np.pad(~mask, 1, constant_values=True)
    rows, starts, ends = row_runs(empty)
    stride = empty.shape[1] + 1
    starts, ends = rows * stride + starts, rows * stride + ends
    first = np.searchsorted(ends, starts + stride, side="right")
    upper, nth, _ = ragged(np.searchsorted(starts, ends + stride) - first)
    lower = first[upper] + nth
    # Union-find over the runs, all links at once. Run 0 is the padding, and a group's root is its lowest run.
    root = np.arange(len(rows))
    while len(upper):
        np.minimum.at(root, np.maximum(upper, lower), np.minimum(upper, lower))
        while not np.array_equal(above := root[root], root):
            root = above
        upper, lower = root[upper], root[lower]
        apart = upper != lower
        upper, lower = upper[apart], lower[apart]
    steps = np.zeros(empty.shape[0] * stride, np.int8)
    steps[starts[root > 0]] = 1
    steps[ends[root > 0]] = -1
    holes = np.cumsum(steps, dtype=np.int8).reshape(-1, stride)[1:-1, 1:-2]
    return mask | (holes > 0)
