"""What an edit applies to."""

from __future__ import annotations

from dataclasses import dataclass, replace

from hitbox_editor.model import Frame, Vec

CircleKey = tuple[str, int]
"""A zone's name, and the circle's index in it."""


@dataclass(frozen=True)
class Selection:
    """Parts of one frame. Zones are in the order chosen: the first is the one that others act on."""

    vertices: frozenset[int] = frozenset()
    circles: frozenset[CircleKey] = frozenset()
    points: frozenset[str] = frozenset()
    zones: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.vertices) + len(self.circles) + len(self.points) + len(self.zones)

    def __or__(self, other: Selection) -> Selection:
        zones = tuple(dict.fromkeys(self.zones + other.zones))
        return Selection(
            self.vertices | other.vertices, self.circles | other.circles, self.points | other.points, zones
        )

    def __sub__(self, other: Selection) -> Selection:
        zones = tuple(name for name in self.zones if name not in other.zones)
        return Selection(
            self.vertices - other.vertices, self.circles - other.circles, self.points - other.points, zones
        )

    def within(self, frame: Frame) -> Selection:
        """Returns the part of the selection that exists on a frame."""
        counts = {zone.name: len(zone.circles) for zone in frame.zones}
        return Selection(
            frozenset(vertex for vertex in self.vertices if vertex in frame.vertices),
            frozenset((name, index) for name, index in self.circles if index < counts.get(name, 0)),
            frozenset(name for name in self.points if frame.point(name)),
            tuple(name for name in self.zones if name in counts),
        )

    def spelled_out(self, frame: Frame) -> Selection:
        """Returns the selection with each zone replaced by its vertices and circles."""
        zones = [zone for zone in frame.zones if zone.name in self.zones]
        return replace(
            self,
            vertices=self.vertices.union(*(zone.vertex_ids() for zone in zones)),
            circles=self.circles | {(zone.name, i) for zone in zones for i in range(len(zone.circles))},
            zones=(),
        )

    def positions(self, frame: Frame) -> list[Vec]:
        parts = self.spelled_out(frame)
        circles = [c for z in frame.zones for i, c in enumerate(z.circles) if (z.name, i) in parts.circles]
        return [
            *(frame.vertices[vertex] for vertex in parts.vertices),
            *((x, y) for x, y, _ in circles),
            *(point.position for point in frame.points if point.name in parts.points),
        ]

    def centre(self, frame: Frame) -> Vec:
        """Returns the centre of the selection's AABB."""
        xs, ys = zip(*(self.positions(frame) or [(0.0, 0.0)]), strict=True)
        return ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)


def visible_ids(frame: Frame) -> set[int]:
    """Returns the ids of loose landmarks, and of the vertices of zones that are shown."""
    if not any(zone.hidden for zone in frame.zones):
        return set(frame.vertices)
    return frame.loose_ids().union(*(zone.vertex_ids() for zone in frame.zones if not zone.hidden))


def locked_ids(frame: Frame) -> set[int]:
    return set[int]().union(*(zone.vertex_ids() for zone in frame.zones if zone.locked))


def everything(frame: Frame) -> Selection:
    """Selects all vertices, circles and points that are neither hidden nor locked."""
    zones = [zone for zone in frame.zones if not zone.hidden and not zone.locked]
    return Selection(
        frozenset(visible_ids(frame) - locked_ids(frame)),
        frozenset((zone.name, index) for zone in zones for index in range(len(zone.circles))),
        frozenset(point.name for point in frame.points),
    )
