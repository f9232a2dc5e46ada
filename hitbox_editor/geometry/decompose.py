"""The fewest convex pieces that make up a zone.

Neighbouring pieces are joined into a patch, and a dynamic program cuts the patch's outline afresh. Every step
keeps the sum of the pieces' directed edges and every piece turns left, so each point stays covered exactly as
often as before. That is why no step tests visibility, and why holes, pinch points and even overlaps need no
special case.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hitbox_editor.geometry.deferred import np
from hitbox_editor.geometry.tolerances import FILE_DECIMALS

#: Three points are in line when their cross product is below this share of the largest squared coordinate:
#: some tens of times the rounding error of a double, and far below what a 0.001 px grid can express.
IN_LINE = 1e-14

#: Square pixels. Where being in line would allow more, as far from the origin, real corners would be lost.
#: The arithmetic is then done exactly, in whole steps of the file's grid.
_MOST_FLAT = 1e-7

#: (most triangles in the zone, most corners in a patch, most passes). A patch costs the cube of its corners.
_EFFORT = ((64, 66, 5), (200, 36, 4), (1000, 24, 3), (float("inf"), 14, 2))

_Ring = list[int]


@dataclass(frozen=True, slots=True)
class _Plane:
    """Distinct positions, sorted by x and then y, and the cross product below which three are in line."""

    xs: list[float]
    ys: list[float]
    flat: float

    def turn(self, a: int, b: int, c: int) -> float:
        xs, ys = self.xs, self.ys
        return (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a])

    def is_between(self, a: int, b: int, c: int) -> bool:
        xs, ys = self.xs, self.ys
        along = (xs[b] - xs[a]) * (xs[c] - xs[b]) + (ys[b] - ys[a]) * (ys[c] - ys[b])
        return along > 0 and abs(self.turn(a, b, c)) <= self.flat

    def corners(self, ring: _Ring) -> list[int]:
        """The places in the ring at which it does not run straight on."""
        return [i for i, b in enumerate(ring) if not self.is_between(ring[i - 1], b, ring[i + 1 - len(ring)])]


def convex_pieces(
    points: Mapping[int, tuple[float, float]],
    triangles: Sequence[tuple[int, int, int]],
    max_vertices: int = 8,
) -> list[tuple[int, ...]]:
    """Convex counter-clockwise rings of vertex ids with exactly the area of `triangles`.

    Each ring has 3 to `max_vertices` corners and no point in line with its neighbours. No cut between outline
    vertices gives fewer rings for an island without holes in a zone of up to 64 triangles; other zones are
    improved patch by patch, in time that grows with their size. Flat triangles are dropped. Of ids at one
    position the lowest is used, and apart from that the result depends on positions alone.
    """
    if max_vertices < 3:
        raise ValueError(f"a piece needs at least 3 vertices, not {max_vertices}")
    used = {vertex: points[vertex] for vertex in sorted({v for triangle in triangles for v in triangle})}
    reach = max((abs(value) for place in used.values() for value in place), default=0.0)
    if (flat := IN_LINE * reach * reach) <= _MOST_FLAT:
        rings = _rings(used, triangles, max_vertices, flat)
        # Points that are in line to within the tolerance in one order need not be so in another.
        if all(3 <= len(ring) <= max_vertices for ring in rings):
            return rings
    steps = 10**FILE_DECIMALS
    whole = {vertex: (round(x * steps), round(y * steps)) for vertex, (x, y) in used.items()}
    return _rings(whole, triangles, max_vertices, 0)


def _rings(
    points: Mapping[int, tuple[float, float]],
    triangles: Sequence[tuple[int, int, int]],
    max_vertices: int,
    flat: float,
) -> list[tuple[int, ...]]:
    id_at: dict[tuple[float, float], int] = {}
    for vertex, place in points.items():
        id_at.setdefault(place, vertex)
    places = sorted(id_at)
    rank = {place: i for i, place in enumerate(places)}
    plane = _Plane([x for x, _ in places], [y for _, y in places], flat)

    pieces = []
    for triangle in triangles:
        a, b, c = sorted(rank[points[vertex]] for vertex in triangle)
        turn = plane.turn(a, b, c)
        if abs(turn) > plane.flat:
            pieces.append([a, b, c] if turn > 0 else [a, c, b])
    pieces = _with_junctions(plane, sorted(pieces))

    limit, passes = next(row[1:] for row in _EFFORT if len(pieces) <= row[0])
    limit = max(limit, max_vertices + 4)
    done: list[_Ring] = []
    for number in range(passes):
        # Each pass starts somewhere else, so that its patches straddle the seams of the last.
        start = len(pieces) * number // passes
        finished, pieces = _recut(plane, pieces[start:] + pieces[:start], limit, max_vertices)
        done += finished

    rings = []
    for piece in done + pieces:
        ring = [piece[i] for i in plane.corners(piece)]
        first = ring.index(min(ring))
        rings.append(ring[first:] + ring[:first])
    return [tuple(id_at[places[i]] for i in ring) for ring in sorted(rings)]


def _edges(ring: _Ring) -> list[tuple[int, int]]:
    return list(pairwise([*ring, ring[0]]))


def _with_junctions(plane: _Plane, pieces: list[_Ring]) -> list[_Ring]:
    """Put each vertex that lies on an unshared edge into that edge, so that neighbours share whole edges."""
    edges = {edge for piece in pieces for edge in _edges(piece)}
    xs, ys = (np.array(values, float if plane.flat else object) for values in (plane.xs, plane.ys))
    result = []
    for piece in pieces:
        ring = []
        for a, b in _edges(piece):
            ring.append(a)
            if (b, a) in edges:
                continue
            low, high = (
                min(a, b) + 1,
                max(a, b),
            )  # sorted positions: a point on the edge ranks between its ends
            near: Sequence[int] = range(low, high)
            if len(near) > 16:
                turns = (xs[b] - xs[a]) * (ys[low:high] - ys[a]) - (ys[b] - ys[a]) * (xs[low:high] - xs[a])
                near = (np.flatnonzero(np.abs(turns) <= plane.flat) + low).tolist()
            ring += sorted((m for m in near if plane.is_between(a, m, b)), reverse=b < a)
        result.append(ring)
    return result


def _recut(plane: _Plane, pieces: list[_Ring], limit: int, most: int) -> tuple[list[_Ring], list[_Ring]]:
    """One pass over all pieces. Returns those that no later pass can improve, and the rest."""
    owner = {edge: i for i, piece in enumerate(pieces) for edge in _edges(piece)}
    taken: set[int] = set()
    finished: list[_Ring] = []
    rest: list[_Ring] = []
    for seed in range(len(pieces)):
        if seed in taken:
            continue
        outline, members = _grow_patch(plane, pieces, owner, taken, seed, limit)
        cut = _cut_outline(plane, outline, most, limit) if len(members) > 1 else None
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
    """Join free pieces to the seed while the outline has at most `limit` corners. A hole hangs on a slit."""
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
    """Drop each walk out and straight back, which is what an interior vertex leaves in an outline."""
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


def _cut_outline(plane: _Plane, outline: _Ring, most: int, limit: int) -> list[_Ring] | None:
    """The fewest convex rings within an outline. They keep the vertices along their sides."""
    corners = plane.corners(outline)
    if len(corners) < 3:
        return None
    # The program starts from one whole side: the one with the fewest vertices along it.
    steps, first = min(((b - a) % len(outline), b) for a, b in _edges(corners))
    outline = outline[first:] + outline[:first]
    # Elsewhere a vertex in line can end a cut too, so it takes part while there is room.
    used = list(range(len(outline) - steps + 1)) if len(outline) <= limit else plane.corners(outline)
    ring = [outline[i] for i in used]
    best = _best_cuts(plane, ring, most)
    last = len(ring) - 1
    if last not in best[0]:
        return None

    def side(i: int, j: int) -> _Ring:
        """The vertices from i up to j along a piece's side; what lies beyond that side is queued."""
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


def _best_cuts(plane: _Plane, ring: _Ring, most: int) -> list[dict[int, _Part]]:
    """Keil's dynamic program over chords, with a limit on the corners of a piece. Indexed [i][j], i < j."""
    n, flat = len(ring), plane.flat
    xs, ys = [plane.xs[v] for v in ring], [plane.ys[v] for v in ring]

    def looks_inward(i: int, j: int) -> bool:
        before, after = ring[i - 1], ring[i + 1 - n]
        left_of_next = plane.turn(ring[i], after, ring[j]) >= -flat
        left_of_last = plane.turn(before, ring[i], ring[j]) >= -flat
        if plane.turn(before, ring[i], after) > flat:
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
                turn = (xk - xi) * dy - (yk - yi) * dx
                if turn <= flat:
                    if turn >= -flat and plane.is_between(ring[i], ring[k], ring[j]):
                        fewest, through, fans = count, k, fans if count == fewest else []
                    continue
                grown = [
                    (*fan, j)
                    for fan in inner
                    if len(fan) < most
                    and (xs[fan[1]] - xi) * dy - (ys[fan[1]] - yi) * dx > flat
                    and (xk - xs[fan[-2]]) * (yj - yk) - (yk - ys[fan[-2]]) * (xj - xk) > flat
                ]
                if not grown:
                    count, grown = count + 1, [(i, k, j)]
                if count < fewest:
                    fewest, through, fans = count, 0, []
                if count == fewest:
                    # Fans that end alike differ in size and first side; a later first side is a sharper
                    # corner.
                    sharpest = -1
                    for fan in sorted(grown, key=lambda fan: (len(fan), -fan[1])):
                        if fan[1] > sharpest:
                            sharpest = fan[1]
                            fans.append(fan)
            if fewest < n:
                row[j] = (fewest, through, fans)
    return best
