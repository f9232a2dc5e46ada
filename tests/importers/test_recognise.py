"""What holds for the files of every engine: how they are found, told apart and read again."""

import codecs
from dataclasses import replace

import pytest

from hitbox_editor.edits.shapes import add_outline
from hitbox_editor.importers import import_path
from hitbox_editor.importers.beside import data_file_of
from hitbox_editor.reimport import refresh
from hitbox_editor.storage.paths import hitbox_name
from tests.importers import engine_samples
from tests.importers.engine_samples import ELL, WALK, cocos, godot, libgdx, unity
from tests.importers.helpers import area, art, as_art, refusal

SHEETS = {"a.atlas": libgdx, "a.atlas.txt": libgdx, "a.plist": cocos, "a.tres": godot, "a.png.meta": unity}


@pytest.mark.parametrize("name", SHEETS)
def test_the_data_file_is_found_from_each_of_its_images(tmp_path, name):
    path = SHEETS[name](tmp_path / name, WALK)
    assert {data_file_of(image)[0] for image in tmp_path.glob("*.png")} == {path}
    assert hitbox_name(path) == "a.hitbox.json"


@pytest.mark.parametrize("name", SHEETS)
def test_a_hull_stays_with_its_art_when_the_sheet_is_repacked(tmp_path, name):
    document = import_path(SHEETS[name](tmp_path / name, WALK)).document
    document = document.with_frame(2, drawn := add_outline(document.frames[2], "mine", ELL))
    packing = {libgdx: {"degrees": 90}, cocos: {"rotate": True}}.get(SHEETS[name], {})
    SHEETS[name](tmp_path / name, dict(reversed(WALK.items())), **packing)
    merged = refresh(document)[0]
    (frame,) = (frame for frame in merged.frames if frame.zone("mine"))
    assert frame.art_key() != drawn.art_key() and area(frame, "mine").equals(area(drawn, "mine"))
    assert list(art(replace(merged, frames=(frame,))).values()) == [as_art(WALK)["walk_2"]]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_other_encodings_and_line_ends(tmp_path, encoding, line_end):
    for path in engine_samples.one_of_each(tmp_path):
        clean = import_path(path)
        path.write_bytes(codecs.encode(path.read_text().replace("\n", line_end), encoding))
        assert import_path(path) == clean


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.json", b'{"skeleton": {}, "bones": []}', "a Spine skeleton; export"),
        ("a.skel", b"\x1c\xff\0\0", "a Spine skeleton"),
        ("a.ldtk", b'{"defs": {}, "levels": []}', "an LDtk project"),
        ("a.kra", b"PK\3\4\0\0", "a Krita document; export its frames as PNG"),
        ("a.pxo", b"PK\3\4\0\0", "a Pixelorama project"),
        ("a.piskel", b'{"piskel": {}}', "a Piskel project"),
        ("a.png", b"gimp xcf v011\0", "a GIMP image"),
        ("a.psb", b"8BPS\0\2" + bytes(30), "Photoshop"),
        ("a.psd", b"8BPS\0\1" + bytes(30), "export it as PNG"),
        ("a.yy", b'{"frames": [],}', "a GameMaker resource"),
        ("a.scml", b"<spriter_data/>", "a Spriter project"),
        ("a.res", b"RSRC\0\0", "save it as .tres"),
        ("a.prefab", b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "open the .meta file"),
        ("a.atlas", b'images {\n  image: "/a.png"\n}', "a Defold atlas"),
        ("a.json", b'{"format": "hitbox-box2d", "frames": [{}]}', "open the hitbox file"),
    ],
)
def test_a_known_format_that_is_not_read_is_named(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    assert words in refusal(tmp_path / name)
