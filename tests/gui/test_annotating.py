"""Annotating a sprite, from the first click to the game."""

import json

import pytest
from PIL import Image

from hitbox_editor.checks import check_document
from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.geometry.plane import signed_area
from hitbox_editor.runtime import Body, load
from hitbox_editor.storage.hitbox_file import open_document
from tests.gui.driver import CTRL, SHIFT
from tests.inputs import REFERENCE_SHIP, needs_shared

WING = [(-23, -16), (-21, -16), (-21, -18), (-16, -18), (-16, -14), (-11, -14), (-11, 6), (-16, 6), (-16, 2)]
WING += [(-21, 2), (-23, -1)]


def build_the_ship(ui):
    ui.keys("T")
    for corners in ([(-10, 13), (-2, 13), (-2, 24)], [(2, 13), (10, 13), (2, 24)]):
        ui.click(*corners)
    ui.click((-2, 13), (2, 24), (-2, 24), (-2, 13), (2, 13), (2, 24))
    ui.name("nose")
    ui.keys("B")
    ui.drag((-10, 12), (10, -14))
    ui.name("body")
    ui.keys("L")
    ui.click((-15, -21), (15, -21), (15, -15), (-15, -15))
    ui.keys("Ctrl+T")
    ui.name("engine")
    ui.keys("O")
    ui.click(*WING, WING[0])
    ui.name("left_wing")
    ui.keys("Ctrl+Shift+M", "M")
    for x, name in ((-19, "laser_left"), (19, "laser_right")):
        ui.drag((x, -4), (x, 6))
        ui.name(name)
    ui.keys("Ctrl+S")


def test_build_the_ship_save_reopen_and_shoot_it(blank, tmp_path):
    build_the_ship(blank)
    path = tmp_path / "blank.hitbox.json"
    saved = path.read_bytes()
    blank.keys("Ctrl+W")
    blank.open(tmp_path / "blank.png")

    areas = {name: blank.area(name) for name in blank.names()}
    assert areas == {"nose": 132, "body": 520, "engine": 180, "left_wing": 233, "right_wing": 233}
    assert [(point.position, point.angle) for point in blank.frame.points] == [
        ((-19, -4), 90),
        ((19, -4), 90),
    ]
    vertices = json.loads(saved)["frames"][0]["vertices"]
    assert len({tuple(vertex) for vertex in vertices}) == len(vertices) == 36
    assert blank.window.status.counts.text() == "36 vertices, 26 triangles"
    blank.keys("Ctrl+S")
    assert path.read_bytes() == saved

    ship = Body(load(path), angle=90)
    assert ship.raycast((-60, 0), (0, 0)).zone.name == "nose"
    assert ship.raycast((0, -60), (0, 0)).zone.name == "left_wing"


@needs_shared
def test_the_ship_that_was_built_is_the_reference(blank):
    build_the_ship(blank)
    reference = open_document(REFERENCE_SHIP).frames[0]
    for zone in reference.zones:
        assert zone_area(reference, zone).equals(zone_area(blank.frame, blank.frame.zone(zone.name)))


def test_a_damage_map_takes_at_most_twenty_gestures(ui, art):
    ui.open(art("ship", annotated=False))
    ui.push("Fit a hull")
    ui.keys("Ctrl+M", "K")
    for start, end, name in (
        ((-7, 20), (-7, -20), "left_wing"),
        ((-9, 10), (9, 10), "nose"),
        ((-9, -15), (9, -15), "engine"),
    ):
        ui.drag(start, end)
        ui.type(name)
    ui.keys("V")
    ui.double_click((0, -2))
    ui.type("body")
    ui.keys("M")
    ui.drag((-18, 6), (-18, 14))

    assert ui.gestures == 14
    assert sorted(ui.names()) == ["body", "engine", "left_wing", "nose", "right_wing"]
    assert [(point.position[0] > 0, point.angle) for point in ui.frame.points] == [(False, 90), (True, 90)]
    assert ui.area("left_wing") == pytest.approx(ui.area("right_wing"))
    assert min(map(ui.area, ui.names())) > 80
    assert check_document(ui.session.document) == []


def test_an_odd_sized_sprite_snaps_to_pixel_corners(ui, tmp_path):
    Image.new("RGBA", (11, 9)).save(tmp_path / "odd.png")
    ui.open(tmp_path / "odd.png")
    assert ui.frame.origin == (5.5, 4.5)
    ui.keys("L")
    ui.click((1.3, -2.2))
    ui.command("snap pixel centres")
    ui.click((-3.2, 1.2))
    ui.click((4.25, 2.25), held=CTRL)
    assert list(ui.frame.vertices.values()) == [(1.5, -2.5), (-3, 1), (4.25, 2.25)]


def test_a_clockwise_outline_and_its_mirror_image_have_one_winding(blank, tmp_path):
    blank.outline((2, 0), (2, 10), (6, 4), (12, 10), (12, 0))
    blank.keys("Ctrl+Shift+M", "Ctrl+S")
    frame = json.loads((tmp_path / "blank.hitbox.json").read_bytes())["frames"][0]
    areas = [
        signed_area(*(frame["vertices"][i] for i in t)) for zone in frame["zones"] for t in zone["triangles"]
    ]
    assert len(areas) == 6 and min(areas) > 0 and sum(areas) == 140


def test_a_crossing_outline_is_shown_red_and_never_made(blank):
    def red_pixels():
        image = blank.canvas.grab().toImage()
        spot = blank.canvas.mapping.to_screen((7, 3)).toPoint()
        return image.pixelColor(spot).red() - image.pixelColor(spot).blue() > 60

    blank.keys("O")
    blank.click((0, 10), (10, 0))
    assert not red_pixels()
    blank.click((10, 10), (0, 0))
    assert red_pixels()
    blank.keys("Return")
    assert blank.names() == [] and "crosses itself" in blank.status
    blank.keys("Backspace", "Return")
    assert blank.area("zone") == 50


def test_escape_and_a_change_of_tool_drop_an_outline(blank):
    for way_out in (["Esc"], ["B", "O"]):
        blank.keys("O")
        blank.click((0, 0), (10, 0), (10, 10))
        blank.keys(*way_out, "Return")
        assert blank.names() == [] and blank.steps == 0


def test_holes_and_islands_in_one_zone(blank):
    blank.outline((-20, -10), (0, -10), (0, 10), (-20, 10))
    blank.keys("3")
    blank.outline((-15, -5), (-5, -5), (-5, 5), (-15, 5))
    blank.keys("2")
    blank.outline((5, 0), (15, 0), (15, 10))
    area = zone_area(blank.frame, blank.frame.zones[0])
    assert blank.names() == ["zone"] and area.area == 350
    assert sorted(len(part.interiors) for part in area.geoms) == [0, 1]


def test_triangulate_uses_every_selected_landmark(blank):
    positions = {(0, 0), (10, 0), (20, 0), (20, 15), (0, 15), (7, 6), (14, 9)}
    blank.keys("L")
    blank.click(*positions, (-15, -15))
    blank.keys("V")
    blank.drag((-3, -3), (22, 17))
    blank.keys("Ctrl+T")
    assert blank.corners("zone") == positions and blank.area("zone") == 300
    assert len(blank.frame.loose_ids()) == 1


def test_an_overlapping_triangle_is_refused(blank):
    blank.keys("T")
    blank.click((0, 0), (10, 0), (0, 10), (1, 1), (12, 1), (12, 12))
    assert blank.area("zone") == 50 and "overlaps" in blank.status


def test_drag_out_a_circle_then_resize_and_move_it(blank):
    blank.keys("C")
    blank.drag((2, 3), (8, 3))
    blank.keys("V")
    blank.drag((8, 3), (12, 3))
    blank.drag((2, 3), (-4, 0))
    assert blank.frame.zones[0].circles == ((-4, 0, 10),) and blank.steps == 3


def test_shift_keeps_an_outline_level(blank):
    blank.keys("O")
    blank.click((0, 0))
    blank.click((10, 2), (9, 10), held=SHIFT)
    blank.keys("Return")
    assert blank.corners("zone") == {(0, 0), (10, 0), (10, 10)}


def test_moving_the_origin_leaves_the_hull_on_the_art(squares):
    before = {squares.frame.to_image(*at) for at in squares.corners("a")}
    squares.keys("Shift+O")
    squares.drag((-15, -15), (-20, -6))
    assert squares.frame.origin == (4, 30)
    assert {squares.frame.to_image(*at) for at in squares.corners("a")} == before
    squares.move((3, 4))
    assert squares.window.status.position.text() == "x 3.0  y 4.0"
