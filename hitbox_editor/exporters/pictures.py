"""Art that an engine cannot use directly, written as PNG files in a folder beside the export."""

import io
from functools import cache
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from hitbox_editor.art.frames import without_colour
from hitbox_editor.art.images import read_image
from hitbox_editor.exporters.base import Job
from hitbox_editor.exporters.own_output import PICTURE_MARK
from hitbox_editor.model.names import file_name
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import state_path


def art_folder(job: Job) -> str:
    return file_name(f"{job.path.name.replace('.', '_')}_art")


def add_picture(job: Job, name: str, image: Image.Image) -> str:
    """Add the image to the export. Returns its path from the output's folder."""
    data, info = io.BytesIO(), PngInfo()
    info.add_text("Software", PICTURE_MARK)
    image.save(data, "PNG", icc_profile=None, pnginfo=info)
    relative = f"{art_folder(job)}/{file_name(name)}.png"
    job.pictures[relative] = data.getvalue()
    return relative


def image_paths(job: Job) -> dict[str, str | None]:
    """Return each frame's image path by its name: that of a PNG copy where the file shows more than the art.

    Engines know nothing of a colour key, nor of the Aseprite layers that hold boxes.
    """
    copied: list[str] = []

    @cache
    def path(image: Path, index: int | None, key: str | None, without: tuple[str, ...]) -> str:
        if key or without:
            try:
                pixels = read_image(image, index or 0, without)
            except HitboxError as error:
                job.warnings.append(f"the image is named as it is, though not all of it is art: {error}")
            else:
                copied.append(image.name)
                pixels = without_colour(pixels.copy(), key) if key else pixels
                return add_picture(job, f"{len(copied)}_{image.stem}", pixels)
        return state_path(image, job.path.parent)

    paths = {
        frame.name: path(frame.image, frame.image_frame, frame.transparent, frame.without_layers)
        if frame.image
        else None
        for frame in job.document.frames
    }
    job.warn(f"copied as PNG into {art_folder(job)}, without the colour key or box layers", copied)
    return paths
