"""Reducing a mask to few enough rings for a budget, by joining islands or cutting holes open."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from hitbox_editor.autofit.arrays import Mask
from hitbox_editor.autofit.pixels import Ring, corner_count, halved, linked, smoothed, trace_rings

#: A mask with more corners or rings than this is halved until it has fewer, which bounds the work on noise.
_MOST_CORNERS, _MOST_RINGS = 16_000, 250

#: In a balanced fit, holes are cut open only if one is at least this fraction of the art.
_SIGNIFICANT_HOLE = 0.02


def ring_sets(mask: Mask, budget: int, side: int) -> Iterator[list[Ring]]:
    """Returns alternative sets of rings to fit. With `side` 1 each covers the mask; with -1 it is inside."""
    scale, diagonals = 1, side >= 0
    while corner_count(mask) > _MOST_CORNERS or len(rings := trace_rings(mask, diagonals)) > _MOST_RINGS:
        mask, scale = halved(mask, side), scale * 2
    if not rings:
        return
    seen: list[Mask] = []
    for variant in _variants(mask, rings, budget, side):
        if variant.any() and not any((variant == other).all() for other in seen):
            seen.append(variant)
            traced = rings if variant is mask and scale == 1 else trace_rings(variant, diagonals, scale)
            if kept := _affordable(traced, budget, side):
                yield kept


def _variants(mask: Mask, rings: list[Ring], budget: int, side: int) -> Iterator[Mask]:
    yield mask
    islands = sum(ring.area > 0 for ring in rings)
    holes = [-ring.area for ring in rings if ring.area < 0]
    some = max(budget // 6, 1)
    if side >= 0 and islands > 1:
        yield linked(mask, rings, True, 1)
        if islands > 2:
            yield linked(mask, rings, True, min(some, islands - 1))
    if holes and (side < 0 or (side == 0 and holes[0] > _SIGNIFICANT_HOLE * rings[0].area)):
        yield linked(mask, rings, False, 1)
        if side < 0 and len(holes) > 1:
            yield linked(mask, rings, False, min(some, len(holes)))
    if side or len(rings) > budget // 3:
        # Narrow gaps and limbs draw vertices that a small budget cannot spare.
        radius = 1 + max(mask.shape) // (3 * budget + 16)
        for factor in (1, 3) if side < 0 else (1,):
            smooth = smoothed(mask, radius * factor, side or 1)
            if smooth.any():
                yield linked(smooth, trace_rings(smooth, side >= 0), side >= 0, some if factor == 1 else 1)


def _affordable(rings: list[Ring], budget: int, side: int) -> list[Ring]:
    """Returns the rings that the budget can serve; none if the mode needs more than that."""
    kept: list[Ring] = []
    index_of = {-1: -1}
    optional = 0
    for index, ring in enumerate(rings):
        if ring.parent not in index_of:
            continue
        if ring.area * side <= 0:
            optional += 1
            if optional > budget // 3 + 1:
                continue
        index_of[index] = len(kept)
        kept.append(replace(ring, parent=index_of[ring.parent]))
    if side > 0 and 3 * sum(ring.parent < 0 for ring in kept) > budget:
        return []
    return kept
