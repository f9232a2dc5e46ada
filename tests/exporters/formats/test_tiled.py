import json
from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.exporters import export_document, plan_export
from hitbox_editor.importers import import_path
from hitbox_editor.model import Animation, Zone
from hitbox_editor.storage.hitbox_file import open_document
from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers
from tests.exporters.figures import SIZE, picture, sheet_document
from tests.exporters.helpers import BODY
from tests.exporters.proof import POSES, compare, make_cases
from tests.inputs import SAMPLES


def test_tiles_cut_from_an_atlas_keep_apart_names_that_differ_in_case(tmp_path):
    frames = sheet_document(tmp_path).frames[:3]
    frames = [replace(frame, name=name) for frame, name in zip(frames, ["Up", "up", "../up"], strict=True)]
    _, *pictures = plan_export(document_of(*frames), "tiled", tmp_path / "a.tsx").files
    assert len({path.name.casefold() for path in pictures}) == 3
    assert {path.parent for path in pictures} == {tmp_path / "a_tsx_art"}


@pytest.mark.parametrize(("margin", "spacing"), [(0, 0), (3, 2)])
def test_frames_on_a_grid_become_a_grid_tileset_on_their_own_sheet(tmp_path, margin, spacing):
    sheet, frames = Image.new("RGBA", (3 * 66 + 6, 2 * 50 + 6)), []
    for index, (column, row) in enumerate([(1, 0), (0, 1), (2, 1)]):
        region = (margin + column * (64 + spacing), margin + row * (48 + spacing), *SIZE)
        sheet.paste(picture(index), region[:2])
        frame = frame_with(
            ("body", (0, 0, 9 + index, 9)), name=f"f{index}", size=SIZE, image=tmp_path / "s.png"
        )
        frames.append(replace(frame, region=region))
    sheet.save(tmp_path / "s.png")
    document = document_of(*frames, animations=(Animation("go", (2, 0), (40, 60)),))
    cases = make_cases(document, POSES[:1])
    compare(document, cases, drivers.tiled(document, tmp_path, cases))
    converted = json.loads((tmp_path / "converted.tsj").read_bytes())
    assert (converted["image"], converted["columns"], list(tmp_path.glob("*_art"))) == ("s.png", 3, [])
    assert converted["tiles"][2]["animation"] == [
        {"duration": 40, "tileid": 5},
        {"duration": 60, "tileid": 1},
    ]


def test_tiled_reports_what_xml_and_its_types_cannot_hold(tmp_path):
    frame = frame_with((Zone("a\x07", properties={"list": [1, None]}), BODY[1]), ("a_", (5, 5, 9, 9)))
    picture().crop((0, 0, 48, 48)).save(tmp_path / "a.png")
    done = export_document(document_of(replace(frame, image=tmp_path / "a.png")), "tiled", tmp_path / "a.tsx")
    zones = import_path(tmp_path / "a.tsx").document.frames[0].zones
    assert [(zone.name, zone.properties) for zone in zones] == [("a__2", {"list": "[1, null]"}), ("a_", {})]
    assert len(done.warnings) == 2


def test_the_fighter_keeps_its_pictures_through_tiled(tmp_path):
    fighter = open_document(SAMPLES / "fighter.hitbox.json")
    export_document(fighter, "tiled", tmp_path / "fighter.tsx")
    read = {f.name: f for f in import_path(tmp_path / "fighter.tsx").document.frames}
    for frame in fighter.frames:
        assert frame_image(read[frame.name]).tobytes() == frame_image(frame).tobytes()
        assert [zone.name for zone in read[frame.name].zones] == [zone.name for zone in frame.zones]
