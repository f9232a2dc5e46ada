import pytest
from PIL import Image

from hitbox_editor.importers import import_path
from hitbox_editor.reimport import watched_files
from tests.importers.engine_samples import WALK, godot
from tests.importers.helpers import art, as_art, codes, refusal, rewrite, steps
from tests.importers.samples import sprite


@pytest.mark.parametrize("name", ["a.tres", "a.tscn"])
def test_frames_margins_and_timing(tmp_path, name):
    imported = import_path(godot(tmp_path / name, WALK))
    assert art(imported.document) == as_art(WALK) and not imported.warnings
    (walk,) = imported.document.animations
    assert (walk.name, walk.frames, walk.durations_ms, walk.loop) == (
        "walk",
        (0, 1, 2),
        (100, 150, 100),
        True,
    )


@pytest.mark.parametrize(
    ("stated", "order", "loop"), [("false", (0, 1, 2), False), ("2", (0, 1, 2, 1), True)]
)
def test_loop_modes(tmp_path, stated, order, loop):
    (walk,) = import_path(rewrite(godot(tmp_path / "a.tres", WALK), "true", stated)).document.animations
    assert (walk.frames, walk.loop) == (order, loop)


@pytest.mark.parametrize(("centred", "origin"), [("", (11, 12)), ("centered = false", (-1, 2))])
def test_the_origin_is_that_of_the_node(tmp_path, centred, origin):
    path = godot(tmp_path / "a.tscn", WALK, f"offset = Vector2(1, -2)\n{centred}")
    assert {frame.origin for frame in import_path(path).document.frames} == {origin}


def test_a_project_with_resources_in_other_files(tmp_path):
    (tmp_path / "project.godot").touch()
    (folder := tmp_path / "scenes").mkdir()
    walk = godot(tmp_path / "walk.tres", WALK)
    sprite(7).save(tmp_path / "idle.png")
    sprite(8).save(folder / "idle.png")
    (path := folder / "a.tscn").write_text(
        '[gd_scene format=4]\n[ext_resource type="SpriteFrames" path="res://walk.tres" id="1"]\n'
        '[ext_resource type="Texture2D" path="res://idle.png" id="2"]\n'
        '[sub_resource type="SpriteFrames" id="s"]\n'
        'animations = [{"name": &"it\\\'s (a) \\"b\\"", "speed": 4.0, "loop": true, "frames": '
        '[ExtResource("2"), {"duration": 2.0, "texture": null}, ExtResource("2")]}]\n'
        '[node name="Legs"]\nsprite_frames = ExtResource("1")\n'
        '[node name="Head"]\nsprite_frames = SubResource("s")'
    )
    document = import_path(path).document
    legs = {f"Legs/{name}": image for name, image in WALK.items()}
    assert art(document) == as_art({**legs, "idle": sprite(7), "empty": Image.new("RGBA", (24, 20))})
    assert steps(document) == {"Legs/walk": (0, 1, 2), 'Head/it\'s (a) "b"': (3, 4, 3)}
    assert document.animations[1].durations_ms == (250, 500, 250)
    assert walk in watched_files(document)


def test_no_speed_and_a_texture_with_no_file(tmp_path):
    path = rewrite(
        godot(tmp_path / "a.tres", WALK), '"AtlasTexture" id="walk_1"', '"NoiseTexture2D" id="walk_1"'
    )
    imported = import_path(rewrite(path, "10.0", "0.0"))
    assert sorted(codes(imported)) == ["no-speed", "unsupported-texture"]
    assert list(art(imported.document)) == ["walk_0", "empty", "walk_2"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format=3", "format=2", "a Godot 3 resource; save it with Godot 4"),
        ('"SpriteFrames"', '"TileSet"', "of the type 'TileSet'"),
        ("res://a.png", "res://lost.png", "line 6: atlas: the file 'res://lost.png' is not there"),
        ('ExtResource("1_a")', 'SubResource("walk_0")', "without end"),
        ('ExtResource("1_a")', 'ExtResource("9")', "there is no resource '9'"),
        ("region = Rect2(0, 0,", "region = Rect2(0,", "line 7: region: expected a Rect2"),
        ("10.0\n}]", "10.0", "cut off"),
    ],
)
def test_a_bad_resource_is_refused_with_its_cause(tmp_path, old, new, cause):
    assert cause in refusal(rewrite(godot(tmp_path / "a.tres", WALK), old, new))
