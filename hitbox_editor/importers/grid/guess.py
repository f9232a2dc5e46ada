"""Guessing how a sheet is cut: every possible grid gets one score, a weighted sum of its evidence.

Leaving the image whole is scored as a grid of one cell. A softmax turns the scores into confidences.
"""

import re
from dataclasses import dataclass

import numpy as np
from PIL import Image

from hitbox_editor.importers.base import Grid
from hitbox_editor.importers.grid.cuts import SMALLEST_CELL, Cut, cut_evidence, possible_cuts
from hitbox_editor.importers.grid.profile import Floats, art_mask, profiles
from hitbox_editor.importers.grid.weights import WEIGHTS
from hitbox_editor.importers.naming import says_tiles
from hitbox_editor.runtime.reading.limits import MAX_FRAMES

SURE = 0.9
"""The confidence from which the runners-up are not worth showing."""
_CAUTION = 1.0
"""Added to the fitted score of leaving the image whole. More would miss small sheets of few frames."""
_LEAST_CONFIDENCE = 0.01
_MOST_GUESSES = 4
_SMALLEST_NAMED = 4
"""Below this, `3x2` in a name counts cells or tiles."""
_NAME_UNIT = 3
"""Scales the evidence of a name, so that the fit's preference for small weights does not mute it."""


@dataclass(frozen=True, slots=True)
class Guess:
    """A way to cut an image, and the chance from 0 to 1 that it is right. No grid means a single sprite."""

    grid: Grid | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Candidates:
    """Every grid worth scoring, as a table with a row per cut across and a column per cut down."""

    across: list[Cut]
    down: list[Cut]
    evidence: dict[str, Floats]
    """By the names in `weights.py`. Each array broadcasts to the table."""
    allowed: Floats
    """0 for a pair of cuts that make a grid, minus infinity for the others."""

    def grid(self, row: int, column: int) -> Grid | None:
        x, y = self.across[row], self.down[column]
        return Grid((x.cell, y.cell), (x.margin, y.margin), (x.spacing, y.spacing)) if row or column else None


def likely_grids(image: Image.Image, name: str = "") -> list[Guess]:
    """Return the likeliest few ways to cut an image, best first. Its file's `name` may hold a size."""
    table = candidates(image, name)
    if table is None:
        return [Guess(None, 1.0)]
    scores = sum((WEIGHTS[key] * value for key, value in table.evidence.items()), table.allowed)
    scores[0, 0] += _CAUTION
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()
    best = np.argsort(-chances, axis=None, kind="stable")[:_MOST_GUESSES].tolist()
    guesses = [
        Guess(table.grid(*divmod(index, len(table.down))), float(chances.flat[index])) for index in best
    ]
    return guesses[:1] + [guess for guess in guesses[1:] if guess.confidence >= _LEAST_CONFIDENCE]


def candidates(image: Image.Image, name: str) -> Candidates | None:
    """Return the possible grids with their evidence, or None for an image that is blank or tiny."""
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    if max(image.size) < 2 * SMALLEST_CELL or not (mask := art_mask(image)).any():
        return None
    sizes, counts = _named(name)
    evidence: dict[str, Floats] = {}
    cuts = []
    for axis, profile in enumerate(profiles(image, mask)):
        cuts.append(list(possible_cuts(profile, {size[axis] for size in sizes})))
        found = [cut_evidence(profile, cut) for cut in cuts[axis]]
        for key in dict.fromkeys(key for each in found for key in each):
            values = np.expand_dims([each.get(key, 0.0) for each in found], 1 - axis)
            evidence[key] = evidence.get(key, 0.0) + values

    across, down = (np.array([(c.cell, c.count, c.margin, c.spacing) for c in each]).T for each in cuts)
    (width, columns, left, gap_x), (height, rows, top, gap_y) = across[..., None], down[:, None]
    count, stretch = columns * rows, np.log(width / height)
    whole = (width == image.width) & (height == image.height) & (gap_x + gap_y == 0)
    even = (left == top) & (gap_x == gap_y)
    named = [np.isin(count, counts) & (rows == 1), *((width == w) & (height == h) for w, h in sizes)]
    cropped = np.mean([edge.any() for edge in (mask[0], mask[-1], mask[:, 0], mask[:, -1])])
    together = {
        "named": np.any(named, axis=0) * _NAME_UNIT,
        "named tileset": (says_tiles(name) & ~whole & (width == height)) * _NAME_UNIT,
        "square": ~whole & (width == height),
        "wide": ~whole * stretch.clip(0) ** 2,
        "tall": ~whole * stretch.clip(None, 0) ** 2,
        "uneven gutters": ~even,
        "whole": whole,
        "whole and square": whole & (width == height),
        "whole and round": whole & (width % 16 == 0) & (height % 16 == 0),
        "whole and cropped": whole * cropped,
    }
    evidence |= {key: value.astype(np.float64) for key, value in together.items()}
    strip = ((rows == 1) & (top + gap_y == 0)) | ((columns == 1) & (left + gap_x == 0))
    allowed = whole | ((count > 1) & (count <= MAX_FRAMES) & (even | strip))
    return Candidates(cuts[0], cuts[1], evidence, np.where(allowed, 0.0, -np.inf))


def _named(name: str) -> tuple[list[tuple[int, int]], list[int]]:
    """Return the cell sizes in a name (`32x48`, `32px`), and the frame counts (`strip8`, `8 frames`)."""
    name, number = name.lower(), r"(?<!\d)(\d{1,5})(?!\d)"
    sizes = [(int(w), int(h)) for w, h in re.findall(rf"{number} ?[x×] ?{number}", name)]
    sizes = sizes or [(int(side), int(side)) for side in re.findall(rf"{number} ?px", name)]
    counts = [int(a or b) for a, b in re.findall(rf"strip{number}|{number}[ _-]?frames", name)]
    return [size for size in sizes if min(size) >= _SMALLEST_NAMED], counts
