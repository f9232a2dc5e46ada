"""Importing art and sheets as documents: a module or package per format, listed in `table.py`."""

from PIL import Image

from hitbox_editor.importers.base import Cutting, Grid, Imported
from hitbox_editor.importers.grid.cells import grid_cells, grid_shape
from hitbox_editor.importers.opening import import_files, import_path
from hitbox_editor.importers.sequence import numbered_siblings
from hitbox_editor.importers.table import IMPORTERS, Importer

__all__ = [
    "IMPORTERS",
    "Grid",
    "Imported",
    "Importer",
    "grid_cells",
    "grid_shape",
    "guess_grid",
    "import_files",
    "import_path",
    "numbered_siblings",
    "with_advice",
]


def with_advice(imported: Imported, asked: Cutting) -> Imported:
    """Return an import with warnings about images that seem to need another cut than the one `asked` for."""
    from hitbox_editor.importers.advice import advice

    return Imported(imported.document, (*imported.warnings, *advice(imported.document, asked)))


def guess_grid(image: Image.Image, name: str = "") -> Grid | None:
    """Return the likeliest grid of a sheet, or None for a single sprite. Its `name` may hold a size."""
    from hitbox_editor.importers.grid.guess import likely_grids

    return likely_grids(image, name)[0].grid
