import math

import pytest
import shapely
from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.exporters import export_document
from hitbox_editor.importers import import_path
from hitbox_editor.reimport import refresh
from hitbox_editor.storage.hitbox_file import save_document
from tests.importers import samples
from tests.importers.helpers import area, steps
from tests.importers.samples import pixels, sprite


@pytest.mark.parametrize("suffix", [".tsx", ".tsj"])
def test_a_tileset(tmp_path, suffix):
    imported = import_path(samples.tileset(tmp_path / f"ships{suffix}"))
    frames = imported.document.frames
    assert [pixels(frame_image(frame)) for frame in frames] == [pixels(sprite(seed)) for seed in range(4)]
    tile = frames[1]
    assert area(tile, "wing").equals(
        shapely.Polygon([(4, 3), (12, 3), (12, 11), (20, 11), (20, 17), (4, 17)])
    )
    assert (tile.zone("wing").kind, tile.zone("wing").properties) == ("hurt", {"damage": 1.5})
    assert area(tile, "mast").equals(shapely.box(6, 2, 10, 10))
    assert area(tile, "wall").equals(shapely.box(1, 1, 6, 4))
    assert tile.zone("eye").circles == ((-7, 5, 3),)
    assert area(tile, "belly").area == pytest.approx(math.pi * 6 * 3, rel=0.02)
    assert (tile.point("gun").position, tile.point("gun").angle) == ((8, -2), -30)
    assert tile.properties == {"score": 50, "class": "enemy"}
    assert [(a.frames, a.durations_ms) for a in imported.document.animations] == [((1, 3), (80, 120))]
    assert not imported.warnings


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("<polygon", "<polyline", "open polyline"),
        ('<object id="2"', '<object id="2" gid="3"', "tile or text object"),
        ('tileid="3"', 'tileid="9"', "tiles that do not exist"),
        ('width="52"', 'width="64"', "made for a 64x44 image"),
    ],
)
def test_what_a_tileset_has_that_is_not_read_is_named(tmp_path, old, new, named):
    path = samples.tileset(tmp_path / "ships.tsx")
    path.write_text(samples.TILESET_XML.replace(old, new))
    (warning,) = import_path(path).warnings
    assert named in warning.message


def test_a_tile_keeps_the_name_and_origin_that_our_export_gave_it(tmp_path):
    path = samples.tileset(tmp_path / "ships.tsx")
    own = {"frame": "boss", "origin_x": "3", "origin_y": "4", "animation": "fly"}
    added = "".join(f'<property name="hitbox_{key}" value="{value}"/>' for key, value in own.items())
    path.write_text(samples.TILESET_XML.replace("<properties>", "<properties>" + added, 1))
    document = import_path(path).document
    tile = document.frames[1]
    assert (tile.name, tile.origin, sorted(tile.properties)) == ("boss", (3, 4), ["class", "score"])
    assert area(tile, "mast").equals(shapely.box(6, 2, 10, 10))
    assert steps(document) == {"fly": (1, 3)}


@pytest.mark.parametrize("exported", ["out.tsx", "out.tsj"])
def test_a_tilesets_transparent_colour_is_empty_and_survives_saving_and_export(tmp_path, exported):
    path = samples.tileset(tmp_path / "ships.tsx")
    clear = import_path(path).document
    sheet = Image.open(clear.frames[0].image)
    sheet.putalpha(sheet.getchannel("A").point(lambda alpha: 255 * bool(alpha)))
    sheet.save(sheet.filename)
    wanted = [samples.pixels(frame_image(frame)) for frame in clear.frames]
    Image.alpha_composite(Image.new("RGBA", sheet.size, "magenta"), sheet).convert("RGB").save(sheet.filename)
    path.write_text(samples.TILESET_XML.replace("<image ", '<image trans="FF00ff" '))
    imported = import_path(path)
    assert not imported.warnings
    save_document(imported.document, tmp_path / "a.hitbox.json")
    export_document(imported.document, "tiled", tmp_path / exported)
    others = (import_path(tmp_path / name).document for name in ("a.hitbox.json", exported))
    for document in (refresh(clear)[0], *others):
        assert [samples.pixels(frame_image(frame)) for frame in document.frames] == wanted
