"""The legend of a picture's colours and symbols."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from hitbox_editor.model import Frame
from hitbox_editor.model.palette import zone_colour
from hitbox_editor.pictures.panel import draw_arrow, draw_origin
from hitbox_editor.pictures.style import BACKGROUND, FAINT_INK, INK, PAD, elided, font, text_width

_SIZE = 13
_LINE = 22
_SYMBOL = (22, 16)
_MAX_ENTRIES = 40
_SUPERSAMPLE = 3


def draw_legend(frames: Sequence[Frame], width: int) -> Image.Image:
    """Returns an RGB legend of this width. Its height is 0 if the frames have no zones or points."""
    colours: dict[tuple[str, str], dict[str, None]] = {}
    for frame in frames:
        for zone in frame.zones:
            colours.setdefault((zone.name, zone.kind), {})[zone_colour(frame, zone)] = None
    points = dict.fromkeys((point.name, point.kind) for frame in frames for point in frame.points)
    wanted = [*colours.items(), *((key, None) for key in points)]
    entries = [
        (_symbol(list(shades) if shades else None), name, kind)
        for (name, kind), shades in wanted[:_MAX_ENTRIES]
    ]
    if len(wanted) > _MAX_ENTRIES:
        entries.append(
            (Image.new("RGB", _SYMBOL, BACKGROUND), "", f"and {len(wanted) - _MAX_ENTRIES:,} more")
        )
    if entries:
        entries.append((_symbol([]), "", "origin"))

    positioned, x, y = [], 0, 0
    for symbol, name, kind in entries:
        kind = elided("" if kind in ("solid", name) else kind, _SIZE, width // 3)
        name = elided(name, _SIZE, width - _SYMBOL[0] - text_width(kind, _SIZE) - 12)
        length = _SYMBOL[0] + 4 + text_width(f"{name} {kind}".strip(), _SIZE)
        if x and x + length > width:
            x, y = 0, y + _LINE
        positioned.append((symbol, name, kind, x, y))
        x += length + PAD
    legend = Image.new("RGB", (width, y + _LINE if positioned else 0), BACKGROUND)
    draw = ImageDraw.Draw(legend)
    for symbol, name, kind, x, y in positioned:
        legend.paste(symbol, (x, y + 2))
        left = x + _SYMBOL[0] + 4
        draw.text((left, y + 2), name, INK, font(_SIZE))
        draw.text(
            (left + (text_width(f"{name} ", _SIZE) if name else 0), y + 2), kind, FAINT_INK, font(_SIZE)
        )
    return legend


def _symbol(colours: list[str] | None) -> Image.Image:
    """Returns a swatch of a zone's colours, the origin's cross for `[]`, or a point's arrow for None."""
    symbol = Image.new("RGB", (_SYMBOL[0] * _SUPERSAMPLE, _SYMBOL[1] * _SUPERSAMPLE), BACKGROUND)
    draw = ImageDraw.Draw(symbol)
    if colours is None:
        draw_arrow(draw, (4 * _SUPERSAMPLE, 8 * _SUPERSAMPLE), 0, _SUPERSAMPLE, INK)
    elif not colours:
        draw_origin(draw, (12 * _SUPERSAMPLE + 1, 8 * _SUPERSAMPLE + 1), _SUPERSAMPLE, INK)
    else:
        step = 16 * _SUPERSAMPLE / len(colours)
        for index, colour in enumerate(colours):
            left = 4 * _SUPERSAMPLE + index * step
            draw.rectangle((left, 2 * _SUPERSAMPLE, left + step, 14 * _SUPERSAMPLE - 1), colour)
    return symbol.reduce(_SUPERSAMPLE)
