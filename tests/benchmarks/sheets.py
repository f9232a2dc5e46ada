"""Opening a 4096x4096 sheet of 1,000 frames, against Pillow decoding it; and growth at ten times the size.

Run as `python -m tests.benchmarks.sheets`. Times are process CPU time, the least of several runs.
"""

import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from hitbox_editor.art.images import forget_images, read_image
from hitbox_editor.importers import guess_grid, import_path
from hitbox_editor.model import Point
from hitbox_editor.reimport import merge_import, refresh
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers import samples

CELL = 128
RUNS = 5


def figure(rng, side):
    """Overlapping shaded blobs with soft edges, covering about half the cell."""
    image = Image.new("RGBA", (2 * side, 2 * side))
    draw = ImageDraw.Draw(image)
    for _ in range(12):
        x, y = (rng.uniform(0.5, 1.5) * side for _ in "xy")
        radius, colour = rng.uniform(0.15, 0.4) * side, rng.randbytes(3)
        for shade in (0.6, 0.8, 1.0):
            size = radius * (1.6 - shade)
            draw.ellipse((x - size, y - size, x + size, y + size), tuple(int(c * shade) for c in colour))
    return image.reduce(2)


def write_sheet(folder, count, side, columns):
    """The same frames in each format, by its label."""
    folder.mkdir()
    rng = random.Random(1)
    images = [figure(rng, side) for _ in range(count)]
    samples.grid_sheet(images, columns).save(folder / "sheet.png", compress_level=3)
    entries, lines = {}, []
    for index, image in enumerate(images):
        left, top, right, bottom = image.getbbox()
        x, y, w, h = index % columns * side + left, index // columns * side + top, right - left, bottom - top
        name = f"move{index // 10}_{index % 10}"
        entries[name] = {
            "frame": {"x": x, "y": y, "w": w, "h": h},
            "spriteSourceSize": {"x": left, "y": top, "w": w, "h": h},
            "sourceSize": {"w": side, "h": side},
        }
        lines.append(
            f'<SubTexture name="{name}" x="{x}" y="{y}" width="{w}" height="{h}" '
            f'frameX="{-left}" frameY="{-top}" frameWidth="{side}" frameHeight="{side}"/>'
        )
    samples.write_json(folder / "sheet.json", {"frames": entries, "meta": {"image": "sheet.png"}})
    (folder / "sheet.xml").write_text(f'<TextureAtlas imagePath="sheet.png">{"".join(lines)}</TextureAtlas>')
    corners = "0,0 9,0 9,9 19,9 19,19 0,19"
    shape = f'<objectgroup><object x="2" y="2"><polygon points="{corners}"/></object></objectgroup>'
    tiles = "".join(f'<tile id="{index}">{shape}</tile>' for index in range(count))
    head = f'<tileset tilewidth="{side}" tileheight="{side}"><image source="sheet.png"/>'
    (folder / "sheet.tsx").write_text(f"{head}{tiles}</tileset>")
    cels = [[samples.layer()] * (not index) + [samples.cel(image)] for index, image in enumerate(images)]
    samples.aseprite(folder / "sheet.ase", cels, (side, side))
    save_document(import_path(folder / "sheet.json").document, folder / "sheet.hitbox.json")


def jobs(folder, side):
    return {
        "grid": lambda: import_path(folder / "sheet.png", (side, side)),
        "grid, guessed first": lambda: import_path(
            folder / "sheet.png", guess_grid(read_image(folder / "sheet.png"))
        ),
        "TexturePacker JSON": lambda: import_path(folder / "sheet.json"),
        "Starling XML": lambda: import_path(folder / "sheet.xml"),
        "hitbox file, refreshed": lambda: refresh(open_document(folder / "sheet.hitbox.json")),
        "Tiled, a polygon per tile": lambda: import_path(folder / "sheet.tsx"),
        "Aseprite binary": lambda: import_path(folder / "sheet.ase"),
    }


def seconds(*calls):
    """The calls take turns, so that a busy spell on the machine slows them alike."""
    times = [[] for _ in calls]
    for _ in range(RUNS):
        for call, own in zip(calls, times, strict=True):
            forget_images()
            start = time.process_time()
            call()
            own.append(time.process_time() - start)
    return [min(own) for own in times]


def resident(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def added_memory(folder, label):
    """How far the peak of a new process rises, in bytes. Linux only."""
    run = subprocess.run(
        [sys.executable, "-m", __spec__.name, folder, label], capture_output=True, check=True
    )
    return int(run.stdout)


def reversed_merge(folder):
    fresh = import_path(folder / "sheet.json").document
    frames = tuple(replace(frame, points=(Point("gun", (0, 0)),)) for frame in reversed(fresh.frames))
    return lambda: merge_import(replace(fresh, frames=frames), fresh)


def traced_peak(call):
    forget_images()
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(scratch):
    folder = scratch / "large"
    write_sheet(folder, 1000, CELL, 32)
    calls = jobs(folder, CELL)
    decode, *times = seconds(lambda: Image.open(folder / "sheet.png").load(), *calls.values())
    print(f"Pillow decodes the 4096x4096 sheet in {decode * 1000:.0f} ms, to 64 MB")
    for label, taken in zip(calls, times, strict=True):
        memory = f"{added_memory(folder, label) / 2**26:.2f}x" if sys.platform == "linux" else "not measured"
        print(f"  {label:28} time {taken / decode:.2f}x   memory {memory}")

    print("From 300 frames of 32x32 to 3,000 (memory is the peak of Python's own objects)")
    sizes = []
    for count in (300, 3000):
        write_sheet(folder := scratch / str(count), count, 32, 30)
        sizes.append({**jobs(folder, 32), "merging a reversed sheet": reversed_merge(folder)})
    for label, small in sizes[0].items():
        large = sizes[1][label]
        quick, slow = seconds(small, large)
        print(
            f"  {label:28} time {slow / quick:.1f}x   memory {traced_peak(large) / traced_peak(small):.1f}x"
        )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        before = resident("VmRSS")
        jobs(Path(sys.argv[1]), CELL)[sys.argv[2]]()
        print(resident("VmHWM") - before)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
