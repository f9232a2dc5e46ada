"""The time of impact: in closed form for a translation, otherwise by bisection or by fixed steps."""

from collections.abc import Iterable
from math import ceil, dist, hypot, inf
from typing import Any

from ..errors import HitboxError, brief
from ..numeric import EPSILON, FLUSH, ROUNDING, SKIN, SLOP, STOP_GAP, Vec
from .bisection import bisect_move
from .convex import contact_point, gap_along, minkowski_difference, separation, support, tied_normals
from .motion import Motion, Pair, Placed, Recorder, SweepStats, candidate_pairs, pairs_near
from .rays import box_planes, enter_circle, enter_planes
from .shapes import Piece
from .zone import Zone

MAX_STEPS = 1_000_000
"""Steps in one sweep by the stepping method, so that a slip in `step` cannot hang the game."""

_LOOK_AHEAD = 1000 * EPSILON
"""World units. How far ahead a segment or point is tested, to tell entering a seam from leaving it."""


def time_of_impact(
    a: Motion, targets: list[Motion], method: str, step: float, stats: SweepStats | None
) -> tuple[float, Zone, Zone, Vec, Vec, Any, int] | None:
    """The fields of the first SweepHit, or None. Ties go to the earlier target, then to the earlier zones."""
    if method not in ("auto", "halve", "step"):
        raise HitboxError(f'method must be "auto", "halve" or "step", not {brief(method)}')
    if stats is not None and not isinstance(stats, SweepStats):
        raise HitboxError(f"stats must be a SweepStats(), not {brief(stats)}")
    recorder = Recorder(a, stats)
    pairs = candidate_pairs(a, targets)
    rotates = a.rotation or any(b.rotation for b in targets)
    starts = [(pair, pair.at(0.0)) for pair in (pairs_near(pairs, 0.0, 0.0) if rotates else pairs)]
    gaps = {pair: separation(*start)[0] for pair, start in starts if _aabbs_overlap(*start)}
    resting = {pair: gap for pair, gap in gaps.items() if gap <= EPSILON}
    t, blockers = 0.0, [pair for pair, gap in resting.items() if gap < -EPSILON]
    if blockers:
        recorder.record(0.0, 0.0, False)
        blockers = [min(blockers, key=lambda pair: (pair.rank, resting[pair]))]
    elif blockers := _seam_ahead(resting, 0.0):
        recorder.record(0.0, 0.0, False)
    elif method == "step":
        t, blockers = _stepped(a, targets, pairs, bool(resting), step, recorder)
    elif method == "halve" or rotates:
        t, blockers = _bisected(pairs, resting, recorder, advance=method == "auto")
    else:
        t, blockers = _translated(starts, resting)
        recorder.record(0.0, 1.0, not blockers)
    if not blockers:
        return None
    pair = min(blockers, key=lambda pair: pair.rank)
    placed = pair.at(t)
    nx, ny = _normal(blockers, pairs, t)
    # Where several surfaces are met at once, the normal may belong to another of them.
    gap, *own = separation(*placed)
    x, y = contact_point(*placed, *((nx, ny) if gap_along(*placed, nx, ny) >= gap - SKIN else own))
    b = pair.b
    point = (b.x + b.dx * t + x, b.y + b.dy * t + y)
    return t, pair.zone_a, pair.zone_b, point, (nx + 0.0, ny + 0.0), b.body, recorder.tests


def _aabbs_overlap(p: Piece, q: Piece, x: float, y: float) -> bool:
    return max(q.x0 - p.x1 - x, p.x0 + x - q.x1, q.y0 - p.y1 - y, p.y0 + y - q.y1) <= EPSILON


def _seam_ahead(pairs: Iterable[Pair], t: float) -> list[Pair]:
    """Two pairs that pinch a segment or point just after t: in a seam, it is inside yet overlaps neither."""
    seen: dict[object, list[tuple[Pair, Vec]]] = {}
    for pair in pairs:
        if pair.p.is_thin() == pair.q.is_thin():
            continue
        p, q, x, y = pair.at(min(t + _LOOK_AHEAD / (pair.speed() or 1.0), 1.0))
        if not _aabbs_overlap(p, q, x, y) or abs(separation(p, q, x, y)[0]) > EPSILON:
            continue
        key, line = (pair.p, p) if p.is_thin() else ((pair.b, pair.q), q)
        normals = tied_normals(p, q, x, y, EPSILON)
        nx, ny = normals[0]
        at_corner = any(dist(normal, normals[0]) > 1e-9 for normal in normals)
        if not at_corner and support(line, nx, ny) + support(line, -nx, -ny) <= EPSILON:
            for other, (mx, my) in seen.setdefault(key, []):
                if nx * mx + ny * my < -1 + 1e-12:
                    return [other, pair]
            seen[key].append((pair, (nx, ny)))
    return []


def _bisected(
    pairs: list[Pair], resting: dict[Pair, float], recorder: Recorder, advance: bool
) -> tuple[float, list[Pair]]:
    """The time of impact by bisection, or the earlier time at which a segment or point enters a seam."""
    t, blockers = bisect_move(pairs, resting, recorder, advance)
    ahead = [
        pair for pair in pairs if resting and pair.p.is_thin() != pair.q.is_thin() and pair not in resting
    ]
    while ahead:
        sooner, met = bisect_move(ahead, {}, recorder, advance)
        if sooner >= t:
            break
        if _seam_ahead(pairs, sooner):
            return sooner, met
        ahead = [pair for pair in ahead if pair not in met]
    return t, blockers


def _translated(starts: list[tuple[Pair, Placed]], resting: dict[Pair, float]) -> tuple[float, list[Pair]]:
    """The time of impact of a translation: a raycast at each pair's Minkowski difference, nearest first."""
    # Sliding along a floor, the next tile is grazed on the same side and must not stop the body.
    sliding = {_grazed_side(pair) for pair in resting} - {0} if len(starts) > len(resting) else ()
    entries = []
    for pair, (p, q, x, y) in starts:
        if pair in resting:
            entries.append((0.0, pair))
            continue
        box = box_planes(q.x0 - p.x1, q.y0 - p.y1, q.x1 - p.x0, q.y1 - p.y0)
        if (entry := enter_planes(box, x, y, *pair.move(), SKIN)) <= 1.0:
            entries.append((entry, pair))
    entries.sort(key=lambda entry: entry[0])
    best, blockers = inf, []
    for entry, pair in entries:
        length = hypot(*pair.move())
        if not length:
            continue
        tie = SKIN / length
        if entry > best + tie:
            break
        if pair in resting:
            t = inf if _separating(pair, resting[pair]) else 0.0
        else:
            t = inf if sliding and _grazed_side(pair) in sliding else _entry_time(pair)
        if t < best - tie:
            best, blockers = t, [pair]
        elif t <= min(best + tie, 1.0):
            best = min(best, t)
            blockers.append(pair)
    return best, blockers


def _entry_time(pair: Pair) -> float:
    p, q, x, y = pair.at(0.0)
    dx, dy = pair.move()
    planes, discs = minkowski_difference(p, q)
    slack = EPSILON
    if pair.both_thin():
        # Two segments stop short, or the next sweep could not tell which side of each other they are on.
        slack = STOP_GAP
        planes = [(nx, ny, d + slack) for nx, ny, d in planes]
    t = enter_planes(planes, x, y, dx, dy, slack) if planes else inf
    for cx, cy, radius in discs:
        t = min(t, enter_circle(x - cx, y - cy, dx, dy, radius, EPSILON))
    return t


def _separating(pair: Pair, gap: float) -> bool:
    """Whether pieces that touch at the start move along or away from each other."""
    dx, dy = pair.move()
    allowed = max(gap - SLOP if pair.both_thin() else gap + STOP_GAP, 1e-14 * hypot(dx, dy))
    slack = ROUNDING if pair.both_thin() else SKIN
    return any(nx * dx + ny * dy >= -allowed for nx, ny in tied_normals(*pair.at(0.0), slack))


def _grazed_side(pair: Pair) -> int:
    """1 or -1 if the target lies wholly to one side of the piece's path, at most touching it; else 0."""
    dx, dy = pair.move()
    # Segments rest STOP_GAP apart, so with a slack of EPSILON one could cut the corner of two others.
    slack = ROUNDING if pair.both_thin() else EPSILON
    if length := hypot(dx, dy):
        for side in (1, -1):
            if gap_along(*pair.at(0.0), -dy / length * side, dx / length * side) >= -slack:
                return side
    return 0


def _stepped(
    a: Motion, targets: list[Motion], pairs: list[Pair], sliding: bool, step: float, recorder: Recorder
) -> tuple[float, list[Pair]]:
    """The first time that touches, among poses at most `step` apart. Thin things can be missed."""
    travel = max(
        (hypot(a.dx - b.dx, a.dy - b.dy) + abs(b.spin) * b.radius for b in targets), default=hypot(a.dx, a.dy)
    )
    steps = max(1, ceil((travel + abs(a.spin) * a.radius) / step))
    if steps > MAX_STEPS:
        raise HitboxError(f"a step of {step:g} would take more than {MAX_STEPS:,} tests; use a longer one")
    level = -EPSILON if sliding else EPSILON
    for index in range(1, steps + 1):
        t = index / steps
        blockers = [pair for pair in pairs_near(pairs, t, t) if pair.gap(t) <= level]
        recorder.record(t, t, not blockers)
        if blockers:
            return t, [min(blockers, key=lambda pair: pair.rank)]
    return inf, []


def _normal(blockers: list[Pair], pairs: list[Pair], t: float) -> Vec:
    """The normal that best separates all the pairs, so never a seam's; at a corner, the one to slide on."""
    placed = [pair.at(t) for pair in blockers]
    slack = ROUNDING if blockers[0].both_thin() else SKIN
    normals = list(dict.fromkeys(normal for each in placed for normal in tied_normals(*each, slack)))
    if len(normals) == 1:
        return normals[0]
    dx, dy = blockers[0].move()
    level = 1e-12 * hypot(dx, dy)
    if _seam_ahead(pairs, t):  # there is no sliding on, so the normal must oppose the move
        level = -1e-9 * hypot(dx, dy)

    def score(normal: Vec) -> tuple[bool, float, float]:
        rate = normal[0] * dx + normal[1] * dy
        return rate <= level, min(-FLUSH, *[gap_along(*each, *normal) for each in placed]), rate

    return max(normals, key=score)
