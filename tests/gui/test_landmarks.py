"""Clicking landmarks on the art, and triangulating them."""

import pytest
import shapely
from PIL import Image

from hitbox_editor.geometry.plane import incircle
from tests.gui.driver import SHIFT

L_SHAPE = [(-20, -20), (0, 0), (20, -20), (-20, 20), (20, 0), (0, 20)]
"""The corners of an L of 1,200 square pixels, in an order that crosses itself."""
NOTCH = ((0, 0), (20, 0), (0, 20))


@pytest.fixture
def clicked(ui, tmp_path):
    """The window on an L, with a landmark on each of its corners."""
    image = Image.new("RGBA", (48, 48))
    image.paste("red", (4, 4, 24, 44))
    image.paste("red", (4, 24, 44, 44))
    image.save(tmp_path / "l.png")
    ui.open(tmp_path / "l.png")
    ui.keys("L")
    ui.click(*L_SHAPE)
    return ui


def shown_area(ui):
    return sum(
        shapely.Polygon(corners).area for corners, inside in ui.canvas.tool.triangles().items() if inside
    )


def colour_at(ui, at):
    return ui.window.grab().toImage().pixelColor(ui.spot(at))


@pytest.mark.parametrize("key", ["Return", "Ctrl+T"])
def test_the_zone_is_what_was_shown(clicked, key):
    assert shown_area(clicked) == 1200 and not clicked.names()
    assert colour_at(clicked, (-17.5, 2.5)).green() > 30
    clicked.keys(key)
    assert clicked.area("zone") == 1200 and clicked.corners("zone") == set(L_SHAPE)


def test_the_convex_fill_is_one_command(clicked):
    clicked.keys("Ctrl+Shift+T")
    assert clicked.area("zone") == 1400 and clicked.corners("zone") == set(L_SHAPE)


def test_a_click_on_its_button_takes_a_triangle_in_and_undo_takes_it_out(clicked):
    clicked.click(incircle(*NOTCH)[:2])
    assert shown_area(clicked) == 1400
    clicked.keys("Ctrl+Z")
    assert shown_area(clicked) == 1200 and len(clicked.frame.vertices) == 6
    clicked.click(incircle(*NOTCH)[:2])
    clicked.keys("Ctrl+T")
    assert clicked.area("zone") == 1400


def test_shift_click_takes_a_triangle_out_and_it_stays_out_as_landmarks_are_added(clicked):
    clicked.click((-3, 18), held=SHIFT)
    assert shown_area(clicked) == 1000
    clicked.click((10, -20))
    clicked.keys("Return")
    assert clicked.area("zone") == 1000 and not clicked.frame.loose_ids()


def test_a_click_elsewhere_in_a_triangle_places_a_landmark(clicked):
    clicked.click((-15, -3))
    assert len(clicked.frame.loose_ids()) == 7


def test_with_every_triangle_out_the_landmarks_are_kept(blank):
    blank.keys("L")
    blank.click(*NOTCH, incircle(*NOTCH)[:2])
    blank.keys("Return")
    assert not blank.names() and len(blank.frame.loose_ids()) == 3 and "No triangle" in blank.status


def test_the_order_of_clicks_counts_on_a_neighbours_vertices_too(squares):
    squares.keys("L")
    squares.click((20, -5), (10, 0), (10, 10), (20, 15), (14, 5))
    squares.keys("Return")
    assert squares.area("zone") == 90
    assert len(squares.frame.zone("zone").vertex_ids() & squares.frame.zone("b").vertex_ids()) == 2


def test_landmarks_cut_a_hole_in_the_current_zone(squares):
    squares.click((5, 5))
    squares.keys("L", "3")
    squares.click((2, 2), (8, 8), (8, 2), (2, 8))
    squares.keys("Return")
    assert squares.names() == ["a", "b"] and squares.area("b") == 64 and not squares.frame.loose_ids()


def test_the_notice_on_a_bare_sprite_offers_landmarks(ui, art):
    ui.open(art("ship", annotated=False))
    ui.push("Click landmarks")
    assert ui.canvas.tool.key == "landmark"


def test_live_mirror_makes_the_other_side_and_leaves_no_landmark(blank):
    blank.keys("Ctrl+M", "L")
    blank.click((4, 0), (20, -10), (12, 0), (20, 10))
    blank.keys("Return")
    assert [blank.area(name) for name in blank.names()] == [80, 80] and not blank.frame.loose_ids()
