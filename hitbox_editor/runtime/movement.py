"""Move and slide: the character controller behind `World.move`."""

from collections.abc import Callable, Iterator
from functools import partial
from math import copysign, dist, hypot, tan
from typing import NamedTuple

from .body import Body, SweepHit
from .collision.motion import Motion, distance
from .collision.shapes import Part, Shape
from .collision.zone import Zone
from .depenetration import Obstacle, clearing_distance, way_out
from .errors import HitboxError
from .numeric import AABB, EPSILON, FLUSH, RADIANS, Vec, cos_sin, finite, vector

_MAX_SLIDES = 64
"""Surfaces that one move may slide along. What is left of the move after that is dropped."""

_ANGLE_SLACK = 1e-6
"""Of the cosine between two unit vectors, so that a slope of exactly `max_slope` is a floor."""

_LOOK_AHEAD = 100 * FLUSH
"""World units. How far past a corner a wall is looked for."""

_PARALLEL = 1e-9
"""Of the cosine between a move and a surface's normal. Nearer zero, the move runs along the surface."""


class Touch(NamedTuple):
    """A surface that a move met. `normal` points out of `body`, to which `zone_b` belongs."""

    body: Body
    zone_a: Zone
    zone_b: Zone
    point: Vec
    normal: Vec


class Moved(NamedTuple):
    """What `World.move` did: how far the body went, and what it met on the way, in order."""

    dx: float
    dy: float
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    touches: list[Touch]


class Blockers(NamedTuple):
    """Which of the other bodies' zones block a move."""

    near: Callable[[AABB, float, float], list[Body]]
    """Returns the bodies that a box may meet when moved by (dx, dy)."""
    kinds: frozenset[str] | None
    sideways: frozenset[str]
    drop_through: bool


class Mover:
    """One call of `World.move`. Raises HitboxError for a bad argument before anything moves."""

    def __init__(
        self, body: Body, shape: Shape, blockers: Blockers, up: Vec | None, max_slope: float
    ) -> None:
        self.body, self.shape, self.blockers = body, shape, blockers
        self.up = None if up is None else _unit(up)
        self.max_slope = finite(max_slope, "max_slope")
        if not 0.0 <= self.max_slope < 90.0:
            raise HitboxError(f"max_slope must be from 0 to below 90 degrees, not {self.max_slope:g}")
        self.flattest_wall = cos_sin(self.max_slope)[0] - _ANGLE_SLACK
        self.touches: list[Touch] = []

    def move(self, dx: float, dy: float, snap: float | None) -> Moved:
        """Free the body, slide it by (dx, dy) and keep it on the floor."""
        dx, dy = distance(dx, "dx"), distance(dy, "dy")
        if snap is not None and distance(snap, "snap") < 0.0:
            raise HitboxError(f"snap cannot be negative, not {snap:g}")
        body = self.body
        x, y = body.x, body.y
        self._shift(*way_out(body, self.shape, self._solids))
        on_floor = False
        if self.up is None:
            self._slide(dx, dy)
        else:
            on_floor = self._walk(dx, dy, self.up, snap)
        normals = [touch.normal for touch in self.touches]
        on_wall, on_ceiling = any(map(self._is_wall, normals)), any(map(self._is_ceiling, normals))
        return Moved(body.x - x, body.y - y, on_floor, on_wall, on_ceiling, self.touches)

    def _walk(self, dx: float, dy: float, up: Vec, snap: float | None) -> bool:
        """Slide under gravity, and return whether the body ends on the floor."""
        body, (ux, uy) = self.body, up
        rising = self._rises(dx, dy)
        grounded = not rising and self._ground(FLUSH, up) is not None
        x, y = body.x, body.y
        self._part(up)
        self._slide(dx, dy)
        self._part(up)
        grounded = grounded or any(self._is_floor(touch.normal) for touch in self.touches)
        if rising and not grounded:
            return False
        drop = FLUSH
        if grounded and not rising:
            dx, dy = body.x - x, body.y - y
            steepest_descent = abs(self._across(dx, dy)) * tan(self.max_slope * RADIANS)
            # Sliding uphill overshoots the crest, by no more than the body has climbed.
            drop += (steepest_descent if snap is None else snap) + max(dx * ux + dy * uy, 0.0)
        if (ground := self._ground(drop, up)) is None:
            return False
        self._shift(-ux * drop * ground.t, -uy * drop * ground.t)
        self._record(ground)
        return True

    def _slide(self, dx: float, dy: float) -> None:
        """Move as far as possible, deflecting what is left of the move along each surface that it meets."""
        previous, walking, heading = None, False, self._across(dx, dy)
        for _ in range(_MAX_SLIDES):
            if not (dx or dy):
                return
            hit = self._sweep(dx, dy)
            if hit is None:
                self._shift(dx, dy)
                return
            self._shift(dx * hit.t, dy * hit.t)
            if walking or not self._rises(dx, dy):
                hit = self._step_over_corner(hit, dx, dy)
            self._record(hit)
            if walking and not self._is_floor(hit.normal):
                return
            walking = self._is_floor(hit.normal)
            dx, dy = self._deflect(dx * (1.0 - hit.t), dy * (1.0 - hit.t), hit.normal)
            if walking and self._across(dx, dy) * heading <= 0.0:
                return  # sliding down a steep slope ends at its foot
            if hit.t == 0.0 and previous and dx * previous[0] + dy * previous[1] < -_PARALLEL * hypot(dx, dy):
                return  # a corner: sliding along either surface leads into the other
            previous = hit.normal

    def _step_over_corner(self, hit: SweepHit, dx: float, dy: float) -> SweepHit:
        """The hit, made a floor if it is a wall that the body clears once raised by FLUSH.

        Where a foot stops exactly on the tip of a slope, the sweep may give the foot's side as the normal.
        """
        if self.up is None or not self._is_wall(hit.normal):
            return hit
        (ux, uy), across, pose = self.up, self._across(dx, dy), self.body.pose
        if across * self._across(*hit.normal) >= 0.0:
            return hit
        self._shift(ux * FLUSH, uy * FLUSH)
        ahead = self._sweep(uy * copysign(_LOOK_AHEAD, across), -ux * copysign(_LOOK_AHEAD, across))
        if ahead is None or self._is_floor(ahead.normal):
            return ahead._replace(t=hit.t) if ahead else hit._replace(normal=self.up)
        self.body.pose = pose
        return hit

    def _deflect(self, dx: float, dy: float, normal: Vec) -> Vec:
        """What a move becomes on meeting a surface."""
        nx, ny = normal
        if self.up is not None:
            ux, uy = self.up
            across, lean = self._across(dx, dy), self._across(nx, ny)
            if self._is_floor(normal):
                # The sideways speed is kept and the fall is not, so that a body stands still on a slope.
                along = across / (nx * ux + ny * uy)
                return ny * along, -nx * along
            if self._is_wall(normal) and across * lean < 0.0:
                # Pressing against a steep slope must not climb it.
                height = dx * ux + dy * uy
                dx, dy = ux * height, uy * height
        if dx * nx + dy * ny >= 0.0:
            return dx, dy
        along = dx * ny - dy * nx
        return ny * along, -nx * along

    def _ground(self, drop: float, up: Vec) -> SweepHit | None:
        """The floor within `drop` below the body, if any. A body wedged between steep slopes has one too."""
        dx, dy = -up[0] * drop, -up[1] * drop
        hit = self._sweep(dx, dy)
        if hit is None or self._is_floor(hit.normal):
            return hit
        pose = self.body.pose
        self._shift(dx * hit.t, dy * hit.t)
        below = self._sweep(*self._deflect(-up[0] * FLUSH, -up[1] * FLUSH, hit.normal))
        self.body.pose = pose
        return below and below._replace(t=hit.t, normal=up)

    def _part(self, up: Vec) -> None:
        """Slide sideways out of the push boxes that the body overlaps, unless a wall is in the way."""
        body, (x, y) = self.body, (up[1], -up[0])
        for other, shape, blocks in list(self._obstacles(body._loose_aabb(self.shape), 0.0, 0.0)):
            if blocks != self._is_wall:
                continue
            (mx, my), (ox, oy) = _centre(body, self.shape), _centre(other, shape)
            apart = (mx - ox) * x + (my - oy) * y
            for side in (1, -1) if abs(apart) <= FLUSH else (1 if apart > 0.0 else -1,):
                far = clearing_distance(body, self.shape, [(other, shape)], x * side, y * side)
                self._slide(x * side * far, y * side * far)

    def _sweep(self, dx: float, dy: float) -> SweepHit | None:
        """The first impact of a straight move with whatever blocks it."""
        body, targets = self.body, []
        motion = Motion(body, self.shape, dx, dy)
        for other, shape, blocks in self._obstacles(body._loose_aabb(self.shape), dx, dy):
            target = Motion(other, shape)
            if blocks is not None:
                hit = body._sweep(motion, [target], "auto", None, None)
                if hit is None or not blocks(hit.normal):
                    continue
                if hit.t == 0.0 and body._sweep(Motion(body, self.shape), [target], "auto", None, None):
                    continue  # the body is passing through it
            targets.append(target)
        return body._sweep(motion, targets, "auto", None, None) if targets else None

    def _obstacles(
        self, box: AABB, dx: float, dy: float
    ) -> Iterator[tuple[Body, Shape, Callable[[Vec], bool] | None]]:
        """The shapes near a moving box. One that blocks from some sides only comes with a test of normals."""
        near, kinds, sideways, drop_through = self.blockers
        for other in near(box, dx, dy):
            shape = other._shape.only(kinds)
            solid: list[Part] = []
            pushing: list[Part] = []
            for part in shape.parts:
                if part.zone.properties.get("one_way") is True:
                    for island in () if drop_through else _islands(part):
                        yield other, island, partial(_faces, self._top(other))
                elif self.up is not None and part.zone.kind in sideways and not other.static:
                    pushing.append(part)
                else:
                    solid.append(part)
            if solid:
                yield other, shape if len(solid) == len(shape.parts) else Shape(solid), None
            if pushing:
                yield other, Shape(pushing), self._is_wall

    def _solids(self, box: AABB) -> list[Obstacle]:
        return [(other, shape) for other, shape, blocks in self._obstacles(box, 0.0, 0.0) if blocks is None]

    def _top(self, platform: Body) -> Vec:
        """The direction in which the top of a body's frame faces. A plain shape goes by `up`."""
        y_axis = platform.hitbox.y_axis
        if y_axis is None and self.up is not None and self.up[1]:
            y_axis = "up" if self.up[1] > 0.0 else "down"
        sign = 1.0 if ((y_axis or self.body.hitbox.y_axis) == "up") != platform.flip_y else -1.0
        cos, sin = cos_sin(platform.angle)
        return -sin * sign, cos * sign

    def _across(self, x: float, y: float) -> float:
        """A vector's component at right angles to `up`."""
        return 0.0 if self.up is None else x * self.up[1] - y * self.up[0]

    def _rises(self, dx: float, dy: float) -> bool:
        return self.up is not None and dx * self.up[0] + dy * self.up[1] > EPSILON

    def _is_floor(self, normal: Vec) -> bool:
        return self.up is not None and normal[0] * self.up[0] + normal[1] * self.up[1] >= self.flattest_wall

    def _is_ceiling(self, normal: Vec) -> bool:
        return self._is_floor((-normal[0], -normal[1]))

    def _is_wall(self, normal: Vec) -> bool:
        return not self._is_floor(normal) and not self._is_ceiling(normal)

    def _shift(self, dx: float, dy: float) -> None:
        if dx or dy:
            x, y, angle = self.body.pose
            self.body.pose = x + dx, y + dy, angle

    def _record(self, hit: SweepHit) -> None:
        """Add a touch, unless the move has met that surface already."""
        for touch in self.touches:
            is_same_zone = touch.body is hit.body and touch.zone_b is hit.zone_b
            if is_same_zone and dist(touch.normal, hit.normal) < _ANGLE_SLACK:
                return
        self.touches.append(Touch(hit.body, hit.zone_a, hit.zone_b, hit.point, hit.normal))


def _unit(up: Vec) -> Vec:
    x, y = vector(up, "up")
    if not (length := hypot(x, y)):
        raise HitboxError("up must be a direction, such as (0, -1), not (0, 0)")
    return x / length, y / length


def _faces(direction: Vec, normal: Vec) -> bool:
    return normal[0] * direction[0] + normal[1] * direction[1] > _ANGLE_SLACK


def _centre(body: Body, shape: Shape) -> Vec:
    cos, sin = cos_sin(body.angle)
    x0, y0, x1, y1 = shape.rotated_aabb(body.x, body.y, cos * body.scale, sin * body.scale, 0.0)
    return (x0 + x1) / 2, (y0 + y1) / 2


def _islands(part: Part) -> list[Shape]:
    """A zone's connected groups of pieces: being inside one platform must not open the others."""
    if part.islands is None:
        groups: list[tuple[set[Vec], list[int]]] = []
        for index, piece in enumerate(part.pieces):
            joined = [group for group in groups if not group[0].isdisjoint(piece.points)]
            groups = [group for group in groups if group[0].isdisjoint(piece.points)]
            corners = set(piece.points).union(*[group[0] for group in joined])
            groups.append((corners, [each for group in joined for each in group[1]] + [index]))
        part.islands = [Shape([Part(part.zone, [part.pieces[i] for i in group[1]])]) for group in groups]
    return part.islands
