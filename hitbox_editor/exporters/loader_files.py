"""The loaders that go beside an export.

The first line of a written loader holds a digest of the rest. That tells an untouched loader from an
older release, which is replaced, from one that the user has edited, which is kept.
"""

import hashlib
import re
from importlib import resources
from pathlib import Path

_STAMP = re.compile(rb"[^\n]*hitbox-editor loader ([0-9a-f]{12})[^\n]*\n(.*)", re.DOTALL)


def loader_bytes(name: str) -> bytes:
    body = _plain((resources.files("hitbox_editor.exporters") / "loaders" / name).read_bytes())
    comment = "--" if name.endswith(".lua") else "//"
    stamp = f"{comment} hitbox-editor loader {_digest(body)}. Yours to edit: exports then leave it alone.\n"
    return stamp.encode() + body


def is_replaceable(path: Path) -> bool:
    """Whether nothing is there, or a loader as some release wrote it."""
    if not path.exists():
        return True
    try:
        stamped = _STAMP.fullmatch(_plain(path.read_bytes())) if path.is_file() else None
    except OSError:
        return False
    return stamped is not None and stamped[1].decode() == _digest(stamped[2])


def _plain(text: bytes) -> bytes:
    """A checkout on Windows changes the line ends, which is no edit."""
    return text.replace(b"\r\n", b"\n")


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]
