import os
import struct
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor.art import images
from hitbox_editor.art.frames import art_hash, frame_hash, frame_image, is_stale
from hitbox_editor.art.images import read_image
from hitbox_editor.model import Point, blank_frame
from hitbox_editor.runtime.errors import HitboxError
from tests.importers.samples import padded, pixels, png, sprite

GREYS = [0, 85, 170, 255]
KEYED = pixels(Image.frombytes("LA", (4, 1), bytes([0, 255, 0, 0, 170, 255, 255, 255])))
"""Four greys, of which the second is transparent."""


def words(*values):
    return struct.pack(f">{len(values)}H", *values)


@pytest.mark.parametrize(
    "data",
    [
        png((4, 1), 2, 0, [bytes([0b00011011])], words(1)),
        png((4, 1), 4, 0, [bytes([0x05, 0xAF])], words(5)),
        png((4, 1), 8, 0, [bytes(GREYS)], words(85)),
        png((4, 1), 16, 0, [words(*(257 * g for g in GREYS))], words(257 * 85)),
        png((4, 1), 8, 2, [bytes(g for g in GREYS for _ in "rgb")], words(85, 85, 85)),
        png((4, 1), 16, 2, [words(*(256 * g + 9 for g in GREYS for _ in "rgb"))], words(*[256 * 85 + 9] * 3)),
        png((4, 1), 8, 4, [bytes(v for g in GREYS for v in (g, 255 * (g != 85)))]),
        png((4, 1), 16, 4, [words(*(v for g in GREYS for v in (257 * g, 65535 * (g != 85))))]),
        png((4, 1), 16, 6, [words(*(v for g in GREYS for v in (*[257 * g] * 3, 65535 * (g != 85))))]),
        png((4, 1), 8, 0, [bytes([0]), bytes([170]), bytes([85, 255])], words(85), interlaced=True),
    ],
    ids=["grey2", "grey4", "grey8", "grey16", "rgb8", "rgb16", "la8", "la16", "rgba16", "interlaced"],
)
def test_every_kind_of_png_gives_the_same_pixels(tmp_path, data):
    (tmp_path / "a.png").write_bytes(data)
    assert pixels(read_image(tmp_path / "a.png")) == KEYED


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("WEBP", {"lossless": True}),
        ("TGA", {}),
        ("TGA", {"rle": True}),
        ("TIFF", {}),
        ("DDS", {}),
        ("PNG", {}),
    ],
)
def test_the_content_decides_and_not_the_extension(tmp_path, kind, options):
    sprite(1).save(tmp_path / "a.JPG", kind, **options)
    assert pixels(read_image(tmp_path / "a.JPG")) == pixels(sprite(1))


def test_a_palette_with_alpha_and_a_bitmap(tmp_path):
    indexed = sprite(1).quantize()
    indexed.save(tmp_path / "a.png")
    assert pixels(read_image(tmp_path / "a.png")) == pixels(sprite(1))
    sprite(1).convert("RGB").save(tmp_path / "a.bmp")
    assert pixels(read_image(tmp_path / "a.bmp")) == pixels(sprite(1).convert("RGB"))


def test_a_jpeg_stands_as_its_orientation_tag_says(tmp_path):
    lying = Image.new("RGB", (32, 16))
    lying.paste("white", (0, 0, 16, 16))
    exif = Image.Exif()
    exif[0x0112] = 6
    lying.save(tmp_path / "a.jpg", exif=exif)
    image = read_image(tmp_path / "a.jpg")
    assert image.size == (16, 32) and image.getpixel((8, 4))[0] > 240 > 15 > image.getpixel((8, 28))[0]


def test_a_file_is_decoded_once_until_it_changes(tmp_path):
    path = tmp_path / "a.tga"
    sprite(1).save(path)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(read_image, [path] * 8)
    assert all(other is first for other in others)
    sprite(2).save(path)
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))
    assert pixels(read_image(path)) == pixels(sprite(2))


def test_the_cache_lets_go_of_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "CACHE_BYTES", 100_000)
    paths = [tmp_path / f"{name}.png" for name in "abc"]
    for path in paths:
        sprite(0, (100, 100)).save(path)
    a, b, _, _ = (read_image(paths[index]) for index in (0, 1, 0, 2))
    assert read_image(paths[0]) is a and read_image(paths[1]) is not b


def test_a_frame_is_a_copy_and_fails_plainly(tmp_path):
    frame = blank_frame("a", (24, 20), tmp_path / "a.png")
    with pytest.raises(HitboxError, match="no such file"):
        frame_image(frame)
    sprite(1).save(frame.image)
    frame_image(frame).paste("red", (0, 0, 9, 9))
    assert pixels(frame_image(frame)) == pixels(sprite(1))
    for change, cause in (
        ({"image": None}, "no image"),
        ({"image_frame": 1}, "no frame 1"),
        ({"size": (10**6, 10**6)}, "limit"),
    ):
        with pytest.raises(HitboxError, match=cause):
            frame_image(replace(frame, **change))


def test_the_art_hash_keeps_its_released_form():
    dot = Image.new("RGBA", (5, 4))
    dot.putpixel((3, 1), (1, 2, 3, 4))
    assert art_hash(dot) == "32048e47f619a2cc@3,1"


def test_the_art_hash_sees_only_what_shows():
    image, dirty, touched = sprite(1), sprite(1), sprite(1)
    dirty.putpixel((18, 5), (9, 9, 9, 0))
    touched.putpixel((18, 5), (0, 0, 0, 1))
    assert art_hash(image) == art_hash(dirty) != art_hash(touched)
    assert art_hash(padded(image, 3, 1)) == art_hash(image).replace("@4,4", "@7,5") != art_hash(image)


@pytest.mark.parametrize("offset", [(0, 0), (3, 2), (-6, 0), (20, 20)])
def test_the_quick_hash_is_the_hash(tmp_path, offset):
    sprite(1).save(tmp_path / "a.png")
    frame = replace(blank_frame("a", (30, 30), tmp_path / "a.png"), rotated=True, trim_offset=offset)
    assert frame_hash(frame) == art_hash(frame_image(frame))


def test_a_frame_is_stale_once_its_art_changes_even_outside_its_old_size(tmp_path):
    frame = blank_frame("a", (24, 20), tmp_path / "a.png")
    frame = replace(frame, art_hash=art_hash(sprite(1)), points=(Point("gun", (0, 0)),))
    longer = padded(sprite(1), right=6)
    longer.putpixel((27, 12), (1, 1, 1, 255))
    assert not is_stale(frame)
    for image, stale in ((sprite(1), False), (sprite(2), True), (padded(sprite(1), 3), True), (longer, True)):
        image.save(frame.image)
        images.forget_images()
        assert is_stale(frame) is stale


def test_a_gif_is_refused_at_the_limit_on_frames_without_reading_on(tmp_path, monkeypatch):
    monkeypatch.setattr("hitbox_editor.art.images.MAX_FRAMES", 50)
    head, frame = b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff", b",\0\0\0\0\1\0\1\0\0\2\2D\1\0"
    (tmp_path / "a.gif").write_bytes(head + frame * 60 + b",\0\0")
    with pytest.raises(HitboxError, match="more than the limit of 50 frames"):
        read_image(tmp_path / "a.gif")
