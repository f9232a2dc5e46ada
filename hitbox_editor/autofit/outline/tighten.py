"""Moving each edge up against the pixels that it must not enter, for the modes cover and inside."""

from __future__ import annotations

import numpy as np

from hitbox_editor.autofit.arrays import CLEARANCE, Floats, cross, dot, ragged, ring_links
from hitbox_editor.autofit.outline.chords import Loop, blocking_points, reanchored, row_argmin

#: Exchanges of a contact point per edge. Each is a simplex step, and few edges need more than three.
_PIVOTS = 5

#: The fraction of an edge that one end may slide inward in a step, so that the edge cannot reverse.
_SLIDE = 0.48

#: The fraction of an edge by which it is extended past its ends, as they are about to move.
_OVERRUN = 0.1

_TINY = 1e-9


def tighten(outlines: list[list[Loop]], side: int) -> list[list[Loop]]:
    """Tightens several outlines by one step. `side` is 1 to stay outside the art and -1 to stay inside.

    With its neighbours fixed, an edge wastes least when it rests on a point at either side of its middle.
    Each edge sees only its own stretch of outline, so the caller has to check the result.
    """
    loops = [loop for outline in outlines for loop in outline]
    sizes = [len(loop.points) for loop in loops]
    after, before = ring_links(sizes)
    points = np.concatenate([loop.points for loop in loops])
    anchors = np.concatenate([loop.anchors for loop in loops])
    lengths = np.array([len(loop.ring.path) for loop in loops])
    period, base = np.repeat(lengths, sizes), np.repeat(np.cumsum(lengths) - lengths, sizes)
    counts = (anchors[after] - anchors) % period + 1
    rows, nth, heads = ragged(counts)
    tails = heads + counts - 1
    art = np.concatenate([loop.ring.path for loop in loops])[
        base[rows] + (anchors[rows] + nth) % period[rows]
    ]

    along = points[after] - points
    length = np.hypot(along[:, 0], along[:, 1]) + _TINY
    unit = np.where((length > 2 * _TINY)[:, None], along / length[:, None], (1.0, 0.0))
    offsets = art - points[rows]
    t, out = dot(offsets, unit[rows]), side * cross(offsets, unit[rows])
    low = np.minimum(t[heads], 0) - _OVERRUN * length
    high = np.maximum(t[tails], length) + _OVERRUN * length
    ignored = np.where(blocking_points(t - low[rows], out, (high - low)[rows], heads), 0, np.inf)
    ignored[heads] = ignored[tails] = 0

    left, right = heads, tails
    middle = np.clip(length / 2, 0.9 * t[left] + 0.1 * t[right], 0.1 * t[left] + 0.9 * t[right])
    for _ in range(_PIVOTS):
        slope = (out[right] - out[left]) / np.maximum(t[right] - t[left], _TINY)
        worst = row_argmin(slope[rows] * t - out + ignored, rows, heads)
        over = out[worst] - out[left] - slope * (t[worst] - t[left]) > _TINY
        left = np.where(over & (t[worst] < middle), worst, left)
        right = np.where(over & (t[worst] >= middle), worst, right)
    resting = art[right] - art[left]
    span = np.hypot(resting[:, 0], resting[:, 1])
    usable = dot(resting, unit) > 0.5 * span
    unit = np.where(usable[:, None], resting / np.maximum(span, _TINY)[:, None], unit)

    normal = side * unit[:, ::-1] * (1, -1)
    level = np.maximum.reduceat(dot(art, normal[rows]) - ignored, heads)
    level += CLEARANCE * (normal[:, 0] * normal[:, 1] != 0)

    corner, meets = meeting_points(normal[before], level[before], normal, level)
    slide = corner - points
    near = (
        meets & (dot(slide, unit) < _SLIDE * length) & (-dot(slide, unit[before]) < _SLIDE * length[before])
    )
    # Lines that meet too far away, or never: a point on one of them that is clear of the other keeps both
    # clear.
    result = np.where(meets[:, None], corner, points)
    for own, other in ((slice(None), before), (before, slice(None))):
        foot = points + normal[own] * (level[own] - dot(points, normal[own]))[:, None]
        clear = ~near & (dot(foot, normal[other]) >= level[other] - _TINY)
        result[clear] = foot[clear]

    moved = iter(np.split(result, np.cumsum(sizes)))
    return [[reanchored(loop, next(moved), 0.49) for loop in outline] for outline in outlines]


def meeting_points(
    normal_a: Floats, level_a: Floats, normal_b: Floats, level_b: Floats
) -> tuple[Floats, np.typing.NDArray[np.bool_]]:
    """Returns where pairs of lines `normal . point = level` meet, and whether their angle is usable."""
    sine = cross(normal_a, normal_b)
    meets = np.abs(sine) > 1e-3
    x = level_a * normal_b[..., 1] - level_b * normal_a[..., 1]
    y = level_b * normal_a[..., 0] - level_a * normal_b[..., 0]
    return np.stack([x, y], axis=-1) / np.where(meets, sine, 1)[..., None], meets
