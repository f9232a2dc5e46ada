"""Art and sheets as documents: one file per format, and one table."""

from hitbox_editor.importers.base import Grid, Imported
from hitbox_editor.importers.table import IMPORTERS, Importer, import_files, import_path

__all__ = ["IMPORTERS", "Grid", "Imported", "Importer", "import_files", "import_path"]
