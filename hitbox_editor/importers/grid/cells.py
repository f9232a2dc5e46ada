"""Cutting a sheet into equal cells."""

from collections.abc import Sequence

from PIL import Image

from hitbox_editor.importers.base import Grid, Job, check_count
from hitbox_editor.importers.naming import plain_animation
from hitbox_editor.model import Document, Frame
from hitbox_editor.runtime.errors import HitboxError

Region = tuple[int, int, int, int]


def grid_shape(size: tuple[int, int], grid: Grid) -> tuple[int, int]:
    """Return the columns and rows of complete cells in an image, or (0, 0) for an invalid grid."""
    if min(grid.cell) < 1 or min(*grid.margin, *grid.spacing) < 0:
        return (0, 0)
    columns, rows = (
        max(0, (size[i] - grid.margin[i] + grid.spacing[i]) // (grid.cell[i] + grid.spacing[i]))
        for i in (0, 1)
    )
    return (columns, rows)


def cell_region(grid: Grid, column: int, row: int) -> Region:
    (width, height), (left, top), (gap_x, gap_y) = grid.cell, grid.margin, grid.spacing
    return (left + column * (width + gap_x), top + row * (height + gap_y), width, height)


def grid_cells(size: tuple[int, int], grid: Grid) -> list[Region]:
    """Return each complete cell as (x, y, w, h), row by row. Raises `HitboxError` past the frame limit."""
    columns, rows = grid_shape(size, grid)
    check_count(columns * rows, f"a grid of {grid.cell[0]}x{grid.cell[1]} cells")
    return [cell_region(grid, column, row) for row in range(rows) for column in range(columns)]


def cut_sheet(job: Job, sheet: Image.Image, grid: Grid) -> Document:
    """Return a document with a frame per cell and an animation per row.

    Empty cells are kept, so that frame indices match a game engine's, except those at the end.
    """
    columns, rows = grid_shape(sheet.size, grid)
    width, height = grid.cell
    if not columns * rows:
        raise HitboxError(
            f"{job.path}: no {width}x{height} cell fits in the {sheet.width}x{sheet.height} image"
        )
    check_count(columns * rows, f"{job.path}: cut into {width}x{height} cells")
    cells = grid_cells(sheet.size, grid)
    filled = [index for index, cell in enumerate(cells) if _has_art(sheet, cell)]
    right, bottom = cells[-1][0] + width, cells[-1][1] + height
    spare_x, spare_y = sheet.width - right, sheet.height - bottom
    if spare_x > grid.margin[0] + grid.spacing[0] and _has_art(sheet, (right, 0, spare_x, sheet.height)):
        job.warn(
            "partial-cell", f"the last {spare_x} px on the right hold art but no whole {width}x{height} cell"
        )
    if spare_y > grid.margin[1] + grid.spacing[1] and _has_art(sheet, (0, bottom, sheet.width, spare_y)):
        job.warn(
            "partial-cell", f"the last {spare_y} px at the bottom hold art but no whole {width}x{height} cell"
        )

    runs: list[list[int]] = [[] for _ in range(rows if columns > 1 else 1)]
    for index in filled:
        runs[index // columns % len(runs)].append(index)
    return sheet_document(job, cells[: filled[-1] + 1] if filled else cells, runs)


def sheet_document(job: Job, cells: Sequence[Region], rows: Sequence[Sequence[int]]) -> Document:
    """Return a frame for each cell, and an animation for each row of several indices."""
    name = job.name or job.path.stem
    frames = tuple(
        Frame(f"{name}_{index}", cell[2:], (cell[2] / 2, cell[3] / 2), job.path, cell)
        for index, cell in enumerate(cells)
    )
    runs = {name if len(rows) == 1 else f"row_{index}": row for index, row in enumerate(rows)}
    return Document(frames, tuple(plain_animation(key, run) for key, run in runs.items() if len(run) > 1))


def _has_art(sheet: Image.Image, region: Region) -> bool:
    x, y, width, height = region
    centre = sheet.getpixel((x + width // 2, y + height // 2))
    if isinstance(centre, tuple) and centre[3]:
        return True
    return sheet.crop((x, y, x + width, y + height)).getbbox(alpha_only=True) is not None
