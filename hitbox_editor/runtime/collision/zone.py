"""A named area of a frame, which is what every query reports."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..numeric import Vec
from . import mesh
from .mesh import Ring

Circle = tuple[float, float, float]


class Zone:
    """A named area of one frame: its `triangles` (as corner points) and its `circles` (x, y, radius)."""

    __slots__ = ("_outlines", "_pieces", "circles", "index", "kind", "name", "properties", "triangles")

    def __init__(
        self,
        name: str,
        kind: str,
        index: int,
        triangles: Iterable[Sequence[Vec]],
        circles: Iterable[Circle],
        properties: dict[str, Any],
    ) -> None:
        self.name = name
        self.kind = kind
        self.index = index
        """Its index in the frame's zones."""
        self.triangles = mesh.wound(triangles)
        self.circles = tuple(circles)
        self.properties = properties
        self._pieces: tuple[Ring, ...] | None = None
        self._outlines: tuple[Ring, ...] | None = None

    @property
    def pieces(self) -> tuple[Ring, ...]:
        """The triangles merged into convex rings of 3 to 8 points, wound positively. A segment has 2."""
        if self._pieces is None:
            self._pieces = mesh.convex_pieces(self.triangles)
        return self._pieces

    @property
    def outlines(self) -> tuple[Ring, ...]:
        """The boundary of the triangles: outer rings wound positively, holes the other way."""
        if self._outlines is None:
            self._outlines = mesh.outlines(self.triangles)
        return self._outlines

    def __repr__(self) -> str:
        return f"<Zone {self.name!r} ({self.kind})>"
