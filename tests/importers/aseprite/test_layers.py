"""Zones, points and origins that are painted on layers."""

import json

import pytest
import shapely
from PIL import Image, ImageDraw

from hitbox_editor import authoring
from hitbox_editor.art.frames import art_hash, frame_image, is_stale
from hitbox_editor.importers import import_path
from hitbox_editor.importers.aseprite.roles import layer_role
from hitbox_editor.runtime import HitboxError
from tests.importers import samples
from tests.importers.helpers import area
from tests.importers.samples import cel, layer, pixels, sprite
from tests.reimport.test_merge import again

RED = (255, 0, 0, 128)


def block(on, left, top, right, bottom):
    return cel(Image.new("RGBA", (right - left, bottom - top), RED), on, (left, top))


def fighter(path, reach=22):
    """Two frames, with a hurt box on both, a sword on the second, a muzzle and an origin."""
    layers = [layer(), layer("Hurtbox"), samples.user_data('{"armour": 1, "low": true}')]
    layers += [layer("hitboxes", flags=0, kind=1), layer("sword", depth=1, opacity=0)]
    layers += [layer("muzzle"), layer("origin", flags=0), layer("guide")]
    first = [cel(sprite(0)), block(1, 4, 3, 12, 17), block(4, 18, 10, 19, 11), block(5, 7, 16, 9, 18)]
    second = [
        cel(sprite(1)),
        block(1, 5, 3, 13, 17),
        samples.user_data('{"armour": 2}'),
        block(3, 12, 8, reach, 11),
    ]
    return samples.aseprite(path, [layers + first, second])


def test_box_layers_become_zones_and_leave_the_art(tmp_path):
    imported = import_path(fighter(tmp_path / "a.aseprite"))
    first, second = imported.document.frames
    assert [(z.name, z.kind, z.is_box, z.properties) for z in (*first.zones, *second.zones)] == [
        ("Hurtbox", "hurt", True, {"armour": 1, "low": True}),
        ("Hurtbox", "hurt", True, {"armour": 2, "low": True}),
        ("sword", "hit", True, {}),
    ]
    assert area(first, "Hurtbox").equals(shapely.box(4, 3, 12, 17))
    assert area(second, "sword").equals(shapely.box(12, 8, 22, 11))
    assert [(p.kind, first.to_image(*p.position)) for p in first.points] == [("muzzle", (18.5, 10.5))]
    assert (first.origin, second.origin, second.points, imported.warnings) == ((8, 17), (8, 17), (), ())
    authoring.save_document(imported.document, tmp_path / "a.hitbox.json")
    for seed, frame in enumerate(authoring.open_document(tmp_path / "a.hitbox.json").frames):
        assert pixels(frame_image(frame)) == pixels(sprite(seed)) and frame.art_hash == art_hash(sprite(seed))


@pytest.mark.parametrize("target", ["godot4", "tiled", "love"])
def test_the_exports_pictures_leave_box_layers_out(tmp_path, target):
    authoring.export_document(import_path(fighter(tmp_path / "a.ase")).document, target, tmp_path / "out.x")
    pictures = [pixels(Image.open(path).copy()) for path in sorted(tmp_path.rglob("*.png"))]
    assert pictures == [pixels(sprite(0)), pixels(sprite(1))]


@pytest.mark.parametrize(
    ("path", "kind", "name"),
    [
        ("Hit Box 2", "hit", "Hit Box 2"),
        ("head_hurtboxes", "hurt", "head_hurtboxes"),
        ("PUSHBOX", "push", "PUSHBOX"),
        ("TorsoCollision", "solid", "TorsoCollision"),
        ("Collision/feet", "solid", "feet"),
        ("hitboxes/hurt", "hurt", "hurt"),
        ("hurtboxes/arm/upper", "hurt", "upper"),
        ("boxes/push", "push", "push"),
        ("hitboxes/muzzle", "muzzle", "muzzle"),
        ('@rect("sword hit")', "hit", "sword hit"),
        ('@boxCollider("body")', "solid", "body"),
        ('@trans("hand")', "anchor", "hand"),
        ("@pivot()", "origin", "@pivot()"),
        ('@event("step")', "ignore", "step"),
        *(
            (art, "art", art)
            for art in ("hit", "Hurt flash", "box", "whitebox", "toolboxes", "pushing", "muzzle flash")
        ),
    ],
)
def test_names_in_use(path, kind, name):
    assert layer_role(path.split("/"), {}) == (kind, name, True)


@pytest.mark.parametrize("name", ["Root", "muzzle", "trigger", "spear point"])
def test_art_with_such_a_name_stays_art(tmp_path, name):
    imported = import_path(samples.aseprite(tmp_path / "a.ase", [[layer(name), cel(sprite(0))]]))
    (frame,) = imported.document.frames
    assert pixels(frame_image(frame)) == pixels(sprite(0)) and not frame.is_annotated()
    assert [warning.code for warning in imported.warnings] == ["layer-is-art"]


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (lambda d: d.rectangle((2, 2, 11, 9), outline=RED), shapely.box(2, 2, 12, 10)),
        (lambda d: d.rectangle((2, 2, 11, 9), outline=RED, width=2), shapely.box(2, 2, 12, 10)),
        (
            lambda d: [d.rectangle(box, RED) for box in ((2, 2, 5, 9), (2, 7, 11, 9), (20, 0, 21, 1))],
            shapely.box(2, 2, 6, 10) | shapely.box(2, 7, 12, 10) | shapely.box(20, 0, 22, 2),
        ),
        (
            lambda d: d.rectangle((0, 0, 19, 19), outline=RED, width=5),
            shapely.box(0, 0, 20, 20) - shapely.box(5, 5, 15, 15),
        ),
    ],
    ids=["line", "thick-line", "several", "room"],
)
def test_paint_is_a_box_or_an_outline(tmp_path, draw, expected):
    draw(ImageDraw.Draw(paint := Image.new("RGBA", (24, 20))))
    (frame,) = import_path(
        samples.aseprite(tmp_path / "a.ase", [[layer("hitbox"), cel(paint)]])
    ).document.frames
    assert area(frame, "hitbox").equals(expected) and frame.zones[0].is_box == expected.equals(
        expected.envelope
    )


def test_a_translucent_trigger_may_have_any_shape(tmp_path):
    ImageDraw.Draw(paint := Image.new("RGBA", (24, 20))).ellipse((2, 2, 12, 12), RED)
    path = samples.aseprite(tmp_path / "a.ase", [[layer("AttackTrigger", opacity=3), cel(paint)]])
    assert [zone.kind for zone in import_path(path).document.frames[0].zones] == ["sensor"]


def test_each_cell_of_a_grid_gets_its_own_paint(tmp_path):
    art = cel(Image.new("RGBA", (24, 20), "tan"))
    path = samples.aseprite(tmp_path / "a.ase", [[layer(), layer("collision"), art, block(1, 6, 0, 24, 4)]])
    frames = import_path(path, (12, 20)).document.frames
    assert [area(frame, "collision").bounds for frame in frames] == [(6, 0, 12, 4), (0, 0, 12, 4)]


def test_a_repaint_updates_the_zones(tmp_path):
    document = import_path(fighter(tmp_path / "a.ase")).document
    document = authoring.add_box(document, "mine", (0, 0, 2, 2), frames=1)
    fighter(tmp_path / "a.ase", reach=16)
    frame = again(document)[0].frames[1]
    assert area(frame, "sword").bounds == (12, 8, 16, 11) and frame.zone("mine") and not is_stale(frame)


def test_other_layers_are_named_and_remembered(tmp_path):
    path, out = fighter(tmp_path / "a.ase"), tmp_path / "a.hitbox.json"
    report = authoring.import_into(path, out, layers={"HURT*": "push", "hitboxes": "ignore", "typo": "hit"})
    assert [problem.code for problem in report.problems] == ["no-such-layer"]
    fighter(path, reach=16)
    for document in (again(report.document)[0], authoring.import_into(path, out).document):
        assert [zone.kind for zone in document.frames[1].zones] == ["push"]
    plain = authoring.import_art(path, layers={"*": "art"}).frames[0]
    assert not plain.is_annotated() and pixels(frame_image(plain)) != pixels(sprite(0))
    with pytest.raises(HitboxError, match="must be one of"):
        authoring.import_art(path, layers={"a": "hti"})


def test_a_file_that_was_saved_without_layers_stays_so_until_asked(tmp_path):
    path, out = fighter(tmp_path / "a.ase"), tmp_path / "a.hitbox.json"
    authoring.trace(path, out, shape="box", layers={"*": "art"})
    data = json.loads(out.read_text())
    del data["editor"]["source"]["layers"]
    out.write_text(json.dumps(data))
    document, problems = authoring.check_file(out)
    assert problems == [] and again(document) == (document, "")
    assert authoring.import_into(path, out).document.frames == document.frames
    for source in (path, out):
        out.write_text(json.dumps(data))
        assert authoring.import_into(source, out, layers={}).document.frames[1].zone("sword")


def test_an_exported_sheet_that_shows_a_box_layer_is_warned_of(tmp_path):
    meta = {"slices": [], "layers": [{"name": "body", "opacity": 255}, {"name": "hitbox", "opacity": 90}]}
    (warning,) = import_path(samples.texturepacker(tmp_path / "a.json", {"a": sprite(0)}, meta=meta)).warnings
    assert "'hitbox'" in warning.message and ".aseprite" in warning.message
