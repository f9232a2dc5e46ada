"""Small files in each format, written by the tests themselves."""

import json
import random
import struct
import zlib

from PIL import Image, ImageDraw


def sprite(seed, size=(24, 20)):
    """Lopsided art that differs for each seed, with room around it."""
    rng = random.Random(seed)
    width, height = size
    image = Image.new("RGBA", size)
    draw = ImageDraw.Draw(image)
    draw.rectangle((4, 3 + seed % 2, width // 2, height - 4), (*rng.randbytes(3), 255))
    draw.rectangle((4, height - 9, width - 4 - seed % 3, height - 4), (*rng.randbytes(3), 255))
    draw.point((5, height - 5), (*rng.randbytes(3), 200))
    return image


def padded(image, left=0, top=0, right=0, bottom=0):
    return image.crop((-left, -top, image.width + right, image.height + bottom))


def pixels(image):
    """Comparable, whatever colour lies under zero alpha."""
    data = image.convert("RGBA").tobytes()
    return image.size, b"".join(data[i : i + 4] if data[i + 3] else bytes(4) for i in range(0, len(data), 4))


def grid_sheet(images, columns, margin=0, spacing=0):
    width, height = images[0].size
    rows = -(-len(images) // columns)
    size = (columns * (width + spacing), rows * (height + spacing))
    sheet = Image.new("RGBA", tuple(side - spacing + 2 * margin for side in size))
    for index, image in enumerate(images):
        row, column = divmod(index, columns)
        sheet.paste(image, (margin + column * (width + spacing), margin + row * (height + spacing)))
    return sheet


def write_json(path, data):
    path.write_text(json.dumps(data, indent=1), encoding="utf-8")
    return path


def pack(path, images, trim=True, rotate=False):
    """Write a sheet of {name: image}, and give its frames in TexturePacker's hash layout."""
    sheet = Image.new(
        "RGBA", (sum(max(i.size) + 1 for i in images.values()), max(max(i.size) for i in images.values()))
    )
    frames, x = {}, 0
    for name, image in images.items():
        box = image.getbbox() if trim else (0, 0, *image.size)
        art = image.crop(box)
        frames[name] = {
            "frame": {"x": x, "y": 0, "w": art.width, "h": art.height},
            "rotated": rotate,
            "spriteSourceSize": {"x": box[0], "y": box[1], "w": art.width, "h": art.height},
            "sourceSize": {"w": image.width, "h": image.height},
        }
        art = art.transpose(Image.Transpose.ROTATE_270) if rotate else art
        sheet.paste(art, (x, 0))
        x += art.width + 1
    sheet.save(path)
    return frames


def texturepacker(path, images, layout="hash", meta=(), **packing):
    image = path.with_suffix(".png")
    frames = pack(image, images, **packing)
    if layout != "hash":
        frames = [{"filename": name, **entry} for name, entry in frames.items()]
    if layout == "textures":
        return write_json(path, {"textures": [{"image": image.name, "frames": frames}]})
    return write_json(path, {"frames": frames, "meta": {"image": image.name, **dict(meta)}})


def aseprite_json(path, images, tags=(), slices=()):
    meta = {"app": "https://www.aseprite.org/", "frameTags": list(tags), "slices": list(slices)}
    named = {f"{path.stem} {index}.aseprite": image for index, image in enumerate(images)}
    data = json.loads(texturepacker(path, named, "array", meta).read_text())
    for index, entry in enumerate(data["frames"]):
        entry["duration"] = 50 + 10 * index
    return write_json(path, data)


def slice_of(name, *keys, **more):
    """Each key is (frame, x, y, w, h), and then perhaps a pivot's x and y."""
    rows = [
        {"frame": key[0], "bounds": dict(zip("xywh", key[1:5], strict=True))}
        | ({"pivot": {"x": key[5], "y": key[6]}} if len(key) > 5 else {})
        for key in keys
    ]
    return {"name": name, "keys": rows, **more}


def starling(path, images, **packing):
    lines = ["<!-- before the declaration -->", '<?xml version="1.0" encoding="UTF-8"?>']
    lines.append(f'<TextureAtlas imagePath="{path.stem}.png">')
    for name, entry in pack(path.with_suffix(".png"), images, **packing).items():
        box, trim, size = entry["frame"], entry["spriteSourceSize"], entry["sourceSize"]
        width, height = (box["h"], box["w"]) if entry["rotated"] else (box["w"], box["h"])
        lines.append(
            f'<SubTexture name="{name}" x="{box["x"]}" y="0" width="{width}" height="{height}" '
            f'rotated="{str(entry["rotated"]).lower()}" frameX="{-trim["x"]}" frameY="{-trim["y"]}" '
            f'frameWidth="{size["w"]}" frameHeight="{size["h"]}"/>'
        )
    path.write_text("\n".join([*lines, "</TextureAtlas>"]), encoding="utf-8")
    return path


TILESET_XML = """<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ships" tilewidth="24" tileheight="20" margin="1" spacing="2" columns="2">
 <image source="tiles.png" width="52" height="44"/>
 <tile id="1" type="enemy">
  <properties><property name="score" type="int" value="50"/></properties>
  <objectgroup>
   <object id="1" name="wing" type="hurt" x="4" y="3">
    <properties><property name="damage" type="float" value="1.5"/></properties>
    <polygon points="0,0 8,0 8,8 16,8 16,14 0,14"/>
   </object>
   <object id="2" name="mast" x="10" y="2" width="8" height="4" rotation="90"/>
   <object id="3" name="gun" x="20" y="12" rotation="30"><point/></object>
   <object id="4" name="eye" x="2" y="2" width="6" height="6"><ellipse/></object>
   <object id="5" name="belly" x="2" y="10" width="12" height="6"><ellipse/></object>
   <object id="6" template="block.tx" x="1" y="1"/>
  </objectgroup>
  <animation><frame tileid="1" duration="80"/><frame tileid="3" duration="120"/></animation>
 </tile>
</tileset>
"""
_WING = [(0, 0), (8, 0), (8, 8), (16, 8), (16, 14), (0, 14)]
TILESET_JSON = {
    "type": "tileset",
    "name": "ships",
    "tilewidth": 24,
    "tileheight": 20,
    "margin": 1,
    "spacing": 2,
    "columns": 2,
    "image": "tiles.png",
    "imagewidth": 52,
    "imageheight": 44,
    "tiles": [
        {
            "id": 1,
            "class": "enemy",
            "properties": [{"name": "score", "type": "int", "value": 50}],
            "objectgroup": {
                "objects": [
                    {"name": "wing", "type": "hurt", "x": 4, "y": 3}
                    | {"polygon": [{"x": x, "y": y} for x, y in _WING]}
                    | {"properties": [{"name": "damage", "type": "float", "value": 1.5}]},
                    {"name": "mast", "x": 10, "y": 2, "width": 8, "height": 4, "rotation": 90},
                    {"name": "gun", "x": 20, "y": 12, "rotation": 30, "point": True},
                    {"name": "eye", "x": 2, "y": 2, "width": 6, "height": 6, "ellipse": True},
                    {"name": "belly", "x": 2, "y": 10, "width": 12, "height": 6, "ellipse": True},
                    {"template": "block.tj", "x": 1, "y": 1},
                ]
            },
            "animation": [{"tileid": 1, "duration": 80}, {"tileid": 3, "duration": 120}],
        }
    ],
}


def tileset(path):
    grid_sheet([sprite(seed) for seed in range(4)], 2, 1, 2).save(path.with_name("tiles.png"))
    if path.suffix == ".tsx":
        path.with_name("block.tx").write_text(
            '<template><object type="wall" width="5" height="3"/></template>'
        )
        path.write_text(TILESET_XML, encoding="utf-8")
        return path
    write_json(path.with_name("block.tj"), {"object": {"type": "wall", "width": 5, "height": 3}})
    return write_json(path, TILESET_JSON)


def _chunk(kind, layout, *values, tail=b""):
    body = struct.pack("<" + layout, *values) + tail
    return struct.pack("<IH", len(body) + 6, kind) + body


def _text(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def layer(name="art", flags=1, kind=0, depth=0, blend=0, opacity=255):
    tail = _text(name) + (bytes(4) if kind == 2 else b"")
    return _chunk(0x2004, "HHH4xHB3x", flags, kind, depth, blend, opacity, tail=tail)


def cel(image, on=0, at=(0, 0), opacity=255, z=0, size=None):
    """`image` may be compressed bytes instead, with the `size` that they claim."""
    data = image if size else zlib.compress(image.tobytes())
    return _chunk(0x2005, "HhhBHh5xHH", on, *at, opacity, 2, z, *(size or image.size), tail=data)


def linked_cel(frame, on=0):
    return _chunk(0x2005, "HhhBHh5xH", on, 0, 0, 255, 1, 0, frame)


X_FLIP, Y_FLIP, DIAGONAL_FLIP = 0x20000000, 0x40000000, 0x80000000


def tile_cel(tiles, on=0):
    masks = (0x1FFFFFFF, X_FLIP, Y_FLIP, DIAGONAL_FLIP)
    data = zlib.compress(struct.pack(f"<{len(tiles)}I", *tiles))
    return _chunk(0x2005, "HhhBHh5xHHHIIII10x", on, 0, 0, 255, 3, 0, len(tiles), 1, 32, *masks, tail=data)


def tileset_chunk(tile):
    data = zlib.compress(bytes(len(tile.tobytes())) + tile.tobytes())
    return _chunk(
        0x2023, "IIIHH16x", 0, 2, 2, *tile.size, tail=_text("") + struct.pack("<I", len(data)) + data
    )


def palette_chunk(colours):
    entries = b"".join(bytes(2) + bytes(colour) for colour in colours)
    return _chunk(0x2019, "III8x", len(colours), 0, len(colours) - 1, tail=entries)


def tags_chunk(*tags):
    """Each is (name, first, last, direction, repeat)."""
    rows = b"".join(struct.pack("<HHBH10x", *numbers) + _text(name) for name, *numbers in tags)
    return _chunk(0x2018, "H8x", len(tags), tail=rows)


def slice_chunk(name, box, pivot=None):
    key = struct.pack("<IiiII", 0, *box) + (struct.pack("<ii", *pivot) if pivot else b"")
    return _chunk(0x2022, "II4x", 1, 2 if pivot else 0, tail=_text(name) + key)


def user_data(text):
    return _chunk(0x2020, "I", 1, tail=_text(text))


def typed_user_data(values):
    """`values` has each property's type and value as bytes. An extension's properties come first."""
    own = struct.pack("<II", 0, len(values)) + b"".join(_text(name) + data for name, data in values.items())
    maps = struct.pack("<II", 7, 1) + _text("theirs") + struct.pack("<HB", 1, 1) + own
    return _chunk(0x2020, "III", 4, len(maps) + 8, 2, tail=maps)


def aseprite(path, frames, size=(24, 20), depth=32):
    """`frames` has a list of chunks for each frame."""
    body = b""
    for index, chunks in enumerate(frames):
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, 0, 50 + 10 * index, len(chunks)) + data
    header = struct.pack("<IHHHHHIH", 128 + len(body), 0xA5E0, len(frames), *size, depth, 1, 100)
    path.write_bytes(header.ljust(128, b"\0") + body)
    return path


def png(size, depth, colour_type, rows, key=None, interlaced=False):
    """A PNG of kinds that Pillow does not write. `rows` are the scanlines' bytes."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return b"".join(
        (
            b"\x89PNG\r\n\x1a\n",
            chunk(b"IHDR", struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, interlaced)),
            chunk(b"tRNS", key) if key else b"",
            chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))),
            chunk(b"IEND", b""),
        )
    )


def one_of_each(folder):
    """A file of every format that the importers read."""
    images = [sprite(seed) for seed in range(3)]
    named = {f"walk_{index}": image for index, image in enumerate(images)}
    tags = [{"name": "walk", "from": 0, "to": 2, "direction": "pingpong", "repeat": "2"}]
    slices = [
        slice_of("hurtbox", (0, 4, 3, 8, 14, 2, 2), (2, 5, 3, 8, 14), data='{"armour": 2}', color="#ff0000ff")
    ]
    first = [
        *(palette_chunk([(0, 0, 0, 0), (9, 9, 9, 255)]), tileset_chunk(images[0].crop((4, 8, 12, 16)))),
        *(layer("group", kind=1), layer(depth=1, opacity=200), layer("tiles", kind=2)),
        *(tags_chunk(("walk", 0, 2, 2, 2)), user_data("fast"), slice_chunk("body", (4, 3, 8, 14), (2, 2))),
        typed_user_data({"list": struct.pack("<HIHHfHii", 17, 2, 0, 11, 0.5, 14, 1, 2)}),
        *(layer("hitbox", flags=0), cel(Image.new("RGBA", (3, 4), "red"), 3, (14, 2))),
        *(cel(images[0], 1), tile_cel([1, 1 | X_FLIP], 2)),
    ]
    for name in ("moving.gif", "moving.png", "moving.webp"):
        images[0].save(
            folder / name,
            save_all=True,
            append_images=images[1:],
            duration=70,
            loop=0,
            disposal=2 if "gif" in name else 0,
        )
    for name in ("still.png", "still.tga", "still.bmp"):
        images[0].save(folder / name)
    return [
        texturepacker(folder / "hash.json", named, rotate=True, meta={"related_multi_packs": ["hash.json"]}),
        texturepacker(folder / "pages.json", named, "textures"),
        aseprite_json(folder / "export.json", images, tags, slices),
        starling(folder / "atlas.xml", named, rotate=True),
        tileset(folder / "ships.tsx"),
        tileset(folder / "ships.tsj"),
        aseprite(folder / "hero.aseprite", [first, [cel(images[1], 1)], [linked_cel(0, 1)]]),
        *(
            folder / name
            for name in ("moving.gif", "moving.png", "moving.webp", "still.png", "still.tga", "still.bmp")
        ),
    ]
