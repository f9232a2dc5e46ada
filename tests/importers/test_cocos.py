import plistlib

import pytest

from hitbox_editor.importers import import_path
from tests.importers.engine_samples import WALK, cocos
from tests.importers.helpers import art, as_art, codes, refusal, rewrite, steps


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize(("version", "rotate"), [(0, False), (1, False), (2, False), (2, True), (3, True)])
def test_a_packed_sprite_is_the_plain_sprite(tmp_path, version, rotate, binary):
    imported = import_path(cocos(tmp_path / "a.plist", WALK, version, rotate=rotate, binary=binary))
    assert art(imported.document) == as_art(WALK) and not imported.warnings
    assert steps(imported.document) == {"walk": (0, 1, 2)}


@pytest.mark.parametrize(("corner", "trim"), [("3,4", (3, 4)), ("4,3", (4, 3)), ("0,0", (4, 4))])
def test_the_colour_rectangle_settles_half_a_pixel_and_no_more(tmp_path, corner, trim):
    more = {"offset": "{0,0}", "sourceSize": "{24,21}", "sourceColorRect": f"{{{{{corner}}},{{17,14}}}}"}
    (frame,) = import_path(cocos(tmp_path / "a.plist", {"a": WALK["walk_0"]}, **more)).document.frames
    assert frame.trim_offset == trim


def test_anchors_aliases_and_polygons(tmp_path):
    more = {"anchor": "{0.25,0.1}", "aliases": ["twin"], "triangles": "0 1 2"}
    imported = import_path(cocos(tmp_path / "a.plist", {"a": WALK["walk_0"]}, 3, **more))
    assert art(imported.document) == as_art(dict.fromkeys(["a", "twin"], WALK["walk_0"]))
    assert imported.document.frames[0].origin == (6, 18) and codes(imported) == ["polygon-packing"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<integer>2<", "<integer>7<", "format 7 is not known"),
        ("<integer>2<", "<integer>two<", "damaged"),
        ("{{0,0},", "{{0},", "frames['walk_0'].frame: expected 4 numbers"),
        ("<key>frames", "<key>bodies", "PhysicsEditor's shapes for cocos2d"),
        ("<key>frames", "<key>particles", "no sprite frames"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, old, new, cause):
    assert cause in refusal(rewrite(cocos(tmp_path / "a.plist", WALK), old, new))


def test_a_binary_list_that_holds_itself(tmp_path):
    loop = []
    loop.append(loop)
    (tmp_path / "a.plist").write_bytes(plistlib.dumps({"frames": loop}, fmt=plistlib.FMT_BINARY))
    assert "nested" in refusal(tmp_path / "a.plist")
