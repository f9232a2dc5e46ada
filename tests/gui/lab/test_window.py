"""The lab's window and its plot, driven by mouse and keys."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt, QThreadPool, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QSlider,
    QTabBar,
)

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.lab.views.base import View
from hitbox_editor.gui.lab.window import LabWindow
from hitbox_editor.gui.preview.stage import Stage
from hitbox_editor.gui.widgets.plot import Axis, Plot, PlotPoint
from hitbox_editor.lab import methods
from hitbox_editor.model import Document, Zone, blank_frame
from tests.gui.preview.test_panel import LEFT, choose, drag, sample

METHODS, RANGE, DAMAGE, SWARM = TABS = range(4)


@pytest.fixture
def workspace(workspace):
    workspace.add(Session(sample("ship"), "<i>ship</i>"))
    return workspace


@pytest.fixture
def lab(qtbot, workspace):
    lab = LabWindow(workspace)
    qtbot.addWidget(lab)
    lab.resize(1240, 680)
    yield lab
    QThreadPool.globalInstance().waitForDone()


def settle(qtbot, lab):
    qtbot.waitUntil(lambda: not lab.view.busy, timeout=60_000)
    QApplication.processEvents()
    return lab.view


def visit(qtbot, lab, tab):
    qtbot.mouseClick(lab.tabs, LEFT, pos=lab.tabs.tabRect(tab).center())
    lab.show()
    qtbot.waitExposed(lab)
    if tab == SWARM and lab.view.play.text() == "Pause":
        qtbot.mouseClick(lab.view.play, LEFT)
    return settle(qtbot, lab)


def enter(qtbot, box, value):
    box.selectAll()
    qtbot.keyClicks(box, str(value))
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_one_click_shows_each_kind_of_mistake_and_another_the_next(qtbot, lab):
    view = visit(qtbot, lab, METHODS)
    offered = {key: button for key, button in view.mistakes.items() if button.isEnabled()}
    assert {(methods.BOX, False), (methods.CIRCLE, True)} <= set(offered)
    assert (methods.BOX, True) not in offered
    for (method, miss), button in offered.items():
        qtbot.mouseClick(button, LEFT)
        QApplication.processEvents()
        assert view.stages[0].caption == ("They touch" if miss else "They are apart")
        assert view.stages[method + 1].caption.startswith("✗ Missed\n" if miss else "✗ False hit\n")
    qtbot.mouseClick(view.plot, LEFT, pos=view.plot.positions()[methods.CIRCLE].toPoint())
    worst = view.pose
    qtbot.mouseClick(view.mistakes[methods.CIRCLE, True], LEFT)
    assert [worst, view.pose] == [b.pose for b in view.result.trial.scores[methods.CIRCLE].worst_misses[:2]]


def test_dragging_in_one_picture_changes_every_verdict(qtbot, lab):
    view = visit(qtbot, lab, METHODS)
    drag(qtbot, view.stages[3], view.pose[:2], (0, 0))
    assert [stage.caption for stage in view.stages] == ["They touch", *["✓ Hit"] * 5]


def test_a_segment_shows_up_the_vertex_test(qtbot, lab):
    view = visit(qtbot, lab, METHODS)
    choose(qtbot, view.second, "A segment")
    choose(qtbot, view.truth, "The hull")
    scores = settle(qtbot, lab).result.trial.scores
    assert scores[methods.VERTICES].misses > 0.1
    assert view.mistakes[methods.EXACT, True].text() == "none"
    assert view.advice.text().startswith("Exact hull")


def test_a_fast_bullet_passes_through_ticks_and_a_slow_one_does_not(qtbot, lab):
    view = visit(qtbot, lab, RANGE)
    captions = {mode: stage.caption for mode, stage in view.stages.items()}
    assert captions.pop("ticks") == "✗ Passed through left_wing · 2 tests"
    assert all(caption.startswith("✓ Hit left_wing") for caption in captions.values())
    enter(qtbot, view.speed, 120)
    assert settle(qtbot, lab).stages["ticks"].caption.startswith("✓ Hit left_wing")
    enter(qtbot, view.rate, 30)
    assert "moves 4.0 px a tick" in settle(qtbot, lab).advice.text()
    drag(qtbot, view.stages["halve"], (0, 0), (0, 18))
    assert {flight.zone for flight in settle(qtbot, lab).flights.values()} == {"nose"}
    qtbot.mouseClick(view.plot, LEFT, pos=(fastest := view.plot.positions()[-1]).toPoint())
    assert view.speed.value() > 2000
    assert settle(qtbot, lab).plot.positions()[view.plot.selected].x() == fastest.x()


def test_slow_motion_reveals_the_tests_and_stops_when_hidden(qtbot, lab):
    view = visit(qtbot, lab, RANGE)
    qtbot.mouseClick(view.fire, LEFT)
    qtbot.waitUntil(lambda: view.stages["halve"].caption.startswith("Test "))
    lab.hide()
    assert view.replay.state() == view.replay.State.Stopped


def test_the_damage_map_follows_edits_but_not_drafts_and_names_a_buried_zone(qtbot, workspace, lab):
    view = visit(qtbot, lab, DAMAGE)
    assert view.advice.text() == "Every zone can be hit."
    workspace.session.draft(lambda frame: frame.with_zone(Zone("<b>core", circles=((0, 0, 2),))))
    assert not view.busy
    workspace.session.commit("Add a zone")
    assert "Never hit from all round: <b>core." in settle(qtbot, lab).advice.text()
    assert [view.table.topLevelItem(5).text(column) for column in range(3)] == ["<b>core", "0", "never"]
    named = [label for label in lab.findChildren(QLabel) if "<" in label.text()]
    assert [label.textFormat() for label in named] == [Qt.TextFormat.PlainText] * 2


def test_a_fighter_is_tested_by_its_hurt_zones_until_another_kind_is_chosen(qtbot, workspace, lab):
    workspace.add(Session(sample("fighter"), "fighter"))
    hurt = [zone.name for zone in workspace.session.frame.zones if zone.kind == "hurt"]
    assert list(visit(qtbot, lab, DAMAGE).result[1].hits) == hurt
    choose(qtbot, lab.kind, "Only hit zones")
    assert lab.view is None
    assert "no hit zones" in lab.notice.text()
    choose(qtbot, lab.kind, "All zones")
    assert "push" in settle(qtbot, lab).result[1].hits


def test_the_swarm_moves_only_while_it_is_shown_and_playing(qtbot, lab):
    def ticking():
        return any(timer.isActive() for timer in lab.findChildren(QTimer))

    view = visit(qtbot, lab, SWARM)
    enter(qtbot, view.count, 100)
    assert settle(qtbot, lab).counts["pairs"].text() == "4,950"
    assert not ticking()
    before = view.tick.poses
    qtbot.mouseClick(view.play, LEFT)
    qtbot.waitUntil(lambda: view.tick.poses != before)
    visit(qtbot, lab, RANGE)
    assert not ticking()
    lab.tabs.setCurrentIndex(SWARM)
    assert ticking()
    lab.close()
    assert not ticking()


def test_only_the_visible_view_works_and_the_others_catch_up(qtbot, workspace, lab):
    assert lab.findChildren(View) == []
    damage = visit(qtbot, lab, DAMAGE)
    shooting = visit(qtbot, lab, RANGE)
    workspace.add(Session(sample("face"), "face"))
    assert (shooting.busy, damage.busy) == (True, False)
    lab.tabs.setCurrentIndex(DAMAGE)
    lab.close()
    assert list(visit(qtbot, lab, DAMAGE).result[1].hits) == [z.name for z in workspace.session.frame.zones]
    assert visit(qtbot, lab, RANGE).flights["auto"].zone in damage.result[1].hits


def test_nothing_to_test_gives_a_helpful_line(qtbot, workspace, lab):
    workspace.remove(workspace.session)
    lab.show()
    assert "Open a sprite" in lab.notice.text()
    workspace.add(Session(Document((blank_frame("bare", (8, 8)).with_zone(Zone("empty")),)), "bare"))
    assert lab.notice.isVisible()
    assert "no zones yet" in lab.notice.text()


@pytest.mark.parametrize("tab", TABS)
def test_each_view_works_without_art_fits_a_laptop_and_names_its_controls(
    qtbot, workspace, lab, tmp_path, tab
):
    frame = replace(sample("station").frames[0], image=tmp_path / "gone.png").with_zone(Zone("empty"))
    workspace.add(Session(Document((frame,)), "station"))
    view = visit(qtbot, lab, tab)
    assert not any(stage.caption == "Measuring…" for stage in view.findChildren(Stage))
    assert view.advice.text() not in ("", "Measuring…")
    assert tab != METHODS or "art is missing" in view.basis.text()
    assert (lab.width(), lab.height()) == (1240, 680)
    for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QTabBar, Stage, Plot):
        shown = [widget for widget in lab.findChildren(kind) if widget.isVisible()]
        assert [widget for widget in shown if not widget.accessibleName()] == []


def test_a_plot_is_picked_by_click_and_by_key(qtbot):
    plot = Plot("Accuracy", Axis("Circles", integer=True), Axis("Accuracy", "%"))
    qtbot.addWidget(plot)
    picks = []
    plot.picked.connect(picks.append)
    plot.show()
    qtbot.mouseClick(plot, LEFT)
    qtbot.keyClick(plot, Qt.Key.Key_End)
    plot.set_points([PlotPoint(n, 100 - 40 / n) for n in range(1, 9)], 0)
    qtbot.mouseClick(plot, LEFT, pos=plot.positions()[3].toPoint() + QPoint(2, 30))
    for key in (Qt.Key.Key_Left, Qt.Key.Key_End, Qt.Key.Key_Right):
        qtbot.keyClick(plot, key)
    assert picks == [3, 2, 7, 7]
    assert plot.accessibleDescription() == "Circles: 8, Accuracy: 95%"


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("values", [[1], [10, 10], [0.3, 0.31], [1.5, 23.5], [0.002, 90_000]])
def test_ticks_enclose_any_values(values, log):
    ticks = Axis("x", log=log).ticks(values, 6)
    assert 2 <= len(ticks) <= 10
    assert ticks[0] <= min(values) + 1e-12 and max(values) - 1e-12 <= ticks[-1]
