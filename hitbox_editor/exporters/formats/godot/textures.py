"""The images that a Godot file points at: the art's own, or a PNG copy where Godot cannot use that."""

from pathlib import Path

from PIL import ExifTags, Image

from hitbox_editor.art.frames import without_colour
from hitbox_editor.art.images import read_image
from hitbox_editor.exporters.base import Job
from hitbox_editor.exporters.formats.godot.syntax import Call, Scene
from hitbox_editor.exporters.pictures import add_picture, art_folder
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import state_path

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP", ".tga": "TGA"}

Texture = tuple[Call | None, tuple[int, int]]
"""A reference to a texture, and its size."""


def resource_path(job: Job, file: Path) -> str:
    """Return a file's `res://` path, or its path from the output if that is in no project."""
    project = _project(job)
    return f"res://{state_path(file, project)}" if project else state_path(file, job.path.parent)


def _project(job: Job) -> Path | None:
    return next((folder for folder in job.path.parents if (folder / "project.godot").is_file()), None)


def _is_read_alike(image: Path) -> bool:
    """Return whether Godot sees our pixels. It goes by the suffix, and knows no animation or orientation."""
    try:
        with Image.open(image, formats=[_FORMATS[image.suffix.lower()]]) as opened:
            is_upright = opened.getexif().get(ExifTags.Base.Orientation, 1) == 1
            return is_upright and opened.mode != "CMYK" and not getattr(opened, "is_animated", False)
    except (KeyError, OSError):
        return False


class Textures:
    """Adds each image to a file once."""

    def __init__(self, job: Job, scene: Scene) -> None:
        self._job, self._scene = job, scene
        self._sheets: dict[object, Texture] = {}
        self._copied: list[str] = []

    def sheet(self, frame: Frame) -> Texture:
        """Return the whole image that a frame lies on. There is no texture if that cannot be read."""
        key = (frame.image, frame.image_frame, frame.transparent, frame.without_layers)
        if key not in self._sheets:
            self._sheets[key] = self._read(frame, frame.image) if frame.image else (None, (0, 0))
        return self._sheets[key]

    def copy(self, name: str, pixels: Image.Image) -> Call:
        """Return the texture of a new PNG file."""
        self._copied.append(name)
        file = add_picture(self._job, f"{len(self._copied)}_{Path(name).stem}", pixels)
        return self._add(self._job.path.parent / file)

    def warn_of_copies(self) -> None:
        why = "being outside the project, or not as Godot would read them"
        self._job.warn(f"copied as PNG into {art_folder(self._job)}, {why}", self._copied)

    def _read(self, frame: Frame, image: Path) -> Texture:
        try:
            pixels = read_image(image, frame.image_frame or 0, frame.without_layers)
        except HitboxError as error:
            self._job.warnings.append(f"a texture is missing: {error}")
            return None, (0, 0)
        if frame.transparent:
            pixels = without_colour(pixels.copy(), frame.transparent)
        project = _project(self._job)
        if (project and not image.is_relative_to(project)) or frame.transparent or not _is_read_alike(image):
            return self.copy(image.name, pixels), pixels.size
        return self._add(image), pixels.size

    def _add(self, image: Path) -> Call:
        return self._scene.add_external("Texture2D", resource_path(self._job, image))
