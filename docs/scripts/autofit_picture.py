"""Draw docs/images/autofit.png from the sample sprites: `python docs/scripts/autofit_picture.py`."""

from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from hitbox_editor.art.frames import frame_image
from hitbox_editor.autofit.circles import circles_area
from hitbox_editor.autofit.frame import FitOptions, fit_frame, measure_frame
from hitbox_editor.autofit.measure import hull_rings
from hitbox_editor.geometry.mesh import to_image, zone_area
from hitbox_editor.storage.hitbox_file import open_document

ROOT = Path(__file__).resolve().parents[2]
SPRITES = ("ship", "fighter", "station")
FITS = {
    "8 vertices": FitOptions(vertices=8),
    "16 vertices": FitOptions(vertices=16),
    "32 vertices": FitOptions(vertices=32),
    "cover, 16": FitOptions(vertices=16, mode="cover"),
    "inside, 16": FitOptions(vertices=16, mode="inside"),
    "8 circles": FitOptions("circles", circles=8),
}
CELL, MARGIN, HEADER = 360, 40, 56
"""Pixels. The picture is drawn at twice its size, which smooths the lines."""
PAPER, INK, LINE = "#1d2129", "#e6e9ef", "#ffd23f"


def main() -> None:
    picture = Image.new("RGB", (CELL * len(FITS), HEADER + (CELL + 20) * len(SPRITES)), PAPER)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(28)
    for column, title in enumerate(FITS):
        draw.text(((column + 0.5) * CELL, HEADER * 0.6), title, INK, font, "mm")
    for row, name in enumerate(SPRITES):
        frame = open_document(ROOT / "sample_sprites" / f"{name}.hitbox.json").frames[0]
        image = frame_image(frame)
        art = image.crop(box := image.getbbox())
        zoom = (CELL - 2 * MARGIN) / max(art.size)
        art = art.resize((round(art.width * zoom), round(art.height * zoom)), Image.Resampling.NEAREST)
        for column, options in enumerate(FITS.values()):
            top = HEADER + row * (CELL + 20)
            corner = (column * CELL + (CELL - art.width) // 2, top + (CELL - art.height) // 2)
            picture.paste(art, corner, art.getchannel("A").point(lambda alpha: alpha * 3 // 4))
            fitted = fit_frame(frame, image, options, "fitted")
            zone = fitted.zone("fitted")
            area = shapely.union(zone_area(fitted, zone), circles_area(zone.circles))
            for ring in hull_rings(to_image(fitted, area)):
                points = [tuple(point) for point in (ring - np.array(box[:2])) * zoom + corner]
                draw.line([*points, points[0]], LINE, 3)
                for x, y in () if zone.circles else points:
                    draw.ellipse((x - 5, y - 5, x + 5, y + 5), LINE)
            iou = measure_frame(fitted, image, options, ["fitted"]).iou
            draw.text(((column + 0.5) * CELL, top + CELL - 6), f"{iou:.0%}", INK, font, "mm")
    picture.reduce(2).save(ROOT / "docs" / "images" / "autofit.png", optimize=True)


if __name__ == "__main__":
    main()
