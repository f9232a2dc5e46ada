import itertools
import weakref
from dataclasses import replace

import numpy as np
import pygame
import pytest
import shapely
from PIL import Image

from hitbox_editor.adapters.pygame_adapter import Camera, Sprites, draw_hull
from hitbox_editor.art.frames import frame_image
from hitbox_editor.geometry.mesh import to_hull, with_area
from hitbox_editor.model import Document, Frame, Zone
from hitbox_editor.runtime import Body, Hitbox, HitboxError, load
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.inputs import SAMPLES

BLOCKS = {"red": (4, 3, 14, 27), "blue": (14, 17, 37, 27)}


@pytest.fixture(params=["plain", "packed", "flipped"])
def ell(request, tmp_path):
    """An L in two colours, with a zone for each and an off-centre origin."""
    art = Image.new("RGBA", (41, 30))
    frame = Frame("ell", art.size, (9, 25), tmp_path / "ell.png")
    for colour, box in BLOCKS.items():
        art.paste(colour, box)
        frame = with_area(frame, Zone(colour), to_hull(frame, shapely.box(*box)))
    if request.param == "packed":
        turned = art.crop((4, 3, 37, 27)).transpose(Image.Transpose.ROTATE_270)
        art = Image.new("RGBA", (50, 50), "green")
        art.paste(turned, (7, 5))
        frame = replace(frame, region=(7, 5, *turned.size), rotated=True, trim_offset=(4, 3))
    if request.param == "flipped":
        art = art.crop((2, 1, 41, 30)).transpose(Image.Transpose.TRANSVERSE)
        frame = replace(frame, rotated=True, flipped_x=True, trim_offset=(2, 1))
    art.save(frame.image)
    save_document(Document((frame,)), tmp_path / "ell.hitbox.json")
    return tmp_path / "ell.hitbox.json"


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("y_axis", ["down", "up"])
def test_the_art_lies_on_its_zones(ell, y_axis, smooth):
    hitbox = load(ell, y_axis=y_axis, scale=(0.5, 0.25))
    sprites, camera = Sprites(hitbox, smooth=smooth), Camera(zoom=4, y_axis=y_axis, x=-7, y=11)
    for angle, flip_x, flip_y in itertools.product((0, 90, 37, -160.3), (False, True), (False, True)):
        body = Body(hitbox, *camera.to_world(160, 160), angle, 2, flip_x, flip_y)
        screen = pygame.Surface((320, 320))
        sprites.draw(screen, body, camera)
        pixels = pygame.surfarray.array3d(screen)
        for name, channel in (("red", 0), ("blue", 2)):
            zone = shapely.Polygon([camera.to_screen(*corner) for corner in body.polygons()[name][0]])
            drawn = np.argwhere(pixels[..., channel] > 127) + 0.5
            assert shapely.Point(drawn.mean(axis=0)).distance(zone.centroid) < 1
            assert shapely.contains_xy(zone.buffer(1.5), drawn).all()
            assert len(drawn) == pytest.approx(zone.area, rel=0.06)


def test_rotated_images_are_reused_up_to_a_bound():
    ship = load(SAMPLES / "ship.hitbox.json", y_axis="down")

    def spin(sprites):
        return [sprites.placed(Body(ship, angle, 0, angle))[0] for angle in range(360)]

    roomy, tight, coarse = Sprites(ship), Sprites(ship, cache_mb=1), Sprites(ship, angle_step=45)
    assert spin(roomy) == spin(roomy) and len(set(spin(roomy))) == 360
    assert len(set(spin(coarse))) == 8
    refs = [weakref.ref(each) for each in spin(tight)]
    kept = [ref() for ref in refs if ref()]
    assert 0.9e6 < sum(4 * image.get_width() * image.get_height() for image in kept) <= 1e6
    assert list(map(pygame.image.tobytes, spin(tight), ["RGBA"] * 360)) == [
        pygame.image.tobytes(each, "RGBA") for each in spin(roomy)
    ]
    for options in ({"angle_step": 0}, {"angle_step": "1"}, {"cache_mb": -1}, {"cache_mb": None}):
        with pytest.raises(HitboxError, match=next(iter(options))):
            Sprites(ship, **options)


def test_a_sheet_is_cut_as_the_editor_cuts_it():
    path = SAMPLES / "fighter.hitbox.json"
    for surface, frame in zip(Sprites(load(path)).frames, open_document(path).frames, strict=True):
        assert pygame.image.tobytes(surface, "RGBA") == frame_image(frame).tobytes()


def test_each_frame_of_a_gif_is_its_own_picture(tmp_path):
    red, blue = (Image.new("RGB", (4, 4), colour) for colour in ("red", "blue"))
    red.save(tmp_path / "a.gif", save_all=True, append_images=[blue])
    frames = tuple(Frame(str(i), (4, 4), (2, 2), tmp_path / "a.gif", image_frame=i) for i in range(2))
    save_document(Document(frames), tmp_path / "a.hitbox.json")
    colours = [surface.get_at((1, 1)) for surface in Sprites(load(tmp_path / "a.hitbox.json")).frames]
    assert colours == [pygame.Color("red"), pygame.Color("blue")]


def test_hulls_and_bounds_are_drawn_where_the_body_is():
    screen = pygame.Surface((60, 60))
    draw_hull(screen, Body(Hitbox.box(20, 10), 15, 15, 90), Camera(zoom=2), lit={"hull"})
    assert screen.get_at((20, 30)) == screen.get_at((30, 10)) == pygame.Color("white")
    assert screen.get_at((30, 30)) == screen.get_at((10, 30)) == pygame.Color("black")
    draw_hull(screen, Body(Hitbox.circle(25), 30, 30), bounds=True)
    assert screen.get_at((5, 5)) != pygame.Color("black")
    draw_hull(screen, Body(Hitbox.segment(0, 0, 9, 0), 1, 1))
    assert screen.get_at((4, 1)) != pygame.Color("black")


def test_mistakes_are_named(ell):
    hitbox = load(ell)
    with pytest.raises(HitboxError, match='load it with y_axis="down"'):
        Sprites(hitbox).draw(pygame.Surface((9, 9)), Body(hitbox))
    with pytest.raises(HitboxError, match="1 frames, but 0 surfaces"):
        Sprites(hitbox, [])
    ell.with_name("ell.png").write_bytes(b"not a picture")
    with pytest.raises(HitboxError, match=r"ell\.png: frame 'ell': pygame cannot read"):
        Sprites(hitbox)
    with pytest.raises(HitboxError, match="no such file"):
        Sprites(hitbox, folder=ell.parent / "elsewhere")
