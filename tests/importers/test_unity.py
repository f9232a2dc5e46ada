import pytest
import shapely

from hitbox_editor.importers import import_path
from hitbox_editor.importers.beside import data_file_of
from tests.importers.engine_samples import ELL, WALK, unity
from tests.importers.helpers import area, art, as_art, codes, refusal, rewrite, steps
from tests.importers.samples import padded, pixels, sprite


@pytest.mark.parametrize(("alignment", "origin"), [(0, (12, 10)), (3, (24, 0)), (7, (12, 20)), (9, (6, 18))])
def test_sprites_pivots_and_shapes(tmp_path, alignment, origin):
    imported = import_path(unity(tmp_path / "a.png.meta", WALK, alignment))
    first, second, _ = imported.document.frames
    assert art(imported.document) == as_art(WALK) and not imported.warnings
    assert steps(imported.document) == {"walk": (0, 1, 2)}
    assert first.origin == second.origin == origin
    assert area(first, "hull").equals(shapely.Polygon(ELL)) and not second.zones


def test_an_outline_inside_another_is_a_hole(tmp_path):
    boxes = [shapely.box(n, n, 20 - n, 20 - n) for n in (4, 0, 8)] + [shapely.box(18, 0, 24, 2)]
    path = unity(tmp_path / "a.png.meta", WALK, rings=[box.exterior.coords[:4] for box in boxes])
    assert area(import_path(path).document.frames[0], "hull").equals(
        boxes[1] - boxes[0] | boxes[2] | boxes[3]
    )


def test_names_stay_text(tmp_path):
    names = ["01", "no", "1e3", "null"]
    assert (
        list(art(import_path(unity(tmp_path / "a.png.meta", dict.fromkeys(names, sprite(0)))).document))
        == names
    )


def test_a_rectangle_that_starts_outside_the_image(tmp_path):
    imported = import_path(rewrite(unity(tmp_path / "a.png.meta", {"a": sprite(0)}), " x: 1\n", " x: -2\n"))
    assert art(imported.document)["a"] == pixels(padded(sprite(0), left=3, right=-3))
    assert codes(imported) == ["past-the-edge"]


def test_a_single_sprite_counts_as_a_data_file_only_if_it_adds_something(tmp_path):
    sprite(0).save(image := tmp_path / "a.png")
    path = tmp_path / "a.png.meta"
    path.write_text(
        "TextureImporter:\n  spriteMode: 1\n  alignment: 0\n  spriteSheet:\n    physicsShape: []\n"
    )
    assert data_file_of(image) is None
    rewrite(
        rewrite(path, "alignment: 0", "alignment: 6"), "[]", "[[{x: 0, y: 0}, {x: 4, y: 0}, {x: 0, y: 4}]]"
    )
    (frame,) = import_path(path).document.frames
    assert data_file_of(image)[0] == path and frame.origin == (0, 20)
    assert area(frame, "hull").equals(shapely.Polygon([(12, 10), (16, 10), (12, 6)]))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("TextureImporter", "AudioImporter", "something other than an image"),
        ("    sprites:", "    others:", "lists no sprites"),
        ("00e1", "[", "not valid YAML"),
        ("00e1", "[&a [1], *a]", "aliases"),
        ("00e1", "[" * 200, "nested"),
        ("width: 24", "width: !!python/object/apply:len [[1]]", "rect.width: expected a number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, old, new, cause):
    assert cause in refusal(rewrite(unity(tmp_path / "a.png.meta", WALK), old, new))
