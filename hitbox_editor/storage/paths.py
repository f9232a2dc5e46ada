"""Converting between the paths written in files and the paths on this disk."""

import contextlib
import glob
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from hitbox_editor.runtime.errors import HitboxError, brief

Stamp = tuple[int, ...] | None

SUFFIX = ".hitbox.json"
_PACKAGE = Path(__file__).resolve().parent.parent


def as_path(path: object) -> Path:
    """Returns a caller's string or path as a `Path`. Raises `HitboxError` for anything else."""
    if not isinstance(path, str | os.PathLike) or path == "" or "\0" in str(path):
        raise HitboxError(f"expected a path, found {brief(path)}")
    return Path(path)


def absolute(path: Path | str) -> Path:
    """Return the absolute path, with `..` resolved but symbolic links left as they are.

    Windows and macOS find a file by any letter case, but a packed game and Linux do not, so each part that
    exists takes the case that it has on the disk.
    """
    typed = Path(os.path.abspath(path))
    found, parts = typed.anchor, typed.parts
    for index, part in enumerate(parts[1:], 1):
        if (stamp := file_stamp(found)) is None:
            return Path(found, *parts[index:])
        folder, found = found, os.path.join(found, part)
        if (name := _listing(folder, stamp).get(part.casefold(), part)) != part:
            with contextlib.suppress(OSError):
                if os.path.samestat(os.lstat(found), os.lstat(os.path.join(folder, name))):
                    found = os.path.join(folder, name)
    return Path(found)


@lru_cache(maxsize=256)
def _listing(folder: str, _stamp: Stamp) -> dict[str, str]:
    """Return a folder's names by their folded case. The stamp ends the caching when the folder changes."""
    try:
        return {name.casefold(): name for name in os.listdir(folder)}
    except OSError:
        return {}


def expand_wildcards(paths: Iterable[Path]) -> list[Path]:
    """Expand `*` and `?`. A pattern that matches nothing stays, to be reported as missing."""
    expanded: list[Path] = []
    for path in paths:
        text = str(path)
        is_pattern = ("*" in text or "?" in text) and not glob.glob(glob.escape(text))
        matches = sorted(glob.glob(text.replace("[", "[[]"), recursive=True)) if is_pattern else []
        expanded += [Path(match) for match in matches] or [path]
    return list(dict.fromkeys(expanded))


def hitbox_files(paths: Iterable[Path]) -> list[Path]:
    """Expand wildcards, and each folder to the hitbox files under it. A folder with none stays as it is."""
    inside = (
        (sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else []) or [path]
        for path in expand_wildcards(paths)
    )
    return list(dict.fromkeys(file for files in inside for file in files))


def stem_of(path: Path) -> str:
    """Return the name without its suffix: `ship` for `ship.png`, `ship.png.meta` and `ship.hitbox.json`."""
    if path.name.lower().endswith((".meta", ".atlas.txt")):
        return Path(path.stem).stem
    return path.name[: -len(SUFFIX)] if path.name.lower().endswith(SUFFIX) else path.stem


def hitbox_name(path: Path) -> str:
    """Return the name of the hitbox file for an image, a sheet or a folder of frames."""
    full = absolute(path)
    return (full.name if os.path.isdir(full) else stem_of(full)) + SUFFIX


def hitbox_beside(path: Path) -> Path:
    """Return the path of the hitbox file that belongs to an image, a sheet or a folder of frames."""
    wanted = path.with_name(hitbox_name(path))
    return any_case(wanted) or wanted


def bundled(folder: str) -> Path:
    """Return `sample_sprites` or `schemas`: inside the installed package, or beside a checkout's."""
    installed = _PACKAGE / "_data" / folder
    return installed if installed.is_dir() else _PACKAGE.parent / folder


def file_stamp(path: Path | str) -> Stamp:
    """Return a value that changes when the file is modified or replaced, or None if there is no file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def is_held(path: Path) -> bool:
    """Return whether another program keeps a file from being read, as on Windows while it writes one."""
    try:
        if os.path.isfile(path):
            os.close(os.open(path, os.O_RDONLY))
    except OSError as error:
        return isinstance(error, PermissionError) and os.access(path, os.R_OK)
    return False


def any_case(path: Path) -> Path | None:
    """Return the path if it exists, else the only one that differs from it just in case, else None."""
    if os.path.exists(path):
        return path
    if path.parent == path:
        return None
    # A loop, not recursion: a path from a file can have any number of parts.
    found = Path(path.anchor)
    for part in path.parts[1 if path.anchor else 0 :]:
        if not os.path.exists(found / part):
            matches = []
            with contextlib.suppress(OSError):
                matches = [name for name in os.listdir(found) if name.casefold() == part.casefold()]
            if len(matches) != 1:
                return None
            part = matches[0]
        found /= part
    return found


def find_file(stated: str, folder: Path) -> Path:
    """Resolve a path written in a data file. If no such file exists, return the path as written.

    Accepts backslashes and another letter case, and looks for the bare name in `folder` last.
    """
    text = stated.replace("\\", "/").replace("\0", "")
    path = absolute(folder / text)
    found = any_case(path) or any_case(absolute(folder / path.name))
    if found is not None and found.is_file():
        return found
    on_another_system = PureWindowsPath(text).is_absolute() and not Path(text).is_absolute()
    return Path(text) if on_another_system else path


def state_path(path: Path, folder: Path | None) -> str:
    """Return the path to write in a file: relative to `folder` with `/`, or absolute on another drive."""
    if path.is_absolute():
        path = absolute(path)
        with contextlib.suppress(ValueError):
            path = path if folder is None else Path(os.path.relpath(path, absolute(folder)))
    return path.as_posix()
