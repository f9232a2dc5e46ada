"""The colours and fonts of rendered pictures."""

from functools import cache

from PIL import ImageFont

from hitbox_editor.model.names import printable

BACKGROUND = "#1c1f26"
PANEL = "#272b34"
CHECKS = ("#393e49", "#414753")
INK = "#eceff4"
FAINT_INK = "#9aa3b2"
HALO = "#101217"
"""Drawn under lines and text, so that they show on any art."""
PAD = 16
"""Pixels around and between the parts of a picture."""

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_SYSTEM_FONTS = (
    "segoeui.ttf",
    "DejaVuSans.ttf",
    "Arial Unicode.ttf",
    "Arial.ttf",
    "LiberationSans-Regular.ttf",
)
"""Tried first, as Pillow's own font has Latin letters only."""
_LONGEST_TEXT = 200


@cache
def font(size: int) -> Font:
    for name in _SYSTEM_FONTS:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)


def text_width(text: str, size: int) -> int:
    return round(font(size).getlength(text))


def elided(text: str, size: int, width: int) -> str:
    """Returns the text on one line, with its middle elided if it is wider than `width` pixels."""
    text = printable(
        text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT // 2] + text[-_LONGEST_TEXT // 2 :]
    )
    shown, keep = text, len(text)
    while keep > 2 and (measured := text_width(shown, size)) > width:
        keep = max(2, min(keep - 1, keep * width // measured))
        shown = f"{text[: keep // 2]}…{text[keep // 2 - keep :]}"
    return shown
