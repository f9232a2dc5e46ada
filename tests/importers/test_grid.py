import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from hitbox_editor.art.frames import frame_image
from hitbox_editor.importers import Grid, grid_cells, guess_grid, import_path
from hitbox_editor.importers.grid.choice import guess_files
from hitbox_editor.importers.grid.islands import island_rows
from hitbox_editor.runtime.errors import HitboxError
from tests.importers.samples import grid_sheet, padded, pixels, sprite
from tests.inputs import SAMPLES


def test_cells_follow_margin_and_spacing():
    cells = grid_cells((25, 12), Grid((10, 4), (1, 2), (2, 1)))
    assert cells == [(1, 2, 10, 4), (13, 2, 10, 4), (1, 7, 10, 4), (13, 7, 10, 4)]
    assert grid_cells((25, 12), Grid((0, 4))) == grid_cells((25, 12), Grid((26, 4))) == []


def test_a_sheet_keeps_its_numbering_and_has_an_animation_per_row(tmp_path):
    images = [sprite(seed) for seed in range(5)]
    images[2] = Image.new("RGBA", (24, 20))
    grid_sheet(images, 3, 1, 2).save(tmp_path / "hero.png")
    imported = import_path(tmp_path / "hero.png", Grid((24, 20), (1, 1), (2, 2)))
    assert [pixels(frame_image(frame)) for frame in imported.document.frames] == [pixels(i) for i in images]
    assert [(a.name, a.frames) for a in imported.document.animations] == [
        ("row_0", (0, 1)),
        ("row_1", (3, 4)),
    ]
    assert not imported.warnings


def test_a_grid_that_does_not_fit_is_named(tmp_path):
    grid_sheet([sprite(seed) for seed in range(3)], 3).save(tmp_path / "a.png")
    assert "last 12 px on the right" in import_path(tmp_path / "a.png", (30, 20)).warnings[0].message
    with pytest.raises(HitboxError, match="no 30x30 cell fits in the 72x20 image"):
        import_path(tmp_path / "a.png", (30, 30))


def test_a_folder_of_strips_is_cut_strip_by_strip(tmp_path):
    for name in ("idle", "run"):
        grid_sheet([sprite(0), sprite(1)], 2).save(tmp_path / f"{name}.png")
    animations = import_path(tmp_path, (24, 20)).document.animations
    assert [(a.name, a.frames) for a in animations] == [("idle", (0, 1)), ("run", (2, 3))]


@pytest.mark.parametrize(("count", "columns"), [(2, 2), (3, 1), (8, 8), (10, 4), (64, 8)])
@pytest.mark.parametrize(
    ("cell", "margin", "spacing"), [((32, 32), 0, 0), ((24, 20), 0, 0), ((32, 48), 1, 2), ((32, 32), 0, 1)]
)
def test_the_grid_is_guessed(count, columns, cell, margin, spacing):
    sheet = grid_sheet([sprite(seed, cell) for seed in range(count)], columns, margin, spacing)
    truth = Grid(cell, (margin, margin), (spacing, spacing))
    assert grid_cells(sheet.size, guess_grid(sheet)) == grid_cells(sheet.size, truth)


def test_a_sheet_with_room_to_spare_or_a_plain_background_is_guessed():
    sheet = grid_sheet([sprite(seed, (48, 48)) for seed in range(25)], 5)
    assert guess_grid(padded(sheet, right=16, bottom=16)) == Grid((48, 48))
    assert guess_grid(Image.alpha_composite(Image.new("RGBA", sheet.size, "magenta"), sheet)) == Grid(
        (48, 48)
    )


def test_tiles_and_sprites_that_touch_are_guessed():
    rng = random.Random(1)
    tiles = [
        Image.frombytes("L", (16, 16), bytes(base + rng.randrange(9) for _ in range(256)))
        for base in rng.sample(range(240), 24)
    ]
    assert guess_grid(grid_sheet(tiles, 6)) == Grid((16, 16))
    ball = Image.new("RGBA", (32, 32))
    ImageDraw.Draw(ball).ellipse((0, 0, 31, 31), "red")
    assert guess_grid(grid_sheet([ball] * 5, 5)) == Grid((32, 32))


def test_a_single_sprite_is_no_sheet():
    sparks = padded(sprite(0, (32, 32)), right=32)
    sparks.putpixel((50, 9), (255, 0, 0, 255))
    enlarged = sprite(1).resize((192, 160), Image.Resampling.NEAREST)
    plain = [Image.new("RGBA", size, colour) for size in ((1, 1), (64, 64), (1, 99)) for colour in (0, "red")]
    ours = [
        Image.open(SAMPLES / f"{name}.png").convert("RGBA") for name in ("ship", "station", "face", "bolt")
    ]
    ours += [image.resize((image.width * n, image.height * n), 0) for image in ours for n in (2, 3, 4)]
    for image in (sprite(0), sparks, enlarged, *plain, *ours):
        assert guess_grid(image) is None


def test_a_strip_of_thin_sprites_and_tiles_of_equal_brightness_is_guessed():
    colours = [(200, 60, 60), (60, 130, 60), (90, 75, 255), (150, 90, 20)]
    ring = Image.new("RGBA", (32, 32))
    ImageDraw.Draw(ring).ellipse((6, 6, 25, 25), outline="navy")
    cells = [ring, *(Image.new("RGBA", (32, 32), colour) for colour in colours), ring]
    assert guess_grid(grid_sheet(cells, 6)) == Grid((32, 32))


def test_a_size_in_the_name_is_used_where_it_fits():
    bar = Image.new("RGBA", (96, 24), "navy")
    ImageDraw.Draw(bar).rectangle((0, 4, 95, 20), "red")
    assert guess_grid(bar, "belt (48x24)") == guess_grid(bar, "belt_strip2") == Grid((48, 24))
    assert guess_grid(bar, "belt_24px") == Grid((24, 24))
    assert guess_grid(bar, "belt 96x24") is None
    strip = grid_sheet([sprite(seed, (32, 32)) for seed in range(6)], 6)
    assert guess_grid(strip, "run_50x30") == guess_grid(strip, "run_0x72") == Grid((32, 32))


def test_extruded_tiles_are_guessed():
    rng = random.Random(2)
    tiles = [np.frombuffer(rng.randbytes(16 * 16 * 3), np.uint8).reshape(16, 16, 3) for _ in range(12)]
    extruded = [Image.fromarray(np.pad(tile, ((1, 1), (1, 1), (0, 0)), "edge")) for tile in tiles]
    assert guess_grid(grid_sheet(extruded, 4)) == Grid((16, 16), (1, 1), (2, 2))


@pytest.mark.parametrize("seed", range(5))
def test_islands_cover_all_art_and_never_overlap(seed):
    rng = np.random.default_rng(seed)
    art = rng.random((40, 50)) < 0.02 * (seed + 1)
    covered = np.zeros(art.shape, int)
    for row in island_rows(Image.fromarray(np.dstack([art * np.uint8(255)] * 4))):
        for x, y, width, height in row:
            covered[y : y + height, x : x + width] += 1
    assert covered.max() == 1 and covered[art].all()


def blocks(background):
    """Plain blocks of 16 px tiles, with nothing to mark the tiles within a block."""
    sheet = Image.new("RGBA", (192, 160), background)
    for left, top, right, bottom in (
        (0, 0, 3, 3),
        (4, 0, 5, 3),
        (6, 1, 11, 2),
        (1, 4, 4, 9),
        (5, 5, 10, 7),
        (7, 8, 12, 10),
    ):
        sheet.paste("#603010", (16 * left, 16 * top, 16 * right, 16 * bottom))
    return sheet


def test_the_straight_edges_of_blocks_give_away_their_tiles():
    assert guess_grid(blocks("#00000000")) == Grid((16, 16))


def test_a_colour_key_is_empty_to_the_guess_though_art_fills_the_corner(tmp_path):
    blocks("#00000000").save(clear := tmp_path / "a.png")
    blocks("#008080").save(keyed := tmp_path / "b.png")
    expected = guess_files([clear])[clear]
    assert guess_files([keyed], {keyed: "#008080"})[keyed] == expected != guess_files([keyed])[keyed]
