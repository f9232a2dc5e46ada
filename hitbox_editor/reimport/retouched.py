"""Telling a retouched frame from one that was inserted beside it, when the old pixels are gone."""

from hitbox_editor.art.frames import NO_ART
from hitbox_editor.reimport.frame_art import FrameArt, comparable
from hitbox_editor.reimport.similarity import hull_fit

_MOST_DRIFT = 2
"""Pixels by which a retouch may move the sides of the art's bounding box, in all."""
_MOST_STRAYS = 2
"""Stray pixels that a retouch adds or erases. They move one side on each axis, by any distance."""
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
    if new.pixels is None or new.shape is None:
        return None
    left, top = abs(before.left - after.left), abs(before.top - after.top)
    if (shape := old.fitted_shape) is None or shape == new.shape:
        if left + top > _MOST_DRIFT:
            return None
        return _DRIFT_COST * (left + top) + (0 if shape else 1 - hull_fit(old.frame, new.pixels))
    right = abs(before.left + shape.width - after.left - new.shape.width)
    bottom = abs(before.top + shape.height - after.top - new.shape.height)
    drift, change = left + top + right + bottom, abs(shape.pixels - new.shape.pixels)
    if 0 < change <= _MOST_STRAYS and not (left and right) and not (top and bottom):
        drift = min(drift, 1)
    if drift > _MOST_DRIFT or change > max(_MOST_DRIFT, _MOST_GROWTH * shape.pixels):
        return None
    return _DRIFT_COST * drift + (change + 1) / (shape.pixels + 1)
