import io

import numpy as np
import pytest
import shapely
from PIL import Image

from hitbox_editor.autofit.masks import detect_background, fill_holes, solid_mask
from hitbox_editor.autofit.measure import measure_fit
from tests.autofit.shapes import disc, iou, random_mask, truth


def test_a_pixel_is_solid_from_the_threshold_up():
    image = Image.fromarray(np.array([[[9, 9, 9, alpha] for alpha in (0, 127, 128, 255)]], np.uint8))
    assert solid_mask(image).tolist() == [[False, False, True, True]]
    assert solid_mask(image, 1).tolist() == [[False, True, True, True]]


def test_a_flat_background_is_found_through_jpeg_noise_and_art_on_the_border():
    art = disc(64, 20)
    art[24:40, :20] = True
    file = io.BytesIO()
    Image.fromarray(np.where(art, 30, 250).astype(np.uint8)).save(file, "JPEG", quality=90)
    assert (solid_mask(Image.open(file)) != art).mean() < 0.01
    assert solid_mask(Image.open(file), background=None).all()


def test_what_has_no_background():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (9, 9, 3), dtype=np.uint8))
    with_alpha = Image.new("RGBA", (9, 9), "white")
    with_alpha.putpixel((4, 4), (0, 0, 0, 0))
    for image in (noise, with_alpha, Image.new("RGB", (9, 9), "white")):
        assert detect_background(image) is None


def test_a_region_and_a_colour():
    image = Image.new("RGBA", (10, 8))
    image.paste("red", (0, 0, 6, 8))
    image.paste("blue", (6, 0, 9, 8))
    assert truth(solid_mask(image, colour=(0, 0, 255))).bounds == (6, 0, 9, 8)
    assert truth(solid_mask(image, region=(4, -5, 50, 8))).bounds == (4, 0, 9, 3)
    assert truth(solid_mask(image, region=(8.2, 6, -4.4, -4), colour=(255, 0, 0))).bounds == (4, 2, 6, 6)


@pytest.mark.parametrize("seed", range(24))
def test_holes_are_what_a_flood_from_the_border_misses(seed):
    mask = random_mask(seed)
    empty = np.pad(~mask, 1, constant_values=True)
    reached = np.pad(np.zeros_like(mask), 1, constant_values=True)
    for _ in range(mask.size):
        for shift, axis in ((1, 0), (-1, 0), (1, 1), (-1, 1)):
            reached |= np.roll(reached, shift, axis) & empty
    assert (fill_holes(mask) == ~reached[1:-1, 1:-1]).all()


@pytest.mark.parametrize("seed", range(16))
def test_measures_agree_with_shapely_even_off_the_image(seed):
    mask, rng = random_mask(seed), np.random.default_rng(seed)
    corners = rng.uniform(-0.3, 1.3, (7, 2)) * mask.shape[::-1]
    hull, art = shapely.make_valid(shapely.Polygon(corners), method="structure"), truth(mask)
    fit = measure_fit(mask, hull)
    assert fit.iou == pytest.approx(iou(hull, art))
    assert (fit.missed_area, fit.excess_area) == pytest.approx(
        ((art - hull).area, (hull - art).area), abs=1e-7
    )
    y, x = np.indices(mask.shape)
    shares = shapely.area(shapely.intersection(shapely.box(x, y, x + 1, y + 1), hull))
    assert np.allclose(fit.missed, mask * (1 - shares)) and np.allclose(fit.excess, ~mask * shares)


def test_the_gap_shows_a_lost_limb_and_a_spike_but_not_a_hole():
    mask = np.zeros((20, 30), bool)
    mask[5:15, 5:15] = True
    mask[8:12, 8:12] = False
    body = shapely.box(5, 5, 15, 15)
    assert measure_fit(mask, body).gap == 0
    assert measure_fit(mask, body | shapely.Polygon([(9, 5), (10, -4), (11, 5)])).gap == 9
    mask[10, 15:22] = True
    assert measure_fit(mask, body).gap == 7
    assert measure_fit(mask, shapely.Polygon()).iou == 0
