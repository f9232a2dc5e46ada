"""What the Auto-fit panel runs on a worker thread."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from hitbox_editor.art.frames import frame_image
from hitbox_editor.autofit.frame import (
    FitOptions,
    cap_note,
    circle_accuracies,
    fit_frame,
    frame_background,
    frame_mask,
    measure_frame,
)
from hitbox_editor.edits.vertices import unlocked
from hitbox_editor.gui.canvas.backdrop import EXCESS, MISSED
from hitbox_editor.gui.widgets.pixels import to_qimage
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError


def fitted(
    frame: Frame, options: FitOptions, name: str, max_circles: int
) -> tuple[Frame, list[float], str | None]:
    """Returns the frame with its zone fitted, the IoU for each count of several circles, and `cap_note`."""
    if (old := frame.zone(name)) is not None:
        unlocked(old)
    image = frame_image(frame)
    result = fit_frame(frame, image, options, name)
    zone = result.zone(name)
    if zone is None or zone.is_empty():
        if options.shape == "tile" and frame_mask(frame, image, options).any():
            raise HitboxError("This tile has only specks. To make them collide, fit an outline.")
        raise HitboxError("There are no solid pixels to fit. Try a lower alpha.")
    # The editor keeps a mirrored hull mirrored, whatever the fit.
    twins = {each.name: each.twin for each in frame.zones}
    result = replace(result, zones=tuple(replace(each, twin=twins.get(each.name)) for each in result.zones))
    curve = circle_accuracies(frame, image, options, max_circles) if options.shape == "circles" else []
    return result, curve, cap_note(frame, image, options)


def detected_background(frame: Frame) -> str | None:
    """Returns the `#rrggbb` that a fit would take as the frame's background, if any."""
    try:
        colour = frame_background(frame, frame_image(frame), FitOptions())
    except HitboxError:
        return None
    return colour and f"#{bytes(colour).hex()}"


def measured(
    frame: Frame, options: FitOptions, names: Collection[str], overlay: bool
) -> tuple[str, QImage | None]:
    """Returns a line on how well the zones fit and, with `overlay`, an image of missed and extra pixels."""
    fit = measure_frame(frame, frame_image(frame), options, names)
    line = f"{fit.iou:.1%} fit · {fit.missed_area:,.0f} px missed · {fit.excess_area:,.0f} extra"
    if not overlay:
        return line, None
    pixels = np.empty((*fit.missed.shape, 4), np.uint8)
    pixels[..., :3] = np.where((fit.missed > 0)[..., None], MISSED, EXCESS)
    pixels[..., 3] = np.sqrt(np.clip(fit.missed + fit.excess, 0, 1)) * 255
    return line, to_qimage(Image.fromarray(pixels))
