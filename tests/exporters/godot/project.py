"""The project that the Godot tests run. An engine takes seconds to start, so one run serves them all."""

import json
import shutil
from dataclasses import replace

import shapely
from click.testing import CliRunner
from PIL import ExifTags, Image

from hitbox_editor.cli.group import cli
from hitbox_editor.exporters import export_document
from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.model import Animation, Document, Zone, blank_frame
from hitbox_editor.model.document import Event
from hitbox_editor.storage.hitbox_file import open_document
from tests.exporters.drivers import SAMPLED
from tests.exporters.figures import awkward_document, sheet_document, upside_down
from tests.exporters.godot.engine import new_project, run_scripts
from tests.exporters.proof import POSES, make_cases
from tests.exporters.test_snippets import snippet
from tests.inputs import SAMPLES, SHARED

FIGHTER = open_document(SAMPLES / "fighter.hitbox.json")
EVENTS = (Event(0, "wind up"), Event(2, '"); get_tree().quit() #', {"volume": 3}), Event(2, "dust"))
MISREAD = ("animated.webp", "webp.png", "poster.png", "rotated.jpg")
PLAIN = ("plain.jpg", "plain.webp", "plain.bmp", "plain.tga")
SNIPPETS = {
    "struck": "struck.connect",
    "sprite": ".sprite =",
    "bullet": "raycast",
    "area": "area_entered",
    "character": "move_and_slide",
    "tile": "get_custom_data",
}
_HERO = {
    4: """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://folders.tscn" id="1"]
[node name="Hero" type="Node2D"]
[node name="Hitbox" parent="." node_paths=PackedStringArray("sprite") instance=ExtResource("1")]
sprite = NodePath("../Art")
[node name="Art" type="AnimatedSprite2D" parent="."]
""",
    3: """[gd_scene format=2]
[ext_resource type="PackedScene" path="res://folders.tscn" id=1]
[node name="Hero" type="Node2D"]
[node name="Hitbox" parent="." instance=ExtResource(1)]
sprite_path = NodePath("../Art")
[node name="Art" type="AnimatedSprite" parent="."]
""",
}
"""A user's scene, as Godot saves it once the sprite is set in the inspector."""


def run_project(version, folder):
    """Exports all that the scripts of `harness/` load, and returns their notes."""
    new_project(version, folder)
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    fighter = open_document(folder / "fighter.hitbox.json")

    def export(document, name, **options):
        export_document(document, f"godot{version}", folder / f"{name}.tscn", options)

    export(fighter, "fighter")
    export(fighter, "bare", loader=False)
    export(fighter, "layered", layers="hurt=2,hit=3+4", masks="none")
    export(_combo(fighter), "combo")
    for body in ("none", "static", "character", "rigid"):
        export(_slab(), f"slab_{body}", body=body)
    # Broken on purpose: shapes that stay on, and a root that forgets whom it has struck.
    export(fighter, "stuck")
    _edit(folder / "stuck.tscn", "disabled = not shape.visible", "disabled = false")
    export(fighter, "forgetful/fighter")
    _edit(folder / "forgetful" / f"hitbox_godot{version}.gd", "_struck[each[0]][key] = true", "pass")
    export(_folders(folder / "folders"), "folders")
    (folder / "hero_of_folders.tscn").write_text(_HERO[version])
    scripts = ["playing", "striking", "bodies", "released"]
    if version == 3:
        return run_scripts(3, folder, *scripts)
    export(fighter, "hero", body="character")
    export(open_document(folder / "ship.hitbox.json"), "ship")
    (folder / "manual").mkdir()
    for name, containing in SNIPPETS.items():
        (folder / "manual" / f"{name}.gd").write_text(snippet("godot", "gdscript", containing))
    _export_tiles(folder)
    if SHARED.is_dir():
        _export_public_tiles(folder)
        scripts.append("hills")
    proofs = _export_proofs(folder, export)
    return {**run_scripts(4, folder, *scripts, "standing", "tiles", "manual"), "proofs": proofs}


def _edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def _combo(fighter):
    """The fighter with events, a punch that hits twice, an arm of high priority and a loop of one step."""

    def changed(frame, zone):
        extra = {"near_arm": {"priority": 1}}.get(zone.name, {})
        if zone.name == "fist":
            zone = replace(zone, circles=((30, 35, 20),))
            extra = {"hit_group": 2, "damage": 3} if frame.name == "punch_3" else {}
        return replace(zone, properties={**zone.properties, **extra})

    frames = tuple(replace(f, zones=tuple(changed(f, zone) for zone in f.zones)) for f in fighter.frames)
    animations = [replace(a, events=EVENTS) if a.name == "kick" else a for a in fighter.animations]
    return replace(fighter, frames=frames, animations=(*animations, Animation("saw", (14,), (200,))))


def _folders(folder):
    """Frames in files of the same name, in a folder for each animation."""
    frames = []
    for name in ("idle", "run"):
        (folder / name).mkdir(parents=True)
        Image.new("RGBA", (8, 8)).save(folder / name / "0.png")
        frames.append(blank_frame(f"{name}_0", (8, 8), folder / name / "0.png"))
    return Document(tuple(frames), animations=(Animation("run", (1,), (100,), events=(Event(0, "step"),)),))


def _slab():
    """A solid block, with a one-way ledge on its right and a sensor on its left."""
    frame = blank_frame("slab", (96, 32))
    surface = {"friction": 0.25, "restitution": 0.125, "density": 4}
    frame = with_area(frame, Zone("block", properties=surface), shapely.box(-16, -8, 16, 8))
    frame = with_area(frame, Zone("ledge", "push", properties={"one_way": True}), shapely.box(24, 0, 40, 8))
    return Document((with_area(frame, Zone("aura", "sensor"), shapely.box(-40, -8, -24, 8)),))


def tile_document(folder, one_way=True):
    """Four tiles on a sheet with a margin and spacing. Each one's red is ten times its index."""
    sheet, frames = Image.new("RGBA", (40, 40)), []
    tiles = {
        "full": (Zone("ground", properties={"damage": 2}), shapely.box(0, -16, 16, 0)),
        "slope": (
            Zone("ground", properties={"damage": 0.5}),
            shapely.Polygon([(0, -16), (16, -16), (16, 0)]),
        ),
        "platform": (
            Zone("top", properties={"one_way": one_way, "friction": 0.25}),
            shapely.box(0, -4, 16, 0),
        ),
        "water": (Zone("water", "sensor"), shapely.box(0, -16, 16, -8)),
    }
    for index, (name, (zone, area)) in enumerate(tiles.items()):
        x, y = 1 + 18 * (index % 2), 3 + 19 * (index // 2)
        sheet.paste((10 * index, 0, 0, 255), (x, y, x + 16, y + 16))
        frame = replace(
            blank_frame(name, (16, 16), folder / "tiles.png"), origin=(0, 0), region=(x, y, 16, 16)
        )
        frames.append(replace(with_area(frame, zone, area), properties={"sound": f'"{name}"\n'}))
    sheet.save(folder / "tiles.png")
    return Document(tuple(frames))


def _export_tiles(folder):
    ground = tile_document(folder)
    slope = ground.frames[1]
    overhang = with_area(slope, Zone("ground"), shapely.Polygon([(0, 0), (16, -16), (16, 0)]))
    for name, document in {
        "ground": ground,
        "loose": ground.with_frame(1, replace(slope, flipped_x=True)),
        "two_way": tile_document(folder, one_way=False),
        "inverted": ground.with_frame(1, overhang),
    }.items():
        export_document(document, "godot4-tileset", folder / f"{name}.tres")


def _export_public_tiles(folder):
    art, traced = SHARED / "tiles" / "ground.png", folder / "public.hitbox.json"
    arguments = ["trace", str(art), "--tiles", "--grid", "64x64", "-o", str(traced)]
    assert CliRunner().invoke(cli, arguments).exit_code == 0
    export_document(open_document(traced), "godot4-tileset", folder / "public.tres")


def save_pictures(folder):
    """Writes images whose art is 8 by 4 pixels and red at its top left."""
    red, blue = Image.new("RGB", (8, 4), "red"), Image.new("RGB", (8, 4), "blue")
    for name in PLAIN:
        red.save(folder / name)
    red.save(folder / "animated.webp", save_all=True, append_images=[blue], lossless=True)
    red.save(folder / "webp.png", "WEBP", lossless=True)
    blue.save(folder / "poster.png", save_all=True, append_images=[red], default_image=True)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    red.resize((4, 8)).save(folder / "rotated.jpg", exif=exif)


def _export_proofs(folder, export):
    """Returns the document and the cases of each scene that `standing.gd` probes."""
    sheet, awkward = sheet_document(folder), awkward_document(folder)
    export(sheet, "sheet")
    export(awkward, "awkward")
    export(upside_down(sheet), "upside_down")
    export(sheet.with_frame(2, replace(sheet.frames[2], trim_offset=(6, 3))), "shifted")
    proofs = {
        "sheet": (sheet, make_cases(sheet)),
        "awkward": (awkward, make_cases(awkward, POSES[:1], step=5)),
        "upside_down": (sheet, make_cases(sheet, POSES[1:2])[:1]),
        "shifted": (sheet, make_cases(sheet, POSES[1:2])[2:3]),
    }
    save_pictures(folder)
    for name in MISREAD + PLAIN:
        export(Document((blank_frame("a", (8, 4), folder / name),)), name)
    cases = {scene: [_played(document, c) for c in asked] for scene, (document, asked) in proofs.items()}
    (folder / "cases.json").write_text(
        json.dumps({"cases": cases, "sampled": SAMPLED, "pictures": MISREAD + PLAIN}, ensure_ascii=False),
        encoding="utf-8",
    )
    return proofs


def _played(document, case):
    """Returns the case with an animation and a time that show its frame."""
    for each in document.animations:
        if case["frame"] in each.frames:
            ms = sum(each.durations_ms[: each.frames.index(case["frame"])]) + 1
            return {"animation": each.name, "ms": ms, **case}
    return {"animation": case["name"], "ms": 1, **case}
