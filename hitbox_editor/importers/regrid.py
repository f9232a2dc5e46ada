"""Finding the grid again after a sheet has been exported with other padding."""

from dataclasses import replace

from hitbox_editor.importers import Grid, grid_shape, guess_grid
from hitbox_editor.importers.opening import import_source
from hitbox_editor.importers.source import Source, source_of
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.art import parse_art_hash
from hitbox_editor.storage.images import read_image, read_picture


def regridded(source: Source) -> Source:
    """With the grid that finds most of the known art again, if the sheet has changed in size."""
    grid, before = source.grid, source.sheet_size
    if grid is None or before is None or (size := read_picture(source.paths[0]).size) == before:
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
    if (guess := guess_grid(read_image(source.paths[0]))) is not None:
        grids.append(guess)
    wanted = {art.digest for text in source.art.values() if (art := parse_art_hash(text))}

    def merit(candidate: Grid) -> tuple[int, int]:
        try:
            imported = import_source(replace(source, grid=candidate))
        except HitboxError:
            return (-1, 0)
        found = (source_of(imported.document) or Source(())).art.values()
        digests = {art.digest for text in found if (art := parse_art_hash(text))}
        spare = sum(
            (size[axis] - 2 * candidate.margin[axis] + candidate.spacing[axis])
            % (candidate.cell[axis] + candidate.spacing[axis])
            for axis in (0, 1)
        )
        return (len(wanted & digests), -bool(spare))

    return replace(source, grid=max(dict.fromkeys(grids), key=merit))
