"""The Unity loader under Mono, against stand-in classes."""

import pytest

from tests.exporters.engines import program, run
from tests.exporters.playing.walker import EVENTS, facts, prepare


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    compiler, mono, folder = program("mcs"), program("mono"), tmp_path_factory.mktemp("played")
    prepare(folder, "unity", "walker.json", "UnityStandIn.cs", "playing/UnityPlay.cs", pixels_per_unit=16)
    sources = folder.glob("*.cs")
    run(folder, compiler, "-warnaserror", "-r:System.Runtime.Serialization", "-out:play.exe", *sources)
    return facts(folder, mono, "play.exe")


def test_a_callback_names_both_zones_and_never_two_of_one_character(played):
    assert played["entered"] == ["fist torso", "feet feet"]


def test_a_component_that_is_already_in_a_scene_keeps_its_colliders_on_its_object(played):
    assert played["on its own object"]
    assert played["warnings"][1] == "ZoneEntered needs Child Per Zone on the HitboxLoader"


def test_colliders_move_onto_a_sprite_that_is_set_after_awake(played):
    assert played["late offset"] == [-4, -20]


def test_other_pixels_per_unit_give_one_warning(played):
    assert (played["warnings before"], len(played["warnings"])) == (0, 2)
    assert played["warnings"][0].endswith("--pixels-per-unit 100")


def test_material_one_way_and_events_carry_over(played):
    assert played["material"] == pytest.approx([0.9, 0.25, 2])
    assert (played["one way"], played["events"], played["same feet"]) == (True, EVENTS, True)
