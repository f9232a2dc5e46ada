"""A box's fields, rounding, flipping and growing."""

import math

import pytest
from PIL import Image

from hitbox_editor.edits.shapes import add_outline, set_circle
from tests.gui.test_editing import numbers


def corners(left, bottom, right, top):
    return {(left, bottom), (right, bottom), (right, top), (left, top)}


@pytest.fixture
def box(blank):
    blank.keys("B")
    blank.drag((-10, 0), (10, 12))
    blank.type("body")
    return blank


def test_a_box_takes_its_size_and_sides_as_numbers(box):
    fields = box.panel("inspector").box
    assert [field.value() for field in fields.values()] == [20, 12, -10, 10, 0, 12]
    for key, text in (("width", "7"), ("height", "5"), ("left", "-12"), ("bottom", "-2"), ("top", "9")):
        box.fill(fields[key], text)
    assert box.corners("body") == corners(-12, -2, -3, 9) and box.frame.zone("body").is_box
    box.fill(fields["right"], "-13")
    assert "no width" in box.status and (fields["right"].value(), box.steps) == (-3, 6)


def test_a_mirrored_box_changes_on_both_sides(box):
    box.keys("Ctrl+M")
    box.fill(box.panel("inspector").box["width"], "8")
    assert box.corners("body") == corners(-4, 0, 4, 12)
    box.fill(box.panel("inspector").box["left"], "-6")
    assert box.corners("body") == corners(-6, 0, 6, 12)


def test_rounding_goes_by_the_images_pixels_and_keeps_a_muzzles_aim(ui, tmp_path):
    Image.new("RGBA", (47, 48)).save(tmp_path / "odd.png")
    ui.open(tmp_path / "odd.png")
    ui.session.edit("", lambda frame: add_outline(frame, "a", [(-5, 0.2), (5, -0.3), (0.3, 7.7)]))
    ui.session.edit("", lambda frame: set_circle(frame, "a", None, (0.4, 0.4), 2.6))
    ui.keys("Ctrl+R")
    assert ui.corners("a") == {(-5.5, 0), (5.5, 0), (0.5, 8)}
    assert ui.frame.zone("a").circles == ((0.5, 0, 3),)
    ui.expect(numbers(1.2, 3.3, 20))
    ui.keys("Shift+M", "Ctrl+R")
    assert (ui.frame.points[0].position, ui.frame.points[0].angle) == ((1.5, 3), 20)


def test_an_outline_finer_than_the_pixels_still_rounds(blank):
    ring = [((r := 9 + i % 2 * 0.9) * math.cos(i / 32), r * math.sin(i / 32)) for i in range(200)]
    blank.session.edit("", lambda frame: add_outline(frame, "a", ring))
    area = blank.area("a")
    blank.keys("Ctrl+R")
    assert all(x % 1 == y % 1 == 0 for x, y in blank.corners("a"))
    assert blank.area("a") == pytest.approx(area, rel=0.05)


def test_flipping_a_zone_leaves_its_neighbour_and_flipping_all_mirrors_the_frame(blank):
    blank.outline((0, 0), (0, 10), (-10, 10), (-10, 0))
    blank.outline((0, 0), (12, 0), (0, 10))
    blank.keys("Esc", "Shift+H")
    assert blank.corners("zone_2") == {(12, 0), (0, 0), (12, 10)}
    blank.keys("Shift+V")
    assert blank.corners("zone_2") == {(12, 10), (0, 10), (12, 0)}
    assert blank.corners("zone") == corners(-10, 0, 0, 10)
    blank.keys("M")
    blank.drag((5, 5), (15, 5))
    blank.keys("Ctrl+Shift+A", "Shift+H")
    assert blank.corners("zone") == corners(0, 0, 10, 10)
    assert (blank.frame.points[0].position, abs(blank.frame.points[0].angle)) == ((-5, 5), 180)


def test_growing_and_shrinking_keep_a_box_a_box(box):
    box.session.edit("", lambda frame: set_circle(frame, "body", None, (0, 20), 3))
    for by, sides, circles in ((2, (-12, -2, 12, 14), ((0, 20, 5),)), (-6, (-6, 4, 6, 8), ())):
        box.expect(numbers(by))
        box.keys("Shift+G")
        zone = box.frame.zone("body")
        assert (box.corners("body"), zone.circles, zone.is_box) == (corners(*sides), circles, True)


def test_a_dialog_of_numbers_leaves_the_middle_of_the_canvas_in_sight(box):
    canvas, covered = box.window.canvas, []

    def reply(dialog):
        covered.append(dialog.frameGeometry().left() <= canvas.mapToGlobal(canvas.rect().center()).x())
        dialog.reject()

    box.expect(reply)
    box.keys("Shift+G")
    assert covered == [False]


def test_a_box_whose_side_was_just_dragged_is_copied_whole(box, tmp_path):
    box.drag((-10, 12), (-4, 18))
    box.keys("Esc", "V")
    box.click((0, 6))
    box.drag((10, 6), (14, 6))
    assert box.panel("inspector").box["width"].value() == 24
    box.keys("Ctrl+C")
    Image.new("RGBA", (48, 48)).save(tmp_path / "other.png")
    box.open(tmp_path / "other.png")
    box.keys("Ctrl+V")
    assert box.names() == ["body"] and not box.frame.loose_ids()
    assert box.corners("body") == corners(-10, 0, 14, 12)
