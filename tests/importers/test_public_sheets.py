"""Files that other people's tools wrote, against the pixels that those tools drew."""

import pytest
from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.images import read_image
from hitbox_editor.importers import Grid, guess_grid, import_path
from hitbox_editor.reimport import refresh
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers.samples import pixels
from tests.inputs import SHARED, needs_shared

pytestmark = needs_shared
SHEETS = SHARED / "sheets"


def art(name):
    return {frame.name: pixels(frame_image(frame)) for frame in import_path(SHEETS / name).document.frames}


def test_every_data_file_opens_saves_and_refreshes_to_itself(tmp_path):
    paths = [
        path for path in SHEETS.rglob("*") if path.suffix in (".json", ".xml", ".tsx", ".ase", ".aseprite")
    ]
    assert len(paths) >= 40
    for path in paths:
        save_document(import_path(path).document, tmp_path / "a.hitbox.json")
        document = open_document(tmp_path / "a.hitbox.json")
        assert refresh(document) == (document, [])


@pytest.mark.parametrize("name", ["grayscale", "indexed", "linked_cels", "tilemap", "transparency"])
def test_binary_files_match_what_aseprite_drew(name):
    references = sorted((SHEETS / "ase-bin-reference").glob(f"{name}*.png"))
    frames = list(art(f"ase-bin-reference/{name}.aseprite").values())
    assert references
    assert frames[: len(references)] == [pixels(Image.open(path)) for path in references]


@pytest.mark.parametrize(
    "name",
    ["beetle/beetle.aseprite", "count/countAndColours.aseprite", "faces/faces.aseprite", "player/player.ase"],
)
def test_a_binary_file_matches_its_export(name):
    path = SHEETS / f"ase-json-{name}"
    assert list(art(path).values()) == list(art(path.with_suffix(".json")).values())
    binary, export = (import_path(each).document for each in (path, path.with_suffix(".json")))
    assert binary.animations == export.animations
    assert [(f.zones, f.vertices) for f in binary.frames] == [(f.zones, f.vertices) for f in export.frames]


@pytest.mark.parametrize("name", ["Phaser3-0.json", "Phaser3-1.json", "Starling-0.xml", "Starling-1.xml"])
def test_packed_frames_match_their_originals(name):
    for original, found in art(f"packed-own-art/{name}").items():
        assert found == pixels(Image.open(SHEETS / "packed-own-art" / original))


def test_rotated_frames_match_their_upright_twins():
    turned, upright = (art(f"tp-array-rotated/test-trim{end}.json") for end in ("-rotation", ""))
    assert [name for name in turned if turned[name] != upright[name]] == ["stone_element_50px_1.png"]
    turned, upright = art("tp-hash-rotated/building1@2x.json"), art("tp-multipack/multi-pack-0.json")
    assert all(turned[f"star{n}.png"] == upright[f"star{n}.png"] for n in range(1, 5))


def test_a_collection_is_the_same_in_xml_and_json():
    folder = SHEETS / "tiled-collection/tilesets/individual_images"
    xml, json = (import_path(folder / name).document for name in ("tileset.tsx", "tileset.json"))
    assert [(f.name, f.region, f.properties, len(f.zones)) for f in xml.frames] == [
        (f.name, f.region, f.properties, len(f.zones)) for f in json.frames
    ]
    assert xml.frames[4].region == (32, 0, 32, 32)


def test_grids_are_guessed_and_sprites_left_alone():
    cells = {"beetle": (64, 64), "digits": (64, 64), "faces": (32, 32), "player": (80, 110)}
    for name, cell in cells.items():
        assert guess_grid(read_image(next((SHEETS / f"ase-json-{name}").glob("*.png")))) == Grid(cell)
    sheets = [path.name for path in (SHARED / "sprites").glob("*.png") if guess_grid(read_image(path))]
    assert sheets == ["px_potions.png"]
