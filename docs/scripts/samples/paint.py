"""A small pixel-art kit: masks, palette ramps, lighting and outlines. Positions are image pixels, y down."""

import numpy as np
import shapely
from PIL import Image, ImageColor

INK = "#15132b"
STEEL = ("#2b2d4f", "#464c78", "#6f7ba6", "#a3b1d1", "#d5dff0", "#ffffff")
IRON = ("#1d1b38", "#2b2d4f", "#3d4268", "#565f8a", "#7c89b3", "#a3b1d1")
RED = ("#4d1638", "#851f3f", "#c22e42", "#f0524a", "#ff8d6b", "#ffc9a0")
GLASS = ("#142b5c", "#17508f", "#1c86c4", "#35c3eb", "#9af0ff", "#ffffff")
GOLD = ("#7a3328", "#bd5c26", "#ee932b", "#ffc53d", "#ffe681", "#fffbd6")
ROCK = ("#2e2540", "#4a3a52", "#6d5563", "#947773", "#bd9f8a", "#e3cbaa")
SKIN = ("#5c2b38", "#96493f", "#c97a55", "#eda878", "#ffd0a1", "#ffebcf")
TEAL = ("#14284a", "#16476b", "#1a7388", "#27a3a3", "#62d4b8", "#b8f5d8")

LIGHT = np.array([-0.52, -0.62, 0.59])
"""Toward the lamp: up, to the left and in front."""


def shifted(mask, dx, dy):
    """The mask moved by whole pixels, with nothing coming in at the edges."""
    height, width = mask.shape
    pad = max(abs(dx), abs(dy))
    return np.pad(mask, pad)[pad - dy : pad - dy + height, pad - dx : pad - dx + width]


def grown(mask):
    return mask | shifted(mask, 1, 0) | shifted(mask, -1, 0) | shifted(mask, 0, 1) | shifted(mask, 0, -1)


def bevel(mask, dx=0, dy=1):
    """One step lighter on the edge that faces the lamp, and one darker on the far edge."""
    return (mask & ~shifted(mask, dx, dy)).astype(int) - (mask & ~shifted(mask, -dx, -dy))


def lit(nx, ny):
    """How squarely a surface faces the lamp, -1 to 1, from the x and y of its unit normal."""
    nz = np.sqrt(np.clip(1 - nx * nx - ny * ny, 0, 1))
    return nx * LIGHT[0] + ny * LIGHT[1] + nz * LIGHT[2]


class Canvas:
    """Each pixel holds a ramp and a step on it, so that later strokes can lighten or darken it."""

    def __init__(self, width, height):
        self.y, self.x = np.mgrid[:height, :width] + 0.5
        self.ramps = [None]
        self.ramp = np.zeros((height, width), int)
        self.step = np.zeros((height, width), int)

    @property
    def solid(self):
        return self.ramp > 0

    def inside(self, shape):
        return shapely.intersects_xy(shape, self.x, self.y)

    def polygon(self, *corners):
        return self.inside(shapely.Polygon(corners))

    def box(self, left, top, right, bottom):
        return (self.x > left) & (self.x < right) & (self.y > top) & (self.y < bottom)

    def ellipse(self, x, y, rx, ry=None):
        return np.hypot((self.x - x) / rx, (self.y - y) / (ry or rx)) <= 1

    def paint(self, mask, ramp, step):
        if ramp not in self.ramps:
            self.ramps.append(ramp)
        self.ramp[mask] = self.ramps.index(ramp)
        self.step[mask] = np.broadcast_to(np.rint(step), mask.shape)[mask]

    def tint(self, mask, ramp, change=0):
        """Another colour under the same light."""
        self.paint(mask & self.solid, ramp, self.step + change)

    def shade(self, mask, change):
        self.step[mask] += change

    def ink(self, mask):
        self.paint(mask, (INK,), 0)

    def outline(self):
        self.ink(grown(self.solid) & ~self.solid)

    def mirror(self):
        """Copy the right half onto the left."""
        half = self.ramp.shape[1] // 2
        for layer in (self.ramp, self.step):
            layer[:, :half] = layer[:, : half - 1 : -1]

    def image(self):
        pixels = np.zeros((*self.ramp.shape, 4), np.uint8)
        for index, ramp in enumerate(self.ramps[1:], 1):
            colours = np.array([ImageColor.getcolor(colour, "RGBA") for colour in ramp])
            mask = self.ramp == index
            pixels[mask] = colours[np.clip(self.step[mask], 0, len(ramp) - 1)]
        return Image.fromarray(pixels)
