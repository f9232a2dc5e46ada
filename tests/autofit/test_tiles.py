"""The tile fit, from a mask to a level that a character walks."""

import numpy as np
import pytest
import shapely
from click.testing import CliRunner
from PIL import Image, ImageDraw

from hitbox_editor import authoring as a
from hitbox_editor.autofit.tiles.fit import fit_tile
from hitbox_editor.cli.group import cli
from hitbox_editor.edits.tiles import STOCK_SHAPES
from hitbox_editor.runtime import Body, Hitbox, World, load
from tests.autofit.walker import shape_of, stumbles
from tests.inputs import SHARED, needs_shared

SIZES = (8, 15, 16, 32, 70, 128)


def drawn(area, width, height=None):
    """Returns the pixels whose centres lie in an area that is given in fractions of the cell."""
    ys, xs = np.mgrid[: height or width, :width] + 0.5
    return shapely.intersects_xy(area, xs / width, ys / (height or width))


def in_pixels(area, width, height=None):
    return shapely.transform(area, lambda corners: (corners * (width, height or width)).round())


def grassy(mask, depth, seed=0):
    """Returns the mask with up to `depth` pixels taken off the top of each column."""
    return mask & (mask.cumsum(axis=0) > np.random.default_rng(seed).integers(0, depth + 1, mask.shape[1]))


def ramp(run, nth):
    return shapely.Polygon([(0, 1), (1, 1), (1, 1 - (nth + 1) / run), (0, 1 - nth / run)])


@pytest.mark.parametrize("size", [*SIZES, (48, 32)])
def test_each_stock_shape_is_fitted_exactly(size):
    size = size if isinstance(size, tuple) else (size, size)
    for name, stock in STOCK_SHAPES.items():
        area = shapely.Polygon(stock.corners)
        assert fit_tile(drawn(area, *size)).equals(in_pixels(area, *size)), name


@pytest.mark.parametrize("size", [16, 18, 32, 70])
def test_each_tile_of_a_gentle_slope_ends_where_the_next_starts_as_floor_ceiling_or_wall(size):
    for area in (ramp(run, nth) for run in (1, 2, 3, 4) for nth in range(run)):
        for angle in (0, 90, 180, 270):
            rotated = shapely.affinity.rotate(area, angle, (0.5, 0.5))
            for outline in (0, 0.4 / size):
                fitted = fit_tile(drawn(rotated.buffer(outline), size))
                assert fitted.equals(in_pixels(rotated, size)), (rotated.wkt, outline)


@pytest.mark.parametrize("size", [16, 32, 64])
def test_rounded_corners_and_ragged_grass_are_ignored(size):
    for area in (shapely.box(0, 0, 1, 1), shapely.box(0, 0.5, 1, 1), shapely.box(0, 0, 1, 0.5)):
        mask = grassy(drawn(area.buffer(-0.2).buffer(0.2), size), size // 10)
        assert fit_tile(mask).equals(in_pixels(area, size))
    for area in (ramp(1, 0), ramp(2, 0), ramp(2, 1)):
        assert fit_tile(grassy(drawn(area, size), size // 10)).equals(in_pixels(area, size))


def test_planks_steps_and_separate_pieces_keep_their_shapes():
    box = shapely.box
    for area in (box(0, 0, 64, 3), box(0, 11, 64, 18), box(0, 32, 64, 64) | box(32, 0, 64, 32),
                 box(0, 0, 16, 64) | box(48, 0, 64, 64), box(32, 32, 64, 64),
                 shapely.Polygon([(0, 0), (64, 0), (64, 64), (0, 21)])):  # fmt: skip
        assert fit_tile(drawn(shapely.transform(area, lambda at: at / 64), 64)).equals(area)


def test_a_curve_gets_a_few_vertices():
    bowl = shapely.box(0, 0, 1, 1) - shapely.Point(0, 0).buffer(1)
    for area in (bowl, shapely.box(0, 0, 1, 1) - bowl):
        fitted = fit_tile(drawn(area, 64))
        assert 4 <= len(set(fitted.exterior.coords)) <= 6
        assert (fitted ^ shapely.transform(area, lambda at: at * 64)).area < 0.1 * 64**2


def test_joints_between_stones_are_solid_but_specks_and_grass_tips_are_not():
    stones = np.ones((32, 32), bool)
    stones[7::8] = stones[:, 7::8] = False
    assert fit_tile(stones).equals(shapely.box(0, 0, 32, 32))
    speck, tips = np.zeros((2, 16, 16), bool)
    assert fit_tile(speck).is_empty
    speck[5:8, 5:8] = tips[15] = tips[13:, ::3] = True
    assert fit_tile(speck).is_empty and fit_tile(tips).is_empty


def test_any_art_gives_a_valid_shape_on_whole_pixels_inside_the_cell():
    rng = np.random.default_rng(1)
    for _ in range(80):
        width, height = rng.choice([1, 2, 3, 8, 17, 40], 2)
        coarse = Image.fromarray(rng.integers(0, 256, rng.integers(1, 9, 2), np.uint8))
        fitted = fit_tile(np.asarray(coarse.resize((width, height))) > rng.integers(60, 200))
        corners = shapely.get_coordinates(fitted)
        assert fitted.is_valid and (fitted.is_empty or fitted.area > 0)
        assert (corners == corners.round().clip(0, (width, height))).all()


@pytest.fixture
def hills(tmp_path):
    """A strip of grassy 32 px tiles: full, then slopes of one, two and three tiles, up and then down."""
    areas = [shapely.box(0, 0, 1, 1).buffer(-0.15).buffer(0.15)]
    areas += [ramp(run, nth) for run in (1, 2, 3) for nth in range(run)]
    masks = [grassy(drawn(area, 32), 2, seed) for seed, area in enumerate(areas)]
    alpha = np.hstack([*masks, *(mask[:, ::-1] for mask in masks[:0:-1])]) * np.uint8(255)
    Image.fromarray(np.dstack([alpha // 2, alpha]), "LA").save(tmp_path / "hills.png")
    return tmp_path / "hills.png"


OVER_THE_HILLS = [(0, 3), (1, 2), (2, 1), (3, 1), (4, 0), (5, 0), (6, 0), (0, 0), (7, 0), (8, 0), (9, 0)]
OVER_THE_HILLS += [(10, 1), (11, 1), (12, 2), (0, 3)]


def traced(sheet, *flags):
    out = sheet.with_suffix(".json")
    result = CliRunner().invoke(cli, ["trace", str(sheet), "-o", str(out), "--jobs", "1", *flags])
    assert result.exit_code == 0, result.output
    return a.open_document(out)


def test_a_character_walks_over_traced_tiles_but_trips_on_outlines(hills, tmp_path):
    assert not stumbles(traced(hills, "--grid", "32x32", "--tiles"), OVER_THE_HILLS, tmp_path / "a.json")
    assert not stumbles(traced(hills, "--force"), OVER_THE_HILLS, tmp_path / "b.json")
    assert stumbles(traced(hills, "--force", "--shape", "outline"), OVER_THE_HILLS, tmp_path / "c.json")


@needs_shared
def test_a_character_walks_over_public_tiles(tmp_path):
    document = a.fit(a.import_art(SHARED / "tiles" / "ground.png", grid=(64, 64), tiles=True))
    for first in (0, 18, 36):
        route = [(0, 1), (16, 1), (14, 0), (3, 0), (4, 0), (9, 0), (10, 0), (11, 0), (5, 0), (13, 0), (15, 1)]
        route = [(first + index, row) for index, row in route]
        assert not stumbles(document, route, tmp_path / f"{first}.json")
    assert sum(shape_of(frame).equals(shapely.box(0, 0, 64, 64)) for frame in document.frames) == 24


def test_an_opaque_tile_with_a_plain_border_is_full_but_magenta_is_empty(tmp_path):
    for ground, area in (("#603010", 32 * 32), ("#ff00ff", 32 * 16)):
        image = Image.new("RGB", (32, 32), ground)
        ImageDraw.Draw(image).rectangle((0, 16, 31, 31) if area < 1024 else (8, 8, 23, 23), "white")
        image.save(path := tmp_path / f"{area}.png")
        assert shape_of(traced(path, "--tiles").frames[0]).area == area


def test_a_script_gives_stock_shapes_and_makes_a_platform_that_is_jumped_through(hills, tmp_path):
    document = a.import_art(hills, grid=(32, 32), tiles=True)
    with pytest.raises(a.HitboxError, match="no solid zone"):
        a.set_one_way(document)
    with pytest.raises(a.HitboxError, match="slope_up"):
        a.set_tile_shape(document, "ramp")
    document = a.set_zone(a.fit(document, frames=[0, 1]), "hull", properties={"friction": 0.1})
    document = a.set_one_way(a.set_tile_shape(document, "platform", frames=[1, 2]), frames=[1])
    assert [shape_of(frame).area for frame in document.frames[:4]] == [1024, 256, 256, 0]
    assert document.frames[1].zones[0].properties == {"friction": 0.1, "one_way": True}
    assert a.set_one_way(document, False).frames[1].zones[0].properties == {"friction": 0.1}

    a.save_document(document, tmp_path / "tiles.json")
    for frame, passes in ((1, True), (2, False)):
        world, jumper = World(), Body(Hitbox.box(8, 8), y=30)
        world.add(Body(load(tmp_path / "tiles.json", y_axis="down"), frame=frame, static=True))
        assert world.move(jumper, 0, -80, up=(0, -1)).on_ceiling != passes
        assert world.move(jumper, 0, 80, up=(0, -1)).on_floor == passes


def test_empty_cells_are_counted_without_a_warning_only_in_a_tileset(tmp_path):
    sheet = Image.new("RGBA", (48, 16))
    sheet.paste("#603010", (32, 0, 48, 16))
    sheet.save(path := tmp_path / "s.png")
    for flags in ([], ["--tiles"]):
        out = tmp_path / f"{len(flags)}.json"
        result = CliRunner().invoke(cli, ["trace", str(path), "-o", str(out), "--grid", "16x16", *flags])
        assert "2 empty" in result.output and ("never collides" in result.output) != bool(flags)
