"""Fits the weights of the grid guess by softmax regression, and writes them into `weights.py`.

Run as `python -m tests.benchmarks.grid_fit FOLDER...`, with folders as for `grid_guess`.
"""

import random
import re
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from hitbox_editor.importers import Grid, grid_cells, grid_shape
from hitbox_editor.importers.grid import weights
from hitbox_editor.importers.grid.guess import candidates
from tests.benchmarks.grid_guess import examples, is_right

SINGLE_WEIGHT = 2.5
"""Cutting a single sprite is this many times as bad as missing a sheet."""
PENALTY = 0.2
"""On the square of each weight."""
NOISE = 0.003
"""The chance that a truth cannot be told from the image. It keeps such images from steering the fit."""
GUTTERS = [(1, 2, 1), (1, 2, 1), (2, 4, 2), (0, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (2, 2, 0), (0, 0, 0)]
"""Margin, spacing and extrusion."""


def repacked(image, grid, rng):
    """The same cells with gutters, or else with room to spare. Few public sheets have either."""
    margin, spacing, extrusion = rng.choice(GUTTERS)
    new = Grid(grid.cell, (margin, margin), (spacing, spacing))
    size = [
        count * (cell + spacing)
        - spacing
        + 2 * margin
        + (count > 1 and not spacing) * rng.randrange(cell // 2)
        for count, cell in zip(grid_shape(image.size, grid), grid.cell, strict=True)
    ]
    sheet = Image.new("RGBA", size)
    for (x, y, w, h), (left, top, _, _) in zip(
        grid_cells(image.size, grid), grid_cells(size, new), strict=True
    ):
        cell = np.pad(image.crop((x, y, x + w, y + h)), ((extrusion,) * 2, (extrusion,) * 2, (0, 0)), "edge")
        sheet.paste(Image.fromarray(cell), (left - extrusion, top - extrusion))
    return sheet, new


def cases(folders):
    """Yields the evidence of each candidate as a row, the index of the true one, and the case's weight."""
    rng = random.Random(0)
    for folder in folders:
        for path, image, truth in examples(folder):
            weight = 1 if truth else SINGLE_WEIGHT
            versions = [(image, truth, "", weight)]
            if re.search(r"\d ?(x|px)|tile", path.stem, re.IGNORECASE):
                versions.append((image, truth, path.stem, weight))
            if truth and not any(truth.spacing) and image.width * image.height < 10**6 and rng.random() < 0.3:
                versions.append((*repacked(image, truth, rng), "", 0.7))
            for pixels, grid, name, weight in versions:
                if table := candidates(pixels, name):
                    where = np.nonzero(table.allowed == 0)
                    right = [
                        is_right(pixels.size, table.grid(*pair), grid) for pair in zip(*where, strict=True)
                    ]
                    columns = [
                        np.broadcast_to(table.evidence.get(key, 0), table.allowed.shape)
                        for key in weights.WEIGHTS
                    ]
                    if any(right):
                        yield np.stack([column[where] for column in columns], 1), right.index(True), weight


def fit(cases):
    """Newton's method from the present weights, halving each step until the loss falls."""
    tables, answers, importance = zip(*cases, strict=True)
    evidence, sizes = np.concatenate(tables), [len(table) for table in tables]
    starts = np.cumsum([0, *sizes[:-1]])
    answers, fitted = starts + answers, np.array(list(weights.WEIGHTS.values()))

    def judge(tried):
        scores = evidence @ tried
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return chances, PENALTY * tried @ tried / 2 - np.log(chances[answers] + NOISE) @ importance

    for _ in range(10):
        chances, loss = judge(fitted)
        trust = importance * chances[answers] / (chances[answers] + NOISE)
        expected = np.add.reduceat(evidence * chances[:, None], starts)
        gradient = trust @ (expected - evidence[answers]) + PENALTY * fitted
        hessian = (evidence.T * chances * np.repeat(trust, sizes)) @ evidence - (
            expected.T * trust
        ) @ expected
        step = np.linalg.solve(hessian + PENALTY * np.eye(len(fitted)), gradient)
        while judge(fitted - step)[1] > loss + 1e-6:
            step /= 2
        fitted = fitted - step
    return dict(zip(weights.WEIGHTS, fitted, strict=True))


if __name__ == "__main__":
    found, file = fit(cases(map(Path, sys.argv[1:]))), Path(weights.__file__)
    file.write_text(re.sub(r'"(.+)": [-\d.]+', lambda m: f'"{m[1]}": {found[m[1]]:.1f}', file.read_text()))
