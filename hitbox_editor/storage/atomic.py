"""The one function through which every file is written."""

import contextlib
import errno
import os
import secrets
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from time import sleep

from hitbox_editor.runtime.errors import HitboxError

# On Windows a virus scanner or a sync client holds a file for a moment after it changes.
_DELAYS_S = (0, 0.05, 0.1, 0.2, 0.4)


def write_atomic(
    path: Path, data: bytes, *, protect: Iterable[Path] = (), last_check: Callable[[], None] | None = None
) -> None:
    """Write a file completely or not at all, creating its folder if needed.

    An existing file keeps its permissions, and a symbolic link is written through. Raises
    `HitboxError`, with the old file untouched, on any failure or if `path` is one of `protect`.
    `last_check` runs just before the file is replaced, and may raise to keep it.
    """
    refuse_overwriting(path, protect)
    try:
        _write(Path(os.path.realpath(path)), data, last_check)
    except HitboxError:
        raise
    except (OSError, ValueError) as error:
        raise HitboxError(f"{path}: cannot write: {getattr(error, 'strerror', None) or error}") from error


def refuse_overwriting(path: Path, inputs: Iterable[Path]) -> None:
    """Raise `HitboxError` if `path` is one of the inputs, under any name."""
    for source in inputs:
        with contextlib.suppress(OSError):
            if os.path.samefile(path, source):
                raise HitboxError(f"{path}: is one of the inputs; choose another name for the output")


def _write(target: Path, data: bytes, last_check: Callable[[], None] | None) -> None:
    mode = None
    with contextlib.suppress(FileNotFoundError):
        mode = target.stat().st_mode
    if mode is not None and not stat.S_ISREG(mode):
        raise OSError(errno.EISDIR, "it is a folder" if stat.S_ISDIR(mode) else "it is not a regular file")
    if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "the file is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    # A short name, as Windows may limit a path to 259 characters.
    temporary = target.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(temporary, stat.S_IMODE(mode))
        _replace(temporary, target, last_check)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def _replace(temporary: Path, target: Path, last_check: Callable[[], None] | None) -> None:
    for wait in _DELAYS_S:
        sleep(wait)
        # Before each try, since the program that held the file may have written it.
        if last_check is not None:
            last_check()
        with contextlib.suppress(PermissionError):
            return os.replace(temporary, target)
    raise OSError(errno.EACCES, "another program has it open, or you may not replace it")
