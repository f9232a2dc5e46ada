"""Small files in the formats of engines and shape editors. Each writer takes {name: image}."""

import json
import plistlib

from PIL import Image

from tests.importers import samples
from tests.importers.samples import pack, sprite, write_json

WALK = {f"walk_{number}": sprite(number) for number in range(3)}
ELL = [(4, 3), (12, 3), (12, 11), (20, 11), (20, 17), (4, 17)]
"""An outline of area 160 on a sprite, in image pixels."""
ELL_PIECES = [[(4, 3), (12, 3), (12, 11), (4, 11)], [(4, 11), (12, 11), (20, 11), (20, 17), (4, 17)]]


def _boxes(path, images, **packing):
    """Packs a sheet, and yields each name, upright box, top-left trim and untrimmed size."""
    for name, entry in pack(path, images, **packing).items():
        box, trim, size = entry["frame"], entry["spriteSourceSize"], entry["sourceSize"]
        yield name, tuple(box[key] for key in "xywh"), (trim["x"], trim["y"]), (size["w"], size["h"])


def libgdx(path, images, *, older=False, degrees=0):
    """Each image is on a page of its own. A name's final number is its index."""
    lines = []
    for page, (name, image) in enumerate(images.items()):
        left, _, _, bottom = box = image.getbbox()
        art, sheet = image.crop(box), Image.new("RGBA", (40, 40))
        sheet.paste(art.rotate(degrees, expand=True), (3, 2))
        sheet.save(path.with_name(file := f"{path.name.partition('.')[0]}{page + 1 if page else ''}.png"))
        name, _, index = name.partition("_")
        rotate = {0: "false", 90: "true"}[degrees] if older else degrees
        size, offset = f"{art.width}, {art.height}", f"{left}, {image.height - bottom}"
        full = f"{image.width}, {image.height}"
        fields = ["xy: 3, 2", f"size: {size}", f"orig: {full}", f"offset: {offset}"]
        fields = fields if older else [f"bounds:3,2,{size}", f"offsets:{offset},{full}"]
        lines += ["", file, "size: 40,40", "filter: Nearest,Nearest", name]
        lines += [f"  {field}" for field in (f"rotate: {rotate}", *fields, f"index: {index or -1}")]
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return path


def cocos(path, images, version=2, *, rotate=False, binary=False, **more):
    frames = {}
    for name, (x, y, w, h), (left, top), size in _boxes(path.with_suffix(".png"), images, rotate=rotate):
        dx, dy = left + w / 2 - size[0] / 2, size[1] / 2 - top - h / 2
        texts = (f"{{{{{x},{y}}},{{{w},{h}}}}}", f"{{{dx}, {dy}}}", f"{{{size[0]},{size[1]}}}", rotate)
        keys, values = {
            0: ("x y width height offsetX offsetY originalWidth originalHeight", (x, y, w, h, dx, dy, *size)),
            1: ("frame offset sourceSize", texts[:3]),
            2: ("frame offset sourceSize rotated", texts),
            3: (
                "textureRect spriteOffset spriteSourceSize textureRotated spriteSize",
                (*texts, f"{{{w},{h}}}"),
            ),
        }[version]
        frames[name] = dict(zip(keys.split(), values, strict=True)) | more
    meta = {"metadata": {"format": version, "textureFileName": f"{path.stem}.png"}} if version else {}
    kind = plistlib.FMT_BINARY if binary else plistlib.FMT_XML
    path.write_bytes(plistlib.dumps({"frames": frames, **meta}, fmt=kind))
    return path


def godot(path, images, node=""):
    """One animation, `walk`, at 10 frames a second, whose second step lasts 1.5 times as long."""
    is_scene = path.suffix == ".tscn"
    text = "[gd_scene format=3]\n" if is_scene else '[gd_resource type="SpriteFrames" format=3]\n'
    text += f'\n[ext_resource type="Texture2D" uid="uid://b1" path="res://{path.stem}.png" id="1_a"]\n'
    steps = []
    for name, box, trim, size in _boxes(path.with_suffix(".png"), images):
        text += f'\n[sub_resource type="AtlasTexture" id="{name}"]\natlas = ExtResource("1_a")\n'
        text += f"region = Rect2{box}\nmargin = Rect2{(*trim, size[0] - box[2], size[1] - box[3])}\n"
        steps.append(
            f'{{\n"duration": {1.5 if len(steps) == 1 else 1.0},\n"texture": SubResource("{name}")\n}}'
        )
    text += '\n[sub_resource type="SpriteFrames" id="frames"]\n' if is_scene else "\n[resource]\n"
    text += f'animations = [{{\n"frames": [{", ".join(steps)}],\n'
    text += '"loop": true,\n"name": &"walk",\n"speed": 10.0\n}]\n'
    if is_scene:
        text += '\n[node name="Hero" type="AnimatedSprite2D" groups=["a"]]\n; a comment (\n'
        text += 'editor_description = "Lines ]\n[node name=\\"no\\"]"\nlist = Array[int]([1])\n'
        text += f'sprite_frames = SubResource("frames")\n{node}'
    path.write_text(text, encoding="utf-8")
    return path


def unity(path, images, alignment=0, rings=(ELL,)):
    """The sprites lie one below the other, from the top. The first has the rings as its physics shape."""
    sheet = samples.grid_sheet(list(images.values()), 1, margin=1)
    sheet.save(path.with_suffix(""))
    text = (
        "fileFormatVersion: 2\nguid: 00e1\nTextureImporter:\n  spriteMode: 2\n  spriteSheet:\n    sprites:\n"
    )
    for index, name in enumerate(images):
        text += (
            f"    - name: {name}\n      rect:\n        x: 1\n        y: {sheet.height - 21 - 20 * index}\n"
        )
        text += f"        width: 24\n        height: 20\n      alignment: {alignment}\n"
        text += "      pivot: {x: 0.25, y: 0.1}\n      physicsShape:" + (" []\n" if index else "\n")
        for ring in () if index else rings:
            text += "      - " + "        ".join(f"- {{x: {u - 12}, y: {10 - v}}}\n" for u, v in ring)
    path.write_text(text + "  userData: \n", encoding="utf-8")
    return path


def physics_editor(path, names):
    pieces = [[{"x": u, "y": v} for u, v in piece] for piece in ELL_PIECES]
    fixtures = [
        {"label": "", "isSensor": False, "vertices": pieces},
        {"label": "eye", "isSensor": True, "circle": {"x": 8, "y": 6, "radius": 2}},
    ]
    body = {
        "type": "fromPhysicsEditor",
        "isStatic": True,
        "friction": 0.10000000149011612,
        "fixtures": fixtures,
    }
    return write_json(path, {"generator_info": "PhysicsEditor", **dict.fromkeys(names, body)})


def body_editor(path, image, key="polygons"):
    def fractions(*ring):
        return [{"x": u / 24, "y": (20 - v) / 24} for u, v in ring]

    polygons = {
        "polygons": [fractions(*piece) for piece in ELL_PIECES],
        "circles": [{"cx": 0.75, "cy": 0.625, "r": 0.125}],
    }
    circle = {"type": "CIRCLE", "vertices": fractions((18, 5), (21, 5))}
    shapes = {"shapes": [{"type": "POLYGON", "vertices": fractions(*ELL)}, circle]}
    body = {"name": "hero", "imagePath": image, "origin": fractions((6, 18))[0], **shapes}
    return write_json(path, {"rigidBodies": [body | (polygons if key == "polygons" else {})]})


def tiled_map(path, *others):
    """Embeds the sample tileset, and then the others: text for XML, or objects for JSON."""
    is_xml = path.suffix == ".tmx"
    text = samples.tileset(path.with_name("embedded.tsx" if is_xml else "embedded.tsj")).read_text()
    if not is_xml:
        return write_json(path, {"tilewidth": 24, "layers": [], "tilesets": [json.loads(text), *others]})
    tilesets = text[text.index("<tileset") :] + "".join(others)
    path.write_text(f'<map tilewidth="24">{tilesets}<layer><data>1</data></layer></map>')
    return path


def one_of_each(folder):
    """A text file of each of these formats."""
    sprite(0).save(folder / "lone.png")
    return [
        libgdx(folder / "older.atlas", WALK, older=True, degrees=90),
        libgdx(folder / "newer.atlas", WALK, degrees=270),
        cocos(folder / "zero.plist", WALK, 0),
        cocos(folder / "three.plist", WALK, 3, rotate=True, anchor="{0.5,0}", aliases=[]),
        godot(folder / "frames.tres", WALK),
        godot(folder / "scene.tscn", WALK, "offset = Vector2(1, -2)\ncentered = false\n"),
        unity(folder / "unity.png.meta", WALK, 9),
        physics_editor(folder / "matter.json", ["lone", "walk_1", "lost"]),
        body_editor(folder / "bodies.json", "lone.png"),
        tiled_map(folder / "level.tmx"),
        tiled_map(folder / "level.tmj"),
    ]
