"""What the image readers and the importers share: the default frame duration and the size limit."""

from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_PIXELS

DEFAULT_DURATION_MS = 100
"""For a frame whose source gives no duration. Browsers show a GIF frame of 0 ms for as long."""


def check_size(size: tuple[int, int], what: object) -> None:
    """Raise `HitboxError`, starting with `what`, if an image of this size is past the limit."""
    if size[0] * size[1] > MAX_PIXELS:
        raise HitboxError(f"{what}: {size[0]}x{size[1]} is more than the limit of {MAX_PIXELS:,} pixels")
