"""Draw the sample sprites and their hitbox files: `python docs/scripts/samples/draw.py [FOLDER]`."""

import sys
from dataclasses import replace
from pathlib import Path

from asteroids import asteroid_large, asteroid_medium, asteroid_small
from face import face
from fighter import fighter
from ship import bolt, ship
from station import station
from tiles import CELL, tiles

from hitbox_editor import authoring
from hitbox_editor.art.frames import with_art_hash
from hitbox_editor.model import Document
from hitbox_editor.storage.hitbox_file import save_document

STILLS = (ship, bolt, asteroid_large, asteroid_medium, asteroid_small, station, face)


def write(folder, name, image, document):
    path = folder / f"{name}.png"
    image.save(path, optimize=True)
    frames = [replace(frame, image=path) for frame in document.frames]
    frames = [with_art_hash(frame) for frame in frames]
    save_document(replace(document, frames=tuple(frames)), folder / f"{name}.hitbox.json")


def write_tiles(folder):
    tiles().save(folder / "tiles.png", optimize=True)
    document = authoring.import_art(folder / "tiles.png", grid=(CELL, CELL), tiles=True)
    document = authoring.set_one_way(authoring.fit(document, frames=range(6)), frames=5)
    document = authoring.fit(document, "bush", kind="sensor", frames=6, shape="outline", vertices=8)
    save_document(document, folder / "tiles.hitbox.json")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for draw in STILLS:
        image, frame = draw()
        write(folder, frame.name, image, Document((frame,)))
    write(folder, "fighter", *fighter())
    write_tiles(folder)


if __name__ == "__main__":
    main(
        Path(sys.argv[1]).resolve()
        if sys.argv[1:]
        else Path(__file__).resolve().parents[3] / "sample_sprites"
    )
