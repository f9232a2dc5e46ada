"""The cheapest closed tours through points in a fixed cyclic order, for every number of stops at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hitbox_editor.autofit.arrays import Floats, Ints


class Tours:
    """A dynamic program, run for several cost tables together.

    `costs[run, w, j]` is the cost of the hop that ends at point j and starts w + 1 points before it. Every
    tour of a run stops at `starts[run]`. `totals[run, k]` is the cost of the best tour of k stops; inf if
    there is none.
    """

    def __init__(self, costs: Floats, starts: Sequence[int], most_stops: int) -> None:
        runs, self._longest_hop, self._points = costs.shape
        self._starts = starts
        self._costs = np.stack(
            [np.roll(table[::-1], -1 - start, axis=1) for table, start in zip(costs, starts, strict=True)]
        ).astype(np.float32)
        # Column longest_hop - 1 is the start, and the last column is the start again.
        self._best = np.full((most_stops + 1, runs, self._longest_hop + self._points), np.inf, np.float32)
        self._best[0, :, self._longest_hop - 1] = 0
        earlier = sliding_window_view(self._best, self._points, axis=2)[:, :, :-1]
        sums = np.empty_like(self._costs)
        for stops in range(most_stops):
            np.add(earlier[stops], self._costs, out=sums).min(
                axis=1, out=self._best[stops + 1, :, self._longest_hop :]
            )
        self.totals: Floats = self._best[:, :, -1].T.astype(float)
        self.totals[:, :3] = np.inf

    def tour(self, run: int, stops: int) -> Ints:
        """Returns the point indices of the best tour with that many stops, in ascending order."""
        at, visited = self._points - 1, []
        for left in range(stops - 1, -1, -1):
            visited.append(at)
            at += (
                int((self._best[left, run, at : at + self._longest_hop] + self._costs[run, :, at]).argmin())
                - self._longest_hop
            )
        return np.sort((np.array(visited) + 1 + self._starts[run]) % self._points)


def split_budget(
    curves: list[Floats], drop_costs: list[float], parents: list[int], budget: int
) -> list[int] | None:
    """Returns the vertex count for each ring that minimises the total cost; None if none is finite.

    `curves[i][k]` is the cost of ring i with k vertices. A ring given none costs `drop_costs[i]` and takes
    the rings within it along. Parents come before their children, and -1 is the parent of the outermost.
    """
    spent = np.arange(budget + 1)
    # For each ring, then for the root: the least cost of the children merged so far, by vertex count.
    tables = [np.pad(curve, (0, budget + 1), constant_values=np.inf)[: budget + 1] for curve in curves]
    tables.append(np.where(spent == 0, 0.0, np.inf))
    taken = {}
    for ring in reversed(range(len(curves))):
        own = tables[ring].copy()
        own[0] = drop_costs[ring]
        options = np.flatnonzero(np.isfinite(own))
        if not len(options):
            options = spent[:1]
        rest = spent[:, None] - options
        sums = np.where(rest >= 0, tables[parents[ring]][rest] + own[options], np.inf)
        tables[parents[ring]], taken[ring] = sums.min(axis=1), options[sums.argmin(axis=1)]
    total = 1 + int(tables[-1][1:].argmin())
    if not np.isfinite(tables[-1][total]):
        return None
    budgets = [0] * len(curves) + [total]
    for ring, parent in enumerate(parents):
        budgets[ring] = int(taken[ring][budgets[parent]]) if budgets[parent] else 0
        budgets[parent] -= budgets[ring]
    return budgets[:-1]
