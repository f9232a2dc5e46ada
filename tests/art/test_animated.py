import pytest
from PIL import Image

from hitbox_editor.art.images import read_image
from hitbox_editor.importers import import_path
from tests.importers.samples import pixels, sprite


def dots(*alphas):
    image = Image.new("RGBA", (len(alphas), 1))
    image.putdata([(200, 0, 0, alpha) for alpha in alphas])
    return image


@pytest.mark.parametrize(
    ("disposal", "expected"), [(0, [255, 227, 255]), (1, [0, 170, 255]), (2, [0, 170, 255])]
)
def test_apng_frames_that_blend_keep_their_alpha(tmp_path, disposal, expected):
    path = tmp_path / "a.png"
    dots(255, 170, 0).save(path, save_all=True, append_images=[dots(0, 170, 255)], blend=1, disposal=disposal)
    assert list(read_image(path, 1).getchannel("A").tobytes()) == expected


@pytest.mark.parametrize("disposal", range(3))
@pytest.mark.parametrize("poster", [False, True])
def test_apng_frames_that_replace_are_as_they_were_saved(tmp_path, disposal, poster):
    first, *rest = images = [sprite(seed) for seed in range(4)]
    first.save(tmp_path / "a.png", save_all=True, append_images=rest, disposal=disposal, default_image=poster)
    for index, image in enumerate(images[poster:]):
        assert pixels(read_image(tmp_path / "a.png", index)) == pixels(image)


@pytest.mark.parametrize(
    ("name", "loop", "plays"),
    [
        ("a.gif", None, 1),
        ("a.gif", 2, 3),
        ("a.png", 2, 2),
        ("a.webp", 2, 2),
        ("a.gif", 0, 0),
        ("a.gif", 65535, 0),
    ],
)
def test_a_set_number_of_loops_is_written_out(tmp_path, name, loop, plays):
    options = {} if loop is None else {"loop": loop}
    sprite(0).save(tmp_path / name, save_all=True, append_images=[sprite(1)], duration=[50, 80], **options)
    imported = import_path(tmp_path / name)
    (animation,) = imported.document.animations
    assert (animation.frames, animation.durations_ms) == ((0, 1) * (plays or 1), (50, 80) * (plays or 1))
    assert animation.loop == (not plays) and bool(imported.warnings) == (loop == 65535)
