"""The time of impact of rotating bodies, by bisection of the move.

An interval is clear for two pieces if their gap along one separating axis stays positive throughout. The gap
is known at both ends, and rotation bends it in between by at most a term in the square of the interval's
length. So a body can skim a surface in few tests.
"""

from math import cos, hypot, inf, sin, sqrt

from ..numeric import EPSILON, SLOP, STOP_GAP
from .convex import gap_along, separation
from .motion import Pair, Recorder, pairs_near
from .paths import unseparated

_RESOLUTION = EPSILON / 8
"""World units. An interval in which the pieces move less than this, well within SLOP, is not split again."""

_CREEP = EPSILON / 1e4
"""World units. How much deeper one sweep may take a sliding body; thousands leave it merely touching."""

_MANY_PAIRS, _WIDE_ANGLE = 4, 0.06
"""A count and radians. Above both, culling alone is cheaper than measuring gaps."""

_WIDEST_ARC = 1.0
"""Radians. Over a wider angle a vertex strays so far from its chord that only bounding circles cull."""

_SHORTEST = 4e-16
"""Fraction of the move below which floats cannot split an interval."""


def bisect_move(
    pairs: list[Pair], resting: dict[Pair, float], recorder: Recorder, advance: bool
) -> tuple[float, list[Pair]]:
    """The time of impact and the pairs that touch then; infinity and none if the move is clear.

    `resting` holds the pairs that touch at the start, with their gaps. If there are any the body is sliding,
    and only penetration stops it. `advance` also skips the start of an interval, as far as it is clear.
    """
    floor = min(-STOP_GAP, min(resting.values()) - _CREEP) if resting else STOP_GAP
    spin = max([abs(b.spin) for b in {pair.b for pair in pairs}]) + abs(pairs[0].a.spin) if pairs else 0.0
    intervals = [(0.0, 1.0, pairs)]
    while intervals:
        t0, t1, pairs = intervals.pop()
        live, blockers, clear_fraction = [], [], 1.0
        angle = (t1 - t0) * spin
        near = (unseparated if len(pairs) > 1 and 0.0 < angle < _WIDEST_ARC else pairs_near)(pairs, t0, t1)
        if len(near) > _MANY_PAIRS and angle > _WIDE_ANGLE:
            live, near, clear_fraction = near, [], 0.0
        for pair in near:
            level = _least_thin_gap(resting.get(pair), floor) if pair.both_thin() else floor
            gap, bounds = _gap_bounds(pair, t0, t1)
            if max(_clear_until(*bound, level) for bound in bounds) > 1.0:
                continue
            live.append(pair)
            clear_fraction = min(clear_fraction, max(_clear_until(*bound, STOP_GAP) for bound in bounds))
            if t1 - t0 < _SHORTEST or (t1 - t0) * pair.speed() < _RESOLUTION:
                blockers.append(pair)
            elif gap <= STOP_GAP + SLOP:
                straight = min(bound[2] for bound in bounds) < _RESOLUTION
                if (level > 0.0 and pair not in resting) or (straight and pair.gap(t1) < level):
                    blockers.append(pair)
        recorder.record(t0, t1, not live)
        if blockers:
            return t0, blockers
        if live:
            if advance:
                t0 += (t1 - t0) * clear_fraction
            middle = (t0 + t1) / 2
            intervals += [(middle, t1, live), (t0, middle, live)]
    return inf, []


def _least_thin_gap(start_gap: float | None, floor: float) -> float:
    """The least gap allowed between two segments, which could cross without ever overlapping."""
    if start_gap is None:
        return STOP_GAP
    return min(start_gap - _CREEP, SLOP) if start_gap > _RESOLUTION else floor


def _gap_bounds(pair: Pair, t0: float, t1: float) -> tuple[float, list[tuple[float, float, float]]]:
    """The gap at t0, and lower bounds (start, end, sag), for the axis rotating with each body or neither.

    At fraction u of the interval, the gap is at least start + (end - start) * u - sag * u * (1 - u).
    """
    start, end = pair.at(t0), pair.at(t1)
    gap, nx, ny = separation(*start)
    span = t1 - t0
    apart = max(hypot(start[2], start[3]), hypot(end[2], end[3]))
    speed, spin_a, spin_b = hypot(*pair.move()), pair.a.spin, pair.b.spin
    arm_a, arm_b = [max([hypot(x, y) for x, y in piece.points]) for piece in start[:2]]
    bounds = []
    for spin in {spin_a, spin_b, 0.0}:
        c, s = cos(spin * span), sin(spin * span)
        bend = spin * spin * apart + 2 * abs(spin) * speed
        bend += (spin_a - spin) ** 2 * arm_a + (spin_b - spin) ** 2 * arm_b
        bounds.append((gap, gap_along(*end, c * nx - s * ny, s * nx + c * ny), bend * span * span / 2))
    return gap, bounds


def _clear_until(start: float, end: float, sag: float, level: float) -> float:
    """The fraction of the interval at which a bound from `_gap_bounds` falls to `level`, or infinity."""
    room, slope = start - level, end - start - sag
    if room < 0.0:
        return 0.0
    discriminant = slope * slope - 4 * sag * room
    return inf if slope >= 0.0 or discriminant < 0.0 else 2 * room / (sqrt(discriminant) - slope)
