"""Telling a retouched frame from one that was inserted beside it, when the old pixels are gone."""

from hitbox_editor.art.frames import NO_ART
from hitbox_editor.reimport.frame_art import FrameArt, comparable
from hitbox_editor.reimport.similarity import hull_fit

_MOST_DRIFT = 2
"""Pixels by which a retouch may move the sides of the art's bounding box, in all."""
_MOST_GROWTH = 0.05
"""The fraction of its visible pixels that art may gain or lose by a retouch."""
_DRIFT_COST = 0.02
"""What a pixel of drift counts for, against a fraction of the art's area."""


def retouch_distance(old: FrameArt, new: FrameArt) -> float | None:
    """Returns 0 if the art is the old frame's or has its shape, more the more it differs, None if too much.

    It goes by the recorded shape or, without one, by how well the hull fits.
    """
    if old.frame.size != new.frame.size:
        return None
    old, new = comparable(old, new)
    before, after = old.fitted or old.seen, new.seen
    if before is None or after is None or NO_ART in (before, after):
        return None
    drift = abs(before.left - after.left) + abs(before.top - after.top)
    if drift > _MOST_DRIFT or new.pixels is None or new.shape is None:
        return None
    if (shape := old.fitted_shape) is None:
        return _DRIFT_COST * drift + 1 - hull_fit(old.frame, new.pixels)
    if shape == new.shape:
        return _DRIFT_COST * drift
    drift += abs(before.left + shape.width - after.left - new.shape.width)
    drift += abs(before.top + shape.height - after.top - new.shape.height)
    change = abs(shape.pixels - new.shape.pixels)
    if drift > _MOST_DRIFT or change > max(_MOST_DRIFT, _MOST_GROWTH * shape.pixels):
        return None
    return _DRIFT_COST * drift + (change + 1) / (shape.pixels + 1)
