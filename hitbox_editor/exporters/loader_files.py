"""The loaders that go beside an export.

The first line of a written loader holds a digest of the rest. That tells an untouched loader from an
older release, which is replaced, from one that the user has edited, which is kept.
"""

import hashlib
import re
from importlib import resources
from pathlib import Path

_HEADER = re.compile(rb"[^\n]*hitbox-editor loader ([0-9a-f]{12})[^\n]*\n(.*)", re.DOTALL)


def read_loader(name: str) -> bytes:
    """Return a file of `loaders/`."""
    return _with_lf((resources.files("hitbox_editor.exporters") / "loaders" / name).read_bytes())


def loader_bytes(name: str, source: bytes | None = None) -> bytes:
    """Return `source`, or else the file of `loaders/` with that name, under a line with its digest."""
    body = read_loader(name) if source is None else source
    comment = {".lua": "--", ".gd": "#"}.get(Path(name).suffix, "//")
    header = f"{comment} hitbox-editor loader {digest(body)}. Yours to edit: exports then leave it alone.\n"
    return header.encode() + body


def is_replaceable(path: Path) -> bool:
    """Return whether the path is free, or holds an unedited loader from any release."""
    if not path.exists():
        return True
    try:
        match = _HEADER.fullmatch(_with_lf(path.read_bytes())) if path.is_file() else None
    except OSError:
        return False
    return match is not None and match[1].decode() == digest(match[2])


def _with_lf(text: bytes) -> bytes:
    """Normalise line ends, since a checkout on Windows changes them without any edit."""
    return text.replace(b"\r\n", b"\n")


def digest(body: bytes) -> str:
    """Return a short hash of a text, whatever its line ends."""
    return hashlib.sha256(_with_lf(body)).hexdigest()[:12]
