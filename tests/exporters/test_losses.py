"""An export with no warning has lost nothing."""

from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor import authoring
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.model import Zone
from tests.checks.hulls import document_of, frame_with, painted
from tests.exporters.helpers import BODY, planned
from tests.exporters.playing.walker import walker
from tests.inputs import SAMPLES

FEATURES = ("friction", "restitution", "density", "one_way", "events")


@pytest.mark.parametrize("target", EXPORTERS)
def test_a_stale_hull_is_named(tmp_path, target):
    document = document_of(painted(frame_with(BODY), tmp_path / "ship.png", (15, 13, 27, 29)))
    assert "stale" not in planned(document, target, tmp_path / "a")[1]
    painted(document.frames[0], tmp_path / "ship.png", (2, 2, 40, 29))
    warnings = planned(document, target, tmp_path / "a")[1]
    assert "stale hulls, as the art has changed since they were made: 'ship'" in warnings


@pytest.mark.parametrize(
    ("target", "lost"),
    [
        *((target, ()) for target in ("json", "box2d", "love", "unity")),
        ("phaser", ("one_way",)),
        ("tiled", ("events",)),
        ("libgdx", FEATURES),
    ],
)
def test_what_the_target_does_not_act_on_is_named(tmp_path, target, lost):
    warnings = planned(walker(), target, tmp_path / "a")[1]
    assert tuple(name for name in FEATURES if name in warnings) == lost


@pytest.mark.parametrize("value", ["high", -1, True, None, [1]])
def test_a_material_that_is_no_number_from_0_up_is_left_to_the_engine(tmp_path, value):
    document = document_of(frame_with((Zone("body", properties={"friction": value}), BODY[1])))
    text, warnings = planned(document, "box2d", tmp_path / "a")
    assert warnings == "friction is ignored, as it is not a number from 0 up: 'body'"
    assert text.count("friction") == 1


@pytest.mark.parametrize("target", ["box2d", "love", "unity"])
def test_one_way_on_a_sensor_is_named(tmp_path, target):
    document = document_of(frame_with((Zone("head", "hurt", properties={"one_way": True}), BODY[1])))
    warnings = planned(document, target, tmp_path / "a")[1]
    assert warnings == "one_way has no effect on a sensor, which blocks nothing: 'head'"
    assert planned(document, target, tmp_path / "a", sensors="")[1] == ""


def test_phaser_names_the_zones_whose_friction_is_overruled(tmp_path):
    small, large = (Zone(name, properties={"friction": value}) for name, value in (("a", 1), ("b", 0.25)))
    document = document_of(frame_with((small, (0, 0, 2, 2)), (large, (4, 4, 20, 20))))
    warnings = planned(document, "phaser", tmp_path / "a")[1]
    assert warnings == "Matter has one friction for a whole body, so these take another zone's: 'a'"


@pytest.mark.parametrize("target", ["love", "phaser"])
def test_frames_of_an_animated_image_are_named(tmp_path, target):
    first = frame_with(BODY, image=tmp_path / "ship.gif")
    document = document_of(first, replace(first, name="second", image_frame=1))
    assert planned(document, target, tmp_path / "a")[1].endswith("use a sheet: 'second'")


def test_the_rows_of_a_terrain_grid_stay_static_tiles_in_tiled(tmp_path):
    Image.new("RGBA", (48, 48), "green").save(tmp_path / "ground.png")
    document = authoring.import_art(tmp_path / "ground.png", grid=(16, 16))
    text, warnings = planned(document, "tiled", tmp_path / "a.tsx")
    assert "<animation" not in text and warnings.endswith("'row_0', 'row_1', 'row_2'")
    first, second, third = document.animations
    chosen = (replace(first, name="water"), replace(second, durations_ms=(250,) * 3), third)
    text, warnings = planned(replace(document, animations=chosen), "tiled", tmp_path / "a.tsx")
    assert text.count("<animation") == 2 and warnings.endswith(": 'row_2'")


def test_the_rows_of_a_character_stay_animations_in_tiled(tmp_path):
    document = authoring.import_art(SAMPLES / "fighter.png", grid=(72, 64))
    text, warnings = planned(document, "tiled", tmp_path / "a.tsx")
    assert text.count("<animation") == len(document.animations) > 1 and "cut the sheet as tiles" in warnings
