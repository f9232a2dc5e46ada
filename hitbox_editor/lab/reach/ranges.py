"""The exact distances at which a move connects.

Two convex pieces touch where their offset lies in their Minkowski difference. As the distance changes,
the offset runs along a horizontal line, so each pair of pieces gives one interval.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from hitbox_editor.lab.reach.stance import Placement, Stance, placed
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.runtime.collision.convex import minkowski_difference
from hitbox_editor.runtime.collision.shapes import FLIP_X, Piece, Shape, build_shape
from hitbox_editor.runtime.numeric import EPSILON, ROUNDING, SKIN
from hitbox_editor.storage.hitbox_file import as_hitbox

Range = tuple[float, float]
"""The least and the greatest distance, in pixels. Both ends touch."""
Ranges = tuple[Range, ...]
"""In order, and apart from one another."""

_DECIMALS = 9
"""Ends are rounded well within the runtime's EPSILON, so that 97 is not 96.99999999999999."""


@dataclass(frozen=True, slots=True)
class Matchup:
    """An attacker that faces right with its feet at (0, 0), and an opponent that faces it."""

    attacker: Document = field(repr=False)
    move: Animation
    stance: Stance
    pose: Frame = field(repr=False)
    opponent_stance: Stance
    height: float = 0
    """How far the opponent's feet are above the ground."""
    kinds: Collection[str] = ("hit",)
    opponent_kinds: Collection[str] = ("hurt",)

    def placements(self, distance: float) -> tuple[Placement, Placement]:
        return placed(self.stance, (0, 0), "right"), placed(
            self.opponent_stance, (distance, self.height), "left"
        )


@dataclass(frozen=True, slots=True)
class ReachStep:
    """One step of the move."""

    frame: int
    name: str
    start_ms: float
    duration_ms: float
    active: bool
    """Whether the frame has a zone that strikes."""
    zones: Mapping[str, Ranges]
    """For each zone of the opponent that can be hit, the distances at which it is."""
    closest: float
    """The distance under which the two characters' push zones overlap, or 0."""

    @property
    def ranges(self) -> Ranges:
        """The distances at which any zone is hit."""
        return merged(each for ranges in self.zones.values() for each in ranges)

    @property
    def dead_zones(self) -> Ranges:
        """The distances from `closest` up at which it misses, though it connects from farther away."""
        return _gaps(self.ranges, self.closest)


@dataclass(frozen=True, slots=True)
class Reach:
    """The distances at which each step of a move connects, from the attacker's feet to the opponent's."""

    matchup: Matchup
    steps: tuple[ReachStep, ...]

    @property
    def ranges(self) -> Ranges:
        """The distances at which any step connects."""
        return merged(each for step in self.steps for each in step.ranges)

    @property
    def closest(self) -> float:
        """The least `closest` of the active steps."""
        return min((step.closest for step in self.steps if step.active), default=0.0)

    @property
    def dead_zones(self) -> Ranges:
        """The distances from `closest` up at which every step misses, though one connects from farther."""
        return _gaps(self.ranges, self.closest)

    @property
    def farthest(self) -> tuple[int, float]:
        """The index of the step that connects from farthest, and that distance. If none does, 0."""
        best = max(self.steps, key=lambda step: (step.ranges[-1][1] if step.zones else -1, step.active))
        return self.steps.index(best), best.ranges[-1][1] if best.zones else 0.0

    def placements(self, distance: float) -> tuple[Placement, Placement]:
        """Returns the `x`, `y` and `flip_x` of the attacker's body and of the opponent's, with y up."""
        return self.matchup.placements(distance)


def target_kinds(pose: Frame) -> tuple[str, ...]:
    """Returns the kinds that a move is aimed at: hurt zones or, in a pose with none, solid ones."""
    kinds = {zone.kind for zone in pose.zones}
    return ("solid",) if "solid" in kinds and "hurt" not in kinds else ("hurt",)


def measure_reach(matchup: Matchup, check: Callable[[], None] = lambda: None) -> Reach:
    """Returns the matchup's reach. `check` may raise to cancel. Raises `HitboxError` for a bad frame."""
    own, other = matchup.placements(0)
    target = _shape(matchup.pose, other.flip_x)

    def touching(shape: Shape, kinds: Collection[str], other_kinds: Collection[str]) -> dict[str, Ranges]:
        pieces = [piece for part in shape.only(frozenset(kinds)).parts for piece in part.pieces]
        found = {}
        for part in target.only(frozenset(other_kinds)).parts:
            spans: list[Range | None] = []
            for piece in pieces:
                check()
                spans += (_interval(piece, each, own.x - other.x, own.y - other.y) for each in part.pieces)
            found[part.zone.name] = merged(filter(None, spans))
        return {name: ranges for name, ranges in found.items() if ranges}

    measured: dict[int, tuple[bool, dict[str, Ranges], float]] = {}
    steps, start = [], 0.0
    for index, duration in zip(matchup.move.frames, matchup.move.durations_ms, strict=True):
        frame = matchup.attacker.frames[index]
        if index not in measured:
            shape = _shape(frame, own.flip_x)
            pushes = touching(shape, ["push"], ["push"]).values()
            measured[index] = (
                bool(shape.only(frozenset(matchup.kinds)).parts),
                touching(shape, matchup.kinds, matchup.opponent_kinds),
                max((ranges[-1][1] for ranges in pushes), default=0.0),
            )
        steps.append(ReachStep(index, frame.name, start, duration, *measured[index]))
        start += duration
    return Reach(matchup, tuple(steps))


def _shape(frame: Frame, flip_x: bool) -> Shape:
    return build_shape(as_hitbox(Document((frame,))).frames[0].zones, FLIP_X if flip_x else 0)


def _interval(p: Piece, q: Piece, dx: float, y: float) -> Range | None:
    """Returns the distances d from 0 up at which `p`, offset by (dx - d, y), touches `q`."""
    if p.y0 + y > q.y1 + EPSILON or p.y1 + y < q.y0 - EPSILON:
        return None
    planes, discs = minkowski_difference(p, q)
    ends: list[float] = []
    for centre_x, centre_y, radius in discs:
        if (rise := abs(y - centre_y)) <= radius + EPSILON:
            half = math.sqrt(max(0.0, radius * radius - rise * rise))
            ends += (centre_x - half, centre_x + half)
    low, high = -math.inf, math.inf
    for nx, ny, d in planes:
        room = d - ny * y
        if nx > ROUNDING:
            high = min(high, room / nx)
        elif nx < -ROUNDING:
            low = max(low, room / nx)
        elif room < -EPSILON:
            low = math.inf
    if planes and low <= high + EPSILON:
        ends += (low, high)
    if not ends or dx - min(ends) < -EPSILON:
        return None
    return max(0.0, round(dx - max(ends), _DECIMALS)), max(0.0, round(dx - min(ends), _DECIMALS))


def merged(ranges: Iterable[Range]) -> Ranges:
    """Returns the union of ranges."""
    result: list[Range] = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + SKIN:
            result[-1] = (result[-1][0], max(high, result[-1][1]))
        else:
            result.append((low, high))
    return tuple(result)


def _gaps(ranges: Ranges, start: float) -> Ranges:
    gaps = []
    for low, high in ranges:
        if low > start + SKIN:
            gaps.append((start, low))
        start = max(start, high)
    return tuple(gaps)
