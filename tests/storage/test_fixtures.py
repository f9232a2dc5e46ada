"""Files that released versions saved open whole. The fixtures are never rewritten."""

import json

import pytest

from hitbox_editor.art.frames import is_stale
from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.gui.documents.exporting import remembered
from hitbox_editor.reimport import refresh
from hitbox_editor.runtime import Body, load
from hitbox_editor.storage.hitbox_file import document_bytes, open_document
from tests.inputs import ROOT

VERSION_1 = ROOT / "tests" / "fixtures" / "version1"


@pytest.mark.parametrize("name", ["everything", "ship", "strip"])
def test_saving_again_loses_nothing(name):
    def content(text):
        data = json.loads(text)
        for zone in (zone for frame in data["frames"] for zone in frame["zones"]):
            del zone["convex"]  # Derived, and free to improve.
        return data

    path = VERSION_1 / f"{name}.hitbox.json"
    assert content(document_bytes(open_document(path), path)) == content(path.read_bytes())


def test_every_field_means_what_it_meant():
    path = VERSION_1 / "everything.hitbox.json"
    document = open_document(path)
    frame, gone = document.frames
    core, left, right, eye = frame.zones
    assert [zone_area(frame, zone).area for zone in frame.zones] == [15, 10, 10, 0]
    assert (core.is_box, core.locked, core.colour, eye.hidden, eye.circles) == (
        True,
        True,
        "#112233",
        True,
        ((0, 3.5, 1),),
    )
    assert (frame.mirror_x, left.twin, frame.points[0].twin) == (0, "right_fin", "gun_right")
    assert [len(core.vertex_ids() & fin.vertex_ids()) for fin in (left, right)] == [1, 2]
    assert [frame.vertices[vertex] for vertex in frame.loose_ids()] == [(0, -4)] and gone.gone
    assert [each.path for each in remembered(document, path)] == [VERSION_1 / "out" / "all.lua"]

    hitbox = load(path)
    body = Body(hitbox)
    assert body.zones_at(0, 0)[0].properties["damage"] == 2 and body.zones_at(0, -1.75)[0].name == "глаз"
    x, y, angle = body.point("gun_left")
    assert (x, y, angle % 360) == (-1.5, -0.5, 240) and hitbox.frame_at("blink", 55) == 1


@pytest.mark.parametrize("name", ["ship", "strip"])
def test_art_hashes_and_the_source_record_still_match_their_art(name):
    document = open_document(VERSION_1 / f"{name}.hitbox.json")
    assert all(frame.art_hash and not is_stale(frame) for frame in document.frames)
    assert refresh(document) == (document, [])
