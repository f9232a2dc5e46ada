"""From a bare process to the running editor. Importing this loads no Qt."""

import builtins
import gc
from collections.abc import Sequence
from pathlib import Path

from hitbox_editor.gui.system import check_system


def start(files: Sequence[Path]) -> int:
    """Run the editor, and give its exit status. Raises `HitboxError` if Qt could not start here."""
    check_system()
    gc.disable()  # All that is made here lasts as long as the process.
    try:
        import PySide6.QtCore  # noqa: F401

        # PySide hooks `import` and reads the source of every later module, for the sake of
        # `from __feature__ import`, which nothing here uses.
        builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
        from hitbox_editor.gui.app import build, run

        window = build()
    finally:
        gc.freeze()
        gc.enable()
    return run(window, files)
