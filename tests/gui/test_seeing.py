"""Framing the art, the look of zones, the large preview and the overview, in the real window."""

from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

from hitbox_editor import authoring as a
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.model import Animation
from tests.gui.driver import CTRL, MIDDLE, NONE, RIGHT, SHIFT, press

BLUE = (20, 40, 220, 255)


def padded(tmp_path, widths):
    """A strip of 200 px cells, each with a bar 50 px high and this wide, far from the cell's middle."""
    sheet = Image.new("RGBA", (200 * len(widths), 200))
    for cell, width in enumerate(widths):
        sheet.paste(BLUE, (200 * cell + 20, 130, 200 * cell + 20 + width, 180))
    sheet.save(tmp_path / "bars.png")
    return a.set_origin(a.import_art(tmp_path / "bars.png", grid=(200, 200)), (20, 180))


def show(ui, document):
    ui.window.workspace.add(Session(document, "bars"))
    ui.canvas.setFocus()
    ui.settle()


def colour_at(ui, at):
    spot = ui.canvas.mapping.to_screen(at) * ui.canvas.devicePixelRatioF()
    return ui.canvas.grab().toImage().pixelColor(spot.toPoint())


def wheel(widget, spot, held=NONE):
    rest = (Qt.MouseButton.NoButton, held, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, QWheelEvent(spot, spot, QPoint(), QPoint(0, 120), *rest))
    QApplication.processEvents()


def choose(ui, box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
    ui.settle()


def test_every_view_frames_the_art_and_holds_still_through_an_animation(ui, tmp_path):
    show(ui, replace(padded(tmp_path, (20, 50, 170)), animations=(Animation("jab", (0, 1), (100, 100)),)))
    stage, strip = ui.panel("preview").stage, ui.panel("timeline").strip
    first = (ui.canvas.mapping.image, stage.view)
    assert 50 * ui.canvas.zoom > ui.canvas.height() / 2 and 100 * stage.zoom > stage.width() * 0.7
    ui.keys(".")
    assert (ui.canvas.mapping.image, stage.view) == first
    thumbnail = strip.viewport().grab(strip.cell(1)).toImage()
    column = [thumbnail.pixelColor(thumbnail.width() // 2, y).getRgb() for y in range(thumbnail.height())]
    assert column.count(BLUE) > thumbnail.height() / 2
    ui.keys(".")
    ui.spot((170, 50))


def test_fit_takes_in_a_zone_that_lies_off_the_art(ui, tmp_path):
    show(ui, a.add_box(padded(tmp_path, (20, 20)), "blast", (150, 0, 260, 10), frames=1))
    assert ui.spot((260, 0)).x() - ui.spot((0, 0)).x() > ui.canvas.width() * 0.7


def test_eight_overlapping_zones_tint_the_art_as_one_does_and_recede_from_a_selected_one(ui, tmp_path):
    document = a.add_box(padded(tmp_path, (50,)), "apart", (44, 0, 60, 50))
    for number in range(8):
        document = a.add_box(document, f"zone{number}", (-number, -number, 30 + number, 50 + number))
    show(ui, document)

    def tint():
        seen = [colour_at(ui, (x + 0.5, 5.2 + x / 10)).getRgb() for x in range(4, 9)]
        return min(max(abs(got - art) for got, art in zip(pixel, BLUE, strict=True)) for pixel in seen)

    resting = tint()
    assert 10 < resting < 55
    ui.click((55, 10))
    assert ui.session.selection.zones == ("apart",) and tint() < resting / 2


def test_the_backdrop_and_the_fill_show_at_once_and_cancel_takes_them_back(ui, tmp_path):
    show(ui, a.add_box(padded(tmp_path, (50,)), "body", (0, 0, 50, 50)))

    def set_then(button):
        def reply(dialog):
            dialog.backdrop.setCurrentIndex(dialog.backdrop.findText("Black"))
            dialog.backdrop.activated.emit(dialog.backdrop.currentIndex())
            dialog.fill.setValue(0)
            assert colour_at(ui, (10, 10)).getRgb() == BLUE
            press(button)(dialog)

        ui.expect(reply)
        ui.push("Backdrop and fill")

    ui.keys("G")
    before = (colour_at(ui, (-4, 20)), colour_at(ui, (10, 10)))
    set_then("Cancel")
    assert (colour_at(ui, (-4, 20)), colour_at(ui, (10, 10))) == before
    set_then("OK")
    assert colour_at(ui, (-4, 20)) == QColor("black")
    ui.keys("Shift+B")
    assert colour_at(ui, (-4, 20)) == QColor("#808080")


def test_the_preview_zooms_and_pans_without_moving_the_second_body(ui, art):
    ui.open(art("ship"))
    stage = ui.panel("preview").stage
    grip = ui.within(stage)
    ui.drag(grip, grip - QPoint(10, 0))
    spot, fitted, position, canvas_zoom = QPointF(40, 40), stage.view, stage.position, ui.canvas.zoom
    under = stage.to_world(spot)
    for _ in range(4):
        wheel(stage, spot)
    assert stage.zoom > 2 * fitted.m11() and stage.view.map(under).toTuple() == pytest.approx((40, 40))
    ui.drag(grip, grip + QPoint(30, 12), which=MIDDLE)
    assert stage.view.map(under).toTuple() == pytest.approx((70, 52))
    assert (stage.position, stage.angle) == (position, 0)
    ui.keys("Ctrl+0")
    assert (stage.view.m11(), ui.canvas.zoom) == (1, canvas_zoom)
    ui.keys("F")
    assert stage.view == fitted


def test_the_preview_swaps_places_with_the_canvas_and_lists_each_pair(ui, art):
    ui.open(art("ship"))
    panel, size = ui.panel("preview"), ui.canvas.size()
    ui.keys("F4")
    assert panel.size() == size and ui.canvas.isVisible() and ui.canvas.width() < size.width() / 2
    panel.stage.set_pose(10, 0, 0)
    ui.settle()
    rows = [panel.pairs.topLevelItem(row) for row in range(panel.pairs.topLevelItemCount())]
    listed = tuple((row.text(0), row.text(2)) for row in rows if row.text(1) == "↔")
    assert listed == panel.encounter.pairs and len(listed) > 3
    ui.keys("F4")
    assert ui.canvas.size() == size and panel.isVisible() and ui.canvas.hasFocus()


def test_a_paused_preview_shows_the_current_frame_when_that_is_clicked(ui, art):
    ui.open(art("fighter"))
    panel, strip = ui.panel("preview"), ui.panel("timeline").strip
    ui.push("Play the preview")
    ui.wait(lambda: panel.frame is not ui.frame)
    panel.play.click()
    assert panel.frame is not ui.frame
    ui.click(ui.within(strip.viewport(), strip.cell(0).center()))
    assert panel.frame is ui.frame


def test_the_preview_keeps_its_setup_for_each_document(ui, art):
    ui.open(art("ship"), art("fighter"))
    panel = ui.panel("preview")

    def setup():
        boxes = (panel.second, panel.kind, panel.other_kind)
        return (*(box.currentText() for box in boxes), panel.flip.isChecked(), panel.stage.position)

    for box, text in ((panel.second, "ship.hitbox.json"), (panel.kind, "hit"), (panel.other_kind, "hurt")):
        choose(ui, box, text)
    panel.flip.click()
    panel.stage.set_pose(20, 5, 0)
    ui.keys("Ctrl+PgDown")
    assert setup()[:4] == ("A copy", "Any kind", "Any kind", False)
    choose(ui, panel.second, "A circle")
    ui.keys("Ctrl+PgDown")
    assert setup() == ("ship.hitbox.json", "hit", "hurt", True, (20, 5))


@pytest.fixture
def overview(ui, tmp_path):
    """Five bars under one box, which fits them by 50, 100, 25, 80 and 75%."""
    show(ui, a.add_box(padded(tmp_path, (20, 40, 10, 50, 30)), "body", (0, 0, 40, 50)))
    ui.keys("F3")
    overview = ui.window.centre.overview
    ui.wait(lambda: not overview.cards.scores.waiting)
    return overview


def card(ui, overview, row):
    return ui.within(overview.grid.viewport(), overview.grid.visualRect(overview.cards.index(row)).center())


def test_the_worst_fits_are_selected_in_the_overview_and_traced_again(ui, overview):
    assert [overview.cards.scores.fit(f) for f in ui.session.document.frames] == [0.5, 1, 0.25, 0.8, 0.75]
    choose(ui, overview.order, "Worst fit first")
    assert overview.cards.order == [2, 0, 4, 3, 1]
    ui.click(card(ui, overview, 0))
    ui.click(card(ui, overview, 2), held=SHIFT)
    assert (ui.session.index, ui.session.frame_range) == (2, (0, 2, 4))
    ui.click(card(ui, overview, 1), which=RIGHT)
    ui.from_menu("Delete from frames")
    assert [bool(frame.zones) for frame in ui.session.document.frames] == [False, True, False, True, False]
    ui.activate()
    ui.keys("Shift+A")
    ui.wait(lambda: overview.cards.order == [3, 0, 1, 2, 4])
    assert "3 of 5 selected" in overview.summary.text() and "worst 80%" in overview.summary.text()
    assert sorted(index.row() for index in overview.grid.selectedIndexes()) == [1, 3, 4]
    ui.double_click(card(ui, overview, 0))
    assert ui.canvas.isVisible() and ui.canvas.hasFocus() and ui.session.frame_range == (3,)


def test_the_overview_puts_problems_first_and_survives_losing_frames(ui, overview):
    ui.session.edit_document("Flag", lambda d: d.with_frame(3, replace(d.frames[3], review=True)))
    choose(ui, overview.order, "Problems first")
    ui.wait(lambda: overview.cards.order[0] == 3)
    ui.click(card(ui, overview, 0))
    ui.click(card(ui, overview, 4), held=CTRL)
    ui.command("drop the selected")
    assert sorted(overview.cards.order) == [0, 1, 2]
    ui.keys("Ctrl+Z", "Ctrl+A")
    assert ui.session.frame_range == (0, 1, 2, 3, 4)
    ui.keys("Esc")
    assert ui.canvas.isVisible()


def test_the_overview_zooms_and_draws_only_the_cards_in_view(ui, tmp_path):
    document = padded(tmp_path, (20,))
    frames = [
        replace(document.frames[0], name=f"f{n}", region=(0, n % 100, 200, 100 + n // 100))
        for n in range(1000)
    ]
    show(ui, replace(document, frames=tuple(frames), animations=()))
    ui.keys("F3")
    grid = ui.window.centre.overview.grid
    assert 0 < len(grid.itemDelegate().thumbnails) < 150
    fitted = grid.zoom
    wheel(grid.viewport(), QPointF(30, 30), CTRL)
    assert grid.zoom > fitted
    ui.keys("F", "End")
    assert (grid.zoom, ui.session.index) == (fitted, 999)
