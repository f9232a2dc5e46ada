"""Naming a zone or a point as it is made."""

import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from hitbox_editor.edits.items import new_zone_name
from hitbox_editor.edits.shapes import add_outline
from hitbox_editor.gui.tools.base import Tool
from hitbox_editor.gui.tools.table import TOOLS
from hitbox_editor.model.palette import zone_colour
from tests.gui.driver import press


@pytest.fixture
def sheet(ui, tmp_path):
    """Three frames of a 20x20 square."""
    image = Image.new("RGBA", (48, 48))
    image.paste("red", (14, 14, 34, 34))
    (tmp_path / "hero").mkdir()
    for index in range(3):
        image.save(tmp_path / "hero" / f"idle_{index}.png")
    ui.open(tmp_path / "hero")
    ui.canvas.zoom_to(6)
    ui.canvas.setFocus()
    return ui


def box(ui, a=(-10, -10), b=(10, 10)):
    ui.keys("B")
    ui.drag(a, b)


def circle(ui):
    ui.keys("C")
    ui.drag((0, 0), (5, 0))


def outline_by_double_click(at):
    def run(ui):
        ui.keys("O")
        ui.click((0, 0), (8, 0), (0, 8))
        ui.double_click(at)

    return run


def triangle(ui):
    ui.keys("T")
    ui.click((0, 0), (8, 0), (0, 8))


def landmarks(key):
    def run(ui):
        ui.keys("L")
        ui.click((0, 0), (8, 0), (0, 8))
        ui.keys(key)

    return run


def muzzle(ui):
    ui.keys("M")
    ui.click((3, 3))


def muzzle_by_numbers(ui):
    ui.expect(press("OK"))
    ui.keys("Shift+M")


def fit(apply):
    def run(ui):
        ui.keys("A")
        ui.wait(lambda: ui.session.proposal)
        apply(ui)

    return run


def after_a_box(*keys, drag=None):
    def run(ui):
        box(ui, (-10, -10), (-2, 10))
        ui.keys("Esc", *keys)
        if drag:
            ui.drag(*drag)

    return run


GESTURES = {
    "box": box,
    "circle": circle,
    "outline": lambda ui: ui.outline((0, 0), (8, 0), (0, 8)),
    "outline, by a double click on its start": outline_by_double_click((0, 0)),
    "outline, by a double click at its end": outline_by_double_click((-4, 4)),
    "triangle": triangle,
    "landmarks": landmarks("Return"),
    "Triangulate": landmarks("Ctrl+T"),
    "muzzle": muzzle,
    "muzzle by numbers": muzzle_by_numbers,
    "new zone": lambda ui: ui.keys("Ctrl+Shift+N"),
    "fit, by the panel": fit(lambda ui: ui.push("Apply", ui.panel("autofit"))),
    "fit, by the notice": fit(lambda ui: ui.push("Apply", ui.window.notice)),
    "fit, by Enter": fit(lambda ui: (ui.move((0, 0)), ui.keys("Return"))),
    "knife": after_a_box("K", drag=((-13, 5), (2, 5))),
    "duplicate": after_a_box("Ctrl+D"),
    "mirrored copy": after_a_box("Ctrl+Shift+M"),
}


@pytest.mark.parametrize("gesture", GESTURES)
def test_what_a_gesture_makes_is_named_by_typing_in_the_same_undo_step(sheet, gesture):
    GESTURES[gesture](sheet)
    made, tool, steps = sheet.frame.item_names(), sheet.canvas.options["tool"], sheet.steps
    sheet.type("left_wing")
    assert sheet.frame.item_names() == [*made[:-1], "left_wing"]
    assert (sheet.canvas.options["tool"], sheet.steps) == (tool, steps)
    assert sheet.canvas.hasFocus()
    sheet.keys("Ctrl+Z")
    assert sheet.frame.item_names() == made[:-1]
    sheet.keys("Ctrl+Y")
    assert [*sheet.session.selection.zones, *sheet.session.selection.points] == ["left_wing"]


def test_a_tool_that_only_commits_gets_the_field_too(blank, monkeypatch):
    class Wedge(Tool):
        key, shortcut, hint = "wedge", "Y", ""

        def drag(self, start, pointer):
            corners = [self.snapped(start), self.snapped(pointer), (0, 9)]
            self.session.draft(lambda frame: add_outline(frame, new_zone_name(frame), corners))

        def drop(self, start, pointer):
            self.session.commit("Draw wedge")

    monkeypatch.setitem(TOOLS, "wedge", Wedge)
    blank.canvas.options["tool"] = "wedge"
    blank.drag((0, 0), (8, 0))
    blank.type("fin")
    assert blank.names() == ["fin"]


def test_escape_keeps_the_offered_name_and_a_taken_one_is_asked_for_again(blank):
    box(blank)
    blank.type("wing", enter=False)
    blank.keys("Esc")
    blank.drag((12, 12), (18, 18))
    blank.type("zone")
    assert "already" in blank.status
    blank.type("s")
    assert blank.names() == ["zone", "zones"]


def test_drawing_on_is_not_held_up_even_under_the_field(sheet):
    box(sheet)
    field = sheet.canvas.name_field
    sheet.drag(sheet.within(field), (15, 15))
    assert sheet.names() == ["zone", "zone_2"]
    sheet.type("c", enter=False)
    sheet.drag((-15, -15), (-12, -15))
    assert sheet.names() == ["zone", "zone_2", "zone_3"]
    assert sheet.frame.zone("zone_3").circles == ((-15, -15, 3),)
    sheet.keys("Right")
    assert sheet.frame.zone("zone_3").circles == ((-14, -15, 3),)
    sheet.drag((15, -15), (18, -15))
    sheet.keys("Ctrl+Z")
    assert len(sheet.names()) == 3
    sheet.drag((15, -15), (18, -15))
    sheet.keys(".")
    assert (sheet.session.index, field.isVisible()) == (1, False)
    box(sheet)
    sheet.type("b3", enter=False)
    sheet.drag((-2, -2), (-6, -6))
    assert (sheet.names(), sheet.area("zone")) == (["zone"], 400 - 16)


def test_a_name_typed_without_enter_is_kept_and_one_letter_with_enter_is_a_name(blank):
    box(blank)
    blank.type("bow", enter=False)
    blank.drag((12, 12), (18, 18))
    blank.type("c")
    assert (blank.names(), blank.canvas.options["tool"]) == (["bow", "c"], "box")


def test_a_new_zone_takes_the_kind_last_used_but_a_part_keeps_its_own(blank):
    box(blank)
    blank.type("body")
    blank.drag((12, 12), (18, 18))
    blank.type("fist")
    blank.fill(blank.panel("inspector").kind, "hit")
    blank.outline((-20, -20), (-15, -20), (-15, -15))
    blank.type("foot")
    blank.keys("K")
    blank.drag((-13, 5), (13, 5))
    blank.type("head")
    assert [zone.kind for zone in blank.frame.zones] == ["solid", "hit", "hit", "solid"]


@pytest.mark.parametrize("how", ["typed", "keys", "mouse"])
def test_a_name_from_another_frame_is_offered_and_brings_its_settings(sheet, how):
    for name, corner in (("head", 5), ("torso", 12)):
        box(sheet, (-corner, 0), (corner, corner))
        sheet.type(name)
    sheet.fill(sheet.panel("inspector").kind, "hurt")
    sheet.panel("inspector").properties.edited.emit({"damage": 2})
    colour = zone_colour(sheet.frame, sheet.frame.zone("torso"))
    sheet.session.kind = "solid"
    sheet.keys(".")
    box(sheet)
    listed = sheet.canvas.name_field.list
    if how == "typed":
        sheet.type("torso")
    elif how == "keys":
        sheet.keys("Down", "Down", "Return")
    else:
        sheet.type("OR", enter=False)
        assert listed.count() == 1
        sheet.click(sheet.within(listed))
    (zone,) = sheet.frame.zones
    assert (zone.name, zone.kind, zone.properties) == ("torso", "hurt", {"damage": 2})
    assert zone_colour(sheet.frame, zone) == colour
    sheet.drag((12, 12), (18, 18))
    sheet.keys("Down")
    assert [listed.item(row).text() for row in range(listed.count())] == ["head"]
    assert sheet.frame.zones[-1].kind == "hurt"


def test_naming_a_new_zone_leaves_the_other_selected_frames_alone(sheet):
    box(sheet)
    sheet.session.go_to(1, [0, 1])
    sheet.drag((0, 0), (5, 5))
    sheet.type("fist")
    assert [frame.item_names() for frame in sheet.session.document.frames] == [["zone"], ["fist"], []]


def test_mirror_twins_are_named_once(blank):
    blank.keys("Ctrl+M")
    box(blank, (-15, 0), (-5, 10))
    blank.type("wing")
    assert blank.names() == ["left_wing", "right_wing"]
    assert not blank.canvas.name_field.isVisible()


def test_the_field_stays_with_its_zone_when_the_view_moves(blank):
    box(blank)
    before = blank.canvas.name_field.pos()
    blank.canvas.pan_by(QPointF(40, 0))
    assert blank.canvas.name_field.x() == before.x() + 40


def test_a_hull_fitted_from_the_notice_is_named_at_once(ui, art):
    ui.open(art("asteroid_large", annotated=False))
    ui.push("Fit a hull")
    ui.type("rock")
    assert ui.names() == ["rock"]
    ui.keys("Ctrl+Z")
    assert ui.names() == []
