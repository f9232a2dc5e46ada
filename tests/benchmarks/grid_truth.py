"""Collects images whose grid is known from checkouts of public games, for `tests.benchmarks.grid_guess`.

Run as `python -m tests.benchmarks.grid_truth OUT CHECKOUT...`. It fills OUT with copies and a `truth.json`,
and leaves out art that a folder beside OUT already has. The truth is what the game's own files say.
"""

import hashlib
import json
import random
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from PIL import Image

MOST_PER_GAME = 70
"""Of sheets, and of single sprites, so that no one artist decides the figure."""
MOST_PER_FOLDER = 2
"""Of single sprites: the frames of one animation are much alike."""


def texts(root, *patterns):
    return [(p, p.read_text(errors="replace")) for each in patterns for p in sorted(root.rglob(each))]


def size_of(path):
    try:
        with Image.open(path) as image:
            return image.size
    except OSError:
        return None


def lattice(image, boxes):
    """The cell that several boxes share, if they lie edge to edge on a grid that fills the image."""
    sizes, size = {box[2:] for box in boxes}, size_of(image)
    if size and len(set(boxes)) > 1 and len(sizes) == 1 and min(cell := sizes.pop()) > 0:
        corners = [*(box[:2] for box in boxes), size]
        if not any(corner[axis] % cell[axis] for corner in corners for axis in (0, 1)):
            yield image, cell, 0, 0


def from_names(root):
    for image in sorted(root.rglob("*.png")):
        if (found := re.search(r"(\d+) ?x ?(\d+)", image.stem)) and (size := size_of(image)):
            cell = int(found[1]), int(found[2])
            if min(cell) >= 8 and size != cell and not (size[0] % cell[0] or size[1] % cell[1]):
                yield image, cell, 0, 0


def from_unity(root):
    rect = r"rect:\s+serializedVersion: 2\s+x: (\d+)\s+y: (\d+)\s+width: (\d+)\s+height: (\d+)\s"
    for path, text in texts(root, "*.png.meta"):
        if "spriteMode: 2" in text:
            yield from lattice(path.with_suffix(""), [tuple(map(int, box)) for box in re.findall(rect, text)])


def from_godot(root):
    regions = defaultdict(list)
    for path, text in texts(root, "*.tscn", "*.tres"):
        project = next((each for each in path.parents if (each / "project.godot").exists()), root)
        images = re.findall(r'\[ext_resource[^\n]*path="res://([^"]+\.png)"[^\n]* id="?([^"\]]+)', text)
        images = {key: project / name for name, key in images}
        for section in text.split("\n["):
            found = re.search(r'^(texture|atlas) = ExtResource\( ?"?([^") ]+)', section, re.M)
            if not (found and (image := images.get(found[2])) and (size := size_of(image))):
                continue
            counts = [re.search(rf"^{axis}frames = (\d+)", section, re.M) for axis in "hv"]
            if box := re.search(r"^region = Rect2\( ?(\d+), (\d+), (\d+), (\d+)", section, re.M):
                regions[image].append(tuple(map(int, box.groups())))
            elif any(counts) and "region_enabled" not in section:
                columns, rows = (int(count[1]) if count else 1 for count in counts)
                if not (size[0] % columns or size[1] % rows):
                    yield image, (size[0] // columns, size[1] // rows), 0, 0
    for image, boxes in regions.items():
        yield from lattice(image, boxes)


def from_code(root):
    phaser = r"load\.spritesheet\('[^']*', '([^']+)', (\d+), (\d+)(?:, -?\d+, (\d+), (\d+))?"
    flixel = r'loadGraphic\("([^"]+)", true, (\d+), (\d+)()()'
    for path, text in texts(root, "*.js", "*.hx"):
        for name, width, height, margin, spacing in re.findall(phaser, text) + re.findall(flixel, text):
            if image := next((each / name for each in path.parents if (each / name).is_file()), None):
                yield image, (int(width), int(height)), int(margin or 0), int(spacing or 0)


def from_tiled(root):
    for path, text in texts(root, "*.tsx", "*.tmx"):
        for head, name in re.findall(r'<tileset ([^>]*)>\s*<image source="([^"]+)"', text):
            said = {key: int(value) for key, value in re.findall(r'(\w+)="(\d+)"', head)}
            cell = said["tilewidth"], said["tileheight"]
            yield (path.parent / name).resolve(), cell, said.get("margin", 0), said.get("spacing", 0)


def singles(root):
    """Frames in numbered files, and what a Godot sprite or a Phaser example shows whole."""
    runs = defaultdict(list)
    for image in sorted(root.rglob("*.png")):
        if found := re.fullmatch(r"(.*?)\d+", image.stem):
            runs[image.parent, found[1], size_of(image)].append(image)
    for run in runs.values():
        if len(run) > 3 and not re.search(
            "sheet|tile|character|monster", str(run[0].relative_to(root)), re.I
        ):
            yield from run[1 :: len(run) // MOST_PER_FOLDER]
    for path, text in texts(root, "*.tscn"):
        project = next((each for each in path.parents if (each / "project.godot").exists()), root)
        images = re.findall(r'\[ext_resource[^\n]*path="res://([^"]+\.png)"[^\n]* id="?([^"\]]+)', text)
        for name, key in images:
            uses = [part for part in text.split("\n[") if re.search(rf'ExtResource\( ?"?{key}"? ?\)', part)]
            if all('type="Sprite' in use and not re.search("frames|region", use) for use in uses) and uses:
                yield project / name
    for path, text in texts(root, "*.js"):
        for name in re.findall(r"load\.image\('[^']*', '(assets/sprites/[^']+)'", text):
            yield from (each / name for each in path.parents if (each / name).is_file())


def digest(path):
    with Image.open(path) as image:
        return hashlib.sha256(image.convert("RGBA").tobytes()).digest()


def collect(root, seen):
    said = defaultdict(set)
    for reader in (from_names, from_unity, from_godot, from_code, from_tiled):
        for image, *grid in reader(root):
            said[image].add(tuple(grid))
    # An image that the game cuts in two ways has no one truth.
    sheets = {image: next(iter(grids)) for image, grids in said.items() if len(grids) == 1}
    alone = {image: (None, 0, 0) for image in singles(root) if image not in said}
    for group in (sheets, alone):
        images = [image for image in sorted(group) if (size := size_of(image)) and size != group[image][0]]
        random.Random(0).shuffle(images)
        taken = 0
        for image in images:
            if taken < MOST_PER_GAME and (key := digest(image)) not in seen:
                seen.add(key)
                taken += 1
                yield image, *group[image]


def main(out, *checkouts):
    seen = {digest(path) for path in out.parent.glob("*/**/*.png") if out not in path.parents}
    truth = []
    for root in checkouts:
        for image, cell, margin, spacing in collect(root.resolve(), seen):
            copy = out / str(len(truth)) / image.name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(image, copy)
            file = copy.relative_to(out).as_posix()
            truth.append(
                {"file": file, "cell": cell, "margin": margin, "spacing": spacing, "origin": root.name}
            )
    (out / "truth.json").write_text(json.dumps(truth, indent=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
