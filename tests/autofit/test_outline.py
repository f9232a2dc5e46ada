import json

import numpy as np
import pytest
import shapely
from PIL import Image
from shapely import affinity

from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.masks import fill_holes, solid_mask
from hitbox_editor.autofit.measure import measure_fit, vertex_count
from hitbox_editor.autofit.outline.trace import fit_outline
from hitbox_editor.runtime.errors import HitboxError
from tests.autofit.shapes import disc, drawn, iou, random_mask, truth
from tests.inputs import SHARED, needs_shared

every_mode = pytest.mark.parametrize("mode", MODES)


@every_mode
@pytest.mark.parametrize("seed", range(36))
def test_random_masks_give_valid_hulls_that_keep_their_word(seed, mode):
    mask, budget, holes = random_mask(seed), (3, 4, 5, 7, 9, 12, 16, 24, 40)[seed % 9], seed % 5 > 0
    hull = fit_outline(mask, budget, mode, holes)
    art = truth(mask if holes else fill_holes(mask))
    assert hull.is_valid and hull.intersection(art).area > 0 and vertex_count(hull) <= budget
    points = shapely.get_coordinates(hull)
    assert (points == points.round(3)).all()
    assert holes or not any(part.interiors for part in hull.geoms)
    assert mode != "cover" or hull.covers(art)
    assert mode != "inside" or art.covers(hull)


@every_mode
@pytest.mark.parametrize("seed", range(12))
def test_the_exact_outline_when_the_budget_just_allows_it(seed, mode):
    mask = random_mask(seed)
    art = truth(mask)
    needed = vertex_count(fit_outline(mask, 10**6))
    assert needed <= vertex_count(art.simplify(0))
    assert fit_outline(mask, needed, mode).equals(art)


@every_mode
def test_pixels_that_meet_at_a_corner_are_both_kept(mode):
    hull = fit_outline(np.eye(2, dtype=bool), 8, mode)
    assert hull.is_valid and hull.area == 2 and len(hull.geoms) == 2


@every_mode
@pytest.mark.parametrize(("shape", "area"), [((1, 1), 1), ((1, 18), 18), ((18, 1), 18)])
def test_the_thinnest_images(shape, area, mode):
    assert fit_outline(np.ones(shape, bool), 4, mode).area == area


@every_mode
@pytest.mark.parametrize("size", [32, 128])
def test_an_antenna_of_one_pixel_is_not_lost(size, mode):
    mask = disc(size, size / 4)
    mask[1 : size // 2, size // 2] = True
    hull = fit_outline(mask, 16, mode)
    assert hull.is_valid and hull.distance(shapely.Point(size // 2 + 0.5, 3)) < size / 32


@pytest.mark.parametrize(("mode", "least"), [("balanced", 0.75), ("cover", 0.5), ("inside", 0.4)])
def test_a_thin_c_keeps_its_shape(mode, least):
    mask = disc(48, 20) & ~disc(48, 17.5)
    mask[18:30, 24:] = False
    hull = fit_outline(mask, 28, mode)
    assert hull.is_valid and iou(hull, truth(mask)) > least
    assert not hull.intersects(shapely.LineString([(24, 24), (48, 24)]))


@every_mode
def test_a_ring_keeps_its_hole_or_has_it_filled(mode):
    mask, centre = disc(48, 22) & ~disc(48, 12), shapely.Point(24, 24)
    assert not fit_outline(mask, 16, mode).intersects(centre)
    assert fit_outline(mask, 16, mode, holes=False).contains(centre)


@pytest.mark.parametrize("holes", [True, False])
def test_an_enclosed_gap_does_not_stand_in_for_the_outline(holes):
    mask = disc(40, 16)
    mask[18:20, 6:8] = False
    assert iou(fit_outline(mask, 12, holes=holes), truth(mask)) > 0.94


def test_cover_joins_islands_that_it_cannot_afford():
    mask = np.zeros((40, 40), bool)
    mask[2::5, 2] = mask[37, 2::5] = True
    hull = fit_outline(mask, 8, "cover")
    assert hull.covers(truth(mask)) and hull.area < truth(mask).convex_hull.area / 2


def test_inside_stays_out_of_a_slanted_slit_and_keeps_both_sides():
    mask = disc(64, 30) & ~drawn((64, 64), [(10, 0), (13, 0), (43, 45), (40, 45)])
    hull = fit_outline(mask, 16, "inside")
    assert truth(mask).covers(hull) and iou(hull, truth(mask)) > 0.8


def test_vertices_leave_the_outline():
    # The best inscribed hexagon reaches 0.827.
    assert measure_fit(disc(200, 95), fit_outline(disc(200, 95), 6)).iou > 0.92


def test_the_hull_depends_on_the_art_alone():
    mask = disc(40, 16) | drawn((40, 40), [(0, 0), (20, 12), (12, 20)])
    hull = fit_outline(mask, 11)
    assert fit_outline(mask, 11).equals_exact(hull, 0)
    assert fit_outline(np.pad(mask, [(7, 1), (3, 0)]), 11).equals_exact(affinity.translate(hull, 3, 7), 1e-9)


@every_mode
def test_noise_too_fine_to_trace_still_keeps_the_guarantee(mode):
    mask = disc(400, 120) | (np.random.default_rng(0).random((400, 400)) < 0.1)
    hull = fit_outline(mask, 12, mode)
    fit = measure_fit(mask, hull)
    assert hull.is_valid and vertex_count(hull) <= 12 and fit.iou > 0.3
    assert {"balanced": 0, "cover": fit.missed_area, "inside": fit.excess_area}[mode] == 0


@every_mode
def test_a_large_budget(mode):
    hull = fit_outline(disc(300, 140), 100, mode)
    assert hull.is_valid and vertex_count(hull) <= 100 and measure_fit(disc(300, 140), hull).iou > 0.99


def test_no_pixels_and_no_budget():
    assert fit_outline(np.zeros((4, 4), bool), 8).is_empty
    with pytest.raises(HitboxError, match="at least 3"):
        fit_outline(disc(8, 3), 2)


@needs_shared
def test_no_peer_fits_public_sprites_better():
    peers = json.loads((SHARED / "sprites" / "peers.json").read_text())
    for name, budget, peer in [(n, b, p) for n in peers for b, p in peers[n].items()][::13]:
        with Image.open(SHARED / "sprites" / name) as image:
            mask = solid_mask(image)
        assert measure_fit(mask, fit_outline(mask, int(budget))).iou > peer["iou"] - 0.002, name
