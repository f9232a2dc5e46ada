"""What it costs to replace a stretch of the pixel outline by one straight edge."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hitbox_editor.autofit.arrays import Floats, Ints, Mask, as_complex, cross, following, ragged
from hitbox_editor.autofit.pixels import Ring
from hitbox_editor.autofit.target import Target

#: The most candidate vertices that one edge may pass over.
_MOST_SKIPPED = 160

#: Per candidate vertex: the edges that are costed at all, and those of them that are costed closely.
_EDGES, _CLOSE_EDGES = 44, 20

#: The most outline points looked at under an edge that is costed closely, and under any other.
_CLOSE_SAMPLES, _ROUGH_SAMPLES = 48, 8

#: Pixels. A point no farther than this over an edge is on it, as far as single precision can tell.
_ON_EDGE = 1e-3

_TINY = np.float32(1e-6)


@dataclass(frozen=True, slots=True)
class Loop:
    """The vertices that approximate one ring, each anchored to the nearest index in the ring's path."""

    ring: Ring
    points: Floats
    anchors: Ints


@dataclass(frozen=True, slots=True)
class Chords:
    """Candidate edges. Each ends at vertex `end` and starts `skip` + 1 vertices before it."""

    skip: Ints
    end: Ints
    length: Floats
    error: Floats  #: the area between the edge and its stretch of outline
    gain: Floats  #: the same, signed: positive where the edge adds area to the hull
    gap: Floats  #: as `FitMeasures.gap`, for this edge alone
    trespass: Floats  #: how far the outline crosses the edge, to the side that the mode forbids


@dataclass(frozen=True, slots=True)
class Weighting:
    """Weights that combine an edge's errors into a single cost, in square pixels."""

    slack: float = 0  #: the fraction of an edge's one-sided error that moving it is expected to remove
    gap: float = 0  #: the cost of a gap of one pixel
    gap_power: int = 2
    trespass: float = 1  #: the cost of crossing the outline by more than the pixel that stair steps explain
    jitter: float = 0  #: the spread of a random factor on each cost, which leads the search elsewhere

    def costs(self, chords: Chords, side: int, luck: np.random.RandomState) -> Floats:
        if side:
            depth = chords.trespass
            area = np.maximum(side * chords.gain + depth * chords.length, chords.error)
            area = area + self.trespass * np.maximum(depth - 1, 0) * (depth + chords.length)
        else:
            area = chords.error - self.slack * np.abs(chords.gain)
        costs: Floats = area + self.gap * chords.gap**self.gap_power
        return costs * np.exp(self.jitter * luck.uniform(-1.7, 1.7, len(costs))) if self.jitter else costs


def cost_chords(pool: Loop, target: Target, side: int) -> Chords:
    """Returns the promising edges between a pool's vertices, which are sorted by anchor, with errors."""
    ring, points, count = pool.ring, pool.points, len(pool.points)
    indices = np.union1d(ring.corners, pool.anchors)
    line = np.tile(ring.path[indices], (2, 1))
    at = np.searchsorted(indices, pool.anchors)
    swept = np.concatenate([[0], np.cumsum(cross(line, following(line)))])

    # The signed area of every edge takes constant time, and is a lower bound that picks those worth a closer
    # look.
    skip, end = np.divmod(np.arange(min(count - 1, _MOST_SKIPPED) * count), count)
    start = (end - skip - 1) % count
    first, last = at[start], at[end] + len(indices) * (start > end)
    tether = cross(points, line[at])
    direct = points[start, 0] * points[end, 1] - points[start, 1] * points[end, 0]
    gain = (direct - tether[start] + tether[end] - swept[last] + swept[first]) / 2
    rank = np.abs(gain) + (last - first) * (abs(ring.area) / len(indices) ** 2)
    chosen = np.argsort(np.where(skip == 0, -1, rank), kind="stable")[: _EDGES * count]
    skip, end, start, first, last, gain = (values[chosen] for values in (skip, end, start, first, last, gain))

    # Walk from each edge's start along its stretch of outline to its end, in the edge's own axes.
    limit = np.where(np.arange(len(chosen)) < _CLOSE_EDGES * count, _CLOSE_SAMPLES, _ROUGH_SAMPLES)
    samples = np.minimum(last - first + 1, limit)
    counts = samples + 2
    _, nth, heads = ragged(counts)
    tails = heads + counts - 1
    origin, along = points[start], points[end] - points[start]
    length = np.hypot(along[:, 0], along[:, 1]) + _TINY

    def spread(values: Floats | Ints) -> Floats:
        return np.repeat(values.astype(np.float32), counts)

    stride = (last - first) / np.maximum(samples - 1, 1)
    index = (spread(first - stride + 0.5) + nth.astype(np.float32) * spread(stride)).astype(np.intp)
    x = line[:, 0].astype(np.float32).take(index, mode="clip") - spread(origin[:, 0])
    y = line[:, 1].astype(np.float32).take(index, mode="clip") - spread(origin[:, 1])
    ux, uy = spread(along[:, 0] / length), spread(along[:, 1] / length)
    t, out = x * ux + y * uy, x * uy - y * ux
    t[heads], t[tails], out[heads], out[tails] = 0, length, 0, 0

    size = np.abs(out)
    both = size[:-1] + size[1:]
    strips = (both / 2 + np.minimum(out[:-1] * out[1:], 0) / (both + _TINY)) * (t[1:] - t[:-1])
    error = np.maximum(np.abs(np.add.reduceat(strips, heads)), np.abs(gain))

    beyond = np.maximum(np.maximum(-t, t - spread(length)), 0)
    squares = out * out + beyond * beyond
    gap = np.zeros(len(chosen))
    if ring.parent < 0:
        lost = np.sqrt(np.maximum.reduceat(squares * (out > 0), heads))
        ends = target.distance(points)
        stray = target.distance(origin + along * np.array([0.3, 0.7])[:, None, None]).max(axis=0)
        gap = np.maximum(np.maximum(lost, stray), np.maximum(ends[start], ends[end]))
    trespass = np.zeros(len(chosen))
    if side:
        blocking = blocking_points(t, out * side, spread(length), heads) & (out * side > _ON_EDGE)
        trespass = np.sqrt(np.maximum.reduceat(squares * blocking, heads))
    return Chords(skip, end, length, error, gain, gap, trespass)


def blocking_points(t: Floats, over: Floats, length: Floats, heads: Ints) -> Mask:
    """Returns which outline points an edge must not cross, in a `ragged` layout by edge.

    Each point is `t` along an edge of that `length`, and `over` it to the forbidden side. A stretch that is
    over counts if it leaves the edge's line and comes back further on, with part of the edge in between.
    Otherwise it belongs to a limb that the edge cuts off, and passes behind the edge harmlessly.
    """
    is_over = over > _ON_EDGE
    changes = np.ones(len(over), bool)
    changes[1:] = is_over[1:] != is_over[:-1]
    changes[heads] = True
    starts = np.flatnonzero(changes)
    ends = np.append(starts[1:], len(over))
    rise = over[starts] - over[starts - 1]
    fraction = np.clip(over[starts] / np.where(rise == 0, 1, rise), 0, 1)
    crossing = t[starts] + (t[starts - 1] - t[starts]) * fraction
    is_first = np.zeros(len(over) + 1, bool)
    is_first[heads] = is_first[-1] = True
    leaves = np.where(is_first[starts], t[starts], crossing)
    returns = np.where(is_first[ends], t[ends - 1], np.roll(crossing, -1))
    blocks = (leaves <= returns) & (returns > _ON_EDGE) & (leaves < length[starts] - _ON_EDGE)
    return np.where(is_over, np.repeat(blocks, ends - starts), (t >= -1) & (t <= length + 1))


def outline_pool(ring: Ring, count: int) -> Loop:
    """Returns about `count` candidate vertices: the ring's most significant corners, and some between."""
    corners = ring.corners
    keep = max(count * 3 // 4, 4)
    while len(corners) > keep:
        # Drop the corners that span the least area with their neighbours, never two neighbours at once.
        points = ring.path[corners]
        after = following(points) - points
        spans = np.abs(cross(np.roll(after, 1, axis=0), after)) + np.arange(len(corners)) % 3 * 1e-3
        least = np.flatnonzero((spans < np.roll(spans, 1)) & (spans <= np.roll(spans, -1)))
        drop = least[np.argsort(spans[least], kind="stable")][
            : min(len(corners) - keep, 1 + len(corners) // 5)
        ]
        corners = np.delete(corners, drop if len(drop) else 0)
    spans = np.diff(corners, append=corners[0] + len(ring.path))
    longest = np.argsort(-spans, kind="stable")[: max(count - len(corners), 0)]
    anchors = np.union1d(corners, (corners[longest] + spans[longest] // 2) % len(ring.path))
    return Loop(ring, ring.path[anchors], anchors)


def anchored(outlines: Iterable[list[Floats]], rings: list[Ring]) -> list[list[Loop]]:
    """Returns each polygon of the outlines as a loop on the ring with the most similar AABB."""
    boxes = np.array([(ring.path.min(axis=0), ring.path.max(axis=0)) for ring in rings])

    def loop(points: Floats) -> Loop:
        ring = rings[np.abs(boxes - (points.min(axis=0), points.max(axis=0))).sum(axis=(1, 2)).argmin()]
        return Loop(ring, points, np.abs(as_complex(points)[:, None] - as_complex(ring.path)).argmin(axis=1))

    return [[loop(points) for points in outline] for outline in outlines]


def reanchored(loop: Loop, points: Floats, fraction: float) -> Loop:
    """Returns the loop with moved vertices, each anchored within `fraction` of the way to its neighbours."""
    path, anchors = loop.ring.path, loop.anchors
    ahead = (np.concatenate([anchors[1:], anchors[:1]]) - anchors) % len(path)
    low = anchors - (np.concatenate([ahead[-1:], ahead[:-1]]) * fraction).astype(int)
    rows, nth, heads = ragged(anchors + (ahead * fraction).astype(int) - low + 1)
    tried = (low[rows] + nth) % len(path)
    offsets = path[tried] - points[rows]
    return Loop(loop.ring, points, tried[row_argmin(offsets[:, 0] ** 2 + offsets[:, 1] ** 2, rows, heads)])


def row_argmin(values: Floats, rows: Ints, heads: Ints) -> Ints:
    """Returns the index of the first minimum in each row of a `ragged` layout with no empty row."""
    lowest = np.flatnonzero(values == np.minimum.reduceat(values, heads)[rows])
    return lowest[np.searchsorted(lowest, heads)]
