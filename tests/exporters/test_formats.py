"""What each format carries, what it reports, and the files that go beside it."""

import hashlib
import json
import re
from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.exporters import EXPORTERS, export_document, plan_export
from hitbox_editor.importers import import_path
from hitbox_editor.model import Animation, Point, Zone
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import open_document
from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers, engines
from tests.exporters.figures import SIZE, awkward_document, picture, sheet_document
from tests.exporters.proof import POSES, compare, make_cases
from tests.inputs import SAMPLES

BODY = ("body", (-9, -5, 3, 11))


def planned(document, target, path, **options):
    plan = plan_export(document, target, path, options)
    return plan.files[path].decode(), "\n".join(plan.warnings)


@pytest.mark.parametrize("target", EXPORTERS)
def test_planning_writes_nothing_and_gives_what_exporting_writes(tmp_path, target):
    document = sheet_document(tmp_path)
    path = tmp_path / "game" / f"ship{EXPORTERS[target].suffix}"
    plan = plan_export(document, target, path)
    assert not path.parent.exists()
    assert export_document(document, target, path) == plan
    assert {file: file.read_bytes() for file in path.parent.rglob("*") if file.is_file()} == plan.files
    before = path.stat()
    export_document(document, target, path)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("target", [key for key in EXPORTERS if key != "json"])
def test_how_the_source_file_is_written_changes_no_export(tmp_path, target):
    document = sheet_document(tmp_path)
    other = replace(document, y_axis="down", scale=(2.0, 3.0))
    assert plan_export(other, target, tmp_path / "a") == plan_export(document, target, tmp_path / "a")


@pytest.mark.parametrize("target", EXPORTERS)
def test_empty_zones_and_missing_images_export(tmp_path, target):
    frame = frame_with(BODY, image=tmp_path / "gone.png").with_zone(Zone("empty"))
    document = document_of(frame, replace(frame, name="part", region=(1, 1, 48, 48)), frame_with(name="bare"))
    assert "body" in planned(document, target, tmp_path / "a")[0]


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("phaser", {"scale": 2}, "the format phaser has no option 'scale'"),
        ("box2d", {"pixels_per_metre": 0}, "pixels per metre: expected a number"),
        ("box2d", {"language": "cobol"}, "expected js or cpp"),
        ("love", {"loader": "yes"}, "expected true or false"),
        ("json", {"scale": [1, True]}, "expected one or two numbers"),
    ],
)
def test_bad_options_are_refused(tmp_path, target, options, message):
    with pytest.raises(HitboxError, match=message):
        plan_export(document_of(frame_with(BODY)), target, tmp_path / "a", options)


def test_an_edited_loader_is_kept_and_an_untouched_older_one_is_replaced(tmp_path):
    document, loader = document_of(frame_with(BODY)), tmp_path / "hitbox_love.lua"

    def export(**options):
        return export_document(document, "love", tmp_path / "ship.hitbox.lua", options)

    assert (export(loader=False).loaders, loader.exists()) == (frozenset(), False)
    assert export().loaders == {loader}
    current = loader.read_bytes()
    older = b"return {}\n"
    stamp = f"-- hitbox-editor loader {hashlib.sha256(older).hexdigest()[:12]}.\n".encode()
    for untouched in (stamp + older, current.replace(b"\n", b"\r\n")):
        loader.write_bytes(untouched)
        assert (export().warnings, loader.read_bytes()) == ((), current)
    for edited in (current + b"-- mine\n", older):
        loader.write_bytes(edited)
        done = export()
        assert (loader.read_bytes(), loader in done.files) == (edited, False)
        assert "has been edited, so it was kept" in done.warnings[0]
    with pytest.raises(HitboxError, match="is the name of the loader"):
        export_document(document, "love", loader)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (
            "phaser",
            [
                "circles, which lie up to 0.35 px inside: 'radar', 'deck'",
                "dropped: 'walk', 'once'",
                "'turned'",
            ],
        ),
        ("libgdx", ["within 0.25 px: 'radar', 'deck'", "dropped: 'walk', 'once'"]),
        ("tiled", ["are cut out into a_art", "loops every animation, also: 'once'"]),
        *((target, []) for target in ("json", "box2d", "love", "unity")),
        # The deck is of another kind on one frame.
        *((target, ["'deck' to 'deck_2'"]) for target in ("godot3", "godot4")),
    ],
)
def test_what_is_dropped_or_approximated_is_reported(tmp_path, target, expected):
    warnings = plan_export(sheet_document(tmp_path), target, tmp_path / "a").warnings
    assert len(warnings) == len(expected)
    assert all(part in warning for part, warning in zip(expected, warnings, strict=True))


def test_a_key_named_proto_cannot_reach_into_a_phaser_game(tmp_path):
    zone = Zone("body", properties={"deep": {"__proto__": {"polluted": 1}}})
    document = document_of(frame_with((zone, BODY[1])).with_point(Point("__proto__", (1, 1))))
    assert "'__proto__' to '__proto___2'" in planned(document, "phaser", tmp_path / "a")[1]
    (answer,) = drivers.phaser(3, document, tmp_path, make_cases(document, POSES[:1]))
    assert answer["zones"]["body"][1] == {"deep": {"__proto___2": {"polluted": 1}}}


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


@pytest.mark.parametrize("target", ["godot4", "tiled"])
def test_the_frames_of_a_gif_are_written_as_pictures(tmp_path, target):
    colours = [(255, 0, 0, 255), (0, 0, 255, 255)]
    red, blue = (Image.new("RGBA", (48, 48), colour) for colour in colours)
    red.save(tmp_path / "a.gif", save_all=True, append_images=[blue])
    frames = [
        replace(frame_with(BODY, name=n, image=tmp_path / "a.gif"), image_frame=i) for i, n in enumerate("aA")
    ]
    *_, last = export_document(document_of(*frames), target, tmp_path / "out").files
    with Image.open(last) as image:
        assert image.getpixel((0, 0)) == colours[1]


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


def test_love_loads_more_frames_than_one_lua_function_could_hold(tmp_path):
    frame = frame_with(*((f"z{i}", (4 * i - 20, 0, 4 * i - 17, 9)) for i in range(10)))
    document = document_of(*(replace(frame, name=f"f{index}") for index in range(1400)))
    last = document_of(document.frames[-1])
    cases = make_cases(last, POSES[:1])
    compare(last, cases, drivers.love(document, tmp_path, cases))


def test_a_missing_engine_skips_unless_engines_are_required(monkeypatch):
    monkeypatch.delenv("HITBOX_REQUIRE_ENGINES", raising=False)
    with pytest.raises(pytest.skip.Exception, match="no-such-engine is not installed"):
        engines.program("no-such-engine")
    monkeypatch.setenv("HITBOX_REQUIRE_ENGINES", "1")
    with pytest.raises(pytest.fail.Exception, match="no-such-engine is not installed"):
        engines.program("no-such-engine")
