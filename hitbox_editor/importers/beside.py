"""Finding the data file that lies beside an image and describes it."""

import contextlib
import os
from pathlib import Path

from hitbox_editor.art.images import read_head
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.recognise import read_file
from hitbox_editor.importers.source import item_digests
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import absolute, any_case

_SUFFIXES = (
    ".json",
    ".xml",
    ".tsx",
    ".tsj",
    ".atlas",
    ".atlas.txt",
    ".plist",
    ".tres",
    ".tscn",
    ".tmx",
    ".tmj",
)


def sheet_beside(image: Path) -> Path | None:
    """Return a data file that is named like the image and gives it frames, shapes or a pivot, or None."""
    image = absolute(image)
    # Later pages of an atlas add a number to its name: `hero2.png`, `hero_2.png`.
    pages = (image.stem.rstrip("0123456789").rstrip("_-") + suffix for suffix in (".atlas", ".atlas.txt"))
    names = (*(image.stem + suffix for suffix in _SUFFIXES), *pages, f"{image.name}.meta")
    for path in (any_case(image.parent / name) for name in dict.fromkeys(names)):
        if path is not None and os.path.isfile(path):
            with contextlib.suppress(HitboxError):
                frames = read_file(Job(path, read_head(path)))[1].frames
                # Unity keeps a .meta beside every image, and most of them add nothing.
                adds = len(frames) > 1 or not frames[0].is_whole_image() or item_digests(frames[0])
                if adds and any(frame.image == image for frame in frames):
                    return path
    return None
