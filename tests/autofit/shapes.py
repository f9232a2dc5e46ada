"""Masks to fit, and their true areas by a route that shares nothing with the fitter."""

import numpy as np
import shapely
from PIL import Image, ImageDraw


def truth(mask):
    y, x = np.nonzero(mask)
    return shapely.union_all(shapely.box(x, y, x + 1, y + 1))


def iou(a, b):
    return a.intersection(b).area / a.union(b).area


def disc(size, radius):
    y, x = np.mgrid[:size, :size] + 0.5 - size / 2
    return np.hypot(x, y) <= radius


def drawn(size, polygon):
    image = Image.new("1", size)
    ImageDraw.Draw(image).polygon(polygon, 1)
    return np.array(image)


def random_mask(seed):
    """Specks, noise, blobs or thin strokes in turn; never empty."""
    rng, kind = np.random.default_rng(seed), seed % 4
    height, width = rng.integers(1, (7, 18, 44, 44)[kind], 2).tolist()
    if kind < 2:
        mask = rng.random((height, width)) < rng.uniform(0.1, 0.95)
    elif kind == 2:
        coarse = Image.fromarray(rng.integers(0, 255, (height // 5 + 2, width // 5 + 2), dtype=np.uint8))
        mask = np.asarray(coarse.resize((width, height))) > rng.uniform(80, 190)
    else:
        image = Image.new("1", (width, height))
        for _ in range(rng.integers(1, 6)):
            ends = (rng.random(4) * [width, height, width, height]).tolist()
            ImageDraw.Draw(image).line(ends, 1, int(rng.integers(1, 4)))
        mask = np.array(image)
    mask[rng.integers(height), rng.integers(width)] = True
    return mask


def as_image(mask):
    return Image.fromarray(np.dstack([mask * np.uint8(255)] * 4))
