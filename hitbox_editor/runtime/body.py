"""Body, a hitbox placed in the world: its queries, and the results that refer to a body."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import hypot
from typing import NamedTuple

from .collision import mesh
from .collision.contact import Contact, find_contact
from .collision.motion import Motion, SweepStats, distance
from .collision.overlap import find_hits, zones_near
from .collision.rays import cast
from .collision.shapes import FLIP_SIGNS, Shape
from .collision.sweep import time_of_impact
from .collision.zone import Circle, Zone
from .errors import HitboxError, brief
from .hitbox import Point
from .numeric import (
    AABB,
    EPSILON,
    SKIN,
    Kinds,
    Vec,
    aabb_of,
    cos_sin,
    finite,
    kind_set,
    positive,
    vector,
    wrap,
)
from .placement import MIXED_AXES, Placement


class Hit(NamedTuple):
    """A zone of body `a` touches a zone of body `b`."""

    a: Body
    b: Body
    zone_a: Zone
    zone_b: Zone


class RayHit(NamedTuple):
    """Where a ray first meets a body: `t` runs from 0 at its start to 1 at its end."""

    t: float
    zone: Zone
    point: Vec
    normal: Vec
    body: Body


class SweepHit(NamedTuple):
    """The first impact of a sweep, at fraction `t` of the move. `normal` points out of `body`, the target."""

    t: float
    zone_a: Zone
    zone_b: Zone
    point: Vec
    normal: Vec
    body: Body
    tests: int


class Body(Placement):
    """A hitbox that is flipped, then scaled, then rotated by `angle` degrees, then moved to (x, y).

    Every argument can be assigned later. A bad value raises HitboxError and changes nothing. Queries take
    `kinds` (and `other_kinds` for the other body): one kind of zone or several, by default all.
    """

    __slots__ = ()

    def overlaps(self, other: Body, *, kinds: Kinds = None, other_kinds: Kinds = None) -> bool:
        """Whether the bodies touch or overlap."""
        return bool(self._hits(other, kinds, other_kinds, True))

    def hits(self, other: Body, *, kinds: Kinds = None, other_kinds: Kinds = None) -> list[Hit]:
        """One Hit per touching pair of zones, by this body's order of zones and then the other's."""
        return self._hits(other, kinds, other_kinds, False)

    def _hits(self, other: Body, kinds: Kinds, other_kinds: Kinds, first_only: bool) -> list[Hit]:
        if not isinstance(other, Body) or other._hitbox.y_axis != self._hitbox.y_axis:
            self._check_partner(other)
        mine = self._shape if kinds is None else self._only(kinds)
        theirs = other._shape if other_kinds is None else other._only(other_kinds)
        a, i, b, j = self._pose, self._at, other._pose, other._at
        dx, dy = a[i] - b[j], a[i + 1] - b[j + 1]
        radii = mine.radius * self._scale + theirs.radius * other._scale + SKIN
        hits: list[Hit] = []
        if dx * dx + dy * dy <= radii * radii:
            find_hits(self, other, mine, theirs, dx, dy, a[i + 2], b[j + 2], Hit, hits, first_only)
        return hits

    def contact(self, other: Body, *, kinds: Kinds = None, other_kinds: Kinds = None) -> Contact | None:
        """The minimum translation that separates this body from the other, or None if they do not touch."""
        self._check_partner(other)
        mine, theirs = self._only(kinds), other._only(other_kinds)
        if (
            hypot(self.x - other.x, self.y - other.y)
            > mine.radius * self._scale + theirs.radius * other._scale + SKIN
        ):
            return None
        return find_contact(self, other, mine, theirs)

    def zones_at(self, x: float, y: float, *, kinds: Kinds = None) -> list[Zone]:
        """The zones that contain a point, in the file's order."""
        x, y = self._to_local(finite(x, "x"), finite(y, "y"))
        return zones_near(self._only(kinds), x, y, EPSILON / self._scale)

    def raycast(self, start: Sequence[float], end: Sequence[float], *, kinds: Kinds = None) -> RayHit | None:
        """Where the segment from `start` to `end` first meets this body, or None.

        A start inside gives t = 0, with the normal pointing back along the ray.
        """
        (x, y), (x1, y1) = vector(start, "start"), vector(end, "end")
        return self._cast(self._only(kinds), x, y, distance(x1 - x, "the ray"), distance(y1 - y, "the ray"))

    def _cast(self, shape: Shape, x: float, y: float, dx: float, dy: float) -> RayHit | None:
        pose, at, scale = self._pose, self._at, self._scale
        px, py = x - pose[at], y - pose[at + 1]
        cross, radius = px * dy - py * dx, shape.radius * scale + SKIN + 1e-15 * (abs(px) + abs(py))
        if cross * cross > radius * radius * (dx * dx + dy * dy):
            return None
        cos, sin = cos_sin(pose[at + 2])
        c, s = cos / scale, sin / scale
        found = cast(
            shape, c * px + s * py, c * py - s * px, c * dx + s * dy, c * dy - s * dx, EPSILON / scale
        )
        if found is None:
            return None
        t, zone, (nx, ny) = found
        normal = (cos * nx - sin * ny + 0.0, sin * nx + cos * ny + 0.0)
        return RayHit(t, zone, (x + dx * t, y + dy * t), normal, self)

    def sweep(
        self,
        other: Body,
        dx: float,
        dy: float,
        turn: float = 0.0,
        *,
        other_dx: float = 0.0,
        other_dy: float = 0.0,
        other_turn: float = 0.0,
        kinds: Kinds = None,
        other_kinds: Kinds = None,
        method: str = "auto",
        step: float | None = None,
        stats: SweepStats | None = None,
    ) -> SweepHit | None:
        """The first impact with `other` while moving by (dx, dy) and rotating by `turn` degrees, or None.

        Nothing moves. A start that overlaps gives t = 0. A start that merely touches ignores motion along or
        away from that surface. `method` is "auto" (a closed form if nothing rotates, else bisection), "halve"
        (bisection) or "step", which tests poses `step` apart (one pixel by default) and can miss thin things.
        """
        self._check_partner(other)
        mine = Motion(self, self._only(kinds), dx, dy, turn)
        theirs = Motion(other, other._only(other_kinds), other_dx, other_dy, other_turn)
        return self._sweep(mine, [theirs], method, step, stats)

    def _sweep(
        self, motion: Motion, targets: list[Motion], method: str, step: float | None, stats: SweepStats | None
    ) -> SweepHit | None:
        step = min(self._hitbox.scale) * self._scale if step is None else positive(step, "step")
        impact = time_of_impact(motion, targets, method, step, stats)
        return SweepHit(*impact) if impact else None

    def zone(self, name: str) -> Zone:
        """The current frame's zone of this name. Raises HitboxError if this frame has none."""
        return self._hitbox.frames[self._frame].zone(name)

    def point(self, name: str, *, kinds: Kinds = None) -> tuple[float, float, float]:
        """A point's x, y and angle (above -180, up to 180). Raises HitboxError if this frame has none."""
        frame = self._hitbox.frames[self._frame]
        wanted = kind_set(kinds)
        for point in frame.points:
            if point.name == name and (wanted is None or point.kind in wanted):
                return self._world_point(point)
        names = [point.name for point in frame.points]
        raise HitboxError(f"frame {brief(frame.name)} has no point {brief(name)}; it has {brief(names, 200)}")

    def points(self, kind: Kinds = None, *, kinds: Kinds = None) -> dict[str, tuple[float, float, float]]:
        """This frame's points as {name: (x, y, angle)}: all of them, or those of a kind."""
        wanted = kind_set(kinds if kind is None else kind)
        points = self._hitbox.frames[self._frame].points
        return {
            each.name: self._world_point(each) for each in points if wanted is None or each.kind in wanted
        }

    def _world_point(self, point: Point) -> tuple[float, float, float]:
        angle = 180.0 - point.angle if self.flip_x else point.angle
        x, y = self._to_world([point.position])[0]
        return x, y, wrap(wrap(self.angle) + (-angle if self.flip_y else angle))

    def polygons(self, *, kinds: Kinds = None) -> dict[str, list[list[Vec]]]:
        """Each zone's placed outlines, for drawing; circles come as polygons.

        A ring's last point joins its first. Outer rings wind positively, and holes the other way.
        """
        return {
            zone.name: self._world_rings(
                [*zone.outlines, *[mesh.ellipse(x, y, r, r) for x, y, r in zone.circles]]
            )
            for zone in self._zones(kinds)
        }

    def pieces(self, *, kinds: Kinds = None) -> dict[str, list[list[Vec]]]:
        """Each zone's placed convex rings, wound positively, without its circles."""
        return {zone.name: self._world_rings(zone.pieces) for zone in self._zones(kinds)}

    def circles(self, *, kinds: Kinds = None) -> dict[str, list[Circle]]:
        """Each zone's placed circles as (x, y, radius)."""
        return {
            zone.name: [(*self._to_world([(x, y)])[0], radius * self._scale) for x, y, radius in zone.circles]
            for zone in self._zones(kinds)
        }

    def bounds(self, *, kinds: Kinds = None) -> AABB:
        """The tight AABB (x0, y0, x1, y1) of the placed zones; with none, the body's position."""
        x, y, angle = self.pose
        cos, sin = cos_sin(angle)
        c, s = cos * self._scale, sin * self._scale
        corners = []
        for part in self._only(kinds).parts:
            for piece in part.pieces:
                points = [(x + (c * px - s * py), y + (s * px + c * py)) for px, py in piece.points]
                if radius := piece.radius * self._scale:
                    points = [(px + r, py + r) for px, py in points for r in (-radius, radius)]
                corners += points
        return aabb_of(corners or [(x, y)])

    def _zones(self, kinds: Kinds) -> list[Zone]:
        wanted = kind_set(kinds)
        return [
            zone for zone in self._hitbox.frames[self._frame].zones if wanted is None or zone.kind in wanted
        ]

    def _to_world(self, points: Iterable[Vec]) -> list[Vec]:
        x, y, angle = self.pose
        cos, sin = cos_sin(angle)
        sx, sy = FLIP_SIGNS[self._flip]
        sx, sy = sx * self._scale, sy * self._scale
        xx, xy, yx, yy = cos * sx, -sin * sy, sin * sx, cos * sy
        return [(x + (xx * px + xy * py), y + (yx * px + yy * py)) for px, py in points]

    def _world_rings(self, rings: Iterable[mesh.Ring]) -> list[list[Vec]]:
        order = 1 if self.flip_x == self.flip_y else -1
        return [self._to_world(ring[::order]) for ring in rings]

    def _check_partner(self, other: object) -> None:
        if {self._hitbox.y_axis, checked_body(other)._hitbox.y_axis} == {"up", "down"}:
            raise HitboxError(MIXED_AXES)


def checked_body(body: object) -> Body:
    """`body`, if it is a Body. Raises HitboxError otherwise."""
    if not isinstance(body, Body):
        raise HitboxError(f"expected a Body, not {brief(body)}")
    return body
