"""Telling a picture that `render` drew, in any release, from art."""

from pathlib import Path
from typing import Any

from PIL import Image, ImageColor

from hitbox_editor.pictures.style import BACKGROUND, PAD

_GIF_ERROR = 8
"""Of 255. Reducing a GIF to its palette can move the background to a nearby colour."""


def is_rendered(path: Path) -> bool:
    """Returns whether an image is wide enough for a title, with margins of the pictures' background."""
    try:
        with Image.open(path, formats=("PNG", "GIF")) as image:
            width, height = image.size
            if image.mode not in ("RGB", "P") or width < 10 * PAD:
                return False
            margins = (0, 0, width, PAD // 2), (0, 0, PAD // 2, height), (width - PAD // 2, 0, width, height)
            colours: set[Any] = {image.crop(margin).convert("RGBA").getextrema() for margin in margins}
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    channels = zip(colours.pop(), (*ImageColor.getrgb(BACKGROUND), 255), strict=True)
    return not colours and all(
        low == high and abs(low - ours) <= _GIF_ERROR for (low, high), ours in channels
    )
