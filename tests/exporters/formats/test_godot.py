import re
from dataclasses import replace

import pytest

from hitbox_editor.exporters import export_document
from hitbox_editor.exporters.run import plan_export
from hitbox_editor.model import Animation, Point, Zone
from hitbox_editor.model.document import Event
from hitbox_editor.runtime.errors import HitboxError
from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers
from tests.exporters.figures import SIZE, awkward_document, picture, sheet_document
from tests.exporters.godot.project import FIGHTER, MISREAD, PLAIN, save_pictures, tile_document
from tests.exporters.helpers import planned
from tests.exporters.proof import POSES, compare, make_cases


def test_godot_names_are_cleaned_and_stay_distinct(tmp_path):
    text, warnings = planned(awkward_document(tmp_path), "godot4", tmp_path / "ship.hitbox.tscn")
    names = re.findall(r'(?m)^\[node name="([^"]*)" type="\w+" parent="\."', text)
    assert len(set(names)) == len(names) == 2 * len(awkward_document(tmp_path).frames) + 3
    assert not re.search(r"[.:@/%\\\n]", "".join(names))
    assert {"a_b", "a_b_2", "a_b_3", "крыло 🚀"} <= set(names)
    assert "'a:b' to 'a_b_2'" in warnings


def test_a_still_godot_4_scene_in_full(tmp_path):
    picture().save(tmp_path / "ship.png")
    frame = frame_with((Zone("hull", properties={"damage": 2}), [(0, 0), (8, 0), (0, 6)]), size=SIZE)
    frame = replace(frame, image=tmp_path / "ship.png").with_point(Point("gun", (24, -12), 90))
    head, *sections, frames = planned(document_of(frame), "godot4", tmp_path / "ship.hitbox.tscn")[0].split(
        "\n\n"
    )
    assert head.startswith("[gd_scene load_steps=4 format=3]\n; hitbox-editor export ")
    assert frames.startswith('[node name="HitboxFrames" type="Node" parent="."]\nscript = SubResource("1")')
    assert [section for section in sections if "GDScript" not in section] == [
        '[ext_resource type="Script" path="hitbox_godot4.gd" id="1"]',
        '[ext_resource type="Texture2D" path="ship.png" id="2"]',
        '[node name="ship" type="Node2D"]\nscript = ExtResource("1")\nmetadata/frame = "ship"\n'
        "metadata/frame_properties = {}\nmetadata/properties = {}",
        '[node name="Sprite" type="Sprite2D" parent="."]\nposition = Vector2(-32, -24)\nrotation = 0.0\n'
        'texture = ExtResource("2")\ncentered = false\nregion_enabled = true\n'
        "region_rect = Rect2(0, 0, 64, 48)",
        '[node name="hull" type="Area2D" parent="." groups=["solid"]]\nmetadata/name = "hull"\n'
        'metadata/kind = "solid"\nmetadata/properties = {"damage": 2}',
        '[node name="gun" type="Marker2D" parent="." groups=["muzzle"]]\nvisible = true\n'
        'position = Vector2(24, 12)\nrotation = -1.570796\nmetadata/name = "gun"\n'
        'metadata/kind = "muzzle"\nmetadata/properties = {}',
        '[node name="polygon0" type="CollisionPolygon2D" parent="hull"]\nvisible = true\n'
        "polygon = PackedVector2Array(0, 0, 8, 0, 0, -6)\ndisabled = false",
    ]


def test_godot_gets_a_copy_of_art_from_outside_its_project(tmp_path):
    document, game = sheet_document(tmp_path), tmp_path / "game"
    game.mkdir()
    cases = make_cases(document, POSES[:1])[:3]
    answers = drivers.godot3(document, game, cases)
    compare(document, cases, answers)
    assert "art" in answers[0]
    text, warnings = planned(document, "godot3", game / "scenes" / "ship.tscn")
    assert 'path="res://scenes/ship_tscn_art/1_sheet.png"' in text
    assert "copied as PNG" in warnings


@pytest.mark.parametrize("target", ["godot3", "godot4", "godot4-tileset"])
def test_an_edited_export_is_replaced_only_by_force(tmp_path, target):
    document, path = tile_document(tmp_path), tmp_path / "out"
    written = export_document(document, target, path).files[path]
    path.write_bytes(written.replace(b"\n", b"\r\n"))
    export_document(document, target, path)
    path.write_bytes(written.replace(b"16, 16", b"16, 17", 1))
    with pytest.raises(HitboxError, match="has been edited"):
        export_document(document, target, path)
    export_document(document, target, path, force=True)
    assert path.read_bytes() == written


def test_only_images_that_godot_would_misread_are_copied(tmp_path):
    save_pictures(tmp_path)
    for name in MISREAD + PLAIN:
        text, _ = planned(document_of(frame_with(image=tmp_path / name)), "godot4", tmp_path / "a.tscn")
        assert (f'path="{name}"' in text) == (name in PLAIN), name


@pytest.mark.parametrize("target", ["godot3", "godot4"])
def test_no_animation_changes_a_shape(tmp_path, target):
    text, _ = planned(FIGHTER, target, tmp_path / "a.tscn")
    assert set(re.findall(r"tracks/\d+/path = (.*)", text)) == {'NodePath("HitboxFrames:key")'}
    (columns,) = re.findall(r"(?m)^columns = (.*)", text)
    assert "region_rect" in columns and not re.search("polygon|circle", columns)


def test_a_scene_in_a_subfolder_points_at_the_batchs_one_loader(tmp_path):
    path = tmp_path / "enemies" / "orc.tscn"
    files = plan_export(tile_document(tmp_path), "godot4", path, loader_folder=tmp_path).files
    assert tmp_path / "hitbox_godot4.gd" in files and b'path="../hitbox_godot4.gd"' in files[path]


@pytest.mark.parametrize(
    ("target", "options", "is_lost"),
    [("godot4", {}, False), ("godot3", {"loader": False}, True), ("godot4-tileset", {}, True)],
)
def test_lost_events_are_reported(tmp_path, target, options, is_lost):
    flow = Animation("flow", (3,), (100,), events=(Event(0, "splash"),))
    document = replace(tile_document(tmp_path), animations=(flow,))
    assert ("'splash'" in planned(document, target, tmp_path / "a", **options)[1]) == is_lost


@pytest.mark.parametrize("layers", ["hurt", "hurt=", "hurt=0", "33", "hit=1+x", "hit=²"])
def test_bad_layers_are_refused(tmp_path, layers):
    with pytest.raises(HitboxError, match="collision layers: expected KIND=LAYER"):
        planned(tile_document(tmp_path), "godot4", tmp_path / "a", layers=layers)


@pytest.mark.parametrize(
    ("target", "options", "warning"),
    [
        ("godot4", {}, "one_way is only metadata"),
        ("godot4", {"body": "character"}, "friction is only metadata"),
        ("godot4", {"masks": "hrut=2"}, "no zone has the kind: 'hrut'"),
        ("godot4-tileset", {}, "on no collision layer until given one: 'sensor'"),
    ],
)
def test_what_has_no_effect_is_reported(tmp_path, target, options, warning):
    document = tile_document(tmp_path)
    assert warning in planned(document, target, tmp_path / "a", **options)[1]
    cure = {"body": "static"} if target == "godot4" else {"layers": "sensor=2"}
    assert planned(document, target, tmp_path / "a", **cure)[1] == ""
