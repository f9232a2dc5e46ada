"""The structure of a binary Aseprite file. Pixels stay compressed until a frame is drawn."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hitbox_editor.art.aseprite.cursor import Cursor
from hitbox_editor.art.aseprite.user_data import read_user_data
from hitbox_editor.art.base import DEFAULT_DURATION_MS, check_size
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError, brief, prefix_errors
from hitbox_editor.runtime.reading.limits import MAX_UNPACKED_BYTES
from hitbox_editor.runtime.reading.text import read_bytes

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
MAX_CHUNKS = 1_000_000
"""Layers, cels, slice keys and the like in one file."""
MAX_DRAWN_PIXELS = 2**30
"""Pixels that drawing every frame may touch. A linked cel takes no space, but must be drawn."""

_PALETTE_CHUNKS = (0x0004, 0x0011, 0x2019)
_MAX_GROUPS = 16
"""A layer keeps the names of this many of the groups around it."""
_CHUNK_BYTES = 400
"""The approximate memory that a parsed chunk takes."""


@dataclass(frozen=True, slots=True)
class Layer:
    shown: bool
    """Visible, in visible groups, and not a reference layer."""
    background: bool
    opacity: int
    """0 to 255, multiplied by the opacity of its groups."""
    tileset: int | None
    names: tuple[str, ...] = ()
    """Those of its groups, outermost first, and then its own."""
    has_pixels: bool = False
    """It is neither a group nor a reference layer."""
    user_data: dict[str, Any] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return "/".join(self.names)


@dataclass(frozen=True, slots=True)
class Cel:
    """One layer's pixels, or tile numbers, on one frame."""

    layer: int
    position: tuple[int, int]
    opacity: int
    z: int
    size: tuple[int, int]
    data: memoryview
    compressed: bool
    tile_masks: tuple[int, ...] | None = None
    """The bits of a tile's number, x flip, y flip and diagonal flip."""
    user_data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Tileset:
    count: int
    tile_size: tuple[int, int]
    data: memoryview


@dataclass(frozen=True, slots=True)
class SpriteFrame:
    duration_ms: int
    cels: dict[int, Cel]
    """By layer."""
    palette: bytes
    """256 RGBA entries."""


@dataclass(slots=True)
class Sprite:
    """A whole file. `tags` and `slices` have the layout of Aseprite's JSON export."""

    path: Path
    size: tuple[int, int]
    pixel_bytes: int
    """4 for RGBA, 2 for grey with alpha, 1 for indexed."""
    transparent_index: int
    memory_bytes: int = 0
    layers: list[Layer] = field(default_factory=list)
    frames: list[SpriteFrame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[dict[str, Any]] = field(default_factory=list)
    slices: list[dict[str, Any]] = field(default_factory=list)
    user_data: dict[str, Any] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)


def read_sprite(path: Path) -> Sprite:
    """Parse a file. Raises `HitboxError`, which names it, if it is damaged or past a limit."""
    data = read_bytes(path)
    with prefix_errors(path):
        return _Parser(path, Cursor(memoryview(data))).parse()


class _Parser:
    def __init__(self, path: Path, file: Cursor) -> None:
        self.file = file
        header = file.take(128)
        self.count, width, height, depth, self.flags, self.speed, clear = header.read("6xHHHHIH8xB")
        if depth not in (8, 16, 32) or not (self.count and width and height):
            raise HitboxError("the header is damaged")
        check_size((width, height), "the canvas")
        self.sprite = Sprite(path, (width, height), depth // 8, clear, len(file.data))
        self.palette = bytearray(b"\0\0\0\xff" * 256)
        self.has_new_palette = False
        self.cels: dict[int, Cel] = {}
        self.groups: list[Layer] = []
        self.awaiting_data: list[dict[str, Any]] = []
        """The items, last first, to which the next chunks of user data belong."""
        self.chunks = self.unpacked = 0

    def parse(self) -> Sprite:
        for _ in range(self.count):
            self.frame()
        self.sprite.memory_bytes += _CHUNK_BYTES * self.chunks
        if sum(map(self.drawn_pixels, self.sprite.frames)) > MAX_DRAWN_PIXELS:
            raise HitboxError(f"its frames have more than the limit of {MAX_DRAWN_PIXELS:,} pixels in all")
        return self.sprite

    def drawn_pixels(self, frame: SpriteFrame) -> int:
        canvas = self.sprite.size[0] * self.sprite.size[1]
        total = 0
        for cel in frame.cels.values():
            layer = self.sprite.layers[cel.layer]
            if layer.shown:
                total += cel.size[0] * cel.size[1]
                if layer.tileset is not None and (tiles := self.sprite.tilesets.get(layer.tileset)):
                    total += canvas + tiles.count * tiles.tile_size[0] * tiles.tile_size[1]
        return max(canvas, total)

    def add_to_totals(self, chunks: int = 0, unpacked: int = 0) -> None:
        self.chunks += chunks
        self.unpacked += unpacked
        if self.chunks > MAX_CHUNKS:
            raise HitboxError(f"more than the limit of {MAX_CHUNKS:,} layers, cels and keys")
        if self.unpacked > MAX_UNPACKED_BYTES:
            raise HitboxError(f"its cels unpack to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")

    def warn(self, code: str, text: str) -> None:
        self.sprite.warnings.append(Problem("warning", code, text))

    def frame(self) -> None:
        size, magic, old_count, duration, count = self.file.read("IHHH2xI")
        if magic != 0xF1FA:
            self.file.fail(f"the header of frame {len(self.sprite.frames)} is damaged")
        body = self.file.take(size - 16)
        readers = {
            0x0004: lambda chunk: self.old_palette(chunk, 255),
            0x0011: lambda chunk: self.old_palette(chunk, 63),
            0x2004: self.layer,
            0x2005: self.cel,
            0x2018: self.tags,
            0x2019: self.new_palette,
            0x2020: self.user_data,
            0x2022: self.slice,
            0x2023: self.tileset,
        }
        self.cels = {}
        for _ in range(count or old_count):
            self.add_to_totals(1)
            size, kind = body.read("IH")
            chunk = body.take(size - 6)
            if kind in _PALETTE_CHUNKS:
                self.awaiting_data = [] if self.sprite.frames else [self.sprite.user_data]
            elif kind not in (0x2006, 0x2020):  # A cel's precise bounds come before its user data.
                self.awaiting_data = []
            if kind in readers:
                readers[kind](chunk)
        frames = self.sprite.frames
        palette = frames[-1].palette if frames and frames[-1].palette == self.palette else bytes(self.palette)
        frames.append(SpriteFrame(duration or self.speed or DEFAULT_DURATION_MS, self.cels, palette))

    def layer(self, chunk: Cursor) -> None:
        flags, kind, depth, blend, opacity = chunk.read("HHH4xHB3x")
        name = brief(stated := chunk.text())
        is_group = kind == 1
        if not self.flags & (2 if is_group else 1):
            opacity, blend = 255, 0 if is_group else blend
        del self.groups[depth:]
        parent = self.groups[-1] if self.groups else Layer(True, False, 255, None)
        shown = parent.shown and bool(flags & 1) and not flags & 64 and kind <= 2
        tileset = chunk.read("I")[0] if kind == 2 else None
        names, has_pixels = (*parent.names[-_MAX_GROUPS:], stated), kind in (0, 2) and not flags & 64
        layer = Layer(
            shown, bool(flags & 8), round(opacity * parent.opacity / 255), tileset, names, has_pixels
        )
        self.awaiting_data = [layer.user_data]
        self.sprite.layers.append(layer)
        if is_group:
            self.groups.append(layer)
        if kind > 2:
            self.warn("not-drawn", f"layer {name} is of an unknown kind, and is not drawn")
        if shown and blend:
            text = "has a blend mode and is drawn as Normal: colours differ, the outline does not"
            self.warn("approximate-blend", f"layer {name} {text}")
        if shown and is_group and opacity < 255:
            self.warn(
                "approximate-blend", f"the opacity of group {name} is applied to each of its layers instead"
            )

    def cel(self, chunk: Cursor) -> None:
        layer, x, y, opacity, kind, z = chunk.read("HhhBHh5x")
        if layer >= len(self.sprite.layers):
            chunk.fail(f"a cel is on layer {layer}, which does not exist")
        if kind == 1:
            (frame,) = chunk.read("H")
            if frame >= len(self.sprite.frames) or layer not in self.sprite.frames[frame].cels:
                chunk.fail(f"a cel is linked to frame {frame}, which has none")
            original = self.sprite.frames[frame].cels[layer]
            self.cels[layer] = replace(original, position=(x, y), opacity=opacity, z=z)
            return
        if kind > 3:
            chunk.fail(f"a cel is of the unknown kind {kind}")
        width, height = chunk.read("HH")
        masks = None
        if kind == 3:
            bits, *bit_masks = chunk.read("HIIII10x")
            if bits != 32:
                chunk.fail(f"tiles of {bits} bits cannot be read")
            masks = tuple(bit_masks)
        self.add_to_totals(unpacked=width * height * (4 if masks else self.sprite.pixel_bytes))
        self.cels[layer] = Cel(layer, (x, y), opacity, z, (width, height), chunk.rest(), kind != 0, masks)
        self.awaiting_data = [self.cels[layer].user_data]

    def tileset(self, chunk: Cursor) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        name = chunk.text()
        if flags & 1:
            chunk.take(8)
        if not flags & 2:
            self.warn("not-drawn", f"tileset {brief(name)} is in another file, and is not drawn")
        elif count and width and height:
            self.add_to_totals(unpacked=count * width * height * self.sprite.pixel_bytes)
            self.sprite.tilesets[number] = Tileset(
                count, (width, height), chunk.take(chunk.read("I")[0]).data
            )

    def new_palette(self, chunk: Cursor) -> None:
        first, last = chunk.read("4xII8x")
        self.has_new_palette = True
        for index in range(first, min(last, 255) + 1):
            flags, *colour = chunk.read("H4B")
            self.palette[4 * index : 4 * index + 4] = colour
            if flags & 1:
                chunk.text()

    def old_palette(self, chunk: Cursor, brightest: int) -> None:
        if self.has_new_palette:
            return
        index = 0
        for _ in range(min(256, chunk.read("H")[0])):
            skip, count = chunk.read("BB")
            start, index = index + skip, index + skip + (count or 256)
            for entry in range(start, min(index, 256)):
                colour = [min(255, round(value * 255 / brightest)) for value in chunk.read("3B")]
                self.palette[4 * entry : 4 * entry + 4] = [*colour, 255]
            if index >= 256:
                return

    def tags(self, chunk: Cursor) -> None:
        tags = []
        for _ in range(chunk.read("H8x")[0]):
            self.add_to_totals(1)
            first, last, way, repeat = chunk.read("HHBH10x")
            direction = DIRECTIONS[way] if way < len(DIRECTIONS) else str(way)
            tags.append(
                {"name": chunk.text(), "from": first, "to": last, "direction": direction, "repeat": repeat}
            )
        self.sprite.tags += tags
        self.awaiting_data = tags[::-1]

    def slice(self, chunk: Cursor) -> None:
        count, flags = chunk.read("II4x")
        keys: list[dict[str, Any]] = []
        self.sprite.slices.append({"name": chunk.text(), "keys": keys})
        self.awaiting_data = self.sprite.slices[-1:]
        for _ in range(count):
            self.add_to_totals(1)
            frame, *bounds = chunk.read("IiiII")
            keys.append({"frame": frame, "bounds": dict(zip("xywh", bounds, strict=True))})
            if flags & 1:
                chunk.take(16)
            if flags & 2:
                keys[-1]["pivot"] = dict(zip("xy", chunk.read("ii"), strict=True))

    def user_data(self, chunk: Cursor) -> None:
        if self.awaiting_data:
            self.awaiting_data.pop().update(read_user_data(chunk))
