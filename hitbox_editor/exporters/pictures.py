"""Art that an engine cannot use directly, written as PNG files in a folder beside the export."""

import io

from PIL import Image

from hitbox_editor.exporters.base import Job
from hitbox_editor.model.names import file_name


def art_folder(job: Job) -> str:
    return file_name(f"{job.path.name.replace('.', '_')}_art")


def add_picture(job: Job, name: str, image: Image.Image) -> str:
    """Add the image to the export. Returns its path from the output's folder."""
    data = io.BytesIO()
    image.save(data, "PNG", icc_profile=None)
    relative = f"{art_folder(job)}/{file_name(name)}.png"
    job.pictures[relative] = data.getvalue()
    return relative
