"""One frame, drawn with its zones and points."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PIL import Image, ImageDraw

from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.framing import Bounds, bounds_of
from hitbox_editor.geometry.mesh import boundary_edges
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.model.palette import zone_colour
from hitbox_editor.pictures.style import CHECKS, HALO, INK, PANEL, elided, font, text_width

_ToPixel = Callable[[float, float], Vec]

_FILL_ALPHA = 72
_CHECK = 8
_ARROW = 16
_LABEL_SIZE = 11
_LABELS_FROM = 200
"""Where a frame has several points, they are named in panels at least this wide."""
_SMOOTH_UP_TO = 1_500_000
"""Panels of up to this many pixels are antialiased by supersampling."""


@dataclass(frozen=True, slots=True)
class View:
    """The part of the hull's plane that a panel shows, and its zoom."""

    bounds: Bounds
    zoom: float
    border: int = 10

    @property
    def size(self) -> tuple[int, int]:
        left, bottom, right, top = self.bounds
        width, height = (max(1, math.ceil(side * self.zoom)) for side in (right - left, top - bottom))
        return (width + 2 * self.border, height + 2 * self.border)

    def to_pixel(self, x: float, y: float) -> Vec:
        return (
            self.border + (x - self.bounds[0]) * self.zoom,
            self.border + (self.bounds[3] - y) * self.zoom,
        )


def view_of(frames: Iterable[Frame], zoom: float) -> View:
    """Returns a view of the frames, with a border wide enough for the arrows of any points."""
    frames = list(frames)
    return View(bounds_of(frames), zoom, _ARROW + 4 if any(frame.points for frame in frames) else 8)


def zoom_for(side: float, wanted: float) -> float:
    """Returns the zoom that makes `side` about `wanted` pixels: an integer if enlarging, for even pixels."""
    zoom = wanted / side
    return max(1, min(24, math.floor(zoom + 0.25))) if zoom >= 0.6 else zoom


def draw_panel(frame: Frame, view: View) -> Image.Image:
    """Returns an RGB image of `view.size`. Raises `HitboxError` if the frame's image cannot be read."""
    panel = _draw(frame, view, backed=True)
    if view.size[0] >= _LABELS_FROM and len(frame.points) > 1:
        _label_points(panel, frame, view)
    return panel.convert("RGB")


def draw_cutout(frame: Frame, view: View) -> Image.Image:
    """Returns the art and its zones with nothing behind them, as an RGBA image. Raises as `draw_panel`."""
    return _draw(frame, view, backed=False)


def _draw(frame: Frame, view: View, *, backed: bool) -> Image.Image:
    panel = Image.new("RGBA", view.size, PANEL if backed else 0)
    # Only the pixels in view are enlarged, as the padding can be many times the art.
    left, bottom, right, top = view.bounds
    border = view.border / view.zoom
    (u0, v0), (u1, v1) = (
        frame.to_image(left - border, top + border),
        frame.to_image(right + border, bottom - border),
    )
    u0, v0 = max(0, math.floor(u0)), max(0, math.floor(v0))
    u1, v1 = min(frame.size[0], math.ceil(u1)), min(frame.size[1], math.ceil(v1))
    if u0 < u1 and v0 < v1:
        size = (max(1, round((u1 - u0) * view.zoom)), max(1, round((v1 - v0) * view.zoom)))
        backdrop = _checkerboard(size) if backed else Image.new("RGBA", size)
        if frame.image is not None:
            resampling = Image.Resampling.NEAREST if view.zoom >= 1 else Image.Resampling.BOX
            backdrop.alpha_composite(frame_image(frame).crop((u0, v0, u1, v1)).resize(size, resampling))
        u, v = view.to_pixel(*frame.to_hull(u0, v0))
        panel.paste(backdrop, (round(u), round(v)))
    if frame.zones or frame.points:
        panel.alpha_composite(_overlay(frame, view))
    return panel


def _checkerboard(size: tuple[int, int]) -> Image.Image:
    columns, rows = (-(-side // _CHECK) for side in size)
    line = b"\0\xff" * (columns // 2 + 1)
    mask = Image.frombytes("L", (columns, rows), b"".join(line[row % 2 :][:columns] for row in range(rows)))
    mask = mask.resize((columns * _CHECK, rows * _CHECK), Image.Resampling.NEAREST).crop((0, 0, *size))
    backdrop = Image.new("RGBA", size, CHECKS[0])
    backdrop.paste(CHECKS[1], mask=mask)
    return backdrop


def _overlay(frame: Frame, view: View) -> Image.Image:
    scale = 3 if view.size[0] * view.size[1] <= _SMOOTH_UP_TO else 1
    layer = Image.new("RGBA", (view.size[0] * scale, view.size[1] * scale))
    draw = ImageDraw.Draw(layer)
    far = 4 * max(layer.size)

    def to_pixel(x: float, y: float) -> Vec:
        u, v = view.to_pixel(x, y)
        return (max(-far, min(far, u * scale - 0.5)), max(-far, min(far, v * scale - 0.5)))

    # The first zone wins where zones tie, so it is drawn on top.
    zones = [(zone, zone_colour(frame, zone)) for zone in reversed(frame.zones)]
    for zone, colour in zones:
        _fill(layer, frame, zone, colour, to_pixel)
    thickness = 2.0 if min(view.size) >= 160 else 1.4
    for extra, halo in ((1.6, True), (0.0, False)):
        for zone, colour in zones:
            _outline(
                draw,
                frame,
                zone,
                HALO + "b0" if halo else colour,
                round((thickness + extra) * scale),
                to_pixel,
            )
    for extra, ink in ((2.0, HALO), (0.0, INK)):
        draw_origin(draw, to_pixel(0, 0), scale, ink, extra)
        for point in frame.points:
            draw_arrow(draw, to_pixel(*point.position), point.angle, scale, ink, extra)
    return layer.reduce(scale)


def _circle_box(to_pixel: _ToPixel, x: float, y: float, radius: float, grow: float = 0) -> tuple[float, ...]:
    (left, top), (right, bottom) = to_pixel(x - radius, y + radius), to_pixel(x + radius, y - radius)
    return (left - grow, top - grow, right + grow, bottom + grow)


def _fill(layer: Image.Image, frame: Frame, zone: Zone, colour: str, to_pixel: _ToPixel) -> None:
    """Tints the zone's area once, however its circles and triangles overlap."""
    triangles = [[to_pixel(*frame.vertices[vertex]) for vertex in triangle] for triangle in zone.triangles]
    boxes = [_circle_box(to_pixel, *circle) for circle in zone.circles]
    us = [u for corners in triangles for u, _ in corners] + [u for box in boxes for u in box[::2]]
    vs = [v for corners in triangles for _, v in corners] + [v for box in boxes for v in box[1::2]]
    left, top = max(0, int(min(us, default=0))), max(0, int(min(vs, default=0)))
    right, bottom = (
        min(layer.width, int(max(us, default=-1)) + 1),
        min(layer.height, int(max(vs, default=-1)) + 1),
    )
    if left >= right or top >= bottom:
        return
    tint = Image.new("RGBA", (right - left, bottom - top))
    draw, fill = ImageDraw.Draw(tint), f"{colour}{_FILL_ALPHA:02x}"
    for corners in triangles:
        draw.polygon([(u - left, v - top) for u, v in corners], fill)
    for box in boxes:
        draw.ellipse((box[0] - left, box[1] - top, box[2] - left, box[3] - top), fill)
    layer.alpha_composite(tint, (left, top))


def _outline(
    draw: ImageDraw.ImageDraw, frame: Frame, zone: Zone, ink: str, width: int, to_pixel: _ToPixel
) -> None:
    for a, b in boundary_edges(zone.triangles):
        start = to_pixel(*frame.vertices[a])
        draw.line((start, to_pixel(*frame.vertices[b])), ink, width)
        _dot(draw, start, (width - 1) / 2, ink)
    for circle in zone.circles:
        draw.ellipse(_circle_box(to_pixel, *circle, grow=width / 2), None, ink, width)


def _dot(draw: ImageDraw.ImageDraw, at: Vec, radius: float, ink: str) -> None:
    draw.ellipse((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius), ink)


def draw_origin(draw: ImageDraw.ImageDraw, at: Vec, scale: int, ink: str, extra: float = 0) -> None:
    """Draws a small cross at `scale` times its final size, `extra` pixels bolder."""
    (u, v), arm, width = at, (4 + extra / 2) * scale, round((1 + extra) * scale)
    draw.line((u - arm, v, u + arm, v), ink, width)
    draw.line((u, v - arm, u, v + arm), ink, width)


def draw_arrow(
    draw: ImageDraw.ImageDraw, at: Vec, angle: float, scale: int, ink: str, extra: float = 0
) -> None:
    """Draws a point and its direction at `scale` times its final size, `extra` pixels bolder."""
    cos, sin = math.cos(math.radians(angle)) * scale, -math.sin(math.radians(angle)) * scale

    def along(forward: float, aside: float = 0) -> Vec:
        return (at[0] + forward * cos - aside * sin, at[1] + forward * sin + aside * cos)

    draw.line((at, along(_ARROW - 5)), ink, round((1.6 + extra) * scale))
    back, wing = _ARROW - 6 - extra / 2, 3.5 + extra * 0.8
    draw.polygon((along(_ARROW + extra), along(back, wing), along(back, -wing)), ink)
    _dot(draw, at, (2.8 + extra / 2) * scale, ink)


def _label_points(panel: Image.Image, frame: Frame, view: View) -> None:
    """Writes each point's name behind its arrow, clear of the names already written."""
    draw = ImageDraw.Draw(panel)
    taken: list[tuple[float, float, float]] = []
    line = _LABEL_SIZE + 3
    for point in frame.points[:32]:
        u, v = view.to_pixel(*point.position)
        if not (0 <= u < panel.width and 0 <= v < panel.height):
            continue
        name = elided(point.name, _LABEL_SIZE, panel.width // 2)
        width = text_width(name, _LABEL_SIZE)
        left = max(2, min(panel.width - width - 2, u - width / 2))
        step = -line if math.sin(math.radians(point.angle)) < -0.3 else line
        top = v - line / 2 + step
        while any(left < right and start < left + width and abs(top - y) < line for start, right, y in taken):
            top += step
        top = max(0, min(panel.height - line, top))
        taken.append((left, left + width, top))
        draw.text((left, top), name, INK, font(_LABEL_SIZE), stroke_width=2, stroke_fill=HALO)
