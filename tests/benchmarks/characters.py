"""Public characters with model-labelled hurt boxes on one frame, and what makes a followed frame wrong."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.geometry.mesh import to_hull, to_image, with_area, zone_shape
from hitbox_editor.model import Animation, Document, Frame, Zone
from tests.inputs import SHARED


@dataclass(frozen=True)
class Character:
    name: str
    files: str
    """A pattern for its images, in `../shared` or in the folder of downloads."""
    cell: tuple | None
    boxes: tuple
    """Head, torso and legs: left, top, right and bottom, in the pixels of the source frame."""
    source: int | None = None
    """The source frame's index, where no file or folder is called idle."""
    held_out: bool = False


def _boxes(text):
    return tuple(tuple(map(int, box.split())) for box in text.split(","))


_KENNEY = "arcade/resources/assets/images/animated_characters"
_TUNED_ON = [
    ("pirate", "characters/pirate-frames/*/*", None, "42 22 74 58, 36 58 76 70, 42 70 72 78"),
    ("samurai", "fighting-game/img/samuraiMack/*", (200, 200), "92 70 112 84, 87 84 110 101, 88 101 113 122"),
    (
        "swordsman",
        "brawler_tut/*/images/warrior/Sprites/[A-Z]*",
        (162, 162),
        "79 56 87 65, 72 65 92 82, 72 82 90 101",
    ),
    ("knight", "Battle/img/Knight/*/*", None, "47 13 55 21, 42 21 58 35, 35 35 61 53"),
    ("frog", "Python-Platformer/*/*/NinjaFrog/*", (32, 32), "6 8 27 21, 6 21 27 28, 9 28 23 32"),
    ("zombie", f"{_KENNEY}/zombie/*", None, "23 28 76 82, 14 82 82 108, 28 108 68 128"),
    ("wizard", "grids/super-Wizard-*", (161, 106), "66 8 106 45, 56 45 112 80, 63 80 112 96", 0),
    ("mage", "grids/super-mage-*", (151, 100), "76 5 111 39, 60 39 114 66, 56 66 125 99", 0),
    ("paladin", "grids/super-paladin-*", (249, 100), "128 11 172 44, 114 44 176 76, 113 76 178 98", 0),
    ("reptile", "grids/super-reptile-*", (248, 151), "84 48 136 80, 62 80 140 114, 50 114 145 147", 0),
    ("robot", "grids/godot-platformer-player-*", (64, 64), "17 4 45 22, 14 22 49 39, 18 39 46 61", 32),
]
_HELD_OUT = [
    ("ninja", "fighting-game/img/kenji/*", (200, 200), "92 76 102 88, 89 88 106 104, 90 104 106 128"),
    (
        "sorcerer",
        "brawler_tut/*/images/wizard/Sprites/[A-Z]*",
        (250, 250),
        "120 113 129 123, 111 123 134 143, 109 143 133 167",
    ),
    ("bandit", "Battle/img/Bandit/*/*", None, "20 11 29 20, 19 20 31 31, 13 31 38 46"),
    ("masked man", "Python-Platformer/*/*/MaskDude/*", (32, 32), "5 5 28 22, 5 22 28 28, 9 28 23 32"),
    ("adventurer", f"{_KENNEY}/female_adventurer/*", None, "22 33 74 82, 16 82 80 110, 29 110 67 128"),
    ("bowman", "grids/super-bowman-*", (158, 173), "80 92 116 116, 72 116 124 142, 63 142 129 171", 0),
    ("warrior", "grids/super-warrior-*", (240, 104), "126 30 156 56, 110 50 162 78, 103 78 176 101", 0),
    (
        "small robot",
        "grids/godot-physics_platformer-player-*",
        (32, 32),
        "7 3 27 13, 9 13 21 22, 7 22 18 30",
        0,
    ),
]
CHARACTERS = [
    Character(name, files, cell, _boxes(boxes), *source, held_out=rows is _HELD_OUT)
    for rows in (_TUNED_ON, _HELD_OUT)
    for name, files, cell, boxes, *source in rows
]


def load(character, downloads=SHARED, outlines=False):
    """Returns the character's frames that are not blank and the source's index, or None without its files.

    With `outlines`, each zone is the simplified convex hull of the art in its box.
    """
    paths = [path for root in {SHARED, Path(downloads)} for path in root.glob(character.files + ".png")]
    frames, moves = [], {}
    for path in sorted({path.resolve() for path in paths}):
        image = Image.open(path).convert("RGBA")
        width, height = character.cell or image.size
        for top in range(0, image.height, height):
            for left in range(0, image.width, width):
                if image.crop((left, top, left + width, top + height)).getbbox():
                    name = f"{path.parent.name}/{path.stem}/{len(frames)}"
                    moves.setdefault(path if character.cell else path.parent, []).append(len(frames))
                    region = (left, top, width, height)
                    frames.append(Frame(name, (width, height), (width // 2, height), path, region))
    if not frames:
        return None
    source = character.source
    if source is None:
        source = next(index for index, frame in enumerate(frames) if "idle" in frame.name.lower())
    frame = frames[source]
    v, u = np.nonzero(np.asarray(frame_image(frame))[..., 3] >= 128)
    for name, box in zip(("head", "torso", "legs"), character.boxes, strict=True):
        shape = shapely.box(*box)
        if outlines:
            pixels = shapely.box(u, v, u + 1, v + 1)[shapely.contains_xy(shape, u + 0.5, v + 0.5)]
            shape = shapely.GeometryCollection(pixels.tolist()).convex_hull.simplify(1)
        zone = Zone(name, "hurt", is_box=not outlines)
        frame = with_area(frame, zone, to_hull(frame, shape), share=False)
    frames[source] = frame
    animations = (Animation(str(key), tuple(run), (100,) * len(run)) for key, run in moves.items())
    return Document(tuple(frames), tuple(animations)), source


def _measured(frame):
    """Returns the hurt zones' shapes, and the colours and centres (x, y) of the painted pixels."""
    pixels = np.asarray(frame_image(frame))
    v, u = np.nonzero(pixels[..., 3] >= 128)
    return _shapes(frame), pixels[v, u, :3] @ [65536, 256, 1], np.c_[u, v] + 0.5


def _shapes(frame):
    return [to_image(frame, zone_shape(frame, zone)) for zone in frame.zones if zone.kind == "hurt"]


class Judge:
    """Judges followed frames against their source frame."""

    def __init__(self, source):
        self.shapes, colours, centres = _measured(source)
        palette, index = np.unique(colours, return_inverse=True)
        inside = shapely.intersects_xy(shapely.union_all(self.shapes), centres)
        self.body = palette[np.bincount(index, inside) > np.bincount(index) / 2]
        self.outside = self._outside(self.shapes, colours, centres)

    def _outside(self, shapes, colours, centres):
        body = centres[np.isin(colours, self.body)]
        return (~shapely.intersects_xy(shapely.union_all(shapes).buffer(3), body)).sum() / max(1, len(body))

    def growth(self, frame):
        """Returns the hurt zones' area over the source's, for their sum or union, whichever grew more."""
        shapes = _shapes(frame)
        return max(
            sum(shapely.area(shapes)) / sum(shapely.area(self.shapes)),
            shapely.union_all(shapes).area / shapely.union_all(self.shapes).area,
        )

    def keeps_head_size(self, frame):
        """Returns whether the head zone's width and height are each within 0.7 to 1.4 times the source's."""
        was, now = (np.diff(np.reshape(s[0].bounds, (2, 2)), axis=0) for s in (self.shapes, _shapes(frame)))
        return bool(((now > 0.7 * was) & (now < 1.4 * was)).all())

    def faults(self, frame):
        """Returns the reasons why the frame is wrong: none if it is right."""
        shapes, colours, centres = _measured(frame)
        tests = {
            "outside": self._outside(shapes, colours, centres) >= self.outside + 0.05,
            "empty": any(shapely.intersects_xy(shape, centres).sum() < shape.area / 5 for shape in shapes),
            "grown": self.growth(frame) >= 2.2,
        }
        return [name for name, failed in tests.items() if failed]
