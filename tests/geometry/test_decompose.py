import math
import random
from functools import cache
from itertools import combinations

import pytest
import shapely

from hitbox_editor.geometry.decompose import convex_pieces


def mesh(*shapes):
    ids, triangles = {}, []
    for shape in shapes:
        for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(shape)):
            corners = shapely.orient_polygons(triangle).exterior.coords[:3]
            triangles.append(tuple(ids.setdefault(corner, len(ids)) for corner in corners))
    return {i: corner for corner, i in ids.items()}, triangles


def checked(points, triangles, most=8):
    pieces = convex_pieces(points, triangles, most)
    for piece in pieces:
        ring = [points[i] for i in piece]
        assert 3 <= len(ring) <= most
        for i, (cx, cy) in enumerate(ring):
            (ax, ay), (bx, by) = ring[i - 2], ring[i - 1]
            assert (bx - ax) * (cy - ay) - (by - ay) * (cx - ax) > 0
    before, after = (
        [shapely.Polygon([points[i] for i in r]) for r in rings] for rings in (triangles, pieces)
    )
    assert shapely.area(after).sum() == pytest.approx(shapely.area(before).sum(), rel=1e-9)
    assert shapely.union_all(before).symmetric_difference(shapely.union_all(after)).area < 1e-7
    return pieces


def star(rng, count, low=3, high=20):
    angles = [2 * math.pi * (i + rng.random() * 0.8) / count for i in range(count)]
    radii = [rng.uniform(low, high) for _ in angles]
    return shapely.Polygon(
        [(round(r * math.cos(a), 3), round(r * math.sin(a), 3)) for r, a in zip(radii, angles, strict=True)]
    )


def pixels(rng, side, density=0.65):
    cells = [(x, y) for x in range(side) for y in range(side) if rng.random() < density]
    return [shapely.box(x, y, x + 1, y + 1) for x, y in cells]


@pytest.mark.parametrize(
    ("shapes", "count"),
    [
        ([shapely.box(0, 0, 4, 4)], 1),
        ([shapely.box(0, 0, 9, 9) - shapely.box(3, 3, 6, 6)], 4),
        ([shapely.box(0, 0, 9, 9) - shapely.box(3, 3, 9, 9)], 2),
        ([shapely.box(3, 0, 6, 9) | shapely.box(0, 3, 9, 6)], 3),
        ([shapely.box(0, 0, 1, 1), shapely.box(1, 1, 2, 2)], 2),  # a pinch point
        ([shapely.box(0, 0, 2, 2), shapely.box(2, 0, 3, 1), shapely.box(2, 1, 3, 2)], 1),  # a T-junction
        ([shapely.box(x, y, x + 1, y + 1) for x in range(5) for y in range(5)], 1),  # interior vertices
        ([shapely.box(0, 0, 100, 3).segmentize(1)], 1),
        ([shapely.Point(0, 0).buffer(9, quad_segs=5)], 3),  # 20 corners, 8 to a piece
        ([], 0),
    ],
)
def test_known_shapes_take_the_fewest_pieces(shapes, count):
    assert len(checked(*mesh(*shapes))) == count


def fewest_by_search(ring, most):
    @cache
    def solve(part):
        polygon = shapely.Polygon(part)
        if len(part) <= most and polygon.convex_hull.area - polygon.area < 1e-9:
            return 1
        return min(
            solve(part[i : j + 1]) + solve(part[j:] + part[: i + 1])
            for i, j in combinations(range(len(part)), 2)
            if 1 < j - i < len(part) - 1 and polygon.contains(shapely.LineString([part[i], part[j]]))
        )

    return solve(ring)


@pytest.mark.parametrize("seed", range(24))
def test_no_cut_gives_fewer_pieces(seed):
    shape, most = star(random.Random(seed), 9, low=3 + seed // 2), (3, 4, 5, 8)[seed % 4]
    assert len(checked(*mesh(shape), most)) == fewest_by_search(tuple(shape.exterior.coords[:-1]), most)


@pytest.mark.parametrize("seed", range(20))
def test_holes_islands_pinches_and_overlaps_keep_their_area(seed):
    rng = random.Random(seed)
    cells = pixels(rng, rng.randint(2, 12))
    checked(*mesh(*cells))
    checked(*mesh(shapely.union_all(cells).simplify(0)))
    checked(*mesh(star(rng, 30, low=10) - star(rng, 7, high=8)))
    checked(*mesh(*cells, *cells[::3], star(rng, 9), star(rng, 9)))


def test_a_large_zone():
    points, triangles = mesh(star(random.Random(1), 1500, low=990, high=1000))
    assert len(checked(points, triangles)) < 0.6 * len(triangles)


def test_the_result_depends_on_positions_alone():
    rng = random.Random(3)
    points, triangles = mesh(star(rng, 30, low=10) - star(rng, 7, high=8))
    renamed = dict(zip(points, rng.sample(range(1000), len(points)), strict=True))
    shuffled = [tuple(renamed[i] for i in t) for t in rng.sample(triangles, len(triangles))]
    again = convex_pieces({renamed[i]: point for i, point in points.items()}, shuffled)
    assert again == [tuple(renamed[i] for i in piece) for piece in convex_pieces(points, triangles)]


@pytest.mark.parametrize("far", [5e3, 1e6, 2e8, 9e8])
def test_far_from_the_origin_the_pieces_are_those_near_it(far):
    rng = random.Random(4)
    for shapes in [[star(rng, 20)] for _ in range(6)] + [pixels(rng, 6)]:
        points, triangles = mesh(*shapes)
        points = {i: (round(x * 8) / 8, round(y * 8) / 8) for i, (x, y) in points.items()}
        moved = {i: (x + far, y - far) for i, (x, y) in points.items()}
        assert convex_pieces(moved, triangles) == convex_pieces(points, triangles)


def test_one_far_corner_costs_no_small_triangle():
    rng = random.Random(5)
    for _ in range(20):
        corners = list(star(rng, 20).exterior.coords[:-1])
        corners[0] = (round(corners[0][0] * 1e7), round(corners[0][1] * 1e7))
        points, triangles = mesh(shapely.Polygon(corners))
        pieces = convex_pieces(points, triangles)
        assert all(3 <= len(piece) <= 8 for piece in pieces)
        assert {i for piece in pieces for i in piece} == points.keys()
