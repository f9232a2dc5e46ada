"""A frame together with what is known of its art."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from PIL import Image

from hitbox_editor.art.frames import NO_ART, ArtHash, art_hash, frame_image, parse_art_hash, without_colour
from hitbox_editor.art.shapes import ShapeHash, parse_shape_hash, shape_hash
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
    _keyed: dict[str, "FrameArt"] = field(default_factory=dict, init=False, compare=False)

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

    @cached_property
    def shape(self) -> ShapeHash | None:
        """The shape of `pixels`."""
        return shape_hash(self.pixels) if self.pixels else None

    @property
    def fitted_shape(self) -> ShapeHash | None:
        """The shape of the art that its hull was made for, if that was recorded."""
        return parse_shape_hash(self.frame.shape_hash) if self.frame.art_hash else None

    def takes_a_key(self) -> bool:
        """Returns whether a colour key that was found here still applies: the art has no transparency yet."""
        if self.frame.transparent is not None:
            return False
        is_padded = self.frame.trim_offset is not None
        return is_padded or not self.pixels or self.pixels.getchannel("A").getextrema() == (255, 255)

    def keyed(self, colour: str) -> "FrameArt":
        """Returns this art without a colour."""
        if colour not in self._keyed:
            pixels = self.pixels and without_colour(self.pixels.copy(), colour)
            frame = replace(self.frame, background=colour, transparent=colour)
            self._keyed[colour] = FrameArt(frame, parse_art_hash(art_hash(pixels)) if pixels else None)
            vars(self._keyed[colour])["pixels"] = pixels
        return self._keyed[colour]


def comparable(old: FrameArt, new: FrameArt) -> tuple[FrameArt, FrameArt]:
    """Returns the pair with hashes that differ only where the art's shape or position does.

    A source knows nothing of a colour key that was detected here, and a palette swap changes no shape.
    """
    if old.frame.has_own_key() and old.frame.background and new.takes_a_key():
        is_same, new = old.seen == new.seen, new.keyed(old.frame.background)
        old = FrameArt(old.frame, new.seen if is_same else old.fitted, old.fitted)
    fitted, seen = old.fitted, new.seen
    if (
        fitted
        and seen
        and fitted.digest != seen.digest
        and old.fitted_shape
        and old.fitted_shape == new.shape
    ):
        recoloured = fitted._replace(digest=seen.digest)
        old = FrameArt(old.frame, recoloured, recoloured)
    return old, new


def recorded_art(frame: Frame, source: Source = NO_SOURCE) -> FrameArt:
    """Returns what a document and its source record say of a frame's art, without reading it."""
    fitted = parse_art_hash(frame.art_hash)
    seen = None if frame.gone else parse_art_hash(source.art.get(frame.name))
    return FrameArt(frame, seen or fitted, fitted)
