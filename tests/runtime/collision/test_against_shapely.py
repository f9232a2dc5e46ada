import random

import pytest
import shapely

from hitbox_editor.runtime import Body, Hitbox, from_dict
from tests.runtime import properties
from tests.runtime.oracle import document, everything, placed, random_area, random_body, star


@pytest.mark.parametrize(
    ("check", "cases"),
    [
        (properties.check_hits, 2500),
        (properties.check_point, 2000),
        (properties.check_ray, 2000),
        (properties.check_contact, 250),
        (properties.check_penetration_depth, 60),
        (properties.check_straight_sweep, 300),
        (properties.check_rotating_sweep, 200),
    ],
)
def test_query_agrees_with_shapely(check, cases):
    outcomes = [check(random.Random(seed)) for seed in range(cases)]
    assert 0.1 < sum(outcomes) / cases < 0.9


@pytest.mark.parametrize(
    ("check", "cases"),
    [
        (properties.check_contact, 30),
        (properties.check_penetration_depth, 3),
        (properties.check_rotating_sweep, 30),
    ],
)
def test_hulls_of_64_vertices_agree_with_shapely(check, cases):
    outlines = [star(random.Random(seed), 0, 0, 20, 64) for seed in range(4)]
    pool = [(from_dict(document({"hull": each})), {"hull": [(each, 0)]}) for each in outlines]
    assert sum(check(random.Random(seed), pool) for seed in range(cases)) > cases / 3


def test_pieces_and_outlines_cover_exactly_the_triangles():
    for seed in range(200):
        area = random_area(random.Random(seed))
        body = Body(from_dict(document({"z": area})), flip_x=seed % 2)
        area = shapely.transform(area, lambda xy, flip=seed % 2: xy * (-1 if flip else 1, 1))
        pieces = [shapely.Polygon(ring) for ring in body.pieces()["z"]]
        assert all(p.exterior.is_ccw and len(p.exterior.coords) <= 9 for p in pieces)
        assert sum(p.convex_hull.area for p in pieces) == pytest.approx(area.area)
        assert shapely.union_all(pieces).symmetric_difference(area).area < 1e-9
        rings = [shapely.LinearRing(ring) for ring in body.polygons()["z"]]
        assert all(ring.is_simple for ring in rings)
        assert sum(ring.length for ring in rings) == pytest.approx(area.length)
        assert sum(shapely.Polygon(r).area * (1 if r.is_ccw else -1) for r in rings) == pytest.approx(
            area.area
        )


def test_any_simple_outline_makes_a_polygon():
    for seed in range(150):
        for part in shapely.get_parts(random_area(random.Random(seed))):
            outline = shapely.Polygon(part.exterior)
            pieces = Body(Hitbox.polygon(outline.exterior.coords)).pieces()["hull"]
            assert sum(shapely.Polygon(ring).area for ring in pieces) == pytest.approx(outline.area)


def test_bounds_are_tight():
    for seed in range(200):
        body = random_body(random.Random(seed))
        boxes = [(*shape.bounds, r) for shape, r in everything(placed(body))]
        x0, y0, x1, y1 = zip(*[(a - r, b - r, c + r, d + r) for a, b, c, d, r in boxes], strict=True)
        assert body.bounds() == pytest.approx((min(x0), min(y0), max(x1), max(y1)), abs=1e-9)
