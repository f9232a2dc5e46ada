import json
from dataclasses import replace

import pytest
import shapely
from PIL import Image

from hitbox_editor.art.frames import art_hash, frame_image
from hitbox_editor.autofit.arrays import MODES
from hitbox_editor.autofit.frame import SHAPES, FitOptions, circle_accuracies, fit_frame, measure_frame
from hitbox_editor.model import Document, Point, blank_frame
from hitbox_editor.runtime import Body
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import as_hitbox, save_document
from tests.autofit.shapes import as_image, disc, random_mask, truth


def fitted(mask, **options):
    image = as_image(mask)
    return fit_frame(blank_frame("art", image.size), image, FitOptions(**options))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(12))
def test_guarantees_hold_in_the_saved_file(seed, mode, tmp_path):
    mask, budget = random_mask(100 + seed), 5 + 2 * seed
    image = as_image(mask)
    frame = replace(blank_frame("art", image.size), origin=(image.width / 3, 0.7 / 3))
    frame = fit_frame(frame, image, FitOptions(vertices=budget, mode=mode))
    scale = (1, 1 / 32, 3)[seed % 3]
    save_document(Document((frame,), y_axis="down", scale=(scale, scale)), tmp_path / "a.json")

    (saved,) = json.loads((tmp_path / "a.json").read_text())["frames"]
    u, v = saved["origin"]
    points = [(round(x / scale + u, 9), round(y / scale + v, 9)) for x, y in saved["vertices"]]
    assert len(points) <= budget
    for key in ("triangles", "convex"):
        hull = shapely.union_all(
            [shapely.Polygon([points[i] for i in ring]) for ring in saved["zones"][0][key]]
        )
        assert mode != "cover" or (truth(mask) - hull).area < 1e-12
        assert mode != "inside" or (hull - truth(mask)).area < 1e-12


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_lands_on_the_art(shape):
    mask = disc(60, 12)[10:, :47]
    frame = fitted(mask, shape=shape)
    assert measure_frame(frame, as_image(mask), FitOptions()).iou > (0.75 if shape == "tile" else 0.8)
    assert frame.art_hash == art_hash(as_image(mask)) and frame.zones[0].is_box == (shape == "box")
    body = Body(as_hitbox(Document((frame,))))
    assert body.zones_at(6.5, 5) and not body.zones_at(-12, -12)


def test_a_shot_at_the_centre_of_a_ring_misses():
    body = Body(as_hitbox(Document((fitted(disc(48, 22) & ~disc(48, 12)),))))
    assert not body.zones_at(0, 0) and body.zones_at(17, 0)


def test_fitting_again_changes_only_the_zones_area():
    image = as_image(disc(32, 12))
    frame = fit_frame(
        fitted(disc(32, 12), vertices=8), image, FitOptions("box", region=(0, 0, 32, 10)), "head"
    )
    frame = frame.with_zone(replace(frame.zones[0], kind="hurt", properties={"damage": 2}))
    frame = frame.with_point(Point("gun", (1, 2)))
    again = fit_frame(frame, image, FitOptions("circle"))
    hull, head = again.zones
    assert (hull.kind, hull.properties, hull.triangles, len(hull.circles)) == ("hurt", {"damage": 2}, (), 1)
    assert (
        head == frame.zones[1] and again.points == frame.points and again.vertices.keys() == head.vertex_ids()
    )
    assert min(y for _, y in again.vertices.values()) == 6


def test_transparent_art_adds_no_zone_and_empties_an_old_one():
    assert not fitted(disc(8, 0)).zones
    emptied = fit_frame(fitted(disc(8, 3)), Image.new("RGBA", (8, 8)), FitOptions())
    assert emptied.zones[0].is_empty() and not emptied.vertices


@pytest.mark.parametrize(("rest", "side"), [((0, 0, 0, 0), 8), ((0, 0, 0, 255), 4)])
def test_a_tile_has_a_background_only_if_its_sheet_has(rest, side, tmp_path):
    sheet = Image.new("RGBA", (16, 8), rest)
    sheet.paste("black", (0, 0, 8, 8))
    sheet.paste("brown", (2, 2, 6, 6))
    sheet.save(tmp_path / "tiles.png")
    frame = replace(blank_frame("crate", (8, 8), tmp_path / "tiles.png"), region=(0, 0, 8, 8))
    assert max(fit_frame(frame, frame_image(frame), FitOptions()).vertices.values()) == (side / 2, side / 2)


def test_the_curve_tells_what_a_fit_will_reach():
    mask = random_mask(2)
    frame, image = fitted(mask, shape="circles", circles=3), as_image(mask)
    curve = circle_accuracies(frame, image, FitOptions(), 4)
    assert len(curve) == 4 and curve[2] == pytest.approx(
        measure_frame(frame, image, FitOptions()).iou, abs=0.005
    )


@pytest.mark.parametrize("wrong", [{"vertices": 2}, {"mode": "tight"}, {"threshold": 256}, {"circles": 0}])
def test_options_out_of_range_are_refused(wrong):
    with pytest.raises(HitboxError, match=next(iter(wrong))):
        FitOptions(**wrong)
