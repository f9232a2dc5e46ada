"""A strip of 16 px tiles: grass, earth, a slope up of two tiles, a slope down, a plank and a bush."""

import numpy as np
from paint import GOLD, ROCK, TEAL, Canvas

CELL = 16
GROUND = {0: (0, 0), 2: (16, 8), 3: (8, 0), 4: (0, 16)}
"""The depth of each grassy tile's surface, at its left and its right."""


def tiles():
    canvas, noise = Canvas(7 * CELL, CELL), np.random.default_rng(3)
    tile, across = np.divmod(canvas.x, CELL)
    earth = 2 + (noise.random(tile.shape) > 0.88) - (noise.random(tile.shape) > 0.9).astype(int)
    blades, roots = noise.integers(0, 2, (2, 7 * CELL))
    canvas.paint(tile == 1, ROCK, earth)
    for index, (left, right) in GROUND.items():
        depth = canvas.y - left - (right - left) * across / CELL
        canvas.paint((tile == index) & (depth > 4), ROCK, earth)
        canvas.paint((tile == index) & (depth >= blades) & (depth < 4.5 + roots), TEAL, 4 - (depth > 2.5))
    canvas.paint((tile == 5) & (canvas.y < 4), GOLD, 2.6 - canvas.y / 2 - (across % 8 < 1))
    bush = canvas.ellipse(101, 14, 4, 5) | canvas.ellipse(106, 13, 4, 6)
    canvas.paint(bush, TEAL, earth + (canvas.y < 11))
    return canvas.image()
