"""A frame prepared for collision and drawing."""

import math
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath

from hitbox_editor.art.framing import Bounds, bounds_of
from hitbox_editor.geometry.mesh import outline_rings
from hitbox_editor.model import Document, Frame, Zone, blank_frame
from hitbox_editor.model.palette import zone_colour
from hitbox_editor.runtime import Hitbox
from hitbox_editor.storage.hitbox_file import as_hitbox

_CACHED_SPRITES = 64
"""Enough for an animation to loop without rebuilding its frames."""
_PROBE_COLOUR = "#8f98ad"


class Outline(NamedTuple):
    name: str
    kind: str
    colour: str
    path: QPainterPath


@dataclass(frozen=True, eq=False)
class Sprite:
    """A frame with its one-frame hitbox and its outlines, in pixels from the origin, y up."""

    frame: Frame
    hitbox: Hitbox
    outlines: tuple[Outline, ...]


class SpriteCache:
    """Caches sprites by the identity of their frames, which an edit replaces."""

    def __init__(self) -> None:
        self._sprites: OrderedDict[int, Sprite] = OrderedDict()

    def get(self, frame: Frame) -> Sprite:
        """Returns the frame's sprite. Raises `HitboxError` if the runtime refuses the frame."""
        if id(frame) not in self._sprites:
            self._sprites[id(frame)] = sprite_of(frame)
            if len(self._sprites) > _CACHED_SPRITES:
                self._sprites.popitem(last=False)
        self._sprites.move_to_end(id(frame))
        return self._sprites[id(frame)]


def sprite_of(frame: Frame) -> Sprite:
    """Builds the frame's sprite. Raises `HitboxError` if the runtime refuses the frame."""
    outlines = (Outline(z.name, z.kind, zone_colour(frame, z), _path(frame, z)) for z in frame.zones)
    return Sprite(frame, as_hitbox(Document((frame,))), tuple(outlines))


def circle_sprite(radius: float) -> Sprite:
    path = QPainterPath()
    path.addEllipse(QPointF(), radius, radius)
    return _probe(Hitbox.circle(radius), path)


def segment_sprite(length: float) -> Sprite:
    path = QPainterPath(QPointF(0, -length / 2))
    path.lineTo(0, length / 2)
    return _probe(Hitbox.segment(0, -length / 2, 0, length / 2), path)


def _probe(hitbox: Hitbox, path: QPainterPath) -> Sprite:
    return Sprite(blank_frame("probe", (1, 1)), hitbox, (Outline("hull", "solid", _PROBE_COLOUR, path),))


def as_rect(bounds: Bounds) -> QRectF:
    """Returns the bounds as a rectangle. With y up, its `top` is the lower edge."""
    return QRectF(bounds.left, bounds.bottom, bounds.width, bounds.height)


def extent(sprite: Sprite) -> QRectF:
    """Returns the AABB of the visible pixels and the zones, as `as_rect` gives it."""
    box = as_rect(bounds_of([sprite.frame]))
    for outline in sprite.outlines:
        box |= outline.path.boundingRect()
    return box


def bounding_radius(frames: Iterable[Frame], box: QRectF) -> float:
    """Returns the bounding radius of frames whose AABB is `box`, ignoring the corners of their art."""
    corners = (math.hypot(*position) for frame in frames for position in frame.vertices.values())
    return max(-box.left(), box.right(), -box.top(), box.bottom(), *corners)


def _path(frame: Frame, zone: Zone) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for ring in outline_rings(zone.triangles):
        path.addPolygon([QPointF(*frame.vertices[vertex]) for vertex in ring])
        path.closeSubpath()
    for x, y, radius in zone.circles:
        path.addEllipse(QPointF(x, y), radius, radius)
    return path
