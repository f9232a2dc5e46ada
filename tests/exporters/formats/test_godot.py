import re
from dataclasses import replace

from hitbox_editor.model import Point, Zone
from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers
from tests.exporters.figures import SIZE, awkward_document, picture, sheet_document
from tests.exporters.helpers import planned
from tests.exporters.proof import POSES, compare, make_cases


def test_godot_names_are_cleaned_and_stay_distinct(tmp_path):
    text, warnings = planned(awkward_document(tmp_path), "godot4", tmp_path / "ship.hitbox.tscn")
    names = re.findall(r'(?m)^\[node name="([^"]*)" type="\w+" parent="\."', text)
    assert len(set(names)) == len(names) == 2 * len(awkward_document(tmp_path).frames) + 2
    assert not re.search(r"[.:@/%\\\n]", "".join(names))
    assert {"a_b", "a_b_2", "a_b_3", "крыло 🚀"} <= set(names)
    assert "'a:b' to 'a_b_2'" in warnings


def test_a_still_godot_4_scene_in_full(tmp_path):
    picture().save(tmp_path / "ship.png")
    frame = frame_with((Zone("hull", properties={"damage": 2}), [(0, 0), (8, 0), (0, 6)]), size=SIZE)
    frame = replace(frame, image=tmp_path / "ship.png").with_point(Point("gun", (24, -12), 90))
    assert planned(document_of(frame), "godot4", tmp_path / "ship.hitbox.tscn")[0].split("\n\n") == [
        "[gd_scene load_steps=2 format=3]",
        '[ext_resource type="Texture2D" path="ship.png" id="1"]',
        '[node name="ship" type="Node2D"]\nmetadata/frame = "ship"\nmetadata/frame_properties = {}\n'
        "metadata/properties = {}",
        '[node name="Sprite" type="Sprite2D" parent="."]\nposition = Vector2(-32, -24)\nrotation = 0.0\n'
        'texture = ExtResource("1")\ncentered = false\nregion_enabled = true\n'
        "region_rect = Rect2(0, 0, 64, 48)",
        '[node name="hull" type="Area2D" parent="." groups=["solid"]]\nmetadata/name = "hull"\n'
        'metadata/kind = "solid"\nmetadata/properties = {"damage": 2}',
        '[node name="polygon0" type="CollisionPolygon2D" parent="hull"]\n'
        "polygon = PackedVector2Array(0, 0, 8, 0, 0, -6)\ndisabled = false",
        '[node name="gun" type="Marker2D" parent="." groups=["muzzle"]]\nvisible = true\n'
        'position = Vector2(24, 12)\nrotation = -1.570796\nmetadata/name = "gun"\nmetadata/kind = "muzzle"\n'
        "metadata/properties = {}\n",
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
