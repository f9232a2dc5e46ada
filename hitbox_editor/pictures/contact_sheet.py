"""Frames side by side, with their names and a legend."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from hitbox_editor.art.framing import Framing
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.pictures.legend import draw_legend
from hitbox_editor.pictures.panel import View, draw_panel, view_of, zoom_for
from hitbox_editor.pictures.style import BACKGROUND, FAINT_INK, INK, PAD, elided, font
from hitbox_editor.runtime.errors import HitboxError

MAX_PICTURE_PIXELS = 2**28

_TITLE_SIZE = 17
_NAME_SIZE = 12
_NAME_LINE = 22
_MIN_CELL = 72
"""Pixels of width, to leave room for a name."""
_MIN_WIDTH = 320
_GAP = 10


def contact_sheet(
    frames: Sequence[Frame], title: str, zoom: float | None = None, animations: Sequence[Animation] = ()
) -> Image.Image:
    """Returns an RGB picture of the frames at one zoom, by default chosen for their size and number.

    The frames of each animation are framed alike, as are other frames of one size.
    Raises `HitboxError` if an image cannot be read or the picture would be too large.
    """
    framing = Framing(Document(tuple(frames), tuple(animations)))
    if zoom is None:
        sides = sorted(max(box.width, box.height) for box in map(framing.bounds, range(len(frames))))
        wanted = max(64, min(560, 1300 / math.sqrt(len(frames))))
        zoom = min(zoom_for(sides[len(sides) * 3 // 4], wanted), zoom_for(sides[-1], 1600))
    groups = [framing.group(index) for index in range(len(frames))]
    shared = {group: view_of((frames[index] for index in group), zoom) for group in set(groups)}
    views = [shared[group] for group in groups]
    positions, (width, height) = _flow(views)
    width = max(width, _MIN_WIDTH)
    if width * height > MAX_PICTURE_PIXELS:
        raise HitboxError(
            f"a picture of {width}x{height} is too large; choose a smaller zoom or one animation"
        )
    legend = draw_legend(frames, width)
    top = PAD + _TITLE_SIZE + 12 + legend.height + (6 if legend.height else 0)
    sheet = Image.new("RGB", (width + 2 * PAD, top + height + PAD // 2), BACKGROUND)
    draw = ImageDraw.Draw(sheet)
    draw.text((PAD, PAD - 2), elided(title, _TITLE_SIZE, width), INK, font(_TITLE_SIZE))
    sheet.paste(legend, (PAD, PAD + _TITLE_SIZE + 10))
    for frame, view, (x, y) in zip(frames, views, positions, strict=True):
        sheet.paste(draw_panel(frame, view), (PAD + x, top + y))
        name = elided(frame.name, _NAME_SIZE, max(_MIN_CELL, view.size[0]))
        draw.text((PAD + x, top + y + view.size[1] + 3), name, FAINT_INK, font(_NAME_SIZE))
    return sheet


def _flow(views: Sequence[View]) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    """Lays the panels out in rows, about 3:2 overall. Returns their positions and the total size."""
    cells = [(max(_MIN_CELL, view.size[0]) + _GAP, view.size[1] + _NAME_LINE + _GAP // 2) for view in views]
    limit = max(math.sqrt(2 * sum(width * height for width, height in cells)), 1100)
    positions, x, y, row_height, widest = [], 0, 0, 0, 0
    for width, height in cells:
        if x and x + width > limit:
            x, y, row_height = 0, y + row_height, 0
        positions.append((x, y))
        x, row_height = x + width, max(row_height, height)
        widest = max(widest, x)
    return positions, (widest - _GAP, y + row_height)
