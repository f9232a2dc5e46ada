"""Files that released versions saved open whole. The fixtures are never rewritten."""

import json
import pickle

import pytest

from hitbox_editor.art.frames import frame_image, is_stale
from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.gui.documents.exporting import remembered
from hitbox_editor.reimport import refresh
from hitbox_editor.runtime import Animator, Body, load
from hitbox_editor.storage.hitbox_file import document_bytes, open_document
from tests.inputs import ROOT

VERSION_1 = ROOT / "tests" / "fixtures" / "version1"
WITH_ART = ["hero", "layers", "packed", "ship", "strip", "tiles"]


def opened(name):
    return open_document(VERSION_1 / f"{name}.hitbox.json")


@pytest.mark.parametrize("name", ["everything", *WITH_ART])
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
    assert [export.path for export in remembered(document, path)] == [VERSION_1 / "out" / "all.lua"]

    hitbox = load(path)
    body = Body(hitbox)
    assert body.zones_at(0, 0)[0].properties["damage"] == 2 and body.zones_at(0, -1.75)[0].name == "глаз"
    x, y, angle = body.point("gun_left")
    assert (x, y, angle % 360) == (-1.5, -0.5, 240) and hitbox.frame_at("blink", 55) == 1


def test_a_character_means_what_it_meant():
    path = VERSION_1 / "hero.hitbox.json"
    document = open_document(path)
    assert [frame.size for frame in document.frames] == [(56, 64)] * 2 + [(72, 64)] * 3
    assert {frame.zone("push").held for frame in document.frames} == {1}
    assert [frame.flagged_names() for frame in document.frames] == [[], [], [], [], ["body"]]
    assert document.frames[0].zone("body").editor["fit"]["vertices"] == 6
    exports = remembered(document, path)
    assert {export.target: export.path.relative_to(VERSION_1).as_posix() for export in exports} == {
        "json": "out/server/hero.hitbox.json",
        "godot4": "out/hero.hitbox.tscn",
    }

    animator = Animator(body := Body(load(path)))
    animator.play("moves/kick")
    assert animator.advance(6.9 * 1000 / 60) == []
    (event,) = animator.advance(0.2 * 1000 / 60)
    assert (event.name, event.properties) == ("whoosh", {"volume": 0.5})
    assert body.zone("foot").properties == {"damage": 12, "hit_group": 1, "priority": 2}


def test_flips_colour_keys_and_box_layers_give_the_same_art():
    boot = frame_image(opened("packed").frames[0])
    assert boot.getbbox() == (1, 2, 9, 14)
    assert [boot.getpixel(at)[3] for at in [(1, 2), (8, 2), (1, 13), (8, 13)]] == [255, 0, 255, 255]
    swing = opened("layers").frames[1]
    assert swing.zone("sword").kind == "hit" and frame_image(swing).getpixel((21, 9))[3] == 0


def test_tiles_mean_what_they_meant():
    full, platform, _ = (frame.zone("hull") for frame in load(VERSION_1 / "tiles.hitbox.json").frames)
    assert full.properties == {"density": 2, "friction": 0.25, "restitution": 0.5}
    assert platform.properties == {"one_way": True} and opened("tiles").animations == ()


@pytest.mark.parametrize("name", WITH_ART)
def test_art_hashes_and_the_source_record_still_match_their_art(name):
    document = opened(name)
    assert all(frame.art_hash and not is_stale(frame) for frame in document.frames)
    assert refresh(document) == (document, [])


def test_a_pickled_world_loads_with_the_pairs_that_were_touching():
    world = pickle.loads((VERSION_1 / "world.pickle").read_bytes())
    ship, comb = world.bodies
    assert ship.data == {"hp": 3} and not ship.hitbox.frames[0].flipped_x
    assert ship.bounds() == pytest.approx((-19.3205, -21.6244, 27.9186, 22.4186), abs=1e-4)
    assert [hit.zone_a for hit in ship.hits(comb)] == [
        ship.hitbox.frames[0].zone(name) for name in ("body", "left_wing")
    ]
    assert world.changes(kinds="hit") == ([], [])
    comb.x = 100
    assert len(world.changes(kinds="hit").ended) == 1
