"""The Auto-fit and Problems panels."""

from dataclasses import replace

import pytest
from PIL import Image, ImageDraw, ImageOps
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest

from hitbox_editor.gui.canvas.backdrop import EXCESS, MISSED
from tests.gui.driver import LEFT, Driver, press


def fitted(ui):
    ui.wait(lambda: ui.session.proposal and not ui.panel("autofit").fitting.busy)


def choose(box, text):
    QTest.keyClicks(box, text)


@pytest.fixture
def flag(ui, tmp_path):
    """A red 20x10 block beside a blue 10x10 one, on opaque green."""
    image = Image.new("RGB", (48, 48), "#00ff00")
    ImageDraw.Draw(image).rectangle((4, 14, 23, 23), fill="#ff0000")
    ImageDraw.Draw(image).rectangle((24, 14, 33, 23), fill="#0000ff")
    image.save(tmp_path / "flag.png")
    ui.open(tmp_path / "flag.png")
    return ui


def test_sliders_update_the_canvas_and_apply_is_one_undo_step(ui, art):
    ui.open(art("station", annotated=False))
    panel = ui.panel("autofit")
    for budget in (40, 30, 12):
        ui.fill(panel.budget, str(budget))
        fitted(ui)
        assert budget - 4 < len(ui.corners("hull")) <= budget and ui.steps == 0
    with_hole = ui.area("hull")
    panel.holes.click()
    fitted(ui)
    assert ui.area("hull") > with_hole * 1.2
    ui.push("Apply", panel)
    assert ui.steps == 1 and ui.session.committed_frame.art_hash
    ui.keys("Ctrl+Z")
    assert ui.names() == []


def test_escape_discards_a_fit_and_going_on_keeps_it(ui, art):
    ui.open(art("ship", annotated=False))
    ui.keys("A")
    fitted(ui)
    ui.keys("Esc")
    assert ui.names() == []
    ui.keys("A")
    fitted(ui)
    ui.keys("K")
    assert ui.names() == ["hull"] and ui.steps == 1


def test_pick_the_knee_of_the_circle_plot(ui, art):
    ui.open(art("ship", annotated=False))
    panel = ui.panel("autofit")
    choose(panel.shape, "Sev")
    fitted(ui)
    ui.settle()
    assert len(panel.plot.points) == 16 and panel.plot.points[0].y < panel.plot.points[-1].y
    QTest.mouseClick(panel.plot, LEFT, pos=panel.plot.positions()[6].toPoint())
    fitted(ui)
    assert len(ui.frame.zone("hull").circles) == 7


def test_trace_a_colour_and_a_region_into_named_zones(flag):
    flag.keys("W")
    flag.click((5, 5))
    fitted(flag)
    flag.keys("Return")
    flag.name("blue")
    flag.keys("X")
    flag.drag((-23, 14), (-10, -4))
    fitted(flag)
    flag.keys("Return")
    assert flag.corners("blue") == {(0, 0), (10, 0), (10, 10), (0, 10)}
    assert flag.corners("zone") == {(-20, 0), (-10, 0), (-10, 10), (-20, 10)}


def test_a_flat_background_is_detected_or_picked(flag):
    flag.push("Fit a hull")
    assert flag.area("hull") == 300
    flag.keys("Esc", "Shift+W")
    flag.click((-10, 5))
    fitted(flag)
    assert flag.area("hull") == 48 * 48 - 200
    path = flag.session.path
    flag.keys("Ctrl+S", "Ctrl+W")
    flag.open(path)
    flag.wait(lambda: flag.panel("autofit").is_measured)
    assert flag.panel("autofit").score.text().startswith("100.0% fit")
    flag.click(flag.within(flag.panel("autofit").picked))
    fitted(flag)
    assert flag.area("hull") == 300


def test_a_detected_key_is_saved_until_it_is_cleared(flag):
    flag.push("Fit a hull")
    flag.keys("Return")
    assert flag.session.committed_frame.transparent == "#00ff00"
    flag.click(flag.within(flag.panel("autofit").picked))
    fitted(flag)
    assert flag.session.frame.transparent is None and flag.area("hull") == 48 * 48


def test_the_score_is_measured_when_its_tab_comes_to_the_front(ui, art):
    ui.open(art("ship"))
    ui.wait(lambda: ui.panel("autofit").is_measured)
    ui.window.docks.reveal("problems")
    ui.open(art("face", annotated=False))
    ui.window.docks.reveal("autofit")
    ui.wait(lambda: ui.panel("autofit").score.text() == "No hull yet", seconds=5)


def test_the_overlay_shows_missed_and_extra_pixels_of_a_drawn_hull(flag):
    flag.keys("B")
    flag.drag((-10, 0), (20, 10))
    flag.keys("Esc", "D")
    flag.wait(lambda: flag.canvas.overlay is not None)
    picture, mapping = flag.canvas.grab().toImage(), flag.canvas.mapping
    assert picture.pixelColor(mapping.to_screen((-15.5, 5.5)).toPoint()).getRgb()[:3] == MISSED
    assert picture.pixelColor(mapping.to_screen((15.5, 5.5)).toPoint()).getRgb()[:3] == EXCESS
    assert flag.panel("autofit").score.text() == "50.0% fit · 100 px missed · 100 extra"


def test_a_problem_leads_to_its_place_and_offers_the_fix(flag):
    flag.outline((-20, 0), (-1, 0), (-1, 10), (-20, 10))
    flag.outline((0, 0), (10, 0), (10, 10), (0, 10))
    flag.keys("Alt+5")
    panel = flag.panel("problems")
    flag.wait(lambda: panel.list.count() == 1)
    flag.click(flag.within(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).center()))
    assert -1 <= flag.canvas.marker[0] <= 0 and flag.session.selection.zones
    flag.click(flag.within(panel.fix))
    flag.wait(lambda: panel.summary.text() == "No problems")
    assert flag.area("zone") + flag.area("zone_2") == pytest.approx(300)


def test_after_a_fix_the_next_problem_is_ready(ui, art):
    path = art("fighter")
    ImageOps.solarize(Image.open(path).convert("RGB")).save(path)
    ui.open(path)
    ui.keys("Alt+5")
    panel = ui.panel("problems")
    ui.wait(lambda: panel.list.count() > 2)
    count = panel.list.count()
    ui.click(ui.within(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).center()))
    for fixed in (1, 2):
        ui.click(ui.within(panel.fix))
        ui.wait(lambda fixed=fixed: panel.list.count() == count - fixed)
        assert ui.session.index == fixed and panel.list.hasFocus()


def test_a_problem_outside_the_shown_animation_stays_selected(ui, art):
    ui.open(art("fighter"))
    shown = ui.session.document.animations[0]
    index = next(i for i in range(len(ui.session.document.frames)) if i not in shown.frames)
    ui.session.edit_document("", lambda doc: doc.with_frame(index, replace(doc.frames[index], review=True)))
    ui.panel("timeline").choose(shown.name)
    ui.keys("Alt+5")
    panel, checks = ui.panel("problems"), []
    ui.wait(lambda: panel.list.count() == 1)
    ui.window.context.checker.found.connect(lambda: checks.append(1))
    ui.click(ui.within(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).center()))
    ui.wait(lambda: checks)
    assert (ui.session.index, panel.list.currentRow(), panel.fix.isVisible()) == (index, 0, True)
    ui.click(ui.within(panel.fix))
    assert not ui.frame.review


def test_no_panel_moves_the_canvas_with_a_large_font(qapp, tmp_path):
    Image.new("RGBA", (300, 300), "red").rotate(30).save(tmp_path / "rock.png")
    usual = qapp.font()
    qapp.setFont(QFont(usual.family(), 14))
    ui = Driver()
    try:
        ui.open(tmp_path / "rock.png")
        ui.wait(lambda: ui.panel("autofit").is_measured)
        before = ui.canvas.geometry(), ui.spot((0, 0))
        ui.keys("B")
        ui.drag((-150, -150), (20, 10))
        ui.wait(lambda: "missed" in ui.panel("autofit").score.text())
        ui.panel("problems").fix.setText("A fix with a very long name " * 3)
        ui.panel("problems").fix.show()
        for _ in range(3):
            ui.settle()
        assert (ui.canvas.geometry(), ui.spot((0, 0))) == before
    finally:
        ui.close()
        qapp.setFont(usual)


def test_a_refit_uses_each_frames_own_settings_and_not_the_panels(ui, art):
    path = art("ship", annotated=False)
    ui.open(path)
    ui.panel("autofit").budget.setValue(8)
    ui.wait(lambda: ui.session.proposal)
    ui.keys("Ctrl+S")
    with QSignalBlocker(ui.panel("autofit").budget):
        ui.panel("autofit").budget.setValue(30)
    ui.expect(press("Replace"))
    ui.command("Refit frames")
    assert len(ui.corners("hull")) == 8
    area, image = ui.area("hull"), Image.open(path).convert("RGBA")
    ImageDraw.Draw(image).rectangle((0, 0, 20, 20), fill="red")
    image.save(path)
    ui.wait(lambda: ui.window.context.checker.art_problems)
    ui.push("Refit")
    assert len(ui.corners("hull")) == 8 and ui.area("hull") > area


def test_the_panel_names_the_cap_on_vertices(ui, art, monkeypatch):
    for module in ("frame", "outline.trace"):
        monkeypatch.setattr(f"hitbox_editor.autofit.{module}.MOST_VERTICES", 8)
    ui.open(art("ship", annotated=False))
    ui.keys("A")
    ui.wait(lambda: ui.session.proposal)
    assert "at most 8 vertices" in ui.status
