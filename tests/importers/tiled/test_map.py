import pytest

from hitbox_editor.importers import import_path
from tests.importers import samples
from tests.importers.engine_samples import tiled_map
from tests.importers.helpers import art, codes, refusal, steps
from tests.importers.samples import pixels, sprite

SECOND = {
    "tmx": '<tileset name="b" tilewidth="24" tileheight="20"><image source="b.png"/><tile id="0">'
    '<properties><property name="hot" type="bool" value="true"/></properties>'
    '<animation><frame tileid="0" duration="5"/></animation></tile></tileset>',
    "tmj": {"name": "b", "tilewidth": 24, "tileheight": 20, "image": "b.png"}
    | {"tiles": {"0": {"animation": [{"tileid": 0, "duration": 5}]}}, "tileproperties": {"0": {"hot": True}}},
}
EXTERNAL = {"tmx": '<tileset source="far.tsx"/>', "tmj": {"source": "far.tsx"}}


@pytest.mark.parametrize("kind", ["tmx", "tmj"])
def test_embedded_tilesets_read_as_they_do_in_their_own_files(tmp_path, kind):
    sprite(9).save(tmp_path / "b.png")
    alone = import_path(samples.tileset(tmp_path / "a.tsx"))
    imported = import_path(tiled_map(tmp_path / f"m.{kind}", EXTERNAL[kind], SECOND[kind]))
    *first, last = imported.document.frames
    assert tuple(first) == alone.document.frames and any(frame.zones for frame in first)
    assert art(imported.document)["b_0"] == pixels(sprite(9)) and last.properties == {"hot": True}
    assert steps(imported.document) == {**steps(alone.document), "b_0": (len(first),)}
    assert codes(imported) == ["external-tilesets", *codes(alone)]


def test_a_map_with_no_tileset_of_its_own_names_the_files_to_open(tmp_path):
    (tmp_path / "m.tmx").write_text(f"<map>{EXTERNAL['tmx']}</map>")
    assert "open 'far.tsx'" in refusal(tmp_path / "m.tmx")
