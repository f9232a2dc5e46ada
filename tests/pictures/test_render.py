import io
from dataclasses import replace

import pytest
import shapely
from click.testing import CliRunner
from PIL import Image, ImageColor, ImageSequence

from hitbox_editor.cli.group import cli
from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.model import Animation, Point, Zone, blank_frame
from hitbox_editor.pictures import contact_sheet, gif_bytes
from hitbox_editor.pictures.panel import draw_panel, view_of
from hitbox_editor.pictures.style import INK, elided, text_width
from hitbox_editor.storage.hitbox_file import open_document
from tests.importers.samples import sprite
from tests.inputs import SAMPLES

FRAMES = [blank_frame(f"f{number}", (8, 8)) for number in range(3)]


def render(*words):
    return CliRunner().invoke(cli, ["render", *map(str, words)], catch_exceptions=False)


def durations(data):
    return [page.info["duration"] for page in ImageSequence.Iterator(Image.open(io.BytesIO(data)))]


def test_art_zones_and_points_are_drawn_where_they_are(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    frame = replace(
        blank_frame("a", (24, 20), tmp_path / "a.png"), origin=(2, 18), points=(Point("gun", (18, 12), 90),)
    )
    frame = with_area(frame, Zone("wing", colour="#00ff00"), shapely.box(20, 0, 40, 8))
    view = view_of([frame], 10)
    panel = draw_panel(frame, view)

    def at(x, y):
        return panel.getpixel(tuple(int(value) for value in view.to_pixel(x, y)))

    assert at(*frame.to_hull(6.5, 6.5)) == sprite(0).getpixel((6, 6))[:3]
    for red, green, _ in (at(40, 4), at(30, 8)):
        assert green > 150 and red < 20
    assert at(30, 4)[1] > at(30, 12)[1] + 40
    assert at(18, 12) == at(18, 13.1) == ImageColor.getrgb(INK) != at(18, 10.9)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ((40, 80, 250), [40, 80, 250]),
        ((33.4, 33.3, 33.3), [30, 40, 30]),
        ((10, 10, 60), [20, 60]),
        ((0, 0, 0), [20]),
    ],
)
def test_a_gif_keeps_time(given, shown):
    assert durations(gif_bytes(FRAMES, [Animation("a", (0, 1, 2), given)])) == shown


def test_a_gif_loops_as_its_animation_does():
    for loop in (True, False):
        data = gif_bytes(FRAMES, [Animation("a", (0, 1), (50, 1e9), loop)])
        assert ("loop" in Image.open(io.BytesIO(data)).info) is loop


def test_odd_names_and_far_shapes_do_not_break_the_picture():
    zones = (Zone("<b>\n\x1b" + "ж" * 5000, circles=((1e9, 0, 1e9),)), Zone("empty"))
    frame = replace(
        FRAMES[0], name="x" * 5000, zones=zones, points=(Point("a", (-1e9, 1e9)), Point("b", (0, 0)))
    )
    assert max(contact_sheet([frame, blank_frame("wide", (9000, 1))], "\0").size) < 4000
    assert text_width(elided("long_" * 40 + "17", 12, 90), 12) <= 90 and elided(
        "long_" * 40 + "17", 12, 90
    ).endswith("17")


def test_the_command_draws_an_animation_at_its_durations(tmp_path):
    fighter = SAMPLES / "fighter.hitbox.json"
    punch = next(animation for animation in open_document(fighter).animations if animation.name == "punch")
    for name in ("a.gif", "a.png"):
        assert render(fighter, "-o", tmp_path / name, "--animation", "punch", "--zoom", 3).exit_code == 0
    assert durations((tmp_path / "a.gif").read_bytes()) == pytest.approx(punch.durations_ms, abs=10)
    with Image.open(tmp_path / "a.png") as sheet:
        assert (255, 64, 64) in {colour for _, colour in sheet.getcolors(1 << 24)}


def test_the_command_refuses_plainly(tmp_path):
    image = tmp_path / "a.png"
    sprite(0, (400, 400)).save(image)
    before = image.read_bytes()
    assert render(image, "-o", tmp_path / "a.jpg").exit_code == 2
    for words, cause in (
        (["-o", image], "one of the inputs"),
        (["-o", tmp_path / "b.gif", "--animation", "run"], "no animation 'run'"),
        (["-o", tmp_path / "b.png", "--zoom", 64], "too large"),
    ):
        result = render(image, *words)
        assert result.exit_code == 1 and cause in result.stderr
    assert list(tmp_path.iterdir()) == [image] and image.read_bytes() == before


def test_padding_is_left_out_of_a_picture(tmp_path):
    def picture(side):
        cell = Image.new("RGBA", (side, side))
        cell.paste((200, 30, 30, 255), (20, 20, 50, 70))
        cell.save(tmp_path / f"{side}.png")
        return contact_sheet([blank_frame("a", cell.size, tmp_path / f"{side}.png")], "a")

    assert picture(400).tobytes() == picture(90).tobytes()
    assert (
        max(count for count, colour in picture(400).getcolors(1 << 24) if colour == (200, 30, 30)) > 150_000
    )
