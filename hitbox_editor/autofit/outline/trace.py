"""The tightest outline for a number of vertices.

A dynamic program picks vertices on the pixel outline, under several weightings of area against gap. Each pick
is then freed from the outline and refined. The refined vertices go into one pool, the program picks again
from that, and so joins the best stretches of all of them. Every outline met on the way is scored exactly, and
the best is kept.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.autofit.arrays import DECIMALS, SIDE, Floats, Mask, Mode, cropped
from hitbox_editor.autofit.masks import fill_holes
from hitbox_editor.autofit.measure import hull_edges, hull_rings
from hitbox_editor.autofit.outline.chords import Chords, Loop, Weighting, anchored, cost_chords, outline_pool
from hitbox_editor.autofit.outline.convex import box_ring, convex_corners, enclosing_ring, largest_box
from hitbox_editor.autofit.outline.cycles import Tours, split_budget
from hitbox_editor.autofit.outline.relax import relax
from hitbox_editor.autofit.outline.repair import repair_rings
from hitbox_editor.autofit.outline.tighten import tighten
from hitbox_editor.autofit.outline.topology import ring_sets
from hitbox_editor.autofit.pixels import Ring, corner_count, pixel_outline
from hitbox_editor.autofit.symmetry import Symmetry, symmetries_of
from hitbox_editor.autofit.target import Target
from hitbox_editor.runtime.errors import HitboxError

#: The most vertices that a fit uses when it is not exact. The search costs the square of this.
MOST_VERTICES = 512

#: A hull's score is its error times its gap to this power, by side. When balanced, halving the gap is worth
#: 15% more error. A cover loses no limb, so its gap is a spike, which hurts more.
_GAP_POWER = {0: 0.2, 1: 0.4, -1: 0.2}

#: Pixels added to the gap in the score. Gaps well below a pixel cannot be seen, so they should not steer.
_GAP_FLOOR = 0.5

#: Times that the refined vertices are pooled and picked from again, and the best outlines that go into a
#: pool.
_ROUNDS, _PARENTS = 3, 8

#: The first step of `relax`, as a fraction of the mean distance between an outline and the art.
_FIRST_STEP = 0.7

#: Pixels within which a coordinate is tried on the pixel grid, so that a flat floor comes out flat, and the
#: factor by which the score may rise for that.
_SNAPS, _SNAP_PRICE = (0.15, 0.04), 1.003

#: Steps of `tighten` for each pick. One that does not meet the guarantee by then gets as many again.
_TIGHTENINGS = 3

#: Above this budget fewer weightings are tried: each costs more, and they differ less.
_LARGE_BUDGET = 64

#: For symmetric art: the rounds of refining mirrored outlines, and the factor by which the score may rise for
#: symmetry. Only a budget that does not suit the shape costs more.
_MIRROR_ROUNDS, _SYMMETRY_PRICE = 2, 1.6

_FIRST = (
    Weighting(),
    Weighting(slack=0.6, gap=0.1, trespass=30),
    Weighting(gap=1, trespass=3),
    Weighting(slack=0.6, trespass=0.3),
    Weighting(slack=0.6, gap=0.5, trespass=8),
    Weighting(slack=0.3, gap=3, trespass=30),
    Weighting(slack=0.3, trespass=2, jitter=0.3),
    Weighting(slack=0.6, gap=0.2, trespass=5, jitter=0.3),
    Weighting(slack=0.3, gap=0.1, trespass=100, jitter=0.4),
    Weighting(slack=0.7, jitter=0.4),
)
#: Here `gap` is the cost of a gap as wide as the best outline's, as a fraction of that outline's error.
_LATER = (
    Weighting(),
    Weighting(gap=0.02, trespass=30),
    Weighting(gap=0.15, trespass=3),
    Weighting(slack=0.4, gap=0.01, trespass=3, jitter=0.15),
    Weighting(slack=0.6, gap=0.01, trespass=10, jitter=0.3),
    Weighting(slack=0.3, gap=0.03, jitter=0.4),
)

_Outline = list[Loop]


def fit_outline(
    mask: Mask, vertices: int, mode: Mode = "balanced", holes: bool = True
) -> shapely.MultiPolygon:
    """Returns a valid area in image coordinates, on a 0.001 px grid, with at most `vertices` vertices.

    It is the exact pixel outline if the budget allows, and empty only for an empty mask. "cover" leaves no
    part of a solid pixel outside: short of vertices, it joins islands and fills holes. "inside" takes in no
    part of an empty pixel: it drops islands and cuts holes open. Without `holes`, enclosed pixels count as
    solid. Raises HitboxError for fewer than 3 vertices.
    """
    if vertices < 3:
        raise HitboxError(f"an outline needs at least 3 vertices, not {vertices}")
    if not mask.any():
        return shapely.MultiPolygon()
    mask, offset = cropped(mask)
    if not holes:
        mask = fill_holes(mask)
    if corner_count(mask) <= vertices:
        hull: BaseGeometry = pixel_outline(mask)
    else:
        hull = _Search(Target(mask), min(vertices, MOST_VERTICES), SIDE[mode], holes).run()
    hull = shapely.transform(hull, lambda points: np.round(points + offset, DECIMALS) + 0.0)
    return shapely.MultiPolygon(list(shapely.get_parts(shapely.orient_polygons(hull))))


@dataclass(frozen=True, slots=True)
class _Scored:
    score: float
    error: float  #: mismatched area
    gap: float
    hull: BaseGeometry | None


_REJECTED = _Scored(np.inf, np.inf, np.inf, None)


@dataclass
class _Search:
    target: Target
    budget: int
    side: int
    holes: bool
    symmetry: Symmetry | None = None
    best: _Scored = _REJECTED
    seen: dict[bytes, _Scored] = field(default_factory=dict)
    # The legacy generator, because numpy promises never to change its stream.
    luck: np.random.RandomState = field(default_factory=lambda: np.random.RandomState(0))

    def run(self) -> BaseGeometry:
        families = []
        for rings in ring_sets(self.target.mask, self.budget, self.side):
            total = sum(len(ring.corners) for ring in rings)
            spread = 3 * self.budget + 24
            pools = [outline_pool(ring, max(spread * len(ring.corners) // total, 16)) for ring in rings]
            if picks := self._pick(pools, self._some(_FIRST), None):
                families.append((pools, picks))
        if families:
            refined = iter(self._refine([pick for _, picks in families for pick in picks]))
            ranked = [(pools, [next(refined) for _ in picks]) for pools, picks in families]
            self._breed(*min(ranked, key=lambda family: min(scored.score for scored, _ in family[1])))
        for answer in self._fallbacks():
            self._consider(answer)
        for symmetry in symmetries_of(self.target.mask):
            search = self._symmetric_search(symmetry)
            if self._score(search.best.hull).score <= self.best.score * _SYMMETRY_PRICE:
                return search._snapped()
        return self._snapped()

    def _snapped(self) -> BaseGeometry:
        """Returns the best hull, with coordinates snapped to the pixel grid if that costs almost nothing."""
        best = self.best
        assert best.hull is not None
        for snap in _SNAPS:
            snapped = [np.where(np.abs(r - np.rint(r)) < snap, np.rint(r), r) for r in hull_rings(best.hull)]
            scored = self._consider(snapped)
            if scored.hull is not None and scored.score <= best.score * _SNAP_PRICE:
                return scored.hull
        return best.hull

    def _symmetric_search(self, symmetry: Symmetry) -> _Search:
        """Returns a finished search of the outlines that the halves of this one's best make when mirrored."""
        mask = symmetry.applied_to(self.target.mask, self.side)
        search = _Search(Target(mask), self.budget, self.side, self.holes, symmetry)
        best = sorted(self.seen.values(), key=lambda scored: scored.score)
        hulls = [each.hull for each in best[: 2 * len(self._some(_LATER))] if each.hull is not None]
        mirrored = (outline for hull in hulls for outline in symmetry.mirrored_parts(hull, self.budget))
        rings = [ring for rings in ring_sets(mask, self.budget, self.side) for ring in rings]
        picks = anchored(mirrored, rings) if rings else []
        for _ in range(_MIRROR_ROUNDS if picks else 0):
            ranked = sorted(search._refine(picks), key=lambda pair: pair[0].score)
            picks = [outline for _, outline in ranked[:_PARENTS]]
        return search

    def _symmetric(self, moved: _Outline, before: _Outline) -> _Outline:
        """Returns a refined outline with the symmetry that it had before, if the search has one."""
        if self.symmetry is None:
            return moved
        twins = self.symmetry.twins(np.concatenate([loop.points for loop in before]))
        points = self.symmetry.averaged(np.concatenate([loop.points for loop in moved]), twins)
        parts = np.split(points, np.cumsum([len(loop.points) for loop in moved])[:-1])
        return [replace(loop, points=part) for loop, part in zip(moved, parts, strict=True)]

    def _some(self, weightings: tuple[Weighting, ...]) -> tuple[Weighting, ...]:
        return weightings[:: 1 if self.budget <= _LARGE_BUDGET else 4]

    def _pick(
        self, pools: list[Loop], weightings: Sequence[Weighting], leader: _Outline | None
    ) -> list[_Outline]:
        """Returns the pools' best outline under each weighting, each search starting at another vertex."""
        runs = len(weightings)
        tours = []
        for pool in pools:
            chords = cost_chords(pool, self.target, self.side)
            costs = np.full((runs, chords.skip.max() + 1, len(pool.points)), np.inf, np.float32)
            costs[:, chords.skip, chords.end] = [
                each.costs(chords, self.side, self.luck) for each in weightings
            ]
            led = next((loop.points for loop in leader or () if loop.ring is pool.ring), None)
            if led is None:
                angles = np.arange(runs) * 2.4 + 0.6
                starts = (pool.points @ [np.cos(angles), np.sin(angles)]).argmax(axis=0)
            else:
                wanted = led[(np.arange(runs) * len(led) // runs + len(self.seen)) % len(led)]
                starts = np.abs(pool.points[:, None] - wanted).sum(axis=2).argmin(axis=0)
            tours.append(Tours(costs, starts.tolist(), min(self.budget, len(pool.points))))

        rings = [pool.ring for pool in pools]
        dropped = _dropped_rings(rings)
        forbidden = np.array([ring.area * self.side > 0 for ring in rings])
        picks = {}
        for run, weighting in enumerate(weightings):
            drop_costs = np.where(forbidden, np.inf, weighting.costs(dropped, 0, self.luck))
            curves = [tour.totals[run] for tour in tours]
            budgets = split_budget(curves, drop_costs.tolist(), [ring.parent for ring in rings], self.budget)
            if budgets:
                stops = [
                    (pool, tour.tour(run, k))
                    for pool, tour, k in zip(pools, tours, budgets, strict=True)
                    if k
                ]
                outline = [Loop(pool.ring, pool.points[at], pool.anchors[at]) for pool, at in stops]
                picks[b"".join(loop.points.tobytes() for loop in outline)] = outline
        return list(picks.values())

    def _refine(self, picks: list[_Outline]) -> list[tuple[_Scored, _Outline]]:
        """Returns the best refinement of each picked outline, with its score."""
        results = [self._scored(pick) for pick in picks]
        if not self.side:
            area = self.target.area
            step = min(results[0][0].error, area) / sum(len(loop.ring.path) for loop in picks[0])
            moved = relax(picks, self.target, step * _FIRST_STEP, area / (area + min(self.best.error, area)))
            return [self._scored(outline) for outline in map(self._symmetric, moved, picks)]
        active = dict(enumerate(picks))
        for number in range(2 * _TIGHTENINGS):
            active = {i: o for i, o in active.items() if number < _TIGHTENINGS or results[i][0].hull is None}
            if not active:
                break
            tightened = map(self._symmetric, tighten(list(active.values()), self.side), active.values())
            active = dict(zip(active, tightened, strict=True))
            for index, outline in active.items():
                results[index] = min(self._scored(outline), results[index], key=lambda pair: pair[0].score)
        return results

    def _scored(self, outline: _Outline) -> tuple[_Scored, _Outline]:
        return self._consider([loop.points for loop in outline]), outline

    def _breed(self, pools: list[Loop], results: list[tuple[_Scored, _Outline]]) -> None:
        for _ in range(_ROUNDS):
            results.sort(key=lambda pair: pair[0].score)
            lead, leader = results[0]
            if lead.hull is None:
                return
            mixed = [_mixed_pool(pool, [outline for _, outline in results], self.budget) for pool in pools]
            weightings = [
                replace(each, gap=each.gap * lead.error / (lead.gap + _GAP_FLOOR) ** 4, gap_power=4)
                for each in self._some(_LATER)
            ]
            if picks := self._pick(mixed, weightings, leader):
                results += self._refine(picks)

    def _fallbacks(self) -> Iterator[list[Floats]]:
        """Tries hulls that meet the mode's guarantee by construction, so that there always is a result."""
        mask = self.target.mask
        if self.side >= 0:
            corners = convex_corners(mask)
            if self.best.error > shapely.Polygon(corners).area - self.target.area or self.best.hull is None:
                yield [enclosing_ring(corners, self.budget)]
        if self.side <= 0 and self.best.error > self.target.area / 3:
            yield [box_ring(*largest_box(mask))[: self.budget]]

    def _consider(self, rings: list[Floats]) -> _Scored:
        """Scores an outline as it would be saved, and keeps it if it is the best so far."""
        key = b"".join(np.round(ring, DECIMALS).tobytes() for ring in rings)
        if key not in self.seen:
            self.seen[key] = scored = self._score(repair_rings(rings, self.budget, self.side, self.holes))
            if scored.score < self.best.score:
                self.best = scored
        return self.seen[key]

    def _score(self, hull: BaseGeometry | None) -> _Scored:
        if hull is None or (self.symmetry is not None and not self.symmetry.holds_for(hull)):
            return _REJECTED
        target, edges, area = self.target, hull_edges(hull), hull.area
        overlap = target.overlap(*edges)
        if self.side and not target.keeps_side(*edges, overlap, area, self.side):
            return _REJECTED
        error, gap = target.area + area - 2 * overlap, target.gap(hull)
        union = target.area + area - overlap
        # Error against the overlap rather than the union, so that a poor fit cannot win by its gap alone.
        return _Scored(
            error / max(overlap, union * 1e-9) * (gap + _GAP_FLOOR) ** _GAP_POWER[self.side], error, gap, hull
        )


def _dropped_rings(rings: list[Ring]) -> Chords:
    """Returns the cost of leaving out each ring and those within it, in the units of an edge's cost."""
    areas = np.array([ring.area for ring in rings])
    for index in reversed(range(len(rings))):
        if rings[index].parent >= 0:
            areas[rings[index].parent] += areas[index]
    gaps = np.zeros(len(rings))
    larger = np.empty((0, 2))
    for index, ring in enumerate(rings):
        if ring.parent < 0:
            points = ring.path[:: 1 + len(ring.path) // 24]
            apart = np.hypot(*(points.T[:, :, None] - larger.T[:, None]))
            gaps[index] = apart.min(axis=1).max() if index else len(ring.path)
            larger = np.concatenate([larger, points])
    zeros = np.zeros(len(rings))
    return Chords(zeros.astype(int), zeros.astype(int), zeros, np.abs(areas), zeros, gaps, zeros)


def _mixed_pool(pool: Loop, outlines: list[_Outline], budget: int) -> Loop:
    """Returns candidate vertices: those of the best outlines, and some of the pixel outline."""
    loops = [loop for outline in outlines[:_PARENTS] for loop in outline if loop.ring is pool.ring]
    if not loops:
        return pool
    loops.append(
        outline_pool(pool.ring, len(pool.points) // 2) if len(pool.ring.corners) > len(pool.points) else pool
    )
    points, anchors = (
        np.concatenate([loop.points for loop in loops]),
        np.concatenate([loop.anchors for loop in loops]),
    )
    cell = len(pool.ring.path) / budget / 40
    _, distinct = np.unique(np.rint(points / cell) @ [1, 1e5] + anchors // 4 * 1e10, return_index=True)
    distinct = np.sort(distinct)
    order = distinct[np.argsort(anchors[distinct], kind="stable")]
    return Loop(pool.ring, points[order], anchors[order]) if len(order) > 3 else pool
