"""Animations as a GIF that plays at their real durations."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageDraw

from hitbox_editor.art.framing import bounds_of
from hitbox_editor.model import Animation, Frame
from hitbox_editor.model.palette import zone_colour
from hitbox_editor.pictures.legend import draw_legend
from hitbox_editor.pictures.panel import draw_panel, view_of, zoom_for
from hitbox_editor.pictures.style import (
    BACKGROUND,
    CHECKS,
    FAINT_INK,
    HALO,
    INK,
    PAD,
    PANEL,
    elided,
    font,
    text_width,
)
from hitbox_editor.runtime.errors import HitboxError

MAX_GIF_PIXELS = 2**29
"""The total over all of a GIF's frames, which are in memory together."""

_MAX_PAGE_PIXELS = 3840 * 2160
"""A 4K screen. Larger frames do not fit on one, and take minutes to draw."""
_TICK_MS = 10
"""A GIF's unit of time."""
_SHORTEST_MS = 20
"""Browsers slow anything shorter to 100 ms."""
_LONGEST_MS = 65535 * _TICK_MS
_CAPTION_SIZE = 14
_MIN_WIDTH = 300
_PALETTE_SAMPLES = 12


def gif_bytes(frames: Sequence[Frame], animations: Sequence[Animation], zoom: float | None = None) -> bytes:
    """Returns a GIF of the animations in sequence, origins aligned. A single non-looping one plays once.

    Raises `HitboxError` if an image cannot be read or the picture would be too large.
    """
    steps = list(_timed(animations))
    shown = [frames[index] for index in sorted({index for _, index, _ in steps})]
    left, bottom, right, top = bounds_of(shown)
    view = view_of(shown, zoom or zoom_for(max(right - left, top - bottom), 380 if len(steps) < 500 else 160))
    width = max(_MIN_WIDTH, view.size[0])
    each = (width + 2 * PAD) * (view.size[1] + 100)
    if each > _MAX_PAGE_PIXELS or each * len(steps) > MAX_GIF_PIXELS:
        raise HitboxError(
            f"a GIF of {len(steps):,} frames is too large; choose a smaller zoom or one animation"
        )
    legend = draw_legend(shown, width)
    panel_top = PAD + _CAPTION_SIZE + 10
    legend_top = panel_top + view.size[1] + 8
    background = Image.new("RGB", (width + 2 * PAD, legend_top + legend.height + PAD // 2), BACKGROUND)
    background.paste(legend, (PAD, legend_top))

    def page(name: str, index: int) -> Image.Image:
        picture = background.copy()
        picture.paste(draw_panel(frames[index], view), (PAD + (width - view.size[0]) // 2, panel_top))
        _caption(picture, name, frames[index].name, width)
        return picture

    keys = list(dict.fromkeys((name, index) for name, index, _ in steps))
    palette = _palette((page(*key) for key in keys[:: -(-len(keys) // _PALETTE_SAMPLES)]), shown)
    pages = {key: page(*key).quantize(palette=palette, dither=Image.Dither.NONE) for key in keys}
    first, *rest = (pages[name, index] for name, index, _ in steps)
    durations = [ms for _, _, ms in steps]
    repeat = {"loop": 0} if len(animations) > 1 or animations[0].loop else {}
    file = io.BytesIO()
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=durations if rest else durations[0], **repeat
    )
    return file.getvalue()


def _palette(samples: Iterable[Image.Image], frames: Sequence[Frame]) -> Image.Image:
    """Returns one palette for all pages, so that nothing flickers, with the legend's colours exact."""
    zones = dict.fromkeys(zone_colour(frame, zone) for frame in frames for zone in frame.zones)
    exact = [BACKGROUND, PANEL, *CHECKS, INK, FAINT_INK, HALO, *list(zones)[:48]]
    # Weight each colour by the square root of its area, or backgrounds would take most of the palette.
    pixels = b"".join(
        bytes(colour) * math.isqrt(count)  # type: ignore[arg-type]
        for sample in samples
        for count, colour in sample.getcolors(sample.width * sample.height) or ()
    )
    found = Image.frombytes("RGB", (len(pixels) // 3, 1), pixels).quantize(255 - len(exact))
    palette = Image.new("P", (1, 1))
    palette.putpalette([*bytes.fromhex("".join(exact).replace("#", "")), *(found.getpalette() or ())])
    return palette


def _caption(page: Image.Image, animation: str, frame: str, width: int) -> None:
    draw, caption_font = ImageDraw.Draw(page), font(_CAPTION_SIZE)
    title = elided(animation, _CAPTION_SIZE, width // 2)
    name = elided(frame, _CAPTION_SIZE, width - text_width(title, _CAPTION_SIZE) - PAD)
    draw.text((PAD, PAD - 2), title, INK, caption_font)
    draw.text((PAD + width - text_width(name, _CAPTION_SIZE), PAD - 2), name, FAINT_INK, caption_font)


def _timed(animations: Sequence[Animation]) -> Iterator[tuple[str, int, int]]:
    """Yields (animation, frame, milliseconds), carrying each step's rounding error into the next.

    Steps too short to show are skipped, so that the animation keeps its speed.
    """
    for animation in animations:
        remainder, held, last = 0.0, 0, None
        for index, duration in zip(animation.frames, animation.durations_ms, strict=True):
            remainder += duration
            ms = round(remainder / _TICK_MS) * _TICK_MS
            if ms >= _SHORTEST_MS:
                remainder -= ms
                # Equal pages in a row become one, whose time must still fit in its field.
                held = held if index == last else 0
                if (ms := min(ms, _LONGEST_MS // 2 - held)) > 0:
                    yield (animation.name, index, ms)
                held, last = held + ms, index
        if last is None:
            yield (animation.name, animation.frames[0], _SHORTEST_MS)
