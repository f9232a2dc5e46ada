"""Finding the data file that lies beside an image and describes it."""

import contextlib
import os
from pathlib import Path

from hitbox_editor.importers.base import Imported
from hitbox_editor.importers.opening import import_path
from hitbox_editor.importers.source import item_digests
from hitbox_editor.importers.table import IMPORTERS
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import is_hitbox_file

_SUFFIXES = dict.fromkeys(
    pattern.removeprefix("*")
    for importer in IMPORTERS
    if importer.module not in ("hitbox", "image", "aseprite.binary")
    for pattern in importer.patterns
)


def data_file_of(image: Path) -> tuple[Path, Imported] | None:
    """Return a data file that is named like the image and gives it frames or shapes, and its import."""
    candidates = [(stem, suffix) for suffix in _SUFFIXES for stem in (image.stem, image.name)]
    # Later pages of an atlas add a number to its name: `hero2.png`, `hero_2.png`.
    candidates += [(image.stem.rstrip("0123456789").rstrip("_"), end) for end in (".atlas", ".atlas.txt")]
    names = dict.fromkeys(stem + end for stem, suffix in candidates for end in (suffix, suffix.upper()))
    for path in filter(os.path.isfile, (image.parent / name for name in names)):
        with contextlib.suppress(HitboxError):
            imported = import_path(path)
            first, *others = imported.document.frames
            # Unity keeps a .meta beside every image, and most of them add nothing.
            adds = others or not first.is_whole_image() or item_digests(first)
            if adds and image in imported.document.images() and not is_hitbox_file(path):
                return path, imported
    return None
