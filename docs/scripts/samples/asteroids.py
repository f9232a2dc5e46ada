"""Three asteroids: a faceted dome under the lamp, with craters and a vein of ore."""

import numpy as np
import shapely
from marking import with_outline
from paint import GLASS, ROCK, Canvas, grown, lit, shifted

from hitbox_editor.model import blank_frame


def _rock(name, size, corners, craters, ore, seed):
    random = np.random.default_rng(seed)
    art = Canvas(size, size)
    shape = shapely.Polygon(corners)
    mask = art.inside(shape.buffer(-2.3).buffer(1.5))
    radius = size / 2

    # Each facet takes the dome's normal at its own middle, and leans a little its own way.
    pitch = 4 + size / 12
    grid = np.mgrid[0 : size + pitch : pitch, 0 : size + pitch : pitch].reshape(2, -1).T
    seeds = grid + random.uniform(-0.45, 0.45, grid.shape) * pitch
    facet = np.hypot(art.x[..., None] - seeds[:, 0], art.y[..., None] - seeds[:, 1]).argmin(axis=-1)
    lean = ((seeds - radius) / radius + random.normal(0, 0.14, seeds.shape))[facet]
    nx = 0.6 * lean[..., 0] + 0.4 * (art.x - radius) / radius
    ny = 0.6 * lean[..., 1] + 0.4 * (art.y - radius) / radius
    art.paint(mask, ROCK, np.clip(1.35 + 2.55 * lit(nx, ny), 0.6, 4))
    art.shade(mask & ~shifted(mask, 1, 1) & (art.step > 2), 1)
    art.paint(mask & ~shifted(mask, -2, -2), ROCK, 0)
    art.paint(mask & ~shifted(mask, -1, -1), ROCK, 1)

    inner = art.inside(shape.buffer(-3))
    for x, y, r in craters:
        bowl = art.ellipse(x, y, r, r * 0.85)
        ground = min(art.step[int(y), int(x)], 3)
        art.paint(grown(bowl) & ~bowl & mask & (art.x + art.y > x + y), ROCK, ground + 1)
        art.paint(bowl, ROCK, max(ground - 2, 0))
        depth = 1 if r < 4 else 2
        art.paint(bowl & shifted(bowl, depth, depth), ROCK, ground - 1)
        inner &= ~grown(grown(bowl))
    pits = inner & (random.random(mask.shape) < 0.018)
    art.shade(pits, -1)
    art.shade(shifted(pits, 0, 1), 1)
    for x, y in ore:
        art.paint(art.box(x, y + 1, x + 3, y + 3), ROCK, 0)
        art.paint(art.box(x, y, x + 2, y + 2), GLASS, 2 + (art.x + art.y < x + y + 3))
        art.paint(art.box(x, y, x + 1, y + 1), GLASS, 4)
    art.outline()
    frame = blank_frame(name, (size, size))
    return art.image(), with_outline(frame, "rock", corners, properties={"damage": size // 20})


def asteroid_large():
    corners = [
        (21, 3),
        (38, 1),
        (53, 10),
        (55, 21),
        (63, 31),
        (58, 49),
        (42, 62),
        (29, 57),
        (16, 59),
        (3, 44),
    ]
    corners += [(1, 27), (9, 11)]
    craters = [(23, 21, 7.5), (43, 35, 5.5), (19, 42, 4), (40, 13, 3), (11, 31, 2.2), (33, 47, 2.6)]
    return _rock("asteroid_large", 64, corners, craters, [(47, 46), (43, 50), (50, 42), (32, 32)], seed=4)


def asteroid_medium():
    corners = [(13, 1), (27, 3), (38, 14), (39, 26), (28, 38), (16, 38), (11, 31), (1, 24), (3, 10)]
    craters = [(23, 15, 5), (11, 19, 2.7), (20, 28, 2.4)]
    return _rock("asteroid_medium", 40, corners, craters, [(29, 24), (26, 28)], seed=2)


def asteroid_small():
    corners = [(8, 1), (18, 3), (23, 12), (18, 22), (8, 23), (1, 16), (2, 7)]
    return _rock("asteroid_small", 24, corners, [(9, 9, 3), (15, 14, 1.8)], [], seed=1)
