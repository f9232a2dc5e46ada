"""A frame's art as a Qt image."""

from collections import OrderedDict

from PIL import Image
from PySide6.QtGui import QImage

from hitbox_editor.art.frames import frame_image
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError

_CACHE_BYTES = 64 << 20
_cache: OrderedDict[object, QImage | str] = OrderedDict()


def to_qimage(image: Image.Image) -> QImage:
    pixels = image.convert("RGBA").tobytes()
    view = QImage(pixels, image.width, image.height, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def art_of(frame: Frame) -> QImage | None:
    """Returns the unrotated, untrimmed art, or None if it cannot be read. For the GUI thread only."""
    found = _read(frame)
    return found if isinstance(found, QImage) else None


def art_error(frame: Frame) -> str | None:
    """Returns why a frame's art cannot be read, or None if it can."""
    found = _read(frame)
    return found if isinstance(found, str) else None


def forget_art() -> None:
    _cache.clear()


def _read(frame: Frame) -> QImage | str:
    key = frame.art_key()
    if key not in _cache:
        try:
            _cache[key] = to_qimage(frame_image(frame))
        except HitboxError as error:
            _cache[key] = str(error)
        while len(_cache) > 256 or (len(_cache) > 4 and _held_bytes() > _CACHE_BYTES):
            _cache.popitem(last=False)
    _cache.move_to_end(key)
    return _cache[key]


def _held_bytes() -> int:
    return sum(image.sizeInBytes() for image in _cache.values() if isinstance(image, QImage))
