import json

import pytest
from PIL import ImageOps

from hitbox_editor.art.frames import frame_image
from hitbox_editor.importers import import_path
from tests.importers import samples
from tests.importers.helpers import art, as_art, codes, rewrite, steps
from tests.importers.samples import pixels, sprite

ART = {f"walk_{number}": sprite(number) for number in (10, 2, 1)}


@pytest.mark.parametrize("rotate", [False, True])
@pytest.mark.parametrize("trim", [False, True])
@pytest.mark.parametrize("layout", ["hash", "array", "textures", "xml"])
def test_a_packed_sprite_is_the_plain_sprite(tmp_path, layout, trim, rotate):
    if layout == "xml":
        path = samples.starling(tmp_path / "a.xml", ART, trim=trim, rotate=rotate)
    else:
        path = samples.texturepacker(tmp_path / "a.json", ART, layout, trim=trim, rotate=rotate)
    imported = import_path(path)
    frames = imported.document.frames
    assert [(f.name, pixels(frame_image(f))) for f in frames] == [(n, pixels(i)) for n, i in ART.items()]
    assert {frame.origin for frame in frames} == {(12, 10)}
    assert steps(imported.document) == {"walk": (2, 1, 0)}
    assert not imported.warnings


def test_pivots_and_stated_animations(tmp_path):
    path = samples.texturepacker(tmp_path / "a.json", ART)
    data = json.loads(path.read_text())
    data["frames"]["walk_2"]["pivot"] = {"x": 0.25, "y": 1}
    data["animations"] = {"limp": ["walk_1", "lost", "walk_10"]}
    imported = import_path(samples.write_json(path, data))
    assert imported.document.frames[1].origin == (6, 20)
    assert steps(imported.document) == {"limp": (2, 0)}
    assert "'lost'" in imported.warnings[0].message


def test_a_starling_pivot_lasts_for_its_animation(tmp_path):
    path = samples.starling(tmp_path / "a.xml", {**ART, "idle": sprite(4)})
    path.write_text(path.read_text().replace('name="walk_10"', 'name="walk_10" pivotX="3" pivotY="17.5"'))
    assert [frame.origin for frame in import_path(path).document.frames] == [(3, 17.5)] * 3 + [(12, 10)]


def test_pages_that_name_each_other_open_alike_from_either(tmp_path):
    for own, other in ((0, 1), (1, 0)):
        meta = {"related_multi_packs": [f"p{other}.json"]}
        samples.texturepacker(tmp_path / f"p{own}.json", {f"f{own}": sprite(own)}, meta=meta)
    first, second = (import_path(tmp_path / f"p{page}.json").document for page in (0, 1))
    assert first.frames == second.frames
    assert [pixels(frame_image(frame)) for frame in first.frames] == [pixels(sprite(0)), pixels(sprite(1))]


@pytest.mark.parametrize("stated", ["C:\\art\\out\\Лист 1.png", "ЛИСТ 1.PNG", "old/Лист 1.png", "sheet.png"])
def test_the_sheet_is_found_under_a_stale_path(tmp_path, stated):
    path = samples.texturepacker(tmp_path / "Лист 1.json", ART, meta={"image": stated})
    assert import_path(path).document.frames[0].image.samefile(tmp_path / "Лист 1.png")


def test_the_first_version_of_sparrow(tmp_path):
    path = rewrite(rewrite(samples.starling(tmp_path / "a.xml", ART), " width=", " w="), " height=", " h=")
    assert art(import_path(path).document) == as_art(ART)


@pytest.mark.parametrize("rotate", [False, True])
@pytest.mark.parametrize(("flag", "flip"), [("flipX", ImageOps.mirror), ("flipY", ImageOps.flip)])
def test_a_starling_flip_mirrors_the_whole_frame(tmp_path, flag, flip, rotate):
    image = samples.padded(sprite(1), left=5, top=3)
    path = samples.starling(tmp_path / "a.xml", {"a": image}, rotate=rotate)
    imported = import_path(rewrite(path, " name=", f' {flag}="true" name='))
    assert art(imported.document) == as_art({"a": flip(image)}) and not imported.warnings


def test_an_animation_whose_frame_width_varies_is_warned_of_unless_it_has_a_pivot(tmp_path):
    path = samples.starling(tmp_path / "a.xml", {"go0": sprite(0), "go1": samples.padded(sprite(0), right=8)})
    assert codes(import_path(path)) == ["frame-sizes"]
    assert not import_path(rewrite(path, '"go0"', '"go0" pivotX="3" pivotY="3"')).warnings
