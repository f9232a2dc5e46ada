"""The key to a picture's colours and signs."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from hitbox_editor.model import Frame
from hitbox_editor.model.palette import zone_colour
from hitbox_editor.pictures.panel import draw_arrow, draw_origin
from hitbox_editor.pictures.style import BACKGROUND, FAINT_INK, INK, PAD, fitted, font, text_width

_SIZE = 13
_LINE = 22
_SIGN = (22, 16)
_MOST_ENTRIES = 40
_FINE = 3


def draw_legend(frames: Sequence[Frame], width: int) -> Image.Image:
    """RGB, as tall as its entries need at this width; of no height if nothing is marked."""
    colours: dict[tuple[str, str], dict[str, None]] = {}
    for frame in frames:
        for zone in frame.zones:
            colours.setdefault((zone.name, zone.kind), {})[zone_colour(frame, zone)] = None
    points = dict.fromkeys((point.name, point.kind) for frame in frames for point in frame.points)
    wanted = [*colours.items(), *((key, None) for key in points)]
    entries = [
        (_sign(list(shades) if shades else None), name, kind)
        for (name, kind), shades in wanted[:_MOST_ENTRIES]
    ]
    if len(wanted) > _MOST_ENTRIES:
        entries.append((Image.new("RGB", _SIGN, BACKGROUND), "", f"and {len(wanted) - _MOST_ENTRIES:,} more"))
    if entries:
        entries.append((_sign([]), "", "origin"))

    placed, x, y = [], 0, 0
    for sign, name, kind in entries:
        kind = fitted("" if kind in ("solid", name) else kind, _SIZE, width // 3)
        name = fitted(name, _SIZE, width - _SIGN[0] - text_width(kind, _SIZE) - 12)
        length = _SIGN[0] + 4 + text_width(f"{name} {kind}".strip(), _SIZE)
        if x and x + length > width:
            x, y = 0, y + _LINE
        placed.append((sign, name, kind, x, y))
        x += length + PAD
    legend = Image.new("RGB", (width, y + _LINE if placed else 0), BACKGROUND)
    draw = ImageDraw.Draw(legend)
    for sign, name, kind, x, y in placed:
        legend.paste(sign, (x, y + 2))
        left = x + _SIGN[0] + 4
        draw.text((left, y + 2), name, INK, font(_SIZE))
        draw.text(
            (left + (text_width(f"{name} ", _SIZE) if name else 0), y + 2), kind, FAINT_INK, font(_SIZE)
        )
    return legend


def _sign(colours: list[str] | None) -> Image.Image:
    """A swatch of a zone's colours, which can differ by frame; for none the origin; for None a point."""
    sign = Image.new("RGB", (_SIGN[0] * _FINE, _SIGN[1] * _FINE), BACKGROUND)
    draw = ImageDraw.Draw(sign)
    if colours is None:
        draw_arrow(draw, (4 * _FINE, 8 * _FINE), 0, _FINE, INK)
    elif not colours:
        draw_origin(draw, (12 * _FINE + 1, 8 * _FINE + 1), _FINE, INK)
    else:
        step = 16 * _FINE / len(colours)
        for place, colour in enumerate(colours):
            left = 4 * _FINE + place * step
            draw.rectangle((left, 2 * _FINE, left + step, 14 * _FINE - 1), colour)
    return sign.reduce(_FINE)
