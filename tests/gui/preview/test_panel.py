"""The live preview, driven by mouse and keys."""

import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QMessageBox, QSlider

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.preview import sprite
from hitbox_editor.gui.preview.encounter import Playback
from hitbox_editor.gui.preview.panel import PreviewPanel
from hitbox_editor.model import Animation, Document, Point, Zone, blank_frame
from hitbox_editor.storage.hitbox_file import open_document
from tests.inputs import ROOT, SAMPLES

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def sample(name):
    return open_document(SAMPLES / f"{name}.hitbox.json")


@pytest.fixture
def panel(qtbot, workspace):
    workspace.add(Session(sample("ship"), "ship"))
    panel = PreviewPanel(workspace)
    qtbot.addWidget(panel)
    panel.show()
    qtbot.waitExposed(panel)
    seen(panel)
    return panel


def seen(panel):
    """What the panel shows once the repaints that it has asked for are done."""
    QApplication.processEvents()
    return panel.encounter


def drag(qtbot, stage, start, end, button=LEFT):
    start, end = (stage.view.map(QPointF(*at)).toPoint() for at in (start, end))
    qtbot.mousePress(stage, button, pos=start)
    qtbot.mouseMove(stage, end)
    qtbot.mouseRelease(stage, button, pos=end)
    QApplication.processEvents()


def put(qtbot, panel, x, y):
    drag(qtbot, panel.stage, panel.stage.position, (x, y))


def choose(qtbot, box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    qtbot.keyClick(box.view(), Qt.Key.Key_Return)
    QApplication.processEvents()


def test_dragging_the_copy_onto_a_wing_lists_the_zones(qtbot, panel):
    assert panel.encounter.pairs == ()
    assert panel.stage.caption.startswith("Nothing touches")
    put(qtbot, panel, 41, 0)
    assert panel.encounter.pairs == (("right_wing", "left_wing"),)
    assert "right_wing  ↔  left_wing" in panel.stage.accessibleDescription()


def test_a_touched_zone_lights_up_and_no_other(qtbot, panel):
    choose(qtbot, panel.second, "A circle")
    before = panel.stage.grab().toImage()
    put(qtbot, panel, 26, -10)
    after, ratio = panel.stage.grab().toImage(), panel.devicePixelRatioF()
    left, right = ((panel.stage.view.map(QPointF(x, -6)) * ratio).toPoint() for x in (-12, 12))
    assert after.pixel(right) != before.pixel(right)
    assert after.pixel(left) == before.pixel(left)


def test_a_beam_stops_at_the_zone_it_hits(qtbot, panel):
    choose(qtbot, panel.second, "A circle")
    muzzle = panel.frame.point("laser_right").position
    put(qtbot, panel, muzzle[0], 24)
    beams = {beam.muzzle: beam for beam in panel.encounter.beams}
    assert beams["laser_left"].zone is None
    assert beams["laser_right"].end == pytest.approx((muzzle[0], 24 - 6), abs=0.5)
    assert panel.stage.caption == "laser_right → its hull"


def test_a_segment_right_through_the_nose_is_a_hit(qtbot, panel):
    choose(qtbot, panel.second, "A segment")
    for _ in range(9):
        qtbot.keyClick(panel.stage, Qt.Key.Key_Q, Qt.KeyboardModifier.ShiftModifier)
    put(qtbot, panel, 0, 18)
    assert panel.stage.angle == 90
    assert panel.encounter.pairs == (("nose", "hull"),)


def test_the_knob_the_right_button_and_shift_wheel_rotate_the_second_body(qtbot, panel):
    stage, (x, y) = panel.stage, panel.stage.position
    drag(qtbot, stage, stage.knob, (x - 25, y))
    assert stage.angle == pytest.approx(90, abs=2)
    drag(qtbot, stage, (x + 20, y), (x, y + 20), RIGHT)
    assert stage.angle == pytest.approx(180, abs=4)
    before, at = stage.angle, QPointF(20, 20)
    shift = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.ShiftModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(stage, QWheelEvent(at, at, QPoint(), QPoint(0, 120), *shift))
    assert (stage.angle, stage.position) == (pytest.approx(before + 5), (x, y))


def test_arrows_move_the_second_body_despite_the_windows_shortcuts_and_keep_it_in_sight(qtbot, panel):
    nudges = []
    QShortcut(QKeySequence("Left"), panel, lambda: nudges.append(1))
    panel.activateWindow()
    panel.stage.setFocus()
    qtbot.waitUntil(panel.stage.hasFocus)
    x, y = panel.stage.position
    qtbot.keyClick(panel.stage, Qt.Key.Key_Left)
    assert (panel.stage.position, nudges) == ((x - 1, y), [])
    for _ in range(50):
        qtbot.keyClick(panel.stage, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert panel.stage.view.map(QPointF(*panel.stage.position)).y() == pytest.approx(0, abs=1e-6)


def test_the_hull_follows_the_angle(qtbot, panel):
    choose(qtbot, panel.second, "A circle")
    put(qtbot, panel, 26, 0)
    panel.findChild(QSlider).setValue(-90)
    assert seen(panel).pairs == (("nose", "hull"),)


def test_a_draft_shows_at_once_and_goes_when_cancelled(workspace, panel):
    workspace.session.draft(lambda frame: frame.with_zone(Zone("shield", circles=((0, 0, 40),))))
    assert ("shield", "shield") in seen(panel).pairs
    workspace.session.cancel()
    assert seen(panel).pairs == ()


def test_it_works_only_while_shown_and_playing(qtbot, workspace, panel, monkeypatch):
    def ticking():
        return any(timer.isActive() for timer in panel.findChildren(QTimer))

    built, as_hitbox = [], sprite.as_hitbox
    monkeypatch.setattr(sprite, "as_hitbox", lambda document: built.append(document) or as_hitbox(document))
    assert not ticking()
    qtbot.mouseClick(panel.play, LEFT)
    qtbot.waitUntil(lambda: panel.angle.value() > 0)
    panel.hide()
    assert not ticking()
    for x in range(5):
        workspace.session.draft(lambda frame, x=x: frame.with_point(Point("p", (x, 0))))
        seen(panel)
    assert built == []
    panel.show()
    qtbot.waitUntil(lambda: len(built) == 1)
    assert ticking()
    qtbot.mouseClick(panel.play, LEFT)
    assert not ticking()


def test_another_tab_is_offered_until_it_closes(qtbot, workspace, panel):
    ship, face = workspace.session, Session(sample("face"), "<b>face & co")
    workspace.add(face)
    choose(qtbot, panel.second, "ship")
    put(qtbot, panel, 0, 0)
    assert "body" in {other for _, other in panel.encounter.pairs}
    workspace.remove(ship)
    assert (panel.second.currentText(), panel.second.findText("ship")) == ("A copy", -1)
    assert seen(panel).pairs == ()


def test_another_file_is_read_and_a_bad_one_changes_nothing(qtbot, panel, tmp_path, monkeypatch):
    bad = tmp_path / "cut.hitbox.json"
    bad.write_text('{"format": "hit')
    said = []

    def dismiss():
        said.append(panel.findChild(QMessageBox).text())
        panel.findChild(QMessageBox).close()

    for path in (SAMPLES / "bolt.png", bad):
        if path is bad:
            timer = QTimer(panel, interval=10)
            timer.timeout.connect(lambda: panel.findChild(QMessageBox) and not said and dismiss())
            timer.start()
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, path=path: (str(path), ""))
        choose(qtbot, panel.second, "Another file…")
        assert panel.second.currentText() == "bolt.hitbox.json"
    assert "cut.hitbox.json" in said[0]
    put(qtbot, panel, 0, 0)
    assert {other for _, other in panel.encounter.pairs} <= {z.name for z in sample("bolt").frames[0].zones}
    assert panel.encounter.pairs


def test_another_file_is_read_again_when_it_changes(qtbot, panel, tmp_path):
    path, text = tmp_path / "other.hitbox.json", (SAMPLES / "ship.hitbox.json").read_text()
    path.write_text(text)
    panel.second.use_file(path)
    path.write_text(text.replace('"nose"', '"snout"'))
    put(qtbot, panel, 0, 0)
    assert ("nose", "snout") in panel.encounter.pairs


def test_a_punch_plays_and_lands_hit_on_hurt(qtbot, workspace, panel):
    assert not any(box.isVisible() for box in (panel.motion, panel.kind, panel.other_kind))
    fighter = sample("fighter")
    punch = next(each for each in fighter.animations if each.name == "punch")
    workspace.add(Session(fighter, "fighter"))
    workspace.session.animation = punch.name
    workspace.session.go_to(punch.frames[0])
    choose(qtbot, panel.kind, "hit")
    choose(qtbot, panel.other_kind, "hurt")
    qtbot.mouseClick(panel.flip, LEFT)
    put(qtbot, panel, 34, 0)
    panel.advance(1)
    landed = []
    for index, duration in zip(punch.frames * 2, punch.durations_ms * 2, strict=True):
        assert panel.frame is fighter.frames[index]
        landed += [
            (panel.frame.zone(own).kind, workspace.session.frame.zone(other).kind)
            for own, other in seen(panel).pairs
        ]
        panel.advance(duration)
    assert set(landed) == {("hit", "hurt")}
    assert panel.angle.value() == 0
    workspace.session.go_to(0)
    assert panel.frame is fighter.frames[0]


def test_frames_can_go_while_they_play(qtbot, workspace, panel):
    workspace.add(Session(sample("fighter"), "fighter"))
    qtbot.mouseClick(panel.play, LEFT)
    panel.advance(900)
    assert panel.frame is not workspace.session.frame
    workspace.session.edit_document("Delete", lambda d: replace(d, frames=d.frames[:1], animations=()))
    panel.advance(16)
    assert panel.frame is workspace.session.frame


def test_a_reel_skips_frames_of_no_length_and_survives_having_none():
    frames = tuple(blank_frame(name, (1, 1)) for name in "abc")
    document = Document(frames, (Animation("x", (2, 1, 0), (10, 0, 5)), Animation("still", (1,), (0,))))
    assert [Playback(document, "x").frame_at(ms) for ms in (0, 9, 10, 15)] == [2, 2, 0, 2]
    assert Playback(document, "still").frame_at(7) == 1


@pytest.mark.parametrize("second", ["A copy", "A circle", "A segment"])
def test_an_empty_frame_with_missing_art_says_what_to_do(qtbot, workspace, panel, tmp_path, second):
    workspace.add(Session(Document((blank_frame("lost", (1, 1), tmp_path / "lost.png"),)), "lost"))
    choose(qtbot, panel.second, second)
    assert "no zones yet" in panel.stage.caption


def test_it_is_small_named_and_asks_for_the_lab(qtbot, workspace, panel):
    workspace.add(Session(sample("fighter"), "fighter"))
    seen(panel)
    assert max(panel.minimumSizeHint().toTuple()) <= 260
    assert all(w.accessibleName() for kind in (QAbstractButton, QComboBox) for w in panel.findChildren(kind))
    with qtbot.waitSignal(panel.lab_requested):
        qtbot.mouseClick(panel.lab, LEFT)


def test_the_preview_does_not_load_the_lab():
    code = "import sys, hitbox_editor.gui.preview.panel; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert "preview.panel" in loaded.stdout
    assert "gui.lab" not in loaded.stdout
    assert "autofit.circles" not in loaded.stdout
