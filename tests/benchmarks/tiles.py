"""The tile fit against outlines, on public tilesets: `python -m tests.benchmarks.tiles [FOLDER...]`.

Each folder is one more set, of sheets named NAME_CELL.png or NAME_CELL_MARGIN_SPACING.png.
"""

import json
import sys
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import mean

import numpy as np
import shapely
from PIL import Image

from hitbox_editor.autofit.masks import solid_mask
from hitbox_editor.autofit.measure import measure_iou, vertex_count
from hitbox_editor.autofit.outline.trace import fit_outline
from hitbox_editor.autofit.tiles.fit import fit_tile
from tests.inputs import SHARED

FITS = {"tile": fit_tile, "outline": lambda mask: fit_outline(mask, 24, "balanced", True)}


def shared_sheets():
    yield SHARED / "tiles" / "ground.png", 64, 0, 0
    for sheet in json.loads((SHARED / "grids" / "truth.json").read_bytes()):
        if sheet["kind"] == "tileset" and "kenney-tileset-64px-extruded" not in sheet["file"]:
            yield SHARED / "grids" / sheet["file"], sheet["cell"][0], sheet["margin"], sheet["spacing"]


def folder_sheets(folder):
    for path in sorted(Path(folder).glob("*.png")):
        yield path, *[*map(int, path.stem.split("_")[1:]), 0, 0][:3]


def rows_of(path, cell, margin, spacing):
    mask = solid_mask(Image.open(path), background=None)
    tops, lefts = (range(margin, length - cell + 1, cell + spacing) for length in mask.shape)
    return [[mask[y : y + cell, x : x + cell] for x in lefts] for y in tops]


def top_at(shape, x):
    """Returns the height at which a shape meets the vertical line at x, or NaN."""
    return shape.intersection(shapely.LineString([(x, -1e4), (x, 1e4)])).bounds[1]


def is_walkable(left, right, cell):
    """Returns whether the top of two shapes side by side has no step, and no slope over 45 degrees."""
    xs = np.arange(0.25, cell, 0.5)
    verticals = shapely.linestrings([[(x, -cell), (x, 2 * cell)] for x in xs])
    tops = np.concatenate(
        [shapely.bounds(shapely.intersection(verticals, each))[:, 1] for each in (left, right)]
    )
    return (np.abs(np.diff(tops)) <= 0.501).all()


def is_seam(left, right):
    """Returns whether both tiles are ground from side to side, and their tops meet within a pixel."""
    is_ground = all(mask.any(axis=0).all() and mask.mean() >= 1 / 8 for mask in (left, right))
    return is_ground and abs(left[:, -1].argmax() - right[:, 0].argmax()) <= 1


def measure(sheets, fit):
    """Returns each measure's values over the distinct tiles, and the distinct seams between them."""
    values, shapes, seams = defaultdict(list), {}, set()
    for row in (row for sheet in sheets for row in rows_of(*sheet)):
        for mask in row:
            if mask.any() and mask.tobytes() not in shapes:
                start = time.process_time()
                shapes[mask.tobytes()] = shape = fit(mask)
                values["ms"].append(1000 * (time.process_time() - start))
                values["no shape"].append(shape.is_empty)
                if not shape.is_empty:
                    corners = shapely.get_coordinates(shape)
                    values["in the cell, on pixels"].append(
                        (corners == corners.round().clip(0, len(mask))).all()
                    )
                    values["IoU"].append(measure_iou(mask, shape))
                    values["vertices"].append(vertex_count(shape))
                if mask.mean() >= 0.9:
                    values["90% full is the square"].append(shape.equals(shapely.box(0, 0, *mask.shape)))
        for left, right in pairwise(row):
            pair = (left.tobytes(), right.tobytes())
            if is_seam(left, right) and not (left & right).all() and pair not in seams:
                seams.add(pair)
                values["seams met"].append(top_at(shapes[pair[0]], len(left)) == top_at(shapes[pair[1]], 0))
                values["seams walkable"].append(is_walkable(shapes[pair[0]], shapes[pair[1]], len(left)))
    return values


def main():
    sets = {"shared": list(shared_sheets())} | {name: list(folder_sheets(name)) for name in sys.argv[1:]}
    for name, sheets in sets.items():
        print(f"{name}: {len(sheets)} sheets")
        for title, fit in FITS.items():
            values = sorted(measure(sheets, fit).items())
            print(
                f"  {title}:", "; ".join(f"{key} {mean(map(float, v)):.3f} of {len(v)}" for key, v in values)
            )


if __name__ == "__main__":
    main()
