"""Convex decomposition: the fewest convex pieces that make up a zone.

Neighbouring pieces are merged into a patch, and a dynamic program decomposes the patch's outline again. Every
step keeps the sum of the pieces' directed edges and every piece is counter-clockwise, so each point stays
covered exactly as often as before. That is why no step tests visibility, and why holes, pinch points and even
overlaps need no special case.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hitbox_editor.geometry.deferred import np
from hitbox_editor.geometry.tolerances import FILE_DECIMALS

#: Three points are collinear if their cross product is below this fraction of the largest squared coordinate:
#: some tens of times the rounding error of a double, and far below what a 0.001 px grid can express.
COLLINEAR = 1e-14

#: Square pixels. A larger tolerance, as arises far from the origin, would drop real corners.
#: The arithmetic is then done exactly, in integer steps of the file's grid.
_MAX_TOLERANCE = 1e-7

#: (max triangles in the zone, max corners in a patch, max passes). A patch costs the cube of its corners.
_EFFORT = ((64, 66, 5), (200, 36, 4), (1000, 24, 3), (float("inf"), 14, 2))

_Ring = list[int]


@dataclass(frozen=True, slots=True)
class _Plane:
    """Distinct positions, sorted by x and then y, and the cross product below which three are collinear."""

    xs: list[float]
    ys: list[float]
    tolerance: float

    def cross(self, a: int, b: int, c: int) -> float:
        xs, ys = self.xs, self.ys
        return (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a])

    def is_between(self, a: int, b: int, c: int) -> bool:
        xs, ys = self.xs, self.ys
        along = (xs[b] - xs[a]) * (xs[c] - xs[b]) + (ys[b] - ys[a]) * (ys[c] - ys[b])
        return along > 0 and abs(self.cross(a, b, c)) <= self.tolerance

    def corners(self, ring: _Ring) -> list[int]:
        """Returns the indices of the ring's vertices that are not collinear with their neighbours."""
        return [i for i, b in enumerate(ring) if not self.is_between(ring[i - 1], b, ring[i + 1 - len(ring)])]


def convex_pieces(
    points: Mapping[int, tuple[float, float]],
    triangles: Sequence[tuple[int, int, int]],
    max_vertices: int = 8,
) -> list[tuple[int, ...]]:
    """Decomposes `triangles` into convex counter-clockwise rings of vertex ids with exactly their area.

    Each ring has 3 to `max_vertices` vertices, none collinear with its neighbours. For an island without
    holes in a zone of up to 64 triangles, no decomposition on the outline's vertices has fewer rings; other
    zones are improved patch by patch. Degenerate triangles are dropped. Of ids at one position the lowest is
    used, and apart from that the result depends on positions alone.
    """
    if max_vertices < 3:
        raise ValueError(f"a piece needs at least 3 vertices, not {max_vertices}")
    used = {vertex: points[vertex] for vertex in sorted({v for triangle in triangles for v in triangle})}
    extent = max((abs(value) for position in used.values() for value in position), default=0.0)
    if (tolerance := COLLINEAR * extent * extent) <= _MAX_TOLERANCE:
        rings = _rings(used, triangles, max_vertices, tolerance)
        # Points that are collinear to within the tolerance in one order need not be so in another.
        if all(3 <= len(ring) <= max_vertices for ring in rings):
            return rings
    steps = 10**FILE_DECIMALS
    integers = {vertex: (round(x * steps), round(y * steps)) for vertex, (x, y) in used.items()}
    return _rings(integers, triangles, max_vertices, 0)


def _rings(
    points: Mapping[int, tuple[float, float]],
    triangles: Sequence[tuple[int, int, int]],
    max_vertices: int,
    tolerance: float,
) -> list[tuple[int, ...]]:
    id_at: dict[tuple[float, float], int] = {}
    for vertex, position in points.items():
        id_at.setdefault(position, vertex)
    positions = sorted(id_at)
    rank = {position: i for i, position in enumerate(positions)}
    plane = _Plane([x for x, _ in positions], [y for _, y in positions], tolerance)

    pieces = []
    for triangle in triangles:
        a, b, c = sorted(rank[points[vertex]] for vertex in triangle)
        cross = plane.cross(a, b, c)
        if abs(cross) > plane.tolerance:
            pieces.append([a, b, c] if cross > 0 else [a, c, b])
    pieces = _with_t_junctions(plane, sorted(pieces))

    limit, passes = next(row[1:] for row in _EFFORT if len(pieces) <= row[0])
    limit = max(limit, max_vertices + 4)
    done: list[_Ring] = []
    for number in range(passes):
        # Each pass starts somewhere else, so that its patches straddle the seams of the last.
        start = len(pieces) * number // passes
        finished, pieces = _decompose_patches(plane, pieces[start:] + pieces[:start], limit, max_vertices)
        done += finished

    rings = []
    for piece in done + pieces:
        ring = [piece[i] for i in plane.corners(piece)]
        first = ring.index(min(ring))
        rings.append(ring[first:] + ring[:first])
    return [tuple(id_at[positions[i]] for i in ring) for ring in sorted(rings)]


def _edges(ring: _Ring) -> list[tuple[int, int]]:
    return list(pairwise([*ring, ring[0]]))


def _with_t_junctions(plane: _Plane, pieces: list[_Ring]) -> list[_Ring]:
    """Inserts each vertex that lies on an unshared edge into it, so that neighbours share entire edges."""
    edges = {edge for piece in pieces for edge in _edges(piece)}
    xs, ys = (np.array(values, float if plane.tolerance else object) for values in (plane.xs, plane.ys))
    result = []
    for piece in pieces:
        ring = []
        for a, b in _edges(piece):
            ring.append(a)
            if (b, a) in edges:
                continue
            # Positions are sorted, so a point on the edge has an index between those of its ends.
            low, high = min(a, b) + 1, max(a, b)
            near: Sequence[int] = range(low, high)
            if len(near) > 16:
                crosses = (xs[b] - xs[a]) * (ys[low:high] - ys[a]) - (ys[b] - ys[a]) * (xs[low:high] - xs[a])
                near = (np.flatnonzero(np.abs(crosses) <= plane.tolerance) + low).tolist()
            ring += sorted((m for m in near if plane.is_between(a, m, b)), reverse=b < a)
        result.append(ring)
    return result


def _decompose_patches(
    plane: _Plane, pieces: list[_Ring], limit: int, max_vertices: int
) -> tuple[list[_Ring], list[_Ring]]:
    """Runs one pass over all pieces. Returns those that no later pass can improve, and the rest."""
    owner = {edge: i for i, piece in enumerate(pieces) for edge in _edges(piece)}
    taken: set[int] = set()
    finished: list[_Ring] = []
    rest: list[_Ring] = []
    for seed in range(len(pieces)):
        if seed in taken:
            continue
        outline, members = _grow_patch(plane, pieces, owner, taken, seed, limit)
        cut = _decompose_outline(plane, outline, max_vertices, limit) if len(members) > 1 else None
        if cut is None or len(cut) > len(members):
            cut = [pieces[i] for i in members]
        is_island = not any((b, a) in owner for a, b in _edges(outline))
        (finished if is_island else rest).extend(cut)
    return finished, rest


def _grow_patch(
    plane: _Plane,
    pieces: list[_Ring],
    owner: dict[tuple[int, int], int],
    taken: set[int],
    seed: int,
    limit: int,
) -> tuple[_Ring, list[int]]:
    """Merges neighbours into the seed up to `limit` corners. A hole joins the outline by a bridge edge."""
    outline, members = pieces[seed], [seed]
    taken.add(seed)
    frontier = deque(_edges(outline))
    while frontier and len(members) < 4 * limit:
        a, b = frontier.popleft()
        other = owner.get((b, a))
        if other is None or other in taken:
            continue
        at = next((i for i, vertex in enumerate(outline) if vertex == b and outline[i - 1] == a), None)
        if at is None:
            continue
        piece = pieces[other]
        start = piece.index(a)
        joined = _without_spikes(outline[:at] + (piece[start:] + piece[:start])[1:-1] + outline[at:])
        if len(joined) <= limit or len(plane.corners(joined)) <= limit:
            outline = joined
            members.append(other)
            taken.add(other)
            frontier.extend(_edges(piece))
    return outline, members


def _without_spikes(ring: _Ring) -> _Ring:
    """Removes each edge that is followed by its own reverse, as an interior vertex leaves in an outline."""
    kept: _Ring = []
    for vertex in ring:
        if len(kept) > 1 and kept[-2] == vertex:
            kept.pop()
        else:
            kept.append(vertex)
    while len(kept) > 3:
        if kept[1] == kept[-1]:
            kept = kept[1:-1]
        elif kept[0] == kept[-2]:
            kept = kept[:-2]
        else:
            break
    return kept


def _decompose_outline(plane: _Plane, outline: _Ring, max_vertices: int, limit: int) -> list[_Ring] | None:
    """Returns the fewest convex rings that fill an outline, with the collinear vertices on their sides."""
    corners = plane.corners(outline)
    if len(corners) < 3:
        return None
    # The program starts from one whole side: the one with the fewest vertices along it.
    steps, first = min(((b - a) % len(outline), b) for a, b in _edges(corners))
    outline = outline[first:] + outline[:first]
    # Elsewhere a collinear vertex can end a diagonal too, so it is included if the limit allows.
    used = list(range(len(outline) - steps + 1)) if len(outline) <= limit else plane.corners(outline)
    ring = [outline[i] for i in used]
    best = _best_cuts(plane, ring, max_vertices)
    last = len(ring) - 1
    if last not in best[0]:
        return None

    def side(i: int, j: int) -> _Ring:
        """Returns the vertices from i up to j along a piece's side, and queues the part beyond it."""
        if j == i + 1:
            return outline[used[i] : used[j]]
        _, through, _ = best[i][j]
        if through:
            return side(i, through) + side(through, j)
        chords.append((i, j, []))
        return [ring[i]]

    pieces = []
    chords = [(0, last, outline[used[last] + 1 :])]
    while chords:
        i, j, closing = chords.pop()
        fans = best[i][j][2]
        if not fans:
            return None
        fan = fans[0]
        pieces.append([vertex for a, b in pairwise(fan) for vertex in side(a, b)] + [ring[j], *closing])
    return pieces


#: For the part of a ring beyond the chord i-j: its fewest pieces; a vertex on the chord that splits the part
#: in two at that count, or 0; and the pieces that can lie along the chord at that count, as vertices from i
#: to j.
_Part = tuple[int, int, list[tuple[int, ...]]]


def _best_cuts(plane: _Plane, ring: _Ring, max_vertices: int) -> list[dict[int, _Part]]:
    """Keil's dynamic program over chords, with a limit on the corners of a piece. Indexed [i][j], i < j."""
    n, tolerance = len(ring), plane.tolerance
    xs, ys = [plane.xs[v] for v in ring], [plane.ys[v] for v in ring]

    def looks_inward(i: int, j: int) -> bool:
        before, after = ring[i - 1], ring[i + 1 - n]
        left_of_next = plane.cross(ring[i], after, ring[j]) >= -tolerance
        left_of_last = plane.cross(before, ring[i], ring[j]) >= -tolerance
        if plane.cross(before, ring[i], after) > tolerance:
            return left_of_next and left_of_last
        return left_of_next or left_of_last

    best: list[dict[int, _Part]] = [{i + 1: (0, 0, [])} for i in range(n)]
    for i in range(n - 3, -1, -1):
        row, xi, yi = best[i], xs[i], ys[i]
        for j in range(i + 2, n):
            if ring[i] == ring[j] or not (looks_inward(i, j) and looks_inward(j, i)):
                continue
            xj, yj = xs[j], ys[j]
            dx, dy = xj - xi, yj - yi
            fewest, through = n, 0
            fans: list[tuple[int, ...]] = []
            for k, (count, _, inner) in row.items():
                beyond = best[k].get(j)
                if beyond is None or (count := count + beyond[0]) > fewest:
                    continue
                xk, yk = xs[k], ys[k]
                cross = (xk - xi) * dy - (yk - yi) * dx
                if cross <= tolerance:
                    if cross >= -tolerance and plane.is_between(ring[i], ring[k], ring[j]):
                        fewest, through, fans = count, k, fans if count == fewest else []
                    continue
                grown = [
                    (*fan, j)
                    for fan in inner
                    if len(fan) < max_vertices
                    and (xs[fan[1]] - xi) * dy - (ys[fan[1]] - yi) * dx > tolerance
                    and (xk - xs[fan[-2]]) * (yj - yk) - (yk - ys[fan[-2]]) * (xj - xk) > tolerance
                ]
                if not grown:
                    count, grown = count + 1, [(i, k, j)]
                if count < fewest:
                    fewest, through, fans = count, 0, []
                if count == fewest:
                    # Of fans with the same last side, keep a larger one only if its corner at i is sharper.
                    sharpest = -1
                    for fan in sorted(grown, key=lambda fan: (len(fan), -fan[1])):
                        if fan[1] > sharpest:
                            sharpest = fan[1]
                            fans.append(fan)
            if fewest < n:
                row[j] = (fewest, through, fans)
    return best
