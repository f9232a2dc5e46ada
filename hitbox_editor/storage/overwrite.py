"""The rule that keeps commands from destroying work.

A command replaces only its own earlier output, and only while that is still as the command read it.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.hitbox_file import file_digest


@dataclass(frozen=True, slots=True)
class Claim:
    """The right to write a file, for as long as nothing else changes it."""

    path: Path
    digest: str | None
    """Of the file when it was claimed; None if there was none."""

    def allow(self, objection: Callable[[], str | None], force: bool) -> None:
        """Raises `HitboxError` if the file holds something, `objection` says what, and `force` is false."""
        if not force and holds_something(self.path) and (why := objection()):
            raise refusal(self.path, why)

    def write(self, data: bytes) -> None:
        """Writes atomically. Raises `HitboxError` if the file has changed since it was claimed."""

        def check() -> None:
            if file_digest(self.path) not in (self.digest, None):
                raise HitboxError(
                    f"{self.path}: not written, as something else changed it meanwhile, "
                    "which not even --force overwrites; run the command again"
                )

        write_atomic(self.path, data, last_check=check)


def holds_something(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0


def refusal(path: Path, why: str) -> HitboxError:
    """Returns the error for a file that only `--force` replaces."""
    return HitboxError(f"{path}: {why}; choose another name for the output, or give --force")


def claim(path: Path) -> Claim:
    """Returns a claim on an output. Take it before reading the file."""
    return Claim(path, file_digest(path) if os.path.isfile(path) else None)
