"""The view, themes, layout, keyboard access and names as plain text."""

import json
import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QTextDocument, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
)

from hitbox_editor.gui.menus.table import ACTIONS
from hitbox_editor.gui.options import settings
from tests.gui.driver import CTRL, MIDDLE, NONE, Driver
from tests.inputs import ROOT, SAMPLES


def wheel(ui, spot, delta, *, pixels=(0, 0), held=NONE, phase=Qt.ScrollPhase.NoScrollPhase):
    event = QWheelEvent(
        spot, spot, QPoint(*pixels), QPoint(0, delta), Qt.MouseButton.NoButton, held, phase, False
    )
    QApplication.sendEvent(ui.canvas, event)


def test_zoom_keeps_the_position_under_the_cursor(squares):
    canvas, fitted = squares.canvas, squares.canvas.view.zoom
    spot = canvas.mapping.to_screen((10, 10))
    wheel(squares, spot, 120)
    wheel(squares, spot, 120, held=CTRL)
    twice = canvas.view.zoom
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(canvas, QNativeGestureEvent(kind, device, 2, spot, spot, spot, 0.5, QPointF()))
    assert fitted < twice and canvas.view.zoom == twice * 1.5
    assert canvas.mapping.to_hull(spot) == pytest.approx((10, 10), abs=0.1)
    squares.keys("Ctrl+0")
    assert squares.window.status.zoom.text() == "100%"
    squares.keys("F")
    assert canvas.view.zoom == fitted


def test_three_ways_to_pan_change_nothing_else(squares):
    canvas, document = squares.canvas, squares.session.document
    start, zoom, grip = canvas.mapping.to_screen((0, 0)), canvas.view.zoom, squares.spot((0, 0))
    squares.drag(grip, grip + QPoint(30, 0), which=MIDDLE)
    QTest.keyPress(canvas, Qt.Key.Key_Space)
    squares.drag(grip + QPoint(30, 0), grip + QPoint(30, 21))
    QTest.keyRelease(canvas, Qt.Key.Key_Space)
    wheel(squares, start, 14, pixels=(5, 7), phase=Qt.ScrollPhase.ScrollUpdate)
    assert canvas.mapping.to_screen((0, 0)) - start == QPointF(35, 28)
    assert canvas.view.zoom == zoom and squares.session.document is document


def test_art_is_crisp_when_enlarged(ui, art):
    ui.open(art("ship", annotated=False))
    ui.keys("G")
    picture, mapping = ui.canvas.grab().toImage(), ui.canvas.mapping
    corner, side = mapping.to_screen((3, -3)).toPoint(), int(mapping.zoom)
    assert len({picture.pixel(corner + QPoint(i, j)) for i in range(side) for j in range(side)}) == 1


def test_theme_and_layout_are_remembered_and_can_be_reset(ui, art):
    ui.open(art("ship"))
    dark = ui.canvas.grab().toImage().pixelColor(3, 3).lightness()
    ui.command("light theme")
    ui.command("preview panel")
    ui.window.close()
    again = Driver()
    again.open(art("ship"))
    assert again.canvas.grab().toImage().pixelColor(3, 3).lightness() > 200 > 50 > dark
    assert not again.panel("preview").isVisible() and again.panel("zones").isVisible()
    again.command("reset the layout")
    assert again.panel("preview").isVisible()
    again.close()


def test_a_reset_layout_lasts(ui, art):
    ui.open(art("ship"))
    ui.window.docks.widgets["preview"].setFloating(True)
    ui.window.close()
    for floating in (True, False):
        again = Driver()
        again.open(art("ship"))
        assert again.window.docks.widgets["preview"].isFloating() is floating
        again.window.docks.reset()
        again.close()


def test_a_panel_s_key_never_closes_it(ui, art):
    ui.open(art("ship"))
    ui.keys("Alt+1", "Alt+1")
    assert ui.panel("zones").isVisible() and ui.panel("zones").isAncestorOf(QApplication.focusWidget())


def test_many_tabs_stay_readable(ui, art):
    for name in ("ship", "bolt", "face", "station", "asteroid_small", "asteroid_medium", "asteroid_large"):
        ui.open(art(name))
    tabs = ui.window.tabs
    assert min(tabs.tabRect(index).width() for index in range(7)) > 120
    assert tabs.rect().contains(tabs.tabRect(6).center())


def test_damaged_settings_do_not_stop_the_editor(qtbot, art):
    for key in ("layout", "geometry", "snap", "recent", "pixel_grid", "theme"):
        settings().setValue(key, "nonsense")
    ui = Driver()
    ui.open(art("ship"))
    assert ui.window.options["snap"] == "corners" and "nose" in ui.names()
    ui.close()


def test_it_fits_a_small_screen(ui, art):
    ui.open(art("fighter"))
    least = ui.window.minimumSizeHint()
    assert least.width() <= 1366 / 1.5 and least.height() <= 690
    assert ui.window.size().toTuple() == (1366, 740) and ui.canvas.height() > 300
    assert not ui.panel("timeline").strip.verticalScrollBar().maximum()


def test_no_two_commands_share_a_shortcut_and_the_sheet_lists_them_all(blank):
    keys = Counter(
        each.toString() for action in blank.window.context.actions.values() for each in action.shortcuts()
    )
    assert set(keys.values()) == {1} and "" not in keys
    listed = []

    def read(dialog):
        listed.extend(dialog.list.topLevelItem(i).text(2) for i in range(dialog.list.topLevelItemCount()))
        dialog.reject()

    blank.expect(read)
    blank.keys("F1")
    assert all(any(key in line for line in listed) for key in keys)


def test_no_command_fails_whatever_is_selected(ui, art):
    """Each that is enabled is run, and any dialog of its is cancelled."""
    ui.open(art("fighter"))
    ui.panel("timeline").choose("punch")
    start = ui.session.committed
    for selecting in (["Ctrl+Shift+A"], ["Ctrl+A"], ["Ctrl+Shift+A", "]"]):
        for key in ACTIONS:
            if key in ("quit", "close", "follow", "trace_frames", "lab", "save") or key.startswith("theme"):
                continue
            ui.canvas.setFocus()
            with ui.between_repaints():
                ui.keys(*selecting)
            ui.expect(lambda dialog: dialog.reject())
            ui.window.context.actions[key].trigger()
            ui.settle()
            ui.forget_replies()
            while ui.steps:
                ui.session.undo()
    assert ui.session.committed == start


def test_controls_have_accessible_names(ui, art):
    ui.open(art("fighter"))
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
    controls = [each for kind in kinds for each in ui.window.findChildren(kind) if each.isVisible()]
    inner = (QAbstractSpinBox, QComboBox)
    own = [c for c in controls if not isinstance(c.parent(), inner) and not isinstance(c, QHeaderView)]
    nameless = [
        c for c in own if not c.accessibleName() and not (isinstance(c, QAbstractButton) and c.text())
    ]
    assert len(own) > 50 and nameless == []


def test_names_from_a_file_stay_plain_text(ui, art, tmp_path):
    name = "<b>x</b> & <img src=y>"
    art("ship")
    data = json.loads((tmp_path / "ship.hitbox.json").read_bytes())
    data["frames"][0]["zones"][0]["name"] = name
    (tmp_path / "a&b.hitbox.json").write_text(json.dumps(data))
    ui.open(tmp_path / "a&b.hitbox.json")
    ui.keys("Ctrl+A")
    ui.double_click((0, 0))
    ui.type(name)
    tip = QTextDocument()
    tip.setHtml(ui.panel("zones").list.topLevelItem(0).toolTip(0))
    assert tip.toPlainText() == name and name in ui.status
    assert ui.window.tabs.tabText(0) == "a&&b.hitbox.json"
    showing = [label for label in ui.window.findChildren(QLabel) if name in label.text()]
    assert showing and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)


def test_an_idle_editor_has_no_timer_running(ui, art):
    ui.open(art("fighter"))
    ui.keys("Ctrl+A", "Up")
    ui.wait(lambda: ui.window.context.checker.document is ui.session.committed)
    ui.wait(lambda: [timer.interval() for timer in ui.window.findChildren(QTimer) if timer.isActive()] == [5])
    assert ui.window.context.checker.document is ui.session.committed


def test_the_lab_is_one_click_away(ui, art):
    ui.open(art("ship"))
    ui.push("Lab")
    assert [each.isVisible() for each in ui.window.children() if type(each).__name__ == "LabWindow"] == [True]


def test_showing_a_file_imports_no_heavy_library():
    script = """
import sys
from PySide6.QtWidgets import QApplication
from hitbox_editor.gui.app import MainWindow, open_paths
from tests.inputs import SAMPLES
app, window = QApplication([]), MainWindow()
open_paths(window.context, [SAMPLES / "ship.png"])
window.show()
window.grab()
assert not window.docks.panels["autofit"].visibleRegion().isEmpty()
print(len(window.session.frame.zones), *{"numpy", "shapely", "jsonschema", "rich"} & set(sys.modules))
assert "hitbox_editor.gui.panels.timeline.strip" not in sys.modules
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "5\n"


def test_a_menu_has_its_icons_once_it_opens(ui, art):
    ui.open(art("ship"))
    for menu in (entry.menu() for entry in ui.window.menuBar().actions()):
        menu.popup(ui.window.pos())
        with_icons = {action for action in menu.actions() if not action.icon().isNull()}
        menu.close()
        named = {ui.window.context.actions[key] for key, row in ACTIONS.items() if row.icon}
        assert with_icons == named & set(menu.actions())


def test_the_view_menu_ticks_the_panels_that_are_open(ui, art):
    ui.open(art("ship"))
    zones, timeline = (ui.window.context.actions[f"dock_{key}"] for key in ("zones", "timeline"))
    assert zones.isChecked() and not timeline.isChecked()
    ui.window.docks.widgets["zones"].close()
    ui.keys("Alt+6")
    assert timeline.isChecked() and not zones.isChecked()
    ui.wait(ui.panel("timeline").strip.isVisible)
    ui.window.docks.widgets["timeline"].close()
    assert not timeline.isChecked()


def test_the_tab_in_front_stays_there_across_the_start_page(ui, art):
    def in_front():
        return [not panel.visibleRegion().isEmpty() for panel in (ui.panel("autofit"), ui.panel("problems"))]

    ui.open(art("ship"))
    assert in_front() == [True, False]
    ui.keys("Alt+5", "Ctrl+W")
    ui.open(art("fighter"))
    assert in_front() == [False, True]


def test_the_preview_takes_the_room_of_a_taller_window_and_starts_each_file_upright(ui):
    ui.open(SAMPLES / "ship.png")
    preview, autofit = ui.panel("preview"), ui.panel("autofit")
    before = preview.height(), autofit.height()
    ui.window.resize(ui.window.width(), ui.window.height() + 200)
    ui.settle()
    assert (preview.height() - 200, autofit.height()) == before
    preview.angle.setValue(125)
    ui.open(SAMPLES / "fighter.png")
    assert preview.angle.value() == 0
