import pytest

from hitbox_editor.importers import import_path
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers.engine_samples import WALK, libgdx
from tests.importers.helpers import art, as_art, codes, refusal, rewrite, steps
from tests.importers.samples import sprite


@pytest.mark.parametrize(
    ("older", "degrees"), [(True, 0), (True, 90), *((False, n) for n in (0, 90, 180, 270))]
)
def test_a_packed_sprite_is_the_plain_sprite_before_and_after_saving(tmp_path, older, degrees):
    imported = import_path(libgdx(tmp_path / "a.atlas", WALK, older=older, degrees=degrees))
    assert art(imported.document) == as_art(WALK) and not imported.warnings
    assert steps(imported.document) == {"walk": (0, 1, 2)}
    save_document(imported.document, tmp_path / "a.hitbox.json")
    assert art(open_document(tmp_path / "a.hitbox.json")) == as_art(WALK)


def test_frames_follow_their_index_and_others_their_names(tmp_path):
    names = ["go_10", "idle", "go_2", "fire2", "fire1", "lone_0"]
    images = {name: sprite(seed) for seed, name in enumerate(names)}
    document = import_path(libgdx(tmp_path / "a.atlas.txt", images)).document
    assert art(document) == as_art(images)
    played = {name: [document.frames[i].name for i in each] for name, each in steps(document).items()}
    assert played == {"go": ["go_2", "go_10"], "fire": ["fire1", "fire2"]}


@pytest.mark.parametrize("name", ["BMX", "[hero]", "Лист"])
def test_a_first_line_that_looks_like_another_format(tmp_path, name):
    path = libgdx(tmp_path / f"{name}.atlas", WALK)
    path.write_bytes(path.read_bytes().lstrip())
    assert art(import_path(path).document) == as_art(WALK)


def test_overlapping_regions_warn_of_polygon_packing_but_aliases_do_not(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    (path := tmp_path / "a.atlas").write_text(
        "a.png\nx\nbounds:0,0,8,8\ny\nbounds:0,0,8,8\nz\nbounds:8,0,8,8"
    )
    assert not import_path(path).warnings
    assert codes(import_path(rewrite(path, ":8,0", ":7,0"))) == ["polygon-packing"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rotate: 0", "rotate: 45", "line 5: rotate: expected true, false"),
        ("bounds:3,2,", "bounds:3,", "line 5: bounds: expected 4 numbers"),
        ("bounds:3,", "bounds:-3,", "line 5: a position or a size is negative"),
        ("bounds:3,", "bounds:300,", "line 5: lies outside a.png"),
        ("a2.png", "lost.png", "line 11: the image 'lost.png' is not there"),
    ],
)
def test_a_bad_atlas_is_refused_with_its_line(tmp_path, old, new, cause):
    assert cause in refusal(rewrite(libgdx(tmp_path / "a.atlas", WALK), old, new))
