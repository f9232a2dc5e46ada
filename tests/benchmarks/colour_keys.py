"""How often a colour key is found in public art: `python -m tests.benchmarks.colour_keys [FOLDER...]`.

Each PNG with transparency is cropped to its art and flattened onto a key, which should then be found.
Opaque ones are counted by what is detected in them.
"""

import sys
from collections import Counter
from pathlib import Path

from PIL import Image

from hitbox_editor.autofit.masks import MAGENTA, detect_background, is_colour_key
from tests.inputs import SHARED


def found_key(image):
    colour = detect_background(image)
    return colour if colour and is_colour_key(image, colour) else None


def flattened(art, colour):
    art = art.crop(art.getbbox())
    return Image.composite(art.convert("RGB"), Image.new("RGB", art.size, colour), solid(art))


def solid(art):
    return art.getchannel("A").point(lambda alpha: 255 * (alpha >= 128))


def measure(folders):
    counts = Counter()
    for path in (path for folder in folders for path in sorted(folder.rglob("*.png"))):
        with Image.open(path) as file:
            art = file.convert("RGBA")
        if solid(art).getextrema() == (255, 255):
            key = found_key(art)
            counts["opaque", "no key" if key is None else "magenta" if key == MAGENTA else "other key"] += 1
        elif art.getbbox() and solid(art.crop(art.getbbox())).getextrema() == (0, 255):
            for name, colour in (("on magenta", MAGENTA), ("on green", (0, 255, 0))):
                counts[name, "found" if found_key(flattened(art, colour)) == colour else "missed"] += 1
    return counts


if __name__ == "__main__":
    for case, count in sorted(
        measure([*map(Path, sys.argv[1:])] or [SHARED / "sprites", SHARED / "grids"]).items()
    ):
        print(*case, count, sep="\t")
