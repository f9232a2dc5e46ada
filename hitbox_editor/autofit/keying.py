"""Finding the background of a frame's whole image, and keeping it as the frame's colour key."""

from functools import lru_cache
from pathlib import Path

from PIL import Image

from hitbox_editor.art.colour_key import with_colour_key
from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.images import read_image
from hitbox_editor.autofit.masks import MAGENTA, Colour, detect_background, is_colour_key
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import Stamp, file_stamp

_Sheet = tuple[Path, int, tuple[str, ...]]
"""The arguments of `read_image`."""


def sheet_background(frame: Frame, image: Path) -> Colour | None:
    """Returns the background of the frame's whole `image`. Raises `HitboxError` if that cannot be read."""
    return _background(*_sheet(frame, image))


def tile_background(frame: Frame, art: Image.Image) -> Colour | None:
    """Returns the colour that is empty in an opaque tile: its sheet's colour key, or else only magenta.

    The flat colour round the border of a tile is more often its ground than empty space.
    """
    if frame.image is None or frame.region is None:
        return MAGENTA if detect_background(art) == MAGENTA else None
    sheet, stamp = _sheet(frame, frame.image)
    try:
        colour = _background(sheet, stamp)
    except HitboxError:
        return None  # The sheet has gone since the frame was cut from it.
    return colour if colour is not None and _is_key(sheet, stamp, colour, False, is_sheet=False) else None


def keyed(
    frame: Frame, art: Image.Image, colour: Colour | None, *, chosen: bool
) -> tuple[Frame, Image.Image]:
    """Returns the frame and its art with the background `colour` as their key, if it can be one.

    A key that was found earlier goes if it is another colour. One that the source names stays.
    """
    text = colour and f"#{bytes(colour[:3]).hex()}"
    result = with_colour_key(frame, None) if frame.has_own_key() and frame.transparent != text else frame
    if colour is not None and frame.image is not None and result.transparent is None:
        sheet, stamp = _sheet(frame, frame.image)
        if _is_key(sheet, stamp, colour, chosen, frame.region is not None):
            result = with_colour_key(result, text)
    return (frame, art) if result is frame else (result, frame_image(result))


def _sheet(frame: Frame, image: Path) -> tuple[_Sheet, Stamp]:
    """Returns what the caches below know a frame's image by."""
    return (image, frame.image_frame or 0, frame.without_layers), file_stamp(image)


@lru_cache(maxsize=64)
def _background(sheet: _Sheet, stamp: Stamp) -> Colour | None:
    return detect_background(read_image(*sheet))


@lru_cache(maxsize=64)
def _is_key(sheet: _Sheet, stamp: Stamp, colour: Colour, chosen: bool, is_sheet: bool) -> bool:
    try:
        return is_colour_key(read_image(*sheet), colour, chosen=chosen, is_sheet=is_sheet)
    except HitboxError:
        return False
