"""Image files as RGBA pixels, recognised by content and cached until they change."""

import contextlib
import os
import stat
import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image, ImageChops, ImageOps, UnidentifiedImageError

from hitbox_editor.art.base import DEFAULT_DURATION_MS, check_size
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_FRAMES, MAX_PIXELS, MAX_UNPACKED_BYTES
from hitbox_editor.runtime.reading.text import reading
from hitbox_editor.storage.paths import Stamp, file_stamp

CACHE_BYTES = 512 * 1024 * 1024
"""Decoded pixels kept for reuse: eight 4096x4096 sheets. The latest file is kept whatever its size."""

IMAGE_SUFFIXES = (
    *(".png", ".apng", ".gif", ".webp", ".jpg", ".jpeg"),
    *(".bmp", ".tga", ".tif", ".tiff", ".qoi", ".dds", ".psd"),
)

_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "WEBP", "TIFF", "QOI", "DDS", "PSD", "TGA")
"""The formats that artists use. No file is handed to Pillow's other decoders."""
_ANIMATED = ("PNG", "GIF", "WEBP")
_SIGNATURES = (
    *(b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"BM", b"RIFF"),
    *(b"II*\0", b"MM\0*", b"qoif", b"DDS ", b"8BPS"),
)
_DISPOSE_TO_CLEAR, _DISPOSE_TO_PREVIOUS = 1, 2
_ORIENTATION_TAG = 0x0112
_ENTRY_BYTES = 1024
"""The memory that a cached picture takes besides its pixels."""

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
# Pillow warns of odd metadata and of large images; the cases that matter are raised here as errors.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@dataclass(frozen=True, slots=True)
class Picture:
    """An image file with one frame or many, all of one size."""

    size: tuple[int, int]
    durations_ms: tuple[float, ...]
    """One per frame."""
    plays: int
    """How many times the frames play, or 0 for without end."""
    frame: Callable[[int, Collection[str]], Image.Image]
    """A frame by its index, without some Aseprite layers. RGBA, and shared: copy it before changing it."""
    memory_bytes: int


_cache: OrderedDict[Path, tuple[Stamp, Picture]] = OrderedDict()
_cached_bytes = 0
_cache_lock = threading.Lock()
# Threads that want one file wait for a single decode, while other files go on being served.
_decode_locks = tuple(threading.Lock() for _ in range(16))


def is_aseprite(head: bytes) -> bool:
    """Return whether a file's first bytes are those of a binary Aseprite file."""
    return head[4:6] == b"\xe0\xa5"


def is_image(head: bytes) -> bool:
    """Return whether a file's first bytes are those of an image, even a damaged one."""
    return head.startswith(_SIGNATURES) or is_aseprite(head) or _is_targa(head)


def _is_targa(head: bytes) -> bool:
    """Return whether the header's fields are plausible for TGA, which has no signature."""
    if len(head) < 18 or head[2] not in (1, 2, 3, 9, 10, 11) or head[16] not in (1, 8, 15, 16, 24, 32):
        return False
    return head[1] == 1 or (head[1] == 0 and not any(head[3:7]))


def read_head(path: Path, count: int = 32) -> bytes:
    """Return a regular file's first bytes. Raises `HitboxError`, which names the file."""
    with reading(path):
        if not stat.S_ISREG(mode := os.stat(path).st_mode):
            raise HitboxError("a folder, not a file" if stat.S_ISDIR(mode) else "not a file")
        with open(path, "rb") as file:
            return file.read(count)


def read_picture(path: Path) -> Picture:
    """Decode a file, or reuse the result while the file is unchanged. Thread-safe.

    Raises `HitboxError`, which names the file, if it is missing, damaged or past a limit.
    """
    stamp = file_stamp(path)
    if (picture := _cached(path, stamp)) is not None:
        return picture
    with _decode_locks[hash(path) % len(_decode_locks)]:
        if (picture := _cached(path, stamp)) is None:
            _store(path, None)
            picture = _decode(path)
            _store(path, (stamp, picture))
        return picture


def read_image(path: Path, index: int = 0, without_layers: Collection[str] = ()) -> Image.Image:
    """Return one frame as RGBA. It is shared: copy it before changing it. Raises as `read_picture`."""
    picture = read_picture(path)
    if not 0 <= index < len(picture.durations_ms):
        raise HitboxError(f"{path}: has no frame {index}; its last is {len(picture.durations_ms) - 1}")
    return picture.frame(index, without_layers)


def pillow_apng_frame(path: Path, index: int) -> Image.Image | None:
    """Return a frame of an APNG as Pillow alone blends it, or None for any other file."""
    with contextlib.suppress(Exception), Image.open(path, formats=["PNG"]) as image:
        image.seek(index + bool(image.info.get("default_image")))
        return _rgba(image, shared=True)
    return None


def forget_images() -> None:
    """Empty the cache."""
    global _cached_bytes
    with _cache_lock:
        _cache.clear()
        _cached_bytes = 0


def _cached(path: Path, stamp: Stamp) -> Picture | None:
    with _cache_lock:
        entry = _cache.get(path)
        if entry is None or entry[0] != stamp:
            return None
        _cache.move_to_end(path)
        return entry[1]


def _store(path: Path, entry: tuple[Stamp, Picture] | None) -> None:
    global _cached_bytes
    with _cache_lock:
        if (old := _cache.pop(path, None)) is not None:
            _cached_bytes -= old[1].memory_bytes + _ENTRY_BYTES
        if entry is not None:
            _cache[path] = entry
            _cached_bytes += entry[1].memory_bytes + _ENTRY_BYTES
        while _cached_bytes > CACHE_BYTES and len(_cache) > 1:
            _cached_bytes -= _cache.popitem(last=False)[1][1].memory_bytes + _ENTRY_BYTES


def _decode(path: Path) -> Picture:
    head = read_head(path)
    if not head:
        raise HitboxError(f"{path}: the file is empty")
    if head.startswith(b"version https://git-lfs"):
        raise HitboxError(f"{path}: a Git LFS pointer, not the image; run `git lfs pull`")
    if is_aseprite(head):
        return _aseprite(path)
    try:
        # Given a path, Pillow imports one decoder rather than five. But it also memory-maps uncompressed
        # files, which would lock them against the artist's next save. A PNG is always compressed.
        by_name = head.startswith(b"\x89PNG")
        with open(path, "rb") as file, Image.open(path if by_name else file, formats=_FORMATS) as image:
            return _frames(image, path)
    except HitboxError:
        raise
    except Image.DecompressionBombError:
        raise HitboxError(f"{path}: the image has more than the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        cause = "the image is damaged" if is_image(head) else "not an image of a kind that can be read"
        raise HitboxError(f"{path}: {cause}") from None
    except MemoryError:
        raise HitboxError(f"{path}: not enough memory to decode the image") from None
    except Exception as error:  # Pillow's decoders report damage with many kinds of exception.
        raise HitboxError(f"{path}: the image is damaged ({' '.join(str(error).split())[:100]})") from None


def _aseprite(path: Path) -> Picture:
    # Imported here, as drawing needs numpy and most images are not of this kind.
    from hitbox_editor.art.aseprite.draw import draw_frame
    from hitbox_editor.art.aseprite.file import read_sprite

    sprite = read_sprite(path)
    durations = tuple(frame.duration_ms for frame in sprite.frames)
    return Picture(sprite.size, durations, 0, partial(draw_frame, sprite), sprite.memory_bytes)


def _frames(image: Image.Image, path: Path) -> Picture:
    check_size(image.size, path)
    if image.format not in _ANIMATED or not getattr(image, "is_animated", False):
        still = _exif_oriented(_rgba(image, shared=False))
        held = 4 * still.width * still.height
        return Picture(still.size, (DEFAULT_DURATION_MS,), 0, lambda *_: still, held)
    size, plays = image.size, image.info.get("loop", 1)
    if image.format == "GIF" and image.info.get("loop"):
        plays += 1  # A GIF counts the repeats after the first play.
    each = 4 * size[0] * size[1]
    # A GIF does not state how many frames it has, and counting them takes a pass over the file.
    count = None if image.format == "GIF" else getattr(image, "n_frames", 1)
    _check_frames(count or 1, each, path)
    frames, durations = [], []
    canvas = Image.new("RGBA", size) if image.format == "PNG" else None
    # An APNG may start with a still image for programs that cannot animate.
    for index in range(1 if image.info.get("default_image") else 0, count or MAX_FRAMES + 1):
        try:
            image.seek(index)
        except EOFError:
            if count is None:
                break
            raise
        _check_frames(index + 1, each, path)
        if image.size != size:
            raise HitboxError(f"{path}: the image is damaged (frame {index} lies outside the picture)")
        frames.append(_rgba(image, shared=True) if canvas is None else _apng_frame(image, canvas))
        duration = round(float(image.info.get("duration") or DEFAULT_DURATION_MS), 3)
        durations.append(int(duration) if duration.is_integer() else duration)
    return Picture(size, tuple(durations), plays, lambda index, _: frames[index], each * len(frames))


def _apng_frame(image: Image.Image, canvas: Image.Image) -> Image.Image:
    """Return the current frame drawn on `canvas`, and leave that ready for the next.

    Pillow's own blending multiplies a frame's alpha by itself, so it is asked only for the frame's pixels.
    """
    box, blends, disposal = image.info["bbox"], image.info.get("blend"), image.info.get("disposal")
    image.blend_op = 0  # type: ignore[attr-defined]
    pixels, frame = _rgba(image, shared=True).crop(box), canvas.copy()
    frame.paste(Image.alpha_composite(frame.crop(box), pixels) if blends else pixels, box)
    if disposal == _DISPOSE_TO_CLEAR:
        canvas.paste((0, 0, 0, 0), box)
    elif disposal != _DISPOSE_TO_PREVIOUS:
        canvas.paste(frame)
    return frame


def _check_frames(count: int, bytes_each: int, path: Path) -> None:
    if count > MAX_FRAMES:
        raise HitboxError(f"{path}: more than the limit of {MAX_FRAMES:,} frames")
    if count * bytes_each > MAX_UNPACKED_BYTES:
        raise HitboxError(
            f"{path}: its frames unpack to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB"
        )


def _exif_oriented(image: Image.Image) -> Image.Image:
    """Rotate and flip the image as its EXIF orientation asks."""
    if "exif" in image.info and image.getexif().get(_ORIENTATION_TAG, 1) != 1:
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _rgba(image: Image.Image, *, shared: bool) -> Image.Image:
    """Return the current frame as 8-bit RGBA: a copy if `shared`, else possibly the image itself."""
    tiles = getattr(image, "tile", None)
    stored = tiles[0][3] if image.format == "PNG" and tiles else None
    image.load()
    key = image.info.get("transparency")
    if image.mode.startswith("I"):
        return _grey16_to_rgba(image, key)
    # Pillow scales such pixels to 8 bits, but leaves the colour key as the file has it.
    if stored == "RGB;16B" and isinstance(key, tuple):
        image.info["transparency"] = tuple(value >> 8 for value in key)
    elif stored in ("L;2", "L;4") and isinstance(key, int) and key < 16:
        image.info["transparency"] = key * (85 if stored == "L;2" else 17)
    if image.mode == "RGBA" and not shared:
        return image
    return image.convert("RGBA")


def _grey16_to_rgba(image: Image.Image, key: object) -> Image.Image:
    """Convert 16-bit grey to RGBA. Pillow's own conversion clips it to white."""
    data = image.convert("I").tobytes("raw", "I;16B")
    high, low = (Image.frombytes("L", image.size, data[start::2]) for start in (0, 1))
    alpha = Image.new("L", image.size, 255)
    if isinstance(key, int):
        alpha = ImageChops.lighter(
            high.point([255 * (value != key >> 8) for value in range(256)]),
            low.point([255 * (value != key & 255) for value in range(256)]),
        )
    return Image.merge("RGBA", (high, high, high, alpha))
