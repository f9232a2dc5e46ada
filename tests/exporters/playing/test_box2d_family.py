"""A character walks and a box meets a one-way platform, through the loaders for planck, Box2D and LÖVE."""

import pytest

from tests.exporters.engines import has_header, node_module, program, require, run
from tests.exporters.playing.walker import EVENTS, facts, prepare


def planck(folder, **options):
    library = node_module("planck")
    prepare(folder, "box2d", "walker.json", "playing/planck.js", **options)
    (folder / "node_modules").mkdir()
    (folder / "node_modules" / "planck").symlink_to(library, target_is_directory=True)
    return facts(folder, "node", "planck.js")


def box2d(folder):
    require(has_header("box2d/box2d.h") and has_header("nlohmann/json.hpp"), "Box2D with nlohmann/json")
    prepare(folder, "box2d", "walker.json", "playing/box2d.cpp", language="cpp")
    run(folder, "g++", "-Wall", "-Werror", "box2d.cpp", "-o", "play", "-lbox2d")
    return facts(folder, folder / "play")


def love(folder, *scripts):
    engine = program("love")
    prepare(folder, "love", "walker.lua", "conf.lua", "playing/main.lua", *scripts)
    return facts(folder, engine, ".")


ENGINES = {
    "planck": planck,
    "planck, y down": lambda folder: planck(folder, y_down=True),
    "box2d": box2d,
    "love": love,
    "love with the API of 12": lambda folder: love(folder, "playing/love12.lua"),
}


@pytest.fixture(scope="module", params=ENGINES)
def played(request, tmp_path_factory):
    return ENGINES[request.param](tmp_path_factory.mktemp("played"))


def test_a_walker_keeps_its_footing_and_its_filter(played):
    assert (played["departures"], played["categories"]) == (0, [4])


def test_each_event_comes_once_whatever_the_step(played):
    assert played["events"] == played["one long step"] == EVENTS
    assert played["volume"] == 0.5


def test_a_zone_s_material_overrules_the_game_s_only_where_it_is_stated(played):
    assert played["material"] == pytest.approx([0.9, 0.25, 0.3])
    assert played["mass"] == pytest.approx(2 * 15 * 10, rel=1e-3)


def test_a_one_way_zone_blocks_only_from_its_top(played):
    assert played["jump"] == pytest.approx(0, abs=1)
    assert played["upside down"] < -100
    assert played["sideways"] == pytest.approx(-4.6, abs=0.3)


def test_love_mirrors_the_zones_the_muzzle_and_the_art_about_the_origin(tmp_path):
    played = love(tmp_path)
    assert played["mirrored spans"] == pytest.approx([91, 106, 91, 104, 77, 83], abs=0.4)
    assert played["mirrored gun"] == pytest.approx([88, 180, -166], abs=1e-3)
    assert played["mirrored art"] == pytest.approx([88, 180], abs=1e-3)
    assert played["fixed rotation"]
