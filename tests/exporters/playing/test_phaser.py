"""A character walks and is mirrored in Phaser."""

import pytest

from tests.exporters.engines import HARNESS, node_module
from tests.exporters.playing.walker import EVENTS, facts, prepare

MIRRORED = {"gun": [88, 180, -166], "art": [88, 180], "spans": [91, 106, 91, 104, 77, 83]}
PLAIN = {"gun": [112, 180, -14], "art": [112, 180], "spans": [94, 109, 96, 109, 117, 123]}


@pytest.fixture(scope="module", params=["phaser3", "phaser4"])
def played(request, tmp_path_factory):
    libraries = (node_module(request.param) / "dist" / "phaser.js", node_module("jsdom"))
    folder = tmp_path_factory.mktemp("played")
    prepare(folder, "phaser", "walker.json")
    return facts(folder, "node", HARNESS / "playing" / "phaser.cjs", *libraries)


def test_a_walker_keeps_its_footing_and_its_settings(played):
    assert (played["departures"], played["kept"]) == (0, [True, 4, True, 0.02])
    assert played["height"] == pytest.approx(0, abs=0.5)
    assert played["settings"] == [True, True]


def test_the_animation_has_the_file_s_timing_shapes_and_events(played):
    assert played["shown"] == [f"walk{index} walk{index}" for index in "00122200122200"]
    assert (played["events"], played["volume"]) == (EVENTS, 0.5)


def test_the_material_reaches_the_body(played):
    assert played["material"] == [0.9, 0.25]
    assert played["mass"] == pytest.approx((2 * 15 * 10 + 12 * 20) / 1000)


@pytest.mark.parametrize(
    "way", ["setFlip", "setFlip, with a pivot", "setFlipX, setHitbox", "setScale", "setFlip twice"]
)
def test_the_zones_the_muzzle_and_the_art_are_mirrored_about_the_origin(played, way):
    for key, expected in (PLAIN if way == "setFlip twice" else MIRRORED).items():
        assert played[way][key] == pytest.approx(expected, abs=0.2), key


def test_the_muzzle_follows_art_that_phaser_alone_has_flipped(played):
    assert played["setFlipX"]["gun"] == pytest.approx([*played["setFlipX"]["art"], -166], abs=0.01)
