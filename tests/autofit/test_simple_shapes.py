from itertools import combinations

import numpy as np
import pytest
import shapely
from shapely import affinity

from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.circles import circle_curve, circles_area, fit_circles
from hitbox_editor.autofit.measure import vertex_count
from hitbox_editor.autofit.simple import fit_box, fit_convex_hull, fit_rotated_box
from hitbox_editor.runtime.errors import HitboxError
from tests.autofit.shapes import disc, drawn, iou, random_mask, truth


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(16))
def test_boxes_keep_their_word(seed, mode):
    mask = random_mask(seed)
    art, upright, rotated = truth(mask), fit_box(mask, mode), fit_rotated_box(mask, mode)
    assert upright.equals(upright.envelope) and iou(rotated, art) >= iou(upright, art) - 1e-9
    assert rotated.area == pytest.approx(rotated.oriented_envelope.area, rel=0.01)
    for box in (upright, rotated):
        assert box.is_valid and vertex_count(box) == 4
        assert mode != "cover" or box.covers(art)
        assert mode != "inside" or art.covers(box)


@pytest.mark.parametrize("seed", range(0, 24, 4))
def test_the_box_inside_is_the_largest(seed):
    mask = random_mask(seed)
    rows, columns = (list(combinations(range(size + 1), 2)) for size in mask.shape)
    parts = (mask[top:bottom, left:right] for top, bottom in rows for left, right in columns)
    assert fit_box(mask, "inside").area == max(part.size for part in parts if part.all())


def test_a_balanced_box_ignores_an_antenna():
    mask = np.zeros((30, 20), bool)
    mask[10:28, 2:18] = mask[:10, 9] = True
    assert fit_box(mask).bounds == (2, 10, 18, 28)
    assert fit_box(mask, "cover").bounds == (2, 0, 18, 28)


@pytest.mark.parametrize("mode", MODES)
def test_a_rotated_box_finds_the_angle(mode):
    plank = affinity.rotate(shapely.box(10, 50, 110, 74), 33)
    mask = drawn((120, 120), plank.exterior.coords[:])
    assert iou(fit_rotated_box(mask, mode), truth(mask)) > 0.9


@pytest.mark.parametrize("seed", range(24))
def test_a_convex_hull_covers_within_its_budget(seed):
    mask, budget = random_mask(seed), 3 + seed % 7
    art, hull = truth(mask), fit_convex_hull(mask, budget)
    assert fit_convex_hull(mask).equals(art.convex_hull)
    assert hull.covers(art) and hull.equals(hull.convex_hull) and vertex_count(hull) <= budget
    assert hull.area < 2.05 * art.convex_hull.area  # the smallest triangle round a square has twice its area


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(16))
def test_circles_keep_their_word(seed, mode):
    mask, count = random_mask(seed), 1 + seed % 5
    circles, art = fit_circles(mask, count, mode), truth(mask)
    assert 1 <= len(circles) <= count and all(radius > 0 for _, _, radius in circles)
    if mode == "inside":
        for x, y, radius in circles:
            assert (
                art.contains(shapely.Point(x, y))
                and art.boundary.distance(shapely.Point(x, y)) >= radius - 1e-12
            )
    if mode == "cover":
        cells = np.argwhere(mask) @ [1j, 1]
        steps = np.linspace(0, 1, 5)
        probes = (cells[:, None, None] + steps + 1j * steps[:, None]).ravel()
        assert np.any([np.abs(probes - complex(x, y)) <= radius for x, y, radius in circles], axis=0).all()


@pytest.mark.parametrize("mode", MODES)
def test_the_curve_has_its_knee_at_the_number_of_discs(mode):
    mask = np.hstack([disc(60, 28), disc(60, 20), disc(60, 14)])
    curve = circle_curve(mask, 5, mode)
    ious = [fit.iou for fit in curve]
    assert ious == sorted(ious) and ious[1] < 0.9 < ious[2]
    assert curve[2].circles == fit_circles(mask, 3, mode)
    assert ious[2] == pytest.approx(iou(circles_area(curve[2].circles), truth(mask)), abs=0.003)


def test_no_pixels_and_wrong_counts():
    empty = np.zeros((3, 3), bool)
    assert all(fit(empty).is_empty for fit in (fit_box, fit_rotated_box, fit_convex_hull))
    assert fit_circles(empty, 2) == ()
    with pytest.raises(HitboxError, match="from 1 to"):
        fit_circles(empty, 0)


def test_circles_go_round_a_ring_rather_than_over_it():
    mask = disc(96, 46) & ~disc(96, 24)
    assert not circles_area(fit_circles(mask, 10)).intersects(shapely.Point(48, 48))


def test_a_triangle_round_a_long_thin_shape_is_thin_too():
    mask = np.eye(200, dtype=bool)
    assert fit_convex_hull(mask, 3).area < 2.2 * fit_convex_hull(mask).area
