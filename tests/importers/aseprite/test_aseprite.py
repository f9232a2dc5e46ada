import pytest
import shapely

from hitbox_editor.art.frames import frame_image, is_stale
from hitbox_editor.importers import import_path
from tests.importers import samples
from tests.importers.helpers import area
from tests.importers.samples import pixels, slice_of, sprite


def test_aseprite_inner_padding_is_left_out(tmp_path):
    samples.padded(sprite(1), 2, 2, 2, 2).save(tmp_path / "a.png")
    entry = {"frame": {"x": 0, "y": 0, "w": 28, "h": 24}, "sourceSize": {"w": 24, "h": 20}}
    entry["spriteSourceSize"] = {"x": 0, "y": 0, "w": 24, "h": 20}
    path = samples.write_json(tmp_path / "a.json", {"frames": {"a": entry}, "meta": {"slices": []}})
    assert pixels(frame_image(import_path(path).document.frames[0])) == pixels(sprite(1))


@pytest.mark.parametrize(
    ("direction", "repeat", "expected"),
    [
        ("forward", None, (0, 1, 2, 3)),
        ("reverse", None, (3, 2, 1, 0)),
        ("Reverse ", None, (3, 2, 1, 0)),
        ("pingpong", None, (0, 1, 2, 3, 2, 1)),
        ("pingpong_reverse", None, (3, 2, 1, 0, 1, 2)),
        ("forward", "2", (0, 1, 2, 3) * 2),
        ("pingpong", "1", (0, 1, 2, 3)),
        ("pingpong", "3", (0, 1, 2, 3, 2, 1, 0, 1, 2, 3)),
    ],
)
def test_tags(tmp_path, direction, repeat, expected):
    tag = {"name": "go", "from": 0, "to": 3, "direction": direction, "repeat": repeat}
    beyond = {"name": "beyond", "from": 2, "to": 9}
    imported = import_path(
        samples.aseprite_json(tmp_path / "a.json", [sprite(n) for n in range(4)], [tag, beyond])
    )
    (animation,) = imported.document.animations
    assert (animation.frames, animation.loop) == (expected, repeat is None)
    assert animation.durations_ms == tuple(50 + 10 * index for index in expected)
    assert "'beyond' is left out" in imported.warnings[0].message


def test_slices_become_zones_points_and_the_origin(tmp_path):
    slices = [
        slice_of("hurtbox", (0, 4, 3, 8, 14, 2, 14), (2, 5, 3, 8, 14, 2, 14), data='{"armour": 2}'),
        slice_of("swordHit", (1, 12, 8, 9, 3), (2, 0, 0, 0, 0), color="#FF0000ff", data="sharp"),
        slice_of("leftMuzzle", (0, 18, 10, 2, 2)),
        slice_of("hand", (0, 7, 7, 1, 1)),
    ]
    path = samples.aseprite_json(tmp_path / "a.json", [sprite(n) for n in range(3)], slices=slices)
    first, second, third = import_path(path).document.frames
    assert [[zone.name for zone in f.zones] for f in (first, second, third)] == [
        ["hurtbox"],
        ["hurtbox", "swordHit"],
        ["hurtbox"],
    ]
    assert (first.origin, third.origin) == ((6, 17), (7, 17))
    assert area(second, "hurtbox").equals(shapely.box(4, 3, 12, 17))
    assert area(third, "hurtbox").equals(shapely.box(5, 3, 13, 17))
    assert [(z.kind, z.properties, z.colour, z.is_box) for z in second.zones] == [
        ("hurt", {"armour": 2}, None, True),
        ("hit", {"data": "sharp"}, "#ff0000", True),
    ]
    points = [(point.kind, first.to_image(*point.position)) for point in first.points]
    assert points == [("muzzle", (19, 11)), ("anchor", (7.5, 7.5))]
    assert first.art_hash and not is_stale(first)


def test_a_slice_named_origin_is_no_zone(tmp_path):
    path = samples.aseprite_json(
        tmp_path / "a.json", [sprite(0)], slices=[slice_of("Origin", (0, 10, 16, 2, 2))]
    )
    (frame,) = import_path(path).document.frames
    assert (frame.origin, frame.is_annotated()) == ((11, 17), False)


def test_a_binary_aseprite_file_has_its_tags_slices_and_user_data(tmp_path):
    samples.one_of_each(tmp_path)
    document = import_path(tmp_path / "hero.aseprite").document
    (walk,) = document.animations
    assert (walk.frames, walk.durations_ms[:3], walk.properties) == (
        (0, 1, 2, 1, 0),
        (50, 60, 70),
        {"data": "fast"},
    )
    assert area(document.frames[2], "body").equals(shapely.box(4, 3, 12, 17))
    assert document.frames[2].origin == (6, 5)
