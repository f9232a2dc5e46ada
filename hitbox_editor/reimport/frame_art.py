"""A frame together with what is known of its art."""

from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from hitbox_editor.art.frames import NO_ART, ArtHash, frame_image, parse_art_hash
from hitbox_editor.importers.source import Source
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError

NO_SOURCE = Source(())


@dataclass(frozen=True)
class FrameArt:
    frame: Frame
    seen: ArtHash | None
    """The art that the frame had when it was last read."""
    fitted: ArtHash | None = None
    """The art that its hull was made for."""

    @property
    def digest(self) -> str | None:
        """The digest of `seen`, or None if the frame is blank or its art unknown."""
        return self.seen.digest if self.seen and self.seen != NO_ART else None

    @cached_property
    def pixels(self) -> Image.Image | None:
        """The frame's image, or None if it cannot be read. Kept, so that a replay sees the same pixels."""
        try:
            return frame_image(self.frame)
        except HitboxError:
            return None


def recorded_art(frame: Frame, source: Source = NO_SOURCE) -> FrameArt:
    """Returns what a document and its source record say of a frame's art, without reading it."""
    fitted = parse_art_hash(frame.art_hash)
    seen = None if frame.gone else parse_art_hash(source.art.get(frame.name))
    return FrameArt(frame, seen or fitted, fitted)
