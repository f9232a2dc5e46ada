"""Draw docs/images/tiles.png: `python -m docs.scripts.tiles_picture`."""

from pathlib import Path

from PIL import Image, ImageDraw

from hitbox_editor import authoring
from hitbox_editor.art.frames import frame_image
from hitbox_editor.geometry.mesh import outline_rings

ROOT = Path(__file__).resolve().parents[2]
ROWS = ("0.1.2.3.4.5.6.", "", "..........55..", "..23004.......", "00111110000000")
ZOOM, CELL = 3, 16


def main() -> None:
    art = authoring.import_art(ROOT / "sample_sprites" / "tiles.png", grid=(CELL, CELL), tiles=True)
    frames, side = authoring.fit(art).frames, ZOOM * CELL
    picture = Image.new("RGB", (side * (len(ROWS[0]) + 1), side * (len(ROWS) + 1)), "#1b1e27")
    placed = [
        (frames[int(tile)], side * column + side // 2, side * row + side // 2)
        for row, line in enumerate(ROWS)
        for column, tile in enumerate(line)
        if tile != "."
    ]
    for frame, x, y in placed:
        image = frame_image(frame).resize((side, side), Image.Resampling.NEAREST)
        picture.paste(image, (x, y), image)
    for frame, x, y in placed:
        for ring in outline_rings(frame.zones[0].triangles):
            corners = (frame.to_image(*frame.vertices[vertex]) for vertex in ring)
            ImageDraw.Draw(picture).polygon(
                [(x + ZOOM * u, y + ZOOM * v) for u, v in corners], outline="white"
            )
    picture.save(ROOT / "docs" / "images" / "tiles.png", optimize=True)


if __name__ == "__main__":
    main()
