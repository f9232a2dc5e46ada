"""The adapter shows the editor's pixels, or refuses."""

import pytest
from PIL import Image

from hitbox_editor import authoring
from hitbox_editor.art.frames import frame_image
from hitbox_editor.runtime import HitboxError, load
from tests.importers.samples import pixels, sprite

pygame = pytest.importorskip("pygame")
from hitbox_editor.adapters.pygame_adapter import Sprites  # noqa: E402


def shown_and_expected(image):
    path = image.with_suffix(".hitbox.json")
    authoring.trace(image, path, shape="box")
    surfaces = Sprites(load(path)).frames
    shown = [
        Image.frombytes("RGBA", each.get_size(), pygame.image.tobytes(each, "RGBA")) for each in surfaces
    ]
    return shown, [frame_image(frame) for frame in authoring.open_document(path).frames]


def animated(path, **options):
    sprite(0).save(path, save_all=True, append_images=[sprite(1), sprite(2)], **options)
    return path


@pytest.mark.parametrize(("name", "options"), [("a.webp", {"lossless": True}), ("a.gif", {"disposal": 2})])
def test_animations_are_the_editors(tmp_path, name, options):
    shown, expected = shown_and_expected(animated(tmp_path / name, **options))
    assert list(map(pixels, shown)) == list(map(pixels, expected)) and len(shown) == 3


@pytest.mark.parametrize(
    ("name", "options"), [("a.png", {}), ("a.png", {"default_image": True}), ("a.gif", {"disposal": 3})]
)
def test_what_pygame_would_get_wrong_is_refused(tmp_path, name, options):
    with pytest.raises(HitboxError, match="export a PNG sheet"):
        shown_and_expected(animated(tmp_path / name, **options))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_an_orientation_is_applied(tmp_path, name, orientation):
    exif = Image.Exif()
    exif[0x010F], exif[0x0112], exif.endian = "maker", orientation, "<>"[orientation % 2]
    image = Image.new("RGB", (32, 16), "black")
    image.paste("white", (0, 0, 8, 8))
    image.save(tmp_path / name, exif=exif)
    (shown,), (expected,) = shown_and_expected(tmp_path / name)
    assert (
        len({(each.size, each.convert("L").point(lambda v: v > 127).getbbox()) for each in (shown, expected)})
        == 1
    )


@pytest.mark.parametrize(("name", "mode"), [("a.png", "RGB"), ("a.bmp", "RGB"), ("a.png", "P")])
def test_a_detected_colour_key_is_not_drawn(tmp_path, name, mode):
    image = Image.new("RGB", (10, 10), "magenta")
    image.paste((255, 0, 204), (3, 3, 7, 7))
    image.convert(mode).save(tmp_path / name)
    (shown,), (expected,) = shown_and_expected(tmp_path / name)
    assert pixels(shown) == pixels(expected) and shown.getbbox() == (3, 3, 7, 7)
