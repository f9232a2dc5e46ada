"""One thing is begun, and another is done before it ends."""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from hitbox_editor.model.palette import zone_colour
from hitbox_editor.storage.hitbox_file import document_bytes
from tests.gui.driver import SHIFT, press
from tests.gui.test_editing import row


def start_in_the_list(ui):
    ui.double_click(row(ui, 0))


def start_in_details(ui):
    ui.click(row(ui, 0), ui.within(ui.panel("inspector").name))
    ui.keys("Ctrl+A")


def start_on_the_canvas(ui):
    ui.double_click((0, 17))


@pytest.mark.parametrize("start", [start_in_the_list, start_in_details, start_on_the_canvas])
def test_a_half_typed_name_goes_to_its_own_file_or_with_escape_nowhere(ui, art, start):
    ui.open(art("face"), art("ship"))
    face, ship = ui.window.workspace.sessions
    start(ui)
    ui.type("oops", enter=False)
    ui.keys("Esc")
    assert not ship.modified
    start(ui)
    ui.type("tip", enter=False)
    ui.click(ui.within(ui.window.tabs, QPoint(20, 10)))
    assert ui.session is face and not face.modified and ship.frame.zones[0].name == "tip"


def test_an_unfinished_outline_outlasts_a_save_and_the_undo_button_drops_one_point(squares):
    squares.keys("O")
    squares.click((0, -5), (10, -5), (10, -15), (-20, -20))
    squares.keys("Ctrl+S")
    squares.push("Undo")
    squares.keys("Return")
    assert squares.names() == ["a", "b", "zone"] and squares.area("zone") == 50


def test_space_and_arrows_reach_the_canvas_after_a_click_in_the_list(squares):
    squares.click(row(squares, 1))
    squares.move((5, 4))
    steps, before = squares.steps, squares.spot((0, 0))
    QTest.keyPress(squares.window.windowHandle(), Qt.Key.Key_Space)
    squares.drag((5, 4), (9, 4))
    QTest.keyRelease(squares.window.windowHandle(), Qt.Key.Key_Space)
    assert squares.steps == steps and squares.spot((0, 0)) != before
    squares.keys("Up")
    assert (10, 11) in squares.corners("b")


def test_a_click_on_an_edge_within_another_zone_only_selects(squares):
    squares.keys("B")
    squares.drag((-15, -5), (15, 15))
    squares.keys("V")
    steps = squares.steps
    squares.click((5, 9.9))
    assert squares.steps == steps and squares.session.selection.zones == ("b",)
    squares.click((5, 9.9))
    assert (5, 10) in squares.corners("b")


def test_sliders_leave_a_zoned_hull_alone_and_refit_a_lone_zone_by_its_name(ui, art):
    ui.open(art("ship"))
    ui.fill(ui.panel("autofit").budget, "9")
    assert not ui.panel("autofit").fitting.busy and len(ui.names()) == 5
    ui.open(art("asteroid_large", annotated=False))
    ui.push("Fit a hull")
    ui.click((0, 1))
    ui.name("rock")
    ui.fill(ui.panel("autofit").budget, "6")
    ui.wait(lambda: ui.session.proposal)
    assert ui.names() == ["rock"] and len(ui.corners("rock")) == 6


def test_zones_keep_their_colours_when_reordered_or_deleted(squares):
    colour = zone_colour(squares.frame, squares.frame.zone("b"))
    squares.click((-5, 4))
    squares.keys("Del")
    squares.outline((0, -5), (10, -5), (10, -15))
    assert [zone_colour(squares.frame, zone) == colour for zone in squares.frame.zones] == [True, False]


def test_mirrored_union_sideless_names_and_an_origin_in_the_corner(ui, art):
    ui.open(art("ship"))
    whole = sum(map(ui.area, ("body", "left_wing", "right_wing")))
    ui.keys("Shift+O")
    ui.click((-24, 24))
    ui.keys("V", "Ctrl+M")
    ui.click(row(ui, 3))
    ui.name("fin")
    assert ui.names()[3:] == ["left_fin", "right_fin"] and ui.session.selection.zones == ("left_fin",)
    ui.click((24, -25), held=SHIFT)
    ui.keys("Ctrl+U")
    assert ui.names() == ["nose", "body", "engine"] and ui.area("body") == whole


def test_range_commands_keep_to_the_animation_and_ask_before_replacing(ui, art):
    ui.open(art("fighter"))
    before = ui.session.committed
    ui.expect(press("Cancel"), press("Replace"))
    ui.keys("Ctrl+Shift+C")
    assert ui.session.committed is before
    ui.keys("Ctrl+Shift+C")
    changed = {i for i, frame in enumerate(ui.session.committed.frames) if frame != before.frames[i]}
    assert changed and changed < set(before.animations[0].frames)
    ui.panel("timeline").choose("punch")
    ui.keys("Ctrl+Z")
    assert ui.session.index in ui.session.sequence


KEYS = "V R O B C L T K M Shift+O 1 2 3 J Shift+J E I H Del Esc Return Up ] , . Ctrl+Z Ctrl+Y"
KEYS += " Ctrl+A Ctrl+M Ctrl+D"
KEYS += " Ctrl+T Ctrl+U Ctrl+I Ctrl+C Ctrl+V Ctrl+X Ctrl+G Ctrl+Shift+M Ctrl+Shift+N Ctrl+Tab Ctrl+Down F2"


@pytest.mark.parametrize("seed", range(int(os.environ.get("HITBOX_GESTURE_SEEDS", "3"))))
def test_keys_in_the_middle_of_random_drags_break_nothing(ui, art, tmp_path, seed):
    rng = random.Random(seed)
    ui.open(art("fighter"), art("ship"))

    def somewhere():
        near = [ui.canvas.mapping.to_screen(at).toPoint() for at in ui.frame.vertices.values()]
        free = ui.canvas.rect().center() + QPoint(rng.randint(-150, 150), rng.randint(-110, 150))
        spot = rng.choice(near) if near and rng.random() < 0.5 else free
        below_the_notice = ui.canvas.rect().adjusted(0, 60, 0, 0)
        return ui.within(ui.canvas, spot if below_the_notice.contains(spot) else free)

    for _ in range(90):
        if rng.random() < 0.3:
            ui.click(somewhere())
        end = ui.hold(somewhere(), somewhere())
        if rng.random() < 0.4:
            ui.keys(rng.choice(KEYS.split()))
        ui.mouse("MouseRelease", end)
        ui.keys(rng.choice(KEYS.split()))
    for session in ui.window.workspace.sessions:
        assert document_bytes(session.committed, tmp_path / "a.json")
        while session.history.last:
            session.undo()
        assert not session.modified
