import codecs
import json
import math
import subprocess
import sys

import pytest
import shapely
from PIL import Image

from hitbox_editor.art.frames import frame_image, is_stale
from hitbox_editor.exporters import export_document
from hitbox_editor.geometry.mesh import to_image, zone_area
from hitbox_editor.importers import IMPORTERS, import_files, import_path, numbered_siblings
from hitbox_editor.reimport import refresh
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers import samples
from tests.importers.samples import pixels, slice_of, sprite
from tests.inputs import ROOT

ART = {f"walk_{number}": sprite(number) for number in (10, 2, 1)}


def area(frame, name):
    return to_image(frame, zone_area(frame, frame.zone(name)))


def steps(document):
    return {animation.name: animation.frames for animation in document.animations}


@pytest.mark.parametrize("rotate", [False, True])
@pytest.mark.parametrize("trim", [False, True])
@pytest.mark.parametrize("layout", ["hash", "array", "textures", "xml"])
def test_a_packed_sprite_is_the_plain_sprite(tmp_path, layout, trim, rotate):
    if layout == "xml":
        path = samples.starling(tmp_path / "a.xml", ART, trim=trim, rotate=rotate)
    else:
        path = samples.texturepacker(tmp_path / "a.json", ART, layout, trim=trim, rotate=rotate)
    imported = import_path(path)
    frames = imported.document.frames
    assert [(f.name, pixels(frame_image(f))) for f in frames] == [(n, pixels(i)) for n, i in ART.items()]
    assert {frame.origin for frame in frames} == {(12, 10)}
    assert steps(imported.document) == {"walk": (2, 1, 0)}
    assert not imported.warnings


def test_pivots_and_stated_animations(tmp_path):
    path = samples.texturepacker(tmp_path / "a.json", ART)
    data = json.loads(path.read_text())
    data["frames"]["walk_2"]["pivot"] = {"x": 0.25, "y": 1}
    data["animations"] = {"limp": ["walk_1", "lost", "walk_10"]}
    imported = import_path(samples.write_json(path, data))
    assert imported.document.frames[1].origin == (6, 20)
    assert steps(imported.document) == {"limp": (2, 0)}
    assert "'lost'" in imported.warnings[0].message


def test_a_starling_pivot_lasts_for_its_animation(tmp_path):
    path = samples.starling(tmp_path / "a.xml", {**ART, "idle": sprite(4)})
    path.write_text(path.read_text().replace('name="walk_10"', 'name="walk_10" pivotX="3" pivotY="17.5"'))
    assert [frame.origin for frame in import_path(path).document.frames] == [(3, 17.5)] * 3 + [(12, 10)]


def test_pages_that_name_each_other_open_alike_from_either(tmp_path):
    for own, other in ((0, 1), (1, 0)):
        meta = {"related_multi_packs": [f"p{other}.json"]}
        samples.texturepacker(tmp_path / f"p{own}.json", {f"f{own}": sprite(own)}, meta=meta)
    first, second = (import_path(tmp_path / f"p{page}.json").document for page in (0, 1))
    assert first.frames == second.frames
    assert [pixels(frame_image(frame)) for frame in first.frames] == [pixels(sprite(0)), pixels(sprite(1))]


@pytest.mark.parametrize("stated", ["C:\\art\\out\\Лист 1.png", "ЛИСТ 1.PNG", "old/Лист 1.png", "sheet.png"])
def test_the_sheet_is_found_under_a_stale_path(tmp_path, stated):
    path = samples.texturepacker(tmp_path / "Лист 1.json", ART, meta={"image": stated})
    assert import_path(path).document.frames[0].image.samefile(tmp_path / "Лист 1.png")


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


@pytest.mark.parametrize("suffix", [".tsx", ".tsj"])
def test_a_tileset(tmp_path, suffix):
    imported = import_path(samples.tileset(tmp_path / f"ships{suffix}"))
    frames = imported.document.frames
    assert [pixels(frame_image(frame)) for frame in frames] == [pixels(sprite(seed)) for seed in range(4)]
    tile = frames[1]
    assert area(tile, "wing").equals(
        shapely.Polygon([(4, 3), (12, 3), (12, 11), (20, 11), (20, 17), (4, 17)])
    )
    assert (tile.zone("wing").kind, tile.zone("wing").properties) == ("hurt", {"damage": 1.5})
    assert area(tile, "mast").equals(shapely.box(6, 2, 10, 10))
    assert area(tile, "wall").equals(shapely.box(1, 1, 6, 4))
    assert tile.zone("eye").circles == ((-7, 5, 3),)
    assert area(tile, "belly").area == pytest.approx(math.pi * 6 * 3, rel=0.02)
    assert (tile.point("gun").position, tile.point("gun").angle) == ((8, -2), -30)
    assert tile.properties == {"score": 50, "class": "enemy"}
    assert [(a.frames, a.durations_ms) for a in imported.document.animations] == [((1, 3), (80, 120))]
    assert not imported.warnings


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("<polygon", "<polyline", "open polyline"),
        ('<object id="2"', '<object id="2" gid="3"', "tile or text object"),
        ('tileid="3"', 'tileid="9"', "tiles that do not exist"),
        ('width="52"', 'width="64"', "made for a 64x44 image"),
    ],
)
def test_what_a_tileset_has_that_is_not_read_is_named(tmp_path, old, new, named):
    path = samples.tileset(tmp_path / "ships.tsx")
    path.write_text(samples.TILESET_XML.replace(old, new))
    (warning,) = import_path(path).warnings
    assert named in warning.message


def test_a_tile_keeps_the_name_and_origin_that_our_export_gave_it(tmp_path):
    path = samples.tileset(tmp_path / "ships.tsx")
    own = {"frame": "boss", "origin_x": "3", "origin_y": "4", "animation": "fly"}
    added = "".join(f'<property name="hitbox_{key}" value="{value}"/>' for key, value in own.items())
    path.write_text(samples.TILESET_XML.replace("<properties>", "<properties>" + added, 1))
    document = import_path(path).document
    tile = document.frames[1]
    assert (tile.name, tile.origin, sorted(tile.properties)) == ("boss", (3, 4), ["class", "score"])
    assert area(tile, "mast").equals(shapely.box(6, 2, 10, 10))
    assert steps(document) == {"fly": (1, 3)}


@pytest.mark.parametrize(
    ("name", "options"), [("a.gif", {"disposal": 2}), ("a.png", {}), ("a.webp", {"lossless": True})]
)
def test_an_animated_image(tmp_path, name, options):
    images = [sprite(seed) for seed in range(3)]
    for image in images:
        image.putpixel((5, 15), (1, 2, 3, 255))
    images[0].save(
        tmp_path / name, save_all=True, append_images=images[1:], duration=[40, 80, 120], loop=0, **options
    )
    document = import_path(tmp_path / name).document
    assert [pixels(frame_image(frame)) for frame in document.frames[::-1]] == [
        pixels(i) for i in images[::-1]
    ]
    assert [(a.durations_ms, a.loop) for a in document.animations] == [((40, 80, 120), True)]


def test_a_folder_and_numbered_files_come_in_natural_order(tmp_path):
    for seed, name in enumerate(["walk10.png", "Walk2.PNG", "walk1.png", "idle.png", "._walk3.png"]):
        sprite(seed).save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("x")
    document = import_path(tmp_path).document
    assert [frame.name for frame in document.frames] == ["idle", "walk1", "Walk2", "walk10"]
    assert steps(document) == {"walk": (1, 2, 3)}
    siblings = numbered_siblings(tmp_path / "walk10.png")
    assert [path.name for path in siblings] == ["walk1.png", "Walk2.PNG", "walk10.png"]
    assert steps(import_files(siblings).document) == {"walk": (0, 1, 2)}
    assert numbered_siblings(tmp_path / "idle.png") == [tmp_path / "idle.png"]


def test_a_folder_of_folders_has_an_animation_for_each(tmp_path):
    for folder in ("idle", "run"):
        (tmp_path / folder).mkdir()
        for number in range(2):
            sprite(number).save(tmp_path / folder / f"{number}.png")
    assert steps(import_path(tmp_path).document) == {"idle": (0, 1), "run": (2, 3)}


def test_every_format_is_known_by_content_and_survives_saving(tmp_path):
    used = set()
    for path in samples.one_of_each(tmp_path):
        document = import_path(path).document
        used |= {row.label for row in IMPORTERS if any(path.match(pattern) for pattern in row.patterns)}
        save_document(document, tmp_path / "saved.txt")
        assert import_path(tmp_path / "saved.txt").document == open_document(tmp_path / "saved.txt")
        misnamed = path.with_name("misnamed.JPG")
        misnamed.write_bytes(path.read_bytes())
        art = [pixels(frame_image(frame)) for frame in import_path(misnamed).document.frames]
        assert art[: len(document.frames)] == [pixels(frame_image(frame)) for frame in document.frames]
    assert used == {row.label for row in IMPORTERS} - {"Hitbox files"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_in_any_usual_encoding_with_any_line_end(tmp_path, encoding):
    for path in samples.one_of_each(tmp_path)[:6]:
        clean, text = import_path(path), path.read_text()
        for line_end in ("\n", "\r\n"):
            path.write_bytes(codecs.encode(text.replace("\n", line_end), encoding))
            assert import_path(path) == clean


def test_reordered_keys_and_whole_numbers_written_as_fractions(tmp_path):
    for path in samples.one_of_each(tmp_path)[:6]:
        if path.read_text().startswith("{"):
            clean = import_path(path)
            path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float), sort_keys=True))
            assert import_path(path) == clean


def test_a_hitbox_file_is_not_mixed_with_other_files(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    save_document(import_path(tmp_path / "a.png").document, tmp_path / "a.hitbox.json")
    with pytest.raises(HitboxError, match="together with other files"):
        import_files([tmp_path / "a.png", tmp_path / "a.hitbox.json"])


def test_opening_an_image_loads_no_other_format(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    code = "import sys, hitbox_editor.importers as i; i.import_path(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a.png"], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert not {"numpy", "shapely", "pyexpat", "hitbox_editor.art.aseprite.file"} & set(run.stdout.split())


@pytest.mark.parametrize("exported", ["out.tsx", "out.tsj"])
def test_a_tilesets_transparent_colour_is_empty_and_survives_saving_and_export(tmp_path, exported):
    path = samples.tileset(tmp_path / "ships.tsx")
    clear = import_path(path).document
    sheet = Image.open(clear.frames[0].image)
    sheet.putalpha(sheet.getchannel("A").point(lambda alpha: 255 * bool(alpha)))
    sheet.save(sheet.filename)
    wanted = [samples.pixels(frame_image(frame)) for frame in clear.frames]
    Image.alpha_composite(Image.new("RGBA", sheet.size, "magenta"), sheet).convert("RGB").save(sheet.filename)
    path.write_text(samples.TILESET_XML.replace("<image ", '<image trans="FF00ff" '))
    imported = import_path(path)
    assert not imported.warnings
    save_document(imported.document, tmp_path / "a.hitbox.json")
    export_document(imported.document, "tiled", tmp_path / exported)
    others = (import_path(tmp_path / name).document for name in ("a.hitbox.json", exported))
    for document in (refresh(clear)[0], *others):
        assert [samples.pixels(frame_image(frame)) for frame in document.frames] == wanted
