import json
from dataclasses import replace

import pytest
import shapely
from PIL import Image

from hitbox_editor.edits.shapes import add_outline
from hitbox_editor.exporters import export_document
from hitbox_editor.importers import import_path
from hitbox_editor.model import Document, blank_frame
from hitbox_editor.reimport import refresh
from tests.exporters.figures import awkward_document, sheet_document
from tests.importers import samples
from tests.importers.engine_samples import ELL, body_editor, physics_editor
from tests.importers.helpers import area, art, as_art, codes, refusal, rewrite
from tests.importers.samples import sprite


def test_physics_editor_bodies_find_their_art_by_name(tmp_path):
    (tmp_path / "art").mkdir()
    sprite(0).save(tmp_path / "art" / "Ship.png")
    samples.texturepacker(tmp_path / "sheet.json", {"fruit/pear.png": sprite(1)}, rotate=True)
    imported = import_path(physics_editor(tmp_path / "shapes.json", ["ship", "pear"]))
    assert art(imported.document) == as_art({"ship": sprite(0), "pear": sprite(1)}) and not imported.warnings
    for frame in imported.document.frames:
        hull, eye = frame.zones
        assert area(frame, "hull").equals(shapely.Polygon(ELL)) and frame.properties == {"isStatic": True}
        assert (hull.kind, hull.properties) == ("solid", {"friction": 0.1})
        assert (eye.name, eye.kind, eye.circles) == ("eye", "sensor", ((-4, 4, 2),))


def test_a_body_with_no_art_keeps_its_shapes(tmp_path):
    sprite(0).save(tmp_path / "ship.png")
    imported = import_path(physics_editor(tmp_path / "shapes.json", ["lost", "ship"]))
    lost = imported.document.frames[0]
    assert codes(imported) == ["no-art"] and (lost.image, lost.size) == (None, (20, 17))
    assert area(lost, "hull").equals(shapely.Polygon(ELL))
    assert refresh(imported.document) == (imported.document, [])
    rewrite(tmp_path / "shapes.json", '"radius": 2', '"radius": 3')
    assert [frame.name for frame in refresh(imported.document)[0].frames] == ["lost", "ship"]
    sprite(1).save(tmp_path / "lost.png")
    found = refresh(imported.document)[0]
    assert art(found) == as_art({"lost": sprite(1), "ship": sprite(0)})
    assert area(found.frames[0], "hull").equals(shapely.Polygon(ELL))


@pytest.mark.parametrize("key", ["polygons", "shapes"])
def test_body_editor_fractions_are_of_the_width(tmp_path, key):
    sprite(0).save(tmp_path / "a.png")
    imported = import_path(body_editor(tmp_path / "shapes.json", "a.png", key))
    (frame,) = imported.document.frames
    assert art(imported.document) == as_art({"hero": sprite(0)}) and not imported.warnings
    assert frame.origin == (6, 18) and frame.zones[0].circles == ((12, 13, 3),)
    assert {frame.to_image(*at) for at in frame.vertices.values()} >= set(ELL)


def test_a_body_editor_image_that_is_missing_or_not_named(tmp_path):
    assert "'a.png' is not there" in refusal(body_editor(tmp_path / "shapes.json", "a.png"))
    assert codes(import_path(body_editor(tmp_path / "shapes.json", None))) == ["no-art"]


@pytest.mark.parametrize("make", [sheet_document, awkward_document])
@pytest.mark.parametrize("to", ["phaser", "libgdx"])
def test_our_exports_come_back(tmp_path, to, make):
    before = make(tmp_path) if make is sheet_document else make(tmp_path, ["a/b", "a", "Я 'x'", "frames"])
    (tmp_path / "out").mkdir()
    export_document(before, to, tmp_path / "out" / "shapes.json")
    imported = import_path(tmp_path / "out" / "shapes.json")
    assert art(imported.document) == art(before) and not imported.warnings
    for old, new in zip(before.frames, imported.document.frames, strict=True):
        assert (new.name, new.origin, new.points) == (old.name, old.origin, old.points)
        for was, zone in zip(old.zones, new.zones, strict=True):
            assert (zone.name, zone.kind, zone.properties) == (was.name, was.kind, was.properties)
            wanted, slack = area(old, zone.name), 0.01
            if was.circles and to == "libgdx":  # It makes polygons of them.
                discs = [shapely.Point(old.to_image(x, y)).buffer(radius) for x, y, radius in was.circles]
                wanted, slack = shapely.union_all([wanted, *discs]), 8
            else:
                assert zone.circles == was.circles
            assert (area(new, zone.name) ^ wanted).area < slack


@pytest.mark.parametrize("to", ["phaser", "libgdx"])
def test_a_colour_key_stays_transparent(tmp_path, to):
    Image.alpha_composite(Image.new("RGBA", (24, 20), "magenta"), sprite(0)).save(tmp_path / "a.png")
    frame = replace(blank_frame("a", (24, 20), tmp_path / "a.png"), transparent="#ff00ff")
    export_document(before := Document((add_outline(frame, "hull", ELL),)), to, tmp_path / "shapes.json")
    assert art(import_path(tmp_path / "shapes.json").document) == art(before)


def test_a_sheet_exported_without_its_frame_sizes_is_not_misread(tmp_path):
    export_document(sheet_document(tmp_path), "libgdx", path := tmp_path / "shapes.json")
    samples.write_json(path, {"rigidBodies": json.loads(path.read_text())["rigidBodies"]})
    assert "without the size of its frames" in refusal(path)


def test_shapes_with_no_art_at_all_record_no_source(tmp_path):
    document = import_path(physics_editor(tmp_path / "shapes.json", ["lost"])).document
    assert document.frames[0].zones and "source" not in document.editor
