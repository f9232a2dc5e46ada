"""The documents that are exported in the proofs."""

from dataclasses import replace

import shapely
from PIL import Image, ImageOps
from shapely import affinity

from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.model import Animation, Document, Point, Zone, blank_frame

SIZE = (64, 48)
CROP = (6, 2, 60, 46)
AWKWARD = [
    "a\"b'c",
    "<&>]]>",
    "../../x",
    "a:b",
    "a/b",
    "a_b",
    "two\nlines\r\t",
    "крыло 🚀",
    "back\\slash\\",
    '"]) os.exit(3) --[[',
    "__proto__",
    "Sprite",
    "end",
    " %s@x. ",
]


def picture(index=0):
    """Each pixel's colour is its place in the untrimmed frame, and the frame's index."""
    image = Image.new("RGBA", SIZE)
    for v in range(CROP[1], CROP[3]):
        for u in range(CROP[0], CROP[2]):
            image.putpixel((u, v), (u, v, index, 255))
    return image


def _zone(frame, zone, area):
    """The area is in image pixels."""
    return with_area(
        frame, zone, affinity.affine_transform(area, (1, 0, 0, -1, -frame.origin[0], frame.origin[1]))
    )


def _figure(name, origin=(32, 24), reach=0):
    """An L of a mast and a deck with a hole, a sensor with a circle that overlaps both, and a muzzle."""
    frame = replace(blank_frame(name, SIZE), origin=origin)
    mast = shapely.Polygon([(8, 4), (24, 4), (17, 15), (24, 28), (8, 28)])
    deck = shapely.box(8, 28, 52 + reach, 44).difference(shapely.box(30, 32, 42, 40))
    frame = _zone(frame, Zone("mast", properties={"damage": 2 + reach, "note": "weak", "on": True}), mast)
    frame = _zone(frame, Zone("deck", "push", properties={"factor": 0.5}), deck)
    radar = Zone("radar", "sensor", circles=((*frame.to_hull(48, 10 + reach), 6),))
    frame = _zone(frame, radar, shapely.Polygon([(12, 20), (28, 24), (14, 36)]))
    return frame.with_point(Point("gun", frame.to_hull(52 + reach, 36), 30 + reach, properties={"rate": 3}))


def sheet_document(folder):
    """The figure plain, trimmed with its origin off centre, and packed on its side; and some hard frames."""
    corner = _zone(blank_frame("corner", SIZE), Zone("mast"), shapely.Polygon([(6, 2), (22, 2), (6, 14)]))
    symmetric = _zone(blank_frame("symmetric", SIZE), Zone("mast"), shapely.box(8, 4, 24, 28))
    disc = blank_frame("disc", SIZE).with_zone(Zone("deck", "hurt", circles=((-14, 9, 7),)))
    frames = [_figure("plain"), _figure("trimmed", (20, 41), 3), _figure("turned", (40.5, 10), 6)]
    frames += [corner, symmetric, disc, blank_frame("empty", SIZE)]
    sheet, path = Image.new("RGBA", (70 * len(frames), 60)), folder / "sheet.png"
    for index, frame in enumerate(frames):
        art, is_trimmed = picture(index), frame.name in ("trimmed", "turned")
        art = art.crop(CROP) if is_trimmed else art
        flipped_x, flipped_y = frame.name in ("turned", "corner"), frame.name == "symmetric"
        art = ImageOps.mirror(art) if flipped_x else ImageOps.flip(art) if flipped_y else art
        art = art.transpose(Image.Transpose.ROTATE_270) if frame.name == "turned" else art
        sheet.paste(art, (70 * index + 1, 2))
        frames[index] = replace(
            frame,
            image=path,
            region=(70 * index + 1, 2, *art.size),
            rotated=frame.name == "turned",
            flipped_x=flipped_x,
            flipped_y=flipped_y,
            trim_offset=CROP[:2] if is_trimmed else None,
        )
    sheet.save(path)
    walk = Animation("walk", (0, 1, 6, 2, 1), (100, 50, 25, 200, 125))
    once = Animation("once", (3, 4), (80, 80), loop=False)
    return Document(tuple(frames), (walk, once))


def awkward_document(folder, names=AWKWARD):
    """Every name, kind and property is one that could break a file."""
    picture().save(folder / "art & 'co' я.png")
    frame = blank_frame(names[0], SIZE, folder / "art & 'co' я.png")
    for place, name in enumerate(names):
        x, y = 15 * (place % 4), 11 * (place // 4)
        frame = _zone(frame, Zone(name, name, properties={name: name}), shapely.box(x, y, x + 12, y + 9))
        frame = frame.with_point(Point(name, (place, -place), 10 * place, name))
    frames = [replace(frame, name=name, zones=frame.zones[place:]) for place, name in enumerate(names)]
    animations = (Animation(name, (place,), (100,)) for place, name in enumerate(names))
    return Document(tuple(frames), tuple(animations))


def upside_down(document):
    """What an exporter that got the y axis wrong would make of the hulls."""

    def flip(frame):
        zones = (
            replace(
                zone,
                triangles=tuple((a, c, b) for a, b, c in zone.triangles),
                circles=tuple((x, -y, radius) for x, y, radius in zone.circles),
            )
            for zone in frame.zones
        )
        vertices = {vertex: (x, -y) for vertex, (x, y) in frame.vertices.items()}
        return replace(frame, vertices=vertices, zones=tuple(zones))

    return replace(document, frames=tuple(map(flip, document.frames)))
