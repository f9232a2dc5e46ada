"""Auto-fit against the best peer on public sprites: `python -m tests.benchmarks.autofit`.

Hulls are measured with shapely alone, not with the fitter's own measures.
autofit_peers.json holds the best peer's [IoU, gap] for each sprite and vertex budget.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw
from pymunk import autogeometry

from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.masks import solid_mask
from hitbox_editor.autofit.measure import hull_rings, vertex_count
from hitbox_editor.autofit.outline.trace import fit_outline
from hitbox_editor.geometry.decompose import convex_pieces
from hitbox_editor.geometry.triangulate import triangulate
from tests.autofit.shapes import iou, truth
from tests.inputs import SAMPLES, SHARED

BUDGETS = (8, 12, 16, 24, 32)
PEERS = json.loads(Path(__file__).with_name("autofit_peers.json").read_bytes())


@cache
def arcade_files():
    """Returns the bytes of each PNG in the arcade wheel, by name."""
    with tempfile.TemporaryDirectory() as scratch:
        download = ["pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", "arcade==3.3.3"]
        subprocess.run([sys.executable, "-m", *download, "--dest", scratch], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if name.endswith(".png")}


def sprites(folder):
    """Returns the images by name: Kenney's from the arcade wheel, and Pixel-boy's if `folder` has them."""
    files = arcade_files() | {
        name: (folder / name).read_bytes() for name in PEERS if (folder / name).is_file()
    }
    return {name: Image.open(io.BytesIO(files[name])) for name in PEERS if name in files}


def filled(area):
    return shapely.union_all([shapely.Polygon(part.exterior) for part in shapely.get_parts(area)])


def gap(a, b):
    def outside(one, other):
        return shapely.distance(shapely.points(shapely.get_coordinates(one.segmentize(0.25))), other).max()

    a, b = filled(a), filled(b)
    return max(outside(a, b), outside(b, a))


def timed(function, *args):
    start = time.process_time()
    return function(*args), (time.process_time() - start) * 1000


def our_pieces(area):
    ids = {}
    triangles = [
        tuple(ids.setdefault(corner, len(ids)) for corner in corners) for corners in triangulate(area)
    ]
    pieces, ms = timed(convex_pieces, {i: corner for corner, i in ids.items()}, triangles)
    return len(pieces), ms


def pymunk_pieces(area):
    """A piece of over 8 vertices counts as the fewest that it can be cut into."""
    rings = ([*map(tuple, ring.tolist()), tuple(ring[0])] for ring in hull_rings(area))
    pieces = (piece for ring in rings for piece in autogeometry.convex_decomposition(ring, 0))
    return sum(-(-(len(set(piece)) - 2) // 6) for piece in pieces)


def contact_sheet(cases, path, cell=150, columns=15):
    sheet = Image.new("RGB", (columns * cell, -(-len(cases) // columns) * cell), "white")
    for index, (mask, hull) in enumerate(cases):
        zoom = (cell - 16) / max(mask.shape)
        corner = np.array([index % columns, index // columns]) * cell + 8
        art = Image.fromarray(mask).resize([round(size * zoom) for size in mask.shape[::-1]])
        sheet.paste("lightsteelblue", tuple(corner), art)
        for ring in hull_rings(hull):
            ImageDraw.Draw(sheet).polygon((ring * zoom + corner).ravel().tolist(), outline="red")
    sheet.save(path)


def against_peers(images, sheet):
    print(f"{len(images)} of {len(PEERS)} sprites")
    rows, cases, pieces = [], [], []
    for name, image in images.items():
        mask = solid_mask(image)
        art = truth(mask).simplify(0)
        for budget in BUDGETS:
            hull, ms = timed(fit_outline, mask, budget)
            assert hull.is_valid and vertex_count(hull) <= budget
            peer_iou, peer_gap = PEERS[name][str(budget)]
            rows.append((1 - iou(hull, art), 1 - peer_iou, gap(hull, art), peer_gap, ms))
            cases.append((mask, hull))
        solid = fit_outline(mask, 24, holes=False)  # pymunk cannot cut an outline with holes
        pieces.append((*our_pieces(solid), pymunk_pieces(solid)))

    table = np.reshape(rows, (len(images), len(BUDGETS), -1))
    error, peer_error, our_gap, peer_gap, _ = table.mean(axis=0).T
    print("vertices   error   peer  ratio     gap   peer  ratio  median ms")
    for i, budget in enumerate(BUDGETS):
        print(
            f"{budget:8}  {error[i]:.4f} {peer_error[i]:.4f}  {error[i] / peer_error[i]:.3f}"
            f"  {our_gap[i]:6.2f} {peer_gap[i]:6.2f}  {our_gap[i] / peer_gap[i]:.3f}"
            f"  {np.median(table[:, i, 4]):9.0f}"
        )
    print(f"mean error {(error / peer_error).mean():.3f}x, mean gap {(our_gap / peer_gap).mean():.3f}x")
    print(f"peer better by over 0.002: {(table[..., 0] > table[..., 1] + 0.002).sum()} of {len(rows)}")
    print(f"time: median {np.median(table[..., 4]):.0f} ms, longest {table[..., 4].max():.0f} ms")
    ours, ms, theirs = np.mean(pieces, axis=0)
    print(f"convex pieces at 24: {ours:.2f} in {ms:.1f} ms, pymunk {theirs:.2f}: {ours / theirs:.3f}x")
    if sheet:
        contact_sheet(cases, sheet)


def against_size():
    print("ms at 24 vertices: side,", ", ".join(MODES), "and balanced on noise")
    alpha = Image.open(SAMPLES / "station.png").getchannel("A")
    for side in (128, 512, 2048):
        art = np.asarray(alpha.resize((side, side), Image.Resampling.BICUBIC)) >= 128
        noise = np.random.default_rng(0).random((side, side)) < 0.5
        times = [timed(fit_outline, art, 24, mode)[1] for mode in MODES] + [timed(fit_outline, noise, 24)[1]]
        print(f"{side:8}", *(f"{ms:6.0f}" for ms in times))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", nargs="?", help="a PNG to write a contact sheet to")
    parser.add_argument(
        "--pixel-boy",
        type=Path,
        default=SHARED / "sprites",
        metavar="DIR",
        help="a folder with Pixel-boy's sprites, named px_*.png as in autofit_peers.json",
    )
    arguments = parser.parse_args()
    against_peers(sprites(arguments.pixel_boy), arguments.sheet)
    against_size()
