"""Warnings about an import that may not be what its user meant. None of them changes the result."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from hitbox_editor.art.images import read_image
from hitbox_editor.importers.base import Cutting, Grid
from hitbox_editor.importers.beside import data_file_of
from hitbox_editor.importers.grid.cells import grid_shape
from hitbox_editor.importers.grid.choice import grid_flags, guess_files
from hitbox_editor.importers.grid.guess import SURE, Guess, likely_grids
from hitbox_editor.importers.grid.islands import island_rows
from hitbox_editor.importers.grid.profile import Mask, art_mask
from hitbox_editor.importers.opening import capped
from hitbox_editor.importers.source import Source, source_of
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError

_FEWEST_ISLANDS = 3
_LEAST_ISLAND = 0.2
"""Of the largest one's area. Smaller islands may be loose parts of one sprite."""
_LEAST_SIDE = 6
_LEAST_COVER = 0.2
"""Of the image, by islands of at least that side. Less is a spray of particles."""
_CROSSING = 0.15
"""A cut goes through the art if it parts this fraction of the art's mean thickness."""


def advice(document: Document, asked: Cutting) -> tuple[Problem, ...]:
    """Return a warning for each image of a fresh import that seems to be cut wrongly, or not at all."""
    source = source_of(document) or Source(())
    if "none" in (asked, source.grid):
        return ()
    whole = [f.image for f in document.frames if f.image and f.region is None and f.image_frame is None]
    own = [path for path in dict.fromkeys(f.image for f in document.frames) if path and source.names(path)]
    cut = {frame.image for frame in document.frames if frame.region}
    found: list[tuple[str, Path, str]] = []
    guesses = guess_files([path for path in whole if path not in source.sheets])
    for path in own if source.paths else whole:
        data = data_file_of(path)
        if data and len(data[1].document.frames) > 1:
            count = len(data[1].document.frames)
            text = f"{data[0].name} beside it says where its {count} frames are; give that file instead"
            found.append(("data-file-beside", path, text))
        elif isinstance(asked, Grid) and path in cut:
            found += [("cuts-cross-art", path, text) for text in _crossing(path, asked, source.tiles)]
        elif path in guesses and (ways := _ways_to_cut(path, guesses[path][0], len(whole) > 1)):
            found.append(("looks-like-sheet", path, f"looks like a sheet, but is one frame; {ways}"))
    return capped([Problem("warning", code, f"{path}: {text}") for code, path, text in found])


def packed_sprites(image: Image.Image) -> int:
    """Return the number of an image's islands if several are of like size, else 0."""
    with contextlib.suppress(HitboxError):
        sizes = [region[2:] for row in island_rows(image) for region in row]
        areas = [width * height for width, height in sizes if min(width, height) >= _LEAST_SIDE]
        least = _LEAST_ISLAND * max(areas, default=0)
        packed = sum(areas) >= _LEAST_COVER * image.width * image.height
        if packed and sum(area >= least for area in areas) >= _FEWEST_ISLANDS:
            return len(sizes)
    return 0


def _ways_to_cut(path: Path, best: Guess, among_others: bool) -> str:
    ways = [f"{grid_flags(best.grid)} cuts it"] if best.grid else []
    if ways and among_others:
        ways.append("--grid auto gives each image its own grid")
    # Of numbered frames, only the first few are looked at; the rest come with a confidence of 1.
    if best.confidence < (SURE if best.grid else 1) and (count := packed_sprites(read_image(path))):
        ways.append(f"--grid islands gives {count} frames, one per island")
    return ", or ".join(ways) + "; --grid none keeps it whole" * bool(ways)


def _crossing(path: Path, grid: Grid, tiles: bool) -> Iterator[str]:
    """Yield a warning if the grid cuts through the art and is not among the likely ones."""
    image = read_image(path)
    if not _crosses(art_mask(image), grid):
        return
    best, *others = likely_grids(image, path.stem)
    if any(guess.grid and guess.grid.cell == grid.cell for guess in (best, *others)):
        return
    text = f"the cuts of {grid_flags(grid)} cross the art"
    if best.grid and (best.confidence >= SURE or not tiles):
        yield f"{text}; it looks like {grid_flags(best.grid)}"
    elif not tiles:
        yield f"{text}; if the cells are tiles, say so with --tiles"


def _crosses(mask: Mask, grid: Grid) -> bool:
    """Return whether, on either axis, art runs over a third of the cuts."""
    for axis, count in enumerate(grid_shape((mask.shape[1], mask.shape[0]), grid)):
        lines, pitch = mask if axis else mask.T, grid.cell[axis] + grid.spacing[axis]
        ends = [grid.margin[axis] + index * pitch + grid.cell[axis] for index in range(count - 1)]
        thickness = lines.sum() / max(1, lines.any(axis=1).sum())
        crossed = sum((lines[end - 1] & lines[end]).sum() > _CROSSING * thickness for end in ends)
        if crossed and 3 * crossed >= len(ends):
            return True
    return False
