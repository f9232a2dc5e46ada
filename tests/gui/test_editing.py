"""Changing zones and points."""

import math

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox

from hitbox_editor.edits.knife import knife
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.shapes import add_outline
from hitbox_editor.edits.transform import transform
from hitbox_editor.runtime import HitboxError
from tests.gui.driver import CTRL, SHIFT, press


def row(ui, index, column=0):
    tree = ui.panel("zones").list
    return ui.within(tree.viewport(), tree.visualRect(tree.model().index(index, column)).center())


def right_click(ui, at):
    spot = ui.canvas.mapping.to_screen(at).toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, ui.canvas.mapToGlobal(spot))
    QApplication.sendEvent(ui.canvas, event)


def numbers(*values):
    def reply(dialog):
        for box, value in zip(dialog.findChildren(QDoubleSpinBox), values, strict=True):
            box.selectAll()
            QTest.keyClicks(box, str(value))
        press("OK")(dialog)

    return reply


def test_a_shared_vertex_moves_both_zones_in_one_undo_step(squares):
    before, steps = squares.session.document, squares.steps
    squares.drag((0, 10), (2, 16))
    assert (2, 16) in squares.corners("a") & squares.corners("b") and squares.steps == steps + 1
    squares.keys("Ctrl+Z")
    assert squares.session.document is before
    squares.keys("Ctrl+Y")
    assert (2, 16) in squares.corners("a")


def test_the_preview_follows_a_drag_and_escape_calls_it_off(squares):
    before, stage = squares.session.document, squares.panel("preview").stage
    picture = stage.grab().toImage()
    end = squares.hold((10, 10), (20, 20))
    assert (20, 20) in squares.corners("b") and stage.grab().toImage() != picture
    squares.keys("Esc")
    squares.mouse("MouseRelease", end)
    assert squares.session.document is before


def test_delete_during_a_drag_ends_the_drag_first(squares):
    squares.click((10, 10))
    end = squares.hold((10, 10), (20, 20))
    squares.keys("Del")
    squares.move((15, 15))
    squares.mouse("MouseRelease", end)
    assert squares.corners("b") == {(0, 0), (10, 0), (0, 10)} and not squares.session.has_draft


def test_a_drag_stops_where_the_outline_would_cross(squares):
    squares.drag((10, 10), (4, -11))
    assert "cross" in squares.status
    assert (4, -11) not in squares.corners("b") and squares.area("b") > 0


def test_delete_removes_a_vertex_and_the_zone_stays_valid(squares):
    squares.click((-10, 10))
    squares.keys("Del")
    assert squares.corners("a") == {(-10, 0), (0, 0), (0, 10)} and squares.area("a") == 50


def test_click_an_edge_to_insert_a_vertex_in_both_zones(squares):
    squares.click((0.1, 4.2))
    squares.keys("Right", "Shift+Down", "Shift+Up", "Up")
    assert (1, 5) in squares.corners("a") & squares.corners("b")
    assert (squares.area("a"), squares.area("b")) == (105, 95)


def test_select_several_by_clicks_box_and_all(squares):
    squares.click((-10, 0))
    squares.click((10, 0), held=SHIFT)
    squares.click((10, 10), (-10, 0), held=CTRL)
    assert sorted(squares.session.selection.positions(squares.frame)) == [(10, 0), (10, 10)]
    squares.drag((-14, 14), (3, 7))
    assert sorted(squares.session.selection.positions(squares.frame)) == [(-10, 10), (0, 10)]
    squares.keys("Ctrl+A")
    assert len(squares.session.selection.vertices) == 6


def test_type_exact_values(squares):
    inspector = squares.panel("inspector")
    squares.click((10, 10))
    squares.fill(inspector.position[0], "12.25")
    assert (12.25, 10) in squares.corners("b")
    squares.click((-15, -15))
    squares.keys("M")
    squares.click((5, -5))
    squares.fill(inspector.angle, "-33.5")
    squares.fill(inspector.position[1], "-7")
    squares.fill(inspector.kind, "exhaust_2")
    squares.fill(inspector.name, "vent")
    (point,) = squares.frame.points
    assert (point.name, point.kind, point.position, point.angle) == ("vent", "exhaust_2", (5, -7), -33.5)


def test_aim_a_muzzle_by_its_arrow(blank):
    blank.keys("M")
    blank.click((0, 0))
    blank.keys("V")
    blank.drag((0, 40 / blank.canvas.view.zoom), (-10, -10))
    assert blank.frame.points[0].angle == -135


def test_a_box_stays_a_box_also_after_reopening(blank, tmp_path):
    blank.keys("B")
    blank.drag((0, 0), (10, 10))
    blank.keys("Ctrl+S", "Ctrl+W")
    blank.open(tmp_path / "blank.png")
    blank.keys("V")
    blank.drag((10, 10), (14, 12))
    blank.drag((0, 6), (-3, 9))
    assert blank.corners("zone") == {(-3, 0), (14, 0), (14, 12), (-3, 12)}


def test_detached_vertices_stay_apart_after_reopening_until_welded(squares, tmp_path):
    squares.click((0, 10))
    squares.keys("Shift+J", "Ctrl+S", "Ctrl+W")
    squares.open(tmp_path / "blank.png")
    squares.click((5, 4))
    squares.drag((0, 10), (2, 14))
    assert (0, 10) in squares.corners("a") and (2, 14) in squares.corners("b")
    squares.click((0, 10), held=SHIFT)
    squares.keys("J")
    squares.drag((1, 12), (0, 18))
    assert (0, 18) in squares.corners("a") & squares.corners("b")


def test_the_zone_list_hides_locks_orders_and_renames(squares):
    squares.click(row(squares, 0, 3))
    squares.drag((-10, 10), (-14, 14))
    squares.drag((0, 10), (0, 14))
    assert squares.frame.zone("a").locked and squares.area("a") == squares.area("b") == 100
    squares.click(row(squares, 1, 2))
    assert squares.frame.zone("b").hidden
    squares.click(row(squares, 1))
    squares.push("Move up the list")
    assert squares.names() == ["b", "a"]
    squares.double_click(row(squares, 0))
    squares.type("a")
    assert squares.names() == ["b", "a"] and "already" in squares.status
    squares.double_click(row(squares, 0))
    squares.type("tail")
    assert squares.names() == ["tail", "a"]


def test_kind_colour_and_properties(squares):
    inspector = squares.panel("inspector")
    squares.click((5, 4))
    squares.fill(inspector.kind, "hurt")
    squares.expect(lambda dialog: (dialog.setCurrentColor(QColor("#123456")), dialog.accept()))
    squares.push("Choose the zone's colour")
    table = inspector.properties
    for index, typed in enumerate(("damage\r2", "sound\tclank")):
        squares.click(squares.within(table.viewport(), table.visualItemRect(table.item(index, 0)).center()))
        squares.type(typed)
    zone = squares.frame.zone("b")
    assert (zone.kind, zone.colour, zone.properties) == ("hurt", "#123456", {"damage": 2, "sound": "clank"})


@pytest.mark.parametrize(
    ("keys", "areas"), [("Ctrl+U", [175]), ("Ctrl+Shift+U", [75, 100]), ("Ctrl+I", [25, 100])]
)
def test_combine_two_zones(blank, keys, areas):
    blank.keys("B")
    blank.drag((0, 0), (10, 10))
    blank.drag((5, 5), (15, 15))
    blank.keys("V")
    blank.click((2, 3))
    blank.click((13, 12), held=SHIFT)
    blank.keys(keys)
    assert [blank.area(name) for name in blank.names()] == areas


def test_flip_an_edge_and_remove_a_triangle_from_the_context_menu(squares):
    before = squares.frame.zone("b").triangles
    right_click(squares, (5, 5))
    squares.from_menu("Flip this edge")
    assert not {frozenset(t) for t in before} & {frozenset(t) for t in squares.frame.zone("b").triangles}
    right_click(squares, (5, 2))
    squares.from_menu("Remove this triangle")
    assert squares.area("b") == 50


def test_rotate_and_scale_by_hand_and_by_numbers(blank):
    blank.outline((-10, -4), (10, -4), (10, 4), (-10, 4))
    blank.keys("R")
    blank.drag((20, 0), (0, 20))
    assert blank.corners("zone") == {(4, -10), (4, 10), (-4, 10), (-4, -10)}
    blank.expect(numbers(1, 0, 0, 200, 50))
    blank.keys("Shift+R")
    assert blank.corners("zone") == {(9, -5), (9, 5), (-7, 5), (-7, -5)} and blank.steps == 3


def test_simplify_and_close_gaps(blank):
    blank.outline((-10, 0), (-5, -1), (0, 0), (0, 10), (-10, 10))
    blank.expect(numbers(1.5))
    blank.keys("Esc", "Shift+S")
    assert len(blank.corners("zone")) == 4
    blank.outline((1, 0), (10, 0), (10, 10), (1, 10))
    blank.keys("Ctrl+G")
    assert blank.area("zone") + blank.area("zone_2") == pytest.approx(200)


def test_with_live_mirror_both_wings_detach_and_the_body_will_not_rotate(blank):
    blank.keys("Ctrl+M")
    blank.outline((0, 20), (-6, 10), (-6, -10), (0, -10))
    blank.name("body")
    blank.outline((-6, 10), (-20, -10), (-6, -10))
    blank.name("left_wing")
    body = blank.corners("body")
    blank.keys("V", "Shift+J", "Left")
    assert blank.corners("body") == body
    assert blank.corners("right_wing") == {(7, 10), (21, -10), (7, -10)}
    with pytest.raises(HitboxError, match="Turn Mirror off"):
        transform(blank.frame, Selection(zones=("body",)), (0, 0), rotation=45)


def test_live_mirror_follows_every_kind_of_edit_and_survives_saving(blank, tmp_path):
    blank.keys("Ctrl+M")
    blank.outline((0, 20), (-6, 10), (-6, -10), (0, -10))
    blank.name("body")
    blank.outline((-6, 10), (-20, -10), (-6, -10))
    blank.name("left_wing")
    assert blank.names() == ["body", "left_wing", "right_wing"] and blank.area("body") == 300
    blank.keys("Ctrl+S", "Ctrl+W")
    blank.open(tmp_path / "blank.png")
    blank.keys("V")
    blank.drag((6, 10), (8, 12))
    assert (-8, 12) in blank.corners("left_wing") & blank.corners("body")
    blank.drag((0, 20), (5, 22))
    assert (0, 22) in blank.corners("body")
    blank.drag((-13, -10), (-13, -15))
    assert (13, -15) in blank.corners("right_wing")
    blank.click((12, -4))
    blank.keys("Del")
    assert blank.names() == ["body"]


def test_copy_and_paste_between_files_and_as_a_copy(squares, art):
    squares.click((5, 4))
    squares.keys("Ctrl+C", "Ctrl+V", "Shift+Down")
    assert squares.names() == ["a", "b", "b_2"] and (0, 10) in squares.corners("b") - squares.corners("b_2")
    squares.open(art("bolt"))
    squares.keys("Ctrl+V")
    assert squares.area("b") == 100
    squares.keys("Ctrl+PgDown")
    assert squares.names() == ["a", "b", "b_2"]


def test_a_hull_can_be_made_with_the_keyboard_alone(blank):
    for at in ((0, 0), (10, 0), (0, 10)):
        blank.expect(numbers(*at))
        blank.keys("Shift+L")
    blank.keys("Ctrl+T", "]", "]", "Shift+Right")
    assert blank.corners("zone") == {(0, 0), (20, 0), (0, 10)}


def test_tabs_close_by_their_button_and_by_a_middle_click(ui, art):
    ui.open(art("ship"), art("bolt"), art("face"))
    tabs = ui.window.tabs
    ui.click(ui.within(tabs.tabButton(1, tabs.ButtonPosition.RightSide)))
    ui.click(ui.within(tabs, tabs.tabRect(0).topLeft() + QPoint(9, 9)), which=Qt.MouseButton.MiddleButton)
    assert [session.title for session in ui.window.workspace.sessions] == ["face.hitbox.json"]


def test_a_muzzle_on_the_mirrors_axis_aims_along_it(blank):
    blank.keys("Ctrl+M", "M")
    blank.drag((0, 5), (8, 12))
    assert [(point.position, point.angle) for point in blank.frame.points] == [((0, 5), 90)]
    blank.fill(blank.panel("inspector").angle, "-30")
    assert blank.frame.points[0].angle % 360 == 270 == blank.panel("inspector").angle.value() % 360


def test_the_files_own_properties_are_edited_with_nothing_selected(blank):
    table = blank.panel("inspector").file_properties
    blank.click(blank.within(table.viewport(), table.visualItemRect(table.item(0, 0)).center()))
    blank.type("mass\t12")
    assert (blank.session.document.properties, blank.frame.properties) == ({"mass": 12}, {})
    blank.keys("Ctrl+Z", "Ctrl+Z")
    assert blank.session.document.properties == {} and table.rowCount() == 1


def test_over_a_large_hull_the_knife_cuts_only_when_it_is_let_go(blank, monkeypatch):
    ring = [(15 * math.cos(i / 32), 15 * math.sin(i / 32)) for i in range(200)]
    blank.session.edit("", lambda frame: add_outline(frame, "hull", ring))
    cuts = []
    monkeypatch.setattr("hitbox_editor.gui.tools.knife.knife", lambda *line: cuts.append(1) or knife(*line))
    blank.keys("K")
    blank.drag((-20, 5), (20, 5))
    assert len(cuts) == 1 and blank.names() == ["hull", "zone"]


def test_close_gaps_adds_no_vertex_to_a_straight_seam(blank):
    blank.outline((-10, 0), (0, 0), (4, 10), (-10, 10))
    blank.outline((1, 0), (10, 0), (10, 10), (5, 10))
    blank.keys("Ctrl+G")
    assert len(blank.frame.vertices) == 6
