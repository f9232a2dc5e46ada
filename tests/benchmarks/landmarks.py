"""Triangulating shuffled landmarks on public sprites: `python -m tests.benchmarks.landmarks [FOLDER...]`.

Each sprite is traced, and the outline's vertices are rounded to pixels, shuffled and given to
`authoring.triangulate`. Each FOLDER of PNGs is measured as a further set.
"""

import argparse
import io
import tempfile
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from hitbox_editor import authoring
from hitbox_editor.autofit.masks import solid_mask
from hitbox_editor.autofit.measure import hull_rings
from hitbox_editor.autofit.outline.trace import fit_outline
from hitbox_editor.autofit.pixels import pixel_outline
from hitbox_editor.geometry.mesh import to_image, zone_area
from tests.autofit.shapes import iou
from tests.benchmarks.autofit import PEERS, arcade_files, sprites, timed
from tests.inputs import SHARED


def other_arcade_sprites(count=70):
    """Returns sprites that are spread evenly over those of the wheel that are not among the 70."""
    images = (
        Image.open(io.BytesIO(data))
        for name, data in sorted(arcade_files().items())
        if "/images/" in name and name not in PEERS
    )
    shaped = [image for image in images if max(image.size) <= 256 and 0.05 < solid_mask(image).mean() < 0.9]
    return [shaped[index * len(shaped) // count] for index in range(count)]


def random_part(mask, rng):
    """Returns 15% to 60% of the art in one piece, cut off by a bent seam, or None if none is found."""
    y, x = np.indices(mask.shape) + 0.5
    for _ in range(50):
        bend = rng.choice((x + 1j * y)[mask])
        bearing = np.angle((x + 1j * y - bend) * np.exp(1j * rng.uniform(0, 2 * np.pi)))
        pieces = pixel_outline(mask & (np.abs(bearing) < rng.uniform(0.9, 2.1))).geoms
        piece = max(pieces, key=lambda each: each.area, default=shapely.Polygon())
        if 0.15 < piece.area / mask.sum() < 0.6:
            return shapely.contains_xy(piece, x, y)
    return None


def jittered(outline, spread, rng):
    rings = (ring + rng.normal(0, spread, ring.shape) for ring in hull_rings(outline))
    return shapely.MultiPolygon([shapely.Polygon(np.rint(ring)) for ring in rings])


def retriangulated(document, outline, rng):
    """Returns the rounded outline, the zone and convex fill of its shuffled vertices, and the ms taken."""
    frame, rounded = document.frames[0], shapely.transform(outline, np.rint)
    vertices = rng.permutation(np.unique(shapely.get_coordinates(rounded), axis=0)).tolist()
    result, ms = timed(authoring.triangulate, document, "zone", [frame.to_hull(*at) for at in vertices])
    zone = to_image(frame, zone_area(result.frames[0], result.frames[0].zone("zone")))
    return shapely.make_valid(rounded, method="structure"), zone, rounded.convex_hull, ms


def measure(title, images):
    rng, wholes, parts, rough = np.random.default_rng(0), [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for index, image in enumerate(images):
            image.save(path := Path(folder, f"{index}.png"))
            document, mask = authoring.import_art(path), solid_mask(image)
            *areas, ms = retriangulated(document, fit_outline(mask, 16, holes=False), rng)
            wholes.append((*(1 - iou(area, pixel_outline(mask)) for area in areas), ms))
            if (part := random_part(mask, rng)) is not None:
                outline = fit_outline(part, 8, holes=False)
                meant, zone, convex, _ = retriangulated(document, outline, rng)
                parts.append((iou(zone, meant), iou(zone, meant) > 0.995, iou(convex, meant)))
                if (sloppy := jittered(outline, 0.025 * max(mask.shape), rng)).is_valid:
                    meant, zone, convex, _ = retriangulated(document, sloppy, rng)
                    rough.append((iou(zone, meant), iou(convex, meant)))
    outline, ours, convex, _ = np.mean(wholes, axis=0)
    times, (part_iou, exact, part_convex) = np.array(wholes)[:, 3], np.mean(parts, axis=0)
    print(f"{title}: {len(wholes)} sprites, median {np.median(times):.0f} ms, longest {times.max():.0f} ms")
    print(
        f"  whole: error {ours:.4f}, {ours / outline:.3f}x the outline's; convex fill {convex / outline:.2f}x"
    )
    print(f"  {len(parts)} parts: IoU {part_iou:.3f}, {exact:.0%} exact; convex fill {part_convex:.3f}")
    print("  {} rough parts: IoU {:.3f}; convex fill {:.3f}".format(len(rough), *np.mean(rough, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--pixel-boy", type=Path, default=SHARED / "sprites", metavar="DIR")
    arguments = parser.parse_args()
    measure("auto-fit's sprites", sprites(arguments.pixel_boy).values())
    measure("other sprites of arcade", other_arcade_sprites())
    for each in arguments.folders:
        measure(each.name, map(Image.open, sorted(each.glob("*.png"))))
