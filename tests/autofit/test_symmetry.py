"""Symmetric art gets a symmetric fit."""

import numpy as np
import pytest
import shapely
from PIL import Image

from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.circles import circles_area, fit_circles
from hitbox_editor.autofit.masks import solid_mask
from hitbox_editor.autofit.measure import measure_fit, vertex_count
from hitbox_editor.autofit.outline.trace import fit_outline
from hitbox_editor.autofit.simple import fit_convex_hull
from tests.inputs import SAMPLES, SHARED, needs_shared

SHIP, STATION = (solid_mask(Image.open(SAMPLES / f"{name}.png")) for name in ("ship", "station"))


def is_symmetric(points, mask, axis):
    """Whether rows that start with x and y are their own mirror image, about the middle of the art."""
    solid = np.flatnonzero(mask.any(axis=axis))
    mirrored = np.array(points, float)
    mirrored[:, axis] = solid[0] + solid[-1] + 1 - mirrored[:, axis]
    return set(map(tuple, mirrored.round(3))) == set(map(tuple, np.round(points, 3)))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("mask", "axes"), [(SHIP, [0]), (SHIP.T, [1]), (STATION, [0, 1])], ids=["x", "y", "both"]
)
def test_outlines_are_symmetric_and_keep_their_guarantees(mask, axes, mode):
    for budget in (12, 24):
        hull = fit_outline(mask, budget, mode)
        assert all(is_symmetric(shapely.get_coordinates(hull), mask, axis) for axis in axes)
        fit = measure_fit(mask, hull)
        assert hull.is_valid and vertex_count(hull) <= budget
        assert {"cover": fit.missed_area, "inside": fit.excess_area}.get(mode, 0) < 1e-6


@pytest.mark.parametrize("mode", MODES)
def test_circles_are_symmetric_and_keep_their_guarantees(mode):
    circles = fit_circles(SHIP, 4, mode)
    assert len(circles) > 2 and is_symmetric(circles, SHIP, 0)
    fit = measure_fit(SHIP, circles_area(circles))
    assert {"cover": fit.missed_area, "inside": fit.excess_area}.get(mode, 0) < 1e-3


@pytest.mark.parametrize("budget", [6, 7, 8])
def test_a_convex_hull_with_few_vertices_is_symmetric_and_covers(budget):
    hull = fit_convex_hull(SHIP, budget)
    assert is_symmetric(hull.exterior.coords, SHIP, 0) and vertex_count(hull) <= budget
    assert measure_fit(SHIP, hull).missed_area < 1e-6


def test_a_thin_limb_on_one_side_is_not_mirrored():
    mask = np.zeros((130, 100), bool)
    mask[30:] = np.hypot(*(np.indices((100, 100)) - 49.5)) < 50
    mask[:45, 20] = True
    hull = fit_outline(mask, 24, "cover")
    assert hull.intersects(shapely.Point(20.5, 5)) and not hull.intersects(shapely.Point(79.5, 5))


@needs_shared
@pytest.mark.parametrize("mode", MODES)
def test_antialiased_art_counts_as_symmetric(mode):
    mask = solid_mask(Image.open(SHARED / "sprites" / "playerShip1_blue.png"))
    assert (mask != mask[:, ::-1]).any()
    assert is_symmetric(shapely.get_coordinates(fit_outline(mask, 24, mode)), mask, 0)
