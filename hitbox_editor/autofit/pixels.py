"""The exact outline of a mask, and simplified masks that need fewer vertices."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from hitbox_editor.autofit.arrays import Floats, Ints, Mask, following, ragged, signed_area

#: Points compared with each other when looking for the narrowest gaps; the work is the square of this.
_LINK_POINTS = 1200


@dataclass(frozen=True, slots=True)
class Ring:
    """One closed outline, with the solid side to (-dy, dx) of each step."""

    path: Floats  #: every pixel corner along it
    corners: Ints  #: the indices of the corners in `path`
    area: float  #: enclosed; negative for a hole
    parent: int  #: the index of the ring directly around it, or -1


def row_runs(mask: Mask) -> tuple[Ints, Ints, Ints]:
    """Returns the row, first column and end column of each run of solid pixels, in reading order."""
    padded = np.zeros((mask.shape[0], mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), mask.shape[1] + 1)
    return rows[::2], columns[::2], columns[1::2]


def corner_count(mask: Mask) -> int:
    """Returns the exact outline's vertex count. Two pixels that meet diagonally give two vertices."""
    padded = np.pad(mask, 1).view(np.int8)
    across = padded[:, 1:] - padded[:, :-1]
    return int(np.abs(across[1:] - across[:-1]).sum())


def outline_edges(mask: Mask) -> Ints:
    """Returns the outline's straight edges as rows (x0, y0, x1, y1), directed as in `Ring`."""
    padded = np.pad(mask, 1)
    above, below, left, right = padded[:-1, 1:-1], padded[1:, 1:-1], padded[1:-1, :-1], padded[1:-1, 1:]
    edges = []
    y, a, b = row_runs(below & ~above)
    edges.append((a, y, b, y))
    y, a, b = row_runs(above & ~below)
    edges.append((b, y, a, y))
    x, a, b = row_runs((left & ~right).T)
    edges.append((x, a, x, b))
    x, a, b = row_runs((right & ~left).T)
    edges.append((x, b, x, a))
    return np.concatenate([np.stack(columns, axis=1) for columns in edges])


def pixel_outline(mask: Mask) -> shapely.MultiPolygon:
    """Returns the union of the solid pixels' squares, with vertices at its corners only."""
    if not mask.any():
        return shapely.MultiPolygon()
    lines = shapely.linestrings(outline_edges(mask).reshape(-1, 2, 2).astype(float))
    faces = shapely.get_parts(shapely.polygonize(np.asarray(lines)))
    x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
    return shapely.MultiPolygon(list(faces[mask[y, x]]))


def trace_rings(mask: Mask, join_diagonals: bool, scale: int = 1) -> list[Ring]:
    """Returns the mask's rings, largest first, with each pixel `scale` wide.

    Solid pixels that meet at a corner share a ring if `join_diagonals`; otherwise the empty ones there do.
    """
    edges = outline_edges(mask)
    steps = np.sign(edges[:, 2:] - edges[:, :2])
    leaving = {tuple(key): i for i, key in enumerate(np.hstack([edges[:, :2], steps]).tolist())}
    turn = -1 if join_diagonals else 1
    successor = [
        leaving.get((x, y, -dy * turn, dx * turn), leaving.get((x, y, dy * turn, -dx * turn), -1))
        for x, y, dx, dy in np.hstack([edges[:, 2:], steps]).tolist()
    ]
    found = []
    for edge in range(len(edges)):
        loop = []
        while successor[edge] >= 0:
            loop.append(edge)
            successor[edge], edge = -1, successor[edge]
        if loop:
            rows, nth, corners = ragged(np.abs(edges[loop, 2:] - edges[loop, :2]).sum(axis=1))
            path = (edges[loop, :2][rows] + steps[loop][rows] * nth[:, None]) * float(scale)
            found.append((path, corners, signed_area(path[corners])))
    found.sort(key=lambda ring: -abs(ring[2]))

    parents = np.full(len(found), -1)
    if len(found) > 1:
        tree = shapely.STRtree(shapely.points([(path[0] + path[1]) / 2 for path, _, _ in found]))
        outer, inner = tree.query(
            [shapely.Polygon(path[corners]) for path, corners, _ in found], "intersects"
        )
        np.maximum.at(parents, inner[outer < inner], outer[outer < inner])
    return [Ring(*ring, int(parent)) for ring, parent in zip(found, parents, strict=True)]


def halved(mask: Mask, side: int) -> Mask:
    """Returns a half-size mask that covers this one (`side` 1), lies in it (-1) or matches its area (0)."""
    padded = np.pad(mask, [(0, size % 2) for size in mask.shape]).view(np.int8)
    counts = padded[::2, ::2] + padded[::2, 1::2] + padded[1::2, ::2] + padded[1::2, 1::2]
    if side:
        return counts >= (1 if side > 0 else 4)
    solid = np.count_nonzero(mask)
    options: list[Mask] = [counts >= least for least in (1, 2, 3) if least == 1 or counts.max() >= least]
    return min(options, key=lambda option: abs(4 * int(np.count_nonzero(option)) - int(solid)))


def smoothed(mask: Mask, radius: int, side: int) -> Mask:
    """Closes gaps (`side` 1) or removes limbs (-1) that are at most 2 * `radius` pixels wide."""

    def grown(cells: Mask) -> Mask:
        for _ in range(2):
            cells, width = np.pad(cells, [(radius, radius), (0, 0)]), 1
            while (step := min(width, 2 * radius + 1 - width)) > 0:
                cells, width = cells[step:] | cells[:-step], width + step
            cells = cells.T
        return cells

    padded = np.pad(mask, radius)
    result = ~grown(~grown(padded)) if side > 0 else grown(~grown(~padded))
    return result[radius:-radius, radius:-radius]


def linked(mask: Mask, rings: list[Ring], solid: bool, groups: int) -> Mask:
    """Draws the shortest lines that leave at most `groups` islands (if `solid`) or empty regions.

    `rings` are the mask's own, at a scale of 1. The outside counts as an empty area.
    """
    stride = 1 + sum(len(ring.path) for ring in rings) // _LINK_POINTS
    beside: dict[int, list[Floats]] = {}
    for index, ring in enumerate(rings):
        step = following(ring.path) - ring.path
        cells = ring.path + (step + step[:, ::-1] * ([-1, 1] if solid else [1, -1])) / 2
        beside.setdefault(index if (ring.area > 0) == solid else ring.parent, []).append(cells[::stride])
    parts = [np.floor(np.concatenate(cells)) for cells in beside.values()]
    points = np.concatenate(parts)
    owner = np.repeat(np.arange(len(parts)), [len(part) for part in parts])

    # Prim's minimum spanning tree, whose nodes are the connected components.
    distance, source = np.full(len(points), np.inf), np.zeros_like(points)
    waiting, part, links = np.ones(len(points), bool), 0, []
    for _ in range(len(parts) - 1):
        waiting &= owner != part
        apart = (points[:, :1] - parts[part][:, 0]) ** 2 + (points[:, 1:] - parts[part][:, 1]) ** 2
        closer = apart.min(axis=1) < distance
        distance[closer], source[closer] = (
            apart.min(axis=1)[closer],
            parts[part][apart.argmin(axis=1)[closer]],
        )
        nearest = int(np.where(waiting, distance, np.inf).argmin())
        links.append((np.sqrt(distance[nearest]), points[nearest], source[nearest].copy()))
        part = owner[nearest]

    result = np.pad(mask, 1)
    for length, start, end in sorted(links, key=lambda link: link[0])[: max(len(parts) - groups, 0)]:
        x, y = np.rint(np.linspace(start, end, int(length) + 2)).astype(int).T + 1
        result[y, x] = result[y[1:], x[:-1]] = solid
    return result[1:-1, 1:-1]
