import pytest
from PIL import Image

from hitbox_editor.art.aseprite.file import read_sprite
from hitbox_editor.art.images import read_image
from tests.importers import samples
from tests.importers.samples import aseprite, cel, layer, pixels, sprite

RED, BLUE = (Image.new("RGBA", (1, 1), colour) for colour in ("red", "blue"))


@pytest.mark.parametrize(
    ("chunks", "expected"),
    [
        ([layer(), layer(), cel(RED), cel(BLUE, 1)], (0, 0, 255, 255)),
        ([layer(), layer(), cel(RED, z=1), cel(BLUE, 1)], (255, 0, 0, 255)),
        ([layer(), layer(flags=0), cel(RED), cel(BLUE, 1)], (255, 0, 0, 255)),
        ([layer(), layer(flags=65), cel(RED), cel(BLUE, 1)], (255, 0, 0, 255)),
        ([layer(flags=0, kind=1), layer(depth=1), cel(RED, 1)], (0, 0, 0, 0)),
        ([layer(flags=0, kind=1), layer(depth=1), layer(), cel(RED, 2)], (255, 0, 0, 255)),
        ([layer(opacity=128), cel(RED, opacity=128)], (255, 0, 0, 64)),
        ([layer(), layer(opacity=51), cel(RED), cel(BLUE, 1)], (204, 0, 51, 255)),
        ([layer(), cel(RED, at=(-1, 0))], (0, 0, 0, 0)),
    ],
    ids=["order", "z", "hidden", "reference", "hidden-group", "after-group", "opacity", "mixed", "outside"],
)
def test_layers_are_flattened(tmp_path, chunks, expected):
    assert read_image(aseprite(tmp_path / "a.ase", [chunks], (1, 1))).getpixel((0, 0)) == expected


@pytest.mark.parametrize(("flags", "first"), [(1, (0, 0, 0, 0)), (9, (5, 5, 5, 255))])
def test_the_transparent_index_shows_only_on_a_background(tmp_path, flags, first):
    palette = samples.palette_chunk([(5, 5, 5, 255), (9, 8, 7, 255)])
    chunks = [palette, layer(flags=flags), cel(Image.frombytes("L", (2, 1), b"\0\1"))]
    image = read_image(aseprite(tmp_path / "a.ase", [chunks], (2, 1), depth=8))
    assert [image.getpixel((x, 0)) for x in (0, 1)] == [first, (9, 8, 7, 255)]


def test_grey_linked_and_clipped_cels(tmp_path):
    grey = sprite(1).convert("LA")
    path = aseprite(
        tmp_path / "a.ase", [[layer(), cel(grey)], [cel(grey, at=(-6, 5))], [samples.linked_cel(0)]], depth=16
    )
    assert pixels(read_image(path, 2)) == pixels(grey)
    assert pixels(read_image(path, 1)) == pixels(grey.crop((6, -5, 30, 15)))


def test_tiles_are_flipped(tmp_path):
    tile = sprite(1, (16, 16))
    flips = [1, 0, 1 | samples.X_FLIP, 1 | samples.Y_FLIP, 1 | samples.DIAGONAL_FLIP]
    chunks = [samples.tileset_chunk(tile), layer(kind=2), samples.tile_cel(flips)]
    turns = (Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM, Image.Transpose.TRANSPOSE)
    expected = samples.grid_sheet([tile, Image.new("RGBA", (16, 16)), *map(tile.transpose, turns)], 5)
    assert pixels(read_image(aseprite(tmp_path / "a.ase", [chunks], (80, 16)))) == pixels(expected)


def test_a_blend_mode_is_named(tmp_path):
    path = aseprite(tmp_path / "a.ase", [[layer("glow", blend=2), layer("off", flags=0, blend=1)]])
    (warning,) = read_sprite(path).warnings
    assert "'glow' has a blend mode" in warning.message
