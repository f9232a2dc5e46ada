"""Merging changed art into a document."""

from hitbox_editor.reimport.merge import merge_import, refresh, watched_files
from hitbox_editor.reimport.update import Update, import_into

__all__ = ["Update", "import_into", "merge_import", "refresh", "watched_files"]
