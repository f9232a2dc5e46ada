"""The first touch of turning bodies: halve the move until each part is proved clear or holds the touch.

A part is clear for two pieces if the gap along one axis stays positive throughout. That gap is known at both
ends, and turning can bend it only so much in between, so the proof tightens with the square of the part's
length and a body can skim a surface without being tested at every hair's breadth.
"""

from math import cos, hypot, inf, sin, sqrt

from ..numeric import EPSILON, SLOP, STOP_GAP
from .convex import gap_along, separation
from .motion import Pair, Tally, pairs_near

_RESOLUTION = EPSILON / 8
"""World units. An interval in which the pieces move less than this, well within SLOP, is not split again."""

_CREEP = EPSILON / 1e4
"""World units. How much deeper one sweep may take a sliding body: thousands of them still leave it touching."""

_FEW, _SWING = 4, 0.06
"""Pairs, and radians. With more of both, halving by circles alone is cheaper than measuring gaps."""

_SHORTEST = 4e-16
"""Share of the move below which floats cannot halve it further."""


def halve(
    pairs: list[Pair], resting: dict[Pair, float], tally: Tally, leap: bool
) -> tuple[float, list[Pair]]:
    """When the first touch is, and the pairs that make it; none if the whole move is clear.

    `resting` holds the pairs that touch at the start, with their gaps. If there are any the body is sliding,
    and only digging in stops it. With `leap`, the front of a part that is proved clear is skipped too.
    """
    floor = min(-STOP_GAP, min(resting.values()) - _CREEP) if resting else STOP_GAP
    parts = [(0.0, 1.0, pairs)]
    while parts:
        t0, t1, pairs = parts.pop()
        live, blockers, clear_share = [], [], 1.0
        near = pairs_near(pairs, t0, t1)
        if (
            len(near) > _FEW
            and (t1 - t0) * max(abs(pair.a.spin) + abs(pair.b.spin) for pair in near) > _SWING
        ):
            live, near, clear_share = near, [], 0.0
        for pair in near:
            level = _flat_level(resting.get(pair), floor) if pair.is_flat() else floor
            gap, bounds = _gap_bounds(pair, t0, t1)
            if max(_holds_until(*bound, level) for bound in bounds) > 1.0:
                continue
            live.append(pair)
            clear_share = min(clear_share, max(_holds_until(*bound, STOP_GAP) for bound in bounds))
            if t1 - t0 < _SHORTEST or (t1 - t0) * pair.speed() < _RESOLUTION:
                blockers.append(pair)
            elif gap <= STOP_GAP + SLOP:
                straight = min(bound[2] for bound in bounds) < _RESOLUTION
                if (level > 0.0 and pair not in resting) or (straight and pair.gap(t1) < level):
                    blockers.append(pair)
        tally.note(t0, t1, not live)
        if blockers:
            return t0, blockers
        if live:
            if leap:
                t0 += (t1 - t0) * clear_share
            middle = (t0 + t1) / 2
            parts += [(middle, t1, live), (t0, middle, live)]
    return inf, []


def _flat_level(start_gap: float | None, floor: float) -> float:
    """Two lines can cross without ever overlapping, so they are kept on the side that they started."""
    if start_gap is None:
        return STOP_GAP
    return min(start_gap - _CREEP, SLOP) if start_gap > _RESOLUTION else floor


def _gap_bounds(pair: Pair, t0: float, t1: float) -> tuple[float, list[tuple[float, float, float]]]:
    """The gap at t0, and for its axis turning with either body: the gap at t0 and at t1, and its `sag`.

    A share u of the way, the gap is at least the straight line between those two, less sag * u * (1 - u).
    """
    start, end = pair.at(t0), pair.at(t1)
    gap, nx, ny = separation(*start)
    span = t1 - t0
    apart = max(hypot(start[2], start[3]), hypot(end[2], end[3]))
    speed, relative = hypot(*pair.move()), pair.a.spin - pair.b.spin
    bounds = []
    for spin, other in ((pair.b.spin, start[0]), (pair.a.spin, start[1])):
        c, s = cos(spin * span), sin(spin * span)
        arm = max([hypot(x, y) for x, y in other.points])
        bend = spin * spin * apart + 2 * abs(spin) * speed + relative * relative * arm
        bounds.append((gap, gap_along(*end, c * nx - s * ny, s * nx + c * ny), bend * span * span / 2))
    return gap, bounds


def _holds_until(start: float, end: float, sag: float, level: float) -> float:
    """The share of the way at which such a bound first falls to `level`, or infinity."""
    room, slope = start - level, end - start - sag
    if room < 0.0:
        return 0.0
    square = slope * slope - 4 * sag * room
    return inf if slope >= 0.0 or square < 0.0 else 2 * room / (sqrt(square) - slope)
