"""What goes into a bundle, by rule, so that a new module or data file needs no entry here."""

import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

Entry = tuple[str, str, str]
"""A row of PyInstaller's tables: the name in the bundle, the source and the kind."""

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "hitbox_editor"

EXCLUDED_MODULES = [
    # For games, or for the tests, which may share the environment.
    *("numba", "llvmlite", "pygame", "pymunk", "hitbox_editor.adapters", "hitbox_editor.runtime.compiled"),
    *("pytest", "hypothesis", "mypy", "setuptools", "cffi"),
    # What the libraries import for features that the editor does not use.
    *("tkinter", "ssl", "bz2", "lzma", "sqlite3", "readline", "curses", "_uuid", "pydoc", "pdb", "doctest"),
    *("PySide6.QtNetwork", "PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageQt"),
    *("numpy.f2py", "numpy.testing", "pygments", "markdown_it"),
]

_PART_OF_WINDOWS = re.compile(r"(api-ms-.*|ucrtbase|icu(uc|in|dt)?\d*|mscms|bcryptprimitives)\.dll", re.I)
_SOFTWARE_OPENGL = "opengl32sw.dll"
_NOT_ON_EVERY_DESKTOP = re.compile(r"lib(python|ffi|xcb-(cursor|icccm|image|keysyms|render-util|util))")


def modules() -> list[str]:
    """Returns every module, since subcommands, importers, numpy and shapely are imported by name."""
    names = (
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in sorted(PACKAGE.rglob("*.py"))
    )
    return ["numpy", "shapely", *(name for name in names if not name.startswith(tuple(EXCLUDED_MODULES)))]


def data_files() -> Iterator[tuple[str, str]]:
    """Yields each file, with its folder in the bundle: a wheel's data, and the sources that games copy."""
    for path in sorted(PACKAGE.rglob("*")):
        is_data = path.suffix != ".py" or path.is_relative_to(PACKAGE / "runtime")
        if path.is_file() and is_data and "__pycache__" not in path.parts:
            yield str(path), str(path.parent.relative_to(ROOT))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for source, target in project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].items():
        yield str(ROOT / source), target


def is_needed(entry: Entry) -> bool:
    """Returns False for a file that the editor never loads, or that the user's system has."""
    name, source, kind = Path(entry[0]), Path(entry[1]), entry[2]
    if "translations" in name.parts or name.name == _SOFTWARE_OPENGL or _PART_OF_WINDOWS.fullmatch(name.name):
        return False
    # The desktop's own drivers and themes fail to load beside older copies of its libraries.
    if sys.platform == "linux" and kind == "BINARY" and _is_the_systems(source):
        return _NOT_ON_EVERY_DESKTOP.match(name.name) is not None
    return True


def _is_the_systems(library: Path) -> bool:
    return (
        re.fullmatch(r"(/usr)?/lib(64)?(/[^/]+-linux-[^/]+)?", os.path.normpath(library.parent)) is not None
    )
