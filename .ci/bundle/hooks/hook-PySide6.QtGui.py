"""Takes only the plugins that the editor uses, so that PyInstaller never gathers the others' libraries."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# Pillow reads the art, and the style is Fusion, which is built in. SVG serves Linux's file dialogs.
_USED = re.compile(
    r"platforms/(lib)?q(windows|cocoa|xcb|wayland(-generic)?|offscreen)"
    r"|platformthemes/.*|platforminputcontexts/lib(compose|ibus).*"
    r"|wayland-shell-integration/libxdg-shell|wayland-decoration-client/.*"
    r"|(iconengines|imageformats)/(lib)?qsvg(icon)?"
)

hiddenimports, _plugins, _translations = add_qt6_dependencies(__file__)
binaries = [
    (file, folder) for file, folder in _plugins if _USED.fullmatch(f"{Path(folder).name}/{Path(file).stem}")
]
