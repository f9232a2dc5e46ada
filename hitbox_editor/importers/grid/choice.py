"""Choosing how to cut each of several images, which tell something about one another."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from hitbox_editor.art.frames import without_colour
from hitbox_editor.art.images import is_aseprite, is_image, read_head, read_image, read_picture
from hitbox_editor.importers.base import Grid
from hitbox_editor.importers.grid.guess import SURE, Guess, likely_grids
from hitbox_editor.importers.naming import split_number
from hitbox_editor.runtime.errors import HitboxError

_SAMPLES = 3
"""Numbered files of one size are all single frames if most of this many are."""


def guess_files(
    files: Sequence[Path], keys: Mapping[Path, str] | None = None, *, tiles: bool = False
) -> dict[Path, list[Guess]]:
    """Return the guesses for each still image among the files, best first.

    Where an image leaves doubt, a cell size that another is sure of comes first. `keys` has the
    `#rrggbb` that is empty in an image, and `tiles` says that the images are known to be tilesets.
    """
    guesses: dict[Path, list[Guess]] = {}
    sizes: dict[Path, tuple[int, int]] = {}
    families: dict[object, list[bool]] = {}
    for file in files:
        with contextlib.suppress(HitboxError):
            head = read_head(file)
            if (
                not is_image(head)
                or is_aseprite(head)
                or len((picture := read_picture(file)).durations_ms) > 1
            ):
                continue
            sizes[file], split = picture.size, split_number(file.stem)
            whole = families.setdefault((file.parent, split[0], picture.size) if split else file, [])
            if len(whole) >= _SAMPLES and 2 * sum(whole) > len(whole):
                guesses[file] = [Guess(None, 1.0)]
            else:
                image = read_image(file)
                image = without_colour(image.copy(), keys[file]) if keys and file in keys else image
                guesses[file] = likely_grids(image, file.stem + " tiles" * tiles)
                whole.append(guesses[file][0].grid is None)

    sure = {best.grid.cell for best, *_ in guesses.values() if best.grid and best.confidence >= SURE}
    for file, ranked in guesses.items():
        if ranked[0].confidence < SURE:
            shared = [guess for guess in ranked if (guess.grid.cell if guess.grid else sizes[file]) in sure]
            guesses[file] = list(dict.fromkeys([*shared[:1], *ranked]))
    return guesses


def grid_flags(grid: Grid) -> str:
    """Return a grid as the command line takes it."""
    flags = {"grid": grid.cell, "margin": grid.margin, "spacing": grid.spacing}
    return " ".join(
        f"--{flag} {x}" + (f"x{y}" if x != y or flag == "grid" else "")
        for flag, (x, y) in flags.items()
        if x or y
    )


def told(guesses: Sequence[Guess]) -> str:
    """Return a sentence that says what was chosen and, unless that is sure, what else is likely."""
    best, *others = (grid_flags(guess.grid) if guess.grid else "a single sprite" for guess in guesses)
    text = f"cut as {best}" if guesses[0].grid else f"taken as {best}"
    if guesses[0].confidence < SURE and others:
        text += f" ({guesses[0].confidence:.0%} sure; it may be {' or '.join(others)})"
    return text
