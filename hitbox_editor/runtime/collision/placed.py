"""A shape with a pose and a scale: all that the narrow phase knows of a body."""

from collections.abc import MutableSequence

from ..numeric import AABB, EPSILON, FLUSH, Kinds, Vec, cos_sin, kind_set
from .shapes import Piece, Shape
from .zone import Zone


class PlacedShape:
    """The base of Body. Its x, y and angle are `_pose[_at : _at + 3]`, which in a world is a shared array."""

    __slots__ = ("_at", "_cache", "_pose", "_scale", "_shape")
    _pose: MutableSequence[float]
    _at: int
    _scale: float
    _shape: Shape
    _cache: tuple[float, dict[Piece, Piece]] | None

    def _only(self, kinds: Kinds) -> Shape:
        return self._shape if kinds is None else self._shape.only(kind_set(kinds))

    def _to_local(self, x: float, y: float) -> Vec:
        pose, at = self._pose, self._at
        c, s = cos_sin(pose[at + 2])
        x, y = (x - pose[at]) / self._scale, (y - pose[at + 1]) / self._scale
        return c * x + s * y, c * y - s * x

    def _loose_aabb(self, shape: Shape | None = None) -> AABB:
        """A loose AABB of all zones or of `shape`, for the broad phase, grown by EPSILON."""
        pose, at, shape = self._pose, self._at, shape or self._shape
        x, y = pose[at], pose[at + 1]
        if not pose[at + 2]:
            scale = self._scale
            return (
                x + (shape.x0 * scale - EPSILON),
                y + (shape.y0 * scale - EPSILON),
                x + (shape.x1 * scale + EPSILON),
                y + (shape.y1 * scale + EPSILON),
            )
        if shape.slender:
            c, s = cos_sin(pose[at + 2])
            return shape.rotated_aabb(x, y, c * self._scale, s * self._scale, EPSILON)
        radius = shape.radius * self._scale + EPSILON
        return x - radius, y - radius, x + radius, y + radius

    def _rotated(self, piece: Piece) -> Piece:
        """A piece scaled and rotated about the body's position, cached until the body's angle changes."""
        angle = self._pose[self._at + 2]
        if not angle and self._scale == 1.0:
            return piece
        if self._cache is None or self._cache[0] != angle:
            self._cache = (angle, {})
        rotated = self._cache[1].get(piece)
        if rotated is None:
            rotated = self._cache[1][piece] = piece.rotated(*cos_sin(angle), self._scale)
        return rotated

    def _pieces_along(
        self, shape: Shape, x: float, y: float, dx: float, dy: float, radius: float
    ) -> list[tuple[Zone, Piece]]:
        """The pieces that may be within `radius` of a segment, given relative to the body's position."""
        cos, sin = cos_sin(self._pose[self._at + 2])
        c, s = cos / self._scale, sin / self._scale
        margin = (radius + FLUSH + 1e-15 * (abs(x) + abs(y))) / self._scale
        x, y, dx, dy = c * x + s * y, c * y - s * x, c * dx + s * dy, c * dy - s * dx
        x0, x1 = min(x, x + dx) - margin, max(x, x + dx) + margin
        y0, y1 = min(y, y + dy) - margin, max(y, y + dy) + margin
        return [
            (part.zone, p)
            for part in shape.parts
            for p in (part.pieces if part.tree is None else part.tree.along(x, y, dx, dy, margin))
            if x0 <= p.x1 and x1 >= p.x0 and y0 <= p.y1 and y1 >= p.y0
        ]
