"""Finding the grid again after a sheet has been exported with other padding."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from hitbox_editor.art.frames import NO_ART, parse_art_hash
from hitbox_editor.art.images import read_image, read_picture
from hitbox_editor.importers import Grid, grid_shape, guess_grid
from hitbox_editor.importers.base import Cut
from hitbox_editor.importers.naming import strip_name
from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.source import Sheet, Source, source_of
from hitbox_editor.runtime.errors import HitboxError


def regridded(source: Source) -> Source:
    """Returns the source with the grid that finds most of its known art, for each resized sheet."""
    sheets = {}
    for path, sheet in source.sheets.items():
        sheets[path] = sheet
        with suppress(HitboxError):
            if sheet.size and sheet.size != read_picture(path).size:
                sheets[path] = Sheet(_strip_cut(source, path, sheet))
    return replace(_regridded(source), sheets=sheets)


def _strip_cut(source: Source, path: Path, sheet: Sheet) -> Cut:
    if sheet.cut is None:
        # A single frame may have grown into a strip of such frames.
        guess = guess_grid(read_image(path), path.stem)
        return guess if guess and guess.cell == sheet.size else None
    # By itself, the strip's frames are named after its whole stem and no folder.
    own = re.compile(rf"(?:.*/)?{re.escape(strip_name(path.stem))}(_\d+)")
    art = {path.stem + found[1]: text for name, text in source.art.items() if (found := own.fullmatch(name))}
    return _regridded(Source((path,), grid=sheet.cut, sheet_size=sheet.size, art=art)).cut_of(path)


def _regridded(source: Source) -> Source:
    grid, before = source.grid, source.sheet_size
    if not isinstance(grid, Grid) or before is None or (size := read_picture(source.paths[0]).size) == before:
        return source
    grids = [grid]
    counts = grid_shape(before, grid)
    if all(counts):
        growth = [divmod(size[axis] - before[axis], counts[axis]) for axis in (0, 1)]
        if not (growth[0][1] or growth[1][1]):
            grids.append(replace(grid, cell=(grid.cell[0] + growth[0][0], grid.cell[1] + growth[1][0])))
    grids.append(
        replace(grid, margin=(grid.margin[0] + size[0] - before[0], grid.margin[1] + size[1] - before[1]))
    )
    if (guess := guess_grid(read_image(source.paths[0]), source.paths[0].stem)) is not None:
        grids.append(guess)
    scaled = [*_scaled(grid, before, size), *(each for each in grids if _is_multiple(grid.cell, each.cell))]
    known = {
        name: art for name, text in source.art.items() if (art := parse_art_hash(text)) and art != NO_ART
    }
    wanted = {art.digest for art in known.values()}

    @cache
    def score(candidate: Grid) -> tuple[int, int, float]:
        try:
            imported = import_source(replace(source, grid=candidate))
        except HitboxError:
            return (-1, 0, 0)
        hashes = (source_of(imported.document) or Source(())).art
        found = {name: art for name, text in hashes.items() if (art := parse_art_hash(text))}
        digests = {art.digest for art in found.values()}
        # No digest finds scaled art, but its corners lie where they did.
        factor = candidate.cell[0] / max(1, grid.cell[0]) if candidate in scaled else 1
        drift = sum(
            abs(found[name].left / factor - art.left) + abs(found[name].top / factor - art.top)
            if found.get(name, NO_ART) != NO_ART
            else sum(grid.cell)
            for name, art in known.items()
        )
        spare = sum(
            (size[axis] - 2 * candidate.margin[axis] + candidate.spacing[axis])
            % (candidate.cell[axis] + candidate.spacing[axis])
            for axis in (0, 1)
        )
        return (len(wanted & digests), -bool(spare), -drift)

    best = max(grids, key=lambda candidate: score(candidate)[:2])
    return replace(source, grid=max([*scaled, best], key=score))


def _is_multiple(old: tuple[int, int], new: tuple[int, int]) -> bool:
    small, large = sorted((old[0], new[0]))
    return 0 < small < large and large % small == 0 and old[0] * new[1] == old[1] * new[0]


def _scaled(grid: Grid, before: tuple[int, int], size: tuple[int, int]) -> list[Grid]:
    """Returns the grid scaled with its sheet, if that falls on integer pixels."""
    pairs = (grid.cell, grid.margin, grid.spacing)
    if before[0] < 1 or before[0] * size[1] != before[1] * size[0]:
        return []
    if any(value * size[0] % before[0] for pair in pairs for value in pair):
        return []
    return [Grid(*((x * size[0] // before[0], y * size[0] // before[0]) for x, y in pairs))]
