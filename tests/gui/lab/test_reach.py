"""The lab's reach chart, opened from the editor."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from hitbox_editor import authoring as a
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.lab.window import LabWindow
from tests.gui.preview.test_panel import LEFT, choose, drag
from tests.lab.test_reach import swordsman


def measured(ui, view):
    ui.wait(lambda: not view.busy)
    ui.settle()
    return view


@pytest.fixture
def view(ui):
    ui.window.workspace.add(Session(swordsman(-1, (0, -15)), "<b>left"))
    ui.keys("F7")
    return measured(ui, ui.window.findChild(LabWindow).view)


def click_chart(view, step, distance):
    row = next(row for row in view.chart.chart.rows if row.step == step)
    QTest.mouseClick(view.chart, LEFT, pos=QPoint(round(view.chart.chart.x_of(distance)), round(row.top + 4)))
    view.stage.repaint()


def test_a_click_goes_to_that_frame_and_distance(ui, view):
    assert view.verdict.text() == "Connects at 0–10, 82–97 px. Every frame misses at 10–82 px."
    assert "dead zone" in [mark.text for mark in view.chart.chart.marks]
    click_chart(view, 1, 50)
    assert (ui.session.index, ui.session.animation) == (1, "slash")
    assert view.stage.caption == "swing at 50 px misses"
    click_chart(view, 2, 90)
    assert (ui.session.index, view.step, view.stage.caption) == (0, 2, "idle at 90 px does not strike")
    click_chart(view, None, 90)
    assert view.stage.caption == "swing at 90 px hits legs, head"


def test_the_distance_is_dragged_typed_and_nudged(qtbot, ui, view):
    click_chart(view, 1, 50)
    drag(qtbot, view.stage, (50, 10), (83, 14))
    assert view.controls.distance.value() == 83
    view.controls.distance.selectAll()
    QTest.keyClicks(view.controls.distance, "97\r")
    view.stage.repaint()
    assert view.stage.caption == "swing at 97 px hits legs"
    QTest.keyClick(view.stage, Qt.Key.Key_Right)
    view.stage.repaint()
    assert view.stage.caption == "swing at 98 px misses"


def test_the_file_keeps_a_corrected_stance_and_undo_takes_it_back(qtbot, ui, view, tmp_path):
    guessed, fields = view.reach.matchup.stance, view.controls.stance
    choose(qtbot, fields.faces, "right")
    fields.feet[0].selectAll()
    QTest.keyClicks(fields.feet[0], "4\r")
    a.save_document(ui.session.document, tmp_path / "a.hitbox.json")
    saved = a.reach(a.open_document(tmp_path / "a.hitbox.json"), "slash").matchup.stance
    assert saved == measured(ui, view).reach.matchup.stance == ("right", (4, guessed.feet[1]))
    view.activateWindow()
    view.stage.setFocus()
    ui.wait(view.stage.hasFocus, 5)
    for _ in range(2):
        QTest.keyClick(view.window().windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert measured(ui, view).reach.matchup.stance == guessed


def test_it_follows_edits_and_takes_a_pose_from_another_open_file(qtbot, ui, view):
    workspace, attacker = ui.window.workspace, ui.session
    attacker.edit_document("Remove", lambda document: a.remove(document, "hilt"))
    assert measured(ui, view).reach.ranges == ((82, 97),)
    giant = Session(a.add_box(swordsman(), "belly", (0, 0, 25, 20), kind="hurt", frames=1), "giant")
    workspace.add(giant)
    workspace.switch(attacker)
    choose(qtbot, view.controls.opponent, "giant")
    choose(qtbot, view.controls.pose, "swing")
    assert measured(ui, view).reach.steps[1].zones["belly"] == ((87, 117),)
    choose(qtbot, view.controls.opponent_stance.faces, "left")
    assert measured(ui, view).reach.steps[1].zones["belly"] == ((62, 92),)
    workspace.remove(giant)
    assert measured(ui, view).reach.ranges == ((82, 97),)
    attacker.edit_document("Remove", lambda document: a.remove(document, "tip"))
    assert "has a zone of the kind hit" in measured(ui, view).verdict.text()
    workspace.remove(attacker)
    measured(ui, view).stage.repaint()
    assert view.stage.caption == "Open a character in the editor."
