"""PyInstaller's recipe, which `build.py` runs: one folder with two programs, and on macOS an .app."""

import sys
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parents[1])]

import contents
import licences

from hitbox_editor import __version__
from hitbox_editor.gui.widgets.icons import app_picture

work = Path(workpath)
icon = str(work / "icon.png")
app_picture(1024).save(icon)

found = Analysis(
    ["launch.py"],
    pathex=[str(contents.ROOT)],
    hiddenimports=contents.modules(),
    datas=list(contents.data_files()),
    excludes=contents.EXCLUDED_MODULES,
    hookspath=[str(Path(SPECPATH) / "hooks")],
)
files = list(filter(contents.is_needed, found.binaries + found.datas))
licences.gather([*found.scripts, *found.pure, *files], work / "licences")
if sys.platform == "darwin":  # An .app is moved without the folder around it.
    files += Tree(str(work / "licences"), "licences")

own_icon = None if sys.platform == "linux" else icon
code = PYZ(found.pure)
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=own_icon, upx=False)
    for name, console in (("hitbox-editor", True), ("Hitbox Editor", False))
]
folder = COLLECT(*programs, files, name="hitbox-editor", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Hitbox Editor.app",
        icon=icon,
        version=__version__,
        bundle_identifier="hitbox-editor.editor",
        info_plist={
            "CFBundleExecutable": "Hitbox Editor",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            # Sheets come with data files of many kinds. "Alternate" never takes a kind from its usual program.
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Sprites, sheets and hitboxes",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.image", "public.json", "public.data", "public.folder"],
                }
            ],
        },
    )
