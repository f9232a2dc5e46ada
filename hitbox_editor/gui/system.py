"""Detects a missing display or library on Linux before Qt would abort. Imports no Qt itself."""

import ctypes
import importlib.util
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from hitbox_editor.runtime.errors import HitboxError

PACKAGES = {
    "libGL.so.1": ("libgl1", "mesa-libGL"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
"""What Qt needs on any Linux, each with its package on Debian or Ubuntu and on Fedora."""
X11_PACKAGES = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def check_system() -> None:
    """Raises `HitboxError` with what to install or set if Qt could not start here."""
    spec = importlib.util.find_spec("PySide6")
    if spec is None or spec.origin is None:
        raise HitboxError("the editor needs Qt: python -m pip install PySide6-Essentials")
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    on_x11 = platform == "xcb"
    qt = Path(spec.origin).parent / "Qt"
    fault = _load_error(qt / ("plugins/platforms/libqxcb.so" if on_x11 else "lib/libQt6Gui.so.6"))
    if fault is not None:
        packages = PACKAGES | X11_PACKAGES if on_x11 else PACKAGES
        raise HitboxError(_advice(fault, [name for name in packages if _load_error(name)]))
    if on_x11 and not _can_open_display():
        display = os.environ.get("DISPLAY")
        cause = f"the display {display} cannot be opened" if display else "DISPLAY is not set"
        raise HitboxError(f"the editor needs a display, but {cause}; the subcommands work without one")


def _load_error(library: Path | str) -> str | None:
    # A Qt that a distribution built lies elsewhere, and the package manager installs its dependencies.
    if isinstance(library, Path) and not library.exists():
        return None
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        return str(error)
    return None


def _advice(fault: str, missing: Iterable[str]) -> str:
    packages = [(PACKAGES | X11_PACKAGES)[name] for name in missing]
    if not packages:
        library = re.search(r"lib[\w.+-]+\.so[\d.]*", fault)
        return (
            f"Qt cannot load ({fault}); install the system package that has {library[0] if library else 'it'}"
        )
    debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*packages, strict=True))
    return f"Qt needs system libraries: sudo apt install {debian} (on Fedora: sudo dnf install {fedora})"


def _can_open_display() -> bool:
    if not os.environ.get("DISPLAY"):
        return False
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True
    xcb.xcb_connect.restype = ctypes.c_void_p
    # It stays open: an X server that loses its only client resets, and would refuse Qt's connection.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


if __name__ == "__main__":
    try:
        check_system()
    except HitboxError as error:
        sys.exit(f"error: {error}")
