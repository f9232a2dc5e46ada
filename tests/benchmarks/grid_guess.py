"""How often the grid guess is right on public art, with and without file names.

Run as `python -m tests.benchmarks.grid_guess [FOLDER...]`. A folder has a `truth.json`, as `grid_truth`
writes it, or else holds single sprites. A guess is right if it gives exactly the true cells.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from hitbox_editor.art.images import forget_images, read_image
from hitbox_editor.importers import Grid, grid_shape
from hitbox_editor.importers.advice import packed_sprites
from hitbox_editor.importers.grid.guess import SURE, likely_grids
from tests.inputs import SHARED


def examples(folder):
    """Yields each image's path, its pixels, and its true grid or None."""
    listed = folder / "truth.json"
    rows = (
        json.loads(listed.read_text())
        if listed.exists()
        else [{"file": p.name} for p in folder.glob("*.png")]
    )
    for row in rows:
        grid = row.get("cell") and Grid(tuple(row["cell"]), (row["margin"],) * 2, (row["spacing"],) * 2)
        yield folder / row["file"], read_image(folder / row["file"]), grid
        forget_images()


def is_right(size, grid, truth):
    if grid is None or truth is None:
        return grid is truth
    spaced = (
        a == b or n == 1 for a, b, n in zip(grid.spacing, truth.spacing, grid_shape(size, grid), strict=True)
    )
    return (grid.cell, grid.margin) == (truth.cell, truth.margin) and all(spaced)


def main(folders):
    print(f"{'':28}{'images':>7}{'named':>8}{'unnamed':>8}{'offered':>8}{'sure':>8}{'and right':>10}")
    for folder in folders:
        results, islands = defaultdict(list), 0
        for path, image, truth in examples(folder):
            named = likely_grids(image, path.stem)
            unnamed = likely_grids(image) if re.search(r"\d|tile", path.stem.lower()) else named
            right = [is_right(image.size, guess.grid, truth) for guess in named]
            sure = named[0].confidence >= SURE
            row = (
                right[0],
                is_right(image.size, unnamed[0].grid, truth),
                any(right),
                sure,
                sure and right[0],
            )
            kind = truth and ("strips" if 1 in grid_shape(image.size, truth) else "sheets")
            results[kind or "single sprites"].append(row)
            if truth:
                results["strips and sheets"].append(row)
            elif right[0]:
                islands += packed_sprites(image) > 0
        for kind, rows in sorted(results.items()):
            *sums, sure_and_right = map(sum, zip(*rows, strict=True))
            cells = "".join(f"{each / len(rows):8.1%}" for each in sums)
            print(
                f"{folder.name + ': ' + kind:28}{len(rows):7}{cells}{sure_and_right / max(1, sums[-1]):10.1%}"
            )
        print(f"{folder.name}: {islands} more single sprites are offered their islands")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [SHARED / "grids", SHARED / "sprites"])
