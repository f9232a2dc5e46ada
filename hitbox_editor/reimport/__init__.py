"""Keeping a document's work when its art changes.

`snapshot` reads the art. `from_source` or `from_images` pairs the document's frames with the new ones,
and `merge` builds the result, with `carry` moving each frame's work. `replay` serves undo, and `update`
imports into a file.
"""

from hitbox_editor.reimport.behind import behind_source
from hitbox_editor.reimport.from_source import merge_import, replace_art
from hitbox_editor.reimport.snapshot import Snapshot, refresh, watched_files
from hitbox_editor.reimport.update import Update, import_into

__all__ = [
    "Snapshot",
    "Update",
    "behind_source",
    "import_into",
    "merge_import",
    "refresh",
    "replace_art",
    "watched_files",
]
