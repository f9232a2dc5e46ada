"""Flattening one frame of an Aseprite file, with Aseprite's own rounding."""

import zlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hitbox_editor.art.aseprite.file import Cel, Layer, Sprite
from hitbox_editor.runtime.errors import HitboxError, prefix_errors

_Pixels = NDArray[np.uint8]
_Window = Callable[[slice, slice], _Pixels]
"""Returns a cel's stored pixels in the given rows and columns."""

_BAND_PIXELS = 1 << 18
"""Pixels blended at a time, which bounds the working memory."""


def draw_frame(sprite: Sprite, index: int, without: Collection[str] = ()) -> Image.Image:
    """Return the visible layers as one RGBA image, apart from those whose `path` is in `without`.

    Raises `HitboxError` if their pixels are damaged.
    """
    cels = sorted(sprite.frames[index].cels.values(), key=lambda cel: (cel.layer + cel.z, cel.z))
    pairs = ((sprite.layers[cel.layer], cel) for cel in cels)
    return Image.fromarray(
        _draw(sprite, index, (p for p in pairs if p[0].shown and p[0].path not in without))
    )


def draw_layer(sprite: Sprite, index: int, layer: int) -> _Pixels:
    """Return one layer's RGBA pixels on a frame that has a cel of it, as if it were shown at full opacity."""
    cel = replace(sprite.frames[index].cels[layer], opacity=255)
    return _draw(sprite, index, [(replace(sprite.layers[layer], opacity=255), cel)])


def _draw(sprite: Sprite, index: int, cels: Iterable[tuple[Layer, Cel]]) -> _Pixels:
    with prefix_errors(f"{sprite.path}: frame {index}"):
        try:
            canvas = np.zeros((sprite.size[1], sprite.size[0], 4), np.uint8)
            for layer, cel in cels:
                if min(cel.size) > 0:
                    _draw_cel(canvas, sprite, layer, cel, sprite.frames[index].palette)
            return canvas
        except MemoryError:
            raise HitboxError("not enough memory to draw it") from None


def _draw_cel(canvas: _Pixels, sprite: Sprite, layer: Layer, cel: Cel, palette: bytes) -> None:
    colours = np.frombuffer(palette, np.uint8).reshape(256, 4).copy()
    if not layer.background:
        colours[sprite.transparent_index] = 0
    (width, height), window = _tilemap_cel(sprite, cel) if cel.tile_masks else _image_cel(sprite, cel)
    opacity = int(_multiply(np.array(cel.opacity, np.int32), layer.opacity))
    x, y = cel.position
    left, right = max(0, x), min(sprite.size[0], x + width)
    bottom = min(sprite.size[1], y + height)
    if left >= right:
        return
    rows = max(1, _BAND_PIXELS // (right - left))
    for top in range(max(0, y), bottom, rows):
        end = min(bottom, top + rows)
        pixels = window(slice(top - y, end - y), slice(left - x, right - x))
        if sprite.pixel_bytes < 4:
            pixels = colours[pixels[..., 0]] if sprite.pixel_bytes == 1 else pixels[..., [0, 0, 0, 1]]
        _blend(canvas[top:end, left:right], pixels, opacity)


def _unpack(data: memoryview, size: int, compressed: bool = True) -> _Pixels:
    """Return exactly `size` bytes, decompressing at most one more than that."""
    try:
        unpacked = zlib.decompressobj().decompress(data, size + 1) if compressed else data[:size]
    except zlib.error:
        raise HitboxError("the compressed pixels are damaged") from None
    if len(unpacked) != size:
        cause = "unpack to more than their stated size" if len(unpacked) > size else "are cut off"
        raise HitboxError(f"the pixels {cause}")
    return np.frombuffer(unpacked, np.uint8)


def _image_cel(sprite: Sprite, cel: Cel) -> tuple[tuple[int, int], _Window]:
    width, height = cel.size
    pixels = _unpack(cel.data, width * height * sprite.pixel_bytes, cel.compressed).reshape(height, width, -1)
    return cel.size, lambda rows, columns: pixels[rows, columns]


def _tilemap_cel(sprite: Sprite, cel: Cel) -> tuple[tuple[int, int], _Window]:
    number = sprite.layers[cel.layer].tileset
    tileset = None if number is None else sprite.tilesets.get(number)
    if tileset is None or cel.tile_masks is None:
        return (0, 0), lambda rows, columns: np.zeros((0, 0, sprite.pixel_bytes), np.uint8)
    width, height = tileset.tile_size
    tiles = _unpack(tileset.data, tileset.count * width * height * sprite.pixel_bytes)
    tiles = tiles.reshape(tileset.count, height, width, -1)
    cells = _unpack(cel.data, 4 * cel.size[0] * cel.size[1]).view("<u4").reshape(cel.size[::-1])
    id_mask, flip_x, flip_y, diagonal = cel.tile_masks

    def window(rows: slice, columns: slice) -> _Pixels:
        row, v = np.divmod(np.arange(rows.start, rows.stop)[:, None], height)
        column, u = np.divmod(np.arange(columns.start, columns.stop)[None, :], width)
        cell = cells[row, column]
        u = np.where(cell & flip_x, width - 1 - u, u)
        v = np.where(cell & flip_y, height - 1 - v, v)
        u, v = np.where(cell & diagonal, v, u), np.where(cell & diagonal, u, v)
        tile = cell & id_mask
        exists = (tile < tileset.count) & (u < width) & (v < height)
        pixels: _Pixels = tiles[tile * exists, v * exists, u * exists]
        pixels[~exists] = sprite.transparent_index if sprite.pixel_bytes == 1 else 0
        return pixels

    return (cel.size[0] * width, cel.size[1] * height), window


def _multiply(a: NDArray[np.int32], b: NDArray[np.int32] | int) -> NDArray[np.int32]:
    """Return a * b / 255, rounded."""
    product = a * b + 128
    result: NDArray[np.int32] = ((product >> 8) + product) >> 8
    return result


def _blend(below: _Pixels, above: _Pixels, opacity: int) -> None:
    alpha = _multiply(above[..., 3].astype(np.int32), opacity)
    solid = alpha == 255
    np.copyto(below.view(np.uint32)[..., 0], np.ascontiguousarray(above).view(np.uint32)[..., 0], where=solid)
    partial = (alpha > 0) & ~solid
    if partial.any():
        back, front = below[partial].astype(np.int32), above[partial].astype(np.int32)
        weight = alpha[partial]
        back[:, 3] += weight - _multiply(back[:, 3], weight)
        # The cast drops the fraction toward zero, as Aseprite's integer division does.
        back[:, :3] += ((front[:, :3] - back[:, :3]) * weight[:, None] / back[:, 3:]).astype(np.int32)
        below[partial] = back
