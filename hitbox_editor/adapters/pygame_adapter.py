"""Draw bodies in pygame, with the art exactly where the hull is.

This file stands alone: a game that carries `hitbox_runtime` can take a copy of it too.
"""

from __future__ import annotations

import math
import os
import random
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

if TYPE_CHECKING or __package__ == "hitbox_editor.adapters" or not find_spec("hitbox_runtime"):
    from hitbox_editor.runtime import Body, Frame, Hitbox, HitboxError
else:
    from hitbox_runtime import Body, Frame, Hitbox, HitboxError

__all__ = ["Camera", "Sprites", "draw_hull"]

_MOST_LOOKS = 4096
"""Combinations of frame, flips, scale and zoom that one `Sprites` remembers; a smooth zoom makes many."""

_Upright = tuple[int, int, int, bool, bool]
"""An image before rotation: its frame, width, height and flips."""

_GIF_RESTORES = rb"(?s)\x21\xf9\x04[\x0c-\x0f]...\x00[\x21\x2c]"
_EXIF_ORIENTATION = (
    rb"(?s)(?:Exif\0\0|eXIf|EXIF....)(?:MM\0\*.{6}(?:.{12}){0,32}?\x01\x12\0\x03\0{3}\x01\0([\x01-\x08])"
    rb"|II\*\0.{6}(?:.{12}){0,32}?\x12\x01\x03\0\x01\0{3}([\x01-\x08]))"
)
_ORIENTATIONS = dict(
    enumerate(zip((0, 1, 0, 1, 1, 0, 1, 0), (0, 0, 180, 180, 90, -90, -90, 90), strict=True), 1)
)
"""For each EXIF orientation: whether to mirror the picture, and then how far to rotate it."""

_ZONE_COLOURS = ("#2fb8ff", "#ffb020", "#3ddc84", "#ff6bd6", "#a88bff", "#ff7a45", "#22d3c5", "#d4e04a")
_KIND_COLOURS = {"hit": "#ff4040", "push": "#f5e050"}


@dataclass
class Camera:
    """(x, y) is the world position at the surface's top-left corner; `zoom` is pixels per world unit."""

    x: float = 0.0
    y: float = 0.0
    zoom: float = 1.0
    y_axis: str = "down"

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) * self.zoom, (y - self.y) * self.zoom * self._down()

    def to_world(self, u: float, v: float) -> tuple[float, float]:
        """The world position of a pixel on the surface, such as the mouse's."""
        return self.x + u / self.zoom, self.y + v / self.zoom * self._down()

    def _down(self) -> int:
        if self.y_axis not in ("up", "down") or not 0 < self.zoom < math.inf:
            raise HitboxError(f'a camera needs a zoom above 0 and a y_axis of "up" or "down", not {self}')
        return 1 if self.y_axis == "down" else -1


_NO_CAMERA = Camera()


def _checked(camera: Camera | None, body: Body) -> Camera:
    camera = camera or _NO_CAMERA
    if body.hitbox.y_axis not in (None, camera.y_axis):
        raise HitboxError(
            f"the hitbox has y {body.hitbox.y_axis} and the camera y {camera.y_axis}: load it with "
            f'y_axis="{camera.y_axis}", or draw through Camera(y_axis="{body.hitbox.y_axis}")'
        )
    return camera


class Sprites:
    """The art of one hitbox, shared by all its bodies.

    It is read from the images that the file names, relative to `folder` (by default the file's own).
    Or give `frames`: one upright, untrimmed surface per frame. `smooth` filters the art when it is
    scaled or rotated, which suits all but pixel art. Raises `HitboxError` if an image cannot be read.

    Art rotates in steps of `angle_step` degrees; 0.5 is under half a pixel off at 100 px from the centre. Up
    to `cache_mb` megabytes of rotated images are kept.
    """

    def __init__(
        self,
        hitbox: Hitbox,
        frames: Sequence[pygame.Surface] | None = None,
        *,
        folder: str | os.PathLike[str] | None = None,
        smooth: bool = False,
        angle_step: float = 0.5,
        cache_mb: float = 32,
    ) -> None:
        if not isinstance(angle_step, int | float) or not 0.001 <= angle_step <= 360:
            raise HitboxError(f"angle_step must be from 0.001 to 360 degrees, not {angle_step!r}")
        if not isinstance(cache_mb, int | float) or not cache_mb >= 0:
            raise HitboxError(f"cache_mb must be zero or more, not {cache_mb!r}")
        if frames is None:
            base = Path(folder) if folder is not None else Path(hitbox.path or "").parent
            sheets: dict[tuple[Path, bool], list[pygame.Surface]] = {}
            frames = [_cut(frame, base, sheets) for frame in hitbox.frames]
        if len(frames) != len(hitbox.frames):
            raise HitboxError(
                f"the hitbox has {len(hitbox.frames)} frames, but {len(frames)} surfaces were given"
            )
        self.frames = [_with_alpha(surface, surface.get_size()) for surface in frames]
        self._smooth = smooth
        self._steps = round(360 / angle_step)
        self._free_pixels = cache_mb * 250_000
        self._looks: dict[tuple[object, ...], tuple[_Upright, float, float, int]] = {}
        self._images: dict[tuple[_Upright, int], tuple[pygame.Surface, float, float, float, float]] = {}
        """By upright image and step: the rotated image, its centre, and the angle's cosine and sine."""
        self._keys: list[tuple[_Upright, int]] = []
        self._random = random.Random(0)

    def placed(self, body: Body, camera: Camera | None = None) -> tuple[pygame.Surface, pygame.Rect]:
        """The body's image and where it goes: a `pygame.sprite.Sprite`'s `image` and `rect`.

        The image is shared, so copy it before changing it.
        """
        camera = camera or _NO_CAMERA
        zoom, (x, y, angle) = camera.zoom, body.pose
        look = (body.hitbox, body.frame, body.scale, body.flip_x, body.flip_y, zoom, camera.y_axis)
        upright, u, v, down = self._looks.get(look) or self._add_look(look, body, camera)
        key = (upright, round(angle % 360 * down * self._steps / 360) % self._steps)
        image, left, top, cos, sin = self._images.get(key) or self._add_image(key)
        left = cos * u - sin * v + (x - camera.x) * zoom - left
        top = sin * u + cos * v + (y - camera.y) * zoom * down - top
        return image, pygame.Rect((math.floor(left + 0.5), math.floor(top + 0.5)), image.get_size())

    def draw(self, surface: pygame.Surface, body: Body, camera: Camera | None = None) -> pygame.Rect:
        """Draw the body's current frame, and return the area that changed."""
        return surface.blit(*self.placed(body, camera))

    def _add_look(
        self, look: tuple[object, ...], body: Body, camera: Camera
    ) -> tuple[_Upright, float, float, int]:
        """The upright image, the way from its origin to its centre, and the sign of the camera's y."""
        down = _checked(camera, body)._down()
        if body.frame >= len(self.frames):
            raise HitboxError(f"these sprites have no frame {body.frame}: they belong to another hitbox")
        frame = body.hitbox.frames[body.frame]
        (width, height), (u, v) = frame.size, frame.origin
        sx, sy = (factor * body.scale * camera.zoom for factor in body.hitbox.scale)
        upright = (
            body.frame,
            max(1, round(width * sx)),
            max(1, round(height * sy)),
            body.flip_x,
            body.flip_y,
        )
        u, v = (width / 2 - u) * sx, (height / 2 - v) * sy  # pygame rotates an image about its centre
        if len(self._looks) >= _MOST_LOOKS:
            self._looks.clear()
        self._looks[look] = (upright, -u if body.flip_x else u, -v if body.flip_y else v, down)
        return self._looks[look]

    def _add_image(self, key: tuple[_Upright, int]) -> tuple[pygame.Surface, float, float, float, float]:
        (index, width, height, flip_x, flip_y), step = key
        clockwise = step * 360 / self._steps
        image = self.frames[index]
        if flip_x or flip_y:
            image = pygame.transform.flip(image, flip_x, flip_y)
        # Smooth art is made at twice the size and then scaled down, as `rotozoom` lands off centre.
        large = (2 * width, 2 * height) if self._smooth else (width, height)
        shrinks = self._smooth and large[0] <= image.get_width() and large[1] <= image.get_height()
        if large != image.get_size():
            image = (pygame.transform.smoothscale if shrinks else pygame.transform.scale)(image, large)
        image = pygame.transform.rotate(image, -clockwise)
        if self._smooth:
            image = pygame.transform.smoothscale(image, [(side + 1) // 2 for side in image.get_size()])
        width, height = image.get_size()
        # `rotate` puts the centre in the middle of a row.
        top = height / 2 + (0.5 if clockwise % 90 and not self._smooth and height % 2 == 0 else 0.0)
        self._free_pixels -= width * height
        while self._free_pixels < 0 and self._keys:
            # At random: a spinning sprite next needs the very image that has been unused the longest.
            old = self._keys.pop(self._random.randrange(len(self._keys)))
            self._free_pixels += math.prod(self._images.pop(old)[0].get_size())
        self._keys.append(key)
        cos, sin = pygame.Vector2(1, 0).rotate(clockwise)
        self._images[key] = (image, width / 2, top, cos, sin)
        return self._images[key]


def _with_alpha(image: pygame.Surface, size: Sequence[int], at: Sequence[float] = (0, 0)) -> pygame.Surface:
    """As `convert_alpha`, which needs a window."""
    canvas = pygame.Surface(size, pygame.SRCALPHA, 32)
    canvas.blit(image, at)
    return canvas


def _pictures(path: Path, is_later: bool) -> list[pygame.Surface]:
    """The file's first picture, or all if a later one is wanted. Refuses what pygame would get wrong."""
    data = path.read_bytes()
    header = data.partition(b"IDAT")[0] if data.startswith(b"\x89PNG") else b""
    if b"acTL" in header and (is_later or b"fcTL" not in header):
        raise pygame.error("it is an animated PNG")
    if is_later and data.startswith(b"GIF") and re.search(_GIF_RESTORES, data):
        raise pygame.error("the GIF restores earlier frames")
    if is_later or (data[8:16] == b"WEBPVP8X" and b"ANIM" in data[:65536]):
        return [picture for picture, _ in pygame.image.load_animation(path)]
    picture = pygame.image.load(path)
    if found := re.search(_EXIF_ORIENTATION, data):
        flip, angle = _ORIENTATIONS[(found[1] or found[2])[0]]
        picture = pygame.transform.rotate(pygame.transform.flip(picture, bool(flip), False), angle)
    return [picture]


def _cut(frame: Frame, folder: Path, sheets: dict[tuple[Path, bool], list[pygame.Surface]]) -> pygame.Surface:
    if frame.image is None:
        raise HitboxError(f"frame {frame.name!r} names no image; pass its surface in `frames`")
    path, is_later = key = (folder / frame.image, frame.image_frame > 0)
    try:
        if key not in sheets:
            sheets[key] = _pictures(path, is_later)
        sheet = sheets[key][frame.image_frame]
    except (OSError, pygame.error, AttributeError, IndexError) as error:
        cause = (
            f"pygame cannot read picture {frame.image_frame} of it ({error}); export a PNG sheet"
            if path.is_file()
            else "no such file"
        )
        raise HitboxError(f"{path}: frame {frame.name!r}: {cause}") from None
    x, y, width, height = frame.region or sheet.get_rect()
    art = _with_alpha(sheet, (width, height), (-x, -y))
    if frame.transparent:
        key_pixels = pygame.mask.from_threshold(art, frame.transparent, (1, 1, 1, 255))
        key_pixels.to_surface(art, setcolor=(0, 0, 0, 0), unsetcolor=None)
    if frame.rotated:
        art = pygame.transform.rotate(art, 90)
    art = pygame.transform.flip(art, frame.flipped_x, frame.flipped_y)
    return _with_alpha(art, frame.size, frame.trim_offset)


def draw_hull(
    surface: pygame.Surface,
    body: Body,
    camera: Camera | None = None,
    *,
    bounds: bool = False,
    lit: Collection[str] = (),
) -> None:
    """Outline a body's zones and mark its points. Zones named in `lit` are drawn bold and white."""
    camera = _checked(camera, body)
    if bounds:
        x0, y0, x1, y1 = body.bounds()
        corners = [camera.to_screen(*corner) for corner in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
        pygame.draw.lines(surface, "#66708c", True, corners)
    outlines = body.polygons()
    for zone in body.hitbox.frames[body.frame].zones:
        colour = _KIND_COLOURS.get(zone.kind, _ZONE_COLOURS[zone.index % len(_ZONE_COLOURS)])
        colour, width = ("white", 3) if zone.name in lit else (colour, 1)
        for ring in outlines[zone.name]:
            corners = [camera.to_screen(*corner) for corner in ring]
            pygame.draw.lines(surface, colour, False, corners + corners[:1], width)
    for x, y, angle in body.points().values():
        at = camera.to_screen(x, y)
        pygame.draw.line(surface, "white", at, pygame.Vector2(10, 0).rotate(angle * camera._down()) + at)
        pygame.draw.circle(surface, "white", at, 2)
