"""Landmarks give the zone that they outline on the art."""

import random

import numpy as np
import pytest
import shapely
from PIL import Image
from shapely import Polygon, box

from hitbox_editor import authoring as a
from hitbox_editor.autofit.landmarks.search import MAX_LANDMARKS, outline_through
from hitbox_editor.autofit.masks import solid_mask
from hitbox_editor.autofit.outline.trace import fit_outline
from hitbox_editor.autofit.pixels import pixel_outline
from hitbox_editor.geometry.gaps import find_gaps
from hitbox_editor.geometry.mesh import boundary_edges, to_image, zone_area
from tests.autofit.shapes import as_image, iou, random_mask
from tests.inputs import SHARED, needs_shared

SOLID = box(0, 0, 64, 64)
U = Polygon([(4, 4), (20, 4), (20, 44), (44, 44), (44, 4), (60, 4), (60, 60), (4, 60)])
RING = box(4, 4, 60, 60) - Polygon([(20, 20), (46, 22), (44, 44), (18, 40)])
ISLANDS = box(4, 4, 24, 60) | Polygon([(36, 10), (60, 4), (60, 50), (40, 60)])
STAR = Polygon(
    [(32, 2), (39, 24), (62, 24), (43, 38), (51, 61), (32, 46), (13, 61), (21, 38), (2, 24), (25, 24)]
)


def mask_of(area):
    y, x = np.indices((64, 64)) + 0.5
    return shapely.contains_xy(area, x, y)


def corners(area):
    return list(dict.fromkeys(map(tuple, shapely.get_coordinates(area).tolist())))


def shuffled(points, seed=0):
    return random.Random(seed).sample(points, len(points))


@pytest.fixture
def on_art(tmp_path):
    """Makes a document of an area's pixels, whose origin is off the pixel grid."""

    def make(area):
        as_image(mask_of(area)).save(tmp_path / "art.png")
        return a.set_origin(a.import_art(tmp_path / "art.png"), (31.5, 20))

    return make


def triangulated(document, name, points, **options):
    return a.triangulate(document, name, [document.frames[0].to_hull(*at) for at in points], **options)


def area(document, name):
    frame = document.frames[0]
    return to_image(frame, zone_area(frame, frame.zone(name)))


def seam_length(document, first, second):
    """The length of the edges that two zones share by vertex id."""
    frame = document.frames[0]
    own, other = (boundary_edges(frame.zone(name).triangles) for name in (first, second))
    return sum(
        shapely.LineString([frame.vertices[p], frame.vertices[q]]).length for p, q in own if (q, p) in other
    )


@pytest.mark.parametrize("art", [U, RING, ISLANDS, STAR], ids=["notch", "hole", "islands", "star"])
def test_landmarks_in_any_order_give_the_art(on_art, art):
    document = on_art(art)
    for points in (corners(art), *(shuffled(corners(art), seed) for seed in range(4))):
        result = triangulated(document, "zone", points)
        assert area(result, "zone").equals(art)
        assert len(result.frames[0].vertices) == len(points)


def test_a_part_ends_at_its_landmarks_though_the_art_goes_on():
    arm = Polygon([(4, 4), (20, 4), (20, 44), (34, 44), (28, 52), (34, 60), (4, 60)])
    for seed in range(6):
        assert outline_through(shuffled(corners(arm), seed), mask_of(U)).equals(arm)


def test_a_landmark_deep_in_the_art_is_an_interior_vertex(on_art):
    result = triangulated(on_art(STAR), "zone", shuffled([*corners(STAR), (32, 34)]))
    frame = result.frames[0]
    assert area(result, "zone").equals(STAR) and len(frame.zone("zone").vertex_ids()) == 11


@pytest.mark.parametrize("art", [SOLID, Polygon(), ISLANDS, None], ids=["solid", "blank", "other", "missing"])
def test_clicks_that_go_round_a_simple_outline_are_that_outline(art):
    mask = None if art is None else mask_of(art)
    for points in (corners(STAR), corners(STAR)[::-1]):
        assert outline_through(points, mask).equals(STAR)


@pytest.mark.parametrize("mask", [mask_of(box(0, 0, 3, 3)), None], ids=["off the art", "no art"])
def test_without_art_or_order_the_convex_hull_is_filled(mask):
    assert outline_through(shuffled(corners(STAR)), mask).equals(STAR.convex_hull)


def test_missing_art_does_not_stop_a_zone(on_art, tmp_path):
    document = on_art(U)
    (tmp_path / "art.png").unlink()
    assert area(triangulated(document, "zone", corners(STAR)), "zone").equals(STAR)


def test_the_convex_fill_ignores_the_art_and_the_order(on_art):
    result = triangulated(on_art(U), "zone", corners(U), convex=True)
    assert area(result, "zone").equals(U.convex_hull) and len(result.frames[0].vertices) == 8


def test_too_many_landmarks_to_search_still_give_an_area():
    points = shuffled([(x, y) for x in range(0, 64, 4) for y in range(0, 64, 4)])
    assert len(points) > MAX_LANDMARKS and outline_through(points, mask_of(U)).equals(box(0, 0, 60, 60))


@pytest.mark.parametrize(
    ("seam", "clicked"),
    [
        ([(30, 0), (38, 30), (30, 64)], [(30, 0), (30, 64)]),
        ([(30, 0), (22, 30), (30, 64)], [(30, 0), (30, 64)]),
        ([(30, 0), (22, 20), (38, 40), (30, 64)], [(30, 0), (30, 64)]),
        ([(20, 0), (41, 64)], [(24, 10), (37, 50)]),
        ([(20, 0), (41, 64)], [(10, 0), (10, 64)]),
    ],
    ids=["bulging", "receding", "zigzag", "beside a slanted edge", "well inside"],
)
def test_a_zone_shares_its_seam_with_a_neighbour(on_art, seam, clicked):
    document = triangulated(on_art(SOLID), "left", [(0, 0), *seam, (0, 64)])
    result = triangulated(document, "right", [*clicked, (64, 64), (64, 0)])
    left, right = area(result, "left"), area(result, "right")
    assert left.symmetric_difference(area(document, "left")).area < 0.05
    assert left.intersection(right).area < 1e-6 and not find_gaps(result.frames[0])
    assert (left | right).geom_type == "Polygon" and not (left | right).interiors
    assert seam_length(result, "left", "right") > 40 and not result.frames[0].loose_ids()


def test_a_locked_neighbour_is_met_but_not_changed(on_art):
    document = a.set_zone(
        triangulated(on_art(SOLID), "left", [(0, 0), (32, 0), (0, 64)]), "left", locked=True
    )
    result = triangulated(document, "right", corners(box(8, 8, 60, 40)))
    assert result.frames[0].zone("left") == document.frames[0].zone("left")
    assert area(result, "right").equals(box(8, 8, 60, 40) - area(document, "left"))


@pytest.mark.parametrize(
    ("under", "settings"),
    [(box(0, 0, 30, 64), {"kind": "hurt"}), (box(0, 0, 30, 64), {"hidden": True}), (box(0, 0, 58, 64), {})],
    ids=["another kind", "hidden", "underneath"],
)
def test_some_zones_are_meant_to_be_overlapped(on_art, under, settings):
    document = a.set_zone(triangulated(on_art(SOLID), "under", corners(under)), "under", **settings)
    assert area(triangulated(document, "zone", corners(STAR)), "zone").equals(STAR)


def test_the_kind_that_is_asked_for_chooses_the_neighbours(on_art):
    document = triangulated(on_art(SOLID), "left", corners(box(0, 0, 30, 64)), kind="hurt")
    result = triangulated(document, "right", corners(box(20, 0, 64, 64)), kind="hurt")
    assert area(result, "right").equals(box(30, 0, 64, 64))


@pytest.mark.parametrize("seed", range(30))
def test_any_clicks_give_a_valid_zone_that_overlaps_no_neighbour_by_accident(tmp_path, seed):
    rng, mask = np.random.default_rng(seed), random_mask(seed)
    as_image(mask).save(tmp_path / "art.png")
    document = a.import_art(tmp_path / "art.png")
    for name in "ab":
        points = rng.integers(-2, max(mask.shape) + 3, (rng.integers(6, 14), 2)).tolist()
        document = triangulated(document, name, points)
        assert area(document, name).is_valid and area(document, name).area > 0
    shared = (area(document, "a") & area(document, "b")).area
    assert shared < 0.05 or shared > 0.8 * area(document, "b").area
    assert not document.frames[0].loose_ids()


@needs_shared
def test_eight_clicks_round_a_wing_leave_its_notch_empty():
    document = a.import_art(SHARED / "sprites" / "playerShip1_blue.png")
    wing = Polygon([(0, 30), (12, 38), (26, 32), (37, 24), (37, 63), (33, 63), (9, 57), (3, 60)])
    for seed in range(5):
        result = triangulated(document, "wing", shuffled(corners(wing), seed))
        assert area(result, "wing").equals(wing)
    assert wing.area < wing.convex_hull.area - 100


@needs_shared
def test_shuffled_outlines_of_public_sprites_come_back():
    errors = []
    for path in sorted((SHARED / "sprites").glob("*.png"))[::7]:
        mask = solid_mask(Image.open(path))
        outline = shapely.transform(fit_outline(mask, 16, holes=False), np.rint)
        areas = (outline_through(shuffled(corners(outline)), mask), shapely.make_valid(outline))
        errors.append([1 - iou(each, pixel_outline(mask)) for each in areas])
    ours, outlines = np.mean(errors, axis=0)
    assert ours < 1.05 * outlines
