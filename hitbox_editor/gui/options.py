"""The user's choices that belong to no document."""

import os
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

SNAP_MODES = {"corners": "Pixel corners", "centres": "Pixel centres", "off": "No grid"}
BACKDROPS = {"Checkerboard": "", "Black": "#000000", "Grey": "#808080", "White": "#ffffff", "Sky": "#8fc1e8"}
_REMEMBERED: dict[str, Any] = {
    "theme": "system",
    "snap": "corners",
    "snap_landmarks": True,
    "pixel_grid": True,
    "triangles": True,
    "labels": True,
    "backdrop": "",
    "fill": 35,
    "onion": False,
    "in_ticks": False,
    "wheel_pans": False,
}
_FOR_THIS_RUN: dict[str, Any] = {"tool": "select", "draw": "new", "fit_overlay": False, "centre": "canvas"}
_MAX_RECENT = 10


def settings() -> QSettings:
    """Returns the settings, kept in `HITBOX_EDITOR_HOME` or else the user's configuration folder."""
    if home := os.environ.get("HITBOX_EDITOR_HOME"):
        return QSettings(os.path.join(home, "settings.ini"), QSettings.Format.IniFormat)
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "hitbox-editor", "settings")


def remembered(key: str) -> Any:
    """Returns an option's stored value, for a view that has no `Options` at hand."""
    return settings().value(key, _REMEMBERED[key], type(_REMEMBERED[key]))


class Options(QObject):
    changed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._values = {key: remembered(key) for key in _REMEMBERED}
        if self._values["snap"] not in SNAP_MODES:
            self._values["snap"] = _REMEMBERED["snap"]
        self._values.update(_FOR_THIS_RUN)

    def on(self, key: str, call: Callable[[], object]) -> None:
        """Calls `call` whenever the option `key` changes."""
        self.changed.connect(lambda changed: call() if changed == key else None)

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __setitem__(self, key: str, value: Any) -> None:
        if value != self._values[key]:
            self._values[key] = value
            if key in _REMEMBERED:
                settings().setValue(key, value)
            self.changed.emit(key)


def recent_files() -> list[str]:
    stored = settings().value("recent", [], list)
    return [str(path) for path in stored] if isinstance(stored, list) else []


def add_recent_file(path: str) -> None:
    settings().setValue("recent", [path, *(other for other in recent_files() if other != path)][:_MAX_RECENT])
